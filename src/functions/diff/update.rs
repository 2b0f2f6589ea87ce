//! The changes to a cluster that is one object in both revisions.

use super::change::{Change, ChangeKind, Impact};
use super::lifecycle::NEW_CLUSTER;
use super::rules::IMMUTABLE;
use super::steps::{Side, Steps};
use super::{aro, configs, facts, inputs, lost_keys};
use crate::cluster::schema::Fault;
use crate::intent::frozen::{self, RefusedUpdate};
use crate::intent::key_review::KeyProblem;
use crate::intent::{Deployed, Violation, pairing};
use crate::krm::{FieldState, Report};

pub(super) fn compare(pair: &pairing::Change<'_>, keys: &[&KeyProblem], report: &mut Report) -> Vec<Change> {
    let [old, new] = [pair.before, pair.after].map(pairing::Placed::open);
    let mut steps =
        Steps::new(Side { intent: pair.before.intent, object: &old }, Side { intent: pair.after.intent, object: &new });
    if pair.after.intent.aro.is_some() {
        facts::compare_metadata(&mut steps);
        aro::compare(pair, &mut steps);
    } else {
        facts::compare(&mut steps);
    }
    configs::compare(&mut steps);
    inputs::compare(pair, &mut steps);
    lost_keys::record(keys, &mut steps);

    let (mut changes, gaps) = steps.finish();
    report.extend(gaps);
    if !pair.before.intent.is_local_config {
        for refused in frozen::refused_updates(pair) {
            let problem = format!("{}, and the API server refuses that", refused.problem);
            refuse(&refused, NEW_CLUSTER, &mut changes).destroys(refused.location.finding(
                &IMMUTABLE,
                problem,
                NEW_CLUSTER,
            ));
        }
    }
    for Violation { location, problem, fix, .. } in new_violations(pair) {
        let refused = RefusedUpdate { location: location.clone(), old: None, new: None, problem: problem.clone() };
        refuse(&refused, fix, &mut changes);
    }
    changes
}

/// What the CRD refuses in any object, and this one did not have before. An unknown field is only dropped.
fn new_violations<'e>(pair: &pairing::Change<'e>) -> impl Iterator<Item = &'e Violation> {
    let (old, new) = (pair.before.intent, pair.after.intent);
    let is_applied =
        pair.after.is_whole() && !new.is_local_config && pair.after.environment.deployment == Deployed::Yes;
    new.violations.iter().filter(move |violation| {
        let is_same = |earlier: &Violation| earlier.location.field() == violation.location.field();
        is_applied
            && !matches!(violation.fault, Fault::Unknown | Fault::Misspelt)
            && violation.location.state() != FieldState::Placeholder
            && !old.violations.iter().any(is_same)
    })
}

/// Marks the change of that field, or adds one if the Intent has no fact for it.
fn refuse<'c>(refused: &RefusedUpdate, fix: &str, changes: &'c mut Vec<Change>) -> &'c mut Change {
    let field = refused.location.field();
    let own = changes.iter().position(|change| change.location.as_ref().is_some_and(|it| it.field() == field));
    let change = match own {
        Some(index) => &mut changes[index],
        None => changes.push_mut(Change::new(format!("`{field}` changes")).at(&refused.location)),
    };
    if refused.old.is_some() || refused.new.is_some() {
        (change.old, change.new) = (refused.old.clone(), refused.new.clone());
    }
    if change.kind != ChangeKind::Refused {
        change.kind = ChangeKind::Refused;
        change.summary += ", and the API server refuses that";
    }
    change.raise(Impact::Destructive).note(format!("{}; {fix}", refused.problem))
}
