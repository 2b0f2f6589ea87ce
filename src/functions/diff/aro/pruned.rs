//! Pruning an object of Azure Service Operator deletes its resource, also from under a running cluster.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::PRUNED;
use crate::azure::{aso, embedded};
use crate::functions::diff::change::{Change, ChangeKind};
use crate::functions::diff::namespaces;
use crate::intent::{Deployed, Environment, Intent, pairing};
use crate::inventory::aro::{self, Declarations, Declared};
use crate::inventory::aso::Aso;
use crate::inventory::compare::access::Access;
use crate::inventory::dependencies::{Holds, Resources};
use crate::krm::{Finding, Item, Key, Location, parallel};

/// An object whose resource a cluster needs, and that takes the resource with it when it is pruned.
struct Dependency {
    key: Key,
    location: Location,
    holds: Holds,
    /// For a role assignment: which of the cluster's needs it meets.
    meets: Vec<Need>,
}

/// An operator, a role's GUID and a scope in lower case.
type Need = (String, String, String);

/// What the input has of one cluster.
struct Survey {
    dependencies: Vec<Dependency>,
    /// What no object meets, and `iam` does not generate.
    unmet: HashSet<Need>,
}

/// The names of the environments that apply each object of Azure Service Operator or Cluster API.
type Applied<'e> = HashMap<Key, HashSet<&'e str>>;

#[derive(Default)]
struct Revision<'e> {
    applied: Applied<'e>,
    /// By the address of the Intent.
    clusters: HashMap<usize, Survey>,
}

/// What the ARO HCP clusters of two revisions depend on. Empty if no such object leaves an environment.
#[derive(Default)]
pub struct Dependencies<'e> {
    base: Revision<'e>,
    head: Revision<'e>,
}

fn address(intent: &Intent) -> usize {
    std::ptr::from_ref(intent).addr()
}

impl<'e> Dependencies<'e> {
    pub fn new(base: &'e [Environment<'e>], head: &'e [Environment<'e>]) -> Self {
        if base.iter().flat_map(|it| &it.intents).all(|intent| intent.aro.is_none()) {
            return Self::default();
        }
        let (before, after) = (applied(base), applied(head));
        if before.iter().all(|(key, environments)| after.get(key).is_some_and(|it| it.is_superset(environments))) {
            return Self::default();
        }
        Self {
            base: Revision { applied: before, clusters: surveys(base) },
            head: Revision { applied: after, clusters: surveys(head) },
        }
    }

    /// One change for each kind of loss.
    pub fn pruned_from(&self, pair: &pairing::Change<'e>) -> Vec<Change> {
        let (old, new) = (pair.before.intent, pair.after.intent);
        let surveys = self.base.clusters.get(&address(old)).zip(self.head.clusters.get(&address(new)));
        let is_running = !old.is_local_config && pair.before.environment.deployment == Deployed::Yes;
        let Some((before, after)) = surveys.filter(|_| is_running) else { return Vec::new() };
        let mut lost: BTreeMap<Holds, Vec<&Dependency>> = BTreeMap::new();
        for dependency @ Dependency { key, holds, meets, .. } in &before.dependencies {
            let is_replaced = match holds {
                Holds::RoleAssignment => !meets.iter().any(|need| after.unmet.contains(need)),
                _ => is_generated(key, new),
            };
            if !is_replaced && self.is_pruned(key, pair) {
                lost.entry(*holds).or_default().push(dependency);
            }
        }
        lost.into_iter().filter_map(|(holds, objects)| change(old, holds, &objects)).collect()
    }

    /// Another environment's copy may be for another management cluster. Only a new one is this one, moved.
    fn is_pruned(&self, key: &Key, pair: &pairing::Change<'e>) -> bool {
        let is_new = |environment: &str| self.base.applied.get(key).is_none_or(|it| !it.contains(environment));
        let mut environments = self.head.applied.get(key).into_iter().flatten();
        !environments.any(|&it| it == pair.after.environment.name || is_new(it))
    }
}

/// Whether `iam` makes an identity's object under this very name.
fn is_generated(key: &Key, intent: &Intent) -> bool {
    let Some(config) = intent.configs.iam.as_ref().filter(|_| key.is(aso::IDENTITY)) else { return false };
    let is_beside = config.spec.namespace.as_ref().is_none_or(|namespace| **namespace == key.namespace);
    let made = intent.azure_side().identities.into_iter().filter(|it| !it.existing.identity);
    is_beside && made.filter_map(|it| it.name.written().map(|name| aso::object_name(name))).any(|it| it == key.name)
}

fn change(intent: &Intent, holds: Holds, objects: &[&Dependency]) -> Option<Change> {
    const MAX_NAMED: usize = 3;
    let (summary, kind) = match holds {
        Holds::Cluster => ("an object that holds the cluster is removed, and the cluster with it", ChangeKind::Removed),
        Holds::Key => ("an object that holds the key of etcd is removed, and the key with it", ChangeKind::KeyLost),
        Holds::Identity => ("an identity of the cluster is removed, and none can take its place", ChangeKind::Updated),
        Holds::Network => ("a part of the cluster's network is removed", ChangeKind::Updated),
        Holds::RoleAssignment => ("a role assignment that the cluster needs is removed", ChangeKind::Updated),
    };
    let Dependency { key, location, .. } = objects.first()?;
    let names: Vec<_> = objects.iter().map(|it| it.key.to_string()).collect();
    let mut change = Change { kind, old: Some(names.join(", ")), ..Change::new(summary) };
    let more = match names.len().saturating_sub(MAX_NAMED) {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let problem = format!("{summary}: {}{more}", names[..names.len().min(MAX_NAMED)].join(", "));
    let fix = match key.group.ends_with(".azure.com") {
        true => format!("restore it; to stop managing it, first merge `{}: {}`", aso::RECONCILE_POLICY, aso::DETACH),
        false => "restore it".into(),
    };
    change.decommissioned = holds == Holds::Cluster && intent.decommission.is_some();
    change.destroys(Finding { excerpt: None, ..location.finding(&PRUNED, problem, &fix) }).note(fix);
    Some(change.at(location))
}

fn applied<'e>(environments: &'e [Environment<'e>]) -> Applied<'e> {
    let is_of_interest = |key: &&Key| key.group.ends_with(".azure.com") || key.group.ends_with("cluster.x-k8s.io");
    let mut applied = Applied::new();
    for environment in environments.iter().filter(|it| it.deployment != Deployed::No) {
        embedded::with_unpacked(&environment.package, |package| {
            let items = package.items().filter(|item| !item.outermost().header.local_config);
            for key in items.map(Item::key).filter(is_of_interest) {
                applied.entry(key.clone()).or_default().insert(&environment.name);
            }
        });
    }
    applied
}

fn surveys(environments: &[Environment<'_>]) -> HashMap<usize, Survey> {
    parallel::map(environments, 4, survey_clusters).into_iter().flatten().collect()
}

fn survey_clusters(environment: &Environment<'_>) -> Vec<(usize, Survey)> {
    let intents: Vec<_> = environment.intents.iter().filter(|intent| intent.aro.is_some()).collect();
    if intents.is_empty() {
        return Vec::new();
    }
    embedded::with_unpacked(&environment.package, |package| {
        let (aso, resources) = (Aso::new(package), Resources::new(package));
        let declarations = Declarations::new(package, &aso);
        parallel::map(&intents, 8, |&intent| {
            (address(intent), Survey::of(intent, &resources, &declarations.of(intent, |_| true)))
        })
    })
}

impl Survey {
    fn of(intent: &Intent, resources: &Resources<'_>, declared: &[Declared<'_>]) -> Self {
        let mut survey = Self { dependencies: Vec::new(), unmet: HashSet::new() };
        let Some(aro) = &intent.aro else { return survey };
        for (item, holds) in resources.needed_by(intent, aro) {
            survey.add(item, holds, Vec::new());
        }
        for Declared { wanted, assignments, .. } in declared {
            let needs = wanted.assignments.iter().filter_map(|intended| {
                Some((
                    intended,
                    (wanted.label.clone(), intended.role.guid().into(), intended.scope.written()?.to_lowercase()),
                ))
            });
            let needs: Vec<(_, Need)> = needs.collect();
            let lacks =
                |intended, assignments| matches!(aro::access(aro, intended, assignments), Some(Access::Lacking(_)));
            if intent.configs.iam.is_none() || wanted.existing.grants {
                survey.unmet.extend(needs.iter().filter(|(it, _)| lacks(it, assignments)).map(|(_, it)| it.clone()));
            }
            for assignment in assignments {
                let met = needs.iter().filter(|(intended, _)| !lacks(intended, std::slice::from_ref(assignment)));
                survey.add(assignment.item, Holds::RoleAssignment, met.map(|(_, need)| need.clone()).collect());
            }
        }
        survey
    }

    fn add(&mut self, item: &Item<'_>, holds: Holds, meets: Vec<Need>) {
        let object = item.open();
        let policy = object.at("metadata.annotations").get(aso::RECONCILE_POLICY).text();
        let stays = [aso::DETACH, aso::SKIP].contains(&policy) || !item.is_embedded() && namespaces::is_guarded(item);
        if !stays && !item.outermost().header.local_config {
            self.dependencies.push(Dependency {
                key: item.key().clone(),
                location: Location::of_item(item),
                holds,
                meets,
            });
        }
    }
}
