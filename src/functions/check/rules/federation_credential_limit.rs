use super::prelude::*;

static RULE: Rule = Rule {
    id: "federation/credential-limit",
    family: Family::Federation,
    severity: Severity::Error,
    summary: "An identity has more than 20 federated credentials.",
    help: "Azure refuses the 21st. A disk or file identity needs three for each issuer, so it can serve six \
        clusters. Split the identity.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: List
 items:
 - &first
   apiVersion: managedidentity.azure.com/v1api20230131
   kind: FederatedIdentityCredential
   metadata: {name: app-1, namespace: azure}
   spec: &spec {owner: {name: app}, audiences: [openshift], subject: app, issuer: "https://1.example.com"}
 - {<<: *first, metadata: {name: app-2, namespace: azure}, spec: {<<: *spec, issuer: "https://2.example.com"}}
 - {<<: *first, metadata: {name: app-3, namespace: azure}, spec: {<<: *spec, issuer: "https://3.example.com"}}
 - {<<: *first, metadata: {name: app-4, namespace: azure}, spec: {<<: *spec, issuer: "https://4.example.com"}}
 - {<<: *first, metadata: {name: app-5, namespace: azure}, spec: {<<: *spec, issuer: "https://5.example.com"}}
 - {<<: *first, metadata: {name: app-6, namespace: azure}, spec: {<<: *spec, issuer: "https://6.example.com"}}
 - {<<: *first, metadata: {name: app-7, namespace: azure}, spec: {<<: *spec, issuer: "https://7.example.com"}}
 - {<<: *first, metadata: {name: app-8, namespace: azure}, spec: {<<: *spec, issuer: "https://8.example.com"}}
 - {<<: *first, metadata: {name: app-9, namespace: azure}, spec: {<<: *spec, issuer: "https://9.example.com"}}
 - {<<: *first, metadata: {name: app-10, namespace: azure}, spec: {<<: *spec, issuer: "https://10.example.com"}}
 - {<<: *first, metadata: {name: app-11, namespace: azure}, spec: {<<: *spec, issuer: "https://11.example.com"}}
 - {<<: *first, metadata: {name: app-12, namespace: azure}, spec: {<<: *spec, issuer: "https://12.example.com"}}
 - {<<: *first, metadata: {name: app-13, namespace: azure}, spec: {<<: *spec, issuer: "https://13.example.com"}}
 - {<<: *first, metadata: {name: app-14, namespace: azure}, spec: {<<: *spec, issuer: "https://14.example.com"}}
 - {<<: *first, metadata: {name: app-15, namespace: azure}, spec: {<<: *spec, issuer: "https://15.example.com"}}
 - {<<: *first, metadata: {name: app-16, namespace: azure}, spec: {<<: *spec, issuer: "https://16.example.com"}}
 - {<<: *first, metadata: {name: app-17, namespace: azure}, spec: {<<: *spec, issuer: "https://17.example.com"}}
 - {<<: *first, metadata: {name: app-18, namespace: azure}, spec: {<<: *spec, issuer: "https://18.example.com"}}
 - {<<: *first, metadata: {name: app-19, namespace: azure}, spec: {<<: *spec, issuer: "https://19.example.com"}}
 - {<<: *first, metadata: {name: app-20, namespace: azure}, spec: {<<: *spec, issuer: "https://20.example.com"}}
-- {<<: *first, metadata: {name: app-21, namespace: azure}, spec: {<<: *spec, issuer: "https://21.example.com"}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

const LIMIT: usize = 20;

fn check(index: &Index<'_>, report: &mut Report) {
    for (id, identity) in &index.workloads.aso.identities {
        if let Some(beyond) = identity.credentials.get(LIMIT) {
            let problem = format!(
                "the identity {id} has {} federated credentials, and Azure allows {LIMIT}",
                identity.credentials.len()
            );
            let fix = "move some to another identity";
            report.add(beyond.open().at("spec.owner").finding(&RULE, problem, fix));
        }
    }
}
