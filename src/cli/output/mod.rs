//! Writing to the terminal and to pipes.

pub mod brief;
pub mod machine;
pub mod text;

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::{Context, Result};

use super::Outcome;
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
    text.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}

/// `text` broken at spaces to fit a terminal, with `first` before its first line and `rest` before the others.
pub fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let mut lines = vec![first.to_owned()];
    for (index, word) in printable(text).split(' ').enumerate() {
        match lines.last_mut() {
            Some(line) if index == 0 => line.push_str(word),
            Some(line) if line.len() + 1 + word.len() <= WIDTH => line.extend([" ", word]),
            _ => lines.push(format!("{rest}{word}")),
        }
    }
    lines.join("\n") + "\n"
}

/// The object and the field, as in `Deployment clusters/web: spec.replicas`.
fn subject(finding: &Finding) -> String {
    let object =
        finding.object.as_ref().map(|(key, _)| key.to_string().trim().to_owned()).filter(|name| !name.is_empty());
    printable(&object.into_iter().chain(finding.field.clone()).collect::<Vec<_>>().join(": "))
}
