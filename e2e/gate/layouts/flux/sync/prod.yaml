apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: prod
  namespace: flux-system
spec:
  path: ./prod
  targetNamespace: prod
  sourceRef:
    kind: GitRepository
    name: flux-system
  patches:
  - target:
      kind: HostedCluster
    patch: |
      - op: replace
        path: /spec/secretEncryption/kms/azure/activeKey/keyVersion
        value: ${KEY:=default1}
  postBuild:
    substitute:
      KEY: prod1
      OTHER: other
