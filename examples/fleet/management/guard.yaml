apiVersion: hcp-identity.io/v1
kind: AzureClusterGuard
metadata:
  name: guard
  annotations:
    config.kubernetes.io/local-config: "true"
