//! The same for other objects, which have only their name and place to go by.

use super::{Matcher, Place};
use crate::intent::Environment;
use crate::krm::{Item, Kind};

#[derive(Clone, Copy)]
pub struct PlacedItem<'e> {
    pub environment: &'e Environment<'e>,
    pub item: &'e Item<'e>,
}

pub fn all_of_kind<'e>(environments: &'e [Environment<'e>], kind: Kind) -> impl Iterator<Item = PlacedItem<'e>> {
    environments.iter().flat_map(move |environment| {
        environment.package.of_kind(kind).map(move |id| PlacedItem { environment, item: environment.package.item(id) })
    })
}

/// Only copies of one name make this a question. One that is new beside the others is left without a past.
pub fn pair_namesakes<'e>(before: Vec<PlacedItem<'e>>, after: Vec<PlacedItem<'e>>) -> Matcher<'e, PlacedItem<'e>> {
    let mut matcher = Matcher::new(before, after, |it| Place::new(it.environment, it.item.file()));
    matcher.pair_by(|it| Some(it.item.key()));
    matcher.pair_by_nearest_place(|it| Some(it.item.key()));
    matcher
}
