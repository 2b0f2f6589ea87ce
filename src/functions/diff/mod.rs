//! The one review of a change: what it does to each cluster, as a comparison of its Intents before and after.
//!
//! `diff` shows the changes, and `check` the findings. Both fail on the same errors.

mod aro;
mod azure;
mod change;
mod configs;
mod fact;
mod facts;
mod gate;
mod inputs;
mod keys;
mod lifecycle;
mod lost_keys;
mod matching;
mod namespaces;
pub mod rules;
mod steps;
mod update;
mod wiring;

pub use change::{AzureResource, Change, Impact, ResourceKind, Source, WiringChange};

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::intent::key_review::{KeyProblem, review_keys};
use crate::intent::pairing::{self, Placed};
use crate::intent::{ClusterId, Deployed, Environment, Intent};
use crate::krm::{Concern, Finding, Report, parallel};
use aro::Dependencies;
use matching::Fate;
use namespaces::Namespaces;

/// One revision, as far as it could be built.
#[derive(Clone, Copy)]
pub struct Revision<'e> {
    pub environments: &'e [Environment<'e>],
    /// The names of the environments that could not be built.
    pub unbuilt: &'e HashSet<String>,
}

pub struct Request<'e> {
    pub base: Revision<'e>,
    pub head: Revision<'e>,
    /// The head without what it adds to `exclude` or takes from `environments`, if it does so.
    pub unfiltered_head: Option<Revision<'e>>,
    /// The IDs in the head's `approvedChanges`.
    pub approved: HashSet<&'e str>,
}

#[derive(Default)]
pub struct Diff {
    /// Worst first.
    pub changes: Vec<Change>,
    /// A finding for each destructive change, and for what could not be compared.
    pub report: Report,
    /// How many clusters were looked at.
    pub clusters: usize,
    pub changed_clusters: usize,
}

/// What was found for one cluster.
struct Outcome<'e> {
    fate: Fate<'e>,
    changes: Vec<Change>,
    report: Report,
}

/// The other objects whose removal harms a cluster.
struct Pruning<'e> {
    namespaces: Namespaces<'e>,
    dependencies: Dependencies<'e>,
}

/// The changes to each cluster that `is_wanted` in either revision.
pub fn run(request: &Request<'_>, is_wanted: &dyn Fn(&ClusterId) -> bool) -> Diff {
    let (mut outcomes, mut report) = compare(request.base, request.head, is_wanted);
    if let Some(unfiltered) = request.unfiltered_head {
        restore_left_out(&mut outcomes, compare(request.base, unfiltered, is_wanted).0);
    }
    let mut diff = Diff { clusters: outcomes.len(), ..Diff::default() };
    for outcome in outcomes {
        let (changes, findings) = outcome.attributed(&request.approved);
        diff.changed_clusters += usize::from(!changes.is_empty());
        diff.changes.extend(changes);
        report.extend(findings);
    }
    diff.report = report.into_iter().map(|finding| gate::limit_ignores(finding, request.base.environments)).collect();
    diff.changes.sort_by_key(|change| Reverse((change.impact, change.approved)));
    diff
}

/// Also gives the findings on encryption configs that belong to no cluster.
fn compare<'e>(
    base: Revision<'e>,
    head: Revision<'e>,
    is_wanted: &dyn Fn(&ClusterId) -> bool,
) -> (Vec<Outcome<'e>>, Report) {
    let fates = matching::fates(base, head);
    let pairs: Vec<_> = fates.iter().filter_map(Fate::pair).collect();
    let key_problems = review_keys(base.environments, head.environments, &pairs);
    let (mut by_pair, mut without_cluster) = (vec![Vec::new(); pairs.len()], Report::default());
    for problem in &key_problems {
        match problem.pair {
            Some(pair) => by_pair[pair].push(problem),
            None => without_cluster.add(lost_keys::finding(problem)),
        }
    }
    let mut by_pair = by_pair.into_iter();
    let mut fates: Vec<_> =
        fates.into_iter().map(|fate| (fate, fate.pair().and_then(|_| by_pair.next()).unwrap_or_default())).collect();
    fates.retain(|(fate, _)| {
        let (first, last) = fate.first_and_last();
        is_wanted(&first.intent.id) || is_wanted(&last.intent.id)
    });
    let pruning = Pruning {
        namespaces: Namespaces::new(base.environments, head.environments),
        dependencies: Dependencies::new(base.environments, head.environments),
    };
    (parallel::map(&fates, 4, |(fate, keys)| outcome_of(*fate, keys, &pruning)), without_cluster)
}

fn outcome_of<'e>(fate: Fate<'e>, keys: &[&KeyProblem], pruning: &Pruning<'e>) -> Outcome<'e> {
    let mut report = Report::default();
    let changes = match fate {
        Fate::Added(cluster) => vec![lifecycle::added(cluster.intent, false)],
        Fate::JoinsAzure(cluster) => vec![lifecycle::joins_azure(cluster.intent)],
        Fate::Removed(cluster, how) => vec![lifecycle::removed(cluster.intent, how)],
        Fate::Kept(pair) => changes_of_pair(&pair, keys, pruning, &mut report),
        Fate::Unknown(cluster, why) => {
            report.add(why.finding(cluster));
            Vec::new()
        }
    };
    Outcome { fate, changes, report }
}

fn changes_of_pair<'e>(
    pair: &pairing::Change<'e>,
    keys: &[&KeyProblem],
    pruning: &Pruning<'e>,
    report: &mut Report,
) -> Vec<Change> {
    let (old, new) = (pair.before.intent, pair.after.intent);
    if pair.is_renamed() {
        return vec![lifecycle::replaced(old, new)];
    }
    if new.is_local_config && !old.is_local_config {
        return vec![lifecycle::marked_local(old, new)];
    }
    if let Some(destinations) = pair.destinations() {
        return vec![lifecycle::sent_elsewhere(old, new, destinations)];
    }
    let mut changes = update::compare(pair, keys, report);
    changes.extend((old.is_local_config && !new.is_local_config).then(|| lifecycle::added(new, true)));
    changes.extend(pruning.namespaces.pruned_with(pair).map(|namespace| lifecycle::loses_namespace(old, namespace)));
    changes.extend(pruning.dependencies.pruned_from(pair));
    report.extend(lifecycle::handed_over(pair).filter(|_| !pair.is_guess));
    changes
}

/// A cluster that only the head's `exclude` or `environments` hides is not removed, and its changes still count.
fn restore_left_out<'e>(outcomes: &mut [Outcome<'e>], unfiltered: Vec<Outcome<'e>>) {
    let by_base = |outcome: Outcome<'e>| Some((std::ptr::from_ref(outcome.fate.pair()?.before.intent), outcome));
    let mut kept: HashMap<*const Intent, _> = unfiltered.into_iter().filter_map(by_base).collect();
    for outcome in outcomes {
        if let Fate::Removed(cluster, _) = outcome.fate
            && let Some(mut own) = kept.remove(&std::ptr::from_ref(cluster.intent))
        {
            own.changes.push(lifecycle::left_out(cluster));
            *outcome = own;
        }
    }
}

impl Outcome<'_> {
    /// Its changes and all its findings, each with the names of the cluster and the environment.
    fn attributed(self, approved: &HashSet<&str>) -> (Vec<Change>, Vec<Finding>) {
        let Self { fate, mut changes, mut report } = self;
        let (first, last) = fate.first_and_last();
        for change in &mut changes {
            change.environment.clone_from(&last.environment.name);
            change.cluster = first.intent.id.to_string();
            change.drop_repeated_resources();
            if last.environment.deployment == Deployed::PossiblyBase {
                change.note("another kustomization includes this one; if nothing else deploys it, set `environments`");
            }
            change.identify(&first.intent.id, approved);
            report.extend(change.findings());
        }
        (changes, report.into_iter().map(|finding| about(last, finding)).collect())
    }
}

/// What may be a mere base may also be deployed, so it does not soften what stops a change.
fn about(cluster: Placed<'_>, finding: Finding) -> Finding {
    let severity = finding.severity;
    let finding = cluster.attribute(finding);
    if finding.concern == Concern::Revision { finding } else { finding.with_severity(severity) }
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
