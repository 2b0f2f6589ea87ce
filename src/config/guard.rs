//! `AzureClusterGuard`. The doc comments are its schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ClusterSelector;
use crate::krm::Kind;

pub const POLICY: Kind = Kind::new("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy");
pub const BINDING: Kind = Kind::new(POLICY.api_version, "ValidatingAdmissionPolicyBinding");
/// On each policy: its `clusterSelector` as JSON, so that `verify` need not read CEL.
pub const SELECTOR_ANNOTATION: &str = "hcp-identity.io/cluster-selector";

/// Generates admission policies that refuse an unsafe change of keys, and the deletion of a cluster that is not marked.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Spec {
    /// What the API server does with such a request. `Warn` lets it pass, to try the policies out. Default: `Deny`.
    pub action: Action,
    pub cluster_selector: ClusterSelector,
}

impl super::Spec for Spec {
    const KIND: &'static str = "AzureClusterGuard";
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub enum Action {
    #[default]
    Deny,
    Warn,
}
