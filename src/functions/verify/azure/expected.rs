//! What Azure must hold for each identity that a cluster names, in the terms of the inventory.

use super::{FILL_IN, HSM_FIX, HSM_PROBLEM};
use crate::azure::ArmId;
use crate::cluster::components::Scope;
use crate::cluster::{Component, ComponentId};
use crate::config::iam::Existing;
use crate::intent::azure_side::{self, Holder, IntendedAssignment};
use crate::intent::{ClientIdOrigin, ClusterId, Intent, Value};
use crate::inventory::Identity;
use crate::inventory::compare::access::Need;
use crate::inventory::compare::needs::{self, VaultNeed};
use crate::inventory::compare::trust::Token;
use crate::krm::{Finding, Location, Rule, Severity};

pub struct Expected {
    /// Who signs in as it, such as `ingress`.
    pub holder: String,
    /// As in "the ingress identity".
    pub described: String,
    pub component: Option<ComponentId>,
    /// Where its client ID stands, or would stand.
    pub location: Location,
    pub client_id: Option<String>,
    /// Its name in Azure, its resource group and its region, where Git settles them.
    pub name: Option<String>,
    pub group: Option<ArmId>,
    pub region: Option<String>,
    /// It has the name that HyperShift's CLI would give it, and so is this cluster's alone.
    pub has_default_name: bool,
    pub tenant: Option<(String, Location)>,
    pub credentials: Vec<ExpectedCredential>,
    /// Each with the GUID that `iam` gives the assignment.
    pub assignments: Vec<(Need, Option<String>)>,
    pub vaults: Vec<(VaultNeed, Option<String>)>,
    /// What it needs besides, and Git does not spell out.
    pub unknown: Vec<Unknown>,
    /// It needs every federated credential and role assignment. A managed service has its own set of each, so there one
    /// credential will do, and a role assignment that is lacking is a warning.
    pub is_exact: bool,
    /// The parts that `iam` does not make, and that are therefore not in Terraform's state or among ASO's objects.
    pub existing: Existing,
    /// Azure reports its client ID, as of an ARO HCP cluster's operators, and nobody writes it.
    pub is_client_id_reported: bool,
    /// The cluster, if `import-ids` can write this client ID.
    pub imported_into: Option<ClusterId>,
}

pub struct ExpectedCredential {
    pub name: String,
    pub issuer: Option<String>,
    pub subject: String,
    pub audience: String,
}

impl ExpectedCredential {
    pub fn token(&self) -> Token<'_> {
        Token { issuer: self.issuer.as_deref(), subject: &self.subject, audience: &self.audience }
    }
}

pub struct Unknown {
    pub severity: Severity,
    pub problem: String,
    pub fix: String,
}

/// The identities that are in use, as far as the manifests tell which they are.
pub fn of(intent: &Intent) -> Vec<Expected> {
    let is_unnamed = |it: &azure_side::IntendedIdentity| it.holder == Holder::CsiDriver && it.client_id.is_none();
    let identities = intent.azure_side().identities;
    identities.iter().filter(|it| it.is_used && !is_unnamed(it)).map(|it| Expected::of(intent, it)).collect()
}

/// Those of components that do not run. They still give access, and `iam` still makes them.
pub fn unused(intent: &Intent) -> Vec<Expected> {
    intent.azure_side().identities.iter().filter(|it| !it.is_used).map(|it| Expected::of(intent, it)).collect()
}

impl Expected {
    fn of(intent: &Intent, identity: &azure_side::IntendedIdentity) -> Self {
        let credential = |it: &azure_side::IntendedCredential| ExpectedCredential {
            name: text(&it.name).unwrap_or_else(|| account_of(&it.subject).into()),
            issuer: text(&it.issuer),
            subject: it.subject.clone(),
            audience: it.audience.clone(),
        };
        let vault = intent.credentials_vault.as_ref().filter(|_| identity.holder == Holder::CsiDriver);
        let tenant = vault.map_or(&intent.account.tenant, |vault| &vault.tenant);
        let location = identity.client_id.as_ref().map_or(identity.name.location(), Value::location);
        let origin = identity.component.map(|component| intent.component(component.id).client_id_origin);
        let is_importable = identity.holder == Holder::Component && origin != Some(ClientIdOrigin::Source);
        let mut expected = Self {
            component: identity.component.map(|component| component.id),
            client_id: identity.client_id.as_ref().and_then(text),
            name: text(&identity.name),
            group: identity.group.known().and_then(|group| ArmId::parse(group)),
            region: text(&identity.location),
            has_default_name: identity.has_default_name,
            tenant: text(tenant).map(|id| (id, tenant.location().clone())),
            credentials: identity.credentials.iter().map(credential).collect(),
            is_exact: !matches!(identity.holder, Holder::ControlPlane | Holder::DataPlane),
            existing: identity.existing,
            is_client_id_reported: matches!(identity.holder, Holder::Operator(_)),
            imported_into: is_importable.then(|| intent.id.clone()),
            ..Self::at(&identity.label, location.clone())
        };
        expected.add_assignments(intent, identity.component, &identity.assignments);
        if let Some(vault) = vault {
            match needs::of_secrets(intent) {
                Some(need) => expected.vaults.push((need, None)),
                None => expected.add_unknown("the vault of the credentials", &vault.name),
            }
        }
        expected
    }

    /// An identity of which nothing is known yet but where its client ID stands.
    pub(super) fn at(holder: &str, location: Location) -> Self {
        Self {
            holder: holder.into(),
            described: format!("the {holder} identity"),
            component: None,
            location,
            client_id: None,
            name: None,
            group: None,
            region: None,
            has_default_name: false,
            tenant: None,
            credentials: Vec::new(),
            assignments: Vec::new(),
            vaults: Vec::new(),
            unknown: Vec::new(),
            is_exact: false,
            existing: Existing { identity: true, credentials: true, grants: true },
            is_client_id_reported: false,
            imported_into: None,
        }
    }

    fn add_assignments(&mut self, intent: &Intent, component: Option<&Component>, assignments: &[IntendedAssignment]) {
        for assignment in assignments {
            let name = text(&assignment.name).filter(|_| self.is_exact);
            if assignment.purpose == Some(Scope::Vault) {
                self.add_kms(intent, assignment, name.as_deref());
                continue;
            }
            let Some(need) = needs::of_assignment(intent, component, assignment) else {
                let unnamed =
                    if intent.aro.is_some() { "the scope of a role" } else { "the scope of an extra role assignment" };
                self.add_unknown(assignment.purpose.map_or(unnamed, Scope::described), &assignment.scope);
                continue;
            };
            match VaultNeed::of(&need) {
                Some(vault) => self.vaults.push((vault, name)),
                None => self.assignments.push((need, name)),
            }
        }
        let is_hsm = intent.encryption.azure_kms().is_some_and(|kms| kms.is_managed_hsm.known() == Some(&true));
        if self.component == Some(ComponentId::Kms) && is_hsm {
            self.unknown.push(Unknown {
                severity: Severity::Warning,
                problem: HSM_PROBLEM.into(),
                fix: HSM_FIX.into(),
            });
        }
    }

    fn add_kms(&mut self, intent: &Intent, assignment: &IntendedAssignment, name: Option<&str>) {
        for need in needs::of_kms(intent, assignment) {
            let name = name.filter(|_| need.id.is_some()).map(String::from);
            self.vaults.push((need, name));
        }
        let mut keys = intent.encryption.azure_kms().into_iter().flat_map(|kms| kms.keys());
        if let Some(key) = keys.find(|key| key.vault.known().is_none()) {
            self.add_unknown(Scope::Vault.described(), &key.vault);
        }
    }

    fn add_unknown<T>(&mut self, scope: &str, value: &Value<T>) {
        // Most teams have no `iam` config, and only that names the DNS zone's group.
        let is_usual = value.is_missing() && scope == Scope::DnsZone.described();
        let fix = match value.fault() {
            Some(_) if is_usual => "name it as `dnsZoneResourceGroup` in an AzureIAMConfig",
            Some(fault) if !value.is_placeholder() => &fault.fix,
            _ => FILL_IN,
        };
        self.unknown.push(Unknown {
            severity: if is_usual { Severity::Info } else { Severity::Warning },
            problem: format!("the manifests do not say which is {scope}, so the role assignment on it is not verified"),
            fix: fix.into(),
        });
    }

    pub fn is_name_of(&self, identity: &Identity) -> bool {
        self.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(identity.name()))
    }

    pub fn place(&self, rule: &'static Rule, problem: impl Into<String>, fix: impl Into<String>) -> Finding {
        self.location.finding(rule, problem, fix)
    }
}

/// The service account's name.
pub(super) fn account_of(subject: &str) -> &str {
    subject.rsplit(':').next().unwrap_or_default()
}

fn text(value: &Value<impl ToString>) -> Option<String> {
    value.known().map(ToString::to_string)
}
