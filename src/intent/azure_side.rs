//! What Azure must hold for a cluster: its identities, their federated credentials and their role assignments.

use std::collections::HashSet;

use super::aro::Test;
use super::{ComponentIntent, Intent, Value};
use crate::azure::roles::{self, Role};
use crate::azure::{self, ArmId, ClientId, ResourceId};
use crate::cluster::Component;
use crate::cluster::aro::Operator;
use crate::cluster::components::{AUDIENCE, Scope};
use crate::cluster::rules::MISSING_FIELD;
use crate::config::iam::{Existing, ExtraIdentity, ServiceAccount};

/// What Azure's SDKs and its workload identity webhook ask for. HyperShift's own components do not.
const EXTRA_AUDIENCE: &str = "api://AzureADTokenExchange";

#[derive(Clone, Debug, Default)]
pub struct AzureSide {
    /// Those of the components, then the config's `extraIdentities`.
    pub identities: Vec<IntendedIdentity>,
}

#[derive(Clone, Debug)]
pub struct IntendedIdentity {
    pub holder: Holder,
    /// The component that it is for, if any.
    pub component: Option<&'static Component>,
    /// What a message calls it, such as `ingress` or `data-plane disk`.
    pub label: String,
    /// False if its component is known not to run.
    pub is_used: bool,
    /// `None` where the manifests have no place for one.
    pub client_id: Option<Value<ClientId>>,
    /// Unknown in a managed cluster, as are `group` and `location`.
    pub name: Value<String>,
    /// It is named as HyperShift's CLI would name it, and so belongs to this cluster alone.
    pub has_default_name: bool,
    /// The resource ID of the group that it is created in. Missing without an `iam` config.
    pub group: Value<String>,
    pub location: Value<azure::Location>,
    /// The parts that someone else makes. They are listed all the same, since Azure must hold them.
    pub existing: Existing,
    pub credentials: Vec<IntendedCredential>,
    pub assignments: Vec<IntendedAssignment>,
}

/// Who signs in as an identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// A component of a self-managed cluster, with a token of that cluster.
    Component,
    /// The service accounts of one of `extraIdentities`.
    Workload,
    /// A component of a managed cluster, with a secret from Key Vault.
    ControlPlane,
    /// The operands of such a component inside the cluster, with its tokens.
    DataPlane,
    /// The CSI driver, which reads the control plane's secrets from Key Vault.
    CsiDriver,
    /// An operator of an ARO HCP cluster, or the service. The service makes the data plane's federated credentials.
    Operator(&'static Operator),
}

#[derive(Clone, Debug)]
pub struct IntendedCredential {
    pub name: Value<String>,
    pub issuer: Value<String>,
    pub subject: String,
    pub audience: String,
}

#[derive(Clone, Debug)]
pub struct IntendedAssignment {
    pub role: Role,
    /// What the scope is to the cluster. `None` for a role assignment of an extra identity, or of an ARO HCP cluster.
    pub purpose: Option<Scope>,
    /// A resource ID. Missing where only an `iam` config could name its group, and none does.
    pub scope: Value<String>,
    /// The GUID of the role assignment.
    pub name: Value<String>,
    /// What ARO HCP asks of it. `None` for other clusters, and where the scope is not known.
    pub test: Option<Test>,
}

impl IntendedIdentity {
    /// Its resource ID.
    pub fn id(&self) -> Value<String> {
        identity_id(&self.group, &self.name)
    }
}

impl Intent {
    /// Every identity that the cluster relies on, whoever creates it.
    pub fn azure_side(&self) -> AzureSide {
        let mut identities: Vec<_> = match &self.aro {
            Some(aro) => self.operator_identities(aro),
            None if !self.is_self_managed() => return AzureSide { identities: self.managed_identities() },
            None => {
                let with_identity = self.components.iter().filter(|it| it.has_identity.written() == Some(&true));
                with_identity.map(|it| self.identity(it)).collect()
            }
        };
        let extra = self.configs.iam_or_default().spec.extra_identities.iter().enumerate();
        identities.extend(extra.map(|(index, it)| self.extra_identity(it, &format!("extraIdentities.{index}"))));
        AzureSide { identities: identities.into_iter().map(|it| self.with_adopted(it)).collect() }
    }

    /// The name in Azure of the identity of `component`.
    pub fn identity_name(&self, component: &Component) -> Value<String> {
        match self.adopted(component.key) {
            Some(adopted) => self.pinned(component.key, adopted.place().name),
            None => self.derived_identity_name(component),
        }
    }

    fn derived_identity_name(&self, component: &Component) -> Value<String> {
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
    pub fn assignments(&self, of: &ComponentIntent) -> Vec<IntendedAssignment> {
        let (component, role) = (of.component, self.azure_role(of.component));
        let own_id = (!self.has_guids_of_cli(component))
            .then(|| identity_id(&self.identity_group(), &self.identity_name(component)));
        let assignment = |(purpose, scope): (Scope, Value<String>)| {
            let name = match &own_id {
                Some(id) => own_assignment_name(id, &role, &scope),
                None => scope.zip(&self.infra_id, |scope, infra_id| {
                    roles::assignment_name(infra_id, component.azure.assignee, scope)
                }),
            };
            IntendedAssignment { role: role.clone(), purpose: Some(purpose), scope, name, test: None }
        };
        without_repeats(self.scopes(of).into_iter().map(assignment))
    }

    /// The CLI's GUID lets what it made be adopted. It holds neither principal nor role, which Azure cannot update, so
    /// it serves only while both are the CLI's.
    pub(super) fn has_guids_of_cli(&self, component: &Component) -> bool {
        self.has_default_name(component) && self.azure_role(component) == component.azure.role.into()
    }

    fn default_identity_name(&self, component: &Component) -> Value<String> {
        self.name.zip(&self.infra_id, |name, infra_id| format!("{name}-{}-{infra_id}", component.azure.identity))
    }

    /// A config that spells the default out changes nothing.
    fn has_default_name(&self, component: &Component) -> bool {
        if self.configs.iam_or_default().spec.names.get(component.id).is_none() && self.adopted(component.key).is_none()
        {
            return true;
        }
        let (own, default) = (self.identity_name(component), self.default_identity_name(component));
        own.written().zip(default.written()).is_some_and(|(own, default)| own.eq_ignore_ascii_case(default))
    }

    fn identity(&self, of: &ComponentIntent) -> IntendedIdentity {
        let component = of.component;
        IntendedIdentity {
            holder: Holder::Component,
            component: Some(component),
            label: component.key.into(),
            is_used: !of.is_off(),
            client_id: Some(of.client_id.clone()),
            name: self.identity_name(component),
            has_default_name: self.has_default_name(component),
            group: self.identity_group(),
            location: self.identity_location(),
            existing: self.configs.iam_or_default().spec.existing.get(component.id).copied().unwrap_or_default(),
            credentials: self.credentials(component),
            assignments: self.assignments(of),
        }
    }

    fn credentials(&self, component: &Component) -> Vec<IntendedCredential> {
        let credentials = component.azure.subjects.iter().map(|subject| IntendedCredential {
            name: self.name.map(|name| format!("{name}-{}", subject.credential)),
            issuer: self.issuer.clone(),
            subject: subject.claim(),
            audience: AUDIENCE.into(),
        });
        credentials.collect()
    }

    /// The role assignments are those that HyperShift's CLI would make. The service may pick narrower ones.
    fn managed_identities(&self) -> Vec<IntendedIdentity> {
        let mut identities = Vec::new();
        for of in self.components.iter().filter(|it| !it.is_off()) {
            let component = of.component;
            let identity = |holder, label, client_id: &Value<ClientId>| IntendedIdentity {
                component: Some(component),
                assignments: self.assignments(of),
                ..self.managed_identity(holder, label, Some(client_id.clone()))
            };
            identities.push(identity(Holder::ControlPlane, component.key.into(), &of.client_id));
            if let Some(id) = of.data_plane_client_id.as_ref().filter(|id| self.is_federated || !id.is_missing()) {
                let operands = identity(Holder::DataPlane, format!("data-plane {}", component.key), id);
                identities.push(IntendedIdentity { credentials: self.credentials(component), ..operands });
            }
        }
        if self.credentials_vault.is_some() {
            let config = self.configs.wire_or_default();
            let client_id = config.spec.key_vault_user_client_id.clone().zip(config.location("keyVaultUserClientID"));
            let client_id = client_id.map(|(id, location)| Value::new(location, Ok(id)));
            identities.push(self.managed_identity(Holder::CsiDriver, "Key Vault user".into(), client_id));
        }
        identities
    }

    fn managed_identity(&self, holder: Holder, label: String, client_id: Option<Value<ClientId>>) -> IntendedIdentity {
        let unknown = self.location.finding(&MISSING_FIELD, "the service decides where an identity is", "");
        let unknown = Value::<String>::new(self.location.clone(), Err(unknown.into()));
        IntendedIdentity {
            holder,
            component: None,
            label,
            is_used: true,
            client_id,
            location: unknown.zip(&self.account.location, |_, location| location.clone()),
            name: unknown.clone(),
            has_default_name: false,
            group: unknown,
            existing: Existing { identity: true, credentials: true, grants: true },
            credentials: Vec::new(),
            assignments: Vec::new(),
        }
    }

    /// `path` is where `extra` stands in the config.
    fn extra_identity(&self, extra: &ExtraIdentity, path: &str) -> IntendedIdentity {
        let (name, group) = (self.expand(&extra.name, &format!("{path}.name")), self.identity_group());
        let id = identity_id(&group, &name);
        let assignments = extra.grants.iter().enumerate().map(|(index, assignment)| {
            let scope = self.expand(&assignment.scope, &format!("{path}.grants.{index}.scope"));
            let scope = scope.map(|scope| ArmId::parse(scope).map_or_else(|| scope.clone(), |id| id.to_string()));
            let name = own_assignment_name(&id, &assignment.role, &scope);
            IntendedAssignment { role: assignment.role.clone(), purpose: None, scope, name, test: None }
        });
        let mut seen = HashSet::new();
        let accounts = extra.service_accounts.iter().enumerate().filter(|(_, account)| seen.insert(*account));
        IntendedIdentity {
            holder: Holder::Workload,
            component: None,
            label: name.written().map_or("extraIdentities", String::as_str).into(),
            is_used: true,
            client_id: None,
            name,
            has_default_name: false,
            group,
            location: self.identity_location(),
            existing: Existing::default(),
            credentials: accounts.map(|(index, account)| self.extra_credential(extra, path, index, account)).collect(),
            assignments: without_repeats(assignments),
        }
    }

    fn extra_credential(
        &self,
        extra: &ExtraIdentity,
        path: &str,
        index: usize,
        account: &ServiceAccount,
    ) -> IntendedCredential {
        let own_name = self.configured(&format!("{path}.serviceAccounts.{index}"), account.replace(['/', '.'], "-"));
        // Clusters that share an identity need a credential each, unless they all name one issuer.
        let (name, issuer) = match &extra.issuer {
            Some(issuer) => (own_name, self.configured(&format!("{path}.issuer"), issuer.to_string())),
            None => (own_name.zip(&self.name, |own, cluster| format!("{cluster}-{own}")), self.issuer.clone()),
        };
        IntendedCredential {
            name,
            issuer,
            subject: format!("system:serviceaccount:{}", account.replace('/', ":")),
            audience: extra.audience.as_deref().unwrap_or(EXTRA_AUDIENCE).into(),
        }
    }

    fn identity_group(&self) -> Value<String> {
        let group = &self.configs.iam_or_default().spec.identity_resource_group;
        if let (Some(aro), None) = (&self.aro, group) {
            return aro.resource_group.id.map(ArmId::to_string);
        }
        let fix = "name the resource group in which to create the identities";
        self.in_own_subscription(&self.configured_group(group, "identityResourceGroup", fix))
    }

    pub(super) fn identity_location(&self) -> Value<azure::Location> {
        match &self.configs.iam_or_default().spec.location {
            Some(location) => self.configured("location", location.clone()),
            None => self.account.location.clone(),
        }
    }
}

fn identity_id(group: &Value<String>, name: &Value<String>) -> Value<String> {
    name.zip(group, |name, group| format!("{group}/providers/{}/{name}", ResourceId::IDENTITY))
}

pub(super) fn own_assignment_name(identity_id: &Value<String>, role: &Role, scope: &Value<String>) -> Value<String> {
    scope.zip(identity_id, |scope, id| roles::own_assignment_name(id, role, scope))
}

/// Azure refuses a second assignment of one role at one scope.
pub(super) fn without_repeats(assignments: impl Iterator<Item = IntendedAssignment>) -> Vec<IntendedAssignment> {
    let mut seen = HashSet::new();
    let is_first =
        |it: &IntendedAssignment| it.scope.written().is_none_or(|id| seen.insert((it.role.clone(), id.to_lowercase())));
    assignments.filter(is_first).collect()
}
