//! Collects the files that a kustomization reads. A build sees only those, so one that is missed here fails the build,
//! and can never make its result stale.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::references::{self, PLUGIN_LISTS, Plugin};
use super::{FILE_NAMES, Kustomize, file_in, helm_charts, visible_file_in};
use crate::build::chart;
use crate::build::data::{self, Data};
use crate::build::plan::{EnvironmentRole, Inputs, is_left_out};
use crate::build::recipe::Recipe;
use crate::build::repository::Repository;
use crate::build::tools::failure;
use crate::build::tree::{Kind, relative};
use crate::config;
use crate::krm::{Finding, Parsed, Source};
use crate::yaml::{Position, Value};

const MAX_DEPTH: usize = 64;

/// A kustomization that another lists under `resources`, directly or not.
#[derive(Clone)]
pub struct Included {
    pub folder: PathBuf,
    /// One above it does more than list resources.
    pub is_changed: bool,
}

pub struct Scan<'s> {
    repository: &'s Repository<'s>,
    inputs: &'s mut Inputs,
    recipe: Kustomize,
    resources: Vec<&'static Source>,
    /// The files of its plugins.
    configs: Vec<&'static Source>,
    visited: HashSet<PathBuf>,
    /// The kustomizations that are being read, outermost first, each with whether it only lists resources.
    open: Vec<(PathBuf, bool)>,
    needs_builder: bool,
    /// The first reason not to build. The scan goes on, so that the other files are known to belong here.
    obstacle: Option<Box<Finding>>,
}

impl<'s> Scan<'s> {
    /// The recipe for the kustomization in the real `folder`.
    pub fn folder(repository: &'s Repository<'s>, folder: &Path, inputs: &'s mut Inputs) -> Parsed<Recipe> {
        let kustomization = Self::read(repository, folder, inputs)?;
        Self::edited(repository, folder, kustomization, inputs)
    }

    /// The recipe for `folder`, if it held this kustomization.
    pub fn edited(
        repository: &'s Repository<'s>,
        folder: &Path,
        kustomization: Value,
        inputs: &'s mut Inputs,
    ) -> Parsed<Recipe> {
        let mut scan = Self {
            repository,
            inputs,
            recipe: Kustomize { folder: folder.into(), ..Kustomize::default() },
            resources: Vec::new(),
            configs: Vec::new(),
            visited: HashSet::from([folder.into()]),
            open: Vec::new(),
            needs_builder: false,
            obstacle: None,
        };
        scan.visit(folder, kustomization);
        match scan.obstacle {
            Some(obstacle) => Err(obstacle),
            None if scan.needs_builder => Ok(Recipe::Kustomize(scan.recipe)),
            None => Ok(Recipe::Files([scan.resources, scan.configs].concat())),
        }
    }

    /// The kustomization in `folder`, with its keys in their usual spelling.
    pub fn read(repository: &Repository<'_>, folder: &Path, inputs: &mut Inputs) -> Parsed<Value> {
        let tree = repository.tree;
        let absent = || failure(format!("{} has no kustomization.yaml", tree.shown(folder)), "add one");
        let file = visible_file_in(repository, folder).ok_or_else(absent)?;
        inputs.files.push(file.clone());
        inputs.listed_folders.push(folder.into());
        let source = repository.source(&file)?;
        let unreadable = |error: crate::yaml::Error| Finding {
            file: Some(source.name.clone()),
            position: Some(Position { line: error.line, column: 1 }),
            ..*failure(error.message, "")
        };
        let mut kustomization = data::document(&source.text).map_err(unreadable)?;
        references::normalize(&mut kustomization);
        Ok(kustomization)
    }

    fn visit(&mut self, folder: &Path, mut kustomization: Value) {
        let only_lists = references::only_lists(&kustomization);
        self.needs_builder |= !only_lists && !self.only_adds_our_function(folder, &kustomization);
        self.open.push((folder.into(), only_lists));
        for key in ["resources", "components"].into_iter().chain(PLUGIN_LISTS) {
            let Value::Sequence(entries) = kustomization.get(key).clone() else {
                self.needs_builder |= kustomization.get(key).exists();
                continue;
            };
            let kept = entries.into_iter().filter_map(|entry| self.kept_entry(folder, key, entry)).collect();
            kustomization.set(key, Value::Sequence(kept));
        }
        self.note(folder, "", references::refuse_the_unforeseen(&kustomization));
        self.note(folder, "", references::refuse_climbing(&kustomization, folder));
        for name in references::files(&kustomization) {
            let outcome = self.file(folder, name, EnvironmentRole::Settings);
            self.note(folder, name, outcome);
        }
        let outcome = self.charts(folder, &kustomization);
        self.note(folder, "helmCharts", outcome);
        if let Some(file) = file_in(self.repository.tree, folder) {
            self.inputs.add(self.repository.tree, &file, EnvironmentRole::Settings);
        }
        helm_charts::drop_config_home(&mut kustomization);
        self.recipe.set_kustomization(folder, &kustomization);
        self.open.pop();
    }

    /// Whether this is the outermost kustomization, and does no more than run our function on its resources.
    /// The command then runs those configs like any others, and needs no kustomize.
    fn only_adds_our_function(&self, folder: &Path, kustomization: &Value) -> bool {
        let is_ours = |entry: &Value| {
            let source =
                self.repository.file(folder, entry.text()).ok().and_then(|it| self.repository.tree.source(&it).ok());
            source.is_some_and(|source| source.readable_items().0.iter().all(config::is_config))
        };
        let mut rest = kustomization.clone();
        rest.remove("transformers");
        self.open.is_empty()
            && references::only_lists(&rest)
            && kustomization.get("transformers").items().iter().all(is_ours)
    }

    /// The entry as the copy has it. What is remote or foreign is left out, so that the rest can still be checked.
    fn kept_entry(&mut self, folder: &Path, key: &str, entry: Value) -> Option<Value> {
        match self.entry(folder, key, entry.text()) {
            Ok(Some(real_name)) => Some(Value::String(real_name)),
            Err(finding) if is_left_out(&finding) => {
                let is_third_party = key == "resources" && references::is_published_manifest(entry.text());
                let gap = self.placed(folder, entry.text(), finding.note_if(is_third_party));
                self.inputs.gaps.push(gap);
                None
            }
            outcome => {
                self.note(folder, entry.text(), outcome);
                Some(entry)
            }
        }
    }

    /// Follows an entry of the list `key`. If it leads through a link, gives the name that the copy has to use.
    fn entry(&mut self, folder: &Path, key: &str, name: &str) -> Parsed<Option<String>> {
        let is_plugin = PLUGIN_LISTS.contains(&key);
        if is_plugin && references::is_inline(name) {
            return self.plugins(folder, name).map(|()| None);
        }
        self.repository.confine(folder, name)?;
        let first_resource = self.resources.len();
        let inner = self.repository.find(&folder.join(name), Kind::Folder).filter(|_| !references::is_remote(name));
        match &inner {
            Some(inner) => self.inner(inner, key == "resources")?,
            None => self.resource(folder, name)?,
        }
        if is_plugin {
            let configs = self.resources.split_off(first_resource);
            configs.iter().for_each(|source| self.inputs.set_role(source, EnvironmentRole::Settings));
            configs.iter().try_for_each(|source| self.plugins(folder, &source.text))?;
            self.configs.extend(configs);
            // A folder may patch its configs into anything, so they are looked at again once it is built.
            self.recipe.has_stages |= inner.is_some();
        }
        let linked = inner.filter(|inner| *inner != path_clean::clean(folder.join(name)));
        Ok(linked.map(|inner| relative(&inner, folder).display().to_string()))
    }

    fn inner(&mut self, folder: &Path, is_resource: bool) -> Parsed<()> {
        if self.open.iter().any(|(open, _)| open == folder) {
            return Err(failure("it includes itself", "break the circle"));
        }
        if self.open.len() > MAX_DEPTH {
            return Err(failure(format!("kustomizations nest more than {MAX_DEPTH} deep"), "flatten them"));
        }
        if !self.visited.insert(folder.into()) {
            // Only kustomize can tell whether the two copies clash.
            self.needs_builder = true;
            return Ok(());
        }
        if is_resource {
            let is_changed = self.open.iter().any(|(_, only_lists)| !only_lists);
            self.inputs.included.push(Included { folder: folder.into(), is_changed });
        }
        let kustomization = Self::read(self.repository, folder, self.inputs)?;
        self.visit(folder, kustomization);
        Ok(())
    }

    fn resource(&mut self, folder: &Path, name: &str) -> Parsed<()> {
        if let Some(file) = self.file(folder, name, EnvironmentRole::Resource)? {
            self.needs_builder |= !self.visited.insert(file.clone());
            self.resources.push(self.repository.source(&file)?);
        }
        Ok(())
    }

    /// Copies a file, and gives its real path. A remote one has none.
    fn file(&mut self, folder: &Path, name: &str, role: EnvironmentRole) -> Parsed<Option<PathBuf>> {
        if references::is_remote(name) {
            self.repository.may_fetch(name)?;
            references::check_remote(name)?;
            (self.needs_builder, self.inputs.is_opaque) = (true, true);
            return Ok(None);
        }
        let file = self.repository.file(folder, name)?;
        self.inputs.add(self.repository.tree, &file, role);
        let copy = path_clean::clean(folder.join(name));
        // A kustomization that is also a generator's file keeps the form that the build needs.
        if !copy.ends_with(FILE_NAMES[0]) || !self.recipe.files.contains_key(&copy) {
            self.recipe.files.insert(copy, self.repository.content(&file)?);
        }
        Ok(Some(file))
    }

    fn plugins(&mut self, folder: &Path, configs: &str) -> Parsed<()> {
        for config in crate::build::recipe::objects(configs)? {
            match references::plugin(&config) {
                Plugin::Own => self.recipe.has_stages = true,
                Plugin::BuiltIn => {
                    references::refuse_the_unforeseen(&config)?;
                    references::refuse_climbing(&config, folder)?;
                    for name in references::files(&config) {
                        self.file(folder, name, EnvironmentRole::Settings)?;
                    }
                }
                Plugin::Foreign => return Err(references::foreign(&config)),
            }
        }
        Ok(())
    }

    fn charts(&mut self, folder: &Path, kustomization: &Value) -> Parsed<()> {
        let homes = references::strings_at(kustomization, "helmGlobals.chartHome");
        let home = homes.last().copied().unwrap_or("charts");
        for entry in kustomization.get("helmCharts").items() {
            self.recipe.has_charts = true;
            let field = |key| references::strings_at(entry, key).pop().unwrap_or_default();
            let (name, version) = (field("name"), field("version"));
            let is_versioned = !version.is_empty() && !field("repo").is_empty();
            let place = if is_versioned { format!("{home}/{name}-{version}/{name}") } else { format!("{home}/{name}") };
            self.repository.confine(folder, &place)?;
            match self.repository.find(&folder.join(&place), Kind::Folder) {
                Some(real) => {
                    let copy = path_clean::clean(folder.join(&place));
                    chart::copy(self.repository, &real, &copy, &mut self.recipe.files, self.inputs)?;
                }
                None => {
                    self.repository.may_fetch(&format!("the chart {name}"))?;
                    self.inputs.is_opaque = true;
                }
            }
        }
        Ok(())
    }

    /// Keeps the first failure.
    fn note<T>(&mut self, folder: &Path, entry: &str, outcome: Parsed<T>) {
        if let (None, Err(finding)) = (&self.obstacle, outcome) {
            self.obstacle = Some(self.placed(folder, entry, *finding).into());
        }
    }

    /// `finding` at the line of the kustomization that holds `entry`, unless it has a place.
    fn placed(&self, folder: &Path, entry: &str, finding: Finding) -> Finding {
        let tree = self.repository.tree;
        let source = file_in(tree, folder).and_then(|file| tree.source(&file).ok());
        let Some(source) = source.filter(|_| finding.file.is_none()) else { return finding };
        let line = source.text.lines().position(|line| line.contains(entry)).unwrap_or(0) as u32 + 1;
        Finding { file: Some(source.name.clone()), position: Some(Position { line, column: 1 }), ..finding }
    }
}
