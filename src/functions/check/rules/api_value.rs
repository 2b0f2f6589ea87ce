use super::prelude::*;
use crate::cluster::schema::Fault;

static RULE: Rule = Rule {
    id: "api/value",
    severity: Severity::Error,
    summary: "A value has a type, length or form that the HostedCluster CRD refuses.",
    help: "The API server refuses the object. Names of clouds, encodings and capabilities are case-sensitive, and a \
        key version that looks like a number has to be quoted.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
-      cloud: AzureCloud
+      cloud: AzurePublicCloud
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Cluster(check) }];

fn check(world: &World<'_>, cluster: &Cluster<'_>, report: &mut Report) {
    // An excerpt may list fewer services than a cluster needs.
    let counts = |field: &Field<'_>| world.unfinished.is_whole(cluster.object) || field.path() != "spec.services";
    for violation in cluster.violations() {
        if matches!(violation.fault, Fault::Value | Fault::Structure) && counts(&violation.field) {
            report.add(violation.field.finding(&RULE, violation.message));
        }
    }
}
