//! A fast path for the plain block YAML that kustomize and kubectl write: ASCII, one scalar a line, no anchors.
//!
//! It declines whatever else it meets, errors included, and granit then reads the text. Tests and the fuzzer hold
//! the two to the same tree, before an edit and after it.

use std::borrow::Cow;

use super::lines::{indent_of, is_trivia, next_line};
use super::parse::{Extent, MAX_NODES, check_keys};
use super::tree::{Kind, Raw, Tree};

const MAX_DEPTH: usize = 64;
const MAX_KEY: usize = 256;

/// By byte, whether a key may hold it. Every line asks, and a table is faster than the comparisons.
const IS_IN_KEY: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b'_');
        byte += 1;
    }
    table
};

pub(super) fn read<'a>(text: &'a str, extent: &Extent<'_>) -> Option<Tree<'a>> {
    let until = match *extent {
        Extent::Whole => None,
        Extent::Until { depth, keys } => Some((depth, keys)),
        Extent::Streaming { .. } => return None,
    };
    // A fold has no early exit, so it is vectorised.
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (byte == b'\n' || (b' '..=b'~').contains(&byte)));
    if !is_plain || !text.ends_with('\n') {
        return None;
    }
    let nodes = Vec::with_capacity(if until.is_some() { 32 } else { (text.len() / 10).min(4096) });
    let tree = Tree { text: Cow::Borrowed(text), decoded: String::new(), nodes, root: 0 };
    let mut reader =
        Reader { text, tree, until, line: 1, line_start: 0, at: 0, line_end: 0, last_end: 0, stopped: false };
    reader.seek_content();
    reader.collection(0)?;
    (reader.stopped || reader.at == text.len()).then_some(reader.tree)
}

struct Reader<'a, 'k> {
    text: &'a str,
    tree: Tree<'a>,
    until: Option<(usize, &'k [&'k str])>,
    line: u32,
    line_start: usize,
    at: usize,
    /// Where the line break of the current line stands.
    line_end: usize,
    last_end: usize,
    stopped: bool,
}

impl<'a> Reader<'a, '_> {
    /// The rest of the current line.
    fn rest(&self) -> &'a str {
        &self.text[self.at..self.line_end]
    }

    /// The column of the next token; `None` once there is none.
    fn column(&self) -> Option<usize> {
        (!self.stopped && self.at < self.text.len()).then(|| self.at - self.line_start)
    }

    fn enter_line(&mut self) {
        self.line_end = next_line(self.text, self.line_start).saturating_sub(1).max(self.line_start);
        self.at = self.line_start + indent_of(&self.text[self.line_start..self.line_end]);
    }

    fn leave_line(&mut self) {
        (self.line, self.line_start) = (self.line + 1, self.line_end + 1);
    }

    /// Goes to the first token at or below the start of the current line.
    fn seek_content(&mut self) {
        self.enter_line();
        while self.at < self.text.len() && is_trivia(self.rest()) {
            self.leave_line();
            self.enter_line();
        }
    }

    fn is_at_dash(&self) -> bool {
        matches!(self.rest().as_bytes(), [b'-'] | [b'-', b' ', ..])
    }

    fn key_length(&self) -> Option<usize> {
        let bytes = self.rest().as_bytes();
        let length = bytes.iter().position(|&byte| !IS_IN_KEY[usize::from(byte)])?;
        (bytes[0].is_ascii_alphanumeric() && length <= MAX_KEY && matches!(bytes[length..], [b':'] | [b':', b' ', ..]))
            .then_some(length)
    }

    /// Adds a node that starts here.
    fn push(&mut self, kind: Kind, end: usize) -> usize {
        let id = self.tree.nodes.len();
        let start = self.at as u32;
        let column = (self.at - self.line_start) as u32;
        self.tree.nodes.push(Raw {
            kind,
            anchored: false,
            start,
            end: end as u32,
            next: id as u32 + 1,
            line: self.line,
            column,
        });
        self.last_end = end;
        id
    }

    fn push_scalar(&mut self, length: usize, quoted: bool) {
        let (from, to) = (self.at + usize::from(quoted), self.at + length - usize::from(quoted));
        self.push(
            Kind::Scalar { from: from as u32, to: to as u32, decoded: false, typed: !quoted, block: false },
            self.at + length,
        );
    }

    /// A single-quoted scalar in which `''` stands for a quote.
    fn push_unescaped_scalar(&mut self, length: usize) {
        let from = self.tree.decoded.len() as u32;
        self.tree.decoded.push_str(&self.rest()[1..length - 1].replace("''", "'"));
        let to = self.tree.decoded.len() as u32;
        self.push(Kind::Scalar { from, to, decoded: true, typed: false, block: false }, self.at + length);
    }

    fn collection(&mut self, depth: usize) -> Option<()> {
        let (column, is_sequence) = (self.column()?, self.is_at_dash());
        let kind =
            if is_sequence { Kind::Sequence { flow: false } } else { Kind::Mapping { flow: false, merges: false } };
        let id = self.push(kind, self.at);
        let awaited = self.until.filter(|&(at, _)| at == depth).map_or(&[][..], |(_, keys)| keys);
        let mut seen = 0;
        while self.column() == Some(column) && self.is_at_dash() == is_sequence {
            if depth >= MAX_DEPTH || self.tree.nodes.len() >= MAX_NODES - 2 {
                return None;
            }
            if !is_sequence {
                let length = self.key_length()?;
                seen += usize::from(awaited.contains(&&self.rest()[..length]));
                self.push_scalar(length, false);
                self.at += length;
            }
            self.at += 1;
            self.value(column, is_sequence, depth + 1)?;
            // A deeper token would continue a scalar, or be an error.
            if self.column().is_some_and(|next| next > column) {
                return None;
            }
            self.stopped |= seen > 0 && seen == awaited.len();
        }
        let next = self.tree.nodes.len() as u32;
        (self.tree.nodes[id].end, self.tree.nodes[id].next) = (self.last_end as u32, next);
        check_keys(&mut self.tree, id).ok()
    }

    /// Reads what follows a colon or dash at `column`, and goes on to the next token.
    fn value(&mut self, column: usize, after_dash: bool, depth: usize) -> Option<()> {
        self.at += indent_of(self.rest());
        if is_trivia(self.rest()) {
            self.leave_line();
            self.seek_content();
            let below = self.column()?;
            let is_child = below > column || below == column && !after_dash && self.is_at_dash();
            if !is_child {
                return None;
            }
            return self.collection(depth);
        }
        match self.rest() {
            _ if after_dash && self.key_length().is_some() => return self.collection(depth),
            "|" | "|-" | "|2" | "|2-" => self.literal(column)?,
            "[]" => drop(self.push(Kind::Sequence { flow: true }, self.line_end)),
            "{}" => drop(self.push(Kind::Mapping { flow: true, merges: false }, self.line_end)),
            rest => {
                let length = scalar_length(rest)?;
                if rest.starts_with('\'') && rest[1..length - 1].contains('\'') {
                    self.push_unescaped_scalar(length);
                } else {
                    self.push_scalar(length, rest.starts_with(['"', '\'']));
                }
            }
        }
        if self.line_start <= self.last_end {
            self.leave_line();
        }
        self.seek_content();
        Some(())
    }

    /// Ends at the start of the first line that is not the scalar's.
    fn literal(&mut self, column: usize) -> Option<()> {
        let (header, from) = (self.rest(), self.tree.decoded.len());
        let id = self.push(Kind::Sequence { flow: false }, self.at);
        self.leave_line();
        self.enter_line();
        let margin = if header.contains('2') {
            column + 2
        } else {
            self.column().filter(|&margin| margin > column && !self.rest().is_empty())?
        };
        while self.column().is_some_and(|indent| indent >= margin || self.rest().is_empty()) {
            let line = &self.text[self.line_start..=self.line_end];
            if line != "\n" && self.rest().is_empty() {
                return None;
            }
            self.tree.decoded.push_str(line.get(margin..).filter(|_| line != "\n").unwrap_or(line));
            self.last_end = self.line_end;
            self.leave_line();
            self.enter_line();
        }
        let length = self.tree.decoded[from..].trim_end_matches('\n').len();
        if length == 0 {
            return None;
        }
        let to = from + length + usize::from(!header.ends_with('-'));
        let kind = Kind::Scalar { from: from as u32, to: to as u32, decoded: true, typed: false, block: true };
        (self.tree.nodes[id].kind, self.tree.nodes[id].end) = (kind, self.last_end as u32);
        Some(())
    }
}

/// The length of the scalar that `rest` holds, if only a comment follows it and it has no escape but `''`.
fn scalar_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let length = match *bytes {
        [b'"', ..] => memchr::memchr2(b'"', b'\\', &bytes[1..]).filter(|&at| bytes[at + 1] == b'"')? + 2,
        [b'\'', ..] => single_quoted_length(bytes)?,
        [b'-'] | [b'-', b' ', ..] => return None,
        [first, ..] if first.is_ascii_alphanumeric() || b"-/._$(=~+".contains(&first) => {
            let ends_it = |&at: &usize| {
                if bytes[at] == b':' { matches!(bytes.get(at + 1), None | Some(b' ')) } else { bytes[at - 1] == b' ' }
            };
            rest[..memchr::memchr2_iter(b':', b'#', bytes).find(ends_it).unwrap_or(rest.len())].trim_ascii_end().len()
        }
        _ => return None,
    };
    let after = &rest[length..];
    (after.is_empty() || after.starts_with(' ') && is_trivia(after)).then_some(length)
}

fn single_quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    // `'it''s'` reads as two quoted parts with nothing between them.
    while bytes.get(length) == Some(&b'\'') {
        length += memchr::memchr(b'\'', &bytes[length + 1..])? + 2;
    }
    Some(length)
}

/// Whether granit gives the same tree, wherever the fast path gives one.
#[cfg(any(test, fuzzing))]
pub fn agrees_with_granit(text: &str) -> bool {
    let Some(fast) = read(text, &Extent::Whole) else { return true };
    let outline = |tree: &Tree<'_>| {
        let node = |(id, raw): (u32, &Raw)| {
            // granit starts an unindented sequence after its first dash.
            let start =
                (!matches!(raw.kind, Kind::Sequence { flow: false })).then_some((raw.start, raw.line, raw.column));
            (start, raw.end, raw.next, tree.node(id).kind(), tree.node(id).text().map(String::from))
        };
        (0..).zip(&tree.nodes).map(node).collect::<Vec<_>>()
    };
    Tree::parse(text).is_ok_and(|full| outline(&full) == outline(&fast))
}
