//! From items to text.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use super::host::is_host_annotation;
use super::package::State;
use super::read::FUNCTION_CONFIG;
use super::{Change, Finding, Item, ItemId, Package, Report, ResourceList, Severity};
use crate::yaml::{self, Patch, Piece, Value};

/// Every piece has been parsed by now, so this is all but impossible. It must still end the run.
fn unwritable(error: yaml::Error) -> io::Error {
    io::Error::other(error.to_string())
}

impl ResourceList<'_> {
    /// Writes the list with `report` as its results. After an error, the items are those that came in.
    pub fn write(&self, report: &Report, out: &mut impl Write) -> io::Result<()> {
        let new_text = |text: String| text.replace('\n', self.newline);
        let failed = report.has_errors();
        let (pieces, keep_aliases) = match failed {
            true => (self.entries.iter().map(|(piece, _)| piece).collect(), true),
            false => self.pieces(),
        };
        let empty = if pieces.is_empty() { " []" } else { "" };
        let head = format!("apiVersion: {}\nkind: ResourceList\nitems:{empty}\n", self.api_version);
        out.write_all(new_text(head).as_bytes())?;
        let column = self.entries.first().and_then(|(piece, _)| piece.dash_column()).unwrap_or(0);
        for piece in pieces {
            let as_written = piece.as_written().filter(|_| keep_aliases && piece.dash_column() == Some(column));
            let text = as_written.map_or_else(|| piece.to_entry(column, self.newline), |text| Ok(text.into()));
            out.write_all(text.map_err(unwritable)?.as_bytes())?;
        }
        if let Some(config) = &self.config {
            out.write_all(config.piece.to_field(FUNCTION_CONFIG).map_err(unwritable)?.as_bytes())?;
        }
        if !report.is_empty() {
            // Lines move when items are patched, and a second run must print the same results.
            let result = |finding: &Finding| finding.to_result(finding.severity == Severity::Error).into();
            let results = Value::Sequence(report.iter().map(result).collect());
            out.write_all(new_text(yaml::to_field("results", &results)).as_bytes())?;
        }
        Ok(())
    }

    /// What to write, and whether aliases between items still hold. A `List` is flattened only if it changed.
    fn pieces(&self) -> (Vec<&Piece<'_>>, bool) {
        let slots = &self.package.slots;
        let read = self.entries.last().map_or(0, |(_, members)| members.end);
        let mut keep_aliases = !self.package.anchors_disturbed;
        let mut pieces = Vec::with_capacity(slots.len());
        let live = |range: Range<usize>| {
            slots[range].iter().filter(|(_, state)| *state != State::Removed).map(|(item, _)| &item.piece)
        };
        for (piece, members) in &self.entries {
            if slots[members.clone()].iter().all(|(_, state)| *state == State::AsRead) {
                pieces.push(piece);
            } else {
                keep_aliases &= live(members.clone())
                    .all(|member| member.dash_column() == piece.dash_column() && members.len() == 1);
                pieces.extend(live(members.clone()));
            }
        }
        pieces.extend(live(read..slots.len()));
        (pieces, keep_aliases)
    }
}

impl Item<'_> {
    pub fn to_document(&self) -> io::Result<Cow<'_, str>> {
        self.piece.to_document().map_err(unwritable)
    }
}

/// Writes items as plain documents, each after a `---`.
pub fn documents<'i>(items: impl IntoIterator<Item = &'i Item<'i>>, out: &mut impl Write) -> io::Result<()> {
    items.into_iter().try_for_each(|item| {
        let text = item.to_document()?;
        write!(out, "---{}{text}", yaml::newline_of(&text))
    })
}

impl Package<'_> {
    /// Removes the annotations that kustomize and kpt keep their books in.
    pub fn strip_host_annotations(&mut self, report: &mut Report) {
        let marked: Vec<ItemId> = self.ids().filter(|&id| self.item(id).header.has_host_annotations).collect();
        let strip = |id| {
            let object = self.item(id).open();
            let names = object.at("metadata.annotations").entries().map(|(name, _)| name);
            let (stale, kept): (Vec<_>, Vec<_>) = names.partition(|name| is_host_annotation(name));
            let stale = stale.into_iter().map(|name| (name.to_owned(), Patch::Remove));
            let patch = if kept.is_empty() { Patch::Remove } else { Patch::Fields(stale.collect()) };
            let patched = self.item(id).patched(&object, Patch::at(&["metadata", "annotations"], patch));
            report.take(patched).map(|(item, disturbs_anchors)| Change::Update { id, item, disturbs_anchors })
        };
        let changes: Vec<_> = marked.into_iter().filter_map(strip).collect();
        self.apply(changes, report);
    }
}
