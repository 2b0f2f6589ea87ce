placeholders of every form are one note:
  sound: [account, class, credential, role]
  edit:
    "client-id: c11e0000-0000-4000-8000-000000000001": "client-id: <client ID>"
    "kv-shop\n": "KEYVAULT_NAME\n"
    "tenantID: 7e4a0000-0000-4000-8000-000000000001": "tenantID: '{{ .Values.tenant }}'"
    "clientID: c11e0000-0000-4000-8000-000000000001": "clientID: __clientId__"
    "https://oidc.example.com/blue": "${ISSUER}"
    a5510000-0000-4000-8000-000000000001: REPLACE_ME
  finds: [info package/placeholder the first of 6]
a placeholder does not hide a misspelt key:
  sound: [account]
  edit: {"client-id: c11e0000-0000-4000-8000-000000000001": "client_id: '${ID}'"}
  finds: [warning workload/annotation did you mean]
an object can silence the note:
  sound: [class]
  edit: {kv-shop: YOUR_VAULT, "clientID: c11e0000-0000-4000-8000-000000000001": "clientID: ${ID}", "{name: shop-vault,": "{name: shop-vault, annotations: {hcp-identity.io/ignore: package/placeholder},"}
a chart's class with its default values:
  sound: [class, reader]
  edit: {kv-shop: "''", 7e4a0000-0000-4000-8000-000000000001: "''", c11e0000-0000-4000-8000-000000000001: "''", "objectName: db-password\n": "objectName: ''\n"}
  finds: [info package/placeholder the first of 3]

# package/partial-object
a cluster that lacks most of what its CRD requires:
  add: "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: a, namespace: b}, spec: {platform: {type: Azure}}}"
  finds: [info package/partial-object `spec.pullSecret`]
a patch that says that it is one:
  add: "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: a, namespace: b}, $patch: merge, spec: {platform: {type: Azure}}}"
a field that an unbuilt kustomization may patch in:
  sound: [cluster]
  edit: {"  pullSecret: {name: pull-secret}\n": ""}
  files:
    kustomization.yaml: "{resources: [now.yaml], patches: [{target: {kind: HostedCluster}, patch: '[{op: add, path: /metadata/labels, value: {}}]'}]}"
  finds: [error build/skipped --no-build, warning api/required unless a kustomization's patch]

# package/unreadable-file is in tests/integration/environments.rs, since it needs a folder.
