//! `verify --log`: Azure's refusals in logs, each traced to its cluster or workload, and to its fix.
//!
//! ```text
//! bytes ─ text, scan, facts ─▶ errors ─ incident ─▶ incidents ─ trace ─▶ who ─ cause, advice ─▶ diagnosis
//! ```

mod advice;
mod cause;
mod diagnosis;
mod facts;
mod fleet;
mod incident;
pub mod rules;
mod scan;
#[cfg(test)]
mod tests;
mod text;
mod trace;

pub use scan::{Log, Scanner};

use std::collections::HashSet;

use super::az::Manifests;
use super::azure::workloads::Workload;
use super::azure::{Discrepancy, Dumps};
use crate::azure::error_codes::{ENTRA_PREFIX, ErrorCode};
use crate::intent::Intent;
use crate::krm::Finding;
use crate::yaml::Position;
use diagnosis::Background;
use fleet::Fleet;
use scan::{Code, MAX_DISTINCT_ERRORS};

/// What `--azure` has found.
#[derive(Clone, Copy)]
pub(super) struct AzureFindings<'a> {
    pub dumps: &'a Dumps,
    /// For each cluster, in their order.
    pub discrepancies: &'a [Vec<Discrepancy>],
}

/// What a [`Scanner`] has to look for beside an error.
pub fn cluster_words(clusters: &[&Intent]) -> HashSet<String> {
    clusters.iter().flat_map(|intent| fleet::names(intent)).collect()
}

pub(super) fn check(
    logs: &[Log],
    clusters: &[&Intent],
    workloads: &[Workload<'_>],
    azure: Option<AzureFindings<'_>>,
    manifests: &Manifests,
) -> Vec<Finding> {
    let fleet = Fleet::new(clusters, workloads, azure.map(|azure| &azure.dumps.inventory));
    let background = Background { fleet: &fleet, azure, manifests };
    let mut findings = Vec::new();
    for (incident, sighting) in incident::gather(logs, &fleet) {
        let mut finding = match &incident.code {
            Code::Known(code) => background.diagnose(&incident, code, sighting.facts),
            Code::Unknown(code) => unknown_code(code),
        };
        if sighting.count > 1 {
            finding.details.insert(0, ("seen", format!("{} times, first here", sighting.count)));
        }
        findings.push(at_line(finding, sighting.file, sighting.line));
    }
    if findings.is_empty() {
        findings.push(no_error(logs));
    }
    for log in logs {
        let problem =
            format!("after {MAX_DISTINCT_ERRORS} different errors, the new ones from here on are passed over");
        let finding = Finding::new(&rules::TOO_MANY, problem, "give the rest of the file in another run");
        findings.extend(log.overflow.map(|line| at_line(finding, &log.file, line)));
    }
    findings
}

/// The first of Azure's refusals that `text` quotes.
pub(super) fn first_code(text: &str) -> Option<&'static ErrorCode> {
    let no_words = HashSet::new();
    let mut scanner = Scanner::new(&no_words);
    scanner.push(text.as_bytes());
    let mut codes = scanner.finish(String::new()).errors.into_iter().map(|(error, _)| error.code);
    codes.find_map(|code| if let Code::Known(code) = code { Some(code) } else { None })
}

fn unknown_code(code: &str) -> Finding {
    let page = format!("https://login.microsoftonline.com/error?code={}", code.trim_start_matches(ENTRA_PREFIX));
    let problem = format!("Entra ID refused a sign-in with {code}, which hcp-identity does not know");
    Finding::new(&rules::UNKNOWN_CODE, problem, format!("look it up at {page}"))
}

fn no_error(logs: &[Log]) -> Finding {
    let fix = "give the logs of `kubectl logs --all-containers`, also with `--previous`, or use `--azure` and `--live`";
    let problem = "no refusal by Azure was recognised in the logs, which does not show that the cluster is healthy";
    let file = if let [only] = logs { Some(only.file.clone()) } else { None };
    Finding { file, ..Finding::new(&rules::NO_ERROR, problem, fix) }
}

/// The line itself is never shown, since a log may hold anything.
fn at_line(finding: Finding, file: &str, line: u64) -> Finding {
    let position = Position { line: line.try_into().unwrap_or(u32::MAX), column: 1 };
    Finding { file: Some(file.into()), position: Some(position), ..finding }
}
