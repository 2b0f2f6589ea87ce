//! Patterns for paths. Each deployer matches them with another library, and no two agree on `**` or on braces.

use std::path::Path;
use std::str::Chars;

use glob::MatchOptions;
use regex_lite::Regex;

use super::tools::failure;
use crate::krm::Parsed;

/// `*` stays within one segment of a path, and `**` does not.
pub const BY_SEGMENT: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: false };

/// What a library makes of a pattern.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// `*` and `?` match a `/` too.
    crosses_folders: bool,
    /// A segment `**` stands for any number of folders, or none.
    has_globstar: bool,
    has_braces: bool,
    /// What negates a character class, as in `[^_]`.
    negations: &'static str,
}

/// Go's `path.Match`.
pub const GO_PATH: Dialect = Dialect { crosses_folders: false, has_globstar: false, has_braces: false, negations: "^" };
/// `git ls-files`.
pub const GIT: Dialect = Dialect { crosses_folders: true, has_globstar: false, has_braces: false, negations: "^!" };
/// gobwas/glob, without separators.
pub const GOBWAS: Dialect = Dialect { crosses_folders: true, has_globstar: false, has_braces: true, negations: "!" };
/// bmatcuk/doublestar.
pub const DOUBLESTAR: Dialect =
    Dialect { crosses_folders: false, has_globstar: true, has_braces: true, negations: "^!" };

pub struct Glob(Regex);

impl Glob {
    pub fn new(pattern: &str, dialect: Dialect) -> Parsed<Self> {
        let regex = dialect.translate(pattern).and_then(|regex| Regex::new(&format!("^(?s:{regex})$")).ok());
        regex.map(Self).ok_or_else(|| failure(format!("`{pattern:.200}` is not a valid pattern"), "correct it"))
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.0.is_match(&path.to_string_lossy())
    }
}

impl Dialect {
    /// The pattern as a regular expression. `None` if it ends within a character class or an escape.
    fn translate(self, pattern: &str) -> Option<String> {
        let any = if self.crosses_folders { "." } else { "[^/]" };
        let (mut regex, mut rest) = (String::new(), pattern.chars());
        let mut open_braces = 0;
        let mut starts_segment = true;
        while let Some(character) = rest.next() {
            let is_globstar = self.has_globstar && starts_segment && character == '*';
            starts_segment = matches!(character, '/' | '{' | ',');
            match character {
                _ if is_globstar && rest.as_str().starts_with("*/") => {
                    rest.nth(1);
                    regex += "(?:.*/)?";
                    starts_segment = true;
                }
                _ if is_globstar && rest.as_str() == "*" => regex += ".*",
                '*' => regex.extend([any, "*"]),
                '?' => regex += any,
                '[' => regex += &self.class(&mut rest)?,
                '{' if self.has_braces => {
                    open_braces += 1;
                    regex += "(?:";
                }
                ',' if open_braces > 0 => regex += "|",
                '}' if open_braces > 0 => {
                    open_braces -= 1;
                    regex += ")";
                }
                '\\' => regex += &literal(rest.next()?),
                _ => regex += &literal(character),
            }
        }
        Some(regex)
    }

    /// Reads a character class up to its `]`.
    fn class(self, rest: &mut Chars<'_>) -> Option<String> {
        let mut class = String::from("[");
        if rest.as_str().starts_with(|first| self.negations.contains(first)) {
            rest.next();
            class += "^";
        }
        loop {
            match rest.next()? {
                ']' => return Some(class + "]"),
                '-' => class += "-",
                '\\' => class += &literal(rest.next()?),
                character => class += &literal(character),
            }
        }
    }
}

fn literal(character: char) -> String {
    regex_lite::escape(character.encode_utf8(&mut [0; 4]))
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The segments of `pattern` before the first that any dialect reads as more than a name.
pub fn literal_start(pattern: &str) -> String {
    let is_name = |segment: &&str| !has_wildcard(segment) && !segment.contains(['{', '\\']);
    pattern.split('/').take_while(is_name).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_library_reads_a_pattern_in_its_own_way() {
        // The last column has a `y` or an `n` for each of these.
        let dialects = [GO_PATH, GIT, GOBWAS, DOUBLESTAR];
        for (pattern, path, expected) in [
            ("a/*", "a/b/c", "nyyn"),
            ("a/**", "a/b", "yyyy"),
            ("a/**", "a/b/c", "nyyy"),
            ("a/**/f", "a/f", "nnny"),
            ("a/**/f", "a/b/c/f", "nyyy"),
            ("**/*.yaml", "a.yaml", "nnny"),
            ("{a,b}/*.{y{a,}ml,json}", "b/c.yml", "nnyy"),
            ("[^_]*", "a", "yyny"),
            ("[!_]*", "a", "nyyy"),
            ("[a-c].\\*", "b.*", "yyyy"),
            ("a.b", "a-b", "nnnn"),
        ] {
            let verdict =
                |dialect| if Glob::new(pattern, dialect).unwrap().matches(Path::new(path)) { 'y' } else { 'n' };
            assert_eq!(String::from_iter(dialects.map(verdict)), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn an_unfinished_pattern_is_refused() {
        assert!(["[a", "{a,b", "a\\"].iter().all(|pattern| Glob::new(pattern, DOUBLESTAR).is_err()));
    }
}
