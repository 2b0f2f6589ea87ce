//! Pruning a Namespace deletes every cluster in it.

use std::collections::HashMap;

use crate::intent::pairing::{self, PlacedItem, all_of_kind};
use crate::intent::{Deployed, Environment};
use crate::krm::{Item, Kind};

/// The annotations that keep Argo CD, Flux and `kpt live` from pruning an object, and what they have to contain.
const PRUNE_GUARDS: [(&str, &str); 4] = [
    ("argocd.argoproj.io/sync-options", "prune=false"),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ("cli-utils.sigs.k8s.io/on-remove", "keep"),
    ("helm.sh/resource-policy", "keep"),
];

type ByName<'e> = HashMap<&'e str, HashMap<&'e str, PlacedItem<'e>>>;

/// The Namespaces that each revision applies, by their name and their environment's.
pub(super) struct Namespaces<'e> {
    base: ByName<'e>,
    head: ByName<'e>,
}

impl<'e> Namespaces<'e> {
    pub fn new(base: &'e [Environment<'e>], head: &'e [Environment<'e>]) -> Self {
        Self { base: applied(base), head: applied(head) }
    }

    /// The Namespace of the base revision that holds this cluster or its control plane, and is pruned.
    pub fn pruned_with(&self, pair: &pairing::Change<'e>) -> Option<&'e Item<'e>> {
        let cluster = pair.before.intent;
        if cluster.is_local_config || pair.before.environment.deployment != Deployed::Yes {
            return None;
        }
        let control_plane = cluster.control_plane_namespace.written().map(|name| &**name);
        [&*cluster.id.namespace].into_iter().chain(control_plane).find_map(|name| self.pruned(name, pair))
    }

    fn pruned(&self, name: &str, pair: &pairing::Change<'e>) -> Option<&'e Item<'e>> {
        let before = self.base.get(name)?;
        let own = before.get(&*pair.before.environment.name);
        let gone = match self.head.get(name) {
            None => own.or_else(|| before.values().min_by_key(|it| &it.environment.name))?,
            // Another environment's copy may be for another management cluster. Only a new one is this one, moved.
            Some(after) => {
                let is_kept = after.contains_key(&*pair.after.environment.name);
                own.filter(|_| !is_kept && after.keys().all(|environment| before.contains_key(environment)))?
            }
        };
        (!is_guarded(gone.item)).then_some(gone.item)
    }
}

fn applied<'e>(environments: &'e [Environment<'e>]) -> ByName<'e> {
    let mut by_name = ByName::new();
    for it in all_of_kind(environments, Kind::NAMESPACE) {
        if it.environment.deployment != Deployed::No && !it.item.header.local_config {
            by_name.entry(&it.item.key().name).or_default().insert(&it.environment.name, it);
        }
    }
    by_name
}

pub(super) fn is_guarded(item: &Item<'_>) -> bool {
    let object = item.open();
    let has = |place, key, word| object.at(place).get(key).text().to_ascii_lowercase().contains(word);
    PRUNE_GUARDS.iter().any(|&(key, word)| has("metadata.annotations", key, word) || has("metadata.labels", key, word))
}
