//! From bytes as editors and shells save them to text.

use super::Error;
use super::lines::count_lines;

/// Decodes UTF-8 or UTF-16, and drops the byte order mark.
pub fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    let mut text = match bytes.as_slice() {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            Error::new(1 + count_lines(valid), "this is neither UTF-8 nor UTF-16 text; save the file as UTF-8")
        })?,
    };
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    if let Some(at) = first_control_character(text.as_bytes()) {
        let line = 1 + count_lines(&text.as_bytes()[..at]);
        return Err(Error::new(line, "YAML allows no raw control character; remove it, or escape it in double quotes"));
    }
    Ok(without_bare_returns(text))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
    text.filter(|_| rest.is_empty())
        .ok_or_else(|| Error::new(1, "this UTF-16 text is damaged or cut short; save the file as UTF-8"))
}

fn first_control_character(bytes: &[u8]) -> Option<usize> {
    const BLOCK: usize = 4096;
    let is_control = |byte: &u8| *byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r');
    // A fold has no early exit, so it is vectorised.
    let block = bytes.chunks(BLOCK).position(|block| block.iter().fold(false, |seen, byte| seen | is_control(byte)))?;
    bytes[block * BLOCK..].iter().position(is_control).map(|at| block * BLOCK + at)
}

/// YAML reads a lone CR as a line break. Spelling it LF lets all later code look for one character.
fn without_bare_returns(text: String) -> String {
    if memchr::memchr_iter(b'\r', text.as_bytes()).all(|at| text[at..].starts_with("\r\n")) {
        return text;
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}
