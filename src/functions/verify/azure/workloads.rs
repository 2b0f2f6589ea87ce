//! The identities that workloads and CAPZ sign in as, against the inventory.

use std::collections::HashSet;

use super::expected::{Expected, ExpectedCredential, Unknown};
use super::{Discrepancy, Dumps, FILL_IN, compare_identities, rules};
use crate::azure::capz::{self, IdentityType};
use crate::cluster::ComponentId;
use crate::intent::Environment;
use crate::inventory::compare::needs::VaultNeed;
use crate::inventory::{FederatedCredential, Inventory, audit};
use crate::krm::{FieldState, Finding, Location, Object, Severity};
use crate::workload::account::AUDIENCE;
use crate::workload::{self, AccountName, Client, SignIn};

/// Where clusterctl installs CAPZ.
const CAPZ_NAMESPACE: &str = "capz-system";
/// CAPZ leaves part of its work to an Azure Service Operator, and each signs in with a token of its own.
const CAPZ_ACCOUNTS: [&str; 2] = ["capz-manager", "azureserviceoperator-default"];
const CAPZ_DEPLOYMENTS: [&str; 2] = ["capz-controller-manager", "azureserviceoperator-controller-manager"];

/// Something that signs in to Azure, and is no part of a hosted control plane.
pub struct Workload<'e> {
    pub environment: &'e Environment<'e>,
    caller: Caller,
}

enum Caller {
    Pod(SignIn),
    Capz(CapzIdentity),
}

/// An AzureClusterIdentity.
struct CapzIdentity {
    /// With its kind.
    name: String,
    kind: IdentityType,
    client: Client,
    tenant: Option<(String, Location)>,
    location: Location,
}

/// What an error shows of a workload's token. Its manifests never give the issuer, and not always the audience.
#[derive(Clone, Copy, Default)]
pub struct SeenToken<'t> {
    pub issuer: Option<&'t str>,
    pub audience: Option<&'t str>,
}

impl<'e> Workload<'e> {
    pub fn all_in(environment: &'e Environment<'_>) -> Vec<Self> {
        let package = &environment.package;
        let sign_ins = workload::survey(package, |workloads| workloads.sign_ins().to_vec());
        // HyperShift makes an AzureClusterIdentity for each cluster, which is verified with that cluster.
        let of_clusters = environment.intents.iter().map(|it| &it.component(ComponentId::NodePoolManagement).client_id);
        let of_clusters: HashSet<_> = of_clusters.filter_map(|id| Some(id.known()?.to_lowercase())).collect();
        let identities = package.of_kind(capz::IDENTITY).filter_map(|id| CapzIdentity::read(&package.item(id).open()));
        let identities = identities.filter(|it| it.client.id().is_none_or(|id| !of_clusters.contains(id)));
        let callers = sign_ins.into_iter().map(Caller::Pod).chain(identities.map(Caller::Capz));
        callers.map(|caller| Self { environment, caller }).collect()
    }

    /// As in `apps/shop`, or `AzureClusterIdentity capz/team-a`.
    pub fn name(&self) -> String {
        match &self.caller {
            Caller::Pod(sign_in) => sign_in.account.to_string(),
            Caller::Capz(identity) => identity.name.clone(),
        }
    }

    /// What the names of its pods are likely to start with.
    pub fn pod_names(&self) -> Vec<&str> {
        match &self.caller {
            Caller::Pod(sign_in) => vec![&sign_in.account.name],
            Caller::Capz(_) => CAPZ_DEPLOYMENTS.into(),
        }
    }

    pub fn client_id(&self) -> Option<&str> {
        match &self.caller {
            Caller::Pod(SignIn { client, .. }) | Caller::Capz(CapzIdentity { client, .. }) => client.id(),
        }
    }

    pub fn vault(&self) -> Option<&str> {
        let Caller::Pod(sign_in) = &self.caller else { return None };
        sign_in.vault.as_ref().map(|(name, _)| name.as_str())
    }

    /// Whether dumps of Azure can hold its identity. One with a secret or a certificate is an app registration.
    pub fn is_verifiable(&self) -> bool {
        match &self.caller {
            Caller::Pod(_) => true,
            Caller::Capz(it) => matches!(it.kind, IdentityType::WorkloadIdentity | IdentityType::UserAssignedMSI),
        }
    }

    /// All that differs between it and the dumps, and all that could not be compared.
    pub fn compare(&self, dumps: &Dumps) -> Vec<Finding> {
        if self.client_id().is_none() {
            let problem = format!("the manifests do not give the client ID of {}, so it is not verified", self.name());
            let finding = self.location().finding(&rules::NOT_VERIFIED, problem, FILL_IN);
            return vec![Finding { field_state: FieldState::Value, ..finding }];
        }
        self.discrepancies(dumps, SeenToken::default()).into_iter().map(|discrepancy| discrepancy.finding).collect()
    }

    pub fn discrepancies(&self, dumps: &Dumps, token: SeenToken<'_>) -> Vec<Discrepancy> {
        compare_identities(&[self.expected(Some(&dumps.inventory), token)], self.location(), dumps)
    }

    pub fn expected(&self, inventory: Option<&Inventory>, token: SeenToken<'_>) -> Expected {
        let in_azure = || Some(inventory?.credentials_of(inventory?.identity_by_client_id(self.client_id()?)?));
        let (in_azure, name) = (in_azure().unwrap_or_default(), self.name());
        let mut expected = Expected {
            described: format!("the identity of {name}"),
            client_id: self.client_id().map(String::from),
            is_exact: true,
            ..Expected::at(&name, self.location().clone())
        };
        match &self.caller {
            Caller::Pod(sign_in) => expected.add_sign_in(sign_in, in_azure, token),
            Caller::Capz(identity) => expected.add_capz(identity, in_azure, token),
        }
        expected
    }

    /// Each service account that it signs in with.
    pub fn for_audit(&self) -> Vec<audit::Workload> {
        let Some(client_id) = self.client_id() else { return Vec::new() };
        let account = |subject, vault| audit::Workload { client_id: client_id.into(), subject, vault };
        let anywhere = |name: &str| format!("system:serviceaccount:*:{name}");
        match &self.caller {
            Caller::Pod(SignIn { account: own, vault, .. }) => {
                let vault = vault.as_ref().map(|(name, secrets)| VaultNeed::of_secrets(name, secrets.clone()));
                vec![account(own.subject().unwrap_or_else(|| anywhere(&own.name)), vault)]
            }
            Caller::Capz(_) => CAPZ_ACCOUNTS.map(|name| account(anywhere(name), None)).into(),
        }
    }

    fn location(&self) -> &Location {
        match &self.caller {
            Caller::Pod(SignIn { location, .. }) | Caller::Capz(CapzIdentity { location, .. }) => location,
        }
    }
}

impl CapzIdentity {
    /// `None` for a patch, and for the type that reads its client ID from a file.
    fn read(object: &Object<'_>) -> Option<Self> {
        let (client_id, tenant) = (object.at("spec.clientID"), object.at("spec.tenantID"));
        let kind = IdentityType::named(object.at("spec.type").text())?;
        (kind != IdentityType::UserAssignedIdentityCredential).then(|| Self {
            name: object.key().to_string(),
            kind,
            client: Client::written_as(client_id.text()),
            tenant: tenant.known().map(|id| (id.into(), tenant.location())),
            location: client_id.location(),
        })
    }
}

impl Expected {
    fn add_sign_in(&mut self, sign_in: &SignIn, in_azure: &[FederatedCredential], token: SeenToken<'_>) {
        self.tenant.clone_from(&sign_in.tenant);
        // Where nothing says which audience the token has, the one that Azure expects is taken to be right.
        let own = in_azure.iter().find(|it| it.subject.is_some() && it.subject == sign_in.account.subject());
        let audience_in_azure = own.and_then(|it| it.audiences.as_ref()?.first()).map(String::as_str);
        let audience = sign_in.audience.as_deref().or(token.audience).or(audience_in_azure);
        self.add_account(&sign_in.account, SeenToken { audience, ..token });
        if let Some((vault, secrets)) = sign_in.vault.as_ref().filter(|(_, secrets)| !secrets.is_empty()) {
            self.vaults.push((VaultNeed::of_secrets(vault, secrets.clone()), None));
        }
    }

    fn add_capz(&mut self, identity: &CapzIdentity, in_azure: &[FederatedCredential], token: SeenToken<'_>) {
        self.tenant.clone_from(&identity.tenant);
        let trusted = || in_azure.iter().filter_map(|it| AccountName::of_subject(it.subject.as_deref()?));
        // HyperShift runs a CAPZ of its own for each cluster, under another account.
        let hypershifts = ComponentId::NodePoolManagement.component().azure.subjects[0].account;
        if identity.kind != IdentityType::WorkloadIdentity || trusted().any(|it| it.name == hypershifts) {
            return;
        }
        // The manifests do not say where CAPZ is installed, and an existing federated credential may.
        let known = trusted().find(|it| CAPZ_ACCOUNTS.contains(&it.name.as_str()));
        let namespace = known.as_ref().map_or(CAPZ_NAMESPACE, |it| &it.namespace);
        for name in CAPZ_ACCOUNTS {
            self.add_account(&AccountName::new(namespace, name), SeenToken { audience: None, ..token });
        }
    }

    fn add_account(&mut self, account: &AccountName, token: SeenToken<'_>) {
        match account.subject() {
            Some(subject) => self.credentials.push(ExpectedCredential {
                name: format!("{}-{}", account.namespace, account.name).replace('.', "-"),
                issuer: token.issuer.map(String::from),
                audience: token.audience.unwrap_or(AUDIENCE).into(),
                subject,
            }),
            None => self.unknown.push(Unknown {
                severity: Severity::Warning,
                problem:
                    "the manifests leave the account's namespace or name open, so its federated credential is not \
                    verified"
                        .into(),
                fix: FILL_IN.into(),
            }),
        }
    }
}
