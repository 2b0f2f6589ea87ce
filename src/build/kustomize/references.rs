//! The places in which a kustomization, or the config of a built-in plugin, names a file or a folder.

use std::path::Path;

use percent_encoding::percent_decode_str;

use crate::build::arguments::Form;
use crate::build::data::Data;
use crate::build::tools::{failure, foreign_code};
use crate::krm::{Finding, GROUP, Parsed};
use crate::yaml::Value;

pub const PLUGIN_LISTS: [&str; 3] = ["generators", "transformers", "validators"];

/// kustomize reads keys in any case. These are the ones that are looked up here.
const KEYS: [&str; 20] = [
    "apiVersion",
    "bases",
    "components",
    "configMapGenerator",
    "configurations",
    "crds",
    "generators",
    "helmCharts",
    "helmGlobals",
    "kind",
    "namePrefix",
    "nameSuffix",
    "namespace",
    "patches",
    "patchesJson6902",
    "patchesStrategicMerge",
    "resources",
    "secretGenerator",
    "transformers",
    "validators",
];

/// Paths to strings that name a file, through any lists on the way. Those without a dot serve built-in plugins too.
const FILE_FIELDS: [&str; 21] = [
    "configurations",
    "crds",
    "openapi.path",
    "configMapGenerator.env",
    "configMapGenerator.envs",
    "configMapGenerator.files",
    "secretGenerator.env",
    "secretGenerator.envs",
    "secretGenerator.files",
    "helmCharts.valuesFile",
    "helmCharts.additionalValuesFiles",
    "patchesStrategicMerge",
    "patches.path",
    "patchesJson6902.path",
    "replacements.path",
    "env",
    "envs",
    "files",
    "path",
    "paths",
    "targetFilePath",
];

/// What a transformer, generator or validator is.
#[derive(PartialEq, Eq)]
pub enum Plugin {
    BuiltIn,
    Own,
    Foreign,
}

/// Spells the keys of `kustomization` as its documentation does, and moves `bases` to `resources` as kustomize does.
pub fn normalize(kustomization: &mut Value) {
    if let Value::Mapping(entries) = kustomization {
        for (key, _) in entries {
            if let Some(known) = KEYS.iter().find(|known| known.eq_ignore_ascii_case(key)) {
                *key = (*known).into();
            }
        }
    }
    let bases = kustomization.get("bases").items().to_vec();
    kustomization.remove("bases");
    kustomization.append("resources", bases);
}

/// Whether it does no more than list resources.
pub fn only_lists(kustomization: &Value) -> bool {
    let is_inert = |key: &str| matches!(key, "apiVersion" | "kind" | "metadata" | "resources" | "configurations");
    kustomization.entries().iter().all(|(key, value)| is_inert(key) || value.is_blank())
}

/// Those of [`FILE_FIELDS`] that may hold a patch itself.
const INLINE_FIELDS: [&str; 2] = ["patchesStrategicMerge", "paths"];

/// The files that `config` names, other than resources, components and plugins.
pub fn files(config: &Value) -> Vec<&str> {
    let mut files = Vec::new();
    for field in FILE_FIELDS {
        let is_file = |entry: &&str| !(INLINE_FIELDS.contains(&field) && is_inline(entry));
        for entry in strings_at(config, field).into_iter().filter(is_file) {
            // A generator's file may be given as `key=path`.
            let keyed = entry.split_once('=').filter(|_| field.ends_with("files"));
            files.push(keyed.map_or(entry, |(_, path)| path));
        }
    }
    files
}

/// kustomize takes an inline entry that it cannot read for a path, so none may lead from `folder` out of the copy.
pub fn refuse_climbing(config: &Value, folder: &Path) -> Parsed<()> {
    let entries = INLINE_FIELDS.iter().chain(&PLUGIN_LISTS).flat_map(|field| strings_at(config, field));
    let climbs = |entry: &str| {
        let path = path_clean::clean(entry);
        path.has_root() || path.iter().filter(|name| *name == "..").count() >= folder.ancestors().count()
    };
    if entries.filter(|entry| is_inline(entry)).any(climbs) {
        return Err(failure("an inline entry can be read as a path outside the repository", "put it into a file"));
    }
    Ok(())
}

/// Refuses a remote entry of which git would take a part for a flag, or that names a folder of this machine.
pub fn check_remote(entry: &str) -> Parsed<()> {
    let url = entry.to_ascii_lowercase();
    let url = url.trim_start_matches("git::");
    let is_fetched = url.split_once("://").is_none_or(|(scheme, _)| ["https", "http", "ssh"].contains(&scheme));
    if !is_fetched || url.starts_with('-') {
        return Err(failure("a remote entry is not an https, http or ssh URL", "correct it"));
    }
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let query = entry.split_once('?').map_or("", |(_, query)| query);
    for (key, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        if ["ref", "version"].contains(&decoded(key).as_str()) {
            Form::GitRevision.check(&decoded(value))?;
        }
    }
    Ok(())
}

pub fn strings_at<'v>(value: &'v Value, path: &str) -> Vec<&'v str> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        Value::Sequence(items) => items.iter().flat_map(|item| strings_at(item, path)).collect(),
        Value::Mapping(entries) => {
            let named = entries.iter().filter(|(name, _)| name.eq_ignore_ascii_case(key));
            named.flat_map(|(_, value)| strings_at(value, rest)).collect()
        }
        _ if path.is_empty() && !value.text().is_empty() => vec![value.text()],
        _ => Vec::new(),
    }
}

/// Whether an entry is YAML itself, and not the name of a file.
pub fn is_inline(entry: &str) -> bool {
    entry.contains('\n') || entry.trim_start().starts_with('{')
}

/// Whether kustomize would take `entry` for something to fetch, even if a local file had that name.
pub fn is_remote(entry: &str) -> bool {
    let entry = entry.to_ascii_lowercase();
    let first = entry.split('/').next().unwrap_or_default();
    let is_scp_style = first.contains('@') && !first.starts_with('.') && entry.len() > first.len();
    entry.contains("://") || entry.starts_with("git::") || first.starts_with("github.com") || is_scp_style
}

/// Whether `entry` is the URL of a project's release manifest or CRDs, which hold none of the user's own objects.
pub fn is_published_manifest(entry: &str) -> bool {
    let names_crds = entry.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == "crd" || word == "crds");
    entry.starts_with("https://")
        && (entry.ends_with(".yaml") || entry.ends_with(".yml"))
        && (names_crds || entry.contains("/releases/"))
}

pub fn plugin(config: &Value) -> Plugin {
    let function = config.at("metadata.annotations").get("config.kubernetes.io/function").text();
    let (api_version, kind) = (config.get("apiVersion").text(), config.get("kind").text());
    if api_version.starts_with(GROUP) || kind == "ConfigMap" && function.contains("hcp-identity") {
        Plugin::Own
    } else if api_version == "builtin" && kind != "HelmChartInflationGenerator" {
        Plugin::BuiltIn
    } else {
        Plugin::Foreign
    }
}

pub fn foreign(config: &Value) -> Box<Finding> {
    foreign_code(&format!("the function or plugin `{:.60}`", config.get("kind").text()))
}

/// Refuses what would have kustomize read more than the scan sees.
pub fn refuse_the_unforeseen(config: &Value) -> Parsed<()> {
    if config.entries().iter().any(|(key, _)| key.eq_ignore_ascii_case("helmChartInflationGenerator")) {
        return Err(failure("`helmChartInflationGenerator` is not built", "run `kustomize edit fix`"));
    }
    super::helm_charts::check(config)?;
    if has_folded_key(config) {
        return Err(failure("a key has a letter that kustomize takes for another", "write it in ASCII"));
    }
    Ok(())
}

/// Go matches the long s and the Kelvin sign with `s` and `k`.
fn has_folded_key(value: &Value) -> bool {
    let is_folded = |(key, value): &(String, Value)| key.contains(['\u{17f}', '\u{212a}']) || has_folded_key(value);
    value.entries().iter().any(is_folded) || value.items().iter().any(has_folded_key)
}
