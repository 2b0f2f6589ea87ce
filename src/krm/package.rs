//! The items of one run, indexed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::ownership::Record;
use super::{
    Finding, Host, HostPath, Interned, Item, Key, Kind, Owner, Parsed, ReadError, Related, Report, Source, parallel,
    rules,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId(pub(super) usize);

#[derive(Debug)]
pub enum Change<'a> {
    Add(Box<Item<'a>>),
    Update { id: ItemId, item: Box<Item<'a>>, disturbs_anchors: bool },
    Remove(ItemId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    AsRead,
    Changed,
    Removed,
}

#[derive(Debug, Default)]
pub struct Package<'a> {
    pub host: Host,
    pub(super) slots: Vec<(Box<Item<'a>>, State)>,
    /// An alias from one item to another may no longer hold.
    pub(super) anchors_disturbed: bool,
    /// The files that the host read.
    pub(super) paths: HashSet<HostPath>,
    /// kpt passed only the items that its selectors match, and will put the others back afterwards.
    pub(super) is_selection: bool,
    /// By the hash of the key, which spares a copy of every key.
    by_key: BTreeSet<(u64, ItemId)>,
    hasher: RandomState,
    by_kind: HashMap<Interned, Vec<ItemId>>,
    by_owner: HashMap<Owner, Vec<ItemId>>,
    damaged_records: Vec<ItemId>,
}

impl<'a> Package<'a> {
    pub fn new(items: Vec<Item<'a>>) -> Self {
        let mut package = Self { slots: Vec::with_capacity(items.len()), ..Self::default() };
        items.into_iter().for_each(|item| package.push(item.into(), State::AsRead));
        package
    }

    /// A copy to read, with more items at its end. Every [`ItemId`] of this package holds there too.
    pub fn with_added(&self, items: Vec<Item<'a>>) -> Self {
        let mut package = Self { host: self.host, ..Self::default() };
        self.slots.iter().for_each(|(item, state)| package.push(item.clone(), *state));
        items.into_iter().for_each(|item| package.push(item.into(), State::AsRead));
        package
    }

    fn push(&mut self, item: Box<Item<'a>>, state: State) {
        let id = ItemId(self.slots.len());
        self.by_key.insert((self.hasher.hash_one(item.key()), id));
        self.by_kind.entry(item.key().kind.clone()).or_default().push(id);
        self.slots.push((item, state));
        self.index_owners(id);
    }

    fn index_owners(&mut self, id: ItemId) {
        match Record::of(self.item(id)) {
            Ok(record) => record.into_owners().for_each(|owner| self.by_owner.entry(owner).or_default().push(id)),
            Err(_) => self.damaged_records.push(id),
        }
    }

    pub fn item(&self, id: ItemId) -> &Item<'a> {
        &self.slots[id.0].0
    }

    fn live<'p>(&'p self, ids: Option<&'p Vec<ItemId>>) -> impl Iterator<Item = ItemId> + use<'p, 'a> {
        ids.into_iter().flatten().copied().filter(|id| self.slots[id.0].1 != State::Removed)
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> {
        (0..self.slots.len()).filter(|&index| self.slots[index].1 != State::Removed).map(ItemId)
    }

    pub fn items(&self) -> impl Iterator<Item = &Item<'a>> {
        self.ids().map(|id| self.item(id))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = ItemId> {
        self.live(self.by_kind.get(kind.name)).filter(move |&id| self.item(id).key().is(kind))
    }

    /// Every item with this identity. A repository with overlays has several.
    pub fn all<'p>(&'p self, key: &Key) -> impl Iterator<Item = ItemId> + use<'p, 'a> {
        let hash = self.hasher.hash_one(key);
        let alike = self.by_key.range((hash, ItemId(0))..).take_while(move |(own, _)| *own == hash).map(|&(_, id)| id);
        let own = alike.clone().map(|id| self.item(id).key()).find(|own| *own == key);
        alike.filter(move |&id| self.slots[id.0].1 != State::Removed && Some(self.item(id).key()) == own)
    }

    /// The one item with this identity, if there is any.
    pub fn find(&self, key: &Key) -> Parsed<Option<ItemId>> {
        let mut found = self.all(key);
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => Err(self.duplicate(first, second).into()),
            (first, _) => Ok(first),
        }
    }

    pub fn duplicate(&self, first: ItemId, second: ItemId) -> Finding {
        let first = self.item(first);
        let line = first.first_line().filter(|_| first.source.is_some());
        let related = first.file().map(|file| Related { label: "first", file: file.into(), line });
        let problem = format!("{} appears twice, and only one can be applied", first.key());
        Finding { related, ..Finding::new(&rules::DUPLICATE, problem, "remove or rename one").about(self.item(second)) }
    }

    /// Reports each generated object that its file holds again, as it does after a run that was not shown the first.
    pub fn report_repeated_output(&self, report: &mut Report) {
        let mut first_in_file = HashMap::new();
        for id in self.ids() {
            let item = self.item(id);
            // Standard input may hold the output of several environments.
            let file = item.file().filter(|file| *file != Source::STDIN);
            if file.is_none() || self.all(item.key()).nth(1).is_none() || !item.is_generated() {
                continue;
            }
            let first = *first_in_file.entry((file, item.host_path(), item.key())).or_insert(id);
            if first != id {
                report.add(self.duplicate(first, id));
            }
        }
    }

    /// Whether `function` generated or added to any item.
    pub fn has_output_of(&self, function: &str) -> bool {
        self.by_owner.keys().any(|owner| owner.is_of(function))
    }

    /// The items that `owner` generated or added to, in order.
    pub fn owned_by(&self, owner: &Owner) -> Vec<ItemId> {
        let mut ids: Vec<_> = self.live(self.by_owner.get(owner)).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// Reports ownership records that cannot be read. No function may write while there is one.
    pub fn check_records(&self, report: &mut Report) {
        self.damaged_records.iter().for_each(|&id| drop(report.take(Record::of(self.item(id)))));
    }

    /// Warns of what `function` made for objects that have left the package. `kinds` are those that they may have had.
    pub fn report_orphans(&self, function: &str, kinds: &[Kind], report: &mut Report) {
        let is_here =
            |owner: &Owner, kind| owner.subject(function, kind).is_some_and(|it| self.all(&it).next().is_some());
        let mut orphans: Vec<_> = (self.by_owner.keys())
            .filter(|owner| !kinds.iter().any(|&kind| is_here(owner, kind)))
            .filter_map(|owner| Some((self.owned_by(owner), owner.subject(function, *kinds.first()?)?)))
            .collect();
        orphans.sort();
        for (ids, subject) in orphans {
            let Some(&first) = ids.first() else { continue };
            let problem = format!(
                "the cluster {} is not in the input, so what `{function}` made for it stays as it is, in {} object(s)",
                subject.qualified_name(),
                ids.len()
            );
            let fix = "add the cluster again, or delete them";
            report.add(Finding::new(&rules::ORPHAN, problem, fix).about(self.item(first)));
        }
    }

    /// Takes in the findings of several owners, and makes all their changes or none.
    pub fn apply_unless_failed(&mut self, outcomes: Vec<(Vec<Change<'a>>, Report)>, report: &mut Report) {
        let (changes, reports): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        reports.into_iter().for_each(|own| report.extend(own));
        if !report.has_errors() {
            self.apply(changes.into_iter().flatten(), report);
        }
    }

    /// Makes changes that were all worked out from the package as it is now.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change<'a>>, report: &mut Report) {
        let mut touched = HashSet::new();
        for change in changes {
            let id = match &change {
                Change::Add(item) => self.all(item.key()).next().unwrap_or(ItemId(self.slots.len())),
                Change::Update { id, .. } | Change::Remove(id) => *id,
            };
            if !touched.insert(id) {
                let problem = "two clusters or configs would write this object";
                let fix = "give each its own name or namespace";
                report.add(Finding::new(&rules::DUPLICATE, problem, fix).about(self.item(id)));
                continue;
            }
            match change {
                Change::Add(item) => self.push(item, State::Changed),
                Change::Update { item, disturbs_anchors, .. } => {
                    self.slots[id.0] = (item, State::Changed);
                    self.anchors_disturbed |= disturbs_anchors;
                    self.index_owners(id);
                }
                Change::Remove(_) => (self.slots[id.0].1, self.anchors_disturbed) = (State::Removed, true),
            }
        }
    }

    /// Parses whatever has not been parsed in full yet. Nothing may be written before this succeeds.
    pub fn verify(&self) -> Result<(), ReadError> {
        parallel::map(&self.slots, 64, |(item, _)| item.verify()).into_iter().collect()
    }
}
