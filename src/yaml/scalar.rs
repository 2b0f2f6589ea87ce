//! What an unquoted scalar means. Kubernetes reads YAML 1.1 through Go, so that is the reading here.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Boolean,
    Number,
    String,
    Sequence,
    Mapping,
}

impl Type {
    pub fn described(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Sequence => "a list",
            Self::Mapping => "a mapping",
        }
    }
}

pub(super) fn type_of(plain: &str) -> Type {
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => Type::Null,
        _ if boolean(plain).is_some() => Type::Boolean,
        _ if is_number(plain) => Type::Number,
        _ => Type::String,
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

pub(super) fn integer(plain: &str) -> Option<i128> {
    let text = plain.replace('_', "").to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix).filter(|rest| !rest.is_empty())?, radix)))
        .unwrap_or((unsigned, 10));
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn is_number(plain: &str) -> bool {
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return false;
    }
    // Go falls back to a string when a float overflows, as many hexadecimal key versions do.
    matches!(unsigned, ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN")
        || integer(plain).is_some()
        || plain.replace('_', "").parse().is_ok_and(f64::is_finite)
}

/// Whether every reader, of YAML 1.1 or 1.2, takes `text` for this string when it has no quotes.
pub(super) fn is_safe_unquoted(text: &str) -> bool {
    const WORDS: [&str; 12] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan"];
    let word = text.strip_prefix("--").or_else(|| text.strip_prefix('-')).unwrap_or(text);
    let starts_safely =
        word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/') || is_guid_shaped(text) || is_quantity(text);
    starts_safely
        && text.bytes().all(|byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'/' | b'=' | b':' | b'@' | b'+' | b'-')
        })
        && !text.ends_with(':')
        && !WORDS.iter().any(|reserved| reserved.eq_ignore_ascii_case(word))
}

fn is_guid_shaped(text: &str) -> bool {
    text.len() == 36 && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// As in `10m`, `35s` and `30Mi`.
fn is_quantity(text: &str) -> bool {
    matches!(text.trim_start_matches(|c: char| c.is_ascii_digit()), "m" | "s" | "Mi")
}
