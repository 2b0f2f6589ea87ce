apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata:
  name: azure
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  nativeSidecar: false
---
apiVersion: hypershift.openshift.io/v1beta1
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
      location: ${REGION}
      resourceGroupName: demo
      subscriptionID: 5b5e0000-0000-4000-8000-000000000002
      tenantID: 7e4a0000-0000-4000-8000-000000000001
      vnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network/providers/Microsoft.Network/virtualNetworks/main
      subnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network/providers/Microsoft.Network/virtualNetworks/main/subnets/nodes
      securityGroupID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network/providers/Microsoft.Network/networkSecurityGroups/nodes
      azureAuthenticationConfig:
        azureAuthenticationConfigType: WorkloadIdentities
        workloadIdentities:
          cloudProvider: {clientID: c11e0000-0000-4000-8000-000000000001}
          nodePoolManagement: {clientID: c11e0000-0000-4000-8000-000000000002}
          imageRegistry: {clientID: c11e0000-0000-4000-8000-000000000004}
          ingress: {clientID: 1234}
          network: {clientID: c11e0000-0000-4000-8000-000000000006}
          file: {clientID: c11e0000-0000-4000-8000-000000000008}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingress-operator
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      name: ingress-operator
  template:
    metadata:
      labels:
        name: ingress-operator
    spec:
      containers:
      - name: ingress-operator
        image: registry.example.com/ocp/ingress-operator:4.23
        env:
        - name: LOG_LEVEL
          value: '2' # raise this to debug
      volumes:
      - name: other
        secret:
          secretName: service-network-admin-kubeconfig
