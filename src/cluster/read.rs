//! Typed values from a cluster's fields. `wire`, `iam`, `explain` and `check` all read through here.

use super::rules::{INVALID_FIELD, MISSING_FIELD};
use crate::azure::ResourceId;
use crate::krm::format::Format;
use crate::krm::names::suggest;
use crate::krm::{Field, Parsed};
use crate::yaml::Type;

/// `expected` completes "must be ...".
pub(super) fn string<'t>(field: &Field<'t>, expected: &str) -> Parsed<&'t str> {
    match field.as_str() {
        Some(text) => Ok(text),
        None if field.exists() => Err(field.type_mismatch(&INVALID_FIELD, Type::String).into()),
        None => field.fail(&MISSING_FIELD, format!("`{}` is missing", field.name()), format!("set it to {expected}")),
    }
}

pub fn required<T: Format>(field: &Field<'_>) -> Parsed<T> {
    let malformed = || field.finding(&INVALID_FIELD, field.describe_refusal(), format!("it must be {}", T::EXPECTED));
    T::parse(string(field, T::EXPECTED)?).ok_or_else(|| malformed().into())
}

pub(super) fn optional<T: Format>(field: &Field<'_>) -> Parsed<Option<T>> {
    (!field.is_blank()).then(|| required(field)).transpose()
}

pub(super) fn one_of(field: &Field<'_>, choices: &[&'static str]) -> Parsed<&'static str> {
    if let Some(choice) = choices.iter().find(|choice| field.as_str() == Some(choice)) {
        return Ok(choice);
    }
    let text = string(field, &format!("one of `{}`", choices.join("`, `")))?;
    field.fail(&INVALID_FIELD, field.describe_refusal(), suggest(text, choices))
}

/// The choice, or `None` for a field that is absent or empty.
pub(super) fn maybe_one_of(field: &Field<'_>, choices: &[&'static str]) -> Parsed<Option<&'static str>> {
    (!field.is_blank()).then(|| one_of(field, choices)).transpose()
}

pub(super) fn resource_id(field: &Field<'_>, resource_type: &str) -> Parsed<ResourceId> {
    if let Some(id) = field.as_str().and_then(|text| ResourceId::parse(text, resource_type)) {
        return Ok(id);
    }
    let pattern = ResourceId::pattern(resource_type);
    string(field, &pattern)?;
    let problem = if field.is_placeholder() {
        format!("`{}` is a placeholder, and its parts are needed now", field.name())
    } else {
        field.describe_refusal()
    };
    field.fail(&INVALID_FIELD, problem, format!("it must have the form {pattern}"))
}
