apiVersion: hcp-identity.io/v1
kind: AzureIdentityCheck
metadata:
  name: check
  annotations:
    config.kubernetes.io/function: |
      exec: {path: hcp-identity}
spec:
  denyWarnings: true
