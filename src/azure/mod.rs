//! Azure's own vocabulary, and the Kubernetes objects through which it is used.

pub mod aso;
pub mod capz;
mod cloud;
pub mod cloud_config;
pub mod embedded;
pub mod error_codes;
mod go_json;
mod ids;
pub mod issuer;
pub mod key_vault;
mod resource_id;
pub mod roles;
pub mod signing_key;

pub use cloud::Cloud;
pub use ids::{ClientId, Location, ResourceGroup, SubscriptionId, TenantId, is_guid, is_resource_group};
pub use resource_id::{ArmId, ResourceId, group_scope};
