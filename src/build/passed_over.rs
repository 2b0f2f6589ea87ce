//! What may describe a cluster, and is not judged as one. Each is a note, and a warning in a change that touches it.

use std::collections::{HashMap, HashSet};

use super::contents::{Contents, Part};
use super::plan::{Plan, Role, mentions};
use super::selection::Selection;
use super::tree::Found;
use crate::cluster::HOSTED_CLUSTER;
use crate::functions::check::UNREADABLE;
use crate::krm::build_rules::NOT_JUDGED;
use crate::krm::names::closest;
use crate::krm::{Finding, Item, Severity, Source};
use crate::yaml::{self, Node};

pub struct PassedOver {
    pub finding: Finding,
    /// What is compared with the other revision.
    content: String,
}

/// The other values files of each chart that makes a cluster, and that nothing in the repository points at.
pub fn values_files(plans: &[Plan]) -> Vec<PassedOver> {
    fn texts_of(plan: &Plan, role: Role) -> impl Iterator<Item = &'static Source> {
        plan.inputs.texts.iter().filter(move |text| text.role == role).map(|text| text.source)
    }
    let is_lone = |plan: &&Plan| plan.deployment.is_none() && plan.inputs.may_mention(&[HOSTED_CLUSTER.name]);
    let mut found = Vec::new();
    for plan in plans.iter().filter(is_lone) {
        let Some(folder) = plan.shown_folder.as_deref() else { continue };
        for source in texts_of(plan, Role::Template) {
            let inner = source.name.strip_prefix(folder).filter(|_| folder != ".").unwrap_or(&source.name);
            let inner = inner.trim_start_matches(['/', '\\']);
            let is_values = inner.starts_with("values") && [".yaml", ".yml"].iter().any(|it| inner.ends_with(it));
            let mut used = plans.iter().flat_map(|plan| texts_of(plan, Role::Settings));
            if is_values && !used.any(|used| std::ptr::eq(used, source)) {
                let problem = "nothing in the input builds the chart with these values, so they were not checked";
                let fix = "check the output of `helm template --values`, or leave the file out with `exclude`";
                let finding = Finding { file: Some(source.name.clone()), ..Finding::new(&NOT_JUDGED, problem, fix) };
                let content = super::data::document(&source.text).map(|values| yaml::to_document(&values));
                found.push(PassedOver { finding, content: content.unwrap_or_else(|_| source.text.clone()) });
            }
        }
    }
    found
}

/// The HostedClusters inside other objects, such as a Template, a ManifestWork or a Policy.
pub fn wrapped_clusters(parts: &[Part]) -> Vec<PassedOver> {
    let may_wrap = |item: &&Item<'_>| {
        let is_other_object = !item.key().kind.is_empty() && item.key().kind != HOSTED_CLUSTER.name;
        is_other_object
            && [HOSTED_CLUSTER.name, "platform"].iter().all(|word| item.mentions(word))
            && !item.is_kustomization()
    };
    let mut found = Vec::new();
    for item in parts.iter().flat_map(|part| &part.items).filter(may_wrap) {
        let mut content = String::new();
        item.open().root().node().into_iter().for_each(|root| write_clusters(root, &mut content));
        if !content.is_empty() {
            let problem = format!("a HostedCluster inside this {:.60} was not checked", item.key().kind);
            let finding = Finding::new(&NOT_JUDGED, problem, "check it as a manifest of its own").about(item);
            found.push(PassedOver { finding, content });
        }
    }
    found
}

fn write_clusters(node: Node<'_>, out: &mut String) {
    let is_on_azure = || node.get("spec").and_then(|spec| spec.get("platform")?.get("azure")).is_some();
    if node.str_at("kind") == Some(HOSTED_CLUSTER.name) && is_on_azure() {
        return out.push_str(&yaml::to_document(&node.to_value()));
    }
    node.items().chain(node.entries().map(|(_, value)| value)).for_each(|inner| write_clusters(inner, out));
}

/// A note on each file of the past with a cluster that only the present's `exclude` leaves out.
pub fn newly_excluded(files: &[Found], before: &Selection, now: &Selection) -> Vec<Finding> {
    let hidden = files.iter().filter(|file| now.excludes(&file.path) && !before.excludes(&file.path));
    let sources = hidden.filter_map(|file| file.source.as_ref().ok()).filter(|it| mentions(it, &[HOSTED_CLUSTER.name]));
    let note = |source: &&Source| {
        let problem = "this change adds the file to `exclude`, so what it does to the cluster there was not checked";
        Finding { file: Some(source.name.clone()), ..Finding::new(&NOT_JUDGED, problem, "review it by hand") }
    };
    sources.map(note).collect()
}

/// A warning on each environment with a cluster that the change points at another branch, tag or commit.
pub fn moved_sources(before: &[Plan], after: &[Plan]) -> Vec<Finding> {
    let with_cluster = before.iter().filter(|plan| plan.inputs.may_mention(&[HOSTED_CLUSTER.name]));
    let earlier: HashMap<_, _> = with_cluster.map(|plan| (&plan.name, &plan.inputs.revisions)).collect();
    let has_moved = |plan: &&Plan| earlier.get(&plan.name).is_some_and(|&old| *old != plan.inputs.revisions);
    let warning = |plan: &Plan| {
        let problem = format!("{} moves to another Git revision, and the two were not compared", plan.name);
        let fix = "check out the new one, and name the old one in `--previous-ref`";
        let file = plan.inputs.texts.last().map(|text| text.source.name.clone());
        Finding { file, severity: Severity::Warning, ..Finding::new(&NOT_JUDGED, problem, fix) }
    };
    after.iter().filter(has_moved).map(warning).collect()
}

/// Warns of each that is edited or gone, since it may have held a key or a cluster.
pub fn report_changes(before: &mut Contents, after: &Contents) {
    let kept: HashSet<_> = after.passed_over.iter().map(|it| &it.content).collect();
    let changed = before.passed_over.drain(..).filter(|it| !kept.contains(&it.content));
    before.report.extend(changed.map(|it| {
        let problem = format!("this is edited or removed, and {}", it.finding.problem);
        Finding { problem, severity: Severity::Warning, ..it.finding }
    }));
}

/// The finding for an object of the past that was meant as a HostedCluster, and lacked the right `kind` or group.
pub fn misspelt_cluster(item: &Item<'_>) -> Option<Finding> {
    let is_meant = match &*item.key().kind {
        "" => item.open().at("spec.platform.azure").exists(),
        kind => !item.key().is(HOSTED_CLUSTER) && closest(kind, [HOSTED_CLUSTER.name]).is_some(),
    };
    let problem = "the `kind` or `apiVersion` of this HostedCluster was wrong, so it looks new";
    let fix = "compare with the last revision that was applied";
    is_meant.then(|| Finding::new(&UNREADABLE, problem, fix).about(item))
}
