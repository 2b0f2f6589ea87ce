use super::prelude::*;
use crate::cluster::schema::Fault;

static RULE: Rule = Rule {
    id: "api/required",
    family: Family::Api,
    severity: Severity::Error,
    summary: "The HostedCluster lacks a field that its CRD requires.",
    help: "The API server refuses the object. A patch is not held to this, nor is a field that a patch in the input \
        supplies, nor a cluster that is local config.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
   pullSecret: {name: pull-secret}
   platform: {type: Azure}
   services:
   - {service: APIServer, servicePublishingStrategy: {type: Route}}
   - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
   - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
   - {service: Ignition, servicePublishingStrategy: {type: Route}}
   secretEncryption:
+    type: aescbc
     aescbc: {activeKey: {name: etcd-key}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Violations(|_, _, violation| violation.fault == Fault::Required) }];
