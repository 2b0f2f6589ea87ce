//! Findings on one line each, for a host that shows only stderr.

use std::io::{self, BufWriter, Write};

use super::{context, printable, subject};
use crate::functions::findings::Findings;
use crate::krm::{Finding, Severity};

pub fn print(report: &Findings, least: Severity) {
    let mut out = BufWriter::new(io::stderr().lock());
    for finding in report.iter().filter(|finding| finding.severity >= least) {
        // A closed stderr must not cost the output.
        let _ = writeln!(out, "{}", line(finding));
    }
}

pub(super) fn line(finding: &Finding) -> String {
    let mut text = subject(finding);
    // The host has rewritten the files into one list, so that is the only text whose lines are known.
    let line = finding.position.map(|position| format!("line {} of the function's input", position.line));
    let file = finding.file.clone().filter(|file| !file.starts_with('<'));
    let place: Vec<_> = file.into_iter().chain(line).collect();
    if !place.is_empty() {
        text += &format!(" ({})", place.join(", "));
    }
    if !text.is_empty() {
        text += ": ";
    }
    text += &finding.message();
    for (label, value) in context(finding) {
        text += &format!(" [{label}: {value}]");
    }
    format!("hcp-identity: {}[{}] {}", finding.severity, finding.rule.id, printable(&text))
}
