use std::fmt;

/// Why a text cannot be read or edited. Never holds a value from the text, which may be a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1.
    pub line: u32,
    pub message: String,
}

impl Error {
    pub fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// The same error, for a text that starts on `first_line` of its file.
    pub(super) fn starting_at(self, first_line: u32) -> Self {
        Self { line: self.line + first_line - 1, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// A test of a line, and what to do about one that passes it.
type Slip = (fn(&str) -> bool, &'static str);

const SLIPS: [Slip; 6] = [
    (|line| line.starts_with("<<<<<<<") || line.starts_with("======="), "resolve the merge conflict"),
    (|line| line.starts_with("```"), "remove the Markdown fence"),
    (|line| line.contains("{{"), "if this is a template, render it first"),
    (|line| line.contains('\u{A0}'), "replace the no-break space, on this line or just above, with a plain one"),
    (|line| line.trim_start_matches(' ').starts_with('\t'), "indent with spaces"),
    (|line| line.trim_start().starts_with("//"), "start a comment with `#`, not `//`"),
];

/// What to do about a syntax error on `line`. A parser often stumbles a little below the cause.
pub(super) fn fix(text: &str, line: usize) -> &'static str {
    let near: Vec<_> = text.lines().take(line).skip(line.saturating_sub(3)).collect();
    let slip = SLIPS.iter().find(|(is_slip, _)| near.iter().any(|line| is_slip(line)));
    slip.map_or("check the indentation, the quotes, and that the file is whole", |(_, fix)| fix)
}
