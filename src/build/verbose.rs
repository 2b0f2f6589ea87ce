//! What `--verbose` says of each environment.

use std::collections::HashMap;

use super::comparison::Side;
use super::contents::Contents;
use super::plan::Plan;
use super::progress::Verbosity;
use super::recipe::Recipe;

pub fn log_outcomes(verbosity: Verbosity, side: Side, plans: &[&Plan], contents: &Contents) {
    if verbosity != Verbosity::Verbose {
        return;
    }
    let revision = if side == Side::Base { " (base revision)" } else { "" };
    let gaps: HashMap<_, _> = contents.unbuilt.iter().filter_map(|it| Some((&it.name, it.findings.first()?))).collect();
    for plan in plans {
        let outcome = match (gaps.get(&plan.name), &plan.recipe) {
            (Some(gap), _) => format!("not built in full, see {}", gap.rule.id),
            (None, Err(cause)) => format!("not built, see {}", cause.rule.id),
            (None, Ok(recipe)) if needs_builder(recipe) => "built".into(),
            (None, Ok(_)) => "read without a builder".into(),
        };
        verbosity.log(format_args!("environment {}{revision}: {outcome}; {}", plan.name, reason(plan)));
    }
}

pub fn log_skipped<'p>(verbosity: Verbosity, plans: impl Iterator<Item = &'p Plan>) {
    for plan in plans {
        verbosity.log(format_args!("environment {}: skipped; the change cannot affect it", plan.name));
    }
}

/// Why it is an environment.
fn reason(plan: &Plan) -> String {
    match (&plan.deployment, plan.includers.first()) {
        (Some(deployment), _) => format!("it is deployed from {}", deployment.start),
        (None, Some(includer)) => format!("{} includes it, and it may be deployed by itself too", includer.name),
        (None, None) => "it is named, or nothing includes it".into(),
    }
}

fn needs_builder(recipe: &Recipe) -> bool {
    match recipe {
        Recipe::Files(_) => false,
        Recipe::Kustomize(_) | Recipe::Helm { .. } | Recipe::Patched { .. } => true,
        Recipe::Substituted { base, .. } | Recipe::InNamespace { base, .. } => needs_builder(base),
        Recipe::Joined(all) => all.iter().any(needs_builder),
    }
}
