//! One incident as a finding: who was refused, why, and what to do.

use super::advice::{Advice, COMPARE_AZURE, COMPARE_LIVE, Case};
use super::facts::Facts;
use super::fleet::Fleet;
use super::incident::Incident;
use super::trace::Trace;
use super::{AzureFindings, cause, rules};
use crate::azure::error_codes::{ErrorCode, Refusal};
use crate::functions::verify::azure::Discrepancy;
use crate::functions::verify::azure::expected::Expected;
use crate::functions::verify::cure::Manifests;
use crate::krm::{Finding, Rule};

/// Of clusters, identities or causes, in one finding.
const MAX_SHOWN: usize = 9;

/// All that an incident is judged against.
pub(super) struct Background<'d> {
    pub fleet: &'d Fleet<'d>,
    pub azure: Option<AzureFindings<'d>>,
    pub manifests: &'d Manifests,
}

impl Background<'_> {
    /// `logged` is all that the incident's first line says.
    pub fn diagnose(&self, incident: &Incident, code: &ErrorCode, logged: &Facts) -> Finding {
        let mut trace = Trace::new(incident, code.refusal, self.fleet, self.azure.map(|it| it.inventory));
        // Of the clusters that fit the line, those in which Azure has such a fault are the ones meant.
        let faulty: Vec<_> =
            trace.clusters.iter().copied().filter(|&index| !self.causes(&trace, index).is_empty()).collect();
        if !faulty.is_empty() {
            trace.clusters = faulty;
        }
        let mut finding = match trace.clusters[..] {
            [] => self.of_stranger(&trace, code),
            [only] => self.of_cluster(&trace, code, only),
            _ => self.of_several(&trace, code),
        };
        let after_expected = finding.details.iter().take_while(|(label, _)| *label == "expected").count();
        finding.details.insert(after_expected, ("found", format!("{}{}", code.meaning, logged.described())));
        finding
    }

    fn causes(&self, trace: &Trace<'_>, index: usize) -> Vec<&Discrepancy> {
        let all = self.azure.map_or(&[][..], |azure| &azure.discrepancies[index]);
        cause::explaining(trace, &self.fleet.members[index], all)
    }

    fn of_stranger(&self, trace: &Trace<'_>, code: &ErrorCode) -> Finding {
        let strange = trace.strange.as_deref().unwrap_or("this caller");
        let problem = format!("{} answered {}, and no cluster of the input has {strange}", code.service, code.code);
        // A client ID that neither Git nor Azure has is most likely that of an identity which was replaced.
        let rule = if code.refusal == Refusal::UnknownClient { &rules::SIGN_IN } else { &rules::OTHER_IDENTITY };
        let fix = format!(
            "name the manifests of its cluster, or if a pod has values that Git no longer gives, {COMPARE_LIVE}"
        );
        let mut finding = Finding::new(rule, problem, fix);
        finding.details.extend(self.owner_in_azure(trace).map(|owner| ("cause", owner)));
        finding.with_detail("next", self.manifests.command("verify", None, &["--collect"]))
    }

    /// What the dumps know of a client ID that Git does not have.
    fn owner_in_azure(&self, trace: &Trace<'_>) -> Option<String> {
        let (inventory, id) = (self.azure?.inventory, trace.client_id.as_ref()?);
        if let Some(identity) = inventory.identity_by_principal_id(id) {
            return Some(format!(
                "that is the principal ID of `{}`, whose client ID is {}",
                identity.name(),
                identity.client_id
            ));
        }
        Some(format!("the caller is `{}`, which Git does not name", inventory.identity_by_client_id(id)?.name()))
    }

    fn of_several(&self, trace: &Trace<'_>, code: &ErrorCode) -> Finding {
        let members = || trace.clusters.iter().map(|&index| &self.fleet.members[index]);
        let identities = members().next().map(|member| trace.identities(member)).unwrap_or_default();
        let is_settled = trace.incident.facts.subject.is_some() || trace.client_id.is_some();
        let who = if is_settled { who(&identities) } else { "an identity".into() };
        let problem =
            format!("{} refused {who} of one of {} clusters with {}", code.service, trace.clusters.len(), code.code);
        let finding =
            Finding::new(rule_for(code.refusal), problem, "the line does not say which: name it with `--cluster`");
        let names = members().take(MAX_SHOWN).map(|member| member.intent.id.to_string());
        let more = (trace.clusters.len() > MAX_SHOWN).then(|| format!("and {} more", trace.clusters.len() - MAX_SHOWN));
        finding.with_detail("one of", names.chain(more).collect::<Vec<_>>().join(", "))
    }

    fn of_cluster(&self, trace: &Trace<'_>, code: &ErrorCode, index: usize) -> Finding {
        let (member, causes) = (&self.fleet.members[index], self.causes(trace, index));
        let (intent, mut identities) = (member.intent, trace.identities(member));
        if causes.iter().any(|cause| cause.component.is_some()) {
            identities.retain(|identity| causes.iter().any(|cause| cause.component == identity.component));
        }
        let case = Case { trace, fleet: self.fleet, intent, identities: &identities, manifests: self.manifests };
        let collect = self.manifests.command("verify", Some(&intent.id), &["--collect"]);
        let rule = rule_for(code.refusal);
        let problem = format!("{} refused {} of {} with {}", code.service, who(&identities), intent.id, code.code);
        let finding = match &trace.strange {
            Some(strange) if identities.is_empty() || trace.client_id.is_none() => {
                let problem = format!(
                    "{} answered {} in {}, for which Git does not give {strange}",
                    code.service, code.code, intent.id
                );
                let mut finding = Finding::new(rule, problem, COMPARE_LIVE);
                finding
                    .details
                    .extend(self.owner_in_azure(trace).filter(|_| identities.is_empty()).map(|owner| ("cause", owner)));
                finding.with_detail("next", collect)
            }
            _ if !causes.is_empty() => with_causes(Finding::new(rule, problem, ""), &causes),
            _ if self.is_right_in_azure(trace, index) => {
                let fix = format!("if it was not mended since this line, or only minutes before it, {COMPARE_LIVE}");
                (Finding::new(rule, problem, fix))
                    .with_detail("cause", "none in Azure, which by the dumps holds what Git gives")
                    .with_detail("next", collect)
            }
            _ => {
                let fallback = || Advice { fix: COMPARE_AZURE.into(), next: Some(collect), ..Advice::default() };
                with_advice(Finding::new(rule, problem, ""), case.advice().unwrap_or_else(fallback), code, &identities)
            }
        };
        let ignored = intent.location.finding(rule, "", "").ignored;
        Finding { cluster: Some(intent.id.to_string()), ignored, ..finding }
    }

    fn is_right_in_azure(&self, trace: &Trace<'_>, index: usize) -> bool {
        let member = &self.fleet.members[index];
        self.azure.is_some_and(|azure| cause::is_covered(trace, member, &azure.discrepancies[index], azure.inventory))
    }
}

/// The dumps' own findings say what was expected, and their cures fit what exists.
fn with_causes(mut finding: Finding, causes: &[&Discrepancy]) -> Finding {
    let shown = || causes.iter().take(MAX_SHOWN).map(|cause| &cause.finding);
    let details =
        |wanted| shown().flat_map(move |it| it.details.iter().filter(move |(label, _)| *label == wanted).cloned());
    finding.fix = shown().next().map(|it| it.fix.clone()).unwrap_or_default();
    finding.details.extend(details("expected"));
    finding.details.extend(shown().map(|it| ("cause", format!("{} ({})", it.problem, it.rule.id))));
    finding.details.extend(details("cure"));
    finding
}

fn with_advice(mut finding: Finding, advice: Advice, code: &ErrorCode, identities: &[&Expected]) -> Finding {
    finding.fix = advice.fix;
    finding.details.extend(Some(("expected", advice.expected)).filter(|(_, text)| !text.is_empty()));
    if identities.len() > 1 {
        finding.details.push(("one of", identities.iter().map(|it| it.holder.as_str()).collect::<Vec<_>>().join(", ")));
    }
    finding.details.push(("possible causes", code.refusal.causes().join("\n")));
    finding.details.extend(advice.cures.into_iter().map(|command| ("cure", command)));
    finding.details.extend(advice.next.map(|command| ("next", command)));
    finding
}

fn who(identities: &[&Expected]) -> String {
    if let [only] = identities { only.described.clone() } else { "an identity".into() }
}

fn rule_for(refusal: Refusal) -> &'static Rule {
    match refusal {
        Refusal::Grant | Refusal::Assignment => &rules::ACCESS,
        Refusal::VaultGrant | Refusal::VaultPolicy | Refusal::VaultNetwork | Refusal::VaultKey => &rules::KEY_VAULT,
        _ => &rules::SIGN_IN,
    }
}
