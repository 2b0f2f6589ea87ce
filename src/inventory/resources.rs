//! The kinds of thing that an inventory holds.

use std::collections::BTreeMap;
use std::fmt;

use crate::azure::{ArmId, is_guid, roles};
use crate::krm::format::Format;

/// A user-assigned managed identity.
#[derive(Clone, Debug)]
pub struct Identity {
    pub id: ArmId,
    /// What a pod signs in with.
    pub client_id: String,
    /// What a role is granted to. Azure's errors call it the object ID.
    pub principal_id: Option<String>,
    pub tenant: Option<String>,
    pub location: Option<String>,
    pub tags: BTreeMap<String, String>,
}

impl Identity {
    pub fn name(&self) -> &str {
        self.id.name().unwrap_or_default()
    }
}

/// A federated credential. A value is `None` where a manifest leaves it to a later step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FederatedCredential {
    pub name: String,
    pub issuer: Option<String>,
    pub subject: Option<String>,
    pub audiences: Option<Vec<String>>,
}

/// A role assignment.
#[derive(Clone, Debug, Default)]
pub struct RoleAssignment {
    /// The assignment's GUID.
    pub name: Option<String>,
    pub principal_id: String,
    pub role: Role,
    /// `None` where a manifest names an object whose ID only Azure knows.
    pub scope: Option<ArmId>,
    /// It holds only for requests that meet a condition.
    pub is_conditional: bool,
}

impl RoleAssignment {
    pub fn id(&self) -> Option<ArmId> {
        let (scope, name) = (self.scope.as_ref()?, self.name.as_ref()?);
        ArmId::parse(&format!("{scope}/providers/Microsoft.Authorization/roleAssignments/{name}"))
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.principal_id.eq_ignore_ascii_case(&other.principal_id)
            && self.scope == other.scope
            && self.role.is(&other.role)
    }
}

/// A role as an assignment names it: by GUID, by name, or both.
#[derive(Clone, Debug, Default)]
pub struct Role {
    pub guid: Option<String>,
    pub name: Option<String>,
}

impl Role {
    /// Fills in the other half for a built-in role.
    pub fn new(guid: Option<&str>, name: Option<&str>) -> Self {
        match guid.filter(|guid| is_guid(guid)).or(name).and_then(roles::Role::parse) {
            Some(role) => Self { guid: Some(role.guid().into()), name: role.name().or(name).map(String::from) },
            None => Self { guid: None, name: name.map(String::from) },
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        match (&self.guid, &other.guid) {
            (Some(own), Some(theirs)) => own == theirs,
            _ => self
                .name
                .as_ref()
                .zip(other.name.as_ref())
                .is_some_and(|(own, theirs)| own.eq_ignore_ascii_case(theirs)),
        }
    }

    /// Whether it is one of the built-in roles that are listed in [`roles`].
    pub(super) fn has_known_name(&self) -> bool {
        self.guid.as_deref().and_then(roles::Role::parse).is_some_and(|role| role.name().is_some())
    }

    pub fn has_guid(&self, guid: &str) -> bool {
        self.guid.as_deref() == Some(guid)
    }
}

impl From<&roles::RoleDefinition> for Role {
    fn from(role: &roles::RoleDefinition) -> Self {
        Self { guid: Some(role.id.into()), name: Some(role.name.into()) }
    }
}

impl From<&roles::Role> for Role {
    fn from(role: &roles::Role) -> Self {
        Self { guid: Some(role.guid().into()), name: role.name().map(String::from) }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name.as_deref().or(self.guid.as_deref()).unwrap_or("an unnamed role"))
    }
}

/// What a role allows. An assignment does not say.
#[derive(Clone, Debug)]
pub struct RoleDefinition {
    pub guid: String,
    pub permissions: Vec<Permission>,
}

/// Patterns such as `Microsoft.Network/*/read`.
#[derive(Clone, Debug, Default)]
pub struct Permission {
    pub actions: Vec<String>,
    pub not_actions: Vec<String>,
    pub data_actions: Vec<String>,
    pub not_data_actions: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Vault {
    pub tenant: Option<String>,
    /// Whether roles decide who may use it. If not, its access policies do. `None` if the dump does not say.
    pub uses_roles: Option<bool>,
    pub policies: Vec<AccessPolicy>,
}

/// What is attached to a subnet. ARO HCP tests roles on these too.
#[derive(Clone, Debug)]
pub struct Subnet {
    pub route_table: Option<ArmId>,
    pub nat_gateway: Option<ArmId>,
}

#[derive(Clone, Debug, Default)]
pub struct AccessPolicy {
    pub principal_id: String,
    pub key_permissions: Vec<String>,
    pub secret_permissions: Vec<String>,
}
