//! Would Azure allow this principal's calls? A role assignment holds at its scope and below.

use super::permissions::{Allows, allows};
use super::tested::allows_on;
use crate::azure::{ArmId, ResourceId};
use crate::intent::aro::Test;
use crate::inventory::{Inventory, Role, RoleAssignment};

/// A role that is needed at a scope.
#[derive(Clone, Debug)]
pub struct Need {
    pub role: Role,
    pub scope: ArmId,
    pub uses: Uses,
}

/// What the role is needed for inside its scope. That decides what a role assignment on one resource is worth.
#[derive(Clone, Debug)]
pub enum Uses {
    /// Resources are created there.
    WholeScope,
    /// Such as a VNet or a key. A role assignment on each will do.
    Resources(Vec<ArmId>),
    /// ARO HCP tests some of the role's actions on one resource.
    Tested(Test),
    Unknown,
}

impl Need {
    /// Whether it is known that something fails without it.
    pub fn is_confirmed(&self) -> bool {
        !matches!(&self.uses, Uses::Tested(test) if !test.is_confirmed)
    }
}

impl Uses {
    pub(super) fn of(resources: Option<Vec<ArmId>>) -> Self {
        resources.filter(|resources| !resources.is_empty()).map_or(Self::Unknown, Self::Resources)
    }
}

#[derive(Debug)]
pub enum Access<'g> {
    Granted,
    /// This role assignment may be enough.
    Unsure(&'g RoleAssignment, Doubt),
    /// With the role assignments at, above and inside the scope that are of no use.
    Lacking(Vec<&'g RoleAssignment>),
}

/// From the slightest.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Nothing says which subscriptions a management group holds.
    OnManagementGroup,
    Conditional,
    UnknownScope,
    UnknownRole,
    /// The role lacks these actions of the needed one.
    FewerActions(Vec<String>),
    /// It is on a part of what is used, such as one subnet.
    Narrower,
}

/// How a role assignment's scope or role bears on a need.
enum Fit {
    Yes,
    Maybe(Doubt),
    No,
}

/// Checks `need` by one principal's role assignments. `inventory` supplies what custom roles allow.
pub fn evaluate<'g>(need: &Need, assignments: &[&'g RoleAssignment], inventory: &Inventory) -> Access<'g> {
    let Uses::Resources(resources) = &need.uses else { return evaluate_use(need, None, assignments, inventory) };
    let verdicts = resources.iter().map(|resource| evaluate_use(need, Some(resource), assignments, inventory));
    let badness = |access: &Access<'_>| match access {
        Access::Granted => 0,
        Access::Unsure(..) => 1,
        Access::Lacking(_) => 2,
    };
    verdicts.max_by_key(badness).unwrap_or(Access::Lacking(Vec::new()))
}

fn evaluate_use<'g>(
    need: &Need,
    resource: Option<&ArmId>,
    assignments: &[&'g RoleAssignment],
    inventory: &Inventory,
) -> Access<'g> {
    let (mut doubts, mut useless) = (Vec::new(), Vec::new());
    for &assignment in assignments {
        match (fit_of_scope(need, resource, assignment), fit_of_role(need, assignment, inventory)) {
            (Fit::Yes, Fit::Yes) => return Access::Granted,
            (Fit::No, _) if !assignment.scope.as_ref().is_some_and(|scope| need.scope.contains(scope)) => {}
            (Fit::No, _) | (_, Fit::No) => useless.push(assignment),
            (Fit::Maybe(one), Fit::Maybe(other)) => doubts.push((one.max(other), assignment)),
            (Fit::Maybe(doubt), _) | (_, Fit::Maybe(doubt)) => doubts.push((doubt, assignment)),
        }
    }
    match doubts.into_iter().min_by(|(one, _), (other, _)| one.cmp(other)) {
        Some((doubt, assignment)) => Access::Unsure(assignment, doubt),
        None => Access::Lacking(useless),
    }
}

fn fit_of_scope(need: &Need, resource: Option<&ArmId>, assignment: &RoleAssignment) -> Fit {
    let Some(scope) = &assignment.scope else { return Fit::Maybe(Doubt::UnknownScope) };
    if scope.contains(&need.scope) {
        return Fit::Yes;
    }
    if scope.is_management_group() {
        return Fit::Maybe(Doubt::OnManagementGroup);
    }
    match (resource, &need.uses) {
        (_, Uses::Tested(test)) if scope.contains(&test.resource) => Fit::Yes,
        (_, Uses::Tested(test)) if test.may_suffice.as_ref() == Some(scope) => Fit::Maybe(Doubt::Narrower),
        (Some(resource), _) if scope.contains(resource) => Fit::Yes,
        (Some(resource), _) if resource.contains(scope) => Fit::Maybe(Doubt::Narrower),
        (_, Uses::Unknown) if need.scope.contains(scope) => Fit::Maybe(Doubt::Narrower),
        _ => Fit::No,
    }
}

fn fit_of_role(need: &Need, assignment: &RoleAssignment, inventory: &Inventory) -> Fit {
    let tested = match &need.uses {
        Uses::Tested(test) if !need.scope.is_of_type(ResourceId::VAULT) => {
            allows_on(&test.resource, &assignment.role, &need.role, inventory)
        }
        _ => None,
    };
    match tested.unwrap_or_else(|| allows(&assignment.role, &need.role, inventory)) {
        Allows::All if assignment.is_conditional => Fit::Maybe(Doubt::Conditional),
        Allows::All => Fit::Yes,
        Allows::Some(lacking) => Fit::Maybe(Doubt::FewerActions(lacking)),
        Allows::Unknown => Fit::Maybe(Doubt::UnknownRole),
        Allows::Nothing => Fit::No,
    }
}
