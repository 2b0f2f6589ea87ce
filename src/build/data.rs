//! Reads and edits plain data: kustomizations, Helm values, and the objects of Flux and Argo CD.

use crate::yaml::{self, Value};

static ABSENT: Value = Value::Plain(String::new());

/// The documents of a text.
pub fn documents(text: &str) -> Result<Vec<Value>, yaml::Error> {
    yaml::documents(text).map(|piece| Ok(piece.parse()?.root().to_value())).collect()
}

/// The first document of a text. An empty text is an empty mapping.
pub fn document(text: &str) -> Result<Value, yaml::Error> {
    Ok(documents(text)?.into_iter().next().unwrap_or_else(|| mapping([])))
}

pub fn mapping<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Mapping(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

/// Documents as one text, each after a `---`.
pub fn stream<'v>(documents: impl IntoIterator<Item = &'v Value>) -> String {
    documents.into_iter().map(|document| format!("---\n{}", yaml::to_document(document))).collect()
}

/// Lookups that never fail: what is absent reads as null.
pub trait Data {
    fn get(&self, key: &str) -> &Value;
    /// The value at a dotted path.
    fn at(&self, path: &str) -> &Value;
    fn exists(&self) -> bool;
    /// The spelling of any scalar but null; otherwise empty.
    fn text(&self) -> &str;
    /// The text, or `default` if that is empty.
    fn text_or<'v>(&'v self, default: &'v str) -> &'v str;
    fn is_true(&self) -> bool;
    /// Whether it is null, or an empty string, list or mapping.
    fn is_blank(&self) -> bool;
    /// The value of `key`, made null if it is absent. What is no mapping becomes one.
    fn entry(&mut self, key: &str) -> &mut Value;
    fn set(&mut self, key: &str, value: Value);
    fn remove(&mut self, key: &str);
    /// Adds to the list under `key`.
    fn append(&mut self, key: &str, items: impl IntoIterator<Item = Value>);
    /// The item with this `name` in the list under `key`, added if it is absent.
    fn named_item(&mut self, key: &str, name: &Value) -> &mut Value;
    /// Lays `other` over this: mappings are merged, and all else is replaced.
    fn merge(&mut self, other: &Value);
    /// The same as a JSON merge patch, in which null removes a key.
    fn patch(&mut self, patch: &Value);
    /// Calls `visit` on each string, the keys of mappings included.
    fn for_each_string(&mut self, visit: &mut dyn FnMut(&mut String));
}

impl Data for Value {
    fn get(&self, key: &str) -> &Value {
        self.entries().iter().find(|(name, _)| name == key).map_or(&ABSENT, |(_, value)| value)
    }

    fn at(&self, path: &str) -> &Value {
        path.split('.').fold(self, |value, key| value.get(key))
    }

    fn exists(&self) -> bool {
        !matches!(self, Value::Plain(text) if text.is_empty() || text == "null")
    }

    fn text(&self) -> &str {
        match self {
            Value::String(text) | Value::Plain(text) if self.exists() => text,
            _ => "",
        }
    }

    fn text_or<'v>(&'v self, default: &'v str) -> &'v str {
        if self.text().is_empty() { default } else { self.text() }
    }

    fn is_true(&self) -> bool {
        yaml::boolean(self.text()) == Some(true)
    }

    fn is_blank(&self) -> bool {
        self.text().is_empty() && self.items().is_empty() && self.entries().is_empty()
    }

    fn entry(&mut self, key: &str) -> &mut Value {
        let Value::Mapping(entries) = self else {
            *self = mapping([]);
            return self.entry(key);
        };
        let index = entries.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
            entries.push((key.into(), Value::null()));
            entries.len() - 1
        });
        &mut entries[index].1
    }

    fn set(&mut self, key: &str, value: Value) {
        *self.entry(key) = value;
    }

    fn remove(&mut self, key: &str) {
        if let Value::Mapping(entries) = self {
            entries.retain(|(name, _)| name != key);
        }
    }

    fn append(&mut self, key: &str, items: impl IntoIterator<Item = Value>) {
        let all: Vec<_> = self.get(key).items().iter().cloned().chain(items).collect();
        if !all.is_empty() {
            self.set(key, Value::Sequence(all));
        }
    }

    fn named_item(&mut self, key: &str, name: &Value) -> &mut Value {
        if !self.get(key).items().iter().any(|item| item.get("name") == name) {
            self.append(key, [mapping([("name", name.clone())])]);
        }
        match self.entry(key) {
            Value::Sequence(items) => {
                let index = items.iter().position(|item| item.get("name") == name).unwrap_or_default();
                &mut items[index]
            }
            other => other,
        }
    }

    fn patch(&mut self, patch: &Value) {
        let Value::Mapping(entries) = patch else { return *self = patch.clone() };
        if !matches!(self, Value::Mapping(_)) {
            *self = mapping([]);
        }
        for (key, value) in entries {
            if value.exists() { self.entry(key).patch(value) } else { self.remove(key) }
        }
    }

    fn merge(&mut self, other: &Value) {
        match (&*self, other) {
            (Value::Mapping(_), Value::Mapping(entries)) => {
                entries.iter().for_each(|(key, value)| self.entry(key).merge(value));
            }
            _ => *self = other.clone(),
        }
    }

    fn for_each_string(&mut self, visit: &mut dyn FnMut(&mut String)) {
        match self {
            Value::String(text) => visit(text),
            Value::Plain(_) => {}
            Value::Sequence(items) => items.iter_mut().for_each(|item| item.for_each_string(visit)),
            Value::Mapping(entries) => {
                for (key, value) in entries {
                    visit(key);
                    value.for_each_string(visit);
                }
            }
        }
    }
}
