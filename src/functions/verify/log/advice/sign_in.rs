//! Errors on the way to a token: those of Entra ID, of the node and of the SDK.

use super::{Advice, COMPARE_AZURE, Case, compare_pod, named};
use crate::azure::issuer::{DISCOVERY_PATH, document_url};
use crate::functions::verify::azure::expected::ExpectedCredential;
use crate::functions::verify::{az, kubectl};
use crate::inventory::compare::trust::Token;
use crate::krm::{names, shell};

impl Case<'_> {
    pub(super) fn credential(&self) -> Option<Advice> {
        let facts = self.logged;
        let all = self.identities.iter().flat_map(|it| &it.credentials);
        let wanted: Vec<_> =
            all.filter(|it| facts.subject.as_ref().is_none_or(|subject| it.subject == *subject)).collect();
        let first = wanted.first()?;
        let issuer = first.issuer.as_deref().or(facts.issuer.as_deref());
        let described_issuer = issuer.map_or("the cluster's issuer".into(), |issuer| format!("issuer `{issuer}`"));
        let claims = format!("{described_issuer}, audience `{}`", first.audience);
        let differs = |logged: &Option<String>, own| logged.is_some() && logged.as_deref() != own;
        if differs(&facts.issuer, issuer) || differs(&facts.audience, Some(first.audience.as_str())) {
            let fix = format!("the token is not as Git gives it: {}", compare_pod(self.member));
            return Some(Advice::new(format!("a token with {claims}"), fix));
        }
        let Some(identity) = self.identity() else {
            let fix = format!("compare `az identity federated-credential list` of each identity, or {COMPARE_AZURE}");
            return Some(Advice::new(format!("on each identity, federated credentials with {claims}"), fix));
        };
        let subjects: Vec<_> = wanted.iter().map(|it| format!("`{}`", it.subject)).collect();
        let expected =
            format!("on {}, a federated credential with {claims}, subject {}", named(identity), subjects.join(" and "));
        let create = |it: &&ExpectedCredential| {
            let token = Token { issuer, ..it.token() };
            Some(az::create_credential(self.target()?, &self.credential_name(it, issuer), token))
        };
        let fix = match first.issuer {
            Some(_) => "create or correct that federated credential",
            None => "see that this is your cluster's issuer, and create that federated credential",
        };
        Some(Advice::new(expected, fix).fixed_by(wanted.iter().filter_map(create)))
    }

    /// A workload's identity may serve other clusters too, and `create` overwrites a credential of the same name.
    fn credential_name(&self, credential: &ExpectedCredential, issuer: Option<&str>) -> String {
        match self.intent() {
            Some(_) => credential.name.clone(),
            None => format!("{:.100}-{:.8}", credential.name, names::digest(&[issuer.unwrap_or_default()])),
        }
    }

    pub(super) fn client_id(&self) -> Option<Advice> {
        let identity = self.identity()?;
        let tenant = identity.tenant.as_ref().map_or("its cluster's", |(id, _)| id);
        let expected = format!("{} in the tenant {tenant}", named(identity));
        let import = || {
            let cluster = identity.imported_into.as_ref()?;
            let list = ["az", "identity", "list", "--subscription", self.subscription()?, "--output", "json"];
            let import = self.manifests.command("import-ids", Some(cluster), &["--azure", "-", "--replace"]);
            Some(format!("{} | {import}", shell::command(list)))
        };
        Some(
            Advice::new(expected, "write the client ID that the identity has now into Git, and apply it")
                .fixed_by(import()),
        )
    }

    pub(super) fn tenant(&self) -> Option<Advice> {
        let account = &self.intent()?.account;
        let expected =
            format!("the subscription in the tenant {} of {}", account.tenant.known()?, account.cloud.known()?.name);
        let show =
            ["az", "account", "show", "--subscription", self.subscription()?, "--query", "[tenantId, environmentName]"];
        Some(Advice::new(expected, "correct `tenantID` or `cloud`").followed_by(show))
    }

    pub(super) fn stored_credential(&self) -> Option<Advice> {
        self.credential_in_vault().or_else(|| {
            let list = ["az", "ad", "app", "credential", "list", "--id", self.logged.client_id.as_ref()?];
            let expected = format!("a valid secret or certificate of {}", self.caller());
            Some(
                Advice::new(expected, "make a new one, store it where the pod reads it, and restart the pod")
                    .followed_by(list),
            )
        })
    }

    fn credential_in_vault(&self) -> Option<Advice> {
        let (intent, identity) = (self.intent()?, self.identity()?);
        let vault = intent.credentials_vault.as_ref()?.name.known()?;
        let secret = intent.component(identity.component?).vault_credential.as_ref()?.name.known()?;
        let expected =
            format!("a valid credential of {} in the secret `{secret}` of the vault `{vault}`", named(identity));
        let show = ["az", "keyvault", "secret", "list-versions", "--vault-name", vault, "--name", secret];
        Some(Advice::new(expected, "store a new credential there, and restart the component").followed_by(show))
    }

    pub(super) fn token_time(&self) -> Option<Advice> {
        let intent = self.intent()?;
        let component = self.identity().and_then(|it| it.component).map(|id| id.component());
        let with_minter = component.filter(|it| it.pod.is_some() && intent.is_self_managed());
        let namespace = intent.control_plane_namespace.known()?;
        let restart = with_minter.map(|it| kubectl::restart(namespace, it.deployment));
        Some(
            Advice::new("a token that is still valid", "restart the pod, and check its node's clock").fixed_by(restart),
        )
    }

    pub(super) fn issuer_documents(&self) -> Option<Advice> {
        let intent = self.intent()?;
        let url = document_url(intent.issuer.known()?, DISCOVERY_PATH);
        let expected = format!("{url} and the cluster's signing key at its `jwks_uri`, served to anyone");
        let publish = kubectl::publish_keys(intent, self.manifests);
        Some(Advice::new(expected, kubectl::PUBLISH_KEYS).fixed_by(publish).followed_by(["curl", "--fail", &url]))
    }

    pub(super) fn node_identity(&self) -> Option<Advice> {
        self.intent()?;
        let user = self.identity().filter(|it| it.component.is_none());
        let user = user.map_or("the identity in the SecretProviderClass's `userAssignedIdentityID`".into(), named);
        let fix = format!("assign it to the nodes' scale set, or {}", compare_pod(self.member));
        Some(Advice::new(format!("{user} on each node of the management cluster"), fix))
    }

    pub(super) fn pod_settings(&self) -> Option<Advice> {
        let expected = format!("a pod with the client ID, the tenant ID and a token for {}", self.caller());
        if self.member?.intent().is_some() {
            let cause = Some("the control plane's pod lacks part of its identity wiring".into());
            return Some(Advice { cause, ..Advice::new(expected, compare_pod(self.member)) });
        }
        let fix = "fix what `check` finds in the pod's label and ServiceAccount, and restart the pod";
        Some(Advice { next: Some(self.manifests.command("check", None, &[])), ..Advice::new(expected, fix) })
    }
}
