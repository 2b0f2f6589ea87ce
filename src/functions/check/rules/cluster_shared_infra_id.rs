use super::prelude::*;

static RULE: Rule = Rule {
    id: "cluster/shared-infra-id",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "Two clusters have one `infraID`.",
    help: "The names of a cluster's load balancer and of its role assignments are made from it. In one resource \
        group, each cluster then changes and deletes what is the other's. This comes from a copied manifest, and \
        the field cannot be changed once the cluster exists.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec: {platform: {type: Azure}, infraID: prod-x7k2p}
 ---
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: staging, namespace: clusters}
-spec: {platform: {type: Azure}, infraID: prod-x7k2p}
+spec: {platform: {type: Azure}, infraID: staging-m4q9z}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Repository(check) }];

fn check(repository: &Repository<'_>, report: &mut Report) {
    let mut first = HashMap::new();
    for cluster in repository.clusters() {
        let (own, infra_id) = (&cluster.intent.id, &cluster.intent.infra_id);
        let Some(value) = infra_id.known() else { continue };
        let other = *first.entry(value.to_string()).or_insert(own);
        if !own.may_be(other) {
            let problem =
                format!("HostedCluster {other} has this `infraID` too, and Azure's resources are named by it");
            report.add(cluster.attribute(infra_id.location().finding(&RULE, problem, "give each its own")));
        }
    }
}
