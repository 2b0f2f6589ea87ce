a NodePool in another VNet:
  sound: [cluster]
  add: "{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: a, namespace: clusters}, spec: {clusterName: demo, platform: {azure: {subnetID: /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/v/subnets/a}}}}"
  finds: [warning cluster/subnet another VNet]
a NodePool of a cluster that is kept elsewhere:
  add: "{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: a, namespace: clusters}, spec: {clusterName: demo}}"
a patch repeats its cluster's infraID and issuer:
  sound: [cluster]
  add: "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: demo}, spec: {platform: {type: Azure}, infraID: demo-x7k2p, issuerURL: 'https://oidc.example.com/demo'}}"

# cluster/changed-in-place
another cloud:
  sound: [cluster]
  after: true
  edit: {"      location:": "      cloud: AzureUSGovernmentCloud\n      location:"}
  finds: [error cluster/changed-in-place the cloud changes from AzurePublicCloud]
a patch that no longer names the cloud:
  sound: [cluster]
  before: {"      location:": "      cloud: AzureUSGovernmentCloud\n      location:"}
  edit: {"kind: HostedCluster": "kind: HostedCluster\n$patch: merge"}
another identity mode:
  sound: [cluster]
  before: {"Type: WorkloadIdentities": "Type: ManagedIdentities"}
  finds: [error cluster/changed-in-place changes from managed identities]

# cluster/namespace
a cluster of another platform with the same control-plane namespace:
  sound: [cluster]
  edit: {"  name: demo\n": "  name: eu-demo\n"}
  add: "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: demo, namespace: clusters-eu}, spec: {platform: {type: AWS}}}"
  finds: [error cluster/namespace `clusters-eu-demo`]
