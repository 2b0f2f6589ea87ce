//! Refusals by Resource Manager and by Storage.

use super::{Advice, COMPARE_AZURE, Case, compare_pod, named};
use crate::azure::{ArmId, ResourceId};
use crate::functions::verify::az;
use crate::functions::verify::azure::expected::Expected;
use crate::functions::verify::log::fleet::Clue;
use crate::inventory::compare::access::Need;
use crate::krm::shell;

/// By the service in a storage account's host name.
const STORAGE_ROLES: [(&str, &str); 5] = [
    ("blob", "Storage Blob Data Contributor"),
    ("dfs", "Storage Blob Data Contributor"),
    ("file", "Storage File Data Privileged Contributor"),
    ("queue", "Storage Queue Data Contributor"),
    ("table", "Storage Table Data Contributor"),
];

impl Case<'_> {
    pub(super) fn missing_role(&self) -> Option<Advice> {
        if self.intent().is_none() {
            return self.role_of_users_choice();
        }
        let scope = self.trace.incident.scope.as_ref();
        let covers = |(need, _): &&(Need, _)| scope.is_none_or(|scope| need.scope.contains(scope));
        let Some(identity) = self.identity() else {
            let needs = self.identities.iter().filter_map(|it| Some((it, &it.assignments.iter().find(covers)?.0)));
            let roles: Vec<_> = needs.map(|(it, need)| format!("{} for {}", need.role, it.holder)).collect();
            let query = format!("[?principalId=='{}'].[name, clientId]", self.logged.object_id.as_ref()?);
            let list = ["az", "identity", "list", "--subscription", self.subscription()?, "--query", &query];
            return Some(Advice::new(roles.join("; "), COMPARE_AZURE).followed_by(list));
        };
        let assignments: Vec<_> = identity.assignments.iter().filter(covers).collect();
        self.assignments(identity, &assignments).or_else(|| self.assignment_outside_git(identity))
    }

    /// The advice to make role assignments that Git gives, each with its GUID. `None` if there is none.
    pub(super) fn assignments(&self, identity: &Expected, assignments: &[&(Need, Option<String>)]) -> Option<Advice> {
        let target = if self.identity().is_some() { self.target() } else { self.target_of(identity) };
        let described: Vec<_> =
            assignments.iter().map(|(need, _)| format!("{} on {}", need.role, need.scope)).collect();
        let create = |(need, name): &&(Need, Option<String>)| {
            Some(az::create_assignment(target?, &need.role, &need.scope, name.as_deref()))
        };
        let advice = Advice::new(format!("{} for {}", described.join(" and "), named(identity)), "assign it");
        (!assignments.is_empty()).then(|| advice.fixed_by(assignments.iter().filter_map(create)))
    }

    /// Git does not say which roles a workload needs.
    fn role_of_users_choice(&self) -> Option<Advice> {
        let (scope, action) = (self.trace.incident.scope.as_ref()?, self.logged.action.as_ref()?);
        let expected = format!("a role for {} that allows `{action}` on {scope}", self.caller());
        let create = self.target().map(|target| az::assign(target, az::ANY_ROLE, &shell::quote(&scope.to_string())));
        Some(Advice::new(expected, "set ROLE to such a role, and assign it").fixed_by(create))
    }

    /// Such as a DNS zone that no config names, or a NodePool's own subnet.
    fn assignment_outside_git(&self, identity: &Expected) -> Option<Advice> {
        let (scope, (usual, _)) = (self.trace.incident.scope.as_ref()?, identity.assignments.first()?);
        let expected = format!("a role for {} that allows the action on {scope}", named(identity));
        let Some(group) = scope.group_scope() else {
            return Some(Advice::new(expected, "Git gives it no role so high: allow that one action, if it is meant"));
        };
        let users = self.fleet.with(&Clue::Group(group));
        if let Some(&other) = users.first().filter(|_| !users.iter().any(|index| self.trace.members.contains(index))) {
            let (other, compare) = (self.fleet.members[other].name(), compare_pod(self.member));
            let fix = format!("that is a resource group of {other}, whose pod may have this client ID: {compare}");
            return Some(Advice::new(format!("no call of {} there", named(identity)), fix));
        }
        let create = self.target().map(|target| az::create_assignment(target, &usual.role, scope, None));
        let fix = "Git gives it no role there: assign one, if it is meant to use that resource";
        Some(Advice::new(expected, fix).fixed_by(create))
    }

    pub(super) fn principal(&self) -> Option<Advice> {
        let client_id = self.trace.client_id.as_ref()?;
        let dumped = self.inventory.and_then(|inventory| inventory.identity_by_client_id(client_id));
        let query = format!("[?clientId=='{client_id}'].principalId");
        let subscription = self.subscription().into_iter().flat_map(|id| ["--subscription", id]);
        let look_up = ["az", "identity", "list", "--query", &query, "--output", "tsv"].into_iter().chain(subscription);
        let advice = match dumped.and_then(|identity| identity.principal_id.as_ref()) {
            Some(id) => Advice::new(format!("the principal ID {id}"), "assign the role to that, not to the client ID"),
            None => {
                Advice::new("a principal ID", "assign the role to the identity's principal ID, not to its client ID")
                    .followed_by(look_up)
            }
        };
        let cause = self.identity().map(|it| format!("{client_id} is the client ID of {}", it.described));
        Some(Advice { cause, ..advice })
    }

    pub(super) fn policy(&self) -> Option<Advice> {
        let id = self.logged.policy.as_ref()?;
        let (scope, _) = id.rsplit_once("/providers/")?;
        let show = ["az", "policy", "assignment", "show", "--name", ResourceId::last_segment(id), "--scope", scope];
        let fix = "make the resource comply, or ask the policy's owner for an exemption";
        ArmId::parse_rooted(scope)?;
        Some(Advice::new("a resource that the policy assignment allows", fix).followed_by(show))
    }

    pub(super) fn storage_role(&self) -> Option<Advice> {
        if self.intent().is_some() {
            return self.missing_role();
        }
        let (account, service) = self.logged.storage.as_ref()?;
        let (_, role) = STORAGE_ROLES.iter().find(|(own, _)| own == service)?;
        let show = ["az", "storage", "account", "show", "--name", account, "--query", "id", "--output", "tsv"];
        let scope = format!("\"$({})\"", shell::command(show));
        let create = self.target().map(|target| az::assign(target, &shell::quote(role), &scope));
        let expected = format!("{role} on the storage account `{account}` for {}", self.caller());
        Some(Advice::new(expected, "assign it, or its Reader if the program only reads").fixed_by(create))
    }

    pub(super) fn storage_network(&self) -> Option<Advice> {
        let (account, _) = self.logged.storage.as_ref()?;
        let show =
            ["az", "storage", "account", "show", "--name", account, "--query", "[publicNetworkAccess, networkRuleSet]"];
        let expected = format!("a route from the cluster that the storage account `{account}` admits");
        Some(
            Advice::new(expected, "admit the caller's subnet, or use the account's private endpoint").followed_by(show),
        )
    }
}
