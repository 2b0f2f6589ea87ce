use super::prelude::*;
use crate::cluster::schema::Fault;
use crate::intent::Violation;

static RULE: Rule = Rule {
    id: "api/value",
    family: Family::Api,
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

fn is_bad_value(index: &Index<'_>, intent: &Intent, Violation { fault, location, .. }: &Violation) -> bool {
    // An excerpt may list fewer services than a cluster needs.
    matches!(fault, Fault::Value | Fault::Structure) && (index.is_whole(intent) || location.field() != "spec.services")
}
