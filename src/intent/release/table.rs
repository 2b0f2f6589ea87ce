//! What differs between releases. A new release is a new row.

use super::Version;
use crate::azure::cloud_config::{self, ProbeKeys};

/// What the control-plane operator of a release writes. The HyperShift operator is the newest whatever the release.
#[derive(Debug, PartialEq, Eq)]
pub struct Release {
    pub versions: &'static [Version],
    pub workload_identities: bool,
    /// The KMS provider can sign in with a workload identity.
    pub workload_kms: bool,
    /// The operator admits a key in a Managed HSM.
    pub managed_hsm: bool,
    /// It also tells the KMS sidecar so, without which the key is looked for in a Key Vault.
    pub wires_managed_hsm: bool,
    /// The sidecar of `backupKey` is given the KMS credential.
    pub backup_kms_key: bool,
    /// Token minters can be init containers with `restartPolicy: Always`.
    pub native_sidecars: bool,
    /// kube-apiserver is told not to reload its encryption config.
    pub pins_encryption_config: bool,
    /// The operator keeps the old key in the status until the data has moved, and ignores `backupKey`.
    pub tracks_keys: bool,
    /// It does so in some z-streams at least.
    pub may_track_keys: bool,
    pub can_disable_ingress: bool,
    pub cloud_config: cloud_config::Keys,
}

const V4_19: Release = Release {
    versions: &[Version::new(4, 19)],
    workload_identities: false,
    workload_kms: false,
    managed_hsm: false,
    wires_managed_hsm: false,
    backup_kms_key: false,
    native_sidecars: false,
    pins_encryption_config: false,
    tracks_keys: false,
    may_track_keys: false,
    can_disable_ingress: false,
    cloud_config: cloud_config::Keys::NONE,
};

const V4_20: Release = Release {
    versions: &[Version::new(4, 20)],
    backup_kms_key: true,
    can_disable_ingress: true,
    cloud_config: cloud_config::Keys {
        client_secret: true,
        disk_vnet: true,
        probe: ProbeKeys::AlwaysShared,
        ..V4_19.cloud_config
    },
    ..V4_19
};

const V4_21: Release = Release {
    versions: &[Version::new(4, 21)],
    workload_identities: true,
    cloud_config: cloud_config::Keys { probe: ProbeKeys::AsAnnotated, federated_token: true, ..V4_20.cloud_config },
    ..V4_20
};

const V4_22: Release = Release {
    versions: &[Version::new(4, 22)],
    managed_hsm: true,
    native_sidecars: true,
    pins_encryption_config: true,
    may_track_keys: true,
    cloud_config: cloud_config::Keys { registry_identity: true, ..V4_21.cloud_config },
    ..V4_21
};

const V4_23: Release =
    Release { versions: &[Version::new(4, 23), Version::new(5, 0)], workload_kms: true, tracks_keys: true, ..V4_22 };

const V5_1: Release = Release { versions: &[Version::new(5, 1)], wires_managed_hsm: true, ..V4_23 };

/// Oldest first. Each row says what changed since the one before.
pub static RELEASES: &[Release] = &[V4_19, V4_20, V4_21, V4_22, V4_23, V5_1];

impl Release {
    pub fn newest() -> &'static Self {
        &RELEASES[RELEASES.len() - 1]
    }

    /// The row of `version`. One before the table has its first row, and any other without a row its last.
    pub fn of(version: Version) -> &'static Self {
        if version < RELEASES[0].version() {
            &RELEASES[0]
        } else {
            Self::first_with(|it| it.versions.contains(&version))
        }
    }

    /// The first release that `has` something.
    pub fn first_with(has: impl Fn(&Self) -> bool) -> &'static Self {
        RELEASES.iter().find(|release| has(release)).unwrap_or(Self::newest())
    }

    pub fn version(&self) -> Version {
        self.versions[0]
    }
}
