//! `check`'s rules over the environments of one revision, as their configs would render them.

use std::collections::HashSet;

use super::generate::{generate, manifests};
use super::{bootstrap, capz, check, guard, iam, wire};
use crate::config::{Config, Configs, Spec, rules};
use crate::intent::{Deployed, Environment};
use crate::krm::rules::DUPLICATE;
use crate::krm::{Finding, Item, Package, Report, Severity};

/// Where the objects are that a function makes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    /// They are generated for the rules to check.
    Absent,
    /// They are applied as they stand, as under kpt. Generating before the rules would fix what those should find.
    InTheInput,
}

/// Generates into the packages of both revisions. Each finding names its environment; the caller applies the policy.
pub fn review(now: &mut [Environment<'_>], previous: &mut [Environment<'_>]) -> Report {
    for environment in previous.iter_mut() {
        // Its keys are compared through its Intents, and no rule asks what else `wire` made of it.
        let configs =
            Configs { wire: Vec::new(), bootstrap: Vec::new(), ..pending_configs(environment, Output::Absent) };
        let Environment { package, intents, .. } = environment;
        generate(package, &configs, intents, &Package::default(), &mut Report::default());
    }
    let mut errors: Vec<_> = now.iter_mut().flat_map(|it| render_errors(it, Output::Absent)).collect();
    let mut report = check::run(now, previous);
    errors.extend(now.iter_mut().flat_map(|it| render_errors(it, Output::InTheInput)));
    let errors = not_yet_reported(errors, &report);
    report.extend(errors);
    report
}

/// One fault of a field is often both a rule's and a function's.
fn not_yet_reported(errors: Vec<Finding>, report: &Report) -> Report {
    let place = |it: &Finding| (it.environment.clone(), it.file.clone(), it.object.clone(), it.field.clone());
    let of_rules = report.iter().filter(|finding| finding.severity == Severity::Error);
    let reported: HashSet<_> = of_rules.map(place).collect();
    errors.into_iter().filter(|finding| !reported.contains(&place(finding))).collect()
}

/// The user's configs for the functions with such `output`, unless they ran while the environment was built.
fn pending_configs(environment: &Environment<'_>, output: Output) -> Configs {
    fn given<T: Spec + Clone>(configs: &[Config<T>], is_pending: bool) -> Vec<Config<T>> {
        configs.iter().filter(|config| is_pending && config.is_given()).cloned().collect()
    }
    let Environment { package, configs, applied, deployment, .. } = environment;
    let is_due = |function| {
        let own = if package.has_output_of(function) { Output::InTheInput } else { Output::Absent };
        own == output && *deployment != Deployed::PossiblyBase
    };
    Configs {
        iam: given(&configs.iam, applied.iam.is_empty() && is_due(iam::NAME)),
        wire: given(&configs.wire, applied.wire.is_empty() && is_due(wire::NAME)),
        capz: given(&configs.capz, applied.capz.is_empty() && is_due(capz::NAME)),
        bootstrap: given(&configs.bootstrap, applied.bootstrap.is_empty() && is_due(bootstrap::NAME)),
        guard: given(&configs.guard, applied.guard.is_empty() && is_due(guard::NAME)),
        ..Configs::default()
    }
}

/// Generates into the package, and gives the errors with which `render` would fail.
fn render_errors(environment: &mut Environment<'_>, output: Output) -> Vec<Finding> {
    let configs = pending_configs(environment, output);
    if !configs.write_anything() {
        return Vec::new();
    }
    let mut report = Report::default();
    let Environment { package, intents, is_complete, .. } = &mut *environment;
    // Rendered output is checked beside the configs that made it, and lacks a cluster that is local config.
    if !intents.is_empty() {
        configs.select(package, &Vec::from_iter(intents.iter().map(|intent| intent.item)), &mut report);
    }
    let is_for_the_guard = only_for_the_guard(&configs);
    let mut report: Report = report.into_iter().filter(|finding| !is_for_the_guard(finding)).collect();
    generate(package, &configs, intents, &Package::default(), &mut report);
    // Loose files need not all be rendered.
    if *is_complete {
        manifests(package, &mut report);
    }
    let stops_render = |finding: &Finding| finding.severity == Severity::Error || finding.rule == &rules::NO_CLUSTER;
    let mut findings: Vec<_> = report.into_iter().filter(|it| stops_render(it) && !is_for_the_guard(it)).collect();

    // A kustomization that was not built may patch in what is missing. That it was not built is a finding already.
    let has_patches = !environment.is_complete && environment.package.items().any(Item::is_kustomization);
    if !environment.is_complete
        && let Some(duplicate) = findings.iter().find(|finding| finding.rule == &DUPLICATE)
    {
        findings = if has_patches { Vec::new() } else { vec![not_generated(duplicate.clone())] };
    }
    findings.into_iter().map(|finding| environment.attribute(finding).warning_if(has_patches)).collect()
}

/// A team whose operator owns the control plane may keep a `wire` config just to retire keys, and never render it.
fn only_for_the_guard(configs: &Configs) -> impl Fn(&Finding) -> bool + use<> {
    let only_retiring = configs.wire.iter().filter(|config| config.spec.only_retires_keys());
    let keys: HashSet<_> = only_retiring.filter_map(|config| Some(config.location("")?.object().clone())).collect();
    move |finding| {
        [&rules::MISSING, &rules::ONE_CLUSTER].contains(&finding.rule)
            && finding.object.as_ref().is_some_and(|(key, _)| keys.contains(key))
    }
}

/// Loose files may be meant for several management clusters, and be rendered folder by folder.
fn not_generated(duplicate: Finding) -> Finding {
    let problem = format!("what the configs would generate was not checked, since {}", duplicate.problem);
    let fix = "check each folder that is rendered by itself".into();
    Finding { problem, fix, severity: Severity::Info, ..duplicate }
}
