//! `CAPZIdentityConfig`. The doc comments are its schema's descriptions.

use schemars::JsonSchema;
use serde::Deserialize;

use super::ClusterSelector;
use crate::azure::capz::{IdentityType, SecretReference};
use crate::azure::{ClientId, TenantId};
use crate::krm::OnConflict;
use crate::krm::format::{Label, Name, Word};

/// Generates AzureClusterIdentities, and points the selected CAPZ clusters at them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Spec {
    /// One entry for each identity.
    pub identities: Vec<CapzIdentity>,
    /// What to do about an identity or an `identityRef` of yours that differs. Default: `Fail`.
    pub on_conflict: OnConflict,
}

impl super::Spec for Spec {
    const KIND: &'static str = "CAPZIdentityConfig";
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CapzIdentity {
    /// The AzureClusterIdentity's name.
    pub name: Name,
    /// The AzureClusterIdentity's namespace.
    pub namespace: Label,
    /// How CAPZ signs in.
    #[serde(rename = "type")]
    pub kind: IdentityType,
    #[serde(default)]
    pub cluster_selector: ClusterSelector,
    /// Needed by every type but `UserAssignedIdentityCredential`.
    #[serde(rename = "clientID")]
    pub client_id: Option<ClientId>,
    /// Needed by `WorkloadIdentity` and the service principals.
    #[serde(rename = "tenantID")]
    pub tenant_id: Option<TenantId>,
    /// For `UserAssignedMSI`, in any resource group. CAPZ ignores it from v1.16.
    #[serde(rename = "resourceID")]
    pub resource_id: Option<Word>,
    /// The Secret of a service principal.
    pub client_secret: Option<SecretReference>,
    /// For `ServicePrincipalCertificate`, instead of `clientSecret`.
    pub cert_path: Option<Word>,
    /// For `UserAssignedIdentityCredential`.
    pub user_assigned_identity_credentials_path: Option<Word>,
    /// For `UserAssignedIdentityCredential`: `public`, `usgovernment` or `china`.
    pub user_assigned_identity_credentials_cloud_type: Option<Word>,
}
