//! The actions that each component asks for in its CredentialsRequest, as of August 2026.
//!
//! A custom role is held to these. Cluster API, the control-plane operator and KMS have no such request.

use crate::azure::roles;
use crate::inventory::{Permission, Role, RoleDefinition};

/// No other component asks for any.
pub(super) const REGISTRY_DATA_ACTIONS: &[&str] = &[
    "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/add/action",
    "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/delete",
    "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/move/action",
    "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read",
    "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/write",
];

/// By the component's built-in role.
const ACTIONS: [(&str, &[&str]); 6] = [
    // openshift/cluster-cloud-controller-manager-operator
    (
        roles::CLOUD_PROVIDER.id,
        &[
            "Microsoft.Compute/virtualMachines/read",
            "Microsoft.Network/applicationSecurityGroups/joinNetworkSecurityRule/action",
            "Microsoft.Network/loadBalancers/backendAddressPools/join/action",
            "Microsoft.Network/loadBalancers/delete",
            "Microsoft.Network/loadBalancers/inboundNatRules/join/action",
            "Microsoft.Network/loadBalancers/loadBalancingRules/read",
            "Microsoft.Network/loadBalancers/read",
            "Microsoft.Network/loadBalancers/write",
            "Microsoft.Network/natGateways/join/action",
            "Microsoft.Network/networkIntentPolicies/join/action",
            "Microsoft.Network/networkInterfaces/read",
            "Microsoft.Network/networkInterfaces/write",
            "Microsoft.Network/networkManagers/ipamPools/associateResourcesToPool/action",
            "Microsoft.Network/networkSecurityGroups/join/action",
            "Microsoft.Network/networkSecurityGroups/read",
            "Microsoft.Network/networkSecurityGroups/write",
            "Microsoft.Network/privatelinkservices/delete",
            "Microsoft.Network/privatelinkservices/privateEndpointConnections/delete",
            "Microsoft.Network/privatelinkservices/read",
            "Microsoft.Network/privatelinkservices/write",
            "Microsoft.Network/publicIPAddresses/delete",
            "Microsoft.Network/publicIPAddresses/join/action",
            "Microsoft.Network/publicIPAddresses/read",
            "Microsoft.Network/publicIPAddresses/write",
            "Microsoft.Network/publicIPPrefixes/join/action",
            "Microsoft.Network/routeTables/join/action",
            "Microsoft.Network/serviceEndpointPolicies/join/action",
            "Microsoft.Network/virtualNetworks/subnets/join/action",
            "Microsoft.Network/virtualNetworks/subnets/read",
            "Microsoft.Network/virtualNetworks/subnets/write",
        ],
    ),
    // openshift/cluster-storage-operator
    (
        roles::DISK.id,
        &[
            "Microsoft.Compute/diskEncryptionSets/read",
            "Microsoft.Compute/disks/beginGetAccess/action",
            "Microsoft.Compute/disks/delete",
            "Microsoft.Compute/disks/read",
            "Microsoft.Compute/disks/write",
            "Microsoft.Compute/locations/DiskOperations/read",
            "Microsoft.Compute/locations/operations/read",
            "Microsoft.Compute/snapshots/delete",
            "Microsoft.Compute/snapshots/read",
            "Microsoft.Compute/snapshots/write",
            "Microsoft.Compute/virtualMachines/read",
            "Microsoft.Compute/virtualMachines/write",
            "Microsoft.KeyVault/vaults/deploy/action",
            "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action",
            "Microsoft.Network/applicationGateways/backendAddressPools/join/action",
            "Microsoft.Network/applicationSecurityGroups/joinIpConfiguration/action",
            "Microsoft.Network/loadBalancers/backendAddressPools/join/action",
            "Microsoft.Network/loadBalancers/inboundNatPools/join/action",
            "Microsoft.Network/loadBalancers/probes/join/action",
            "Microsoft.Network/networkInterfaces/join/action",
            "Microsoft.Network/networkSecurityGroups/join/action",
            "Microsoft.Network/publicIPPrefixes/join/action",
            "Microsoft.Network/virtualNetworks/subnets/join/action",
            "Microsoft.Resources/subscriptions/resourceGroups/*/read",
            "Microsoft.Resources/subscriptions/resourceGroups/read",
        ],
    ),
    // openshift/cluster-storage-operator
    (
        roles::FILE.id,
        &[
            "Microsoft.Network/locations/operations/read",
            "Microsoft.Network/natGateways/join/action",
            "Microsoft.Network/networkIntentPolicies/join/action",
            "Microsoft.Network/networkManagers/ipamPools/associateResourcesToPool/action",
            "Microsoft.Network/networkSecurityGroups/join/action",
            "Microsoft.Network/privateDnsOperationStatuses/read",
            "Microsoft.Network/privateDnsZones/join/action",
            "Microsoft.Network/privateDnsZones/read",
            "Microsoft.Network/privateDnsZones/virtualNetworkLinks/read",
            "Microsoft.Network/privateDnsZones/virtualNetworkLinks/write",
            "Microsoft.Network/privateDnsZones/write",
            "Microsoft.Network/privateEndpoints/privateDnsZoneGroups/read",
            "Microsoft.Network/privateEndpoints/privateDnsZoneGroups/write",
            "Microsoft.Network/privateEndpoints/read",
            "Microsoft.Network/privateEndpoints/write",
            "Microsoft.Network/routeTables/join/action",
            "Microsoft.Network/serviceEndpointPolicies/join/action",
            "Microsoft.Network/virtualNetworks/join/action",
            "Microsoft.Network/virtualNetworks/subnets/join/action",
            "Microsoft.Network/virtualNetworks/subnets/read",
            "Microsoft.Network/virtualNetworks/subnets/write",
            "Microsoft.Storage/operations/read",
            "Microsoft.Storage/storageAccounts/fileServices/read",
            "Microsoft.Storage/storageAccounts/fileServices/shares/delete",
            "Microsoft.Storage/storageAccounts/fileServices/shares/read",
            "Microsoft.Storage/storageAccounts/fileServices/shares/write",
            "Microsoft.Storage/storageAccounts/listKeys/action",
            "Microsoft.Storage/storageAccounts/PrivateEndpointConnectionsApproval/action",
            "Microsoft.Storage/storageAccounts/read",
            "Microsoft.Storage/storageAccounts/write",
        ],
    ),
    // openshift/cluster-image-registry-operator
    (
        roles::IMAGE_REGISTRY.id,
        &[
            "Microsoft.Network/networkInterfaces/read",
            "Microsoft.Network/privateDnsZones/A/write",
            "Microsoft.Network/privateDnsZones/join/action",
            "Microsoft.Network/privateDnsZones/read",
            "Microsoft.Network/privateDnsZones/virtualNetworkLinks/read",
            "Microsoft.Network/privateDnsZones/virtualNetworkLinks/write",
            "Microsoft.Network/privateDnsZones/write",
            "Microsoft.Network/privateEndpoints/privateDnsZoneGroups/read",
            "Microsoft.Network/privateEndpoints/privateDnsZoneGroups/write",
            "Microsoft.Network/privateEndpoints/read",
            "Microsoft.Network/privateEndpoints/write",
            "Microsoft.Network/virtualNetworks/join/action",
            "Microsoft.Network/virtualNetworks/subnets/join/action",
            "Microsoft.Network/virtualNetworks/subnets/read",
            "Microsoft.Resources/tags/write",
            "Microsoft.Storage/storageAccounts/blobServices/containers/delete",
            "Microsoft.Storage/storageAccounts/blobServices/containers/read",
            "Microsoft.Storage/storageAccounts/blobServices/containers/write",
            "Microsoft.Storage/storageAccounts/blobServices/generateUserDelegationKey/action",
            "Microsoft.Storage/storageAccounts/blobServices/read",
            "Microsoft.Storage/storageAccounts/delete",
            "Microsoft.Storage/storageAccounts/listKeys/action",
            "Microsoft.Storage/storageAccounts/PrivateEndpointConnectionsApproval/action",
            "Microsoft.Storage/storageAccounts/read",
            "Microsoft.Storage/storageAccounts/write",
        ],
    ),
    // openshift/cluster-ingress-operator
    (
        roles::INGRESS.id,
        &[
            "Microsoft.Network/dnsZones/A/delete",
            "Microsoft.Network/dnsZones/A/write",
            "Microsoft.Network/privateDnsZones/A/delete",
            "Microsoft.Network/privateDnsZones/A/write",
            "Microsoft.Network/virtualNetworks/subnets/join/action",
            "Microsoft.Network/virtualNetworks/subnets/read",
        ],
    ),
    // openshift/cluster-network-operator
    (
        roles::NETWORK.id,
        &[
            "Microsoft.Compute/virtualMachines/read",
            "Microsoft.Network/loadBalancers/backendAddressPools/join/action",
            "Microsoft.Network/loadBalancers/backendAddressPools/read",
            "Microsoft.Network/networkInterfaces/read",
            "Microsoft.Network/networkInterfaces/write",
            "Microsoft.Network/virtualNetworks/read",
            "Microsoft.Network/virtualNetworks/subnets/join/action",
        ],
    ),
];

/// What the component that `role` is made for does with it, but for data actions.
pub(super) fn of(role: &Role) -> Option<RoleDefinition> {
    let (guid, actions) = ACTIONS.iter().find(|(guid, _)| role.has_guid(guid))?;
    let actions = actions.iter().map(ToString::to_string).collect();
    Some(RoleDefinition { guid: guid.to_string(), permissions: vec![Permission { actions, ..Permission::default() }] })
}
