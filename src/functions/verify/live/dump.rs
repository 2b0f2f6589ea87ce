//! What was dumped of the management cluster, by object.

use std::collections::{HashMap, HashSet};

use crate::config::Configs;
use crate::intent::{self, Intent};
use crate::krm::{Item, ItemId, Key, Kind, Object, Package, Report};

/// The record of what the script of `--collect` asked for: the `names` of one kind, which is the record's own name.
/// It is written only after kubectl has answered.
const QUERY: Kind = Kind::new("hcp-identity.io/v1", "LiveQuery");

pub struct Dump<'d> {
    package: &'d Package<'d>,
    /// Of several copies of an object, the newest.
    newest: HashMap<&'d Key, ItemId>,
    clusters: HashMap<ItemId, Intent>,
    /// Without their groups.
    queried: HashSet<Key>,
}

impl<'d> Dump<'d> {
    pub fn new(package: &'d Package<'d>) -> Self {
        let (mut newest, mut queried) = (HashMap::new(), HashSet::new());
        for id in package.ids() {
            let item = package.item(id);
            let Key { namespace, name: kind, .. } = item.key();
            if item.key().is(QUERY) {
                let key = |name: &str| Key {
                    namespace: namespace.clone(),
                    kind: kind.as_str().into(),
                    name: name.into(),
                    ..Key::default()
                };
                queried.extend(item.open().at("names").items().map(|name| key(name.text())));
            } else if newest.get(item.key()).is_none_or(|&earlier| version(package.item(earlier)) <= version(item)) {
                newest.insert(item.key(), id);
            }
        }
        let clusters = intent::resolve(package, &Configs::default(), &mut Report::default());
        Self { package, newest, clusters: clusters.into_iter().map(|it| (it.item, it)).collect(), queried }
    }

    pub fn get(&self, key: &Key) -> Option<&'d Item<'d>> {
        self.newest.get(key).map(|&id| self.package.item(id))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Object<'d>> {
        let is_newest = |id: &ItemId| self.newest.get(self.package.item(*id).key()) == Some(id);
        self.package.of_kind(kind).filter(is_newest).map(|id| self.package.item(id).open())
    }

    /// The HostedCluster as it is applied, if it is on Azure.
    pub fn cluster(&self, key: &Key) -> Option<&Intent> {
        self.clusters.get(self.newest.get(key)?)
    }

    /// Whether the API server was asked for the object, so that its absence means that it does not exist.
    pub fn was_queried(&self, key: &Key) -> bool {
        self.queried.contains(&Key { group: "".into(), ..key.clone() })
    }
}

fn version(item: &Item<'_>) -> u64 {
    item.open().at("metadata.resourceVersion").text().parse().unwrap_or_default()
}
