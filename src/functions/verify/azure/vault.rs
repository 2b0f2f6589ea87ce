//! Checks that an identity may use a vault, which either roles or the vault's access policies decide.

use super::assignments::{self, Wanted};
use super::{Cause, Comparison, rules};
use crate::azure::{ArmId, is_guid};
use crate::functions::verify::az::{self, IdentityRef};
use crate::inventory::compare::needs::{VaultNeed, VaultObjects};
use crate::inventory::{Identity, Vault};
use crate::krm::{Severity, shell};

/// `name` is the GUID that `iam` gives the role assignment.
pub(super) fn check(comparison: &mut Comparison<'_, '_>, identity: &Identity, wanted: &VaultNeed, name: Option<&str>) {
    let inventory = comparison.inventory();
    let vault = inventory.vault(&wanted.vault);
    let fix = format!("add `{}` to the dumps", shell::command(["az", "keyvault", "show", "--name", &wanted.vault]));
    // A dump knows the vault's group better than a config does.
    let dumped_id = inventory.vault_id(&wanted.vault);
    let id = if vault.is_some() { dumped_id } else { wanted.id.as_ref().or(dumped_id) };
    let Some(id) = id else {
        let problem = format!("the vault `{}` is not in the dumps, so access to it is not verified", wanted.vault);
        return comparison.not_verified(Severity::Warning, &problem, &fix);
    };
    if let Some(vault) = vault {
        check_tenant(comparison, identity, id, vault);
    }
    let uses_roles = vault.and_then(|vault| vault.uses_roles);
    if let (Some(vault), Some(false)) = (vault, uses_roles) {
        return check_policies(comparison, identity, id, vault, wanted.objects);
    }
    if uses_roles.is_none() {
        let problem =
            format!("the dumps do not say whether the vault `{}` heeds roles, so that is not verified", wanted.vault);
        comparison.not_verified(Severity::Info, &problem, &fix);
    }
    // Where nobody has a role on the vault, it may well use policies.
    let is_certain = comparison.expected.is_exact && (uses_roles.is_some() || dumped_id.is_some());
    assignments::check(
        comparison,
        identity,
        &Wanted { need: wanted.at(id), name, code: "ForbiddenByRbac", is_certain },
    );
}

fn check_tenant(comparison: &mut Comparison<'_, '_>, identity: &Identity, id: &ArmId, vault: &Vault) {
    let Some((own, theirs)) = identity.tenant.as_ref().zip(vault.tenant.as_ref()) else { return };
    if !is_guid(own) || own.eq_ignore_ascii_case(theirs) {
        return;
    }
    let problem = format!(
        "the vault `{}` is in another tenant than {}",
        id.name().unwrap_or_default(),
        comparison.expected.described
    );
    let finding = (comparison.expected.place(&rules::TENANT, problem, "use an identity of the vault's tenant"))
        .with_detail("expected", format!("a vault of the tenant {own}"))
        .with_detail("found", format!("{id}, of the tenant {theirs}"))
        .with_detail("causes", "AKV10032");
    comparison.add(Cause::VaultAccess, finding).scope = Some(id.clone());
}

fn check_policies(
    comparison: &mut Comparison<'_, '_>,
    identity: &Identity,
    id: &ArmId,
    vault: &Vault,
    objects: VaultObjects,
) {
    let Some(principal_id) = &identity.principal_id else {
        let problem = "the dumps lack an identity's principal ID, so its role assignments are not verified";
        return comparison.not_verified(Severity::Warning, problem, "add `az identity list` to them");
    };
    let (noun, needed): (_, &[&str]) = match objects {
        VaultObjects::Keys => ("key", &["decrypt", "encrypt"]),
        VaultObjects::Secrets => ("secret", &["get"]),
    };
    let own_policies = vault.policies.iter().filter(|policy| policy.principal_id.eq_ignore_ascii_case(principal_id));
    let permissions = own_policies.flat_map(|policy| match objects {
        VaultObjects::Keys => &policy.key_permissions,
        VaultObjects::Secrets => &policy.secret_permissions,
    });
    let mut held: Vec<_> = permissions.map(|permission| permission.to_lowercase()).collect();
    held.sort();
    held.dedup();
    let is_held = |permission: &str| held.iter().any(|own| own == permission || own == "all");
    let lacking: Vec<_> = needed.iter().filter(|permission| !is_held(permission)).map(|&it| it.to_owned()).collect();
    if lacking.is_empty() {
        return;
    }
    let problem = format!(
        "the vault `{}` uses access policies and ignores roles, and no policy lets {} {} its {noun}s",
        id.name().unwrap_or_default(),
        comparison.expected.described,
        lacking.join(" and "),
    );
    let found = if held.is_empty() { format!("no {noun} permissions") } else { format!("only {}", held.join(", ")) };
    let command =
        az::set_policy(IdentityRef::Known(identity), id, &format!("--{noun}-permissions"), &[held, lacking].concat());
    let finding = (comparison.expected.place(&rules::VAULT_ACCESS, problem, "add an access policy"))
        .with_detail("expected", format!("the {noun} permissions {} for {principal_id}", needed.join(", ")))
        .with_detail("found", found)
        .with_detail("causes", "AccessDenied")
        .with_detail("cure", command);
    comparison.add(Cause::VaultAccess, finding).scope = Some(id.clone());
}
