//! What Azure must hold for a refused call to succeed, and the command that brings it about.
//!
//! Each piece of advice uses what there is: the line alone, the identity in Git, or its cluster too.

mod access;
mod aro;
mod sign_in;
mod vault;

use super::facts::Facts;
use super::fleet::{self, Fleet, Member};
use super::trace::Trace;
use crate::azure::error_codes::Refusal;
use crate::functions::verify::az::{IdentityRef, Lookup, Manifests};
use crate::functions::verify::azure::expected::Expected;
use crate::intent::Intent;
use crate::inventory::Inventory;
use crate::krm::shell;

pub(super) const COMPARE_AZURE: &str = "add `--azure` with dumps of Azure, which show the cause";

/// How to see what the pod has. `--live` knows only control planes.
pub(super) fn compare_pod(member: Option<&Member<'_>>) -> &'static str {
    match member {
        Some(member) if member.intent().is_none() => "compare the pod's AZURE_CLIENT_ID and ServiceAccount with Git",
        _ => "add `--live` with dumps of the management cluster, which show what the pod has",
    }
}

#[derive(Default)]
pub(super) struct Advice {
    pub expected: String,
    pub fix: String,
    /// Where the line settles it.
    pub cause: Option<String>,
    /// The identities that it may be about.
    pub candidates: Vec<String>,
    /// Commands that fix it.
    pub commands: Vec<String>,
    /// A command that shows more.
    pub next: Option<String>,
}

impl Advice {
    fn new(expected: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { expected: expected.into(), fix: fix.into(), ..Self::default() }
    }

    fn fixed_by(self, commands: impl IntoIterator<Item = String>) -> Self {
        Self { commands: commands.into_iter().collect(), ..self }
    }

    fn followed_by<'w>(self, words: impl IntoIterator<Item = &'w str>) -> Self {
        Self { next: Some(shell::command(words)), ..self }
    }
}

/// An incident, and as much as is known of who it is about.
pub(super) struct Case<'c> {
    pub trace: &'c Trace<'c>,
    /// All that the incident's first line says.
    pub logged: &'c Facts,
    pub fleet: &'c Fleet<'c>,
    pub member: Option<&'c Member<'c>>,
    /// All of the member's that may have been refused.
    pub identities: &'c [&'c Expected],
    pub inventory: Option<&'c Inventory>,
    pub manifests: &'c Manifests,
}

impl Case<'_> {
    pub fn advice(&self) -> Advice {
        use Refusal::*;
        let (specific, general) = match self.trace.refusal {
            Credential | Issuer | Audience | Subject => (
                self.credential(),
                "give the identity a federated credential with the token's issuer, subject and audience",
            ),
            UnknownClient => {
                (self.client_id(), "give the pod the identity's `clientId` and `tenantId`, as az shows them")
            }
            Tenant => (self.tenant(), "sign in to the tenant and the cloud that the resource is in"),
            StoredCredential => (self.stored_credential(), "make a new secret or certificate, and restart the pod"),
            TokenTime => (self.token_time(), "restart the pod, and check its node's clock"),
            IssuerUnreachable | SigningKey => (
                self.issuer_documents(),
                "publish the issuer's discovery document and its current keys, for anyone to read",
            ),
            NodeIdentity => {
                (self.node_identity(), "set up workload identity for the pod, or assign the identity to the nodes")
            }
            SeveralIdentities => {
                (None, "set up workload identity for the pod, or name the node's identity by its client ID")
            }
            PodSettings | TokenFile => {
                (self.pod_settings(), "label the pod, annotate its ServiceAccount with the client ID, and restart it")
            }
            EntraUnreachable => (None, "let the pod resolve and reach Entra ID on port 443, or set HTTPS_PROXY"),
            MetadataUnreachable => (None, "set up workload identity for the pod, which needs no metadata service"),
            Role => (self.missing_role(), "assign a role that allows the action"),
            Assignment => (None, "delete or import the role assignment that exists, and apply again"),
            UnknownPrincipal => (self.principal(), "assign the role to the identity's `principalId`, as az shows it"),
            Policy => (self.policy(), "make the resource comply, or ask the policy's owner for an exemption"),
            DenyAssignment => (None, "make the change through the service that owns the resource, since no role helps"),
            StorageRole => {
                (self.storage_role(), "assign a role with data actions, such as Storage Blob Data Contributor")
            }
            StorageNetwork => {
                (self.storage_network(), "admit the caller's subnet, or use the account's private endpoint")
            }
            StorageKey => (None, "have the program sign in with its identity, or give it a valid key"),
            StorageAnonymous => (None, "have the program sign in, or allow anonymous access if the data is public"),
            VaultRole => (self.vault_assignment(), "assign a role with that data action on the vault"),
            VaultPolicy => (self.vault_policy(), "give the identity's principal ID an access policy on the vault"),
            VaultNetwork => (self.vault_network(), "admit the caller's address, or use the vault's private endpoint"),
            VaultKey => (self.vault_key(), "enable or recover the key, or correct its name and version"),
            DisabledSecret => (self.disabled_secret(), "enable the secret, or use a version that is enabled"),
            MissingSecret => (self.missing_secret(), "create or recover the secret, or correct its name"),
            InFlight => (self.in_flight(), "give the cluster's manifest, which tells the missing role assignments"),
            RequiredPermissions => (self.required_permissions(), "assign the operator's role on each listed resource"),
            MissingIdentities => (self.missing_identity(), "create the identities, or correct their IDs"),
            Unverified => (None, "let the service's identity read the other identities and the subnet"),
            FailedCluster => {
                (None, "find the cause in the first error or with `--azure`, then create the cluster again")
            }
            InvalidCluster => (self.invalid_cluster(), "correct the field that the message names"),
        };
        let mut advice = specific.unwrap_or_else(|| Advice::new("", general));
        if self.identity().is_none() && advice.commands.is_empty() {
            advice.candidates = self.identities.iter().map(|it| it.holder.clone()).collect();
        }
        advice
    }

    fn intent(&self) -> Option<&Intent> {
        self.member?.intent()
    }

    fn identity(&self) -> Option<&Expected> {
        if let [only] = self.identities { Some(only) } else { None }
    }

    fn subscription(&self) -> Option<&str> {
        self.intent()?.account.subscription.known().map(|id| &**id)
    }

    /// The refused identity, for a command.
    fn target(&self) -> Option<IdentityRef<'_>> {
        let client_id = self.identity().and_then(|it| it.client_id.as_deref()).or(self.trace.client_id.as_deref());
        let dumped = client_id.and_then(|id| self.inventory?.identity_by_client_id(id));
        let in_git = || self.target_of(self.identity()?);
        let in_line = || {
            let lookup = self.logged.object_id.as_deref().map(Lookup::PrincipalId).or(client_id.map(Lookup::ClientId));
            Some(IdentityRef::Found { lookup: lookup?, subscription: self.subscription() })
        };
        dumped.map(IdentityRef::Known).or_else(in_git).or_else(in_line)
    }

    fn target_of<'i>(&'i self, identity: &'i Expected) -> Option<IdentityRef<'i>> {
        let subscription = identity.group.as_ref().and_then(|group| group.subscription()).or(self.subscription());
        match (&identity.client_id, &identity.name, &identity.group) {
            (Some(client_id), ..) => Some(IdentityRef::Found { lookup: Lookup::ClientId(client_id), subscription }),
            (None, Some(name), Some(group)) => Some(IdentityRef::Named { name, group }),
            _ => None,
        }
    }

    /// The refused identity, for a sentence.
    fn caller(&self) -> String {
        self.identity().map_or("the caller".into(), named)
    }

    /// The member's identity that has this resource ID.
    fn identity_with_id(&self, id: &crate::azure::ArmId) -> Option<&Expected> {
        self.member?.identities.iter().find(|it| fleet::resource_id(it).as_ref() == Some(id))
    }
}

/// As in "the ingress identity (client ID ...)".
fn named(identity: &Expected) -> String {
    match (&identity.client_id, &identity.name) {
        (Some(client_id), _) => format!("{} (client ID {client_id})", identity.described),
        (None, Some(name)) => format!("{} (`{name}`)", identity.described),
        (None, None) => identity.described.clone(),
    }
}
