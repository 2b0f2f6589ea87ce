//! `render`: files in, plain manifests out.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::driver::Input;
use super::output_dir::OutputDir;
use super::{Outcome, output};
use crate::build::{Contents, Loader, Purpose, Run};
use crate::cluster::{HOSTED_CLUSTER, default_namespace};
use crate::functions;
use crate::functions::findings::{self, Policy, Sources};
use crate::krm::build_rules::NO_OBJECTS;
use crate::krm::{Finding, Package, Report, Severity, write};
use crate::yaml::ParseMode;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Write one file an object and a kustomization.yaml here, in place of the earlier output
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

pub(super) fn run(Arguments { input, output_dir }: &Arguments) -> Result<Outcome> {
    let purpose = Purpose::Render { output_dir: output_dir.as_ref().and_then(|folder| fs::canonicalize(folder).ok()) };
    write(&input.loader(purpose, Vec::new())?, output_dir.as_deref())
}

pub(super) fn write(loader: &Loader, output_dir: Option<&Path>) -> Result<Outcome> {
    let mut contents = loader.contents()?;
    if let Some(unreadable) = contents.unreadable.pop() {
        bail!(unreadable.error);
    }
    if let Some(name) = &contents.empty_file {
        bail!("{name} is empty; check the step that writes it");
    }
    let output_dir = output_dir.map(OutputDir::open).transpose()?;
    let earlier = output_dir.as_ref().map(OutputDir::earlier_encryption_configs).transpose()?.unwrap_or_default();
    let earlier = Package::read(&earlier, ParseMode::Thorough)?;

    let mut report = unbuilt(&mut contents);
    let mut package = Package::default();
    let mut ids = Vec::new();
    if !report.has_errors() {
        let runs = contents.runs();
        let is_reported_below = |finding: &Finding| finding.rule == &NO_OBJECTS && finding.position.is_none();
        report.extend(std::mem::take(&mut contents.report).into_iter().filter(|it| !is_reported_below(it)));
        package = generate(runs, &earlier, &mut report);
        package.strip_host_annotations(&mut report);
        ids = functions::manifests(&package, &mut report);
    }
    let sources = Sources { origins: Some(&contents.origins), ..Sources::default() };
    let findings = findings::finish(report, Policy::Write, sources);
    output::text::print_to_stderr(&findings);
    if findings.has_errors() {
        return Ok(Outcome::Failed);
    }
    if ids.is_empty() {
        bail!(
            "there is no manifest to write, and a GitOps tool would take that for deleting everything; check the paths"
        );
    }
    let items = ids.into_iter().map(|id| package.item(id));
    match output_dir {
        Some(folder) => folder.replace(items)?,
        None => output::to_stdout(|out| write::documents(items, out))?,
    }
    Ok(Outcome::Done)
}

/// Output that lacks the files of an environment would have their objects deleted.
fn unbuilt(contents: &mut Contents) -> Report {
    let mut report = Report::default();
    for unbuilt in contents.unbuilt.drain(..) {
        let severity = if unbuilt.has_files { Severity::Error } else { Severity::Warning };
        report.extend(unbuilt.findings.into_iter().map(|finding| finding.with_severity(severity)));
    }
    report
}

/// Runs the functions on each package, and joins the results.
fn generate(mut runs: Vec<Run>, earlier: &Package<'_>, report: &mut Report) -> Package<'static> {
    let namespaces: Vec<_> = runs.iter().map(|run| namespaces_of(&run.package)).collect();
    for (index, Run { package, configs, applied }) in runs.iter_mut().enumerate() {
        // Each run answers for the earlier output in its namespaces, and the first for all that is left.
        let run_of = |namespace| namespaces.iter().position(|own| own.contains(namespace)).unwrap_or(0);
        let own = earlier.items().filter(|item| run_of(&item.key().namespace) == index);
        let earlier = Package::new(own.cloned().collect());
        if applied.wire.is_empty() {
            report.extend(functions::run(package, configs, &earlier, Report::default()));
        } else {
            report.extend(functions::run(package, configs, &Package::default(), Report::default()));
            applied.wire.extend(configs.wire.iter().cloned());
            functions::guard_output(package, applied, &earlier, report);
        }
    }
    if runs.len() == 1 {
        return runs.remove(0).package;
    }
    Package::new(Run::joined(&runs))
}

fn namespaces_of(package: &Package<'_>) -> HashSet<String> {
    let clusters = package.of_kind(HOSTED_CLUSTER).map(|id| package.item(id).key());
    let control_planes = clusters.map(|key| default_namespace(&key.namespace, &key.name));
    package.items().map(|item| item.key().namespace.clone()).chain(control_planes).collect()
}
