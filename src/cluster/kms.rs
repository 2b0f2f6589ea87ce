//! The keys that encrypt a cluster's etcd.

use super::Cluster;
use super::read::maybe_one_of;
use super::rules::INVALID_FIELD;
use super::schema::{ENCRYPTION_TYPES, KMS_PROVIDERS, VAULT_TYPES};
use crate::krm::{Field, Parsed, Report};

/// `spec.secretEncryption.kms.azure`, with the status that goes with it.
pub struct Kms<'t> {
    pub field: Field<'t>,
    pub status: Field<'t>,
}

impl<'t> Cluster<'t> {
    /// `None` unless the cluster encrypts with Azure KMS.
    pub fn kms(&self) -> Parsed<Option<Kms<'t>>> {
        let encryption = self.spec.get("secretEncryption");
        let field = encryption.at("kms.azure");
        let is_kms = maybe_one_of(&encryption.get("type"), ENCRYPTION_TYPES)?.map(|kind| kind == "kms");
        let is_azure = maybe_one_of(&encryption.at("kms.provider"), KMS_PROVIDERS)?.map(|provider| provider == "Azure");
        let is_used = match (is_kms, is_azure) {
            (Some(false), _) | (_, Some(false)) => false,
            (None, None) => field.exists(),
            _ => true,
        };
        Ok(is_used.then(|| Kms { field, status: self.object.at("status.secretEncryption") }))
    }
}

impl<'t> Kms<'t> {
    pub fn is_managed_hsm(&self) -> Parsed<bool> {
        Ok(maybe_one_of(&self.field.get("keyVaultType"), VAULT_TYPES)? == Some("ManagedHSM"))
    }

    pub fn is_private(&self) -> Parsed<bool> {
        Ok(maybe_one_of(&self.field.get("keyVaultAccess"), &["Public", "Private"])? == Some("Private"))
    }

    pub fn active(&self) -> Field<'t> {
        self.field.get("activeKey")
    }

    pub fn backup(&self) -> Field<'t> {
        self.field.get("backupKey")
    }

    /// The key that the data was last known to be under.
    pub fn status_active(&self) -> Field<'t> {
        self.status.at("activeKey.azure")
    }

    /// The key that a rotation is moving to.
    pub fn status_target(&self) -> Field<'t> {
        self.status.at("targetKey.azure")
    }

    /// Reports a key of the status that lacks its `azure` block, and so would be passed over.
    pub fn report_shapeless_status(&self, report: &mut Report) {
        for key in ["activeKey", "targetKey"].map(|key| self.status.get(key)) {
            let is_azure = key.entries().next().is_some() && matches!(key.get("provider").text(), "" | "Azure");
            if is_azure && !key.get("azure").exists() {
                let problem = "this key would not be served";
                let fix = "write it as `{provider: Azure, azure: {keyVaultName, keyName, keyVersion}}`";
                report.add(key.finding(&INVALID_FIELD, problem, fix));
            }
        }
    }
}
