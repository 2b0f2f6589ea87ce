//! What an identity may do: its role assignments, and the access policies of vaults.

use std::collections::{HashMap, HashSet};

use super::{Access, Auditor, Entry, Status, User, WantedAssignment};
use crate::azure::{ArmId, ResourceId, roles};
use crate::cluster::components::Scope;
use crate::intent::azure_side::Holder;
use crate::inventory::compare::access::{self, Need};
use crate::inventory::compare::needs::{self, VaultNeed};
use crate::inventory::compare::{is_within, matches};
use crate::inventory::{Identity, Inventory, Role, RoleAssignment};

/// By principal ID, in lower case: each vault that heeds a policy for it, with the permissions.
pub(super) type Policies<'a> = HashMap<String, Vec<(&'a ArmId, Vec<String>)>>;

pub(super) fn policies_by_principal(inventory: &Inventory) -> Policies<'_> {
    let mut policies = Policies::new();
    for (id, vault) in inventory.vaults().into_iter().filter(|(_, vault)| vault.uses_roles != Some(true)) {
        for policy in &vault.policies {
            let keys = policy.key_permissions.iter().map(|it| format!("keys/{it}").to_lowercase());
            let secrets = policy.secret_permissions.iter().map(|it| format!("secrets/{it}").to_lowercase());
            policies.entry(policy.principal_id.to_lowercase()).or_default().push((id, keys.chain(secrets).collect()));
        }
    }
    policies
}

/// What all users of one identity need.
#[derive(Default)]
struct Wanted {
    /// Each with the GUID that `iam` gives it, and whether its absence matters.
    needs: Vec<(Need, Option<String>, bool)>,
    /// Places in `needs`, by resource group. A shared identity has thousands.
    by_group: HashMap<Option<ArmId>, Vec<usize>>,
    /// Each role whose scope the manifests do not settle, with that scope in words.
    open: Vec<(Role, &'static str)>,
    /// The names of the managed resource groups, in lower case. `None` for one that the manifests do not give.
    groups_of_service: HashSet<Option<String>>,
}

impl Wanted {
    fn add(&mut self, need: Need, name: Option<String>, is_used: bool) {
        let in_group = self.by_group.entry(need.scope.group_scope()).or_default();
        if !in_group
            .iter()
            .any(|&index| self.needs[index].0.scope == need.scope && self.needs[index].0.role.is(&need.role))
        {
            in_group.push(self.needs.len());
            self.needs.push((need, name, is_used));
        }
    }

    fn add_vault(&mut self, need: &VaultNeed, name: Option<String>, inventory: &Inventory) {
        match inventory.vault_id(&need.vault).or(need.id.as_ref()) {
            Some(id) => self.add(need.at(id), name.filter(|_| need.id.as_ref() == Some(id)), true),
            None => self.add_open(need.role.clone(), VAULT),
        }
    }

    fn add_open(&mut self, role: Role, scope: &'static str) {
        if !self.open.iter().any(|(known, words)| known.is(&role) && *words == scope) {
            self.open.push((role, scope));
        }
    }

    fn add_user(&mut self, user: &User<'_>, inventory: &Inventory) {
        let (intent, intended) = (user.intent, &user.intended);
        self.groups_of_service.extend(user.group_of_service());
        if let Some(need) = needs::of_secrets(intent).filter(|_| intended.holder == Holder::CsiDriver) {
            self.add_vault(&need, None, inventory);
        }
        for assignment in &intended.assignments {
            let name = assignment.name.known().cloned();
            if assignment.purpose == Some(Scope::Vault) {
                let vaults = needs::of_kms(intent, assignment);
                vaults.iter().for_each(|need| self.add_vault(need, name.clone(), inventory));
                if vaults.is_empty() {
                    self.add_open((&assignment.role).into(), Scope::Vault.described());
                }
            } else if let Some(need) = needs::of_assignment(intent, intended.component, assignment) {
                let blobs = needs::of_blobs(intended.component.map(|it| it.id), &need);
                let is_part_of_role = need.role.has_guid(roles::IMAGE_REGISTRY.id);
                match VaultNeed::of(&need) {
                    Some(vault) => self.add_vault(&vault, name, inventory),
                    None => self.add(need, name, intended.is_used),
                }
                blobs.into_iter().for_each(|need| self.add(need, None, intended.is_used && !is_part_of_role));
            } else {
                self.add_open((&assignment.role).into(), assignment.purpose.map_or(UNSETTLED, Scope::described));
            }
        }
    }

    /// The needs whose scope is `scope`, or holds it.
    fn around<'w>(&'w self, scope: &'w ArmId) -> impl Iterator<Item = &'w Need> {
        let groups = scope.group_scope().map(Some).into_iter().chain([None]);
        let needs = groups.filter_map(|group| self.by_group.get(&group)).flatten().map(|&index| &self.needs[index].0);
        needs.filter(move |need| need.scope.contains(scope))
    }
}

const ATTACHED: [&str; 3] =
    ["Microsoft.Network/routeTables", "Microsoft.Network/natGateways", "Microsoft.Compute/diskEncryptionSets"];
const VAULT: &str = "a vault that is not in the dumps";
const UNSETTLED: &str = "a scope that the manifests leave open";

impl<'a> Auditor<'_, 'a> {
    pub(super) fn roles(&self, actual: Option<&'a Identity>, users: &[User<'a>]) -> Vec<Entry<'a>> {
        let mut wanted = Wanted::default();
        users.iter().for_each(|user| wanted.add_user(user, self.inventory));
        for need in self.workloads_of(actual).iter().filter_map(|workload| workload.vault.as_ref()) {
            wanted.add_vault(need, None, self.inventory);
        }
        let principal = actual.and_then(|identity| identity.principal_id.as_deref()).unwrap_or_default();
        let is_shared = users.iter().any(|user| user.intended.holder == Holder::CsiDriver);
        let extra = if is_shared { Status::Unexplained("needed by the management cluster") } else { Status::Extra };

        let mut entries = Vec::new();
        for assignment in actual.into_iter().flat_map(|identity| self.inventory.assignments_of(identity)) {
            let Some(scope) = &assignment.scope else { continue };
            let status = self.explanation(assignment, scope, principal, &wanted).unwrap_or(extra);
            let is_accepted = actual.is_some_and(|identity| self.accepts_role(identity, Some(&assignment.role), scope));
            entries.push(Entry { access: Access::Assignment(assignment), status: status.accepted_if(is_accepted) });
        }
        let policies = self.policies.get(&principal.to_lowercase()).filter(|_| !principal.is_empty());
        for (vault, permissions) in policies.into_iter().flatten() {
            let status = if wanted.around(vault).any(|need| need.scope == **vault) { Status::Intended } else { extra };
            let is_accepted = actual.is_some_and(|identity| self.accepts_role(identity, None, vault));
            let access = Access::Policy(vault, permissions.clone());
            entries.push(Entry { access, status: status.accepted_if(is_accepted) });
        }
        let leaves_assignments_to_others = users.iter().any(|user| user.intended.existing.grants);
        for (need, name, _) in wanted.needs.iter().filter(|(.., is_used)| *is_used) {
            let has_policy = policies.into_iter().flatten().any(|(vault, _)| need.scope == **vault);
            let status = self.absence(need, principal, leaves_assignments_to_others).filter(|_| !has_policy);
            let wanted =
                WantedAssignment { role: need.role.clone(), scope: Ok(need.scope.clone()), name: name.clone() };
            entries.extend(status.map(|status| Entry { access: Access::WantedAssignment(wanted), status }));
        }
        entries.extend(wanted.open.into_iter().map(|(role, scope)| Entry {
            access: Access::WantedAssignment(WantedAssignment { role, scope: Err(scope.into()), name: None }),
            status: Status::NotVerified,
        }));
        entries
    }

    /// Why the identity has `assignment`, if anything says why.
    fn explanation(
        &self,
        assignment: &RoleAssignment,
        scope: &ArmId,
        principal: &str,
        wanted: &Wanted,
    ) -> Option<Status> {
        if wanted.around(scope).any(|need| is_within(&assignment.role, &need.role, self.inventory)) {
            return Some(Status::Intended);
        }
        if wanted.groups_of_service.contains(&Some(scope.group()?.to_lowercase())) {
            return Some(Status::Service);
        }
        let is_far_reaching =
            [roles::OWNER.id, roles::CONTRIBUTOR.id].iter().any(|guid| assignment.role.has_guid(guid));
        if ATTACHED.iter().any(|kind| scope.is_of_type(kind)) && !is_far_reaching {
            return Some(Status::Unexplained(
                "needed for what is attached to a subnet or a disk, which the manifests need not show",
            ));
        }
        if wanted.groups_of_service.contains(&None) && !is_far_reaching {
            return Some(Status::Unexplained(
                "the service's own, in a managed resource group that the cluster does not name",
            ));
        }
        let may_be_open = |(role, words): &&(Role, &str)| {
            let is_vault = *words == Scope::Vault.described();
            role.is(&assignment.role) && *words != VAULT && (!is_vault || scope.enclosing(ResourceId::VAULT).is_some())
        };
        if let Some((_, words)) = wanted.open.iter().find(may_be_open) {
            return Some(Status::Unexplained(match *words == Scope::DnsZone.described() {
                true => "for the DNS zone, whose group only `dnsZoneResourceGroup` of an AzureIAMConfig names",
                false => "for a scope that the manifests leave open",
            }));
        }
        let is_defined = assignment.role.has_known_name() || self.inventory.definition_of(&assignment.role).is_some();
        let stands_in =
            |need: &Need| !self.inventory.assignments_near(principal, scope).iter().any(|it| it.role.is(&need.role));
        (!is_defined && wanted.around(scope).any(stands_in)).then_some(Status::Unexplained(
            "a custom role in place of the intended one, which `roles` of an AzureIAMConfig names",
        ))
    }

    /// `None` if assignments that are no wider than `need` meet it.
    fn absence(&self, need: &Need, principal: &str, is_left_to_others: bool) -> Option<Status> {
        if principal.is_empty() {
            return Some(Status::NotVerified);
        }
        let held = self.inventory.assignments_near(principal, &need.scope);
        let is_no_wider = |assignment: &&RoleAssignment| {
            let is_inside = assignment.scope.as_ref().is_some_and(|scope| need.scope.contains(scope));
            is_inside && is_within(&assignment.role, &need.role, self.inventory)
        };
        let exact: Vec<_> = held.iter().copied().filter(is_no_wider).collect();
        if matches!(access::evaluate(need, &exact, self.inventory), access::Access::Granted) {
            return None;
        }
        let listing = self.inventory.coverage.of_assignments(principal, &need.scope);
        Some(match access::evaluate(need, &held, self.inventory) {
            access::Access::Granted => Status::Covered,
            access::Access::Lacking(_) if listing.is_some_and(|it| !(it.is_of_one_tool && is_left_to_others)) => {
                Status::Missing
            }
            _ => Status::NotVerified,
        })
    }

    /// `role` is `None` for an access policy.
    fn accepts_role(&self, identity: &Identity, role: Option<&Role>, scope: &ArmId) -> bool {
        let is_for = |pattern: &str| matches(pattern, identity.name());
        let is_at = |pattern: &str| matches(pattern.trim_end_matches('/'), scope.to_string().trim_end_matches('/'));
        let is_in = |pattern: &str| matches(pattern, scope.name().unwrap_or_default());
        self.fleet.accepted.iter().any(|accepted| match role {
            Some(role) => (accepted.role_assignments.iter())
                .any(|it| role.is(&(&it.role).into()) && is_for(&it.identity) && is_at(&it.scope)),
            None => accepted.access_policies.iter().any(|it| is_for(&it.identity) && is_in(&it.vault)),
        })
    }
}
