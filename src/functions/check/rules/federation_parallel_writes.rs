use super::prelude::*;
use crate::krm::SYNC_WAVE;

static RULE: Rule = Rule {
    id: "federation/parallel-writes",
    family: Family::Federation,
    severity: Severity::Info,
    summary: "Several new federated credentials of one identity would be created at once.",
    help: "Azure answers parallel writes under one identity with 409. Azure Service Operator tries again, so this \
        costs only time; different Argo CD sync waves avoid it.",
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
 metadata:
   name: second
   namespace: azure
+  annotations: {argocd.argoproj.io/sync-wave: "-1"}
 spec:
   owner: {name: app}
   audiences: [openshift]
   issuer: https://oidc.example.com/prod
   subject: system:serviceaccount:apps:worker
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    for (id, identity) in &index.workloads.aso.identities {
        let new = identity.credentials.iter().filter(|credential| index.before(credential).is_none());
        let new: Vec<_> = new.map(|credential| credential.open()).collect();
        let mut waves = HashSet::new();
        if let Some(second) =
            new.iter().find(|credential| !waves.insert(credential.at("metadata.annotations").get(SYNC_WAVE).text()))
        {
            let problem = format!(
                "several federated credentials of {id} are created at once, which Azure answers with 409 until they \
                 are retried"
            );
            let fix = "sync waves avoid that";
            report.add(second.at("spec.owner").finding(&RULE, problem, fix));
        }
    }
}
