//! One parsed document: a flat array of nodes that point into its text.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::lines::line_start;
use super::scalar::{self, Type};

#[derive(Debug)]
pub struct Tree<'a> {
    pub(super) text: Cow<'a, str>,
    /// Values that are no slice of `text`: folded or escaped scalars.
    pub(super) decoded: String,
    /// In document order, so that the children of a collection follow it.
    pub(super) nodes: Vec<Raw>,
    pub(super) root: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Raw {
    pub kind: Kind,
    pub anchored: bool,
    pub start: u32,
    pub end: u32,
    /// The first node after this one and its descendants.
    pub next: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// `from..to` lies in `decoded` or in `text`. `typed` scalars take their type from their spelling.
    Scalar {
        from: u32,
        to: u32,
        decoded: bool,
        typed: bool,
        block: bool,
    },
    Sequence {
        flow: bool,
    },
    Mapping {
        flow: bool,
        merges: bool,
    },
    Alias {
        target: u32,
    },
}

/// Where a node starts. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The line that a node starts on, and the node's share of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub line: String,
    pub span: Range<usize>,
}

impl Tree<'_> {
    /// A document that holds only null.
    pub fn empty() -> Self {
        let kind = Kind::Scalar { from: 0, to: 0, decoded: true, typed: true, block: false };
        let null = Raw { kind, anchored: false, start: 0, end: 0, next: 1, line: 1, column: 0 };
        Self { text: Cow::Borrowed(""), decoded: String::new(), nodes: vec![null], root: 0 }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(self.root).resolved()
    }

    pub(super) fn node(&self, id: u32) -> Node<'_> {
        Node { tree: self, id }
    }
}

/// A node as data: aliases are followed and merge keys applied.
#[derive(Clone, Copy, Debug)]
pub struct Node<'t> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) id: u32,
}

impl<'t> Node<'t> {
    pub(super) fn raw(self) -> &'t Raw {
        &self.tree.nodes[self.id as usize]
    }

    pub(super) fn start(self) -> usize {
        self.raw().start as usize
    }

    pub(super) fn end(self) -> usize {
        self.raw().end as usize
    }

    pub(super) fn is_flow(self) -> bool {
        matches!(self.raw().kind, Kind::Sequence { flow: true } | Kind::Mapping { flow: true, .. })
    }

    pub(super) fn resolved(self) -> Self {
        match self.raw().kind {
            Kind::Alias { target } => self.tree.node(target),
            _ => self,
        }
    }

    /// The children as written: keys and values in turn, aliases not followed.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let within = move |id: u32| (id < self.raw().next).then(|| self.tree.node(id));
        std::iter::successors(within(self.id + 1), move |child| within(child.raw().next))
    }

    pub(super) fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        let is_mapping = matches!(self.raw().kind, Kind::Mapping { .. });
        let mut children = self.children().take_while(move |_| is_mapping);
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    pub(super) fn is_merge_key(self) -> bool {
        self.is_typed() && self.text() == Some("<<")
    }

    pub(super) fn is_typed(self) -> bool {
        matches!(self.raw().kind, Kind::Scalar { typed: true, .. })
    }

    pub(super) fn has_merges(self) -> bool {
        matches!(self.raw().kind, Kind::Mapping { merges: true, .. })
    }

    pub(super) fn merged_mappings(self) -> impl Iterator<Item = Self> {
        let merged = self.has_merges().then(|| self.pairs().find(|(key, _)| key.is_merge_key())).flatten();
        merged.map(|(_, value)| value.resolved()).into_iter().flat_map(|value| {
            let alone = (value.kind() != Type::Sequence).then_some(value);
            alone.into_iter().chain(value.items())
        })
    }

    pub fn position(self) -> Position {
        let raw = self.raw();
        Position { line: raw.line, column: raw.column + 1 }
    }

    /// `None` when the line is too long to be worth showing.
    pub fn excerpt(self) -> Option<Excerpt> {
        const REACH: usize = 240;
        let (text, start) = (&*self.tree.text, self.start());
        let break_at = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let before = text.as_bytes()[..start].iter().rev().chain(b"\n").take(REACH).position(break_at)?;
        let after = text.as_bytes()[start..].iter().chain(b"\n").take(REACH).position(break_at)?;
        let line = text.get(start - before..start + after)?.into();
        Some(Excerpt { line, span: before..before + after.min(self.end() - start) })
    }

    /// The other values that are written on this node's line, each with its key. This node's own scalar is none of them,
    /// even where this node is the key.
    pub fn line_mates(self) -> impl Iterator<Item = (Option<&'t str>, Self)> {
        let (tree, line_start) = (self.tree, line_start(&self.tree.text, self.start()));
        let is_on_line = move |node: &Self| {
            node.raw().line == self.raw().line
                || node.raw().line < self.raw().line && node.text().is_some() && node.end() > line_start
        };
        let before = (0..self.id).rev().map(|id| tree.node(id)).take_while(is_on_line);
        let after = (self.id + 1..tree.nodes.len() as u32).map(|id| tree.node(id)).take_while(is_on_line);
        let is_own = move |node: &Self| self.is_key() && node.id == self.id + 1 && node.text().is_some();
        before.chain(after).filter(move |node| !node.is_key() && !is_own(node)).map(|value| {
            let key = value.id.checked_sub(1).map(|id| tree.node(id)).filter(|previous| previous.is_key());
            (key.and_then(Self::text), value)
        })
    }

    fn is_key(self) -> bool {
        let is_written = self.text().is_some() && self.start() < self.end();
        is_written && self.tree.text[self.end()..].trim_start_matches([' ', '\t']).starts_with(':')
    }

    pub fn kind(self) -> Type {
        match self.raw().kind {
            Kind::Scalar { typed: true, .. } => scalar::type_of(self.text().unwrap_or_default()),
            Kind::Scalar { .. } => Type::String,
            Kind::Sequence { .. } => Type::Sequence,
            Kind::Mapping { .. } => Type::Mapping,
            Kind::Alias { .. } => self.resolved().kind(),
        }
    }

    /// The spelling of any scalar, whatever its type.
    #[inline]
    pub fn text(self) -> Option<&'t str> {
        let Kind::Scalar { from, to, decoded, .. } = self.resolved().raw().kind else { return None };
        let store: &str = if decoded { &self.tree.decoded } else { &self.tree.text };
        store.get(from as usize..to as usize)
    }

    pub fn as_str(self) -> Option<&'t str> {
        self.text().filter(|_| self.kind() == Type::String)
    }

    pub fn as_integer(self) -> Option<i128> {
        self.text().filter(|_| self.kind() == Type::Number).and_then(scalar::integer)
    }

    /// The entries of a sequence; nothing for any other node.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let is_sequence = matches!(self.raw().kind, Kind::Sequence { .. });
        self.children().take_while(move |_| is_sequence).map(Self::resolved)
    }

    /// The keys and values of a mapping, its own first and merged ones after; nothing for any other node.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let own = self.pairs().filter(|(key, _)| !key.is_merge_key());
        own.map(|(key, value)| (key.resolved(), value.resolved())).chain(self.inherited())
    }

    fn inherited(self) -> Vec<(Self, Self)> {
        if !self.has_merges() {
            return Vec::new();
        }
        let mut seen: HashSet<_> = self.pairs().map(|(key, _)| key.text()).collect();
        self.merged_mappings().flat_map(Self::entries).filter(|(key, _)| seen.insert(key.text())).collect()
    }

    /// The key and the value of the entry called `name`.
    pub fn entry(self, name: &str) -> Option<(Self, Self)> {
        match self.pairs().find(|(key, _)| key.text() == Some(name) && !key.is_merge_key()) {
            Some((key, value)) => Some((key, value.resolved())),
            None => self.merged_mappings().find_map(|merged| merged.entry(name)),
        }
    }

    pub fn get(self, name: &str) -> Option<Self> {
        self.entry(name).map(|(_, value)| value)
    }

    pub fn str_at(self, name: &str) -> Option<&'t str> {
        self.get(name)?.as_str()
    }

    /// The entries of the sequence called `name`.
    pub fn items_at(self, name: &str) -> impl Iterator<Item = Self> + use<'t> {
        self.get(name).into_iter().flat_map(Self::items)
    }
}
