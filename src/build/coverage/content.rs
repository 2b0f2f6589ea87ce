//! What a text says, without its comments and layout, whether or not it is YAML.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::build::data::{self, Data};
use crate::krm::{Item, Source};
use crate::yaml::Value;

/// How often a document may be a string inside another.
const MAX_NESTING: usize = 4;
const MAX_VALUE_BYTES: usize = 300;

/// Documents with their keys in order. A string that holds a document stands as that document.
///
/// Any other text is one mapping, with an entry for each line and each `key: value` or `key = value` on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Content {
    pub documents: Vec<Value>,
    /// It is YAML or JSON, and no template.
    pub is_data: bool,
}

impl Content {
    pub fn of(text: &str) -> Self {
        Self::nested(text, 0)
    }

    pub fn of_item(item: &Item<'_>) -> Self {
        Self::of(&item.to_document().unwrap_or_default())
    }

    pub fn of_source(source: &Source) -> Self {
        Self::of(&source.text)
    }

    pub fn of_value(value: &Value) -> Self {
        Self { documents: vec![expanded(value.clone(), "", 0)], is_data: true }
    }

    fn nested(text: &str, depth: usize) -> Self {
        // ytt's code stands in comments.
        let parsed = data::documents(text).ok().filter(|all| !text.contains("#@") && all.iter().all(is_structured));
        match parsed {
            Some(all) => {
                let documents = all.into_iter().filter(Data::exists).map(|it| expanded(it, "", depth)).collect();
                Self { documents, is_data: true }
            }
            None => Self { documents: vec![lines(text)], is_data: false },
        }
    }

    /// Whether `test` holds for any value. It gets the keys that lead there, too.
    pub fn any<'c>(&'c self, mut test: impl FnMut(&[&'c str], &'c Value) -> bool) -> bool {
        self.documents.iter().any(|document| any(document, &mut Vec::new(), &mut test))
    }

    /// Each scalar, with its key.
    pub fn scalars(&self) -> Vec<(&str, &str)> {
        let mut scalars = Vec::new();
        self.any(|keys, value| {
            scalars
                .extend((!value.text().is_empty()).then(|| (keys.last().copied().unwrap_or_default(), value.text())));
            false
        });
        scalars
    }
}

fn any<'v>(value: &'v Value, keys: &mut Vec<&'v str>, test: &mut dyn FnMut(&[&'v str], &'v Value) -> bool) -> bool {
    test(keys, value)
        || value.items().iter().any(|item| any(item, keys, test))
        || value.entries().iter().any(|(key, child)| {
            keys.push(key);
            let is_found = any(child, keys, test);
            keys.pop();
            is_found
        })
}

/// Code often parses as one long string, and `{{ tag }}` as a mapping whose key is no text.
fn is_structured(document: &Value) -> bool {
    let has_tag = |_: &[&str], value: &Value| value.entries().iter().any(|(key, _)| key.is_empty());
    document.text().is_empty() && !any(document, &mut Vec::new(), &mut { has_tag })
}

/// `parent` is the key of the mapping that `value` is an entry of, or its own if it is a mapping.
fn expanded(value: Value, parent: &str, depth: usize) -> Value {
    match value {
        Value::Mapping(entries) => {
            let expand = |(key, child): (String, Value)| {
                let parent = if child.entries().is_empty() { parent } else { &key };
                let child = expanded(child, parent, depth);
                (key, child)
            };
            let mut entries: Vec<_> = entries.into_iter().map(expand).collect();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            Value::Mapping(entries)
        }
        Value::Sequence(items) => Value::Sequence(items.into_iter().map(|it| expanded(it, parent, depth)).collect()),
        Value::String(text) if depth < MAX_NESTING => {
            let decoded = || String::from_utf8(STANDARD.decode(&text).ok()?).ok().filter(|it| is_document(it));
            match ["data", "binaryData"].contains(&parent).then(decoded).flatten() {
                Some(decoded) => Value::Sequence(Content::nested(&decoded, depth + 1).documents),
                None if is_document(&text) => Value::Sequence(Content::nested(&text, depth + 1).documents),
                None => Value::String(text),
            }
        }
        scalar => scalar,
    }
}

fn is_document(text: &str) -> bool {
    text.trim_end().contains('\n') || text.contains(": ") || text.contains("\":")
}

fn lines(text: &str) -> Value {
    let is_comment = |line: &str| line.starts_with('#') && !line.starts_with("#@") || line.starts_with("//");
    let mut entries = Vec::new();
    // Indentation counts in a template of YAML.
    for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !is_comment(line.trim_start())) {
        entries.push((String::new(), line.into()));
        entries.extend(line.match_indices([':', '=']).filter_map(|(at, _)| pair_at(line, at)));
    }
    Value::Mapping(entries)
}

/// The words on either side of the colon or equals sign at `at`.
fn pair_at(line: &str, at: usize) -> Option<(String, Value)> {
    let is_in_key = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let key = line[..at].trim_end_matches([' ', '"', '\'', '\\', '+']).rsplit(|c| !is_in_key(c)).next()?;
    let rest = line[at + 1..].trim_start_matches([' ', '"', '\'', '\\', '[']);
    let rest = &rest[..rest.floor_char_boundary(MAX_VALUE_BYTES)];
    let value = rest.split([' ', '"', '\'', '\\', ',', ';', ']', '}', ')']).next()?;
    (!key.is_empty()).then(|| (key.into(), value.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_layout_and_the_order_of_keys_do_not_count() {
        assert_eq!(Content::of("a: 1 # one\nb: |\n  c: d\n"), Content::of("{\"b\": \"c: d # two\", \"a\": 1}"));
        assert_eq!(Content::of("// one\r\nlocal a = 1; a\r\n"), Content::of("local a = 1; a\n\n// two\n"));
    }

    #[test]
    fn what_a_template_says_counts() {
        for (old, new) in [("a: {{ .one }}", "a: {{ .two }}"), ("a: #@ one", "a: #@ two"), ("a = 1", "a = 2")] {
            assert_ne!(Content::of(old), Content::of(new));
        }
    }
}
