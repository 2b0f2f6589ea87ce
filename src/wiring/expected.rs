//! The whole wiring of a cluster, for those who compare it and do not write it.

use super::{ComponentObjects, ControlPlane, Inputs, WiredContainer, guest};
use crate::cluster::{Component, encryption};
use crate::config::wire::Workload;
use crate::intent::Intent;
use crate::krm::pod::PodAdditions;
use crate::krm::{Generated, Key, Report};

/// A value that neither the cluster nor its config gives is [`crate::krm::format::STAND_IN`] here.
#[derive(Default)]
pub struct Expected {
    /// The objects of the control plane, each with the component that it is for.
    pub objects: Vec<(&'static Component, Generated)>,
    pub pods: Vec<ExpectedPod>,
    /// The Secrets inside the hosted cluster.
    pub guest_secrets: Vec<Generated>,
    /// Its errors say what could not be worked out, and is therefore a stand-in or missing above.
    pub report: Report,
}

/// What one component adds to one Deployment.
pub struct ExpectedPod {
    pub component: &'static Component,
    pub deployment: String,
    /// The name of its main container.
    pub container: String,
    pub additions: PodAdditions,
    /// The objects that the pod reads when it starts, so that it restarts when one of them changes.
    pub reads: Vec<Key>,
}

pub fn expected(intent: &Intent) -> Expected {
    let mut report = Report::default();
    let mut expected = Expected { guest_secrets: guest::secrets(intent, &mut report), ..Expected::default() };
    if let Some(mut plane) = ControlPlane::of(intent, Inputs::from_config(intent).with_stand_ins(), &mut report) {
        if let Some(providers) = plane.keys().map(|keys| keys.providers(encryption::API_VERSION)) {
            plane.add_encryption_config(&providers);
        }
        for part in &plane.parts {
            expected.objects.extend(part.objects.iter().map(|object| (part.access.component, object.clone())));
            for workload in workloads(&plane, part) {
                expected.pods.extend(pod(&plane, part, workload, &mut report));
            }
        }
    }
    Expected { report, ..expected }
}

/// The entries of `workloads` for `part`. `None` is HyperShift's own Deployment, where no entry names that.
fn workloads<'c>(plane: &ControlPlane<'c>, part: &ComponentObjects) -> Vec<Option<&'c Workload>> {
    let named = plane.config.spec.workloads.iter().filter(|workload| workload.role == part.id());
    let mut workloads: Vec<_> = named.map(Some).collect();
    if workloads.iter().flatten().all(|workload| &*workload.name != part.access.component.deployment) {
        workloads.insert(0, None);
    }
    workloads.retain(|&workload| plane.changes_pod(part, workload));
    workloads
}

fn pod(
    plane: &ControlPlane<'_>,
    part: &ComponentObjects,
    workload: Option<&Workload>,
    report: &mut Report,
) -> Option<ExpectedPod> {
    let component = part.access.component;
    let container = workload.and_then(|workload| workload.container.as_deref()).unwrap_or(component.container);
    let pod = plane.pod(part, WiredContainer { container, workload }, report)?;
    Some(ExpectedPod {
        component,
        deployment: workload.map_or(component.deployment, |workload| &workload.name).into(),
        container: container.into(),
        additions: pod.additions,
        reads: pod.reads.iter().map(|object| object.key.clone()).collect(),
    })
}
