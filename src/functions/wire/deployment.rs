//! What is wanted in one Deployment, and what in it stands in the way.

use sha2::{Digest, Sha256};

use super::context::Context;
use super::guard::Guard;
use super::locate::Placement;
use super::msi;
use super::rules::{CONTAINER, KUBECONFIG};
use crate::cluster::{ComponentId, HOSTED_CLUSTER};
use crate::krm::pod::{self, PodAdditions};
use crate::krm::{Desired, Field, Generated, Object, Parsed};
use crate::wiring::{ComponentObjects, ControlPlane, Delivery, Pod, WiredContainer};
use crate::yaml::{self, Value};

const CHECKSUM: &str = "hcp-identity.io/checksum";
const MANAGED_BY: &str = "hypershift.openshift.io/managed-by";

/// One identity that a Deployment is given.
pub(super) struct WiredRole<'r> {
    part: &'r ComponentObjects,
    placement: &'r Placement<'r>,
}

impl<'r> WiredRole<'r> {
    pub fn new(plane: &'r ControlPlane<'_>, placement: &'r Placement<'r>) -> Option<Self> {
        Some(Self { part: plane.part(placement.component.id)?, placement })
    }
}

/// An export often drops the owner references, and keeps the label.
pub(super) fn belongs_to_operator(deployment: &Object<'_>) -> bool {
    let is_hypershift =
        |owner: Field<'_>| owner.get("apiVersion").text().split('/').next() == Some(HOSTED_CLUSTER.group());
    deployment.item.header.label(MANAGED_BY).is_some()
        || deployment.at("metadata.ownerReferences").items().any(is_hypershift)
}

/// What is desired in a Deployment. `spec` is its pod spec, unless it is to be a partial.
pub(super) fn desired(
    cx: &mut Context<'_>,
    plane: &ControlPlane<'_>,
    guard: &Guard,
    roles: &[WiredRole<'_>],
    spec: Option<&Field<'_>>,
) -> Desired {
    let (mut on_pod, mut reads) = (Desired::NOTHING, Vec::new());
    for &WiredRole { part, placement } in roles {
        let named = placement.workload.and_then(|workload| workload.container.as_deref());
        let main = match spec.map(|spec| main_container(cx, spec, placement)).transpose() {
            Ok(main) => main,
            Err(finding) => {
                cx.report.add(*finding);
                continue;
            }
        };
        let container =
            main.as_ref().map_or(named.unwrap_or(part.access.component.container), |main| main.get("name").text());
        let target = WiredContainer { container, workload: placement.workload };
        let Some(Pod { additions, reads: read }) = plane.pod(part, target, cx.report) else { continue };
        if let Some((spec, main)) = spec.zip(main.as_ref()) {
            check_pod(cx, guard, part, &additions, spec, main);
        }
        if additions.is_empty() {
            continue;
        }
        reads.extend(read);
        if let Err(place) = on_pod.absorb(additions.to_desired(container, spec)) {
            let problem = format!("two roles need different `{place}` in the Deployment `{}`", placement.name);
            let fix = "give each a Deployment of its own";
            cx.report.add(cx.config.finding("workloads", &CONTAINER, problem, fix));
        }
    }
    let mut template = Vec::new();
    if !reads.is_empty() {
        let annotations = Desired::Fields(vec![(CHECKSUM.into(), Desired::Value(Value::String(checksum(&reads))))]);
        template.push(("metadata".into(), Desired::at("annotations", annotations)));
    }
    template.push(("spec".into(), on_pod));
    Desired::at("spec.template", Desired::Fields(template))
}

fn check_pod(
    cx: &mut Context<'_>,
    guard: &Guard,
    part: &ComponentObjects,
    additions: &PodAdditions,
    spec: &Field<'_>,
    main: &Field<'_>,
) {
    additions.report_obstacles(spec, main, cx.report);
    for (sidecar, volume) in additions.missing_volumes(spec) {
        let problem = format!(
            "`{}` needs the hosted cluster's kubeconfig from the volume `{volume}`, which this pod lacks",
            sidecar.name
        );
        let fix = "add it, or name another as `kubeconfigVolume` under `workloads`";
        cx.report.add(spec.get("volumes").finding(&KUBECONFIG, problem, fix));
    }
    if part.id() == ComponentId::Kms {
        guard.check_pod(cx, spec);
    } else if matches!(part.access.delivery, Delivery::Metadata) && part.access.component.pod.is_some() {
        msi::check_proxy(main, cx.report);
    }
}

fn main_container<'t>(cx: &Context<'_>, spec: &Field<'t>, placement: &Placement<'_>) -> Parsed<Field<'t>> {
    let (list, component) = (spec.get("containers"), placement.component);
    let named = placement.workload.and_then(|workload| workload.container.as_deref());
    let wanted = named.unwrap_or(component.container);
    if let Some(container) = pod::named(&list, wanted) {
        return Ok(container);
    }
    let is_ours = |name| spec.object.item.has_addition(&cx.owner, &["spec", "template", "spec", "containers", name]);
    let theirs: Vec<_> = list.items().filter(|container| !is_ours(container.get("name").text())).collect();
    match &theirs[..] {
        [only] if placement.workload.is_some() && named.is_none() && only.get("name").exists() => Ok(only.clone()),
        _ => {
            let names: Vec<_> = theirs.iter().map(|container| container.get("name").text()).collect();
            let role = component.key;
            let problem = format!(
                "there is no container `{wanted}` to give the {role} identity to, among [{:.200}]",
                names.join(", ")
            );
            let fix = format!(
                "name the right one in the config: `workloads: [{{role: {role}, name: {}, container: NAME}}]`",
                placement.name
            );
            list.fail(&CONTAINER, problem, fix)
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
