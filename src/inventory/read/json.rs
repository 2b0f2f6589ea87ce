//! Small helps for reading JSON of no fixed shape.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use serde_json::error::Category;

use crate::azure::ArmId;
use crate::yaml::{self, Node, Type};

pub const NOT_JSON: &str =
    "this is neither JSON nor YAML; run the command with `--output json`, and keep its stderr out of the file";

/// serde_json's own message may quote the input.
pub fn explained(error: &serde_json::Error) -> &'static str {
    match error.classify() {
        Category::Eof => "this JSON is cut short; run the command that wrote it again",
        _ => "this is not valid JSON; save the command's output unchanged, and keep its stderr out of the file",
    }
}

/// The string at `key`, unless it is empty.
pub fn text<'j>(object: &'j Json, key: &str) -> Option<&'j str> {
    object[key].as_str().filter(|text| !text.is_empty())
}

pub fn owned(object: &Json, key: &str) -> Option<String> {
    text(object, key).map(String::from)
}

pub fn id(object: &Json, key: &str) -> Option<ArmId> {
    ArmId::parse(text(object, key)?)
}

pub fn items<'j>(object: &'j Json, key: &str) -> impl Iterator<Item = &'j Json> + use<'j> {
    object[key].as_array().into_iter().flatten()
}

pub fn texts(object: &Json, key: &str) -> Vec<String> {
    items(object, key).filter_map(Json::as_str).map(String::from).collect()
}

pub fn tags(resource: &Json) -> BTreeMap<String, String> {
    let tags = resource["tags"].as_object().into_iter().flatten();
    tags.map(|(name, value)| (name.clone(), value.as_str().unwrap_or_default().into())).collect()
}

/// For `az --output yaml`. No reader looks at a number, so one stays text.
pub fn from_yaml(node: Node<'_>) -> Json {
    let text = node.text().unwrap_or_default();
    match node.kind() {
        Type::Null => Json::Null,
        Type::Sequence => node.items().map(from_yaml).collect(),
        Type::Mapping => node.named().map(|(key, value)| (key, from_yaml(value))).collect(),
        Type::Boolean => yaml::boolean(text).into(),
        Type::String | Type::Number => text.into(),
    }
}
