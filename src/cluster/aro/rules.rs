//! The faults that keep an ARO HCP cluster from being read. `check` has the other rules of the family.

use crate::krm::{Example, Family, Rule, Severity};

pub static OPERATORS: Rule = Rule {
    id: "aro/operators",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An ARO HCP cluster names no identity for an operator, or names an operator that the service lacks.",
    help: "The service needs nine identities for the control plane, three for the data plane and one for itself, also \
        with the image registry disabled. Letter case matters in an operator's name. A cluster that names none at \
        all gets them from an AzureIAMConfig.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
     platform:
       operatorsAuthentication:
         userAssignedIdentities:
           controlPlaneOperatorsReferences:
-            Ingress: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-ingress}
+            ingress: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-ingress}
"#,
    ),
};

pub static REFERENCE: Rule = Rule {
    id: "aro/reference",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An ARO HCP cluster lacks a reference, or has one to the wrong type of resource.",
    help: "A reference is `{armId: ID}`, or `{group, kind, name}` of an object in the same namespace. In Resource \
        Manager's JSON it is the ID itself.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
     platform:
-      subnetReference: {group: network.azure.com, kind: VirtualNetwork, name: prod}
+      subnetReference: {group: network.azure.com, kind: VirtualNetworksSubnet, name: workers}
"#,
    ),
};

pub static UNRESOLVED: Rule = Rule {
    id: "aro/unresolved-reference",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "The input does not tell which resource in Azure a reference means.",
    help: "A role assignment's scope is a resource ID, which follows from the object, its owners and the \
        subscription. `iam` and `render` stop without it. For `check` alone this is a note: the object may be \
        applied from elsewhere, and what depends on it was not checked.",
    example: None,
};
