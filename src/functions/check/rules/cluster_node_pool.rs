use super::prelude::*;
use crate::cluster::NODE_POOL;

static RULE: Rule = Rule {
    id: "cluster/node-pool",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "A NodePool would be applied while its HostedCluster is still local config.",
    help: "A new cluster is local config until Azure has assigned its client IDs, so that only its identities are \
        applied. A NodePool that goes along has no cluster, never becomes ready, and holds up a sync that waits \
        for it. Mark both, and unmark both together.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata:
   name: prod
   namespace: clusters
   annotations: {config.kubernetes.io/local-config: "true"}
 spec:
   platform: {type: Azure}
 ---
 apiVersion: hypershift.openshift.io/v1beta1
 kind: NodePool
 metadata:
   name: prod
   namespace: clusters
+  annotations: {config.kubernetes.io/local-config: "true"}
 spec: {clusterName: prod}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&[NODE_POOL], check) }];

fn check(index: &Index<'_>, pool: &Object<'_>, report: &mut Report) {
    let field = pool.at("spec.clusterName");
    let key = HOSTED_CLUSTER.key(&pool.key().namespace, field.text());
    let copies = Vec::from_iter(index.package.all(&key).map(|id| index.package.item(id)));
    if !pool.item.header.local_config && !copies.is_empty() && copies.iter().all(|it| it.header.local_config) {
        let problem = format!("{key} is local config, so this NodePool would be applied without its cluster");
        let fix = "annotate it with `config.kubernetes.io/local-config: \"true\"` too, until the cluster is applied";
        report.add(field.key_finding(&RULE, problem, fix));
    }
}
