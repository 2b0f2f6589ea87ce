//! The Secrets with a cluster's keys, where another environment holds them.
//!
//! Clusters often share a namespace, and keep all their Secrets in one folder.

use std::collections::{HashMap, HashSet};

use super::contents::RawEnvironment;
use crate::intent::Deployed;
use crate::intent::key_secret::SEALED_SECRET;
use crate::krm::{Item, Key, Kind};

/// The fields of a HostedCluster that name them.
const REFERENCES: [&str; 3] = [
    "spec.secretEncryption.aescbc.activeKey.name",
    "spec.secretEncryption.aescbc.backupKey.name",
    "spec.serviceAccountSigningKey.name",
];
const KINDS: [Kind; 2] = [Kind::SECRET, SEALED_SECRET];

/// The Secrets that stand once in a revision. Namesakes are meant for different management clusters.
pub struct KeySecrets(HashMap<Key, Option<Item<'static>>>);

impl KeySecrets {
    pub fn of(parts: &[RawEnvironment]) -> Self {
        let deployed = parts.iter().filter(|part| parts.len() > 1 && part.deployment == Deployed::Yes);
        let mut secrets = HashMap::new();
        for item in deployed.flat_map(|part| &part.items).filter(|item| KINDS.iter().any(|&it| item.key().is(it))) {
            secrets.entry(item.key().clone()).and_modify(|only| *only = None).or_insert_with(|| Some(item.clone()));
        }
        Self(secrets)
    }

    /// Copies into `part` those that its clusters name and it lacks.
    pub fn lend_to(&self, part: &mut RawEnvironment) {
        let mut wanted = Vec::new();
        for cluster in part.clusters().filter(|_| !self.0.is_empty()).map(Item::open) {
            for name in REFERENCES.map(|path| cluster.at(path)) {
                let keys = KINDS.map(|kind| kind.key(&cluster.key().namespace, name.text()));
                wanted.extend(keys.iter().filter_map(|key| self.0.get(key)?.as_ref()));
            }
        }
        if !wanted.is_empty() {
            let mut own: HashSet<_> = part.items.iter().map(|item| item.key().clone()).collect();
            part.items.extend(wanted.into_iter().filter(|item| own.insert(item.key().clone())).cloned());
        }
    }
}
