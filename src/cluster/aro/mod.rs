//! An `HcpOpenShiftCluster` of ARO HCP, in any of its three shapes and in every API version.

pub mod operators;
pub mod rules;

pub use operators::{OPERATORS, Operator, Plane};

use serde_json::{Map, Value as Json, json};

use crate::krm::{Field, Item, Kind, Object};

pub const HCP_CLUSTER: Kind = Kind::new("redhatopenshift.azure.com/v1api20251223preview", "HcpOpenShiftCluster");
pub const NODE_POOL: Kind = Kind::new(HCP_CLUSTER.api_version, "HcpOpenShiftClustersNodePool");
pub const EXTERNAL_AUTH: Kind = Kind::new(HCP_CLUSTER.api_version, "HcpOpenShiftClustersExternalAuth");
/// CAPZ's object that holds the cluster.
pub const CONTROL_PLANE: Kind = Kind::new("controlplane.cluster.x-k8s.io/v1beta2", "AROControlPlane");
/// CAPZ's object that holds what the cluster waits for.
pub const INFRASTRUCTURE: Kind = Kind::new("infrastructure.cluster.x-k8s.io/v1beta2", "AROCluster");
/// Cluster API's object that pairs those two.
pub const CAPI_CLUSTER: Kind = Kind::new("cluster.x-k8s.io/v1beta2", "Cluster");
pub const RESOURCE_TYPE: &str = "Microsoft.RedHatOpenShift/hcpOpenShiftClusters";

/// Stands for the annotation in Resource Manager's JSON. The name of a tag may have no slash.
pub const DECOMMISSION_TAG: &str = "hcp-identity-decommission";

/// Below the spec.
pub const AUTHENTICATION: &str = "properties.platform.operatorsAuthentication";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An object of Azure Service Operator.
    Aso,
    /// That object, as an entry of an `AROControlPlane`.
    Capz,
    /// What Resource Manager takes and returns.
    ResourceManager,
}

impl Shape {
    /// Resource Manager has IDs where Azure Service Operator has references, under other keys.
    fn key(self, for_id: &'static str, for_reference: &'static str) -> &'static str {
        if self == Self::ResourceManager { for_id } else { for_reference }
    }

    fn key_of(self, plane: Plane) -> &'static str {
        match plane {
            Plane::Control => self.key("controlPlaneOperators", "controlPlaneOperatorsReferences"),
            Plane::Data => self.key("dataPlaneOperators", "dataPlaneOperatorsReferences"),
            Plane::Service => self.key("serviceManagedIdentity", "serviceManagedIdentityReference"),
        }
    }

    /// The two blocks with which a cluster names `identities`, each given by its resource ID.
    pub fn identity_blocks<'i>(self, identities: impl IntoIterator<Item = (&'i Operator, &'i str)>) -> IdentityBlocks {
        let reference = |id| if self == Self::ResourceManager { json!(id) } else { json!({"armId": id}) };
        let (mut attached, mut by_plane) = (Vec::new(), json!({}));
        for (operator, id) in identities {
            let plane = &mut by_plane[self.key_of(operator.plane)];
            match operator.plane {
                Plane::Service => *plane = reference(id),
                Plane::Control | Plane::Data => plane[operator.name] = reference(id),
            }
            attached.extend(operator.plane.is_attached().then_some(id));
        }
        let attached = match self {
            Self::ResourceManager => Map::from_iter(attached.into_iter().map(|id| (id.into(), json!({})))).into(),
            Self::Aso | Self::Capz => {
                Json::from_iter(attached.into_iter().map(|id| json!({"reference": reference(id)})))
            }
        };
        IdentityBlocks {
            identity: json!({"type": "UserAssigned", "userAssignedIdentities": attached}),
            operators_authentication: json!({"userAssignedIdentities": by_plane}),
        }
    }
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IdentityBlocks {
    pub identity: Json,
    pub operators_authentication: Json,
}

/// Whether `item` may be or hold a cluster. That is far cheaper than [`HcpCluster::all_in`].
pub fn may_hold_cluster(item: &Item<'_>) -> bool {
    let key = item.key();
    let has_type = || ["penShiftClusters", "penshiftclusters"].iter().any(|spelling| item.mentions(spelling));
    key.is(HCP_CLUSTER) || key.is(CONTROL_PLANE) || key.kind.is_empty() && has_type()
}

/// A view of one cluster. It only finds fields, and parses none.
#[derive(Clone)]
pub struct HcpCluster<'t> {
    pub shape: Shape,
    pub root: Field<'t>,
    /// The parent of `location`, `identity` and `properties`.
    pub spec: Field<'t>,
}

impl<'t> HcpCluster<'t> {
    /// The clusters that `object` is or holds. Resource Manager's may be a list, bare or under `value`.
    pub fn all_in(object: &'t Object<'t>) -> Vec<Self> {
        let (key, root) = (object.key(), object.root());
        let of_aso = |shape, root: Field<'t>| Self { shape, spec: root.get("spec"), root };
        if key.is(HCP_CLUSTER) {
            return vec![of_aso(Shape::Aso, root)];
        }
        if key.is(CONTROL_PLANE) {
            let is_cluster = |entry: &Field<'_>| {
                let group = entry.get("apiVersion").text().split('/').next();
                entry.get("kind").text() == HCP_CLUSTER.name && group == Some(HCP_CLUSTER.group())
            };
            return root.at("spec.resources").items().filter(is_cluster).map(|it| of_aso(Shape::Capz, it)).collect();
        }
        let resources = root.items().chain(root.get("value").items()).chain([root]);
        let clusters = resources.filter(|resource| resource.get("type").text().eq_ignore_ascii_case(RESOURCE_TYPE));
        clusters.map(|root| Self { shape: Shape::ResourceManager, spec: root.clone(), root }).collect()
    }

    /// Whether it has the fields of a cluster that is meant to be applied, and is no patch or excerpt.
    pub fn looks_whole(&self) -> bool {
        let has = |path| self.spec.at(path).exists();
        has("location") && has("properties.platform") && !self.root.get("$patch").exists()
    }

    /// The date of its API version, such as 20251223. A reply of Resource Manager does not state one.
    pub fn api_date(&self) -> Option<u32> {
        let version = self.root.get("apiVersion").text().rsplit('/').next()?;
        let digits: String = version.trim_start_matches("v1api").chars().filter(char::is_ascii_digit).collect();
        digits.get(..8)?.parse().ok()
    }

    pub fn object_name(&self) -> Field<'t> {
        self.root.at(self.shape.key("name", "metadata.name"))
    }

    pub fn azure_name(&self) -> Field<'t> {
        Some(self.spec.get("azureName")).filter(|name| !name.is_blank()).unwrap_or_else(|| self.object_name())
    }

    /// What tells its resource group: its own ID, or a reference to the group.
    pub fn owner(&self) -> Field<'t> {
        self.spec.get(self.shape.key("id", "owner"))
    }

    pub fn properties(&self) -> Field<'t> {
        self.spec.get("properties")
    }

    pub fn platform(&self) -> Field<'t> {
        self.properties().get("platform")
    }

    pub fn subnet(&self) -> Field<'t> {
        self.platform().get(self.shape.key("subnetId", "subnetReference"))
    }

    pub fn integration_subnet(&self) -> Field<'t> {
        self.platform().get(self.shape.key("vnetIntegrationSubnetId", "vnetIntegrationSubnetReference"))
    }

    pub fn security_group(&self) -> Field<'t> {
        self.platform().get(self.shape.key("networkSecurityGroupId", "networkSecurityGroupReference"))
    }

    pub fn registry_identity(&self) -> Field<'t> {
        self.platform().get("containerRegistry").get(self.shape.key("managedIdentity", "managedIdentityReference"))
    }

    /// The map of a plane's operators or, for the service, its identity.
    pub fn plane(&self, plane: Plane) -> Field<'t> {
        self.spec.at(AUTHENTICATION).get("userAssignedIdentities").get(self.shape.key_of(plane))
    }

    pub fn identity_of(&self, operator: &Operator) -> Field<'t> {
        let plane = self.plane(operator.plane);
        if operator.plane == Plane::Service { plane } else { plane.get(operator.name) }
    }

    pub fn names_identities(&self) -> bool {
        Plane::ALL.into_iter().map(|it| self.plane(it)).any(|it| it.entries().next().is_some() || !it.text().is_empty())
    }

    /// Resource Manager's map by ID, or Azure Service Operator's list of `{reference: ...}`.
    pub fn attached(&self) -> Field<'t> {
        self.spec.at("identity.userAssignedIdentities")
    }

    /// What Azure reports of the cluster, if this is a dump.
    pub fn observed(&self) -> Field<'t> {
        if self.shape == Shape::ResourceManager { self.root.clone() } else { self.root.get("status") }
    }

    pub fn data_encryption(&self) -> Field<'t> {
        self.properties().at("etcd.dataEncryption")
    }

    pub fn kms(&self) -> Field<'t> {
        self.data_encryption().at("customerManaged.kms")
    }

    /// Until API version 2025-12-23 it stood beside the key's name.
    pub fn vault_name(&self) -> Field<'t> {
        let (new, old) = (self.kms().get("vaultName"), self.kms().at("activeKey.vaultName"));
        let is_old = self.api_date().map_or(old.exists(), |date| date < VAULT_MOVED);
        if is_old { old } else { new }
    }

    /// With an identity of its own, CAPZ makes the key and fills in its version.
    pub fn leaves_key_to_capz(&self) -> bool {
        self.shape == Shape::Capz && self.root.object.at("spec.identityRef").exists()
    }
}

/// The API version that moved the vault's name, and that requires `visibility` and the integration subnet.
pub const VAULT_MOVED: u32 = 20251223;
/// The API version from which the key's version may change.
pub const KEY_ROTATES: u32 = 20260630;
