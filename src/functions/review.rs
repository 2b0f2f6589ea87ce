//! `check` over the environments of one revision, as their configs would render them, and their changes since another.

use std::collections::{HashMap, HashSet};

use super::generate::{generate, manifests};
use super::{bootstrap, capz, check, iam, wire};
use crate::cluster::HOSTED_CLUSTER;
use crate::config::{Config, Configs, Spec, rules};
use crate::intent::{Deployed, Environment};
use crate::krm::rules::DUPLICATE;
use crate::krm::{Finding, Item, Key, Location, Package, Report, Severity};

/// Where the objects are that a function makes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    /// They are generated for the rules to judge.
    Absent,
    /// They are applied as they stand, as under kpt. Generating before the rules would mend what those should find.
    InTheInput,
}

/// Generates into the packages of both revisions. Each finding names its environment; the caller applies the policy.
pub fn review(now: &mut [Environment<'_>], previous: Option<&mut [Environment<'_>]>) -> Report {
    let previous = previous.unwrap_or_default();
    for environment in previous.iter_mut() {
        // Its keys are compared through its Intents, and no rule asks what else `wire` made of it.
        let configs =
            Configs { wire: Vec::new(), bootstrap: Vec::new(), ..pending_configs(environment, Output::Absent) };
        let Environment { package, intents, .. } = environment;
        generate(package, &configs, intents, &Package::default(), &mut Report::default());
    }
    let mut refusals: Vec<_> = now.iter_mut().flat_map(|it| render_errors(it, Output::Absent)).collect();
    let mut report = placed_in_the_input(check::run(now, previous), now);
    refusals.extend(now.iter_mut().flat_map(|it| render_errors(it, Output::InTheInput)));
    let refusals = not_yet_reported(refusals, &report);
    report.extend(placed_in_the_input(refusals, now));
    report
}

/// One fault of a field is often both a rule's and a function's.
fn not_yet_reported(refusals: Vec<Finding>, report: &Report) -> Report {
    let place = |it: &Finding| (it.environment.clone(), it.file.clone(), it.object.clone(), it.field.clone());
    let errors = report.iter().filter(|finding| finding.severity == Severity::Error);
    let reported: HashSet<_> = errors.map(place).collect();
    refusals.into_iter().filter(|finding| !reported.contains(&place(finding))).collect()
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
        check: Vec::new(),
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
    drop_if_only_for_the_guard(&configs, &mut report);
    generate(package, &configs, intents, &Package::default(), &mut report);
    drop_if_only_for_the_guard(&configs, &mut report);
    // Loose files need not all be rendered.
    if *is_complete {
        manifests(package, &mut report);
    }
    report.findings.retain(|finding| finding.severity == Severity::Error || finding.rule == &rules::NO_CLUSTER);

    // A kustomization that was not built may patch in what is missing. That it was not built is a finding already.
    let has_patches = !environment.is_complete && environment.package.items().any(Item::is_kustomization);
    let mut findings = report.findings;
    if !environment.is_complete
        && let Some(duplicate) = findings.iter().find(|finding| finding.rule == &DUPLICATE)
    {
        findings = if has_patches { Vec::new() } else { vec![not_generated(duplicate.clone())] };
    }
    findings.into_iter().map(|finding| environment.attribute(finding).warning_if(has_patches)).collect()
}

/// A team whose operator owns the control plane may keep a `wire` config just to retire keys, and never render it.
fn drop_if_only_for_the_guard(configs: &Configs, report: &mut Report) {
    let only_retiring = configs.wire.iter().filter(|config| config.spec.only_retires_keys());
    let keys: HashSet<_> = only_retiring.filter_map(|config| Some(config.location("")?.object().clone())).collect();
    let is_need_of_render = |finding: &Finding| [rules::MISSING.id, rules::ONE_CLUSTER.id].contains(&finding.rule.id);
    report
        .findings
        .retain(|it| !is_need_of_render(it) || it.object.as_ref().is_none_or(|(key, _)| !keys.contains(key)));
}

/// Loose files may be meant for several management clusters, and be rendered folder by folder.
fn not_generated(duplicate: Finding) -> Finding {
    let problem = format!("what the configs would generate was not checked, since {}", duplicate.problem);
    let fix = "check each folder that is rendered by itself".into();
    Finding { problem, fix, severity: Severity::Info, ..duplicate }
}

/// Moves each finding on an object that was only just generated to the cluster or config that it is generated for.
fn placed_in_the_input(report: Report, environments: &[Environment<'_>]) -> Report {
    let (generated, mut placed): (Vec<_>, Vec<_>) =
        report.into_iter().partition(|finding| finding.file.is_none() && finding.object.is_some());
    if generated.is_empty() {
        return Report { findings: placed };
    }
    let sources: Vec<_> = environments.iter().map(Sources::of).collect();
    let mut by_name: HashMap<&str, Vec<&Sources<'_>>> = HashMap::new();
    sources.iter().for_each(|own| by_name.entry(&own.environment.name).or_default().push(own));
    // A bad value in a cluster is repeated in much of what is generated from it.
    let subject = |it: &Finding| (it.rule.id, it.environment.clone(), it.object.clone());
    let (in_the_input, mut told): (HashSet<_>, _) = (placed.iter().map(subject).collect(), HashSet::new());
    for finding in generated {
        let mut candidates = by_name.get(finding.environment.as_deref().unwrap_or_default()).into_iter().flatten();
        let found =
            finding.object.as_ref().and_then(|(key, _)| Some((key, candidates.find_map(|it| it.of_object(key))?)));
        let Some((key, source)) = found else {
            placed.push(finding);
            continue;
        };
        let object = format!("{key}: {}", finding.field.as_deref().unwrap_or("as a whole"));
        let field_state = finding.field_state;
        let moved = Finding { field_state, ..source.place(finding).with_detail("generated", object) };
        if !in_the_input.contains(&subject(&moved)) && told.insert((subject(&moved), moved.problem.clone())) {
            placed.push(moved);
        }
    }
    Report { findings: placed }
}

/// What the objects of one environment are generated for.
struct Sources<'e> {
    environment: &'e Environment<'e>,
    clusters: HashMap<&'e Key, &'e Location>,
    configs: HashMap<&'e str, Location>,
}

impl<'e> Sources<'e> {
    fn of(environment: &'e Environment<'e>) -> Self {
        let Environment { configs, intents, .. } = environment;
        let of_capz = configs.capz.iter().filter_map(|config| Some((config.name(), config.location("")?)));
        let of_bootstrap = configs.bootstrap.iter().filter_map(|config| Some((config.name(), config.location("")?)));
        Self {
            environment,
            clusters: intents.iter().map(|intent| (intent.location.object(), intent.name.location())).collect(),
            configs: of_capz.chain(of_bootstrap).collect(),
        }
    }

    fn of_object(&self, key: &Key) -> Option<&Location> {
        let package = &self.environment.package;
        let owner = package.all(key).find_map(|id| package.item(id).generating_owner())?;
        let (namespace, name) = owner.subject_name()?;
        self.clusters.get(&HOSTED_CLUSTER.key(namespace, name)).copied().or(self.configs.get(name))
    }
}
