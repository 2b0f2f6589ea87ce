//! The sentence that sums a diff up. It says "no changes" only of what was compared whole.

use crate::cli::output::counted;
use crate::functions::diff::{Diff, Impact};
use crate::krm::Severity;

pub struct Verdict {
    pub text: String,
    /// Something was not compared, and may hide a change.
    pub has_gaps: bool,
}

impl Verdict {
    /// `unbuilt` and `unchanged` count the environments that could not be built, and that did not have to be.
    pub fn of(diff: &Diff, unbuilt: usize, unchanged: usize) -> Self {
        let has_gaps = unbuilt > 0 || diff.report.iter().any(|it| it.severity >= Severity::Warning);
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
                (0, 0) => "Neither revision deploys a HostedCluster on Azure.".into(),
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
        Self { text: sentences.join(" "), has_gaps }
    }
}

fn impacts(diff: &Diff) -> String {
    let count = |impact: Impact| {
        let count = diff.changes.iter().filter(|change| change.impact == impact).count();
        (count > 0).then(|| format!("{count} {impact}"))
    };
    [Impact::Destructive, Impact::Disruptive, Impact::Safe].into_iter().filter_map(count).collect::<Vec<_>>().join(", ")
}
