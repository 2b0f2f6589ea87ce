//! Errors that have one cause, from whichever lines and files.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::facts::Facts;
use super::fleet::{Clue, Fleet, Member};
use super::scan::{self, Code, Log, LoggedError};
use crate::azure::ArmId;
use crate::cluster::{COMPONENTS, ComponentId};

/// The pods that sign in for an operator which never does so itself.
const OPERANDS: [(&str, ComponentId); 3] = [
    ("azure-disk-csi-driver", ComponentId::Disk),
    ("azure-file-csi-driver", ComponentId::File),
    ("cloud-network-config-controller", ComponentId::Network),
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Incident {
    pub code: Code,
    /// Without the action and the resources, in which the calls that one missing role assignment refuses differ.
    pub facts: Facts,
    /// Where a role assignment would have to be.
    pub scope: Option<ArmId>,
    pub cluster_word: Option<String>,
    /// Those whose Deployment the file is named after.
    pub components: Vec<ComponentId>,
    /// Likewise the workloads, as indexes into the fleet.
    pub workloads: Vec<usize>,
}

/// Where an incident shows first, and how often in all.
pub(super) struct Sighting<'l> {
    pub file: &'l str,
    pub line: u64,
    pub count: u64,
    pub facts: &'l Facts,
}

/// In the order of their first lines.
pub(super) fn gather<'l>(logs: &'l [Log], fleet: &Fleet<'_>) -> Vec<(Incident, Sighting<'l>)> {
    let mut incidents: Vec<(Incident, Sighting<'l>)> = Vec::new();
    let mut indexes: HashMap<Incident, usize> = HashMap::new();
    for log in logs {
        let is_cluster = |word: &&str| !fleet.with(&Clue::Word((*word).into())).is_empty();
        let word_in_path = scan::words(&log.file).rfind(is_cluster);
        let deployments = COMPONENTS.iter().map(|component| (component.deployment, component.id)).chain(OPERANDS);
        let components: Vec<_> = deployments.filter(|(name, _)| log.file.contains(name)).map(|(_, id)| id).collect();
        let workloads: Vec<_> = fleet.workloads().filter(|&it| is_named_after(&log.file, &fleet.members[it])).collect();
        for (error, lines) in &log.errors {
            for scope in scopes(error, fleet) {
                let incident = Incident {
                    code: error.code.clone(),
                    facts: Facts { action: None, scopes: Vec::new(), ..error.facts.clone() },
                    scope,
                    cluster_word: error.cluster_word.as_deref().or(word_in_path).map(String::from),
                    components: components.clone(),
                    workloads: workloads.clone(),
                };
                match indexes.entry(incident) {
                    Entry::Occupied(known) => incidents[*known.get()].1.count += lines.count,
                    Entry::Vacant(new) => {
                        let (line, count) = (lines.first, lines.count);
                        incidents
                            .push((new.key().clone(), Sighting { file: &log.file, line, count, facts: &error.facts }));
                        new.insert(incidents.len() - 1);
                    }
                }
            }
        }
    }
    incidents
}

/// A pod's name is its Deployment's with a suffix, and a Deployment is mostly named as its ServiceAccount is.
fn is_named_after(file: &str, member: &Member<'_>) -> bool {
    let starts_with =
        |word: &str, name: &str| word.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('-'));
    let mut names = member.workloads().iter().flat_map(|workload| workload.pod_names());
    names.any(|name| scan::words(file).any(|word| starts_with(word, name)))
}

/// Each place at which the error asks for a role assignment, or a single `None`.
fn scopes(error: &LoggedError, fleet: &Fleet<'_>) -> Vec<Option<ArmId>> {
    let is_linked = matches!(error.code, Code::Known(code) if code.code.starts_with("Linked"));
    let mut scopes = Vec::new();
    for resource in error.facts.scopes.iter().filter_map(|text| enclosing_id(text)) {
        let scope = match (&error.facts.vault, resource.group_scope()) {
            (Some(_), _) => resource.enclosing(crate::azure::ResourceId::VAULT),
            // The ARO HCP service names the very resource that it tested.
            (None, _) if error.facts.identity.is_some() => Some(resource),
            // A linked resource exists, so in a group that is not the cluster's a role assignment on it alone will do.
            (None, Some(group)) if !is_linked || !fleet.with(&Clue::Group(group.clone())).is_empty() => Some(group),
            (None, _) => Some(resource),
        };
        if !scopes.contains(&scope) {
            scopes.push(scope);
        }
    }
    if scopes.is_empty() { vec![None] } else { scopes }
}

/// A call that lists resources has a scope that ends in their type.
fn enclosing_id(scope: &str) -> Option<ArmId> {
    ArmId::parse(scope).or_else(|| ArmId::parse(scope.rsplit_once('/')?.0))
}
