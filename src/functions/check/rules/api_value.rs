use super::prelude::*;
use crate::cluster::schema::{Fault, Violation};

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

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Violations(is_bad_value) }];

fn is_bad_value(world: &World<'_>, Violation { fault, field, .. }: &Violation<'_>) -> bool {
    // An excerpt may list fewer services than a cluster needs.
    matches!(fault, Fault::Value | Fault::Structure)
        && (world.unfinished.is_whole(field.object) || field.path() != "spec.services")
}
