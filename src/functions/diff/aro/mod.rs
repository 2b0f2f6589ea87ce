//! The changes to an ARO HCP cluster. The service refuses most of them, and it encrypts again under a new key version.

mod pruned;
mod setting;
mod update;

pub(super) use pruned::Dependencies;
pub(super) use update::compare;

use crate::krm::{Example, Family, Rule, Severity};

pub(super) static IMMUTABLE: Rule = Rule {
    id: "aro/immutable",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An ARO HCP cluster changes in a way that the service refuses.",
    help: "Only a new cluster can have other identities, networks, resource groups, visibility, or another vault or \
        key. `version.id` cannot fall, or skip a minor release. The key's version may change from API version \
        2026-06-30-preview on, once the cluster runs 4.22. It is a warning where only letter case changes, and where \
        a value that the service generates is stated or dropped.",
    example: Example::after(
        r#"
apiVersion: redhatopenshift.azure.com/v1api20251223preview
kind: HcpOpenShiftCluster
metadata: {name: prod, namespace: aro}
spec:
  properties:
    platform: {managedResourceGroup: prod-managed}
"#,
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
-    platform: {managedResourceGroup: prod-nodes}
+    platform: {managedResourceGroup: prod-managed}
"#,
    ),
};

pub(super) static PRUNED: Rule = Rule {
    id: "aro/pruned-dependency",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "The object of something that a running ARO HCP cluster needs is no longer applied.",
    help: "Azure Service Operator deletes a resource along with its object. An identity that is made again is another \
        one, and etcd cannot be read without its key. To manage a resource by other means, first merge the \
        annotation `serviceoperator.azure.com/reconcile-policy: detach-on-delete`.",
    example: Example::after(
        r#"
apiVersion: redhatopenshift.azure.com/v1api20251223preview
kind: HcpOpenShiftCluster
metadata: {name: prod, namespace: aro}
spec: {owner: {name: prod}}
---
apiVersion: resources.azure.com/v1api20200601
kind: ResourceGroup
metadata: {name: prod, namespace: aro}
"#,
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec: {owner: {name: prod}}
+---
+apiVersion: resources.azure.com/v1api20200601
+kind: ResourceGroup
+metadata: {name: prod, namespace: aro}
"#,
    ),
};
