apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  authentication: MSI
  msi:
    adapter:
      initImage: registry.example.com/adapter-init:1
      serverImage: registry.example.com/adapter-server:1
      credentialsSecret: principal
