//! The HostedCluster that is applied, against the one in Git. Both are Intents, so a default is no difference.

use serde_json::{Value as Json, json};

use super::mismatch::{self, Mismatch, NOTHING};
use super::rules::HOSTED_CLUSTER;
use super::{Audit, kubectl};
use crate::azure::ResourceId;
use crate::azure::key_vault::KmsKey;
use crate::intent::key_review::steps::{Keeper, KeyChange, KeyRing, Refusal};
use crate::intent::key_safety::Key;
use crate::intent::release::ReleaseChange;
use crate::intent::{Intent, Value};
use crate::krm::{Finding, Object, Report, Severity};

const APPLY: &str = "apply what is in Git, or correct Git";

/// One fact of a cluster, under the name by which it is reported.
struct Setting {
    name: String,
    value: Value<String>,
    change: Change,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    /// A patch of the value's own field makes it.
    Field,
    /// Several fields have to change together.
    Block,
    /// The API server refuses it.
    Never,
}

pub(super) fn compare(audit: &mut Audit<'_>, live: &Intent, object: &Object<'_>) {
    let applied = settings(live);
    for wanted in settings(audit.git) {
        // One that only a single side has follows from a mode or a capability, which is reported itself.
        if let Some(found) = applied.iter().find(|found| found.name == wanted.name) {
            compare_setting(audit, &wanted, found, object);
        }
    }
    compare_release(audit, live);
    compare_keys(audit, live);
}

fn settings(intent: &Intent) -> Vec<Setting> {
    fn text(value: &Value<impl ToString>) -> Value<String> {
        value.map(ToString::to_string)
    }
    let resource = |id: &Value<ResourceId>| id.map(|id| format!("{}/{}/{}", id.subscription, id.group, id.name));
    let (account, network) = (&intent.account, &intent.network);
    let mut settings = Vec::new();
    let mut add = |name: &str, value, change| settings.push(Setting { name: name.into(), value, change });
    add("infraID", text(&intent.infra_id), Change::Never);
    add("issuerURL", text(&intent.issuer), Change::Never);
    add("serviceAccountSigningKey", text(&intent.signing_key), Change::Field);
    add("authentication", intent.mode.map(|mode| mode.described().into()), Change::Block);
    add("cloud", account.cloud.map(|cloud| cloud.name.into()), Change::Field);
    add("tenantID", text(&account.tenant), Change::Field);
    add("subscriptionID", text(&account.subscription), Change::Never);
    add("resourceGroup", text(&account.resource_group), Change::Never);
    add("location", text(&account.location), Change::Never);
    add("vnetID", resource(&network.vnet), Change::Never);
    add("subnetID", resource(&network.subnet), Change::Never);
    add("securityGroupID", resource(&network.security_group), Change::Never);
    add("topology", network.is_private.map(|&it| if it { "private" } else { "public" }.into()), Change::Never);
    let registry_identity = network.registry_identity.clone();
    add("containerRegistry", registry_identity.unwrap_or_else(|| intent.mode.map(|_| String::new())), Change::Block);
    if let Some(vault) = &intent.credentials_vault {
        add("managedIdentitiesKeyVault.name", text(&vault.name), Change::Field);
        add("managedIdentitiesKeyVault.tenantID", text(&vault.tenant), Change::Field);
    }
    if let Some(kms) = intent.encryption.azure_kms() {
        let (hsm, private) = (&kms.is_managed_hsm, &kms.is_private);
        add("keyVaultType", hsm.map(|&it| if it { "ManagedHSM" } else { "KeyVault" }.into()), Change::Never);
        add("keyVaultAccess", private.map(|&it| if it { "Private" } else { "Public" }.into()), Change::Field);
    }
    for it in &intent.components {
        let key = it.component.key;
        if let Some(capability) = it.component.capability {
            add(capability, it.runs.map(|&runs| if runs { "enabled" } else { "disabled" }.into()), Change::Never);
        }
        if it.has_identity.written() != Some(&true) {
            continue;
        }
        add(&format!("{key}.clientID"), text(&it.client_id), Change::Field);
        if let Some(credential) = &it.vault_credential {
            add(&format!("{key}.credential"), text(&credential.name), Change::Field);
            let encoding = credential.encoding.map(|encoding| encoding.unwrap_or_default().into());
            add(&format!("{key}.objectEncoding"), encoding, Change::Field);
        }
        if let Some(client_id) = &it.data_plane_client_id {
            add(&format!("{key}.dataPlane.clientID"), text(client_id), Change::Field);
        }
    }
    settings
}

fn compare_setting(audit: &mut Audit<'_>, wanted: &Setting, found: &Setting, object: &Object<'_>) {
    let (name, location) = (&wanted.name, found.value.location());
    let Some(expected) = wanted.value.known() else {
        // HyperShift makes up the infraID of a cluster that has none.
        if found.value.known().is_some() && !(name == "infraID" && wanted.value.is_missing()) {
            audit.not_given(format!("`{name}`"));
        }
        return;
    };
    // What is no valid value is still what was found, such as the default issuer.
    let text = found.value.written().map_or_else(|| object.at(location.field()).text(), String::as_str);
    let Some(mismatch) = Mismatch::between(name, expected, text) else { return };
    let problem = format!("{} is applied with another `{name}` than Git gives", object.key());
    let fix = match wanted.change {
        Change::Never => "the API server lets nobody change it, so correct Git, or create the cluster again",
        Change::Field | Change::Block => APPLY,
    };
    let mut finding = mismatch::detailed(location.finding(&HOSTED_CLUSTER, problem, fix), &[mismatch]);
    if wanted.change == Change::Field {
        let path: Vec<_> = location.field().split('.').collect();
        finding = finding.with_detail("cure", kubectl::set(object.key(), &path, expected.as_str().into()));
    }
    audit.add(finding);
}

fn compare_release(audit: &mut Audit<'_>, live: &Intent) {
    let (Some(expected), Some(found)) = (audit.git.release.known_version(), live.release.known_version()) else {
        return;
    };
    if expected != found {
        let problem = format!("{} is applied with another release than Git gives", live.location.object());
        let finding = (live.release.version.location().finding(&HOSTED_CLUSTER, problem, APPLY))
            .with_severity(Severity::Warning)
            .with_detail("expected", expected.to_string())
            .with_detail("found", format!("{found}, to whose wiring the control plane is compared"));
        audit.add(finding);
    }
}

/// The keys that a spec names: the active one, and then any backup. `None` if one cannot be read.
pub(super) fn named_keys(intent: &Intent) -> Option<Vec<KmsKey>> {
    let keys = intent.encryption.azure_kms().into_iter().flat_map(|kms| [&kms.active].into_iter().chain(&kms.backup));
    keys.map(|key| key.need(&mut Report::default())).collect()
}

fn compare_keys(audit: &mut Audit<'_>, live: &Intent) {
    let (git, applied) = (&audit.git.encryption, &live.encryption);
    let keys = named_keys(audit.git).zip(named_keys(live));
    let Some((expected, found)) = keys.filter(|_| git.kms.known().is_some()) else {
        return audit.not_given("the KMS keys".into());
    };
    if expected == found {
        return;
    }
    let problem = format!("{} is applied with other KMS keys than Git gives", live.location.object());
    let location = applied.azure_kms().map_or(applied.kms.location(), |kms| &kms.active.location);
    let finding = |fix: &str| -> Finding {
        (location.finding(&HOSTED_CLUSTER, &problem, fix))
            .with_detail("expected", described(&expected))
            .with_detail("found", described(&found))
    };
    let finding = match (git.azure_kms().and(applied.azure_kms()), unsafe_step(audit.git, &expected, live)) {
        (_, Some((problem, fix))) => finding(&format!("do not apply Git as it is: {fix}"))
            .with_detail("causes", format!("once Git is applied, {problem}")),
        (None, None) => finding(APPLY).with_detail("causes", "etcd is not encrypted with the key"),
        (Some(_), None) => {
            let (path, keys) = (["spec", "secretEncryption", "kms", "azure"], json!(expected));
            let patch: Json = json!({"activeKey": keys[0], "backupKey": keys[1]});
            finding(APPLY)
                .with_detail("causes", "KeyDisabled, once a key that Git no longer names is disabled")
                .with_detail("cure", kubectl::set(live.location.object(), &path, patch))
        }
    };
    audit.add(finding);
}

/// Why it is not safe to apply `git` with its `keys`, and what to do instead.
fn unsafe_step(git: &Intent, keys: &[KmsKey], live: &Intent) -> Option<(String, String)> {
    let kms = live.encryption.azure_kms()?;
    let is_managed_hsm = kms.is_managed_hsm.known() == Some(&true);
    let ring = |keys: &[KmsKey]| KeyRing::of(keys.iter().map(|key| Key::Azure { key: key.clone(), is_managed_hsm }));
    let (before, after) = (ring(&kms.served_keys(None, &mut Report::default())?), ring(keys));
    // Only a status with no rotation in it shows that an operator would keep the key.
    let is_tracked = kms.status_active.is_some() && kms.status_target.is_none();
    let change = KeyChange {
        before: before.as_ref(),
        after: after.as_ref(),
        retired_before: &live.retired_keys(),
        retired: &git.retired_keys(),
        release: ReleaseChange::between(&live.release, &live.release),
        keeper: if is_tracked { Keeper::TrackingOperator } else { Keeper::Operator },
    };
    let Refusal { problem, fix, .. } = *change.check().err()?;
    Some((problem, fix))
}

fn described(keys: &[KmsKey]) -> String {
    let slots = ["activeKey", "backupKey"].iter().zip(keys).map(|(slot, key)| format!("{slot} {key}"));
    if keys.is_empty() { NOTHING.into() } else { slots.collect::<Vec<_>>().join(", ") }
}
