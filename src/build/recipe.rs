//! How an environment is built, as data. A recipe holds every byte that its build can read, so equal recipes give equal
//! output, and what did not change between two revisions is built once.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use super::data::{self, Data};
use super::flux::Variables;
use super::kustomize::{self, Kustomize};
use super::plan::Plan;
use super::progress::Progress;
use super::schemas;
use super::tools::{Argument, Files, HELM, Tools, failure};
use crate::config::Setting;
use crate::krm::build_rules::UNKNOWN_VALUES;
use crate::krm::{Finding, Parsed, Source};
use crate::yaml::{self, Value};

/// Each builder takes about 100 MB.
const MAX_BUILDERS: usize = 16;

/// The folder of a kustomization that patches what another builder printed.
const PATCHED: &str = "/patched";
const BASE: &str = "base.yaml";

/// The built-in kinds that GitOps tools leave without a namespace, apart from those named `Cluster...`.
const CLUSTER_SCOPED: [&str; 8] = [
    "APIService",
    "CustomResourceDefinition",
    "MutatingWebhookConfiguration",
    "Namespace",
    "PersistentVolume",
    "PriorityClass",
    "StorageClass",
    "ValidatingWebhookConfiguration",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Recipe {
    /// Files as they are. They need no builder, and keep their bytes and lines.
    Files(Vec<&'static Source>),
    Kustomize(Kustomize),
    Helm {
        files: Files,
        arguments: Vec<Argument>,
    },
    /// The output of `base`, as the only resource of this kustomization.
    Patched {
        base: Box<Self>,
        kustomization: String,
    },
    /// The output of `base`, with Flux's variables filled in.
    Substituted {
        base: Box<Self>,
        variables: Variables,
    },
    /// The output of `base`, in `namespace` wherever an object names none.
    InNamespace {
        base: Box<Self>,
        namespace: String,
    },
    /// The outputs of all. Of two objects with one identity, the later counts.
    Joined(Vec<Self>),
}

impl Recipe {
    /// This, and then the patches of `kustomization`, if it has any.
    pub fn patched(self, mut kustomization: Value) -> Parsed<Self> {
        if kustomization.entries().is_empty() {
            return Ok(self);
        }
        if let Some(name) = kustomize::named_files(&kustomization).first() {
            return Err(failure(format!("a post-renderer cannot read the file `{name:.200}`"), "write the patch out"));
        }
        kustomize::refuse_climbing(&kustomization, Path::new(PATCHED))?;
        kustomization.append("resources", [BASE.into()]);
        Ok(Self::Patched { base: self.into(), kustomization: yaml::to_document(&kustomization) })
    }

    /// This, with `namespace` wherever an object names none. Files that need none keep their bytes.
    pub fn in_namespace(self, namespace: &str) -> Self {
        let needs_none = |source: &&Source| objects(&source.text).is_ok_and(|all| !all.iter().any(lacks_namespace));
        if namespace.is_empty() || matches!(&self, Self::Files(sources) if sources.iter().all(needs_none)) {
            return self;
        }
        Self::InNamespace { base: self.into(), namespace: namespace.into() }
    }
}

/// What a build gives besides its text.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// The configs of our own function that ran during the build.
    pub applied_configs: Vec<Value>,
    /// What those runs found.
    pub findings: Vec<Finding>,
}

#[derive(Debug)]
pub struct Outcome {
    text: Parsed<String>,
    pub notes: Notes,
}

impl Outcome {
    pub fn text(&self) -> Parsed<&str> {
        self.text.as_deref().map_err(Clone::clone)
    }
}

/// Builds recipes, each at most once.
pub struct Builder {
    pub tools: Tools,
    /// Overrides for the configs that run during a build. `None` if none is to run, since the user gives others.
    pub settings: Option<Vec<Setting>>,
    outcomes: Mutex<HashMap<Recipe, Arc<OnceLock<Arc<Outcome>>>>>,
    progress: Progress,
}

impl Builder {
    pub fn new(tools: Tools, settings: Option<Vec<Setting>>) -> Self {
        tools.log_sandbox();
        Self { tools, settings, outcomes: Mutex::default(), progress: Progress::new(tools.verbosity) }
    }

    pub fn build(&self, recipe: &Recipe) -> Arc<Outcome> {
        let slot = self.slot(recipe);
        let build = || {
            let mut notes = Notes::default();
            Arc::new(Outcome { text: self.text_of(recipe, &mut notes), notes })
        };
        slot.get_or_init(build).clone()
    }

    fn slot(&self, recipe: &Recipe) -> Arc<OnceLock<Arc<Outcome>>> {
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner).entry(recipe.clone()).or_default().clone()
    }

    /// Builds these side by side, for [`Self::build`] to hand out.
    pub fn prepare<'p>(&self, plans: impl IntoIterator<Item = &'p Plan>) {
        let recipes = plans.into_iter().filter_map(|plan| plan.recipe.as_ref().ok());
        let wanted: Vec<_> =
            recipes.filter(|recipe| !matches!(recipe, Recipe::Files(_)) && self.slot(recipe).get().is_none()).collect();
        if wanted.is_empty() {
            return;
        }
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(recipe) = wanted.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.build(recipe);
                self.progress.advance();
            }
        };
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_BUILDERS).min(wanted.len());
        self.progress.during(wanted.len(), || {
            thread::scope(|scope| {
                for _ in 1..threads {
                    // Where no more threads are allowed, this one does their work.
                    let _ = thread::Builder::new().spawn_scoped(scope, work);
                }
                work();
            })
        });
    }

    /// The text of a recipe that another builds on.
    fn base(&self, recipe: &Recipe, notes: &mut Notes) -> Parsed<String> {
        let outcome = self.build(recipe);
        notes.applied_configs.extend(outcome.notes.applied_configs.iter().cloned());
        notes.findings.extend(outcome.notes.findings.iter().cloned());
        outcome.text.clone()
    }

    fn text_of(&self, recipe: &Recipe, notes: &mut Notes) -> Parsed<String> {
        match recipe {
            Recipe::Files(sources) => sources.iter().map(|source| as_stream(source)).collect(),
            Recipe::Kustomize(recipe) => kustomize::build(recipe, self, notes),
            Recipe::Helm { files, arguments } => self.tools.run(&HELM, &schemas::self_contained(files)?, arguments),
            Recipe::Patched { base, kustomization } => {
                let folder = PathBuf::from(PATCHED);
                let files = [(BASE, self.base(base, notes)?), ("kustomization.yaml", kustomization.clone())];
                let files = files.map(|(name, text)| (folder.join(name), text.into_bytes().into())).into();
                kustomize::build(&Kustomize { files, folder, ..Kustomize::default() }, self, notes)
            }
            Recipe::Substituted { base, variables } => {
                let text = self.base(base, notes)?;
                notes.findings.extend(variables.first_unset(&text).map(|name| {
                    let problem =
                        format!("`${{{name:.100}}}` is not set: a recent Flux fails, and an older one leaves it empty");
                    Finding::new(&UNKNOWN_VALUES, problem, "set it, or give it a default")
                }));
                variables.fill_in(&text)
            }
            Recipe::InNamespace { base, namespace } => {
                let mut objects = objects(&self.base(base, notes)?)?;
                for object in objects.iter_mut().filter(|object| lacks_namespace(object)) {
                    object.entry("metadata").set("namespace", namespace.as_str().into());
                }
                Ok(data::stream(&objects))
            }
            Recipe::Joined(parts) => {
                let mut by_identity = BTreeMap::new();
                for part in parts {
                    let objects = objects(&self.base(part, notes)?)?;
                    by_identity.extend(objects.into_iter().map(|object| (identity(&object), object)));
                }
                Ok(data::stream(by_identity.values()))
            }
        }
    }
}

/// The objects of a file as YAML documents, whether it is JSON, a `List` or YAML.
fn as_stream(source: &Source) -> Parsed<String> {
    let unreadable = |error: &dyn std::fmt::Display| failure(error.to_string(), "");
    let items = source.items(yaml::ParseMode::Thorough).map_err(|error| unreadable(&error))?;
    let mut text = Vec::new();
    crate::krm::write::documents(&items, &mut text).map_err(|error| unreadable(&error))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// The objects in a builder's output, with lists flattened.
pub fn objects(text: &str) -> Parsed<Vec<Value>> {
    let unreadable = |error: yaml::Error| failure(format!("its output cannot be read: {}", error.message), "");
    let members = |document: Value| match document.get("kind").text() {
        "List" => document.get("items").items().to_vec(),
        _ => vec![document],
    };
    Ok(data::documents(text).map_err(unreadable)?.into_iter().filter(Data::exists).flat_map(members).collect())
}

fn lacks_namespace(object: &Value) -> bool {
    let kind = object.get("kind").text();
    let is_cluster_scoped = CLUSTER_SCOPED.contains(&kind) || kind.starts_with("Cluster") && kind != "Cluster";
    let is_config = object.get("apiVersion").text().starts_with(crate::krm::GROUP);
    object.at("metadata.name").exists()
        && object.at("metadata.namespace").text().is_empty()
        && !(is_cluster_scoped || is_config)
}

fn identity(object: &Value) -> [String; 5] {
    let group = object.get("apiVersion").text().rsplit_once('/').map_or("", |(group, _)| group);
    let [kind, namespace, name, prefix] =
        ["kind", "metadata.namespace", "metadata.name", "metadata.generateName"].map(|path| object.at(path).text());
    [group, kind, namespace, name, prefix].map(String::from)
}
