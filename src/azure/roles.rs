//! Azure's built-in roles, and the names of their assignments.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use uuid::Uuid;

use super::{ArmId, ResourceId, is_guid};
use crate::krm::format::Format;

#[derive(Debug, PartialEq, Eq)]
pub struct RoleDefinition {
    pub name: &'static str,
    pub id: &'static str,
}

const fn role(name: &'static str, id: &'static str) -> RoleDefinition {
    RoleDefinition { name, id }
}

pub const BLOB_CONTRIBUTOR: RoleDefinition =
    role("Storage Blob Data Contributor", "ba92f5b4-2d11-453d-a403-e96b0029c9fe");
pub const CLOUD_PROVIDER: RoleDefinition =
    role("Azure Red Hat OpenShift Cloud Controller Manager", "a1f96423-95ce-4224-ab27-4e3dc72facd4");
pub const CONTRIBUTOR: RoleDefinition = role("Contributor", "b24988ac-6180-42a0-ab88-20f7382dd24c");
pub const CRYPTO_USER: RoleDefinition = role("Key Vault Crypto User", "12338af0-0e69-4776-bea7-57ae8d297424");
pub const DISK: RoleDefinition =
    role("Azure Red Hat OpenShift Disk Storage Operator", "5b7237c5-45e1-49d6-bc18-a1f62f400748");
pub const FILE: RoleDefinition =
    role("Azure Red Hat OpenShift File Storage Operator", "0d7aedc0-15fd-4a67-a412-efad370c947e");
pub const IMAGE_REGISTRY: RoleDefinition =
    role("Azure Red Hat OpenShift Image Registry Operator", "8b32b316-c2f5-4ddf-b05b-83dacd2d08b5");
pub const INGRESS: RoleDefinition =
    role("Azure Red Hat OpenShift Cluster Ingress Operator", "0336e1d3-7a87-462b-b6db-342b63f7802c");
pub const NETWORK: RoleDefinition =
    role("Azure Red Hat OpenShift Network Operator", "be7a6435-15ae-4171-8f30-4a343eff9e8f");
pub const OWNER: RoleDefinition = role("Owner", "8e3af657-a8ff-443c-a75c-2fe8c4bcb635");
pub const READER: RoleDefinition = role("Reader", "acdd72a7-3385-48ef-bd42-f606fba81ae7");
pub const SECRETS_USER: RoleDefinition = role("Key Vault Secrets User", "4633458b-17de-408a-b874-0445c86b69e6");

// ARO HCP alone needs these.
pub const CLUSTER_API: RoleDefinition =
    role("Azure Red Hat OpenShift Hosted Control Planes Cluster API Provider", "88366f10-ed47-4cc0-9fab-c8a06148393e");
pub const CONTROL_PLANE: RoleDefinition = role(
    "Azure Red Hat OpenShift Hosted Control Planes Control Plane Operator",
    "fc0c873f-45e9-4d0d-a7d1-585aab30c6ed",
);
pub const FEDERATED_CREDENTIAL: RoleDefinition =
    role("Azure Red Hat OpenShift Federated Credential", "ef318e2a-8334-4a05-9e4a-295a196c6a6e");
pub const IDENTITY_OPERATOR: RoleDefinition = role("Managed Identity Operator", "f1a07417-d97a-45cb-824c-7a7467783830");
pub const SERVICE_IDENTITY: RoleDefinition = role(
    "Azure Red Hat OpenShift Hosted Control Planes Service Managed Identity",
    "c0ff367d-66d8-445e-917c-583feb0ef0d4",
);

/// The roles of which it is known what they give a cluster's components.
pub const ALL: &[RoleDefinition] = &[
    CLOUD_PROVIDER,
    CONTRIBUTOR,
    CRYPTO_USER,
    DISK,
    FILE,
    IMAGE_REGISTRY,
    INGRESS,
    NETWORK,
    OWNER,
    READER,
    // Often granted in place of Crypto User, and none of them may use a key.
    role("Key Vault Contributor", "f25e0fa2-a7c8-4377-a976-54943a77a395"),
    role("Key Vault Crypto Service Encryption User", "e147488a-f6f5-4113-8e2d-b22465e65bf6"),
    role("Key Vault Reader", "21090545-7ca7-4776-b22c-e363652d74d2"),
    role("Key Vault Secrets Officer", "b86a8fe4-44ce-4948-aee5-eccb2c155cd7"),
    SECRETS_USER,
];

/// More roles that a config may give by name.
const OTHERS: &[RoleDefinition] = &[
    role("AcrPull", "7f951dda-4ed3-4680-a7ca-43fe172d538d"),
    CLUSTER_API,
    CONTROL_PLANE,
    FEDERATED_CREDENTIAL,
    IDENTITY_OPERATOR,
    SERVICE_IDENTITY,
    role("Managed Identity Contributor", "e40ec5ca-96e0-45a2-b4ff-59039f2c2b59"),
    role("DNS Zone Contributor", "befefa01-2a29-4197-83a8-272ff33ce314"),
    role("Key Vault Administrator", "00482a5a-887f-4fb3-b363-3b7fe8e74483"),
    role("Key Vault Crypto Officer", "14b46e9e-c2b7-41b4-b07b-48a6ebf60603"),
    role("Network Contributor", "4d97b98b-1d4f-4787-a291-c67834d212e7"),
    role("Private DNS Zone Contributor", "b12aa53e-6015-4669-85d0-8515ebb3ae7f"),
    BLOB_CONTRIBUTOR,
    role("Storage Blob Data Reader", "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1"),
];

/// The built-in roles of August 2026 that allow `Microsoft.Authorization/roleAssignments/write`, if only for some roles.
const ASSIGNERS: &[RoleDefinition] = &[
    OWNER,
    role("Azure Container Storage Contributor", "95dd08a6-00bd-4661-84bf-f6726f83a4d0"),
    role("Azure Container Storage Owner", "95de85bd-744d-4664-9dde-11430bc34793"),
    role("Azure File Sync Administrator", "92b92042-07d9-4307-87f7-36a593fc5850"),
    role("Azure IoT Operations Onboarding", "7b7c71ed-33fa-4ed2-a91a-e56d5da260b5"),
    role("Azure Local Migrate Execute Expert", "1cfa4eac-9a23-481c-a793-bfb6958e836c"),
    role("Azure Local Migrate Owner", "fd8ea4d5-6509-4db0-bada-356ab233b4fb"),
    role("Azure Migrate Execute Expert", "1cfa4eac-9a23-481c-a793-bfb6958e836b"),
    role("Azure Migrate Owner", "fd8ea4d5-6509-4db0-bada-356ab233b4fa"),
    role("Azure Resilience Management Drills Administrator", "c914561b-1575-4601-af9c-a1356bf59818"),
    role("Azure Resilience Management Drills Assets Administrator", "5a2ec2f1-2375-4950-9906-59ec1d979249"),
    role("Azure Resilience Management Drills Target Resource Administrator", "e4c7f620-39b8-4688-bba2-70dd82ef367b"),
    role("Azure Resilience Management Goals Administrator", "a2b7cc47-30ec-462f-a2f4-9ac6e1c266af"),
    role("Azure Resilience Management Recovery Administrator", "481d9636-d9f0-468b-b93d-6056318e6f36"),
    role("Azure Sphere Owner", "5a382001-fe36-41ff-bba4-8bf06bd54da9"),
    role("Azure Stack HCI Administrator", "bda0d508-adf1-4af0-9c28-88919fc3ae06"),
    role("Defender CSPM Storage Scanner Operator", "8480c0f0-4509-4229-9339-7c10018cb8c4"),
    role("Defender for Storage Scanner Operator", "0f641de8-0b88-4198-bdef-bd8b45ceba96"),
    role("DevCenter Owner", "4c6569b6-f23e-4295-9b90-bd4cc4ff3292"),
    role("Foundry Account Owner", "e47c6f54-e4a2-4754-9501-8e0985b135e1"),
    role("Foundry Owner", "c883944f-8b7b-4483-af10-35834be79c4a"),
    role("Foundry Project Manager", "eadc314b-1a2d-4efa-be10-5d325db5065e"),
    role("Key Vault Data Access Administrator", "8b54135c-b56d-4d72-a534-26097cfdc8d8"),
    role("Microsoft Discovery Platform Administrator (Preview)", "7a2b6e6c-472e-4b39-8878-a26eb63d75c6"),
    role("Role Based Access Control Administrator", "f58310d9-a9f6-439a-9e8d-f62e7b41a168"),
    role("Storage Actions Task Assignment Contributor", "77789c21-1643-48a2-8f27-47f858540b51"),
    role("User Access Administrator", "18d7d88d-d35e-4fb5-a5c3-7773c20a72d9"),
    role("Virtual Machine Data Access Administrator (preview)", "66f75aeb-eabe-4b70-9f1e-c350c4c9ad04"),
];

fn named() -> impl Iterator<Item = &'static RoleDefinition> {
    ALL.iter().chain(OTHERS).chain(ASSIGNERS)
}

/// Any role, built in or custom. It is shown by its name where that is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Role {
    /// In lower case.
    guid: String,
}

impl Role {
    pub fn guid(&self) -> &str {
        &self.guid
    }

    pub fn name(&self) -> Option<&'static str> {
        named().find(|role| role.id == self.guid).map(|role| role.name)
    }

    /// False for a custom role too, whose definition only Azure has.
    pub fn can_assign_roles(&self) -> bool {
        ASSIGNERS.iter().any(|role| role.id == self.guid)
    }

    pub fn arm_id(&self, subscription: &str) -> String {
        format!("/subscriptions/{subscription}/providers/{}/{}", ResourceId::ROLE_DEFINITION, self.guid)
    }
}

impl From<&RoleDefinition> for Role {
    fn from(definition: &RoleDefinition) -> Self {
        Self { guid: definition.id.into() }
    }
}

impl Format for Role {
    const NAME: &'static str = "azure-role";
    const EXPECTED: &'static str = "a role's GUID (`az role definition list --name NAME --query '[].name'`), or the full \
        name of a common built-in role, such as `Network Contributor`";

    /// A name, a GUID, or a role definition's resource ID.
    fn parse(text: &str) -> Option<Self> {
        if let Some(definition) = named().find(|role| role.name.eq_ignore_ascii_case(text)) {
            return Some(definition.into());
        }
        let definition = ArmId::parse(text).filter(|id| id.is_of_type(ResourceId::ROLE_DEFINITION));
        let guid = definition.as_ref().and_then(ArmId::name).unwrap_or(text);
        is_guid(guid).then(|| Self { guid: guid.to_ascii_lowercase() })
    }
}

impl TryFrom<String> for Role {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or(Self::EXPECTED)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name().unwrap_or(&self.guid))
    }
}

impl JsonSchema for Role {
    fn schema_name() -> Cow<'static, str> {
        "Role".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": Self::NAME})
    }
}

/// The GUID under which HyperShift's CLI makes an assignment, so that one which exists is adopted.
pub fn assignment_name(infra_id: &str, component: &str, scope: &str) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_DNS, format!("{infra_id}-{component}-{scope}").as_bytes()).to_string()
}

/// A GUID of all that Azure cannot change in an assignment, so that any change to it makes a new one.
pub fn own_assignment_name(identity_id: &str, role: &Role, scope: &str) -> String {
    let text = format!("{identity_id} {} {scope}", role.guid).to_lowercase();
    Uuid::new_v5(&Uuid::NAMESPACE_URL, text.as_bytes()).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_read_from_its_name_its_guid_or_its_id() {
        let id = format!("/providers/Microsoft.Authorization/roleDefinitions/{}", NETWORK.id);
        for text in ["azure red hat openshift network operator", &NETWORK.id.to_uppercase(), &id] {
            assert_eq!(Role::parse(text), Some(Role::from(&NETWORK)), "{text}");
        }
        for text in ["ARO Network Operator", "", &format!("/subscriptions/{}", NETWORK.id)] {
            assert_eq!(Role::parse(text), None, "{text}");
        }
    }
}
