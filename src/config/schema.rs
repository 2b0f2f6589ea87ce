//! A config's schema, generated from its struct, and the reader that holds a config to it.
//!
//! serde stops at the first fault and knows no lines. Walking the schema first finds every fault at its field, and
//! leaves serde only what it will accept.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value as Json, json};

use super::adopted::{Guid, IdentityId, Scope};
use super::iam::ServiceAccount;
use super::rules::{INVALID, MISSING, UNKNOWN_KEY};
use super::template::{GroupTemplate, IdentityNameTemplate, ScopeTemplate, VaultNameTemplate};
use super::{API_VERSION, Spec};
use crate::azure::roles::Role;
use crate::azure::{ClientId, Location, SubscriptionId, TenantId};
use crate::krm::format::{Format, Image, IpAddress, Label, Name, Url, Word};
use crate::krm::names::{closest, suggest};
use crate::krm::{Field, Report};
use crate::yaml::{self, Type};

/// A `format` of the schemas: its name, its test, and the words that complete "must be ...".
type Known = (&'static str, fn(&str) -> bool, &'static str);

const fn known<T: Format>() -> Known {
    (T::NAME, |text| T::parse(text).is_some(), T::EXPECTED)
}

const FORMATS: &[Known] = &[
    known::<ClientId>(),
    known::<GroupTemplate>(),
    known::<Guid>(),
    known::<IdentityId>(),
    known::<IdentityNameTemplate>(),
    known::<Image>(),
    known::<IpAddress>(),
    known::<Label>(),
    known::<Location>(),
    known::<Name>(),
    known::<Role>(),
    known::<Scope>(),
    known::<ScopeTemplate>(),
    known::<ServiceAccount>(),
    known::<SubscriptionId>(),
    known::<TenantId>(),
    known::<Url>(),
    known::<VaultNameTemplate>(),
    known::<Word>(),
];

/// The schema of a whole config, valid both as JSON Schema and as OpenAPI 3.
pub fn of<T: Spec>() -> Json {
    let settings =
        SchemaSettings::draft07().with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut spec = settings.into_generator().into_root_schema_for::<T>().to_value();
    tidy(&mut spec);
    let description = spec.as_object_mut().and_then(|spec| spec.shift_remove("description"));
    json!({
        "title": T::KIND,
        "description": description,
        "type": "object",
        "properties": {
            "apiVersion": {"type": "string", "enum": [API_VERSION]},
            "kind": {"type": "string", "enum": [T::KIND]},
            "metadata": {"type": "object"},
            "spec": spec,
            // kustomize leaves these in the config of a legacy plugin.
            "argsOneLiner": {"type": "string"},
            "argsFromFile": {"type": "string"},
        },
        "required": ["apiVersion", "kind"],
        "additionalProperties": false,
    })
}

/// Null is the same as absent, and OpenAPI has no list of types.
fn tidy(schema: &mut Json) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, value| keyword != "title" && !value.is_null());
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("type", value) if value.is_array() => *value = value[0].take(),
            ("enum", Json::Array(choices)) => choices.retain(Json::is_string),
            ("description", Json::String(text)) => *text = text.replace('\n', " "),
            ("properties", Json::Object(properties)) => properties.values_mut().for_each(tidy),
            ("items" | "additionalProperties", inner) => tidy(inner),
            _ => {}
        }
    }
}

/// The data of `field`, without whatever breaks `schema`.
pub fn read(field: &Field<'_>, schema: &Json, report: &mut Report) -> Option<Json> {
    let kind = match schema["type"].as_str()? {
        "object" => Type::Mapping,
        "array" => Type::Sequence,
        "boolean" => Type::Boolean,
        _ => Type::String,
    };
    // kustomize quotes `yes`, and a ConfigMap holds only strings.
    if let Some(boolean) = yaml::boolean(field.text()).filter(|_| kind == Type::Boolean) {
        return Some(boolean.into());
    }
    if field.kind() != kind {
        return report.take(Err(field.type_mismatch(&INVALID, kind).into()));
    }
    match kind {
        Type::Mapping => mapping(field, schema, report),
        Type::Sequence => Some(field.items().filter_map(|item| read(&item, &schema["items"], report)).collect()),
        _ => string(field, schema, report),
    }
}

fn strings(list: &Json) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str).collect()
}

fn string(field: &Field<'_>, schema: &Json, report: &mut Report) -> Option<Json> {
    let text = field.text();
    let choices = strings(&schema["enum"]);
    if !choices.is_empty() && !choices.contains(&text) {
        return report.take(field.fail(&INVALID, field.describe_refusal(), suggest(text, &choices)));
    }
    match FORMATS.iter().find(|(format, ..)| schema["format"] == *format) {
        Some((_, test, expected)) if !test(text) => {
            report.take(field.fail(&INVALID, field.describe_refusal(), format!("it must be {expected}")))
        }
        _ => Some(text.into()),
    }
}

fn mapping(field: &Field<'_>, schema: &Json, report: &mut Report) -> Option<Json> {
    let mut data = Map::new();
    for (key, child) in field.entries() {
        match schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]) {
            Json::Bool(false) => {
                report.add(child.finding(&UNKNOWN_KEY, format!("`{key:.60}` is not a known key"), fix(key, schema)))
            }
            inner if child.exists() => data.extend(read(&child, inner, report).map(|value| (key.to_owned(), value))),
            _ => {}
        }
    }
    let required = strings(&schema["required"]);
    for key in required.iter().filter(|key| !field.get(key).exists()) {
        report.add(field.get(key).finding(&MISSING, format!("`{key}` is required here"), "add it"));
    }
    required.iter().all(|key| data.contains_key(*key)).then_some(Json::Object(data))
}

fn keys(schema: &Json) -> impl Iterator<Item = (&str, &Json)> {
    schema["properties"].as_object().into_iter().flatten().map(|(key, inner)| (key.as_str(), inner))
}

/// A near miss here, or the same key one level down, where wrong indentation would have taken it from.
fn fix(key: &str, schema: &Json) -> String {
    let known: Vec<_> = keys(schema).map(|(name, _)| name).filter(|name| !name.starts_with("args")).collect();
    match keys(schema).find(|(_, inner)| inner["properties"].get(key).is_some()) {
        Some((parent, _)) if closest(key, known.iter().copied()).is_none() => format!("it belongs under `{parent}`"),
        _ => suggest(key, &known),
    }
}
