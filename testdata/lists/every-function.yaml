apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: hcp-identity.io/v1
  kind: AzureIAMConfig
  metadata:
    name: azure
  spec:
    identityResourceGroup: identities
    dnsZoneResourceGroup: dns
    keyVaultResourceGroup: vaults
- apiVersion: hcp-identity.io/v1
  kind: AzureIdentityConfig
  metadata:
    name: azure
  spec:
    keyVaultUserClientID: c11e0000-0000-4000-8000-000000000099
    images:
      tokenMinter: registry.example.com/ocp/hypershift:4.23
      kmsProvider: registry.example.com/ocp/azure-kms-encryption-provider:4.23
- apiVersion: hcp-identity.io/v1
  kind: CAPZIdentityConfig
  metadata:
    name: tenants
    annotations:
      config.kubernetes.io/local-config: "true"
  spec:
    identities:
    - name: shop
      namespace: capz-system
      type: WorkloadIdentity
      clientID: c11e0000-0000-4000-8000-000000000021
      tenantID: 7e4a0000-0000-4000-8000-000000000001
      clusterSelector: {matchLabels: {tenant: shop}}
    - name: research
      namespace: capz-system
      type: UserAssignedMSI
      clientID: c11e0000-0000-4000-8000-000000000022
      tenantID: 7e4a0000-0000-4000-8000-000000000001
      clusterSelector: {namespace: research}
- apiVersion: hcp-identity.io/v1
  kind: BootstrapKubeconfigConfig
  metadata:
    name: kubelet
    annotations:
      config.kubernetes.io/local-config: "true"
  spec:
    source: {name: node-bootstrapper-token, namespace: openshift-machine-config-operator}
    server: https://api-int.demo.example.com:6443
- apiVersion: hcp-identity.io/v1
  kind: AzureIdentityCheck
  metadata:
    name: check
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
          azureAuthenticationConfigType: WorkloadIdentities
          workloadIdentities:
            cloudProvider: {clientID: c11e0000-0000-4000-8000-000000000001}
            nodePoolManagement: {clientID: c11e0000-0000-4000-8000-000000000002}
            imageRegistry: {clientID: c11e0000-0000-4000-8000-000000000004}
            ingress: {clientID: c11e0000-0000-4000-8000-000000000005}
            network: {clientID: c11e0000-0000-4000-8000-000000000006}
            disk: {clientID: c11e0000-0000-4000-8000-000000000007}
            file: {clientID: c11e0000-0000-4000-8000-000000000008}
    secretEncryption:
      type: kms
      kms:
        provider: Azure
        azure:
          activeKey: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}
          workloadIdentity: {clientID: c11e0000-0000-4000-8000-000000000009}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: kube-apiserver
    namespace: clusters-demo
  spec:
    selector:
      matchLabels:
        app: kube-apiserver
    template:
      metadata:
        labels:
          app: kube-apiserver
      spec:
        containers:
        - name: kube-apiserver
          image: registry.example.com/ocp/kube-apiserver:4.23
          args:
          - --secure-port=6443
        volumes:
        - name: localhost-kubeconfig
          secret:
            secretName: localhost-kubeconfig
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureCluster
  metadata:
    name: web
    namespace: shop-prod
    labels: {tenant: shop}
  spec:
    location: westeurope
    subscriptionID: 5b5e0000-0000-4000-8000-000000000002
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureCluster
  metadata:
    name: web
    namespace: shop-test
    labels: {tenant: shop}
  spec:
    location: westeurope
    subscriptionID: 5b5e0000-0000-4000-8000-000000000002
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureCluster
  metadata:
    name: gpu
    namespace: research
  spec:
    location: westeurope
    subscriptionID: 5b5e0000-0000-4000-8000-000000000002
- apiVersion: v1
  kind: Secret
  metadata:
    name: node-bootstrapper-token
    namespace: openshift-machine-config-operator
    annotations:
      config.kubernetes.io/local-config: "true"
  stringData:
    token: eyJhbGciOiJub25lIn0.eyJzdWIiOiJzeXN0ZW06c2VydmljZWFjY291bnQ6b3BlbnNoaWZ0LW1hY2hpbmUtY29uZmlnLW9wZXJhdG9yOm5vZGUtYm9vdHN0cmFwcGVyIn0.unsigned
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBgjCCASegAwIBAgIUBGXxydM5B78uRLPiM7l8YmLFcu4wCgYIKoZIzj0EAwIw
      FTETMBEGA1UEAwwKZXhhbXBsZS1jYTAgFw0yNjEyMjUwNzIyMjJaGA8yMTI2MTIw
      MTA3MjIyMlowFTETMBEGA1UEAwwKZXhhbXBsZS1jYTBZMBMGByqGSM49AgEGCCqG
      SM49AwEHA0IABLVkzWbuv+oI45cKwdZzjNQ9Gwtl+hXV9xnkEngUNhwmCBY12fz0
      VcAntbMSMz2gISDljo0pxX3D0+zSIzLqlw+jUzBRMB0GA1UdDgQWBBS/U01GI+sI
      aK5XPe1ZB3rnH0O88TAfBgNVHSMEGDAWgBS/U01GI+sIaK5XPe1ZB3rnH0O88TAP
      BgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0kAMEYCIQCCzkzJzzRJar+O3D6z
      1K3tTO6mchZNTfcT/HkWCUfJ9wIhAJxexKr8F0FP8HAt5b/LmrwF3nQggYWeGDRZ
      q036c/XV
      -----END CERTIFICATE-----
