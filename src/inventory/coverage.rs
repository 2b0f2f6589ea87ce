//! Where an inventory is complete. Only there is a resource that it lacks missing; elsewhere it is not verified.

use std::collections::HashMap;

use serde::Deserialize;

use crate::azure::ArmId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Listed {
    Identities,
    Credentials,
    #[serde(rename = "grants")]
    Assignments,
}

/// A dump that holds every resource of one kind at a scope and below.
#[derive(Clone, Debug)]
pub struct Listing {
    pub file: String,
    /// Terraform's state and ASO's objects hold what that tool manages, and nothing that others made.
    pub is_of_one_tool: bool,
}

#[derive(Debug, Default)]
pub struct Coverage {
    by_scope: HashMap<(Listed, ArmId), Listing>,
    /// Lists of one principal's role assignments, by principal and subscription.
    by_principal: HashMap<(String, ArmId), Listing>,
}

impl Coverage {
    /// The listing that would hold a resource of this kind at `place`. Azure's own is preferred.
    pub fn of(&self, kind: Listed, place: &ArmId) -> Option<&Listing> {
        let listings = place.ancestors().filter_map(|scope| self.by_scope.get(&(kind, scope)));
        listings.min_by_key(|listing| listing.is_of_one_tool)
    }

    /// The listing that would hold a role assignment to this principal at `scope`.
    pub fn of_assignments(&self, principal_id: &str, scope: &ArmId) -> Option<&Listing> {
        let own = scope.ancestors().find_map(|above| self.by_principal.get(&(principal_id.to_lowercase(), above)));
        own.or_else(|| self.of(Listed::Assignments, scope))
    }

    pub(super) fn add(&mut self, kind: Listed, scope: ArmId, listing: &Listing) {
        let known = self.by_scope.entry((kind, scope)).or_insert_with(|| listing.clone());
        if known.is_of_one_tool && !listing.is_of_one_tool {
            *known = listing.clone();
        }
    }

    pub(super) fn add_principal(&mut self, principal_id: &str, subscription: ArmId, listing: &Listing) {
        self.by_principal.insert((principal_id.to_lowercase(), subscription), listing.clone());
    }
}
