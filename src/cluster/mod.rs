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
