apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  images:
    tokenMinter: registry.example.com/ocp/hypershift:4.23
    kmsProvider: registry.example.com/ocp/azure-kms-encryption-provider:4.23
