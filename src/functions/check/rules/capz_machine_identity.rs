use super::prelude::*;
use crate::azure::ResourceId;

static RULE: Rule = Rule {
    id: "capz/machine-identity",
    family: Family::Capz,
    severity: Severity::Error,
    summary: "A CAPZ machine's `identity` and its `userAssignedIdentities` do not fit each other.",
    help: "`identity: UserAssigned` needs at least one entry, and each `providerID` is an identity's resource ID, \
        with or without `azure://` before it. Under any other `identity` the entries are not assigned, which is a \
        warning.",
    example: Example::of(
        r#"
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureMachine
 metadata: {name: web, namespace: team-a}
 spec:
   identity: UserAssigned
   userAssignedIdentities:
-  - providerID: c11e0000-0000-4000-8000-000000000001
+  - providerID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod/providers/Microsoft.ManagedIdentity/userAssignedIdentities/nodes
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&capz::MACHINES, check) }];

fn check(index: &Index<'_>, machine: &Object<'_>, report: &mut Report) {
    let spec = machine.at(if machine.key().kind.ends_with("Template") { "spec.template.spec" } else { "spec" });
    let (mode, entries) = (spec.get("identity"), spec.get("userAssignedIdentities"));
    // A patch has neither a size nor a template.
    let is_whole = index.unfinished.is_whole(machine) && ["vmSize", "template"].iter().any(|it| spec.get(it).exists());
    match (mode.text() == "UserAssigned", entries.items().next().is_some()) {
        (true, false) if is_whole => {
            report.add(entries.finding(&RULE, "CAPZ's webhook refuses `UserAssigned` without an identity", "list one"));
        }
        (false, true) if is_whole => {
            let finding = mode.finding(&RULE, "the listed identities are not assigned", "set `identity: UserAssigned`");
            report.add(finding.with_severity(Severity::Warning));
        }
        _ => {}
    }
    for field in entries.items().map(|entry| entry.get("providerID")) {
        let Some(id) = field.known().map(|id| id.trim_start_matches("azure://")) else { continue };
        if ResourceId::parse(&format!("/{id}"), ResourceId::IDENTITY).is_none() {
            let fix = format!("write it as {}", ResourceId::pattern(ResourceId::IDENTITY));
            report.add(
                field.finding(&RULE, "this is not an identity's resource ID", fix).placeholder_if(names_a_value(id)),
            );
        }
    }
}
