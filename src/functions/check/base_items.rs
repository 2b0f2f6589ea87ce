//! Which object of the previous revision each object was. [`crate::intent::pairing`] does the same for clusters.

use std::collections::HashMap;

use super::objects;
use crate::intent::Environment;
use crate::intent::pairing::{all_of_kind, pair_namesakes};
use crate::krm::{Item, Key};
use crate::workload::aso;

/// Tells an item from all others of its revision.
#[derive(PartialEq, Eq, Hash)]
struct Spot<'e> {
    environment: &'e str,
    key: &'e Key,
    file: Option<&'e str>,
    line: Option<u32>,
}

impl<'e> Spot<'e> {
    fn of(environment: &'e Environment<'_>, item: &'e Item<'_>) -> Self {
        Self { environment: &environment.name, key: item.key(), file: item.file(), line: item.first_line() }
    }
}

#[derive(Default)]
pub struct BaseItems<'e> {
    items: HashMap<Spot<'e>, &'e Item<'e>>,
}

impl<'e> BaseItems<'e> {
    pub fn new(before: &'e [Environment<'e>], after: &'e [Environment<'e>]) -> Self {
        let mut items = HashMap::new();
        for kind in objects::kinds().chain(aso::KINDS).filter(|_| !before.is_empty()) {
            let pairs = pair_namesakes(all_of_kind(before, kind).collect(), all_of_kind(after, kind).collect()).pairs;
            items.extend(pairs.into_iter().map(|(old, new)| (Spot::of(new.environment, new.item), old.item)));
        }
        Self { items }
    }

    pub fn item(&self, environment: &Environment<'_>, item: &Item<'_>) -> Option<&'e Item<'e>> {
        let items: &HashMap<Spot<'_>, &'e Item<'e>> = &self.items;
        items.get(&Spot::of(environment, item)).copied()
    }
}
