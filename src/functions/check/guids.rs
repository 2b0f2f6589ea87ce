//! The faults that a client ID or a tenant ID can have, wherever it is written.

use super::index::Index;
use crate::azure::{ArmId, TenantId, is_guid};
use crate::krm::format::Format;
use crate::krm::placeholder::{is_dummy, names_a_value};
use crate::krm::{Field, Finding, Rule};

/// `tenant` is the tenant ID that stands beside the client ID, if any does.
pub fn client_id_fault(index: &Index<'_>, field: &Field<'_>, tenant: &str, rule: &'static Rule) -> Option<Finding> {
    let id = field.known().map(str::trim).filter(|id| !is_dummy(id))?;
    let problem = if ArmId::parse_rooted(id).is_some() {
        "this is the identity's resource ID, and sign-in needs its client ID".into()
    } else if !is_guid(id) {
        "this must be the identity's client ID, a GUID".into()
    } else if let Some(identity) = index.workloads.aso.principal_ids.get(&id.to_lowercase()) {
        format!("this is the principal ID of {identity}, and sign-in needs its client ID")
    } else if id.eq_ignore_ascii_case(tenant.trim()) {
        "this is the tenant ID too, so one of the two is wrong".into()
    } else {
        return None;
    };
    let finding = field.finding(rule, problem, "`az identity show --query clientId` prints it");
    Some(finding.placeholder_if(names_a_value(id)))
}

pub fn tenant_id_fault(field: &Field<'_>, rule: &'static Rule) -> Option<Finding> {
    let id = field.known().map(str::trim).filter(|id| TenantId::parse(&id.to_ascii_lowercase()).is_none())?;
    let fix = "`az account show --query tenantId` prints it";
    // A word with no digit in it is as likely a stand-in as the tenant's name.
    let is_word = !id.contains(|c: char| c.is_ascii_digit());
    let finding = field.finding(rule, "this must be the tenant's ID, a GUID", fix);
    Some(finding.warning_if(is_word).placeholder_if(names_a_value(id)))
}
