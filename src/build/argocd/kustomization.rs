//! A source that kustomize builds. Its options edit the folder's kustomization, as `kustomize edit` does.

use std::path::Path;

use super::build_environment::BuildEnvironment;
use crate::build::arguments::Form;
use crate::build::chart;
use crate::build::data::{self, Data};
use crate::build::kustomize::Scan;
use crate::build::plan::Inputs;
use crate::build::recipe::Recipe;
use crate::build::repository::Repository;
use crate::build::tree::Kind;
use crate::krm::Parsed;
use crate::yaml::Value;

pub fn recipe(
    repository: &Repository<'_>,
    options: &Value,
    environment: &BuildEnvironment<'_>,
    folder: &Path,
    inputs: &mut Inputs,
) -> Parsed<Recipe> {
    let mut kustomization = Scan::read(repository, folder, inputs)?;
    for key in ["namePrefix", "nameSuffix", "namespace"].into_iter().filter(|key| !options.get(key).is_blank()) {
        kustomization.set(key, options.get(key).clone());
    }
    add_metadata(&mut kustomization, options, environment);
    let is_wanted = |component: &&Value| {
        let is_missing = || repository.tree.find(&folder.join(component.text()), Kind::Folder).is_none();
        let is_listed = kustomization.get("components").items().contains(component);
        !(is_listed || options.get("ignoreMissingComponents").is_true() && is_missing())
    };
    let components: Vec<_> = options.get("components").items().iter().filter(is_wanted).cloned().collect();
    kustomization.append("components", components);
    for key in ["patches", "replicas"] {
        kustomization.append(key, options.get(key).items().to_vec());
    }
    for text in options.get("images").items() {
        let image = image(&environment.fill_in(text.text()));
        *kustomization.named_item("images", image.get("name")) = image.clone();
    }
    let mut recipe = Scan::edited(repository, folder, kustomization, inputs)?;
    if let Recipe::Kustomize(recipe) = &mut recipe
        && recipe.has_charts
    {
        let api_versions = chart::api_versions(options.get("apiVersions"), &recipe.files)?;
        recipe.helm_flags.extend(api_versions.iter().map(|version| format!("--helm-api-versions={version}")));
        if !options.get("kubeVersion").is_blank() {
            let version = Form::Version.check(options.get("kubeVersion").text())?;
            recipe.helm_flags.push(format!("--helm-kube-version={version}"));
        }
    }
    Ok(recipe)
}

fn add_metadata(kustomization: &mut Value, options: &Value, environment: &BuildEnvironment<'_>) {
    let filled = |pairs: &Value| {
        let pair = |(key, value): &(String, Value)| (key.clone(), Value::String(environment.fill_in(value.text())));
        Value::Mapping(pairs.entries().iter().map(pair).collect())
    };
    let (labels, annotations) = (options.get("commonLabels"), options.get("commonAnnotations"));
    if !labels.is_blank() && options.get("labelWithoutSelector").is_true() {
        let in_templates = Value::Plain(options.get("labelIncludeTemplates").is_true().to_string());
        kustomization
            .append("labels", [data::mapping([("pairs", filled(labels)), ("includeTemplates", in_templates)])]);
    } else if !labels.is_blank() {
        kustomization.entry("commonLabels").merge(&filled(labels));
    }
    if !annotations.is_blank() {
        let is_filled = options.get("commonAnnotationsEnvsubst").is_true();
        kustomization.entry("commonAnnotations").merge(&if is_filled {
            filled(annotations)
        } else {
            annotations.clone()
        });
    }
}

/// An entry of a kustomization's `images`, for `[old=]new[:tag|@digest]`.
fn image(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let tagged = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map(|(name, tag)| (name, "newTag", tag));
    let pinned = new.split_once('@').map(|(name, digest)| (name, "digest", digest));
    let (name, key, version) = pinned.or(tagged).unwrap_or((new, "newTag", ""));
    data::mapping([("name", old.unwrap_or(name).into()), ("newName", name.into()), (key, version.into())])
}
