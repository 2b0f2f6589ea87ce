//! Finds Azure's errors in a stream of any length, holding only a window of it.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::facts::Facts;
use super::text::RunningText;
use crate::azure::error_codes::{ENTRA_PREFIX, ERROR_CODES, ErrorCode};

/// How far an error's text may reach to either side of its marker.
const REACH: usize = 4096;
/// How far from a marker its context may stand.
const NEAR: usize = 400;
/// How many lines the markers of one wrapped message may lie apart.
const MESSAGE_LINES: u64 = 8;
/// How much text is gathered before it is searched.
const BATCH: usize = 1 << 17;
pub const MAX_DISTINCT_ERRORS: usize = 50_000;

/// Each marker with its code. Entra ID's prefix has none, since the digits after it decide.
static MARKERS: LazyLock<Vec<(Finder<'static>, Option<&'static ErrorCode>)>> = LazyLock::new(|| {
    let phrases = ERROR_CODES.iter().flat_map(|code| {
        code.markers.iter().chain(code.weak_markers).map(move |marker| (Finder::new(marker), Some(code)))
    });
    phrases.chain([(Finder::new(ENTRA_PREFIX), None)]).collect()
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    Known(&'static ErrorCode),
    /// One of Entra ID's that the table lacks.
    Unknown(String),
}

impl Code {
    pub fn name(&self) -> &str {
        match self {
            Self::Known(code) => code.code,
            Self::Unknown(code) => code,
        }
    }
}

/// An error, without the times and trace IDs in which its repeats differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoggedError {
    pub code: Code,
    pub facts: Facts,
    /// The word on its line that names a cluster.
    pub cluster_word: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub first: u64,
    /// The last line that was counted, and its marker.
    last: (u64, &'static [u8]),
    pub count: u64,
}

/// What one file holds.
#[derive(Debug)]
pub struct Log {
    pub file: String,
    /// In the order of their first lines.
    pub errors: Vec<(LoggedError, Lines)>,
    /// The first line with an error past [`MAX_DISTINCT_ERRORS`].
    pub overflow: Option<u64>,
}

pub struct Scanner<'w> {
    cluster_words: &'w HashSet<String>,
    text: RunningText,
    /// Markers before this offset have been read.
    searched: usize,
    /// Each error, with its rank and its lines.
    errors: HashMap<LoggedError, (usize, Lines)>,
    overflow: Option<u64>,
}

impl<'w> Scanner<'w> {
    /// `cluster_words` are the words by which a line may name its cluster.
    pub fn new(cluster_words: &'w HashSet<String>) -> Self {
        Self { cluster_words, text: RunningText::new(), searched: 0, errors: HashMap::new(), overflow: None }
    }

    /// Takes the next bytes, cut anywhere.
    pub fn push(&mut self, chunk: &[u8]) {
        for part in chunk.chunks(BATCH) {
            self.text.push(part);
            if self.text.bytes.len() >= BATCH {
                let end = self.text.bytes.len() - REACH;
                self.search_up_to(end);
                self.text.forget(end - REACH);
                self.searched = REACH;
            }
        }
    }

    pub fn finish(mut self, file: String) -> Log {
        self.search_up_to(self.text.bytes.len());
        let mut errors: Vec<_> = self.errors.into_iter().collect();
        errors.sort_by_key(|(_, (rank, _))| *rank);
        // An SDK prints the bare code around the message, and that is the same error.
        let is_bare = |error: &LoggedError| error.facts == Facts::default();
        let detailed: HashSet<_> =
            errors.iter().filter(|(it, _)| !is_bare(it)).map(|(it, _)| it.code.clone()).collect();
        errors.retain(|(error, _)| !is_bare(error) || !detailed.contains(&error.code));
        let errors = errors.into_iter().map(|(error, (_, lines))| (error, lines)).collect();
        Log { file, errors, overflow: self.overflow }
    }

    fn search_up_to(&mut self, end: usize) {
        let markers = markers_in(&self.text);
        for (index, Marker { offset, words, code }) in markers.iter().enumerate() {
            if !(self.searched..end).contains(offset) {
                continue;
            }
            let previous = index.checked_sub(1).map_or(0, |previous| markers[previous].offset);
            let next = markers.get(index + 1).map_or(self.text.bytes.len(), |next| next.offset);
            let (from, to) = (previous.max(offset.saturating_sub(REACH)), next.min(offset + REACH));
            let text = |range: std::ops::Range<usize>| String::from_utf8_lossy(&self.text.bytes[range]);
            let facts = match code {
                Code::Known(code) => Facts::read(code, &text(from..*offset), &text(*offset..to)),
                Code::Unknown(_) => Facts::default(),
            };
            let (line, span) = self.text.line_at(*offset);
            let cluster_word = cluster_word(&text(span.start.max(from)..span.end.min(to)), self.cluster_words);
            self.record(LoggedError { code: code.clone(), facts, cluster_word }, line, words);
        }
    }

    fn record(&mut self, error: LoggedError, line: u64, marker: &'static [u8]) {
        let rank = self.errors.len();
        if let Some((_, lines)) = self.errors.get_mut(&error) {
            let (last_line, last_marker) = lines.last;
            let is_same_message = line == last_line || marker != last_marker && line - last_line <= MESSAGE_LINES;
            if !is_same_message {
                lines.count += 1;
                lines.last = (line, marker);
            }
        } else if rank < MAX_DISTINCT_ERRORS {
            self.errors.insert(error, (rank, Lines { first: line, last: (line, marker), count: 1 }));
        } else {
            self.overflow.get_or_insert(line);
        }
    }
}

impl io::Write for Scanner<'_> {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.push(chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Marker {
    offset: usize,
    words: &'static [u8],
    code: Code,
}

/// Each marker that stands as whole words, in order.
fn markers_in(running: &RunningText) -> Vec<Marker> {
    let text = &running.bytes;
    let is_in_word = |offset: usize| text.get(offset).is_some_and(u8::is_ascii_alphanumeric);
    let mut found = Vec::new();
    for (finder, code) in MARKERS.iter() {
        for offset in finder.find_iter(text) {
            let end = offset + finder.needle().len();
            let starts_word = offset == 0 || !is_in_word(offset - 1);
            let code = match code {
                Some(code) => {
                    let is_weak = code.weak_markers.iter().any(|marker| marker.as_bytes() == finder.needle());
                    let counts = starts_word && !is_in_word(end) && (!is_weak || has_context(running, offset, code));
                    counts.then_some(Code::Known(code))
                }
                None => entra_code(&text[end..]),
            };
            found.extend(code.map(|code| Marker { offset, words: finder.needle(), code }));
        }
    }
    found.sort_by_key(|marker| marker.offset);
    found
}

fn has_context(text: &RunningText, offset: usize, code: &ErrorCode) -> bool {
    let (_, line) = text.line_at(offset);
    let near = &text.bytes[line.start.max(offset.saturating_sub(NEAR))..line.end.min(offset + NEAR)];
    let near = String::from_utf8_lossy(near).to_ascii_lowercase();
    code.context.iter().any(|words| near.contains(words))
}

/// Takes all the digits, since AADSTS70021 begins several other codes.
fn entra_code(after_prefix: &[u8]) -> Option<Code> {
    const MAX_DIGITS: usize = 12;
    let digits = after_prefix.iter().take(MAX_DIGITS).take_while(|byte| byte.is_ascii_digit());
    let digits: String = digits.map(|&digit| char::from(digit)).collect();
    if digits.is_empty() {
        return None;
    }
    Some(ErrorCode::named(&digits).map_or_else(|| Code::Unknown(format!("{ENTRA_PREFIX}{digits}")), Code::Known))
}

/// The words of a line or a path, as Kubernetes names are spelt.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty())
}

fn cluster_word(text: &str, known: &HashSet<String>) -> Option<String> {
    words(text).find(|word| known.contains(*word)).map(String::from)
}
