//! `import-ids`: writes the client IDs that Azure assigned into each HostedCluster's own file.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::driver::{self, ClusterFilter, Input, Revision};
use super::in_place::{self, Rewrite};
use super::output::{self, printable, text};
use super::{Outcome, dumps, input};
use crate::functions::findings::Policy;
use crate::functions::import_ids::rules::NO_OWN_FILE;
use crate::functions::import_ids::{self, Imports, Options};
use crate::intent::Intent;
use crate::inventory::Inventory;
use crate::krm::rules::UNEDITABLE;
use crate::krm::{Item, Key, Report, Source};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// A dump that has the client IDs, or a folder of them: what `verify --azure` reads, the outputs of Terraform or
    /// Bicep, ASO's exported ConfigMaps, or workload-identities.json
    #[arg(long, value_name = "PATH", required = true)]
    azure: Vec<PathBuf>,
    #[command(flatten)]
    filter: ClusterFilter,
    /// Overwrite a different client ID that a cluster already has
    #[arg(long)]
    replace: bool,
}

/// A cluster that lacks some of its client IDs.
struct Pending<'r> {
    intent: &'r Intent,
    built: &'r Item<'static>,
    imports: Imports,
}

/// A file, and the clusters in it that get client IDs.
struct Edit<'r> {
    source: &'static Source,
    clusters: Vec<(Key, &'r Pending<'r>)>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    input::ensure_one_stdin(arguments.input.paths.iter().chain(&arguments.azure))?;
    let mut revision = driver::load(&arguments.input.without(&arguments.azure))?;
    let mut report = revision.take_reports();
    let inventory = dumps::read(&arguments.azure, &mut report)?;
    let pending = pending(&revision, &inventory, arguments, &mut report)?;
    let mut patches = String::new();
    let mut edits = Vec::new();
    // A patch, too, has all of a cluster's IDs or none.
    if !report.has_errors() && !pending.is_empty() {
        (edits, patches) = place(&pending, &revision, &arguments.input.paths, &mut report)?;
    }
    let rewrites: Vec<_> = edits.iter().filter_map(|edit| rewrite(edit, &mut report)).collect();
    let findings = revision.finish(report, Policy::Write);
    text::print_to_stderr(&findings);
    if findings.has_errors() {
        return output::print(patches).map(|_| Outcome::Failed);
    }
    in_place::write(&rewrites)?;
    output::print(account_of(&edits))
}

fn pending<'r>(
    revision: &'r Revision,
    inventory: &Inventory,
    arguments: &Arguments,
    report: &mut Report,
) -> Result<Vec<Pending<'r>>> {
    let mut clusters = revision.clusters(&arguments.filter)?;
    clusters.retain(|(_, intent)| intent.mode.need(report).is_some() && intent.is_self_managed());
    if clusters.is_empty() && !report.has_errors() {
        text::print_to_stderr(&revision.finish(std::mem::take(report), Policy::Write));
        bail!("there is nothing to import into: the input has no HostedCluster with workload identities");
    }
    let options = Options { replace: arguments.replace, is_only_cluster: clusters.len() == 1 };
    let all = clusters.into_iter().map(|(environment, intent)| {
        let built = environment.package.item(intent.item);
        Pending { intent, built, imports: Imports::of(intent, &built.open(), inventory, options, report) }
    });
    Ok(all.filter(|pending| !pending.imports.ids.is_empty()).collect())
}

/// The files to edit, and a patch for each cluster that has no file of its own.
fn place<'r>(
    pending: &'r [Pending<'r>],
    revision: &Revision,
    paths: &[PathBuf],
    report: &mut Report,
) -> Result<(Vec<Edit<'r>>, String)> {
    let all: Vec<_> = revision.clusters(&ClusterFilter::default())?.into_iter().map(|(_, intent)| intent).collect();
    let all_origins = revision.origins(&all);
    let mut users: HashMap<_, usize> = HashMap::new();
    for origin in all_origins.iter().flatten() {
        *users.entry((origin.file(), origin.key())).or_default() += 1;
    }
    let roots: Vec<_> = paths.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
    let (mut edits, mut patches) = (BTreeMap::new(), String::new());
    let origins = revision.origins(&Vec::from_iter(pending.iter().map(|it| it.intent)));
    for (cluster, origin) in pending.iter().zip(&origins) {
        let is_shared = origin.as_ref().is_some_and(|it| users.get(&(it.file(), it.key())) > Some(&1));
        let written = origin.as_ref().unwrap_or(cluster.built);
        match own_file(cluster, origin.as_ref(), is_shared, &roots) {
            Ok(source) => {
                let edit = edits.entry(&source.name).or_insert(Edit { source, clusters: Vec::new() });
                edit.clusters.push((written.key().clone(), cluster));
            }
            Err(reason) => {
                let (id, fix) =
                    (&cluster.intent.id, "add the patch on standard output to its kustomization, or set those values");
                let problem = format!("no file is changed, since {id} {reason}");
                report.add(cluster.intent.location.finding(&NO_OWN_FILE, problem, fix));
                patches +=
                    &format!("---\n# For {}.\n{}", printable(&id.to_string()), cluster.imports.to_document(written));
            }
        }
    }
    Ok((edits.into_values().collect(), patches))
}

/// The file that describes this cluster alone, or else why there is none.
fn own_file(
    cluster: &Pending<'_>,
    origin: Option<&Item<'static>>,
    is_shared: bool,
    roots: &[PathBuf],
) -> Result<&'static Source, String> {
    let (written, source) =
        origin.and_then(|it| Some((it, it.source?))).ok_or("is written in no manifest of its own")?;
    let file = &source.name;
    if file == Source::STDIN {
        return Err("comes from standard input".into());
    }
    if is_shared || may_be_base(Path::new(file), roots) {
        return Err(format!("is built from {file}, which other clusters may share"));
    }
    if !cluster.imports.fit(&written.open(), &cluster.built.open()) {
        return Err(format!("gets its name or its IDs from a patch or a variable, and not from {file}"));
    }
    Ok(source)
}

/// Who else includes a file outside the input cannot be seen.
fn may_be_base(file: &Path, roots: &[PathBuf]) -> bool {
    // The file itself may be a link, and then counts where the link is.
    let folder = fs::canonicalize(Path::new(".").join(file).with_file_name(""));
    let places = [folder.map(|folder| folder.join(file.file_name().unwrap_or_default())), fs::canonicalize(file)];
    let mut inside =
        places.iter().flatten().flat_map(|place| roots.iter().filter_map(|root| place.strip_prefix(root).ok()));
    inside.all(|path| path.iter().any(|name| name == "base" || name == "bases"))
}

fn rewrite<'r>(edit: &Edit<'r>, report: &mut Report) -> Option<Rewrite<'static>> {
    let Source { name, text, .. } = edit.source;
    let clusters = edit.clusters.iter().map(|(key, cluster)| (key, &cluster.imports)).collect();
    let after = import_ids::edit(text, &clusters);
    if let (None, Some((_, cluster))) = (&after, edit.clusters.first()) {
        let problem = format!("{name} cannot be edited without harm to its other data");
        report.add(cluster.intent.location.finding(
            &UNEDITABLE,
            problem,
            "write each cluster once, in plain block style",
        ));
    }
    Some(Rewrite { path: Path::new(name), before: text, after: after? })
}

/// What was written.
fn account_of(edits: &[Edit<'_>]) -> String {
    if edits.is_empty() {
        return "No file was changed: the dumps have no client ID that a cluster lacks.\n".into();
    }
    let mut lines = Vec::new();
    for Edit { source, clusters } in edits {
        for (_, cluster) in clusters {
            lines.push(format!("Wrote {}, for {}:", source.name, cluster.intent.id));
            for import in &cluster.imports.ids {
                let replaced =
                    import.replaced.as_ref().map(|old| format!(", in place of {old:.80}")).unwrap_or_default();
                lines.push(format!("  {:<21} {}{replaced}", import.component.key, import.client_id));
            }
        }
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
