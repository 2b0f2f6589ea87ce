//! A generated object is in no file, so a finding on it belongs to what it is generated for.

use std::collections::{HashMap, HashSet};

use crate::cluster::HOSTED_CLUSTER;
use crate::intent::Environment;
use crate::krm::{Finding, Key, Location, Report};

/// Moves each finding on an object that was only just generated to the cluster or config that it is generated for.
pub(super) fn located(report: Report, environments: &[Environment<'_>]) -> Vec<Finding> {
    let (generated, mut placed): (Vec<_>, Vec<_>) =
        report.into_iter().partition(|finding| finding.file.is_none() && finding.object.is_some());
    if generated.is_empty() {
        return placed;
    }
    let owners: Vec<_> = environments.iter().map(Owners::of).collect();
    let mut by_name: HashMap<&str, Vec<&Owners<'_>>> = HashMap::new();
    owners.iter().for_each(|own| by_name.entry(&own.environment.name).or_default().push(own));
    // A bad value in a cluster is repeated in much of what is generated from it.
    let subject = |it: &Finding| (it.rule.id, it.environment.clone(), it.object.clone());
    let in_the_input: HashSet<_> = placed.iter().map(subject).collect();
    let mut reported = HashSet::new();
    for finding in generated {
        let mut candidates = by_name.get(finding.environment.as_deref().unwrap_or_default()).into_iter().flatten();
        let found =
            finding.object.as_ref().and_then(|(key, _)| Some((key, candidates.find_map(|it| it.of_object(key))?)));
        let Some((key, source)) = found else {
            placed.push(finding);
            continue;
        };
        let object = format!("{key}: {}", finding.field.as_deref().unwrap_or("as a whole"));
        let field_state = finding.field_state;
        let moved = Finding { field_state, ..source.place(finding).with_detail("generated", object) };
        if !in_the_input.contains(&subject(&moved)) && reported.insert((subject(&moved), moved.problem.clone())) {
            placed.push(moved);
        }
    }
    placed
}

/// What the objects of one environment are generated for.
struct Owners<'e> {
    environment: &'e Environment<'e>,
    clusters: HashMap<&'e Key, &'e Location>,
    configs: HashMap<&'e str, Location>,
}

impl<'e> Owners<'e> {
    fn of(environment: &'e Environment<'e>) -> Self {
        let Environment { configs, intents, .. } = environment;
        let of_capz = configs.capz.iter().filter_map(|config| Some((config.name(), config.location("")?)));
        let of_bootstrap = configs.bootstrap.iter().filter_map(|config| Some((config.name(), config.location("")?)));
        Self {
            environment,
            clusters: intents.iter().map(|intent| (intent.location.object(), intent.name.location())).collect(),
            configs: of_capz.chain(of_bootstrap).collect(),
        }
    }

    fn of_object(&self, key: &Key) -> Option<&Location> {
        let package = &self.environment.package;
        let owner = package.all(key).find_map(|id| package.item(id).generating_owner())?;
        let (namespace, name) = owner.subject_name()?;
        self.clusters.get(&HOSTED_CLUSTER.key(namespace, name)).copied().or(self.configs.get(name))
    }
}
