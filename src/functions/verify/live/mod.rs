//! `verify --live`: each cluster in Git, against a dump of the management cluster.
//!
//! Only what bears on identity is compared, so defaults and the fields of other controllers are no drift.

mod audit;
mod conditions;
mod dump;
mod guard;
mod hosted_cluster;
mod keys;
mod mismatch;
mod objects;
mod pods;
pub mod rules;
mod signing_key;
pub(super) mod wanted;

pub use dump::Dump;

use std::collections::HashSet;

use super::{Manifests, kubectl};
use crate::cluster::{ComponentId, encryption};
use crate::intent::Intent;
use crate::inventory::Issuers;
use crate::krm::{Finding, Item, Kind, Object, Report, Severity, parallel, pod};
use audit::Audit;
use keys::Keys;
use pods::Pod;
use rules::{MISSING, NOT_VERIFIED};
use wanted::Wanted;

const DRIFT_FIX: &str = "patch it; if an operator undoes that, it is writing from another HostedCluster than Git's";

/// `issuers` has the key sets that were dumped.
pub(super) fn compare(
    clusters: &[&Intent],
    dump: &Dump<'_>,
    issuers: Option<&Issuers>,
    manifests: &Manifests,
) -> Vec<Finding> {
    let in_git: HashSet<_> = clusters.iter().map(|git| &git.id).collect();
    let findings = parallel::map(clusters, 4, |git| {
        let mut audit = Audit::new(git, dump, manifests);
        match dump.cluster(git.location.object()) {
            _ if git.aro.is_some() => {
                let problem = "the control plane of an ARO HCP cluster is the service's, so it is not verified";
                audit.add(git.location.finding(&NOT_VERIFIED, problem, "verify it with --azure"));
            }
            // Two environments may give their clusters one name, on two management clusters.
            Some(applied) if applied.id != git.id && in_git.contains(&applied.id) => {
                audit.not_dumped("this cluster, of which it has a namesake with another infraID".into());
            }
            applied => compare_one(&mut audit, dump, applied, issuers),
        }
        audit.finish()
    });
    findings.into_iter().flatten().chain(guard::note_absence(clusters, dump)).collect()
}

fn compare_one(audit: &mut Audit<'_>, dump: &Dump<'_>, applied: Option<&Intent>, issuers: Option<&Issuers>) {
    let git = audit.git;
    let published = issuers.zip(git.issuer.known()).and_then(|(issuers, url)| issuers.published_keys(url));
    let running = as_running(git, applied);
    match Wanted::of(&running) {
        Some(wanted) if wanted.keys().any(|key| dump.get(key).is_some()) => {
            compare_cluster(audit, &wanted, applied);
            compare_control_plane(audit, &wanted, &running, applied, dump);
            if let Some(secret) = &wanted.signing_key {
                signing_key::compare(audit, secret, published);
            }
        }
        Some(wanted) => report_absent(audit, &wanted, dump),
        None => audit.not_given("the cluster's name and namespace, and so all else".into()),
    }
}

/// The cluster in Git, with what only the applied one knows: the release that runs, and the keys that data is under.
fn as_running(git: &Intent, applied: Option<&Intent>) -> Intent {
    let mut running = git.clone();
    let Some(applied) = applied else { return running };
    if applied.release.known_version().is_some() {
        running.release = applied.release.clone();
    }
    if git.infra_id.is_missing() {
        running.infra_id = applied.infra_id.clone();
    }
    // To move the sidecars to keys that are only in Git would strand the data, so the cluster has to change first.
    let has_status = applied.encryption.azure_kms().is_some_and(|kms| kms.status_active.is_some());
    if has_status || hosted_cluster::named_keys(git) != hosted_cluster::named_keys(applied) {
        running.encryption = applied.encryption.clone();
    }
    running
}

fn report_absent(audit: &mut Audit<'_>, wanted: &Wanted, dump: &Dump<'_>) {
    if !wanted.keys().all(|key| dump.was_queried(key)) {
        return audit.not_dumped(format!("the HostedCluster, and all of the namespace {}", wanted.namespace));
    }
    let problem = format!("{} does not exist on the management cluster that was dumped", audit.git.id);
    let fix = "apply it, or dump the management cluster that it runs on";
    let finding = (audit.git.location.finding(&MISSING, problem, fix))
        .with_detail("expected", format!("the HostedCluster, and its control plane in {}", wanted.namespace))
        .with_detail("found", mismatch::NOTHING);
    audit.add(finding);
}

fn compare_cluster(audit: &mut Audit<'_>, wanted: &Wanted, applied: Option<&Intent>) {
    // One that is local config need not be applied, but may be a copy of one that is.
    if audit.git.is_local_config && applied.is_none() {
        return;
    }
    let Some(object) = audit.find(&wanted.cluster, || None).map(Item::open) else { return };
    match applied {
        Some(applied) => hosted_cluster::compare(audit, applied, &object),
        None => audit.not_dumped("a HostedCluster of this name that is on Azure".into()),
    }
    conditions::check(audit, &object);
}

fn compare_control_plane(
    audit: &mut Audit<'_>,
    wanted: &Wanted,
    running: &Intent,
    applied: Option<&Intent>,
    dump: &Dump<'_>,
) {
    let mut of_release = Report::default();
    running.report_unknown_release(&mut of_release);
    running.report_release_faults(&mut of_release);
    of_release.into_iter().for_each(|finding| audit.add(finding));
    wanted.gaps.iter().for_each(|gap| audit.not_given(gap.clone()));
    if wanted.lacks_key_vault_user {
        let problem = "the identity that reads Key Vault is not verified, since only the HyperShift operator knows it";
        let fix = "name it as `keyVaultUserClientID` in an AzureIdentityConfig";
        audit.add(audit.git.location.finding(&NOT_VERIFIED, problem, fix).with_severity(Severity::Info));
    }
    for object in wanted.objects.iter().filter(|object| !object.is_encryption_config()) {
        objects::compare(audit, object);
    }
    let keys = Keys::of(running, applied.is_some());
    if keys.is_none() {
        audit.not_given("the KMS keys".into());
    }
    for (key, parts) in &wanted.deployments {
        let Some(deployment) = audit.find(key, || Some(kubectl::restart_operator(key))).map(Item::open) else {
            continue;
        };
        let spec = deployment.at("spec.template.spec");
        for part in parts {
            let pod = Pod { key, spec: spec.clone(), additions: &part.additions };
            pod.compare(audit, &part.container);
            if let (ComponentId::Kms, Some(keys)) = (part.component.id, &keys) {
                keys.compare(audit, &pod, wanted.objects.iter().find(|object| object.is_encryption_config()));
            }
        }
        note_rollout(audit, &deployment);
    }
    // Where Git has no key, nothing above has looked at kube-apiserver.
    let api_server = Kind::DEPLOYMENT.key(&wanted.namespace, ComponentId::Kms.component().deployment);
    if let Some((keys, deployment)) = keys.filter(Keys::is_empty).zip(dump.get(&api_server).map(Item::open)) {
        let sidecars = pod::spec(&deployment).into_iter().flat_map(|spec| encryption::sidecars(&spec));
        sidecars.for_each(|sidecar| keys.report_spare(audit, &sidecar));
    }
}

/// The template is what is compared, and pods of an earlier one may still run.
fn note_rollout(audit: &mut Audit<'_>, deployment: &Object<'_>) {
    let count = |path| deployment.at(path).text().parse::<u64>().unwrap_or_default();
    let earlier = count("status.replicas").saturating_sub(count("status.updatedReplicas"));
    if earlier > 0 {
        let problem =
            format!("{earlier} pod(s) of {} are from an earlier template, which is not verified", deployment.key());
        let status =
            kubectl::command(&deployment.key().namespace, &["rollout", "status", &kubectl::resource(deployment.key())]);
        let finding =
            deployment.at("status.replicas").finding(&NOT_VERIFIED, problem, "see why the rollout has not ended");
        audit.add(finding.with_detail("next", status));
    }
}
