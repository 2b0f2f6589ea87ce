//! A source that is a chart: its values files, values and parameters, in Argo CD's order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::application::Application;
use super::build_environment::BuildEnvironment;
use crate::build::arguments::Form;
use crate::build::chart::Release;
use crate::build::data::Data;
use crate::build::known_fields::not_followed;
use crate::build::patterns::{self, DOUBLESTAR};
use crate::build::plan::{EnvironmentRole, Inputs};
use crate::build::recipe::Recipe;
use crate::build::repository::within_root;
use crate::build::tools::failure;
use crate::build::tree::relative;
use crate::krm::Parsed;
use crate::yaml::Value;

pub struct Source<'s> {
    pub application: &'s Application<'s>,
    /// The source's `helm` block.
    pub options: &'s Value,
    pub environment: &'s BuildEnvironment<'s>,
    /// The source's root and the chart's folder, for a chart in this repository.
    pub place: Option<(&'s Path, &'s Path)>,
}

impl Source<'_> {
    pub fn recipe(&self, mut release: Release<'_>, inputs: &mut Inputs) -> Parsed<Recipe> {
        let (options, repository) = (self.options, self.application.repository);
        for file in self.values_files(inputs)? {
            release.values_file(&file, inputs)?;
        }
        match (options.get("valuesObject"), options.get("values").text()) {
            (object, text) if !object.exists() && !text.is_empty() => release.values_text(text.as_bytes()),
            (object, _) => release.values(object),
        }
        for parameter in options.get("parameters").items() {
            let value = self.environment.fill_in(parameter.get("value").text());
            let is_list = value.starts_with('{') && value.ends_with('}');
            let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
            let flag = if parameter.get("forceString").is_true() { "set-string" } else { "set" };
            release.set(flag, &format!("{}={value}", parameter.get("name").text()));
        }
        for parameter in options.get("fileParameters").items() {
            let Some((root, path)) = self.locate(parameter.get("path").text(), inputs)? else { continue };
            let file = repository.file(&root, &path)?;
            inputs.add(repository.tree, &file, EnvironmentRole::Settings);
            let text = String::from_utf8_lossy(&repository.content(&file)?).into_owned();
            release.set("set-literal", &format!("{}={text}", parameter.get("name").text()));
        }
        if !options.get("skipCrds").is_true() {
            release.switch("include-crds");
        }
        if options.get("skipSchemaValidation").is_true() {
            release.switch("skip-schema-validation");
        }
        release.option("kube-version", Form::Version, options.get("kubeVersion").text())?;
        release.api_versions(options.get("apiVersions"))?;
        let destination = self.application.object.at("spec.destination.namespace").text();
        let name = options.get("releaseName").text_or(self.application.name());
        release.name(name, options.get("namespace").text_or(destination))?;
        Ok(release.recipe())
    }

    /// Each file is read once, and one that is named keeps its place among the patterns.
    fn values_files(&self, inputs: &mut Inputs) -> Parsed<Vec<PathBuf>> {
        let repository = self.application.repository;
        let mut located = Vec::new();
        for name in self.options.get("valueFiles").items() {
            located.extend(self.locate(name.text(), inputs)?);
        }
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        let is_named = |file: &Path| located.iter().any(|(root, path)| root.join(path) == file);
        for (root, path) in &located {
            let mut found = if patterns::has_wildcard(path) {
                repository.files_matching(root, path, DOUBLESTAR)?
            } else {
                Vec::from_iter(repository.file(root, path).ok().map(|real| (root.join(path), real)))
            };
            if found.is_empty() && !self.options.get("ignoreMissingValueFiles").is_true() {
                return Err(failure(format!("there is no values file `{path:.200}`"), "add it, or correct the name"));
            }
            // A folder's own files come before those of its subfolders.
            found.sort_by(|(a, _), (b, _)| a.parent().cmp(&b.parent()));
            found.retain(|(written, _)| !(patterns::has_wildcard(path) && is_named(written)));
            files.extend(found.into_iter().filter(|(written, _)| seen.insert(written.clone())).map(|(_, real)| real));
        }
        Ok(files)
    }

    /// The root of the source that has the file `name`, and the path from there. `None` if it is in no repository.
    fn locate(&self, name: &str, inputs: &mut Inputs) -> Parsed<Option<(PathBuf, String)>> {
        let referenced = name.strip_prefix('$').and_then(|name| name.split_once('/')).and_then(|(reference, path)| {
            Some((self.application.sources.iter().find(|source| source.get("ref").text() == reference)?, path))
        });
        let name = self.environment.fill_in(referenced.map_or(name, |(_, path)| path));
        let (root, path) = match (referenced, self.place) {
            (Some((source, _)), _) => {
                (self.application.root_of(source, &patterns::literal_start(&name), inputs)?, within_root(&name))
            }
            (None, Some((root, _))) if name.starts_with('/') => (root.into(), within_root(&name)),
            (None, Some((root, folder))) if !name.contains("://") => {
                (root.into(), relative(&path_clean::clean(folder.join(&name)), root))
            }
            _ => {
                inputs.gaps.push(not_followed("a values file that is not in the repository"));
                return Ok(None);
            }
        };
        Ok(Some((root, path.display().to_string())))
    }
}
