nameSuffix: -test
resources:
- ../base
patches:
- path: key.yaml
  target:
    kind: HostedCluster
    name: demo
