apiVersion: hcp-identity.io/v1
kind: CAPZIdentityConfig
metadata:
  name: tenants
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  identities:
  - name: shop
    namespace: capz-system
    type: WorkloadIdentity
    clientID: c11e0000-0000-4000-8000-000000000021
    tenantID: 7e4a0000-0000-4000-8000-000000000001
    clusterSelector: {matchLabels: {tenant: shop}}
  - name: research
    namespace: capz-system
    type: UserAssignedMSI
    clientID: c11e0000-0000-4000-8000-000000000022
    tenantID: 7e4a0000-0000-4000-8000-000000000001
    clusterSelector: {namespace: research}
