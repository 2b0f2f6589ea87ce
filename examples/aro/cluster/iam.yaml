apiVersion: hcp-identity.io/v1
kind: AzureIAMConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/function: "exec: {path: hcp-identity}"
spec:
  identityResourceGroup: identities
