# aso/owner
a credential owned by a resource group:
  sound: [credential]
  edit: {"{name: shop-id}": "{armId: /subscriptions/s/resourceGroups/g}"}
  finds: [error aso/owner can own a FederatedIdentityCredential]
an identity owned by a subscription:
  sound: [identity]
  edit: {"owner: {name: identities}": "owner: {armId: /subscriptions/s}"}
  finds: [error aso/owner can own a UserAssignedIdentity]
a scope without its first slash:
  sound: [role]
  edit: {"armId: /": "armId: "}
  finds: [error aso/owner can own a RoleAssignment]
a scope whose group has a version:
  sound: [identity]
  add: "{apiVersion: authorization.azure.com/v1api20220401, kind: RoleAssignment, metadata: {name: a, namespace: store}, spec: {owner: {name: identities, kind: ResourceGroup, group: resources.azure.com/v1api20200601}, principalIdFromConfig: {name: shop-ids, key: principal}, roleDefinitionReference: {wellKnownName: Reader}}}"
  finds: [error aso/owner use `resources.azure.com`]
a scope with Azure's name for its group:
  add: "{apiVersion: authorization.azure.com/v1api20220401, kind: RoleAssignment, metadata: {name: a}, spec: {owner: {name: kv, kind: Vault, group: Microsoft.KeyVault}, principalIdFromConfig: {name: a, key: b}, roleDefinitionReference: {wellKnownName: Reader}}}"
  finds: [error aso/owner up to the slash]
an owner in another namespace:
  sound: [identity, credential]
  edit: {"shop-blue, namespace: store": "shop-blue, namespace: azure"}
  finds: [warning aso/owner same namespace]
an owner by its name in Azure:
  sound: [identity]
  edit: {"owner: {name: identities}": "owner: {name: rg-identities}"}
  finds: ["warning aso/owner its object, `identities`"]
a misspelt owner:
  sound: [identity, credential]
  edit: {"owner: {name: shop-id}": "owner: {name: shopid}"}
  finds: [warning aso/owner did you mean `shop-id`]
an owner that differs by a number:
  sound: [identity, credential]
  edit: {"owner: {name: shop-id}": "owner: {name: shop-id2}"}
an identity in a group whose name is yet to be filled in:
  sound: [identity, credential]
  edit: {rg-identities: "'${GROUP}'"}
an identity whose owner is no ID:
  sound: [identity]
  edit: {"owner: {name: identities}": "owner: {armId: rg-identities}"}
  finds: [error aso/owner /resourceGroups/GROUP]
a credential without an owner:
  sound: [identity, credential]
  edit: {"  owner: {name: shop-id}\n": ""}
  finds: [error aso/spec `owner` is missing]

# aso/from-config
a ConfigMap in another namespace:
  sound: [identity, role]
  edit: {"shop-secrets, namespace: store": "shop-secrets, namespace: azure"}
  finds: [warning aso/from-config another namespace]
a misspelt ConfigMap:
  sound: [identity, role]
  edit: {"Config: {name: shop-ids": "Config: {name: shop-idz"}
  finds: [warning aso/from-config did you mean `shop-ids`]
an export to a Secret:
  sound: [identity, role]
  edit: {"configMaps:": "secrets:"}
  finds: [warning aso/from-config to a Secret]
a key that the ConfigMap lacks:
  sound: [role]
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-ids, namespace: store}, data: {other: a}}"
  finds: [warning aso/from-config no such key]
a misspelt key of a ConfigMap:
  sound: [role]
  add: &ids "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-ids, namespace: store}, data: {principle: 9a1c0000-0000-4000-8000-000000000001}}"
  finds: [warning aso/from-config did you mean `principle`]
a key that is yet to be filled in:
  sound: [role]
  edit: {"key: principal": "key: '${KEY}'"}
  add: *ids
  finds: [info package/placeholder a placeholder]

# aso/credential
an owner in another subscription:
  sound: [role, operator]
  edit: {"subscriptions/5b5e": "subscriptions/6c6f"}
  finds: [warning aso/credential another subscription]
another subscription with its own credential:
  sound: [role, operator]
  edit: {"subscriptions/5b5e": "subscriptions/6c6f", "{name: shop-secrets,": "{name: shop-secrets, annotations: {serviceoperator.azure.com/credential-from: hub},"}
an encrypted credential:
  sound: [role, operator]
  edit: {"ID: 5b5e0000-0000-4000-8000-000000000002": "ID: ENC[AES256_GCM]"}
a credential of another namespace:
  sound: [role]
  edit: {"{name: shop-secrets,": "{name: shop-secrets, annotations: {serviceoperator.azure.com/credential-from: azure/hub},"}
  finds: [error aso/credential name alone]
a named credential without a key:
  sound: [role, operator]
  edit: {"name: aso-credential": "name: hub", AZURE_TENANT_ID: TENANT, "{name: shop-secrets,": "{name: shop-secrets, annotations: {serviceoperator.azure.com/credential-from: hub},"}
  finds: [error aso/credential no key `AZURE_TENANT_ID`]
a named credential that stands elsewhere:
  sound: [role, operator]
  edit: {"aso-credential, namespace: store": "hub, namespace: azure", "{name: shop-secrets,": "{name: shop-secrets, annotations: {serviceoperator.azure.com/credential-from: hub},"}
  finds: [warning aso/credential move the Secret]
a misspelt named credential:
  sound: [role, operator]
  edit: {"name: aso-credential": "name: hub-login", "{name: shop-secrets,": "{name: shop-secrets, annotations: {serviceoperator.azure.com/credential-from: hub-logn},"}
  finds: [warning aso/credential did you mean `hub-login`]
a credential in the plural:
  sound: [operator]
  edit: {aso-credential: aso-credentials}
  finds: [warning aso/credential call it]
an identity that does not trust the operator:
  sound: [identity, credential, operator]
  edit: {"000000000009": "000000000001"}
  finds: [warning aso/credential with its own token]
an identity that trusts the operator:
  sound: [identity, credential, operator]
  edit: {"000000000009": "000000000001", "store:shop": "aso:azureserviceoperator-default"}
an operator with a client secret:
  sound: [identity, credential, operator]
  edit: {"000000000009": "000000000001\n  AZURE_CLIENT_SECRET: ENC[AES256_GCM]"}
an encoded credential without its tenant:
  add: "{apiVersion: v1, kind: Secret, metadata: {name: aso-credential}, data: {AZURE_SUBSCRIPTION_ID: YQ==}}"
  finds: [error aso/credential no key `AZURE_TENANT_ID`]
a credential that something else fills:
  add: "{apiVersion: v1, kind: Secret, metadata: {name: aso-credential}}"
a credential whose client ID cannot be decoded:
  add: "{apiVersion: v1, kind: Secret, metadata: {name: aso-credential}, data: {AZURE_SUBSCRIPTION_ID: YQ==, AZURE_TENANT_ID: YQ==, AZURE_CLIENT_ID: '!'}}"
a scope in no subscription:
  sound: [operator, role]
  edit: {/subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/shop/providers/Microsoft.KeyVault/vaults/kv-shop: /providers/Microsoft.Management/managementGroups/all}
a scope that is no ID, beside a credential:
  sound: [operator, role]
  edit: {"armId: /subscriptions": "armId: subscriptions"}
  finds: [error aso/owner not the ID of a resource]
a credential that is named almost like the namespace's, and holds something else:
  add: "{apiVersion: v1, kind: Secret, metadata: {name: aso-credentials}, stringData: {token: a}}"

# aso/export
two values under one key:
  sound: [identity]
  edit: {"key: principal}": "key: client}"}
  finds: [error aso/export another value]
an export without a key:
  sound: [identity]
  edit: {", key: principal}": "}"}
  finds: [error aso/export requires `key`]
an exported ConfigMap that would be applied:
  sound: [identity]
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-ids, namespace: store}}"
  finds: [warning aso/export would be applied]
an exported ConfigMap that is local config:
  sound: [identity]
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-ids, namespace: store, annotations: {config.kubernetes.io/local-config: 'true'}}}"
a copy from the cluster, without its identity:
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, ownerReferences: [{apiVersion: managedidentity.azure.com/v1api20230131storage, kind: UserAssignedIdentity, name: a}]}}"
  finds: [warning aso/export would be applied]
an exported ConfigMap of an identity that iam generates:
  sound: [cluster]
  add: |
    {apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: iam}, spec: {identityResourceGroup: identities, dnsZoneResourceGroup: dns, keyVaultResourceGroup: keys, clientIDsFrom: {exported: true}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: demo-ingress-demo-x7k2p, namespace: clusters}, data: {clientId: c11e0000-0000-4000-8000-000000000005}}
  finds: [warning aso/export would be applied]

# aso/spec, aso/name, aso/reconcile-policy and aso/frozen-field
an identity without its fields:
  sound: [identity]
  edit: {"  location: eastus2\n  owner: {name: identities}\n": ""}
  finds: [error aso/spec `location` is missing, error aso/spec `owner` is missing]
a resource group without a location:
  sound: [identity]
  edit: {"location: westus3, ": ""}
  finds: [error aso/spec `location` is missing]
an owner given twice:
  sound: [role]
  edit: {"{armId:": "{name: kv, armId:"}
  finds: [error aso/spec not both]
an empty owner, and an empty role:
  sound: [role]
  edit: {"owner: {armId:": "owner: {}\n  description: ", "vaults/kv-shop}": "vaults", "{wellKnownName: Key Vault Secrets User}": "{}"}
  finds: [error aso/spec no owner, error aso/spec no role]
a scope without its kind:
  sound: [role]
  edit: {"owner: {armId:": "owner: {name: kv}\n  description: ", "vaults/kv-shop}": "vaults"}
  finds: [error aso/spec `group` and `kind`]
a reference without its key:
  sound: [role]
  edit: {", key: principal}": "}"}
  finds: [error aso/spec requires `key`]
a wildcard in an issuer:
  sound: [credential]
  edit: {com/blue: com/*}
  finds: [error aso/spec no wildcards]
values that are too long:
  sound: [credential]
  edit: {"system:serviceaccount:store:shop": LONG, "api://AzureADTokenExchange": LONG}
  finds: [error aso/spec allows `subject` 600, error aso/spec Azure allows 600]
an object's name that Azure refuses:
  sound: [credential]
  edit: {shop-blue: shop.blue}
  finds: [error aso/name Azure refuses]
a misspelt policy key:
  sound: [identity]
  edit: {"{name: shop-id,": "{name: shop-id, annotations: {serviceoperator.azure.com/reconcile_policy: skip},"}
  finds: [error aso/reconcile-policy did you mean `serviceoperator.azure.com/reconcile-policy`]
a policy as a label:
  sound: [identity]
  edit: {"{name: shop-id,": "{name: shop-id, labels: {serviceoperator.azure.com/reconcile-policy: skip},"}
  finds: [error aso/reconcile-policy make it an annotation]
an owner that changes its form:
  sound: [credential]
  after: true
  edit: {"{name: shop-id}": "{armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/a/providers/Microsoft.ManagedIdentity/userAssignedIdentities/shop-id}"}
  finds: [error aso/frozen-field was given as `name`]
a changed owner:
  sound: [credential]
  after: true
  edit: {"{name: shop-id}": "{name: till-id}"}
  finds: [error aso/frozen-field this was `shop-id`]

# Embedded objects
embedded objects are joined with the others:
  sound: [identity]
  add: |
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: AROControlPlane
    metadata: {name: aro, namespace: store}
    spec:
      resources:
      - {apiVersion: network.azure.com/v1api20201101, kind: VirtualNetwork, metadata: {name: net}}
      - apiVersion: authorization.azure.com/v1api20220401
        kind: RoleAssignment
        metadata: {name: reader}
        spec:
          owner: {name: identities, group: resources.azure.com, kind: ResourceGroup}
          principalIdFromConfig: {name: shop-ids, key: client}
          roleDefinitionReference: {wellKnownName: Reader}
  finds: ["error roles/principal spec.resources[1].spec.principalIdFromConfig.key"]
