//! Azure Service Operator's objects: manifests for `check`, and what kubectl prints for `verify` and `import-ids`.

use super::{Resource, json, resource_manager};
use crate::azure::aso::{CREDENTIAL, IDENTITY, RESOURCE_GROUP};
use crate::azure::{ArmId, ResourceId, is_guid};
use crate::inventory::aso::{Aso, KINDS, azure_name};
use crate::inventory::outputs::Output;
use crate::inventory::{FederatedCredential, Identity, Inventory, Role, RoleAssignment};
use crate::krm::{Field, Item, Kind, Object, Package};

/// The credential that a FederatedIdentityCredential asks for.
pub fn credential(object: &Object<'_>) -> FederatedCredential {
    let known = |field: Field<'_>| field.known().map(String::from);
    FederatedCredential {
        name: azure_name(object).text().into(),
        issuer: known(object.at("spec.issuer")),
        subject: known(object.at("spec.subject")),
        audiences: object.at("spec.audiences").items().map(known).collect(),
    }
}

/// The role assignment that a RoleAssignment asks for. `named_scope` is the ID of its owner, if that is another object.
pub fn assignment(object: &Object<'_>, named_scope: Option<ArmId>) -> RoleAssignment {
    let role = object.at("spec.roleDefinitionReference");
    let guid = role.get("armId").as_str().map(ResourceId::last_segment);
    RoleAssignment {
        name: Some(azure_name(object).text()).filter(|name| is_guid(name)).map(String::from),
        principal_id: object.at("spec.principalId").text().into(),
        role: Role::new(guid, role.get("wellKnownName").known()),
        scope: owner_id(object).or(named_scope),
        is_conditional: !object.at("spec.condition").is_blank(),
    }
}

fn owner_id(object: &Object<'_>) -> Option<ArmId> {
    object.at("spec.owner.armId").known().and_then(ArmId::parse)
}

/// Whether [`read`] has a use for this item.
pub(super) fn is_read(item: &Item<'_>) -> bool {
    KINDS.into_iter().any(|kind| item.key().is(kind)) || exported_client_id(item).is_some()
}

fn exported_client_id(item: &Item<'_>) -> Option<String> {
    if !item.key().is(Kind::CONFIG_MAP) {
        return None;
    }
    item.open().at("data.clientId").as_str().filter(|id| is_guid(id)).map(String::from)
}

/// Adds what exists according to these objects. A status is Azure's word; a spec stands in where there is none.
pub(super) fn read(items: Vec<Item<'_>>, inventory: &mut Inventory) {
    let package = Package::new(items);
    let aso = Aso::new(&package);
    let objects = || KINDS.into_iter().flat_map(|kind| aso.all(kind));
    let resources = objects().filter_map(|item| resource(&aso, &item.open())).collect();
    inventory.add_managed(objects().find_map(Item::file).unwrap_or_default(), resources);
    for item in package.items() {
        if let Some(client_id) = exported_client_id(item) {
            inventory
                .outputs
                .add(&[&item.key().name], Output { client_id, file: item.file().unwrap_or_default().into() });
        }
    }
}

fn resource(aso: &Aso<'_>, object: &Object<'_>) -> Option<Resource> {
    let status = object.at("status").node().map(json::from_yaml).unwrap_or_default();
    let is_ready = json::items(&status, "conditions").all(|it| it["type"] != "Ready" || it["status"] == "True");
    resource_manager::read(&status).or_else(|| requested(aso, object).filter(|_| is_ready))
}

fn requested(aso: &Aso<'_>, object: &Object<'_>) -> Option<Resource> {
    let owner = |kind| aso.beside(object, kind, object.at("spec.owner.name").as_str()?);
    // Only a status has a resource group's subscription.
    let owning_group = || ArmId::parse(owner(RESOURCE_GROUP)?.at("status.id").text());
    if object.key().is(IDENTITY) {
        return identity(aso, object, &owner_id(object).or_else(owning_group)?).map(Resource::Identity);
    }
    if object.key().is(CREDENTIAL) {
        let named = || match resource(aso, &owner(IDENTITY)?)? {
            Resource::Identity(identity) => Some(identity.id),
            _ => None,
        };
        return Some(Resource::Credential(owner_id(object).or_else(named)?, credential(object)));
    }
    let assignment = assignment(object, owning_group());
    let principal_id = aso.value_at(&object.at("spec.principalIdFromConfig")).unwrap_or(assignment.principal_id);
    Some(Resource::Assignment(RoleAssignment { principal_id, ..assignment }))
}

fn identity(aso: &Aso<'_>, object: &Object<'_>, group: &ArmId) -> Option<Identity> {
    let assigned = |key: &'static str| {
        let in_status = object.at("status").get(key).known().map(String::from);
        in_status.or_else(|| aso.value_at(&object.at("spec.operatorSpec.configMaps").get(key)))
    };
    Some(Identity {
        id: ArmId::parse(&format!("{group}/providers/{}/{}", ResourceId::IDENTITY, azure_name(object).text()))?,
        client_id: assigned("clientId")?,
        principal_id: assigned("principalId"),
        tenant: assigned("tenantId"),
        location: object.at("spec.location").known().map(String::from),
        tags: object.at("spec.tags").entries().map(|(name, value)| (name.into(), value.text().into())).collect(),
    })
}
