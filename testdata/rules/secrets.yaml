a secret that has a dollar in it:
  sound: [account, pod]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_SECRET, value: a$bc}],"}
  finds: [error secrets/literal-env plain text]
a secret that is yet to be filled in:
  sound: [account, pod]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_SECRET, value: REPLACE_ME}, {name: ARM_CLIENT_SECRET, value: __secret__}, {name: AZURE_PASSWORD, value: $PASSWORD}, {name: AAD_CLIENT_SECRET, value: your-client-secret}],"}
an admin kubeconfig in a ConfigMap:
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 'users: [{user: {token: e30.eyJzdWIiOiJzeXN0ZW06YWRtaW4ifQ.unsigned}}]'}}"
  finds: [error secrets/admin-kubeconfig owns the cluster]
the same as binary data:
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, binaryData: {a: dXNlcnM6IFt7dXNlcjoge3Rva2VuOiBlMzAuZXlKemRXSWlPaUp6ZVhOMFpXMDZZV1J0YVc0aWZRLnVuc2lnbmVkfX1d}}"
  finds: [error secrets/admin-kubeconfig owns the cluster]
the same gzipped in a data URL, after one that is damaged:
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 'data:;base64,! data:;base64,H4sIAAAAAAACAystTi0qtlKIri4FMqwUqkvys1PzrBRSjQ30Uiu9qlLCPTP9M72qUiP8DKLCDcwiw4NKEsNNMtMC9UrzijPT81JTamtjATCZqQhFAAAA'}}"
  finds: [error secrets/admin-kubeconfig owns the cluster]

# secrets/literal-env and secrets/plain-key
secrets that look like placeholders in part:
  sound: [account, pod]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_SECRET, value: 'a8Q~xxxUp9k'}, {name: ARM_CLIENT_SECRET, value: $ecret9Pw}],"}
  finds: [error secrets/literal-env AZURE_CLIENT_SECRET, error secrets/literal-env ARM_CLIENT_SECRET]
a private signing key:
  sound: [cluster]
  add: |
    {apiVersion: v1, kind: Secret, metadata: {name: demo-signing-key, namespace: clusters},
     stringData: {key: "-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----"}}
  finds: [warning secrets/plain-key private signing key]
a signing key that SOPS has encrypted:
  sound: [cluster]
  add: "{apiVersion: v1, kind: Secret, metadata: {name: demo-signing-key, namespace: clusters}, data: {key: 'ENC[AES256_GCM,data:AAAA]'}}"
a binary aescbc key, in a Secret without a namespace:
  sound: [cluster]
  edit: &aescbc
    ? "type: kms\n    kms:\n      provider: Azure\n      azure:\n        activeKey: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}\n        workloadIdentity: {clientID: c11e0000-0000-4000-8000-000000000009}"
    : "type: aescbc\n    aescbc: {activeKey: {name: etcd}}"
  add: "{apiVersion: v1, kind: Secret, metadata: {name: etcd}, data: {key: //79/Pv6+fj39vX08/Lx8A==}}"
  finds: [warning secrets/plain-key aescbc key]
an aescbc key that is yet to be filled in:
  sound: [cluster]
  edit: *aescbc
  add: "{apiVersion: v1, kind: Secret, metadata: {name: etcd, namespace: clusters}, stringData: {key: '${ETCD_KEY}'}}"
