//! What may describe a cluster, and is not checked as one. Each is a note, whatever the change.

use std::collections::HashSet;
use std::path::Path;

use super::Content;
use super::clusters::holds_cluster;
use crate::build::contents::RawEnvironment;
use crate::build::plan::{EnvironmentRole, Plan};
use crate::cluster;
use crate::krm::build_rules::NOT_JUDGED;
use crate::krm::{Finding, Item, Source};

/// The other values files of each chart with a cluster, which nothing builds it with.
pub fn unused_values(plans: &[Plan]) -> Vec<&'static Source> {
    fn texts_of(plan: &Plan, role: EnvironmentRole) -> impl Iterator<Item = &'static Source> {
        plan.inputs.texts.iter().filter(move |text| text.role == role).map(|text| text.source)
    }
    let used: HashSet<_> =
        plans.iter().flat_map(|plan| texts_of(plan, EnvironmentRole::Settings)).map(|it| &it.name).collect();
    let mut unused = Vec::new();
    for plan in plans {
        let Some(folder) = plan.shown_folder.as_deref() else { continue };
        let is_unused = |source: &&Source| {
            let inner = Path::new(&source.name).strip_prefix(folder).unwrap_or(source.name.as_ref()).to_string_lossy();
            inner.starts_with("values")
                && [".yaml", ".yml"].iter().any(|it| inner.ends_with(it))
                && !used.contains(&source.name)
        };
        let own: Vec<_> = texts_of(plan, EnvironmentRole::Template).filter(is_unused).collect();
        if !own.is_empty() && holds_cluster(plan) {
            unused.extend(own);
        }
    }
    unused
}

pub fn of(plans: &[Plan], parts: &[RawEnvironment]) -> Vec<Finding> {
    let of_values = |source: &Source| {
        let problem = "nothing in the input builds the chart with these values, so they were not checked";
        let fix = "check the output of `helm template --values`, or leave the file out with `exclude`";
        Finding { file: Some(source.name.clone()), ..Finding::new(&NOT_JUDGED, problem, fix) }
    };
    let of_wrapper = |item: &Item<'_>| {
        let problem = format!("a cluster inside this {:.60} was not checked", item.key().kind);
        Finding::new(&NOT_JUDGED, problem, "check it as a manifest of its own").about(item)
    };
    let wrappers = parts.iter().flat_map(|part| &part.items).filter(|item| wraps_cluster(item));
    unused_values(plans).into_iter().map(of_values).chain(wrappers.map(of_wrapper)).collect()
}

/// As a Template, a ManifestWork or a Policy does.
fn wraps_cluster(item: &Item<'_>) -> bool {
    let holds_whole =
        |content: Content| content.holds_cluster() && content.any(|keys, _| keys.last() == Some(&"platform"));
    !item.key().kind.is_empty()
        && !cluster::is_kind(&item.key().kind)
        && !item.is_kustomization()
        && cluster::WORDS.iter().any(|word| item.mentions(word))
        && holds_whole(Content::of_item(item))
}
