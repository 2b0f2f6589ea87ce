//! The keys that encrypt a cluster's etcd.

use super::Value;
use super::retired::RetiredKeys;
use crate::azure::key_vault::KmsKey;
use crate::cluster::rules::INVALID_FIELD;
use crate::cluster::{self, Cluster, required};
use crate::krm::format::{Name, Word};
use crate::krm::{Field, Finding, Location, Report};

#[derive(Clone, Debug)]
pub struct Encryption {
    /// `None` unless the cluster encrypts with Azure KMS.
    pub kms: Value<Option<Box<Kms>>>,
    /// The keys of other providers that the spec or the status names, such as `aescbc`.
    pub other_providers: Vec<(String, Location)>,
    /// The names of the Secrets with the aescbc keys, the active one first. Empty unless the cluster uses aescbc.
    pub aescbc: Vec<Value<Name>>,
    /// What its annotation retires.
    pub retired: Value<RetiredKeys>,
}

/// `spec.secretEncryption.kms.azure`, with the status that goes with it.
#[derive(Clone, Debug)]
pub struct Kms {
    pub location: Location,
    pub active: Key,
    pub backup: Option<Key>,
    /// Where `backupKey` stands, or would.
    pub backup_location: Location,
    /// The key that the data was last known to be under.
    pub status_active: Option<Key>,
    /// The key that a rotation is moving to.
    pub status_target: Option<Key>,
    /// The status names an active key, of whatever provider, so `backupKey` no longer counts.
    has_status: bool,
    /// Keys of the status that lack their `azure` block, and so would be passed over.
    shapeless_status: Vec<Finding>,
    pub is_managed_hsm: Value<bool>,
    pub is_private: Value<bool>,
}

/// One version of a key, as the cluster names it.
#[derive(Clone, Debug)]
pub struct Key {
    pub location: Location,
    pub vault: Value<Word>,
    pub name: Value<Word>,
    pub version: Value<Word>,
}

impl Encryption {
    /// For a cluster whose keys HyperShift's fields do not name.
    pub(super) fn none(cluster: &Location) -> Self {
        let (kms, retired) =
            (Value::new(cluster.clone(), Ok(None)), Value::new(cluster.clone(), Ok(RetiredKeys::default())));
        Self { kms, other_providers: Vec::new(), aescbc: Vec::new(), retired }
    }

    pub(super) fn of(cluster: &Cluster<'_>) -> Self {
        let (spec, status) = (cluster.spec.get("secretEncryption"), cluster.object.at("status.secretEncryption"));
        let mut other_providers = Vec::new();
        for provider in ["activeKey", "targetKey"].map(|key| status.get(key).get("provider")) {
            if provider.exists() && provider.text() != "Azure" {
                other_providers.push((provider.text().to_owned(), provider.location()));
            }
        }
        if spec.get("aescbc").exists() {
            other_providers.push(("aescbc".to_owned(), spec.get("aescbc").location()));
        }
        let kms = cluster.kms().map(|kms| kms.map(|kms| Kms::of(&kms).into()));
        let retired = RetiredKeys::annotated(cluster);
        Self { kms: Value::read(&spec, kms), other_providers, aescbc: aescbc_secrets(&spec, &status), retired }
    }

    /// The Azure KMS settings, if the cluster is known to use them.
    pub fn azure_kms(&self) -> Option<&Kms> {
        self.kms.written()?.as_deref()
    }
}

fn aescbc_secrets(spec: &Field<'_>, status: &Field<'_>) -> Vec<Value<Name>> {
    if spec.get("type").known().is_some_and(|kind| kind != "aescbc") {
        return Vec::new();
    }
    let in_spec = ["activeKey", "backupKey"].map(|key| spec.get("aescbc").get(key).get("name"));
    let in_status = ["activeKey", "targetKey"].map(|key| status.get(key).at("aescbc.secret.name"));
    let names = in_spec.into_iter().chain(in_status).filter(Field::exists);
    names.map(|name| Value::read(&name, required(&name))).collect()
}

impl Kms {
    fn of(kms: &cluster::Kms<'_>) -> Self {
        let optional = |field: Field<'_>| field.exists().then(|| Key::of(&field));
        let mut shapeless = Report::default();
        kms.report_shapeless_status(&mut shapeless);
        Self {
            location: kms.field.location(),
            active: Key::of(&kms.active()),
            backup: optional(kms.backup()),
            backup_location: kms.backup().location(),
            status_active: optional(kms.status_active()),
            status_target: optional(kms.status_target()),
            has_status: kms.status.get("activeKey").exists(),
            shapeless_status: shapeless.into_iter().collect(),
            is_managed_hsm: Value::read(&kms.field.get("keyVaultType"), kms.is_managed_hsm()),
            is_private: Value::read(&kms.field.get("keyVaultAccess"), kms.is_private()),
        }
    }

    /// Every key that the spec or the status names.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        let others = [&self.backup, &self.status_active, &self.status_target];
        [&self.active].into_iter().chain(others.into_iter().flatten())
    }

    /// The keys that kube-apiserver is given. The first writes, and all read. `None` once the problems are on record.
    ///
    /// HyperShift promotes a rotation's target once every replica can read with it. Here the user says when that is,
    /// with `promoted_version`.
    pub fn served_keys(&self, promoted_version: Option<&str>, report: &mut Report) -> Option<Vec<KmsKey>> {
        report.extend(self.shapeless_status.iter().cloned());
        let unreadable = self.keys().filter(|key| key.need(report).is_none()).count();
        if unreadable > 0 {
            return None;
        }
        let [backup, before, target] =
            [&self.backup, &self.status_active, &self.status_target].map(|key| key.as_ref()?.need(report));
        let active = self.active.need(report)?;
        let mut served = match (before, target) {
            (Some(before), Some(target)) if promoted_version == Some(&target.key_version) => vec![target, before],
            (Some(before), Some(target)) => vec![before, target],
            _ if self.has_status => vec![active],
            _ => [active].into_iter().chain(backup).collect(),
        };
        // kube-apiserver refuses two providers of one name.
        served.dedup();
        Some(served)
    }
}

impl Key {
    fn of(key: &Field<'_>) -> Self {
        let part = |name| {
            let field = key.get(name);
            Value::read(&field, required(&field))
        };
        Self {
            location: key.location(),
            vault: part("keyVaultName"),
            name: part("keyName"),
            version: part("keyVersion"),
        }
    }

    /// The key, if each of its parts can be compared.
    pub fn known(&self) -> Option<KmsKey> {
        let [vault, name, version] = [&self.vault, &self.name, &self.version].map(|it| it.known().map(Word::to_string));
        Some(KmsKey { key_vault_name: vault?, key_name: name?, key_version: version? })
    }

    /// The key, for a provider's name. `None` once the problems are on record.
    pub fn need(&self, report: &mut Report) -> Option<KmsKey> {
        let [vault, name, version] = [&self.vault, &self.name, &self.version].map(|part| {
            if part.is_placeholder() {
                let problem =
                    "a placeholder in a key would be hashed into the provider's name, which etcd stores with the data";
                report.add(part.location().finding(&INVALID_FIELD, problem, "write the value out"));
                return None;
            }
            part.need(report).map(Word::to_string)
        });
        Some(KmsKey { key_vault_name: vault?, key_name: name?, key_version: version? })
    }
}
