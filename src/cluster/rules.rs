//! Faults in a HostedCluster that every function reports in the same way.

use crate::krm::{Example, Family, Rule, Severity};

pub static MISSING_FIELD: Rule = Rule {
    id: "cluster/missing-field",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "The cluster lacks a field that HyperShift uses, though the CRD may not require it.",
    help: "The image registry's identity is optional in the CRD, yet used whenever that capability is on. A component \
        without its identity crashes at start. Add the field, or disable the capability.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
   pullSecret: {name: pull-secret}
+  capabilities: {disabled: [ImageRegistry]}
   platform:
     type: Azure
     azure:
       tenantID: 7e4a0000-0000-4000-8000-000000000001
       azureAuthenticationConfig:
         azureAuthenticationConfigType: ManagedIdentities
         managedIdentities:
           controlPlane:
             ingress: {credentialsSecretName: prod-ingress, objectEncoding: utf-8}
"#,
    ),
};

pub static INVALID_FIELD: Rule = Rule {
    id: "cluster/invalid-field",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "A value of the cluster has a form that HyperShift or Azure cannot use.",
    help: "The CRD takes any string for the tenant, the subscription, the network IDs, the data-plane client IDs and \
        the probe annotations. The fault shows only when a component reads the value, and most of them cannot be \
        changed by then.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
-      vnetID: prod-vnet
+      vnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/prod-vnet
"#,
    ),
};

pub static MISSPELT_FIELD: Rule = Rule {
    id: "cluster/misspelt-field",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "A key is a near miss of a known key that is absent, or comes from a draft that never shipped.",
    help: "The API server drops an unknown key unless the client asks for strict validation. `resourceGroupName` for \
        `resourceGroup` thus gives a cluster in the group `default`, for good. The drafts' names are `msiClientIDs`, \
        `controlPlaneManagedIdentities` and `selfManagedKMS`.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
-      resourceGroupName: prod
+      resourceGroup: prod
"#,
    ),
};

pub static NAMESPACE: Rule = Rule {
    id: "cluster/namespace",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "The control-plane namespace is not a valid name, or two clusters share it.",
    help: "HyperShift runs a control plane in `<namespace>-<name>`, with dots as hyphens. That must be a DNS label of \
        at most 63 characters, and `a-b/c` collides with `a/b-c`. Rename one cluster.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: east, namespace: team-a}
 spec: {platform: {type: Azure}}
 ---
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
-metadata: {name: a-east, namespace: team}
+metadata: {name: b-east, namespace: team}
 spec: {platform: {type: Azure}}
"#,
    ),
};

pub static UNSUPPORTED_CLOUD: Rule = Rule {
    id: "cluster/unsupported-cloud",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "Managed identities are used in a cloud where HyperShift cannot set up CAPZ.",
    help: "The CRD admits the German, Bleu and Stack clouds, but with managed identities HyperShift knows only the \
        public, US Government and China clouds. No node would ever be created.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
       cloud: AzureBleuCloud
       azureAuthenticationConfig:
-        azureAuthenticationConfigType: ManagedIdentities
+        azureAuthenticationConfigType: WorkloadIdentities
"#,
    ),
};

pub static KMS_MODE: Rule = Rule {
    id: "kms/mode",
    family: Family::Kms,
    severity: Severity::Error,
    summary: "The KMS credentials belong to the other identity mode.",
    help: "Managed identities go with `kms`, and workload identities with `workloadIdentity`. The API server accepts \
        the other pairing and then forbids the switch, while kube-apiserver never starts.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
       azureAuthenticationConfig: {azureAuthenticationConfigType: WorkloadIdentities}
   secretEncryption:
     kms:
       azure:
-        kms: {credentialsSecretName: prod-kms, objectEncoding: utf-8}
+        workloadIdentity: {clientID: c11e0000-0000-4000-8000-000000000009}
"#,
    ),
};

pub static STRANDED_KEY: Rule = Rule {
    id: "kms/stranded-key",
    family: Family::Kms,
    severity: Severity::Error,
    summary: "A change of keys is none of the safe steps, so data in etcd may become unreadable.",
    help: "Data stays encrypted with the key that wrote it until it is written again. From 4.23 the operator keeps an \
        old key by itself, and `activeKey` may simply change. Before that, or with kube-apiserver in the input, rotate \
        in stages: add the new key as `backupKey`, exchange the two, write the data again, and retire the old key in \
        the annotation `hcp-identity.io/retired-keys`. The finding names the next safe step. It is also an error to \
        change keys that cannot be compared, such as a placeholder or an encrypted Secret.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.22.3-multi"}
  platform: {type: Azure}
  secretEncryption:
    kms:
      azure:
        activeKey: {keyVaultName: prod-etcd, keyName: etcd, keyVersion: v1}
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   release: {image: "quay.io/openshift-release-dev/ocp-release:4.22.3-multi"}
   platform: {type: Azure}
   secretEncryption:
     kms:
       azure:
-        activeKey: {keyVaultName: prod-etcd, keyName: etcd, keyVersion: v2}
+        activeKey: {keyVaultName: prod-etcd, keyName: etcd, keyVersion: v1}
+        backupKey: {keyVaultName: prod-etcd, keyName: etcd, keyVersion: v2}
"#,
    ),
};

pub static PLACEHOLDER: Rule = Rule {
    id: "cluster/sealed-placeholder",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "A `${VAR}` would be sealed inside base64 or hashed into a name, where nothing replaces it.",
    help: "Flux substitutes after the build, and only in plain text. Write the value out, or substitute before the \
        function runs.",
    example: None,
};

pub static ISSUER: Rule = Rule {
    id: "federation/issuer-unreachable",
    family: Family::Federation,
    severity: Severity::Error,
    summary: "The cluster's token issuer is one that Azure can never trust.",
    help: "Azure fetches the issuer's keys over https. `issuerURL` defaults to a cluster-local address and is \
        immutable, so a cluster created without it has to be rebuilt.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure: {azureAuthenticationConfig: {azureAuthenticationConfigType: WorkloadIdentities}}
-  issuerURL: https://kubernetes.default.svc
+  issuerURL: https://oidc.example.com/prod
"#,
    ),
};

pub static AZURE_NAME: Rule = Rule {
    id: "aso/name",
    family: Family::Aso,
    severity: Severity::Error,
    summary: "Azure would refuse the name of an identity or a federated credential.",
    help: "Such names hold only letters, digits, hyphens and underscores. The name in Azure defaults to the object's, \
        where Kubernetes also allows dots, and the CRD does not check an identity's.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: app.prod, namespace: azure}
 spec:
+  azureName: app-prod
   location: eastus2
   owner: {name: identities}
"#,
    ),
};
