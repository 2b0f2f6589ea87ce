//! What a list is a list of. az does not say, so the narrowest command that could have printed it is assumed.

use std::collections::HashSet;

use super::Resource;
use crate::azure::ArmId;
use crate::inventory::{Coverage, Listed, Listing, RoleAssignment};

/// The lists of one file.
#[derive(Default)]
pub(super) struct Lists {
    /// The entries of the list that is being read, page by page.
    open: Entries,
    complete: Vec<Entries>,
}

#[derive(Default)]
struct Entries {
    identity_groups: HashSet<ArmId>,
    credential_owners: HashSet<ArmId>,
    principals: HashSet<String>,
    assignment_groups: HashSet<ArmId>,
    assignment_subscriptions: HashSet<ArmId>,
    count: usize,
}

impl Lists {
    pub fn add(&mut self, page: &[Resource], has_more_pages: bool) {
        self.open.add(page);
        if !has_more_pages {
            self.complete.push(std::mem::take(&mut self.open));
        }
    }

    pub fn cover(&self, listing: &Listing, coverage: &mut Coverage) {
        // In a loop over identities, an empty list stands for one that has no credential, and does not say which.
        let has_empty_list = self.complete.iter().any(|list| list.count == 0);
        for list in &self.complete {
            list.cover_identities(listing, coverage);
            // az lists one identity's credentials at a time, so a list with those of several was put together.
            list.cover_credentials(has_empty_list || list.credential_owners.len() > 1, listing, coverage);
            list.cover_assignments(listing, coverage);
        }
    }
}

/// What Terraform or ASO manages is all that it has to say of the groups and subscriptions that it touches.
pub(super) fn cover_managed(resources: &[Resource], listing: &Listing, coverage: &mut Coverage) {
    let mut entries = Entries::default();
    entries.add(resources);
    entries.cover_identities(listing, coverage);
    entries.cover_credentials(true, listing, coverage);
    for subscription in entries.assignment_subscriptions {
        coverage.add(Listed::Assignments, subscription, listing);
    }
}

impl Entries {
    fn add(&mut self, resources: &[Resource]) {
        self.count += resources.len();
        for resource in resources {
            match resource {
                Resource::Identity(identity) => self.identity_groups.extend(identity.id.group_scope()),
                Resource::Credential(identity, _) => self.credential_owners.extend([identity.clone()]),
                Resource::Assignment(RoleAssignment { principal_id, scope: Some(scope), .. }) => {
                    self.principals.insert(principal_id.to_lowercase());
                    self.assignment_groups.extend(scope.group_scope());
                    self.assignment_subscriptions.extend(scope.subscription_scope());
                }
                _ => {}
            }
        }
    }

    /// A list of several groups is a subscription's.
    fn cover_identities(&self, listing: &Listing, coverage: &mut Coverage) {
        let is_of_subscription = self.identity_groups.len() > 1 && !listing.is_of_one_tool;
        for group in &self.identity_groups {
            let scope = group.subscription_scope().filter(|_| is_of_subscription).unwrap_or_else(|| group.clone());
            coverage.add(Listed::Identities, scope, listing);
        }
    }

    fn cover_credentials(&self, is_of_whole_groups: bool, listing: &Listing, coverage: &mut Coverage) {
        for identity in &self.credential_owners {
            let scope = identity.group_scope().filter(|_| is_of_whole_groups).unwrap_or_else(|| identity.clone());
            coverage.add(Listed::Credentials, scope, listing);
        }
    }

    /// `az role assignment list` shows one group with `--resource-group`, one principal with `--assignee`, and
    /// without `--all` nothing below the subscription.
    fn cover_assignments(&self, listing: &Listing, coverage: &mut Coverage) {
        let only_principal = self.principals.iter().next().filter(|_| self.principals.len() == 1);
        match (self.assignment_groups.len(), only_principal) {
            (0, _) => {}
            (1, None) => self
                .assignment_groups
                .iter()
                .for_each(|group| coverage.add(Listed::Assignments, group.clone(), listing)),
            (_, Some(principal)) => {
                self.assignment_subscriptions
                    .iter()
                    .for_each(|it| coverage.add_principal(principal, it.clone(), listing));
            }
            (_, None) => self
                .assignment_subscriptions
                .iter()
                .for_each(|it| coverage.add(Listed::Assignments, it.clone(), listing)),
        }
    }
}
