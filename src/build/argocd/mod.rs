//! Argo CD's Applications and ApplicationSets, as inputs for kustomize and helm.

pub mod application;
pub mod application_set;
mod build_environment;
mod directory;
mod generators;
mod helm;
mod kustomization;
mod parameters;
mod template;

pub use parameters::settings;

use super::data::Data;
use super::repository::Origin;
use crate::yaml::Value;

/// The repository that a source or a generator names, at the revision under `key`.
fn origin(source: &Value, key: &str) -> Origin {
    let revision = [source.get("tagPrefix").text(), source.get(key).text()].concat();
    Origin { name: source.get("repoURL").text().into(), is_bootstrap: false, revision }
}
