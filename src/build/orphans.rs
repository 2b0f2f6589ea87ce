//! What a change stops applying while its file stays. A Flux or Argo CD object then looks like a place to start from:
//!
//! ```text
//! fleet/kustomization.yaml   resources: [prod.yaml, test.yaml], and now [prod.yaml]
//! fleet/test.yaml            a Flux Kustomization, as it was
//! ```

use std::collections::HashSet;
use std::path::Path;

use super::layout::Layout;
use super::plan::{EnvironmentRole, Plan, mentions};
use super::tree::Tree;
use super::{chart, kustomize};
use crate::cluster;
use crate::config;
use crate::krm::{GROUP, Source};

pub fn find(before: &mut Layout, then: &Tree, after: &mut Layout, now: &Tree) {
    keep_lasting_bootstraps(before, after);
    mark_deployers(before, then, after, now);
    set_aside_dropped(before, then, after, now);
    drop_former_functions(before, then, after, now);
}

/// Leaves each deployer those of its bootstraps that both revisions have. Any other may only have been renamed.
fn keep_lasting_bootstraps(before: &mut Layout, after: &mut Layout) {
    let [old, new]: [HashSet<_>; 2] = [&before.plans, &after.plans]
        .map(|plans| plans.iter().filter_map(Plan::deployer).flat_map(|it| it.bootstraps.clone()).collect());
    for deployer in before.plans.iter_mut().chain(&mut after.plans).filter_map(Plan::deployer_mut) {
        deployer.bootstraps.retain(|folder| old.contains(folder) && new.contains(folder));
    }
}

/// Marks each plan of `after` that is reached from a file which something applied before, and nothing does now.
fn mark_deployers(before: &Layout, then: &Tree, after: &mut Layout, now: &Tree) {
    let starts: HashSet<_> =
        after.plans.iter().filter_map(|plan| Some(&plan.deployment.as_ref()?.start_file)).collect();
    let still_applied: HashSet<_> = after.plans.iter().flat_map(applied_files).collect();
    let free: HashSet<_> =
        starts.iter().filter(|it| !still_applied.contains(it.as_path())).map(|it| now.label(it)).collect();
    if free.is_empty() {
        return;
    }
    let names: HashSet<_> = after.plans.iter().map(|plan| &plan.name).collect();
    let mut dropped = HashSet::new();
    for plan in &before.plans {
        // A folder that loses its kustomization or its bootstrap is taken to be applied from outside.
        let is_top = plan.deployment.as_ref().is_none_or(|it| plan.inputs.files.contains(&it.start_file));
        let freed = plan.inputs.folder.as_ref().filter(|_| is_top && !names.contains(&plan.name));
        let files = applied_files(plan).filter(|file| !freed.is_some_and(|folder| file.starts_with(folder)));
        dropped.extend(files.map(|file| then.label(file)).filter(|label| free.contains(label)));
    }
    for deployment in after.plans.iter_mut().filter_map(|plan| plan.deployment.as_mut()) {
        deployment.deployer.is_orphan = dropped.contains(&now.label(&deployment.start_file));
    }
}

/// Keeps the objects that lose their deployer, such as the Secret with a key, from still being checked with a cluster.
/// What becomes of a cluster that does so is for the pairing to say.
fn set_aside_dropped(before: &Layout, then: &Tree, after: &mut Layout, now: &Tree) {
    let texts = before.plans.iter().filter(|plan| plan.deployment.is_some()).flat_map(|plan| &plan.inputs.texts);
    let deployed: HashSet<_> =
        texts.filter(|text| text.is_own()).map(|text| then.label_of_shown(&text.source.name)).collect();
    if deployed.is_empty() {
        return;
    }
    let was_deployed = |source: &Source| deployed.contains(&now.label_of_shown(&source.name));
    for plan in after.plans.iter_mut().filter(|plan| !plan.inputs.may_mention(&cluster::WORDS)) {
        plan.is_dropped = match plan.deployer() {
            Some(deployer) => deployer.is_orphan,
            None => plan.inputs.texts.last().is_some_and(|own| was_deployed(own.source)),
        };
    }
    let is_dropped = |source: &mut &Source| was_deployed(source) && !mentions(source, &cluster::WORDS);
    after.unlisted.extend(after.loose.extract_if(.., is_dropped));
}

/// Takes out each config that ran as a function of a kustomization, which is still there and no longer lists it.
/// As a loose file it would go on selecting its clusters.
fn drop_former_functions(before: &Layout, then: &Tree, after: &mut Layout, now: &Tree) {
    let names: HashSet<_> = after.plans.iter().map(|plan| &plan.name).collect();
    let texts = before.plans.iter().filter(|plan| names.contains(&plan.name)).flat_map(|plan| &plan.inputs.texts);
    let functions = texts.filter(|text| text.role == EnvironmentRole::Settings && mentions(text.source, &[GROUP]));
    let functions: HashSet<_> = functions.map(|text| then.label_of_shown(&text.source.name)).collect();
    let was_function = |source: &Source| {
        functions.contains(&now.label_of_shown(&source.name)) && source.readable_items().0.iter().all(config::is_config)
    };
    for sources in [&mut after.loose, &mut after.unlisted].into_iter().filter(|_| !functions.is_empty()) {
        sources.retain(|source| !was_function(source));
    }
}

/// The files of `plan`, less the one that makes it an environment by itself.
fn applied_files(plan: &Plan) -> impl Iterator<Item = &Path> {
    let is_its_own = |file: &Path| {
        plan.deployment.is_none()
            && file.parent() == plan.inputs.folder.as_deref()
            && kustomize::FILE_NAMES.iter().chain([&chart::FILE_NAME]).any(|name| file.ends_with(name))
    };
    plan.inputs.files.iter().map(|file| &**file).filter(move |file| plan.includers.is_empty() && !is_its_own(file))
}
