# Flux has no sync waves. Both Kustomizations apply the folder that `hcp-identity render --output-dir` wrote, and each
# drops what is the other's. The cluster waits until every role assignment is Ready.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: aro-identities
  namespace: flux-system
spec:
  interval: 10m
  sourceRef: {kind: OCIRepository, name: aro}
  path: ./
  prune: true
  wait: true
  patches:
  - target: {annotationSelector: hcp-identity.io/stage=cluster}
    patch: "{$patch: delete, apiVersion: any/v1, kind: Any, metadata: {name: any}}"
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: aro-clusters
  namespace: flux-system
spec:
  interval: 10m
  sourceRef: {kind: OCIRepository, name: aro}
  path: ./
  prune: true
  dependsOn:
  - name: aro-identities
  patches:
  - target: {annotationSelector: hcp-identity.io/stage!=cluster}
    patch: "{$patch: delete, apiVersion: any/v1, kind: Any, metadata: {name: any}}"
