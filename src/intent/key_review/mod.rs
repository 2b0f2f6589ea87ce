//! The one comparison of the keys of two revisions: in clusters, and in the encryption configs that are kept in Git.

mod clusters;
mod configs;
pub mod steps;

use super::Environment;
use super::pairing::Change;
use super::retired::Retirements;
use crate::cluster::rules::STRANDED_KEY;
use crate::krm::{FieldState, Finding, Location, Severity, parallel};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is none of the safe steps.
    Refused,
    /// The change touches keys that cannot be compared.
    NotCompared,
    /// It does not stand in the way of the change.
    Note,
}

pub struct KeyProblem {
    pub verdict: Verdict,
    /// The key that is at stake, if one can be named.
    pub key: Option<String>,
    pub location: Location,
    /// At `location`, and attributed to its environment.
    pub finding: Finding,
    /// The place of its cluster among the pairs. `None` for an encryption config that has none there.
    pub pair: Option<usize>,
}

/// Compares the keys of each of `pairs`, and those of every encryption config in `base`.
pub fn review_keys<'e>(
    base: &'e [Environment<'e>],
    head: &'e [Environment<'e>],
    pairs: &[Change<'e>],
) -> Vec<KeyProblem> {
    let retirements = Retirements::new(head);
    let of_clusters = parallel::map(pairs, 16, |pair| clusters::compare(pair, &retirements));
    let mut problems = Vec::new();
    for (index, (pair, own)) in pairs.iter().zip(of_clusters).enumerate() {
        let attributed = |it: KeyProblem| KeyProblem { finding: pair.attribute(it.finding), pair: Some(index), ..it };
        problems.extend(own.into_iter().map(attributed));
    }
    problems.extend(configs::compare(base, head, pairs, &retirements));
    problems
}

impl KeyProblem {
    fn new(verdict: Verdict, location: &Location, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        let severity = if verdict == Verdict::Note { Severity::Info } else { Severity::Error };
        // A placeholder is not exempt here.
        let finding =
            Finding { severity, field_state: FieldState::Value, ..location.finding(&STRANDED_KEY, problem, fix) };
        Self { verdict, key: None, location: location.clone(), finding, pair: None }
    }

    fn about(self, key: &impl ToString) -> Self {
        Self { key: Some(key.to_string()), ..self }
    }

    fn with_severity(self, severity: Severity) -> Self {
        Self { finding: self.finding.with_severity(severity), ..self }
    }
}
