//! A source that is a plain folder.

use std::path::Path;

use crate::build::data::Data;
use crate::build::patterns::{GOBWAS, Glob};
use crate::build::plan::{EnvironmentRole, Inputs};
use crate::build::recipe::Recipe;
use crate::build::repository::Repository;
use crate::build::tools::foreign_code;
use crate::build::tree::{Kind, relative};
use crate::krm::Parsed;
use crate::yaml::Value;

const SKIP_MARK: &str = "+argocd:skip-file-rendering";

pub fn recipe(repository: &Repository<'_>, options: &Value, folder: &Path, inputs: &mut Inputs) -> Parsed<Recipe> {
    let tree = repository.tree;
    let glob = |key| Some(options.get(key).text()).filter(|it| !it.is_empty()).map(|it| Glob::new(it, GOBWAS));
    let (include, exclude) = (glob("include").transpose()?, glob("exclude").transpose()?);
    // Argo CD follows a link to a file, and none to a folder.
    let is_entered =
        |inner: &Path| options.get("recurse").is_true() && tree.find(inner, Kind::Folder).as_deref() == Some(inner);
    let mut sources = Vec::new();
    inputs.listed_folders.push(folder.into());
    for (file, real) in repository.files_below(folder, &is_entered) {
        let is_match = |glob: &Glob| glob.matches(&relative(&file, folder));
        if exclude.as_ref().is_some_and(is_match) || !include.as_ref().is_none_or(is_match) {
            continue;
        }
        let ending = file.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
        if ending == "jsonnet" {
            inputs.files.push(real);
            inputs.gaps.push(*foreign_code(&format!("the Jsonnet in {}", tree.shown(&file))));
        } else if ["yaml", "yml", "json"].contains(&ending) || options.get("disableExtensionFilter").is_true() {
            let source = repository.source(&real)?;
            if !source.text.contains(SKIP_MARK) {
                inputs.add(tree, &real, EnvironmentRole::Resource);
                sources.push(source);
            }
        }
    }
    Ok(Recipe::Files(sources))
}
