//! What Azure must hold for a cluster: its identities, their federated credentials and their grants.

use std::collections::HashSet;

use super::{ComponentIntent, Intent, Value};
use crate::azure::roles::{self, Role};
use crate::azure::{self, ArmId, ResourceId};
use crate::cluster::Component;
use crate::cluster::components::{AUDIENCE, Scope};
use crate::config::iam::{Existing, ExtraIdentity, ServiceAccount};

/// What Azure's SDKs and its workload identity webhook ask for. HyperShift's own components do not.
const EXTRA_AUDIENCE: &str = "api://AzureADTokenExchange";

#[derive(Clone, Debug, Default)]
pub struct AzureSide {
    /// Those of the components, then the config's `extraIdentities`.
    pub identities: Vec<Identity>,
}

#[derive(Clone, Debug)]
pub struct Identity {
    /// `None` for one of `extraIdentities`.
    pub component: Option<&'static Component>,
    pub name: Value<String>,
    /// It is named as HyperShift's CLI would name it, and so belongs to this cluster alone.
    pub has_default_name: bool,
    /// The resource ID of the group that it is created in. Missing without an `iam` config.
    pub group: Value<String>,
    pub location: Value<azure::Location>,
    /// The parts that someone else makes. They are listed all the same, since Azure must hold them.
    pub existing: Existing,
    pub credentials: Vec<FederatedCredential>,
    pub grants: Vec<Grant>,
}

#[derive(Clone, Debug)]
pub struct FederatedCredential {
    pub name: Value<String>,
    pub issuer: Value<String>,
    pub subject: String,
    pub audience: String,
}

#[derive(Clone, Debug)]
pub struct Grant {
    pub role: Role,
    /// What the scope is to the cluster. `None` for a grant of an extra identity.
    pub purpose: Option<Scope>,
    /// A resource ID. Missing where only an `iam` config could name its group, and none does.
    pub scope: Value<String>,
    /// The GUID of the role assignment.
    pub name: Value<String>,
}

impl Identity {
    /// Its resource ID.
    pub fn id(&self) -> Value<String> {
        identity_id(&self.group, &self.name)
    }

    /// What a message calls it: its component's key, or else its name.
    pub fn label(&self) -> &str {
        match self.component {
            Some(component) => component.key,
            None => self.name.written().map_or("extraIdentities", String::as_str),
        }
    }
}

impl Intent {
    /// Empty for a managed cluster, whose identities come from the service.
    pub fn azure_side(&self) -> AzureSide {
        if !self.is_self_managed() {
            return AzureSide::default();
        }
        let with_identity = self.components.iter().filter(|it| it.has_identity.written() == Some(&true));
        let extra = self.configs.iam_or_default().spec.extra_identities.iter().enumerate();
        let extra = extra.map(|(index, it)| self.extra_identity(it, &format!("extraIdentities.{index}")));
        AzureSide { identities: with_identity.map(|it| self.identity(it)).chain(extra).collect() }
    }

    /// The name in Azure of the identity of `component`.
    pub fn identity_name(&self, component: &Component) -> Value<String> {
        match self.configs.iam_or_default().spec.names.get(component.id) {
            Some(template) => self.expand(template, &format!("names.{}", component.key)),
            None => self.default_identity_name(component),
        }
    }

    /// The role that `component` gets at each of its scopes.
    pub fn azure_role(&self, component: &Component) -> Role {
        let configured = self.configs.iam_or_default().spec.roles.get(component.id);
        configured.cloned().unwrap_or_else(|| component.azure.role.into())
    }

    /// The role assignments of a component, each scope once. Managed HSM has roles of its own, and gives none.
    pub fn grants(&self, of: &ComponentIntent) -> Vec<Grant> {
        let (component, role) = (of.component, self.azure_role(of.component));
        // The CLI's GUID lets what it made be adopted. It holds neither principal nor role, which Azure cannot
        // update, so it serves only while both are the CLI's.
        let is_as_in_cli = self.has_default_name(component) && role == component.azure.role.into();
        let own_id = (!is_as_in_cli).then(|| identity_id(&self.identity_group(), &self.identity_name(component)));
        let grant = |(purpose, scope): (Scope, Value<String>)| {
            let name = match &own_id {
                Some(id) => own_assignment_name(id, &role, &scope),
                None => scope.zip(&self.infra_id, |scope, infra_id| {
                    roles::assignment_name(infra_id, component.azure.assignee, scope)
                }),
            };
            Grant { role: role.clone(), purpose: Some(purpose), scope, name }
        };
        without_repeats(self.scopes(of).into_iter().map(grant))
    }

    fn default_identity_name(&self, component: &Component) -> Value<String> {
        self.name.zip(&self.infra_id, |name, infra_id| format!("{name}-{}-{infra_id}", component.azure.identity))
    }

    /// A config that spells the default out changes nothing.
    fn has_default_name(&self, component: &Component) -> bool {
        if self.configs.iam_or_default().spec.names.get(component.id).is_none() {
            return true;
        }
        let (own, default) = (self.identity_name(component), self.default_identity_name(component));
        own.written().zip(default.written()).is_some_and(|(own, default)| own.eq_ignore_ascii_case(default))
    }

    fn identity(&self, of: &ComponentIntent) -> Identity {
        let component = of.component;
        let credentials = component.azure.subjects.iter().map(|subject| FederatedCredential {
            name: self.name.map(|name| format!("{name}-{}", subject.credential)),
            issuer: self.issuer.clone(),
            subject: subject.claim(),
            audience: AUDIENCE.into(),
        });
        Identity {
            component: Some(component),
            name: self.identity_name(component),
            has_default_name: self.has_default_name(component),
            group: self.identity_group(),
            location: self.identity_location(),
            existing: self.configs.iam_or_default().spec.existing.get(component.id).copied().unwrap_or_default(),
            credentials: credentials.collect(),
            grants: self.grants(of),
        }
    }

    /// `path` is where `extra` stands in the config.
    fn extra_identity(&self, extra: &ExtraIdentity, path: &str) -> Identity {
        let (name, group) = (self.expand(&extra.name, &format!("{path}.name")), self.identity_group());
        let id = identity_id(&group, &name);
        let grants = extra.grants.iter().enumerate().map(|(index, grant)| {
            let scope = self.expand(&grant.scope, &format!("{path}.grants.{index}.scope"));
            let scope = scope.map(|scope| ArmId::parse(scope).map_or_else(|| scope.clone(), |id| id.to_string()));
            let name = own_assignment_name(&id, &grant.role, &scope);
            Grant { role: grant.role.clone(), purpose: None, scope, name }
        });
        let mut seen = HashSet::new();
        let accounts = extra.service_accounts.iter().enumerate().filter(|(_, account)| seen.insert(*account));
        Identity {
            component: None,
            name,
            has_default_name: false,
            group,
            location: self.identity_location(),
            existing: Existing::default(),
            credentials: accounts.map(|(index, account)| self.extra_credential(extra, path, index, account)).collect(),
            grants: without_repeats(grants),
        }
    }

    fn extra_credential(
        &self,
        extra: &ExtraIdentity,
        path: &str,
        index: usize,
        account: &ServiceAccount,
    ) -> FederatedCredential {
        let own_name = self.configured(&format!("{path}.serviceAccounts.{index}"), account.replace(['/', '.'], "-"));
        // Clusters that share an identity need a credential each, unless they all name one issuer.
        let (name, issuer) = match &extra.issuer {
            Some(issuer) => (own_name, self.configured(&format!("{path}.issuer"), issuer.to_string())),
            None => (own_name.zip(&self.name, |own, cluster| format!("{cluster}-{own}")), self.issuer.clone()),
        };
        FederatedCredential {
            name,
            issuer,
            subject: format!("system:serviceaccount:{}", account.replace('/', ":")),
            audience: extra.audience.as_deref().unwrap_or(EXTRA_AUDIENCE).into(),
        }
    }

    fn identity_group(&self) -> Value<String> {
        let group = &self.configs.iam_or_default().spec.identity_resource_group;
        let fix = "name the resource group in which to create the identities";
        self.in_own_subscription(&self.configured_group(group, "identityResourceGroup", fix))
    }

    fn identity_location(&self) -> Value<azure::Location> {
        match &self.configs.iam_or_default().spec.location {
            Some(location) => self.configured("location", location.clone()),
            None => self.account.location.clone(),
        }
    }
}

fn identity_id(group: &Value<String>, name: &Value<String>) -> Value<String> {
    name.zip(group, |name, group| format!("{group}/providers/{}/{name}", ResourceId::IDENTITY))
}

fn own_assignment_name(identity_id: &Value<String>, role: &Role, scope: &Value<String>) -> Value<String> {
    scope.zip(identity_id, |scope, id| roles::own_assignment_name(id, role, scope))
}

/// Azure refuses a second assignment of one role at one scope.
fn without_repeats(grants: impl Iterator<Item = Grant>) -> Vec<Grant> {
    let mut seen = HashSet::new();
    let is_first = |it: &Grant| it.scope.written().is_none_or(|id| seen.insert((it.role.clone(), id.to_lowercase())));
    grants.filter(is_first).collect()
}
