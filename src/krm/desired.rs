//! What a function wants to see in an object that is not its own.

use std::borrow::Cow;

use crate::yaml::{Node, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Desired {
    /// This value, as one addition.
    Value(Value),
    /// Nothing: whatever stands here is in the way.
    Absent,
    /// A mapping, by key.
    Fields(Vec<(String, Desired)>),
    /// A list, by [`entry_name`].
    Entries(Vec<(String, Desired)>),
}

impl Desired {
    pub const NOTHING: Self = Self::Fields(Vec::new());

    /// `desired`, below the keys of a dotted path.
    pub fn at(path: &str, desired: Self) -> Self {
        path.rsplit('.').fold(desired, |inner, key| Self::Fields(vec![(key.into(), inner)]))
    }

    /// Adds `other`. Where the two disagree, gives the name of the place.
    pub fn absorb(&mut self, other: Self) -> Result<(), String> {
        match (self, other) {
            (Self::Fields(own), Self::Fields(more)) | (Self::Entries(own), Self::Entries(more)) => {
                for (name, desired) in more {
                    match own.iter_mut().find(|(existing, _)| *existing == name) {
                        Some((_, existing)) => {
                            existing.absorb(desired).map_err(|at| if at.is_empty() { name } else { at })?
                        }
                        None => own.push((name, desired)),
                    }
                }
                Ok(())
            }
            (own, other) if *own == other => Ok(()),
            _ => Err(String::new()),
        }
    }

    /// The wanted data alone, as a strategic-merge patch has it.
    pub fn to_value(&self) -> Option<Value> {
        match self {
            Self::Value(value) => Some(value.clone()),
            Self::Absent => None,
            Self::Fields(fields) => {
                let fields: Vec<_> =
                    fields.iter().filter_map(|(key, desired)| Some((key.clone(), desired.to_value()?))).collect();
                (!fields.is_empty()).then_some(Value::Mapping(fields))
            }
            Self::Entries(entries) => {
                let entry = |(name, desired): &(String, Self)| match desired {
                    Self::Fields(_) => {
                        let mut fields = vec![("name".into(), name.as_str().into())];
                        fields.extend(desired.to_value().iter().flat_map(Value::entries).cloned());
                        Some(Value::Mapping(fields))
                    }
                    _ => desired.to_value(),
                };
                let entries: Vec<_> = entries.iter().filter_map(entry).collect();
                (!entries.is_empty()).then_some(Value::Sequence(entries))
            }
        }
    }
}

/// What tells `entry` from the others in the list called `list`: Kubernetes' merge key, or an argument's flag.
pub(super) fn entry_name<'t>(list: &str, entry: Node<'t>) -> Option<Cow<'t, str>> {
    let name = match list {
        // Whole objects, as Cluster API embeds them.
        "resources" => {
            return Some(format!("{}/{}", entry.str_at("kind")?, entry.get("metadata")?.get("name")?.text()?).into());
        }
        "args" => entry.text().map(flag_of),
        "volumeMounts" => entry.str_at("mountPath").map(|path| path.trim_end_matches('/')),
        "hostAliases" => entry.str_at("ip"),
        _ => entry.get("name")?.text(),
    };
    name.map(Cow::Borrowed)
}

pub(super) fn flag_of(argument: &str) -> &str {
    argument.split_once('=').map_or(argument, |(flag, _)| flag)
}

/// Whether `node`, the value of a key called `name`, matches in every field that `value` sets.
pub(super) fn covers(name: &str, node: Node<'_>, value: &Value) -> bool {
    match value {
        Value::Mapping(fields) => {
            // A sidecar may come from another build or a mirror.
            let mut set = fields.iter().filter(|(key, _)| key != "image");
            node.kind() == Type::Mapping
                && set.all(|(key, value)| node.get(key).is_some_and(|own| covers(key, own, value)))
        }
        Value::Sequence(items)
            if matches!(name, "args" | "hostnames") || matches!(items[..], [Value::Mapping(_), ..]) =>
        {
            items.iter().all(|item| node.items().any(|own| covers("", own, item)))
        }
        _ => node.equals(value),
    }
}
