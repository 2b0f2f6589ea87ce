//! One fact about a cluster, with the place that it comes from.

use crate::krm::{Field, FieldState, Finding, Location, Parsed, Report};

/// A value that is known, a placeholder, missing or invalid. No stand-in ever takes the place of the last two.
#[derive(Clone, Debug)]
pub struct Value<T> {
    state: State<T>,
    location: Location,
}

#[derive(Clone, Debug)]
enum State<T> {
    Known(T),
    /// It holds a `${VAR}` that a later step fills in, so it can be written out but not compared.
    Placeholder(T),
    Missing(Box<Finding>),
    Invalid(Box<Finding>),
}

impl<T> Value<T> {
    /// What was parsed from `field`.
    pub fn read(field: &Field<'_>, parsed: Parsed<T>) -> Self {
        Self::new(field.location(), parsed)
    }

    pub fn new(location: Location, parsed: Parsed<T>) -> Self {
        let state = match parsed {
            Ok(value) if location.state() == FieldState::Placeholder => State::Placeholder(value),
            Ok(value) => State::Known(value),
            Err(finding) if finding.field_state == FieldState::Missing => State::Missing(finding),
            Err(finding) => State::Invalid(finding),
        };
        Self { state, location }
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The value, if it can be compared with another.
    pub fn known(&self) -> Option<&T> {
        match &self.state {
            State::Known(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it can be written out: known, or a placeholder.
    pub fn written(&self) -> Option<&T> {
        self.result().ok()
    }

    /// Why there is no value.
    pub fn fault(&self) -> Option<&Finding> {
        self.result().err()
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.state, State::Missing(_))
    }

    /// Whether the field holds a placeholder, be it one that can be written out or not.
    pub fn is_placeholder(&self) -> bool {
        self.location.state() == FieldState::Placeholder
    }

    pub fn parsed(&self) -> Parsed<&T> {
        self.result().map_err(|finding| finding.clone().into())
    }

    /// Like [`Self::written`], and puts on record why there is no value.
    pub fn need(&self, report: &mut Report) -> Option<&T> {
        self.result().map_err(|finding| report.add(finding.clone())).ok()
    }

    fn result(&self) -> Result<&T, &Finding> {
        match &self.state {
            State::Known(value) | State::Placeholder(value) => Ok(value),
            State::Missing(finding) | State::Invalid(finding) => Err(finding),
        }
    }

    /// A value that follows from this one, in the same state and at the same place.
    pub fn map<U>(&self, derive: impl FnOnce(&T) -> U) -> Value<U> {
        let state = match &self.state {
            State::Known(value) => State::Known(derive(value)),
            State::Placeholder(value) => State::Placeholder(derive(value)),
            State::Missing(finding) => State::Missing(finding.clone()),
            State::Invalid(finding) => State::Invalid(finding.clone()),
        };
        Value { state, location: self.location.clone() }
    }

    /// Like [`Self::map`], where the derivation can fail.
    pub fn and_then<U>(&self, derive: impl FnOnce(&T) -> Parsed<U>) -> Value<U> {
        Value::new(self.location.clone(), self.parsed().and_then(derive))
    }

    /// A value that follows from two. It has the state and the place of the less certain one.
    pub fn zip<U, V>(&self, other: &Value<U>, derive: impl FnOnce(&T, &U) -> V) -> Value<V> {
        match (self.result(), other.result()) {
            (Ok(first), Ok(second)) if other.known().is_some() => self.map(|_| derive(first, second)),
            (Ok(first), Ok(second)) => other.map(|_| derive(first, second)),
            (Err(finding), _) => Value::new(self.location.clone(), Err(finding.clone().into())),
            (_, Err(finding)) => Value::new(other.location.clone(), Err(finding.clone().into())),
        }
    }
}
