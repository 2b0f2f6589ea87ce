//! A resource as Resource Manager returns it, with its fields under `properties`, or as az prints it, mostly flat.

use serde_json::Value as Json;

use super::Resource;
use super::json::{id, items, owned, tags, text, texts};
use crate::azure::{ArmId, ResourceId};
use crate::inventory::{
    AccessPolicy, FederatedCredential, Identity, Permission, Role, RoleAssignment, RoleDefinition, Subnet, Vault,
};

const ASSIGNMENT: &str = "Microsoft.Authorization/roleAssignments";

pub(super) fn read(resource: &Json) -> Option<Resource> {
    read_as(id(resource, "id")?, resource)
}

/// For a reader that has the ID apart from the body.
pub(super) fn read_as(id: ArmId, resource: &Json) -> Option<Resource> {
    let fields = Some(&resource["properties"]).filter(|fields| fields.is_object()).unwrap_or(resource);
    if id.is_of_type(ResourceId::IDENTITY) {
        identity(id, resource, fields).map(Resource::Identity)
    } else if id.is_of_type(ResourceId::CREDENTIAL) {
        Some(Resource::Credential(id.enclosing(ResourceId::IDENTITY)?, credential(&id, fields)?))
    } else if id.is_of_type(ASSIGNMENT) {
        assignment(&id, fields).map(Resource::Assignment)
    } else if id.is_of_type(ResourceId::ROLE_DEFINITION) {
        role_definition(&id, fields).map(Resource::RoleDefinition)
    } else if id.is_of_type(ResourceId::VAULT) {
        Some(Resource::Vault(id, vault(fields)))
    } else if id.is_of_type(ResourceId::SUBNET) {
        Some(Resource::Subnet(id, subnet(fields)))
    } else {
        None
    }
}

fn identity(id: ArmId, resource: &Json, fields: &Json) -> Option<Identity> {
    Some(Identity {
        id,
        client_id: owned(fields, "clientId")?,
        principal_id: owned(fields, "principalId"),
        tenant: owned(fields, "tenantId"),
        location: owned(resource, "location"),
        tags: tags(resource),
    })
}

fn credential(id: &ArmId, fields: &Json) -> Option<FederatedCredential> {
    Some(FederatedCredential {
        name: id.name()?.into(),
        issuer: Some(owned(fields, "issuer")?),
        // A credential that matches by an expression has none.
        subject: owned(fields, "subject"),
        audiences: Some(texts(fields, "audiences")),
    })
}

fn assignment(own_id: &ArmId, fields: &Json) -> Option<RoleAssignment> {
    let guid = text(fields, "roleDefinitionId").map(ResourceId::last_segment);
    // An assignment's ID is its scope and two more pairs of segments.
    let scope = id(fields, "scope").or_else(|| own_id.ancestors().nth(2))?;
    Some(RoleAssignment {
        name: own_id.name().map(String::from),
        principal_id: owned(fields, "principalId")?,
        role: Role::new(guid, text(fields, "roleDefinitionName")),
        scope: Some(scope),
        is_conditional: text(fields, "condition").is_some(),
    })
}

fn role_definition(id: &ArmId, fields: &Json) -> Option<RoleDefinition> {
    let permission = |entry: &Json| Permission {
        actions: texts(entry, "actions"),
        not_actions: texts(entry, "notActions"),
        data_actions: texts(entry, "dataActions"),
        not_data_actions: texts(entry, "notDataActions"),
    };
    let permissions = fields["permissions"].as_array()?.iter().map(permission).collect();
    Some(RoleDefinition { guid: id.name()?.into(), permissions })
}

fn subnet(fields: &Json) -> Subnet {
    Subnet { route_table: id(&fields["routeTable"], "id"), nat_gateway: id(&fields["natGateway"], "id") }
}

fn vault(fields: &Json) -> Vault {
    let policy = |entry: &Json| AccessPolicy {
        principal_id: owned(entry, "objectId").unwrap_or_default(),
        key_permissions: texts(&entry["permissions"], "keys"),
        secret_permissions: texts(&entry["permissions"], "secrets"),
    };
    // An older vault has no such flag and uses policies, but `az keyvault list` leaves out both.
    let has_policies = fields["accessPolicies"].is_array();
    Vault {
        tenant: owned(fields, "tenantId"),
        uses_roles: fields["enableRbacAuthorization"].as_bool().or(has_policies.then_some(false)),
        // A policy with an application ID holds only when that application acts for the principal.
        policies: items(fields, "accessPolicies")
            .filter(|it| text(it, "applicationId").is_none())
            .map(policy)
            .collect(),
    }
}
