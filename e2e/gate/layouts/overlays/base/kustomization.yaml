resources:
- cluster.yaml
