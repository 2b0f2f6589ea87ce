//! The sentence that sums a diff up. It says "no changes" only of what was compared whole.

use crate::cli::output::counted;
use crate::functions::diff::{Diff, Impact};
use crate::functions::findings::Findings;
use crate::krm::{Concern, Finding, Severity};

pub struct Verdict {
    pub text: String,
    /// Something was not compared, and may hide a change.
    pub has_gaps: bool,
    /// `check` fails too.
    pub stops_merge: bool,
}

impl Verdict {
    /// `unbuilt` and `unchanged` count the environments that could not be built, and that did not have to be.
    pub fn of(diff: &Diff, findings: &Findings, unbuilt: usize, unchanged: usize) -> Self {
        let is_gap = |it: &Finding| {
            it.concern == Concern::Gap || it.concern == Concern::Revision && it.severity == Severity::Error
        };
        let has_gaps = findings.iter().any(is_gap);
        let mut sentences = Vec::new();
        if !diff.changes.is_empty() {
            let (changes, clusters) = (counted(diff.changes.len(), "change"), counted(diff.clusters, "cluster"));
            let share = if diff.changed_clusters < diff.clusters {
                format!("{} of ", diff.changed_clusters)
            } else {
                String::new()
            };
            sentences.push(format!("{changes} to {share}{clusters}: {}.", impacts(diff)));
        } else if !has_gaps {
            sentences.push(match (diff.clusters, unchanged) {
                (0, 0) if unbuilt == 0 => "Neither revision deploys a HostedCluster on Azure.".into(),
                (0, _) => "No changes.".into(),
                (count, _) => format!("No changes to {}.", counted(count, "cluster")),
            });
        }
        if has_gaps {
            sentences.push("Part of the input could not be compared, and may change in any way.".into());
        }
        let environments = [(unbuilt, "not built"), (unchanged, "skipped for having the same files in both revisions")];
        for (count, state) in environments.into_iter().filter(|&(count, _)| count > 0) {
            sentences.push(format!(
                "{} {} {state}.",
                counted(count, "environment"),
                if count == 1 { "was" } else { "were" }
            ));
        }
        if findings.suppressed > 0 {
            sentences.push(format!("Suppressed: {}.", findings.suppressed));
        }
        Self { text: sentences.join(" "), has_gaps, stops_merge: findings.has_errors() }
    }
}

fn impacts(diff: &Diff) -> String {
    let count = |impact: Impact| {
        let count = diff.changes.iter().filter(|change| change.impact == impact).count();
        (count > 0).then(|| format!("{count} {impact}"))
    };
    let counts: Vec<_> =
        [Impact::Destructive, Impact::Disruptive, Impact::Safe].into_iter().filter_map(count).collect();
    match diff.changes.iter().filter(|change| change.approved).count() {
        0 => counts.join(", "),
        approved => format!("{} ({approved} approved)", counts.join(", ")),
    }
}
