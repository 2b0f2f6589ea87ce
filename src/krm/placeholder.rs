//! Values that a later step fills in.

/// Each `${VAR}` in `text`: the form that Flux and `envsubst` replace after the build.
pub fn variables(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("${").filter_map(|(start, _)| {
        let name = &text[start + 2..];
        let length = name.find(|c: char| !(c.is_ascii_alphanumeric() || "_:=-./".contains(c)))?;
        name[length..].starts_with('}').then(|| &text[start..start + length + 3])
    })
}

/// Whether `text` has a `${VAR}`, and nothing around it that could change the structure it is written into.
pub fn is_safe_template(text: &str) -> bool {
    let count = variables(text).count();
    let is_inert = |c: char| c.is_ascii_alphanumeric() || "_:=-./@".contains(c);
    count > 0 && text.chars().filter(|&c| !is_inert(c)).count() == 3 * count && !text.ends_with(':')
}

/// Whether `text` is unfinished in any of the usual ways: `${VAR}`, `$VAR`, `$(VAR)`, `<name>` or `{{ name }}`.
pub fn is_unfinished(text: &str) -> bool {
    let is_variable =
        |(at, _): (usize, &str)| text[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || "{(_".contains(c));
    let encloses = |open: &str, close: &str| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    text.match_indices('$').any(is_variable) || encloses("<", ">") || encloses("{{", "}}")
}

/// Whether `text` is a stand-in such as `00000000-0000-0000-0000-000000000000`: one character, repeated.
pub fn is_dummy(text: &str) -> bool {
    let mut characters = text.chars().filter(|&c| c != '-');
    text.len() >= 8 && characters.next().is_some_and(|first| characters.all(|c| c == first))
}

/// Whether `text` reads like the name of a value, such as `client_id` or `YOUR_ID`. It may be a stand-in.
pub fn is_bare_word(text: &str) -> bool {
    text.contains('_') && text.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms() {
        assert_eq!(variables("a${B}c${D:=e}${").collect::<Vec<_>>(), ["${B}", "${D:=e}"]);
        assert!(is_safe_template("${CLUSTER}-ingress"));
        assert!(!is_safe_template("${A}\nobjectType: key") && !is_safe_template("plain"));
        assert!(["$ID", "$(ID)", "<client id>", "{{ .ID }}"].into_iter().all(is_unfinished));
        assert!(!is_unfinished("a > b, 5$"));
    }
}
