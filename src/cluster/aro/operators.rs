//! The identities of an ARO HCP cluster, and the roles that its customer must assign to them.
//!
//! The service makes the federated credentials, and the role assignments on the managed resource group.

use std::fmt;

use crate::azure::roles::{self, RoleDefinition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    Control,
    Data,
    /// The service's own identity, with which it manages the others.
    Service,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Operator {
    pub plane: Plane,
    /// Its key in the cluster's map for that plane.
    pub name: &'static str,
    /// What a message calls it.
    pub label: &'static str,
    /// Its key under `names`, `roles` and `existing` of an AzureIAMConfig.
    pub config_key: &'static str,
    /// Its own role. A config may replace it.
    pub role: &'static RoleDefinition,
    pub scopes: &'static [(RoleScope, Tested)],
    /// Further roles, which no config replaces.
    pub other_roles: &'static [(&'static RoleDefinition, RoleScope, Tested)],
}

/// What a role is assigned on. A cluster may have none of a target, or several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoleScope {
    Vnet,
    SecurityGroup,
    /// That of the worker subnet.
    RouteTable,
    /// That of the worker subnet.
    NatGateway,
    IntegrationNatGateway,
    Vault,
    /// Each identity of this plane.
    Identities(Plane),
    /// The identity with which nodes pull from a container registry.
    RegistryIdentity,
    /// Those of the node pools.
    DiskEncryptionSets,
}

/// Where the service is known to test a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tested {
    OnTarget,
    /// Only on the worker subnet. The role is generated on the VNet, which also covers a node pool's own subnet.
    OnSubnet,
    /// On the worker subnet and, by sources that are not confirmed, on the target.
    OnSubnetAndPossiblyTarget,
    /// By sources that are not confirmed.
    Possibly,
}

use RoleScope::{DiskEncryptionSets, IntegrationNatGateway, NatGateway, RegistryIdentity, RouteTable, SecurityGroup};
use RoleScope::{Identities, Vault, Vnet};
use Tested::{OnSubnet, OnSubnetAndPossiblyTarget, OnTarget, Possibly};

macro_rules! operator {
    (Control $name:literal, $($rest:expr),+) => {
        operator(Plane::Control, $name, concat!("control-plane ", $name), $($rest),+)
    };
    (Data $name:literal, $($rest:expr),+) => {
        operator(Plane::Data, $name, concat!("data-plane ", $name), $($rest),+)
    };
}

const fn operator(
    plane: Plane,
    name: &'static str,
    label: &'static str,
    config_key: &'static str,
    role: &'static RoleDefinition,
    scopes: &'static [(RoleScope, Tested)],
) -> Operator {
    Operator { plane, name, label, config_key, role, scopes, other_roles: &[] }
}

/// The service comes last, so that a script has made the other identities before it assigns roles on them.
#[rustfmt::skip]
pub static OPERATORS: [Operator; 13] = [
    Operator {
        other_roles: &[
            (&roles::IDENTITY_OPERATOR, RegistryIdentity, Possibly),
            (&roles::READER, DiskEncryptionSets, Possibly),
        ],
        ..operator!(Control "cluster-api-azure", "nodePoolManagement", &roles::CLUSTER_API, &[(Vnet, OnSubnet)])
    },
    operator!(Control "control-plane", "controlPlaneOperator", &roles::CONTROL_PLANE,
        &[(Vnet, OnTarget), (SecurityGroup, OnTarget)]),
    operator!(Control "cloud-controller-manager", "cloudProvider", &roles::CLOUD_PROVIDER,
        &[(Vnet, OnSubnet), (SecurityGroup, OnTarget)]),
    operator!(Control "ingress", "ingress", &roles::INGRESS, &[(Vnet, OnSubnet)]),
    operator!(Control "disk-csi-driver", "disk", &roles::DISK, &[]),
    operator!(Control "file-csi-driver", "file", &roles::FILE,
        &[(Vnet, OnSubnetAndPossiblyTarget), (SecurityGroup, OnTarget), (RouteTable, OnTarget)]),
    operator!(Control "image-registry", "imageRegistry", &roles::IMAGE_REGISTRY, &[(Vnet, Possibly)]),
    operator!(Control "cloud-network-config", "network", &roles::NETWORK, &[(Vnet, OnTarget)]),
    operator!(Control "kms", "kms", &roles::CRYPTO_USER, &[(Vault, OnTarget)]),
    operator!(Data "disk-csi-driver", "dataPlaneDisk", &roles::DISK, &[]),
    operator!(Data "file-csi-driver", "dataPlaneFile", &roles::FILE,
        &[(Vnet, OnTarget), (SecurityGroup, OnTarget), (RouteTable, OnTarget), (NatGateway, Possibly)]),
    operator!(Data "image-registry", "dataPlaneImageRegistry", &roles::IMAGE_REGISTRY, &[(Vnet, OnTarget)]),
    Operator {
        other_roles: &[
            (&roles::READER, Identities(Plane::Control), OnTarget),
            (&roles::FEDERATED_CREDENTIAL, Identities(Plane::Data), OnTarget),
            (&roles::READER, RegistryIdentity, Possibly),
            (&roles::READER, DiskEncryptionSets, Possibly),
        ],
        ..operator(Plane::Service, "service", "service", "service", &roles::SERVICE_IDENTITY, &[
            (Vnet, OnTarget), (SecurityGroup, OnTarget),
            (RouteTable, Possibly), (NatGateway, Possibly), (IntegrationNatGateway, Possibly),
        ])
    },
];

impl Plane {
    pub const ALL: [Self; 3] = [Self::Control, Self::Data, Self::Service];

    pub fn operators(self) -> impl Iterator<Item = &'static Operator> {
        OPERATORS.iter().filter(move |operator| operator.plane == self)
    }

    /// Whether the cluster lists this plane's identities under `identity` too.
    pub fn is_attached(self) -> bool {
        self != Self::Data
    }
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Control => "control-plane",
            Self::Data => "data-plane",
            Self::Service => "service",
        })
    }
}

impl Operator {
    /// The name of its identity, where neither the cluster nor a config gives one.
    pub fn default_identity_name(&self, cluster: &str) -> String {
        match self.plane {
            Plane::Control => format!("{cluster}-cp-{}", self.name),
            Plane::Data => format!("{cluster}-dp-{}", self.name),
            Plane::Service => format!("{cluster}-service"),
        }
    }
}
