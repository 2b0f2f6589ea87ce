//! `iam --azure`: finds a cluster's identities in the dumps, and pins what exists.
//!
//! The result is the config that `--format config` prints, so a run with that config gives what a run with the dumps
//! gives. Where the dumps cannot show that something is absent, it is an error, since it would be created twice.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::Cluster;
use super::rules::{ASSUMED_NAMES, NOT_ADOPTED};
use crate::azure::{ArmId, ResourceId};
use crate::config::iam::Spec;
use crate::config::{API_VERSION, Config, Spec as _};
use crate::intent::Intent;
use crate::intent::azure_side;
use crate::inventory::compare::access::{self, Access};
use crate::inventory::compare::needs;
use crate::inventory::{Identity, Inventory, Listed, RoleAssignment};
use crate::krm::{Report, Severity};
use crate::yaml;

const COLLECT: &str = "make the dumps with the script of `hcp-identity verify --collect`";

/// The Intent of each cluster, with what `inventory` has in place of the derived names. Only a selected one reports.
pub fn all(clusters: &[Cluster<'_>], inventory: &Inventory, report: &mut Report) -> Vec<Intent> {
    clusters.iter().map(|&cluster| adopt(cluster, inventory, report)).collect()
}

fn adopt(cluster: Cluster<'_>, inventory: &Inventory, report: &mut Report) -> Intent {
    let mut intent = cluster.intent.clone();
    if !intent.is_self_managed() && intent.aro.is_none() {
        return intent;
    }
    intent.configs.adopted = None;
    let mut adoption = Adoption { intent: &intent, inventory, report: Report::default() };
    let pin = |wanted: &azure_side::IntendedIdentity| Some((wanted.label.clone(), adoption.identity(wanted)?));
    let pins: Map<_, _> = intent.azure_side().identities.iter().filter_map(pin).collect();
    let mut found = adoption.report;
    let config = Config::<Spec>::default().with_data(json!({"adopted": pins}));
    if config.is_none() {
        let problem = "the dumps have a malformed ID, GUID or region for one of this cluster's identities";
        found.add(intent.name.location().finding(&NOT_ADOPTED, problem, "dump Azure again, and mask nothing"));
    }
    intent.configs.adopted = config.filter(|config| !config.spec.adopted.is_empty()).map(Arc::new);
    intent.configs.iam = intent.configs.iam.take().or_else(|| intent.configs.adopted.clone());
    if !cluster.is_selected {
        // The dumps may be for the selected clusters alone.
        return if found.has_errors() { cluster.intent.clone() } else { intent };
    }
    if !found.has_errors() {
        report_what_is_new(&intent, inventory, &mut found);
    }
    report.extend(found.into_iter().map(|finding| cluster.claim(finding)));
    intent
}

/// One config for each selected cluster of which anything is adopted.
pub fn configs(clusters: &[Cluster<'_>]) -> String {
    let document = |cluster: &Cluster<'_>| {
        let (id, config) = (&cluster.intent.id, cluster.intent.configs.adopted.as_ref()?);
        let mut selector = json!({"name": id.name});
        let mut name = format!("{}-adopted", id.name);
        if !id.namespace.is_empty() {
            selector["namespace"] = json!(id.namespace);
            name = format!("{}-{name}", id.namespace);
        }
        Some(yaml::to_document(&yaml::Value::from(json!({
            "apiVersion": API_VERSION,
            "kind": Spec::KIND,
            "metadata": {"name": name, "annotations": {"config.kubernetes.io/local-config": "true"}},
            "spec": {"clusterSelector": selector, "adopted": config.data()["adopted"]},
        }))))
    };
    Vec::from_iter(clusters.iter().filter(|cluster| cluster.is_selected).filter_map(document)).join("---\n")
}

pub fn report_assumed_names(clusters: &[Cluster<'_>], report: &mut Report) {
    for cluster in clusters.iter().filter(|cluster| cluster.is_selected) {
        let identities = cluster.intent.azure_side().identities;
        let mut assumed = identities.iter().filter(|identity| cluster.intent.is_name_assumed(identity));
        let Some(name) = assumed.find_map(|identity| identity.name.written()) else { continue };
        let problem =
            format!("the cluster has client IDs, and the names of their identities are assumed, such as `{name}`");
        let fix =
            "if Azure has other names, this output is for other identities; give `--azure DUMP` to use the real ones";
        report.add(cluster.finding(&ASSUMED_NAMES, problem, fix));
    }
}

struct Adoption<'a> {
    intent: &'a Intent,
    inventory: &'a Inventory,
    report: Report,
}

impl<'a> Adoption<'a> {
    fn identity(&mut self, wanted: &azure_side::IntendedIdentity) -> Option<Json> {
        let found = self.find(wanted)?;
        if self.inventory.conflicts.iter().any(|id| found.id.contains(id)) {
            self.refuse(wanted, format!("the dumps disagree about `{}`", found.name()), "give the newest dump alone");
        }
        let trusts = |it: &Identity| self.inventory.trusts_any(it, wanted);
        let namesake = wanted.name.known().and_then(|name| self.inventory.identity_called(name, None));
        if let Some(meant) = namesake.filter(|it| trusts(it) && !trusts(found)) {
            let problem =
                format!("this is the client ID of `{}`, and `{}` seems to be meant", found.name(), meant.name());
            self.refuse(wanted, problem, "correct it, as `verify` says");
        }
        let configured =
            wanted.component.filter(|it| self.intent.configs.iam_or_default().spec.names.get(it.id).is_some());
        if configured.is_some() && wanted.name.known().is_some_and(|name| !name.eq_ignore_ascii_case(found.name())) {
            let problem = format!("the cluster signs in as `{}`, which is adopted in place of this name", found.name());
            let fix = "to replace that identity, pin the others and leave `--azure` out";
            self.report.add(wanted.name.location().finding(&NOT_ADOPTED, problem, fix).warning_if(true));
        }
        let mut pin = json!({
            "id": found.id.to_string(),
            "clientID": found.client_id,
            "location": found.location.as_ref().map(|name| name.replace(' ', "").to_lowercase()),
            "tags": found.tags,
            "federatedCredentials": self.credentials(wanted, found),
            "roleAssignments": self.assignments(wanted, found),
        });
        pin.as_object_mut()?.retain(|_, value| ![Json::Null, json!({}), json!([])].contains(value));
        Some(pin)
    }

    fn find(&mut self, wanted: &azure_side::IntendedIdentity) -> Option<&'a Identity> {
        let Some(client_id) = wanted.real_client_id() else {
            let found = self.inventory.identity_for(wanted);
            let id = wanted.id().known().and_then(|id| ArmId::parse(id));
            if let Some(id) =
                id.filter(|id| found.is_none() && self.inventory.coverage.of(Listed::Identities, id).is_none())
            {
                let problem = format!("the dumps do not list the identities of `{}`", id.group().unwrap_or_default());
                self.refuse(wanted, problem, COLLECT);
            }
            return found;
        };
        let found = self.inventory.identity_by_client_id(client_id);
        if found.is_none() {
            let problem = format!("no identity in the dumps has the client ID of {}", wanted.label);
            self.refuse(wanted, problem, "add `az identity list` of its subscription, or find the fault with `verify`");
        }
        found
    }

    /// One with another audience is adopted too, and so is corrected: Azure allows no second one for its subject.
    fn credentials(&mut self, wanted: &azure_side::IntendedIdentity, found: &Identity) -> Map<String, Json> {
        let (held, mut names) = (self.inventory.credentials_of(found), Map::new());
        for credential in wanted.credentials.iter().filter(|_| !wanted.existing.credentials) {
            let has_its_name = |name: &str| credential.name.known().is_some_and(|own| own.eq_ignore_ascii_case(name));
            if credential.issuer.known().is_none() {
                let problem = "the issuer is not known, so no federated credential can be adopted";
                self.report.add(credential.issuer.location().finding(&NOT_ADOPTED, problem, "write the value out"));
                break;
            } else if let Some(own) = held.iter().find(|own| own.is_for(credential)) {
                names.insert(credential.subject.clone(), json!(own.name));
            } else if let Some(other) = held.iter().find(|own| has_its_name(&own.name)) {
                let problem = format!(
                    "the federated credential `{}` of `{}` trusts another issuer or subject, and would be overwritten",
                    other.name,
                    found.name()
                );
                self.refuse(wanted, problem, "correct or delete it, as `verify` says");
            } else if self.inventory.coverage.of(Listed::Credentials, &found.id).is_none() {
                self.refuse(
                    wanted,
                    format!("the dumps do not list the federated credentials of `{}`", found.name()),
                    COLLECT,
                );
            }
        }
        names
    }

    fn assignments(&mut self, wanted: &azure_side::IntendedIdentity, found: &Identity) -> Vec<Json> {
        let mut unclaimed: Vec<_> = self.inventory.assignments_of(found).collect();
        let mut assignments: Vec<_> = wanted.assignments.iter().filter(|_| !wanted.existing.grants).collect();
        assignments.sort_by_key(|assignment| assignment.scope.written().is_none());
        let mut pins = Vec::new();
        for assignment in assignments {
            let is_inside = |held: &RoleAssignment| {
                held.role.has_guid(assignment.role.guid())
                    && held.scope.as_ref().is_some_and(|it| self.intent.is_inside(it, assignment))
            };
            let inside: Vec<_> = unclaimed.extract_if(.., |held| is_inside(held)).collect();
            let own = self.meeting(wanted, assignment, inside);
            let is_listed = |scope: &ArmId| {
                found
                    .principal_id
                    .as_ref()
                    .is_some_and(|id| self.inventory.coverage.of_assignments(id, scope).is_some())
            };
            let scope = assignment.scope.known().and_then(|scope| ArmId::parse(scope));
            if let Some(scope) = scope.filter(|scope| own.is_empty() && !is_listed(scope)) {
                self.refuse(
                    wanted,
                    format!("the dumps do not list the role assignments of `{}` on {scope}", found.name()),
                    COLLECT,
                );
            }
            for held in own {
                let scope = held.scope.as_ref().map(ToString::to_string).unwrap_or_default();
                if held.is_conditional {
                    let problem = format!(
                        "{} of `{}` on {scope} has a condition, which would be dropped",
                        held.role,
                        found.name()
                    );
                    self.refuse(
                        wanted,
                        problem,
                        "leave its role assignments to others, with `grants: true` under `existing`",
                    );
                }
                pins.push(json!({"name": held.name, "role": assignment.role.to_string(), "scope": scope}));
            }
        }
        pins
    }

    /// Those of the assignments `inside` the scope of `assignment` that do its work. If narrower ones do, they stay so.
    fn meeting(
        &self,
        wanted: &azure_side::IntendedIdentity,
        assignment: &azure_side::IntendedAssignment,
        inside: Vec<&'a RoleAssignment>,
    ) -> Vec<&'a RoleAssignment> {
        let need = needs::of_assignment(self.intent, wanted.component, assignment);
        let Some(need) = need.filter(|need| !need.scope.is_of_type(ResourceId::VAULT)) else {
            // Of several that may be the DNS zone's, none is guessed.
            return if inside.len() == 1 { inside } else { Vec::new() };
        };
        match inside.iter().find(|held| held.scope.as_ref() == Some(&need.scope)) {
            Some(exact) => vec![exact],
            None if matches!(access::evaluate(&need, &inside, self.inventory), Access::Granted) => inside,
            None => Vec::new(),
        }
    }

    fn refuse(&mut self, wanted: &azure_side::IntendedIdentity, problem: String, fix: &str) {
        let location =
            wanted.client_id.as_ref().filter(|id| !id.is_missing()).map_or(wanted.name.location(), |id| id.location());
        self.report.add(location.finding(&NOT_ADOPTED, problem, fix));
    }
}

/// Lists what the output creates, and refuses an assignment whose GUID is another's.
fn report_what_is_new(intent: &Intent, inventory: &Inventory, report: &mut Report) {
    let mut new = Vec::new();
    for identity in intent.azure_side().identities {
        let (label, adopted) = (&identity.label, intent.adopted(&identity.label));
        let guids: HashSet<&str> = adopted.iter().flat_map(|it| &it.role_assignments).map(|it| &*it.name).collect();
        let assignments = identity.assignments.iter().filter(|_| !identity.existing.grants);
        let assignments = assignments.filter_map(|it| Some((it.name.known()?, &it.role, it.scope.known()?)));
        for (guid, role, scope) in assignments.filter(|(guid, ..)| !guids.contains(guid.as_str())) {
            if let Some(id) = inventory.assignment_named(guid).and_then(RoleAssignment::id) {
                let problem = format!("the GUID for {role} of {label} is that of another role assignment");
                let fix = format!("if its principal is gone, delete {id}");
                report.add(intent.name.location().finding(&NOT_ADOPTED, problem, fix));
            }
            new.extend(adopted.map(|_| format!("{label}: {role} on {scope}")));
        }
        let Some(adopted) = adopted else {
            new.extend((!identity.existing.identity).then(|| format!("{label}: the identity, and all that it needs")));
            continue;
        };
        let credentials = identity.credentials.iter().filter(|_| !identity.existing.credentials);
        let credentials = credentials.filter(|it| !adopted.federated_credentials.contains_key(&it.subject));
        new.extend(credentials.map(|it| format!("{label}: a federated credential for {}", it.subject)));
    }
    if !new.is_empty() {
        let problem = "Azure lacks some of what the cluster needs, so that is not adopted";
        let finding = intent.name.location().finding(&NOT_ADOPTED, problem, "").with_severity(Severity::Info);
        report.add(finding.with_detail("new", new.join("\n")));
    }
}
