//! Findings as a JUnit XML report. Only an error is a failed test, as only an error fails the command.

use std::collections::HashMap;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::checkout::Checkout;
use super::{Summary, full_message, printable, subject};
use crate::krm::{Finding, Report, Severity};

const SUITE: &str = "hcp-identity";

pub fn write(report: &Report, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let failures = report.count(Severity::Error);
    let counts =
        [("tests", report.len() + 1), ("failures", failures), ("errors", 0), ("skipped", report.len() - failures)];
    let counts = counts.map(|(name, count)| (name, count.to_string()));

    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attribute(("name", SUITE));
        let suite = suite.with_attributes(counts.iter().map(|(name, count)| (*name, count.as_str())));
        suite.write_inner_content(|xml| {
            let mut cases = Cases::default();
            report.iter().try_for_each(|finding| cases.write(finding, xml))?;
            write_summary(&summary.line(report), xml)
        })?;
        Ok(())
    })?;
    writeln!(out)
}

/// A test that passes, since CI systems take a report without any test for a broken one.
fn write_summary(line: &str, xml: &mut Writer<impl Write>) -> io::Result<()> {
    let case = xml.create_element("testcase").with_attributes([("classname", SUITE), ("name", "summary")]);
    case.write_inner_content(|xml| {
        xml.create_element("system-out").write_text_content(BytesText::new(line)).map(drop)
    })?;
    Ok(())
}

#[derive(Default)]
struct Cases {
    checkout: Checkout,
    /// How many tests of each rule have had each name. GitLab keeps only one of those that share both.
    occurrences: HashMap<(&'static str, String), usize>,
}

impl Cases {
    fn write(&mut self, finding: &Finding, xml: &mut Writer<impl Write>) -> io::Result<()> {
        let path = printable(self.checkout.path_or_stand_in(finding));
        let name = self.name(finding, &path);
        let line = finding.position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        let text = format!("{path}{line}: {}", full_message(finding));
        let outcome = if finding.severity == Severity::Error { "failure" } else { "skipped" };
        let (severity, message) = (finding.severity.to_string(), printable(&finding.message()));

        let case = xml.create_element("testcase").with_attributes([("classname", finding.rule.id), ("name", &name)]);
        case.write_inner_content(|xml| {
            let outcome = xml.create_element(outcome).with_attributes([("type", &*severity), ("message", &*message)]);
            outcome.write_text_content(BytesText::new(&text)).map(drop)
        })?;
        Ok(())
    }

    /// Without the line, so that a test keeps its history when that moves.
    fn name(&mut self, finding: &Finding, path: &str) -> String {
        let environment = printable(finding.environment.as_deref().unwrap_or_default());
        let parts = [environment, path.into(), subject(finding)];
        let name = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": ");
        let occurrence = self.occurrences.entry((finding.rule.id, name.clone())).or_default();
        *occurrence += 1;
        if *occurrence == 1 { name } else { format!("{name} ({occurrence})") }
    }
}
