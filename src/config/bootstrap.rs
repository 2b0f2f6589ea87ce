//! `BootstrapKubeconfigConfig`. The doc comments are its schema's descriptions.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::krm::OnConflict;
use crate::krm::format::{Label, Name, Url, Word};

pub const TARGET_NAME: &str = "kubeconfig-kubelet-secret";
const TARGET_NAMESPACE: &str = "openshift-machine-api";

/// Generates the Secret from which a machine controller takes the kubelet's bootstrap kubeconfig.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Spec {
    /// A Secret in the input, with either `kubeconfig`, or `token` and `ca.crt`. Required.
    pub source: Option<SourceSecret>,
    /// The API server's URL. Required with a token; replaces the server of a kubeconfig.
    pub server: Option<Url>,
    /// The Secret to generate.
    pub target: TargetSecret,
    /// Subjects to accept besides the node bootstrapper. An admin is never accepted.
    pub allowed_subjects: Vec<Word>,
    /// What to do about a target Secret of yours that differs. Default: `Fail`.
    pub on_conflict: OnConflict,
}

impl super::Spec for Spec {
    const KIND: &'static str = "BootstrapKubeconfigConfig";
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceSecret {
    /// The Secret's name.
    pub name: Name,
    /// The Secret's namespace, if it has one.
    pub namespace: Option<Label>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TargetSecret {
    /// Default: `kubeconfig-kubelet-secret`.
    pub name: Option<Name>,
    /// Default: `openshift-machine-api`.
    pub namespace: Option<Label>,
}

impl Spec {
    pub fn target(&self) -> (&str, &str) {
        (
            self.target.namespace.as_deref().unwrap_or(TARGET_NAMESPACE),
            self.target.name.as_deref().unwrap_or(TARGET_NAME),
        )
    }
}
