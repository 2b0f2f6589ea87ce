//! kustomize hands the fields of `helmCharts` to helm as arguments, unchecked. So each is held to its form first.

use std::collections::HashSet;

use super::references::strings_at;
use crate::build::arguments::Form;
use crate::build::data::Data;
use crate::build::known_fields::not_followed;
use crate::build::tools::{failure, foreign_code};
use crate::krm::Parsed;
use crate::yaml::Value;

const ARGUMENTS: [(&str, Form); 8] = [
    ("name", Form::ChartName),
    ("version", Form::Version),
    ("repo", Form::RepositoryUrl),
    ("releaseName", Form::Name),
    ("nameTemplate", Form::Name),
    ("namespace", Form::Name),
    ("apiVersions", Form::ApiVersion),
    ("kubeVersion", Form::Version),
];
/// Switches, values, and the files that the scan confines.
const OTHER_FIELDS: [&str; 9] = [
    "valuesFile",
    "additionalValuesFiles",
    "valuesInline",
    "valuesMerge",
    "includeCRDs",
    "skipHooks",
    "skipTests",
    "debug",
    "devel",
];

pub fn check(kustomization: &Value) -> Parsed<()> {
    // Helm lets this template read the environment.
    if strings_at(kustomization, "helmCharts.nameTemplate").iter().any(|template| template.contains("{{")) {
        return Err(foreign_code("the template in `nameTemplate`"));
    }
    for chart in kustomization.get("helmCharts").items() {
        refuse_twins(chart)?;
        for (key, _) in chart.entries() {
            if let Some((field, form)) = ARGUMENTS.iter().find(|(field, _)| field.eq_ignore_ascii_case(key)) {
                strings_at(chart, field).into_iter().try_for_each(|value| form.check(value).map(drop))?;
            } else if !OTHER_FIELDS.iter().any(|field| field.eq_ignore_ascii_case(key)) {
                return Err(not_followed(&format!("the field `helmCharts.{key:.100}`")).into());
            }
        }
    }
    refuse_twins(kustomization)?;
    refuse_twins(kustomization.get("helmGlobals"))
}

/// Of two keys that differ only in case, kustomize may take another than the scan does.
fn refuse_twins(mapping: &Value) -> Parsed<()> {
    let mut seen = HashSet::new();
    match mapping.entries().iter().find(|(key, _)| !seen.insert(key.to_ascii_lowercase())) {
        Some((key, _)) => Err(failure(format!("it has the key `{key:.100}` twice"), "keep one")),
        None => Ok(()),
    }
}

/// Helm is to read its settings and plugins from no folder that the input picks.
pub fn drop_config_home(kustomization: &mut Value) {
    if kustomization.get("helmGlobals").exists()
        && let Value::Mapping(globals) = kustomization.entry("helmGlobals")
    {
        globals.retain(|(key, _)| !key.eq_ignore_ascii_case("configHome"));
    }
}
