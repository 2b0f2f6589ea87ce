//! What one environment gets from the others: configs, and the objects that belong to its clusters.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::contents::RawEnvironment;
use crate::azure::capz;
use crate::cluster::default_namespace;
use crate::config::wire::Target;
use crate::config::{self, ClusterSelector, Configs};
use crate::intent::Deployed;
use crate::krm::{Item, Key, Kind, Package, Report, paths};

/// The configs of each part.
pub struct Shares {
    pub configs: Vec<Vec<Item<'static>>>,
    /// No config was kept from a part that it could work on, so one run over all gives what a run over each does.
    pub may_join: bool,
}

/// Moves each object to the one environment with a cluster in whose namespace, or control plane, it lies.
///
/// Repositories often keep a cluster apart from its Deployments or its Azure objects, which are checked together.
pub fn gather(parts: &mut [RawEnvironment]) {
    let mut claims: HashMap<String, HashSet<usize>> = HashMap::new();
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| part.deployment == Deployed::Yes) {
        for Key { namespace, name, .. } in part.clusters().map(Item::key).filter(|key| !key.namespace.is_empty()) {
            claims.entry(namespace.clone()).or_default().insert(index);
            claims.entry(default_namespace(namespace, name)).or_default().insert(index);
        }
    }
    let mut keys: HashMap<usize, HashSet<Key>> = HashMap::new();
    for donor in 0..parts.len() {
        let has_patches = parts[donor].items.iter().any(Item::is_kustomization);
        if parts[donor].deployment != Deployed::Yes || has_patches || parts[donor].clusters().next().is_some() {
            continue;
        }
        for item in std::mem::take(&mut parts[donor].items) {
            let claimants = Vec::from_iter(claims.get(&item.key().namespace).into_iter().flatten().copied());
            let mut accepts = |index: usize| {
                let own =
                    keys.entry(index).or_insert_with(|| parts[index].items.iter().map(|it| it.key().clone()).collect());
                own.insert(item.key().clone())
            };
            match claimants[..] {
                [only] if !config::is_config(&item) && accepts(only) => parts[only].items.push(item),
                _ => parts[donor].items.push(item),
            }
        }
    }
}

/// A config is for its own environment. One that is `given`, loose, or in an environment without a cluster is for all
/// in which it finds something to work on, unless a nearer one of its kind does that work. One that lies beside
/// a kustomization with such work is for that alone.
pub fn share(parts: &[RawEnvironment], given: &[Item<'static>]) -> Shares {
    let mut candidates: Vec<Candidate<'_>> = given.iter().map(|item| Candidate::new(item, 0, true, parts)).collect();
    let needs_pins = config::needs_pins(given.iter()) && !given.iter().any(config::only_pins);
    let counts = |item: &&Item<'_>| given.is_empty() || needs_pins && config::only_pins(item);
    for (home, part) in parts.iter().enumerate() {
        let is_shared = part.is_loose() || part.clusters().next().is_none();
        let written = part.items.iter().filter(|item| config::is_config(item)).filter(counts);
        candidates.extend(written.map(|item| Candidate::new(item, home, is_shared, parts)));
        let applied = part
            .applied
            .iter()
            .filter(counts)
            .map(|item| Candidate { has_run: true, ..Candidate::new(item, home, false, parts) });
        candidates.extend(applied);
    }
    let (mut configs, mut may_join) = (vec![Vec::new(); parts.len()], true);
    for candidate in candidates.iter().filter(|candidate| !candidate.has_run) {
        let is_beside =
            |part: &RawEnvironment| parts[candidate.home].deployment == Deployed::No && candidate.lies_in(part);
        let is_confined = parts.iter().any(|part| is_beside(part) && candidate.works_on(part));
        let mut takers = Vec::new();
        for (index, part) in parts.iter().enumerate().filter(|(_, part)| candidate.works_on(part)) {
            let is_offered = candidate.is_shared && (!is_confined || is_beside(part));
            if index == candidate.home || is_offered && !candidate.is_overridden(index, part, &candidates) {
                takers.push(index);
            } else if candidate.read.write_anything()
                && part.deployment != Deployed::PossiblyBase
                && parts[candidate.home].deployment != Deployed::PossiblyBase
            {
                may_join = false;
            }
        }
        if !takers.iter().any(|&index| parts[index].deployment != Deployed::PossiblyBase) {
            takers.push(candidate.home);
            takers.dedup();
        }
        takers.into_iter().for_each(|index| configs[index].push(candidate.item.clone()));
    }
    Shares { configs, may_join }
}

struct Candidate<'c> {
    item: &'c Item<'static>,
    /// This one config. Empty where there is only one part, and so nothing to decide.
    read: Configs,
    home: usize,
    is_shared: bool,
    /// Such a config adds to the others, and competes only with its like.
    only_pins: bool,
    has_run: bool,
}

impl<'c> Candidate<'c> {
    fn new(item: &'c Item<'static>, home: usize, is_shared: bool, parts: &[RawEnvironment]) -> Self {
        let read = match parts {
            [_] => Configs::default(),
            _ => Configs::find(&[item], &Package::default(), &[], &mut Report::default()),
        };
        Self { item, read, home, is_shared, only_pins: config::only_pins(item), has_run: false }
    }

    /// For a config that selects HostedClusters: its selector, and the `target` if it is one for `wire`.
    fn selector(&self) -> Option<(&ClusterSelector, Option<Target>)> {
        let wire = self.read.wire.first().map(|it| (&it.spec.cluster_selector, Some(it.spec.target)));
        wire.or(self.read.iam.first().map(|it| (&it.spec.cluster_selector, None)))
    }

    /// The top folder does not count, since all lies in it.
    fn lies_in(&self, part: &RawEnvironment) -> bool {
        let (file, folder) = (Path::new(self.item.file().unwrap_or_default()), part.folder.as_deref());
        folder.is_some_and(|folder| folder != "." && file.starts_with(folder))
    }

    fn works_on(&self, part: &RawEnvironment) -> bool {
        if let Some((selector, _)) = self.selector() {
            return part.clusters().any(|cluster| selector.matches(&cluster.header));
        }
        if let Some(config) = self.read.capz.first() {
            let mut users = part.items.iter().filter(|item| capz::USERS.iter().any(|&(kind, _)| item.key().is(kind)));
            return users.any(|user| config.spec.identities.iter().any(|it| it.cluster_selector.matches(&user.header)));
        }
        if let Some(source) = self.read.bootstrap.first().and_then(|config| config.spec.source.as_ref()) {
            return part.items.iter().any(|item| item.key().is(Kind::SECRET) && item.key().name == *source.name);
        }
        !self.read.check.is_empty()
    }

    /// Whether each cluster of `part` that this selects has a config of this kind that is its own, or nearer.
    fn is_overridden(&self, index: usize, part: &RawEnvironment, all: &[Self]) -> bool {
        let Some((selector, target)) = self.selector() else { return false };
        part.clusters().filter(|cluster| selector.matches(&cluster.header)).all(|cluster| {
            let nearness = |config: &Self| paths::shared_start(config.item.file(), cluster.file());
            let is_preferred = |other: &&Self| {
                other.home == index && !part.is_loose() || other.is_shared && nearness(other) > nearness(self)
            };
            let mut rivals =
                all.iter().filter(|it| it.only_pins == self.only_pins).filter(is_preferred).filter_map(Self::selector);
            rivals.any(|(selector, own_target)| own_target == target && selector.matches(&cluster.header))
        })
    }
}
