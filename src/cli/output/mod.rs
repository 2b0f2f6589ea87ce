//! Writing to the terminal and to pipes.

mod azure_pipelines;
pub mod brief;
mod checkout;
mod fingerprint;
mod format;
mod github;
mod gitlab;
mod junit;
mod sarif;
mod summary;
#[cfg(test)]
mod tests;
pub mod text;

pub use format::Format;
pub use summary::{Summary, counted};

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::{Context, Result};
use textwrap::{Options, WordSplitter};

use super::Outcome;
use crate::cluster::HOSTED_CLUSTER;
use crate::krm::Finding;

pub const WIDTH: usize = 80;
const CANNOT_WRITE: &str = "cannot write the output, which is therefore incomplete";

pub fn to_stdout(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).context(CANNOT_WRITE)
}

pub(super) fn print(text: impl AsRef<[u8]>) -> Result<Outcome> {
    to_stdout(|out| out.write_all(text.as_ref())).map(|()| Outcome::Done)
}

pub(super) fn print_json(json: &serde_json::Value) -> Result<Outcome> {
    print(format!("{json:#}\n"))
}

/// `text` on one line, and unable to steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reverses_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let breaks_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
        if c.is_control() || reverses_text || breaks_xml {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `text` broken at spaces to fit a terminal, with `first` before its first line and `rest` before the others.
pub fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let options = Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
    // An ID has to stay whole, so that it can be copied.
    let options = options.break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}

/// The object and the field, as in `Deployment clusters/web: spec.replicas`.
fn subject(finding: &Finding) -> String {
    let object =
        finding.object.as_ref().map(|(key, _)| key.to_string().trim().to_owned()).filter(|name| !name.is_empty());
    printable(&object.into_iter().chain(finding.field.clone()).collect::<Vec<_>>().join(": "))
}

/// The labelled lines of a finding: its environment, its cluster unless that is the subject, and its details.
fn context(finding: &Finding) -> Vec<(&'static str, String)> {
    let is_subject = |cluster: &&String| {
        finding.object.as_ref().is_some_and(|(key, _)| key.is(HOSTED_CLUSTER) && key.qualified_name() == **cluster)
    };
    let environment = finding.environment.iter().map(|name| ("environment", name));
    let cluster = finding.cluster.iter().filter(|cluster| !is_subject(cluster)).map(|name| ("cluster", name));
    let details = finding.details.iter().map(|(label, text)| (*label, text));
    let lines = environment.chain(cluster).chain(details).filter(|(_, text)| !text.is_empty());
    lines.map(|(label, text)| (label, text.lines().map(printable).collect::<Vec<_>>().join("\n"))).collect()
}

/// All that a finding says, for a format that has one text for it.
pub fn full_message(finding: &Finding) -> String {
    let mut text = subject(finding);
    if !text.is_empty() {
        text += ": ";
    }
    text += &printable(&finding.message());
    for (label, value) in context(finding) {
        text += &format!("\n{label}: {value}");
    }
    text
}
