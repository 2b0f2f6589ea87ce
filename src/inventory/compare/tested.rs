//! Whether one role stands in for another where ARO HCP tests it.
//!
//! The service does not look at a role's name. It takes the actions of the built-in role that concern one resource,
//! and asks Azure whether the identity has them there.

use super::permissions::{Allows, NETWORK_CONTRIBUTOR, any_matches};
use crate::azure::ArmId;
use crate::azure::roles;
use crate::inventory::{Inventory, Role};

const IDENTITY_CONTRIBUTOR: &str = "e40ec5ca-96e0-45a2-b4ff-59039f2c2b59";

const VNET_READ: &str = "Microsoft.Network/virtualNetworks/read";
const VNET_JOIN: &str = "Microsoft.Network/virtualNetworks/join/action";
const SUBNET_READ: &str = "Microsoft.Network/virtualNetworks/subnets/read";
const SUBNET_WRITE: &str = "Microsoft.Network/virtualNetworks/subnets/write";
const SUBNET_JOIN: &str = "Microsoft.Network/virtualNetworks/subnets/join/action";
const NSG_READ: &str = "Microsoft.Network/networkSecurityGroups/read";
const NSG_WRITE: &str = "Microsoft.Network/networkSecurityGroups/write";
const NSG_JOIN: &str = "Microsoft.Network/networkSecurityGroups/join/action";
const ROUTES_JOIN: &str = "Microsoft.Network/routeTables/join/action";
const NAT_JOIN: &str = "Microsoft.Network/natGateways/join/action";
const IDENTITY_READ: &str = "Microsoft.ManagedIdentity/userAssignedIdentities/read";
const IDENTITY_ASSIGN: &str = "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action";
const CREDENTIAL_READ: &str = "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/read";
const CREDENTIAL_WRITE: &str = "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/write";
const CREDENTIAL_DELETE: &str = "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/delete";
const ENCRYPTION_SET_READ: &str = "Microsoft.Compute/diskEncryptionSets/read";

/// What built-in roles allow on a customer's resources. Azure changes these lists, so a dump of them counts first.
const ACTIONS: [(&str, &[&str]); 15] = [
    (roles::OWNER.id, &["*"]),
    (roles::CONTRIBUTOR.id, &["*"]),
    (NETWORK_CONTRIBUTOR, &["Microsoft.Network/*"]),
    (IDENTITY_CONTRIBUTOR, &[IDENTITY_READ, CREDENTIAL_READ, CREDENTIAL_WRITE, CREDENTIAL_DELETE]),
    (roles::READER.id, &["*/read", IDENTITY_READ, ENCRYPTION_SET_READ]),
    (roles::IDENTITY_OPERATOR.id, &[IDENTITY_READ, IDENTITY_ASSIGN]),
    (roles::FEDERATED_CREDENTIAL.id, &[IDENTITY_READ, CREDENTIAL_READ, CREDENTIAL_WRITE, CREDENTIAL_DELETE]),
    (roles::CLUSTER_API.id, &[SUBNET_JOIN]),
    (roles::CONTROL_PLANE.id, &[VNET_READ, NSG_READ]),
    (roles::CLOUD_PROVIDER.id, &[SUBNET_READ, SUBNET_JOIN, NSG_READ, NSG_WRITE, NSG_JOIN]),
    (roles::INGRESS.id, &[SUBNET_READ, SUBNET_JOIN]),
    (roles::FILE.id, &[VNET_JOIN, SUBNET_READ, SUBNET_WRITE, NSG_JOIN, ROUTES_JOIN, NAT_JOIN]),
    (roles::IMAGE_REGISTRY.id, &[VNET_JOIN, SUBNET_READ, SUBNET_JOIN]),
    (roles::NETWORK.id, &[VNET_READ, SUBNET_JOIN]),
    (
        roles::SERVICE_IDENTITY.id,
        &[
            VNET_READ,
            VNET_JOIN,
            SUBNET_READ,
            SUBNET_WRITE,
            SUBNET_JOIN,
            NSG_READ,
            NSG_WRITE,
            NSG_JOIN,
            ROUTES_JOIN,
            NAT_JOIN,
        ],
    ),
];

fn listed(role: &Role) -> Option<&'static [&'static str]> {
    ACTIONS.iter().find(|(guid, _)| role.has_guid(guid)).map(|(_, actions)| *actions)
}

/// How much of what `wanted` allows on `resource` `held` allows. `None` if no such action is known.
pub(super) fn allows_on(resource: &ArmId, held: &Role, wanted: &Role, inventory: &Inventory) -> Option<Allows> {
    let definition = |role: &Role| inventory.role_definition(role.guid.as_deref()?);
    let prefix = resource.resource_type()?.to_lowercase() + "/";
    let concerns_it = |action: &&str| action.to_lowercase().starts_with(&prefix);
    let dumped = definition(wanted).into_iter().flat_map(|it| &it.permissions).flat_map(|it| &it.actions);
    let mut tested: Vec<_> = dumped.map(String::as_str).filter(concerns_it).collect();
    if tested.is_empty() {
        tested = listed(wanted)?.iter().copied().filter(concerns_it).collect();
    }
    let is_lacking = |action: &&str| match (definition(held), listed(held)) {
        (Some(definition), _) => !definition.allows(action),
        (None, actions) => !any_matches(actions.unwrap_or_default(), action),
    };
    let lacking: Vec<_> = tested.iter().copied().filter(is_lacking).map(String::from).collect();
    let is_built_in = held.has_known_name() || listed(held).is_some();
    Some(match lacking.len() {
        _ if tested.is_empty() => return None,
        0 => Allows::All,
        _ if held.is(wanted) => Allows::All,
        _ if !is_built_in && definition(held).is_none() => Allows::Unknown,
        // Several custom roles may add up.
        count if !is_built_in && count < tested.len() => Allows::Some(lacking),
        _ => Allows::Nothing,
    })
}
