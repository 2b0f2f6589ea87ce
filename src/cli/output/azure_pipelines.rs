//! Findings as logging commands, which Azure Pipelines shows in the summary of a run.

use std::io::{self, Write};

use super::checkout::Checkout;
use super::{Summary, full_message, printable};
use crate::krm::{Report, Severity};

pub fn write(report: &Report, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let mut checkout = Checkout::default();
    for finding in report.iter() {
        let rule = finding.rule.id;
        let path = checkout.path_of(finding);
        let message = full_message(finding);
        // An issue is an error or a warning, so a note is a line of the log.
        if finding.severity == Severity::Info {
            let place = path.map(|path| format!("{path}: ")).unwrap_or_default();
            write_plain(&format!("info[{rule}]: {place}{}", message.replace('\n', "; ")), out)?;
            continue;
        }
        write!(out, "##vso[task.logissue type={};", finding.severity)?;
        if let Some(path) = path {
            write!(out, "sourcepath={};", escape_property(path))?;
        }
        if let Some(position) = finding.position {
            write!(out, "linenumber={};columnnumber={};", position.line, position.column)?;
        }
        writeln!(out, "code={};]{}", escape_property(rule), escape_data(&message))?;
    }
    write_plain(&summary.line(report), out)
}

/// The agent obeys a `##vso[` anywhere in a line that is no command already.
fn write_plain(text: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", printable(text).replace("#vso[", "# vso["))
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%AZP25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(';', "%3B").replace(']', "%5D")
}
