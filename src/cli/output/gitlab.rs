//! Findings as a code quality report, which GitLab shows in a merge request.

use serde_json::{Value as Json, json};

use super::checkout::Checkout;
use super::fingerprint::Fingerprints;
use super::full_message;
use crate::krm::{Finding, Report, Severity};

pub fn report(report: &Report) -> Json {
    let mut checkout = Checkout::default();
    let mut fingerprints = Fingerprints::default();
    let issue = |finding: &Finding| {
        let path = checkout.path_or_stand_in(finding);
        let line = finding.position.map_or(1, |position| position.line.max(1));
        json!({
            "description": full_message(finding),
            "check_name": finding.rule.id,
            "fingerprint": fingerprints.next(finding, path),
            "severity": severity(finding.severity),
            "location": {"path": path, "lines": {"begin": line}},
        })
    };
    report.iter().map(issue).collect()
}

fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "critical",
        Severity::Warning => "minor",
        Severity::Info => "info",
    }
}
