apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: clusters
  namespace: flux-system
spec:
  interval: 1m
  url: oci://registry.example.com/platform/clusters
  ref:
    tag: main
