//! From a `sourceRef` and a path to a place in this repository.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use super::artifact;
use super::ignore::{self, Ignore};
use crate::build::data::Data;
use crate::build::deployer::Context;
use crate::build::known_fields::FLUX_SOURCE;
use crate::build::plan::Inputs;
use crate::build::repository::{Origin, Repository};
use crate::build::tree::Kind;
use crate::krm::Parsed;
use crate::yaml::Value;

/// What `flux bootstrap` calls the source that it makes.
const BOOTSTRAP: &str = "flux-system";

pub struct Place<'r> {
    /// Only the files that the source's artifact holds.
    pub repository: Repository<'r>,
    pub root: PathBuf,
    /// From the root.
    pub path: String,
}

impl<'r> Place<'r> {
    /// Where `path` of the source that `reference` names is.
    pub fn of(context: &Context<'r>, reference: &Value, path: &str, inputs: &mut Inputs) -> Parsed<Self> {
        if reference.get("kind").text() == "ExternalArtifact"
            && let Some(root) = artifact::mount(context, reference, inputs)?
        {
            return Ok(Self { repository: context.repository.clone(), root, path: path.into() });
        }
        Self::in_repository(context, reference, path, inputs)
    }

    /// The same for a source that no generator makes.
    pub fn in_repository(context: &Context<'r>, reference: &Value, path: &str, inputs: &mut Inputs) -> Parsed<Self> {
        let source = object(context, reference);
        let (kind, name) = (reference.get("kind").text(), reference.get("name").text());
        let url = source.at("spec.url").text();
        let name_or_url = if url.is_empty() { format!("the {kind} `{name}`") } else { url.into() };
        let pins = ["commit", "digest", "name", "semver", "tag", "branch"].map(|key| source.at("spec.ref").get(key));
        let revision = pins.into_iter().map(Data::text).find(|pin| !pin.is_empty()).unwrap_or_default().into();
        let origin = Origin { name: name_or_url, is_bootstrap: name == BOOTSTRAP, revision };
        let root = context.repository.root_of(&origin, path, &mut inputs.revisions)?;
        if kind != "HelmChart" {
            inputs.gaps.extend(FLUX_SOURCE.check(source.get("spec"), &format!("{kind:.60}.spec")));
        }
        let repository = context.repository.without(Ignore::new(&root, source.get("spec")));
        Ok(Self { repository, root, path: path.into() })
    }

    pub fn folder(&self) -> Parsed<PathBuf> {
        self.repository.folder(&self.root, &self.path)
    }
}

impl Hash for Place<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.repository.ignore.as_ref().map(|ignore| &ignore.settings).hash(state);
    }
}

/// The source that `reference` names. Null if it is not in the input.
pub fn object(context: &Context<'_>, reference: &Value) -> Value {
    let namespace = reference.get("namespace").text_or(context.namespace());
    let found = context.find(reference.get("kind").text(), namespace, reference.get("name").text());
    found.map_or_else(Value::null, |found| found.object.clone())
}

/// Makes `inputs` name the files of the repository that decide what an artifact holds.
pub fn complete(context: &Context<'_>, inputs: &mut Inputs) {
    let tree = context.repository.tree;
    artifact::trace(tree, inputs);
    let starts = inputs.files.iter().filter_map(|file| file.parent()).chain(inputs.folder.as_deref());
    let folders: BTreeSet<_> = starts.flat_map(|start| start.ancestors()).collect();
    let inside = folders.into_iter().filter(|folder| context.repository.contains(folder));
    let found: Vec<_> = inside.filter_map(|folder| tree.find(&folder.join(ignore::FILE_NAME), Kind::File)).collect();
    inputs.files.extend(found);
}
