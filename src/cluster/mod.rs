//! A HostedCluster on Azure, in any of its API shapes, and the table of its components. [`aro`] has the same for
//! a cluster of the managed service.

pub mod aro;
pub mod components;
pub mod encryption;
mod identities;
mod kms;
pub mod kubeconfig;
mod model;
mod read;
pub mod rules;
pub mod schema;

pub use components::{COMPONENTS, Component, ComponentId};
pub use identities::Mode;
pub use kms::Kms;
pub use model::{Cluster, HOSTED_CLUSTER, NODE_POOL, default_namespace};
pub use read::required;

use crate::krm::Item;

/// A text without any of these holds no cluster, so it need not be parsed to see.
pub const WORDS: [&str; 4] = [HOSTED_CLUSTER.name, "cpOpenShiftCluster", "cpopenshiftcluster", aro::CONTROL_PLANE.name];

/// Whether `item` is a cluster of either kind, or holds one in a form that is read.
pub fn is_cluster(item: &Item<'_>) -> bool {
    item.key().is(HOSTED_CLUSTER) || aro::may_hold_cluster(item) && !aro::HcpCluster::all_in(&item.open()).is_empty()
}

pub fn is_kind(name: &str) -> bool {
    [HOSTED_CLUSTER, aro::HCP_CLUSTER, aro::CONTROL_PLANE].iter().any(|kind| kind.name == name)
}
