//! Finds access that was given to an identity's client ID. Azure takes that, and it gives nobody anything.

use super::{Cause, Comparison, rules};
use crate::azure::ArmId;
use crate::functions::verify::az::{self, IdentityRef};
use crate::inventory::Identity;
use crate::krm::Finding;

pub(super) fn check(comparison: &mut Comparison<'_, '_>, identity: &Identity) {
    let (expected, inventory) = (comparison.expected, comparison.inventory());
    for assignment in inventory.assignments_to(&identity.client_id) {
        let Some(scope) = &assignment.scope else { continue };
        let what = format!("the role {} on `{}`", assignment.role, scope.name().unwrap_or("/"));
        let create = az::create_assignment(IdentityRef::Known(identity), &assignment.role, scope, None);
        let delete = assignment.id().map(|id| format!(" && {}", az::delete_assignment(&id))).unwrap_or_default();
        let finding = misdirected(comparison, identity, &what).with_detail("cure", create + &delete);
        add(comparison, Cause::Role, finding, scope);
    }
    for (need, _) in &expected.vaults {
        let Some((vault, id)) = inventory.vault(&need.vault).zip(inventory.vault_id(&need.vault)) else { continue };
        if vault.policies.iter().any(|policy| policy.principal_id.eq_ignore_ascii_case(&identity.client_id)) {
            let finding = misdirected(comparison, identity, &format!("an access policy of `{}`", need.vault));
            add(comparison, Cause::VaultAccess, finding, id);
        }
    }
}

fn misdirected(comparison: &Comparison<'_, '_>, identity: &Identity, what: &str) -> Finding {
    let (expected, name) = (comparison.expected, identity.name());
    let principal_id = identity.principal_id.as_deref().unwrap_or("its principal ID");
    let problem = format!("{what} is given to the client ID of {}, so it has no effect", expected.described);
    (expected.place(&rules::PRINCIPAL_ID, problem, "use the principal ID, also in the template that made it"))
        .with_detail("expected", format!("{principal_id}, the principal ID of `{name}`"))
        .with_detail("found", format!("{}, the client ID of `{name}`", identity.client_id))
}

fn add(comparison: &mut Comparison<'_, '_>, cause: Cause, finding: Finding, scope: &ArmId) {
    comparison.add(cause, finding).scope = Some(scope.clone());
}
