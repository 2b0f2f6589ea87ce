//! An Application: each of its sources as a chart, a kustomization or a plain folder.

use std::path::{Path, PathBuf};

use super::{origin, settings};
use crate::build::chart::{self, Release};
use crate::build::data::{self, Data};
use crate::build::deployer::Context;
use crate::build::kustomize::{self, Scan};
use crate::build::patterns::{self, ACROSS_SEGMENTS, BY_SEGMENT};
use crate::build::plan::{Inputs, Role};
use crate::build::recipe::Recipe;
use crate::build::repository::{Repository, within_root};
use crate::build::tools::{failure, foreign_code};
use crate::build::tree::{Kind, relative};
use crate::krm::Parsed;
use crate::krm::build_rules::ELSEWHERE;
use crate::yaml::Value;

const SKIP_MARK: &str = "+argocd:skip-file-rendering";

pub fn recipe(context: &Context<'_>, inputs: &mut Inputs) -> Parsed<Recipe> {
    let spec = context.object.get("spec");
    let single = [spec.get("source"), spec.at("sourceHydrator.drySource")].into_iter().find(|source| source.exists());
    let mut sources: Vec<_> = spec.get("sources").items().iter().collect();
    if sources.is_empty() {
        sources.extend(single);
    }
    let application = Application { context, repository: context.repository, sources };
    let (mut recipes, mut foreign) = (Vec::new(), Vec::new());
    let only_holds_values = |source: &Value| ["path", "chart"].iter().all(|key| source.get(key).text().is_empty());
    for source in application.sources.iter().filter(|it| !(it.get("ref").exists() && only_holds_values(it))) {
        match application.source(source, inputs) {
            Err(finding) if finding.rule == &ELSEWHERE => foreign.push(*finding),
            recipe => recipes.push(recipe?),
        }
    }
    let recipe = match recipes.len() {
        0 => return Err(foreign.pop().map_or_else(|| failure("it has no source", "add `spec.source`"), Box::new)),
        1 => recipes.remove(0),
        _ => Recipe::Joined(recipes),
    };
    inputs.gaps.extend(foreign);
    let in_git = application.sources.iter().filter(|source| !source.get("chart").exists());
    inputs.revisions.extend(in_git.filter_map(|source| origin(source, "targetRevision").pin()));
    Ok(recipe.in_namespace(spec.at("destination.namespace").text()))
}

struct Application<'a> {
    context: &'a Context<'a>,
    repository: &'a Repository<'a>,
    sources: Vec<&'a Value>,
}

impl Application<'_> {
    fn name(&self) -> &str {
        self.context.object.at("metadata.name").text()
    }

    fn root_of(&self, source: &Value, path: &str) -> Parsed<PathBuf> {
        self.repository.root_of(&origin(source, "targetRevision"), path)
    }

    fn source(&self, source: &Value, inputs: &mut Inputs) -> Parsed<Recipe> {
        let [url, chart, path, version] =
            ["repoURL", "chart", "path", "targetRevision"].map(|key| source.get(key).text());
        if !chart.is_empty() {
            return self.helm(Release::remote(self.repository, url, chart, version)?, source.get("helm"), None, inputs);
        }
        let (tree, root) = (self.repository.tree, self.root_of(source, path)?);
        let folder = self.repository.folder(&root, path)?;
        inputs.folder.get_or_insert_with(|| folder.clone());
        let source = self.with_overrides(source, &folder, inputs)?;
        let has_kustomization = kustomize::file_in(tree, &folder).is_some();
        if source.get("plugin").exists() {
            return self.plugin(source.get("plugin"), &folder, has_kustomization, inputs);
        }
        let is_plain = source.get("directory").exists();
        let has_chart = tree.find(&folder.join(chart::FILE_NAME), Kind::File).is_some();
        if has_chart && !is_plain && !source.get("kustomize").exists() {
            let release = Release::local(self.repository, &folder, inputs)?;
            self.helm(release, source.get("helm"), Some((&root, &folder)), inputs)
        } else if has_kustomization && !is_plain {
            self.kustomize(source.get("kustomize"), &folder, inputs)
        } else {
            self.directory(source.get("directory"), &folder, inputs)
        }
    }

    fn with_overrides(&self, source: &Value, folder: &Path, inputs: &mut Inputs) -> Parsed<Value> {
        let mut source = source.clone();
        for name in [".argocd-source.yaml".into(), format!(".argocd-source-{}.yaml", self.name())] {
            if let Ok(file) = self.repository.file(folder, &name) {
                source.merge(&self.repository.document(&file)?);
                inputs.add(self.repository.tree, &file, Role::Settings);
            }
        }
        Ok(source)
    }

    /// A plugin without a name is found by its discovery rule, and ours claims a folder that holds a config.
    fn plugin(&self, plugin: &Value, folder: &Path, has_kustomization: bool, inputs: &mut Inputs) -> Parsed<Recipe> {
        let name = plugin.get("name").text();
        let has_config = self.repository.file(folder, "hcp-identity.yaml").is_ok();
        if !(name.starts_with("hcp-identity") || name.is_empty() && has_config) {
            return Err(foreign_code(&if name.is_empty() {
                "a plugin".into()
            } else {
                format!("the plugin `{name:.60}`")
            }));
        }
        inputs.settings.extend(settings(plugin.get("parameters")));
        if has_kustomization {
            return Scan::folder(self.repository, folder, inputs);
        }
        self.directory(&data::mapping([("recurse", Value::Plain("true".into()))]), folder, inputs)
    }

    fn kustomize(&self, options: &Value, folder: &Path, inputs: &mut Inputs) -> Parsed<Recipe> {
        let mut kustomization = Scan::read(self.repository, folder, inputs)?;
        for key in
            ["namePrefix", "nameSuffix", "namespace"].into_iter().filter(|key| !options.get(key).text().is_empty())
        {
            kustomization.set(key, options.get(key).clone());
        }
        for key in ["commonLabels", "commonAnnotations"].into_iter().filter(|key| options.get(key).exists()) {
            if key == "commonLabels" && options.get("labelWithoutSelector").is_true() {
                kustomization.append("labels", [data::mapping([("pairs", options.get(key).clone())])]);
            } else {
                kustomization.entry(key).merge(options.get(key));
            }
        }
        let is_wanted = |component: &&Value| {
            !options.get("ignoreMissingComponents").is_true()
                || self.repository.tree.find(&folder.join(component.text()), Kind::Folder).is_some()
        };
        kustomization.append("components", options.get("components").items().iter().filter(is_wanted).cloned());
        for key in ["patches", "replicas"] {
            kustomization.append(key, options.get(key).items().to_vec());
        }
        let images: Vec<_> = options.get("images").items().iter().map(|it| image(it.text())).collect();
        kustomize::set_images(&mut kustomization, &images);
        Scan::edited(self.repository, folder, kustomization, inputs)
    }

    /// `place` is the source's root and the chart's folder, for a chart in this repository.
    fn helm(
        &self,
        mut release: Release<'_>,
        options: &Value,
        place: Option<(&Path, &Path)>,
        inputs: &mut Inputs,
    ) -> Parsed<Recipe> {
        for name in options.get("valueFiles").items().iter().map(Data::text) {
            let files = match self.files(name, place) {
                Err(finding) if options.get("ignoreMissingValueFiles").is_true() && finding.rule != &ELSEWHERE => {
                    continue;
                }
                files => files?,
            };
            files.iter().try_for_each(|file| release.values_file(file, inputs))?;
        }
        match (options.get("valuesObject"), options.get("values").text()) {
            (object, text) if !object.exists() && !text.is_empty() => release.values_text(text.as_bytes()),
            (object, _) => release.values(object),
        }
        for parameter in options.get("parameters").items() {
            let (name, value) = (parameter.get("name").text(), parameter.get("value").text());
            let is_list = value.starts_with('{') && value.ends_with('}');
            let value = if is_list { value.into() } else { value.replace("\\,", ",").replace(',', "\\,") };
            let flag = if parameter.get("forceString").is_true() { "set-string" } else { "set" };
            release.option(flag, &format!("{name}={}", self.with_build_environment(&value)));
        }
        for parameter in options.get("fileParameters").items() {
            for file in self.files(parameter.get("path").text(), place)? {
                inputs.add(self.repository.tree, &file, Role::Settings);
                let text = String::from_utf8_lossy(&self.repository.content(&file)?).into_owned();
                release.option("set-literal", &format!("{}={text}", parameter.get("name").text()));
            }
        }
        if !options.get("skipCrds").is_true() {
            release.option("include-crds", "true");
        }
        release.option("kube-version", options.get("kubeVersion").text());
        options.get("apiVersions").items().iter().for_each(|version| release.option("api-versions", version.text()));
        let namespace = options.get("namespace").text_or(self.context.object.at("spec.destination.namespace").text());
        release.name(options.get("releaseName").text_or(self.name()), namespace);
        Ok(release.recipe())
    }

    /// Fills in those of Argo CD's variables that the Application itself decides.
    fn with_build_environment(&self, text: &str) -> String {
        let namespace = self.context.object.at("spec.destination.namespace").text();
        [("ARGOCD_APP_NAMESPACE", namespace), ("ARGOCD_APP_NAME", self.name())]
            .into_iter()
            .fold(text.into(), |text, (name, value)| {
                text.replace(&format!("${{{name}}}"), value).replace(&format!("${name}"), value)
            })
    }

    /// The files that a name or pattern of `valueFiles` stands for.
    fn files(&self, name: &str, place: Option<(&Path, &Path)>) -> Parsed<Vec<PathBuf>> {
        let name = self.with_build_environment(name);
        let referenced = name.strip_prefix('$').and_then(|name| name.split_once('/')).and_then(|(reference, path)| {
            Some((self.sources.iter().find(|source| source.get("ref").text() == reference)?, path))
        });
        let (root, path) = match (referenced, place) {
            (Some((source, path)), _) => (self.root_of(source, &patterns::literal_start(path))?, within_root(path)),
            (None, Some((root, _))) if name.starts_with('/') => (root.into(), within_root(&name)),
            (None, Some((root, folder))) if !name.contains("://") => {
                (root.into(), relative(&path_clean::clean(folder.join(&name)), root))
            }
            _ => {
                return Err(failure(format!("its values file `{name:.200}` is not in the repository"), "copy it here"));
            }
        };
        let path = path.to_string_lossy();
        if !patterns::has_wildcard(&path) {
            return Ok(vec![self.repository.file(&root, &path)?]);
        }
        let files = self.repository.files_matching(&root, &path, BY_SEGMENT)?;
        if files.is_empty() {
            return Err(failure(format!("no file matches `{name:.200}`"), "correct the pattern"));
        }
        Ok(files.into_iter().map(|(_, real)| real).collect())
    }

    fn directory(&self, options: &Value, folder: &Path, inputs: &mut Inputs) -> Parsed<Recipe> {
        let tree = self.repository.tree;
        let [include, exclude] = ["include", "exclude"].map(|key| patterns::alternatives(options.get(key).text()));
        let (include, exclude) = (include?, exclude?);
        let mut sources = Vec::new();
        inputs.listed_folders.push(folder.into());
        for (file, real) in self.repository.files_below(folder, &|_| options.get("recurse").is_true()) {
            let is_match =
                |pattern: &glob::Pattern| pattern.matches_path_with(&relative(&file, folder), ACROSS_SEGMENTS);
            if exclude.iter().any(is_match) || !include.is_empty() && !include.iter().any(is_match) {
                continue;
            }
            match file.extension().and_then(|ending| ending.to_str()) {
                Some("jsonnet") => inputs.gaps.push(*foreign_code(&format!("the Jsonnet in {}", tree.shown(&file)))),
                Some("yaml" | "yml" | "json") => {
                    let source = tree.source(&real).map_err(|error| failure(error.to_string(), ""))?;
                    if !source.text.contains(SKIP_MARK) {
                        inputs.add(tree, &real, Role::Resource);
                        sources.push(source);
                    }
                }
                _ => {}
            }
        }
        Ok(Recipe::Files(sources))
    }
}

/// An entry of a kustomization's `images`, for `[old=]new[:tag|@digest]`.
fn image(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let tagged = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map(|(name, tag)| (name, "newTag", tag));
    let pinned = new.split_once('@').map(|(name, digest)| (name, "digest", digest));
    let (name, key, version) = pinned.or(tagged).unwrap_or((new, "newTag", ""));
    data::mapping([("name", old.unwrap_or(name).into()), ("newName", name.into()), (key, version.into())])
}
