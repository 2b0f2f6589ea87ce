//! Never strand encrypted data. This outranks parity, pruning and `onConflict`.
//!
//! A key is in use if the cluster names it, or if an encryption config or a sidecar that is about to be replaced or
//! pruned serves it. Each such key must be in the new config, or be retired. This file finds the keys in use, and
//! [`key_safety::stranded`] checks them.

use std::collections::{BTreeSet, HashMap};

use super::context::Context;
use crate::cluster::encryption::{self, KEY, Provider};
use crate::cluster::rules::STRANDED_KEY;
use crate::config::wire::Spec;
use crate::config::{Config, rules::INVALID};
use crate::intent::Intent;
use crate::intent::encryption::Kms;
use crate::intent::key_safety::{self, Cause, Key, Stranded};
use crate::intent::retired::RetiredKeys;
use crate::krm::format::Word;
use crate::krm::{Field, Finding, Item, ItemId, Kind, Location, Package, Report, Severity};
use crate::krm::{placeholder, pod, secret};
use crate::wiring::kms::{CONFIG_DIR, CONFIG_FLAG, Keys, SLOTS};
use crate::wiring::rules::ENCRYPTION;

pub(super) fn check_retired_keys(config: &Config<Spec>, report: &mut Report) {
    let is_template = |word: &Option<Word>| word.as_deref().is_some_and(placeholder::is_unfinished);
    let unknowable = ("a placeholder cannot name a key, since keys are compared now", "write the value out");
    for (index, retired) in config.spec.retired_keys().iter().enumerate() {
        let parts = [&retired.key_vault_name, &retired.key_name, &retired.key_version];
        let given = parts.iter().filter(|part| part.is_some()).count();
        let (problem, fix) = if parts.into_iter().chain([&retired.provider]).any(is_template) {
            unknowable
        } else if matches!((given, &retired.provider), (3, None) | (0, Some(_))) {
            continue;
        } else {
            ("this names no key", "give either `keyVaultName`, `keyName` and `keyVersion`, or `provider` alone")
        };
        report.add(config.finding(&format!("kms.retiredKeys.{index}"), &INVALID, problem, fix));
    }
    if config.spec.kms.as_ref().is_some_and(|kms| is_template(&kms.promoted_key_version)) {
        report.add(config.finding("kms.promotedKeyVersion", &INVALID, unknowable.0, unknowable.1));
    }
}

pub(super) struct Guard {
    /// The providers of the new encryption config; none if there will be none.
    pub providers: Vec<Provider>,
    retired: RetiredKeys,
    has_seen_config: bool,
}

/// The Secrets of this name that a pod of the cluster may mean.
fn secrets_named(cx: &Context<'_>, name: &str) -> Vec<ItemId> {
    let namespaces = [cx.namespace].into_iter().chain(cx.is_alone().then_some(""));
    namespaces.flat_map(|namespace| cx.package.all(&Kind::SECRET.key(namespace, name))).collect()
}

impl Guard {
    /// Checks the cluster's keys and the configs in the input. `keys` is `None` when no config is to be generated.
    pub fn new(cx: &mut Context<'_>, earlier: &Package<'_>, keys: Option<(&Keys, &Kms)>) -> Self {
        let (package, key) = (cx.package, Kind::SECRET.key(cx.namespace, encryption::SECRET));
        let is_ours = |item: &Item<'_>| is_config(item) && item.is_generated_by(&cx.owner);
        let mut at_stake: BTreeSet<_> =
            package.owned_by(&cx.owner).into_iter().filter(|&id| is_ours(package.item(id))).collect();
        at_stake.extend(secrets_named(cx, encryption::SECRET).into_iter().filter(|_| keys.is_some()));
        let secrets: Vec<_> = at_stake.into_iter().map(|id| package.item(id).open()).collect();
        let before: Vec<_> = secrets
            .iter()
            .map(|secret| cx.report.take(encryption::providers(secret, KEY)).unwrap_or_default())
            .collect();
        let last_written = earlier.all(&key).filter_map(|id| encryption::providers(&earlier.item(id).open(), KEY).ok());
        let known: Vec<_> = before.iter().cloned().chain(last_written).collect();
        // Data that one version of the KMS API wrote cannot be read through the other.
        let api_version =
            known.iter().flatten().find(|it| it.kind == "kms").map_or(encryption::API_VERSION, |it| &it.api_version);
        let providers = keys.map(|(keys, _)| keys.providers(api_version)).unwrap_or_default();
        cx.intent.encryption.retired.need(cx.report);
        let guard = Self { providers, retired: cx.intent.retired_keys(), has_seen_config: !known.is_empty() };
        for (secret, before) in secrets.iter().zip(before) {
            guard.check_config(&secret::field(secret, KEY), before, cx.report);
        }
        if let Some((keys, kms)) = keys {
            guard.check_cluster(cx, keys, kms);
        }
        guard
    }

    fn stranded(&self, in_use: impl IntoIterator<Item = Key>) -> Vec<Stranded> {
        key_safety::stranded(in_use.into_iter().filter(|key| !key.is_in(&self.retired)), &self.providers)
    }

    fn check_cluster(&self, cx: &mut Context<'_>, keys: &Keys, kms: &Kms) {
        for named in kms.keys() {
            let in_use = named.need(cx.report).map(|key| Key::Azure { key, is_managed_hsm: keys.managed_hsm });
            for Stranded { key, .. } in self.stranded(in_use) {
                let fix = "with a status, only its `activeKey` and `targetKey` are served, or the spec's \
                    `activeKey` if it has no target: complete the status or remove it";
                cx.report.add(finding(&named.location, &format!("the key {key}"), fix, &key.retiring_entry()));
            }
        }
        for (kind, location) in &cx.intent.encryption.other_providers {
            self.check_other_provider(kind, location, cx.report);
        }
    }

    fn check_other_provider(&self, kind: &str, location: &Location, report: &mut Report) {
        let resources = encryption::RESOURCES.map(String::from).into();
        let in_use = Provider { kind: kind.to_ascii_lowercase(), resources, ..Provider::default() };
        for Stranded { key, .. } in self.stranded([Key::Provider(in_use)]) {
            report.add(finding(location, &format!("the {kind:.60} key"), ONLY_AZURE, &entry_for_kind(&key)));
        }
    }

    /// Checks the providers of the encryption config at `field`, which is about to be replaced.
    fn check_config(&self, field: &Field<'_>, providers: Vec<Provider>, report: &mut Report) {
        for Stranded { key, cause, .. } in self.stranded(providers.into_iter().map(Key::Provider)) {
            let (what, fix, entry) = match (&key, cause) {
                _ if key.kind() != "kms" => (format!("the {:.60} key", key.kind()), ONLY_AZURE, entry_for_kind(&key)),
                (Key::Provider(provider), Cause::NotServed) => (
                    format!("the provider {key} for {:.200}", provider.resources.join(", ")),
                    "the generated config covers HyperShift's resources only",
                    key.retiring_entry(),
                ),
                _ => (format!("the provider {key}"), KEEP, key.retiring_entry()),
            };
            report.add(finding(&field.location(), &format!("{what}, which this Secret has"), fix, &entry));
        }
    }

    /// Checks the sidecars of a pod that is about to be wired, or to lose its wiring.
    pub fn check_pod(&self, cx: &mut Context<'_>, spec: &Field<'_>) {
        for sidecar in encryption::sidecars(spec) {
            let in_use = Key::Azure { key: sidecar.key, is_managed_hsm: sidecar.managed_hsm };
            for Stranded { key, .. } in self.stranded([in_use]) {
                let what = format!("the key {key}, which this sidecar serves");
                cx.report.add(finding(&sidecar.container.location(), &what, KEEP, &key.retiring_entry()));
            }
        }
        for container in pod::containers(spec) {
            if let Some((flag, path)) = pod::flag_value(&container, CONFIG_FLAG) {
                self.check_config_in_use(cx, &flag, pod::secret_file(spec, &container, path));
            }
        }
    }

    /// Checks the config that `flag` names now. `source` is its Secret and key, if it comes from one.
    fn check_config_in_use(&self, cx: &mut Context<'_>, flag: &Field<'_>, source: Option<(&str, &str)>) {
        let is_usual = source.is_none_or(|source| source == (encryption::SECRET, KEY))
            && flag.text().ends_with(&format!("{CONFIG_DIR}/{KEY}"));
        let others = source.filter(|_| !is_usual).map(|(name, _)| secrets_named(cx, name)).unwrap_or_default();
        let (package, key) = (cx.package, source.map_or(KEY, |(_, key)| key));
        for secret in others.iter().map(|&id| package.item(id).open()) {
            let before = cx.report.take(encryption::providers(&secret, key)).unwrap_or_default();
            self.check_config(&secret::field(&secret, key), before, cx.report);
        }
        let unseen =
            "kube-apiserver already reads an encryption config that is not in the input, so its keys cannot be checked";
        if is_usual && !self.has_seen_config {
            cx.report.add(flag.finding(&ENCRYPTION, unseen, "add that Secret").with_severity(Severity::Warning));
        } else if !is_usual && others.is_empty() {
            cx.report.add(flag.finding(&STRANDED_KEY, unseen, "add that Secret, or remove this flag"));
        }
    }
}

fn is_config(item: &Item<'_>) -> bool {
    item.key().is(Kind::SECRET) && item.key().name == encryption::SECRET
}

/// Whether the last run put a KMS sidecar into `item`.
pub(super) fn has_our_sidecar(cx: &Context<'_>, item: &Item<'_>) -> bool {
    SLOTS.iter().any(|slot| item.has_addition(&cx.owner, &["spec", "template", "spec", "containers", slot.container]))
}

/// Holds the output to each encryption config of the earlier output, which is about to be replaced.
pub fn guard_earlier_output(package: &Package<'_>, intents: &[Intent], earlier: &Package<'_>, report: &mut Report) {
    let mut clusters = HashMap::new();
    for intent in intents.iter().filter(|_| earlier.items().next().is_some()) {
        clusters.extend(intent.encryption_namespaces().map(|namespace| (namespace, intent)));
    }
    for item in earlier.items().filter(|item| is_config(item)) {
        let secret = item.open();
        let successor = package.all(item.key()).map(|id| package.item(id)).find(|item| !item.header.local_config);
        let before = encryption::providers(&secret, KEY);
        let after =
            successor.and_then(|successor| encryption::providers(&successor.open(), KEY).ok()).unwrap_or_default();
        // A config without KMS, before and after, is the user's own business.
        if !before.iter().flatten().chain(&after).any(|provider| provider.kind == "kms") && !item.is_generated() {
            continue;
        }
        let retired = clusters.get(&item.key().namespace).map(|intent| intent.retired_keys()).unwrap_or_default();
        let (guard, before) =
            (Guard { providers: after, retired, has_seen_config: true }, report.take(before).unwrap_or_default());
        guard.check_config(&secret::field(&secret, KEY), before, report);
    }
}

const KEEP: &str = "keep kube-apiserver in the input, and rotate in stages: add the new key as `backupKey`, and exchange the two once that has rolled out";
const ONLY_AZURE: &str = "only Azure keys can be served";

fn entry_for_kind(key: &Key) -> String {
    format!("{{provider: {:.60}}}", key.kind())
}

fn finding(location: &Location, what: &str, fix: &str, entry: &str) -> Finding {
    location.finding(
        &STRANDED_KEY,
        format!("the new encryption config would lack {what}, and data under it could never be read again"),
        format!("{fix}; or, once no data is left under it, add `{entry}` to `kms.retiredKeys`"),
    )
}
