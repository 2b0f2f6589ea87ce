use super::prelude::*;
use crate::krm::placeholder::stands_for_a_secret;

static RULE: Rule = Rule {
    id: "secrets/literal-env",
    family: Family::Secrets,
    severity: Severity::Error,
    summary: "An Azure client secret is the literal value of an environment variable.",
    help: "It is then in Git, and in reach of everyone who may read pods. Take it from a Secret, and rotate it.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: Pod
 metadata: {name: app, namespace: apps}
 spec:
   containers:
   - name: app
     image: registry.example.com/app:1
     env:
     - name: AZURE_CLIENT_SECRET
-      value: not-a-real-secret
+      valueFrom: {secretKeyRef: {name: azure, key: clientSecret}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

const NAMES: [&str; 6] = [
    "AZURE_CLIENT_SECRET",
    "AZURE_CLIENT_CERTIFICATE_PASSWORD",
    "AAD_CLIENT_SECRET",
    "ARM_CLIENT_SECRET",
    "CLIENT_ID_SECRET",
    "AZURE_PASSWORD",
];

fn check(_: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    for variable in chain.pod.containers().flat_map(|container| container.get("env").items()) {
        let name = variable.node().and_then(|node| node.str_at("name")).unwrap_or_default();
        if !NAMES.contains(&name) {
            continue;
        }
        let value = variable.get("value");
        if !value.is_blank() && !stands_for_a_secret(value.text()) {
            let problem = format!("{name} is given in plain text");
            let fix = "use `valueFrom.secretKeyRef`, and rotate the secret";
            report.add(Finding { field_state: FieldState::Value, ..value.finding(&RULE, problem, fix) });
        }
    }
}
