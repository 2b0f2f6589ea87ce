//! The operator table, applied to one cluster.

use super::{Aro, Link, OperatorIdentity, ResourceType};
use crate::azure::roles::Role;
use crate::azure::{ArmId, ResourceId};
use crate::cluster::aro::operators::{RoleScope, Tested};
use crate::intent::azure_side::{Holder, IntendedAssignment, IntendedIdentity, own_assignment_name, without_repeats};
use crate::intent::{Intent, Value};

/// What the service asks of a role assignment: that the role's actions are allowed on one resource.
#[derive(Clone, Debug)]
pub struct Test {
    pub resource: ArmId,
    /// A part of that resource, of which it is not known whether an assignment there will do.
    pub may_suffice: Option<ArmId>,
    /// The service is known to fail without it.
    pub is_confirmed: bool,
}

impl Intent {
    pub(in crate::intent) fn operator_identities(&self, aro: &Aro) -> Vec<IntendedIdentity> {
        aro.identities.iter().map(|identity| self.operator_identity(aro, identity)).collect()
    }

    fn operator_identity(&self, aro: &Aro, identity: &OperatorIdentity) -> IntendedIdentity {
        let (operator, config) = (identity.operator, &self.configs.iam_or_default().spec);
        let own_role = config.roles.by_key(operator.config_key).cloned().unwrap_or_else(|| operator.role.into());
        let own = operator.scopes.iter().map(|&(target, tested)| (own_role.clone(), target, tested));
        let others = operator.other_roles.iter().map(|&(role, target, tested)| (Role::from(role), target, tested));
        let (id, mut assignments) = (&identity.link.id, Vec::new());
        let id_text = id.map(ArmId::to_string);
        for (role, target, tested) in own.chain(others) {
            for resource in aro.resources(target) {
                let scope = resource.map(ArmId::to_string);
                let test = resource.written().and_then(|resource| aro.test(resource, target, tested));
                let name = own_assignment_name(&id_text, &role, &scope);
                assignments.push(IntendedAssignment { role: role.clone(), purpose: None, scope, name, test });
            }
        }
        IntendedIdentity {
            holder: Holder::Operator(operator),
            component: None,
            label: operator.label.into(),
            is_used: true,
            client_id: identity.client_id.clone(),
            name: id.map(|id| id.name().unwrap_or_default().into()),
            has_default_name: identity.has_default_name,
            group: id.map(|id| id.group_scope().unwrap_or_else(|| id.clone()).to_string()),
            location: self.identity_location(),
            existing: config.existing.by_key(operator.config_key).copied().unwrap_or_default(),
            credentials: Vec::new(),
            assignments: without_repeats(assignments.into_iter()),
        }
    }
}

impl Aro {
    /// The cluster has no field for it.
    pub fn vnet(&self) -> Value<ArmId> {
        self.subnet.id.map(|subnet| subnet.enclosing(ResourceId::VNET).unwrap_or_else(|| subnet.clone()))
    }

    /// The ID of the group that the service makes, and in which it assigns roles itself.
    pub fn managed_group_id(&self) -> Option<ArmId> {
        Some(ArmId::of_group(&self.subscription, self.managed_group.as_ref()?.written()?))
    }

    fn resources(&self, target: RoleScope) -> Vec<Value<ArmId>> {
        let links: Vec<&Link> = match target {
            RoleScope::Vnet => return vec![self.vnet()],
            // Managed HSM has roles of its own.
            RoleScope::Vault => return Vec::from_iter((!self.key.is_managed_hsm).then(|| self.key.vault.clone())),
            RoleScope::SecurityGroup => vec![&self.security_group],
            RoleScope::RouteTable => self.route_table.iter().collect(),
            RoleScope::NatGateway => self.nat_gateway.iter().collect(),
            RoleScope::IntegrationNatGateway => self.integration_nat_gateway.iter().collect(),
            RoleScope::RegistryIdentity => self.registry_identity.iter().collect(),
            RoleScope::DiskEncryptionSets => self.node_pools.iter().flat_map(|it| &it.disk_encryption_set).collect(),
            RoleScope::Identities(plane) => {
                self.identities.iter().filter(|it| it.operator.plane == plane).map(|it| &it.link).collect()
            }
        };
        links.into_iter().map(|link| link.id.clone()).collect()
    }

    fn test(&self, resource: &ArmId, target: RoleScope, tested: Tested) -> Option<Test> {
        let subnet = self.subnet.id.written().cloned();
        let required = Test { resource: resource.clone(), may_suffice: None, is_confirmed: true };
        Some(match (target, tested) {
            (RoleScope::Vault, _) => Test {
                may_suffice: self.key.name.written().map(|key| ResourceType::KEY.below(resource, key)),
                is_confirmed: !self.key.uses_access_policies,
                ..required
            },
            (_, Tested::OnTarget) => required,
            (_, Tested::OnSubnet) => Test { resource: subnet?, ..required },
            (_, Tested::OnSubnetAndPossiblyTarget) => Test { may_suffice: subnet, ..required },
            (_, Tested::Possibly) => Test { is_confirmed: false, ..required },
        })
    }
}
