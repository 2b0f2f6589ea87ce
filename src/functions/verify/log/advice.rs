//! What Azure must hold for a refused call to succeed, and the command that brings it about. Git alone tells this.

use super::fleet::{Clue, Fleet};
use super::trace::Trace;
use crate::azure::error_codes::Refusal;
use crate::azure::issuer::{DISCOVERY_PATH, document_url};
use crate::azure::key_vault::KmsKey;
use crate::functions::verify::azure::expected::Expected;
use crate::functions::verify::cure::{self, Manifests, Target};
use crate::functions::verify::kubectl;
use crate::intent::Intent;
use crate::inventory::compare::access::Need;
use crate::inventory::compare::needs::VaultObjects;
use crate::krm::{Report, shell};

pub(super) const COMPARE_AZURE: &str = "add `--azure` with dumps of Azure, which show the cause";
pub(super) const COMPARE_LIVE: &str = "add `--live` with dumps of the management cluster, which show what the pod has";

#[derive(Default)]
pub(super) struct Advice {
    pub expected: String,
    pub fix: String,
    /// Commands that mend it.
    pub cures: Vec<String>,
    /// A command that shows more.
    pub next: Option<String>,
}

impl Advice {
    fn new(expected: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { expected: expected.into(), fix: fix.into(), ..Self::default() }
    }

    fn cured_by(self, cures: impl IntoIterator<Item = String>) -> Self {
        Self { cures: cures.into_iter().collect(), ..self }
    }

    fn followed_by<'w>(self, words: impl IntoIterator<Item = &'w str>) -> Self {
        Self { next: Some(shell::command(words)), ..self }
    }
}

/// An incident whose cluster is known.
pub(super) struct Case<'c> {
    pub trace: &'c Trace<'c>,
    pub fleet: &'c Fleet<'c>,
    pub intent: &'c Intent,
    /// All that may have been refused.
    pub identities: &'c [&'c Expected],
    pub manifests: &'c Manifests,
}

impl Case<'_> {
    /// `None` if Git does not give what the advice would be made of.
    pub fn advice(&self) -> Option<Advice> {
        match self.trace.refusal {
            Refusal::Credential | Refusal::Issuer | Refusal::Audience | Refusal::Subject => self.credential(),
            Refusal::UnknownClient => self.client_id(),
            Refusal::Tenant => self.tenant(),
            Refusal::StoredCredential => self.stored_credential(),
            Refusal::TokenTime => self.token_time(),
            Refusal::IssuerUnreachable | Refusal::SigningKey => self.issuer_documents(),
            Refusal::Grant => self.grant(),
            Refusal::VaultGrant => self.vault_grant(),
            Refusal::VaultPolicy => self.vault_policy(),
            Refusal::VaultNetwork => self.vault_network(),
            Refusal::VaultKey => self.vault_key(),
            Refusal::NodeIdentity => self.node_identity(),
            Refusal::Assignment => None,
        }
    }

    fn identity(&self) -> Option<&Expected> {
        if let [only] = self.identities { Some(only) } else { None }
    }

    fn subscription(&self) -> Option<&str> {
        self.intent.account.subscription.known().map(|id| &**id)
    }

    fn target(&self) -> Option<Target<'_>> {
        let identity = self.identity()?;
        let subscription = identity.group.as_ref().and_then(|group| group.subscription()).or(self.subscription())?;
        Some(Target::WithClientId { client_id: identity.client_id.as_ref()?, subscription })
    }

    fn credential(&self) -> Option<Advice> {
        let facts = &self.trace.incident.facts;
        let all = self.identities.iter().flat_map(|it| &it.credentials);
        let wanted: Vec<_> =
            all.filter(|it| facts.subject.as_ref().is_none_or(|subject| it.subject == *subject)).collect();
        let first = wanted.first()?;
        let issuer = first.issuer.as_deref().unwrap_or("the cluster's");
        let claims = format!("issuer `{issuer}`, audience `{}`", first.audience);
        let is_as_in_git = |logged: &Option<String>, own: &str| logged.as_ref().is_none_or(|logged| logged == own);
        if first.issuer.is_some() && !is_as_in_git(&facts.issuer, issuer)
            || !is_as_in_git(&facts.audience, &first.audience)
        {
            return Some(Advice::new(
                format!("a token with {claims}"),
                format!("the token is not as Git gives it: {COMPARE_LIVE}"),
            ));
        }
        let Some(identity) = self.identity() else {
            let fix = format!("compare `az identity federated-credential list` of each identity, or {COMPARE_AZURE}");
            return Some(Advice::new(format!("on each identity, federated credentials with {claims}"), fix));
        };
        let subjects: Vec<_> = wanted.iter().map(|it| format!("`{}`", it.subject)).collect();
        let expected =
            format!("on {}, a federated credential with {claims}, subject {}", named(identity), subjects.join(" and "));
        let cures = wanted.iter().filter_map(|it| Some(cure::create_credential(self.target()?, &it.name, it.token())));
        Some(Advice::new(expected, "create or correct that credential").cured_by(cures))
    }

    fn client_id(&self) -> Option<Advice> {
        let (identity, subscription) = (self.identity()?, self.subscription()?);
        let expected = format!("{} in the tenant {}", named(identity), identity.tenant.as_ref()?.0);
        let list = shell::command(["az", "identity", "list", "--subscription", subscription, "--output", "json"]);
        let import = self.manifests.command("import-ids", Some(&self.intent.id), &["--azure", "-", "--replace"]);
        let cure = identity.imported_into.as_ref().map(|_| format!("{list} | {import}"));
        Some(
            Advice::new(expected, "write the client ID that the identity has now into Git, and apply it")
                .cured_by(cure),
        )
    }

    fn tenant(&self) -> Option<Advice> {
        let account = &self.intent.account;
        let expected =
            format!("the subscription in the tenant {} of {}", account.tenant.known()?, account.cloud.known()?.name);
        let show =
            ["az", "account", "show", "--subscription", self.subscription()?, "--query", "[tenantId, environmentName]"];
        Some(Advice::new(expected, "correct `tenantID` or `cloud`").followed_by(show))
    }

    fn stored_credential(&self) -> Option<Advice> {
        let (identity, vault) = (self.identity()?, self.intent.credentials_vault.as_ref()?.name.known()?);
        let secret = self.intent.component(identity.component?).vault_credential.as_ref()?.name.known()?;
        let expected =
            format!("a valid credential of {} in the secret `{secret}` of the vault `{vault}`", named(identity));
        let show = ["az", "keyvault", "secret", "list-versions", "--vault-name", vault, "--name", secret];
        Some(Advice::new(expected, "store a new credential there, and restart the component").followed_by(show))
    }

    fn token_time(&self) -> Option<Advice> {
        let component = self.identity().and_then(|it| it.component).map(|id| id.component());
        let with_minter = component.filter(|it| it.pod.is_some() && self.intent.is_self_managed());
        let namespace = self.intent.control_plane_namespace.known()?;
        let cure = with_minter.map(|it| kubectl::restart(namespace, it.deployment));
        Some(Advice::new("a token that is still valid", "restart the pod, and check its node's clock").cured_by(cure))
    }

    fn issuer_documents(&self) -> Option<Advice> {
        let url = document_url(self.intent.issuer.known()?, DISCOVERY_PATH);
        let expected = format!("{url} and the cluster's signing key at its `jwks_uri`, served to anyone");
        let cure = kubectl::publish_keys(self.intent, self.manifests);
        Some(Advice::new(expected, kubectl::PUBLISH_KEYS).cured_by(cure).followed_by(["curl", "--fail", &url]))
    }

    fn grant(&self) -> Option<Advice> {
        let scope = self.trace.incident.scope.as_ref();
        let covers = |(need, _): &&(Need, _)| scope.is_none_or(|scope| need.scope.contains(scope));
        let Some(identity) = self.identity() else {
            let needs = self.identities.iter().filter_map(|it| Some((it, &it.grants.iter().find(covers)?.0)));
            let roles: Vec<_> = needs.map(|(it, need)| format!("{} for {}", need.role, it.holder)).collect();
            let query = format!("[?principalId=='{}'].[name, clientId]", self.trace.incident.facts.object_id.as_ref()?);
            let list = ["az", "identity", "list", "--subscription", self.subscription()?, "--query", &query];
            return Some(Advice::new(roles.join("; "), COMPARE_AZURE).followed_by(list));
        };
        let grants: Vec<_> = identity.grants.iter().filter(covers).collect();
        let Some((first, _)) = grants.first() else { return self.grant_outside_git(identity) };
        let scopes: Vec<_> = grants.iter().map(|(need, _)| need.scope.to_string()).collect();
        let expected = format!("{} on {} for {}", first.role, scopes.join(" and "), named(identity));
        let create = |(need, name): &&(Need, Option<String>)| {
            Some(cure::create_assignment(self.target()?, &need.role, &need.scope, name.as_deref()))
        };
        Some(Advice::new(expected, "grant it").cured_by(grants.iter().filter_map(create)))
    }

    /// Such as a DNS zone that no config names, or a NodePool's own subnet.
    fn grant_outside_git(&self, identity: &Expected) -> Option<Advice> {
        let (scope, (usual, _)) = (self.trace.incident.scope.as_ref()?, identity.grants.first()?);
        let expected = format!("a role for {} that allows the action on {scope}", named(identity));
        let Some(group) = scope.group_scope() else {
            return Some(Advice::new(expected, "Git gives it no grant so high: allow that one action, if it is meant"));
        };
        let users = self.fleet.with(&Clue::Group(group));
        if let Some(&other) = users.first().filter(|_| !users.iter().any(|index| self.trace.clusters.contains(index))) {
            let other = &self.fleet.members[other].intent.id;
            let fix = format!("that is a resource group of {other}, whose pod may have this client ID: {COMPARE_LIVE}");
            return Some(Advice::new(format!("no call of {} there", named(identity)), fix));
        }
        let cure = self.target().map(|target| cure::create_assignment(target, &usual.role, scope, None));
        Some(
            Advice::new(expected, "Git gives it no grant there: add one, if it is meant to use that resource")
                .cured_by(cure),
        )
    }

    fn vault_name(&self) -> Option<&str> {
        let only_one = || self.identity()?.vaults.first().map(|(need, _)| need.vault.as_str());
        self.trace.incident.facts.vault.as_deref().or_else(only_one)
    }

    fn vault_grant(&self) -> Option<Advice> {
        let (identity, vault) = (self.identity()?, self.vault_name()?);
        let (need, name) = identity.vaults.iter().find(|(need, _)| need.vault.eq_ignore_ascii_case(vault))?;
        let scope = self.trace.incident.scope.as_ref().or(need.id.as_ref());
        let name = name.as_deref().filter(|_| scope == need.id.as_ref());
        let cure =
            self.target().zip(scope).map(|(target, scope)| cure::create_assignment(target, &need.role, scope, name));
        let expected = format!("{} on the vault `{vault}` for {}", need.role, named(identity));
        Some(Advice::new(expected, "grant it").cured_by(cure))
    }

    fn vault_policy(&self) -> Option<Advice> {
        let (identity, vault) = (self.identity()?, self.vault_name()?);
        let (noun, permissions) = match identity.vaults.first()?.0.objects {
            VaultObjects::Keys => ("key", "decrypt encrypt"),
            VaultObjects::Secrets => ("secret", "get"),
        };
        let cure = self.trace.incident.facts.object_id.as_ref().map(|principal_id| {
            let set = shell::command(["az", "keyvault", "set-policy", "--name", vault, "--object-id", principal_id]);
            format!("{set} --{noun}-permissions {permissions}")
        });
        let expected =
            format!("an access policy of `{vault}` with the {noun} permissions {permissions} for {}", named(identity));
        Some(
            Advice::new(expected, format!("set that policy, and list any other {noun} permission that it has"))
                .cured_by(cure),
        )
    }

    fn vault_network(&self) -> Option<Advice> {
        let vault = self.vault_name()?;
        let show =
            ["az", "keyvault", "show", "--name", vault, "--query", "properties.[publicNetworkAccess, networkAcls]"];
        let expected = format!("a route from the management cluster that the vault `{vault}` admits");
        Some(
            Advice::new(expected, "admit its outbound address, or reach the vault by its private endpoint")
                .followed_by(show),
        )
    }

    fn vault_key(&self) -> Option<Advice> {
        let vault = self.vault_name()?;
        let in_git = self.intent.encryption.azure_kms().into_iter().flat_map(|kms| kms.keys());
        let mut keys: Vec<_> = match &self.trace.incident.facts.key {
            Some((name, version)) => {
                vec![KmsKey { key_vault_name: vault.into(), key_name: name.clone(), key_version: version.clone() }]
            }
            None => in_git.filter_map(|key| key.need(&mut Report::default())).collect(),
        };
        keys.dedup();
        let listed: Vec<_> = keys.iter().map(KmsKey::to_string).collect();
        let expected = format!("{}, enabled", listed.join(" and "));
        if self.trace.incident.code.name() == "KeyNotFound" {
            let list = ["az", "keyvault", "key", "list-deleted", "--vault-name", vault];
            return Some(Advice::new(expected, "recover the key, or correct its name and version").followed_by(list));
        }
        let enable = |key: &KmsKey| {
            let which = ["--vault-name", &key.key_vault_name, "--name", &key.key_name, "--version", &key.key_version];
            format!("az keyvault key set-attributes {} --enabled true", shell::command(which))
        };
        Some(Advice::new(expected, "enable it until no data is under it").cured_by(keys.iter().map(enable)))
    }

    fn node_identity(&self) -> Option<Advice> {
        let user = self.identity().filter(|it| it.component.is_none());
        let user = user.map_or("the identity in the class's `userAssignedIdentityID`".into(), named);
        let fix = format!("assign it to the nodes' scale set, or {COMPARE_LIVE}");
        Some(Advice::new(format!("{user} on each node of the management cluster"), fix))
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
