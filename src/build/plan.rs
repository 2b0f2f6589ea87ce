//! An environment before it is built: its name, its recipe, and the files that it is made of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::kustomize::Included;
use super::recipe::{Builder, Recipe, objects};
use super::tree::Tree;
use crate::config::Setting;
use crate::intent::Deployer;
use crate::krm::build_rules::{FOREIGN_CODE, REMOTE};
use crate::krm::{Finding, Parsed, Source};
use crate::yaml::Value;

#[derive(Clone)]
pub struct Plan {
    /// The same in both revisions.
    pub name: String,
    /// The folder that it is built from, as the user knows it.
    pub shown_folder: Option<String>,
    pub recipe: Parsed<Recipe>,
    pub inputs: Inputs,
    /// For one that a Flux or Argo CD object deploys.
    pub deployment: Option<Deployment>,
    /// It has no cluster, and what deployed it in the base revision does so no more.
    pub is_dropped: bool,
    /// For a kustomization that may be a mere base: the environments that include it and change it.
    pub includers: Vec<Includer>,
    /// For one outside the named paths: the kind and name of each object that has nothing to do with them.
    pub others_objects: HashSet<(String, String)>,
}

#[derive(Clone)]
pub struct Deployment {
    pub deployer: Deployer,
    /// The Flux or Argo CD object, as its own environment builds it.
    pub object: Value,
    /// The name of the folder or file from which that object was reached.
    pub start: String,
    /// The real file that makes it a start.
    pub start_file: PathBuf,
}

#[derive(Clone)]
pub struct Includer {
    pub name: String,
    /// It lies elsewhere, and is no folder above that collects its parts.
    pub is_overlay: bool,
}

/// What is learnt about an environment while its recipe is worked out, even if that fails.
#[derive(Clone, Default)]
pub struct Inputs {
    /// The real files that belong to it, and so are not checked by themselves.
    pub files: Vec<PathBuf>,
    /// Its texts, in the order in which they take effect. The last is the environment's own file.
    pub texts: Vec<Text>,
    /// It reads something that is not among the texts: a packed chart, or what is fetched.
    pub is_opaque: bool,
    /// The folder that it is built from.
    pub folder: Option<PathBuf>,
    /// The folders from which it picks some files, and so does not deploy the others.
    pub listed_folders: Vec<PathBuf>,
    pub included: Vec<Included>,
    /// The branches, tags or commits that its sources name. The files at hand stand in for them.
    pub revisions: Vec<String>,
    /// What it is built without.
    pub gaps: Vec<Finding>,
    /// The parameters that an Application gives to our plugin.
    pub settings: Vec<Setting>,
}

#[derive(Clone)]
pub struct Text {
    pub source: &'static Source,
    pub role: EnvironmentRole,
}

#[derive(Clone, PartialEq, Eq)]
pub enum EnvironmentRole {
    /// Objects that are applied.
    Resource,
    /// A kustomization, a patch, or values.
    Settings,
    /// Settings in one object of a file that belongs to another environment.
    Object { kind: String, name: String },
    /// A chart's template, or another file of a chart.
    Template,
}

impl Text {
    /// Those of `texts` that may write the object of this kind and name.
    pub fn naming(texts: &[Self], kind: &str, name: &str) -> Vec<Self> {
        let naming = texts.iter().filter(|text| mentions(text.source, &[name]) && mentions(text.source, &[kind]));
        naming.map(|text| text.for_object(kind, name)).collect()
    }

    /// This text, as far as it writes the object of this kind and name.
    pub fn for_object(&self, kind: &str, name: &str) -> Self {
        Self { source: self.source, role: EnvironmentRole::Object { kind: kind.into(), name: name.into() } }
    }

    pub fn is_own(&self) -> bool {
        !matches!(self.role, EnvironmentRole::Object { .. })
    }
}

impl Plan {
    pub fn new(tree: &Tree, name: String, recipe: Parsed<Recipe>, inputs: Inputs) -> Self {
        let shown_folder = inputs.folder.as_ref().map(|folder| tree.shown(folder));
        Self {
            name,
            shown_folder,
            recipe,
            inputs,
            deployment: None,
            is_dropped: false,
            includers: Vec::new(),
            others_objects: HashSet::new(),
        }
    }

    /// The plan for the folder that `recipe` works out.
    pub fn of_folder(tree: &Tree, folder: &Path, recipe: impl FnOnce(&mut Inputs) -> Parsed<Recipe>) -> Self {
        let mut inputs = Inputs { folder: Some(folder.into()), ..Inputs::default() };
        let recipe = recipe(&mut inputs);
        Self::new(tree, tree.label(folder), recipe, inputs)
    }

    /// The plan for these real files, as they are.
    pub fn of_files<'f>(tree: &Tree, name: String, files: impl IntoIterator<Item = &'f PathBuf>) -> Self {
        let mut inputs = Inputs::default();
        files.into_iter().for_each(|file| inputs.add(tree, file, EnvironmentRole::Resource));
        Self::new(tree, name, Ok(Recipe::Files(inputs.texts.iter().map(|text| text.source).collect())), inputs)
    }

    pub fn deployer(&self) -> Option<&Deployer> {
        self.deployment.as_ref().map(|deployment| &deployment.deployer)
    }

    pub fn deployer_mut(&mut self) -> Option<&mut Deployer> {
        self.deployment.as_mut().map(|deployment| &mut deployment.deployer)
    }

    /// What it builds to or, failing that, its resources as they are written.
    pub fn objects(&self, builder: &Builder) -> Vec<Value> {
        let needs_build = self.recipe.as_ref().ok().filter(|recipe| !matches!(recipe, Recipe::Files(_)));
        if let Some(Ok(built)) = needs_build.map(|recipe| builder.build(recipe).text().and_then(objects)) {
            return built;
        }
        let resources = self.inputs.texts.iter().filter(|text| text.role == EnvironmentRole::Resource);
        let documents = resources.flat_map(|text| crate::yaml::documents(&text.source.text));
        // A document that cannot be read is reported with the environment.
        documents.flat_map(|document| objects(&document.text()).unwrap_or_default()).collect()
    }
}

impl Inputs {
    pub fn add(&mut self, tree: &Tree, file: &Path, role: EnvironmentRole) {
        self.files.push(file.into());
        self.texts.extend(tree.source(file).ok().map(|source| Text { source, role }));
    }

    /// Changes the role of a text that was added a moment ago.
    pub fn set_role(&mut self, source: &Source, role: EnvironmentRole) {
        if let Some(text) = self.texts.iter_mut().rev().find(|text| std::ptr::eq(text.source, source)) {
            text.role = role;
        }
    }

    /// Whether one of `words` may be in what it builds to.
    pub fn may_mention(&self, words: &[&str]) -> bool {
        self.is_opaque || self.texts.iter().any(|text| text.is_own() && mentions(text.source, words))
    }
}

/// Whether a gap of this kind stands for objects or changes that are left out, and not just for values or a note.
pub fn is_left_out(gap: &Finding) -> bool {
    [REMOTE.id, FOREIGN_CODE.id].contains(&gap.rule.id)
}

pub fn mentions(source: &Source, words: &[&str]) -> bool {
    words.iter().any(|word| memchr::memmem::find(source.text.as_bytes(), word.as_bytes()).is_some())
}
