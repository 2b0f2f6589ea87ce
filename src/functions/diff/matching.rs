//! What became of each cluster. One that cannot be seen in a revision is never taken for added or removed.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Revision;
use super::lifecycle::Removal;
use super::rules::{NOT_COMPARED, UNPAIRED};
use crate::cluster::HOSTED_CLUSTER;
use crate::intent::pairing::{self, Placed};
use crate::intent::{ClusterId, Deployed, Environment};
use crate::krm::{Concern, Finding, Key};

#[derive(Clone, Copy)]
pub(super) enum Fate<'e> {
    Added(Placed<'e>),
    /// It was there before, with another `spec.platform.type`.
    JoinsAzure(Placed<'e>),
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
    /// The cluster in the earliest and in the latest revision that has it.
    pub fn first_and_last(&self) -> (Placed<'e>, Placed<'e>) {
        match *self {
            Self::Added(only) | Self::JoinsAzure(only) | Self::Removed(only, _) | Self::Unknown(only, _) => {
                (only, only)
            }
            Self::Kept(pair) => (pair.before, pair.after),
        }
    }

    pub fn pair(&self) -> Option<pairing::Change<'e>> {
        if let Self::Kept(pair) = self { Some(*pair) } else { None }
    }
}

impl Gap {
    pub fn finding(self, cluster: Placed<'_>) -> Finding {
        let (rule, why, fix) = match self {
            Self::UnbuiltBefore => {
                (&NOT_COMPARED, "the base revision was not built", "compare with the last revision that was applied")
            }
            Self::UnbuiltAfter => (&NOT_COMPARED, "this revision was not built", "fix the build"),
            Self::Ambiguous => (
                &UNPAIRED,
                "several clusters of the base revision could be this one",
                "give each its own `infraID`, or move folders in a change of their own",
            ),
            Self::Partial => {
                (&NOT_COMPARED, "this may be a base or a patch, and was not built", "make its kustomization build")
            }
        };
        let problem = format!("the cluster is not compared, since {why}");
        cluster.intent.location.finding(rule, problem, fix).stopping(Concern::Gap)
    }
}

/// The clusters of one revision, by what is known of their deployment.
struct Index<'e> {
    environments: HashSet<&'e str>,
    unbuilt: &'e HashSet<String>,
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
            unbuilt: revision.unbuilt,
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
    let originals = Originals::among(&pairing.changes);
    fates.extend(added.map(|&cluster| originals.of(cluster).map_or_else(|| of_added(cluster, &old, &new), Fate::Kept)));
    fates.extend(pairing.unpaired.iter().map(|&cluster| Fate::Unknown(cluster, Gap::Ambiguous)));
    fates
}

fn of_pair<'e>(pair: pairing::Change<'e>, old: &Index<'_>, new: &Index<'_>) -> Fate<'e> {
    // What neither revision builds is compared as it is written. `build` reports a change that touches it.
    if new.lacks(pair.before) && new.may_be_unbuilt(pair.after) && !old.lacks(pair.before) {
        Fate::Unknown(pair.before, Gap::UnbuiltAfter)
    } else if old.lacks(pair.after) && old.may_be_unbuilt(pair.before) && !new.lacks(pair.after) {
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
    } else if old.on_other_platforms.contains(&(&cluster.environment.name, cluster.intent.location.object())) {
        Fate::JoinsAzure(cluster)
    } else {
        Fate::Added(cluster)
    }
}

/// The clusters of the base revision that stay, by their object. A new copy of one may be applied after it.
struct Originals<'e>(HashMap<&'e Key, Vec<Placed<'e>>>);

impl<'e> Originals<'e> {
    fn among(pairs: &[pairing::Change<'e>]) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for cluster in pairs.iter().map(|pair| pair.before).filter(|&it| is_applied(it)) {
            by_key.entry(cluster.intent.location.object()).or_default().push(cluster);
        }
        Self(by_key)
    }

    /// A namesake is another cluster only if it lies elsewhere, and has other resources in Azure or goes elsewhere.
    fn of(&self, after: Placed<'e>) -> Option<pairing::Change<'e>> {
        let folder =
            |it: Placed<'e>| (&it.environment.name, it.intent.location.file().map(|it| Path::new(it).parent()));
        let in_azure = |it: Placed<'e>| it.intent.id.infra_id.as_ref().zip(it.intent.account.resource_group.known());
        let is_copy = |pair: &pairing::Change<'e>| {
            let shares_azure = in_azure(after).is_some() && in_azure(pair.before) == in_azure(after);
            (folder(pair.before) == folder(after) || shares_azure) && pair.destinations().is_none()
        };
        let namesakes = self.0.get(after.intent.location.object()).filter(|_| is_applied(after))?;
        namesakes.iter().map(|&before| pairing::Change { before, after, is_guess: true }).find(is_copy)
    }
}

fn is_applied(cluster: Placed<'_>) -> bool {
    cluster.environment.deployment == Deployed::Yes && cluster.is_whole() && !cluster.intent.is_local_config
}
