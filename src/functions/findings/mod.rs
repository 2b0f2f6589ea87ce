//! The last step of every command. It locates the findings, filters them, counts what it filtered, merges and sorts.
//!
//! A [`Report`] only grows. Nothing is printed but the [`Findings`] that [`finish`] makes of one.

mod generated;
mod merge;
mod placeholders;
mod policy;
mod superseded;

pub use policy::{Policy, Review};

use std::ops::Deref;

use crate::intent::Environment;
use crate::krm::{Finding, Report};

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
    // A function's findings stay in the order of its steps.
    if let Policy::Review(_) = policy {
        findings.sort_by(|a, b| (&a.file, a.position).cmp(&(&b.file, b.position)));
    }
    Findings { shown: findings.into_iter().collect(), suppressed }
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
