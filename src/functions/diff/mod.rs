//! `diff`: what a change does to each cluster, as a comparison of its Intents before and after.

mod azure;
mod change;
mod configs;
mod fact;
mod facts;
mod inputs;
mod keys;
mod lifecycle;
mod lost_keys;
mod matching;
pub mod rules;
mod steps;
mod update;
mod wiring;

pub use change::{AzureResource, Change, Impact, ResourceKind, Source, WiringChange};

use std::cmp::Reverse;

use crate::intent::key_review::{KeyProblem, review_keys};
use crate::intent::pairing::Placed;
use crate::intent::{ClusterId, Deployed, Environment};
use crate::krm::{Finding, Report, parallel};
use matching::Fate;

/// One revision, as far as it could be built.
#[derive(Clone, Copy)]
pub struct Revision<'e> {
    pub environments: &'e [Environment<'e>],
    /// The names of the environments that could not be built.
    pub unbuilt: &'e [String],
}

#[derive(Default)]
pub struct Diff {
    /// Worst first.
    pub changes: Vec<Change>,
    /// What could not be built or compared.
    pub report: Report,
    /// How many clusters were looked at.
    pub clusters: usize,
    pub changed_clusters: usize,
}

/// The changes to each cluster that `is_wanted` in either revision.
pub fn run(before: Revision<'_>, after: Revision<'_>, is_wanted: impl Fn(&ClusterId) -> bool) -> Diff {
    let fates = matching::fates(before, after);
    let pairs: Vec<_> = fates.iter().filter_map(Fate::pair).collect();
    let key_problems = review_keys(before.environments, after.environments, &pairs);
    let mut by_pair = vec![Vec::new(); pairs.len()];
    for problem in &key_problems {
        if let Some(pair) = problem.pair {
            by_pair[pair].push(problem);
        }
    }
    let mut by_pair = by_pair.into_iter();
    let mut fates: Vec<_> =
        fates.iter().map(|fate| (fate, fate.pair().and_then(|_| by_pair.next()).unwrap_or_default())).collect();
    fates.retain(|(fate, _)| fate.clusters().any(|cluster| is_wanted(&cluster.intent.id)));
    let mut diff = Diff { clusters: fates.len(), ..Diff::default() };
    let outcomes = parallel::map(&fates, 4, |(fate, keys)| judge(fate, keys));
    for (changes, report) in outcomes {
        diff.changed_clusters += usize::from(!changes.is_empty());
        diff.changes.extend(changes);
        diff.report.extend(report);
    }
    diff.report.extend(lost_keys::without_cluster(&key_problems));
    diff.changes.sort_by_key(|change| Reverse(change.impact));
    diff
}

fn judge(fate: &Fate<'_>, keys: &[&KeyProblem]) -> (Vec<Change>, Report) {
    let mut report = Report::default();
    let (cluster, mut changes) = match *fate {
        Fate::Added(cluster) => (cluster, vec![lifecycle::added(cluster.intent, false)]),
        Fate::Removed(cluster, how) => (cluster, vec![lifecycle::removed(cluster.intent, how)]),
        Fate::Kept(ref pair) => match (pair.before.intent, pair.after.intent) {
            (old, new) if pair.is_renamed() => (pair.after, vec![lifecycle::replaced(old, new)]),
            (old, new) if new.is_local_config && !old.is_local_config => {
                (pair.after, vec![lifecycle::marked_local(old, new)])
            }
            (old, new) if let Some(destinations) = pair.destinations() => {
                (pair.after, vec![lifecycle::sent_elsewhere(old, new, destinations)])
            }
            (old, new) => {
                let mut changes = update::compare(pair, keys, &mut report);
                changes.extend((old.is_local_config && !new.is_local_config).then(|| lifecycle::added(new, true)));
                (pair.after, changes)
            }
        },
        Fate::Unknown(cluster, why) => {
            report.add(why.finding(cluster));
            (cluster, Vec::new())
        }
    };
    let name = fate.clusters().next().unwrap_or(cluster).intent.id.to_string();
    for change in &mut changes {
        (change.environment, change.cluster) = (cluster.environment.name.clone(), name.clone());
        change.drop_repeated_resources();
        if may_be_a_base(cluster) {
            change.note("another kustomization includes this one; if nothing else deploys it, set `environments`");
        }
    }
    (changes, report.into_iter().map(|finding| cluster.attribute(finding)).collect())
}

impl Diff {
    /// Traces each change to its file, as a finding at the same place would be.
    pub fn find_sources(&mut self, locate: impl FnOnce(&mut [Finding])) {
        let locations = self.changes.iter().filter_map(|change| change.location.as_ref());
        let mut places: Vec<_> = locations.map(|it| it.finding(&rules::NOT_COMPARED, "", "")).collect();
        locate(&mut places);
        for (change, place) in self.changes.iter_mut().filter(|change| change.location.is_some()).zip(places) {
            let line = place.position.map(|position| position.line);
            change.source = place.file.map(|file| Source { file, line, field: place.field });
        }
    }
}

fn may_be_a_base(cluster: Placed<'_>) -> bool {
    cluster.environment.deployment == Deployed::PossiblyBase
}
