//! The fields of a HostedCluster that its CRD lets no update change.

use std::collections::BTreeMap;

use super::pairing::{Change, Placed};
use crate::krm::{FieldState, Location, placeholder};
use crate::yaml::{self, Tree};

const AZURE: &str = "spec.platform.azure";
const KMS: &str = "spec.secretEncryption.kms.azure";
const STORAGE: &str = "spec.etcd.managed.storage";
const VOLUME: &str = "spec.etcd.managed.storage.persistentVolume";
const NETWORK_OPERATOR: &str = "spec.operatorConfiguration.clusterNetworkOperator";
const OVN: &str = "spec.operatorConfiguration.clusterNetworkOperator.ovnKubernetesConfig";
const OVN_IPV6: &str = "spec.operatorConfiguration.clusterNetworkOperator.ovnKubernetesConfig.ipv6";

/// The API server fills these in whole if they are absent.
const DEFAULTED_BLOCKS: [&str; 2] = ["spec.etcd", "spec.networking"];

enum Limit {
    /// It may not change while it is set.
    Immutable,
    /// The same, with a default that stands in wherever its parent is written.
    Defaulted(&'static str),
    /// It may not change, unless it is empty.
    SetOnce,
    /// It may not leave a feature set that forbids upgrades.
    NoUpgrade,
    /// It may be added, but not removed.
    Permanent,
    /// It may be neither added nor removed.
    SetAtCreation,
    /// It may not move between `Public` and any other value.
    PublicOrNot,
}

/// Each field by its parent and key. A field can have several limits.
const LIMITS: &[(&str, &str, &[Limit])] = &[
    ("spec", "infraID", &[Limit::SetOnce, Limit::Permanent]),
    ("spec", "clusterID", &[Limit::SetOnce]),
    ("spec", "fips", &[Limit::Immutable]),
    ("spec", "controllerAvailabilityPolicy", &[Limit::Defaulted("HighlyAvailable")]),
    ("spec", "olmCatalogPlacement", &[Limit::Defaulted("management")]),
    ("spec", "issuerURL", &[Limit::Defaulted("https://kubernetes.default.svc")]),
    ("spec", "capabilities", &[Limit::Defaulted("{}")]),
    ("spec", "services", &[Limit::Immutable]),
    ("spec", "secretEncryption", &[Limit::Permanent]),
    ("spec.configuration.featureGate", "featureSet", &[Limit::NoUpgrade]),
    ("spec.configuration.ingress", "domain", &[Limit::Immutable]),
    ("spec.dns", "baseDomain", &[Limit::SetOnce]),
    ("spec.dns", "baseDomainPrefix", &[Limit::Immutable]),
    ("spec.dns", "privateZoneID", &[Limit::SetOnce]),
    ("spec.dns", "publicZoneID", &[Limit::SetOnce]),
    ("spec.etcd", "managementType", &[Limit::Defaulted("Managed")]),
    (STORAGE, "restoreSnapshotURL", &[Limit::Immutable, Limit::SetAtCreation]),
    (VOLUME, "size", &[Limit::Defaulted("8Gi")]),
    (VOLUME, "storageClassName", &[Limit::Immutable]),
    ("spec.networking", "allocateNodeCIDRs", &[Limit::Immutable]),
    ("spec.networking", "clusterNetwork", &[Limit::Defaulted("[{cidr: 10.132.0.0/14}]")]),
    ("spec.networking", "machineNetwork", &[Limit::Immutable]),
    ("spec.networking", "serviceNetwork", &[Limit::Defaulted("[{cidr: 172.31.0.0/16}]")]),
    ("spec.networking.apiServer", "advertiseAddress", &[Limit::Immutable]),
    ("spec.networking.apiServer", "port", &[Limit::Immutable]),
    (NETWORK_OPERATOR, "disableMultiNetwork", &[Limit::Defaulted("false")]),
    (NETWORK_OPERATOR, "ovnKubernetesConfig", &[Limit::Permanent]),
    (OVN, "mtu", &[Limit::Immutable, Limit::Permanent]),
    (OVN, "v4InternalSubnet", &[Limit::Immutable, Limit::Permanent]),
    (OVN, "v6InternalSubnet", &[Limit::Immutable, Limit::Permanent]),
    (OVN, "ipv6", &[Limit::Permanent]),
    (OVN_IPV6, "internalJoinSubnet", &[Limit::Immutable, Limit::Permanent]),
    (OVN_IPV6, "internalTransitSwitchSubnet", &[Limit::Immutable, Limit::Permanent]),
    (AZURE, "location", &[Limit::Immutable]),
    (AZURE, "resourceGroup", &[Limit::Defaulted("default")]),
    (AZURE, "subscriptionID", &[Limit::Immutable]),
    (AZURE, "vnetID", &[Limit::Immutable]),
    (AZURE, "subnetID", &[Limit::Immutable]),
    (AZURE, "securityGroupID", &[Limit::Immutable]),
    (AZURE, "topology", &[Limit::Permanent, Limit::PublicOrNot]),
    (AZURE, "private", &[Limit::SetAtCreation]),
    ("spec.platform.azure.private", "type", &[Limit::Immutable]),
    ("spec.platform.azure.private.privateLink", "natSubnetID", &[Limit::Immutable]),
    ("spec.platform.azure.private.swift", "podNetworkInstance", &[Limit::Immutable]),
    (KMS, "keyVaultType", &[Limit::Defaulted("KeyVault")]),
    (KMS, "kms", &[Limit::SetAtCreation]),
];

struct FrozenField {
    location: Location,
    /// As the API server compares it. Null for a block of which only the presence counts.
    value: Option<yaml::Value>,
    has_parent: bool,
}

/// What a cluster has at each field of [`LIMITS`], in that order. Only a change asks, so no Intent keeps it.
fn frozen_fields(cluster: Placed<'_>) -> Vec<FrozenField> {
    let cluster = cluster.open();
    let read = |(parent, key, limits): &(&'static str, &'static str, &[Limit])| {
        let is_defaulted =
            DEFAULTED_BLOCKS.iter().any(|block| parent.starts_with(block) && !cluster.at(block).exists());
        let parent = cluster.at(parent);
        let field = parent.get(key);
        let is_compared = limits.iter().any(|limit| !matches!(limit, Limit::Permanent | Limit::SetAtCreation));
        let value = field.node().map(|it| if is_compared { canonical(it.to_value()) } else { yaml::Value::null() });
        FrozenField { location: field.location(), value, has_parent: parent.exists() || is_defaulted }
    };
    LIMITS.iter().map(read).collect()
}

/// An update that the API server refuses.
pub struct RefusedUpdate {
    /// In the new revision.
    pub location: Location,
    /// The values, where they are strings.
    pub old: Option<String>,
    pub new: Option<String>,
    /// Such as "`location` is immutable and was `eastus2`".
    pub problem: String,
}

/// None for a renamed cluster, which is no update but a new object.
pub fn refused_updates(change: &Change<'_>) -> Vec<RefusedUpdate> {
    if change.is_renamed() {
        return Vec::new();
    }
    let are_whole = change.before.is_whole() && change.after.is_whole();
    let fields = frozen_fields(change.before).into_iter().zip(frozen_fields(change.after));
    let mut refused = Vec::new();
    for ((_, key, limits), (old, new)) in LIMITS.iter().zip(fields) {
        // In a patch, a field that is absent is one that stays as it is.
        let absence_counts = are_whole && old.has_parent && new.has_parent;
        if let Some(problem) = limits.iter().find_map(|limit| limit.broken_by(&old, &new, absence_counts)) {
            let problem = format!("`{key}` {problem}");
            let [was, is] = [&old, &new].map(|field| field.text().map(String::from));
            refused.push(RefusedUpdate { location: new.location, old: was, new: is, problem });
        }
    }
    refused
}

impl FrozenField {
    fn text(&self) -> Option<&str> {
        self.value.as_ref()?.as_str()
    }

    fn is_placeholder(&self) -> bool {
        self.value.is_some() && self.location.state() == FieldState::Placeholder
    }
}

impl Limit {
    fn broken_by(&self, old: &FrozenField, new: &FrozenField, absence_counts: bool) -> Option<String> {
        let (was_set, is_set) = (old.value.is_some(), new.value.is_some());
        let is_comparable = !old.is_placeholder() && !new.is_placeholder();
        match self {
            Self::Immutable if is_comparable => changed(old.value.as_ref()?, new.value.as_ref()?),
            Self::SetOnce if is_comparable && old.text() != Some("") => {
                changed(old.value.as_ref()?, new.value.as_ref()?)
            }
            Self::NoUpgrade if is_comparable => {
                let (was, is) = (old.text()?, new.text()?);
                let is_refused = was.ends_with("NoUpgrade") && was != is || was == "OKD" && is.is_empty();
                is_refused.then(|| format!("cannot be changed from `{was:.200}`"))
            }
            Self::Defaulted(default) if is_comparable => {
                let default = Tree::parse(*default).ok().filter(|_| absence_counts).map(|tree| tree.root().to_value());
                changed(old.value.as_ref().or(default.as_ref())?, new.value.as_ref().or(default.as_ref())?)
            }
            Self::PublicOrNot if is_comparable => {
                let has_moved = (old.text()? == "Public") != (new.text()? == "Public");
                has_moved.then(|| "moves between public and private".into())
            }
            Self::Permanent | Self::SetAtCreation if absence_counts && was_set && !is_set => Some("is removed".into()),
            Self::SetAtCreation if absence_counts && !was_set && is_set => Some("is added after creation".into()),
            _ => None,
        }
    }
}

fn changed(old: &yaml::Value, new: &yaml::Value) -> Option<String> {
    if may_be_equal(old, new) {
        return None;
    }
    Some(match old.as_str() {
        Some(was) => format!("is immutable and was `{was:.200}`"),
        None => "is immutable and changes".into(),
    })
}

/// Quotes are no difference, and a placeholder inside a list or block could be anything.
fn may_be_equal(old: &yaml::Value, new: &yaml::Value) -> bool {
    match (old, new) {
        (yaml::Value::Mapping(old), yaml::Value::Mapping(new)) => {
            old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| old.0 == new.0 && may_be_equal(&old.1, &new.1))
        }
        (yaml::Value::Sequence(old), yaml::Value::Sequence(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| may_be_equal(old, new))
        }
        _ => match (spelling(old), spelling(new)) {
            (Some(old), Some(new)) => old == new || placeholder::is_unfinished(old) || placeholder::is_unfinished(new),
            _ => false,
        },
    }
}

fn spelling(scalar: &yaml::Value) -> Option<&str> {
    match scalar {
        yaml::Value::String(text) | yaml::Value::Plain(text) => Some(text),
        _ => None,
    }
}

/// Without nulls, and with its keys in order.
fn canonical(value: yaml::Value) -> yaml::Value {
    match value {
        yaml::Value::Mapping(entries) => {
            let set = entries.into_iter().filter(|(_, value)| *value != yaml::Value::null());
            let sorted: BTreeMap<_, _> = set.map(|(key, value)| (key, canonical(value))).collect();
            yaml::Value::Mapping(sorted.into_iter().collect())
        }
        yaml::Value::Sequence(items) => yaml::Value::Sequence(items.into_iter().map(canonical).collect()),
        scalar => scalar,
    }
}
