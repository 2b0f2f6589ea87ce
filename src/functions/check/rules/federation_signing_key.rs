use super::prelude::*;

static RULE: Rule = Rule {
    id: "federation/signing-key",
    family: Family::Federation,
    severity: Severity::Info,
    summary: "The cluster will make up its own token signing key.",
    help: "Azure checks tokens against the keys published at the issuer. A generated key cannot match keys that \
        were published beforehand, so either name the Secret of the published key, or publish the generated one \
        afterwards.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
   pullSecret: {name: pull-secret}
   platform:
     type: Azure
     azure:
       azureAuthenticationConfig: {azureAuthenticationConfigType: WorkloadIdentities}
   issuerURL: https://oidc.example.com/prod
+  serviceAccountSigningKey: {name: prod-signing-key}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Cluster(check) }];

fn check(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    if intent.is_federated && intent.issuer.written().is_some() && intent.signing_key.is_missing() {
        let problem = "without `serviceAccountSigningKey` a new key is generated, which keys already published \
            at the issuer cannot match";
        let fix = "name the key's Secret, or publish the new key afterwards";
        let finding = intent.signing_key.location().finding(&RULE, problem, fix);
        report.add(Finding { field: Some("spec.serviceAccountSigningKey".into()), ..finding });
    }
}
