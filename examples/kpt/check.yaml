apiVersion: hcp-identity.io/v1
kind: AzureIdentityCheck
metadata:
  name: check
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  denyWarnings: true
