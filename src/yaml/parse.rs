//! Builds a [`Tree`] from granit's events, and enforces what events alone do not: unique keys and the limits.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Marker, ParseResult, Parser, ScalarStyle, Span, StrInput, StructureStyle, Tag};

use super::error::fix;
use super::lines::{count_lines, line_start, lines};
use super::tree::{Kind, Raw};
use super::{Error, Node, Tree, Type};

const MAX_DEPTH: usize = 200;
pub(super) const MAX_NODES: usize = 4_000_000;
/// What the aliases of one document may stand for, in nodes; 32 bytes of text weigh as much as a node.
const MAX_ALIAS_WEIGHT: usize = 1_000_000;

/// How much of a document to keep.
pub(super) enum Extent<'k> {
    Whole,
    /// Stop once the mapping at `depth` has shown all these keys.
    Until {
        depth: usize,
        keys: &'k [&'k str],
    },
    /// Hand each entry of the top-level sequence `key` to `visit`, then forget it.
    Streaming {
        key: &'k str,
        visit: &'k mut dyn FnMut(Node<'_>) -> Result<(), Error>,
    },
}

impl<'a> Tree<'a> {
    pub fn parse(text: impl Into<Cow<'a, str>>) -> Result<Self, Error> {
        Self::parse_with(text.into(), Extent::Whole)
    }

    pub(super) fn parse_with(text: Cow<'a, str>, extent: Extent<'_>) -> Result<Self, Error> {
        let Tree { decoded, nodes, .. } = Builder::new(&text, extent).document()?;
        Ok(Self { text, decoded, nodes, root: 0 })
    }
}

/// The size of a node once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Bulk {
    weight: usize,
    height: usize,
}

struct Builder<'a, 'k> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    extent: Extent<'k>,
    tree: Tree<'a>,
    /// Only finished nodes, so that `&a [*a]` finds nothing.
    anchors: HashMap<usize, (u32, Bulk)>,
    alias_weight: usize,
    last_end: u32,
    stopped: bool,
}

impl<'a, 'k> Builder<'a, 'k> {
    fn new(text: &'a str, extent: Extent<'k>) -> Self {
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            simple_key_max_lookahead: 16 * 1024,
            flow_nesting_limit: MAX_DEPTH,
            block_nesting_limit: MAX_DEPTH,
        };
        let nodes = Vec::with_capacity(if matches!(extent, Extent::Whole) { (text.len() / 10).min(4096) } else { 32 });
        Self {
            text,
            events: Parser::new_from_str_with_options(text, options),
            extent,
            tree: Tree { text: Cow::Borrowed(text), decoded: String::new(), nodes, root: 0 },
            anchors: HashMap::new(),
            alias_weight: 0,
            last_end: 0,
            stopped: false,
        }
    }

    fn document(mut self) -> Result<Tree<'a>, Error> {
        while !self.stopped {
            let next = self.events.next_event();
            let Some(Ok(event)) = &next else { return Err(failure(self.text, next)) };
            match event {
                (Event::StreamEnd { .. }, _) => break,
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                (event, span) if self.tree.nodes.is_empty() => drop(self.node(event, span, 0, false)?),
                (_, span) => return Err(error_at(span.start, "a second document starts here; keep only one")),
            }
        }
        Ok(if self.tree.nodes.is_empty() { Tree::empty() } else { self.tree })
    }

    fn node(&mut self, event: &Event<'a>, span: &Span, depth: usize, streamed: bool) -> Result<Bulk, Error> {
        if self.tree.nodes.len() >= MAX_NODES {
            return Err(error_at(span.start, format!("one object has more than {MAX_NODES} values; split it")));
        }
        let id = self.tree.nodes.len();
        let (anchor, bulk) = match *event {
            Event::Scalar { ref value, style, anchor_id, ref tag, .. } => {
                (anchor_id, self.scalar(value, style, tag.as_deref(), span))
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                self.push(Kind::Sequence { flow: style == StructureStyle::Flow }, span);
                (anchor_id, self.collection(id, depth, streamed)?)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                self.push(Kind::Mapping { flow: style == StructureStyle::Flow, merges: false }, span);
                let bulk = self.collection(id, depth, false)?;
                check_keys(&mut self.tree, id)?;
                (anchor_id, bulk)
            }
            Event::Alias { anchor_id, .. } => (0, self.alias(anchor_id, span)?),
            _ => return Err(error_at(span.start, "a value is missing here; add it")),
        };
        if depth + bulk.height > MAX_DEPTH {
            return Err(error_at(span.start, too_deep()));
        }
        if anchor != 0 {
            self.tree.nodes[id].anchored = true;
            self.anchors.insert(anchor, (id as u32, bulk));
        }
        Ok(bulk)
    }

    fn push(&mut self, kind: Kind, span: &Span) -> &mut Raw {
        let id = self.tree.nodes.len();
        let (start, end) = (offset(span.start), offset(span.end));
        let (line, column) = (span.start.line() as u32, span.start.col() as u32);
        self.tree.nodes.push(Raw {
            kind,
            anchored: false,
            start,
            end: end.max(start),
            next: id as u32 + 1,
            line,
            column,
        });
        self.last_end = end;
        &mut self.tree.nodes[id]
    }

    fn scalar(&mut self, value: &str, style: ScalarStyle, tag: Option<&Tag>, span: &Span) -> Bulk {
        let (text, last_end) = (self.text, self.last_end);
        let header = match style {
            ScalarStyle::Literal { syntax, .. } | ScalarStyle::Folded { syntax, .. } => {
                syntax.and_then(|syntax| syntax.header_byte_range(span))
            }
            _ => None,
        };
        let omitted = matches!(style, ScalarStyle::Plain { implicit, .. } if implicit || span.is_empty());
        let value = if omitted { "" } else { value };
        let typed = match tag {
            Some(tag) => {
                matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null")) || tag.suffix() == "merge"
            }
            None => omitted || matches!(style, ScalarStyle::Plain { .. }),
        };
        let within = (value.as_ptr() as usize).checked_sub(text.as_ptr() as usize).filter(|&at| at < text.len());
        let from = within.unwrap_or_else(|| {
            self.tree.decoded.push_str(value);
            self.tree.decoded.len() - value.len()
        });
        let (from, to) = (from as u32, (from + value.len()) as u32);
        let raw = self.push(Kind::Scalar { from, to, decoded: within.is_none(), typed, block: header.is_some() }, span);
        if let Some(header) = header {
            raw.end = block_scalar_end(text, raw.end as usize).max(header.end) as u32;
            raw.line -= count_lines(text.as_bytes().get(header.start..raw.start as usize).unwrap_or_default());
            raw.column = text[line_start(text, header.start)..header.start].chars().count() as u32;
            raw.start = header.start as u32;
        } else if omitted {
            raw.start = omitted_value_offset(text, last_end as usize, raw.start as usize) as u32;
            raw.end = raw.start;
        }
        self.last_end = raw.end;
        Bulk { weight: 1 + value.len() / 32, height: 0 }
    }

    fn alias(&mut self, anchor: usize, span: &Span) -> Result<Bulk, Error> {
        let Some(&(target, bulk)) = self.anchors.get(&anchor) else {
            return Err(error_at(span.start, "this alias is inside its own anchor; write the value out"));
        };
        self.alias_weight += bulk.weight;
        if self.alias_weight > MAX_ALIAS_WEIGHT {
            let message = format!("aliases expand to more than {MAX_ALIAS_WEIGHT} values; use fewer of them");
            return Err(error_at(span.start, message));
        }
        self.push(Kind::Alias { target }, span);
        Ok(bulk)
    }

    fn collection(&mut self, id: usize, depth: usize, streamed: bool) -> Result<Bulk, Error> {
        let is_mapping = matches!(self.tree.nodes[id].kind, Kind::Mapping { .. });
        let mut bulk = Bulk { weight: 1, height: 1 };
        let mut key = None;
        let mut keys_seen = 0;
        while !self.stopped {
            // Borrowed where it lies: an event with its span is large enough for each move to show in a profile.
            let next = self.events.next_event();
            let Some(Ok((event, span))) = &next else { return Err(failure(self.text, next)) };
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                // A block's end event sits at the next token, and `[a: b]` has no brace of its own.
                if self.text.as_bytes().get(self.tree.nodes[id].start as usize).is_some_and(|b| b"[{".contains(b))
                    && self.tree.node(id as u32).is_flow()
                {
                    self.last_end = self.last_end.max(offset(span.end));
                }
                break;
            }
            let child = self.tree.nodes.len();
            let anchors = self.anchors.len();
            let decoded = self.tree.decoded.len();
            let name = key.filter(|_| depth <= 1).and_then(|key| self.tree.node(key).text());
            let stream = depth == 0 && matches!(self.extent, Extent::Streaming { key, .. } if name == Some(key));
            let awaited = match self.extent {
                Extent::Until { depth: at, keys } if at == depth && name.is_some_and(|n| keys.contains(&n)) => {
                    keys.len()
                }
                _ => 0,
            };
            let inner = self.node(event, span, depth + 1, stream)?;
            bulk = Bulk { weight: bulk.weight + inner.weight, height: bulk.height.max(inner.height + 1) };
            key = (is_mapping && key.is_none()).then_some(child as u32);
            keys_seen += usize::from(awaited > 0);
            self.stopped |= awaited > 0 && keys_seen == awaited;
            if let (true, Extent::Streaming { visit, .. }) = (streamed, &mut self.extent) {
                visit(self.tree.node(child as u32))?;
                if self.anchors.len() == anchors {
                    self.tree.nodes.truncate(child);
                    self.tree.decoded.truncate(decoded);
                }
            }
        }
        let next = self.tree.nodes.len() as u32;
        let raw = &mut self.tree.nodes[id];
        (raw.end, raw.next) = (self.last_end.max(raw.start), next);
        Ok(bulk)
    }
}

/// Refuses a repeated or nested key of the mapping `id`, and notes whether it merges others.
pub(super) fn check_keys(tree: &mut Tree<'_>, id: usize) -> Result<(), Error> {
    // Comparing with the few earlier keys is cheaper than hashing; large mappings must stay linear.
    let mut few = [""; 12];
    let mut many = HashSet::new();
    let mut merges = false;
    for (index, (key, value)) in tree.node(id as u32).pairs().enumerate() {
        let fail = |message: String| Err(Error::new(key.raw().line, message));
        let Some(name) = key.text() else {
            return fail("a key must be a scalar; if this is a template, render it first".into());
        };
        // Go's readers refuse this too, and granit lets it stand at any indentation.
        if key.start() == key.end() {
            return fail("a key is missing before this colon; add it".into());
        }
        if few[..index.min(few.len())].contains(&name) || (index >= few.len() && !many.insert(name)) {
            return fail(format!("the key {name:.80?} appears twice; remove one, or put `---` between two objects"));
        }
        if let Some(slot) = few.get_mut(index) {
            *slot = name;
        }
        if name == "<<" && key.is_merge_key() {
            merges = true;
            let is_mapping = |node: Node<'_>| node.kind() == Type::Mapping;
            if !(is_mapping(value) || value.kind() == Type::Sequence && value.resolved().items().all(is_mapping)) {
                return fail("`<<` merges mappings only; give it a mapping, or quote the key".into());
            }
        }
    }
    if let Kind::Mapping { merges: flag, .. } = &mut tree.nodes[id].kind {
        *flag = merges;
    }
    Ok(())
}

/// granit's span runs on into the indentation of the next line. The scalar ends before its last line break.
fn block_scalar_end(text: &str, span_end: usize) -> usize {
    let start = line_start(text, span_end);
    if !text[start..span_end].trim_ascii().is_empty() {
        return span_end;
    }
    let before = &text[..start];
    before.strip_suffix("\r\n").or_else(|| before.strip_suffix('\n')).unwrap_or(before).len()
}

/// An omitted value's span may sit at the next token. It belongs after the last thing that was written.
fn omitted_value_offset(text: &str, last_end: usize, span_start: usize) -> usize {
    let between = text.get(last_end..span_start).unwrap_or_default();
    let written = lines(between).filter_map(|(at, line)| {
        let code = line.split('#').next().unwrap_or_default().trim_ascii_end();
        (!code.is_empty()).then_some(at + code.len())
    });
    last_end + written.last().unwrap_or(0)
}

fn offset(marker: Marker) -> u32 {
    marker.byte_offset().unwrap_or_default() as u32
}

fn error_at(marker: Marker, message: impl Into<String>) -> Error {
    Error::new(marker.line() as u32, message)
}

fn too_deep() -> String {
    format!("values nest more than {MAX_DEPTH} levels deep; flatten them")
}

#[cold]
fn failure(text: &str, outcome: Option<ParseResult<'_>>) -> Error {
    let Some(Err(error)) = outcome else { return Error::new(1, "the text ends early; check that the file is whole") };
    let message = match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(),
        _ => format!(
            "not valid YAML at column {}: {}; {}",
            error.marker().col() + 1,
            error.info(),
            fix(text, error.marker().line())
        ),
    };
    error_at(*error.marker(), message)
}
