apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: hypershift.openshift.io/v1beta1
  kind: HostedCluster
  metadata:
    name: demo
    namespace: clusters
  spec:
    infraID: demo-x7k2p
    issuerURL: https://oidc.example.com/demo
    release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
    pullSecret: {name: pull-secret}
    serviceAccountSigningKey: {name: demo-signing-key}
    services:
    - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
    - {service: Ignition, servicePublishingStrategy: {type: Route}}
    - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
    - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
    platform:
      type: Azure
      azure:
        location: westeurope
        resourceGroup: demo
        subscriptionID: 5b5e0000-0000-4000-8000-000000000002
        tenantID: 7e4a0000-0000-4000-8000-000000000001
        vnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network/providers/Microsoft.Network/virtualNetworks/main
        subnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network/providers/Microsoft.Network/virtualNetworks/main/subnets/nodes
        securityGroupID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network/providers/Microsoft.Network/networkSecurityGroups/nodes
        azureAuthenticationConfig:
          azureAuthenticationConfigType: ManagedIdentities
          managedIdentities:
            controlPlane:
              managedIdentitiesKeyVault: {name: demo-identities, tenantID: 7e4a0000-0000-4000-8000-000000000001}
              cloudProvider: {clientID: c11e0000-0000-4000-8000-000000000001, credentialsSecretName: demo-cloud-provider, objectEncoding: utf-8}
              nodePoolManagement: {clientID: c11e0000-0000-4000-8000-000000000002, credentialsSecretName: demo-node-pools, objectEncoding: utf-8}
              controlPlaneOperator: {clientID: c11e0000-0000-4000-8000-000000000003, credentialsSecretName: demo-cpo, objectEncoding: utf-8}
              imageRegistry: {clientID: c11e0000-0000-4000-8000-000000000004, credentialsSecretName: demo-registry, objectEncoding: utf-8}
              ingress: {clientID: c11e0000-0000-4000-8000-000000000005, credentialsSecretName: demo-ingress, objectEncoding: utf-8}
              network: {clientID: c11e0000-0000-4000-8000-000000000006, credentialsSecretName: demo-network, objectEncoding: utf-8}
              disk: {clientID: c11e0000-0000-4000-8000-000000000007, credentialsSecretName: demo-disk, objectEncoding: utf-8}
              file: {clientID: c11e0000-0000-4000-8000-000000000008, credentialsSecretName: demo-file, objectEncoding: utf-8}
            dataPlane:
              imageRegistryMSIClientID: c11e0000-0000-4000-8000-000000000011
              diskMSIClientID: c11e0000-0000-4000-8000-000000000012
              fileMSIClientID: c11e0000-0000-4000-8000-000000000013
- # The operator, as a person wrote it.
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    labels: {app: &name ingress-operator}
    name: *name
    namespace: "clusters-demo"
    annotations:
  spec:
    replicas: 1 # note

    template:
      spec:
        containers:
          - &base
            name: ingress-operator
            image: 'registry.example.com/ocp/ingress-operator:4.23'
            env: &env
              - {name: ANSWER, value: "yes"}
            volumeMounts: []
          - <<: *base
            name: twin
        volumes: [{name: admin-kubeconfig, secret: {secretName: admin, defaultMode: 0640}}]
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: cluster-network-operator, namespace: clusters-demo},
   spec: {template: {spec: {containers: [{name: cluster-network-operator, image: cno, env: null}]}}}}
# None of these is the function's business.
- apiVersion: example.com/v1
  kind: AllowList
  metadata: {name: odd}
  z: &base 1
  b: *base
  placeholder: '${X}'
  date: 2024-01-02
  folded: >
    two
    lines
  long: a string of well over one hundred and twenty characters, with spaces in it, which an emitter would be tempted to wrap
- resources: [cluster.yaml] # a kustomization, with no kind or name
functionConfig:
  apiVersion: hcp-identity.io/v1
  kind: AzureIdentityConfig
  metadata:
    name: azure
  spec:
    keyVaultUserClientID: c11e0000-0000-4000-8000-000000000099
