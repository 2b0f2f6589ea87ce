//! The small identity objects that rules compare with each other, parsed once. All else is opened one at a time.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::azure::{aso, capz};
use crate::krm::{ItemId, Key, Kind, Object, Package, parallel};

/// SecretProviderClasses are not among them: a fleet has thousands, and their trees would take a tenth of the memory.
pub fn kinds() -> impl Iterator<Item = Kind> {
    let own = [capz::IDENTITY, aso::RESOURCE_GROUP];
    own.into_iter().chain(capz::USERS.map(|(kind, _)| kind))
}

pub fn open<'p>(package: &'p Package<'_>) -> Vec<(ItemId, Object<'p>)> {
    let ids: Vec<_> = kinds().flat_map(|kind| package.of_kind(kind)).collect();
    parallel::map(&ids, 64, |&id| (id, package.item(id).open()))
}

/// Loose files can hold several copies of one object: a base and its patches, or one for each management cluster.
pub struct Objects<'e> {
    opened: &'e [(ItemId, Object<'e>)],
    by_id: HashMap<ItemId, &'e Object<'e>>,
    by_key: HashMap<&'e Key, Vec<&'e Object<'e>>>,
}

impl<'e> Objects<'e> {
    pub fn new(opened: &'e [(ItemId, Object<'e>)]) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for (_, object) in opened {
            by_key.entry(object.key()).or_default().push(object);
        }
        for copies in by_key.values_mut().filter(|copies| copies.len() > 1) {
            copies.sort_by_cached_key(|copy| Reverse(copy.at("spec").entries().count()));
        }
        Self { opened, by_id: opened.iter().map(|(id, object)| (*id, object)).collect(), by_key }
    }

    /// `None` for an item that is not of [`kinds`].
    pub fn get(&self, id: ItemId) -> Option<&'e Object<'e>> {
        self.by_id.get(&id).copied()
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &'e Object<'e>> + use<'e> {
        debug_assert!(kinds().any(|held| held == kind), "{} is not held; use `Index::open_all`", kind.name);
        self.opened.iter().map(|(_, object)| object).filter(move |object| object.key().is(kind))
    }

    pub fn copies(&self, key: &Key) -> &[&'e Object<'e>] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }
}
