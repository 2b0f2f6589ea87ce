apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/function: |
      container: {image: "registry.example.com/hcp-identity:0.2.0"}
spec:
  keyVaultUserClientID: c11e0000-0000-4000-8000-000000000099
