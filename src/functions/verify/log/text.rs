//! A log as running text. An error reads the same whether it was logged plain, as JSON, quoted twice or pasted.

use encoding_rs::{Decoder, UTF_8};

/// What a browser or a chat makes of an error that is pasted through it, and the margin of Terraform's errors.
const TYPOGRAPHIC: [(&str, u8); 4] = [("\u{A0}", b' '), ("\u{2018}", b'\''), ("\u{2019}", b'\''), ("\u{2502}", b' ')];
const ESC: u8 = 0x1B;

/// The part of a log that is still needed, with escapes undone, colours dropped, and each run of white space as one space.
pub(super) struct RunningText {
    pub bytes: Vec<u8>,
    /// The offset at which each line starts, and its number. Lines without text are left out.
    line_starts: Vec<(usize, u64)>,
    line: u64,
    /// Turns to UTF-16 if the log starts with its byte order mark.
    decoder: Decoder,
    escape: Escape,
    colour: Colour,
    follows_return: bool,
}

/// How much of a terminal's `ESC [ 1;31 m` has been read. Console loggers and `grep --color` put these around values.
#[derive(Clone, Copy)]
enum Colour {
    None,
    Started,
    Parameters,
}

#[derive(Clone, Copy)]
enum Escape {
    None,
    /// After any number of backslashes, since each level of quoting doubles them.
    Started,
    /// Inside `\uXXXX`.
    Unicode {
        digits: u8,
        value: u32,
    },
}

impl RunningText {
    pub fn new() -> Self {
        Self {
            bytes: Vec::new(),
            line_starts: vec![(0, 1)],
            line: 1,
            decoder: UTF_8.new_decoder(),
            escape: Escape::None,
            colour: Colour::None,
            follows_return: false,
        }
    }

    pub fn push(&mut self, chunk: &[u8]) {
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
        // There is room for all of it, and what is malformed is replaced.
        let _ = self.decoder.decode_to_string(chunk, &mut text, false);
        // Without that mark, ASCII in UTF-16 is the same bytes with a zero beside each.
        for byte in text.bytes().filter(|&byte| byte != 0) {
            if byte == b'\r' || byte == b'\n' && !self.follows_return {
                self.start_line();
            }
            self.follows_return = byte == b'\r';
            self.push_escaped(byte);
        }
    }

    fn start_line(&mut self) {
        self.line += 1;
        self.line_starts.pop_if(|(start, _)| *start == self.bytes.len());
        self.line_starts.push((self.bytes.len(), self.line));
    }

    fn push_escaped(&mut self, byte: u8) {
        let escape = std::mem::replace(&mut self.escape, Escape::None);
        match (escape, byte) {
            (_, b'\\') => self.escape = Escape::Started,
            (Escape::Started, b'n' | b'r' | b't') => self.push_coloured(b' '),
            (Escape::Started, b'u') => self.escape = Escape::Unicode { digits: 0, value: 0 },
            (Escape::Unicode { digits, value }, _) => match char::from(byte).to_digit(16) {
                Some(digit) if digits < 3 => {
                    self.escape = Escape::Unicode { digits: digits + 1, value: value * 16 + digit }
                }
                Some(digit) => self.push_coloured(u8::try_from(value * 16 + digit).unwrap_or(b' ')),
                None => self.push_coloured(byte),
            },
            _ => self.push_coloured(byte),
        }
    }

    fn push_coloured(&mut self, byte: u8) {
        match (std::mem::replace(&mut self.colour, Colour::None), byte) {
            (_, ESC) => self.colour = Colour::Started,
            (Colour::Started, b'[') | (Colour::Parameters, b'0'..=b';') => self.colour = Colour::Parameters,
            (Colour::Parameters, b'm' | b'K') => {}
            _ => self.push_plain(byte),
        }
    }

    fn push_plain(&mut self, byte: u8) {
        if byte > b' ' {
            self.bytes.push(byte);
            if !byte.is_ascii() {
                self.undo_typography();
            }
        } else if self.bytes.last() != Some(&b' ') {
            self.bytes.push(b' ');
        }
    }

    fn undo_typography(&mut self) {
        // Damaged text may end a line in the middle of a character, and a line's start must stay where it is.
        let line = &self.bytes[self.line_starts.last().map_or(0, |&(start, _)| start)..];
        if let Some(&(typographic, plain)) = TYPOGRAPHIC.iter().find(|(it, _)| line.ends_with(it.as_bytes())) {
            self.bytes.truncate(self.bytes.len() - typographic.len());
            self.push_plain(plain);
        }
    }

    /// The number of the line that holds `offset`, and where that line lies in what is kept.
    pub fn line_at(&self, offset: usize) -> (u64, std::ops::Range<usize>) {
        let next = self.line_starts.partition_point(|&(start, _)| start <= offset);
        let (start, line) = self.line_starts[next - 1];
        (line, start..self.line_starts.get(next).map_or(self.bytes.len(), |&(start, _)| start))
    }

    /// Drops the first `count` bytes.
    pub fn forget(&mut self, count: usize) {
        let current = self.line_starts.partition_point(|&(start, _)| start <= count) - 1;
        self.line_starts.drain(..current);
        self.line_starts.iter_mut().for_each(|(start, _)| *start = start.saturating_sub(count));
        self.bytes.drain(..count);
    }
}
