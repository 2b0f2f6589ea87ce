use super::prelude::*;
use crate::cluster::schema::Fault;

static RULE: Rule = Rule {
    id: "api/combination",
    family: Family::Api,
    severity: Severity::Error,
    summary: "Fields of the HostedCluster contradict each other.",
    help: "The API server refuses the object. Each identity mode has its own block, a private topology goes with \
        `private`, both KMS keys lie in one vault, and disabling ingress means disabling the console.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform: {type: Azure}
   capabilities:
-    disabled: [Ingress]
+    disabled: [Ingress, Console]
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Violations(|_, _, violation| violation.fault == Fault::Combination) }];
