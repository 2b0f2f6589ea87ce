a whole chain:
  sound: [account, pod, class, reader, identity, credential, role, operator]

# workload/pod-label
no label:
  sound: [account, pod]
  edit: {'azure.workload.identity/use: "true"': "app: web"}
  finds: [warning workload/pod-label this pod gets no token]
no label, beside a pod that has it:
  sound: [account, pod]
  add: "{apiVersion: v1, kind: Pod, metadata: {name: job, namespace: store}, spec: {serviceAccount: shop, containers: [{name: a, image: a}]}}"
  finds: [info workload/pod-label this pod gets no token]
no label in a patch:
  sound: [account, pod]
  edit: {'azure.workload.identity/use: "true"': "app: web", ", image: registry.example.com/web:1": ""}
a label that is a boolean:
  sound: [account, pod]
  edit: {'"true"': "true"}
  finds: [error workload/pod-label quote it]
a label in capitals:
  sound: [account, pod]
  edit: {'"true"': '"True"'}
  finds: [warning workload/pod-label exact value]
a label that is switched off:
  sound: [account, pod]
  edit: {'"true"': '"false"'}
a label as an annotation:
  sound: [account, pod]
  edit: {"labels:": "annotations:"}
  finds: [warning workload/pod-label this is an annotation]
a label as an annotation of a pod that only mounts a class:
  sound: [reader]
  edit: {"labels: {app: reader}": 'annotations: {azure.workload.identity/use: "true"}'}
  finds: [info workload/pod-label this is an annotation, info csi/missing-class not in the input]
a label on the Deployment:
  sound: [pod]
  edit: {'azure.workload.identity/use: "true"': "app: web", "{name: web,": '{name: web, labels: {azure.workload.identity/use: "true"},'}
  finds: [warning workload/pod-label not on its pod template]
a token file that nothing mounts:
  sound: [pod]
  edit: {'azure.workload.identity/use: "true"': "app: web", "{name: main,": "{name: main, env: [{name: AZURE_FEDERATED_TOKEN_FILE, value: /var/token}],"}
  finds: [warning workload/pod-label nothing puts a token]
a token of the pod's own:
  sound: [account, pod, identity, credential]
  edit:
    'azure.workload.identity/use: "true"': "app: web"
    "{name: main,": "{name: main, env: [{name: AZURE_FEDERATED_TOKEN_FILE, value: /var/token}, {name: AZURE_CLIENT_ID, valueFrom: {configMapKeyRef: {name: shop-ids, key: client}}}],"
    "      containers:": "      volumes: [{name: t, projected: {sources: [{serviceAccountToken: {audience: api://AzureADTokenExchange}}]}}]\n      containers:"
a token file that is yet to be filled in:
  sound: [account, pod]
  edit: {'azure.workload.identity/use: "true"': "app: web", "{name: main,": "{name: main, env: [{name: AZURE_FEDERATED_TOKEN_FILE, value: '${FILE}'}],"}
a token for Azure beside one for a mesh:
  sound: [account, pod]
  edit: {'azure.workload.identity/use: "true"': "app: web", "      containers:": "      volumes: [{name: tokens, projected: {sources: [{serviceAccountToken: {audience: mesh, path: a}}, {serviceAccountToken: {audience: 'api://AzureADTokenExchange', path: b}}]}}]\n      containers:"}

# workload/annotation
a misspelt annotation:
  sound: [account, pod]
  edit: {client-id: clientId}
  finds: [warning workload/annotation did you mean `azure.workload.identity/client-id`]
a misspelt prefix on the label:
  sound: [account, pod]
  edit: {identity/use: identity.use}
  finds: [warning workload/annotation did you mean `azure.workload.identity/use`]
a key of a later webhook:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/use-identity-binding: 'true'}\n      labels:"}
the client ID as a label:
  sound: [account, pod]
  edit: {"annotations:": "labels:"}
  finds: [warning workload/annotation ignores this as a label]
the client ID on the pod:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000002}\n      labels:"}
  finds: [warning workload/annotation only from the ServiceAccount]
the client ID repeated on the pod:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001}\n      labels:"}
a pod's setting on the account:
  sound: [account]
  edit: {"annotations: {": "annotations: {azure.workload.identity/skip-containers: a, "}
  finds: [warning workload/annotation only from a pod]
a lifetime that is too short:
  sound: [account]
  edit: {"annotations: {": 'annotations: {azure.workload.identity/service-account-token-expiration: "600", '}
  finds: [error workload/annotation 3600 to 86400]
a lifetime that is a number:
  sound: [account]
  edit: {"annotations: {": "annotations: {azure.workload.identity/service-account-token-expiration: 3600, "}
  finds: [error workload/annotation quote it]
skipped containers with a comma:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/skip-containers: 'a,b'}\n      labels:"}
  finds: [warning workload/annotation semicolons]
every container skipped:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/skip-containers: main}\n      labels:"}
  finds: [warning workload/annotation every container]
the proxy on the host's network:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/inject-proxy-sidecar: 'true'}\n      labels:", "      containers:": "      hostNetwork: true\n      containers:"}
  finds: [error workload/annotation hostNetwork]
the proxy switched off, on no port:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/inject-proxy-sidecar: 'false', azure.workload.identity/proxy-sidecar-port: http}\n      labels:"}
  finds: [warning workload/annotation whatever the value, error workload/annotation not a port]
the client ID on a pod whose account is kept elsewhere:
  sound: [pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001}\n      labels:"}
  finds: [info workload/annotation only from the ServiceAccount]
a skipped sidecar and a proxy:
  sound: [account, pod]
  edit: {"      labels:": "      annotations: {azure.workload.identity/skip-containers: mesh, azure.workload.identity/inject-proxy-sidecar: 'true'}\n      labels:"}

# workload/client-id
a resource ID for a client ID:
  sound: [account]
  edit: {c11e0000-0000-4000-8000-000000000001: /subscriptions/s/resourceGroups/g/providers/Microsoft.ManagedIdentity/userAssignedIdentities/shop}
  finds: [error workload/client-id resource ID]
a principal ID for a client ID:
  sound: [account, identity]
  edit: {"client-id: c11e": "client-id: 9a1c"}
  finds: [error workload/client-id principal ID of store/shop-id]
the tenant ID for a client ID:
  sound: [account]
  edit: {"annotations: {": "annotations: {azure.workload.identity/tenant-id: c11e0000-0000-4000-8000-000000000001, "}
  finds: [error workload/client-id tenant ID too]
a tenant's name for its ID:
  sound: [account]
  edit: {"annotations: {": "annotations: {azure.workload.identity/tenant-id: Contoso Ltd, "}
  finds: [warning workload/client-id the tenant's ID]
a variable that reads the principal ID:
  sound: [account, pod, identity, credential]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_ID, valueFrom: {configMapKeyRef: {name: shop-ids, key: principal}}}],"}
  finds: [error workload/client-id reads the principalId]
a variable that reads no export:
  sound: [account, pod, identity, credential]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_ID, valueFrom: {configMapKeyRef: {name: shop-ids, key: clientId}}}],"}
  finds: [error workload/client-id exports no such key]
an empty variable:
  sound: [account, pod]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_ID, value: ''}],"}
  finds: [warning workload/client-id stays empty]
a variable with a name:
  sound: [account, pod]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_ID, value: shop-identity}],"}
  finds: [error workload/client-id a GUID]
a class with another identity than its pod's account:
  sound: [account, class, reader]
  edit: {"clientID: c11e": "clientID: d22e"}
  finds: [warning workload/client-id a pod mounts this SecretProviderClass]
the tenant ID in both variables:
  sound: [account, pod]
  edit: {"{name: main,": "{name: main, env: [{name: AZURE_CLIENT_ID, value: 7e4a0000-0000-4000-8000-000000000001}, {name: AZURE_TENANT_ID, value: 7e4a0000-0000-4000-8000-000000000001}],"}
  finds: [error workload/client-id the tenant ID too]
an empty variable beside a token of the pod's own:
  sound: [account, pod]
  edit: {'azure.workload.identity/use: "true"': "app: web", "{name: main,": "{name: main, env: [{name: AZURE_CLIENT_ID, value: ''}],", "      containers:": "      volumes: [{name: token, projected: {sources: [{serviceAccountToken: {audience: 'api://AzureADTokenExchange', path: a}}]}}]\n      containers:"}

# workload/service-account
an account without a client ID:
  sound: [account, pod]
  edit: {"azure.workload.identity/client-id": "owner"}
  finds: [warning workload/service-account names no client ID]
an account without a client ID, and a container that is told it:
  sound: [account, pod]
  edit: {"azure.workload.identity/client-id": "owner", "{name: main,": "{name: main, args: [--client-id-file=/etc/id],"}
an account without a client ID, for a controller:
  sound: [account, pod]
  edit: {"azure.workload.identity/client-id": "owner", "name: web": "name: web-controller"}
  finds: [info workload/service-account names no client ID]
an account without a client ID, for a class:
  sound: [account, class, reader]
  edit: {"azure.workload.identity/client-id": "owner"}
default beside an annotated account:
  sound: [account, pod]
  edit: {"      serviceAccountName: shop\n": ""}
  finds: ["warning workload/service-account `serviceAccountName: shop`"]
default beside a credential:
  sound: [class, reader, credential]
  edit: {"      serviceAccountName: shop\n": ""}
  finds: ["warning workload/service-account `serviceAccountName: shop`"]
default with its own credential:
  sound: [pod, credential]
  edit: {"      serviceAccountName: shop\n": "", "store:shop": "store:default"}
default and nothing else:
  sound: [pod]
  edit: {"      serviceAccountName: shop\n": ""}
  finds: [warning workload/service-account name the account]
default for a class, and nothing else:
  sound: [class, reader]
  edit: {"      serviceAccountName: shop\n": ""}
  finds: [info workload/service-account name the account]
an account in another namespace:
  sound: [account, pod]
  edit: {"  namespace: store": "  namespace: default"}
  finds: [warning workload/service-account ServiceAccount default/shop]
a misspelt account:
  sound: [account, pod]
  edit: {"serviceAccountName: shop": "serviceAccountName: shops"}
  finds: [warning workload/service-account did you mean `shop`]
an account that is kept elsewhere:
  sound: [pod]
an account without a client ID, for a pod that may read one from a file:
  sound: [account, pod]
  edit: {"azure.workload.identity/client-id:": "team:", "      containers:": "      volumes: [{name: settings, configMap: {name: settings}}]\n      containers:"}
  finds: [info workload/service-account names no client ID]
an account that is yet to be named:
  sound: [account, pod]
  edit: {"serviceAccountName: shop": "serviceAccountName: ${ACCOUNT}"}
an account that is yet to be named, and none in the input:
  sound: [pod]
  edit: {"serviceAccountName: shop": "serviceAccountName: ${ACCOUNT}"}
an account of which two files are equally near:
  sound: [pod]
  files: {a/account.yaml: &bare "{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop, namespace: store}}", b/account.yaml: *bare}

# workload/credential
an identity without a credential:
  sound: [account, pod, identity]
  finds: [warning workload/credential no federated credential]
an adopted identity without a credential:
  sound: [account, identity]
  edit: {"{name: shop-id,": "{name: shop-id, annotations: {serviceoperator.azure.com/reconcile-policy: skip},"}
  finds: [info workload/credential no federated credential]
a credential under another identity:
  sound: [account, identity, credential]
  edit: {"owner: {name: shop-id}": "owner: {name: legacy}"}
  finds: [warning workload/credential belongs to another identity]
an exported client ID, and a credential for another account:
  sound: [pod, identity, credential]
  edit:
    "{name: main,": "{name: main, env: [{name: AZURE_CLIENT_ID, valueFrom: {configMapKeyRef: {name: shop-ids, key: client}}}],"
    "store:shop": "store:till"
  finds: [warning workload/credential the identity store/shop-id has no federated credential]
an account whose namespace is open:
  sound: [account, identity, credential]
  edit: {"  namespace: store\n": ""}
another audience:
  sound: [account, pod, identity, credential]
  edit: {"api://AzureADTokenExchange": "sts.amazonaws.com"}
  finds: [warning workload/credential the audience]
another audience, of an identity that is not in the input:
  sound: [account, pod, credential]
  edit: {"api://AzureADTokenExchange": "sts.amazonaws.com"}
  finds: [warning workload/credential the audience]
another audience, and no pod to tell:
  sound: [account, identity, credential]
  edit: {"api://AzureADTokenExchange": "sts.amazonaws.com"}
a sovereign cloud's audience:
  sound: [account, pod, identity, credential]
  edit: {TokenExchange: TokenExchangeUSGov}
a subject with its parts swapped:
  sound: [account, credential]
  edit: {"store:shop": "shop:store"}
  finds: ["warning workload/credential did you mean `system:serviceaccount:store:shop`"]
a misspelt subject:
  sound: [account, credential]
  edit: {"store:shop": "store:shpo"}
  finds: ["warning workload/credential did you mean `system:serviceaccount:store:shop`"]
a subject of another namespace and name:
  sound: [account, credential]
  edit: {"store:shop": "monitoring:agent"}
a subject of another account in the input:
  sound: [account, credential]
  edit: {"store:shop": "store:till"}
  add: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: till, namespace: store}}"
a misspelt subject for an account without a namespace:
  sound: [account, credential]
  edit: {"  namespace: store\n  annotations": "  annotations", "store:shop": "store:shops"}
a subject whose name is yet to be filled in:
  sound: [account, pod, identity, credential]
  edit: {"store:shop": "store:${NAME}", "{name: web, namespace: store}": "{name: web}"}
  finds: [info package/placeholder a placeholder]
an audience that is yet to be filled in:
  sound: [account, pod, credential]
  edit: {"api://AzureADTokenExchange": "${AUDIENCE}"}
  finds: [info package/placeholder a placeholder]
a credential without an audience:
  sound: [account, pod, credential]
  edit: {'["api://AzureADTokenExchange"]': "[]"}
  finds: [error federation/audience exactly one]
an account whose name is yet to be filled in:
  sound: [account, identity, credential]
  edit: {"  name: shop\n  namespace: store\n": "  name: ${NAME}\n"}
a subject of another kind of issuer, beside an account:
  sound: [account, pod, credential]
  edit: {"system:serviceaccount:store:shop": "repo:shop/web:ref:refs/heads/main"}
