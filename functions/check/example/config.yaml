apiVersion: hcp-identity.io/v1
kind: AzureIdentityCheck
metadata:
  name: strict
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  denyWarnings: true
  rules:
    cluster/unknown-field: info
