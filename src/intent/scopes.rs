//! Where a component's role applies.
//!
//! The text of a scope is hashed into the GUID of its assignment. So where two spellings name one group, the one
//! that HyperShift's CLI would use is kept.

use std::fmt::Display;

use super::encryption::Kms;
use super::{ComponentIntent, Intent, Value};
use crate::azure::{ResourceId, group_scope, is_guid};
use crate::cluster::ComponentId;
use crate::cluster::components::Scope;
use crate::krm::placeholder;

const DNS_GROUP_KEY: &str = "dnsZoneResourceGroup";

impl Intent {
    /// The resource ID of each scope. One may be there twice.
    pub(super) fn scopes(&self, of: &ComponentIntent) -> Vec<(Scope, Value<String>)> {
        let is_off = of.runs.written() == Some(&false);
        // The CLI drops only the registry's role when a capability is off.
        if is_off && of.component.id == ComponentId::ImageRegistry {
            return Vec::new();
        }
        let mut scopes = Vec::new();
        for &purpose in of.component.azure.scopes {
            let ids = match purpose {
                Scope::ManagedGroup => vec![self.in_own_subscription(&self.account.resource_group)],
                Scope::SecurityGroup => vec![self.group_of(&self.network.security_group)],
                Scope::Vnet => vec![self.group_of(&self.network.vnet)],
                Scope::DnsZone if is_off && self.configured_dns_group().is_missing() => Vec::new(),
                Scope::DnsZone => self.dns_scopes(),
                Scope::Vault => Vec::from_iter(self.key_vault().map(|kms| self.vault_scope(&kms.active.vault, None))),
                Scope::PreviousVault => self.previous_vault_scopes(),
            };
            scopes.extend(ids.into_iter().map(|id| (purpose, id)));
        }
        scopes
    }

    pub(super) fn in_own_subscription(&self, group: &Value<impl ToString>) -> Value<String> {
        group.zip(&self.account.subscription, |group, subscription| group_scope(subscription, &group.to_string()))
    }

    /// The group that `resource` lies in. If its subscription is not filled in yet, the cluster's is assumed.
    fn group_of(&self, resource: &Value<ResourceId>) -> Value<String> {
        resource.zip(&self.account.subscription, |resource, own| {
            let is_elsewhere = is_guid(&resource.subscription) && !resource.subscription.eq_ignore_ascii_case(own);
            group_scope(if is_elsewhere { &resource.subscription } else { own }, &resource.group)
        })
    }

    /// The name that the config gives the group of the public zone.
    pub fn configured_dns_group(&self) -> Value<String> {
        let fix = "name the resource group of the cluster's DNS zone, or set its `spec.dns.publicZoneID`";
        self.configured_group(&self.configs.iam_or_default().spec.dns_zone_resource_group, DNS_GROUP_KEY, fix)
    }

    /// The groups of the zones that the cluster names. The config stands in for a public zone that it does not name,
    /// and for any zone whose ID does not tell its group.
    fn dns_scopes(&self) -> Vec<Value<String>> {
        let (public, private) = (&self.network.public_zone, &self.network.private_zone);
        let configured = self.configured_dns_group();
        let mut scopes = Vec::new();
        for zone in public.iter().chain(private) {
            if zone_group(zone).is_some() {
                scopes.push(self.group_of(&spelt_as(zone, &configured)));
            } else if configured.is_missing() && zone.fault().is_some() {
                scopes.push(self.group_of(zone));
            } else {
                scopes.push(self.in_own_subscription(&configured));
            }
        }
        let names_private_group = private.as_ref().and_then(zone_group).is_some_and(|it| is_named(it, &configured));
        let has_only_private_zone = private.is_some() && (configured.is_missing() || names_private_group);
        if public.is_none() && !has_only_private_zone {
            scopes.push(self.in_own_subscription(&configured));
        }
        scopes
    }

    /// `None` for a Managed HSM too, which has roles of its own.
    fn key_vault(&self) -> Option<&Kms> {
        self.encryption.azure_kms().filter(|kms| kms.is_managed_hsm.written() != Some(&true))
    }

    fn vault_scope(&self, name: &Value<impl Display>, group: Option<Value<String>>) -> Value<String> {
        let group = group.unwrap_or_else(|| {
            let group = &self.configs.iam_or_default().spec.key_vault_resource_group;
            self.configured_group(group, "keyVaultResourceGroup", "name the resource group of the KMS key's vault")
        });
        self.in_own_subscription(&group)
            .zip(name, |group, name| format!("{group}/providers/{}/{name}", ResourceId::VAULT))
    }

    fn previous_vault_scopes(&self) -> Vec<Value<String>> {
        let vaults =
            self.configs.iam_or_default().spec.previous_key_vaults.iter().filter(|_| self.key_vault().is_some());
        let scopes = vaults.enumerate().map(|(index, vault)| {
            let path = |key| format!("previousKeyVaults.{index}.{key}");
            let group = vault.resource_group.as_ref().map(|group| self.expand(group, &path("resourceGroup")));
            self.vault_scope(&self.expand(&vault.name, &path("name")), group)
        });
        scopes.collect()
    }
}

/// The name of a zone's resource group, if its ID tells that.
pub fn zone_group(zone: &Value<ResourceId>) -> Option<&str> {
    zone.written().map(|zone| zone.group.as_str()).filter(|group| !placeholder::is_unfinished(group))
}

/// Whether `configured` is the name of `group`, in any letter case.
pub fn is_named(group: &str, configured: &Value<String>) -> bool {
    configured.written().is_some_and(|name| name.to_lowercase() == group.to_lowercase())
}

fn spelt_as(zone: &Value<ResourceId>, configured: &Value<String>) -> Value<ResourceId> {
    zone.map(|zone| {
        let group = configured.written().filter(|_| is_named(&zone.group, configured)).unwrap_or(&zone.group);
        ResourceId { group: group.clone(), ..zone.clone() }
    })
}
