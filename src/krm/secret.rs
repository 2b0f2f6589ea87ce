//! The data of Secrets, in types that cannot be printed by accident.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::rules::UNREADABLE_SECRET;
use super::{Field, Item, Kind, Object, Parsed};
use crate::yaml::{Node, Type, Value};

/// Has neither `Debug` nor `Display`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Confidential(Vec<u8>);

impl Confidential {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    /// The value as text; empty if it is binary.
    pub fn reveal(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }

    pub fn sha256(&self) -> [u8; 32] {
        Sha256::digest(&self.0).into()
    }

    pub fn to_base64(&self) -> Value {
        Value::String(STANDARD.encode(&self.0))
    }
}

#[derive(Clone, Default)]
pub struct SecretData(pub BTreeMap<String, Confidential>);

impl SecretData {
    pub fn with(mut self, key: &str, value: impl Into<Vec<u8>>) -> Self {
        self.0.insert(key.into(), Confidential::new(value));
        self
    }

    /// Every key of `secret`.
    pub fn of(secret: &Object<'_>) -> Parsed<Self> {
        let fields =
            ["data", "stringData"].into_iter().flat_map(|store| secret.at(store).entries().map(move |it| (store, it)));
        fields
            .map(|(store, (key, field))| Ok((key.into(), read(&field, store == "data")?)))
            .collect::<Parsed<_>>()
            .map(Self)
    }

    pub(super) fn to_base64(&self) -> Value {
        Value::Mapping(self.0.iter().map(|(key, value)| (key.clone(), value.to_base64())).collect())
    }
}

/// Whether `item` is a Secret, or has one inside it as a Template or a ManifestWork may.
pub fn is_held_by(item: &Item<'_>) -> bool {
    fn holds_one(node: Node<'_>) -> bool {
        let has_data = || node.get("data").or(node.get("stringData")).is_some();
        let is_secret = node.str_at("kind") == Some(Kind::SECRET.name) && has_data();
        is_secret || node.items().any(holds_one) || node.entries().any(|(_, value)| holds_one(value))
    }
    item.key().kind == Kind::SECRET.name
        || item.piece.text().contains(Kind::SECRET.name) && holds_one(item.open().tree.root())
}

/// A line that gives a value to a key with one of these endings may hold a secret. The key may stand inside a string.
const SECRET_KEYS: [&str; 12] = [
    "secret",
    "token",
    "password",
    "passphrase",
    "kubeconfig",
    "apikey",
    "api-key",
    "accountkey",
    "privatekey",
    "connectionstring",
    "-data",
    "&sig",
];

/// Whether the text of `line` looks as if it held a secret. `pointed_at` is the key that a finding is about.
pub fn may_be_on(line: &str, pointed_at: &str) -> bool {
    assigns_a_secret(line, pointed_at) || has_url_with_password(line)
}

/// Any `value` may be a secret, but a rule that points at one knows what it is.
fn assigns_a_secret(line: &str, pointed_at: &str) -> bool {
    let is_secret = |key: &str| {
        SECRET_KEYS.iter().any(|ending| key.ends_with(ending)) || key.ends_with("value") && pointed_at != "value"
    };
    let line = line.to_ascii_lowercase();
    let mut assignments = line.match_indices([':', '=']).map(|(at, _)| (&line[..at], line[at + 1..].trim()));
    assignments.any(|(before, value)| {
        let key = before.trim_end_matches(['\\', '"', '\'', ' ']);
        !value.is_empty() && !value.starts_with('{') && is_secret(key)
    })
}

fn has_url_with_password(line: &str) -> bool {
    let mut authorities =
        line.match_indices('/').filter_map(|(at, _)| line[at..].strip_prefix("//")?.split('/').next());
    authorities.any(|authority| authority.contains('@'))
}

/// Decodes as Go does, which passes over line breaks.
pub fn from_base64(text: &str) -> Option<Confidential> {
    STANDARD.decode(text.replace(['\r', '\n'], "")).ok().map(Confidential)
}

/// Where `key` stands in `secret`. As on the API server, `stringData` wins.
pub fn field<'t>(secret: &'t Object<'t>, key: &'t str) -> Field<'t> {
    Some(secret.at("stringData").get(key)).filter(Field::exists).unwrap_or_else(|| secret.at("data").get(key))
}

pub fn value(secret: &Object<'_>, key: &str) -> Parsed<Confidential> {
    let field = field(secret, key);
    if !field.exists() {
        return field.fail(
            &UNREADABLE_SECRET,
            format!("this Secret has no key `{key}`"),
            "add it under `data` or `stringData`",
        );
    }
    read(&field, !secret.at("stringData").get(key).exists())
}

fn read(field: &Field<'_>, is_encoded: bool) -> Parsed<Confidential> {
    let text = field.text();
    if text.starts_with("ENC[") {
        let problem = "this value is encrypted with SOPS and cannot be read";
        let fix = "decrypt the Secret before the function runs";
        return field.fail(&UNREADABLE_SECRET, problem, fix);
    }
    if !matches!(field.kind(), Type::String | Type::Null) {
        return Err(field.type_mismatch(&UNREADABLE_SECRET, Type::String).into());
    }
    match is_encoded.then(|| from_base64(text)) {
        None => Ok(Confidential::new(text)),
        Some(Some(decoded)) => Ok(decoded),
        Some(None) => {
            field.fail(&UNREADABLE_SECRET, "this value is not base64", "encode it, or move it to `stringData`")
        }
    }
}
