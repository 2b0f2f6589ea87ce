//! The last step of every command. It locates the findings, filters them, counts what it filtered, merges and sorts.
//!
//! A [`Report`] only grows. Nothing is printed but the [`Findings`] that [`finish`] makes of one.

mod generated;
mod known;
mod merge;
mod placeholders;
mod policy;
mod superseded;

pub use policy::{Policy, Review};

use std::ops::Deref;

use crate::intent::Environment;
use crate::krm::{Concern, Finding, Related, Report};

/// Knows the file that each built object comes from.
pub trait Origins {
    /// Moves each finding on a built object to the file that the user has to edit, and names its environment.
    fn locate(&self, findings: &mut [Finding]);
}

/// What leads from the object of a finding back to the input. The default is for input that nothing has built.
#[derive(Clone, Copy, Default)]
pub struct Sources<'s> {
    pub environments: &'s [Environment<'s>],
    pub origins: Option<&'s dyn Origins>,
}

/// What a command shows.
#[derive(Debug, Default)]
pub struct Findings {
    shown: Report,
    /// How many findings an annotation, a config or a flag silenced.
    pub suppressed: usize,
    /// How many `--only-new` left out.
    pub known: usize,
}

impl Deref for Findings {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.shown
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = <Report as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.shown.into_iter()
    }
}

pub fn finish(mut report: Report, policy: Policy<'_>, sources: Sources<'_>) -> Findings {
    if let Policy::Review(review) = policy {
        report.extend(review.unknown_rules());
    }
    let mut findings = sources.locate(report);
    superseded::remove(&mut findings);
    if let Policy::Review(_) = policy {
        placeholders::merge(&mut findings);
    }
    let suppressed = merge::merged(policy.filter(&mut findings)).len();
    let mut findings = merge::merged(findings);
    let mut known = 0;
    // A function's findings stay in the order of its steps.
    if let Policy::Review(review) = policy {
        known = review.known.map_or(0, |base| known::remove(&mut findings, base));
        superseded::remove_restated(&mut findings);
        findings.sort_by_cached_key(|it| (it.concern == Concern::Revision, it.file.clone(), it.position));
    }
    let shown = findings.into_iter().map(with_related_as_detail).collect();
    Findings { shown, suppressed, known }
}

fn with_related_as_detail(mut finding: Finding) -> Finding {
    match finding.related.take() {
        Some(Related { label, file, line: Some(line) }) => finding.with_detail(label, format!("{file}:{line}")),
        Some(Related { label, file, line: None }) => finding.with_detail(label, file),
        None => finding,
    }
}

impl Sources<'_> {
    fn locate(self, report: Report) -> Vec<Finding> {
        let mut findings = generated::located(report, self.environments);
        if let Some(origins) = self.origins {
            origins.locate(&mut findings);
        }
        findings
    }
}
