//! The clusters that `exclude` or `environments` keep out of the output. Whoever applies that has to know.

use std::collections::HashSet;

use super::coverage::holds_cluster;
use super::layout::Layout;
use super::plan::EnvironmentRole;
use crate::cluster;
use crate::krm::build_rules::LEFT_OUT;
use crate::krm::{Finding, Source};

/// A note on each cluster that `whole` has and `selected` lacks.
pub fn notes(selected: &Layout, whole: &Layout) -> Vec<Finding> {
    let names: HashSet<_> = selected.plans.iter().map(|plan| &plan.name).collect();
    let listed = selected.plans.iter().flat_map(|plan| &plan.inputs.texts).map(|text| text.source);
    let kept = selected.loose.iter().chain(&selected.unlisted).copied().chain(listed);
    let kept: HashSet<_> = kept.map(|source| &source.name).collect();

    let mut notes = Vec::new();
    for plan in
        whole.plans.iter().filter(|it| it.includers.is_empty() && !names.contains(&it.name) && holds_cluster(it))
    {
        let resources = plan.inputs.texts.iter().filter(|text| text.role == EnvironmentRole::Resource);
        let clusters: Vec<_> = resources.flat_map(|text| clusters_in(text.source)).collect();
        let clusters = if clusters.is_empty() { "its cluster".into() } else { clusters.join(", ") };
        let file = plan.inputs.texts.last().map(|text| &*text.source.name);
        notes.push(note(&format!("the environment {}, with {clusters},", plan.name), file));
    }
    for source in whole.loose.iter().chain(&whole.unlisted).filter(|source| !kept.contains(&source.name)) {
        notes.extend(clusters_in(source).iter().map(|cluster| note(cluster, Some(&source.name))));
    }
    notes
}

fn clusters_in(source: &Source) -> Vec<String> {
    let items = source.readable_items().0;
    items
        .iter()
        .filter(|item| cluster::is_cluster(item))
        .map(|it| format!("the cluster {}", it.key().qualified_name()))
        .collect()
}

fn note(what: &str, file: Option<&str>) -> Finding {
    let problem = format!("`exclude` or `environments` leaves {what} out of the output");
    let fix = "if it was applied before, applying this output may delete what was made for it";
    Finding { file: file.map(String::from), ..Finding::new(&LEFT_OUT, problem, fix) }
}
