//! The keys that data may be under, and whether an encryption config still reads them.
//!
//! Data stays under the key that wrote it until it is written again, so a key that was in use must stay readable.

use std::fmt;

use super::retired::RetiredKeys;
use crate::azure::key_vault::KmsKey;
use crate::cluster::encryption::{Fingerprint, Provider};

/// A key that data may be under. It holds no key material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Azure {
        key: KmsKey,
        is_managed_hsm: bool,
    },
    /// The key in a Secret beside the cluster. It has a fingerprint if that Secret is in the input.
    Aescbc {
        secret: String,
        fingerprint: Option<Fingerprint>,
    },
    /// A provider of an EncryptionConfiguration, or one local key of it.
    Provider(Provider),
    /// One of which a part is a placeholder, invalid or missing, as far as it is written.
    Unknown(String),
}

/// Why a key can no longer be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Dropped,
    /// Its provider remains, but no longer for all of its resources, or with another version of the KMS API.
    NotServed,
    /// A local key has other bytes under its name.
    Overwritten,
}

#[derive(Clone, Debug)]
pub struct Stranded {
    pub key: Key,
    pub cause: Cause,
}

/// The keys `in_use` whose data `providers` cannot read, each once.
pub fn stranded(in_use: impl IntoIterator<Item = Key>, providers: &[Provider]) -> Vec<Stranded> {
    let mut found: Vec<Stranded> = Vec::new();
    for key in in_use {
        let namesake = providers.iter().find(|it| it.kind == key.kind() && it.name == key.name());
        let is_read = match &key {
            Key::Provider(old) => old.is_read_by(providers),
            _ => namesake.is_some(),
        };
        if is_read || found.iter().any(|earlier| earlier.key == key) {
            continue;
        }
        let cause = match namesake {
            None => Cause::Dropped,
            Some(namesake) if namesake.fingerprint == key.fingerprint() => Cause::NotServed,
            Some(_) => Cause::Overwritten,
        };
        found.push(Stranded { key, cause });
    }
    found
}

impl Key {
    /// The type of its provider, such as `kms` or `aescbc`.
    pub fn kind(&self) -> &str {
        match self {
            Self::Azure { .. } => "kms",
            Self::Aescbc { .. } => "aescbc",
            Self::Provider(provider) => &provider.kind,
            Self::Unknown(_) => "",
        }
    }

    /// The name under which it is looked up.
    fn name(&self) -> String {
        match self {
            Self::Azure { key, is_managed_hsm } => key.provider_name(*is_managed_hsm),
            Self::Aescbc { secret: name, .. } | Self::Provider(Provider { name, .. }) | Self::Unknown(name) => {
                name.clone()
            }
        }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown(_))
    }

    /// In lower case, as Azure compares it.
    pub fn vault(&self) -> Option<String> {
        if let Self::Azure { key, .. } = self { Some(key.key_vault_name.to_lowercase()) } else { None }
    }

    /// The entry of `kms.retiredKeys` that retires it.
    pub fn retiring_entry(&self) -> String {
        match self {
            Self::Azure { key: KmsKey { key_vault_name, key_name, key_version }, .. } => {
                format!("{{keyVaultName: {key_vault_name}, keyName: {key_name}, keyVersion: \"{key_version}\"}}")
            }
            _ => format!("{{provider: {:.60}}}", self.name()),
        }
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        match self {
            Self::Aescbc { fingerprint, .. } | Self::Provider(Provider { fingerprint, .. }) => *fingerprint,
            _ => None,
        }
    }

    pub fn is_in(&self, retired: &RetiredKeys) -> bool {
        self.is_known() && retired.include(self.kind(), &self.name())
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            // HyperShift names an aescbc key by its bytes, so the Secret's name does not count.
            (Self::Aescbc { fingerprint: Some(own), .. }, Self::Aescbc { fingerprint: Some(other), .. }) => {
                own == other
            }
            _ => self.kind() == other.kind() && self.name() == other.name(),
        }
    }
}

/// As the annotation `retired-keys` names it, where it can.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Azure { key, .. } => key.fmt(f),
            Self::Unknown(text) => write!(f, "{text:.253}"),
            Self::Aescbc { secret, .. } => write!(f, "aescbc/{secret:.253}"),
            Self::Provider(Provider { kind, name, .. }) if kind == "kms" => write!(f, "{name:.60}"),
            Self::Provider(Provider { kind, name, .. }) => write!(f, "{kind:.60}/{name:.60}"),
        }
    }
}
