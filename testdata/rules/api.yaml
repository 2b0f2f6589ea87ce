# api/schema
a parameter beside `parameters`:
  sound: [class]
  edit: {"    clientID: c11e0000-0000-4000-8000-000000000001\n": "", "  provider:": "  clientID: c11e0000-0000-4000-8000-000000000001\n  provider:"}
  finds: [error api/schema below `parameters`]
a field beside `spec`:
  sound: [credential]
  edit: {"spec:": "azureName: shop\nspec:"}
  finds: [error api/schema below `spec`]
a field of a later version:
  sound: [credential]
  edit: {"spec:": "spec:\n  lifetime: long"}
  finds: [warning api/schema or remove it]
a list where a mapping belongs:
  sound: [capz]
  edit: {"{list: [team]}": "[team]"}
  finds: [error api/schema must be a mapping]
a mapping where a list belongs:
  sound: [class]
  edit: {"[{key: password, objectName: db-password}]": "{key: password, objectName: db-password}"}
  finds: [error api/schema with a dash]
a number where text belongs:
  sound: [role]
  edit: {"spec:": "spec:\n  conditionVersion: 2.0"}
  finds: [error api/schema quote it]
a placeholder where a list belongs, and a patch's directive:
  sound: [capz]
  edit: {"{list: [team]}": "{list: '${NAMESPACES}', $patch: replace}"}
  finds: [info package/placeholder a placeholder]

# api/kind
a misspelt cluster:
  sound: [cluster]
  edit: {"kind: HostedCluster": "kind: HostedClutser"}
  finds: [error api/kind did you mean `HostedCluster`]
the driver's name for the class's group:
  sound: [class]
  edit: {x-k8s.io: k8s.io}
  finds: [error api/kind did you mean `secrets-store.csi.x-k8s.io/v1`]
a version that never was:
  sound: [credential]
  edit: {v1api20230131: v1api20181130}
  finds: [error api/kind no such version]
a version that is gone:
  sound: [credential]
  edit: {v1api20230131: v1beta20220131preview}
  finds: [warning api/kind no longer serves]
another project's kind of the same name:
  add: "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}}"

# api/required and api/value
a cluster without a pull secret:
  sound: [cluster]
  edit: {"  pullSecret: {name: pull-secret}\n": ""}
  finds: [error api/required pullSecret]
a release without an image:
  sound: [cluster]
  edit: {'{image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}': "{}"}
  finds: [error api/required image]

# api/services
a service that is not published:
  sound: [cluster]
  edit: {"service: Ignition": "service: OVNSbDb"}
  finds: [error api/services Ignition must be published]

# api/immutable
a cluster that leaves Azure:
  sound: [cluster]
  after: true
  edit: {"type: Azure": "type: None"}
  finds: [error api/immutable the platform changes]

# api/name and host names
a name and a namespace that Azure would take:
  sound: [credential]
  edit: {"{name: shop-blue, namespace: store}": "{name: Shop_blue, namespace: my.store}"}
  finds: [error api/name `Shop_blue`, error api/name `my.store`]
a name and a namespace in capitals:
  sound: [credential]
  edit: {"{name: shop-blue, namespace: store}": "{name: CREDENTIAL_NAME, namespace: NAMESPACE}"}
  finds: [info package/placeholder 2 placeholders]
host names with a final dot:
  sound: [cluster]
  edit: {"  infraID:": "  dns: {baseDomain: example.com.}\n  kubeAPIServerDNSName: api.example.com.\n  infraID:"}
  finds: [error api/value baseDomain, error api/value kubeAPIServerDNSName]
