//! The keys that encrypt etcd, as facts of an Intent.

use std::collections::BTreeSet;

use super::fact::{Fact, key_name};
use super::steps::Steps;
use crate::cluster::ComponentId;
use crate::intent::Intent;
use crate::intent::encryption::Kms;

pub(super) fn compare(steps: &mut Steps<'_>) {
    let uses_kms = |it: &Intent| it.encryption.azure_kms().is_some();
    if uses_kms(steps.current()) != uses_kms(steps.target()) {
        steps.step("encryption with Azure KMS", kms_keys, |it, new| {
            it.encryption.kms.clone_from(&new.encryption.kms);
            it.components[ComponentId::Kms as usize].clone_from(new.component(ComponentId::Kms));
        });
    }
    steps.step("the kind of KMS vault", vault_kind, adopt_vault_kind);
    let adopt_keys = |it: &mut Intent, new: &Intent| {
        let vault = |it: &Intent| it.encryption.azure_kms()?.active.vault.written().cloned();
        if vault(it).zip(vault(new)).is_some_and(|(old, new)| old != new) {
            super::configs::adopt_vaults(it, new);
        }
        it.encryption.kms.clone_from(&new.encryption.kms);
    };
    if let Some(change) = steps.step("the KMS key", kms_keys, adopt_keys).filter(|it| !it.azure_leaves.is_empty()) {
        change.note("keep the old key in its vault for as long as any data or backup is under it");
    }

    let is_running = steps.is_running();
    let adopt_aescbc = |it: &mut Intent, new: &Intent| it.encryption.aescbc.clone_from(&new.encryption.aescbc);
    if let Some(change) = steps.step("the aescbc key", aescbc_secrets, adopt_aescbc).filter(|_| is_running) {
        change.restart_api_server();
    }
    // A retired key changes no wiring, and so has nothing to be taken over.
    if let Some(change) = steps.step("the list of retired keys", retired, |_, _| {}).filter(|it| it.new.is_some()) {
        change.note("a retired key may be dropped, so no data may be left under it");
    }
}

/// The active key, then those that a rotation involves.
fn kms_keys(intent: &Intent) -> Fact {
    let listed = |kms: &Kms| {
        let others =
            [("backup", &kms.backup), ("active in the status", &kms.status_active), ("target", &kms.status_target)];
        let others = others.into_iter().filter_map(|(role, key)| Some(format!("{role}: {}", key_name(key.as_ref()?))));
        [key_name(&kms.active)].into_iter().chain(others).collect::<Vec<_>>().join(", ")
    };
    let fact = Fact::shown_as(&intent.encryption.kms, |kms| kms.as_deref().map(listed));
    let active = intent.encryption.azure_kms().map(|kms| kms.active.version.location().clone());
    Fact { location: active.or(fact.location), ..fact }
}

fn vault_kind(intent: &Intent) -> Fact {
    let Some(kms) = intent.encryption.azure_kms() else { return Fact::default() };
    Fact::of(&kms.is_managed_hsm.zip(&kms.is_private, |&is_managed_hsm, &is_private| {
        let kind = if is_managed_hsm { "Managed HSM" } else { "Key Vault" };
        format!("{} {kind}", if is_private { "private" } else { "public" })
    }))
}

fn adopt_vault_kind(intent: &mut Intent, target: &Intent) {
    let Some((mut kms, new)) = intent.encryption.azure_kms().cloned().zip(target.encryption.azure_kms()) else {
        return;
    };
    (kms.is_managed_hsm, kms.is_private) = (new.is_managed_hsm.clone(), new.is_private.clone());
    intent.encryption.kms = intent.encryption.kms.map(|_| Some(kms.into()));
}

fn aescbc_secrets(intent: &Intent) -> Fact {
    let secrets = &intent.encryption.aescbc;
    let location = secrets.first().map_or(intent.encryption.kms.location(), |active| active.location());
    Fact::list(location, secrets.iter().filter_map(|name| Some(format!("Secret {}", name.written()?))))
}

fn retired(intent: &Intent) -> Fact {
    let retired = intent.retired_keys();
    Fact::list(
        &intent.retired_keys_location(),
        BTreeSet::from_iter(retired.keys.iter().map(ToString::to_string).chain(retired.providers)),
    )
}
