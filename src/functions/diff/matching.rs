//! What became of each cluster. One that cannot be seen in a revision is never taken for added or removed.

use std::collections::HashSet;

use super::Revision;
use super::lifecycle::Removal;
use super::rules::NOT_COMPARED;
use crate::cluster::HOSTED_CLUSTER;
use crate::intent::pairing::{self, Placed};
use crate::intent::{ClusterId, Deployed, Environment};
use crate::krm::{Finding, Key};

pub(super) enum Fate<'e> {
    Added(Placed<'e>),
    Removed(Placed<'e>, Removal),
    Kept(pairing::Change<'e>),
    Unknown(Placed<'e>, Gap),
}

#[derive(Clone, Copy)]
pub(super) enum Gap {
    UnbuiltBefore,
    UnbuiltAfter,
    Ambiguous,
    /// A base or a patch that no build has applied.
    Partial,
}

impl<'e> Fate<'e> {
    /// The cluster in each revision that has it, the earlier first.
    pub fn clusters(&self) -> impl Iterator<Item = Placed<'e>> {
        let (first, second) = match *self {
            Self::Added(only) | Self::Removed(only, _) | Self::Unknown(only, _) => (only, None),
            Self::Kept(pair) => (pair.before, Some(pair.after)),
        };
        [first].into_iter().chain(second)
    }

    pub fn pair(&self) -> Option<pairing::Change<'e>> {
        if let Self::Kept(pair) = self { Some(*pair) } else { None }
    }
}

impl Gap {
    pub fn finding(self, cluster: Placed<'_>) -> Finding {
        let (why, fix) = match self {
            Self::UnbuiltBefore => ("the revision before was not built", "review the change by hand"),
            Self::UnbuiltAfter => ("this revision was not built", "mend the build"),
            Self::Ambiguous => ("more than one cluster could be this one", "give each its own `infraID`"),
            Self::Partial => ("this may be a base or a patch, and was not built", "make its kustomization build"),
        };
        cluster.intent.location.finding(&NOT_COMPARED, format!("the cluster is not compared, since {why}"), fix)
    }
}

/// The clusters of one revision, by what is known of their deployment.
struct Index<'e> {
    environments: HashSet<&'e str>,
    unbuilt: HashSet<&'e str>,
    deployed: HashSet<&'e ClusterId>,
    unlisted: HashSet<&'e ClusterId>,
    /// Of those that are or may be deployed.
    names: HashSet<(&'e str, &'e str)>,
    /// The environment and the key of each HostedCluster that has no Intent.
    on_other_platforms: HashSet<(&'e str, &'e Key)>,
}

impl<'e> Index<'e> {
    fn of(revision: Revision<'e>) -> Self {
        let ids = |wanted: &'static [Deployed]| {
            let environments = revision.environments.iter().filter(|it| wanted.contains(&it.deployment));
            environments.flat_map(|it| &it.intents).map(|intent| &intent.id)
        };
        Self {
            environments: revision.environments.iter().map(|it| it.name.as_str()).collect(),
            unbuilt: revision.unbuilt.iter().map(String::as_str).collect(),
            deployed: ids(&[Deployed::Yes]).collect(),
            unlisted: ids(&[Deployed::No]).collect(),
            names: ids(&[Deployed::Yes, Deployed::PossiblyBase]).map(|id| (&*id.namespace, &*id.name)).collect(),
            on_other_platforms: revision.environments.iter().flat_map(on_other_platforms).collect(),
        }
    }

    /// Whether this revision failed to build the environment that `cluster` has in the other.
    fn lacks(&self, cluster: Placed<'_>) -> bool {
        self.unbuilt.contains(cluster.environment.name.as_str())
    }

    /// Whether `cluster` of this revision may be no more than a file of an environment that was not built.
    fn may_be_unbuilt(&self, cluster: Placed<'_>) -> bool {
        !self.unbuilt.is_empty() && !cluster.environment.is_complete
    }

    /// Whether `cluster` of this revision may be a base or a patch, and no cluster of its own.
    fn may_be_part(&self, cluster: Placed<'_>) -> bool {
        self.may_be_unbuilt(cluster) || !cluster.is_whole()
    }

    fn has_namesake(&self, cluster: Placed<'_>) -> bool {
        self.names.contains(&(cluster.intent.id.namespace.as_str(), cluster.intent.id.name.as_str()))
    }

    /// Whether `cluster` of this revision is only the base of one that is deployed.
    fn is_base(&self, cluster: Placed<'_>) -> bool {
        cluster.environment.deployment == Deployed::PossiblyBase && self.deployed.contains(&cluster.intent.id)
    }
}

fn on_other_platforms<'e>(environment: &'e Environment<'e>) -> impl Iterator<Item = (&'e str, &'e Key)> {
    let on_azure: HashSet<_> = environment.intents.iter().map(|intent| intent.item).collect();
    let others = environment.package.of_kind(HOSTED_CLUSTER).filter(move |id| !on_azure.contains(id));
    let items = others.map(|id| environment.package.item(id));
    // A patch that names no platform has no Intent either.
    items.filter(|item| item.open().at("spec.platform.type").exists()).map(|item| (&*environment.name, item.key()))
}

pub(super) fn fates<'e>(before: Revision<'e>, after: Revision<'e>) -> Vec<Fate<'e>> {
    let may_be_deployed = |environment: &&Environment<'_>| environment.deployment != Deployed::No;
    let pairing = pairing::pair(
        before.environments.iter().filter(may_be_deployed),
        after.environments.iter().filter(may_be_deployed),
    );
    let (old, new) = (Index::of(before), Index::of(after));
    let guessed: HashSet<_> = pairing.changes.iter().filter(|it| it.is_guess).map(|it| &it.after.intent.id).collect();
    let added = pairing.added.iter().filter(|it| !new.is_base(**it) && !guessed.contains(&it.intent.id));
    let removed = pairing.removed.iter().filter(|it| !old.is_base(**it));

    let mut fates: Vec<_> = removed.map(|&cluster| of_removed(cluster, &old, &new)).collect();
    fates.extend(pairing.changes.iter().map(|&pair| of_pair(pair, &old, &new)));
    fates.extend(added.map(|&cluster| of_added(cluster, &old, &new)));
    fates.extend(pairing.unpaired.iter().map(|&cluster| Fate::Unknown(cluster, Gap::Ambiguous)));
    fates
}

fn of_pair<'e>(pair: pairing::Change<'e>, old: &Index<'_>, new: &Index<'_>) -> Fate<'e> {
    if new.lacks(pair.before) && new.may_be_unbuilt(pair.after) {
        Fate::Unknown(pair.before, Gap::UnbuiltAfter)
    } else if old.lacks(pair.after) && old.may_be_unbuilt(pair.before) {
        Fate::Unknown(pair.after, Gap::UnbuiltBefore)
    } else if pair.is_orphaned(|name| new.environments.contains(name)) {
        Fate::Removed(pair.before, Removal::Orphaned)
    } else {
        Fate::Kept(pair)
    }
}

fn of_removed<'e>(cluster: Placed<'e>, old: &Index<'_>, new: &Index<'_>) -> Fate<'e> {
    if new.lacks(cluster) {
        Fate::Unknown(cluster, Gap::UnbuiltAfter)
    } else if old.may_be_part(cluster) && new.has_namesake(cluster) {
        Fate::Unknown(cluster, Gap::Partial)
    } else if new.on_other_platforms.contains(&(&cluster.environment.name, cluster.intent.location.object())) {
        Fate::Removed(cluster, Removal::LeavesAzure)
    } else if new.unlisted.contains(&cluster.intent.id) {
        Fate::Removed(cluster, Removal::Unlisted)
    } else {
        Fate::Removed(cluster, Removal::Deleted)
    }
}

fn of_added<'e>(cluster: Placed<'e>, old: &Index<'_>, new: &Index<'_>) -> Fate<'e> {
    if old.lacks(cluster) {
        Fate::Unknown(cluster, Gap::UnbuiltBefore)
    } else if new.may_be_part(cluster) && old.has_namesake(cluster) {
        Fate::Unknown(cluster, Gap::Partial)
    } else {
        Fate::Added(cluster)
    }
}
