//! What the review of keys found, as changes and findings.

use super::change::{Change, ChangeKind};
use super::steps::Steps;
use crate::intent::key_review::{KeyProblem, Verdict};
use crate::krm::{Concern, Finding, Kind, Severity};

/// `problems` are those of one cluster.
pub(super) fn record(problems: &[&KeyProblem], steps: &mut Steps<'_>) {
    // The cluster names a key better than the provider does that is made of it.
    let is_in_secret = |problem: &KeyProblem| problem.location.object().is(Kind::SECRET);
    let loses_own_key = problems.iter().any(|it| it.verdict == Verdict::Refused && !is_in_secret(it));
    for problem in problems {
        match problem.verdict {
            Verdict::Refused if loses_own_key && is_in_secret(problem) => {
                steps.report.add(problem.finding.clone().stopping(Concern::Change));
            }
            Verdict::Refused => {
                steps.record(lost(problem));
            }
            Verdict::NotCompared | Verdict::Note => steps.report.add(finding(problem)),
        }
    }
}

/// For a problem that is no change of its own, such as one of an encryption config without a cluster.
pub(super) fn finding(problem: &KeyProblem) -> Finding {
    match problem.verdict {
        Verdict::Note => problem.finding.clone(),
        Verdict::Refused | Verdict::NotCompared => problem.finding.clone().stopping(Concern::Gap),
    }
}

fn lost(KeyProblem { key, location, finding, .. }: &KeyProblem) -> Change {
    let summary = match finding.severity {
        Severity::Error => "a key that encrypts etcd is lost",
        _ => "a key that encrypts etcd may be lost",
    };
    let mut change = Change { kind: ChangeKind::KeyLost, old: key.clone(), ..Change::new(summary) };
    change.destroys(finding.clone()).note(&finding.problem).note(&finding.fix);
    change.at(location)
}
