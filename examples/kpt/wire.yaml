apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  images:
    tokenMinter: registry.example.com/ocp/hypershift:4.23
