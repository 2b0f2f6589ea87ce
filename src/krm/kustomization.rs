//! The few keys of a kustomization that are read without kustomize.

use super::paths::normalized;
use super::{Field, Object};

/// Where `path` leads from the file of `kustomization`.
pub fn resolve(kustomization: &Object<'_>, path: &str) -> String {
    normalized(&format!("{}/../{path}", kustomization.item.file().unwrap_or_default()))
}

/// The entries of these lists, in turn.
fn listed<'t>(kustomization: &'t Object<'t>, keys: &'static [&'static str]) -> impl Iterator<Item = Field<'t>> {
    keys.iter().flat_map(|key| kustomization.at(key).items())
}

/// In the order in which kustomize applies them.
pub fn patches<'t>(kustomization: &'t Object<'t>) -> impl Iterator<Item = Field<'t>> {
    listed(kustomization, &["patchesStrategicMerge", "patches", "patchesJson6902"])
}
