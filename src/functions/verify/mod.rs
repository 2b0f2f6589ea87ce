//! `verify`: compares what Git says with dumps of what exists.
//!
//! A finding shows what was `expected` and `found`, the error that it `causes`, and the command that is its `cure`.
//! What the dumps do not cover is reported as not verified, and never as missing.

mod az;
pub mod azure;
pub mod collect;
mod kubectl;
pub mod live;
pub mod log;

pub use az::Manifests;

use crate::intent::Intent;
use crate::krm::{Finding, Report, parallel};
use azure::workloads::Workload;
use log::{AzureFindings, Log};

/// What the user supplied. Each part may be left out.
#[derive(Default)]
pub struct Evidence<'e> {
    pub azure: Option<azure::Dumps>,
    pub live: Option<live::Dump<'e>>,
    pub logs: Vec<Log>,
}

pub fn run(clusters: &[&Intent], workloads: &[Workload<'_>], evidence: &Evidence<'_>, manifests: &Manifests) -> Report {
    let in_azure = |intent: &&Intent| evidence.azure.as_ref().map(|dumps| azure::compare(intent, dumps));
    let discrepancies = parallel::map(clusters, 16, |intent| in_azure(intent).unwrap_or_default());
    let mut report = Report::default();
    if !evidence.logs.is_empty() {
        let azure = evidence.azure.as_ref().map(|dumps| AzureFindings { dumps, discrepancies: &discrepancies });
        report.extend(log::check(&evidence.logs, clusters, workloads, azure, manifests));
    }
    for (intent, own) in clusters.iter().zip(discrepancies) {
        report.extend(own.into_iter().map(|it| Finding { cluster: Some(intent.id.to_string()), ..it.finding }));
    }
    if let Some(dumps) = &evidence.azure {
        for workload in workloads.iter().filter(|workload| workload.is_verifiable()) {
            report.extend(workload.compare(dumps).into_iter().map(|finding| workload.environment.attribute(finding)));
        }
    }
    if let Some(dump) = &evidence.live {
        let issuers = evidence.azure.as_ref().map(|dumps| &dumps.inventory.issuers);
        report.extend(live::compare(clusters, dump, issuers, manifests));
    }
    report
}
