//! A stand-in for kustomize, for kustomizations that could not be built: it merges HostedClusters with their patches.
//!
//! It is not meant to grow. Whatever it cannot follow is a finding, and the cure is the real tool.

mod layers;
mod target;
mod walk;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::krm::rules::NOT_FOLLOWED;
use crate::krm::{Field, FieldState, Finding, Item, Key, Package, Report};
use layers::Layer;

/// What each merged cluster is made of, by the kustomization that it stands at and its name.
#[derive(Default)]
pub struct Overlays<'a> {
    layers: HashMap<(String, Key), Vec<Arc<Layer<'a>>>>,
}

impl<'a> Overlays<'a> {
    /// Replaces the bases and patches of HostedClusters in `package` by the clusters that they add up to.
    pub fn merge(package: &mut Package<'a>, report: &mut Report) -> Self {
        let (mut overlays, mut items, mut merged_ids) = (Self::default(), Vec::new(), HashSet::new());
        for stack in walk::clusters(package, report) {
            merged_ids.extend(stack.layers.iter().filter_map(|layer| layer.id));
            let Some(value) = layers::merged(&stack.layers, &stack.key, report) else { continue };
            let Some(mut item) = Item::generated(&value) else {
                let problem = "this cluster cannot be merged with its patches, so it was not checked";
                report.add(Finding::new(&NOT_FOLLOWED, problem, USE_KUSTOMIZE).about(&stack.layers[0].item));
                continue;
            };
            let base = stack.base_key();
            if *base != stack.key {
                item.header.former.push((base.namespace.clone(), base.name.clone()));
            }
            items.push(item.standing_at(&stack.home));
            overlays.layers.insert((stack.home, stack.key), stack.layers);
        }
        if !merged_ids.is_empty() {
            items.extend(package.ids().filter(|id| !merged_ids.contains(id)).map(|id| package.item(id).clone()));
            *package = Package::new(items);
        }
        overlays
    }

    /// Moves each finding about a merged cluster to the file that wrote its field.
    pub fn relocate(&self, findings: &mut [Finding]) {
        for finding in findings {
            let (Some(file), Some((key, _))) = (&finding.file, &finding.object) else { continue };
            if let Some(layers) = self.layers.get(&(file.clone(), key.clone())) {
                let place = layers::place_of(finding, layers);
                (finding.file, finding.position, finding.excerpt) = (place.file, place.position, place.excerpt);
            }
        }
    }
}

const USE_KUSTOMIZE: &str = "check it where kustomize can build it";

/// `what` completes "this ...".
fn not_followed(field: &Field<'_>, what: &str) -> Finding {
    let problem = format!("this {what}, so a HostedCluster may differ from what was checked");
    // A placeholder here does not make the finding moot.
    Finding { field_state: FieldState::Value, ..field.finding(&NOT_FOLLOWED, problem, USE_KUSTOMIZE) }
}
