//! One incident as a finding: who was refused, why, and what to do.

use std::collections::{HashMap, HashSet};

use super::advice::{Advice, COMPARE_AZURE, Case, compare_pod};
use super::facts::Facts;
use super::fleet::{Fleet, Member};
use super::incident::Incident;
use super::trace::Trace;
use super::{AzureFindings, cause, rules};
use crate::azure::error_codes::{ErrorCode, Refusal};
use crate::functions::verify::az::Manifests;
use crate::functions::verify::azure::Discrepancy;
use crate::functions::verify::azure::expected::Expected;
use crate::functions::verify::azure::workloads::SeenToken;
use crate::inventory::Inventory;
use crate::krm::Finding;

/// Of members, identities or causes, in one finding.
const MAX_SHOWN: usize = 9;

/// All that an incident is compared with.
#[derive(Clone, Copy)]
pub(super) struct Background<'d> {
    pub fleet: &'d Fleet<'d>,
    pub azure: Option<AzureFindings<'d>>,
    pub manifests: &'d Manifests,
}

struct Diagnosis<'d> {
    background: Background<'d>,
    trace: Trace<'d>,
    code: &'d ErrorCode,
    /// All that the incident's first line says.
    logged: &'d Facts,
    /// By member. Workloads are compared with Azure anew, since the line may add their token's issuer.
    of_workloads: HashMap<usize, Vec<Discrepancy>>,
}

impl<'d> Background<'d> {
    pub fn diagnose(self, incident: &'d Incident, code: &'d ErrorCode, logged: &'d Facts) -> Finding {
        let trace = Trace::new(incident, code.refusal, self.fleet, self.inventory());
        let workloads = trace.members.iter().copied().filter(|&index| !self.fleet.is_cluster(index));
        let of_workloads = workloads.map(|index| (index, self.compare_workloads(index, logged))).collect();
        let mut diagnosis = Diagnosis { background: self, trace, code, logged, of_workloads };
        diagnosis.prefer_faulty_members();
        let mut finding = match diagnosis.trace.members[..] {
            [] => diagnosis.of_no_member(),
            [only] => diagnosis.of_member(only),
            _ => diagnosis.of_several(),
        };
        let after_expected = finding.details.iter().take_while(|(label, _)| *label == "expected").count();
        finding.details.insert(after_expected, ("found", format!("{}{}", code.meaning, logged.described())));
        finding
    }

    fn inventory(&self) -> Option<&'d Inventory> {
        self.azure.map(|azure| &azure.dumps.inventory)
    }

    fn compare_workloads(&self, index: usize, logged: &Facts) -> Vec<Discrepancy> {
        let Some(azure) = self.azure else { return Vec::new() };
        let token = SeenToken { issuer: logged.issuer.as_deref(), audience: logged.audience.as_deref() };
        let workloads = self.fleet.members[index].workloads().iter();
        let mut seen = HashSet::new();
        let all = workloads.flat_map(|workload| workload.discrepancies(azure.dumps, token));
        all.filter(|it| seen.insert(it.finding.problem.clone())).collect()
    }
}

impl<'d> Diagnosis<'d> {
    /// Of the members that fit the line, those in which Azure has such a fault are the ones meant.
    fn prefer_faulty_members(&mut self) {
        let faulty = self.trace.members.iter().copied().filter(|&index| !self.causes(index).is_empty());
        let faulty: Vec<_> = faulty.collect();
        if !faulty.is_empty() {
            self.trace.members = faulty;
        }
    }

    fn member(&self, index: usize) -> &'d Member<'d> {
        &self.background.fleet.members[index]
    }

    fn discrepancies(&self, index: usize) -> &[Discrepancy] {
        let of_cluster = || self.background.azure?.discrepancies.get(index);
        self.of_workloads.get(&index).or_else(of_cluster).map_or(&[], Vec::as_slice)
    }

    fn causes(&self, index: usize) -> Vec<&Discrepancy> {
        cause::explaining(&self.trace, self.member(index), self.discrepancies(index))
    }

    fn advice(&self, member: Option<&Member<'_>>, identities: &[&Expected]) -> Advice {
        let Background { fleet, manifests, .. } = self.background;
        let trace = &self.trace;
        let logged = self.logged;
        let inventory = self.background.inventory();
        Case { trace, logged, fleet, member, identities, inventory, manifests }.advice()
    }

    /// As in "Key Vault refused the kms identity of clusters/demo with ForbiddenByRbac".
    fn refused(&self, who: &str) -> Finding {
        let ErrorCode { service, code, refusal, .. } = self.code;
        let problem = match refusal {
            Refusal::UnknownPrincipal => {
                format!("{service} answered {code}: a role was assigned to the client ID of {who}")
            }
            _ if code.contains(' ') => format!("{service} reports \"{code}\" for {who}"),
            _ => format!("{service} refused {who} with {code}"),
        };
        Finding::new(rules::of(*refusal), problem, "")
    }

    fn answered(&self) -> String {
        let ErrorCode { service, code, meaning, .. } = self.code;
        if code.contains(' ') {
            format!("{service} reports that {meaning}")
        } else {
            format!("{service} answered {code}")
        }
    }

    fn of_no_member(&self) -> Finding {
        let refusal = self.trace.refusal;
        let is_of_stranger = !self.background.fleet.members.is_empty() && refusal != Refusal::UnknownPrincipal;
        let mut finding = match self.trace.strange.as_ref().filter(|_| is_of_stranger) {
            Some(strange) => self.of_stranger(strange),
            None => self.with_advice(Finding::new(rules::of(refusal), self.answered(), ""), self.advice(None, &[])),
        };
        finding.details.extend(self.owner_in_azure().map(|owner| ("cause", owner)));
        finding
    }

    fn of_stranger(&self, strange: &str) -> Finding {
        let problem = format!("{}, and no cluster or workload of the input has {strange}", self.answered());
        // A client ID that neither Git nor Azure has is most likely that of an identity which was replaced.
        let rule = if self.trace.refusal == Refusal::UnknownClient { &rules::SIGN_IN } else { &rules::OTHER_IDENTITY };
        let fix = format!("name its manifests, or if a pod has values that Git no longer gives, {}", compare_pod(None));
        Finding::new(rule, problem, fix)
            .with_detail("possible causes", self.trace.refusal.causes().join("\n"))
            .with_detail("next", self.background.manifests.command("verify", None, &["--collect"]))
    }

    /// What the dumps know of a client ID that Git does not have.
    fn owner_in_azure(&self) -> Option<String> {
        let (inventory, id) = (self.background.inventory()?, self.trace.client_id.as_ref()?);
        if let Some(identity) = inventory.identity_by_principal_id(id) {
            let (name, client_id) = (identity.name(), &identity.client_id);
            return Some(format!("that is the principal ID of `{name}`, whose client ID is {client_id}"));
        }
        let name = inventory.identity_by_client_id(id)?.name();
        Some(match self.trace.refusal {
            Refusal::UnknownPrincipal => format!("that is the client ID of `{name}`"),
            _ => format!("the caller is `{name}`, which the input does not name"),
        })
    }

    fn of_several(&self) -> Finding {
        let (trace, fleet) = (&self.trace, self.background.fleet);
        let members = || trace.members.iter().map(|&index| self.member(index));
        let clusters = trace.members.iter().filter(|&&index| fleet.is_cluster(index)).count();
        let (noun, fix) = match clusters {
            0 => ("workloads", "name the log's file after its ServiceAccount, or give only its manifests"),
            _ if clusters == trace.members.len() => ("clusters", "name it with `--cluster`"),
            _ => ("clusters and workloads", "name it with `--cluster`, or give only its manifests"),
        };
        let is_settled = clusters > 0 && (trace.incident.facts.subject.is_some() || trace.client_id.is_some());
        let identities = members().next().filter(|_| is_settled).map(|it| trace.identities(it)).unwrap_or_default();
        let mut finding = self.refused(&format!("{} of one of {} {noun}", who(&identities), trace.members.len()));
        // The dumps' findings on a cluster are reported by themselves. Those on a workload may rest on this line.
        let of_workloads = trace.members.iter().filter(|&&index| !fleet.is_cluster(index));
        let causes: Vec<_> = of_workloads.take(MAX_SHOWN).flat_map(|&index| self.causes(index)).collect();
        finding = match causes[..] {
            [] => finding.with_detail("possible causes", trace.refusal.causes().join("\n")),
            _ => with_causes(finding, &causes),
        };
        finding.fix = format!("the line does not say which: {fix}");
        let more = (trace.members.len() > MAX_SHOWN).then(|| format!("and {} more", trace.members.len() - MAX_SHOWN));
        let names: Vec<_> = members().take(MAX_SHOWN).map(Member::name).chain(more).collect();
        finding.with_detail("one of", names.join(", "))
    }

    fn of_member(&self, index: usize) -> Finding {
        let trace = &self.trace;
        let member = self.member(index);
        let causes = self.causes(index);
        let mut identities = trace.identities(member);
        let has_cause = |identity: &&Expected| causes.iter().any(|it| it.holder.as_ref() == Some(&identity.holder));
        if identities.iter().any(has_cause) {
            identities.retain(has_cause);
        }
        let (name, cluster) = (member.name(), member.intent().map(|intent| &intent.id));
        let collect = self.background.manifests.command("verify", cluster, &["--collect"]);
        let caller = if cluster.is_some() { who(&identities) } else { "the identity" };
        let refused = self.refused(&format!("{caller} of {name}"));
        let finding = match &trace.strange {
            Some(strange) if identities.is_empty() || trace.client_id.is_none() => {
                let problem = format!("{} in {name}, for which Git does not give {strange}", self.answered());
                let mut finding = Finding::new(refused.rule, problem, compare_pod(Some(member)));
                let owner = self.owner_in_azure().filter(|_| identities.is_empty());
                finding.details.extend(owner.map(|owner| ("cause", owner)));
                finding.with_detail("next", collect)
            }
            _ if !causes.is_empty() => with_causes(refused, &causes),
            _ if self.is_right_in_azure(index) => {
                let fix =
                    format!("unless Azure was fixed since this line or just before it, {}", compare_pod(Some(member)));
                Finding { fix, ..refused }
                    .with_detail("cause", "Azure matches Git, so the cause is elsewhere")
                    .with_detail("next", collect)
            }
            _ => {
                let mut advice = self.advice(Some(member), &identities);
                if advice.fix.contains(COMPARE_AZURE) {
                    advice.next.get_or_insert(collect);
                }
                self.with_advice(refused, advice)
            }
        };
        let place = member.intent().map(|it| &it.location).or(member.identities.first().map(|it| &it.location));
        let ignored = place.is_some_and(|place| place.finding(finding.rule, "", "").ignored);
        Finding { cluster: cluster.map(ToString::to_string), ignored, ..finding }
    }

    fn is_right_in_azure(&self, index: usize) -> bool {
        let is_covered =
            |inventory| cause::is_covered(&self.trace, self.member(index), self.discrepancies(index), inventory);
        self.background.inventory().is_some_and(is_covered)
    }

    fn with_advice(&self, mut finding: Finding, advice: Advice) -> Finding {
        finding.fix = advice.fix;
        finding.details.extend(Some(("expected", advice.expected)).filter(|(_, text)| !text.is_empty()));
        if advice.candidates.len() > 1 {
            finding.details.push(("one of", advice.candidates.join(", ")));
        }
        finding.details.push(match advice.cause {
            Some(cause) => ("cause", cause),
            None => ("possible causes", self.trace.refusal.causes().join("\n")),
        });
        finding.details.extend(advice.commands.into_iter().map(|command| ("cure", command)));
        finding.details.extend(advice.next.map(|command| ("next", command)));
        finding
    }
}

/// The dumps' own findings say what was expected, and their commands fit what exists.
fn with_causes(mut finding: Finding, causes: &[&Discrepancy]) -> Finding {
    let shown = || causes.iter().take(MAX_SHOWN).map(|cause| &cause.finding);
    let details = |it: &Finding, wanted: &str| -> Vec<_> {
        it.details.iter().filter(|(label, _)| *label == wanted).cloned().collect()
    };
    finding.fix = shown().next().map(|it| it.fix.clone()).unwrap_or_default();
    finding.details.extend(shown().flat_map(|it| details(it, "expected")));
    finding.details.extend(shown().map(|it| ("cause", format!("{} ({})", it.problem, it.rule.id))));
    finding.details.extend(shown().flat_map(|it| details(it, "found")).map(|(_, found)| ("in Azure", found)));
    finding.details.extend(shown().flat_map(|it| details(it, "cure")));
    finding
}

fn who<'i>(identities: &[&'i Expected]) -> &'i str {
    if let [only] = identities { &only.described } else { "an identity" }
}
