//! The state of Terraform or OpenTofu, with the resources of the providers azurerm and azapi.

use serde_json::Value as Json;

use super::json::{id, items, owned, tags, text, texts};
use super::{Resource, resource_manager};
use crate::azure::{ArmId, ResourceId};
use crate::inventory::{
    AccessPolicy, FederatedCredential, Identity, Permission, Role, RoleAssignment, RoleDefinition, Vault,
};

pub(super) enum State<'j> {
    /// The `values` of `terraform show -json`.
    Shown(&'j Json),
    /// The state file itself, as `terraform state pull` prints it.
    Stored(&'j Json),
}

impl<'j> State<'j> {
    /// Of a plan, only the state before it counts: what it would create does not exist.
    pub fn of(document: &'j Json) -> Option<Self> {
        if document["format_version"].is_string() {
            return Some(Self::Shown(&document.get("prior_state").unwrap_or(document)["values"]));
        }
        (document["terraform_version"].is_string() && document["resources"].is_array())
            .then_some(Self::Stored(document))
    }

    pub fn outputs(&self) -> &'j Json {
        let (Self::Shown(state) | Self::Stored(state)) = self;
        &state["outputs"]
    }

    pub fn resources(&self) -> Vec<Resource> {
        let mut resources = Vec::new();
        match self {
            Self::Shown(values) => {
                let mut modules = vec![&values["root_module"]];
                while let Some(module) = modules.pop() {
                    resources.extend(items(module, "resources").filter_map(|it| read(&it["type"], &it["values"])));
                    modules.extend(items(module, "child_modules"));
                }
            }
            Self::Stored(state) => {
                for block in items(state, "resources") {
                    resources
                        .extend(items(block, "instances").filter_map(|it| read(&block["type"], &it["attributes"])));
                }
            }
        }
        resources
    }
}

fn read(resource_type: &Json, values: &Json) -> Option<Resource> {
    match resource_type.as_str()? {
        "azurerm_user_assigned_identity" => identity(values).map(Resource::Identity),
        "azurerm_federated_identity_credential" => {
            let parent = id(values, "user_assigned_identity_id").or_else(|| id(values, "parent_id"));
            let identity = parent.or_else(|| id(values, "id")?.enclosing(ResourceId::IDENTITY))?;
            Some(Resource::Credential(identity, credential(values)?))
        }
        "azurerm_role_assignment" => assignment(values).map(Resource::Assignment),
        "azurerm_role_definition" => role_definition(values).map(Resource::RoleDefinition),
        "azurerm_key_vault" => Some(Resource::Vault(id(values, "id")?, vault(values))),
        "azurerm_key_vault_access_policy" => {
            let policies = access_policy(values).into_iter().collect();
            Some(Resource::Vault(id(values, "key_vault_id")?, Vault { policies, ..Vault::default() }))
        }
        "azapi_resource" => azapi(values),
        _ => None,
    }
}

fn identity(values: &Json) -> Option<Identity> {
    Some(Identity {
        id: id(values, "id")?,
        client_id: owned(values, "client_id")?,
        principal_id: owned(values, "principal_id"),
        tenant: owned(values, "tenant_id"),
        location: owned(values, "location"),
        tags: tags(values),
    })
}

fn credential(values: &Json) -> Option<FederatedCredential> {
    Some(FederatedCredential {
        name: owned(values, "name")?,
        issuer: Some(owned(values, "issuer")?),
        subject: Some(owned(values, "subject")?),
        audiences: Some(texts(values, "audience")),
    })
}

fn assignment(values: &Json) -> Option<RoleAssignment> {
    let guid = text(values, "role_definition_id").map(ResourceId::last_segment);
    Some(RoleAssignment {
        name: owned(values, "name"),
        principal_id: owned(values, "principal_id")?,
        role: Role::new(guid, text(values, "role_definition_name")),
        scope: Some(id(values, "scope")?),
        is_conditional: text(values, "condition").is_some(),
    })
}

fn role_definition(values: &Json) -> Option<RoleDefinition> {
    let permission = |entry: &Json| Permission {
        actions: texts(entry, "actions"),
        not_actions: texts(entry, "not_actions"),
        data_actions: texts(entry, "data_actions"),
        not_data_actions: texts(entry, "not_data_actions"),
    };
    let guid = ResourceId::last_segment(text(values, "role_definition_id")?).into();
    Some(RoleDefinition { guid, permissions: items(values, "permissions").map(permission).collect() })
}

fn vault(values: &Json) -> Vault {
    // The provider renamed the flag.
    let flags = ["rbac_authorization_enabled", "enable_rbac_authorization"];
    Vault {
        tenant: owned(values, "tenant_id"),
        uses_roles: flags.into_iter().filter_map(|flag| values[flag].as_bool()).max(),
        policies: items(values, "access_policy").filter_map(access_policy).collect(),
    }
}

fn access_policy(values: &Json) -> Option<AccessPolicy> {
    if text(values, "application_id").is_some() {
        return None;
    }
    Some(AccessPolicy {
        principal_id: owned(values, "object_id")?,
        key_permissions: texts(values, "key_permissions"),
        secret_permissions: texts(values, "secret_permissions"),
    })
}

/// Holds Resource Manager's own bodies: the one that was sent, and the parts of the reply that are exported.
fn azapi(values: &Json) -> Option<Resource> {
    let id: ArmId = id(values, "id")?;
    match ["body", "output"].into_iter().find_map(|key| resource_manager::read_as(id.clone(), &values[key]))? {
        Resource::Identity(it) => {
            Some(Resource::Identity(Identity { location: owned(values, "location"), tags: tags(values), ..it }))
        }
        other => Some(other),
    }
}
