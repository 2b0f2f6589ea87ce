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
    annotations:
      hcp-identity.io/ownership: '{"version":1,"added":{"wire/management/clusters/demo":{"spec":{"template":{"metadata":{"annotations":{"hcp-identity.io/checksum":true}},"spec":{"containers":{"kube-apiserver":{"args":{"--encryption-provider-config":true,"--encryption-provider-config-automatic-reload":true},"volumeMounts":{"/etc/kubernetes/secret-encryption":true,"/opt":true}},"azure-kms-provider-active":true,"azure-kms-token-minter":true},"volumes":{"kas-secret-encryption-config":true,"azure-kms-credentials":true,"kms-socket":true,"azure-kms-cloud-token":true}}}}}}}'
  spec:
    selector:
      matchLabels:
        app: kube-apiserver
    template:
      metadata:
        labels:
          app: kube-apiserver
        annotations:
          hcp-identity.io/checksum: c7e79102da52e2d500377949d29f19f0d2379cf85faf7e78d1bf537fb81b0497
      spec:
        containers:
        - name: kube-apiserver
          image: registry.example.com/ocp/kube-apiserver:4.23
          args:
          - --secure-port=6443
          - --encryption-provider-config=/etc/kubernetes/secret-encryption/config.yaml
          - --encryption-provider-config-automatic-reload=false
          volumeMounts:
          - name: kas-secret-encryption-config
            mountPath: /etc/kubernetes/secret-encryption
          - name: kms-socket
            mountPath: /opt
        - name: azure-kms-provider-active
          image: registry.example.com/ocp/azure-kms-encryption-provider:4.23
          imagePullPolicy: IfNotPresent
          args:
          - --keyvault-name=demo-etcd
          - --key-name=etcd
          - --key-version=v1
          - --listen-addr=unix:///opt/azurekmsactive.socket
          - --healthz-port=8787
          - --metrics-addr=8095
          - --healthz-path=/healthz
          - --config-file-path=/etc/kubernetes/azure.json
          - -v=1
          env:
          - name: AZURE_CLIENT_ID
            value: c11e0000-0000-4000-8000-000000000009
          - name: AZURE_TENANT_ID
            value: 7e4a0000-0000-4000-8000-000000000001
          - name: AZURE_FEDERATED_TOKEN_FILE
            value: /var/run/secrets/openshift/serviceaccount/token
          ports:
          - name: http
            containerPort: 8787
            protocol: TCP
          resources:
            requests:
              cpu: 10m
              memory: 10Mi
          volumeMounts:
          - name: azure-kms-credentials
            mountPath: /etc/kubernetes
          - name: kms-socket
            mountPath: /opt
          - name: azure-kms-cloud-token
            mountPath: /var/run/secrets/openshift/serviceaccount
            readOnly: true
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8787
              scheme: HTTP
            initialDelaySeconds: 120
            timeoutSeconds: 160
            periodSeconds: 300
            successThreshold: 1
            failureThreshold: 3
        - name: azure-kms-token-minter
          image: registry.example.com/ocp/hypershift:4.23
          imagePullPolicy: IfNotPresent
          command:
          - /usr/bin/control-plane-operator
          - token-minter
          args:
          - --token-audience=openshift
          - --service-account-namespace=kube-system
          - --service-account-name=kms-provider
          - --token-file=/var/run/secrets/openshift/serviceaccount/token
          - --kubeconfig=/etc/kubernetes/kubeconfig
          resources:
            requests:
              cpu: 10m
              memory: 30Mi
          volumeMounts:
          - name: azure-kms-cloud-token
            mountPath: /var/run/secrets/openshift/serviceaccount
          - name: localhost-kubeconfig
            mountPath: /etc/kubernetes
        volumes:
        - name: localhost-kubeconfig
          secret:
            secretName: localhost-kubeconfig
        - name: kas-secret-encryption-config
          secret:
            secretName: kas-secret-encryption-config
            defaultMode: 416
        - name: azure-kms-credentials
          secret:
            secretName: azure-kms-config
            defaultMode: 416
            items:
            - key: cloud.conf
              path: azure.json
        - name: kms-socket
          emptyDir: {}
        - name: azure-kms-cloud-token
          emptyDir:
            medium: Memory
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureCluster
  metadata:
    name: web
    namespace: shop-prod
    labels: {tenant: shop}
    annotations:
      hcp-identity.io/ownership: '{"version":1,"added":{"capz/identities//tenants":{"spec":{"identityRef":true}}}}'
  spec:
    location: westeurope
    subscriptionID: 5b5e0000-0000-4000-8000-000000000002
    identityRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: AzureClusterIdentity
      name: shop
      namespace: capz-system
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureCluster
  metadata:
    name: web
    namespace: shop-test
    labels: {tenant: shop}
    annotations:
      hcp-identity.io/ownership: '{"version":1,"added":{"capz/identities//tenants":{"spec":{"identityRef":true}}}}'
  spec:
    location: westeurope
    subscriptionID: 5b5e0000-0000-4000-8000-000000000002
    identityRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: AzureClusterIdentity
      name: shop
      namespace: capz-system
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureCluster
  metadata:
    name: gpu
    namespace: research
    annotations:
      hcp-identity.io/ownership: '{"version":1,"added":{"capz/identities//tenants":{"spec":{"identityRef":true}}}}'
  spec:
    location: westeurope
    subscriptionID: 5b5e0000-0000-4000-8000-000000000002
    identityRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: AzureClusterIdentity
      name: research
      namespace: capz-system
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
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-cloud-provider-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-cloud-provider-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-cloud-provider-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-cloud-provider-demo-x7k2p
          key: clientId
        principalId:
          name: demo-cloud-provider-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-cloud-provider-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-cloud-provider-fed-id-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-cloud-provider-fed-id-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-cloud-provider-fed-id
    owner:
      name: demo-cloud-provider-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:kube-system:azure-cloud-provider
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-cloud-provider-demo-x7k2p-e1ae9285
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-cloud-provider-demo-x7k2p-e1ae9285","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: e1ae9285-5963-537a-93b4-fcf9fb8406d8
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo
    principalIdFromConfig:
      name: demo-cloud-provider-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/a1f96423-95ce-4224-ab27-4e3dc72facd4
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-cloud-provider-demo-x7k2p-27a1a22c
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-cloud-provider-demo-x7k2p-27a1a22c","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: 27a1a22c-cb9b-5001-9f14-3a4cf51a42d2
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network
    principalIdFromConfig:
      name: demo-cloud-provider-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/a1f96423-95ce-4224-ab27-4e3dc72facd4
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-node-pool-mgmt-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-node-pool-mgmt-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-node-pool-mgmt-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-node-pool-mgmt-demo-x7k2p
          key: clientId
        principalId:
          name: demo-node-pool-mgmt-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-node-pool-mgmt-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-node-pool-mgmt-fed-id-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-node-pool-mgmt-fed-id-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-node-pool-mgmt-fed-id
    owner:
      name: demo-node-pool-mgmt-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:kube-system:capi-provider
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-node-pool-mgmt-demo-x7k2p-9ae6d770
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-node-pool-mgmt-demo-x7k2p-9ae6d770","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: 9ae6d770-2ddf-5e42-9eaf-59e137ec8a22
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo
    principalIdFromConfig:
      name: demo-node-pool-mgmt-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-node-pool-mgmt-demo-x7k2p-3f7f7f54
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-node-pool-mgmt-demo-x7k2p-3f7f7f54","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: 3f7f7f54-4ed6-5ae0-a9c0-e97842af8ba9
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network
    principalIdFromConfig:
      name: demo-node-pool-mgmt-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-image-registry-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-image-registry-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-image-registry-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-image-registry-demo-x7k2p
          key: clientId
        principalId:
          name: demo-image-registry-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-image-registry-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-image-registry-fed-id-registry-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-image-registry-fed-id-registry-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-image-registry-fed-id-registry
    owner:
      name: demo-image-registry-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-image-registry:registry
    audiences:
    - openshift
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-image-registry-fed-id-operator-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-2"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-image-registry-fed-id-operator-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-image-registry-fed-id-operator
    owner:
      name: demo-image-registry-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-image-registry:cluster-image-registry-operator
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-image-registry-demo-x7k2p-aca5186e
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-image-registry-demo-x7k2p-aca5186e","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: aca5186e-b2ca-5231-b2cd-da2826795118
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo
    principalIdFromConfig:
      name: demo-image-registry-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/8b32b316-c2f5-4ddf-b05b-83dacd2d08b5
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-ingress-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-ingress-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-ingress-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-ingress-demo-x7k2p
          key: clientId
        principalId:
          name: demo-ingress-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-ingress-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-ingress-fed-id-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-ingress-fed-id-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-ingress-fed-id
    owner:
      name: demo-ingress-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-ingress-operator:ingress-operator
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-ingress-demo-x7k2p-d8b51ca5
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-ingress-demo-x7k2p-d8b51ca5","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: d8b51ca5-35d4-5f87-896b-a867dc867cdb
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo
    principalIdFromConfig:
      name: demo-ingress-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/0336e1d3-7a87-462b-b6db-342b63f7802c
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-ingress-demo-x7k2p-0caeb08a
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-ingress-demo-x7k2p-0caeb08a","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: 0caeb08a-77a1-5bee-baca-97a294d2e428
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network
    principalIdFromConfig:
      name: demo-ingress-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/0336e1d3-7a87-462b-b6db-342b63f7802c
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-ingress-demo-x7k2p-bb9ff3d2
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-ingress-demo-x7k2p-bb9ff3d2","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: bb9ff3d2-2a54-5f5b-872b-05fc5bfa769a
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/dns
    principalIdFromConfig:
      name: demo-ingress-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/0336e1d3-7a87-462b-b6db-342b63f7802c
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-network-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-network-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-network-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-network-demo-x7k2p
          key: clientId
        principalId:
          name: demo-network-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-network-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-network-fed-id-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-network-fed-id-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-network-fed-id
    owner:
      name: demo-network-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-cloud-network-config-controller:cloud-network-config-controller
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-network-demo-x7k2p-b4b5d1ac
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-network-demo-x7k2p-b4b5d1ac","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: b4b5d1ac-8e3b-5035-8d1c-d093591004a0
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo
    principalIdFromConfig:
      name: demo-network-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/be7a6435-15ae-4171-8f30-4a343eff9e8f
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-network-demo-x7k2p-e628ee5b
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-network-demo-x7k2p-e628ee5b","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: e628ee5b-da4e-52c6-ae6f-8b9fd5b1e00c
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network
    principalIdFromConfig:
      name: demo-network-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/be7a6435-15ae-4171-8f30-4a343eff9e8f
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-disk-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-disk-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-disk-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-disk-demo-x7k2p
          key: clientId
        principalId:
          name: demo-disk-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-disk-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-disk-fed-id-node-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-disk-fed-id-node-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-disk-fed-id-node
    owner:
      name: demo-disk-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-disk-csi-driver-node-sa
    audiences:
    - openshift
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-disk-fed-id-operator-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-2"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-disk-fed-id-operator-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-disk-fed-id-operator
    owner:
      name: demo-disk-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-disk-csi-driver-operator
    audiences:
    - openshift
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-disk-fed-id-controller-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-3"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-disk-fed-id-controller-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-disk-fed-id-controller
    owner:
      name: demo-disk-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-disk-csi-driver-controller-sa
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-disk-demo-x7k2p-7db65138
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-disk-demo-x7k2p-7db65138","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: 7db65138-e857-5747-a0d7-54290c7b9c33
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo
    principalIdFromConfig:
      name: demo-disk-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/5b7237c5-45e1-49d6-bc18-a1f62f400748
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-file-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-file-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-file-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-file-demo-x7k2p
          key: clientId
        principalId:
          name: demo-file-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-file-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-file-fed-id-node-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-file-fed-id-node-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-file-fed-id-node
    owner:
      name: demo-file-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-file-csi-driver-node-sa
    audiences:
    - openshift
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-file-fed-id-operator-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-2"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-file-fed-id-operator-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-file-fed-id-operator
    owner:
      name: demo-file-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-file-csi-driver-operator
    audiences:
    - openshift
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-file-fed-id-controller-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-3"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-file-fed-id-controller-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-file-fed-id-controller
    owner:
      name: demo-file-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:openshift-cluster-csi-drivers:azure-file-csi-driver-controller-sa
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-file-demo-x7k2p-332441c4
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-file-demo-x7k2p-332441c4","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: 332441c4-64ae-5205-a502-63e71203c068
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo
    principalIdFromConfig:
      name: demo-file-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/0d7aedc0-15fd-4a67-a412-efad370c947e
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-file-demo-x7k2p-670f673e
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-file-demo-x7k2p-670f673e","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: 670f673e-4f17-5785-957e-971b9e65ac1c
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo-network
    principalIdFromConfig:
      name: demo-file-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/0d7aedc0-15fd-4a67-a412-efad370c947e
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: UserAssignedIdentity
  metadata:
    name: demo-kms-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"UserAssignedIdentity/clusters/demo-kms-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: demo-kms-demo-x7k2p
    location: westeurope
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
    operatorSpec:
      configMaps:
        clientId:
          name: demo-kms-demo-x7k2p
          key: clientId
        principalId:
          name: demo-kms-demo-x7k2p
          key: principalId
        tenantId:
          name: demo-kms-demo-x7k2p
          key: tenantId
- apiVersion: managedidentity.azure.com/v1api20230131
  kind: FederatedIdentityCredential
  metadata:
    name: demo-kms-fed-id-demo-x7k2p
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      argocd.argoproj.io/sync-wave: "-1"
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"FederatedIdentityCredential/clusters/demo-kms-fed-id-demo-x7k2p","annotations":["serviceoperator.azure.com/reconcile-policy","argocd.argoproj.io/sync-wave"]}'
  spec:
    azureName: demo-kms-fed-id
    owner:
      name: demo-kms-demo-x7k2p
    issuer: https://oidc.example.com/demo
    subject: system:serviceaccount:kube-system:kms-provider
    audiences:
    - openshift
- apiVersion: authorization.azure.com/v1api20220401
  kind: RoleAssignment
  metadata:
    name: demo-kms-demo-x7k2p-d3985367
    namespace: clusters
    annotations:
      serviceoperator.azure.com/reconcile-policy: detach-on-delete
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"iam/azure/clusters/demo","generatedAs":"RoleAssignment/clusters/demo-kms-demo-x7k2p-d3985367","annotations":["serviceoperator.azure.com/reconcile-policy"]}'
  spec:
    azureName: d3985367-f2f2-59a7-9b34-1efda063b9ea
    owner:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/vaults/providers/Microsoft.KeyVault/vaults/demo-etcd
    principalIdFromConfig:
      name: demo-kms-demo-x7k2p
      key: principalId
    principalType: ServicePrincipal
    roleDefinitionReference:
      armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/providers/Microsoft.Authorization/roleDefinitions/12338af0-0e69-4776-bea7-57ae8d297424
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: azure-cloud-config
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"ConfigMap/clusters-demo/azure-cloud-config"}'
  data:
    cloud.conf: |-
      {
        "cloud": "AzurePublicCloud",
        "tenantId": "7e4a0000-0000-4000-8000-000000000001",
        "useManagedIdentityExtension": false,
        "useFederatedWorkloadIdentityExtension": true,
        "subscriptionId": "5b5e0000-0000-4000-8000-000000000002",
        "aadClientId": "c11e0000-0000-4000-8000-000000000001",
        "aadClientSecret": "",
        "aadClientCertPath": "",
        "aadFederatedTokenFile": "/var/run/secrets/openshift/serviceaccount/token",
        "aadMSIDataPlaneIdentityPath": "",
        "resourceGroup": "demo",
        "location": "westeurope",
        "vnetName": "main",
        "vnetResourceGroup": "demo-network",
        "subnetName": "nodes",
        "securityGroupName": "nodes",
        "securityGroupResourceGroup": "demo-network",
        "routeTableName": "",
        "cloudProviderBackoff": true,
        "cloudProviderBackoffDuration": 6,
        "useInstanceMetadata": true,
        "loadBalancerSku": "standard",
        "disableOutboundSNAT": true,
        "loadBalancerName": "demo-x7k2p",
        "clusterServiceLoadBalancerHealthProbeMode": "shared"
      }
- apiVersion: v1
  kind: Secret
  metadata:
    name: azure-cloud-config
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/azure-cloud-config"}'
  data:
    cloud.conf: ewogICJjbG91ZCI6ICJBenVyZVB1YmxpY0Nsb3VkIiwKICAidGVuYW50SWQiOiAiN2U0YTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAxIiwKICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgInVzZUZlZGVyYXRlZFdvcmtsb2FkSWRlbnRpdHlFeHRlbnNpb24iOiB0cnVlLAogICJzdWJzY3JpcHRpb25JZCI6ICI1YjVlMDAwMC0wMDAwLTQwMDAtODAwMC0wMDAwMDAwMDAwMDIiLAogICJhYWRDbGllbnRJZCI6ICJjMTFlMDAwMC0wMDAwLTQwMDAtODAwMC0wMDAwMDAwMDAwMDEiLAogICJhYWRDbGllbnRTZWNyZXQiOiAiIiwKICAiYWFkQ2xpZW50Q2VydFBhdGgiOiAiIiwKICAiYWFkRmVkZXJhdGVkVG9rZW5GaWxlIjogIi92YXIvcnVuL3NlY3JldHMvb3BlbnNoaWZ0L3NlcnZpY2VhY2NvdW50L3Rva2VuIiwKICAiYWFkTVNJRGF0YVBsYW5lSWRlbnRpdHlQYXRoIjogIiIsCiAgInJlc291cmNlR3JvdXAiOiAiZGVtbyIsCiAgImxvY2F0aW9uIjogIndlc3RldXJvcGUiLAogICJ2bmV0TmFtZSI6ICJtYWluIiwKICAidm5ldFJlc291cmNlR3JvdXAiOiAiZGVtby1uZXR3b3JrIiwKICAic3VibmV0TmFtZSI6ICJub2RlcyIsCiAgInNlY3VyaXR5R3JvdXBOYW1lIjogIm5vZGVzIiwKICAic2VjdXJpdHlHcm91cFJlc291cmNlR3JvdXAiOiAiZGVtby1uZXR3b3JrIiwKICAicm91dGVUYWJsZU5hbWUiOiAiIiwKICAiY2xvdWRQcm92aWRlckJhY2tvZmYiOiB0cnVlLAogICJjbG91ZFByb3ZpZGVyQmFja29mZkR1cmF0aW9uIjogNiwKICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgImxvYWRCYWxhbmNlclNrdSI6ICJzdGFuZGFyZCIsCiAgImRpc2FibGVPdXRib3VuZFNOQVQiOiB0cnVlLAogICJsb2FkQmFsYW5jZXJOYW1lIjogImRlbW8teDdrMnAiLAogICJjbHVzdGVyU2VydmljZUxvYWRCYWxhbmNlckhlYWx0aFByb2JlTW9kZSI6ICJzaGFyZWQiCn0=
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: azure-cloud-controller-manager
    namespace: clusters-demo
    annotations:
      azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001
      azure.workload.identity/tenant-id: 7e4a0000-0000-4000-8000-000000000001
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"ServiceAccount/clusters-demo/azure-cloud-controller-manager","annotations":["azure.workload.identity/client-id","azure.workload.identity/tenant-id"]}'
  imagePullSecrets:
  - name: pull-secret
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureClusterIdentity
  metadata:
    name: demo
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"AzureClusterIdentity/clusters-demo/demo"}'
  spec:
    type: WorkloadIdentity
    clientID: c11e0000-0000-4000-8000-000000000002
    tenantID: 7e4a0000-0000-4000-8000-000000000001
    allowedNamespaces:
      list:
      - clusters-demo
- apiVersion: v1
  kind: Secret
  metadata:
    name: azure-image-registry-credentials
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/azure-image-registry-credentials"}'
  data:
    azure_client_id: YzExZTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDA0
    azure_federated_token_file: L3Zhci9ydW4vc2VjcmV0cy9vcGVuc2hpZnQvc2VydmljZWFjY291bnQvdG9rZW4=
    azure_region: d2VzdGV1cm9wZQ==
    azure_resource_prefix: ZGVtby1kZW1vLXg3azJw
    azure_resourcegroup: ZGVtbw==
    azure_subscription_id: NWI1ZTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAy
    azure_tenant_id: N2U0YTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAx
- apiVersion: v1
  kind: Secret
  metadata:
    name: azure-ingress-credentials
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/azure-ingress-credentials"}'
  data:
    azure_client_id: YzExZTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDA1
    azure_federated_token_file: L3Zhci9ydW4vc2VjcmV0cy9vcGVuc2hpZnQvc2VydmljZWFjY291bnQvdG9rZW4=
    azure_region: d2VzdGV1cm9wZQ==
    azure_resource_prefix: ZGVtby1kZW1vLXg3azJw
    azure_resourcegroup: ZGVtbw==
    azure_subscription_id: NWI1ZTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAy
    azure_tenant_id: N2U0YTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAx
- apiVersion: v1
  kind: Secret
  metadata:
    name: cloud-network-config-controller-creds
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/cloud-network-config-controller-creds"}'
  data:
    azure_client_id: YzExZTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDA2
    azure_federated_token_file: L3Zhci9ydW4vc2VjcmV0cy9vcGVuc2hpZnQvc2VydmljZWFjY291bnQvdG9rZW4=
    azure_region: d2VzdGV1cm9wZQ==
    azure_resource_prefix: ZGVtby1kZW1vLXg3azJw
    azure_resourcegroup: ZGVtbw==
    azure_subscription_id: NWI1ZTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAy
    azure_tenant_id: N2U0YTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAx
- apiVersion: v1
  kind: Secret
  metadata:
    name: azure-disk-csi-config
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/azure-disk-csi-config"}'
  data:
    cloud.conf: ewogICJjbG91ZCI6ICJBenVyZVB1YmxpY0Nsb3VkIiwKICAidGVuYW50SWQiOiAiN2U0YTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAxIiwKICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgInVzZUZlZGVyYXRlZFdvcmtsb2FkSWRlbnRpdHlFeHRlbnNpb24iOiB0cnVlLAogICJzdWJzY3JpcHRpb25JZCI6ICI1YjVlMDAwMC0wMDAwLTQwMDAtODAwMC0wMDAwMDAwMDAwMDIiLAogICJhYWRDbGllbnRJZCI6ICJjMTFlMDAwMC0wMDAwLTQwMDAtODAwMC0wMDAwMDAwMDAwMDciLAogICJhYWRDbGllbnRTZWNyZXQiOiAiIiwKICAiYWFkQ2xpZW50Q2VydFBhdGgiOiAiIiwKICAiYWFkRmVkZXJhdGVkVG9rZW5GaWxlIjogIi92YXIvcnVuL3NlY3JldHMvb3BlbnNoaWZ0L3NlcnZpY2VhY2NvdW50L3Rva2VuIiwKICAiYWFkTVNJRGF0YVBsYW5lSWRlbnRpdHlQYXRoIjogIiIsCiAgInJlc291cmNlR3JvdXAiOiAiZGVtbyIsCiAgImxvY2F0aW9uIjogIndlc3RldXJvcGUiLAogICJ2bmV0TmFtZSI6ICJtYWluIiwKICAidm5ldFJlc291cmNlR3JvdXAiOiAiZGVtby1uZXR3b3JrIiwKICAic3VibmV0TmFtZSI6ICIiLAogICJzZWN1cml0eUdyb3VwTmFtZSI6ICIiLAogICJzZWN1cml0eUdyb3VwUmVzb3VyY2VHcm91cCI6ICIiLAogICJyb3V0ZVRhYmxlTmFtZSI6ICIiLAogICJjbG91ZFByb3ZpZGVyQmFja29mZiI6IGZhbHNlLAogICJjbG91ZFByb3ZpZGVyQmFja29mZkR1cmF0aW9uIjogMCwKICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IGZhbHNlLAogICJsb2FkQmFsYW5jZXJTa3UiOiAiIiwKICAiZGlzYWJsZU91dGJvdW5kU05BVCI6IGZhbHNlLAogICJsb2FkQmFsYW5jZXJOYW1lIjogIiIsCiAgImNsdXN0ZXJTZXJ2aWNlTG9hZEJhbGFuY2VySGVhbHRoUHJvYmVNb2RlIjogIiIKfQ==
- apiVersion: v1
  kind: Secret
  metadata:
    name: azure-file-csi-config
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/azure-file-csi-config"}'
  data:
    cloud.conf: ewogICJjbG91ZCI6ICJBenVyZVB1YmxpY0Nsb3VkIiwKICAidGVuYW50SWQiOiAiN2U0YTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAxIiwKICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgInVzZUZlZGVyYXRlZFdvcmtsb2FkSWRlbnRpdHlFeHRlbnNpb24iOiB0cnVlLAogICJzdWJzY3JpcHRpb25JZCI6ICI1YjVlMDAwMC0wMDAwLTQwMDAtODAwMC0wMDAwMDAwMDAwMDIiLAogICJhYWRDbGllbnRJZCI6ICJjMTFlMDAwMC0wMDAwLTQwMDAtODAwMC0wMDAwMDAwMDAwMDgiLAogICJhYWRDbGllbnRTZWNyZXQiOiAiIiwKICAiYWFkQ2xpZW50Q2VydFBhdGgiOiAiIiwKICAiYWFkRmVkZXJhdGVkVG9rZW5GaWxlIjogIi92YXIvcnVuL3NlY3JldHMvb3BlbnNoaWZ0L3NlcnZpY2VhY2NvdW50L3Rva2VuIiwKICAiYWFkTVNJRGF0YVBsYW5lSWRlbnRpdHlQYXRoIjogIiIsCiAgInJlc291cmNlR3JvdXAiOiAiZGVtbyIsCiAgImxvY2F0aW9uIjogIndlc3RldXJvcGUiLAogICJ2bmV0TmFtZSI6ICJtYWluIiwKICAidm5ldFJlc291cmNlR3JvdXAiOiAiZGVtby1uZXR3b3JrIiwKICAic3VibmV0TmFtZSI6ICIiLAogICJzZWN1cml0eUdyb3VwTmFtZSI6ICIiLAogICJzZWN1cml0eUdyb3VwUmVzb3VyY2VHcm91cCI6ICIiLAogICJyb3V0ZVRhYmxlTmFtZSI6ICIiLAogICJjbG91ZFByb3ZpZGVyQmFja29mZiI6IGZhbHNlLAogICJjbG91ZFByb3ZpZGVyQmFja29mZkR1cmF0aW9uIjogMCwKICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IGZhbHNlLAogICJsb2FkQmFsYW5jZXJTa3UiOiAiIiwKICAiZGlzYWJsZU91dGJvdW5kU05BVCI6IGZhbHNlLAogICJsb2FkQmFsYW5jZXJOYW1lIjogIiIsCiAgImNsdXN0ZXJTZXJ2aWNlTG9hZEJhbGFuY2VySGVhbHRoUHJvYmVNb2RlIjogIiIKfQ==
- apiVersion: v1
  kind: Secret
  metadata:
    name: azure-kms-config
    namespace: clusters-demo
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/azure-kms-config"}'
  data:
    cloud.conf: ewogICJjbG91ZCI6ICJBenVyZVB1YmxpY0Nsb3VkIiwKICAidGVuYW50SWQiOiAiN2U0YTAwMDAtMDAwMC00MDAwLTgwMDAtMDAwMDAwMDAwMDAxIiwKICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgInVzZVdvcmtsb2FkSWRlbnRpdHlFeHRlbnNpb24iOiB0cnVlLAogICJzdWJzY3JpcHRpb25JZCI6ICI1YjVlMDAwMC0wMDAwLTQwMDAtODAwMC0wMDAwMDAwMDAwMDIiLAogICJhYWRDbGllbnRJZCI6ICIiLAogICJhYWRDbGllbnRDZXJ0UGF0aCI6ICIiLAogICJhYWRNU0lEYXRhUGxhbmVJZGVudGl0eVBhdGgiOiAiIiwKICAicmVzb3VyY2VHcm91cCI6ICJkZW1vIiwKICAibG9jYXRpb24iOiAid2VzdGV1cm9wZSIsCiAgInZuZXROYW1lIjogIiIsCiAgInZuZXRSZXNvdXJjZUdyb3VwIjogIiIsCiAgInN1Ym5ldE5hbWUiOiAiIiwKICAic2VjdXJpdHlHcm91cE5hbWUiOiAiIiwKICAic2VjdXJpdHlHcm91cFJlc291cmNlR3JvdXAiOiAiIiwKICAicm91dGVUYWJsZU5hbWUiOiAiIiwKICAiY2xvdWRQcm92aWRlckJhY2tvZmYiOiB0cnVlLAogICJjbG91ZFByb3ZpZGVyQmFja29mZkR1cmF0aW9uIjogNiwKICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IGZhbHNlLAogICJsb2FkQmFsYW5jZXJTa3UiOiAic3RhbmRhcmQiLAogICJkaXNhYmxlT3V0Ym91bmRTTkFUIjogdHJ1ZSwKICAibG9hZEJhbGFuY2VyTmFtZSI6ICJkZW1vLXg3azJwIgp9
- apiVersion: v1
  kind: Secret
  metadata:
    name: kas-secret-encryption-config
    namespace: clusters-demo
    annotations:
      argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
      kustomize.toolkit.fluxcd.io/prune: Disabled
      cli-utils.sigs.k8s.io/on-remove: keep
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"wire/management/clusters/demo","generatedAs":"Secret/clusters-demo/kas-secret-encryption-config","annotations":["argocd.argoproj.io/sync-options","kustomize.toolkit.fluxcd.io/prune","cli-utils.sigs.k8s.io/on-remove"]}'
  data:
    config.yaml: YXBpVmVyc2lvbjogYXBpc2VydmVyLmNvbmZpZy5rOHMuaW8vdjEKa2luZDogRW5jcnlwdGlvbkNvbmZpZ3VyYXRpb24KcmVzb3VyY2VzOgotIHByb3ZpZGVyczoKICAtIGttczoKICAgICAgYXBpVmVyc2lvbjogdjIKICAgICAgZW5kcG9pbnQ6IHVuaXg6Ly8vb3B0L2F6dXJla21zYWN0aXZlLnNvY2tldAogICAgICBuYW1lOiBhenVyZS0wOGNmMmY3OQogICAgICB0aW1lb3V0OiAzNXMKICAtIGlkZW50aXR5OiB7fQogIHJlc291cmNlczoKICAtIHNlY3JldHMKICAtIGNvbmZpZ21hcHMKICAtIHJvdXRlcy5yb3V0ZS5vcGVuc2hpZnQuaW8KICAtIG9hdXRoYWNjZXNzdG9rZW5zLm9hdXRoLm9wZW5zaGlmdC5pbwogIC0gb2F1dGhhdXRob3JpemV0b2tlbnMub2F1dGgub3BlbnNoaWZ0LmlvCg==
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureClusterIdentity
  metadata:
    name: shop
    namespace: capz-system
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"capz/identities//tenants","generatedAs":"AzureClusterIdentity/capz-system/shop"}'
  spec:
    type: WorkloadIdentity
    clientID: c11e0000-0000-4000-8000-000000000021
    tenantID: 7e4a0000-0000-4000-8000-000000000001
    allowedNamespaces:
      list:
      - shop-prod
      - shop-test
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureClusterIdentity
  metadata:
    name: research
    namespace: capz-system
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"capz/identities//tenants","generatedAs":"AzureClusterIdentity/capz-system/research"}'
  spec:
    type: UserAssignedMSI
    clientID: c11e0000-0000-4000-8000-000000000022
    tenantID: 7e4a0000-0000-4000-8000-000000000001
    allowedNamespaces:
      list:
      - research
- apiVersion: v1
  kind: Secret
  metadata:
    name: kubeconfig-kubelet-secret
    namespace: openshift-machine-api
    annotations:
      hcp-identity.io/ownership: '{"version":1,"generatedBy":"bootstrap/kubeconfig//kubelet","generatedAs":"Secret/openshift-machine-api/kubeconfig-kubelet-secret"}'
  data:
    kubeconfig: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6IGxvY2FsCiAgY2x1c3RlcjoKICAgIHNlcnZlcjogaHR0cHM6Ly9hcGktaW50LmRlbW8uZXhhbXBsZS5jb206NjQ0MwogICAgY2VydGlmaWNhdGUtYXV0aG9yaXR5LWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUpuYWtORFFWTmxaMEYzU1VKQlowbFZRa2RZZUhsa1RUVkNOemgxVWt4UWFVMDNiRGhaYlV4R1kzVTBkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MxcFlhR2hpV0VKeldsTXhhbGxVUVdkR2R6QjVUbXBGZVUxcVZYZE9la2w1VFdwS1lVZEJPSGxOVkVreVRWUkpkd3BOVkVFelRXcEplVTFzYjNkR1ZFVlVUVUpGUjBFeFZVVkJkM2RMV2xob2FHSllRbk5hVXpGcVdWUkNXazFDVFVkQ2VYRkhVMDAwT1VGblJVZERRM0ZIQ2xOTk5EbEJkMFZJUVRCSlFVSk1WbXQ2VjJKMWRpdHZTVFExWTB0M1pGcDZhazVST1VkM2RHd3JhRmhXT1hodWEwVnVaMVZPYUhkdFEwSlpNVEptZWpBS1ZtTkJiblJpVFZOTmVqSm5TVk5FYkdwdk1IQjRXRE5FTUN0NlUwbDZUSEZzZHl0cVZYcENVazFDTUVkQk1WVmtSR2RSVjBKQ1V5OVZNREZIU1N0elNRcGhTelZZVUdVeFdrSXpjbTVJTUU4NE9GUkJaa0puVGxaSVUwMUZSMFJCVjJkQ1V5OVZNREZIU1N0elNXRkxOVmhRWlRGYVFqTnlia2d3VHpnNFZFRlFDa0puVGxaSVVrMUNRV1k0UlVKVVFVUkJVVWd2VFVGdlIwTkRjVWRUVFRRNVFrRk5RMEV3YTBGTlJWbERTVkZEUTNwcmVrcDZlbEpLWVhJclR6TkVObm9LTVVzemRGUlBObTFqYUZwT1ZHWmpWQzlJYTFkRFZXWktPWGRKYUVGS2VHVjRTM0k0UmpCR1VEaElRWFExWWk5TWJYSjNSak51VVdkbldWZGxSMFJTV2dweE1ETTJZeTlZVmdvdExTMHRMVVZPUkNCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2c9PQp1c2VyczoKLSBuYW1lOiBrdWJlbGV0CiAgdXNlcjoKICAgIHRva2VuOiBleUpoYkdjaU9pSnViMjVsSW4wLmV5SnpkV0lpT2lKemVYTjBaVzA2YzJWeWRtbGpaV0ZqWTI5MWJuUTZiM0JsYm5Ob2FXWjBMVzFoWTJocGJtVXRZMjl1Wm1sbkxXOXdaWEpoZEc5eU9tNXZaR1V0WW05dmRITjBjbUZ3Y0dWeUluMC51bnNpZ25lZApjb250ZXh0czoKLSBuYW1lOiBrdWJlbGV0CiAgY29udGV4dDoKICAgIGNsdXN0ZXI6IGxvY2FsCiAgICB1c2VyOiBrdWJlbGV0CmN1cnJlbnQtY29udGV4dDoga3ViZWxldAo=
results:
- message: "the input has no Deployment azure-cloud-controller-manager, capi-provider, cluster-image-registry-operator, control-plane-operator, ingress-operator in `clusters-demo` to wire; that is as it should be if HyperShift's operator runs them"
  severity: info
  resourceRef:
    apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    name: demo
    namespace: clusters
  tags:
    rule: wire/absent-workload
