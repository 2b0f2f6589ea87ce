//! An Application: each of its sources as a chart, a kustomization or a plain folder.

use std::path::{Path, PathBuf};

use super::build_environment::BuildEnvironment;
use super::{directory, helm, kustomization, origin, settings};
use crate::build::chart::{self, Release};
use crate::build::data::Data;
use crate::build::deployer::Context;
use crate::build::known_fields::{APPLICATION, ARGO_SOURCE, not_followed};
use crate::build::kustomize::{self, Scan};
use crate::build::plan::{EnvironmentRole, Inputs};
use crate::build::recipe::Recipe;
use crate::build::repository::Repository;
use crate::build::tools::{failure, foreign_code};
use crate::build::tree::is_manifest;
use crate::krm::build_rules::ELSEWHERE;
use crate::krm::{Finding, Parsed};
use crate::yaml::{self, Value};

/// Our plugin claims a folder that holds this file.
const PLUGIN_CONFIG: &str = "hcp-identity.yaml";
/// What a file in the source's folder cannot override.
const FIXED_FIELDS: [&str; 4] = ["repoURL", "path", "chart", "targetRevision"];
/// These alone do not keep a `kustomize` block from counting as empty.
const MODIFIERS: [&str; 5] = [
    "forceCommonLabels",
    "forceCommonAnnotations",
    "commonAnnotationsEnvsubst",
    "labelWithoutSelector",
    "labelIncludeTemplates",
];

#[derive(Clone, Copy)]
enum SourceType {
    Plugin,
    Kustomize,
    Helm,
    Directory,
}

const BLOCKS: [(&str, SourceType); 4] = [
    ("plugin", SourceType::Plugin),
    ("kustomize", SourceType::Kustomize),
    ("helm", SourceType::Helm),
    ("directory", SourceType::Directory),
];

pub fn recipe(context: &Context<'_>, inputs: &mut Inputs) -> Parsed<Recipe> {
    let spec = context.object.get("spec");
    inputs.gaps.extend(APPLICATION.check(spec, "spec"));
    let single = [spec.at("sourceHydrator.drySource"), spec.get("source")].into_iter().find(|source| source.exists());
    let mut sources: Vec<_> = spec.get("sources").items().iter().collect();
    if sources.is_empty() {
        sources.extend(single);
    }
    let application = Application { object: context.object, repository: context.repository, sources };
    let (mut recipes, mut foreign) = (Vec::new(), Vec::new());
    let only_holds_values = |source: &Value| ["path", "chart"].iter().all(|key| source.get(key).text().is_empty());
    for source in application.sources.iter().filter(|it| !(it.get("ref").exists() && only_holds_values(it))) {
        match application.source(source, inputs) {
            Err(finding) if finding.rule == &ELSEWHERE => foreign.push(*finding),
            recipe => recipes.push(recipe),
        }
    }
    let mut recipes = recipes.into_iter().collect::<Parsed<Vec<_>>>()?;
    let recipe = match recipes.len() {
        0 => return Err(foreign.pop().map_or_else(|| failure("it has no source", "add `spec.source`"), Box::new)),
        1 => recipes.remove(0),
        _ => Recipe::Joined(recipes),
    };
    inputs.gaps.extend(foreign);
    Ok(recipe.in_namespace(spec.at("destination.namespace").text()))
}

pub(super) struct Application<'a> {
    pub object: &'a Value,
    pub repository: &'a Repository<'a>,
    pub sources: Vec<&'a Value>,
}

impl Application<'_> {
    pub fn name(&self) -> &str {
        self.object.at("metadata.name").text()
    }

    pub fn root_of(&self, source: &Value, path: &str, inputs: &mut Inputs) -> Parsed<PathBuf> {
        self.repository.root_of(&origin(source, "targetRevision"), path, &mut inputs.revisions)
    }

    fn source(&self, source: &Value, inputs: &mut Inputs) -> Parsed<Recipe> {
        let environment = BuildEnvironment::new(self.object, source);
        let [url, path, chart, version] = FIXED_FIELDS.map(|key| source.get(key).text());
        let recipe = if chart.is_empty() {
            self.in_git(source, &self.root_of(source, path, inputs)?, &environment, inputs)
        } else {
            let release = Release::remote(self.repository, url, chart, version)?;
            inputs.gaps.extend(ARGO_SOURCE.check(source, "source"));
            helm::Source { application: self, options: source.get("helm"), environment: &environment, place: None }
                .recipe(release, inputs)
        };
        inputs.gaps.extend(environment.gap());
        recipe
    }

    fn in_git(
        &self,
        source: &Value,
        root: &Path,
        environment: &BuildEnvironment<'_>,
        inputs: &mut Inputs,
    ) -> Parsed<Recipe> {
        let folder = &self.repository.folder(root, source.get("path").text())?;
        inputs.folder.get_or_insert_with(|| folder.clone());
        let source = self.with_overrides(without_empty_blocks(source), folder, inputs)?;
        inputs.gaps.extend(ARGO_SOURCE.check(&source, "source"));
        let mut explicit = BLOCKS.into_iter().filter(|(key, _)| source.get(key).exists());
        let recipe = match explicit.next().map_or_else(|| self.discovered(folder), |(_, source_type)| source_type) {
            SourceType::Plugin => self.plugin(source.get("plugin"), folder, inputs),
            SourceType::Kustomize => {
                kustomization::recipe(self.repository, source.get("kustomize"), environment, folder, inputs)
            }
            SourceType::Helm => {
                let release = Release::local(self.repository, folder, inputs)?;
                helm::Source {
                    application: self,
                    options: source.get("helm"),
                    environment,
                    place: Some((root, folder)),
                }
                .recipe(release, inputs)
            }
            SourceType::Directory => directory::recipe(self.repository, source.get("directory"), folder, inputs),
        };
        match explicit.next() {
            Some((key, _)) => Err(failure(format!("its source has `{key}` beside another type's block"), "keep one")),
            None => recipe,
        }
    }

    fn has(&self, folder: &Path, name: &str) -> bool {
        self.repository.file(folder, name).is_ok()
    }

    fn discovered(&self, folder: &Path) -> SourceType {
        if self.has(folder, PLUGIN_CONFIG) {
            SourceType::Plugin
        } else if kustomize::file_in(self.repository.tree, folder).is_some() {
            SourceType::Kustomize
        } else if self.has(folder, chart::FILE_NAME) {
            SourceType::Helm
        } else {
            SourceType::Directory
        }
    }

    fn with_overrides(&self, mut source: Value, folder: &Path, inputs: &mut Inputs) -> Parsed<Value> {
        for name in [".argocd-source.yaml".into(), format!(".argocd-source-{}.yaml", self.name())] {
            if let Ok(file) = self.repository.file(folder, &name) {
                inputs.add(self.repository.tree, &file, EnvironmentRole::Settings);
                let mut overrides = self.repository.document(&file)?;
                FIXED_FIELDS.iter().for_each(|key| overrides.remove(key));
                source.patch(&Value::Mapping(overrides.entries().to_vec()));
            }
        }
        Ok(source)
    }

    /// A plugin without a name is found by its discovery rule.
    fn plugin(&self, plugin: &Value, folder: &Path, inputs: &mut Inputs) -> Parsed<Recipe> {
        let name = plugin.get("name").text();
        let recipe = self.as_our_plugin(folder, inputs);
        if name.starts_with("hcp-identity") || name.is_empty() && self.has(folder, PLUGIN_CONFIG) {
            inputs.settings.extend(settings(plugin.get("parameters")));
            return recipe;
        }
        Err(foreign_code(&if name.is_empty() { "a plugin".into() } else { format!("the plugin `{name:.60}`") }))
    }

    /// What `hcp-identity argocd` builds in `folder`.
    fn as_our_plugin(&self, folder: &Path, inputs: &mut Inputs) -> Parsed<Recipe> {
        let repository = self.repository;
        if let Some(recipe) = self.own_build(folder, inputs) {
            return recipe;
        }
        let is_visible = |path: &Path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."));
        let mut files = repository.files_below(folder, &is_visible);
        files.retain(|(written, _)| is_visible(written));
        let mut folders: Vec<_> = files.iter().filter_map(|(_, real)| real.parent()).collect();
        folders.dedup();
        // Which of them are mere bases shows only when the plugin runs.
        if folders.into_iter().filter_map(|inner| self.own_build(inner, inputs)).count() > 0 {
            let fix = "give the folder a kustomization.yaml that lists what is deployed".into();
            let gap = not_followed("a kustomization or chart below the plugin's folder");
            inputs.gaps.push(Finding { fix, ..gap });
        }
        files.retain(|(written, _)| is_manifest(written));
        let source = |(_, real): &(PathBuf, PathBuf)| {
            inputs.add(repository.tree, real, EnvironmentRole::Resource);
            repository.source(real)
        };
        Ok(Recipe::Files(files.iter().map(source).collect::<Parsed<_>>()?))
    }

    /// The recipe of the kustomization or chart in `folder`, if it has one.
    fn own_build(&self, folder: &Path, inputs: &mut Inputs) -> Option<Parsed<Recipe>> {
        if kustomize::file_in(self.repository.tree, folder).is_some() {
            return Some(Scan::folder(self.repository, folder, inputs));
        }
        let has_chart = self.has(folder, chart::FILE_NAME);
        has_chart.then(|| Ok(Release::local(self.repository, folder, inputs)?.recipe()))
    }
}

/// Argo CD drops a block that holds only defaults, before it chooses the source's type.
fn without_empty_blocks(source: &Value) -> Value {
    let is_default = |(key, value): &(String, Value)| match key.as_str() {
        "jsonnet" => value.entries().iter().all(|(_, list)| list.is_blank()),
        key => MODIFIERS.contains(&key) || value.is_blank() || yaml::boolean(value.text()) == Some(false),
    };
    let mut source = source.clone();
    for key in ["kustomize", "helm", "directory"] {
        if source.get(key).entries().iter().all(is_default) {
            source.remove(key);
        }
    }
    source
}
