//! A place in the input, as owned data, so that a finding can point at it after its object is closed.

use std::ops::Range;
use std::sync::Arc;

use super::{FieldState, Finding, Interned, Item, Key, Rule};
use crate::yaml::{Excerpt, Position};

/// The object that a place lies in. All its places share it.
#[derive(Debug)]
pub(super) struct Origin {
    key: Key,
    api_version: Interned,
    file: Option<String>,
    /// The document's place in `file`, where a host gives it.
    index: Option<usize>,
    ignored_rules: Vec<String>,
}

impl Origin {
    /// An embedded object is known by its host, and the annotation of either silences a rule.
    pub fn of(own: &Item<'_>) -> Self {
        let item = own.outermost();
        let header = &item.header;
        Self {
            key: header.key.clone(),
            api_version: header.api_version.clone(),
            file: item.file().map(String::from),
            index: header.index.filter(|_| item.source.is_none() && item.file().is_some()),
            ignored_rules: header.ignored_rules().chain(own.header.ignored_rules()).map(String::from).collect(),
        }
    }
}

/// Shared, since every value that follows from a field has that field's place.
#[derive(Clone, Debug)]
pub struct Location(Arc<Place>);

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub origin: Arc<Origin>,
    /// `None` for the object as a whole.
    pub field: Option<Interned>,
    pub state: FieldState,
    pub position: Option<Position>,
    pub excerpt: Option<KeptExcerpt>,
}

/// An [`Excerpt`] in less memory, since each cluster has a hundred places.
#[derive(Clone, Debug)]
pub(super) struct KeptExcerpt {
    line: Interned,
    span: Range<u16>,
}

impl KeptExcerpt {
    pub fn of(Excerpt { line, span }: Excerpt) -> Option<Self> {
        Some(Self { line: line.as_str().into(), span: span.start.try_into().ok()?..span.end.try_into().ok()? })
    }

    fn to_excerpt(&self) -> Excerpt {
        Excerpt { line: self.line.to_string(), span: self.span.start.into()..self.span.end.into() }
    }
}

impl Location {
    pub(super) fn new(place: Place) -> Self {
        Self(place.into())
    }

    /// The item as a whole.
    pub fn of_item(item: &Item<'_>) -> Self {
        Self::new(Place {
            origin: Origin::of(item).into(),
            field: None,
            state: FieldState::Value,
            position: item.first_line().map(|line| Position { line, column: 1 }),
            excerpt: None,
        })
    }

    /// A field at a dotted path below this place, which is not written.
    pub fn absent_below(&self, path: &str) -> Self {
        let field = match &self.0.field {
            Some(parent) => format!("{parent}.{path}"),
            None => path.into(),
        };
        Self::new(Place { field: Some(field.as_str().into()), state: FieldState::Missing, ..Place::clone(&self.0) })
    }

    pub fn object(&self) -> &Key {
        &self.0.origin.key
    }

    pub fn file(&self) -> Option<&str> {
        self.0.origin.file.as_deref()
    }

    /// As in `spec.volumes[2].name`; empty for the object as a whole.
    pub fn field(&self) -> &str {
        self.0.field.as_deref().unwrap_or_default()
    }

    pub fn state(&self) -> FieldState {
        self.0.state
    }

    pub fn finding(&self, rule: &'static Rule, problem: impl Into<String>, fix: impl Into<String>) -> Finding {
        self.place(Finding::new(rule, problem, fix))
    }

    /// `finding`, moved to this place.
    pub fn place(&self, finding: Finding) -> Finding {
        let origin = &self.0.origin;
        Finding {
            object: Some((origin.key.clone(), origin.api_version.to_string())),
            field: self.0.field.as_deref().map(String::from),
            field_state: self.0.state,
            file: origin.file.clone(),
            index: origin.index,
            position: self.0.position,
            excerpt: self.0.excerpt.as_ref().map(KeptExcerpt::to_excerpt),
            ignored: origin.ignored_rules.iter().any(|id| id == finding.rule.id),
            ..finding
        }
    }
}
