# csi/provider
no provider:
  sound: [class]
  edit: {"  provider: azure\n": ""}
  finds: [warning csi/provider names no provider]
no provider in a patch beside its base:
  sound: [class]
  add: "{apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, metadata: {name: shop-vault, namespace: store}, spec: {parameters: {keyvaultName: kv-other, objects: 'array: []'}}}"
the provider among the parameters:
  sound: [class]
  edit: {"  provider: azure\n  parameters:": "  parameters:\n    provider: azure"}
  finds: [error csi/provider directly below]
another provider with a vault's name:
  sound: [class]
  edit: {"provider: azure": "provider: keyvault"}
  finds: [warning csi/provider is called `azure`]
another provider:
  add: "{apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, metadata: {name: a}, spec: {provider: aws, parameters: {objects: x}}}"

# csi/parameters
no parameters:
  add: "{apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, metadata: {name: a}, spec: {provider: azure}}"
  finds: [warning csi/parameters no `parameters`]
a misspelt parameter:
  sound: [class]
  edit: {keyvaultName: keyVaultName}
  finds: [error csi/parameters did you mean `keyvaultName`, error csi/parameters has no value]
no tenant:
  sound: [class]
  edit: {"    tenantID: 7e4a0000-0000-4000-8000-000000000001\n": ""}
  finds: [error csi/parameters `tenantID` has no value]
an empty tenant:
  sound: [class]
  edit: {7e4a0000-0000-4000-8000-000000000001: "''"}
  finds: [warning csi/parameters `tenantID` has no value]
a tenant that is no ID:
  sound: [class]
  edit: {7e4a0000-0000-4000-8000-000000000001: 7e4a0000-0000-4000}
  finds: [error csi/parameters the tenant's ID]
a switch that is no boolean:
  sound: [class]
  edit: {"    objects:": "    usePodIdentity: 'no'\n    objects:"}
  finds: [error csi/parameters as a boolean]
two switches:
  sound: [class]
  edit: {"clientID:": "usePodIdentity: 'true'\n    useVMManagedIdentity: 'true'\n    userAssignedIdentityID:"}
  finds: [error csi/parameters another is on]
an unknown cloud:
  sound: [class]
  edit: {"    objects:": "    cloudName: AzurePublic\n    objects:"}
  finds: [error csi/parameters does not know this cloud]
secretObjects among the parameters:
  sound: [class]
  edit: {"  secretObjects:\n  - secretName: shop-env\n    type: Opaque\n    data: [{key: password, objectName: db-password}]": "    secretObjects: [{secretName: shop-env}]"}
  finds: [error csi/parameters directly below `spec`]

# csi/identity
a name for the node's identity:
  sound: [class]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "useVMManagedIdentity: 'true'\n    userAssignedIdentityID: shop-identity"}
  finds: [error csi/identity a GUID]
clientID with the node's identity:
  sound: [class]
  edit: {"clientID:": "useVMManagedIdentity: 'true'\n    clientID:"}
  finds: [error csi/identity is not read with `useVMManagedIdentity`]
clientID with pod identity:
  sound: [class]
  edit: {"clientID:": "usePodIdentity: 'true'\n    clientID:"}
  finds: [warning csi/identity is not read with `usePodIdentity`]
the node's default identity:
  sound: [class]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "useVMManagedIdentity: 'true'"}
  finds: [warning csi/identity default identity]
the node's default identity in HyperShift's class:
  sound: [class]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "useVMManagedIdentity: 'true'", shop-vault: managed-azure-ingress}
  finds: [error csi/identity default identity]
the node's identity, not switched on:
  sound: [class]
  edit: {"clientID:": "userAssignedIdentityID:"}
  finds: [warning csi/identity is read only with]
the token proxy without a client ID:
  sound: [class]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "useAzureTokenProxy: 'true'"}
  finds: [error csi/identity token proxy]

# csi/objects
objects that are not YAML:
  sound: [class]
  edit: {"array:": "array: ["}
  finds: [error csi/objects is not YAML]
objects without an array:
  sound: [class]
  edit: {"array:": "items:"}
  finds: [error csi/objects no list]
an item without its bar:
  sound: [class]
  edit: {"- |\n          objectName": "- objectName"}
  finds: [error csi/objects a mapping as item 0]
an item that is no mapping:
  sound: [class]
  edit: {"objectName: db-password\n          objectType: secret": "db-password"}
  finds: [error csi/objects not a YAML mapping]
a misspelt key of an item:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n          objectAlais: password"}
  finds: [warning csi/objects did you mean `objectAlias`]
an item without a name or a type:
  sound: [class]
  edit: {"objectName: db-password\n          objectType: secret": "objectAlias: db-password"}
  finds: [error csi/objects no `objectName`, error csi/objects no known `objectType`]
a name that Key Vault refuses:
  sound: [class]
  edit: {"objectName: db-password\n": "objectName: db_password\n          objectAlias: db-password\n"}
  finds: [error csi/objects Key Vault refuses]
wrong values of an item:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n          objectFormat: der\n          objectVersionHistory: all\n          filePermission: rw\n          objectVersion: v2"}
  finds: [error csi/objects `objectFormat`, error csi/objects `objectVersionHistory`, error csi/objects `filePermission`, error csi/objects `objectVersion`]
a key with a secret's settings:
  sound: [class]
  edit: {"objectType: secret": "objectType: key\n          objectFormat: pfx\n          objectEncoding: hex"}
  finds: [error csi/objects has an `objectEncoding`, error csi/objects the format `pfx`]
two objects in one file:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n        - |\n          objectName: db-password\n          objectType: cert"}
  finds: [warning csi/objects the same file]
a file name with two dots:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n        - |\n          objectName: a\n          objectAlias: a..b\n          objectType: secret"}
  finds: [error csi/objects without `..`]
an object that is yet to be named:
  sound: [class]
  edit: {"objectName: db-password\n": "objectName: ${NAME}\n"}
  finds: [info package/placeholder a placeholder]
a pinned version:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n          objectVersion: 0123456789abcdef0123456789abcdef"}

# csi/secret-objects
a synced object under its name, not its alias:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n          objectAlias: db.txt"}
  finds: ["error csi/secret-objects alias, `db.txt`"]
a misspelt synced object:
  sound: [class]
  edit: {"objectName: db-password}": "objectName: DB-password}"}
  finds: [error csi/secret-objects did you mean `db-password`]
a synced object that is not fetched:
  sound: [class]
  edit: {"objectName: db-password}": "objectName: api-key}"}
  finds: [error csi/secret-objects add the object]
a synced version, and a split certificate:
  sound: [class]
  edit: {"objectName: db-password}": "objectName: db-password/0}, {key: b, objectName: db-password.crt}"}
a synced Secret without a type:
  sound: [class]
  edit: {"    type: Opaque\n": ""}
  finds: [error csi/secret-objects without `type`]
a synced entry without its parts:
  sound: [class]
  edit: {"{key: password, objectName: db-password}": "{key: password}, {objectName: db-password}"}
  finds: [error csi/secret-objects no `objectName`, error csi/secret-objects no `key`]
names that the API server refuses:
  sound: [class]
  edit: {shop-env: Shop Env, "key: password": "key: db/password"}
  finds: [error csi/secret-objects of this name, error csi/secret-objects with this key]
a TLS Secret with another key:
  sound: [class]
  edit: {Opaque: kubernetes.io/tls, "{key: password,": "{key: tls.crt, objectName: db-password}, {key: ca.crt,"}
  finds: [error csi/secret-objects needs the key `tls.key`, error csi/secret-objects writes only]
a private key from a certificate:
  sound: [class]
  edit: {Opaque: kubernetes.io/tls, "{key: password,": "{key: tls.crt, objectName: db-password}, {key: tls.key,", "objectType: secret": "objectType: cert"}
  finds: [error csi/secret-objects no private key]
one key for two objects:
  sound: [class]
  edit: {"objectName: db-password}": "objectName: db-password}, {key: password, objectName: db-password/1}"}
  finds: [warning csi/secret-objects overwrites]
one Secret in two entries:
  sound: [class]
  edit: {"  secretObjects:": "  secretObjects:\n  - {secretName: shop-env, type: Opaque, data: [{key: a, objectName: db-password}]}"}
  finds: [warning csi/secret-objects an earlier entry]
a synced Secret without a name:
  sound: [class]
  edit: {"- secretName: shop-env\n    type:": "- type:"}
  finds: [error csi/secret-objects add it]

# csi/sign-in
no way of signing in:
  sound: [class, reader]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "usePodIdentity: 'false'"}
  finds: [error csi/sign-in gives none]
a client ID that is left empty:
  sound: [class, reader]
  edit: {c11e0000-0000-4000-8000-000000000001: "''"}
  finds: [warning csi/sign-in gives none]
a client ID among the volume's attributes:
  sound: [class, reader]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "usePodIdentity: 'false'", "{secretProviderClass:": "{clientID: c11e0000-0000-4000-8000-000000000001, secretProviderClass:"}
a misplaced service principal:
  sound: [class, reader]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "usePodIdentity: 'false'", "{secretProviderClass:": "{nodePublishSecretRef: login, secretProviderClass:"}
  finds: [error csi/sign-in directly below `csi`]
a service principal without its secret:
  sound: [class, reader]
  edit: &principal {"clientID: c11e0000-0000-4000-8000-000000000001": "usePodIdentity: 'false'", "readOnly: true": "readOnly: true, nodePublishSecretRef: {name: login}"}
  add: "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: store}, stringData: {clientID: a, client-secret: b}}"
  finds: [error csi/sign-in no key `clientsecret`]
a service principal in another namespace:
  sound: [class, reader]
  edit: *principal
  add: "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: kube-system}}"
  finds: [warning csi/sign-in Secret kube-system/login]
a service principal that is kept elsewhere:
  sound: [class, reader]
  edit: *principal
pod identity without its label:
  sound: [class, reader]
  edit: {"clientID: c11e0000-0000-4000-8000-000000000001": "usePodIdentity: 'true'"}
  finds: [warning csi/sign-in aadpodidbinding]
a service principal's Secret with both keys:
  sound: [class, reader]
  edit: {"    clientID: c11e0000-0000-4000-8000-000000000001\n": "", "readOnly: true,": "readOnly: true, nodePublishSecretRef: {name: login},"}
  add: "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: store}, stringData: {clientid: a, clientsecret: b}}"
a service principal's Secret that is yet to be named:
  sound: [class, reader]
  edit: {"    clientID: c11e0000-0000-4000-8000-000000000001\n": "", "readOnly: true,": "readOnly: true, nodePublishSecretRef: {name: '${LOGIN}'},"}

# csi/volume
a volume that is not read-only:
  sound: [class, reader]
  edit: {"readOnly: true, ": ""}
  finds: [error csi/volume not read-only]
a misspelt driver:
  sound: [reader]
  edit: {k8s.io: k8s.com}
  finds: [error csi/volume no driver]
another driver for classes:
  sound: [reader]
  edit: {secrets-store.csi.k8s.io: secrets-store-gke.csi.k8s.io}
a volume that nothing mounts:
  sound: [class, reader]
  edit: {"[{name: vault, mountPath: /mnt/vault}]": "[]"}
  finds: [warning csi/volume no container mounts]
a subPath that is no file:
  sound: [class, reader]
  edit: {"mountPath: /mnt/vault": "mountPath: /mnt/vault, subPath: password"}
  finds: [warning csi/volume mounts no file]
a subPath that is one:
  sound: [class, reader]
  edit: {"mountPath: /mnt/vault": "mountPath: /mnt/vault, subPath: db-password"}
a volume that is null:
  sound: [account, class, reader]
  edit: {"      volumes:\n": "      volumes:\n      -\n"}

# csi/missing-class and csi/wrong-class
a volume without a class:
  sound: [reader]
  edit: {secretProviderClass: secretProviderClassName}
  finds: [error csi/missing-class names no SecretProviderClass]
a class in another namespace:
  sound: [class, reader]
  edit: {"shop-vault, namespace: store": "shop-vault, namespace: default"}
  finds: [warning csi/missing-class another namespace, warning csi/synced-secret its own namespace]
a misspelt class:
  sound: [class, reader]
  edit: {"secretProviderClass: shop-vault": "secretProviderClass: shop-valut"}
  finds: [warning csi/missing-class did you mean `shop-vault`, warning csi/synced-secret none in the input does]
a class that is kept elsewhere:
  sound: [reader]
  finds: [info csi/missing-class not in the input]
the class of another component:
  sound: [reader]
  edit: {"name: reader": "name: ingress-operator", shop-vault: managed-azure-image-registry}
  finds: [warning csi/wrong-class imageRegistry, info csi/missing-class not in the input]
a class that is not among those of a pod without a namespace:
  sound: [account, class, reader]
  edit: {"reader, namespace: store": reader, "shop-vault, namespace: store": shop-vault, "Class: shop-vault": "Class: shop-valut", "        env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: shop-env, key: password}}}]\n": ""}
  finds: [warning csi/missing-class did you mean `shop-vault`]
a component that mounts a class of no other component:
  sound: [account, class, reader]
  edit: {"{name: reader, namespace": "{name: ingress-operator, namespace"}

# csi/synced-secret
a synced Secret whose class nothing mounts:
  sound: [class, pod]
  edit: &reads {"{name: main,": "{name: main, envFrom: [{secretRef: {name: shop-env}}],"}
  finds: [warning csi/synced-secret none in the input does]
a synced Secret whose class another pod mounts:
  sound: [class, pod, reader]
  edit: *reads
a synced Secret whose class a chart mounts:
  sound: [class, pod]
  edit: *reads
  add: "{apiVersion: example.com/v1, kind: Release, metadata: {name: a, namespace: store}, spec: {values: \"volumes: [{secretProviderClass: 'shop-vault'}]\"}}"
a key that is not synced:
  sound: [class, reader]
  edit: {"shop-env, key: password": "shop-env, key: Password"}
  finds: [warning csi/synced-secret did you mean `password`]
an optional key that is not synced:
  sound: [class, reader]
  edit: {"shop-env, key: password": "shop-env, key: token, optional: true"}
  finds: [info csi/synced-secret add it]
a misspelt synced Secret:
  sound: [class, reader]
  edit: {"{name: shop-env": "{name: shop-envs"}
  finds: [warning csi/synced-secret did you mean `shop-env`]
the class's name for its Secret's:
  sound: [class, reader]
  edit: {"{name: shop-env": "{name: shop-vault"}
  finds: [warning csi/synced-secret did you mean `shop-env`]
a file read as a Secret:
  sound: [class, reader]
  edit: {"  secretObjects:\n  - secretName: shop-env\n    type: Opaque\n    data: [{key: password, objectName: db-password}]": "", "key: password": "key: db-password"}
  finds: [warning csi/synced-secret list it]
a Secret from elsewhere:
  sound: [class, reader]
  edit: {"{name: shop-env": "{name: mail"}
one Secret from two classes:
  sound: [class]
  add: "{apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, metadata: {name: till, namespace: store}, spec: {secretObjects: [{secretName: shop-env, data: [{key: pin}]}]}}"
  finds: [warning csi/synced-secret with other keys]
a key that is yet to be filled in:
  sound: [account, class, reader]
  edit: {"shop-env, key: password": "shop-env, key: '${KEY}'"}
a Secret from elsewhere that is read twice:
  sound: [account, class, reader]
  edit: {"env: [": "envFrom: [{secretRef: {name: mail}}, {secretRef: {name: mail}}]\n        env: ["}
a misspelt Secret in a projected volume:
  sound: [account, class, reader]
  edit: {"      volumes:\n": "      volumes:\n      - {name: all, projected: {sources: [{secret: {name: shop-evn}}]}}\n"}
  finds: [warning csi/synced-secret did you mean `shop-env`]
a class that a chart's values mount:
  sound: [account, class, pod]
  edit: &reads {"{name: main,": "{name: main, envFrom: [{secretRef: {name: shop-env}}],"}
  add: "{apiVersion: example.com/v1, kind: Release, metadata: {name: a, namespace: store}, spec: {values: {volumes: [{secretProviderClass: shop-vault}]}}}"
a class in another folder, with no namespace to tie it to the pod:
  sound: [account, pod]
  edit: *reads
  files:
    other/class.yaml: "{apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, metadata: {name: a}, spec: {provider: aws, parameters: {objects: x}, secretObjects: [{secretName: shop-env, type: Opaque, data: [{key: a, objectName: a}]}]}}"

# csi/vault-name, csi/encoding-mismatch and csi/credentials-path
a URL for a vault's name:
  sound: [class]
  edit: {kv-shop: kv-shop.vault.azure.net}
  finds: [error csi/vault-name only letters]
one secret in two encodings:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n          objectEncoding: hex\n        - |\n          objectName: db-password\n          objectAlias: b\n          objectType: secret\n          objectEncoding: base64"}
  finds: [warning csi/encoding-mismatch as base64 here and as hex]
one secret as it is stored, and decoded:
  sound: [class]
  edit: {"objectType: secret": "objectType: secret\n        - |\n          objectName: db-password\n          objectAlias: b\n          objectType: secret\n          objectEncoding: base64"}
a credentials file that the class lacks:
  sound: [class, reader]
  edit: {"env: [": "env: [{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: /mnt/vault/login}, "}
  finds: [error csi/credentials-path mounts no such file]
a credentials file that the class has:
  sound: [class, reader]
  edit: {"env: [": "env: [{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: /mnt/vault/db-password}, "}
a credentials file without a volume:
  sound: [pod]
  edit: {"{name: main,": "{name: main, env: [{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: /mnt/certs/a}],"}
  finds: [warning csi/credentials-path mounts nothing]
a credentials path without its slash in a cloud config:
  add: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {cloud.conf: '{\"aadMSIDataPlaneIdentityPath\": \"/mnt/certsa\"}'}}"
  finds: [error csi/credentials-path put a slash]
a path that is yet to be filled in:
  sound: [account, class, reader]
  edit: {"env: [": "env: [{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: '${FILE}'}, "}
a path on a volume that is no class:
  sound: [account, class, reader]
  edit: {"env: [": "env: [{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: /etc/login/a}, ", "volumeMounts: [": "volumeMounts: [{name: login, mountPath: /etc/login}, "}
a path in a class whose objects are yet to be filled in:
  sound: [account, class, reader]
  edit: {"env: [": "env: [{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: /mnt/vault/a}, ", "      array:\n        - |\n          objectName: db-password\n          objectType: secret\n": "      ${OBJECTS}\n"}
  finds: [info package/placeholder a placeholder]
a mount path that is yet to be filled in:
  sound: [account, class, reader]
  edit: {"env: [": "env: [{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: /mnt/vault/a}, ", "mountPath: /mnt/vault": "mountPath: '${PATH}'"}
