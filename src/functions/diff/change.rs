//! One change to one cluster, as data. The doc comments are the descriptions of the published schema.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value as Json;

use crate::cluster::ComponentId;
use crate::krm::{Finding, Location};

/// The worst that a change can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Impact {
    /// Nothing restarts, and nothing is lost.
    #[default]
    Safe,
    /// Pods restart, or a component cannot sign in until something else is changed.
    Disruptive,
    /// A cluster, a key or an Azure resource is lost, or may be; or the API server refuses the change.
    Destructive,
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Safe => "safe",
            Self::Disruptive => "disruptive",
            Self::Destructive => "destructive",
        })
    }
}

/// What happens to the cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ChangeKind {
    /// It is new, or is applied for the first time.
    Added,
    /// It is no longer applied.
    Removed,
    /// It has another name or namespace, so it is deleted and created again.
    Replaced,
    /// One of its settings has another value.
    #[default]
    Updated,
    /// One of its settings has another value, and the API server refuses that.
    Refused,
    /// It loses a key under which etcd may hold data.
    KeyLost,
    /// `exclude` or `environments` now keeps it out of the output of `render` and `iam`.
    LeftOut,
}

/// One change to one cluster.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// A digest of the cluster, of what changes, and of the old and new value. `approvedChanges` lists these.
    pub id: String,
    /// The environment that deploys the cluster. Empty for files that belong to none.
    pub environment: String,
    /// The HostedCluster, as `namespace/name`. One that is replaced has its old name here.
    pub cluster: String,
    pub impact: Impact,
    pub kind: ChangeKind,
    /// What changes, in words. It holds no value from the input, so it is the same for every cluster.
    pub summary: String,
    /// The value before. Null if there was none, or if it is secret.
    pub old: Option<String>,
    /// The value after. Null if there is none, or if it is secret.
    pub new: Option<String>,
    /// Where the value is set. For what is removed, this is in the base revision.
    pub source: Option<Source>,
    /// The same place in the environment as it was built.
    #[serde(skip)]
    pub location: Option<Location>,
    /// What follows from the change, and what to do about it.
    pub notes: Vec<String>,
    /// The Deployments of the control plane that restart.
    pub restarts: BTreeSet<String>,
    /// What must exist in Azure before the merge.
    pub azure_needs: Vec<AzureResource>,
    /// What `iam` no longer makes, and Azure Service Operator deletes under `onDelete: Delete`.
    pub azure_deletes: Vec<AzureResource>,
    /// What the cluster no longer uses, and stays behind in Azure.
    pub azure_leaves: Vec<AzureResource>,
    /// What changes in the objects and pods that carry the identities.
    pub wiring: Vec<WiringChange>,
    /// The base revision announced this removal with `hcp-identity.io/decommission`, so it passes `--fail-on`.
    pub decommissioned: bool,
    /// `approvedChanges` lists its ID, so it passes `--fail-on`.
    pub approved: bool,
    /// Why it is destructive, where a rule of its own says so.
    #[serde(skip)]
    pub causes: Vec<Finding>,
}

impl Change {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub fn at(self, location: &Location) -> Self {
        Self { location: Some(location.clone()), ..self }
    }

    /// The change of the value that `noun` names.
    pub fn of_value(noun: &str, old: Option<String>, new: Option<String>, location: Option<Location>) -> Self {
        let verb = match (&old, &new) {
            (None, Some(_)) => "is set",
            (Some(_), None) => "is removed",
            _ => "changes",
        };
        Self { old, new, location, ..Self::new(format!("{noun} {verb}")) }
    }

    /// Makes the impact at least `impact`.
    pub fn raise(&mut self, impact: Impact) -> &mut Self {
        self.impact = self.impact.max(impact);
        self
    }

    /// Makes it destructive, for the reason that `cause` gives.
    pub fn destroys(&mut self, cause: Finding) -> &mut Self {
        self.causes.push(cause);
        self.raise(Impact::Destructive)
    }

    pub fn restart_api_server(&mut self) {
        self.raise(Impact::Disruptive).restarts.insert(ComponentId::Kms.component().deployment.into());
    }

    pub fn note(&mut self, note: impl Into<String>) -> &mut Self {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
        self
    }

    /// Two parts of a cluster may rely on one resource, and what is needed again is not left behind.
    pub fn drop_repeated_resources(&mut self) {
        let [needs, deletes, leaves] = [&mut self.azure_needs, &mut self.azure_deletes, &mut self.azure_leaves]
            .map(|resources| resources.drain(..).collect::<IndexSet<_>>());
        self.azure_leaves.extend(leaves.difference(&needs).cloned());
        self.azure_needs.extend(needs);
        self.azure_deletes.extend(deletes);
    }

    /// Whether it was announced or approved, and so stops no merge.
    pub fn is_planned(&self) -> bool {
        self.decommissioned || self.approved
    }
}

/// A place in the input.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Source {
    pub file: String,
    /// From 1.
    pub line: Option<u32>,
    /// The path in the object as it is built, such as `spec.release.image`. Null for a whole object.
    pub field: Option<String>,
}

/// Something in Azure, or at the issuer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct AzureResource {
    pub kind: ResourceKind,
    /// The component that it is for, or the name of an extra identity. Null for what the whole cluster uses.
    pub owner: Option<String>,
    /// Which one, in words and with its whole ID.
    pub description: String,
    #[serde(skip)]
    pub brief: Brief,
}

/// A resource by its short name, such as "Contributor on" and "demo". Those with one `lead` can be listed behind it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Brief {
    pub lead: String,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ResourceKind {
    /// A user-assigned managed identity.
    Identity,
    /// A federated credential of an identity.
    Credential,
    /// A role assignment.
    Grant,
    /// A Key Vault secret that holds a component's credential.
    Secret,
    /// A key that encrypts etcd.
    Key,
    /// The public half of the signing key, as the issuer serves it.
    PublishedKey,
    /// A resource group, virtual network or network security group.
    Infrastructure,
}

impl ResourceKind {
    pub fn of(self, description: impl Into<String>) -> AzureResource {
        let lead = match self {
            Self::Identity => "identity",
            Self::Credential => "federated credential",
            Self::Grant => "role assignment",
            Self::Secret => "secret",
            Self::Key => "key",
            Self::PublishedKey => "published key",
            Self::Infrastructure => "",
        };
        let description = description.into();
        AzureResource {
            kind: self,
            owner: None,
            brief: Brief { lead: lead.into(), name: description.clone() },
            description,
        }
    }
}

impl AzureResource {
    pub fn owned_by(self, owner: &str) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }

    pub fn briefly(self, lead: impl Into<String>, name: impl Into<String>) -> Self {
        Self { brief: Brief { lead: lead.into(), name: name.into() }, ..self }
    }
}

/// One difference in what `wire` generates, which is also what HyperShift writes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct WiringChange {
    /// As `Kind/name`.
    pub object: String,
    /// A path in the object, or for a Deployment in its pod spec. Empty for the whole object.
    pub path: String,
    /// Null if it is added.
    pub old: Option<Json>,
    /// Null if it is removed.
    pub new: Option<Json>,
}
