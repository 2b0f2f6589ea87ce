//! Kustomizations: what one reads, and its build by the real kustomize.

mod helm_charts;
mod own_function;
mod references;
mod scan;

pub use references::{files as named_files, refuse_climbing};
pub use scan::{Included, Scan};

use std::path::{Path, PathBuf};

use serde_json::json;

use super::data::{self, Data};
use super::deployer::FLUX_KUSTOMIZE;
use super::recipe::{Builder, Notes};
use super::repository::Repository;
use super::schemas;
use super::tools::{Argument, Files, KUSTOMIZE, failure};
use super::tree::{Kind, Tree};
use crate::cluster::HOSTED_CLUSTER;
use crate::krm::{LOCAL_CONFIG, Parsed};
use crate::yaml::{self, Value};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// kustomize drops or strips what these annotations mark. A last transformer hides each behind this prefix.
const HIDDEN: &str = "kept-by-hcp-identity.";
const NEEDS_HASH: &str = "internal.config.kubernetes.io/needsHashSuffix";
/// What kustomize remembers of an object during a build. The annotations of one row come together.
const BOOKKEEPING: [&[&str]; 4] = [
    &[
        "internal.config.kubernetes.io/previousNames",
        "internal.config.kubernetes.io/previousNamespaces",
        "internal.config.kubernetes.io/previousKinds",
    ],
    &["internal.config.kubernetes.io/prefixes"],
    &["internal.config.kubernetes.io/suffixes"],
    &[NEEDS_HASH],
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kustomize {
    /// Each kustomization among them is called `kustomization.yaml`.
    pub files: Files,
    pub folder: PathBuf,
    pub has_charts: bool,
    /// What kustomize is to tell helm of the cluster.
    pub helm_flags: Vec<String>,
    /// It lists our own function, or a folder of plugins, and so takes more than one run of kustomize.
    pub has_stages: bool,
}

/// Whether a build's output is the result, or is built on further.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Last,
    Intermediate,
}

/// The real path of the kustomization in `folder`.
pub fn file_in(tree: &Tree, folder: &Path) -> Option<PathBuf> {
    // Flux's kind of that name is often kept in a file of that name.
    let is_for_flux = |file: &PathBuf| {
        let text = tree.source(file).map_or("", |source| &source.text);
        text.contains(FLUX_KUSTOMIZE)
            && data::document(text).is_ok_and(|it| it.get("apiVersion").text().starts_with(FLUX_KUSTOMIZE))
    };
    FILE_NAMES.iter().find_map(|name| tree.find(&folder.join(name), Kind::File)).filter(|file| !is_for_flux(file))
}

/// The same, unless Flux leaves it out of the artifact at hand.
pub fn visible_file_in(repository: &Repository<'_>, folder: &Path) -> Option<PathBuf> {
    let is_shown =
        |file: &PathBuf| repository.shows(&folder.join(file.file_name().unwrap_or_default()), file, Kind::File);
    file_in(repository.tree, folder).filter(is_shown)
}

pub fn build(recipe: &Kustomize, builder: &Builder, notes: &mut Notes) -> Parsed<String> {
    let mut recipe = recipe.clone();
    let folder = recipe.folder.clone();
    if recipe.has_stages {
        own_function::run_all(&mut recipe, builder, notes)?;
    }
    recipe.run(&folder, Stage::Last, builder)
}

impl Kustomize {
    fn is_folder(&self, path: &Path) -> bool {
        self.files.contains_key(&path.join(FILE_NAMES[0]))
    }

    fn documents(&self, file: &Path) -> Parsed<Vec<Value>> {
        let content = self.files.get(file).map(|content| content.to_vec()).unwrap_or_default();
        let documents = yaml::decode(content).and_then(|text| data::documents(&text));
        documents.map_err(|error| failure(format!("{}: {error}", file.display()), ""))
    }

    fn kustomization(&self, folder: &Path) -> Parsed<Value> {
        Ok(self.documents(&folder.join(FILE_NAMES[0]))?.pop().unwrap_or_else(|| data::mapping([])))
    }

    fn set_kustomization(&mut self, folder: &Path, kustomization: &Value) {
        self.files.insert(folder.join(FILE_NAMES[0]), yaml::to_document(kustomization).into_bytes().into());
    }

    fn mentions(&self, word: &str) -> bool {
        self.files.values().any(|content| memchr::memmem::find(content, word.as_bytes()).is_some())
    }

    /// Builds `folder`, and keeps the local config that kustomize would drop.
    fn run(mut self, folder: &Path, stage: Stage, builder: &Builder) -> Parsed<String> {
        let mut transformers = Vec::new();
        if self.mentions("local-config") || builder.tools.allows_remote {
            transformers.push(hiding("move", &[LOCAL_CONFIG]));
        }
        if stage == Stage::Intermediate {
            transformers.extend(BOOKKEEPING.map(|annotations| hiding("copy", annotations)));
            transformers.push(without_hash_suffixes());
        } else if self.mentions(HOSTED_CLUSTER.name) {
            // A config may select a cluster by the name that it has in its own file.
            transformers.push(hiding("copy", BOOKKEEPING[0]));
        }
        let mut kustomization = self.kustomization(folder)?;
        kustomization
            .append("transformers", transformers.iter().map(|config| Value::String(yaml::to_document(config))));
        self.set_kustomization(folder, &kustomization);

        // Flux lifts this restriction too. The scratch folder holds only what the scan has allowed.
        let mut arguments = vec![Argument::Path(folder.into()), "--load-restrictor=LoadRestrictionsNone".into()];
        if self.has_charts {
            arguments.push("--enable-helm".into());
            arguments.extend(self.helm_flags.iter().cloned().map(Argument::Word));
            arguments.extend(builder.tools.allows_remote.then_some(Argument::GuardedHelm));
            self.files = schemas::self_contained(&self.files)?;
        }
        Ok(builder.tools.run(&KUSTOMIZE, &self.files, &arguments)?.replace(HIDDEN, ""))
    }
}

/// A transformer that moves or copies these annotations to their hidden names.
fn hiding(operation: &str, annotations: &[&str]) -> Value {
    let pointer = |name: &str| format!("/metadata/annotations/{}", name.replace('/', "~1"));
    let step =
        |name: &&str| json!({"op": operation, "from": pointer(name), "path": pointer(&format!("{HIDDEN}{name}"))});
    let patch = serde_json::Value::from_iter(annotations.iter().map(step));
    Value::from(json!({
        "apiVersion": "builtin",
        "kind": "PatchTransformer",
        "metadata": {"name": format!("{HIDDEN}{}", annotations[0].replace('/', "."))},
        "target": {"annotationSelector": annotations[0]},
        "patch": patch.to_string(),
    }))
}

/// A generated name gets its hash only in the last stage.
fn without_hash_suffixes() -> Value {
    Value::from(json!({
        "apiVersion": "builtin",
        "kind": "AnnotationsTransformer",
        "metadata": {"name": format!("{HIDDEN}no-hash")},
        "annotations": {NEEDS_HASH: "disabled"},
        "fieldSpecs": [{"path": "metadata/annotations", "create": false}],
    }))
}
