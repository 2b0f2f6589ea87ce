//! `check`: reports what would be refused or would break, and changes nothing.

mod aro;
mod assignment_key;
mod base_items;
mod guids;
mod index;
mod links;
mod objects;
mod repository;
mod rules;
#[cfg(test)]
mod tests;
mod unfinished;

use std::collections::HashSet;

use crate::azure::embedded;
use crate::cluster::HOSTED_CLUSTER;
use crate::intent::{Deployed, Environment, Intent, Violation};
use crate::krm::{Family, ItemId, Kind, Object, Report, Rule, Severity, parallel};
use crate::workload::{Chain, Pod};
use aro::AroCluster;
use base_items::BaseItems;
use index::Index;
use repository::Repository;
pub use rules::misspelt_clusters;

pub static UNREADABLE: Rule = Rule {
    id: "package/unreadable-file",
    family: Family::Package,
    severity: Severity::Warning,
    summary: "A file that was found in a folder is not YAML, so it was not checked.",
    help: "That is usually a template: render it, and check the result. A file that is named on the command line has \
        to be readable. It is a note if the file shows no sign of a Kubernetes object, as with Helm values or JSON data.",
    example: None,
};

/// A rule, and what it looks at.
struct Check {
    rule: &'static Rule,
    run: Run,
}

enum Run {
    /// Each HostedCluster on Azure.
    Cluster(fn(&Index<'_>, &Intent, &mut Report)),
    /// Each such cluster's violations of its CRD, of which this picks the rule's own.
    Violations(fn(&Index<'_>, &Intent, &Violation) -> bool),
    /// Each ARO HCP cluster.
    Aro(fn(&AroCluster<'_, '_>, &mut Report)),
    /// Each object of these kinds that the base revision has too: the old one, then the new.
    Updates(&'static [Kind], fn(&Index<'_>, &Object<'_>, &Object<'_>, &mut Report)),
    /// Each object of these kinds.
    Objects(&'static [Kind], fn(&Index<'_>, &Object<'_>, &mut Report)),
    /// Each pod or pod template, with what it refers to.
    Chain(fn(&Index<'_>, &Chain<'_>, &mut Report)),
    /// Each environment, once. It has to stay linear: index, do not search.
    Environment(fn(&Index<'_>, &mut Report)),
    /// All environments together, once, and linear too. The rule names the environment of its findings itself.
    Repository(fn(&Repository<'_>, &mut Report)),
}

fn checks() -> impl Iterator<Item = &'static Check> {
    rules::ALL.iter().copied().flatten()
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let mut seen = HashSet::new();
    checks().map(|check| check.rule).filter(move |rule| seen.insert(rule.id)).chain([&unfinished::PARTIAL, &UNREADABLE])
}

/// The findings on `now`. `previous` shows which updates of other objects than clusters are refused.
/// The caller applies the policy.
pub fn run(now: &[Environment<'_>], previous: &[Environment<'_>]) -> Report {
    let (repository, base_items) = (Repository::new(previous, now), BaseItems::new(previous, now));
    let mut report = Report::default();
    for own in parallel::map(now, 4, |environment| check_environment(environment, &repository, &base_items)) {
        report.extend(own);
    }
    for check in checks() {
        if let Run::Repository(run) = check.run {
            run(&repository, &mut report);
        }
    }
    report
}

fn check_environment(environment: &Environment<'_>, repository: &Repository<'_>, base_items: &BaseItems<'_>) -> Report {
    let hosts = embedded::hosts(&environment.package);
    let unpacked = embedded::unpack(&environment.package, &hosts);
    let package = unpacked.as_ref().unwrap_or(&environment.package);
    let opened = objects::open(package);
    let index = Index::new(environment, package, &opened, repository, base_items);
    // What may be a mere base lacks whatever its overlays add.
    let may_be_base = environment.deployment == Deployed::PossiblyBase;
    let checks: Vec<_> = checks().filter(|check| !may_be_base || matches!(check.run, Run::Updates(..))).collect();
    let mut report = Report::default();
    environment.package.report_repeated_output(&mut report);
    // Boxed, since a list would keep room for four findings in each of thousands of items.
    let findings_of = |&id: &ItemId| check_item(&index, &checks, id).into_iter().collect::<Box<[_]>>();
    report.extend(parallel::map(&checked_items(&index, &checks), 16, findings_of).into_iter().flatten());
    report.extend(aro::check_clusters(&index, &checks).into_iter().flatten());
    for check in checks {
        if let Run::Environment(run) = check.run {
            run(&index, &mut report);
        }
    }
    report.into_iter().map(|finding| environment.attribute(finding)).collect()
}

/// The items that any of `checks` looks at. The others are never opened.
fn checked_items(index: &Index<'_>, checks: &[&Check]) -> Vec<ItemId> {
    let mut kinds: Vec<Kind> = objects::kinds().chain([HOSTED_CLUSTER]).collect();
    for check in checks {
        if let Run::Objects(own, _) | Run::Updates(own, _) = check.run {
            kinds.extend(own.iter().filter(|kind| !kinds.contains(kind)).collect::<Vec<_>>());
        }
    }
    let is_checked = |&id: &ItemId| {
        let item = index.package.item(id);
        Pod::is_in(item) || kinds.iter().any(|&kind| item.key().is(kind))
    };
    index.package.ids().filter(is_checked).collect()
}

fn check_item(index: &Index<'_>, checks: &[&Check], id: ItemId) -> Report {
    let opened;
    let object = match index.objects.get(id) {
        Some(object) => object,
        None => {
            opened = index.package.item(id).open();
            &opened
        }
    };
    let chain = Pod::of(object).map(|pod| index.workloads.chain(pod));
    let (intent, mut report) = (index.intent_of(id).filter(|it| it.aro.is_none()), Report::default());
    for check in checks {
        match (&check.run, intent, &chain) {
            (Run::Cluster(run), Some(intent), _) => run(index, intent, &mut report),
            (Run::Violations(is_own), Some(intent), _) => {
                for violation in intent.violations.iter().filter(|violation| is_own(index, intent, violation)) {
                    report.add(violation.location.finding(check.rule, &violation.problem, &violation.fix));
                }
            }
            (Run::Chain(run), _, Some(chain)) => run(index, chain, &mut report),
            (Run::Objects(kinds, run), ..) if kinds.iter().any(|&kind| object.key().is(kind)) => {
                run(index, object, &mut report)
            }
            (Run::Updates(kinds, run), ..) if kinds.iter().any(|&kind| object.key().is(kind)) => {
                if let Some(old) = index.before(object.item) {
                    run(index, &old.open(), object, &mut report);
                }
            }
            _ => {}
        }
    }
    index.unfinished.findings_that_hold(index, object, intent, report)
}
