//! Findings as SARIF 2.1.0, within what GitHub's code scanning takes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::checkout::Checkout;
use super::fingerprint::Fingerprints;
use super::full_message;
use crate::krm::{Finding, Report, Rule, Severity};

/// GitHub refuses a run that has more.
const MAX_RESULTS: usize = 25_000;
const URI_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

pub fn log(report: &Report) -> Json {
    let findings = most_severe(report);
    let rules: BTreeMap<_, _> = findings.iter().map(|finding| (finding.rule.id, finding.rule)).collect();
    let rules: Vec<_> = rules.into_values().map(descriptor).collect();
    let mut writer = ResultWriter::default();
    let mut run = json!({
        "tool": {"driver": {"name": "hcp-identity", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
    });
    run["results"] = findings.iter().map(|finding| writer.result(finding)).collect();
    if findings.len() < report.len() {
        let text = format!(
            "SARIF holds only the {MAX_RESULTS} most severe of {} findings; `--format json` prints all",
            report.len()
        );
        // A closed stderr must not cost the output.
        let _ = writeln!(io::stderr(), "hcp-identity: {text}");
        let notification = json!({"level": "warning", "message": {"text": text}});
        run["invocations"] = json!([{"executionSuccessful": true, "toolExecutionNotifications": [notification]}]);
    }
    let mut log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0"});
    log["runs"] = Json::Array(vec![run]);
    log
}

fn most_severe(report: &Report) -> Vec<&Finding> {
    let mut findings: Vec<_> = report.iter().collect();
    if findings.len() > MAX_RESULTS {
        findings.sort_by_key(|finding| Reverse(finding.severity));
        findings.truncate(MAX_RESULTS);
    }
    findings
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

fn descriptor(rule: &Rule) -> Json {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.help},
        "help": {"text": rule.help},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

#[derive(Default)]
struct ResultWriter {
    checkout: Checkout,
    fingerprints: Fingerprints,
}

impl ResultWriter {
    fn result(&mut self, finding: &Finding) -> Json {
        let uri = utf8_percent_encode(self.checkout.path_or_stand_in(finding), URI_PATH).to_string();
        let mut location = json!({"artifactLocation": {"uri": uri}});
        if let Some(position) = finding.position {
            location["region"] = json!({"startLine": position.line.max(1), "startColumn": position.column.max(1)});
        }
        json!({
            "ruleId": finding.rule.id,
            "level": level(finding.severity),
            "message": {"text": full_message(finding)},
            "locations": [{"physicalLocation": location}],
            // GitHub reads no other key.
            "partialFingerprints": {"primaryLocationLineHash": self.fingerprints.next(finding, &uri)},
        })
    }
}
