//! `adopted` of an `AzureIAMConfig`. The doc comments are its schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::azure::roles::Role;
use crate::azure::{ArmId, ClientId, Location, ResourceId, is_guid};
use crate::krm::format::text_format;

/// An identity as it exists in Azure.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AdoptedIdentity {
    /// Its resource ID.
    pub id: IdentityId,
    /// Its client ID. It is an error if the cluster has another.
    #[serde(rename = "clientID")]
    pub client_id: ClientId,
    pub location: Option<Location>,
    #[serde(default)]
    pub tags: BTreeMap<String, String>,
    /// The name of each federated credential that exists, by its subject.
    #[serde(default)]
    pub federated_credentials: BTreeMap<String, String>,
    /// The role assignments that exist.
    #[serde(default)]
    pub role_assignments: Vec<AdoptedAssignment>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdoptedAssignment {
    /// The assignment's GUID.
    pub name: Guid,
    /// A role's GUID or name.
    pub role: Role,
    /// The resource ID that it is assigned on.
    pub scope: Scope,
}

/// Whether a spec with these keys only pins what exists, and so may stand beside another for the same cluster.
pub(super) fn only_pins<'k>(keys: impl IntoIterator<Item = &'k str>) -> bool {
    keys.into_iter().filter(|&key| key != "clusterSelector").eq(["adopted"])
}

impl AdoptedIdentity {
    pub fn place(&self) -> ResourceId {
        ResourceId::parse(&self.id, ResourceId::IDENTITY).unwrap_or_default()
    }
}

text_format!(IdentityId, "identity-id", "the resource ID of a user-assigned identity", |text| {
    ResourceId::parse(text, ResourceId::IDENTITY).is_some_and(|id| is_guid(&id.subscription))
});
text_format!(Guid, "guid", "a GUID", is_guid);
text_format!(Scope, "resource-id", "the resource ID of a subscription or of something in it", |text| {
    ArmId::parse(text).is_some_and(|id| id.subscription().is_some_and(is_guid))
});
