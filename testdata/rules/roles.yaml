# roles/principal
a client ID for a principal:
  sound: [class, role]
  edit: {"principalIdFromConfig: {name: shop-ids, key: principal}": "principalId: c11e0000-0000-4000-8000-000000000001"}
  finds: [error roles/principal is a client ID]
an account's client ID for a principal:
  sound: [account, role]
  edit: {"principalIdFromConfig: {name: shop-ids, key: principal}": "principalId: c11e0000-0000-4000-8000-000000000001"}
  finds: [error roles/principal is a client ID]
a name for a principal:
  sound: [role]
  edit: {"principalIdFromConfig: {name: shop-ids, key: principal}": "principalId: shop-identity"}
  finds: [error roles/principal no GUID]
a key that is not exported:
  sound: [identity, role]
  edit: {"Config: {name: shop-ids, key: principal}": "Config: {name: shop-ids, key: principalId}"}
  finds: [error roles/principal exports this key]
a ConfigMap's key that holds a client ID:
  sound: [class, role]
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-ids, namespace: store}, data: {principal: c11e0000-0000-4000-8000-000000000001}}"
  finds: [error roles/principal holds a client ID]
a key that is called clientId:
  sound: [role]
  edit: {"key: principal": "key: clientId"}
  finds: [warning roles/principal by its name]
an expression that makes several keys:
  sound: [identity, role]
  edit: {"    configMaps:\n      clientId: {name: shop-ids, key: client}\n      principalId: {name: shop-ids, key: principal}": "    configMapExpressions: [{name: shop-ids, value: '{\"principal\": self.status.principalId}'}]"}
an identity taken for a user:
  sound: [identity, role]
  edit: {ServicePrincipal: User}
  finds: [error roles/principal managed identity]
an unknown type of principal:
  sound: [role]
  edit: {ServicePrincipal: MSI}
  finds: [error roles/principal no such type]
a CAPZ identity's client ID for a principal:
  sound: [capz, role]
  edit: {"principalIdFromConfig: {name: shop-ids, key: principal}": "principalId: c11e0000-0000-4000-8000-000000000001"}
  finds: [error roles/principal is a client ID]
a group that the input does not show:
  sound: [role]
  edit: {ServicePrincipal: Group}

# roles/definition-id
a GUID without its path:
  sound: [role]
  edit: {"wellKnownName: Key Vault Secrets User": "armId: 4633458b-17de-408a-b874-0445c86b69e6"}
  finds: [error roles/definition-id not a role definition]
a GUID for a name:
  sound: [role]
  edit: {"Key Vault Secrets User": 4633458b-17de-408a-b874-0445c86b69e6}
  finds: [error roles/definition-id takes a name]
a role's ID from a manual:
  sound: [role]
  edit: {"wellKnownName: Key Vault Secrets User": "armId: /providers/Microsoft.Authorization/roleDefinitions/ROLE_ID"}
  finds: [info package/placeholder a placeholder]

# roles/assignment-name and roles/changed-assignment
a default GUID under a resource ID:
  sound: [role]
  edit: {"  azureName: a5510000-0000-4000-8000-000000000001\n": ""}
  finds: [warning roles/assignment-name equal name]
a random GUID:
  sound: [role]
  edit: {"azureName: a5510000-0000-4000-8000-000000000001": "operatorSpec: {namingConvention: random}"}
one GUID twice:
  sound: [role]
  add: "{apiVersion: authorization.azure.com/v1api20220401, kind: RoleAssignment, metadata: {name: a5510000-0000-4000-8000-000000000001}, spec: {owner: {armId: /subscriptions/s}, principalIdFromConfig: {name: a, key: b}, roleDefinitionReference: {wellKnownName: Reader}}}"
  finds: [error roles/assignment-name same GUID]
one default GUID for two scopes:
  sound: [role]
  edit: {"  azureName: a5510000-0000-4000-8000-000000000001\n": ""}
  add: "{apiVersion: authorization.azure.com/v1api20220401, kind: RoleAssignment, metadata: {name: shop-secrets, namespace: store}, spec: {owner: {armId: /subscriptions/s}, principalIdFromConfig: {name: a, key: b}, roleDefinitionReference: {wellKnownName: Reader}}}"
  finds: [warning roles/assignment-name equal name, error roles/assignment-name different scope]
a new GUID for an old grant:
  sound: [role]
  after: true
  edit: {"name: shop-secrets": "name: renamed", "a5510000": "b6620000"}
  finds: [error roles/changed-assignment under another GUID]
a grant that moves to another namespace:
  sound: [role]
  after: true
  edit: {"namespace: store": "namespace: azure"}
a role by its GUID instead of its name:
  sound: [role]
  after: true
  edit: {"wellKnownName: Key Vault Secrets User": "armId: /providers/Microsoft.Authorization/roleDefinitions/4633458b-17de-408a-b874-0445c86b69e6"}
a role that is not known by name, by its GUID instead:
  sound: [role]
  before: {Key Vault Secrets User: Monitoring Reader}
  edit: {"wellKnownName: Key Vault Secrets User": "armId: /providers/Microsoft.Authorization/roleDefinitions/43d0d8ad-25c7-4714-9337-8ba259a9fe05"}
  finds: [warning roles/changed-assignment same GUID]
another role under a default GUID:
  sound: [role]
  before: &default-guid {"azureName: a5510000-0000-4000-8000-000000000001": "operatorSpec: {namingConvention: random}"}
  edit: {<<: *default-guid, Key Vault Secrets User: Reader}
  finds: [error roles/changed-assignment same GUID]
a principal that is yet to be filled in:
  sound: [role]
  before: &open {"principalIdFromConfig: {name: shop-ids, key: principal}": "principalId: ${PRINCIPAL}"}
  edit: {<<: *open, Key Vault Secrets User: Reader}
  finds: [info package/placeholder a placeholder]
an assignment that loses its role:
  sound: [role]
  after: true
  edit: {"{wellKnownName: Key Vault Secrets User}": "{}"}
  finds: [error aso/spec no role]

# roles/missing-assignment
a role on the cluster's group alone:
  sound: [cluster, ingress]
  edit: {"000000000002}\n  principalId": "000000000002/resourceGroups/demo}\n  principalId"}
  finds: [error roles/missing-assignment `demo-network`]
a role that may only read:
  sound: [cluster, ingress]
  edit: {Contributor: Reader}
  finds: [error roles/missing-assignment `demo`, error roles/missing-assignment `demo-network`]
a custom role:
  sound: [cluster, ingress]
  edit: {Contributor: Router}
a role for a principal that the input does not show:
  sound: [cluster, ingress]
  edit: {'"9a1c': '"8b2d'}
  finds: [warning roles/missing-assignment `demo`, warning roles/missing-assignment `demo-network`]
a resource group's object as the scope:
  sound: [cluster, ingress]
  edit: {"{armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002}": "{name: main, group: resources.azure.com, kind: ResourceGroup}"}
  add: "{apiVersion: resources.azure.com/v1api20200601, kind: ResourceGroup, metadata: {name: main, namespace: azure}, spec: {location: a, azureName: demo}}"
  finds: [error roles/missing-assignment `demo-network`]
Contributor for KMS:
  sound: [cluster, ingress]
  edit: &kms {"{clientId: c11e0000-0000-4000-8000-000000000005": "{clientId: c11e0000-0000-4000-8000-000000000009", "openshift-ingress-operator:ingress-operator": "kube-system:kms-provider"}
  finds: [error roles/missing-assignment `demo-etcd`]
Crypto User on another vault:
  sound: [cluster, ingress]
  edit: {<<: *kms, Contributor: Key Vault Crypto User, "000000000002}\n  principalId": "000000000002/resourceGroups/a/providers/Microsoft.KeyVault/vaults/other}\n  principalId"}
  finds: [error roles/missing-assignment `demo-etcd`]
Crypto User on the key:
  sound: [cluster, ingress]
  edit: {<<: *kms, Contributor: Key Vault Crypto User, "000000000002}\n  principalId": "000000000002/resourceGroups/a/providers/Microsoft.KeyVault/vaults/demo-etcd/keys/etcd}\n  principalId"}
grants that are left to someone else:
  sound: [cluster, ingress]
  edit: {Contributor: Reader}
  add: "{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: iam}, spec: {identityResourceGroup: identities, dnsZoneResourceGroup: dns, keyVaultResourceGroup: keys, existing: {ingress: {identity: true, credentials: true, grants: true}}}}"
an identity that only its credential ties to the cluster:
  sound: [cluster, ingress]
  edit: {<<: &untied {"{clientId: c11e0000-0000-4000-8000-000000000005, ": "{"}, Contributor: Reader}
  finds: [warning roles/missing-assignment `demo`, warning roles/missing-assignment `demo-network`]
such an identity for an account of no component:
  sound: [cluster, ingress]
  edit: {<<: *untied, Contributor: Reader, "openshift-ingress-operator:ingress-operator": "a:b"}
such an identity whose issuer comes from a ConfigMap:
  sound: [cluster, ingress]
  edit: {<<: *untied, Contributor: Reader, 'issuer: "https://oidc.example.com/demo"': "issuerFromConfig: {name: a, key: b}"}
such an identity whose subject comes from a ConfigMap:
  sound: [cluster, ingress]
  edit: {<<: *untied, Contributor: Reader, "subject: system:serviceaccount:openshift-ingress-operator:ingress-operator": "subjectFromConfig: {name: a, key: b}"}
a credential for an identity that is kept elsewhere:
  sound: [cluster, ingress]
  edit: {"kind: UserAssignedIdentity": "kind: Unused"}
such an identity for an issuer of no cluster:
  sound: [cluster, ingress]
  edit: {<<: *untied, Contributor: Reader, '/demo"': '/old"'}
  finds: [warning federation/issuer-mismatch kept elsewhere]

# roles/vault-access
a role that manages the vault:
  sound: [class, identity, role]
  edit: {Key Vault Secrets User: Contributor}
  finds: [warning roles/vault-access reads no secrets]
a role that manages a vault's object:
  sound: [class, identity, role]
  edit: {Key Vault Secrets User: Reader, "owner: {armId:": "owner: {name: kv-shop, group: keyvault.azure.com, kind: Vault}\n  description: ", "vaults/kv-shop}": vaults}
  finds: [warning roles/vault-access reads no secrets]
a role that manages the vault, beside one that reads secrets anywhere:
  sound: [class, identity, role]
  edit: {Key Vault Secrets User: Contributor}
  add: "{apiVersion: authorization.azure.com/v1api20220401, kind: RoleAssignment, metadata: {name: a5510000-0000-4000-8000-000000000002}, spec: {owner: {armId: /subscriptions/s}, principalId: 9a1c0000-0000-4000-8000-000000000001, roleDefinitionReference: {wellKnownName: Key Vault Secrets User}}}"
a role that manages a vault's object of another name:
  sound: [class, identity, role]
  edit: {Key Vault Secrets User: Reader, "owner: {armId:": "owner: {name: vault, group: keyvault.azure.com, kind: Vault}\n  description: ", "vaults/kv-shop}": vaults}
  add: "{apiVersion: keyvault.azure.com/v1api20230701, kind: Vault, metadata: {name: vault, namespace: store}, spec: {azureName: kv-shop}}"
  finds: [warning roles/vault-access reads no secrets]
a role that manages the resource group:
  sound: [class, identity, role]
  edit: {Key Vault Secrets User: Reader, "owner: {armId:": "owner: {name: identities, group: resources.azure.com, kind: ResourceGroup}\n  description: ", "vaults/kv-shop}": vaults}
a role at a scope that is no ID:
  sound: [class, identity, role]
  edit: {Key Vault Secrets User: Reader, "armId: /subscriptions": "armId: subscriptions"}
  finds: [error aso/owner not the ID of a resource]
