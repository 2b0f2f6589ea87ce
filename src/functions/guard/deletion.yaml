# Under Cluster API each of three objects takes an ARO HCP cluster, its nodes or its resource group with it.
matchConstraints:
  resourceRules:
  - {apiGroups: [hypershift.openshift.io], apiVersions: [v1beta1], resources: [hostedclusters], operations: [DELETE]}
  - {apiGroups: [redhatopenshift.azure.com], apiVersions: ["*"], resources: [hcpopenshiftclusters], operations: [DELETE]}
  - {apiGroups: [controlplane.cluster.x-k8s.io], apiVersions: ["*"], resources: [arocontrolplanes], operations: [DELETE]}
  - {apiGroups: [infrastructure.cluster.x-k8s.io], apiVersions: ["*"], resources: [aroclusters], operations: [DELETE]}
  - {apiGroups: [cluster.x-k8s.io], apiVersions: ["*"], resources: [clusters], operations: [DELETE]}
matchConditions:
- name: is-on-azure
  expression: |-
    oldObject.kind == 'HostedCluster' ? dyn(oldObject).spec.platform.type == 'Azure'
      : oldObject.kind != 'Cluster' || dyn(oldObject).?spec.?controlPlaneRef.?kind.orValue('') == 'AROControlPlane'
- name: is-not-being-deleted
  expression: "!has(oldObject.metadata.deletionTimestamp)"
variables:
- name: embeddedClusters
  expression: dyn(oldObject).?spec.?resources.orValue([]).filter(entry, entry.?kind.orValue('') == 'HcpOpenShiftCluster')
validations:
- expression: |-
    ([dyn(oldObject)] + variables.embeddedClusters).exists(cluster,
      cluster.?metadata.?annotations[?'hcp-identity.io/decommission'].orValue('') == 'true')
  messageExpression: |-
    'This would destroy the cluster ' + oldObject.metadata.name + ', with its etcd and its nodes. If that is meant, '
      + 'first give this ' + oldObject.kind + ' the annotation hcp-identity.io/decommission: "true".'
