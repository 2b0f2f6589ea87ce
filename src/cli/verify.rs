//! `verify`: compares files with dumps of what exists.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ArgGroup;

use super::driver::{self, ClusterFilter, Input, Revision};
use super::output::{self, Format, Summary, text};
use super::{Outcome, dumps, input, live, logs};
use crate::functions::findings::Policy;
use crate::functions::verify::azure::workloads::Workload;
use crate::functions::verify::azure::{self, Dumps};
use crate::functions::verify::live::Dump;
use crate::functions::verify::{self, Evidence, Manifests, collect};
use crate::intent::Intent;
use crate::krm::Report;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("evidence").required(true).multiple(true))]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present("log")))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    filter: ClusterFilter,
    /// A dump of Azure, or a folder of them: az's JSON, Terraform's state, ASO's objects, an issuer's documents
    #[arg(long, value_name = "PATH", group = "evidence", conflicts_with = "collect")]
    azure: Vec<PathBuf>,
    /// A dump of the management cluster, or a folder of them: `kubectl get -o yaml`, `hypershift dump cluster`
    #[arg(long, value_name = "PATH", group = "evidence", conflicts_with = "collect")]
    live: Vec<PathBuf>,
    /// A pod's log, a pasted error, a folder of them, or `-` for standard input
    #[arg(long, value_name = "PATH", group = "evidence", conflicts_with = "collect")]
    log: Vec<PathBuf>,
    /// Print the read-only shell script that makes the dumps
    #[arg(long, group = "evidence", conflicts_with_all = ["format", "deny_warnings"])]
    collect: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Report every warning as an error, and so all that is not verified
    #[arg(long)]
    deny_warnings: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { input, azure, live, log, .. } = arguments;
    input::ensure_one_stdin([&input.paths, azure, live, log].into_iter().flatten())?;
    let input = &input.without([azure, live, log].into_iter().flatten());
    let mut revision = driver::load(input)?;
    let mut report = revision.take_reports();
    let azure = read_azure(arguments, input, &mut revision, &mut report)?;
    let policy = Policy::Review(revision.review_policy(arguments.deny_warnings));
    let clusters: Vec<&Intent> = revision.clusters(&arguments.filter)?.into_iter().map(|(_, intent)| intent).collect();
    let workloads = workloads(arguments, &revision);
    // An error can be explained without any manifest, but nothing can be compared.
    let has_subject = !clusters.is_empty() || workloads.iter().any(Workload::is_verifiable);
    if !has_subject && (log.is_empty() || !live.is_empty()) {
        text::print_to_stderr(&revision.finish(report, policy));
        bail!("there is nothing to verify: the input has no cluster on Azure, and no workload for --azure");
    }
    if arguments.collect {
        let findings = revision.finish(report, policy);
        text::print_to_stderr(&findings);
        return output::print(collect::script(&clusters, &workloads)).map(|_| Outcome::of(&findings));
    }
    if let Some(Dumps { inventory, .. }) = &azure {
        let (fleet, is_whole_fleet) = (dumps::fleet(&revision, &report)?, arguments.filter.name().is_none());
        report.extend(azure::excess::findings(&fleet, &clusters, is_whole_fleet && !clusters.is_empty(), inventory));
    }
    let live_files = live::read(live, &clusters)?;
    let live = (!live.is_empty()).then(|| live::package(&live_files, &mut report)).transpose()?;
    let evidence = Evidence { azure, live: live.as_ref().map(Dump::new), logs: logs::read(log, &clusters)? };
    report.extend(verify::run(&clusters, &workloads, &evidence, &Manifests { words: input.words() }));
    let findings = revision.finish(report, policy);
    arguments.format.print(&findings, summary(&clusters, workloads.len(), &evidence, &revision))?;
    Ok(Outcome::of(&findings))
}

/// `--live` says nothing about these.
fn workloads<'r>(arguments: &Arguments, revision: &'r Revision) -> Vec<Workload<'r>> {
    let is_wanted = arguments.collect || !arguments.azure.is_empty() || !arguments.log.is_empty();
    let environments = revision.environments_for_workloads(&arguments.filter).filter(|_| is_wanted);
    environments.flat_map(Workload::all_in).collect()
}

fn read_azure(
    arguments: &Arguments,
    input: &Input,
    revision: &mut Revision,
    report: &mut Report,
) -> Result<Option<Dumps>> {
    if arguments.azure.is_empty() {
        return Ok(None);
    }
    let mut inventory = dumps::read_for(revision, &arguments.azure, report)?;
    // Of all clusters, since a document may well be for one that `--cluster` leaves out.
    let all = revision.clusters(&ClusterFilter::default())?;
    let issuers: HashSet<_> = all.iter().filter_map(|(_, intent)| intent.issuer.known()).collect();
    if let [only] = Vec::from_iter(issuers)[..] {
        inventory.issuers.assume_only(only);
    }
    report.extend(azure::review_dumps(&inventory));
    let paths = arguments.azure.iter().map(|path| path.display().to_string()).collect();
    Ok(Some(Dumps { inventory, manifests: Manifests { words: input.words() }, paths }))
}

fn summary(clusters: &[&Intent], sign_ins: usize, evidence: &Evidence<'_>, revision: &Revision) -> Summary {
    let summary = driver::with_unbuilt(
        Summary::of(clusters.len(), "cluster").and(sign_ins, "workload sign-in").and(evidence.logs.len(), "log"),
        revision,
    );
    // The management cluster of an ARO HCP cluster is the service's.
    let are_all_aro = !clusters.is_empty() && clusters.iter().all(|intent| intent.aro.is_some());
    match (evidence.azure.is_some(), evidence.live.is_some() || are_all_aro) {
        (true, true) => summary,
        (true, false) => summary.note("Not verified: the management cluster (--live)."),
        (false, true) => summary.note("Not verified: Azure (--azure)."),
        (false, false) => summary.note("Not verified: Azure (--azure) and the management cluster (--live)."),
    }
}
