//! Which of an error's possible causes the dumps of Azure show.

use super::fleet::Member;
use super::trace::Trace;
use crate::azure::ResourceId;
use crate::azure::error_codes::Refusal;
use crate::functions::verify::azure::{Cause, Discrepancy, rules};
use crate::inventory::Inventory;
use crate::krm::Severity;

/// The discrepancies of `member` that would lead to the incident.
pub(super) fn explaining<'d>(trace: &Trace<'_>, member: &Member<'_>, all: &'d [Discrepancy]) -> Vec<&'d Discrepancy> {
    let mut found: Vec<_> = all.iter().filter(|it| leads_to(it, trace.refusal) && is_in_place(it, trace)).collect();
    if !found.is_empty() {
        let identities = trace.identities(member);
        let is_refused = |holder: &String| identities.iter().any(|identity| identity.holder == *holder);
        // The workloads of a member share one identity.
        let is_only_one = member.intent().is_none() && !identities.is_empty();
        found.retain(|it| {
            it.cause == Cause::IssuerDocuments || is_only_one || it.holder.as_ref().is_some_and(is_refused)
        });
    }
    found
}

fn leads_to(discrepancy: &Discrepancy, refusal: Refusal) -> bool {
    use Cause::*;
    let causes: &[Cause] = match refusal {
        Refusal::Credential => &[NoCredential, Issuer, Subject, Audience, UnknownClient],
        Refusal::Issuer => &[NoCredential, Issuer, UnknownClient],
        Refusal::Subject => &[NoCredential, Issuer, Subject, UnknownClient],
        Refusal::Audience => &[Audience],
        Refusal::UnknownClient => &[UnknownClient, WrongKindOfId, OtherTenant],
        Refusal::Tenant => &[OtherTenant],
        Refusal::IssuerUnreachable | Refusal::SigningKey => &[IssuerDocuments],
        Refusal::Role | Refusal::VaultRole | Refusal::StorageRole => &[Role],
        Refusal::InFlight | Refusal::RequiredPermissions | Refusal::Unverified | Refusal::FailedCluster => &[Role],
        Refusal::VaultPolicy => &[VaultAccess],
        Refusal::Assignment => return discrepancy.finding.rule == &rules::STALE_GRANT,
        _ => &[],
    };
    causes.contains(&discrepancy.cause)
}

/// Whether it is about the token or the scope that was refused.
fn is_in_place(discrepancy: &Discrepancy, trace: &Trace<'_>) -> bool {
    let (facts, refused) = (&trace.incident.facts, &trace.incident.scope);
    if discrepancy.subject.as_ref().zip(facts.subject.as_ref()).is_some_and(|(own, logged)| own != logged) {
        return false;
    }
    let Some(scope) = &discrepancy.scope else { return true };
    let is_by_vault = matches!(trace.refusal, Refusal::VaultRole | Refusal::VaultPolicy);
    if scope.enclosing(ResourceId::VAULT).is_some() {
        let is_named = |name: &String| scope.name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        return is_by_vault && facts.vault.as_ref().is_none_or(is_named);
    }
    !is_by_vault && !facts.is_denied && refused.as_ref().is_none_or(|refused| scope.contains(refused))
}

/// Whether the dumps hold all that could lead to the incident, so that to find nothing in them means something.
pub(super) fn is_covered(trace: &Trace<'_>, member: &Member<'_>, all: &[Discrepancy], inventory: &Inventory) -> bool {
    let is_gap = |it: &Discrepancy| it.cause == Cause::NotVerified && it.finding.severity > Severity::Info;
    let (identities, incident) = (trace.identities(member), trace.incident);
    let are_dumped = !identities.is_empty()
        && !all.iter().any(is_gap)
        && identities
            .iter()
            .all(|it| it.client_id.as_ref().is_some_and(|id| inventory.identity_by_client_id(id).is_some()));
    match trace.refusal {
        Refusal::Credential | Refusal::Issuer | Refusal::Subject | Refusal::Audience => {
            // Of a managed cluster's credentials, only one for each identity is looked for.
            let mut credentials = identities.iter().flat_map(|it| &it.credentials);
            let is_issuer_known = incident.facts.issuer.is_some() || credentials.all(|it| it.issuer.is_some());
            are_dumped && is_issuer_known && identities.iter().all(|it| it.is_exact)
        }
        Refusal::UnknownClient => are_dumped,
        Refusal::Role => {
            let mut needs = identities.iter().flat_map(|it| &it.assignments);
            are_dumped && needs.any(|(need, _)| incident.scope.as_ref().is_none_or(|scope| need.scope.contains(scope)))
        }
        Refusal::VaultRole | Refusal::VaultPolicy => {
            let mut needs = identities.iter().flat_map(|it| &it.vaults);
            let is_compared = |name: &String| needs.any(|(need, _)| need.vault.eq_ignore_ascii_case(name));
            are_dumped
                && incident.facts.vault.as_ref().filter(|name| inventory.vault(name).is_some()).is_some_and(is_compared)
        }
        Refusal::IssuerUnreachable => {
            let site = member.intent().and_then(|intent| inventory.issuers.site(intent.issuer.known()?));
            site.is_some_and(|site| site.discovery.is_some() && site.keys.is_some())
        }
        _ => false,
    }
}
