//! What a function wants to see in an object that is not its own.

use crate::yaml::{Node, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    /// This value, as one addition.
    Value(Value),
    /// Nothing: whatever stands here is in the way.
    Absent,
    /// A mapping, by key.
    Fields(Vec<(String, Want)>),
    /// A list, by [`entry_name`].
    Entries(Vec<(String, Want)>),
}

impl Want {
    pub const NOTHING: Self = Self::Fields(Vec::new());

    /// `want`, below the keys of a dotted path.
    pub fn at(path: &str, want: Self) -> Self {
        path.rsplit('.').fold(want, |inner, key| Self::Fields(vec![(key.into(), inner)]))
    }

    /// Adds `other`. Where the two disagree, gives the name of the place.
    pub fn absorb(&mut self, other: Self) -> Result<(), String> {
        match (self, other) {
            (Self::Fields(own), Self::Fields(more)) | (Self::Entries(own), Self::Entries(more)) => {
                for (name, want) in more {
                    match own.iter_mut().find(|(existing, _)| *existing == name) {
                        Some((_, existing)) => {
                            existing.absorb(want).map_err(|at| if at.is_empty() { name } else { at })?
                        }
                        None => own.push((name, want)),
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
                    fields.iter().filter_map(|(key, want)| Some((key.clone(), want.to_value()?))).collect();
                (!fields.is_empty()).then_some(Value::Mapping(fields))
            }
            Self::Entries(entries) => {
                let entry = |(name, want): &(String, Self)| match want {
                    Self::Fields(_) => {
                        let mut fields = vec![("name".into(), name.as_str().into())];
                        fields.extend(want.to_value().iter().flat_map(Value::entries).cloned());
                        Some(Value::Mapping(fields))
                    }
                    _ => want.to_value(),
                };
                let entries: Vec<_> = entries.iter().filter_map(entry).collect();
                (!entries.is_empty()).then_some(Value::Sequence(entries))
            }
        }
    }
}

/// What tells `entry` from the others in the list called `list`: Kubernetes' merge key, or an argument's flag.
pub(super) fn entry_name<'t>(list: &str, entry: Node<'t>) -> Option<&'t str> {
    match list {
        "args" => entry.text().map(flag_of),
        "volumeMounts" => entry.str_at("mountPath").map(|path| path.trim_end_matches('/')),
        "hostAliases" => entry.str_at("ip"),
        _ => entry.get("name")?.text(),
    }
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
