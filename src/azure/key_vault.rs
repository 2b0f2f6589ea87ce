//! Key Vault: its names, its keys, and the SecretProviderClass through which a pod reads it.

use std::fmt;

use serde::Serialize;

use super::go_json::escaped_as_go;
use super::{ClientId, TenantId};
use crate::krm::Kind;
use crate::krm::format::{Word, text_format};

pub const SECRET_PROVIDER_CLASS: Kind = Kind::new("secrets-store.csi.x-k8s.io/v1", "SecretProviderClass");
pub const ENCODINGS: &[&str] = &["utf-8", "hex", "base64"];

pub fn is_secret_name(text: &str) -> bool {
    (1..=127).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

text_format!(
    SecretName,
    "key-vault-secret",
    "a Key Vault secret's name: at most 127 letters, digits and hyphens",
    is_secret_name
);

/// Why Azure would refuse this name for a vault.
pub fn vault_name_fault(name: &str) -> Option<&'static str> {
    let faults = [
        (!(3..=24).contains(&name.len()), "must have 3 to 24 characters"),
        (
            !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
            "may hold only letters, digits and hyphens",
        ),
        (!name.starts_with(|c: char| c.is_ascii_alphabetic()), "must start with a letter"),
        (name.ends_with('-'), "must end with a letter or digit"),
        (name.contains("--"), "may not have two hyphens in a row"),
    ];
    faults.into_iter().find_map(|(is_broken, fault)| is_broken.then_some(fault))
}

/// One version of a key that encrypts etcd.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KmsKey {
    pub key_vault_name: String,
    pub key_name: String,
    pub key_version: String,
}

impl KmsKey {
    /// The provider's name in the EncryptionConfiguration. etcd stores it with every value, so it must never change.
    pub fn provider_name(&self, managed_hsm: bool) -> String {
        let mut identity = serde_json::json!(self);
        if managed_hsm {
            identity["keyVaultType"] = "ManagedHSM".into();
        }
        let fnv1a = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        format!("azure-{:08x}", escaped_as_go(&identity.to_string()).bytes().fold(0x811c_9dc5, fnv1a))
    }
}

impl fmt::Display for KmsKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.key_vault_name, self.key_name, self.key_version)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Vault {
    pub name: Word,
    pub tenant: TenantId,
}

/// A credential that is kept in a vault.
#[derive(Clone, Debug, Default)]
pub struct VaultSecret {
    pub name: SecretName,
    pub encoding: Option<&'static str>,
}

#[derive(Serialize)]
pub struct ClassSpec<'a> {
    provider: &'static str,
    parameters: Parameters<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Parameters<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cloud_name: Option<&'a str>,
    keyvault_name: &'a str,
    objects: String,
    tenant_id: &'a str,
    use_pod_identity: &'static str,
    #[serde(rename = "useVMManagedIdentity")]
    use_vm_managed_identity: &'static str,
    #[serde(rename = "userAssignedIdentityID")]
    user_assigned_identity_id: &'a str,
}

impl<'a> ClassSpec<'a> {
    /// A SecretProviderClass that mounts one secret, which the node reads as the identity `reader`.
    pub fn new(vault: &'a Vault, secret: &VaultSecret, reader: &'a ClientId, cloud_name: Option<&'a str>) -> Self {
        // YAML within YAML within a string. `SecretName` admits nothing that could break out of it.
        let encoding = secret.encoding.map(|encoding| format!("    objectEncoding: {encoding}\n")).unwrap_or_default();
        let objects = format!("\narray:\n  - |\n    objectName: {}\n{encoding}    objectType: secret\n", secret.name);
        let parameters = Parameters {
            cloud_name,
            keyvault_name: &vault.name,
            objects,
            tenant_id: &vault.tenant,
            use_pod_identity: "false",
            use_vm_managed_identity: "true",
            user_assigned_identity_id: reader,
        };
        Self { provider: "azure", parameters }
    }
}
