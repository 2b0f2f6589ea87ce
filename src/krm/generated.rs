//! An object that a function makes whole.

use serde::Serialize;

use super::desired::covers;
use super::secret::{self, SecretData};
use super::{Field, Key, Kind, Object};
use crate::yaml::Value;

/// Keeps Argo CD, Flux and `kpt live` from deleting an object that leaves the output.
pub const NEVER_PRUNE: [(&str, &str); 3] = [
    ("argocd.argoproj.io/sync-options", "Prune=false,Delete=false"),
    ("kustomize.toolkit.fluxcd.io/prune", "Disabled"),
    ("cli-utils.sigs.k8s.io/on-remove", "keep"),
];

/// Argo CD applies lower waves first.
pub const SYNC_WAVE: &str = "argocd.argoproj.io/sync-wave";

/// The wave that `object` states.
pub fn sync_wave(object: &Object<'_>) -> Option<i64> {
    object.at("metadata.annotations").get(SYNC_WAVE).text().trim().parse().ok()
}

#[derive(Clone)]
pub struct Generated {
    pub key: Key,
    api_version: &'static str,
    /// The top-level fields after `metadata`.
    pub(super) content: Vec<(String, Value)>,
    annotations: Vec<(String, Value)>,
    /// Annotations for GitOps tools. An object that lacks them still matches.
    hints: Vec<(String, Value)>,
}

impl Generated {
    /// `content` is a struct of the top-level fields after `metadata`.
    pub fn new(kind: Kind, namespace: &str, name: &str, content: &impl Serialize) -> Self {
        Self::of_value(kind, namespace, name, Value::of(content))
    }

    pub fn of_value(kind: Kind, namespace: &str, name: &str, content: Value) -> Self {
        let content = if let Value::Mapping(fields) = content { fields } else { Vec::new() };
        let (key, api_version) = (kind.key(namespace, name), kind.api_version);
        Self { key, api_version, content, annotations: Vec::new(), hints: Vec::new() }
    }

    pub fn with_spec(kind: Kind, namespace: &str, name: &str, spec: &impl Serialize) -> Self {
        Self::of_value(kind, namespace, name, Value::Mapping(vec![("spec".into(), Value::of(spec))]))
    }

    /// Always `data`: server-side apply leaves a dropped key of `stringData` behind.
    pub fn secret(namespace: &str, name: &str, data: &SecretData) -> Self {
        Self::of_value(Kind::SECRET, namespace, name, Value::Mapping(vec![("data".into(), data.to_base64())]))
    }

    pub fn annotated(mut self, name: &str, value: &str) -> Self {
        self.annotations.push((name.into(), value.into()));
        self
    }

    /// A later hint replaces an earlier one of the same name.
    pub fn hinted(mut self, hints: &[(&str, &str)]) -> Self {
        self.hints.retain(|(own, _)| hints.iter().all(|(name, _)| name != own));
        self.hints.extend(hints.iter().map(|&(name, value)| (name.into(), value.into())));
        self
    }

    /// The data that a reader of this object depends on.
    pub fn substance(&self) -> impl Iterator<Item = &(String, Value)> {
        self.annotations.iter().chain(&self.content)
    }

    pub(super) fn all_annotations(&self) -> impl Iterator<Item = &(String, Value)> {
        self.annotations.iter().chain(&self.hints)
    }

    pub(super) fn api_version(&self) -> Value {
        self.api_version.into()
    }

    pub(super) fn into_value(self, more_annotations: Vec<(String, Value)>) -> Value {
        let annotations = self.annotations.into_iter().chain(self.hints).chain(more_annotations).collect();
        let mut metadata = vec![("name".into(), Value::String(self.key.name))];
        if !self.key.namespace.is_empty() {
            metadata.push(("namespace".into(), Value::String(self.key.namespace)));
        }
        metadata.push(("annotations".into(), Value::Mapping(annotations)));
        let head = [
            ("apiVersion", self.api_version.into()),
            ("kind", self.key.kind.as_str().into()),
            ("metadata", Value::Mapping(metadata)),
        ];
        Value::Mapping(head.into_iter().map(|(key, value)| (key.into(), value)).chain(self.content).collect())
    }

    /// The object as an entry of another, whose namespace it gets and whose record it is in.
    pub fn into_entry(self) -> Value {
        Self { key: Key { namespace: String::new(), ..self.key }, ..self }.into_value(Vec::new())
    }

    /// The whole object, without the annotations that are only hints.
    pub fn to_json(&self) -> serde_json::Value {
        Self { hints: Vec::new(), ..self.clone() }.into_value(Vec::new()).to_json()
    }

    /// The first field in which `existing` lacks what this object sets.
    pub fn first_difference<'t>(&'t self, existing: &'t Object<'t>) -> Option<Field<'t>> {
        if self.key.is(Kind::SECRET) {
            let mut data = self.content.iter().flat_map(|(_, data)| data.entries());
            let differs = |(key, value): &&(String, Value)| {
                secret::value(existing, key).map(|own| own.to_base64()).ok().as_ref() != Some(value)
            };
            return data.find(differs).map(|(key, _)| secret::field(existing, key));
        }
        let annotations = existing.at("metadata.annotations");
        difference(&annotations, &self.annotations).or_else(|| difference(&existing.root(), &self.content))
    }
}

fn difference<'t>(parent: &Field<'t>, wanted: &'t [(String, Value)]) -> Option<Field<'t>> {
    wanted.iter().find_map(|(key, value)| {
        let field = parent.get(key);
        match field.node() {
            Some(node) if covers(key, node, value) => None,
            _ => Some(difference(&field, value.entries()).unwrap_or(field)),
        }
    })
}
