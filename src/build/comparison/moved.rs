//! A cluster that is new in the named paths may have been moved there from another.

use std::collections::HashSet;
use std::path::Path;

use crate::build::contents::Contents;
use crate::cluster;
use crate::intent::Deployed;
use crate::krm::{Item, Key};

/// The clusters that the named paths did not hold before.
pub struct Newcomers {
    keys: HashSet<Key>,
    infra_ids: HashSet<String>,
}

impl Newcomers {
    pub fn of(base: &Contents, head: &Contents) -> Self {
        let known: HashSet<_> = base.parts.iter().flat_map(|part| part.clusters()).map(Item::key).collect();
        let clusters = head.parts.iter().flat_map(|part| part.clusters());
        let new: Vec<_> = clusters.filter(|cluster| !known.contains(cluster.key())).collect();
        let keys = new.iter().map(|cluster| cluster.key().clone()).collect();
        Self { keys, infra_ids: new.into_iter().filter_map(infra_id).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Adds to `base` those environments of `elsewhere` that held one of them, less their other clusters.
    pub fn adopt(&self, elsewhere: Contents, base: &mut Contents) {
        let is_one = |cluster: &Item<'_>| {
            self.keys.contains(cluster.key()) || infra_id(cluster).is_some_and(|id| self.infra_ids.contains(&id))
        };
        let folder_of = |item: &Item<'_>| item.file().and_then(|file| Path::new(file).parent()).map(Path::to_owned);
        let mut adopted = HashSet::new();
        for mut part in elsewhere.parts {
            let folders: HashSet<_> = part.clusters().filter(|cluster| is_one(cluster)).map(folder_of).collect();
            if folders.is_empty() {
                continue;
            }
            let is_whole = !part.is_loose();
            adopted.insert(part.name.clone());
            // What deploys it now may lie outside the named paths too.
            part.build_inputs.deployer = None;
            part.items.retain(|item| match cluster::is_cluster(item) {
                true => is_one(item),
                false => is_whole || folders.contains(&folder_of(item)),
            });
            match base.parts.first_mut().filter(|_| !is_whole && part.deployment == Deployed::Yes) {
                Some(loose) => loose.items.extend(part.items),
                None => base.parts.push(part),
            }
        }
        base.unbuilt.extend(elsewhere.unbuilt.into_iter().filter(|it| adopted.contains(&it.name)));
        base.gaps.extend(elsewhere.gaps.into_iter().filter(|gap| adopted.contains(&gap.plan.name)));
        base.origins.absorb(elsewhere.origins);
    }
}

pub(super) fn infra_id(cluster: &Item<'_>) -> Option<String> {
    cluster.open().at("spec.infraID").known().map(String::from)
}
