//! What stops a change: something is lost, or could not be compared.

use super::aro;
use crate::cluster::rules::STRANDED_KEY;
use crate::krm::{Example, Family, Rule, Severity};

pub static ALL: &[&Rule] = &[
    &aro::IMMUTABLE,
    &aro::PRUNED,
    &CHANGED_IN_PLACE,
    &DESTRUCTIVE,
    &IMMUTABLE,
    &NOT_COMPARED,
    &PARTLY_COMPARED,
    &REMOVED,
    &STRANDED_KEY,
    &UNPAIRED,
];

pub static CHANGED_IN_PLACE: Rule = Rule {
    id: "cluster/changed-in-place",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "The tenant, cloud or identity mode changes under a running cluster.",
    help: "The API server accepts the change, but the cluster's resources stay where they are, and CAPZ's identity \
        cannot change its type. Every component would lose access.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  platform:
    type: Azure
    azure:
      tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
-      tenantID: 7e4a0000-0000-4000-8000-000000000002
+      tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
    ),
};

pub static DESTRUCTIVE: Rule = Rule {
    id: "diff/destructive",
    family: Family::Diff,
    severity: Severity::Error,
    summary: "A change is destructive, for a reason that has no rule of its own.",
    help: "For example, an identity or a role assignment that is in use leaves the output of `iam`, or an identity \
        gets a role on a whole subscription. `hcp-identity diff` shows all that follows from the change. If it is \
        planned, add its ID to `approvedChanges` in the AzureIdentityCheck. The finding is then a note.",
    example: None,
};

pub static IMMUTABLE: Rule = Rule {
    id: "api/immutable",
    family: Family::Api,
    severity: Severity::Error,
    summary: "A field of the cluster changes that cannot change.",
    help: "The API server refuses the update. Restore the value, or create a new cluster. This covers every field \
        that the CRD holds immutable on Azure, such as the location, the networks, the DNS zones, the issuer, \
        `infraID` and `fips`.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  platform:
    type: Azure
    azure:
      location: eastus2
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
-      location: westus3
+      location: eastus2
"#,
    ),
};

pub static NOT_COMPARED: Rule = Rule {
    id: "diff/not-compared",
    family: Family::Diff,
    severity: Severity::Error,
    summary: "A cluster, or a Secret that it depends on, could not be compared with the base revision.",
    help: "Its environment builds in only one revision, or the Secret is encrypted. It may change in any way, or be \
        gone. Fix the build, or render both revisions yourself and run `check NEW --previous OLD`.",
    example: None,
};

pub static PARTLY_COMPARED: Rule = Rule {
    id: "diff/partly-compared",
    family: Family::Diff,
    severity: Severity::Info,
    summary: "A value is invalid or missing, so not all that follows from a change is known.",
    help: "The cluster's other values are compared. `hcp-identity check` says more about the fault.",
    example: None,
};

pub static REMOVED: Rule = Rule {
    id: "cluster/removed",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "A cluster of the base revision is no longer applied.",
    help: "A GitOps tool that prunes deletes the cluster's object, and that destroys the cluster with its etcd. \
        The same happens when it is renamed, becomes local config, drops out of its kustomization, or loses its \
        Namespace. To remove a cluster, first merge the annotation `hcp-identity.io/decommission: \"true\"`. The \
        finding is then a note.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  infraID: prod-x7k2p
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
  pullSecret: {name: pull-secret}
  platform: {type: Azure}
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
-metadata: {name: production, namespace: clusters}
+metadata: {name: prod, namespace: clusters}
 spec:
   infraID: prod-x7k2p
   release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
   pullSecret: {name: pull-secret}
   platform: {type: Azure}
"#,
    ),
};

pub static UNPAIRED: Rule = Rule {
    id: "cluster/unpaired",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "Several clusters of the base revision could be this one, so its changes were not checked.",
    help: "A cluster is found again by its `infraID`, and then by its name and its folder. If several share the \
        first two and their folders change too, a dropped key could go unseen. Give each its own `infraID`, or \
        move the folders in a change of their own.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec: {infraID: east-x7k2p, platform: {type: Azure}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec: {infraID: west-m4q9z, platform: {type: Azure}}
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
-spec: {platform: {type: Azure}}
+spec: {infraID: east-x7k2p, platform: {type: Azure}}
"#,
    ),
};
