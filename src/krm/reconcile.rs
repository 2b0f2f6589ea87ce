//! Brings a package in line with what one owner wants: add, update in place, leave alone, prune.

use std::collections::{BTreeSet, HashSet};

use super::merge::{Merger, conflict};
use super::ownership::{OWNERSHIP, Record};
use super::{
    Change, Desired, Finding, Generated, Host, HostPath, Item, ItemId, Key, Kind, Object, OnConflict, Owner, PARTIAL,
    Package, Report, Severity, pod, rules,
};
use crate::yaml::{Patch, Type, Value};

/// The most data that the API server takes in a Secret or ConfigMap.
const MAX_OBJECT_BYTES: usize = 1 << 20;
/// Fields that would contradict generated content if they stayed.
const RIVAL_FIELDS: [&str; 3] = ["stringData", "binaryData", "sops"];

pub struct Reconciler<'p, 'a> {
    package: &'p Package<'a>,
    owner: Owner,
    on_conflict: OnConflict,
    home: Option<&'p HostPath>,
    is_sharing: bool,
    visited: HashSet<ItemId>,
    changes: Vec<Change<'a>>,
}

impl<'p, 'a> Reconciler<'p, 'a> {
    /// Under a host that keeps files, new ones go beside the file `home`.
    pub fn new(package: &'p Package<'a>, owner: Owner, on_conflict: OnConflict, home: Option<&'p HostPath>) -> Self {
        Self { package, owner, on_conflict, home, is_sharing: false, visited: HashSet::new(), changes: Vec::new() }
    }

    /// For a function whose owners may need the same object: this one takes over what is already as it wants it.
    pub fn sharing(self) -> Self {
        Self { is_sharing: true, ..self }
    }

    pub fn generate(&mut self, generated: Generated, report: &mut Report) {
        let size: usize = generated.content.iter().map(|(key, value)| stored_size(key, value, &generated.key)).sum();
        if size > MAX_OBJECT_BYTES {
            let problem = format!("{} would hold {size} bytes, and the API server takes 1 MiB", generated.key);
            let fix = "shorten its input";
            report.add(Finding::new(&rules::TOO_LARGE, problem, fix));
        }
        match report.take(self.package.find(&generated.key)) {
            Some(Some(id)) => self.regenerate(id, &generated, report),
            Some(None) => self.add(generated, report),
            None => {}
        }
    }

    fn add(&mut self, generated: Generated, report: &mut Report) {
        let mut record = Record::default();
        record.mark_generated(&self.owner, &generated);
        let mut annotations = vec![(OWNERSHIP.into(), Value::String(record.to_annotation().unwrap_or_default()))];
        if self.package.host != Host::Other {
            let path = self.home.unwrap_or(&HostPath::default()).for_generated(&generated.key, &self.package.paths);
            annotations.extend(path.to_annotations());
        }
        let key = generated.key.clone();
        match Item::generated(&generated.into_value(annotations)) {
            Some(item) => self.changes.push(Change::Add(item.into())),
            None => report.add(Finding::new(
                &rules::UNEDITABLE,
                format!("{key} does not read back as written"),
                "report this as a bug",
            )),
        }
    }

    fn regenerate(&mut self, id: ItemId, generated: &Generated, report: &mut Report) {
        self.visited.insert(id);
        let object = self.package.item(id).open();
        let Some(mut record) = report.take(Record::of(object.item)) else { return };
        let mut annotations = Vec::new();
        let difference = generated.first_difference(&object);
        let inherits = |maker| self.owner.is_heir_of(maker) || self.is_sharing && self.owner.has_function_of(maker);
        let is_ours = |maker| maker == &self.owner || difference.is_none() && inherits(maker);
        if record.generated_by.as_ref().is_some_and(is_ours) {
            let earlier = std::mem::take(&mut record.annotations);
            record.mark_generated(&self.owner, generated);
            let stale = earlier.into_iter().filter(|name| !record.annotations.contains(name));
            annotations.extend(stale.map(|name| (name, None)));
        } else if object.item.header.local_config {
            let problem = "this object is local config, so what is generated in its place is never applied";
            let fix = "remove the object or that mark";
            return report
                .add(Finding::new(&rules::CONFLICT, problem, fix).about(object.item).warning_if(difference.is_none()));
        } else {
            let Some(field) = difference else { return };
            if self.on_conflict == OnConflict::Fail {
                return report.add(conflict(&field, &format!("this {}", generated.key.kind)));
            }
            // What is overwritten is nobody's: its earlier owner must not prune it either.
            record.disown();
        }
        annotations.extend(generated.all_annotations().map(|(name, value)| (name.clone(), Some(value.clone()))));
        let root = object.root();
        let api_version = ("apiVersion".to_owned(), generated.api_version());
        let content = [&api_version].into_iter().chain(&generated.content);
        let mut fields: Vec<_> = content
            .filter_map(|(key, value)| Some((key.clone(), Patch::between(root.get(key).node(), value)?)))
            .collect();
        let rivals = RIVAL_FIELDS.into_iter().filter(|key| root.get(key).written().is_some());
        fields.extend(rivals.map(|key| (key.into(), Patch::Remove)));
        self.update(id, &object, Patch::fields(fields), &record, annotations, report);
    }

    /// Adds `desired` to the item `id`, which `object` is the tree of, and removes what this owner no longer wants there.
    pub fn amend(&mut self, id: ItemId, object: &Object<'_>, desired: &Desired, report: &mut Report) {
        self.visited.insert(id);
        let Some(mut record) = report.take(Record::of(object.item)) else { return };
        let mut annotations = Vec::new();
        if object.item.header.partial {
            // A partial was merged into this object as a patch, and left its marks.
            record.disown();
            annotations.push((PARTIAL.into(), None));
        }
        let claim = record.added.remove(&self.owner);
        let merged =
            Merger { on_conflict: self.on_conflict, report }.merge(&object.root(), Some(desired), claim.as_ref());
        let is_as_wanted = merged.patch.is_none() && *desired != Desired::NOTHING;
        let forebear = record.added.keys().find(|other| is_as_wanted && self.owner.is_heir_of(other)).cloned();
        let claim = merged.claim.or_else(|| record.added.remove(&forebear?));
        record.added.extend(claim.map(|claim| (self.owner.clone(), claim)));
        self.update(id, object, merged.patch, &record, annotations, report);
    }

    /// Queues `patch`, along with the record and with `annotations`, of which `None` removes one.
    fn update(
        &mut self,
        id: ItemId,
        object: &Object<'_>,
        patch: Option<Patch>,
        record: &Record,
        mut annotations: Vec<(String, Option<Value>)>,
        report: &mut Report,
    ) {
        annotations.push((OWNERSHIP.into(), record.to_annotation().map(Value::String)));
        let patches = [patch, annotation_patch(object, annotations, report)];
        let Some(patch) = patches.into_iter().flatten().reduce(Patch::and) else { return };
        if let Some((item, disturbs_anchors)) = report.take(self.package.item(id).patched(object, patch)) {
            self.changes.push(Change::Update { id, item, disturbs_anchors });
        }
    }

    /// Spares the item `id` from pruning, and leaves it as it is.
    pub fn keep(&mut self, id: ItemId) {
        self.visited.insert(id);
    }

    /// Prunes what this owner made before and has not asked for now.
    pub fn finish(mut self, report: &mut Report) -> Vec<Change<'a>> {
        let package = self.package;
        let owned = package.owned_by(&self.owner);
        if package.is_selection {
            report.extend(self.hidden_output(&owned));
        }
        for &id in &owned {
            if self.visited.contains(&id) {
                continue;
            }
            let object = package.item(id).open();
            if !object.item.is_generated_by(&self.owner) || object.item.header.partial && !pod::is_partial(&object) {
                self.amend(id, &object, &Desired::NOTHING, report);
            } else if object.item.is_copy(owned.iter().map(|&other| package.item(other).key())) {
                let Some(mut record) = report.take(Record::of(object.item)) else { continue };
                record.disown();
                self.update(id, &object, None, &record, Vec::new(), report);
            } else {
                self.changes.push(Change::Remove(id));
            }
        }
        self.changes
    }

    /// kpt keeps what its selectors hid and adds what we return, so a new object may be a second copy of an earlier one.
    /// That is all but certain where an earlier run added to the items `owned`, and nothing that it generated is here.
    fn hidden_output(&self, owned: &[ItemId]) -> Option<Finding> {
        let added: Vec<_> = (self.changes.iter())
            .filter_map(|change| if let Change::Add(item) = change { Some(item) } else { None })
            .collect();
        let first = added.first()?.key();
        let kinds: BTreeSet<_> = added.iter().map(|item| item.key().kind.as_str()).collect();
        let kinds = Vec::from_iter(kinds).join(", ");
        let sees_output = owned.iter().any(|&id| self.package.item(id).is_generated_by(&self.owner));
        let finding = if owned.is_empty() || sees_output {
            let problem = format!("{first} is not among what kpt selected, so each render may add another copy of it");
            let fix = format!("make sure that the step's selectors match the generated kinds: {kinds}");
            Finding::new(&rules::HIDDEN_OUTPUT, problem, fix).with_severity(Severity::Warning)
        } else {
            let problem = format!("kpt's selectors hide the earlier output, and this run would add {first} again");
            let fix = format!("select {kinds} too; if you deleted the output, render once without selectors");
            Finding::new(&rules::HIDDEN_OUTPUT, problem, fix)
        };
        Some(finding)
    }
}

fn annotation_patch(object: &Object<'_>, wanted: Vec<(String, Option<Value>)>, report: &mut Report) -> Option<Patch> {
    let field = object.at("metadata.annotations");
    if field.exists() && field.kind() != Type::Mapping {
        report.add(field.type_mismatch(&rules::MALFORMED, Type::Mapping));
        return None;
    }
    let change = |(name, value): (String, Option<Value>)| {
        let old = field.written().and_then(|annotations| annotations.get(&name));
        let patch = value.map_or_else(|| old.map(|_| Patch::Remove), |value| Patch::between(old, &value));
        Some((name, patch?))
    };
    let changes: Vec<_> = wanted.into_iter().filter_map(change).collect();
    let empties = changes.len() == field.entries().count() && changes.iter().all(|(_, patch)| *patch == Patch::Remove);
    let patch = Patch::fields(changes)?;
    Some(Patch::at(&["metadata", "annotations"], if empties { Patch::Remove } else { patch }))
}

/// About the bytes that the API server counts for a top-level field.
fn stored_size(field: &str, value: &Value, key: &Key) -> usize {
    let size = match value {
        Value::String(text) | Value::Plain(text) => text.len(),
        Value::Sequence(items) => items.iter().map(|item| stored_size("", item, key)).sum(),
        Value::Mapping(entries) => entries.iter().map(|(_, value)| stored_size("", value, key)).sum(),
    };
    if field == "data" && key.is(Kind::SECRET) { size / 4 * 3 } else { size }
}
