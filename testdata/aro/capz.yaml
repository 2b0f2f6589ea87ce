# A cluster under CAPZ that names no identities. Its network and vault are objects, and its subnet has a route table.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: demo, namespace: aro}
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: AROControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AROCluster, name: demo-azure}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: AROControlPlane
metadata:
  name: demo
  namespace: aro
spec:
  subscriptionID: 5b5e0000-0000-4000-8000-000000000002
  resources:
  - apiVersion: redhatopenshift.azure.com/v1api20251223preview
    kind: HcpOpenShiftCluster
    metadata: {name: demo}
    spec:
      location: westeurope # Close to the users.
      owner: {name: demo}
      properties:
        version: {id: "4.21"}
        etcd:
          dataEncryption:
            keyManagementMode: CustomerManaged
            customerManaged:
              encryptionType: KMS
              kms: {vaultName: demo-etcd, visibility: Public, activeKey: {name: etcd, version: v1}}
        platform:
          subnetReference: {group: network.azure.com, kind: VirtualNetworksSubnet, name: workers}
          vnetIntegrationSubnetReference: {group: network.azure.com, kind: VirtualNetworksSubnet, name: integration}
          networkSecurityGroupReference: {group: network.azure.com, kind: NetworkSecurityGroup, name: demo}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AROCluster
metadata:
  name: demo-azure
  namespace: aro
spec:
  resources:
  - apiVersion: resources.azure.com/v1api20200601
    kind: ResourceGroup
    metadata: {name: demo}
    spec: {azureName: rg-demo, location: westeurope}
  - apiVersion: network.azure.com/v1api20201101
    kind: VirtualNetwork
    metadata: {name: demo}
    spec: {azureName: vnet-demo, location: westeurope, owner: {name: demo}}
  - apiVersion: network.azure.com/v1api20201101
    kind: NetworkSecurityGroup
    metadata: {name: demo}
    spec: {azureName: nsg-demo, location: westeurope, owner: {name: demo}}
  - apiVersion: network.azure.com/v1api20201101
    kind: RouteTable
    metadata: {name: egress}
    spec: {location: westeurope, owner: {name: demo}}
  - apiVersion: network.azure.com/v1api20201101
    kind: VirtualNetworksSubnet
    metadata: {name: workers}
    spec:
      owner: {name: demo}
      routeTable: {reference: {group: network.azure.com, kind: RouteTable, name: egress}}
  - apiVersion: network.azure.com/v1api20201101
    kind: VirtualNetworksSubnet
    metadata: {name: integration}
    spec:
      owner: {name: demo}
      delegations: [{name: aro, serviceName: Microsoft.RedHatOpenShift/hcpOpenShiftClusters}]
  - apiVersion: keyvault.azure.com/v1api20230701
    kind: Vault
    metadata: {name: etcd}
    spec: {azureName: demo-etcd, location: westeurope, owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/keys}}
