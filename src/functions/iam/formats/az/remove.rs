use std::collections::BTreeSet;

use super::{call, script, without_linter_header};
use crate::functions::iam::plan::PlannedAssignment;
use crate::functions::iam::removal::{Removal, Removed};
use crate::krm::shell;

pub fn render(removal: &Removal<'_>) -> String {
    let kept = removal.spared.iter().map(|spared| format!("# Kept: {}.\n", spared.escape_debug())).collect();
    let [mut checks, mut assignments, mut credentials, mut identities] = [const { String::new() }; 4];
    for Removed { identity, known_issuers } in &removal.identities {
        if removal.replaced.is_some() {
            checks += &call("require_unused", identity, []).replace('\n', " <<'END'\n");
            checks.extend(removal.client_ids_in_use.iter().map(|id| format!("{id}\n")));
            checks += "END\n";
        }
        if known_issuers.is_none() {
            let own: Vec<_> = identity.credentials.iter().map(|it| format!("{}={}", it.name, it.issuer)).collect();
            checks += &call("require_only", identity, own.iter().map(String::as_str));
            identities += &call("delete_identity", identity, []);
        }
        if !identity.assignments.is_empty() {
            assignments += &call("grants_of", identity, known_issuers.iter().flatten().map(String::as_str));
        }
        for assignment in &identity.assignments {
            assignments += &shell::command([
                "delete_grant",
                &assignment.guid,
                assignment.subscription(),
                &assignment.scope.to_string(),
            ]);
            assignments += "\n";
        }
        if known_issuers.is_none() {
            let subscriptions =
                identity.assignments.iter().map(PlannedAssignment::subscription).chain([&*identity.subscription]);
            let subscriptions: BTreeSet<_> = subscriptions.map(str::to_lowercase).collect();
            assignments += &call("delete_other_assignments", identity, subscriptions.iter().map(String::as_str));
        }
        for credential in &identity.credentials {
            credentials += &call("delete_credential", identity, [&*credential.name, &credential.issuer]);
        }
    }
    let cluster = removal.cluster.intent.id.to_string();
    let what = match removal.replaced {
        Some(component) => {
            format!("the replaced identity of {}, with its role assignments and federated credentials,", component.key)
        }
        None => "the role assignments, federated credentials and identities".into(),
    };
    let purpose = format!("Deletes {what} of the cluster {}.", cluster.escape_debug());
    let mut steps = vec![kept, checks, assignments, credentials, identities];
    steps.retain(|step| !step.is_empty());
    let functions = match removal.replaced {
        Some(_) => &format!("{}\n{}", include_str!("remove.sh"), without_linter_header(include_str!("replaced.sh"))),
        None => include_str!("remove.sh"),
    };
    script(&purpose, functions, &steps)
}
