//! `AzureIdentityCheck`. The doc comments are its schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::accepted::AcceptedAccess;

/// Reports what the API server or Azure would refuse, or what would break later. Changes nothing.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Spec {
    /// Severities by rule ID.
    pub rules: BTreeMap<String, Level>,
    /// Report every warning as an error. Default: false.
    pub deny_warnings: bool,
    /// Patterns for the folders that are deployed, such as `clusters/*`. Default: they are found.
    pub environments: Vec<String>,
    /// Patterns for files and folders that are left out, such as `charts/vendor/**`.
    pub exclude: Vec<String>,
    /// Access that no manifest asks for and that is meant, so that `verify --azure` does not warn of it. In each value
    /// but a role, `*` stands for any text.
    pub accepted_access: AcceptedAccess,
    /// The IDs of planned changes, as `check` and `diff` print them. Each passes exactly that change.
    pub approved_changes: Vec<String>,
}

impl super::Spec for Spec {
    const KIND: &'static str = "AzureIdentityCheck";
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ignore,
    Info,
    Warning,
    Error,
}
