use super::prelude::*;
use crate::cluster::rules::NAMESPACE;

pub(super) const CHECKS: &[Check] = &[Check { rule: &NAMESPACE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    // A cluster of another platform has no Intent, but takes a namespace too.
    let others = index.package.of_kind(HOSTED_CLUSTER).filter(|&id| index.intent_of(id).is_none());
    let mut taken = HashMap::new();
    for other in others.map(|id| index.package.item(id).open()) {
        taken.extend(Cluster::any(&other).control_plane_namespace().ok().map(|namespace| (namespace, other.key())));
    }
    for intent in index.intents() {
        let (namespace, key) = (&intent.control_plane_namespace, intent.location.object());
        report.extend(namespace.fault().filter(|fault| fault.rule == &NAMESPACE).cloned());
        let Some(namespace) = namespace.written() else { continue };
        let other = *taken.entry(namespace.clone()).or_insert(key);
        if other != key {
            let problem = format!("{other} has the same control-plane namespace, `{namespace}`");
            report.add(intent.name.location().finding(&NAMESPACE, problem, "rename one of them"));
        }
    }
}
