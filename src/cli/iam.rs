//! `iam`: the Azure side of the clusters, for the tool that creates it.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::driver::{self, ClusterFilter};
use super::{Outcome, dumps, input, output};
use crate::build::Purpose;
use crate::functions::findings::Policy;
use crate::functions::iam::formats::{self, Format};
use crate::functions::iam::{self, Cluster, Replaced, adopt};
use crate::krm::{Finding, Report, Severity};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: driver::Input,
    #[command(flatten)]
    filter: ClusterFilter,
    /// Use the names and GUIDs that exist, from this dump of Azure or folder of them
    #[arg(long, value_name = "PATH")]
    azure: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print the script that deletes one cluster's role assignments, federated credentials and identities. Needs
    /// `--format az`
    #[arg(long, requires = "cluster")]
    remove: bool,
    /// With `--remove`: delete only the identity NAME, which COMPONENT had before `names` gave it another
    #[arg(long, requires = "remove", value_name = "COMPONENT=NAME")]
    replaced: Option<Replaced>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    ensure!(!arguments.remove || arguments.format == Format::Az, "--remove prints a script, so it needs --format az");
    let has_dumps = !arguments.azure.is_empty();
    ensure!(
        has_dumps || arguments.format != Format::Config,
        "--format config pins what exists, so it needs --azure DUMP"
    );
    input::ensure_one_stdin(arguments.input.paths.iter().chain(&arguments.azure))?;
    let mut revision = driver::load_for(Purpose::Iam, &arguments.input.without(&arguments.azure))?;
    // A cluster that was not read would be missing from the output, and Terraform would delete its identities.
    let as_error = |it: Finding| if it.severity == Severity::Warning { it.with_severity(Severity::Error) } else { it };
    let mut report: Report = std::mem::take(&mut revision.report).into_iter().map(as_error).collect();
    report.extend(std::mem::take(&mut revision.intent_report));
    for config in revision.environments.iter().flat_map(|environment| &environment.configs.iam) {
        iam::check_config(config, &mut report);
    }
    let mut text = None;
    if !report.has_errors() {
        let is_any_selected = !revision.clusters(&arguments.filter)?.is_empty();
        ensure!(is_any_selected, "there is no HostedCluster on Azure or ARO HCP cluster in the input; check the paths");
        let clusters = revision.clusters(&ClusterFilter::default())?.into_iter().map(|(environment, intent)| Cluster {
            environment: &environment.name,
            intent,
            is_selected: arguments.filter.matches(&intent.id),
        });
        let mut clusters: Vec<_> = clusters.collect();
        let adopted = match has_dumps {
            true => adopt::all(&clusters, &dumps::read(&arguments.azure, &mut report)?, &mut report),
            false => Vec::new(),
        };
        clusters.iter_mut().zip(&adopted).for_each(|(cluster, intent)| cluster.intent = intent);
        if !report.has_errors() {
            text = generate(clusters, arguments, &mut report)?;
        }
    }
    output::text::print_to_stderr(&revision.finish(report, Policy::Write));
    text.map_or(Ok(Outcome::Failed), output::print)
}

fn generate(mut clusters: Vec<Cluster<'_>>, arguments: &Arguments, report: &mut Report) -> Result<Option<String>> {
    if !arguments.remove {
        iam::leave_out_unconfigured(&mut clusters, report);
    }
    adopt::report_assumed_names(&clusters, report);
    if !arguments.remove {
        return Ok(formats::render(&clusters, arguments.format, report));
    }
    let (selected, others): (Vec<Cluster<'_>>, Vec<_>) = clusters.iter().partition(|cluster| cluster.is_selected);
    let [cluster] = selected[..] else {
        let names: Vec<_> = selected.iter().map(ToString::to_string).collect();
        bail!(
            "--remove takes one cluster, and these match: {}; add its namespace, or --exclude the others",
            names.join(", ")
        );
    };
    let Some(replaced) = &arguments.replaced else { return Ok(formats::render_removal(cluster, &others, report)) };
    let earlier = replaced.earlier(cluster.intent).map_err(anyhow::Error::msg)?;
    Ok(formats::render_replacement(Cluster { intent: &earlier, ..cluster }, replaced.component, &clusters, report))
}
