//! Actual access beside intended access, for a whole fleet. `verify` warns of the excess, and `explain` prints it all.
//!
//! An identity may serve several clusters, so what is intended for it is the sum of what they all need.

mod credentials;
mod leftovers;
mod roles;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::compare::needs::VaultNeed;
use super::{FederatedCredential, Identity, Inventory, Listed, Role, RoleAssignment};
use crate::azure::ArmId;
use crate::cluster::aro::Plane;
use crate::config::accepted::AcceptedAccess;
use crate::intent::Intent;
use crate::intent::azure_side::{self, Holder};
use crate::krm::parallel;

/// All that the manifests say about who may do what.
pub struct Fleet<'a> {
    pub clusters: Vec<&'a Intent>,
    pub workloads: Vec<Workload>,
    pub accepted: Vec<&'a AcceptedAccess>,
    /// False if an environment was not built, and so may hold more clusters.
    pub is_complete: bool,
}

/// A service account of the manifests that signs in with a client ID.
pub struct Workload {
    pub client_id: String,
    /// With `*` for what the manifests leave open.
    pub subject: String,
    pub vault: Option<VaultNeed>,
}

/// One identity that a cluster needs.
#[derive(Clone)]
pub struct User<'a> {
    pub intent: &'a Intent,
    pub intended: azure_side::IntendedIdentity,
}

pub struct Audited<'a> {
    /// `None` if it is not in the dumps.
    pub actual: Option<&'a Identity>,
    /// Empty for an identity that is left over.
    pub users: Vec<User<'a>>,
    pub status: Status,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub access: Access<'a>,
    pub status: Status,
}

pub enum Access<'a> {
    Credential(&'a FederatedCredential),
    Assignment(&'a RoleAssignment),
    /// An access policy of this vault, with permissions such as `keys/decrypt`.
    Policy(&'a ArmId, Vec<String>),
    /// Whatever the identity has of a kind that the dumps do not list.
    Unlisted(Listed),
    /// Intended, and not in the dumps.
    WantedCredential(azure_side::IntendedCredential),
    WantedAssignment(WantedAssignment),
}

pub struct WantedAssignment {
    pub role: Role,
    /// In words, if the manifests do not settle it.
    pub scope: Result<ArmId, String>,
    /// The GUID that `iam` gives it.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It exists, and is intended.
    Intended,
    /// It is intended, and complete dumps lack it.
    Missing,
    /// It is intended, and the dumps do not tell whether it exists.
    NotVerified,
    /// It is intended, and a wider assignment takes its place.
    Covered,
    /// It was meant as an intended one, and has a wrong value.
    Faulty,
    /// It exists, and is not intended.
    Extra,
    /// It is extra, unless this explains it. Completes "it may be ...".
    Unexplained(&'static str),
    /// It is extra, and listed under `acceptedAccess`.
    Accepted,
    /// The ARO HCP service made it for itself.
    Service,
}

impl Status {
    pub fn is_excess(self) -> bool {
        matches!(self, Self::Extra | Self::Unexplained(_))
    }

    fn accepted_if(self, is_listed: bool) -> Self {
        if self.is_excess() && is_listed { Self::Accepted } else { self }
    }
}

/// The clusters' identities in their order, then those that are left over.
pub fn audit<'a>(fleet: &Fleet<'a>, inventory: &'a Inventory) -> Vec<Audited<'a>> {
    let mut workloads: HashMap<_, Vec<_>> = HashMap::new();
    for workload in &fleet.workloads {
        workloads.entry(workload.client_id.to_lowercase()).or_default().push(workload);
    }
    let auditor = Auditor { fleet, inventory, workloads, policies: roles::policies_by_principal(inventory) };
    let groups = auditor.users_by_identity();
    let mut audited = parallel::map(&groups, 64, |(actual, users)| auditor.identity(*actual, users.clone()));
    audited.extend(auditor.leftovers(&audited));
    audited
}

struct Auditor<'f, 'a> {
    fleet: &'f Fleet<'a>,
    inventory: &'a Inventory,
    /// By client ID, in lower case.
    workloads: HashMap<String, Vec<&'f Workload>>,
    policies: roles::Policies<'a>,
}

impl<'a> Auditor<'_, 'a> {
    fn users_by_identity(&self) -> Vec<(Option<&'a Identity>, Vec<User<'a>>)> {
        let sides = parallel::map(&self.fleet.clusters, 16, |intent| intent.azure_side().identities);
        let trusting = credentials::Trusting::index(self.inventory);
        let mut groups: IndexMap<Result<&str, usize>, (_, Vec<_>)> = IndexMap::new();
        for (&intent, identities) in self.fleet.clusters.iter().zip(sides) {
            for intended in identities {
                let named = self.inventory.identity_for(&intended);
                // With a wrong client ID in Git, the identity that was meant must not look as if nothing needed it.
                let mut found = Vec::from_iter(named);
                if !named.is_some_and(|it| self.inventory.trusts_any(it, &intended)) {
                    found.extend(trusting.candidates(&intended));
                }
                let user = User { intent, intended };
                if found.is_empty() && user.intended.is_used {
                    groups.insert(Err(groups.len()), (None, vec![user.clone()]));
                }
                let mut seen = HashSet::new();
                for identity in found.into_iter().filter(|it| seen.insert(&it.client_id)) {
                    groups.entry(Ok(&identity.client_id)).or_insert((Some(identity), Vec::new())).1.push(user.clone());
                }
            }
        }
        groups.into_values().collect()
    }

    fn identity(&self, actual: Option<&'a Identity>, users: Vec<User<'a>>) -> Audited<'a> {
        let mut entries = self.credentials(actual, &users);
        entries.extend(self.roles(actual, &users));
        entries.extend(actual.into_iter().flat_map(|identity| self.unlisted(identity)));
        let status = if actual.is_some() { Status::Intended } else { Status::NotVerified };
        Audited { actual, users, status, entries }
    }

    /// Terraform's state and ASO's objects lack what was made by hand, which is what an audit is after.
    fn unlisted(&self, identity: &Identity) -> Vec<Entry<'a>> {
        let coverage = &self.inventory.coverage;
        let subscription = identity.id.subscription_scope();
        let assignments = identity
            .principal_id
            .as_ref()
            .zip(subscription)
            .and_then(|(id, scope)| coverage.of_assignments(id, &scope));
        let listings =
            [(Listed::Credentials, coverage.of(Listed::Credentials, &identity.id)), (Listed::Assignments, assignments)];
        let unlisted = listings.into_iter().filter(|(_, listing)| listing.is_none_or(|it| it.is_of_one_tool));
        unlisted.map(|(kind, _)| Entry { access: Access::Unlisted(kind), status: Status::NotVerified }).collect()
    }

    fn workloads_of(&self, identity: Option<&Identity>) -> &[&Workload] {
        identity.and_then(|it| self.workloads.get(&it.client_id.to_lowercase())).map_or(&[], Vec::as_slice)
    }
}

/// What the ARO HCP service does by itself for an identity.
impl User<'_> {
    fn has_credentials_from_service(&self) -> bool {
        match self.intended.holder {
            Holder::Operator(operator) => operator.plane == Plane::Data,
            holder => holder == Holder::DataPlane,
        }
    }

    /// The name of the group in which it assigns roles. `Some(None)` if the manifests do not give that.
    fn group_of_service(&self) -> Option<Option<String>> {
        match (self.intended.holder, &self.intent.aro) {
            (Holder::Operator(_), Some(aro)) => {
                Some(aro.managed_group.as_ref().and_then(|it| Some(it.known()?.to_lowercase())))
            }
            (Holder::ControlPlane | Holder::DataPlane, _) => {
                Some(self.intent.account.resource_group.known().map(|it| it.to_lowercase()))
            }
            _ => None,
        }
    }
}
