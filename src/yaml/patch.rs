//! A change to data, with no regard to how it is written.

use std::collections::{BTreeMap, HashMap};

use super::value::pairwise;
use super::{Node, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Patch {
    Set(Value),
    Remove,
    /// Changes to a mapping, which is created if need be. New keys go last.
    Fields(Vec<(String, Patch)>),
    /// Changes to a sequence, which is created if need be.
    Items {
        changed: BTreeMap<usize, Patch>,
        appended: Vec<Value>,
    },
}

/// One child of a patched collection.
enum Part<'p, 't> {
    Kept(Node<'t>),
    Patched(Option<Node<'t>>, &'p Patch),
    New(&'p Value),
}

impl Patch {
    /// `patch`, applied below the mapping keys of `path`.
    pub fn at(path: &[&str], patch: Self) -> Self {
        path.iter().rev().fold(patch, |inner, key| Self::Fields(vec![((*key).into(), inner)]))
    }

    /// Both patches as one. Where they collide, `other` wins.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fields(mut own), Self::Fields(more)) => {
                for (key, patch) in more {
                    match own.iter_mut().find(|(name, _)| *name == key) {
                        Some((_, earlier)) => *earlier = std::mem::replace(earlier, Self::Remove).and(patch),
                        None => own.push((key, patch)),
                    }
                }
                Self::Fields(own)
            }
            (_, other) => other,
        }
    }

    pub fn fields(fields: Vec<(String, Self)>) -> Option<Self> {
        (!fields.is_empty()).then_some(Self::Fields(fields))
    }

    pub fn items(changed: BTreeMap<usize, Self>, appended: Vec<Value>) -> Option<Self> {
        (!changed.is_empty() || !appended.is_empty()).then_some(Self::Items { changed, appended })
    }

    /// The smallest patch that turns `old` into `new`, so that what stays keeps its comments and quoting.
    pub fn between(old: Option<Node<'_>>, new: &Value) -> Option<Self> {
        let Some(old) = old else { return Some(Self::Set(new.clone())) };
        match (old.kind(), new) {
            (Type::Mapping, Value::Mapping(entries)) => {
                let mut stale: HashMap<_, _> = old.named().collect();
                let changed = entries.iter().filter_map(|(key, value)| {
                    Self::between(stale.remove(key.as_str()), value).map(|patch| (key.clone(), patch))
                });
                let mut fields: Vec<_> = changed.collect();
                let removed = old.named().filter(|(key, _)| stale.contains_key(key));
                fields.extend(removed.map(|(key, _)| (key.to_owned(), Self::Remove)));
                Self::fields(fields)
            }
            (Type::Sequence, Value::Sequence(items)) => {
                let changed = old.items().enumerate().filter_map(|(index, node)| match items.get(index) {
                    Some(item) => Self::between(Some(node), item).map(|patch| (index, patch)),
                    None => Some((index, Self::Remove)),
                });
                Self::items(changed.collect(), items.iter().skip(old.items().count()).cloned().collect())
            }
            _ => (!old.equals(new)).then(|| Self::Set(new.clone())),
        }
    }

    /// The data that this patch makes of `old`.
    pub fn result(&self, old: Option<Node<'_>>) -> Value {
        match self {
            Self::Set(value) => value.clone(),
            Self::Remove => Value::null(),
            Self::Fields(fields) => {
                Value::Mapping(field_parts(old, fields).map(|(key, part)| (key.into(), part.into_value())).collect())
            }
            Self::Items { changed, appended } => {
                Value::Sequence(item_parts(old, changed, appended).map(Part::into_value).collect())
            }
        }
    }

    /// Whether `new` equals [`Self::result`], without building it.
    pub(super) fn leads_to(&self, old: Option<Node<'_>>, new: Node<'_>) -> bool {
        match self {
            Self::Set(value) => new.equals(value),
            Self::Remove => false,
            Self::Fields(fields) => {
                new.kind() == Type::Mapping && new.has_entries(field_parts(old, fields), |node, part| part.is(node))
            }
            Self::Items { changed, appended } => {
                new.kind() == Type::Sequence && pairwise(item_parts(old, changed, appended), new.items(), Part::is)
            }
        }
    }
}

impl<'p, 't> Part<'p, 't> {
    fn of(old: Node<'t>, patch: Option<&'p Patch>) -> Option<Self> {
        match patch {
            None => Some(Self::Kept(old)),
            Some(Patch::Remove) => None,
            Some(patch) => Some(Self::Patched(Some(old), patch)),
        }
    }

    fn into_value(self) -> Value {
        match self {
            Self::Kept(node) => node.to_value(),
            Self::Patched(old, patch) => patch.result(old),
            Self::New(value) => value.clone(),
        }
    }

    fn is(self, new: Node<'_>) -> bool {
        match self {
            Self::Kept(node) => node.same_data(new),
            Self::Patched(old, patch) => patch.leads_to(old, new),
            Self::New(value) => new.equals(value),
        }
    }
}

fn field_parts<'a>(
    old: Option<Node<'a>>,
    fields: &'a [(String, Patch)],
) -> impl Iterator<Item = (&'a str, Part<'a, 'a>)> {
    let mut pending: HashMap<_, _> = fields.iter().map(|(key, patch)| (key.as_str(), patch)).collect();
    let existing = old.into_iter().flat_map(Node::named);
    let mut parts: Vec<_> =
        existing.filter_map(|(key, node)| Some((key, Part::of(node, pending.remove(key))?))).collect();
    let added = fields.iter().filter(|(key, patch)| pending.contains_key(key.as_str()) && *patch != Patch::Remove);
    parts.extend(added.map(|(key, patch)| (key.as_str(), Part::Patched(None, patch))));
    parts.into_iter()
}

fn item_parts<'a>(
    old: Option<Node<'a>>,
    changed: &'a BTreeMap<usize, Patch>,
    appended: &'a [Value],
) -> impl Iterator<Item = Part<'a, 'a>> {
    let existing = old.into_iter().flat_map(Node::items).enumerate();
    existing.filter_map(|(index, node)| Part::of(node, changed.get(&index))).chain(appended.iter().map(Part::New))
}
