//! What exists on the Azure side, in one type, whichever tool reported it.
//!
//! [`read`] fills an [`Inventory`] from dumps, and [`compare`] checks its federated credentials and role assignments.
//! An inventory is seldom all of Azure, so its [`Coverage`] says where an absence means something.

pub mod aro;
pub mod aso;
pub mod audit;
pub mod compare;
mod coverage;
pub mod dependencies;
mod issuers;
mod outputs;
pub mod read;
mod resources;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use coverage::{Coverage, Listed, Listing};
pub use issuers::{Issuers, Site};
pub use outputs::Outputs;
pub use resources::{
    AccessPolicy, FederatedCredential, Identity, Permission, Role, RoleAssignment, RoleDefinition, Subnet, Vault,
};

use crate::azure::{ArmId, ResourceId};
use crate::intent::azure_side;

/// Names and GUIDs are indexed in lower case, since Azure compares them without case.
#[derive(Debug, Default)]
pub struct Inventory {
    pub coverage: Coverage,
    pub issuers: Issuers,
    pub outputs: Outputs,
    /// The files that give client IDs without their identities, which is enough only for `import-ids`.
    pub files_of_bare_ids: BTreeSet<String>,
    /// Resources of which two dumps say different things. Both versions are kept.
    pub conflicts: Vec<ArmId>,
    identities: Vec<Identity>,
    identities_by_client_id: HashMap<String, usize>,
    identities_by_principal_id: HashMap<String, usize>,
    identities_by_name: HashMap<String, Vec<usize>>,
    credentials_by_identity: HashMap<ArmId, Vec<FederatedCredential>>,
    assignments: Vec<RoleAssignment>,
    assignments_by_name: HashMap<String, usize>,
    /// By principal and resource group. `None` holds the role assignments above any group.
    assignments_by_principal: HashMap<(String, Option<ArmId>), Vec<usize>>,
    assignments_by_assignee: HashMap<String, Vec<usize>>,
    assignments_by_scope: HashMap<ArmId, Vec<usize>>,
    role_definitions: HashMap<String, RoleDefinition>,
    vaults: HashMap<String, Vault>,
    /// Of every vault that is dumped, or that a role assignment's scope names.
    vault_ids: HashMap<String, ArmId>,
    subnets: HashMap<ArmId, Subnet>,
}

impl Inventory {
    pub fn identities(&self) -> &[Identity] {
        &self.identities
    }

    pub fn identity_by_client_id(&self, client_id: &str) -> Option<&Identity> {
        self.identities_by_client_id.get(&client_id.to_lowercase()).map(|&index| &self.identities[index])
    }

    pub fn identity_by_principal_id(&self, principal_id: &str) -> Option<&Identity> {
        self.identities_by_principal_id.get(&principal_id.to_lowercase()).map(|&index| &self.identities[index])
    }

    /// A name is unique only within its resource group.
    pub fn identities_named(&self, name: &str) -> impl Iterator<Item = &Identity> + use<'_> {
        let indexes = self.identities_by_name.get(&name.to_lowercase());
        indexes.into_iter().flatten().map(|&index| &self.identities[index])
    }

    /// The identity of this name in `group`. Without a group, the only one of this name.
    pub fn identity_called(&self, name: &str, group: Option<&ArmId>) -> Option<&Identity> {
        let mut namesakes = self.identities_named(name).filter(|it| group.is_none_or(|group| group.contains(&it.id)));
        namesakes.next().filter(|_| namesakes.next().is_none())
    }

    /// The identity with the client ID of `wanted`, or else with its name.
    pub fn identity_for(&self, wanted: &azure_side::IntendedIdentity) -> Option<&Identity> {
        let group = wanted.group.known().and_then(|group| ArmId::parse(group));
        let by_client_id = wanted.real_client_id().and_then(|id| self.identity_by_client_id(id));
        by_client_id.or_else(|| self.identity_called(wanted.name.known()?, group.as_ref()))
    }

    /// Whether `identity` has any of the federated credentials of `wanted`.
    pub fn trusts_any(&self, identity: &Identity, wanted: &azure_side::IntendedIdentity) -> bool {
        self.credentials_of(identity).iter().any(|held| wanted.credentials.iter().any(|it| held.is_for(it)))
    }

    pub fn assignments_of(&self, identity: &Identity) -> impl Iterator<Item = &RoleAssignment> + use<'_> {
        identity.principal_id.as_deref().map(|id| self.assignments_to(id)).into_iter().flatten()
    }

    pub fn credentials_of(&self, identity: &Identity) -> &[FederatedCredential] {
        self.credentials_by_identity.get(&identity.id).map_or(&[], Vec::as_slice)
    }

    /// The principal's role assignments that may bear on `scope`: those in its resource group, and those above any
    /// group.
    pub fn assignments_near(&self, principal_id: &str, scope: &ArmId) -> Vec<&RoleAssignment> {
        let groups = scope.group_scope().map(Some).into_iter().chain([None]);
        let indexes =
            groups.filter_map(|group| self.assignments_by_principal.get(&(principal_id.to_lowercase(), group)));
        indexes.flatten().map(|&index| &self.assignments[index]).collect()
    }

    /// The principal's role assignments at any scope.
    pub fn assignments_to(&self, principal_id: &str) -> impl Iterator<Item = &RoleAssignment> + use<'_> {
        let indexes = self.assignments_by_assignee.get(&principal_id.to_lowercase());
        indexes.into_iter().flatten().map(|&index| &self.assignments[index])
    }

    /// Every principal's role assignments at exactly this scope.
    pub fn assignments_at(&self, scope: &ArmId) -> impl Iterator<Item = &RoleAssignment> + use<'_> {
        self.assignments_by_scope.get(scope).into_iter().flatten().map(|&index| &self.assignments[index])
    }

    /// The assignment with this GUID.
    pub fn assignment_named(&self, name: &str) -> Option<&RoleAssignment> {
        self.assignments_by_name.get(&name.to_lowercase()).map(|&index| &self.assignments[index])
    }

    pub fn role_definition(&self, guid: &str) -> Option<&RoleDefinition> {
        self.role_definitions.get(&guid.to_lowercase())
    }

    pub fn definition_of(&self, role: &Role) -> Option<&RoleDefinition> {
        self.role_definition(role.guid.as_deref()?)
    }

    /// In the order of their names.
    pub fn vaults(&self) -> Vec<(&ArmId, &Vault)> {
        let by_name: BTreeMap<_, _> = self.vaults.iter().collect();
        by_name.into_iter().filter_map(|(name, vault)| Some((self.vault_ids.get(name)?, vault))).collect()
    }

    /// A vault's name is unique in its cloud.
    pub fn vault(&self, name: &str) -> Option<&Vault> {
        self.vaults.get(&name.to_lowercase())
    }

    pub fn vault_id(&self, name: &str) -> Option<&ArmId> {
        self.vault_ids.get(&name.to_lowercase())
    }

    fn add_identity(&mut self, identity: Identity) {
        if self.identity_by_client_id(&identity.client_id).is_some() {
            return;
        }
        if self.identities_named(identity.name()).any(|known| known.id == identity.id) {
            self.conflicts.push(identity.id.clone());
        }
        let index = self.identities.len();
        self.identities_by_client_id.insert(identity.client_id.to_lowercase(), index);
        self.identities_by_principal_id.extend(identity.principal_id.as_ref().map(|id| (id.to_lowercase(), index)));
        self.identities_by_name.entry(identity.name().to_lowercase()).or_default().push(index);
        self.identities.push(identity);
    }

    fn add_credential(&mut self, identity: ArmId, credential: FederatedCredential) {
        /// Azure's limit is 20. A longer list is no real one, and is not searched.
        const MAX_COMPARED: usize = 100;
        let known = self.credentials_by_identity.entry(identity.clone()).or_default();
        match known.iter().take(MAX_COMPARED).find(|known| known.name.eq_ignore_ascii_case(&credential.name)) {
            Some(namesake) if *namesake == credential => return,
            Some(_) => self.conflicts.push(identity),
            None => {}
        }
        known.push(credential);
    }

    fn add_assignment(&mut self, assignment: RoleAssignment) {
        let Some(scope) = assignment.scope.clone() else { return };
        let namesake = assignment.name.as_deref().and_then(|name| self.assignment_named(name));
        match namesake {
            Some(known) if known.is_same_as(&assignment) => return,
            Some(known) if known.scope == assignment.scope => self.conflicts.extend(assignment.id()),
            _ => {}
        }
        let index = self.assignments.len();
        self.assignments_by_name.extend(assignment.name.as_ref().map(|name| (name.to_lowercase(), index)));
        let principal_in_group = (assignment.principal_id.to_lowercase(), scope.group_scope());
        self.assignments_by_principal.entry(principal_in_group).or_default().push(index);
        if let Some(vault) = scope.enclosing(ResourceId::VAULT) {
            self.vault_ids.entry(vault.name().unwrap_or_default().to_lowercase()).or_insert(vault);
        }
        self.assignments_by_assignee.entry(assignment.principal_id.to_lowercase()).or_default().push(index);
        self.assignments_by_scope.entry(scope).or_default().push(index);
        self.assignments.push(assignment);
    }

    fn add_role_definition(&mut self, definition: RoleDefinition) {
        self.role_definitions.insert(definition.guid.to_lowercase(), definition);
    }

    /// Terraform keeps a vault and its policies as several resources, so what is known of one adds up.
    fn add_vault(&mut self, id: ArmId, vault: Vault) {
        let name = id.name().unwrap_or_default().to_lowercase();
        let known = self.vaults.entry(name.clone()).or_default();
        if known.uses_roles.zip(vault.uses_roles).is_some_and(|(before, now)| before != now) {
            self.conflicts.push(id.clone());
        }
        known.uses_roles = known.uses_roles.or(vault.uses_roles);
        known.tenant = known.tenant.take().or(vault.tenant);
        known.policies.extend(vault.policies);
        self.vault_ids.insert(name, id);
    }
}
