//! What a cluster's role assignments are for, which decides what else may stand in for them.

use std::collections::BTreeMap;

use super::access::{Need, Uses};
use crate::azure::{ArmId, ResourceId, group_scope, roles};
use crate::cluster::components::Scope;
use crate::cluster::{Component, ComponentId};
use crate::intent::azure_side::IntendedAssignment;
use crate::intent::{Intent, Value};
use crate::inventory::Role;

/// Access to a vault that may be known only by its name.
#[derive(Clone, Debug)]
pub struct VaultNeed {
    pub vault: String,
    /// Where the manifests say that it is.
    pub id: Option<ArmId>,
    pub role: Role,
    pub objects: VaultObjects,
    /// Of the keys or secrets that are used. Empty if they are not known.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VaultObjects {
    Keys,
    Secrets,
}

impl VaultNeed {
    pub fn of_secrets(vault: &str, names: Vec<String>) -> Self {
        Self {
            vault: vault.into(),
            id: None,
            role: (&roles::SECRETS_USER).into(),
            objects: VaultObjects::Secrets,
            names,
        }
    }

    /// `need`, if it is for the keys or secrets of a whole vault, which its access policies may give instead.
    pub fn of(need: &Need) -> Option<Self> {
        let by_role = [(roles::CRYPTO_USER, VaultObjects::Keys), (roles::SECRETS_USER, VaultObjects::Secrets)];
        let (_, objects) = by_role.into_iter().find(|(role, _)| need.role.has_guid(role.id))?;
        let vault = need.scope.name().filter(|_| need.scope.is_of_type(ResourceId::VAULT))?.into();
        Some(Self { vault, id: Some(need.scope.clone()), role: need.role.clone(), objects, names: Vec::new() })
    }

    pub fn at(&self, vault: &ArmId) -> Need {
        let collection = match self.objects {
            VaultObjects::Keys => "keys",
            VaultObjects::Secrets => "secrets",
        };
        let used = self.names.iter().map(|name| ArmId::parse(&format!("{vault}/{collection}/{name}")));
        Need { role: self.role.clone(), scope: vault.clone(), uses: Uses::of(used.collect()) }
    }
}

/// What `assignment` is for, unless that is the KMS key. `None` if the manifests do not settle its scope.
pub fn of_assignment(intent: &Intent, component: Option<&Component>, assignment: &IntendedAssignment) -> Option<Need> {
    let scope = ArmId::parse(assignment.scope.known()?)?;
    if assignment.test.is_some() {
        return of_test(assignment);
    }
    let uses = match component.filter(|_| assignment.purpose != Some(Scope::ManagedGroup)) {
        Some(component) => uses_in(intent, component, &scope),
        None => Uses::WholeScope,
    };
    Some(Need { role: (&assignment.role).into(), scope, uses })
}

/// What `component` needs besides at the scope of `need`. The registry writes blobs with its token, which takes data
/// actions: its own role has them, and Owner and Contributor do not.
pub fn of_blobs(component: Option<ComponentId>, need: &Need) -> Option<Need> {
    let role = (&roles::BLOB_CONTRIBUTOR).into();
    (component == Some(ComponentId::ImageRegistry)).then(|| Need {
        role,
        scope: need.scope.clone(),
        uses: Uses::Unknown,
    })
}

/// What ARO HCP asks of `assignment`. A placeholder in its scope stays text.
pub fn of_test(assignment: &IntendedAssignment) -> Option<Need> {
    let scope = ArmId::parse(assignment.scope.written()?)?;
    Some(Need { role: (&assignment.role).into(), scope, uses: Uses::Tested(assignment.test.clone()?) })
}

/// One role assignment serves every purpose that lies in its group.
fn uses_in(intent: &Intent, component: &Component, group: &ArmId) -> Uses {
    let network = &intent.network;
    let resources = component.azure.scopes.iter().filter_map(|purpose| match purpose {
        Scope::Vnet => resource_id(&network.vnet, ResourceId::VNET),
        Scope::SecurityGroup => resource_id(&network.security_group, ResourceId::SECURITY_GROUP),
        Scope::ManagedGroup | Scope::DnsZone | Scope::Vault | Scope::PreviousVault => None,
    });
    Uses::of(Some(resources.filter(|resource| group.contains(resource)).collect()))
}

fn resource_id(id: &Value<ResourceId>, resource_type: &str) -> Option<ArmId> {
    let ResourceId { subscription, group, name } = id.known()?;
    ArmId::parse(&format!("{}/providers/{resource_type}/{name}", group_scope(subscription, group)))
}

/// What the KMS provider needs of each vault that holds one of the cluster's keys. `assignment` is on the active key's.
pub fn of_kms(intent: &Intent, assignment: &IntendedAssignment) -> Vec<VaultNeed> {
    let mut names_by_vault: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for key in intent.encryption.azure_kms().into_iter().flat_map(|kms| kms.keys()) {
        if let Some(vault) = key.vault.known() {
            let names = names_by_vault.entry(vault.to_lowercase()).or_default();
            names.extend(key.name.known().map(ToString::to_string));
        }
    }
    let granted_on = assignment.scope.known().and_then(|scope| ArmId::parse(scope));
    let need = |(vault, names): (String, _)| VaultNeed {
        id: granted_on.clone().filter(|id| id.name().is_some_and(|name| name.eq_ignore_ascii_case(&vault))),
        role: (&assignment.role).into(),
        objects: VaultObjects::Keys,
        vault,
        names,
    };
    names_by_vault.into_iter().map(need).collect()
}

/// What the CSI driver needs of the vault that holds a managed control plane's secrets, if that vault is known.
pub fn of_secrets(intent: &Intent) -> Option<VaultNeed> {
    let secrets = intent.components.iter().filter(|it| it.signs_in()).filter_map(|it| it.vault_credential.as_ref());
    let names = secrets.filter_map(|secret| secret.name.known()).map(ToString::to_string).collect();
    Some(VaultNeed::of_secrets(intent.credentials_vault.as_ref()?.name.known()?, names))
}
