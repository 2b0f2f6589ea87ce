//! Checks that an identity has its roles.

use super::{Cause, Comparison, rules};
use crate::functions::verify::az::{self, IdentityRef};
use crate::inventory::compare::access::{self, Access, Doubt, Need};
use crate::inventory::compare::needs;
use crate::inventory::{Identity, Inventory, Listed, RoleAssignment};
use crate::krm::{Finding, Severity};

/// A role assignment that is looked for.
pub(super) struct Wanted<'w> {
    pub need: Need,
    /// The GUID that `iam` gives it.
    pub name: Option<&'w str>,
    /// The error with which a call is refused without it.
    pub code: &'static str,
    /// Its absence is an error, and no warning.
    pub is_certain: bool,
}

pub(super) fn check(comparison: &mut Comparison<'_, '_>, identity: &Identity, wanted: &Wanted<'_>) {
    let (inventory, need) = (comparison.inventory(), &wanted.need);
    let Some(principal_id) = &identity.principal_id else {
        let problem = "the dumps lack an identity's principal ID, so its role assignments are not verified";
        return comparison.not_verified(Severity::Warning, problem, "add `az identity list` to them");
    };
    let listing = inventory.coverage.of_assignments(principal_id, &need.scope);
    let listing = listing.filter(|listing| !(listing.is_of_one_tool && comparison.expected.existing.grants));
    let stale = stale_assignment(wanted, identity, inventory);
    match (access::evaluate(need, &inventory.assignments_near(principal_id, &need.scope), inventory), listing) {
        (Access::Granted, _) => stale.into_iter().for_each(|stale| report_stale(comparison, identity, wanted, stale)),
        (Access::Unsure(assignment, doubt), _) => report_doubt(comparison, identity, wanted, assignment, &doubt),
        (Access::Lacking(useless), Some(listing)) => {
            let mut found: Vec<_> = useless.into_iter().take(MAX_SHOWN).map(described).collect();
            if let Some(left) = stale.or_else(|| orphaned_assignment(need, identity, inventory)) {
                found.push(format!(
                    "{} for {}, which is not an identity in the dumps",
                    described(left),
                    left.principal_id
                ));
            }
            let found = if found.is_empty() { format!("none in {}", listing.file) } else { found.join("; ") };
            let problem = format!(
                "{} lacks the role {} on `{}`",
                comparison.expected.described,
                need.role,
                need.scope.name().unwrap_or("/")
            );
            let fix = if stale.is_some() {
                "delete the role assignment of its earlier principal, and assign the role again"
            } else {
                "assign the role"
            };
            let finding = comparison.expected.place(&rules::MISSING_GRANT, problem, fix).warning_if(!wanted.is_certain);
            let finding = with_details(finding, identity, wanted, found, inventory);
            comparison.add(Cause::Role, finding).scope = Some(need.scope.clone());
        }
        (Access::Lacking(_), None) => {
            let subscription = need.scope.subscription().unwrap_or_default();
            let problem = format!(
                "role assignments of the subscription {subscription} are not in the dumps, so they are not verified"
            );
            comparison.not_verified(Severity::Warning, &problem, "add `az role assignment list --all` to them");
        }
    }
}

/// Checks the data actions that go with `wanted`, unless the finding on its role says it all.
pub(super) fn check_blobs(comparison: &mut Comparison<'_, '_>, identity: &Identity, wanted: &Wanted<'_>) {
    let Some(need) = needs::of_blobs(comparison.expected.component, &wanted.need) else { return };
    let inventory = comparison.inventory();
    let held = inventory.assignments_near(identity.principal_id.as_deref().unwrap_or_default(), &need.scope);
    if let (Access::Granted, _) | (Access::Unsure(..), Access::Lacking(_)) =
        (access::evaluate(&wanted.need, &held, inventory), access::evaluate(&need, &held, inventory))
    {
        check(comparison, identity, &Wanted { need, name: None, code: "AuthorizationPermissionMismatch", ..*wanted });
    }
}

/// Of other role assignments, in a finding.
const MAX_SHOWN: usize = 5;

fn described(assignment: &RoleAssignment) -> String {
    match &assignment.scope {
        Some(scope) => format!("{} on {scope}", assignment.role),
        None => assignment.role.to_string(),
    }
}

/// Whether the principal would be in the dumps if it were an identity beside `identity`, and is not.
fn is_gone(principal_id: &str, identity: &Identity, inventory: &Inventory) -> bool {
    inventory.identity_by_principal_id(principal_id).is_none()
        && inventory.coverage.of(Listed::Identities, &identity.id).is_some()
}

/// The assignment that has the wanted GUID, and a principal that is gone.
fn stale_assignment<'i>(
    wanted: &Wanted<'_>,
    identity: &Identity,
    inventory: &'i Inventory,
) -> Option<&'i RoleAssignment> {
    inventory.assignment_named(wanted.name?).filter(|assignment| is_gone(&assignment.principal_id, identity, inventory))
}

/// A role assignment like the wanted one whose principal may be gone. It may as well be a person's, so it is only
/// mentioned.
fn orphaned_assignment<'i>(need: &Need, identity: &Identity, inventory: &'i Inventory) -> Option<&'i RoleAssignment> {
    // A group that a whole fleet shares has role assignments of every cluster, and only a hint is lost by not reading
    // them all.
    const MAX_SEARCHED: usize = 50;
    let mut at_scope = inventory.assignments_at(&need.scope).take(MAX_SEARCHED);
    at_scope.find(|assignment| assignment.role.is(&need.role) && is_gone(&assignment.principal_id, identity, inventory))
}

fn with_details(
    finding: Finding,
    identity: &Identity,
    wanted: &Wanted<'_>,
    found: String,
    inventory: &Inventory,
) -> Finding {
    let need = &wanted.need;
    let stale = stale_assignment(wanted, identity, inventory).and_then(RoleAssignment::id);
    let free_name = wanted.name.filter(|name| stale.is_some() || inventory.assignment_named(name).is_none());
    let create = az::create_assignment(IdentityRef::Known(identity), &need.role, &need.scope, free_name);
    finding
        .with_detail("expected", format!("{} on {} for `{}`", need.role, need.scope, identity.name()))
        .with_detail("found", found)
        .with_detail("causes", wanted.code)
        .with_detail("cure", stale.map(|id| az::delete_assignment(&id) + " && ").unwrap_or_default() + &create)
}

fn report_doubt(
    comparison: &mut Comparison<'_, '_>,
    identity: &Identity,
    wanted: &Wanted<'_>,
    assignment: &RoleAssignment,
    doubt: &Doubt,
) {
    let (severity, fault) = match doubt {
        Doubt::UnknownRole | Doubt::UnknownScope => {
            let problem = format!(
                "what the role {} allows is not in the dumps, so it is not verified to stand in for {}",
                assignment.role, wanted.need.role
            );
            return comparison.not_verified(Severity::Warning, &problem, "add `az role definition list` to them");
        }
        Doubt::OnManagementGroup => {
            (Severity::Info, "is on a management group, which may not hold the subscription".into())
        }
        Doubt::Conditional => (Severity::Warning, "has a condition".into()),
        Doubt::Narrower => (Severity::Warning, "is on only a part of the scope".into()),
        Doubt::FewerActions(lacking) => {
            let more = lacking.len().saturating_sub(MAX_SHOWN);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let shown: Vec<_> = lacking.iter().take(MAX_SHOWN).map(|action| format!("`{action}`")).collect();
            (Severity::Warning, format!("is of a role that lacks {}{more}", shown.join(", ")))
        }
    };
    let problem =
        format!("the role assignment that replaces {} of {} {fault}", wanted.need.role, comparison.expected.described);
    let finding =
        comparison.expected.place(&rules::OTHER_GRANT, problem, "if calls are refused, assign the expected role");
    let finding =
        with_details(finding.with_severity(severity), identity, wanted, described(assignment), comparison.inventory());
    comparison.add(Cause::Role, finding).scope = Some(wanted.need.scope.clone());
}

fn report_stale(comparison: &mut Comparison<'_, '_>, identity: &Identity, wanted: &Wanted<'_>, stale: &RoleAssignment) {
    let Some(id) = stale.id() else { return };
    let problem = format!("an assignment of {} is left on an earlier principal", comparison.expected.described);
    let finding = (comparison.expected.place(&rules::STALE_GRANT, problem, "delete it"))
        .with_detail(
            "expected",
            format!("the assignment {} for `{}`, or none", wanted.name.unwrap_or_default(), identity.name()),
        )
        .with_detail("found", format!("{} for {}", described(stale), stale.principal_id))
        .with_detail("causes", "RoleAssignmentUpdateNotPermitted, when the Azure side is applied again")
        .with_detail("cure", az::delete_assignment(&id));
    comparison.add(Cause::Other, finding);
}
