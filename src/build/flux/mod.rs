//! Flux's Kustomizations and HelmReleases, as inputs for kustomize and helm.

mod artifact;
mod helm_release;
mod ignore;
mod kustomization;
mod source;
mod values;
mod variables;

pub use ignore::Ignore;
pub use variables::Variables;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::data::Data;
use super::deployer::Context;
use super::plan::{EnvironmentRole, Inputs, Text};
use super::recipe::Recipe;
use crate::krm::build_rules::UNKNOWN_VALUES;
use crate::krm::{Finding, Parsed, Severity};
use crate::yaml::{self, Value};

pub fn kustomization_recipe(context: &Context<'_>, inputs: &mut Inputs) -> Parsed<Recipe> {
    let recipe = kustomization::recipe(context, inputs);
    source::complete(context, inputs);
    recipe
}

pub fn helm_release_recipe(context: &Context<'_>, inputs: &mut Inputs) -> Parsed<Recipe> {
    let recipe = helm_release::recipe(context, inputs);
    source::complete(context, inputs);
    recipe
}

/// The keys and values of the ConfigMap or Secret that `reference` names. If it is not known, `inputs` says so.
fn referenced_data(context: &Context<'_>, reference: &Value, inputs: &mut Inputs) -> Option<Vec<(String, String)>> {
    let (kind, name) = (reference.get("kind").text(), reference.get("name").text());
    let found = context.find(kind, context.namespace(), name);
    let Some(found) = found.as_ref().filter(|found| !found.object.get("sops").exists()) else {
        let state = if found.is_some() { "is encrypted" } else { "is not in the input" };
        let problem = format!("the {kind:.20} `{name:.200}` {state}, so its values are left out");
        let gap = Finding::new(&UNKNOWN_VALUES, problem, "keep the keys and IDs of a cluster in plain files");
        let is_optional = reference.get("optional").is_true() && found.is_none();
        inputs.gaps.push(if is_optional { gap.with_severity(Severity::Info) } else { gap });
        return None;
    };
    let entries = |key| found.object.get(key).entries().iter().map(|(key, value)| (key.clone(), value.text().into()));
    let decoded = |(key, value): (String, String)| {
        let bytes = STANDARD.decode(value.split_whitespace().collect::<String>()).unwrap_or_default();
        (key, String::from_utf8_lossy(&bytes).into_owned())
    };
    let data: Vec<_> = match kind {
        "Secret" => entries("data").map(decoded).chain(entries("stringData")).collect(),
        _ => entries("data").collect(),
    };
    inputs.texts.extend(Text::naming(&found.texts, kind, name));
    // The files of a generator.
    let is_a_value =
        |text: &&Text| text.role == EnvironmentRole::Settings && data.iter().any(|(_, it)| *it == text.source.text);
    inputs.texts.extend(found.texts.iter().filter(is_a_value).cloned());
    Some(data)
}

/// Adds the patches and images of a Kustomization's `spec`, or of a post-renderer, to `kustomization`.
fn add_patches(kustomization: &mut Value, spec: &Value) {
    let as_text = |patch: &Value| Value::String(yaml::to_document(patch));
    kustomization.append("patches", spec.get("patches").items().to_vec());
    kustomization.append("patchesStrategicMerge", spec.get("patchesStrategicMerge").items().iter().map(as_text));
    for mut entry in spec.get("patchesJson6902").items().iter().cloned() {
        entry.set("patch", as_text(entry.get("patch")));
        kustomization.append("patchesJson6902", [entry]);
    }
    for image in spec.get("images").items() {
        let own = kustomization.named_item("images", image.get("name"));
        // A tag and a digest are replaced together.
        for keys in [&["newName"][..], &["newTag", "digest"]] {
            if keys.iter().any(|key| !image.get(key).is_blank()) {
                keys.iter().for_each(|key| own.set(key, image.get(key).text().into()));
            }
        }
    }
}

/// Adds the labels and annotations of `commonMetadata`. Flux puts them on each object, and not on its templates.
fn add_common_metadata(kustomization: &mut Value, spec: &Value) {
    for (key, kind) in [("labels", "LabelTransformer"), ("annotations", "AnnotationsTransformer")] {
        let pairs = spec.get("commonMetadata").get(key);
        if !pairs.entries().is_empty() {
            let mut transformer = Value::from(json!({
                "apiVersion": "builtin",
                "kind": kind,
                "metadata": {"name": format!("flux-common-{key}")},
                "fieldSpecs": [{"path": format!("metadata/{key}"), "create": true}],
            }));
            transformer.set(key, pairs.clone());
            kustomization.append("transformers", [Value::String(yaml::to_document(&transformer))]);
        }
    }
}
