use super::prelude::*;
use crate::cluster::schema::Fault;

static RULE: Rule = Rule {
    id: "cluster/unknown-field",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "A key in the cluster's Azure blocks is not known.",
    help: "The API server drops a key that its CRD lacks. HyperShift gains fields faster than this tool, so the key \
        may be sound.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
       location: eastus2
-      zoneRedundant: true
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Violations(|_, _, violation| violation.fault == Fault::Unknown) }];
