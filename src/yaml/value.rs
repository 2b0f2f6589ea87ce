//! Data to be written, and its comparison with data that was read.

use std::collections::HashMap;

use serde::Serialize;

use super::scalar::{self, Type};
use super::tree::Node;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    String(String),
    /// A number, boolean, null or date. It keeps its spelling, since readers disagree on `0640` and `on`.
    Plain(String),
    Sequence(Vec<Value>),
    Mapping(Vec<(String, Value)>),
}

impl Value {
    pub fn null() -> Self {
        Self::Plain("null".into())
    }

    pub fn of(data: &impl Serialize) -> Self {
        // Serialising fails only for a map whose keys are not strings, and the project has none.
        serde_json::to_value(data).unwrap_or_default().into()
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::String(text) => text.as_str().into(),
            Self::Plain(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
            Self::Sequence(items) => items.iter().map(Self::to_json).collect(),
            Self::Mapping(entries) => entries.iter().map(|(key, value)| (key.as_str(), value.to_json())).collect(),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn entries(&self) -> &[(String, Self)] {
        match self {
            Self::Mapping(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Sequence(items) => items,
            _ => &[],
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::String(text) => Self::String(text),
            Json::Array(items) => Self::Sequence(items.into_iter().map(Self::from).collect()),
            Json::Object(map) => Self::Mapping(map.into_iter().map(|(key, value)| (key, value.into())).collect()),
            scalar => Self::Plain(scalar.to_string()),
        }
    }
}

impl<'t> Node<'t> {
    pub fn to_value(self) -> Value {
        let node = self.resolved();
        let text = node.text().unwrap_or_default();
        match node.kind() {
            Type::Sequence => Value::Sequence(node.items().map(Self::to_value).collect()),
            Type::Mapping => {
                Value::Mapping(node.named().map(|(name, value)| (name.into(), value.to_value())).collect())
            }
            Type::Null => Value::null(),
            Type::String if !(node.is_typed() && looks_like_a_date(text)) => Value::String(text.into()),
            _ => Value::Plain(text.into()),
        }
    }

    /// The entries of a mapping, with their keys as text.
    pub fn named(self) -> impl Iterator<Item = (&'t str, Self)> {
        self.entries().map(|(key, value)| (key.text().unwrap_or_default(), value))
    }

    /// Whether this node holds exactly `value`. The order of keys does not count.
    pub fn equals(self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.as_str() == Some(text),
            Value::Plain(text) => {
                let kind = scalar::type_of(text);
                let same_integer = || self.as_integer().is_some_and(|own| Some(own) == scalar::integer(text));
                self.kind() == kind && (kind == Type::Null || self.text() == Some(text) || same_integer())
            }
            Value::Sequence(items) => {
                self.kind() == Type::Sequence && pairwise(self.items(), items.iter(), |node, item| node.equals(item))
            }
            Value::Mapping(entries) => {
                let entries = entries.iter().map(|(key, value)| (key.as_str(), value));
                self.kind() == Type::Mapping && self.has_entries(entries, |node, value| node.equals(value))
            }
        }
    }

    /// Whether both nodes hold the same data. The order of keys does not count.
    pub fn same_data(self, other: Node<'_>) -> bool {
        if self.is_typed() == other.is_typed() && self.text().is_some_and(|text| other.text() == Some(text)) {
            return true;
        }
        match self.kind() {
            kind if kind != other.kind() => false,
            Type::Null => true,
            Type::Sequence => pairwise(self.items(), other.items(), Self::same_data),
            Type::Mapping => self.has_entries(other.named(), Self::same_data),
            _ => self.text() == other.text(),
        }
    }

    /// Whether this mapping has exactly the keys of `expected`, each with a value that `agree` accepts.
    pub(super) fn has_entries<'e, T>(
        self,
        expected: impl Iterator<Item = (&'e str, T)>,
        agree: impl Fn(Self, T) -> bool,
    ) -> bool {
        let mut own = self.named().peekable();
        let mut expected = expected.peekable();
        while let Some((name, value)) = own.next_if(|(name, _)| expected.peek().is_some_and(|(key, _)| key == name)) {
            if !expected.next().is_some_and(|(key, wanted)| key == name && agree(value, wanted)) {
                return false;
            }
        }
        let mut out_of_order: HashMap<_, _> = own.collect();
        expected.all(|(key, wanted)| out_of_order.remove(key).is_some_and(|value| agree(value, wanted)))
            && out_of_order.is_empty()
    }
}

/// Whether both iterators have one length, and `agree` accepts each pair.
pub(super) fn pairwise<A, B>(
    mut left: impl Iterator<Item = A>,
    mut right: impl Iterator<Item = B>,
    agree: impl Fn(A, B) -> bool,
) -> bool {
    left.all(|a| right.next().is_some_and(|b| agree(a, b))) && right.next().is_none()
}

fn looks_like_a_date(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.ends_with(|c: char| c.is_ascii_digit() || c == 'Z')
        && text.bytes().all(|byte| byte.is_ascii_digit() || b"-:.+TtZ".contains(&byte))
}
