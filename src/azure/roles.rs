//! Azure's built-in roles, and the names of their assignments.

use uuid::Uuid;

#[derive(Debug, PartialEq, Eq)]
pub struct RoleDefinition {
    pub name: &'static str,
    pub id: &'static str,
}

const fn role(name: &'static str, id: &'static str) -> RoleDefinition {
    RoleDefinition { name, id }
}

pub const CLOUD_PROVIDER: RoleDefinition = role("ARO Cloud Controller Manager", "a1f96423-95ce-4224-ab27-4e3dc72facd4");
pub const CONTRIBUTOR: RoleDefinition = role("Contributor", "b24988ac-6180-42a0-ab88-20f7382dd24c");
pub const CRYPTO_USER: RoleDefinition = role("Key Vault Crypto User", "12338af0-0e69-4776-bea7-57ae8d297424");
pub const DISK: RoleDefinition = role("ARO Disk Storage Operator", "5b7237c5-45e1-49d6-bc18-a1f62f400748");
pub const FILE: RoleDefinition = role("ARO File Storage Operator", "0d7aedc0-15fd-4a67-a412-efad370c947e");
pub const IMAGE_REGISTRY: RoleDefinition = role("ARO Image Registry Operator", "8b32b316-c2f5-4ddf-b05b-83dacd2d08b5");
pub const INGRESS: RoleDefinition = role("ARO Cluster Ingress Operator", "0336e1d3-7a87-462b-b6db-342b63f7802c");
pub const NETWORK: RoleDefinition = role("ARO Network Operator", "be7a6435-15ae-4171-8f30-4a343eff9e8f");
pub const OWNER: RoleDefinition = role("Owner", "8e3af657-a8ff-443c-a75c-2fe8c4bcb635");
pub const READER: RoleDefinition = role("Reader", "acdd72a7-3385-48ef-bd42-f606fba81ae7");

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
    role("Key Vault Reader", "21090545-7ca7-4776-b22c-e363652d74d2"),
    role("Key Vault Secrets Officer", "b86a8fe4-44ce-4948-aee5-eccb2c155cd7"),
    role("Key Vault Secrets User", "4633458b-17de-408a-b874-0445c86b69e6"),
];

impl RoleDefinition {
    pub fn arm_id(&self, subscription: &str) -> String {
        format!("/subscriptions/{subscription}/providers/Microsoft.Authorization/roleDefinitions/{}", self.id)
    }
}

/// The GUID under which HyperShift's CLI makes an assignment, so that one which exists is adopted.
pub fn assignment_name(infra_id: &str, component: &str, scope: &str) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_DNS, format!("{infra_id}-{component}-{scope}").as_bytes()).to_string()
}
