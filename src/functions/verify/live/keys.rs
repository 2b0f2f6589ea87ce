//! The KMS keys that kube-apiserver serves: its sidecars, and the providers of its encryption config.

use super::mismatch::NOTHING;
use super::pods::{Pod, is_kms_provider, set_flag};
use super::rules::KMS_KEY;
use super::wanted::WantedObject;
use super::{Audit, kubectl, objects};
use crate::azure::key_vault::KmsKey;
use crate::cluster::encryption::{self, Provider, Sidecar};
use crate::intent::Intent;
use crate::krm::{Field, Item, Object, Report, pod, secret};

const UNREADABLE_DATA: &str = "kube-apiserver cannot read the Secrets that are under that key";
const TAKE_CARE: &str = "back up etcd first, and keep each key that was found enabled, since data may be under it";
const ROTATE: &str = "do not swap the key in the pod, since data is under the one that was found: rotate to it in Git";

/// The keys that a cluster has to serve.
pub(super) struct Keys {
    /// The first writes, unless `is_rotating`.
    served: Vec<KmsKey>,
    /// The operator is moving the data, and promotes the new key at a time of its own.
    is_rotating: bool,
    /// Only the status says whether `backupKey` still counts, and it was not dumped.
    may_lack_backup: bool,
    is_managed_hsm: bool,
}

impl Keys {
    /// `None` if Git does not settle them. Without Azure KMS, none are to be served.
    pub fn of(intent: &Intent, knows_status: bool) -> Option<Self> {
        let Some(kms) = intent.encryption.kms.known()? else {
            return Some(Self {
                served: Vec::new(),
                is_rotating: false,
                may_lack_backup: false,
                is_managed_hsm: false,
            });
        };
        Some(Self {
            served: kms.served_keys(None, &mut Report::default())?,
            is_rotating: kms.status_target.is_some(),
            may_lack_backup: !knows_status && kms.status_active.is_none() && intent.release.row().tracks_keys,
            is_managed_hsm: *kms.is_managed_hsm.known()?,
        })
    }

    fn needed(&self) -> &[KmsKey] {
        if self.may_lack_backup { &self.served[..1] } else { &self.served }
    }

    fn provider_name(&self, key: &KmsKey) -> String {
        key.provider_name(self.is_managed_hsm)
    }

    pub fn is_empty(&self) -> bool {
        self.served.is_empty()
    }

    /// `pod` is kube-apiserver's, and `wanted` its encryption config.
    pub fn compare(&self, audit: &mut Audit<'_>, pod: &Pod<'_>, wanted: Option<&WantedObject>) {
        let config = wanted.and_then(|wanted| objects::find(audit, wanted)).map(Item::open);
        let config = config.filter(|config| audit.secret_value(config, encryption::KEY).is_some());
        let providers =
            config.as_ref().and_then(|it| encryption::providers(it, encryption::KEY).ok()).unwrap_or_default();
        let has_sidecars = self.compare_sidecars(audit, pod, &providers);
        if let Some((config, (_, text))) = config.as_ref().zip(wanted.and_then(|wanted| wanted.entries().next())) {
            self.compare_config(audit, config, &providers, text, has_sidecars.then_some(&pod.spec));
        }
    }

    /// Whether every needed key has a sidecar.
    fn compare_sidecars(&self, audit: &mut Audit<'_>, pod: &Pod<'_>, providers: &[Provider]) -> bool {
        let sidecars: Vec<_> = encryption::sidecars(&pod.spec).collect();
        let mut spare: Vec<_> = sidecars.iter().filter(|it| !self.served.contains(&it.key)).collect();
        let slots = pod.additions.sidecars.iter().filter(|it| is_kms_provider(it));
        let mut is_whole = true;
        for (key, slot) in self.needed().iter().zip(slots) {
            if sidecars.iter().any(|it| it.key == *key) {
                continue;
            }
            is_whole = false;
            let problem = format!("{} does not serve the key {key}", pod.key);
            let in_its_place = spare.iter().position(|it| it.container.get("name").text() == slot.name);
            let other = in_its_place.map(|index| spare.remove(index));
            let is_taken = pod::containers(&pod.spec).any(|it| it.get("name").text() == slot.name);
            // Unless the encryption config already names the key, the other one is what etcd's data is under.
            let is_configured = providers.iter().any(|provider| provider.name == self.provider_name(key));
            let command = match other {
                Some(other) => is_configured.then(|| serve(&other.container, key)),
                None if is_taken => Some(kubectl::restart_operator(pod.key)),
                None => Some(pod.add_sidecar(slot)),
            };
            let field = other.map_or(pod.spec.get("containers"), |other| other.container.get("name"));
            let mut finding = (field.finding(&KMS_KEY, problem, if command.is_some() { TAKE_CARE } else { ROTATE }))
                .with_detail("expected", format!("{key}, in `{}`", slot.name))
                .with_detail("found", listed(sidecars.iter().map(described)))
                .with_detail("causes", UNREADABLE_DATA);
            finding.details.extend(command.map(|command| ("cure", command)));
            audit.add(finding);
        }
        spare.into_iter().for_each(|sidecar| self.report_spare(audit, sidecar));
        is_whole
    }

    pub fn report_spare(&self, audit: &mut Audit<'_>, sidecar: &Sidecar<'_>) {
        let problem = format!("{} serves a key that the cluster does not name", sidecar.container.object.key());
        let fix = "name it in Git until the data has moved, unless a rotation has just ended";
        let finding = (sidecar.container.get("name").finding(&KMS_KEY, problem, fix))
            .warning_if(!self.served.is_empty())
            .with_detail("expected", listed(self.served.iter().map(KmsKey::to_string)))
            .with_detail("found", described(sidecar))
            .with_detail("causes", "the loss of the data that is still under it, once its sidecar is removed");
        audit.add(finding);
    }

    /// `pod` is kube-apiserver's, if it has its sidecars. `wanted` is the file that the cluster should have.
    fn compare_config(
        &self,
        audit: &mut Audit<'_>,
        config: &Object<'_>,
        providers: &[Provider],
        wanted: &str,
        pod: Option<&Field<'_>>,
    ) {
        let Some((fault, causes)) = self.fault_of(config, providers, pod) else { return };
        let is_named = |provider: &Provider| self.served.iter().any(|key| self.provider_name(key) == provider.name);
        let finding = |fix: &str| {
            let expected = self.served.iter().map(|key| format!("kms {} for {key}", self.provider_name(key)));
            let found = providers.iter().map(|it| format!("{} {:.100} {:.100}", it.kind, it.name, it.endpoint));
            (secret::field(config, encryption::KEY).finding(&KMS_KEY, format!("{} {fault}", config.key()), fix))
                .with_detail("expected", listed(expected))
                .with_detail("found", listed(found))
                .with_detail("causes", causes)
        };
        // No printed command may drop a provider, or choose the key that writes during a rotation.
        let keeps = |it: &Provider| is_named(it) && it.api_version == encryption::API_VERSION;
        let is_safe_to_replace =
            pod.is_some() && !providers.is_empty() && providers.iter().all(keeps) && !self.is_rotating;
        audit.add(match is_safe_to_replace {
            true => finding("back up etcd first, and restart kube-apiserver afterwards")
                .with_detail("cure", kubectl::set(config.key(), &["stringData", encryption::KEY], wanted.into())),
            false => finding("correct it by hand and keep every provider that was found, since data may be under it"),
        });
    }

    /// The first thing that is wrong with a config, and what it causes.
    fn fault_of(
        &self,
        config: &Object<'_>,
        providers: &[Provider],
        pod: Option<&Field<'_>>,
    ) -> Option<(String, &'static str)> {
        let provider_of = |key: &KmsKey| providers.iter().find(|it| it.name == self.provider_name(key));
        for key in self.needed() {
            let Some(provider) = provider_of(key) else {
                return Some((format!("has no provider for the key {key}"), UNREADABLE_DATA));
            };
            let is_on_its_socket = |sidecar: Sidecar<'_>| {
                let socket = pod::flag_value(&sidecar.container, "--listen-addr");
                sidecar.key == *key && socket.is_some_and(|(_, socket)| socket == provider.endpoint)
            };
            if pod.is_some_and(|pod| !encryption::sidecars(pod).any(is_on_its_socket)) {
                return Some((
                    format!("looks for the key {key} on a socket where no sidecar serves it"),
                    UNREADABLE_DATA,
                ));
            }
        }
        if encryption::writes_plain_text(config, encryption::KEY) {
            return Some(("has the provider `identity` first".into(), "etcd stores new Secrets unencrypted"));
        }
        let active = self.served.first().filter(|_| !self.is_rotating && !self.may_lack_backup)?;
        (providers.first() != provider_of(active))
            .then(|| (format!("does not write with the key {active}"), "new data stays under an earlier key"))
    }
}

/// The command that makes a sidecar serve `key`.
fn serve(sidecar: &Field<'_>, key: &KmsKey) -> String {
    let flags =
        [("--keyvault-name", &key.key_vault_name), ("--key-name", &key.key_name), ("--key-version", &key.key_version)];
    kubectl::edit_arguments(sidecar, flags.map(|(flag, value)| set_flag(sidecar, flag, value)).into())
}

fn described(sidecar: &Sidecar<'_>) -> String {
    format!("{:.400}, in `{}`", sidecar.key.to_string(), sidecar.container.get("name").text())
}

fn listed(entries: impl Iterator<Item = String>) -> String {
    let entries: Vec<_> = entries.map(|entry| entry.trim_end().to_owned()).collect();
    if entries.is_empty() { NOTHING.into() } else { entries.join("; ") }
}
