//! What a cluster relies on in Azure, and how that differs between two Intents.

use std::collections::HashMap;

use super::change::{AzureResource, Change, Impact, ResourceKind};
use super::fact::key_name;
use crate::azure::{ArmId, ResourceId, roles};
use crate::cluster::components::Scope;
use crate::cluster::{ComponentId, Mode};
use crate::config::iam::OnDelete;
use crate::intent::aro::EtcdKey;
use crate::intent::azure_side::{Holder, IntendedAssignment, IntendedIdentity};
use crate::intent::encryption::Key;
use crate::intent::{Intent, Value};

/// Everything in Azure that one cluster relies on.
#[derive(Default, PartialEq)]
pub(super) struct Footprint {
    entries: Vec<AzureEntry>,
    /// Azure Service Operator deletes a resource along with its object.
    deletes_with_object: bool,
}

#[derive(Clone, PartialEq)]
struct AzureEntry {
    resource: AzureResource,
    /// What it is for, such as `ingress`.
    purpose: String,
    /// What tells it from another for that purpose. A part that is not known may be anything.
    identifiers: Vec<Option<String>>,
    /// Of the identity that it is or belongs to. Azure assigns this, so `iam` replaces nothing when it changes.
    client_id: Option<String>,
    is_made_by_iam: bool,
    /// No component signs in with it, so none waits for it.
    is_unused: bool,
    /// Its component runs. That of a disabled capability keeps its identity.
    is_running: bool,
    /// The same identity without its client ID, for when it has yet to be made.
    unmade: Option<AzureResource>,
    /// What a reviewer has to know of a role assignment that is new.
    caution: Option<(Impact, String)>,
}

fn text<T: ToString>(value: &Value<T>) -> Option<String> {
    value.written().map(T::to_string)
}

/// Azure ignores letter case in names and IDs.
fn may_be_equal(a: &Option<String>, b: &Option<String>) -> bool {
    a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| a.to_lowercase() == b.to_lowercase())
}

/// `value` after `prefix`, or nothing.
fn clause(prefix: &str, value: &Option<String>) -> String {
    value.as_ref().map(|value| format!("{prefix}{value}")).unwrap_or_default()
}

impl AzureEntry {
    fn new(resource: AzureResource, purpose: impl Into<String>, identifiers: Vec<Option<String>>) -> Self {
        Self {
            resource,
            purpose: purpose.into(),
            identifiers,
            client_id: None,
            is_made_by_iam: false,
            is_unused: false,
            is_running: false,
            unmade: None,
            caution: None,
        }
    }

    /// An entry that its description identifies.
    fn described(resource: AzureResource) -> Self {
        let purpose = clause("", &resource.owner) + &resource.description.to_lowercase();
        Self::new(resource, purpose, Vec::new())
    }

    /// A federated credential or role assignment of this identity.
    fn part(&self, resource: AzureResource, purpose: &str, identifiers: &[Option<String>], is_made: bool) -> Self {
        Self {
            resource: AzureResource { owner: self.resource.owner.clone(), ..resource },
            purpose: format!("{} {purpose}", self.purpose),
            identifiers: [&self.identifiers, identifiers].concat(),
            is_made_by_iam: is_made,
            unmade: None,
            ..self.clone()
        }
    }

    fn has_identifiers_of(&self, other: &Self) -> bool {
        self.identifiers.iter().zip(&other.identifiers).all(|(own, other)| may_be_equal(own, other))
    }

    /// Whether `iam` makes this, and it is the resource that `other` stands for.
    fn is_made_as(&self, other: &Self) -> bool {
        self.is_made_by_iam && self.has_identifiers_of(other)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.has_identifiers_of(other) && may_be_equal(&self.client_id, &other.client_id)
    }
}

impl Footprint {
    pub fn of(intent: &Intent) -> Self {
        let mut entries = Vec::new();
        for identity in &intent.azure_side().identities {
            let client_id = identity.client_id.as_ref().and_then(text);
            match identity.holder {
                Holder::Component | Holder::Workload | Holder::Operator(_) => {
                    entries.extend(federated(intent, identity, client_id))
                }
                Holder::ControlPlane | Holder::DataPlane => entries.extend(managed(intent, identity, client_id)),
                Holder::CsiDriver => entries.extend(vault_reader(intent, client_id)),
            }
        }
        entries.extend(keys(intent));
        let has_issuer = intent.is_federated || intent.is_self_managed();
        entries.extend(has_issuer.then(|| AzureEntry::described(ResourceKind::PublishedKey.of(published_key(intent)))));
        entries.extend(infrastructure(intent));
        Self { entries, deletes_with_object: intent.configs.iam_or_default().spec.on_delete == OnDelete::Delete }
    }

    pub fn resources(self) -> Vec<AzureResource> {
        self.entries.into_iter().map(|entry| entry.resource).collect()
    }

    /// Adds to `change` what going from this to `after` asks of Azure and does to it.
    pub fn compare(&self, after: &Self, is_running: bool, change: &mut Change) {
        let (old_entries, new_entries) = (self.by_purpose(), after.by_purpose());
        for new in &after.entries {
            let predecessors = || counterparts(&old_entries, new);
            if !predecessors().any(|old| old.is_same(new)) {
                // Under another name it is another identity, and Azure gives that another client ID.
                let has_old_client_id = predecessors().any(|old| old.client_id == new.client_id);
                let unmade = new.unmade.as_ref().filter(|_| has_old_client_id);
                change.azure_needs.push(unmade.unwrap_or(&new.resource).clone());
                change.raise(if is_running && !new.is_unused { Impact::Disruptive } else { Impact::Safe });
            }
            if let Some((impact, note)) = &new.caution
                && new.is_made_by_iam
                && !predecessors().any(|old| old.is_made_as(new))
            {
                change.raise(*impact).note(note);
            }
        }
        for old in &self.entries {
            let mut successors = counterparts(&new_entries, old);
            if !old.is_made_by_iam {
                if !successors.any(|new| new.is_same(old)) {
                    change.azure_leaves.push(old.resource.clone());
                }
            } else if !successors.any(|new| new.is_made_as(old)) {
                self.drop_from_output(old, after, change);
                if is_running && old.resource.kind != ResourceKind::Identity && after.is_signed_in_as(old) {
                    change.raise(Impact::Destructive).note("a running component depends on what `iam` no longer makes");
                }
            }
        }
    }

    /// Whether a component signs in as the identity that `part` belongs to.
    fn is_signed_in_as(&self, part: &AzureEntry) -> bool {
        self.entries.iter().any(|it| {
            it.resource.kind == ResourceKind::Identity && it.resource.owner == part.resource.owner && it.is_running
        })
    }

    /// Terraform deletes what leaves its configuration, whatever `onDelete` says. A role assignment or a credential can
    /// be made again, but an identity comes back with other IDs.
    fn drop_from_output(&self, entry: &AzureEntry, after: &Self, change: &mut Change) {
        let is_identity = entry.resource.kind == ResourceKind::Identity;
        change.raise(if is_identity || self.deletes_with_object { Impact::Destructive } else { Impact::Disruptive });
        if is_identity && !after.entries.is_empty() {
            change.note(
                "an identity that is made again has another client ID, and none of the role assignments made by hand",
            );
        }
        if self.deletes_with_object {
            change.note("with `onDelete: Delete`, Azure Service Operator deletes what `iam` no longer makes");
            change.azure_deletes.push(entry.resource.clone());
        } else {
            change.note("Azure Service Operator leaves behind what `iam` no longer makes; Terraform deletes it");
            change.azure_leaves.push(entry.resource.clone());
        }
    }

    fn by_purpose(&self) -> HashMap<&str, Vec<&AzureEntry>> {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        for entry in &self.entries {
            index.entry(entry.purpose.as_str()).or_default().push(entry);
        }
        index
    }
}

fn counterparts<'e>(
    index: &'e HashMap<&str, Vec<&'e AzureEntry>>,
    entry: &AzureEntry,
) -> impl Iterator<Item = &'e AzureEntry> + use<'e> {
    index.get(entry.purpose.as_str()).map(Vec::as_slice).unwrap_or_default().iter().copied()
}

/// An identity of a self-managed or ARO HCP cluster, with its federated credentials and role assignments.
fn federated(intent: &Intent, identity: &IntendedIdentity, client_id: Option<String>) -> Vec<AzureEntry> {
    let (label, config) = (&identity.label, intent.configs.iam.as_deref());
    // Without a config nothing says what an identity is called, so only its client ID tells it from another.
    let is_operator = matches!(identity.holder, Holder::Operator(_));
    let is_named = config.is_some() || is_operator;
    let configured = |value: Option<String>| value.filter(|_| is_named);
    let resource = named_identity(identity, is_named, &client_id).owned_by(label);
    // An object that moves to another namespace is deleted in the first.
    let namespace = config
        .filter(|config| config.spec.on_delete == OnDelete::Delete)
        .and_then(|config| config.spec.namespace.as_ref().or(intent.namespace.written()).map(ToString::to_string));
    let location = configured(text(&identity.location)).map(|name| name.replace(' ', "").to_lowercase());
    let identifiers = vec![configured(text(&identity.name)), text(&identity.group), location, namespace];
    let own = AzureEntry {
        client_id,
        is_made_by_iam: config.is_some() && !identity.existing.identity,
        is_unused: identity.component.is_none() && !is_operator,
        is_running: identity.component.is_some() && identity.is_used || is_operator,
        unmade: intent.adopted(label).is_none().then(|| named_identity(identity, is_named, &None).owned_by(label)),
        ..AzureEntry::new(resource, label, identifiers)
    };

    let mut entries = vec![own.clone()];
    for credential in &identity.credentials {
        let (subject, audience) = (&credential.subject, &credential.audience);
        let trust = format!("{subject}{}, audience {audience}", clause(" from ", &text(&credential.issuer)));
        let resource = ResourceKind::Credential.of(&trust);
        let is_made = config.is_some() && !identity.existing.credentials;
        entries.push(own.part(resource, &trust, &[configured(text(&credential.name))], is_made));
    }
    for assignment in &identity.assignments {
        let resource = granted(&assignment.role.to_string(), &scope(intent, assignment));
        let vault =
            vault(intent).filter(|_| assignment.purpose == Some(Scope::Vault) && assignment.scope.written().is_none());
        let identifiers = [text(&assignment.scope), vault, configured(text(&assignment.name))];
        let is_made = config.is_some() && !identity.existing.grants;
        let part = own.part(resource, assignment.role.guid(), &identifiers, is_made);
        entries.push(AzureEntry { caution: caution(assignment), ..part });
    }
    entries
}

/// Whoever signs in with such a role can take over more than the cluster.
fn caution(assignment: &IntendedAssignment) -> Option<(Impact, String)> {
    let (role, scope) = (&assignment.role, assignment.scope.written().and_then(|scope| ArmId::parse(scope)));
    if role.can_assign_roles() {
        Some((Impact::Destructive, format!("{role} can assign roles, also to its own identity")))
    } else if scope.is_some_and(|scope| scope.group().is_none()) {
        Some((Impact::Destructive, format!("{role} is assigned above a resource group")))
    } else {
        let note = format!("the role {role} is not known, so make sure that it cannot assign roles");
        role.name().is_none().then_some((Impact::Safe, note))
    }
}

/// Without an `iam` config, its name is only the one that HyperShift's CLI would give it.
fn named_identity(identity: &IntendedIdentity, is_configured: bool, client_id: &Option<String>) -> AzureResource {
    let (name, with_id) = (text(&identity.name), clause(", with client ID ", client_id));
    let (description, brief) = match (text(&identity.id()).filter(|_| is_configured), text(&identity.group)) {
        (Some(id), Some(group)) => {
            let name = format!("{} in {}", clause("", &name), ResourceId::last_segment(&group));
            (id + &with_id, name + &clause(", client ID ", client_id))
        }
        _ => {
            let default = name.map_or("of any name".into(), |name| format!("by default named {name}"));
            (format!("{default}{with_id}"), client_id.clone().unwrap_or(default))
        }
    };
    ResourceKind::Identity.of(description).briefly("identity", brief)
}

/// `scope` is a resource ID, or else words.
fn granted(role: &str, scope: &str) -> AzureResource {
    ResourceKind::Grant.of(format!("{role} on {scope}")).briefly(format!("{role} on"), ResourceId::last_segment(scope))
}

fn vault(intent: &Intent) -> Option<String> {
    text(&intent.encryption.azure_kms()?.active.vault)
}

fn scope(intent: &Intent, assignment: &IntendedAssignment) -> String {
    match (text(&assignment.scope), assignment.purpose) {
        (Some(id), _) => id,
        (None, Some(Scope::Vault)) => format!("the vault{}", clause(" ", &vault(intent))),
        (None, purpose) => purpose.map_or("a scope that is not known", Scope::described).into(),
    }
}

/// An identity of a managed cluster, with what it signs in with. Its roles come from the service.
fn managed(intent: &Intent, identity: &IntendedIdentity, client_id: Option<String>) -> Vec<AzureEntry> {
    let of = identity.component.map(|component| intent.component(component.id));
    let Some(of) = of.filter(|it| it.signs_in()) else { return Vec::new() };
    let entry = |resource: AzureResource| AzureEntry::described(resource.owned_by(of.component.key));
    if identity.holder == Holder::DataPlane {
        let Some(client_id) = client_id else { return Vec::new() };
        let own = ResourceKind::Identity.of(format!("in the data plane, with client ID {client_id}"));
        let trust = format!("of {client_id}, for its service accounts{}", clause(" from ", &text(&intent.issuer)));
        return vec![entry(own.briefly("data-plane identity", client_id)), entry(ResourceKind::Credential.of(trust))];
    }
    let mut entries = Vec::new();
    if let Some(client_id) = client_id {
        let own = ResourceKind::Identity.of(format!("with client ID {client_id}")).briefly("identity", client_id);
        // A managed identity's secret names the identity by itself.
        entries.push(AzureEntry { is_unused: intent.wired_mode() == Some(Mode::Managed), ..entry(own) });
    }
    if let Some((vault, secret)) = secrets_vault(intent).zip(of.vault_credential.as_ref())
        && let Some(name) = text(&secret.name)
    {
        let encoding = secret.encoding.written().copied().flatten().map(String::from);
        entries.push(entry(ResourceKind::Secret.of(format!("{vault}/{name}{}", clause(" in ", &encoding)))));
    }
    entries
}

/// The vault of the control plane's secrets. The MSI override reads none.
fn secrets_vault(intent: &Intent) -> Option<String> {
    text(&intent.credentials_vault.as_ref()?.name).filter(|_| intent.wired_mode() != Some(Mode::Msi))
}

fn vault_reader(intent: &Intent, client_id: Option<String>) -> Option<AzureEntry> {
    let vault = secrets_vault(intent)?;
    let resource =
        ResourceKind::Grant.of(format!("to read the vault {vault}{}", clause(", for client ID ", &client_id)));
    let resource = resource.owned_by("CSI driver");
    Some(AzureEntry { client_id, ..AzureEntry::new(resource, "CSI driver", vec![Some(vault)]) })
}

/// The KMS keys, with the role assignment on them where that is not among those of an identity.
fn keys(intent: &Intent) -> Vec<AzureEntry> {
    if let Some(EtcdKey { vault_name, name, version, .. }) = intent.aro.as_ref().map(|aro| &aro.key) {
        let parts = [vault_name, name, version].map(|part| part.written().map_or("?", |part| part));
        return vec![AzureEntry::described(ResourceKind::Key.of(parts.join("/")))];
    }
    let Some(kms) = intent.encryption.azure_kms() else { return Vec::new() };
    let key = |key: &Key| AzureEntry::described(ResourceKind::Key.of(key_name(key)));
    let mut entries: Vec<_> = kms.keys().map(key).collect();
    let role = if kms.is_managed_hsm.written() == Some(&true) {
        "Managed HSM Crypto User"
    } else if intent.is_self_managed() {
        return entries;
    } else {
        roles::CRYPTO_USER.name
    };
    let resource = granted(role, &format!("the vault{}", clause(" ", &vault(intent))));
    let resource = resource.owned_by(ComponentId::Kms.component().key);
    let client_id = text(&intent.component(ComponentId::Kms).client_id).filter(|_| intent.is_self_managed());
    entries.push(AzureEntry { client_id, ..AzureEntry::new(resource, role, vec![vault(intent)]) });
    entries
}

pub(super) fn published_key(intent: &Intent) -> String {
    let issuer = text(&intent.issuer).unwrap_or_else(|| "the issuer".into());
    match text(&intent.signing_key) {
        Some(secret) => format!("of the Secret {secret}, at {issuer}"),
        None => format!("that HyperShift generates, at {issuer}"),
    }
}

fn infrastructure(intent: &Intent) -> impl Iterator<Item = AzureEntry> {
    let network = &intent.network;
    let named = [
        text(&intent.account.resource_group).map(|name| format!("resource group {name}")),
        network.vnet.written().map(|id| format!("virtual network {}/{}", id.group, id.name)),
        network.security_group.written().map(|id| format!("network security group {}/{}", id.group, id.name)),
        network.registry_identity.as_ref().and_then(text).map(|id| format!("identity that pulls images: {id}")),
    ];
    let of_aro = intent.aro.iter().flat_map(|aro| {
        let links = [
            ("subnet", Some(&aro.subnet)),
            ("subnet", aro.integration_subnet.as_ref()),
            ("network security group", Some(&aro.security_group)),
        ];
        links.map(|(what, link)| Some(format!("{what} {}", link?.name())))
    });
    named
        .into_iter()
        .chain(of_aro)
        .flatten()
        .map(|description| AzureEntry::described(ResourceKind::Infrastructure.of(description)))
}
