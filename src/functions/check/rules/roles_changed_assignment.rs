use super::prelude::*;
use crate::azure::ArmId;
use crate::azure::is_guid;
use crate::functions::check::assignment_key::AssignmentKey;
use crate::intent::pairing::all_of_kind;
use crate::workload::aso::{azure_name, guid_of};

static RULE: Rule = Rule {
    id: "roles/changed-assignment",
    family: Family::Roles,
    severity: Severity::Error,
    summary: "A role assignment changes but keeps its GUID, or only its GUID changes.",
    help: "An assignment cannot be updated (RoleAssignmentUpdateNotPermitted), and a new GUID for an assignment that \
        exists conflicts with it. Change the scope, principal or role together with the GUID, as a new object.",
    example: Example::after(
        r#"
apiVersion: authorization.azure.com/v1api20220401
kind: RoleAssignment
metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
spec:
  owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
  roleDefinitionReference: {wellKnownName: Contributor}
  principalId: 9a1c0000-0000-4000-8000-000000000001
"#,
        r#"
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
-metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
+metadata: {name: a5510000-0000-4000-8000-000000000002, namespace: azure}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   roleDefinitionReference: {wellKnownName: Contributor}
   principalId: 9a1c0000-0000-4000-8000-000000000002
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Repository(check) }];

/// The GUID, or else what its default is derived from.
fn name_of(assignment: &Object<'_>) -> String {
    guid_of(assignment).unwrap_or_else(|| assignment.key().qualified_name())
}

/// An ID and a name may stand for one thing, so only two IDs or two names can surely differ.
fn may_be_same(old: &AssignmentKey, new: &AssignmentKey) -> bool {
    let is_id = |part: &str| is_guid(part) || ArmId::parse_rooted(part).is_some();
    let parts = [(&old.scope, &new.scope), (&old.principal, &new.principal), (&old.role, &new.role)];
    parts.into_iter().all(|(old, new)| old == new || is_id(old) != is_id(new))
}

fn check(repository: &Repository<'_>, report: &mut Report) {
    let (mut before, mut unchanged) = (HashSet::new(), HashSet::new());
    // A move to another namespace changes nothing in Azure.
    let anywhere = |assignment: &Object<'_>| Some((guid_of(assignment)?, AssignmentKey::as_if_in("", assignment)?));
    for old in all_of_kind(repository.previous, aso::ASSIGNMENT).map(|it| it.item.open()) {
        before.extend(AssignmentKey::by(&old).map(|key| (name_of(&old), key)));
        unchanged.extend(anywhere(&old));
    }
    if before.is_empty() {
        return;
    }
    let by_name: HashMap<_, _> = before.iter().map(|(name, key)| (name, key)).collect();
    let keys: HashSet<_> = before.iter().map(|(_, key)| key).collect();
    for placed in all_of_kind(repository.now, aso::ASSIGNMENT) {
        let assignment = placed.item.open();
        let Some(now) = AssignmentKey::by(&assignment).map(|key| (name_of(&assignment), key)) else { continue };
        if before.contains(&now) || anywhere(&assignment).is_some_and(|now| unchanged.contains(&now)) {
            continue;
        }
        if let Some(old) = by_name.get(&now.0) {
            let problem = "the scope, principal or role changes under the same GUID, which Azure refuses";
            let fix = "make it a new object with a new GUID";
            let finding = assignment.at("spec").finding(&RULE, problem, fix).warning_if(may_be_same(old, &now.1));
            report.add(placed.environment.attribute(finding));
        } else if keys.contains(&now.1) {
            let problem = "this role assignment exists under another GUID, and Azure refuses a second";
            let finding = azure_name(&assignment).finding(&RULE, problem, "keep the old GUID");
            report.add(placed.environment.attribute(finding));
        }
    }
}
