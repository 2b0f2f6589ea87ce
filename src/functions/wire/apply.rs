//! Plans one control plane, and hands the plan to the reconciler.

use serde_json::json;
use sha2::{Digest, Sha256};

use super::access::{Access, Delivery};
use super::context::Context;
use super::guard::{self, Guard};
use super::kms::{self, Keys};
use super::locate::{self, Locator, Placement};
use super::rules::{ABSENT, CONTAINER, ENCRYPTION, KUBECONFIG};
use super::spec::AbsentWorkloads;
use super::{msi, objects, pods};
use crate::cluster::{COMPONENTS, Role};
use crate::krm::pod::{self, PodAdditions};
use crate::krm::{Field, Generated, ItemId, Kind, NEVER_PRUNE, PARTIAL, Package, Parsed, Reconciler, Severity, Want};
use crate::yaml::{self, Value};

const CHECKSUM: &str = "hcp-identity.io/checksum";

/// A partial must be merged into the live Deployment, and must never take it along when it goes.
const PARTIAL_HINTS: [(&str, &str); 3] = [
    ("argocd.argoproj.io/sync-options", "ServerSideApply=true,Validate=false,Prune=false,Delete=false"),
    ("argocd.argoproj.io/compare-options", "IgnoreExtraneous"),
    ("kustomize.toolkit.fluxcd.io/ssa", "Merge"),
];

/// One component's part of the plan.
struct Part<'s> {
    access: Access,
    objects: Vec<Generated>,
    placements: Vec<Placement<'s>>,
}

struct Plan<'s> {
    parts: Vec<Part<'s>>,
    keys: Option<Keys>,
    guard: Guard,
}

/// The roles that one Deployment is given.
type Roles<'p> = Vec<(&'p Part<'p>, &'p Placement<'p>)>;

pub(super) fn wire_control_plane(
    cx: &mut Context<'_>,
    earlier: &Package<'_>,
    locator: &Locator,
    reconciler: &mut Reconciler<'_, '_>,
) {
    locate::warn_of_renamed_cluster(cx);
    let Some(plan) = Plan::new(cx, earlier, locator) else { return };
    let deployments = plan.deployments();
    let mut absent = Vec::new();
    for (name, roles) in &deployments {
        if let Some(id) = roles[0].1.found {
            plan.wire_in_place(cx, id, roles, reconciler);
            continue;
        }
        locator.report_out_of_reach(cx, name);
        // A partial cannot add arguments: `args` is replaced whole.
        if cx.spec().absent_workloads == AbsentWorkloads::Patch
            && roles.iter().all(|(part, _)| part.role() != Role::Kms)
        {
            reconciler.generate(plan.partial(cx, name, roles), cx.report);
        } else if cx.spec().absent_workloads != AbsentWorkloads::Patch {
            absent.push((*name, roles[0].1.workload.is_some()));
        }
    }
    report_absent(cx, &absent);
    let serves_keys =
        |id| plan.part(Role::Kms).is_some_and(|part| part.placements.iter().any(|it| it.found == Some(id)));
    for id in cx.package.owned_by(&cx.owner).into_iter().filter(|&id| !serves_keys(id)) {
        let item = cx.package.item(id);
        if item.key().is(Kind::DEPLOYMENT) && guard::has_our_sidecar(cx, item) {
            plan.guard.check_pod(cx, &item.open().at("spec.template.spec"));
        }
    }
    plan.parts.into_iter().flat_map(|part| part.objects).for_each(|object| reconciler.generate(object, cx.report));
}

fn report_absent(cx: &mut Context<'_>, absent: &[(&str, bool)]) {
    if absent.is_empty() {
        return;
    }
    let (severity, remedy) = match cx.spec().absent_workloads {
        AbsentWorkloads::Fail => (Severity::Error, "add them, or set `absentWorkloads` to `Skip` or `Patch`"),
        _ if absent.iter().any(|&(_, is_named)| is_named) => (Severity::Warning, "add them, or correct `workloads`"),
        _ => (Severity::Info, "that is as it should be if HyperShift's operator runs them"),
    };
    let names: Vec<_> = absent.iter().map(|&(name, _)| name).collect();
    let message = format!("the input has no Deployment {} in `{}` to wire; {remedy}", names.join(", "), cx.namespace);
    cx.report.add(cx.cluster.object.root().finding(&ABSENT, message).with_severity(severity));
}

impl Part<'_> {
    fn role(&self) -> Role {
        self.access.component.role
    }
}

impl<'s> Plan<'s> {
    /// `None` if it is not known whether the cluster uses KMS.
    fn new(cx: &mut Context<'s>, earlier: &Package<'_>, locator: &Locator) -> Option<Self> {
        let kms = cx.report.take(cx.cluster.kms());
        let mut parts = Vec::new();
        for component in &COMPONENTS {
            if cx.report.need(cx.cluster.runs(component))
                && (component.role != Role::Kms || matches!(kms, Some(Some(_))))
            {
                let access = Access::of(cx, component);
                let mut placements = locator.placements(cx, component);
                placements.retain(|it| {
                    access.changes_pod(cx)
                        || it.workload.is_some_and(|it| it.container.as_deref() != Some(component.container))
                });
                parts.push(Part { objects: objects::generate(cx, &access), access, placements });
            }
        }
        let (Some(kms), Some(part)) = (kms?, parts.iter_mut().find(|part| part.role() == Role::Kms)) else {
            return Some(Self { parts, keys: None, guard: Guard::new(cx, earlier, None) });
        };
        let keys = Keys::choose(cx, &kms)?;
        let has_api_server = part.placements.iter().any(|placement| placement.found.is_some());
        let guard = Guard::new(cx, earlier, has_api_server.then_some((&keys, &kms)));
        if has_api_server {
            part.objects.push(kms::config_secret(cx, &guard.providers));
        } else {
            let message = "kube-apiserver is not in the input, so HyperShift's operator owns encryption, and no encryption config is generated";
            cx.report.add(kms.field.finding(&ENCRYPTION, message));
        }
        Some(Self { parts, keys: Some(keys), guard })
    }

    fn part(&self, role: Role) -> Option<&Part<'s>> {
        self.parts.iter().find(|part| part.role() == role)
    }

    fn deployments(&self) -> Vec<(&str, Roles<'_>)> {
        let mut all: Roles<'_> =
            self.parts.iter().flat_map(|part| part.placements.iter().map(move |it| (part, it))).collect();
        all.sort_by_key(|(_, placement)| placement.name);
        all.chunk_by(|(_, a), (_, b)| a.name == b.name).map(|roles| (roles[0].1.name, roles.to_vec())).collect()
    }

    /// What one role adds to a pod, with the generated objects that the pod then reads.
    fn additions<'p>(
        &'p self,
        cx: &mut Context<'_>,
        part: &'p Part<'_>,
        placement: &Placement<'_>,
        container: &str,
    ) -> (PodAdditions, Vec<&'p Generated>) {
        // The ConfigMap is for the nodes.
        let mut reads: Vec<_> = part.objects.iter().filter(|object| !object.key.is(Kind::CONFIG_MAP)).collect();
        let mut additions = match &self.keys {
            Some(keys) if part.role() == Role::Kms => kms::for_api_server(cx, &part.access, keys, placement),
            _ => pods::additions(cx, &part.access, placement, container),
        };
        if let Some(kms) = self.part(Role::Kms).filter(|_| part.role() == Role::ControlPlaneOperator) {
            kms::for_operator(&kms.access, &mut additions);
            reads.extend(kms.objects.iter().filter(|object| object.key.name == kms.access.component.class));
        }
        (additions, reads)
    }

    /// The want on a Deployment. `spec` is its pod spec, unless it is to be a partial.
    fn want(&self, cx: &mut Context<'_>, roles: &Roles<'_>, spec: Option<&Field<'_>>) -> Want {
        let (mut on_pod, mut reads) = (Want::NOTHING, Vec::new());
        for &(part, placement) in roles {
            let named = placement.workload.and_then(|workload| workload.container.as_deref());
            let main = match spec.map(|spec| main_container(cx, spec, part, placement)).transpose() {
                Ok(main) => main,
                Err(finding) => {
                    cx.report.add(*finding);
                    continue;
                }
            };
            let container =
                main.as_ref().map_or(named.unwrap_or(part.access.component.container), |main| main.get("name").text());
            let (additions, read) = self.additions(cx, part, placement, container);
            if let Some((spec, main)) = spec.zip(main.as_ref()) {
                self.check_pod(cx, part, &additions, spec, main);
            }
            if additions.is_empty() {
                continue;
            }
            reads.extend(read);
            if let Err(place) = on_pod.absorb(additions.to_want(container, spec)) {
                let message = format!(
                    "two roles need different `{place}` in the Deployment `{}`; give each a Deployment of its own",
                    placement.name
                );
                cx.report.add(cx.config.finding("workloads", &CONTAINER, message));
            }
        }
        let mut template = Vec::new();
        if !reads.is_empty() {
            let annotations = Want::Fields(vec![(CHECKSUM.into(), Want::Value(Value::String(checksum(&reads))))]);
            template.push(("metadata".into(), Want::at("annotations", annotations)));
        }
        template.push(("spec".into(), on_pod));
        Want::at("spec.template", Want::Fields(template))
    }

    fn check_pod(
        &self,
        cx: &mut Context<'_>,
        part: &Part<'_>,
        additions: &PodAdditions,
        spec: &Field<'_>,
        main: &Field<'_>,
    ) {
        additions.report_obstacles(spec, main, cx.report);
        for (sidecar, volume) in additions.missing_volumes(spec) {
            let message = format!(
                "`{}` needs the hosted cluster's kubeconfig from the volume `{volume}`, which this pod lacks; \
                 add it, or name another as `kubeconfigVolume` under `workloads`",
                sidecar.name
            );
            cx.report.add(spec.get("volumes").finding(&KUBECONFIG, message));
        }
        if part.role() == Role::Kms {
            self.guard.check_pod(cx, spec);
        } else if part.access.delivery == Delivery::Metadata && part.access.component.pod.is_some() {
            msi::check_proxy(main, cx.report);
        }
    }

    fn wire_in_place(&self, cx: &mut Context<'_>, id: ItemId, roles: &Roles<'_>, reconciler: &mut Reconciler<'_, '_>) {
        let object = cx.package.item(id).open();
        let want = self.want(cx, roles, Some(&object.at("spec.template.spec")));
        reconciler.amend(id, &object, &want, cx.report);
    }

    /// Flux fails on a partial without the live selector, and kubectl does not mind it.
    fn partial(&self, cx: &mut Context<'_>, name: &str, roles: &Roles<'_>) -> Generated {
        let (component, workload) = (roles[0].0.access.component, roles[0].1.workload);
        let mut labels = workload.map(|workload| workload.selector.clone()).unwrap_or_default();
        if labels.is_empty() && name == component.deployment {
            labels.extend(component.selector.iter().map(|&(label, value)| (label.into(), value.into())));
        }
        let mut want = Want::NOTHING;
        if labels.is_empty() {
            let message = format!(
                "the partial Deployment `{name}` has no selector, and Flux fails without one; give its labels as `selector`"
            );
            cx.report.add(cx.config.finding("workloads", &ABSENT, message).with_severity(Severity::Warning));
        } else {
            want = Want::at("spec.selector", Want::Value(json!({"matchLabels": labels}).into()));
        }
        // The selector and the template are different keys, so they cannot collide.
        let _ = want.absorb(self.want(cx, roles, None));
        let content = want.to_value().unwrap_or_else(Value::null);
        Generated::of_value(Kind::DEPLOYMENT, &cx.namespace, name, content)
            .annotated(PARTIAL, "true")
            .hinted(&NEVER_PRUNE)
            .hinted(&PARTIAL_HINTS)
    }
}

fn main_container<'t>(
    cx: &Context<'_>,
    spec: &Field<'t>,
    part: &Part<'_>,
    placement: &Placement<'_>,
) -> Parsed<Field<'t>> {
    let (list, component) = (spec.get("containers"), part.access.component);
    let named = placement.workload.and_then(|workload| workload.container.as_deref());
    let wanted = named.unwrap_or(component.container);
    if let Some(container) = pod::named(&list, wanted) {
        return Ok(container);
    }
    let is_ours = |name| spec.object.item.has_addition(&cx.owner, &["spec", "template", "spec", "containers", name]);
    let theirs: Vec<_> = list.items().filter(|container| !is_ours(container.get("name").text())).take(20).collect();
    match &theirs[..] {
        [only] if placement.workload.is_some() && named.is_none() && only.get("name").exists() => Ok(only.clone()),
        _ => {
            let names: Vec<_> = theirs.iter().map(|container| container.get("name").text()).collect();
            let message = format!(
                "there is no container `{wanted}` to give the {role} identity to, among [{:.200}]; \
                 name the right one in the config: `workloads: [{{role: {role}, name: {}, container: NAME}}]`",
                names.join(", "),
                placement.name,
                role = component.key,
            );
            list.fail(&CONTAINER, message)
        }
    }
}

/// A pod reads its files once, at start, so a change in them has to roll it.
fn checksum(objects: &[&Generated]) -> String {
    let mut hasher = Sha256::new();
    for (key, value) in objects.iter().flat_map(|object| object.substance()) {
        hasher.update(yaml::to_field(key, value));
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
