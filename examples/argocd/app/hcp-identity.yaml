apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  images:
    tokenMinter: registry.example.com/ocp/hypershift:4.23
---
apiVersion: hcp-identity.io/v1
kind: AzureIdentityCheck
metadata:
  name: check
  annotations:
    config.kubernetes.io/local-config: "true"
