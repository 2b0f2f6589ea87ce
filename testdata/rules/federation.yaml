a component's Azure side:
  sound: [cluster, ingress]

# federation/issuer-url
an issuer without TLS:
  sound: [credential]
  edit: {"https:": "http:"}
  finds: [error federation/issuer-url not an https URL]
the discovery document:
  sound: [credential]
  edit: {com/blue: com/blue/.well-known/openid-configuration}
  finds: [error federation/issuer-url discovery document]
an issuer inside the cluster:
  sound: [credential]
  edit: {oidc.example.com/blue: kubernetes.default.svc.cluster.local}
  finds: [error federation/issuer-url inside the cluster]
an API server:
  sound: [credential]
  edit: {oidc.example.com/blue: shop.hcp.eastus2.azmk8s.io}
  finds: [error federation/issuer-url API server]
an AKS issuer with two slashes:
  sound: [credential]
  edit: {oidc.example.com/blue: eastus2.oic.prod-aks.azure.com/a/b//}
  finds: [error federation/issuer-url one slash]
GitHub's issuer with a slash:
  sound: [credential]
  edit: {oidc.example.com/blue: token.actions.githubusercontent.com/}
  finds: [error federation/issuer-url no slash]
an issuer without a host:
  sound: [credential]
  edit: {"https://": "https:"}
  finds: [error federation/issuer-url not an https URL]

# federation/audience
two audiences:
  sound: [credential]
  edit: {'Exchange"]': 'Exchange", openshift]'}
  finds: [error federation/audience exactly one]
an audience in small letters:
  sound: [account, pod, credential]
  edit: {AzureADTokenExchange: azureadtokenexchange}
  finds: [error federation/audience did you mean]
an audience without its scheme:
  sound: [credential]
  edit: {"api://": ""}
  finds: [error federation/audience did you mean]

# federation/subject
a subject in capitals:
  sound: [credential]
  edit: {serviceaccount: serviceAccount}
  finds: [error federation/subject lower case]
a subject without its name:
  sound: [credential]
  edit: {"store:shop": store}
  finds: [error federation/subject no token has]
a subject with a misspelt start:
  sound: [credential]
  edit: {"system:serviceaccount": "system:service-account"}
  finds: [error federation/subject no token has]
a subject without its start, for a cluster's issuer:
  sound: [credential]
  edit: {"system:serviceaccount:": "", oidc.example.com/blue: eastus2.oic.prod-aks.azure.com/a/b/}
  finds: [error federation/subject no token has]
a subject of another kind of issuer:
  sound: [credential]
  edit: {"system:serviceaccount:store:shop": "repo:Shop/Web:ref:refs/heads/main"}
a component's misspelt subject:
  sound: [cluster, ingress]
  edit: {":ingress-operator\n": ":ingress\n"}
  finds: [error federation/subject spec.subject]
a component without any credential in the input:
  sound: [cluster, ingress]
  edit: {"kind: FederatedIdentityCredential": "kind: Unused"}
  finds: [warning federation/subject no federated credential]
a component's subject from a ConfigMap:
  sound: [cluster, ingress]
  edit: {"subject: system:serviceaccount:openshift-ingress-operator:ingress-operator": "subjectFromConfig: {name: a, key: b}"}
a component that does not run:
  sound: [cluster, ingress]
  edit: {":ingress-operator\n": ":ingress\n", "  services:": "  capabilities: {disabled: [Ingress, Console]}\n  services:"}
an adopted identity of a component, beside the credentials of others:
  sound: [cluster, ingress]
  edit: {"{name: router, ": "{name: router, annotations: {serviceoperator.azure.com/reconcile-policy: skip}, ", "owner: {name: router}": "owner: {name: other}", "openshift-ingress-operator:ingress-operator": "a:b"}
  finds: [warning federation/subject no federated credential]

# federation/issuer-mismatch
a component's issuer in capitals:
  sound: [cluster, ingress]
  edit: {'/demo"': '/Demo"'}
  finds: [error federation/issuer-mismatch slash or letter case]
a component's stale issuer:
  sound: [cluster, ingress]
  edit: {'/demo"': '/old"'}
  finds: [error federation/issuer-mismatch this identity serves]
an issuer of no cluster in the input:
  sound: [cluster, ingress]
  edit: {'/demo"': '/old"', "{clientId: c11e": "{clientId: d22e"}
  finds: [warning federation/issuer-mismatch kept elsewhere]
a component's issuer from a ConfigMap:
  sound: [cluster, ingress]
  edit: {'issuer: "https://oidc.example.com/demo"': "issuerFromConfig: {name: a, key: b}", "{clientId: c11e": "{clientId: d22e"}

# federation/duplicate-credential and federation/credential-limit
two credentials of one name:
  sound: [credential]
  add: "{apiVersion: managedidentity.azure.com/v1api20230131, kind: FederatedIdentityCredential, metadata: {name: other, namespace: store}, spec: {azureName: Shop-Blue, owner: {name: shop-id}, audiences: [a], issuer: 'https://b.example.com', subject: b}}"
  finds: [error federation/duplicate-credential same name in Azure, info federation/parallel-writes at once]
one credential under an identity and under its adopter:
  sound: [identity, credential]
  add: |
    {apiVersion: managedidentity.azure.com/v1api20230131, kind: UserAssignedIdentity, metadata: {name: adopted, namespace: till, annotations: {serviceoperator.azure.com/reconcile-policy: skip}}, spec: {azureName: shop-id, location: eastus2, owner: {armId: /subscriptions/s/resourceGroups/rg-identities}}}
    ---
    {apiVersion: managedidentity.azure.com/v1api20230131, kind: FederatedIdentityCredential, metadata: {name: other, namespace: till}, spec: {owner: {name: adopted}, audiences: [a], issuer: 'https://oidc.example.com/blue', subject: 'system:serviceaccount:store:shop'}}
  finds: [error federation/duplicate-credential same issuer and subject, info federation/parallel-writes at once]
one credential under an identity's name and under its ID:
  sound: [identity, credential]
  add: "{apiVersion: managedidentity.azure.com/v1api20230131, kind: FederatedIdentityCredential, metadata: {name: other, namespace: till}, spec: {owner: {armId: /subscriptions/s/resourceGroups/RG-identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/shop-id}, audiences: [a], issuer: 'https://oidc.example.com/blue', subject: 'system:serviceaccount:store:shop'}}"
  finds: [error federation/duplicate-credential same issuer and subject, info federation/parallel-writes at once]
one credential under namesakes in two resource groups:
  sound: [identity, credential]
  add: "{apiVersion: managedidentity.azure.com/v1api20230131, kind: FederatedIdentityCredential, metadata: {name: other, namespace: till}, spec: {owner: {armId: /subscriptions/s/resourceGroups/other/providers/Microsoft.ManagedIdentity/userAssignedIdentities/shop-id}, audiences: [a], issuer: 'https://oidc.example.com/blue', subject: 'system:serviceaccount:store:shop'}}"
one credential under two IDs of one identity:
  sound: [identity, credential]
  edit: {"owner: {name: identities}": "owner: {armId: /subscriptions/s/resourceGroups/rg-identities}"}
  add: "{apiVersion: managedidentity.azure.com/v1api20230131, kind: FederatedIdentityCredential, metadata: {name: other, namespace: till}, spec: {owner: {armId: /subscriptions/S/resourceGroups/rg-identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/shop-id}, audiences: [a], issuer: 'https://oidc.example.com/blue', subject: 'system:serviceaccount:store:shop'}}"
  finds: [error federation/duplicate-credential same issuer and subject, info federation/parallel-writes at once]
a known issuer with a final dot:
  sound: [credential]
  edit: {oidc.example.com/blue: token.actions.githubusercontent.com.}
  finds: [error federation/issuer-url ends in no dot]
a local issuer with a final dot:
  sound: [cluster]
  edit: {oidc.example.com/demo: kubernetes.default.svc.}
  finds: [error federation/issuer-unreachable is local]
