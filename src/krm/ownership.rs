//! The record of what hcp-identity made, kept in an annotation. Users store it: see `docs/ownership.md`.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Generated, Item, Key, Kind, Parsed, rules};
use crate::yaml::Piece;

pub(super) const OWNERSHIP: &str = "hcp-identity.io/ownership";
const VERSION: u32 = 1;

/// Who made something, as `function/target/namespace/name`. The last two name a cluster, or else a config.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Owner(String);

impl Owner {
    pub fn new(function: &str, target: &str, namespace: &str, name: &str) -> Self {
        Self(format!("{function}/{target}/{namespace}/{name}"))
    }

    /// The owner that a config is, for a function that works for no HostedCluster.
    pub fn of_config(function: &str, target: &str, config: &str) -> Self {
        Self::new(function, target, "", config)
    }

    /// Configs are renamed and split, so one takes over from another of its function what is already as it wants it.
    pub(super) fn is_heir_of(&self, other: &Self) -> bool {
        let function = |owner: &Self| owner.0.split_once("//").map(|(function, _)| function.to_owned());
        function(self).is_some() && function(self) == function(other)
    }

    pub(super) fn has_function_of(&self, other: &Self) -> bool {
        self.0.split('/').next() == other.0.split('/').next()
    }

    /// The object of `kind` that this owner stands for, if it is one of `function`.
    pub(super) fn subject(&self, function: &str, kind: Kind) -> Option<Key> {
        let (namespace, name) = self.subject_name()?;
        self.is_of(function).then(|| kind.key(namespace, name))
    }

    pub fn is_of(&self, function: &str) -> bool {
        self.0.split('/').next() == Some(function)
    }

    /// The namespace and name of its cluster or config.
    pub fn subject_name(&self) -> Option<(&str, &str)> {
        self.0.splitn(3, '/').nth(2)?.split_once('/')
    }
}

/// What an owner added to an object: a tree of keys and list-entry names, whose `true` leaves are the additions.
pub(super) type Claim = serde_json::Value;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Record {
    version: u32,
    /// The whole object is this owner's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated_by: Option<Owner>,
    /// The object that was generated, as `Kind/namespace/name`. It tells that object from a copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated_as: Option<String>,
    /// The annotations that were generated with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub added: BTreeMap<Owner, Claim>,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            version: VERSION,
            generated_by: None,
            generated_as: None,
            annotations: Vec::new(),
            added: BTreeMap::new(),
        }
    }
}

/// The annotation's value. It is a quarter of a small object, so it is not copied where it stands there literally.
#[derive(Clone, Debug)]
pub(super) enum RecordText {
    Copied(Box<str>),
    InPiece(Range<usize>),
}

impl RecordText {
    /// `piece` is what this was read from, and may not be edited afterwards.
    pub fn point_into(&mut self, piece: &Piece<'_>) {
        let Self::Copied(text) = self else { return };
        let whole = piece.text();
        // A search for a short text is far quicker to set up.
        let opening = &text.as_bytes()[..text.len().min(32)];
        if let Some(start) = memchr::memmem::find(whole.as_bytes(), opening)
            && whole.as_bytes()[start..].starts_with(text.as_bytes())
        {
            *self = Self::InPiece(start..start + text.len());
        }
    }
}

impl Record {
    pub fn of(item: &Item<'_>) -> Parsed<Self> {
        let whole;
        let text = match &item.header.ownership {
            None => return Ok(Self::default()),
            Some(RecordText::Copied(text)) => text,
            Some(RecordText::InPiece(range)) => {
                whole = item.piece.text();
                whole.get(range.clone()).unwrap_or_default()
            }
        };
        if let Some(record) = serde_json::from_str(text).ok().filter(|record: &Self| record.version == VERSION) {
            return Ok(record);
        }
        let version = serde_json::from_str::<serde_json::Value>(text).ok().and_then(|json| json["version"].as_u64());
        let (problem, fix) = match version {
            Some(later) if later > u64::from(VERSION) => (
                format!("this record has format {later}, and this release reads format {VERSION}"),
                "upgrade hcp-identity",
            ),
            _ => (
                "this record is damaged, so what was added here cannot be updated".into(),
                "restore it from Git, or remove it",
            ),
        };
        item.open().at("metadata.annotations").get(OWNERSHIP).fail(&rules::RECORD, problem, fix)
    }

    pub fn mark_generated(&mut self, owner: &Owner, object: &Generated) {
        (self.generated_by, self.generated_as) = (Some(owner.clone()), Some(recorded(&object.key)));
        self.annotations = object.all_annotations().map(|(name, _)| name.clone()).collect();
    }

    /// Makes the object the user's, so that it is never pruned.
    pub fn disown(&mut self) {
        (self.generated_by, self.generated_as, self.annotations) = (None, None, Vec::new());
    }

    /// The annotation's value; `None` when there is nothing to record.
    pub fn to_annotation(&self) -> Option<String> {
        serde_json::to_string(self).ok().filter(|_| *self != Self::default())
    }

    pub fn into_owners(self) -> impl Iterator<Item = Owner> {
        self.generated_by.into_iter().chain(self.added.into_keys())
    }
}

fn recorded(key: &Key) -> String {
    format!("{}/{}/{}", key.kind, key.namespace, key.name)
}

impl Item<'_> {
    /// Whether this is a copy of one of `others`. Where the original is gone, it was only renamed.
    pub(super) fn is_copy<'i>(&self, mut others: impl Iterator<Item = &'i Key>) -> bool {
        let original = Record::of(self).ok().and_then(|record| record.generated_as);
        original.is_some_and(|original| original != recorded(self.key()) && others.any(|key| original == recorded(key)))
    }

    pub fn is_generated(&self) -> bool {
        Record::of(self).is_ok_and(|record| record.generated_by.is_some())
    }

    pub fn generating_owner(&self) -> Option<Owner> {
        Record::of(self).ok()?.generated_by
    }

    pub fn is_generated_by(&self, owner: &Owner) -> bool {
        Record::of(self).is_ok_and(|record| record.generated_by.as_ref() == Some(owner))
    }

    /// Whether `owner` added what stands at `path`, a list of keys and list-entry names.
    pub fn has_addition(&self, owner: &Owner, path: &[&str]) -> bool {
        let is_claimed =
            |claim: &Claim| path.iter().try_fold(claim, |claim, step| claim.get(step)) == Some(&Claim::Bool(true));
        Record::of(self).is_ok_and(|record| record.added.get(owner).is_some_and(is_claimed))
    }
}
