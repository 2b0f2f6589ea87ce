//! `acceptedAccess` of an `AzureIdentityCheck`. The doc comments are its schema's descriptions.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::azure::roles::Role;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct AcceptedAccess {
    pub role_assignments: Vec<AcceptedAssignment>,
    pub federated_credentials: Vec<AcceptedCredential>,
    pub access_policies: Vec<AcceptedPolicy>,
    /// The names of identities that no cluster of the input uses.
    pub identities: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcceptedAssignment {
    /// The identity's name in Azure.
    pub identity: String,
    /// A role's GUID or name.
    pub role: Role,
    /// The resource ID that it is assigned on.
    pub scope: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcceptedCredential {
    /// The identity's name in Azure.
    pub identity: String,
    pub issuer: String,
    pub subject: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcceptedPolicy {
    /// The identity's name in Azure.
    pub identity: String,
    /// The vault's name.
    pub vault: String,
}
