//! One environment as rules see it.

use super::base_items::BaseItems;
use super::links::Links;
use super::objects::Objects;
use super::repository::Repository;
use super::unfinished::Unfinished;
use crate::config::Configs;
use crate::intent::pairing::Placed;
use crate::intent::{Environment, Intent};
use crate::krm::{Item, ItemId, Key, Kind, Object, Package};
use crate::workload::Workloads;

pub struct Index<'e> {
    pub environment: &'e Environment<'e>,
    /// The environment's, and the objects that are embedded in those.
    pub package: &'e Package<'e>,
    pub configs: &'e Configs,
    pub objects: Objects<'e>,
    pub workloads: Workloads<'e>,
    pub links: Links<'e>,
    pub unfinished: Unfinished,
    pub repository: &'e Repository<'e>,
    base_items: &'e BaseItems<'e>,
}

impl<'e> Index<'e> {
    pub fn new(
        environment: &'e Environment<'e>,
        package: &'e Package<'e>,
        opened: &'e [(ItemId, Object<'e>)],
        repository: &'e Repository<'e>,
        base_items: &'e BaseItems<'e>,
    ) -> Self {
        let (objects, workloads) = (Objects::new(opened), Workloads::new(package));
        Self {
            environment,
            package,
            configs: &environment.configs,
            links: Links::new(&environment.intents, package, &workloads.aso),
            workloads,
            unfinished: Unfinished::new(environment, package),
            objects,
            repository,
            base_items,
        }
    }

    /// One for each HostedCluster on Azure.
    pub fn intents(&self) -> &'e [Intent] {
        &self.environment.intents
    }

    pub fn intent_of(&self, id: ItemId) -> Option<&'e Intent> {
        let intents = self.intents();
        intents.binary_search_by_key(&id, |intent| intent.item).ok().map(|position| &intents[position])
    }

    /// Whether the cluster is meant to be applied as it stands, and is no patch or excerpt.
    pub fn is_whole(&self, intent: &Intent) -> bool {
        Placed { environment: self.environment, intent }.is_whole()
            && !self.unfinished.is_patch_file(intent.location.file())
    }

    /// The objects of a kind that is not among [`Self::objects`], each parsed when it is reached.
    pub fn open_all(&self, kind: Kind) -> impl Iterator<Item = Object<'e>> + use<'e> {
        let package = self.package;
        package.of_kind(kind).map(|id| package.item(id).open())
    }

    /// The copies of an object that is not among [`Self::objects`], each parsed when it is reached.
    pub fn open_copies(&self, key: &Key) -> impl Iterator<Item = Object<'e>> + use<'e> {
        let package = self.package;
        package.all(key).take(MAX_COPIES).map(|id| package.item(id).open())
    }

    /// What a HostedCluster, one of [`Self::objects`] or one of ASO's objects was in the previous revision.
    pub fn before(&self, item: &Item<'_>) -> Option<&'e Item<'e>> {
        self.base_items.item(self.environment, item)
    }
}

/// Each copy of a pod may be compared with each copy of its Secret, so the work is their product.
pub const MAX_COPIES: usize = 100;
