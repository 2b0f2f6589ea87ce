//! Writes a [`Value`] so that no reader retypes it and no string can change the structure around it.
//! Lines are never wrapped, and no anchor is invented.

use std::fmt::Write;

use super::Value;
use super::scalar::is_safe_unquoted;

/// Go's readers look no further than this for the colon after a key.
const MAX_SIMPLE_KEY: usize = 1000;

pub fn to_document(value: &Value) -> String {
    let mut out = Emitter::new(true);
    match value {
        Value::Mapping(entries) if !entries.is_empty() => out.fields(entries, 0),
        _ => out.text = to_flow(value) + "\n",
    }
    out.text
}

/// `key: value`, as a top-level entry of a block mapping.
pub fn to_field(key: &str, value: &Value) -> String {
    let mut out = Emitter::new(true);
    out.field(key, value, 0);
    out.text
}

/// One line, and valid JSON too when the scalars are, so that an edited JSON file stays JSON.
pub(super) fn to_flow(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::String(text) => double_quoted(text),
        Value::Plain(text) => text.clone(),
        Value::Sequence(items) => format!("[{}]", join(items.iter().map(to_flow).collect())),
        Value::Mapping(entries) => format!("{{{}}}", join(entries.iter().map(|(k, v)| flow_field(k, v)).collect())),
    }
}

pub(super) fn flow_field(key: &str, value: &Value) -> String {
    let key = double_quoted(key);
    let explicit = if key.len() > MAX_SIMPLE_KEY { "? " } else { "" };
    format!("{explicit}{key}: {}", to_flow(value))
}

/// Block style. Each `indent` is the column of the key or dash that is being written.
pub(super) struct Emitter {
    pub text: String,
    literals: bool,
}

impl Emitter {
    /// `literals` allows `|` blocks for strings of several lines.
    pub fn new(literals: bool) -> Self {
        Self { text: String::new(), literals }
    }

    fn pad(&mut self, indent: usize) {
        self.text.extend(std::iter::repeat_n(' ', indent));
    }

    fn fields(&mut self, entries: &[(String, Value)], indent: usize) {
        entries.iter().for_each(|(key, value)| self.field(key, value, indent));
    }

    pub fn field(&mut self, key: &str, value: &Value, indent: usize) {
        self.pad(indent);
        self.unpadded_field(key, value, indent);
    }

    fn unpadded_field(&mut self, key: &str, value: &Value, indent: usize) {
        let start = self.text.len();
        self.inline_string(key);
        if self.text.len() - start > MAX_SIMPLE_KEY {
            self.text.insert_str(start, "? ");
            self.text.push('\n');
            self.pad(indent);
        }
        self.text.push(':');
        self.after_colon(value, indent);
    }

    pub fn item(&mut self, value: &Value, indent: usize) {
        self.pad(indent);
        self.text.push('-');
        self.after_dash(value, indent);
    }

    pub fn after_colon(&mut self, value: &Value, indent: usize) {
        match value {
            Value::Mapping(entries) if !entries.is_empty() => {
                self.text.push('\n');
                self.fields(entries, indent + 2);
            }
            Value::Sequence(items) if !items.is_empty() => {
                self.text.push('\n');
                items.iter().for_each(|item| self.item(item, indent));
            }
            _ => self.leaf(value, indent),
        }
    }

    pub fn after_dash(&mut self, value: &Value, indent: usize) {
        if let [(key, first), rest @ ..] = value.entries() {
            self.text.push(' ');
            self.unpadded_field(key, first, indent + 2);
            self.fields(rest, indent + 2);
        } else if let [first, rest @ ..] = value.items() {
            self.text.push_str(" -");
            self.after_dash(first, indent + 2);
            rest.iter().for_each(|item| self.item(item, indent + 2));
        } else {
            self.leaf(value, indent);
        }
    }

    fn leaf(&mut self, value: &Value, indent: usize) {
        self.text.push(' ');
        match value {
            Value::String(text) if self.literals && suits_a_literal(text) => return self.literal(text, indent + 2),
            Value::String(text) => self.inline_string(text),
            _ => self.text.push_str(&to_flow(value)),
        }
        self.text.push('\n');
    }

    fn inline_string(&mut self, text: &str) {
        if is_safe_unquoted(text) {
            self.text.push_str(text);
        } else if text.contains('"') && text.bytes().all(|byte| is_printable(byte) && byte != b'\'') {
            self.text.extend(["'", text, "'"]);
        } else {
            self.text.push_str(&double_quoted(text));
        }
    }

    fn literal(&mut self, text: &str, indent: usize) {
        let indentation = if text.starts_with([' ', '\n']) { "2" } else { "" };
        let chomping = if text.ends_with('\n') { "" } else { "-" };
        self.text.extend(["|", indentation, chomping, "\n"]);
        for line in text.lines() {
            self.pad(if line.is_empty() { 0 } else { indent });
            self.text.extend([line, "\n"]);
        }
    }
}

fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

fn suits_a_literal(text: &str) -> bool {
    text.contains('\n')
        && text.bytes().all(|byte| byte == b'\n' || is_printable(byte))
        && !(text == "\n" || text.ends_with("\n\n") || text.ends_with(' ') || text.contains(" \n"))
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}') => {
                let _ = write!(quoted, "\\u{:04x}", c as u32);
            }
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}
