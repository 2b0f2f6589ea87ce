# With no function annotation, kustomize looks for a legacy plugin named after the kind.
apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
spec:
  keyVaultUserClientID: c11e0000-0000-4000-8000-000000000099
