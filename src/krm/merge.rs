//! The three-way merge of an object, what is wanted in it, and what the last run claimed.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Map;

use super::desired::{covers, entry_name};
use super::ownership::Claim;
use super::{Desired, Field, Finding, Report, rules};
use crate::yaml::{Patch, Type, Value};

/// In a claim, the key for the null or empty collection that stood there before anything was added.
const BEFORE: &str = ".";
const WHOLE: Claim = Claim::Bool(true);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum OnConflict {
    #[default]
    Fail,
    Replace,
}

pub(super) fn conflict(field: &Field<'_>, what: &str) -> Finding {
    let problem = format!("{what} was not added by this config, and differs from what it would write");
    let fix = "remove it, or set `onConflict: Replace` to overwrite it";
    field.finding(&rules::CONFLICT, problem, fix)
}

#[derive(Default)]
pub(super) struct Merged {
    pub patch: Option<Patch>,
    pub claim: Option<Claim>,
}

pub(super) struct Merger<'r> {
    pub on_conflict: OnConflict,
    pub report: &'r mut Report,
}

/// The wanted children, then those that are only claimed.
fn children<'w>(
    desired_children: &'w [(String, Desired)],
    claim: Option<&'w Claim>,
) -> Vec<(&'w str, Option<&'w Desired>, Option<&'w Claim>)> {
    let wanted = desired_children
        .iter()
        .map(|(name, desired)| (name.as_str(), Some(desired), claim.and_then(|claim| claim.get(name))));
    let claimed = claim.and_then(Claim::as_object).into_iter().flatten();
    let stale =
        claimed.filter(|(name, _)| *name != BEFORE && desired_children.iter().all(|(wanted, _)| wanted != *name));
    wanted.chain(stale.map(|(name, claim)| (name.as_str(), None, Some(claim)))).collect()
}

impl Merger<'_> {
    pub fn merge<'t>(&mut self, field: &Field<'t>, desired: Option<&'t Desired>, claim: Option<&'t Claim>) -> Merged {
        let is_ours = claim == Some(&WHOLE) || field.name().starts_with("hcp-identity.io/");
        match desired {
            Some(Desired::Value(value)) if is_ours || field.is_blank() => {
                Merged { patch: Patch::between(field.node(), value), claim: Some(WHOLE) }
            }
            None | Some(Desired::Absent) if is_ours => {
                Merged { patch: field.written().map(|_| Patch::Remove), claim: None }
            }
            Some(desired @ (Desired::Value(_) | Desired::Absent)) => {
                Merged { patch: self.foreign(field, &format!("`{}`", field.name()), desired), claim: None }
            }
            Some(Desired::Fields(desired_children)) if self.expect(field, Type::Mapping) => {
                self.fields(field, desired_children, claim)
            }
            Some(Desired::Entries(desired_children)) if self.expect(field, Type::Sequence) => {
                self.entries(field, desired_children, claim)
            }
            None if field.kind() == Type::Mapping => self.fields(field, &[], claim),
            None if field.kind() == Type::Sequence => self.entries(field, &[], claim),
            _ => Merged::default(),
        }
    }

    fn expect(&mut self, field: &Field<'_>, kind: Type) -> bool {
        let fits = !field.exists() || field.kind() == kind;
        if !fits {
            self.report.add(field.type_mismatch(&rules::MALFORMED, kind));
        }
        fits
    }

    /// What to do about a value that is not ours. It never becomes ours.
    fn foreign(&mut self, field: &Field<'_>, what: &str, desired: &Desired) -> Option<Patch> {
        let node = field.node()?;
        match (desired, self.on_conflict) {
            (Desired::Value(value), _) if covers(field.name(), node, value) => None,
            (Desired::Value(value), OnConflict::Replace) => Patch::between(Some(node), value),
            (_, OnConflict::Replace) => Some(Patch::Remove),
            (_, OnConflict::Fail) => {
                self.report.add(conflict(field, what));
                None
            }
        }
    }

    fn fields<'t>(
        &mut self,
        field: &Field<'t>,
        desired_children: &'t [(String, Desired)],
        claim: Option<&'t Claim>,
    ) -> Merged {
        let (mut patches, mut claims) = (Vec::new(), Map::new());
        let mut size = field.node().map_or(0, |node| node.entries().count());
        for (key, desired, claim) in children(desired_children, claim) {
            let child = field.get(key);
            let merged = self.merge(&child, desired, claim);
            match merged.patch {
                Some(Patch::Remove) => size -= 1,
                Some(_) if child.written().is_none() => size += 1,
                _ => {}
            }
            patches.extend(merged.patch.map(|patch| (key.to_owned(), patch)));
            claims.extend(merged.claim.map(|claim| (key.to_owned(), claim)));
        }
        close(field, Patch::fields(patches), size, claims, claim)
    }

    fn entries<'t>(
        &mut self,
        field: &Field<'t>,
        desired_children: &'t [(String, Desired)],
        claim: Option<&'t Claim>,
    ) -> Merged {
        let list = field.name();
        let children = children(desired_children, claim);
        let mut named: HashMap<Cow<'_, str>, Vec<_>> =
            children.iter().map(|&(name, ..)| (name.into(), Vec::new())).collect();
        let mut size = 0;
        for (index, entry) in field.items().enumerate() {
            size += 1;
            if let Some(same_name) = entry.node().and_then(|node| named.get_mut(&*entry_name(list, node)?)) {
                same_name.push((index, entry));
            }
        }
        let (mut changed, mut claims) = (BTreeMap::new(), Map::new());
        let (mut our_places, mut our_values) = (Vec::new(), Vec::new());
        for (name, desired, claim) in children {
            let mut found = named.remove(name).unwrap_or_default();
            let was_ours = claim == Some(&WHOLE);
            our_places.extend(found.pop_if(|_| was_ours));
            match (desired, found.first()) {
                (Some(Desired::Value(value)), None) => {
                    our_values.push(value);
                    claims.insert(name.into(), WHOLE);
                }
                (Some(desired @ (Desired::Value(_) | Desired::Absent)), _) => {
                    let what = format!("the entry `{name}` of `{list}`");
                    changed.extend(
                        found.iter().filter_map(|(index, entry)| Some((*index, self.foreign(entry, &what, desired)?))),
                    );
                }
                (_, Some((index, entry))) if !was_ours => {
                    let merged = self.merge(entry, desired, claim);
                    changed.extend(merged.patch.map(|patch| (*index, patch)));
                    claims.extend(merged.claim.map(|claim| (name.to_owned(), claim)));
                }
                _ => {}
            }
        }
        // Our entries fill our places in the wanted order, so that the list ends up as on a first run.
        our_places.sort_by_key(|(index, _)| *index);
        let mut our_values = our_values.into_iter();
        for (index, entry) in our_places {
            let patch = our_values.next().map_or(Some(Patch::Remove), |value| Patch::between(entry.node(), value));
            changed.extend(patch.map(|patch| (index, patch)));
        }
        let appended: Vec<Value> = our_values.cloned().collect();
        size = size + appended.len() - changed.values().filter(|patch| **patch == Patch::Remove).count();
        close(field, Patch::items(changed, appended), size, claims, claim)
    }
}

/// Finishes a collection of `size` entries. One that has been emptied goes back to what it was before.
fn close(
    field: &Field<'_>,
    patch: Option<Patch>,
    size: usize,
    mut claims: Map<String, Claim>,
    old: Option<&Claim>,
) -> Merged {
    let before = old.and_then(|claim| claim.get(BEFORE)).cloned().or_else(|| {
        let node = field.written().filter(|node| node.items().next().is_none() && node.entries().next().is_none())?;
        Some(match node.kind() {
            Type::Sequence => Claim::Array(Vec::new()),
            Type::Mapping => Claim::Object(Map::new()),
            _ => Claim::Null,
        })
    });
    if size == 0 {
        let restored = before.map_or(Patch::Remove, |before| Patch::Set(before.into()));
        return Merged { patch: patch.map(|_| restored), claim: None };
    }
    if claims.is_empty() {
        return Merged { patch, claim: None };
    }
    claims.extend(before.map(|before| (BEFORE.to_owned(), before)));
    Merged { patch, claim: Some(Claim::Object(claims)) }
}
