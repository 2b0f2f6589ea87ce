use super::prelude::*;
use crate::azure::{ArmId, ResourceId, is_guid};

static RULE: Rule = Rule {
    id: "roles/definition-id",
    family: Family::Roles,
    severity: Severity::Error,
    summary: "A role definition's ID does not end in a GUID.",
    help: "Azure knows a role by its GUID, not by its display name, which some of HyperShift's constants hold \
        instead. Use the GUID, or `wellKnownName`.",
    example: Example::of(
        r#"
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   principalId: 9a1c0000-0000-4000-8000-000000000001
   roleDefinitionReference:
-    armId: /providers/Microsoft.Authorization/roleDefinitions/Contributor
+    armId: /providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&[aso::ASSIGNMENT], check) }];

fn check(_: &Index<'_>, assignment: &Object<'_>, report: &mut Report) {
    let reference = assignment.at("spec.roleDefinitionReference");
    let (id, name) = (reference.get("armId"), reference.get("wellKnownName"));
    let last = ResourceId::last_segment(id.text());
    let is_definition = |id: &str| ArmId::parse(id).is_some_and(|id| id.is_of_type(ResourceId::ROLE_DEFINITION));
    if id.as_str().is_some() && !is_guid(last) && !is_unfinished(last) {
        let problem = "this does not end in the role's GUID, so Azure finds no role";
        let finding = id.key_finding(&RULE, problem, "look it up with `az role definition list --name NAME`");
        report.add(finding.placeholder_if(names_a_value(last) && !last.is_empty()));
    } else if id.known().is_some_and(|id| !is_definition(id)) {
        let fix = format!("write it as /subscriptions/ID/providers/{}/GUID", ResourceId::ROLE_DEFINITION);
        report.add(id.finding(&RULE, "this is not a role definition's ID", fix));
    }
    if name.known().is_some_and(|name| is_guid(ResourceId::last_segment(name))) {
        report.add(name.finding(&RULE, "`wellKnownName` takes a name, such as Contributor", "give an ID as `armId`"));
    }
}
