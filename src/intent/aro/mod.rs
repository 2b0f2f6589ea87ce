//! What an ARO HCP cluster adds to its Intent.
//!
//! Its customer sees no control plane, so the Intent's components are all off, and what only a HostedCluster has is
//! missing. What Azure must hold comes from [`Intent::azure_side`], as for any cluster.

mod azure_side;
mod references;
mod resolve;
mod surroundings;

pub use azure_side::Test;
pub use references::{References, ResourceType};
pub(super) use resolve::resolve;

use super::{Intent, Value};
use crate::azure::{ArmId, ClientId};
use crate::cluster::aro::{HcpCluster, Operator, Shape};
use crate::krm::{ItemId, Key, Location, Package};

/// Stands in IDs for a subscription that nothing gives, so that they can still be compared with each other.
/// `account.subscription` is then missing, and nothing is generated or verified.
pub const UNKNOWN_SUBSCRIPTION: &str = "{subscriptionID}";

#[derive(Clone, Debug)]
pub struct Aro {
    pub shape: Shape,
    /// Its place among the clusters that the Intent's item holds.
    position: usize,
    /// Its name in Azure.
    pub name: Value<String>,
    /// The subscription in the IDs below, unless they were written out.
    pub subscription: String,
    pub resource_group: Link,
    /// The name of the group that the service makes and manages. `None` if the service picks it.
    pub managed_group: Option<Value<String>>,
    pub subnet: Link,
    pub integration_subnet: Option<Link>,
    pub security_group: Link,
    /// The input or a dump has the worker subnet itself. Nothing else shows its route table and NAT gateway.
    pub is_subnet_seen: bool,
    pub route_table: Option<Link>,
    pub nat_gateway: Option<Link>,
    pub integration_nat_gateway: Option<Link>,
    pub registry_identity: Option<Link>,
    pub node_pools: Vec<NodePool>,
    /// The objects whose owner it is.
    pub children: Vec<Key>,
    pub key: EtcdKey,
    /// One for each row of the operator table, in its order.
    pub identities: Vec<OperatorIdentity>,
    /// The user named them. If not, they have the names that `iam` writes into the cluster.
    pub names_identities: bool,
    /// Under CAPZ: the `AROCluster`, for whose resources the cluster waits.
    pub infrastructure: Option<ItemId>,
    /// The Secret that the cluster names for the operator's credential.
    pub credential: Option<String>,
}

/// A reference, and the resource that it comes to.
#[derive(Clone, Debug)]
pub struct Link {
    pub location: Location,
    /// The object that it names, if it gives no ID.
    pub object: Option<Key>,
    pub id: Value<ArmId>,
}

#[derive(Clone, Debug)]
pub struct OperatorIdentity {
    pub operator: &'static Operator,
    pub link: Link,
    pub has_default_name: bool,
    /// As Azure reports it in a dump of the cluster. It reports none for the data plane.
    pub client_id: Option<Value<ClientId>>,
}

#[derive(Clone, Debug)]
pub struct NodePool {
    pub subnet: Option<Link>,
    pub disk_encryption_set: Option<Link>,
}

/// The key that encrypts etcd. The service encrypts again when its version changes, so no change strands data.
#[derive(Clone, Debug)]
pub struct EtcdKey {
    pub vault_name: Value<String>,
    pub name: Value<String>,
    /// Missing where CAPZ fills it in.
    pub version: Value<String>,
    pub vault: Value<ArmId>,
    /// Neither an object nor the config tells the vault's group, so the cluster's own is assumed.
    pub is_group_assumed: bool,
    /// The vault's object says that access policies decide, and not roles.
    pub uses_access_policies: bool,
    pub is_managed_hsm: bool,
}

impl Intent {
    /// Runs `read` on the fields of an ARO HCP cluster. `package` is the one that it was resolved from.
    pub fn read_aro<T>(&self, package: &Package<'_>, read: impl FnOnce(&HcpCluster<'_>, &Aro) -> T) -> Option<T> {
        let (aro, object) = (self.aro.as_ref()?, package.item(self.item).open());
        Some(read(HcpCluster::all_in(&object).get(aro.position)?, aro))
    }
}

impl Link {
    /// Whether both come to one resource. `None` if the input does not tell.
    pub fn is_same_as(&self, other: &Self) -> Option<bool> {
        let by_id = self.id.written().zip(other.id.written()).map(|(own, other)| own == other);
        by_id.or(self.object.as_ref().zip(other.object.as_ref()).map(|(own, other)| own == other))
    }

    /// For a message: the name of the resource, or else of its object.
    pub fn name(&self) -> &str {
        let object = self.object.as_ref().map(|key| key.name.as_str());
        self.id.written().and_then(ArmId::name).or(object).unwrap_or_default()
    }
}

impl Aro {
    pub fn references<'r>(&'r self, package: &'r Package<'r>) -> References<'r> {
        References { package, subscription: &self.subscription }
    }
}
