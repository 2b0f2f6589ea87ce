//! Runs the example on each rule's manual page.

use super::{UNREADABLE, rules, run};
use crate::config::Configs;
use crate::functions::{catalog, diff};
use crate::intent::Environment;
use crate::krm::{Family, Package, Report, Rule, Severity, Source};
use crate::yaml::ParseMode;

/// The severities with which `rule` reports `manifests`.
fn reported(rule: &Rule, previous: &str, manifests: String) -> Vec<Severity> {
    let sources =
        [previous.into(), manifests].map(|text| [Source { name: "example.yaml".into(), text, walked: false }]);
    let [before, now] = sources.each_ref().map(|source| {
        let package = Package::read(source, ParseMode::Thorough).unwrap();
        let configs = Configs::find(&[], &package, &[], &mut Report::default());
        [Environment::new(package, configs, &mut Report::default())]
    });
    let unbuilt = &Default::default();
    let [base, head] = [&before, &now].map(|environments| diff::Revision { environments, unbuilt });
    let mut report = run(&now, &before);
    report
        .extend(diff::run(&diff::Request { base, head, unfiltered_head: None, approved: [].into() }, &|_| true).report);
    report.iter().filter(|finding| finding.rule.id == rule.id).map(|finding| finding.severity).collect()
}

#[test]
fn each_rule_reports_its_bad_example_and_not_its_good_one() {
    let is_wrong = |rule: &&Rule| {
        let Some(example) = &rule.example else { return **rule != UNREADABLE && rule.family != Family::Diff };
        let previous = example.previous.unwrap_or_default();
        !reported(rule, previous, example.bad()).contains(&rule.severity)
            || !reported(rule, previous, example.good()).is_empty()
    };
    assert_eq!(
        rules().chain(diff::rules::ALL.iter().copied()).filter(is_wrong).map(|rule| rule.id).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn each_id_is_a_family_and_a_name_and_stands_once() {
    let mut seen = std::collections::HashSet::new();
    for Rule { id, .. } in catalog::all() {
        assert!(id.split('/').map(crate::krm::names::is_dns_label).eq([true, true]) && seen.insert(id), "{id}");
    }
}
