//! The errors with which Azure's services and SDKs refuse an identity. A new error is a new row of `table`.

mod refusal;
mod table;

pub use refusal::Refusal;
pub use table::ERROR_CODES;

pub const ENTRA_PREFIX: &str = "AADSTS";

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ErrorCode {
    /// Azure's own, or a short phrase for an error that has none.
    pub code: &'static str,
    pub service: &'static str,
    pub refusal: Refusal,
    /// What the service says, as a clause.
    pub meaning: &'static str,
    /// Words that identify this error in a log. Entra ID's are identified by their code alone.
    pub markers: &'static [&'static str],
    /// Words that identify it only with one of `context` near them on their line.
    pub weak_markers: &'static [&'static str],
    /// In lower case.
    pub context: &'static [&'static str],
}

impl ErrorCode {
    /// The row of `code`, in any letter case. An Entra ID code may be its number alone.
    pub fn named(code: &str) -> Option<&'static Self> {
        let code = code.trim().trim_end_matches(':');
        let is_named =
            |row: &&Self| row.code.eq_ignore_ascii_case(code) || row.code.strip_prefix(ENTRA_PREFIX) == Some(code);
        ERROR_CODES.iter().find(is_named)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_troubleshooting_page_has_a_row_for_every_code() {
        let rows = include_str!("../../../docs/troubleshooting.md").lines().filter_map(|line| line.split('|').nth(1));
        let listed: Vec<_> = rows.flat_map(|codes| codes.split('`')).collect();
        for row in super::ERROR_CODES {
            assert!(listed.contains(&row.code), "{}", row.code);
        }
    }
}
