//! The generators of an ApplicationSet that need nothing but the repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::origin;
use super::template::{Engine, flattened};
use crate::build::data::{self, Data};
use crate::build::known_fields::{GENERATOR, not_followed};
use crate::build::patterns::{self, GIT};
use crate::build::plan::{EnvironmentRole, Inputs, Text};
use crate::build::repository::Repository;
use crate::build::tools::failure;
use crate::build::tree::relative;
use crate::krm::build_rules::UNKNOWN_GENERATOR;
use crate::krm::{Finding, Parsed};
use crate::yaml::Value;

const MAX_APPLICATIONS: usize = 10_000;
const MAX_MATRIX_DEPTH: usize = 2;

/// What one Application is made from.
#[derive(Clone)]
pub struct Parameters {
    /// Nested, as a Go template sees them. A plain template's `path` is a string, beside keys such as `path.basename`.
    pub values: Value,
    pub texts: Vec<Text>,
}

/// `depth` is the number of matrices that `generator` stands in. `shared` gets what holds for all of its Applications.
pub fn parameters(
    repository: &Repository<'_>,
    engine: &Engine<'_>,
    generator: &Value,
    depth: usize,
    shared: &mut Inputs,
) -> Parsed<Vec<Parameters>> {
    let mut kinds = generator.entries().iter().filter(|(kind, settings)| kind != "selector" && settings.exists());
    let kind = kinds.next().map_or("", |(kind, _)| kind);
    let settings = generator.get(kind);
    shared.gaps.extend(GENERATOR.check(generator, "generators"));
    shared.gaps.extend(kinds.next().map(|_| not_followed("a second generator in one entry of `generators`")));
    let mut sets = match kind {
        "list" => list(settings)?,
        "git" => git(repository, engine, settings, shared)?,
        "matrix" => matrix(repository, engine, settings, depth + 1, shared)?,
        _ => {
            let problem = format!("its generator `{kind:.60}` is not worked out from the repository");
            let fix = "check the output of `argocd appset generate -o yaml` along with the repository";
            return Err(Finding::new(&UNKNOWN_GENERATOR, problem, fix).into());
        }
    };
    sets.iter().try_for_each(|set| engine.budget.spend_on(&set.values))?;
    sets.retain(|set| is_selected(generator.get("selector"), &set.values));
    within_limit(sets.len())?;
    Ok(sets)
}

fn within_limit(count: usize) -> Parsed<()> {
    if count > MAX_APPLICATIONS {
        return Err(failure(format!("it makes more than {MAX_APPLICATIONS} Applications"), "split it"));
    }
    Ok(())
}

fn list(settings: &Value) -> Parsed<Vec<Parameters>> {
    let more = data::document(settings.get("elementsYaml").text());
    let more = more.map_err(|error| failure(format!("`elementsYaml`: {}", error.message), ""))?;
    let elements = settings.get("elements").items().iter().chain(more.items());
    Ok(elements.map(|element| Parameters { values: element.clone(), texts: Vec::new() }).collect())
}

fn matrix(
    repository: &Repository<'_>,
    engine: &Engine<'_>,
    settings: &Value,
    depth: usize,
    shared: &mut Inputs,
) -> Parsed<Vec<Parameters>> {
    if depth > MAX_MATRIX_DEPTH {
        return Err(failure("its `matrix` generators nest more than two deep, which Argo CD refuses", "flatten them"));
    }
    let [first, second] = settings.get("generators").items() else {
        return Err(failure("a `matrix` needs exactly two generators", "correct it"));
    };
    let outer = parameters(repository, engine, first, depth, shared)?;
    // The `values` of the second may use its own parameters too, so they are expanded last.
    let (mut second, own_values) = (second.clone(), second.at("git.values").clone());
    if own_values.exists() {
        second.entry("git").remove("values");
    }
    let seconds = engine.expand(&second, &outer.iter().map(|set| &set.values).collect::<Vec<_>>())?;
    let mut sets = Vec::new();
    for (outer, second) in outer.iter().zip(&seconds) {
        for mut set in parameters(repository, engine, second, depth, shared)? {
            engine.budget.spend_on(&outer.values)?;
            if !engine.is_go {
                refuse_conflicts(&outer.values, &set.values)?;
            }
            set.values.merge(&outer.values);
            set.texts.extend(outer.texts.iter().cloned());
            sets.push(set);
        }
        within_limit(sets.len())?;
    }
    add_values(engine, &own_values, &mut sets)?;
    Ok(sets)
}

/// With a Go template the first generator wins. With a plain one, Argo CD fails.
fn refuse_conflicts(first: &Value, second: &Value) -> Parsed<()> {
    let (first, second) = (flattened(first), flattened(second));
    let conflicts = first.iter().filter(|(key, value)| second.get(*key).is_some_and(|other| other != *value));
    let Some((key, _)) = conflicts.min() else { return Ok(()) };
    let problem = format!("the two generators of its `matrix` give `{key:.100}` different values");
    Err(failure(problem, "rename one, or set `pathParamPrefix`"))
}

fn git(
    repository: &Repository<'_>,
    engine: &Engine<'_>,
    settings: &Value,
    shared: &mut Inputs,
) -> Parsed<Vec<Parameters>> {
    let is_files = settings.get("directories").items().is_empty();
    let entries = settings.get(if is_files { "files" } else { "directories" }).items();
    let (excluded, included): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.get("exclude").is_true());
    let start = included.first().map(|entry| patterns::literal_start(entry.get("path").text())).unwrap_or_default();
    let root = repository.root_of(&origin(settings, "revision"), &start, &mut shared.revisions)?;

    let matching = |entries: &[&Value]| -> Parsed<BTreeSet<PathBuf>> {
        let mut paths = BTreeSet::new();
        for pattern in entries.iter().map(|entry| entry.get("path").text()) {
            if is_files && pattern.starts_with(':') {
                return Err(not_followed("a pattern that starts with one of git's `:` signs").into());
            } else if is_files {
                paths.extend(repository.files_matching(&root, pattern, GIT)?.into_iter().map(|(it, _)| it));
            } else {
                paths.extend(repository.folders_matching(&root, pattern)?);
            }
        }
        Ok(paths)
    };
    let mut sets = Vec::new();
    for path in matching(&included)?.difference(&matching(&excluded)?) {
        let mut own = vec![Parameters { values: data::mapping([]), texts: Vec::new() }];
        if is_files {
            own = read(repository, &repository.file(&root, &relative(path, &root).to_string_lossy())?)?;
        }
        let about_path = path_parameters(&relative(path, &root), is_files, engine.is_go);
        let about_path = match settings.get("pathParamPrefix").text() {
            "" => about_path,
            prefix => data::mapping([(prefix, about_path)]),
        };
        own.iter_mut().for_each(|set| set.values.merge(&about_path));
        sets.extend(own);
    }
    add_values(engine, settings.get("values"), &mut sets)?;
    Ok(sets)
}

/// A file holds one set of parameters, or a list of them.
fn read(repository: &Repository<'_>, file: &Path) -> Parsed<Vec<Parameters>> {
    let texts = Vec::from_iter(
        repository.tree.source(file).ok().map(|source| Text { source, role: EnvironmentRole::Settings }),
    );
    let all = match repository.document(file)? {
        Value::Sequence(all) => all,
        one => vec![one],
    };
    Ok(all.into_iter().map(|values| Parameters { values, texts: texts.clone() }).collect())
}

fn add_values(engine: &Engine<'_>, values: &Value, sets: &mut [Parameters]) -> Parsed<()> {
    if values.exists() {
        let expanded = engine.expand(values, &sets.iter().map(|set| &set.values).collect::<Vec<_>>())?;
        sets.iter_mut().zip(expanded).for_each(|(set, values)| set.values.entry("values").merge(&values));
    }
    Ok(())
}

fn path_parameters(path: &Path, is_file: bool, is_go: bool) -> Value {
    let name_of = |path: &Path| path.file_name().map_or(".".into(), |name| name.to_string_lossy().into_owned());
    let folder = path_clean::clean(if is_file { path.parent().unwrap_or(path) } else { path });
    let segments: Vec<_> = folder.iter().map(|segment| segment.to_string_lossy().into_owned()).collect();
    let mut names = data::mapping([]);
    for (key, name) in [("basename", name_of(&folder))].into_iter().chain(is_file.then(|| ("filename", name_of(path))))
    {
        names.set(&format!("{key}Normalized"), Value::String(normalized(&name)));
        names.set(key, Value::String(name));
    }
    let whole = Value::String(segments.join("/"));
    if is_go {
        names.set("path", whole);
        names.set("segments", Value::Sequence(segments.into_iter().map(Value::String).collect()));
        return data::mapping([("path", names)]);
    }
    let named = names.entries().iter().map(|(key, name)| (format!("path.{key}"), name.clone()));
    let numbered = segments.into_iter().enumerate().map(|(index, it)| (format!("path[{index}]"), Value::String(it)));
    Value::Mapping([("path".into(), whole)].into_iter().chain(named).chain(numbered).collect())
}

fn normalized(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    name.trim_matches(['-', '.']).into()
}

/// `selector` is a label selector, to which each parameter is a label.
fn is_selected(selector: &Value, values: &Value) -> bool {
    let labels = if selector.exists() { flattened(values) } else { return true };
    let holds = |expression: &Value| {
        let value = labels.get(expression.get("key").text());
        let is_listed = expression.get("values").items().iter().any(|it| value.is_some_and(|value| value == it.text()));
        match expression.get("operator").text() {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => value.is_some(),
            _ => value.is_none(),
        }
    };
    let has = |(key, wanted): &(String, Value)| labels.get(key).is_some_and(|value| value == wanted.text());
    selector.get("matchLabels").entries().iter().all(has) && selector.get("matchExpressions").items().iter().all(holds)
}
