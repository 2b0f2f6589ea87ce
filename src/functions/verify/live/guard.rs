//! Whether the management cluster enforces the policies of `guard`.

use std::collections::HashSet;

use super::Dump;
use super::rules::GUARD;
use crate::config::ClusterSelector;
use crate::config::guard::{BINDING, POLICY, SELECTOR_ANNOTATION};
use crate::intent::Intent;
use crate::krm::{Finding, Object};

/// One note for all of the applied clusters whose update or deletion no policy denies.
pub(super) fn note_absence(clusters: &[&Intent], dump: &Dump<'_>) -> Option<Finding> {
    let selectors = ["UPDATE", "DELETE"].map(|operation| enforced_selectors(dump, operation));
    let is_unguarded = |git: &&&Intent| {
        dump.get(git.location.object())
            .is_some_and(|applied| selectors.iter().any(|own| !own.iter().any(|it| it.matches(&applied.header))))
    };
    let mut unguarded = clusters.iter().filter(is_unguarded);
    let first = unguarded.next()?;
    let which = match unguarded.count() {
        0 => first.id.to_string(),
        more => format!("{} and {more} more", first.id),
    };
    let problem = format!("the dump shows no `guard` that refuses a swapped key or a deletion for {which}");
    let fix = "apply the output of an AzureClusterGuard with `action: Deny`, and dump again with `--collect`";
    Some(first.location.finding(&GUARD, problem, fix))
}

fn enforced_selectors(dump: &Dump<'_>, operation: &str) -> Vec<ClusterSelector> {
    let denies = |binding: &Object<'_>| binding.at("spec.validationActions").items().any(|it| it.text() == "Deny");
    let enforced: HashSet<_> =
        dump.of_kind(BINDING).filter(denies).map(|binding| binding.at("spec.policyName").text().to_owned()).collect();
    let covers = |policy: &Object<'_>| {
        let mut rules = policy.at("spec.matchConstraints.resourceRules").items();
        rules.any(|rule| rule.get("operations").items().any(|it| it.text() == operation))
    };
    let selector = |policy: Object<'_>| {
        serde_json::from_str(policy.at("metadata.annotations").get(SELECTOR_ANNOTATION).text()).ok()
    };
    dump.of_kind(POLICY).filter(|it| enforced.contains(&it.key().name) && covers(it)).filter_map(selector).collect()
}
