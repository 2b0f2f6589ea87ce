apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replacements:
- source:
    kind: ConfigMap
    fieldPath: data.VERSION
  targets:
  - select:
      kind: HostedCluster
    fieldPaths:
    - spec.secretEncryption.kms.azure.activeKey.keyVersion
