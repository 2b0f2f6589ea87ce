//! Turns a [`Patch`] into the fewest replacements of text. The caller parses the result and checks it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::emit::{Emitter, flow_field, to_flow};
use super::lines::{line_start, newline_of, next_line, skip_properties, skip_trivia};
use super::tree::Kind;
use super::{Node, Patch, Tree, Value};

#[derive(Clone, Debug)]
pub(super) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// `text` with the splices made. They are in order and do not overlap.
pub(super) fn spliced(text: &str, splices: &[Splice]) -> String {
    let mut out = String::with_capacity(text.len() + splices.iter().map(|splice| splice.text.len()).sum::<usize>());
    let mut from = 0;
    for splice in splices {
        out.extend([&text[from..splice.range.start], &splice.text]);
        from = splice.range.end;
    }
    out + &text[from..]
}

/// Where a value is written: after `lead`, which ends its colon or dash.
#[derive(Clone, Copy)]
struct Slot<'t> {
    value: Node<'t>,
    lead: usize,
    parent: Parent,
}

/// What holds a value, with the column of its keys or dashes.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Document,
    Flow,
    BlockMapping(usize),
    BlockSequence(usize),
}

/// One entry of a collection, from its key or dash to the end of its value.
struct Entry<'t> {
    key: Option<Node<'t>>,
    range: Range<usize>,
    slot: Slot<'t>,
}

/// An entry to add: a key, unless the collection is a sequence, and a value.
type Addition<'p> = (Option<&'p str>, Value);

pub(super) struct Splicer<'t> {
    tree: &'t Tree<'t>,
    text: &'t str,
    literals: bool,
    splices: Vec<Splice>,
    /// Anchored nodes that change or go: their aliases must be written out.
    disturbed: HashSet<u32>,
    /// Nodes whose text goes, as ranges of ids.
    discarded: Vec<Range<u32>>,
}

impl<'t> Splicer<'t> {
    /// The splices for `patch` at the top of `tree`, and whether an anchored node changes. `None` if they overlap.
    pub fn plan(tree: &'t Tree<'t>, patch: &Patch, literals: bool) -> Option<(Vec<Splice>, bool)> {
        let mut splicer = Self {
            tree,
            text: &tree.text,
            literals,
            splices: Vec::new(),
            disturbed: HashSet::new(),
            discarded: Vec::new(),
        };
        splicer.apply(Slot { value: tree.node(0), lead: 0, parent: Parent::Document }, patch);
        splicer.expand_disturbed_aliases();
        let Self { mut splices, disturbed, .. } = splicer;
        // Stable, so that where a list and its parent end together, the list's new lines come first.
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let apart = splices.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start);
        let sound = splices.iter().all(|splice| tree.text.get(splice.range.clone()).is_some());
        (apart && sound).then_some((splices, !disturbed.is_empty()))
    }

    fn splice(&mut self, range: Range<usize>, text: &str) {
        self.splices.push(Splice { range, text: text.replace('\n', newline_of(self.text)) });
    }

    fn apply(&mut self, slot: Slot<'t>, patch: &Patch) {
        if self.edit_in_place(slot, patch).is_none() {
            self.overwrite(slot, &patch.result(Some(slot.value.resolved())));
        }
    }

    /// Changes a collection entry by entry. Does nothing and gives `None` where it has to be written anew.
    fn edit_in_place(&mut self, slot: Slot<'t>, patch: &Patch) -> Option<()> {
        let node = slot.value;
        let entries = self.entries(slot)?;
        let (changes, additions): (Vec<_>, Vec<Addition<'_>>) = match (node.raw().kind, patch) {
            (Kind::Mapping { .. }, Patch::Fields(fields)) => field_changes(node, &entries, fields)?,
            (Kind::Sequence { .. }, Patch::Items { changed, appended }) => (
                (0..entries.len()).map(|index| changed.get(&index)).collect(),
                appended.iter().map(|value| (None, value.clone())).collect(),
            ),
            _ => return None,
        };
        let stays = |change: &Option<&Patch>| !matches!(change, Some(Patch::Remove));
        let (first_kept, last_kept) = (changes.iter().position(stays)?, changes.iter().rposition(stays)?);
        if node.raw().anchored {
            self.disturbed.insert(node.id);
        }
        for (index, (entry, change)) in entries.iter().zip(changes).enumerate() {
            match change {
                Some(Patch::Remove) => self.remove(&entries, index, first_kept, last_kept),
                Some(patch) => self.apply(entry.slot, patch),
                None => {}
            }
        }
        self.append(&entries[last_kept], entries.last()?, &additions);
        Some(())
    }

    /// The entries of a collection as written. `None` for a form that has no room for an edit, such as `[a: b]`.
    fn entries(&self, slot: Slot<'t>) -> Option<Vec<Entry<'t>>> {
        let (text, node) = (self.text, slot.value);
        let is_mapping = matches!(node.raw().kind, Kind::Mapping { .. });
        let mut cursor = match node.is_flow() {
            true => text[node.start()..].starts_with(if is_mapping { '{' } else { '[' }).then(|| node.start() + 1)?,
            false => skip_properties(text, slot.lead, node.start()),
        };
        let pairs = node.pairs().map(|(key, value)| (Some(key), value));
        let items = node.children().take_while(|_| !is_mapping).map(|value| (None, value));
        let mut entries: Vec<Entry<'t>> = Vec::new();
        for (key, value) in pairs.chain(items) {
            let mut start = skip_trivia(text, cursor);
            if node.is_flow() && text[start..].starts_with(',') {
                start = skip_trivia(text, start + 1);
            }
            let after = |at: usize, indicator: char| text[at..].starts_with(indicator).then_some(at + 1);
            let lead = match key {
                Some(key) => after(skip_trivia(text, key.end()), ':')?,
                None if node.is_flow() => start,
                None => after(start, '-')?,
            };
            let parent = match entries.first() {
                Some(first) => first.slot.parent,
                None if node.is_flow() => Parent::Flow,
                None if is_mapping => Parent::BlockMapping(start - line_start(text, start)),
                None => Parent::BlockSequence(start - line_start(text, start)),
            };
            cursor = self.end_of(Slot { value, lead, parent });
            entries.push(Entry { key, range: start..cursor, slot: Slot { value, lead, parent } });
        }
        Some(entries)
    }

    /// A value that ends in an omitted one ends with that one's colon, dash or anchor.
    fn end_of(&self, slot: Slot<'t>) -> usize {
        let end = slot.value.end().max(slot.lead);
        let last = self.tree.node(slot.value.raw().next - 1);
        if last.start() < last.end() || slot.value.is_flow() && self.text[..end].ends_with([']', '}']) {
            return end;
        }
        let end = end
            + self.text[end..]
                .trim_start_matches([' ', '\t'])
                .strip_prefix(':')
                .map_or(0, |rest| self.text.len() - end - rest.len());
        skip_properties(self.text, end, next_line(self.text, end))
    }

    fn remove(&mut self, entries: &[Entry<'t>], index: usize, first_kept: usize, last_kept: usize) {
        let Entry { key, range, slot } = &entries[index];
        self.discard(key.unwrap_or(slot.value).id..slot.value.raw().next);
        let starts_line = |at: usize| self.text[line_start(self.text, at)..at].trim_ascii().is_empty();
        let flow = slot.parent == Parent::Flow;
        let range = if flow && index > last_kept {
            entries[index - 1].range.end..range.end
        } else if flow || index < first_kept && !starts_line(entries[0].range.start) {
            range.start..entries[index + 1].range.start
        } else {
            line_start(self.text, range.start)..next_line(self.text, range.end)
        };
        self.splice(range, "");
    }

    fn append(&mut self, last_kept: &Entry<'t>, last: &Entry<'t>, additions: &[Addition<'_>]) {
        if additions.is_empty() {
            return;
        }
        let mut out = Emitter::new(self.literals);
        for (key, value) in additions {
            match (last.slot.parent, key) {
                (Parent::BlockMapping(indent), Some(key)) => out.field(key, value, indent),
                (Parent::BlockSequence(indent), _) => out.item(value, indent),
                (_, Some(key)) => out.text.extend([", ", &flow_field(key, value)]),
                (_, None) => out.text.extend([", ", &to_flow(value)]),
            }
        }
        let at = match last.slot.parent {
            Parent::Flow => last_kept.range.end,
            _ => next_line(self.text, last.range.end),
        };
        self.splice(at..at, &out.text);
    }

    fn overwrite(&mut self, slot: Slot<'t>, value: &Value) {
        self.discard(slot.value.id..slot.value.raw().next);
        let end = self.end_of(slot);
        let mut out = Emitter::new(self.literals);
        match slot.parent {
            Parent::BlockMapping(indent) => out.after_colon(value, indent),
            Parent::BlockSequence(indent) => out.after_dash(value, indent),
            Parent::Flow if self.text[..slot.lead].ends_with(':') => out.text = format!(" {}\n", to_flow(value)),
            Parent::Flow => out.text = to_flow(value) + "\n",
            Parent::Document => return self.splice(0..self.text.len(), &super::to_document(value)),
        }
        // The first line takes the old value's place, so that a comment after it stays on that line.
        let (head, body) = out.text.split_once('\n').unwrap_or_default();
        self.splice(slot.lead..end, head);
        if !body.is_empty() {
            let below = next_line(self.text, end);
            self.splice(below..below, body);
        }
    }

    fn discard(&mut self, ids: Range<u32>) {
        self.disturbed.extend(ids.clone().filter(|&id| self.tree.node(id).raw().anchored));
        self.discarded.push(ids);
    }

    fn expand_disturbed_aliases(&mut self) {
        if self.disturbed.is_empty() {
            return;
        }
        let discarded: HashSet<u32> = self.discarded.drain(..).flatten().collect();
        for (id, raw) in (0..).zip(&self.tree.nodes) {
            if matches!(raw.kind, Kind::Alias { target } if self.disturbed.contains(&target))
                && !discarded.contains(&id)
            {
                self.splices.push(expansion(self.tree.node(id)));
            }
        }
    }
}

/// Replaces an alias with the data that it stands for, on the same line.
pub(super) fn expansion(alias: Node<'_>) -> Splice {
    Splice { range: alias.start()..alias.end(), text: to_flow(&alias.to_value()) }
}

/// The patch for each written entry, and the keys to add. A merged key is overridden; it cannot be removed.
fn field_changes<'p>(
    mapping: Node<'_>,
    entries: &[Entry<'_>],
    fields: &'p [(String, Patch)],
) -> Option<(Vec<Option<&'p Patch>>, Vec<Addition<'p>>)> {
    let inherited = |key: &str| mapping.merged_mappings().find_map(|merged| merged.get(key));
    if fields.iter().any(|(key, patch)| *patch == Patch::Remove && inherited(key).is_some()) {
        return None;
    }
    let mut pending: HashMap<_, _> = fields.iter().map(|(key, patch)| (key.as_str(), patch)).collect();
    let name =
        |entry: &Entry<'_>| entry.key.filter(|key| !key.is_merge_key())?.text().and_then(|key| pending.remove(key));
    let changes = entries.iter().map(name).collect();
    let added = fields.iter().filter(|(key, patch)| pending.contains_key(key.as_str()) && *patch != Patch::Remove);
    Some((changes, added.map(|(key, patch)| (Some(key.as_str()), patch.result(inherited(key)))).collect()))
}
