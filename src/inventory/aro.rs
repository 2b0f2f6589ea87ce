//! Which of an ARO HCP cluster's identities and role assignments the input declares, as objects of Azure Service
//! Operator. `check` reports the others, and `iam` generates them. Dumps add what no manifest shows.

use std::collections::HashMap;

use super::aso::Aso;
use crate::azure::aso::{ASSIGNMENT, IDENTITY, azure_name};
use crate::azure::{ArmId, ResourceId};
use crate::intent::Intent;
use crate::intent::aro::{Aro, Link, References, ResourceType, UNKNOWN_SUBSCRIPTION};
use crate::intent::azure_side::{self, IntendedAssignment};
use crate::inventory::compare::access::{self, Access, Need, Uses};
use crate::inventory::compare::needs;
use crate::inventory::{self, Inventory, read};
use crate::krm::{Item, Package};

/// Bounds what is read for one cluster, so that the work stays linear in any input.
const MAX_CANDIDATES: usize = 100;

pub struct Declarations<'d, 'p> {
    /// With the embedded objects.
    package: &'p Package<'p>,
    aso: &'d Aso<'p>,
    /// By resource group, where the input tells it, and name in Azure, both in lower case.
    identities: HashMap<(Option<String>, String), Vec<&'p Item<'p>>>,
    /// By namespace: the assignments whose principal is no identity of the input, as far as it shows.
    untraced: HashMap<&'p str, Vec<&'p Item<'p>>>,
}

/// One of the cluster's identities, with what the input has of it.
pub struct Declared<'p> {
    pub wanted: azure_side::IntendedIdentity,
    pub object: Option<&'p Item<'p>>,
    pub assignments: Vec<AssignmentObject<'p>>,
}

pub struct AssignmentObject<'p> {
    pub item: &'p Item<'p>,
    pub assignment: inventory::RoleAssignment,
}

impl<'d, 'p> Declarations<'d, 'p> {
    pub fn new(package: &'p Package<'p>, aso: &'d Aso<'p>) -> Self {
        let references = References { package, subscription: UNKNOWN_SUBSCRIPTION };
        let (mut identities, mut untraced) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for item in aso.all(IDENTITY) {
            let object = item.open();
            let group = references.group(&object.at("spec.owner"));
            let group = group.written().and_then(ArmId::group).map(str::to_lowercase);
            identities.entry((group, azure_name(&object).text().to_lowercase())).or_default().push(item);
        }
        for item in aso.all(ASSIGNMENT).filter(|item| aso.principal_of(&item.open()).is_none()) {
            untraced.entry(item.key().namespace.as_str()).or_default().push(item);
        }
        Self { package, aso, identities, untraced }
    }

    /// The operators' identities, in the order of their table. Only the objects for which `counts` holds are seen.
    pub fn of(&self, intent: &Intent, counts: impl Fn(&Item<'_>) -> bool) -> Vec<Declared<'p>> {
        let Some(aro) = &intent.aro else { return Vec::new() };
        let declared = |(link, wanted): (&Link, _)| {
            let objects = self.objects(intent, aro, link);
            let joined = objects.first().and_then(|it| self.aso.identities.get(&self.aso.id_of(it.key())));
            let assignments = joined.into_iter().flat_map(|it| &it.assignments).filter(|it| counts(it));
            Declared {
                wanted,
                object: objects.into_iter().find(|it| counts(it)),
                assignments: assignments.map(|item| self.assignment(aro, item)).collect(),
            }
        };
        aro.identities.iter().map(|it| &it.link).zip(intent.azure_side().identities).map(declared).collect()
    }

    /// The assignments beside the cluster that could be for any of its identities, as those with a literal ID could.
    pub fn untraced(&self, intent: &Intent, aro: &Aro) -> Vec<AssignmentObject<'p>> {
        let items = self.untraced.get(intent.id.namespace.as_str()).into_iter().flatten();
        items.take(MAX_CANDIDATES).map(|item| self.assignment(aro, item)).collect()
    }

    /// The objects that stand for the identity at `link`, those of the cluster's namespace first.
    fn objects(&self, intent: &Intent, aro: &Aro, link: &Link) -> Vec<&'p Item<'p>> {
        if let Some(key) = &link.object {
            return self.package.all(key).take(MAX_CANDIDATES).map(|id| self.package.item(id)).collect();
        }
        let Some(id) = link.id.written() else { return Vec::new() };
        let name = id.name().unwrap_or_default().to_lowercase();
        let by_place =
            [id.group().map(str::to_lowercase), None].map(|group| self.identities.get(&(group, name.clone())));
        let is_beside = |item: &Item<'_>| item.key().namespace == intent.id.namespace;
        let is_it = |item: &&Item<'_>| {
            let own = aro.references(self.package).id_of(&item.open(), ResourceType::IDENTITY);
            own.written().map_or_else(|| is_beside(item), |own| own == id)
        };
        let mut candidates: Vec<_> = by_place.into_iter().flatten().flatten().copied().collect();
        candidates.sort_by_key(|item| !is_beside(item));
        candidates.into_iter().take(MAX_CANDIDATES).filter(is_it).collect()
    }

    fn assignment(&self, aro: &Aro, item: &'p Item<'p>) -> AssignmentObject<'p> {
        let object = item.open();
        let scope = aro.references(self.package).scope(&object.at("spec.owner"));
        AssignmentObject { item, assignment: read::aso::assignment(&object, scope) }
    }
}

/// Whether `assignments` give what `wanted` is for. `None` if the input does not tell what that is.
pub fn access<'a>(
    aro: &Aro,
    wanted: &IntendedAssignment,
    assignments: &'a [AssignmentObject<'_>],
) -> Option<Access<'a>> {
    let held: Vec<_> = assignments.iter().map(|it| &it.assignment).collect();
    let need = needs::of_test(wanted)?;
    let evaluate = |need: &Need| access::evaluate(need, &held, &Inventory::default());
    if !(aro.key.is_group_assumed && need.scope.is_of_type(ResourceId::VAULT)) {
        return Some(evaluate(&need));
    }
    // The vault may lie in whichever group the key's identity has a role in.
    let name = need.scope.name()?;
    let groups = held.iter().filter_map(|assignment| assignment.scope.as_ref()?.group_scope());
    let vaults = groups.map(|group| ResourceType::VAULT.below(&group, name));
    let mut elsewhere = vaults.map(|scope| evaluate(&Need { scope, role: need.role.clone(), uses: Uses::Unknown }));
    Some(elsewhere.find(|access| !matches!(access, Access::Lacking(_))).unwrap_or_else(|| evaluate(&need)))
}

impl Inventory {
    /// Adds to `aro` what only Azure knows: what is attached to its subnets, and where its vault is.
    pub fn complete(&self, aro: &mut Aro) {
        let dumped = |subnet: &Link| self.subnets.get(subnet.id.known()?);
        let beside =
            |subnet: &Link, id: &ArmId| Link { object: None, id: subnet.id.map(|_| id.clone()), ..subnet.clone() };
        if let Some(subnet) = dumped(&aro.subnet) {
            aro.is_subnet_seen = true;
            aro.route_table = subnet.route_table.as_ref().map(|id| beside(&aro.subnet, id)).or(aro.route_table.take());
            aro.nat_gateway = subnet.nat_gateway.as_ref().map(|id| beside(&aro.subnet, id)).or(aro.nat_gateway.take());
        }
        if let Some(subnet) = &aro.integration_subnet
            && let Some(id) = dumped(subnet).and_then(|it| it.nat_gateway.as_ref())
        {
            aro.integration_nat_gateway = Some(beside(subnet, id));
        }
        let vault = aro.key.vault_name.known().and_then(|name| self.vault_id(name));
        if let Some(id) = vault.filter(|_| aro.key.is_group_assumed) {
            (aro.key.vault, aro.key.is_group_assumed) = (aro.key.vault_name.map(|_| id.clone()), false);
        }
    }
}
