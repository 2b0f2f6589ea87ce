apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: additions, namespace: flux-system}
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps/overlay
  components: [../paused]
  images:
  - {name: registry.example.com/web, newName: mirror.example.com/web, newTag: "2"}
  commonMetadata:
    labels: {tier: gold}
    annotations: {owner: platform}
