//! Identities that were made for a cluster, and that no cluster of the fleet uses.

use std::collections::{HashMap, HashSet};

use super::{Audited, Auditor, Status};
use crate::azure::ArmId;
use crate::cluster::COMPONENTS;
use crate::inventory::Identity;
use crate::inventory::compare::matches;

/// How the names of the built-in roles for a cluster's components start.
const OPERATOR_ROLES: &str = "Azure Red Hat OpenShift ";

/// `id-network-prod` may be anything. This many names that differ only in the component are a cluster's.
const MIN_SIBLINGS: usize = 3;

impl<'a> Auditor<'_, 'a> {
    pub(super) fn leftovers(&self, used: &[Audited<'a>]) -> Vec<Audited<'a>> {
        let found = || used.iter().filter_map(|it| it.actual);
        let client_ids: HashSet<_> = found().map(|identity| &identity.client_id).collect();
        let groups: HashSet<_> = found().filter_map(|identity| identity.id.group_scope()).collect();
        let users = used.iter().flat_map(|it| &it.users);
        let names: HashSet<_> = users.filter_map(|user| Some(user.intended.name.known()?.to_lowercase())).collect();
        let is_unused = |it: &&Identity| {
            !client_ids.contains(&it.client_id)
                && !names.contains(&it.name().to_lowercase())
                && self.workloads_of(Some(it)).is_empty()
        };
        let unused: Vec<_> = self.inventory.identities().iter().filter(is_unused).collect();
        let mut siblings: HashMap<_, usize> = HashMap::new();
        for stem in unused.iter().flat_map(|identity| stems(identity)) {
            *siblings.entry(stem).or_default() += 1;
        }
        let is_named_as_component = |it: &Identity| stems(it).any(|stem| siblings[&stem] >= MIN_SIBLINGS);
        let is_untraced = |it: &Audited<'_>| {
            it.actual.is_none()
                && it.users.iter().any(|user| user.intended.client_id.as_ref().is_some_and(|id| id.known().is_none()))
        };
        let has_untraced = used.iter().any(is_untraced);
        let leftover = |identity: &'a Identity| {
            let status = if !self.fleet.is_complete {
                Status::Unexplained("that of a cluster in an environment that was not built")
            } else if has_untraced {
                Status::Unexplained("that of a cluster whose client IDs the manifests leave open")
            } else if identity.id.group_scope().is_some_and(|group| groups.contains(&group)) {
                Status::Extra
            } else {
                Status::Unexplained("another team's, since its resource group holds no identity of these clusters")
            };
            let mut patterns = self.fleet.accepted.iter().flat_map(|it| &it.identities);
            let status = status.accepted_if(patterns.any(|pattern| matches(pattern, identity.name())));
            let mut audited = Audited { status, ..self.identity(Some(identity), Vec::new()) };
            let found = audited.entries.iter_mut().filter(|entry| entry.status != Status::NotVerified);
            found.for_each(|entry| entry.status = status);
            audited
        };
        unused
            .iter()
            .copied()
            .filter(|it| is_named_as_component(it) || self.acts_as_component(it))
            .map(leftover)
            .collect()
    }

    fn acts_as_component(&self, identity: &Identity) -> bool {
        let is_of_component =
            |subject: &String| COMPONENTS.iter().flat_map(|it| it.azure.subjects).any(|it| it.claim() == *subject);
        let mut roles =
            self.inventory.assignments_of(identity).filter_map(|assignment| assignment.role.name.as_deref());
        self.inventory.credentials_of(identity).iter().filter_map(|it| it.subject.as_ref()).any(is_of_component)
            || roles.any(|name| name.starts_with(OPERATOR_ROLES))
    }
}

/// Each way to read the name as a default one: its group, and what stands before and after the component.
fn stems(identity: &Identity) -> impl Iterator<Item = (Option<ArmId>, &str, &str)> {
    let parts = COMPONENTS.iter().filter_map(|it| identity.name().split_once(&format!("-{}-", it.azure.identity)));
    parts.map(|(before, after)| (identity.id.group_scope(), before, after))
}
