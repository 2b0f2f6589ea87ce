//! What a cluster needs and `iam` cannot give it, and where the config and the cluster disagree.

use super::rules::{BY_HAND, MANAGED, ZONE_GROUP};
use crate::azure::is_guid;
use crate::azure::key_vault::vault_name_fault;
use crate::cluster::ComponentId;
use crate::cluster::rules::INVALID_FIELD;
use crate::intent::Intent;
use crate::intent::encryption::Kms;
use crate::intent::scopes::{is_named, zone_group};
use crate::krm::{Report, shell};

/// For a cluster that is not self-managed.
pub(super) fn explain_why_none(intent: &Intent, report: &mut Report) {
    if intent.mode.need(report).is_some() {
        let problem = "this HostedCluster has managed identities, which come from its service, so none are generated";
        report.add(intent.mode.location().finding(&MANAGED, problem, ""));
    }
}

pub(super) fn report(intent: &Intent, report: &mut Report) {
    let existing = &intent.configs.iam_or_default().spec.existing;
    let has_own_assignments = |component| !existing.get(component).is_some_and(|it| it.grants);
    if let Some(aro) = &intent.aro {
        if aro.key.is_managed_hsm && has_own_assignments(ComponentId::Kms) {
            let identity = aro.identities.iter().find(|it| it.operator.name == "kms");
            let identity = identity.and_then(|it| it.link.id.written()?.name()).unwrap_or_default();
            let (hsm, key) = (&aro.key.vault_name, &aro.key.name);
            let fix = hsm.need(report).zip(key.need(report)).map(|(hsm, key)| hsm_command(identity, hsm, key));
            report.extend(fix.map(|fix| hsm.location().finding(&BY_HAND, HSM_HAS_OWN_ROLES, fix)));
        }
        return;
    }
    report_assumed_subscriptions(intent, report);
    if has_own_assignments(ComponentId::Ingress) {
        report_zones(intent, report);
    }
    if let Some(kms) = intent.encryption.azure_kms().filter(|_| has_own_assignments(ComponentId::Kms)) {
        report_kms(intent, kms, report);
    }
}

fn report_assumed_subscriptions(intent: &Intent, report: &mut Report) {
    let (network, Some(own)) = (&intent.network, intent.account.subscription.known()) else { return };
    let zones = network.public_zone.iter().chain(&network.private_zone);
    for resource in [&network.security_group, &network.vnet].into_iter().chain(zones) {
        if resource.written().is_some_and(|id| !is_guid(&id.subscription)) {
            let problem =
                format!("this ID does not tell its subscription, so roles are granted in the cluster's, {own}");
            let fix = "write the subscription out, or grant the same roles on the real group";
            report.add(resource.location().finding(&BY_HAND, problem, fix));
        }
    }
}

fn report_zones(intent: &Intent, report: &mut Report) {
    let (public, private) = (&intent.network.public_zone, &intent.network.private_zone);
    let configured = intent.configured_dns_group();
    let Some(name) = configured.written() else { return };
    let zones = || public.iter().chain(private);
    for zone in zones().filter(|zone| zone_group(zone).is_none()) {
        let problem = format!("this does not tell the zone's resource group, so the config's `{name}` is assumed");
        report.add(zone.location().finding(&ZONE_GROUP, problem, "write out the zone's resource ID"));
    }
    let is_used = zones().any(|zone| zone_group(zone).is_none_or(|group| is_named(group, &configured)));
    if let Some(group) = public.as_ref().and_then(zone_group).filter(|_| !is_used) {
        let problem = format!(
            "`dnsZoneResourceGroup` is `{name}`, but the `spec.dns.publicZoneID` of {} lies in `{group}`, \
             where the role is granted",
            intent.id
        );
        report.add(configured.location().finding(&ZONE_GROUP, problem, "correct the key, or remove it"));
    }
}

fn report_kms(intent: &Intent, kms: &Kms, report: &mut Report) {
    let vault = &kms.active.vault;
    if let Some(fault) = vault.known().and_then(|name| vault_name_fault(name)) {
        let problem = format!("a vault's name {fault}, so Azure would refuse the role assignment");
        report.add(vault.location().finding(&INVALID_FIELD, problem, "correct it"));
    }
    if kms.is_managed_hsm.need(report) != Some(&true) {
        return;
    }
    let identity = intent.identity_name(ComponentId::Kms.component());
    let (Some(identity), Some(hsm), Some(key)) = (identity.written(), vault.need(report), kms.active.name.need(report))
    else {
        return;
    };
    report.add(kms.is_managed_hsm.location().finding(&BY_HAND, HSM_HAS_OWN_ROLES, hsm_command(identity, hsm, key)));
}

const HSM_HAS_OWN_ROLES: &str = "Managed HSM has its own roles, so none is generated";

fn hsm_command(identity: &str, hsm: &str, key: &str) -> String {
    format!(
        "with the principal ID of the identity `{identity}`, run `az keyvault role assignment create --hsm-name {} \
         --role \"Managed HSM Crypto User\" --assignee-object-id PRINCIPAL_ID --scope {}`",
        shell::quote(hsm),
        shell::quote(&format!("/keys/{key}")),
    )
}
