//! Offsets in YAML text: lines, and the trivia between tokens.

use memchr::{memchr, memchr_iter};

pub(super) fn count_lines(bytes: &[u8]) -> u32 {
    memchr_iter(b'\n', bytes).count() as u32
}

/// The line ending that `text` uses.
pub fn newline_of(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The start of the line after the one that holds `at`.
pub(super) fn next_line(text: &str, at: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |newline| at + newline + 1)
}

/// Each line with its offset and its line ending.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
    let ends = ends.chain((!text.is_empty() && !text.ends_with('\n')).then_some(text.len()));
    ends.scan(0, |start, end| Some((*start, &text[std::mem::replace(start, end)..end])))
}

pub(super) fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

pub(super) fn is_trivia(line: &str) -> bool {
    matches!(line.trim_ascii_start().bytes().next(), None | Some(b'#'))
}

/// Whether `text` starts with `token` as a word of its own.
pub(super) fn starts_with_token(text: &str, token: &str) -> bool {
    text.strip_prefix(token).is_some_and(|rest| rest.bytes().next().is_none_or(|byte| byte.is_ascii_whitespace()))
}

/// The next offset that is neither white space nor a comment.
pub(super) fn skip_trivia(text: &str, mut at: usize) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(b'#') => at = next_line(text, at),
            Some(byte) if byte.is_ascii_whitespace() => at += 1,
            _ => return at,
        }
    }
}

/// The end of the anchors and tags that follow `at`, or `at` when there are none. Looks no further than `limit`.
pub(super) fn skip_properties(text: &str, mut at: usize, limit: usize) -> usize {
    loop {
        let next = skip_trivia(text, at);
        if next >= limit || !text[next..].starts_with(['&', '!']) {
            return at;
        }
        let is_end = |c: char| c.is_ascii_whitespace() || ",]}".contains(c);
        at = text[next..].find(is_end).map_or(text.len(), |length| next + length);
    }
}
