//! One object's text, cut from a larger one, and parsed only while it is needed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::emit::Emitter;
use super::lines::{count_lines, indent_of, is_trivia, lines, newline_of};
use super::parse::Extent;
use super::splice::{Splice, Splicer, spliced};
use super::tree::Kind;
use super::{Error, Node, Patch, Position, Tree, Value, plain, to_document, to_field};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Document,
    /// Strict JSON. It is written out as YAML, since Go's YAML readers refuse some JSON escapes.
    Json,
    /// One entry of a block sequence, with its dash at this column.
    Entry(usize),
    /// One key of a block mapping, with its value.
    Field,
}

#[derive(Clone, Debug)]
pub struct Piece<'a> {
    /// Parses on its own, and ends in a line break unless it is JSON.
    pub(super) text: Cow<'a, str>,
    /// The text as written, where that has aliases to other pieces which `text` spells out.
    pub(super) as_written: Option<Box<str>>,
    pub(super) form: Form,
    /// Where `text` starts in its file, if it has one.
    pub(super) line: Option<u32>,
    pub(super) column: u32,
    /// Its lines may show what belongs to another piece.
    pub(super) shares_lines: bool,
    /// Kept apart from `text`, so that an edit costs only the memory of what it adds.
    splices: Box<[Splice]>,
}

/// A checked change to one piece.
#[derive(Debug)]
pub struct Edit {
    splices: Vec<Splice>,
    /// The edited text, parsed.
    pub result: Tree<'static>,
    /// An anchor changes or goes, so that aliases in other pieces no longer hold.
    pub disturbs_anchors: bool,
}

impl<'a> Piece<'a> {
    pub(super) fn new(text: Cow<'a, str>, form: Form, line: Option<u32>) -> Self {
        let text = if form == Form::Json { text } else { terminated(text) };
        Self { text, as_written: None, form, line, column: 0, shares_lines: false, splices: Box::default() }
    }

    /// New text, which has no place in any file.
    pub fn generated(value: &Value) -> Self {
        let mut text = to_document(value);
        text.shrink_to_fit();
        Self::new(text.into(), Form::Document, None)
    }

    pub(super) fn into_owned(self) -> Piece<'static> {
        let Self { text, form, line, column, shares_lines, splices, .. } = self;
        Piece { text: text.into_owned().into(), as_written: None, form, line, column, shares_lines, splices }
    }

    pub fn text(&self) -> Cow<'_, str> {
        if self.splices.is_empty() { Cow::Borrowed(&self.text) } else { spliced(&self.text, &self.splices).into() }
    }

    pub fn first_line(&self) -> Option<u32> {
        self.line
    }

    pub fn shares_lines(&self) -> bool {
        self.shares_lines
    }

    /// The column of the dash, for an entry of a block sequence.
    pub fn dash_column(&self) -> Option<usize> {
        if let Form::Entry(column) = self.form { Some(column) } else { None }
    }

    pub fn parse(&self) -> Result<Tree<'_>, Error> {
        self.parse_text(self.text(), Extent::Whole)
    }

    /// Parses no further than it takes to see these top-level keys.
    pub fn peek(&self, keys: &[&str]) -> Result<Tree<'_>, Error> {
        let depth = usize::from(matches!(self.form, Form::Entry(_) | Form::Field));
        self.parse_text(self.text(), Extent::Until { depth, keys })
    }

    fn parse_text<'t>(&self, text: Cow<'t, str>, extent: Extent<'_>) -> Result<Tree<'t>, Error> {
        let tree = match plain::read(&text, &extent) {
            Some(Tree { decoded, nodes, root, .. }) => Tree { text, decoded, nodes, root },
            None => Tree::parse_with(text, extent).map_err(|error| error.starting_at(self.line.unwrap_or(1)))?,
        };
        self.rooted(tree)
    }

    /// Points `tree` at the object, past the dash or key that it stands after.
    fn rooted<'t>(&self, mut tree: Tree<'t>) -> Result<Tree<'t>, Error> {
        let line = self.line.unwrap_or(1);
        let children = tree.node(0).children().count();
        tree.root = match (self.form, tree.nodes[0].kind, children) {
            (Form::Document | Form::Json, ..) => 0,
            (Form::Entry(_), Kind::Sequence { .. }, 1) => 1,
            (Form::Field, Kind::Mapping { .. }, 2) => 2,
            _ => return Err(Error::new(line, "this entry runs into the next; check its indentation")),
        };
        Ok(tree)
    }

    /// Where `node`, of this piece's tree, stands in the file.
    pub fn locate(&self, node: Node<'_>) -> Option<Position> {
        let mut position = node.position();
        if position.line == 1 {
            position.column += self.column;
        }
        let mut shift = 0;
        for Splice { range, text } in &self.splices {
            let start = range.start.saturating_add_signed(shift);
            if node.start() < start + text.len() {
                if node.start() >= start {
                    return None;
                }
                break;
            }
            shift += text.len() as isize - range.len() as isize;
            position.line += count_lines(self.text[range.clone()].as_bytes());
            position.line = position.line.saturating_sub(count_lines(text.as_bytes()));
        }
        Some(Position { line: (self.line? + position.line).saturating_sub(1), ..position })
    }

    /// Works out the edit for `patch`, then parses the edited text and compares it with the intended data.
    /// `tree` is this piece, parsed.
    pub fn edit(&self, tree: &Tree<'_>, patch: Patch) -> Option<Edit> {
        let patch = match self.form {
            Form::Document | Form::Json => patch,
            Form::Entry(_) => Patch::Items { changed: BTreeMap::from([(0, patch)]), appended: Vec::new() },
            Form::Field => Patch::at(&[tree.node(1).text()?], patch),
        };
        // A `|` block would swallow a deeply indented comment that follows it; quotes do not.
        [true, false].into_iter().find_map(|literals| {
            let (splices, disturbs_anchors) = Splicer::plan(tree, &patch, literals)?;
            let result = self.parse_text(spliced(&tree.text, &splices).into(), Extent::Whole).ok()?;
            patch.leads_to(Some(tree.node(0)), result.node(0)).then_some(Edit { splices, result, disturbs_anchors })
        })
    }

    pub fn apply(&mut self, edit: Edit) {
        if !self.splices.is_empty() {
            self.text = self.text().into_owned().into();
            self.line = None;
        }
        self.as_written = None;
        self.splices = edit.splices.into();
        self.splices.iter_mut().for_each(|splice| splice.text.shrink_to_fit());
    }

    /// The text with its aliases to other pieces, if it has any. Every other form spells them out.
    pub fn as_written(&self) -> Option<&str> {
        self.as_written.as_deref()
    }

    /// The text as a document of its own.
    pub fn to_document(&self) -> Result<Cow<'_, str>, Error> {
        if self.form == Form::Document {
            return Ok(self.text());
        }
        let tree = self.parse()?;
        let moved = self.dash_column().map(|dash| outdented(&tree.text, dash));
        let moved = moved.filter(|text| Tree::parse(text).is_ok_and(|moved| moved.root().same_data(tree.root())));
        Ok(moved.unwrap_or_else(|| to_document(&tree.root().to_value())).into())
    }

    /// The text as the entry of a block sequence whose dashes are at `column`. New text ends its lines in `newline`.
    pub fn to_entry(&self, column: usize, newline: &str) -> Result<Cow<'_, str>, Error> {
        if self.form == Form::Entry(column) {
            return Ok(self.text());
        }
        let moved = indented(&self.to_document()?, column);
        let holds = |tree: &Tree<'_>| {
            Tree::parse(&moved).is_ok_and(|list| list.root().items().next().is_some_and(|it| it.same_data(tree.root())))
        };
        // What the emitter wrote moves safely; what a person wrote is checked.
        let text = match self.line.map(|_| self.parse()).transpose()? {
            Some(tree) if !holds(&tree) => {
                let mut out = Emitter::new(true);
                out.item(&tree.root().to_value(), column);
                out.text
            }
            _ => moved,
        };
        Ok(if newline_of(&text) == newline { text } else { text.replace("\r\n", "\n").replace('\n', newline) }.into())
    }

    /// The text as the value of `key` at the top of a block mapping.
    pub fn to_field(&self, key: &str) -> Result<Cow<'_, str>, Error> {
        if self.form == Form::Field && self.text.starts_with(key) {
            return Ok(self.text());
        }
        Ok(to_field(key, &self.parse()?.root().to_value()).into())
    }
}

/// Ends the text with a line break, without letting a final block scalar gain it.
fn terminated(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.ends_with('\n') {
        return text;
    }
    let ended = format!("{text}{}", newline_of(&text));
    let Ok(tree) = Tree::parse(&*text) else { return ended.into() };
    let last = tree.node(tree.nodes.len() as u32 - 1);
    if !matches!(last.raw().kind, Kind::Scalar { block: true, .. }) {
        return ended.into();
    }
    let keeps_data = |candidate: &str| {
        candidate.ends_with('\n') && Tree::parse(candidate).is_ok_and(|other| other.root().same_data(tree.root()))
    };
    if keeps_data(&ended) {
        return ended.into();
    }
    // Spaces on the last line are either its indentation, or else part of the value.
    let without_last_line = text.trim_end_matches(' ');
    if keeps_data(without_last_line) {
        return without_last_line.to_owned().into();
    }
    with_strip_indicator(&ended, last.start()).into()
}

/// Gives the block scalar that starts at `start` the indicator `-`, which drops its final line breaks.
fn with_strip_indicator(text: &str, start: usize) -> String {
    let header = text[start..].split_ascii_whitespace().next().unwrap_or_default();
    spliced(text, &[Splice { range: start..start + header.len(), text: header.replace(['+', '-'], "") + "-" }])
}

fn first_content_line(text: &str) -> Option<usize> {
    lines(text).find(|(_, line)| !is_trivia(line)).map(|(at, _)| at)
}

fn outdented(entry: &str, dash: usize) -> String {
    let mut text = entry.to_owned();
    if let Some(at) = first_content_line(entry).map(|at| at + dash).filter(|&at| entry.get(at..=at) == Some("-")) {
        text.replace_range(at..=at, " ");
    }
    let margin = first_content_line(&text).map_or(0, |at| indent_of(&text[at..]));
    lines(&text).map(|(_, line)| &line[indent_of(line).min(margin)..]).collect()
}

fn indented(document: &str, dash: usize) -> String {
    let first = first_content_line(document);
    let margin = " ".repeat(dash);
    let mut text = String::with_capacity(document.len() * 5 / 4);
    for (at, line) in lines(document) {
        if !matches!(line, "\n" | "\r\n") {
            text.extend([margin.as_str(), if Some(at) == first { "- " } else { "  " }]);
        }
        text.push_str(line);
    }
    text
}
