//! What the review of keys found, as changes.

use super::change::{Change, ChangeKind, Impact};
use super::rules::NOT_COMPARED;
use super::steps::Steps;
use crate::intent::key_review::{KeyProblem, Verdict};
use crate::krm::{Finding, Kind, Report, Severity};

/// `problems` are those of one cluster.
pub(super) fn record(problems: &[&KeyProblem], steps: &mut Steps<'_>) {
    // The cluster names a key better than the provider does that is made of it.
    let is_in_secret = |problem: &&&KeyProblem| problem.location.object().is(Kind::SECRET);
    let has_own = !problems.iter().all(|problem| is_in_secret(&problem));
    for problem in problems.iter().filter(|problem| !(has_own && is_in_secret(problem))) {
        match problem.verdict {
            Verdict::Refused => {
                steps.record(lost(problem));
            }
            Verdict::NotCompared => steps.report.add(not_compared(problem)),
            Verdict::Note => {}
        }
    }
}

/// What an encryption config without a cluster loses is no cluster's change, and must not pass in silence either.
pub(super) fn without_cluster(problems: &[KeyProblem]) -> Report {
    problems.iter().filter(|it| it.pair.is_none() && it.verdict != Verdict::Note).map(not_compared).collect()
}

fn lost(KeyProblem { key, location, finding, .. }: &KeyProblem) -> Change {
    let summary = match finding.severity {
        Severity::Error => "a key that encrypts etcd is lost",
        _ => "a key that encrypts etcd may be lost",
    };
    let mut change = Change { kind: ChangeKind::KeyLost, old: key.clone(), ..Change::new(summary) };
    change.raise(Impact::Destructive).note(&finding.problem).note(&finding.fix);
    change.at(location)
}

fn not_compared(problem: &KeyProblem) -> Finding {
    Finding { rule: &NOT_COMPARED, severity: NOT_COMPARED.severity, ..problem.finding.clone() }
}
