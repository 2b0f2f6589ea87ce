apiVersion: redhatopenshift.azure.com/v1api20260630preview
kind: HcpOpenShiftCluster
metadata:
  name: demo
  namespace: aro
spec:
  location: westeurope
  owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo}
  properties:
    version: {id: "4.22"}
    etcd:
      dataEncryption:
        keyManagementMode: CustomerManaged
        customerManaged:
          encryptionType: KMS
          kms: {vaultName: demo-etcd, visibility: Public, activeKey: {name: etcd, version: 0e7cd000000040008000000000000001}}
    platform:
      managedResourceGroup: demo-managed
      subnetReference: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/shared/subnets/demo-workers}
      vnetIntegrationSubnetReference: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/shared/subnets/demo-integration}
      networkSecurityGroupReference: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/network/providers/Microsoft.Network/networkSecurityGroups/demo}
