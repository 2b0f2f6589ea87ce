//! `argocd`: `render` as a config management plugin runs it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Outcome, render};

const PARAMETERS: &str = "ARGOCD_APP_PARAMETERS";

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
}

/// An entry of the Application's `spec.source.plugin.parameters`.
#[derive(Deserialize)]
struct Parameter {
    name: String,
    string: Option<String>,
    array: Option<Vec<String>>,
    map: Option<serde_json::Map<String, Json>>,
}

pub(super) fn run(Arguments { paths }: Arguments) -> Result<Outcome> {
    // Argo CD leaves the variable out, or sets it to `null`, when there are no parameters.
    let text = std::env::var_os(PARAMETERS).filter(|text| !text.is_empty()).unwrap_or("null".into());
    let parameters: Option<Vec<Parameter>> =
        serde_json::from_slice(text.as_encoded_bytes()).ok().with_context(|| {
            format!("{PARAMETERS} is not a JSON list of parameters; check the Application's `plugin.parameters`")
        })?;
    let mut settings = Vec::new();
    for Parameter { name, string, array, map } in parameters.into_iter().flatten() {
        settings.extend(map.into_iter().flatten().map(|(key, value)| (format!("{name}.{key}"), value.into())));
        settings.extend(string.map(Json::from).or(array.map(Json::from)).map(|value| (name, value.into())));
    }
    render::run(&render::Arguments { paths, config: None, output_dir: None }, &settings)
}
