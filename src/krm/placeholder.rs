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

/// Whether `text` is unfinished in any of the usual ways: it has a variable, or asks to be replaced.
pub fn is_unfinished(text: &str) -> bool {
    has_variable(text) || is_token(text) || asks_to_be_replaced(text)
}

/// `${VAR}`, `$VAR`, `$(VAR)`, `<name>`, `{{ name }}` or `#{name}#`.
fn has_variable(text: &str) -> bool {
    if !text.bytes().any(|byte| matches!(byte, b'$' | b'<' | b'{')) {
        return false;
    }
    let is_variable =
        |(at, _): (usize, &str)| text[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || "{(_".contains(c));
    text.match_indices('$').any(is_variable)
        || [("<", ">"), ("{{", "}}"), ("#{", "}")]
            .into_iter()
            .any(|(open, close)| enclosed(text, open, close).is_some())
}

/// What pipelines replace with `sed`: `__name__`, `@@name@@` or `%NAME%`.
fn is_token(text: &str) -> bool {
    if !text.bytes().any(|byte| matches!(byte, b'_' | b'@' | b'%')) {
        return false;
    }
    let is_name = |name: &str| {
        name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.'))
    };
    // In a URL, `%20a%20` is two escapes.
    let is_no_escape = |name: &&str| !name.bytes().take(2).all(|byte| byte.is_ascii_hexdigit()) || text.ends_with('%');
    let names = [enclosed(text, "__", "__"), enclosed(text, "@@", "@@"), enclosed(text, "%", "%").filter(is_no_escape)];
    names.into_iter().flatten().any(is_name)
}

/// A marker in capitals counts anywhere. In small letters it could be part of a real name.
pub fn asks_to_be_replaced(text: &str) -> bool {
    const MARKERS: [&str; 9] = [
        "CHANGEME",
        "CHANGE_ME",
        "CHANGE-ME",
        "PLACEHOLDER",
        "REDACTED",
        "REPLACEME",
        "REPLACE_ME",
        "REPLACE-ME",
        "REPLACE_WITH",
    ];
    let has_capitals = text.bytes().any(|byte| byte.is_ascii_uppercase());
    MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text) || has_capitals && text.contains(marker))
}

fn enclosed<'t>(text: &'t str, open: &str, close: &str) -> Option<&'t str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// Whether `text` is a stand-in such as `00000000-0000-0000-0000-000000000000`: one character, repeated.
pub fn is_dummy(text: &str) -> bool {
    let mut characters = text.chars().filter(|&c| c != '-');
    text.len() >= 8 && characters.next().is_some_and(|first| characters.all(|c| c == first))
}

/// Whether a value that is wrong for its field reads like a description of the right one, such as `CLIENT_ID`,
/// `your-vault` or `xxxx`. Real names look like that too, so ask only about a value that cannot be right.
pub fn names_a_value(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_hint = |word: &&str| {
        ["your", "xxx"].iter().any(|it| word.starts_with(it)) || ["todo", "tba", "tbd", "tid"].contains(word)
    };
    let is_wordy = !text.bytes().any(|byte| byte.is_ascii_digit() || byte == b'/');
    let is_bracketed = text.starts_with(['{', '[']) && text.ends_with(['}', ']']);
    let names_an_id = ["clientid", "tenantid", "principalid", "objectid", "guid", "uuid"];
    let letters = words.concat();
    words.is_empty()
        || words.iter().any(is_hint)
        || is_in_capitals(text)
        || is_wordy && (is_bracketed || names_an_id.iter().any(|name| letters.contains(name)))
}

/// `K8S_VAULT_NAME`, or words in capitals that are too long to be a keyword in the wrong case, such as `CERTIFICATE`.
fn is_in_capitals(text: &str) -> bool {
    const LONGEST_KEYWORD: usize = 12;
    let is_variable = text.contains('_');
    let fits = |c: char| c.is_ascii_uppercase() || "_-. ".contains(c) || is_variable && c.is_ascii_digit();
    (is_variable || text.len() > LONGEST_KEYWORD) && text.chars().all(fits)
}

/// Whether all of `text` stands for a secret that is kept elsewhere. A real one may hold any sign or word by chance.
pub fn stands_for_a_secret(text: &str) -> bool {
    const BRACKETS: [(&str, &str); 8] =
        [("${", "}"), ("$(", ")"), ("<", ">"), ("{", "}"), ("#{", "}#"), ("__", "__"), ("@@", "@@"), ("%", "%")];
    let text = text.trim();
    let is_enclosed = |(open, close): &(&str, &str)| text.strip_prefix(open).is_some_and(|rest| rest.ends_with(close));
    let is_variable = text.strip_prefix('$').is_some_and(|name| {
        let is_constant = name.bytes().all(|byte| byte == b'_' || byte.is_ascii_uppercase() || byte.is_ascii_digit());
        is_constant || is_prose(name) && name.to_ascii_lowercase().contains("secret")
    });
    // Webhooks replace these in the pod: akv2k8s and Bank-Vaults.
    let is_reference = text.contains("@azurekeyvault") || text.starts_with("vault:");
    BRACKETS.iter().any(is_enclosed)
        || is_variable
        || is_reference
        || is_dummy(text)
        || asks_to_be_replaced(text)
        || is_prose(text) && names_a_value(text)
}

/// Words in one letter case, or capitalised. A generated password has digits, signs, or capitals anywhere.
fn is_prose(text: &str) -> bool {
    let has_one_case = |word: &str| {
        let rest = || word.chars().skip(1);
        word.chars().all(|c| c.is_ascii_alphabetic())
            && (rest().all(|c| c.is_ascii_lowercase()) || rest().all(|c| c.is_ascii_uppercase()))
    };
    text.split(['-', '_', ' ', '.', '*', '[', ']']).all(has_one_case)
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
        assert!(
            ["__id__", "kv-@@ENV@@", "%CLIENT_ID%", "#{id}#", "id-REPLACE_ME", "changeme"]
                .into_iter()
                .all(is_unfinished)
        );
        for real in ["a > b, 5$", "a__b", "https://a/b%20c%20d", "no-placeholder-here", "MY_GROUP", "BACKUP"] {
            assert!(!is_unfinished(real), "{real}");
        }
    }

    #[test]
    fn only_a_whole_value_stands_for_a_secret() {
        let variables = ["${SECRET}", "$(SECRET)", "$SECRET_2", "$client_secret", "{{ .Values.secret }}", "%SECRET%"];
        let descriptions = ["<path:kv#secret>", "your-client-secret", "xxxx", "****", "CHANGEME", "db@azurekeyvault"];
        for text in variables.into_iter().chain(descriptions) {
            assert!(stands_for_a_secret(text), "{text}");
        }
        for text in
            ["a8Q~xxxUp9k", "xxxUpkLmNpQ", "$ecret9Pw", "pa$(s1", "a{b$c", "_a__bc__9", "!@#$%^&", "tbd.9Zq", "AB_9X2Q"]
        {
            assert!(!stands_for_a_secret(text), "{text}");
        }
    }

    #[test]
    fn a_description_is_told_from_a_wrong_value() {
        for text in ["CLIENT_ID", "client_id", "your-vault", "xxxxxxxx-xxxx", "***", "{vault}", "my client id", "TODO"]
        {
            assert!(names_a_value(text), "{text}");
        }
        assert!(
            ["THE-NAME-OF-THE-KEY-VAULT-GOES-HERE", "K8S_VAULT", "MANAGEDIDENTITYNAME"].into_iter().all(names_a_value)
        );
        for text in [
            "SECRET",
            "KV-PROD-WESTEUROPE-SHARED-001",
            "app-identity",
            "my_vault",
            "{c11e0000-0000-4000-8000-000000000001}",
            "c11e0000-0000",
        ] {
            assert!(!names_a_value(text), "{text}");
        }
    }
}
