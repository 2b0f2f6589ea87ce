//! Which environments `diff` need not build.
//!
//! One that is built alike in both revisions changes only through what another gives it, and bears on another only
//! through what it gives. So the others are built first, and their objects show whether these can stay unbuilt.

use std::collections::{HashMap, HashSet};

use super::Pair;
use super::moved::infra_id;
use crate::build::contents::{Contents, RawEnvironment};
use crate::build::coverage::Content;
use crate::build::data::Data;
use crate::build::layout::Layout;
use crate::build::plan::{EnvironmentRole, Plan, Text};
use crate::cluster::{self, HOSTED_CLUSTER};
use crate::config::{self, Spec, check};
use crate::intent::key_secret::SEALED_SECRET;
use crate::krm::{GROUP, Item, Kind, Source};

/// The objects of a control plane that say how its keys are kept and reached.
const CONTROL_PLANE_NAMES: [&str; 3] = ["kube-apiserver", "private-router", cluster::encryption::SECRET];
/// The keys of a config with which a cluster depends on objects of any name.
const FAR_REACHING_KEYS: [&str; 2] = ["workloads", "clientIDsFrom"];
/// The fields with which a cluster depends on a Secret even while that stays as it is.
const SECRET_FIELDS: [&str; 2] = ["spec.secretEncryption.aescbc", "spec.platform.azure.credentials"];

/// The names of the environments that are built alike, and that give the others nothing.
pub fn candidates(layouts: Pair<&Layout>) -> HashSet<String> {
    let base: HashMap<_, _> = layouts.base.plans.iter().map(|plan| (&plan.name, plan)).collect();
    let mut summaries = Summaries::default();
    let alike = layouts.head.plans.iter().filter(|plan| base.get(&plan.name).is_some_and(|old| is_alike(old, plan)));
    let mut names: HashSet<_> = alike.filter(|plan| !summaries.may_give(plan)).map(|plan| plan.name.clone()).collect();

    // Whether an included kustomization is deployed shows only in all that include it.
    for plan in layouts.both().into_iter().flat_map(|layout| &layout.plans).filter(|plan| !plan.includers.is_empty()) {
        let family = || plan.includers.iter().map(|it| &it.name).chain([&plan.name]);
        if !family().all(|name| names.contains(name)) {
            for name in family() {
                names.remove(name);
            }
        }
    }
    names
}

fn is_alike(old: &Plan, new: &Plan) -> bool {
    old.recipe.as_ref().is_ok_and(|recipe| new.recipe.as_ref().ok() == Some(recipe))
        && old.includers.is_empty() == new.includers.is_empty()
        && old.inputs.settings == new.inputs.settings
        && old.deployer() == new.deployer()
        && old.is_dropped == new.is_dropped
        && old.inputs.gaps.is_empty()
        && new.inputs.gaps.is_empty()
}

/// What the parsed content of a text may turn into.
#[derive(Clone, Copy)]
struct Summary {
    has_cluster: bool,
    has_config: bool,
    /// A patch may delete the cluster, and so free its configs for the others.
    deletes: bool,
    /// It has something that holds for any cluster or depends on any object, or a kind that is filled in.
    gives: bool,
}

/// Many overlays share a base, which is parsed once.
#[derive(Default)]
struct Summaries(HashMap<*const Source, Summary>);

impl Summaries {
    fn may_give(&mut self, plan: &Plan) -> bool {
        let mut summarise = |text: &Text| *self.0.entry(text.source).or_insert_with(|| Summary::of(text.source));
        let all: Vec<_> = plan.inputs.texts.iter().map(|text| (&text.role, summarise(text))).collect();
        let keeps_its_configs = all.iter().any(|(role, it)| **role == EnvironmentRole::Resource && it.has_cluster)
            && !all.iter().any(|(_, it)| it.deletes);
        plan.inputs.is_opaque || all.iter().any(|(_, it)| it.gives || it.has_config && !keeps_its_configs)
    }
}

impl Summary {
    fn of(source: &Source) -> Self {
        let content = Content::of_source(source);
        let scalars = content.scalars();
        let has_config = scalars.iter().any(|&(key, text)| key == "apiVersion" && text.starts_with(GROUP));
        let has_key = |keys: &[&str]| content.any(|path, _| path.last().is_some_and(|key| keys.contains(key)));
        let gives = |&(key, text): &(&str, &str)| match key {
            // An ARO HCP cluster depends on Azure objects of any name, which another environment may hold.
            "kind" if text != HOSTED_CLUSTER.name && cluster::is_kind(text) => true,
            "kind" => text == check::Spec::KIND || text.contains(['{', '$']),
            _ => CONTROL_PLANE_NAMES.contains(&text),
        };
        Self {
            has_cluster: content.documents.iter().any(|it| it.get("kind").text() == HOSTED_CLUSTER.name),
            has_config,
            deletes: has_key(&["$patch"]),
            gives: scalars.iter().any(gives) || has_config && has_key(&FAR_REACHING_KEYS),
        }
    }
}

/// Whether the comparison of `built` gives what that of all environments would.
pub fn suffice(built: Pair<&Contents>) -> bool {
    built.map(cluster_identities).is_same()
        && built.map(shared_objects).is_same()
        && !built.both().into_iter().any(looks_further)
}

fn objects(contents: &Contents) -> impl Iterator<Item = (&RawEnvironment, &Item<'static>)> {
    contents.parts.iter().flat_map(|part| part.items.iter().chain(&part.applied).map(move |item| (part, item)))
}

/// A cluster that comes, goes or moves may be, or be a copy of, any other.
fn cluster_identities(contents: &Contents) -> impl PartialEq + use<'_> {
    let clusters = objects(contents).filter(|(_, item)| cluster::is_cluster(item));
    Vec::from_iter(clusters.map(|(part, item)| (&part.name, part.deployment, item.key(), infra_id(item))))
}

fn shared_objects(contents: &Contents) -> impl PartialEq + use<'_> {
    let is_shared = |item: &Item<'_>| {
        config::is_config(item)
            || [Kind::NAMESPACE, Kind::SECRET, SEALED_SECRET].iter().any(|&kind| item.key().is(kind))
            || CONTROL_PLANE_NAMES.contains(&&*item.key().name)
    };
    let shared = objects(contents).filter(|(_, item)| is_shared(item));
    Vec::from_iter(shared.map(|(part, item)| (&part.name, part.deployment, Content::of_item(item))))
}

/// Whether something here depends on objects that the names and kinds above do not cover, or on which clusters there are.
fn looks_further(contents: &Contents) -> bool {
    let reaches_far = |item: &Item<'_>| {
        config::is_config(item) && FAR_REACHING_KEYS.iter().any(|key| item.open().at("spec").get(key).exists())
    };
    let needs_others = |(part, item): (&RawEnvironment, &Item<'_>)| {
        if cluster::is_cluster(item) {
            return !item.key().is(HOSTED_CLUSTER) || SECRET_FIELDS.iter().any(|path| item.open().at(path).exists());
        }
        reaches_far(item) || CONTROL_PLANE_NAMES.contains(&&*item.key().name) && part.clusters().next().is_none()
    };
    objects(contents).any(needs_others) || contents.given.iter().any(reaches_far)
}
