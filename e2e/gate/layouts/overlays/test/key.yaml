- op: replace
  path: /spec/secretEncryption/kms/azure/activeKey/keyVersion
  value: test1
- op: replace
  path: /spec/infraID
  value: test
