//! Finds the objects that a Flux object refers to: its source, and the ConfigMaps and Secrets with its values.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::data::Data;
use super::plan::{EnvironmentRole, Plan, Text, mentions};
use super::recipe::{Builder, objects};
use super::words::Words;
use crate::krm::{Source, paths};
use crate::yaml::Value;

const KINDS: [&str; 8] = [
    "ArtifactGenerator",
    "Bucket",
    "ConfigMap",
    "GitRepository",
    "HelmChart",
    "HelmRepository",
    "OCIRepository",
    "Secret",
];

/// A generator with this field is looked for under it, since the names of its artifacts follow from folders.
pub const PATH_PATTERN: &str = "pathPattern";

/// Picks among the objects of one name.
pub type Test<'t> = &'t dyn Fn(&Found) -> bool;

pub struct Found {
    pub object: Value,
    /// The texts of the environment that holds it.
    pub texts: Rc<[Text]>,
    /// Those of an ArtifactGenerator, by name, once they are needed.
    pub artifacts: OnceCell<HashMap<String, Value>>,
}

/// Objects by kind and name.
#[derive(Default)]
struct Index(HashMap<(String, String), Vec<Rc<Found>>>);

impl Index {
    fn add(&mut self, objects: Vec<Value>, texts: &Rc<[Text]>) {
        for object in objects.into_iter().filter(|object| KINDS.contains(&object.get("kind").text())) {
            let found = Rc::new(Found { object, texts: texts.clone(), artifacts: OnceCell::new() });
            // A generator is looked for by the artifacts that it makes.
            let artifacts = found.object.at("spec.artifacts").items().iter().map(|artifact| artifact.get("name"));
            let pattern = found.object.get("spec").get(PATH_PATTERN).exists().then_some(PATH_PATTERN);
            for name in artifacts.chain([found.object.at("metadata.name")]).map(Data::text).chain(pattern) {
                let key = (found.object.get("kind").text().into(), name.into());
                self.0.entry(key).or_default().push(found.clone());
            }
        }
    }

    /// An object without a namespace may be given one when it is applied.
    fn all(&self, kind: &str, namespace: &str, name: &str) -> Vec<Rc<Found>> {
        let fits = |found: &&Rc<Found>| {
            namespace.is_empty() || found.object.at("metadata.namespace").text_or(namespace) == namespace
        };
        self.0.get(&(kind.into(), name.into())).into_iter().flatten().filter(fits).cloned().collect()
    }
}

/// The files of the input, as they are written. They are read when they are first needed.
pub struct Written {
    sources: Vec<&'static Source>,
    index: OnceCell<Index>,
}

impl Written {
    pub fn new(sources: Vec<&'static Source>) -> Self {
        Self { sources, index: OnceCell::new() }
    }

    /// The one whose file is nearest to `file`. Of two that are equally near and differ, neither.
    fn nearest(
        &self,
        file: Option<&str>,
        kind: &str,
        namespace: &str,
        name: &str,
        test: Test<'_>,
    ) -> Option<Rc<Found>> {
        let index = self.index.get_or_init(|| {
            let mut index = Index::default();
            for &source in self.sources.iter().filter(|source| mentions(source, &KINDS)) {
                index.add(
                    objects(&source.text).unwrap_or_default(),
                    &[Text { source, role: EnvironmentRole::Resource }].into(),
                );
            }
            index
        });
        let nearness = |found: &Found| paths::shared_start(file, found.texts.first().map(|text| &*text.source.name));
        let mut all = index.all(kind, namespace, name);
        all.retain(|found| test(found));
        let nearest = all.iter().map(|found| nearness(found)).max()?;
        all.retain(|found| nearness(found) == nearest);
        all.iter().all(|found| found.object == all[0].object).then(|| all[0].clone())
    }
}

/// The environments that are applied to one management cluster, as far as they are known.
pub struct Lookup<'l> {
    builder: &'l Builder,
    written: &'l Written,
    /// The real file that makes the first plan a start.
    pub start_file: &'l Path,
    pub plans: Vec<Plan>,
    /// The objects of the plans that were built to look into them.
    indexes: RefCell<HashMap<usize, Index>>,
    /// The words of the plans that hold deployers.
    words: RefCell<HashMap<usize, Words>>,
    /// By a name that was looked for: how many plans were tested for it, and those that mention it.
    mentioning: RefCell<HashMap<String, (usize, Vec<usize>)>>,
}

impl<'l> Lookup<'l> {
    pub fn new(builder: &'l Builder, written: &'l Written, root: Plan, start_file: &'l Path) -> Self {
        Self {
            builder,
            written,
            start_file,
            plans: vec![root],
            indexes: RefCell::default(),
            words: RefCell::default(),
            mentioning: RefCell::default(),
        }
    }

    pub fn plan(&self, index: usize) -> &Plan {
        &self.plans[index]
    }

    /// Those texts of the plan `parent` that may write the object of this kind and name.
    pub fn texts_naming(&self, parent: usize, kind: &str, name: &str) -> Vec<Text> {
        let (mut words, texts) = (self.words.borrow_mut(), &self.plans[parent].inputs.texts);
        let places = words.entry(parent).or_insert_with(|| Words::of(texts)).places(&[kind, name]);
        places.into_iter().map(|place| texts[place].for_object(kind, name)).collect()
    }

    /// Looks in the plan `parent`, then in the others, and last in the files of the input.
    pub fn find(&self, parent: usize, kind: &str, namespace: &str, name: &str, test: Test<'_>) -> Option<Rc<Found>> {
        let in_plan = |index: usize| {
            let (mut indexes, plan) = (self.indexes.borrow_mut(), &self.plans[index]);
            let objects = indexes.entry(index).or_insert_with(|| {
                let mut objects = Index::default();
                objects.add(plan.objects(self.builder), &plan.inputs.texts.as_slice().into());
                objects
            });
            let all = objects.all(kind, namespace, name);
            // The test may look for other objects.
            drop(indexes);
            all.into_iter().rfind(|found| test(found))
        };
        let own_file = self.plans[parent].inputs.texts.last().map(|text| text.source.name.as_str());
        in_plan(parent)
            .or_else(|| self.plans_mentioning(name).into_iter().find_map(in_plan))
            .or_else(|| self.written.nearest(own_file, kind, namespace, name, test))
    }

    fn plans_mentioning(&self, name: &str) -> Vec<usize> {
        let mut mentioning = self.mentioning.borrow_mut();
        let (tested, found) = mentioning.entry(name.into()).or_default();
        found.extend((*tested..self.plans.len()).filter(|&index| self.plans[index].inputs.may_mention(&[name])));
        *tested = self.plans.len();
        found.clone()
    }
}
