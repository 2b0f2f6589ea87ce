//! The last line of a report: what was looked at, and what was found.

use super::printable;
use crate::krm::{Report, Severity};

pub struct Summary {
    counts: Vec<String>,
    notes: Vec<String>,
}

impl Summary {
    pub fn checked(objects: usize) -> Self {
        Self::of(objects, "object")
    }

    /// `noun` is in the singular, and takes an `s`.
    pub fn of(count: usize, noun: &str) -> Self {
        Self { counts: vec![counted(count, noun)], notes: Vec::new() }
    }

    /// Adds another thing that was looked at, unless there was none.
    pub fn and(mut self, count: usize, noun: &str) -> Self {
        if count > 0 {
            self.counts.push(counted(count, noun));
        }
        self
    }

    /// Adds a sentence, such as what could not be looked at.
    pub fn note(mut self, sentence: impl Into<String>) -> Self {
        self.notes.push(sentence.into());
        self
    }

    pub(super) fn suppressed(mut self, count: usize) -> Self {
        if count > 0 {
            self.notes.insert(0, format!("Suppressed: {count}."));
        }
        self
    }

    /// As in `Checked 12 objects, 2 environments: 1 error, 3 warnings.`
    pub(super) fn line(&self, report: &Report) -> String {
        let mut found = Vec::new();
        for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")] {
            match report.count(severity) {
                0 => {}
                count => found.push(counted(count, noun)),
            }
        }
        let verdict = if found.is_empty() { "no findings".into() } else { found.join(", ") };
        let mut line = format!("Checked {}: {verdict}.", self.counts.join(", "));
        for note in &self.notes {
            line.extend([" ", &printable(note)]);
        }
        line
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
