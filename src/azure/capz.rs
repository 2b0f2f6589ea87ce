//! Cluster API Provider Azure's AzureClusterIdentity, and what it needs at run time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cloud, ResourceId};
use crate::krm::{Family, Key, Kind, Package, Report, Rule, Severity};

const API_VERSION: &str = "infrastructure.cluster.x-k8s.io/v1beta1";
pub const IDENTITY: Kind = Kind::new(API_VERSION, "AzureClusterIdentity");

/// The kinds that refer to an identity, with the path of the reference.
pub const USERS: [(Kind, &str); 4] = [
    (Kind::new(API_VERSION, "AzureCluster"), "spec.identityRef"),
    (Kind::new(API_VERSION, "AzureManagedControlPlane"), "spec.identityRef"),
    (Kind::new(API_VERSION, "AzureClusterTemplate"), "spec.template.spec.identityRef"),
    (Kind::new(API_VERSION, "AzureManagedControlPlaneTemplate"), "spec.template.spec.identityRef"),
];

/// The kinds that give a virtual machine its identities.
pub const MACHINES: [Kind; 3] = [
    Kind::new(API_VERSION, "AzureMachine"),
    Kind::new(API_VERSION, "AzureMachinePool"),
    Kind::new(API_VERSION, "AzureMachineTemplate"),
];

const CREDENTIALS_PATH: &str = "userAssignedIdentityCredentialsPath";
const CLOUD_TYPE: &str = "userAssignedIdentityCredentialsCloudType";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum IdentityType {
    #[default]
    WorkloadIdentity,
    UserAssignedMSI,
    UserAssignedIdentityCredential,
    ServicePrincipal,
    ServicePrincipalCertificate,
    ManualServicePrincipal,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SecretReference {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub namespace: String,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IdentitySpec {
    #[serde(rename = "type")]
    pub kind: IdentityType,
    /// The CRD requires the key even where CAPZ does not read it.
    #[serde(rename = "clientID")]
    pub client_id: String,
    #[serde(rename = "tenantID")]
    pub tenant_id: String,
    #[serde(rename = "resourceID", skip_serializing_if = "String::is_empty")]
    pub resource_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_secret: Option<SecretReference>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cert_path: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub user_assigned_identity_credentials_path: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub user_assigned_identity_credentials_cloud_type: String,
    pub allowed_namespaces: AllowedNamespaces,
}

/// The list is always written: without it, or with null, CAPZ allows every namespace.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AllowedNamespaces {
    pub list: Vec<String>,
}

impl IdentityType {
    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }

    /// The fields that are missing or wrong for this type, each with its problem and fix.
    /// `value` gives the text at a dotted path of the spec, or nothing.
    pub fn faults<'v>(self, value: impl Fn(&'static str) -> &'v str) -> Vec<(&'static str, String, &'static str)> {
        const WITH_SECRET: &[&str] = &["clientID", "tenantID", "clientSecret.name", "clientSecret.namespace"];
        let has = |path| !value(path).is_empty();
        let needed = match self {
            Self::WorkloadIdentity => &["clientID", "tenantID"],
            Self::UserAssignedMSI => &["clientID"][..],
            Self::UserAssignedIdentityCredential => &[CREDENTIALS_PATH],
            Self::ServicePrincipalCertificate if has("certPath") => &["clientID", "tenantID"],
            Self::ServicePrincipal | Self::ServicePrincipalCertificate | Self::ManualServicePrincipal => WITH_SECRET,
        };
        let missing = needed.iter().filter(|path| !has(path));
        let mut faults: Vec<_> = missing
            .map(|&path| (path, format!("a {self:?} identity cannot sign in without `{path}`"), "set it"))
            .collect();
        let reserved = [
            ("resourceID", Self::UserAssignedMSI),
            (CREDENTIALS_PATH, Self::UserAssignedIdentityCredential),
            (CLOUD_TYPE, Self::UserAssignedIdentityCredential),
        ];
        for (path, only) in reserved.into_iter().filter(|&(path, only)| has(path) && only != self) {
            faults.push((
                path,
                format!("CAPZ's webhook allows `{path}` only on a {only:?} identity"),
                "remove it, or change `type`",
            ));
        }
        let is_cloud = |cloud: &Cloud| cloud.capz_type.is_some_and(|name| name.eq_ignore_ascii_case(value(CLOUD_TYPE)));
        if has(CLOUD_TYPE) && !Cloud::ALL.iter().any(is_cloud) {
            faults.push((
                CLOUD_TYPE,
                "CAPZ silently takes this for the public cloud".into(),
                "use `public`, `usgovernment` or `china`",
            ));
        }
        if ResourceId::parse(value("clientID"), ResourceId::IDENTITY).is_some() {
            faults.push((
                "clientID",
                "this is the identity's resource ID, and sign-in needs its client ID".into(),
                "give that GUID",
            ));
        }
        faults
    }
}

pub static TYPE_CHANGE: Rule = Rule {
    id: "wire/identity-type",
    family: Family::Wire,
    severity: Severity::Warning,
    summary: "The AzureClusterIdentity changes its `type`, which CAPZ holds immutable.",
    help: "The apply is refused until the live object is deleted, so that it can be created anew.",
    example: None,
};

/// Warns if `package` has the `identity` already, with another type.
pub fn warn_of_type_change(package: &Package<'_>, identity: &Key, new: IdentityType, report: &mut Report) {
    for existing in package.all(identity).map(|id| package.item(id).open()) {
        let field = existing.at("spec.type");
        if IdentityType::named(field.text()).is_some_and(|old| old != new) {
            let problem = format!("`type` becomes {new:?}, and is immutable");
            let fix = "delete the live object so that it is re-created";
            report.add(field.finding(&TYPE_CHANGE, problem, fix));
        }
    }
}
