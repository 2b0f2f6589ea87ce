//! A HelmRelease: its chart, its values in Flux's order, and the patches that follow.

use sha2::{Digest, Sha256};

use super::source::{self, Place};
use super::values::Values;
use super::{add_common_metadata, add_patches, referenced_data};
use crate::build::chart::{MAX_NAME_LENGTH, Release};
use crate::build::data::{self, Data};
use crate::build::deployer::Context;
use crate::build::known_fields::{HELM_CHART, HELM_RELEASE, not_followed};
use crate::build::packed;
use crate::build::plan::Inputs;
use crate::build::recipe::Recipe;
use crate::build::repository::{elsewhere, within_root};
use crate::build::tools::failure;
use crate::krm::Parsed;
use crate::yaml::Value;

pub fn recipe(context: &Context<'_>, inputs: &mut Inputs) -> Parsed<Recipe> {
    let spec = context.object.get("spec");
    inputs.gaps.extend(HELM_RELEASE.check(spec, "spec"));
    if spec.at("upgrade.preserveValues").is_true() {
        inputs.gaps.push(not_followed("`upgrade.preserveValues`, which keeps the last release's values,"));
    }
    if spec.get("postRenderStrategy").text() == "nohooks" && !spec.get("postRenderers").is_blank() {
        inputs.gaps.push(not_followed("`postRenderStrategy: nohooks`"));
    }
    let mut release = chart(context, spec, inputs)?;
    let (values, integers) = values(context, spec, inputs)?.finish();
    release.values(&values);
    integers.iter().for_each(|assignment| release.set("set", assignment));
    if spec.at("install.crds").text() != "Skip" && !spec.at("install.skipCRDs").is_true() {
        release.switch("include-crds");
    }
    if ["install", "upgrade"].iter().any(|action| spec.get(action).get("disableSchemaValidation").is_true()) {
        release.switch("skip-schema-validation");
    }

    let (name, target) = (context.object.at("metadata.name").text(), spec.get("targetNamespace").text());
    let default_name = if target.is_empty() { name.into() } else { format!("{target}-{name}") };
    let namespace = spec.get("targetNamespace").text_or(context.namespace());
    release.name(&shortened(spec.get("releaseName").text_or(&default_name)), namespace)?;

    let mut recipe = release.recipe();
    for renderer in spec.get("postRenderers").items() {
        let mut kustomization = data::mapping([]);
        add_patches(&mut kustomization, renderer.get("kustomize"));
        recipe = recipe.patched(kustomization)?;
    }
    let mut kustomization = data::mapping([]);
    add_common_metadata(&mut kustomization, spec);
    Ok(recipe.patched(kustomization)?.in_namespace(namespace))
}

fn values(context: &Context<'_>, spec: &Value, inputs: &mut Inputs) -> Parsed<Values> {
    let mut values = Values::new(spec.get("values"));
    for reference in spec.get("valuesFrom").items() {
        let Some(data) = referenced_data(context, reference, inputs) else { continue };
        let key = reference.get("valuesKey").text_or("values.yaml");
        match data.iter().rfind(|(name, _)| name == key) {
            Some((_, text)) => values.add(reference, text)?,
            None if reference.get("optional").is_true() => {}
            None => {
                let problem = format!("`{:.200}` has no key `{key:.200}`", reference.get("name").text());
                return Err(failure(problem, "correct `valuesKey`"));
            }
        }
    }
    Ok(values)
}

/// A name that is too long for Helm becomes its start, a hyphen and 12 digits of its hash.
fn shortened(name: &str) -> String {
    if name.len() <= MAX_NAME_LENGTH {
        return name.into();
    }
    let digits: String = Sha256::digest(name).iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    format!("{name:.40}-{digits}")
}

fn chart<'r>(context: &Context<'r>, spec: &Value, inputs: &mut Inputs) -> Parsed<Release<'r>> {
    let reference = spec.get("chartRef");
    match reference.get("kind").text() {
        "" => from_template(context, spec.at("chart.spec"), inputs),
        "ExternalArtifact" => local(&Place::of(context, reference, ".", inputs)?, inputs),
        kind => {
            let source = source::object(context, reference);
            if kind == "HelmChart" && source.exists() {
                inputs.gaps.extend(HELM_CHART.check(source.get("spec"), "HelmChart.spec"));
                let mut chart = source.get("spec").clone();
                chart.entry("sourceRef").set("namespace", source.at("metadata.namespace").clone());
                return from_template(context, &chart, inputs);
            }
            let version = source.at("spec.ref.semver").text_or(source.at("spec.ref.tag").text());
            Release::remote(context.repository, url_of(&source, reference)?, "", version)
        }
    }
}

/// `chart` is the `spec` of a HelmChart.
fn from_template<'r>(context: &Context<'r>, chart: &Value, inputs: &mut Inputs) -> Parsed<Release<'r>> {
    let (reference, name) = (chart.get("sourceRef"), chart.get("chart").text());
    let files = [chart.get("valuesFile")].into_iter().chain(chart.get("valuesFiles").items());
    let files: Vec<_> = files.map(Data::text).filter(|name| !name.is_empty()).collect();
    if reference.get("kind").text_or("HelmRepository") == "HelmRepository" {
        inputs.gaps.extend(files.first().map(|_| not_followed("`valuesFiles` of a remote chart")));
        let source = source::object(context, reference);
        return Release::remote(context.repository, url_of(&source, reference)?, name, chart.get("version").text());
    }
    let place = Place::of(context, reference, name, inputs)?;
    let mut release = local(&place, inputs)?;
    for name in files {
        match place.repository.file(&place.root, &within_root(name).to_string_lossy()) {
            Err(_) if chart.get("ignoreMissingValuesFiles").is_true() => {}
            file => {
                release.drop_own_values();
                release.values_file(&file?, inputs)?;
            }
        }
    }
    Ok(release)
}

fn local<'r>(place: &Place<'r>, inputs: &mut Inputs) -> Parsed<Release<'r>> {
    let path = within_root(&place.path);
    if packed::is_packed(&path) {
        let file = place.repository.file(&place.root, &path.to_string_lossy())?;
        inputs.folder = Some(file.clone());
        return Release::packed(&place.repository, &file, inputs);
    }
    let folder = place.folder()?;
    inputs.folder = Some(folder.clone());
    Release::local(&place.repository, &folder, inputs)
}

fn url_of<'v>(source: &'v Value, reference: &Value) -> Parsed<&'v str> {
    let name = || format!("the {} `{}`", reference.get("kind").text_or("source"), reference.get("name").text());
    source.at("spec.url").as_str().ok_or_else(|| elsewhere(&name(), ""))
}
