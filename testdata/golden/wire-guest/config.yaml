apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  target: Guest
