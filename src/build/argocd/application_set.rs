//! An ApplicationSet: the Applications that its template makes of each generator's parameters.

use super::generators;
use super::template::Engine;
use crate::build::data::{self, Data};
use crate::build::known_fields::{APPLICATION_SET, not_followed};
use crate::build::plan::Inputs;
use crate::build::recipe::Builder;
use crate::build::repository::Repository;
use crate::build::tools::failure;
use crate::krm::build_rules::{ELSEWHERE, UNKNOWN_GENERATOR};
use crate::krm::{Finding, Parsed};
use crate::yaml::Value;

pub struct Generated {
    pub application: Value,
    /// What its parameters were read from.
    pub inputs: Inputs,
}

/// The Applications of each generator, or why they are not known.
pub fn applications(object: &Value, repository: &Repository<'_>, builder: &Builder) -> Vec<Parsed<Vec<Generated>>> {
    let engine = Engine::new(builder, object.at("spec.goTemplate").is_true());
    let generators = object.at("spec.generators").items();
    generators.iter().map(|generator| of_generator(object, repository, &engine, generator)).collect()
}

fn of_generator(
    object: &Value,
    repository: &Repository<'_>,
    engine: &Engine<'_>,
    generator: &Value,
) -> Parsed<Vec<Generated>> {
    let spec = object.get("spec");
    let mut shared = Inputs::default();
    shared.gaps.extend(APPLICATION_SET.check(spec, "spec"));
    let sets = match generators::parameters(repository, engine, generator, 0, &mut shared) {
        // Its Applications would not be built even if they were known.
        Err(cause)
            if cause.rule == &UNKNOWN_GENERATOR && deploys_only_unfetched_charts(spec, repository, generator) =>
        {
            let problem = "it deploys only charts from a Helm or OCI repository";
            return Err(Finding::new(&ELSEWHERE, problem, format!("{}, with --allow-remote", cause.fix)).into());
        }
        sets => sets?,
    };

    let mut template = spec.get("template").clone();
    for (_, settings) in generator.entries().iter().filter(|(_, settings)| settings.get("template").exists()) {
        template.merge(&without_blanks(settings.get("template")));
    }
    let both = data::mapping([("template", template), ("patch", spec.get("templatePatch").clone())]);
    let expanded = engine.expand(&both, &sets.iter().map(|set| &set.values).collect::<Vec<_>>())?;

    let mut generated = Vec::new();
    for (both, set) in expanded.into_iter().zip(sets) {
        let unreadable = |error: crate::yaml::Error| failure(format!("`templatePatch`: {}", error.message), "");
        let mut application = both.get("template").clone();
        let mut inputs = Inputs { texts: set.texts, ..shared.clone() };
        let patch = data::document(both.get("patch").text()).map_err(unreadable)?;
        engine.budget.spend_on(&patch)?;
        if has_directive(&patch) {
            inputs.gaps.push(not_followed("a directive such as `$patch` in `templatePatch`"));
        }
        // No patch can move an Application to another project.
        let project = data::mapping([("project", application.at("spec.project").clone())]);
        application.patch(&Value::Mapping(patch.entries().to_vec()));
        application.entry("spec").patch(&project);
        application.set("apiVersion", object.get("apiVersion").clone());
        application.set("kind", "Application".into());
        application.entry("metadata").set("namespace", object.at("metadata.namespace").text().into());
        generated.push(Generated { application, inputs });
    }
    Ok(generated)
}

fn deploys_only_unfetched_charts(spec: &Value, repository: &Repository<'_>, generator: &Value) -> bool {
    let sources = || spec.at("template.spec.sources").items().iter().chain([spec.at("template.spec.source")]);
    let may_get_other_sources = spec.get("templatePatch").exists() || has_template(generator);
    !repository.tools.allows_remote
        && !may_get_other_sources
        && sources().any(|source| source.get("chart").exists())
        && !sources().any(|source| source.get("path").exists())
}

fn has_directive(patch: &Value) -> bool {
    let is_directive = |(key, value): &(String, Value)| key.starts_with('$') || has_directive(value);
    patch.entries().iter().any(is_directive) || patch.items().iter().any(has_directive)
}

fn has_template(generator: &Value) -> bool {
    generator.entries().iter().any(|(_, settings)| settings.get("template").exists())
}

/// A generator's template has to spell out required fields, and leaves them empty to keep the set's own.
fn without_blanks(value: &Value) -> Value {
    let Value::Mapping(entries) = value else { return value.clone() };
    let filled = entries.iter().filter(|(_, value)| value.exists() && value.as_str() != Some(""));
    Value::Mapping(filled.map(|(key, value)| (key.clone(), without_blanks(value))).collect())
}
