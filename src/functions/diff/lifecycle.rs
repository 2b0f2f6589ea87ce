//! Clusters that come, go, or are replaced by another.

use super::azure::Footprint;
use super::change::{Change, ChangeKind, Impact};
use super::rules::{IMMUTABLE, REMOVED};
use crate::cluster::aro::{DECOMMISSION_TAG, Shape};
use crate::intent::{Deployed, Intent, pairing};
use crate::krm::{Finding, Item, Location, Severity};

pub(super) const NEW_CLUSTER: &str = "undo the change, or create a new cluster";

/// How a cluster stops being applied.
#[derive(Clone, Copy)]
pub(super) enum Removal {
    Deleted,
    /// Its manifest is still there, beside a kustomization that does not list it.
    Unlisted,
    /// Its folder or chart is still there, and the kustomization, generator or object that deployed it does so no more.
    Orphaned,
    /// It is still there, with another `spec.platform.type`.
    LeavesAzure,
}

fn described(intent: &Intent) -> String {
    let release = intent.release.known_version().map(|version| format!("release {version}"));
    let mode = intent.declared_mode.written().map(|mode| mode.described().to_owned());
    let mode = if intent.aro.is_some() { Some("ARO HCP".into()) } else { mode };
    let kms = intent.encryption.azure_kms().map(|_| "Azure KMS".to_owned());
    let traits: Vec<_> = [release, mode, kms].into_iter().flatten().collect();
    if traits.is_empty() { "a HostedCluster".into() } else { traits.join(", ") }
}

pub(super) fn added(intent: &Intent, was_local_config: bool) -> Change {
    let summary = match (was_local_config, intent.is_local_config) {
        (true, _) => "the cluster is no longer local config, and is created",
        (false, true) => "the cluster is added as local config, and is not created yet",
        (false, false) => "the cluster is added",
    };
    let mut change = Change { kind: ChangeKind::Added, new: Some(described(intent)), ..Change::new(summary) };
    Footprint::default().compare(&Footprint::of(intent), false, &mut change);
    change.at(&intent.location)
}

pub(super) fn removed(intent: &Intent, how: Removal) -> Change {
    let summary = match how {
        _ if intent.is_local_config => "the cluster, which was local config, is removed",
        Removal::Unlisted => "the cluster is dropped from its kustomization, and so is removed",
        Removal::Orphaned => "the cluster is dropped by what deployed it, and so is removed",
        Removal::Deleted => "the cluster is removed",
        Removal::LeavesAzure => return leaves_azure(intent),
    };
    let mut change = Change { kind: ChangeKind::Removed, old: Some(described(intent)), ..Change::new(summary) };
    Footprint::of(intent).compare(&Footprint::default(), false, &mut change);
    deletes(intent, change, &intent.location)
}

pub(super) fn loses_namespace(intent: &Intent, namespace: &Item<'_>) -> Change {
    let summary = "the Namespace that holds the cluster is removed, and the cluster with it";
    let mut change = Change { kind: ChangeKind::Removed, old: Some(described(intent)), ..Change::new(summary) };
    change.note("to stop managing the Namespace, turn off pruning for it in a change before this one");
    deletes(intent, change, &Location::of_item(namespace))
}

/// It may still be applied from its own files, but nothing is generated for it, and nothing checks it.
pub(super) fn left_out(cluster: pairing::Placed<'_>) -> Change {
    let summary = "`exclude` or `environments` leaves the cluster out";
    let mut change = Change { kind: ChangeKind::LeftOut, old: Some(described(cluster.intent)), ..Change::new(summary) };
    if cluster.environment.deployment == Deployed::Yes {
        change.decommissioned = cluster.intent.decommission.is_some();
        change.raise(Impact::Destructive);
        change.note("it leaves the output of `render` and `iam`, and applying that deletes what was made for it");
        Footprint::of(cluster.intent).compare(&Footprint::default(), false, &mut change);
    }
    change.note("later changes to it are not checked");
    change.at(&cluster.intent.location)
}

fn leaves_azure(intent: &Intent) -> Change {
    let mut change = Change { old: Some("Azure".into()), ..other_platform(intent) };
    Footprint::of(intent).compare(&Footprint::default(), false, &mut change);
    change
}

pub(super) fn joins_azure(intent: &Intent) -> Change {
    Change { new: Some("Azure".into()), ..other_platform(intent) }
}

fn other_platform(intent: &Intent) -> Change {
    let summary = "the platform changes, and the API server refuses that";
    let mut change = Change { kind: ChangeKind::Refused, ..Change::new(summary) };
    change.destroys(intent.platform.finding(&IMMUTABLE, summary, NEW_CLUSTER));
    change.at(&intent.platform)
}

/// Local config is not applied, though `iam` goes on making its Azure side.
pub(super) fn marked_local(before: &Intent, after: &Intent) -> Change {
    let summary = "the cluster is marked as local config, and so is removed";
    let mut change = Change { kind: ChangeKind::Removed, old: Some(described(before)), ..Change::new(summary) };
    let remaining = Footprint::of(after);
    Footprint::of(before).compare(&remaining, false, &mut change);
    change.azure_needs.clear();
    change.azure_leaves.extend(remaining.resources());
    deletes(before, change, &after.location)
}

/// Kubernetes has no rename: the old object is pruned, and the new one is another cluster.
pub(super) fn replaced(before: &Intent, after: &Intent) -> Change {
    let (summary, field) = match before.id.name == after.id.name {
        true => ("the cluster moves to another namespace, and so is replaced", after.namespace.location()),
        false => ("the cluster is renamed, and so is replaced", after.name.location()),
    };
    let (old, new) = (Some(before.id.to_string()), Some(after.id.to_string()));
    let mut change = Change { kind: ChangeKind::Replaced, old, new, ..Change::new(summary) };
    Footprint::of(before).compare(&Footprint::of(after), false, &mut change);
    deletes(before, change, field)
}

/// Its etcd stays on the management cluster that it leaves.
pub(super) fn sent_elsewhere(before: &Intent, after: &Intent, destinations: [&str; 2]) -> Change {
    let summary = "the cluster moves to another management cluster, and so is replaced";
    let [old, new] = destinations.map(|it| Some(it.to_owned()));
    let mut change = Change { kind: ChangeKind::Replaced, old, new, ..Change::new(summary) };
    Footprint::of(before).compare(&Footprint::of(after), false, &mut change);
    deletes(before, change, &after.location)
}

/// CAPZ deletes the object of an entry that its holder no longer lists.
pub(super) fn entry_renamed(before: &Intent, [old, new]: [String; 2], location: &Location) -> Change {
    let summary = "the cluster's entry is renamed, and so the cluster is replaced";
    let change = Change { kind: ChangeKind::Replaced, old: Some(old), new: Some(new), ..Change::new(summary) };
    deletes(before, change, location)
}

/// Whether the old deployer prunes it first depends on its settings, and on which of the two is reconciled first.
pub(super) fn handed_over(pair: &pairing::Change<'_>) -> Option<Finding> {
    let is_applied = pair.before.environment.deployment == Deployed::Yes && !pair.before.intent.is_local_config;
    let [old, new] = pair.deployers().filter(|[old, new]| is_applied && old.title != new.title)?.map(|it| &it.title);
    let problem = format!("the cluster passes from {old:.200} to {new:.200}, and the first may prune it");
    let fix = "turn off pruning for it in a change before this one";
    Some(pair.after.intent.name.location().finding(&REMOVED, problem, fix).with_severity(Severity::Info))
}

/// `change`, as one that deletes the cluster of `intent`.
fn deletes(intent: &Intent, mut change: Change, location: &Location) -> Change {
    change.decommissioned = intent.decommission.is_some();
    let notes_on_azure = std::mem::take(&mut change.notes);
    if !intent.is_local_config {
        let problem = format!("{}: pruning would destroy {}", change.summary, intent.id);
        let mark = match intent.aro.as_ref().map(|aro| aro.shape) {
            Some(Shape::ResourceManager) => format!("tag `{DECOMMISSION_TAG}`"),
            _ => "annotation `hcp-identity.io/decommission`".into(),
        };
        let fix = format!("undo the change; to remove the cluster, first merge its {mark}");
        change.destroys(Finding { excerpt: None, ..location.finding(&REMOVED, problem, fix) });
        let kind = if intent.aro.is_some() { "cluster" } else { "HostedCluster" };
        change.note(format!("pruning the {kind} deletes its control plane, etcd and nodes"));
    } else if intent.configs.wire_or_default().is_given() {
        change.raise(Impact::Disruptive).note("what `wire` made for it is no longer in the output");
    }
    if (intent.encryption.azure_kms().is_some() || intent.aro.is_some()) && !intent.is_local_config {
        change.note("keep its KMS keys for as long as you keep a backup of its etcd");
    }
    if change.decommissioned {
        change.note("it was marked with `hcp-identity.io/decommission`, so this passes `--fail-on`");
    }
    change.notes.extend(notes_on_azure);
    change.at(location)
}
