//! Azure Service Operator's identity objects.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::krm::{Field, Kind, Object};

pub const IDENTITY: Kind = Kind::new("managedidentity.azure.com/v1api20230131", "UserAssignedIdentity");
pub const CREDENTIAL: Kind = Kind::new("managedidentity.azure.com/v1api20230131", "FederatedIdentityCredential");
pub const ASSIGNMENT: Kind = Kind::new("authorization.azure.com/v1api20220401", "RoleAssignment");
pub const RESOURCE_GROUP: Kind = Kind::new("resources.azure.com/v1api20200601", "ResourceGroup");

pub const KINDS: &[Kind] = &[IDENTITY, CREDENTIAL, ASSIGNMENT, RESOURCE_GROUP];

/// How the name of the operator's own ServiceAccount starts, in each way of installing it.
pub const OPERATOR_ACCOUNT: &str = "azureserviceoperator";

pub const CREDENTIAL_FROM: &str = "serviceoperator.azure.com/credential-from";
pub const RECONCILE_POLICY: &str = "serviceoperator.azure.com/reconcile-policy";
pub const MANAGE: &str = "manage";
pub const DETACH: &str = "detach-on-delete";
pub const SKIP: &str = "skip";

/// Azure's limit.
pub const CREDENTIALS_PER_IDENTITY: usize = 20;

/// Why Azure would refuse this name for an identity or a federated credential.
pub fn name_fault(kind: Kind, name: &str) -> Option<String> {
    let longest = if kind == IDENTITY { 128 } else { 120 };
    let is_valid = (3..=longest).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    (!is_valid).then(|| {
        format!("Azure refuses the name `{name}`: it takes 3 to {longest} letters, digits, hyphens and underscores, a letter or digit first")
    })
}

/// The object's name in Azure, and the field that gives it.
pub fn azure_name<'t>(object: &'t Object<'t>) -> Field<'t> {
    Some(object.at("spec.azureName")).filter(|name| !name.is_blank()).unwrap_or_else(|| object.at("metadata.name"))
}

/// The name of the object for an identity or a credential. Kubernetes takes neither capitals nor underscores.
pub fn object_name(azure_name: &str) -> String {
    azure_name.to_ascii_lowercase().replace('_', "-").trim_end_matches('-').into()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Reference {
    Name(String),
    ArmId(String),
}

#[derive(Serialize)]
pub struct ConfigMapKey<'a> {
    pub name: &'a str,
    pub key: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IdentitySpec<'a> {
    pub azure_name: &'a str,
    pub location: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: &'a BTreeMap<String, String>,
    pub owner: Reference,
    pub operator_spec: OperatorSpec<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OperatorSpec<'a> {
    pub config_maps: Exports<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Exports<'a> {
    pub client_id: ConfigMapKey<'a>,
    pub principal_id: ConfigMapKey<'a>,
    pub tenant_id: ConfigMapKey<'a>,
}

impl<'a> Exports<'a> {
    pub fn to(name: &'a str) -> Self {
        let key = |key| ConfigMapKey { name, key };
        Self { client_id: key("clientId"), principal_id: key("principalId"), tenant_id: key("tenantId") }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CredentialSpec<'a> {
    pub azure_name: &'a str,
    pub owner: Reference,
    pub issuer: &'a str,
    pub subject: String,
    pub audiences: [&'a str; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AssignmentSpec<'a> {
    pub azure_name: &'a str,
    pub owner: Reference,
    pub principal_id_from_config: ConfigMapKey<'a>,
    /// Spares Azure a directory look-up, which fails for an identity that was made seconds ago.
    pub principal_type: &'static str,
    pub role_definition_reference: Reference,
}
