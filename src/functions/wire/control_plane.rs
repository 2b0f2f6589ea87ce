//! `target: Management`: hands one control plane's wiring to the reconciler.

use super::context::Context;
use super::deployment::{self, WiredRole};
use super::guard::{self, Guard};
use super::locate::{self, Locator, Placement};
use super::partial;
use super::rules::{ABSENT, OPERATOR_OWNED};
use crate::azure::capz;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::cluster::ComponentId;
use crate::config::wire::AbsentWorkloads;
use crate::intent::Intent;
use crate::krm::format::{Format, IpAddress};
use crate::krm::{ItemId, Kind, Owner, Package, Reconciler, Report, SYNC_WAVE, Severity};
use crate::wiring::rules::ENCRYPTION;
use crate::wiring::{ControlPlane, Inputs};

pub(super) fn wire(
    package: &Package<'_>,
    intent: &Intent,
    owner: Owner,
    earlier: &Package<'_>,
    locator: &Locator,
    reconciler: &mut Reconciler<'_, '_>,
    report: &mut Report,
) {
    let Some(mut plane) = ControlPlane::of(intent, inputs(package, intent, report), report) else { return };
    let config = intent.configs.wire_or_default();
    let cx = &mut Context { package, intent, config, owner, namespace: plane.namespace, report };
    locate::warn_of_renamed_cluster(cx);
    let mut placements = locator.placements(cx, &plane);
    let api_servers: Vec<_> =
        placements.iter().filter(|it| it.component.id == ComponentId::Kms).filter_map(|it| it.found).collect();
    let Some(guard) = plan_encryption(cx, &mut plane, earlier, !api_servers.is_empty()) else { return };

    placements.sort_by_key(|placement| placement.name);
    let mut absent = Vec::new();
    let mut operator_owned = Vec::new();
    for placements in placements.chunk_by(|a, b| a.name == b.name) {
        let roles: Vec<_> = placements.iter().filter_map(|placement| WiredRole::new(&plane, placement)).collect();
        let first = &placements[0];
        if let Some(id) = first.found {
            let object = package.item(id).open();
            if deployment::belongs_to_operator(&object) {
                operator_owned.push(first.name);
            }
            let desired = deployment::desired(cx, &plane, &guard, &roles, Some(&object.at("spec.template.spec")));
            reconciler.amend(id, &object, &desired, cx.report);
            continue;
        }
        locator.report_out_of_reach(cx, first);
        if cx.spec().absent_workloads != AbsentWorkloads::Patch {
            absent.push(first);
        } else if placements.iter().all(|placement| placement.component.id != ComponentId::Kms) {
            // KMS needs arguments, and a partial would replace `args` whole.
            let desired = deployment::desired(cx, &plane, &guard, &roles, None);
            reconciler.generate(partial::generate(cx, first, desired), cx.report);
        }
    }
    report_absent(cx, &absent);
    warn_of_operator(cx, &operator_owned);
    guard_unwired_pods(cx, &guard, &api_servers);
    generate_objects(cx, plane, reconciler);
}

/// What the config gives, and what only the package can.
fn inputs(package: &Package<'_>, intent: &Intent, report: &mut Report) -> Inputs {
    let mut inputs = Inputs::from_config(intent);
    inputs.service_principal = report.take(intent.read_service_principal(package)).flatten();
    if let (Err(_), Some(namespace)) = (&inputs.router_ip, intent.control_plane_namespace.written()) {
        match package.find(&Kind::SERVICE.key(namespace, "private-router")) {
            Ok(Some(service)) => {
                let ip = IpAddress::parse(package.item(service).open().at("spec.clusterIP").text());
                inputs.router_ip = ip.map_or(inputs.router_ip, Ok);
            }
            Ok(None) => {}
            Err(duplicate) => inputs.router_ip = Err(duplicate),
        }
    }
    inputs
}

/// Adds the encryption config, if kube-apiserver is ours to wire. `None` if the keys that it serves are not known.
fn plan_encryption(
    cx: &mut Context<'_>,
    plane: &mut ControlPlane<'_>,
    earlier: &Package<'_>,
    has_api_server: bool,
) -> Option<Guard> {
    let Some(kms) = cx.intent.encryption.kms.written()? else { return Some(Guard::new(cx, earlier, None)) };
    let keys = plane.keys()?;
    let guard = Guard::new(cx, earlier, has_api_server.then_some((keys, kms)));
    if has_api_server {
        plane.add_encryption_config(&guard.providers);
    } else {
        let problem = "kube-apiserver is not in the input, so HyperShift's operator owns encryption, and no \
            encryption config is generated";
        cx.report.add(kms.location.finding(&ENCRYPTION, problem, ""));
    }
    Some(guard)
}

/// Checks the pods that are about to lose a KMS sidecar of the last run.
fn guard_unwired_pods(cx: &mut Context<'_>, guard: &Guard, api_servers: &[ItemId]) {
    for id in cx.package.owned_by(&cx.owner) {
        let item = cx.package.item(id);
        if !api_servers.contains(&id) && item.key().is(Kind::DEPLOYMENT) && guard::has_our_sidecar(cx, item) {
            guard.check_pod(cx, &item.open().at("spec.template.spec"));
        }
    }
}

fn generate_objects(cx: &mut Context<'_>, plane: ControlPlane<'_>, reconciler: &mut Reconciler<'_, '_>) {
    // The operator creates the namespace for a cluster that is applied, and Argo CD ends a sync whose wave fails.
    let namespace_comes_first =
        cx.intent.is_local_config || cx.package.all(&Kind::NAMESPACE.key("", cx.namespace)).next().is_some();
    for part in plane.parts {
        for mut object in part.objects {
            if object.key.is(SECRET_PROVIDER_CLASS) && namespace_comes_first {
                // Argo CD applies unknown kinds last, and a pod cannot start before its SecretProviderClass exists.
                object = object.hinted(&[(SYNC_WAVE, "-1")]);
            } else if object.key.is(capz::IDENTITY) {
                capz::warn_of_type_change(cx.package, &object.key, part.access.capz_type(), cx.report);
            }
            reconciler.generate(object, cx.report);
        }
    }
}

fn report_absent(cx: &mut Context<'_>, absent: &[&Placement<'_>]) {
    if absent.is_empty() {
        return;
    }
    let (severity, fix) = match cx.spec().absent_workloads {
        AbsentWorkloads::Fail => (Severity::Error, "add them, or set `absentWorkloads` to `Skip` or `Patch`"),
        _ if absent.iter().any(|it| it.workload.is_some()) => (Severity::Warning, "add them, or correct `workloads`"),
        _ => (Severity::Info, "that is as it should be if HyperShift's operator runs them"),
    };
    let names: Vec<_> = absent.iter().map(|placement| placement.name).collect();
    let problem = format!("the input has no Deployment {} in `{}` to wire", names.join(", "), cx.namespace);

    cx.report.add(cx.intent.location.finding(&ABSENT, problem, fix).with_severity(severity));
}

fn warn_of_operator(cx: &mut Context<'_>, names: &[&str]) {
    if names.is_empty() {
        return;
    }
    let problem =
        format!("HyperShift's operator owns {} in `{}`, and would undo the wiring", names.join(", "), cx.namespace);
    let fix = "use this output only as a preview, and do not apply it";
    cx.report.add(cx.intent.location.finding(&OPERATOR_OWNED, problem, fix));
}
