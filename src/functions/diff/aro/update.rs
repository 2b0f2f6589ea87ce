//! The settings of a cluster that is one object in both revisions.

use super::IMMUTABLE;
use super::setting::{Difference, Setting};
use crate::cluster::aro::{HcpCluster, KEY_ROTATES};
use crate::functions::diff::change::{Change, ChangeKind, Impact};
use crate::functions::diff::fact::Fact;
use crate::functions::diff::lifecycle::{self, NEW_CLUSTER};
use crate::functions::diff::steps::Steps;
use crate::intent::aro::{Aro, Link};
use crate::intent::release::Version;
use crate::intent::{Intent, pairing};
use crate::krm::{Location, Severity};

/// The first release that can encrypt etcd again.
const ENCRYPTS_AGAIN: Version = Version::new(4, 22);

/// What the service takes for an immutable field that is not set.
#[derive(Clone, Copy)]
enum Unset {
    Default(&'static str),
    /// It generates a value, which the input does not show.
    Generated,
    Nothing,
}

/// The immutable fields below `properties` that have no bearing on the Azure side.
const IMMUTABLE_FIELDS: &[(&str, Unset)] = &[
    ("api.visibility", Unset::Default("Public")),
    ("clusterImageRegistry.state", Unset::Default("Enabled")),
    ("cryptoRestrictions", Unset::Default("None")),
    ("dns.baseDomainPrefix", Unset::Generated),
    ("etcd.dataEncryption.keyManagementMode", Unset::Default("PlatformManaged")),
    ("etcd.dataEncryption.customerManaged.encryptionType", Unset::Default("KMS")),
    ("etcd.dataEncryption.customerManaged.kms.keyVaultType", Unset::Default("KeyVault")),
    ("etcd.dataEncryption.customerManaged.kms.visibility", Unset::Default("Public")),
    ("ingress.type", Unset::Default("Public")),
    ("network.hostPrefix", Unset::Default("23")),
    ("network.machineCidr", Unset::Default("10.0.0.0/16")),
    ("network.networkType", Unset::Default("OVNKubernetes")),
    ("network.podCidr", Unset::Default("10.128.0.0/14")),
    ("network.serviceCidr", Unset::Default("172.30.0.0/16")),
    ("platform.managedResourceGroup", Unset::Generated),
    ("platform.outboundType", Unset::Default("LoadBalancer")),
];

/// What a change calls a reference, where it is, and how an Intent takes it over from another.
type Reference = (&'static str, fn(&Aro) -> Option<&Link>, fn(&mut Aro, &Aro));

const IMMUTABLE_REFERENCES: &[Reference] = &[
    ("the worker subnet", |it| Some(&it.subnet), |it, new| it.subnet.clone_from(&new.subnet)),
    (
        "the integration subnet",
        |it| it.integration_subnet.as_ref(),
        |it, new| it.integration_subnet.clone_from(&new.integration_subnet),
    ),
    (
        "the network security group",
        |it| Some(&it.security_group),
        |it, new| it.security_group.clone_from(&new.security_group),
    ),
];

const MUTABLE_REFERENCES: &[Reference] = &[
    ("the route table", |it| it.route_table.as_ref(), |it, new| it.route_table.clone_from(&new.route_table)),
    ("the NAT gateway", |it| it.nat_gateway.as_ref(), |it, new| it.nat_gateway.clone_from(&new.nat_gateway)),
    (
        "the identity that pulls images",
        |it| it.registry_identity.as_ref(),
        |it, new| it.registry_identity.clone_from(&new.registry_identity),
    ),
];

/// One cluster in one revision.
#[derive(Clone, Copy)]
struct Side<'s> {
    intent: &'s Intent,
    aro: &'s Aro,
    fields: &'s HcpCluster<'s>,
}

struct Update<'u, 's> {
    old: Side<'u>,
    new: Side<'u>,
    /// In a patch, a field that is absent is one that stays as it is.
    are_whole: bool,
    steps: &'u mut Steps<'s>,
}

pub fn compare(pair: &pairing::Change<'_>, steps: &mut Steps<'_>) {
    let (before, after) = (pair.before, pair.after);
    before.intent.read_aro(&before.environment.package, |old_fields, old_aro| {
        after.intent.read_aro(&after.environment.package, |fields, aro| {
            let old = Side { intent: before.intent, aro: old_aro, fields: old_fields };
            let new = Side { intent: after.intent, aro, fields };
            Update { old, new, are_whole: before.is_whole() && after.is_whole(), steps }.run();
        })
    });
}

/// `adopt`, for the whole of two Intents.
fn in_aro(adopt: fn(&mut Aro, &Aro)) -> impl FnOnce(&mut Intent, &Intent) {
    move |intent, target| {
        if let Some((own, new)) = intent.aro.as_deref_mut().zip(target.aro.as_deref()) {
            adopt(own, new);
        }
    }
}

impl Update<'_, '_> {
    fn run(mut self) {
        self.place();
        for &(noun, read, adopt) in IMMUTABLE_REFERENCES {
            self.immutable(noun, Unset::Nothing, |it| Setting::of_link(read(it.aro)), in_aro(adopt));
        }
        self.identities();
        for &(path, unset) in IMMUTABLE_FIELDS {
            let read = |it: Side<'_>| Setting::of_field(&it.fields.properties().at(path));
            self.immutable(&format!("`{path}`"), unset, read, |_, _| {});
        }
        self.release();
        self.key();
        for &(noun, read, adopt) in MUTABLE_REFERENCES {
            let settings = [self.old, self.new].map(|it| Setting::of_link(read(it.aro)));
            if let Some((change, _)) = self.step(noun, settings, in_aro(adopt)) {
                self.steps.record(change);
            }
        }
    }

    /// Takes a setting over, and gives the change if there is one. The caller records it.
    fn step(
        &mut self,
        noun: &str,
        [old, new]: [Setting; 2],
        adopt: impl FnOnce(&mut Intent, &Intent),
    ) -> Option<(Change, Difference)> {
        if old.text() == new.text() {
            return None;
        }
        let difference = old.difference(&new);
        let location = new.location.clone().unwrap_or_else(|| self.new.intent.location.clone());
        let mut change = Change::of_value(noun, old.text(), new.text(), Some(location));
        // Even what is the same may be spelt out further now, which is no change for a later step to report.
        self.steps.advance(adopt, &mut change);
        (difference != Difference::None).then_some((change, difference))
    }

    fn immutable(
        &mut self,
        noun: &str,
        unset: Unset,
        read: impl Fn(Side<'_>) -> Setting,
        adopt: impl FnOnce(&mut Intent, &Intent),
    ) {
        let settings = [self.old, self.new].map(read).map(|setting| match unset {
            Unset::Default(default) if self.are_whole => setting.or(default),
            _ => setting,
        });
        if let Some((change, difference)) = self.step(noun, settings, adopt) {
            self.record_immutable(change, difference, unset);
        }
    }

    fn record_immutable(&mut self, mut change: Change, difference: Difference, unset: Unset) {
        match (difference, unset) {
            _ if self.old.intent.is_local_config => {}
            (Difference::None, _) => {}
            (Difference::Placeholder, _) => {
                change.note("the service refuses this unless the value is the same once it is filled in");
            }
            (Difference::Presence, _) if !self.are_whole => {}
            (Difference::Presence, Unset::Generated) => self.warn(&mut change, "unless it generated that value"),
            (Difference::LetterCase, _) => self.warn(&mut change, "though only letter case differs"),
            (Difference::Presence | Difference::Value, _) => refuse(&mut change, "it is immutable", NEW_CLUSTER),
        }
        self.steps.record(change);
    }

    fn warn(&mut self, change: &mut Change, condition: &str) {
        let problem = format!("{}, and the service may refuse that, {condition}", change.summary);
        let finding = change.location.as_ref().map(|it| it.finding(&IMMUTABLE, &problem, "undo the change"));
        self.steps.report.extend(finding.map(|it| it.with_severity(Severity::Warning)));
        change.note(problem);
    }

    /// What makes it this resource in Azure, and under CAPZ this object.
    fn place(&mut self) {
        let [old, new] = [self.old, self.new].map(|it| it.fields.object_name());
        if old.text() != new.text() {
            let names = [&old, &new].map(|name| name.text().to_owned());
            self.steps.record(lifecycle::entry_renamed(self.old.intent, names, &new.location()));
        } else {
            self.immutable("the name in Azure", Unset::Nothing, |it| Setting::of(&it.aro.name), |_, _| {});
        }
        let group = |it: Side<'_>| Setting::of_link(Some(&it.aro.resource_group));
        self.immutable("the resource group", Unset::Nothing, group, |it, new| {
            (it.account.subscription, it.account.resource_group) =
                (new.account.subscription.clone(), new.account.resource_group.clone());
            in_aro(|it, new| it.resource_group.clone_from(&new.resource_group))(it, new);
        });
        // Azure takes `West Europe` for `westeurope`.
        let region =
            |it: Side<'_>| Setting::of(&it.intent.account.location.map(|it| it.to_lowercase().replace(' ', "")));
        self.immutable("the location", Unset::Nothing, region, |it, new| {
            it.account.location.clone_from(&new.account.location);
        });
    }

    /// One key of the config can move all of them, so they are one change.
    fn identities(&mut self) {
        let adopt = in_aro(|it, new| it.identities.clone_from(&new.identities));
        // With none, and no config to give it any, the cluster could not be created.
        let has_none = |it: Side<'_>| !it.aro.names_identities && it.intent.configs.iam.is_none();
        let pairs = self.old.aro.identities.iter().zip(&self.new.aro.identities);
        let settings =
            pairs.map(|(old, new)| (new.operator.label, [old, new].map(|it| Setting::of_link(Some(&it.link)))));
        let mut changed: Vec<_> = settings.filter(|(_, [old, new])| old.difference(new) != Difference::None).collect();
        changed.retain(|_| !has_none(self.old));
        let listed = |side: usize| {
            let texts: Vec<_> = changed.iter().filter_map(|(_, settings)| settings[side].text()).collect();
            (!texts.is_empty()).then(|| texts.join(", "))
        };
        let worst = changed.iter().rev().max_by_key(|(_, [old, new])| old.difference(new));
        let Some((label, [old, new])) = worst else {
            self.steps.advance(adopt, &mut Change::default());
            return;
        };
        let mut change = Change::of_value(&format!("the {label} identity"), listed(0), listed(1), new.location.clone());
        if changed.len() > 1 {
            change.summary = format!("the {label} identity and {} more change", changed.len() - 1);
        }
        self.steps.advance(adopt, &mut change);
        self.record_immutable(change, old.difference(new), Unset::Nothing);
    }

    fn release(&mut self) {
        let versions = self.old.intent.release.known_version().zip(self.new.intent.release.known_version());
        let read = |it: &Intent| Fact::shown_as(&it.release.version, |version| version.map(|it| it.to_string()));
        let adopt = |it: &mut Intent, new: &Intent| it.release.clone_from(&new.release);
        let Some(change) = self.steps.step("the release", read, adopt) else { return };
        match versions {
            _ if self.old.intent.is_local_config => {}
            Some((old, new)) if new < old => refuse(change, "it cannot fall", "undo the change"),
            Some((old, new)) if old.skips_to(new) => {
                refuse(change, "it cannot skip a minor release", "upgrade by one minor release at a time");
            }
            _ => {
                change.raise(Impact::Disruptive).note("the service upgrades the control plane");
            }
        }
    }

    fn key(&mut self) {
        let adopt_vault =
            in_aro(|it, new| (it.key.vault_name, it.key.vault) = (new.key.vault_name.clone(), new.key.vault.clone()));
        let [old, new] = [self.old, self.new].map(|it| Setting::of(&it.aro.key.vault_name));
        if old.difference(&new) == Difference::None {
            let settings = [self.old, self.new].map(|it| Setting::of(&it.aro.key.vault));
            let moved = self.step("the place of the key's vault", settings, adopt_vault);
            // A group that is only assumed says nothing, unless `iam` assigns the role there.
            let is_assumed = self.old.aro.key.is_group_assumed || self.new.aro.key.is_group_assumed;
            if let Some((change, _)) = moved.filter(|_| !is_assumed || self.old.intent.configs.iam.is_some()) {
                self.steps.record(change);
            }
        } else {
            self.immutable("the key's vault", Unset::Nothing, |it| Setting::of(&it.aro.key.vault_name), adopt_vault);
        }
        let adopt_name = in_aro(|it, new| it.key.name.clone_from(&new.key.name));
        self.immutable("the key's name", Unset::Nothing, |it| Setting::of(&it.aro.key.name), adopt_name);
        self.key_version();
    }

    fn key_version(&mut self) {
        let settings = [self.old, self.new].map(|it| Setting::of(&it.aro.key.version));
        let adopt = in_aro(|it, new| it.key.clone_from(&new.key));
        let Some((mut change, difference)) = self.step("the key's version", settings, adopt) else { return };
        let is_rotation = matches!(difference, Difference::Value | Difference::LetterCase);
        let is_applied = is_rotation && !self.old.intent.is_local_config;
        if is_applied && self.new.fields.api_date().is_some_and(|date| date < KEY_ROTATES) {
            let fix = "move the cluster to API version 2026-06-30-preview or later";
            refuse(&mut change, "it is immutable in this API version", fix);
        } else if is_applied && self.old.intent.release.known_version().is_some_and(|it| it < ENCRYPTS_AGAIN) {
            let reason = format!("the control plane must already run {ENCRYPTS_AGAIN}");
            refuse(&mut change, &reason, "upgrade in a change of its own, and wait for it to end");
        } else if is_applied {
            change
                .raise(Impact::Disruptive)
                .note("the service encrypts etcd again; keep the old version enabled until it has");
        }
        self.steps.record(change);
    }
}

fn refuse(change: &mut Change, reason: &str, fix: &str) {
    change.kind = ChangeKind::Refused;
    change.summary += ", and the service refuses that";
    change.note(format!("{reason}; {fix}"));
    let cause = |location: &Location| {
        let mut finding = location.finding(&IMMUTABLE, format!("{}: {reason}", change.summary), fix);
        finding.details.extend(change.old.clone().map(|old| ("was", format!("{old:.300}"))));
        finding
    };
    change.causes.extend(change.location.as_ref().map(cause));
    change.raise(Impact::Destructive);
}
