use super::prelude::*;
use crate::inventory::compare::trust::loosely;

static RULE: Rule = Rule {
    id: "federation/shared-issuer",
    family: Family::Federation,
    severity: Severity::Warning,
    summary: "Two clusters have one token issuer.",
    help: "Azure tells tokens apart by issuer and subject, and every cluster has the same subjects. So whoever \
        administers one of the clusters can sign in as the other's identities. Share an issuer only among clusters \
        that the same people run.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec: {platform: {type: Azure}, issuerURL: "https://oidc.example.com/prod"}
 ---
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: staging, namespace: clusters}
-spec: {platform: {type: Azure}, issuerURL: "https://oidc.example.com/prod"}
+spec: {platform: {type: Azure}, issuerURL: "https://oidc.example.com/staging"}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Repository(check) }];

fn check(repository: &Repository<'_>, report: &mut Report) {
    let mut first = HashMap::new();
    for cluster in repository.clusters().filter(|it| it.intent.is_federated || it.intent.is_self_managed()) {
        let (own, issuer) = (&cluster.intent.id, &cluster.intent.issuer);
        let Some(url) = issuer.known() else { continue };
        let other = *first.entry(loosely(url)).or_insert(own);
        if !own.may_be(other) {
            let problem = format!("HostedCluster {other} has this issuer too, so each can sign in as the other");
            report.add(cluster.attribute(issuer.location().finding(&RULE, problem, "give each its own")));
        }
    }
}
