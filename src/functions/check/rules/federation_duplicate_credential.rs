use super::prelude::*;
use crate::workload::aso::azure_name;

static RULE: Rule = Rule {
    id: "federation/duplicate-credential",
    family: Family::Federation,
    severity: Severity::Error,
    summary: "Two federated credentials of one identity have the same issuer and subject, or the same name.",
    help: "Azure refuses the second. Clusters that share an issuer and an identity have to share the federated \
        credential too.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: first, namespace: azure}
 spec:
   owner: {name: app}
   audiences: [openshift]
   issuer: https://oidc.example.com/prod
   subject: system:serviceaccount:apps:app
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: second, namespace: azure}
 spec:
   owner: {name: app}
   audiences: [openshift]
   issuer: https://oidc.example.com/prod
-  subject: system:serviceaccount:apps:app
+  subject: system:serviceaccount:apps:worker
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    for identity in index.workloads.aso.identities.values().filter(|identity| identity.credentials.len() > 1) {
        let credentials = identity.open_credentials();
        let (mut by_claims, mut by_name) = (HashMap::new(), HashMap::new());
        for credential in &credentials {
            let (subject, name) = (credential.at("spec.subject"), azure_name(credential));
            let claims = credential.at("spec.issuer").as_str().zip(subject.as_str());
            if let Some(other) = claims.and_then(|claims| by_claims.insert(claims, credential.key())) {
                report.add(subject.finding(
                    &RULE,
                    format!("{other} has the same issuer and subject, and Azure refuses a second"),
                    "remove one",
                ));
            } else if let Some(other) = by_name.insert(name.text().to_lowercase(), credential.key()) {
                report.add(name.finding(
                    &RULE,
                    format!("{other} has the same name in Azure, so each would overwrite the other"),
                    "rename one",
                ));
            }
        }
    }
}
