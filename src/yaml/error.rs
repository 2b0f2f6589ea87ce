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
