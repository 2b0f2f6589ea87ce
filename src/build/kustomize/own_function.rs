//! Runs our own function where a kustomization lists it, without letting kustomize run any program.
//!
//! The kustomization is cut in two at the function. kustomize builds the first half, the function runs on that in this
//! process, and its output becomes the only resource of the second half.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::references::{self, PLUGIN_LISTS, Plugin};
use super::{Kustomize, Stage};
use crate::build::data::{self, Data};
use crate::build::recipe::{Builder, Notes, objects};
use crate::build::tools::failure;
use crate::build::tree::relative;
use crate::config::Configs;
use crate::functions;
use crate::krm::{Package, Parsed, Report, Source, write};
use crate::yaml::{self, ParseMode, Value};

/// What kustomize is done with before it turns to the components.
const GATHERING: [&str; 7] = [
    "resources",
    "configMapGenerator",
    "secretGenerator",
    "generatorOptions",
    "generators",
    "helmCharts",
    "helmGlobals",
];
/// What holds for both halves.
const SHARED: [&str; 5] = ["apiVersion", "kind", "configurations", "crds", "openapi"];
/// What comes after the transformers.
const FINISHING: [&str; 3] = ["validators", "sortOptions", "buildMetadata"];

/// A kustomization, cut at the first run of the function.
struct Cut {
    before: Value,
    config: Value,
    after: Value,
}

struct Stages<'s> {
    recipe: &'s mut Kustomize,
    builder: &'s Builder,
    notes: &'s mut Notes,
    done: HashSet<PathBuf>,
    /// Numbers the files and folders that are made on the way.
    count: usize,
}

/// Replaces each run of the function by its output, so that kustomize can build the rest.
pub fn run_all(recipe: &mut Kustomize, builder: &Builder, notes: &mut Notes) -> Parsed<()> {
    let folder = recipe.folder.clone();
    Stages { recipe, builder, notes, done: HashSet::new(), count: 0 }.run_in(&folder)
}

impl Stages<'_> {
    fn run_in(&mut self, folder: &Path) -> Parsed<()> {
        self.prepare(folder)?;
        while let Some(Cut { before, config, mut after }) = self.cut(folder)? {
            let configurations = self.configurations(folder, &mut HashSet::new())?;
            let mut first_half = self.recipe.clone();
            first_half.set_kustomization(folder, &before);
            let input = first_half.run(folder, Stage::Intermediate, self.builder)?;
            after.set("resources", Value::Sequence(vec![self.evaluate(folder, config, input)?]));
            // A base's `configurations` hold for all above it, and the second half has no base.
            let inherited =
                configurations.iter().map(|file| Value::String(relative(file, folder).display().to_string()));
            after.remove("configurations");
            after.append("configurations", inherited);
            self.recipe.set_kustomization(folder, &after);
        }
        Ok(())
    }

    /// Finishes the bases, runs the generators that are ours, and lists each other config inline by itself.
    fn prepare(&mut self, folder: &Path) -> Parsed<()> {
        if !self.done.insert(folder.into()) {
            return Ok(());
        }
        let mut kustomization = self.recipe.kustomization(folder)?;
        for base in self.folders(folder, &kustomization, "resources") {
            self.run_in(&base)?;
        }
        for component in self.folders(folder, &kustomization, "components") {
            self.prepare(&component)?;
        }
        for list in PLUGIN_LISTS {
            let entries = kustomization.get(list).items().to_vec();
            kustomization.remove(list);
            for config in self.configs(folder, &entries)? {
                let inline = Value::String(yaml::to_document(&config));
                match (list, references::plugin(&config)) {
                    ("generators", Plugin::Own) => {
                        kustomization.append("resources", [self.evaluate(folder, config, String::new())?]);
                    }
                    (_, Plugin::Own) => kustomization.append("transformers", [inline]),
                    (_, Plugin::Foreign) => return Err(references::foreign(&config)),
                    (_, Plugin::BuiltIn) => {
                        self.refuse_unknown_files(folder, &config)?;
                        kustomization.append(list, [inline]);
                    }
                }
            }
        }
        self.recipe.set_kustomization(folder, &kustomization);
        Ok(())
    }

    /// The scan saw a plugin's config only as it was before its folder patched it.
    fn refuse_unknown_files(&self, folder: &Path, config: &Value) -> Parsed<()> {
        references::refuse_the_unforeseen(config)?;
        references::refuse_climbing(config, folder)?;
        let is_copied = |name: &&str| {
            Path::new(name).is_relative() && self.recipe.files.contains_key(&path_clean::clean(folder.join(name)))
        };
        match references::files(config).into_iter().find(|name| !is_copied(name)) {
            Some(name) => Err(failure(format!("a patch makes a plugin read `{name:.200}`"), "name it in the plugin")),
            None => Ok(()),
        }
    }

    fn configs(&self, folder: &Path, entries: &[Value]) -> Parsed<Vec<Value>> {
        let mut configs = Vec::new();
        for entry in entries.iter().map(Data::text) {
            let path = path_clean::clean(folder.join(entry));
            configs.extend(if references::is_inline(entry) {
                objects(entry)?
            } else if self.recipe.is_folder(&path) {
                objects(&self.recipe.clone().run(&path, Stage::Last, self.builder)?)?
            } else if self.recipe.files.contains_key(&path) {
                self.recipe.documents(&path)?
            } else {
                return Err(failure("it lists a remote plugin beside others", "copy that into the repository"));
            });
        }
        Ok(configs)
    }

    fn cut(&mut self, folder: &Path) -> Parsed<Option<Cut>> {
        let whole = self.recipe.kustomization(folder)?;
        if let Some(cut) = self.cut_in_component(folder, &whole)? {
            return Ok(Some(cut));
        }
        let transformers = whole.get("transformers").items();
        for (index, entry) in transformers.iter().enumerate() {
            let Some(config) = objects(entry.text())?.pop().filter(|it| references::plugin(it) == Plugin::Own) else {
                continue;
            };
            let mut before = keeping(&whole, |key| key != "transformers" && !FINISHING.contains(&key));
            let mut after = keeping(&whole, |key| SHARED.contains(&key) || FINISHING.contains(&key));
            before.append("transformers", transformers[..index].to_vec());
            after.append("transformers", transformers[index + 1..].to_vec());
            return Ok(Some(Cut { before, config, after }));
        }
        Ok(None)
    }

    /// A component works on all that its kustomization has gathered so far, so both are cut.
    fn cut_in_component(&mut self, folder: &Path, whole: &Value) -> Parsed<Option<Cut>> {
        let components = whole.get("components").items();
        for (index, entry) in components.iter().enumerate() {
            let component = path_clean::clean(folder.join(entry.text()));
            let Some(inner) = self.cut(&component)? else { continue };
            let mut before = keeping(whole, |key| SHARED.contains(&key) || GATHERING.contains(&key));
            let mut after = keeping(whole, |key| key != "components" && !GATHERING.contains(&key));
            before.append("components", components[..index].to_vec());
            before.append("components", [self.half_of(&component, inner.before, folder)]);
            after.append("components", [self.half_of(&component, inner.after, folder)]);
            after.append("components", components[index + 1..].to_vec());
            return Ok(Some(Cut { before, config: inner.config, after }));
        }
        Ok(None)
    }

    /// Makes a copy of `component` beside it, since others may list it too. Gives its name as seen from `folder`.
    fn half_of(&mut self, component: &Path, mut kustomization: Value, folder: &Path) -> Value {
        let copy = component.with_file_name(self.new_name());
        let moved = |(path, content): (&PathBuf, &_)| {
            Some((copy.join(path.strip_prefix(component).ok()?), Clone::clone(content)))
        };
        let files: Vec<_> = self.recipe.files.iter().filter_map(moved).collect();
        self.recipe.files.extend(files);
        // kustomize refuses a component that holds nothing at all.
        kustomization.set("metadata", data::mapping([("name", "half".into())]));
        self.recipe.set_kustomization(&copy, &kustomization);
        Value::String(relative(&copy, folder).display().to_string())
    }

    /// Runs the function on `input`, and gives the name of a new file in `folder` that holds its output.
    fn evaluate(&mut self, folder: &Path, config: Value, input: String) -> Parsed<Value> {
        let source = |text| Source { name: String::new(), text, walked: false };
        let (config_source, sources) = (source(yaml::to_document(&config)), [source(input)]);
        let unreadable = |error: crate::krm::ReadError| failure(error.cause.message, "");
        let given = config_source.items(ParseMode::Thorough).map_err(unreadable)?;
        let mut package = Package::read(&sources, ParseMode::Thorough).map_err(unreadable)?;

        let mut report = Report::default();
        if let Some(settings) = &self.builder.settings {
            let configs = Configs::find(&Vec::from_iter(&given), &package, settings, &mut report);
            // Another config may know the parameter. The command reports those that none knows.
            let report = report.into_iter().filter(|finding| finding.object.is_some()).collect();
            self.notes.findings.extend(functions::run(&mut package, &configs, &Package::default(), report));
            self.notes.applied_configs.push(config);
        }

        let mut text = Vec::new();
        write::documents(package.items(), &mut text).map_err(|error| failure(error.to_string(), ""))?;
        let name = format!("{}.yaml", self.new_name());
        self.recipe.files.insert(folder.join(&name), text.into());
        Ok(Value::String(name))
    }

    /// The `configurations` of `folder` and of all below it.
    fn configurations(&self, folder: &Path, seen: &mut HashSet<PathBuf>) -> Parsed<Vec<PathBuf>> {
        let kustomization = self.recipe.kustomization(folder)?;
        let mut files = Vec::new();
        for inner in ["resources", "components"].into_iter().flat_map(|key| self.folders(folder, &kustomization, key)) {
            if seen.insert(inner.clone()) {
                files.extend(self.configurations(&inner, seen)?);
            }
        }
        files.extend(paths(folder, &kustomization, "configurations").filter(|file| seen.insert(file.clone())));
        Ok(files)
    }

    fn folders(&self, folder: &Path, kustomization: &Value, key: &str) -> Vec<PathBuf> {
        paths(folder, kustomization, key).filter(|path| self.recipe.is_folder(path)).collect()
    }

    fn new_name(&mut self) -> String {
        self.count += 1;
        format!("hcp-identity-stage-{}", self.count)
    }
}

fn paths(folder: &Path, kustomization: &Value, key: &str) -> impl Iterator<Item = PathBuf> {
    kustomization.get(key).items().iter().map(move |entry| path_clean::clean(folder.join(entry.text())))
}

fn keeping(kustomization: &Value, is_kept: impl Fn(&str) -> bool) -> Value {
    Value::Mapping(kustomization.entries().iter().filter(|(key, _)| is_kept(key)).cloned().collect())
}
