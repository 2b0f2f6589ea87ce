//! One setting of a cluster, as the service compares it.

use crate::azure::ArmId;
use crate::intent::Value;
use crate::intent::aro::{Link, UNKNOWN_SUBSCRIPTION};
use crate::krm::placeholder::is_unfinished;
use crate::krm::{Field, Key, Location};

pub(super) struct Setting {
    /// `None` if it is not set, or if it is a reference that the input does not resolve.
    value: Option<String>,
    /// The object that it refers to.
    object: Option<Key>,
    pub location: Option<Location>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    None,
    /// The two may be filled in with one value.
    Placeholder,
    LetterCase,
    /// One of the two is not set.
    Presence,
    Value,
}

impl Setting {
    pub fn of<T: ToString>(value: &Value<T>) -> Self {
        Self { value: value.written().map(T::to_string), object: None, location: Some(value.location().clone()) }
    }

    pub fn of_field(field: &Field<'_>) -> Self {
        let value = Some(field.text()).filter(|text| !text.is_empty()).map(String::from);
        Self { value, object: None, location: Some(field.location()) }
    }

    pub fn of_link(link: Option<&Link>) -> Self {
        Self {
            value: link.and_then(|link| link.id.written()).map(ArmId::to_string),
            object: link.and_then(|link| link.object.clone()),
            location: link.map(|link| link.location.clone()),
        }
    }

    /// With the value that the service takes if it is not set.
    pub fn or(self, default: &str) -> Self {
        Self { value: self.value.or_else(|| Some(default.into())), ..self }
    }

    pub fn text(&self) -> Option<String> {
        self.value.clone().or_else(|| self.object.as_ref().map(Key::to_string))
    }

    pub fn difference(&self, other: &Self) -> Difference {
        let is_resolved = self.value.is_some() && other.value.is_some();
        if !is_resolved && self.object.is_some() && self.object == other.object {
            return Difference::None;
        }
        match (self.text(), other.text()) {
            (None, None) => Difference::None,
            (Some(old), Some(new)) => {
                let [old, new] = in_known_subscription([old, new]);
                if old == new {
                    Difference::None
                } else if is_unfinished(&old) || is_unfinished(&new) {
                    Difference::Placeholder
                } else if old.to_lowercase() == new.to_lowercase() {
                    Difference::LetterCase
                } else {
                    Difference::Value
                }
            }
            _ => Difference::Presence,
        }
    }
}

/// If only one revision tells the subscription, it is taken to be the same in both.
fn in_known_subscription(texts: [String; 2]) -> [String; 2] {
    let mut ids = texts.iter().filter_map(|text| ArmId::parse(text));
    let known = ids.find_map(|id| id.subscription().filter(|it| *it != UNKNOWN_SUBSCRIPTION).map(String::from));
    texts.map(|text| text.replace(UNKNOWN_SUBSCRIPTION, known.as_deref().unwrap_or("unknown")))
}
