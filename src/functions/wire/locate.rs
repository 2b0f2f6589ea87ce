//! Finds the Deployments of a cluster, from the headers alone.

use std::collections::HashMap;

use super::context::Context;
use super::rules::{ABSENT, MOVED, SIMILAR_NAME};
use crate::cluster::{self, COMPONENTS, Component, default_namespace};
use crate::config::wire::Workload;
use crate::intent::Intent;
use crate::krm::names::closest;
use crate::krm::{Finding, ItemId, Kind, Package, Report, Severity, pod};
use crate::wiring::ControlPlane;

/// A Deployment that is to get a component's identity.
pub(super) struct Placement<'s> {
    pub component: &'static Component,
    pub name: &'s str,
    /// The entry of `workloads` that asks for it.
    pub workload: Option<&'s Workload>,
    pub found: Option<ItemId>,
}

pub(super) struct Locator {
    /// The cluster that each control-plane namespace belongs to.
    clusters: HashMap<String, ItemId>,
    /// The Deployments that kustomize has changed, under each namespace and name that they have had.
    changed: HashMap<(String, String), Vec<ItemId>>,
    /// The Deployments of each namespace.
    deployments: HashMap<String, Vec<ItemId>>,
}

impl Locator {
    pub fn new(package: &Package<'_>, intents: &[Intent], report: &mut Report) -> Self {
        let mut clusters = HashMap::new();
        for intent in intents.iter().filter(|intent| intent.configs.management.is_some()) {
            let Some(namespace) = intent.control_plane_namespace.written() else { continue };
            if let Some(other) = clusters.insert(namespace.to_string(), intent.item) {
                let problem =
                    format!("{} has the same control-plane namespace, `{namespace}`", package.item(other).key());
                report.add(intent.name.location().finding(&cluster::rules::NAMESPACE, problem, "rename one of them"));
            }
        }
        let mut changed: HashMap<_, Vec<_>> = HashMap::new();
        let mut deployments: HashMap<_, Vec<_>> = HashMap::new();
        for id in package.of_kind(Kind::DEPLOYMENT) {
            let header = &package.item(id).header;
            deployments.entry(header.key.namespace.clone()).or_default().push(id);
            for (namespace, name) in &header.former {
                for namespace in [namespace, &header.key.namespace] {
                    changed.entry((namespace.clone(), name.clone())).or_default().push(id);
                }
            }
        }
        Self { clusters, changed, deployments }
    }

    /// Every Deployment that gains something, in the order of the components.
    pub fn placements<'s>(&self, cx: &mut Context<'s>, plane: &ControlPlane<'_>) -> Vec<Placement<'s>> {
        let mut all = Vec::new();
        for component in &COMPONENTS {
            if let Some(part) = plane.part(component.id) {
                let placements = placements_of(cx, component);
                if part.access.has_no_identity {
                    warn_of_unserved(cx, &placements);
                }
                all.extend(placements.into_iter().filter(|it| plane.changes_pod(part, it.workload)));
            } else if cx.intent.component(component.id).runs.written() == Some(&false)
                && cx.spec().workloads.iter().any(|workload| workload.role == component.id)
            {
                let placements = placements_of(cx, component);
                warn_of_unserved(cx, &placements);
            }
        }
        all
    }

    /// Reports a Deployment that is absent only because it is somewhere else in the input, or has another name.
    pub fn report_out_of_reach(&self, cx: &mut Context<'_>, placement: &Placement<'_>) {
        let name = placement.name;
        let (package, cluster) = (cx.package, cx.cluster());
        let former: Vec<_> =
            cluster.former.iter().map(|(namespace, name)| default_namespace(namespace, name)).collect();
        // kustomize records a missing namespace as `default`.
        let namespaces = former
            .iter()
            .map(String::as_str)
            .chain([cx.namespace, &cluster.key.namespace])
            .chain(cx.is_alone().then_some("default"));
        let changed =
            namespaces.filter_map(|namespace| self.changed.get(&(namespace.into(), name.into()))).flatten().copied();
        let left_behind = former.iter().flat_map(|namespace| package.all(&Kind::DEPLOYMENT.key(namespace, name)));
        let is_anothers = |namespace: &String| *namespace != cx.namespace && self.clusters.contains_key(namespace);
        let mut moved = changed.chain(left_behind).map(|id| package.item(id));
        if let Some(item) = moved.find(|item| !is_anothers(&item.key().namespace) && !item.header.partial) {
            let problem = format!(
                "a kustomization's `namespace:` or `namePrefix:` has moved this Deployment or its \
                 cluster, and {} looks for `{}/{name}`",
                cluster.key, cx.namespace
            );
            let fix = "move that setting to a parent overlay, or give the new names as `controlPlaneNamespace` \
                 and `workloads`";
            cx.report.add(item.open().at("metadata.name").finding(&MOVED, problem, fix));
        } else if let Some(id) = package.all(&Kind::DEPLOYMENT.key("", name)).next().filter(|_| !cx.is_alone()) {
            let problem = "this Deployment has no namespace, and several clusters are selected, so it is not wired";
            let fix = "give it its namespace";
            cx.report.add(Finding::new(&ABSENT, problem, fix).about(package.item(id)).with_severity(Severity::Warning));
        } else {
            self.warn_of_similar_names(cx, placement);
        }
    }

    fn warn_of_similar_names(&self, cx: &mut Context<'_>, placement: &Placement<'_>) {
        let (package, workloads) = (cx.package, &cx.spec().workloads);
        let has_role = |name: &str| {
            COMPONENTS.iter().any(|it| it.deployment == name) || workloads.iter().any(|it| *it.name == *name)
        };
        let namespaces = [cx.namespace].into_iter().chain(cx.is_alone().then_some(""));
        for &id in namespaces.filter_map(|namespace| self.deployments.get(namespace)).flatten() {
            let item = package.item(id);
            let name = &item.key().name;
            if item.header.partial || has_role(name) || !is_similar(name, placement.name) {
                continue;
            }
            let role = placement.component.key;
            let problem =
                format!("`{name:.100}` gets no identity, since the Deployment for {role} is `{}`", placement.name);
            let fix =
                format!("rename it, or name it in the config: `workloads: [{{role: {role}, name: {name:.100}}}]`");
            cx.report.add(item.open().at("metadata.name").finding(&SIMILAR_NAME, problem, fix));
        }
    }
}

/// `name` misspells `wanted`, or has words around it. HyperShift's prefixes may be left out.
fn is_similar(name: &str, wanted: &str) -> bool {
    let core = wanted.trim_start_matches("azure-").trim_start_matches("cluster-");
    format!("-{name}-").contains(&format!("-{core}-")) || closest(name, [wanted, core]).is_some()
}

/// HyperShift's Deployment for `component`, and those that `workloads` gives its role. With any of the latter,
/// the former is wired if it is there and not missed if it is not.
fn placements_of<'s>(cx: &mut Context<'s>, component: &'static Component) -> Vec<Placement<'s>> {
    let mut placements = Vec::new();
    for workload in cx.spec().workloads.iter().filter(|workload| workload.role == component.id) {
        let found = find(cx, &workload.name);
        placements.push(Placement { component, name: &workload.name, workload: Some(workload), found });
    }
    let (name, found) = (component.deployment, find(cx, component.deployment));
    let is_named = placements.iter().any(|placement| placement.name == name);
    if placements.is_empty() || found.is_some() && !is_named {
        placements.insert(0, Placement { component, name, workload: None, found });
    }
    placements
}

fn warn_of_unserved(cx: &mut Context<'_>, placements: &[Placement<'_>]) {
    for placement in placements.iter().filter(|it| it.found.is_some() && it.workload.is_some()) {
        let (cluster, role) = (&cx.cluster().key, placement.component.key);
        let problem = format!("{cluster} does not use the role {role}, so `{}` gets no identity", placement.name);
        let fix = "choose another role, or switch that one on";
        cx.report.add(cx.config.finding("workloads", &ABSENT, problem, fix).with_severity(Severity::Warning));
    }
}

/// A partial is output, not a Deployment to wire.
fn find(cx: &mut Context<'_>, name: &str) -> Option<ItemId> {
    let package = cx.package;
    let is_whole = |&id: &ItemId| !(package.item(id).header.partial && pod::is_partial(&package.item(id).open()));
    let in_namespace =
        |namespace| package.all(&Kind::DEPLOYMENT.key(namespace, name)).filter(is_whole).collect::<Vec<_>>();
    let mut found = in_namespace(cx.namespace);
    if found.is_empty() && cx.is_alone() {
        found = in_namespace("");
    }
    if let [first, second, ..] = found[..] {
        cx.report.add(package.duplicate(first, second));
    }
    found.first().copied()
}

/// A cluster that is only local config keeps its real name elsewhere, so names derived from a new one are wrong.
pub(super) fn warn_of_renamed_cluster(cx: &mut Context<'_>) {
    let header = cx.cluster();
    let Some((namespace, name)) = header.former.first().filter(|_| header.local_config) else { return };
    let is_moved =
        *namespace != header.key.namespace && namespace != "default" && cx.spec().control_plane_namespace.is_none();
    if is_moved || *name != header.key.name {
        let problem = format!(
            "a kustomization has renamed this cluster from {namespace}/{name}, and the generated \
                 names follow the new one"
        );
        let fix = "if the real cluster keeps the old one, move `namespace:` and `namePrefix:` to a parent overlay";
        cx.report.add(cx.intent.name.location().finding(&MOVED, problem, fix).with_severity(Severity::Warning));
    }
}
