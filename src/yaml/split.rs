//! Cuts a text into documents, and a list document into its entries, without holding a tree for the whole.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::lines::{
    count_lines, indent_of, is_trivia, line_start, lines, next_line, skip_properties, skip_trivia, starts_with_token,
};
use super::parse::Extent;
use super::piece::Form;
use super::splice::{Splice, expansion, spliced};
use super::tree::Kind;
use super::{Error, Node, Piece, Tree};

pub const MAX_PIECES: usize = 500_000;

pub fn too_many_pieces(line: u32) -> Error {
    Error::new(line, format!("the input has more than {MAX_PIECES} objects; split it into several runs"))
}

/// How a list is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseMode {
    /// By indentation alone, which saves a parse. A wrong cut, or an alias across entries, leaves a piece that does not
    /// parse: the caller must parse every piece in the end, and start again with `Thorough` if one fails.
    Quick,
    /// By parsing.
    Thorough,
}

/// The documents of `text` that hold more than comments. Stops one past [`MAX_PIECES`].
pub fn documents(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let (ranges, form) = document_ranges(text);
    let mut counter = LineCounter::new(text, 1);
    ranges.into_iter().map(move |range| {
        let mut piece = Piece::new(text[range.clone()].into(), form, Some(counter.line_at(range.start)));
        piece.shares_lines = form == Form::Json && !piece.text.contains('\n');
        piece
    })
}

pub(super) fn document_ranges(text: &str) -> (Vec<Range<usize>>, Form) {
    match json_values(text) {
        Some(ranges) => (ranges, Form::Json),
        None => (yaml_documents(text), Form::Document),
    }
}

/// `jq` and `kubectl` write JSON objects one after the other, with no `---`.
fn json_values(text: &str) -> Option<Vec<Range<usize>>> {
    if !text.trim_ascii_start().starts_with('{') {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut ranges = Vec::new();
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_ascii_start().len();
        match stream.next() {
            Some(value) if ranges.len() <= MAX_PIECES => ranges.push(value.ok().map(|_| start..stream.byte_offset())?),
            _ => return Some(ranges),
        }
    }
}

/// No scalar may hold a marker at the start of a line, so lines are enough to find the documents.
fn yaml_documents(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let (mut start, mut has_content) = (0, false);
    for (mut at, mut line) in lines(text) {
        if ranges.len() > MAX_PIECES {
            return ranges;
        }
        // Files that were joined with `cat` keep their byte order marks.
        if let Some(rest) = line.strip_prefix('\u{FEFF}').filter(|rest| !has_content || starts_with_token(rest, "---"))
        {
            ranges.extend(std::mem::take(&mut has_content).then_some(start..at));
            (at, line) = (at + line.len() - rest.len(), rest);
            start = at;
        }
        if starts_with_token(line, "---") || starts_with_token(line, "...") {
            ranges.extend(has_content.then_some(start..at));
            let rest = line[3..].trim_ascii_start();
            (start, has_content) = (at + line.len() - rest.len(), !is_trivia(rest));
        } else if !has_content && line.starts_with('%') {
            start = at + line.len();
        } else {
            has_content = has_content || !is_trivia(line);
        }
    }
    ranges.extend(has_content.then_some(start..text.len()));
    ranges
}

struct LineCounter<'a> {
    text: &'a str,
    at: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a str, line: u32) -> Self {
        Self { text, at: 0, line }
    }

    /// Offsets must not decrease.
    fn line_at(&mut self, at: usize) -> u32 {
        self.line += count_lines(&self.text.as_bytes()[self.at..at]);
        self.at = at;
        self.line
    }
}

/// A document with a top-level sequence, taken apart.
pub struct Envelope<'a> {
    /// The document without most of the entries.
    pub shell: Tree<'a>,
    pub entries: Vec<Piece<'a>>,
    /// The value of the key that was asked for beside the sequence.
    pub sibling: Option<Piece<'a>>,
}

impl<'a> Piece<'a> {
    /// Whether a line says that this document has the top-level key `key`. JSON always might.
    pub fn may_have_key(&self, key: &str) -> bool {
        self.form == Form::Json || key_line(&self.text, key).is_some()
    }

    /// Takes apart the sequence under `key`, and the value under `sibling`.
    pub fn open(&self, key: &str, sibling: &str, parse_mode: ParseMode) -> Result<Envelope<'a>, Error> {
        let line = self.line.unwrap_or(1);
        let json = self.form == Form::Json;
        let opened = match (&self.text, self.form) {
            (Cow::Borrowed(text), Form::Document | Form::Json) => {
                Cutter { text, line, json }.open(key, sibling, parse_mode)
            }
            _ => {
                let text = self.to_document()?;
                let cut = Cutter { text: &text, line, json: false }.open(key, sibling, parse_mode);
                cut.map(|Envelope { shell, entries, sibling }| Envelope {
                    shell: Tree { text: shell.text.into_owned().into(), ..shell },
                    entries: entries.into_iter().map(Piece::into_owned).collect(),
                    sibling: sibling.map(Piece::into_owned),
                })
            }
        };
        opened.map_err(|error| error.starting_at(line))
    }
}

fn key_line(text: &str, key: &str) -> Option<usize> {
    let mut found = memchr::memmem::find_iter(text.as_bytes(), key);
    found.find(|&at| (at == 0 || text[..at].ends_with('\n')) && text[at + key.len()..].starts_with(':'))
}

/// An entry as the parser saw it.
struct Seen {
    range: Range<usize>,
    column: u32,
    /// Its aliases to anchors outside it.
    expansions: Vec<Splice>,
}

impl Seen {
    fn of(node: Node<'_>) -> Self {
        let inside = (node.id..node.raw().next).map(|id| node.tree.node(id));
        let foreign = inside.filter(|inner| matches!(inner.raw().kind, Kind::Alias { target } if target < node.id));
        Self {
            range: node.start()..node.end(),
            column: node.raw().column,
            expansions: foreign.map(expansion).collect(),
        }
    }
}

#[derive(Clone, Copy)]
struct Cutter<'a> {
    text: &'a str,
    line: u32,
    json: bool,
}

impl<'a> Cutter<'a> {
    fn open(self, key: &str, sibling: &str, parse_mode: ParseMode) -> Result<Envelope<'a>, Error> {
        let quick = (parse_mode == ParseMode::Quick && !self.json).then(|| self.by_indentation(key, sibling)).flatten();
        quick.map_or_else(|| self.by_parsing(key, sibling), Ok)
    }

    fn by_indentation(self, key: &str, sibling: &str) -> Option<Envelope<'a>> {
        let key_at = key_line(self.text, key)?;
        let body = next_line(self.text, key_at);
        if !is_trivia(&self.text[key_at + key.len() + 1..body]) {
            return None;
        }
        let mut starts = Vec::new();
        let mut column = None;
        let mut end = self.text.len();
        let mut content_end = body;
        for (at, line) in lines(&self.text[body..]).filter(|(_, line)| !is_trivia(line)) {
            let (at, indent) = (body + at, indent_of(line));
            let column = *column.get_or_insert(indent);
            if starts.len() > MAX_PIECES {
                return None;
            }
            if indent == column && starts_with_token(&line[indent..], "-") {
                starts.push(if starts.is_empty() { body } else { self.entry_start(content_end, at, column) });
            } else if indent <= column {
                end = (indent == 0).then_some(at)?;
                break;
            }
            content_end = at + line.len();
        }
        let shell = Tree::parse([&self.text[..body], &self.text[end..]].concat()).ok()?;
        let (found, value) = shell.root().pairs().find(|(name, _)| name.text() == Some(key))?;
        if found.start() != key_at || value.start() != value.end() || starts.is_empty() {
            return None;
        }
        let entries = self.block_entries(&starts, end, column?, |_| &[]);
        let shift = |at: usize| if at < body { at } else { at + end - body };
        let sibling = self.sibling(&shell, sibling, shift);
        Some(Envelope { shell, entries, sibling })
    }

    fn by_parsing(self, key: &str, sibling: &str) -> Result<Envelope<'a>, Error> {
        let mut seen = Vec::new();
        let visit = &mut |entry: Node<'_>| {
            seen.push(Seen::of(entry));
            if seen.len() > MAX_PIECES { Err(too_many_pieces(entry.raw().line)) } else { Ok(()) }
        };
        let shell = Tree::parse_with(self.text.into(), Extent::Streaming { key, visit })?;
        let entries = match shell.root().pairs().find(|(name, _)| name.text() == Some(key)) {
            Some((name, list)) if !seen.is_empty() && !list.is_flow() => self.parsed_block_entries(name, list, &seen),
            Some((name, list)) if matches!(list.raw().kind, Kind::Alias { .. }) => {
                return Err(Error::new(name.raw().line, format!("`{key}` is an alias; write the list out here")));
            }
            _ => {
                let mut counter = LineCounter::new(self.text, self.line);
                seen.iter().map(|entry| self.flow_piece(entry, counter.line_at(entry.range.start))).collect()
            }
        };
        let sibling = self.sibling(&shell, sibling, |at| at);
        Ok(Envelope { shell, entries, sibling })
    }

    fn parsed_block_entries(self, name: Node<'_>, list: Node<'_>, seen: &[Seen]) -> Vec<Piece<'a>> {
        let text = self.text;
        let after_colon = (skip_trivia(text, name.end()) + 1).min(text.len());
        let first_dash = skip_trivia(text, skip_properties(text, after_colon, list.start()));
        let column = first_dash - line_start(text, first_dash);
        // The colon of an explicit key may follow on a line of its own, with no value after it.
        let colon_after = |end: usize| Some(skip_trivia(text, end)).filter(|&at| starts_with_token(&text[at..], ":"));
        let below = |entry: &Seen| next_line(text, colon_after(entry.range.end).unwrap_or(entry.range.end));
        let next_token = |entry: &Seen| line_start(text, skip_trivia(text, below(entry))).max(below(entry));
        let mut starts = vec![line_start(text, first_dash)];
        starts.extend(seen.iter().map(|entry| self.entry_start(below(entry), next_token(entry), column)));
        starts.pop();
        let end = seen.last().map_or(text.len(), next_token);
        let mut entries = self.block_entries(&starts, end, column, |index| &seen[index].expansions);
        // The shell is not written again, so an alias that may lead there cannot stay.
        if (0..=list.id).any(|id| list.tree.node(id).raw().anchored) {
            entries.iter_mut().for_each(|entry| entry.as_written = None);
        }
        entries
    }

    /// The comments just above a dash, and no deeper than it, speak of its entry.
    fn entry_start(self, content_end: usize, dash_line: usize, column: usize) -> usize {
        let mut start = None;
        for (at, line) in lines(&self.text[content_end..dash_line]).filter(|(_, line)| !line.trim_ascii().is_empty()) {
            start = (indent_of(line) <= column).then(|| start.unwrap_or(content_end + at));
        }
        start.unwrap_or(dash_line)
    }

    fn block_entries<'s>(
        self,
        starts: &[usize],
        end: usize,
        column: usize,
        expansions: impl Fn(usize) -> &'s [Splice],
    ) -> Vec<Piece<'a>> {
        let mut counter = LineCounter::new(self.text, self.line);
        let ends = starts.iter().skip(1).chain([&end]);
        let ranges = starts.iter().zip(ends).map(|(&start, &end)| start..end).enumerate();
        ranges
            .map(|(i, range)| {
                self.piece(range.clone(), expansions(i), Form::Entry(column), counter.line_at(range.start))
            })
            .collect()
    }

    fn sibling(self, shell: &Tree<'_>, key: &str, shift: impl Fn(usize) -> usize) -> Option<Piece<'a>> {
        let (name, value) = shell.root().pairs().find(|(name, _)| name.text() == Some(key))?;
        let mut seen = Seen::of(value);
        seen.expansions.iter_mut().for_each(|splice| splice.range = shift(splice.range.start)..shift(splice.range.end));
        let line = |at: usize| LineCounter::new(self.text, self.line).line_at(at);
        if shell.root().is_flow() {
            return Some(self.flow_piece(&seen, line(seen.range.start)));
        }
        let start = line_start(self.text, shift(name.start()));
        Some(self.piece(start..next_line(self.text, shift(value.end())), &seen.expansions, Form::Field, line(start)))
    }

    fn flow_piece(self, seen: &Seen, line: u32) -> Piece<'a> {
        let form = if self.json { Form::Json } else { Form::Document };
        let mut piece = self.piece(seen.range.clone(), &seen.expansions, form, line);
        let starts_line = self.text[..seen.range.start].trim_end_matches([' ', '\t']).ends_with('\n');
        let ends_line = self.text[seen.range.end..].trim_start_matches([' ', ',']).starts_with(['\r', '\n']);
        (piece.column, piece.shares_lines) = (seen.column, piece.shares_lines || !(starts_line && ends_line));
        piece
    }

    fn piece(self, range: Range<usize>, expansions: &[Splice], form: Form, line: u32) -> Piece<'a> {
        let written = &self.text[range.clone()];
        if expansions.is_empty() {
            return Piece::new(written.into(), form, Some(line));
        }
        let local = |Splice { range: at, text }: &Splice| Splice {
            range: at.start - range.start..at.end - range.start,
            text: text.clone(),
        };
        let text = spliced(written, &expansions.iter().map(local).collect::<Vec<_>>());
        let mut piece = Piece::new(text.into(), form, Some(line));
        (piece.as_written, piece.shares_lines) = (Some(written.into()), true);
        piece
    }
}
