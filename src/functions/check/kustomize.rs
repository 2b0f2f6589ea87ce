//! Follows HostedClusters from their files up through kustomizations: `resources`, `components`, patches and renames.

use std::collections::{HashMap, HashSet};

use super::layers::Layer;
use crate::cluster::HOSTED_CLUSTER;
use crate::krm::paths::normalized;
use crate::krm::{Field, Item, ItemId, Key, Object, Package};
use crate::yaml::{self, Type};

const MAX_DEPTH: usize = 32;
/// Kustomizations that include each other twice over would otherwise multiply without end.
const MAX_VISITS_EACH: usize = 16;

/// One cluster on its way up from its base.
#[derive(Clone)]
pub struct Stack<'p> {
    /// As it is named by now.
    pub key: Key,
    pub layers: Vec<Layer<'p>>,
    /// The kustomization of its environment, which tells it from other clusters of its name.
    pub home: &'p str,
    /// It has met a namesake, so the kustomizations above only gather environments.
    is_settled: bool,
}

#[derive(Default)]
pub struct Outcome<'p> {
    pub clusters: Vec<Stack<'p>>,
    /// Patches that found no cluster.
    pub unapplied: Vec<Layer<'p>>,
}

/// Where `path` leads from the file of `kustomization`.
pub fn resolved(kustomization: &Object<'_>, path: &str) -> String {
    normalized(&format!("{}/../{path}", kustomization.item.file().unwrap_or_default()))
}

fn listed<'t>(kustomization: &'t Object<'t>, keys: &'static [&'static str]) -> impl Iterator<Item = Field<'t>> {
    keys.iter().flat_map(|key| kustomization.at(key).items())
}

pub fn patches<'t>(kustomization: &'t Object<'t>) -> impl Iterator<Item = Field<'t>> {
    listed(kustomization, &["patchesStrategicMerge", "patches", "patchesJson6902"])
}

/// Builds each kustomization that no other includes.
pub fn build<'p>(package: &'p Package<'_>) -> Outcome<'p> {
    let objects = package.items().filter(|item| item.is_kustomization()).map(Item::open);
    let folders: HashMap<_, _> = objects.map(|object| (resolved(&object, "."), object)).collect();
    let mut files: HashMap<_, Vec<_>> = HashMap::new();
    let may_be_layer = |key: &Key| !folders.is_empty() && (key.is(HOSTED_CLUSTER) || key.kind.is_empty());
    for id in package.ids().filter(|&id| may_be_layer(package.item(id).key())) {
        files.entry(normalized(package.item(id).file().unwrap_or_default())).or_default().push(id);
    }
    let included = |it| listed(it, &["resources", "bases", "components"]).map(|entry| resolved(it, entry.text()));
    let inner: HashSet<_> = folders.values().flat_map(included).collect();
    let mut roots: Vec<_> = folders.keys().filter(|folder| !inner.contains(*folder)).collect();
    roots.sort();
    let visits_left = MAX_VISITS_EACH * folders.len();
    let mut walk = Walk { package, folders: &folders, files, visits_left, outcome: Outcome::default() };
    for root in roots {
        let stacks = walk.stacks(root, Vec::new(), 0);
        walk.outcome.clusters.extend(stacks);
    }
    let mut seen = HashSet::new();
    walk.outcome.clusters.retain(|stack| seen.insert((stack.home, stack.key.clone(), stack.layers[0].id)));
    walk.outcome
}

struct Walk<'w, 'p> {
    package: &'p Package<'p>,
    folders: &'w HashMap<String, Object<'p>>,
    /// The HostedClusters and the JSON patches of each file.
    files: HashMap<String, Vec<ItemId>>,
    visits_left: usize,
    outcome: Outcome<'p>,
}

impl<'p> Walk<'_, 'p> {
    /// What the kustomization in `folder` gives. A component also works on the `stacks` of the one that lists it.
    fn stacks(&mut self, folder: &str, mut stacks: Vec<Stack<'p>>, depth: usize) -> Vec<Stack<'p>> {
        let Some(kustomization) = self.folders.get(folder).filter(|_| depth < MAX_DEPTH && self.visits_left > 0) else {
            return stacks;
        };
        self.visits_left -= 1;
        let (home, mut from_outside) = (kustomization.item.file().unwrap_or_default(), HashSet::new());
        for entry in listed(kustomization, &["resources", "bases"]) {
            let (path, first) = (resolved(kustomization, entry.text()), stacks.len());
            for layer in self.layers_in(&path).filter(|layer| layer.item.key().is(HOSTED_CLUSTER)) {
                stacks.push(Stack { key: layer.item.key().clone(), layers: vec![layer], home, is_settled: false });
            }
            let inner = self.stacks(&path, Vec::new(), depth + 1);
            // An environment may serve as another's base. Only the folder's name says that it is nothing else.
            let is_environment =
                |stack: &&Stack<'_>| !stack.home.contains("base") && renamed(kustomization, &stack.key) != stack.key;
            let is_overlay = entry.text().starts_with("..");
            self.outcome.clusters.extend(inner.iter().filter(|_| is_overlay).filter(is_environment).cloned());
            stacks.extend(inner);
            from_outside.extend((first..stacks.len()).filter(|_| is_overlay));
        }
        for entry in listed(kustomization, &["components"]) {
            stacks = self.stacks(&resolved(kustomization, entry.text()), stacks, depth + 1);
        }
        patches(kustomization).for_each(|entry| self.patch(&entry, kustomization, &mut stacks));
        let mut counts: HashMap<_, usize> = HashMap::new();
        stacks.iter().for_each(|stack| *counts.entry(stack.layers[0].item.key()).or_default() += 1);
        for (index, stack) in stacks.iter_mut().enumerate() {
            stack.key = renamed(kustomization, &stack.key);
            stack.is_settled |= counts[stack.layers[0].item.key()] > 1;
            if from_outside.contains(&index) && !stack.is_settled {
                stack.home = home;
            }
        }
        stacks
    }

    fn patch(&mut self, entry: &Field<'_>, kustomization: &Object<'p>, stacks: &mut [Stack<'p>]) {
        let inline = yaml::documents(entry.as_str().unwrap_or(entry.get("patch").text())).filter_map(|piece| {
            let tree = piece.parse().ok().filter(|tree| tree.root().kind() != Type::String)?;
            Some(Layer { id: None, item: kustomization.item, data: tree.root().to_value() })
        });
        let path = resolved(kustomization, entry.as_str().unwrap_or(entry.get("path").text()));
        let (layers, target): (Vec<_>, _) = (self.layers_in(&path).chain(inline).collect(), entry.get("target"));
        for layer in layers {
            let is_meant = |stack: &&mut Stack<'_>| {
                [&stack.key, stack.layers[0].item.key()].iter().any(|key| layer.applies_to(key, &target))
            };
            let meant: Vec<_> = stacks.iter_mut().filter(is_meant).collect();
            self.outcome.unapplied.extend(meant.is_empty().then(|| layer.clone()));
            meant.into_iter().for_each(|stack| stack.layers.push(layer.clone()));
        }
    }

    fn layers_in(&self, path: &str) -> impl Iterator<Item = Layer<'p>> + use<'_, 'p> {
        self.files.get(path).into_iter().flatten().filter_map(|&id| {
            let item = self.package.item(id);
            Some(Layer { id: Some(id), item, data: item.open().root().node()?.to_value() })
        })
    }
}

fn renamed(kustomization: &Object<'_>, key: &Key) -> Key {
    let [namespace, prefix, suffix] = ["namespace", "namePrefix", "nameSuffix"].map(|it| kustomization.at(it).text());
    HOSTED_CLUSTER
        .key(if namespace.is_empty() { &key.namespace } else { namespace }, &format!("{prefix}{}{suffix}", key.name))
}
