//! Finds the identity that Git means, and checks its client ID and tenant.

use super::expected::Expected;
use super::{Cause, Comparison, FILL_IN, rules};
use crate::azure::{ArmId, is_guid};
use crate::functions::verify::az;
use crate::inventory::compare::trust::{self, Trust};
use crate::inventory::{Identity, Inventory, Listed};
use crate::krm::{FieldState, Finding, Severity};

const UNKNOWN_CLIENT: &str = "AADSTS700016";

/// The identity whose federated credentials and role assignments are to be compared. `usual_group` is that of the
/// cluster's others.
pub(super) fn find<'i>(comparison: &mut Comparison<'_, 'i>, usual_group: Option<&ArmId>) -> Option<&'i Identity> {
    let (expected, inventory) = (comparison.expected, comparison.inventory());
    let by_name = expected.name.as_ref().and_then(|name| inventory.identity_called(name, expected.group.as_ref()));
    let Some(client_id) = &expected.client_id else {
        match by_name {
            Some(identity) => report_not_imported(comparison, identity),
            None => report_absent(comparison, usual_group),
        }
        by_name.into_iter().for_each(|identity| check_tenant(comparison, identity));
        return by_name;
    };
    let identity =
        match (inventory.identity_by_client_id(client_id), inventory.identity_by_principal_id(client_id), by_name) {
            (Some(given), _, Some(named))
                if !is_trusted(expected, given, inventory) && is_trusted(expected, named, inventory) =>
            {
                let found = format!("{client_id}, the client ID of `{}`", given.name());
                report_client_id(
                    comparison,
                    Cause::UnknownClient,
                    named,
                    "is that of another identity",
                    found,
                    "AADSTS700213 or AADSTS700211",
                );
                named
            }
            (Some(given), ..) => given,
            (None, Some(identity), _) => {
                let found = format!("{client_id}, the principal ID of `{}`", identity.name());
                let meant = by_name.unwrap_or(identity);
                report_client_id(comparison, Cause::WrongKindOfId, meant, "is a principal ID", found, UNKNOWN_CLIENT);
                meant
            }
            (None, None, Some(named)) => {
                let fault = "is not the one that Azure has for it, as when an identity is made again";
                report_client_id(comparison, Cause::UnknownClient, named, fault, client_id.clone(), UNKNOWN_CLIENT);
                named
            }
            (None, None, None) => {
                report_absent(comparison, usual_group);
                return None;
            }
        };
    check_tenant(comparison, identity);
    Some(identity)
}

fn is_trusted(expected: &Expected, identity: &Identity, inventory: &Inventory) -> bool {
    let credentials = inventory.credentials_of(identity);
    expected.credentials.iter().any(|it| matches!(trust::evaluate(it.token(), credentials, &[]), Trust::Accepted(_)))
}

fn report_client_id(
    comparison: &mut Comparison<'_, '_>,
    cause: Cause,
    meant: &Identity,
    fault: &str,
    found: String,
    code: &str,
) {
    let expected = comparison.expected;
    let problem = format!("the client ID of {} {fault}", expected.described);
    let fix = match expected.is_client_id_reported {
        true => "dump both again; an identity that was made again may take a new cluster".into(),
        false => format!("write {} here", meant.client_id),
    };
    let finding = (expected.location.finding(&rules::CLIENT_ID, problem, fix))
        .with_detail("expected", format!("{}, the client ID of `{}`", meant.client_id, meant.name()))
        .with_detail("found", found)
        .with_detail("causes", code);
    comparison.add(cause, with_import(comparison, finding, meant, " --replace"));
}

fn report_not_imported(comparison: &mut Comparison<'_, '_>, identity: &Identity) {
    let expected = comparison.expected;
    if expected.component.is_none() {
        return;
    }
    match expected.location.state() {
        FieldState::Placeholder => {
            let problem = "a client ID is a placeholder, so it is not verified, and the identity was found by its name";
            comparison.not_verified(Severity::Warning, problem, FILL_IN);
        }
        FieldState::Value => {
            let found = "a value that is not a GUID".into();
            report_client_id(comparison, Cause::UnknownClient, identity, "is not a GUID", found, UNKNOWN_CLIENT);
        }
        FieldState::Missing => {
            let problem = format!("{} exists, and the cluster does not have its client ID yet", expected.described);
            let finding =
                (expected.location.finding(&rules::CLIENT_ID, problem, format!("write {} here", identity.client_id)))
                    .with_severity(Severity::Warning)
                    .with_detail("expected", format!("{}, the client ID of `{}`", identity.client_id, identity.name()))
                    .with_detail("found", "no client ID")
                    .with_detail("causes", "the API server to refuse the cluster");
            comparison.add(Cause::Other, with_import(comparison, finding, identity, ""));
        }
    }
}

/// `import-ids` finds a component's identity by its name, and can fix nothing else.
fn with_import(comparison: &Comparison<'_, '_>, finding: Finding, meant: &Identity, flags: &str) -> Finding {
    let expected = comparison.expected;
    match &expected.imported_into {
        Some(cluster) if expected.is_name_of(meant) => {
            finding.with_detail("cure", comparison.dumps.import_command(cluster) + flags)
        }
        _ => finding,
    }
}

fn report_absent(comparison: &mut Comparison<'_, '_>, usual_group: Option<&ArmId>) {
    let expected = comparison.expected;
    let group = expected.group.as_ref().or(usual_group);
    let listing = group.and_then(|group| comparison.inventory().coverage.of(Listed::Identities, group));
    let listing = listing.filter(|listing| !(listing.is_of_one_tool && expected.existing.identity));
    let (Some(name), Some(group), Some(listing)) = (&expected.name, group, listing) else {
        if expected.client_id.is_none() && expected.name.is_none() {
            let problem = "the manifests give neither the client ID nor the name of an identity, so it is not verified";
            return comparison.not_verified(Severity::Warning, problem, "write its `clientID` into the HostedCluster");
        }
        let fix = "add `az identity list` of the subscription that holds it; an app registration cannot be verified";
        return comparison.not_verified(
            Severity::Warning,
            "an identity is not in the dumps, so it is not verified",
            fix,
        );
    };
    let wanted = match &expected.client_id {
        Some(client_id) => format!("an identity with the client ID {client_id}, or called `{name}`"),
        None => format!("an identity called `{name}`"),
    };
    let problem = format!("{} does not exist", expected.described);
    let fix = "create it, then dump Azure and verify again, for its client ID, federated credentials and role \
        assignments";
    let finding = (expected.place(&rules::MISSING_IDENTITY, problem, fix))
        .with_detail("expected", wanted)
        .with_detail("found", format!("none in {group}, as listed in {}", listing.file))
        .with_detail("causes", UNKNOWN_CLIENT)
        .with_detail("cure", az::create_identity(name, group, expected.region.as_deref()));
    comparison.add(Cause::UnknownClient, finding);
}

fn check_tenant(comparison: &mut Comparison<'_, '_>, identity: &Identity) {
    let expected = comparison.expected;
    let (Some((tenant, location)), Some(actual)) = (&expected.tenant, &identity.tenant) else { return };
    if !is_guid(tenant) {
        let fix = "write the tenant's ID in place of its domain name";
        comparison.not_verified(Severity::Info, "the tenant is given by name, so the identity's is not compared", fix);
    } else if !tenant.eq_ignore_ascii_case(actual) {
        let problem = format!("{} is in another tenant than the one that it signs in to", expected.described);
        let fix = format!("write {actual} here, or use an identity of this tenant");
        let finding = (location.finding(&rules::TENANT, problem, fix))
            .with_detail("expected", format!("an identity of the tenant {tenant}"))
            .with_detail("found", format!("`{}`, of the tenant {actual}", identity.name()))
            .with_detail("causes", UNKNOWN_CLIENT);
        comparison.add(Cause::OtherTenant, finding);
    }
}
