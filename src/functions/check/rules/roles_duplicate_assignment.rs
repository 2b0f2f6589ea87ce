use std::hash::{BuildHasher, RandomState};

use super::prelude::*;
use crate::functions::check::assignment_key::AssignmentKey;

static RULE: Rule = Rule {
    id: "roles/duplicate-assignment",
    family: Family::Roles,
    severity: Severity::Error,
    summary: "Two objects grant one role to one principal at one scope.",
    help: "Azure keeps a single assignment for that, and refuses the second with RoleAssignmentExists. Keep one \
        object.",
    example: Example::of(
        r#"
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   roleDefinitionReference: {wellKnownName: Contributor}
   principalId: 9a1c0000-0000-4000-8000-000000000001
 ---
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: a5510000-0000-4000-8000-000000000002, namespace: azure}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   principalId: 9a1c0000-0000-4000-8000-000000000001
-  roleDefinitionReference: {wellKnownName: Contributor}
+  roleDefinitionReference: {wellKnownName: Reader}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    // A fleet has many, so only their hashes are kept, and those that meet are opened again.
    let (hasher, mut by_hash) = (RandomState::new(), HashMap::new());
    for assignment in index.workloads.aso.distinct(aso::ASSIGNMENT).map(Item::open) {
        let Some(key) = AssignmentKey::by(&assignment) else { continue };
        let earlier = by_hash.insert(hasher.hash_one(&key), assignment.item);
        if let Some(other) = earlier.filter(|other| AssignmentKey::by(&other.open()) == Some(key)).map(Item::key) {
            let problem = format!(
                "{other} grants the same role to the same principal at the same scope, and Azure refuses a second"
            );
            let fix = "remove one";
            report.add(assignment.at("spec.roleDefinitionReference").finding(&RULE, problem, fix));
        }
    }
}
