use super::prelude::*;
use crate::workload::aso::{azure_name, guid_of};
use crate::workload::is_open;

static RULE: Rule = Rule {
    id: "roles/assignment-name",
    family: Family::Roles,
    severity: Severity::Error,
    summary: "A role assignment's GUID is not its own.",
    help: "The GUID must be unique in the tenant. Azure Service Operator derives its default from the namespace and \
        name and ignores `owner.armId`, so equal objects in two management clusters collide. Leaving it to that \
        default is a warning, or a note where a variable makes the name unique.",
    example: Example::of(
        r#"
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: app, namespace: azure}
 spec:
-  azureName: app-contributor
+  azureName: a5510000-0000-4000-8000-000000000001
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   roleDefinitionReference: {wellKnownName: Contributor}
   principalId: 9a1c0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    let (mut by_guid, mut by_default) = (HashMap::new(), HashMap::new());
    for assignment in index.workloads.aso.all(aso::ASSIGNMENT).map(Item::open) {
        let (key, field, scope) =
            (assignment.key(), assignment.at("spec.azureName"), assignment.at("spec.owner.armId"));
        if let Some(guid) = guid_of(&assignment) {
            let other = *by_guid.entry(guid).or_insert(key);
            if other != key {
                report.add(azure_name(&assignment).finding(
                    &RULE,
                    format!("{other} has the same GUID, and Azure refuses a second"),
                    "give each its own",
                ));
            }
        } else if !field.is_blank() {
            report.add(
                field
                    .finding(&RULE, "the name of a role assignment must be a GUID", "make one with `uuidgen`")
                    .placeholder_if(names_a_value(field.text())),
            );
        } else if scope.exists()
            && assignment.at("spec.operatorSpec.namingConvention").text() != "random"
            && index.unfinished.is_whole(&assignment)
        {
            let first_scope = by_default.entry(key).or_insert_with(|| scope.text().to_owned());
            let is_named_elsewhere = index.workloads.aso.copies(key).is_some_and(|copies| copies.any_has_guid);
            let collides = !is_open(&key.namespace) && !first_scope.eq_ignore_ascii_case(scope.text());
            let (severity, when) = if collides {
                (Severity::Error, "and another copy with a different scope gets the same")
            } else {
                (Severity::Warning, "so an equal name anywhere in the tenant collides")
            };
            if !is_named_elsewhere {
                report.add(
                    field
                        .finding(
                            &RULE,
                            format!("the default GUID ignores `owner.armId`, {when}"),
                            "set `azureName` to a new GUID",
                        )
                        .with_severity(severity)
                        .note_if(!collides && is_unfinished(&key.name)),
                );
            }
        }
    }
}
