use super::prelude::*;
use crate::yaml::Type;

static RULE: Rule = Rule {
    id: "capz/allow-all",
    family: Family::Capz,
    severity: Severity::Warning,
    summary: "Every namespace may use an AzureClusterIdentity.",
    help: "`allowedNamespaces: {}` allows all, and so does `{list: null}`, which an empty template loop produces. \
        Anyone who can create a cluster in any namespace then acts as this identity. `{list: []}` allows none. In a \
        template, whose client ID is a placeholder, this is a note.",
    example: Example::of(
        r#"
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureClusterIdentity
 metadata: {name: team-a, namespace: capz-system}
 spec:
   type: UserAssignedMSI
   clientID: c11e0000-0000-4000-8000-000000000001
   tenantID: 7e4a0000-0000-4000-8000-000000000001
-  allowedNamespaces: {}
+  allowedNamespaces: {list: [team-a]}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&[capz::IDENTITY], check) }];

fn check(_: &Index<'_>, identity: &Object<'_>, report: &mut Report) {
    let (allowed, client) = (identity.at("spec.allowedNamespaces"), identity.at("spec.clientID"));
    if allowed.kind() == Type::Mapping && !allowed.get("list").exists() && !allowed.get("selector").exists() {
        let problem = "with neither a list nor a selector, every namespace may use this identity";
        let is_template = client.is_placeholder() || names_a_value(client.text()) && client.exists();
        report.add(allowed.finding(&RULE, problem, "list the tenant's namespaces").note_if(is_template));
    }
}
