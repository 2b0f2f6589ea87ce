//! HostedClusters as kustomize's overlays leave them, so that a change in a patch is judged with its base.
//!
//! This follows `resources`, `components` and the three kinds of patches, and nothing else that kustomize does.

use std::collections::{HashMap, HashSet};

use super::layers::{self, Layer};
use crate::cluster::HOSTED_CLUSTER;
use crate::krm::{Field, Item, ItemId, Key, Object, Package, Report};
use crate::yaml::{Tree, Value};

const MAX_DEPTH: usize = 32;
/// Kustomizations that include each other twice over would otherwise multiply without end.
const MAX_VISITS_EACH: usize = 16;

#[derive(Default)]
pub struct Overlays<'p> {
    /// Each patched cluster, standing at its overlay's kustomization, with what it is made of.
    built: Vec<(Item<'static>, Vec<Layer<'p>>)>,
    /// The bases and patches that are only ever seen as part of those.
    superseded: HashSet<ItemId>,
}

/// One cluster on its way up from its base.
struct Stack<'p> {
    key: &'p Key,
    layers: Vec<Layer<'p>>,
    /// The outermost kustomization that has only one cluster of this name.
    home: &'p str,
    is_settled: bool,
}

/// `path` without its `.` and `..` segments.
pub fn normalized(path: &str) -> String {
    let segments = path.split(['/', '\\']).fold(Vec::new(), |mut kept, segment| {
        match segment {
            ".." if kept.last().is_some_and(|last| *last != "..") => drop(kept.pop()),
            "." | "" => {}
            _ => kept.push(segment),
        }
        kept
    });
    segments.join("/")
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

impl<'p> Overlays<'p> {
    pub fn new(package: &'p Package<'_>) -> Self {
        let objects = package.items().filter(|item| item.is_kustomization()).map(Item::open);
        let folders: HashMap<_, _> = objects.map(|object| (resolved(&object, "."), object)).collect();
        if folders.is_empty() {
            return Self::default();
        }
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        let may_be_layer = |key: &Key| key.is(HOSTED_CLUSTER) || key.kind.is_empty();
        for id in package.ids().filter(|&id| may_be_layer(package.item(id).key())) {
            files.entry(normalized(package.item(id).file().unwrap_or_default())).or_default().push(id);
        }
        let included = |it| listed(it, &["resources", "bases", "components"]).map(|entry| resolved(it, entry.text()));
        let inner: HashSet<_> = folders.values().flat_map(included).collect();
        let mut roots: Vec<_> = folders.keys().filter(|folder| !inner.contains(*folder)).collect();
        roots.sort();
        let mut walk = Walk { package, folders: &folders, files, visits_left: MAX_VISITS_EACH * folders.len() };
        let (mut overlays, mut unpatched) = (Self::default(), HashSet::new());
        for Stack { layers, home, .. } in roots.into_iter().flat_map(|root| walk.stacks(root, Vec::new(), 0)) {
            match (layers.len() > 1).then(|| Item::generated(&layers::merged(&layers))).flatten() {
                Some(item) => {
                    overlays.superseded.extend(layers.iter().filter_map(|layer| layer.id));
                    overlays.built.push((item.standing_at(home), layers));
                }
                None => unpatched.extend(layers[0].id),
            }
        }
        overlays.superseded.retain(|id| !unpatched.contains(id));
        overlays
    }

    pub fn clusters(&self) -> impl Iterator<Item = &Item<'static>> {
        self.built.iter().map(|(item, _)| item)
    }

    pub fn supersedes(&self, id: ItemId) -> bool {
        self.superseded.contains(&id)
    }

    /// Moves each finding about a built cluster to the file that wrote its field.
    pub fn relocate(&self, report: &mut Report) {
        let by_place: HashMap<_, _> =
            self.built.iter().map(|(item, layers)| ((item.file(), item.key()), layers)).collect();
        for finding in &mut report.findings {
            let layers = finding.object.as_ref().and_then(|(key, _)| by_place.get(&(finding.file.as_deref(), key)));
            if let Some(place) = layers.map(|layers| layers::place_of(finding, layers)) {
                (finding.file, finding.position, finding.excerpt) = (place.file, place.position, place.excerpt);
            }
        }
    }
}

struct Walk<'w, 'p> {
    package: &'p Package<'p>,
    folders: &'w HashMap<String, Object<'p>>,
    /// The HostedClusters and the JSON patches of each file.
    files: HashMap<String, Vec<ItemId>>,
    visits_left: usize,
}

impl<'p> Walk<'_, 'p> {
    /// What the kustomization in `folder` gives. A component also works on the `stacks` of the one that lists it.
    fn stacks(&mut self, folder: &str, mut stacks: Vec<Stack<'p>>, depth: usize) -> Vec<Stack<'p>> {
        let Some(kustomization) = self.folders.get(folder).filter(|_| depth < MAX_DEPTH && self.visits_left > 0) else {
            return stacks;
        };
        self.visits_left -= 1;
        let home = kustomization.item.file().unwrap_or_default();
        for path in listed(kustomization, &["resources", "bases"]).map(|entry| resolved(kustomization, entry.text())) {
            for layer in self.layers_in(&path).filter(|layer| layer.item.key().is(HOSTED_CLUSTER)) {
                stacks.push(Stack { key: layer.item.key(), layers: vec![layer], home, is_settled: false });
            }
            stacks.extend(self.stacks(&path, Vec::new(), depth + 1));
        }
        for entry in listed(kustomization, &["components"]) {
            stacks = self.stacks(&resolved(kustomization, entry.text()), stacks, depth + 1);
        }
        for entry in patches(kustomization) {
            let text = entry.as_str().unwrap_or(entry.get("patch").text());
            let inline = Tree::parse(text)
                .ok()
                .map(|tree| tree.root().to_value())
                .filter(|it| it.as_str().is_none() && *it != Value::null());
            let inline = inline.map(|data| Layer { id: None, item: kustomization.item, data });
            let path = resolved(kustomization, entry.as_str().unwrap_or(entry.get("path").text()));
            for layer in self.layers_in(&path).chain(inline) {
                let targets = stacks.iter_mut().filter(|stack| layer.applies_to(stack.key, &entry.get("target")));
                targets.for_each(|stack| stack.layers.push(layer.clone()));
            }
        }
        let mut counts: HashMap<_, usize> = HashMap::new();
        stacks.iter().for_each(|stack| *counts.entry(stack.key).or_default() += 1);
        for stack in &mut stacks {
            stack.is_settled |= counts[stack.key] > 1;
            stack.home = if stack.is_settled { stack.home } else { home };
        }
        stacks
    }

    fn layers_in(&self, path: &str) -> impl Iterator<Item = Layer<'p>> + use<'_, 'p> {
        self.files.get(path).into_iter().flatten().filter_map(|&id| {
            let item = self.package.item(id);
            Some(Layer { id: Some(id), item, data: item.open().root().node()?.to_value() })
        })
    }
}
