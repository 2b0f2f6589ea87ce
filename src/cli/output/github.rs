//! Findings as workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::io::{self, Write};

use super::checkout::Checkout;
use super::full_message;
use crate::krm::{Report, Severity};

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let mut checkout = Checkout::default();
    for finding in report.iter() {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        write!(out, "::{level} ")?;
        if let Some(path) = checkout.path_of(finding) {
            write!(out, "file={},", escape_property(path))?;
        }
        if let Some(position) = finding.position {
            write!(out, "line={},col={},", position.line, position.column)?;
        }
        writeln!(out, "title={}::{}", escape_property(finding.rule.id), escape_data(&full_message(finding)))?;
    }
    Ok(())
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
