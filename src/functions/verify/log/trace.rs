//! From an incident to the cluster or workload, and to the identity that was refused.

use super::fleet::{self, Clue, Fleet, Member};
use super::incident::Incident;
use crate::azure::error_codes::Refusal;
use crate::cluster::ComponentId;
use crate::functions::verify::azure::expected::Expected;
use crate::inventory::Inventory;

/// Who may have been refused.
pub(super) struct Trace<'t> {
    pub incident: &'t Incident,
    pub refusal: Refusal,
    /// The caller's, where the line or a dump gives it.
    pub client_id: Option<String>,
    /// Indexes into the fleet.
    pub members: Vec<usize>,
    /// A value of the caller's that no member has, such as "the issuer `https://example.com"`.
    pub strange: Option<String>,
}

impl<'t> Trace<'t> {
    pub fn new(incident: &'t Incident, refusal: Refusal, fleet: &Fleet<'_>, inventory: Option<&Inventory>) -> Self {
        let client_id = client_id(incident, refusal, inventory);
        let mut trace = Self { incident, refusal, client_id, members: Vec::new(), strange: None };
        let (of_caller, of_place) = (trace.clues_of_caller(), trace.clues_of_place());
        let is_issuer = |clue: &Clue| matches!(clue, Clue::Issuer(_));
        let first_unknown = |counts: &dyn Fn(&Clue) -> bool| {
            let unknown = of_caller.iter().find(|(_, clue)| counts(clue) && fleet.with(clue).is_empty());
            unknown.map(|(described, _)| described.clone())
        };
        let clues: Vec<_> = of_caller.iter().map(|(_, clue)| clue.clone()).chain(of_place).collect();

        // A workload may run in any cluster, so an issuer neither points to one nor speaks against it.
        let but_issuer: Vec<_> = clues.iter().filter(|clue| !is_issuer(clue)).cloned().collect();
        let workloads = fleet.narrowed(&but_issuer).filter(|found| found.iter().all(|&it| !fleet.is_cluster(it)));
        // Every cluster has the same subjects, so one of those does not point to any.
        let is_placed = clues.iter().any(|clue| !matches!(clue, Clue::Subject(_)) && !fleet.with(clue).is_empty());
        let strange_vault = incident.facts.vault.as_ref().filter(|_| !is_placed).map(|it| format!("the vault {it}"));
        if let Some(workloads) = workloads {
            trace.members = workloads;
            trace.strange = first_unknown(&|clue| !is_issuer(clue));
        } else if is_placed {
            trace.members = fleet.narrowed(&clues).unwrap_or_default();
            trace.strange = first_unknown(&|_| true);
        } else if let Some(strange) = first_unknown(&|_| true).or(strange_vault) {
            // Git gives neither a workload's issuer nor all the vaults that its code reads.
            if trace.client_id.is_none() && incident.facts.subject.is_none() && incident.facts.identity.is_none() {
                trace.members = fleet.workloads().collect();
            }
            trace.strange = Some(strange).filter(|_| trace.members.is_empty());
        } else {
            trace.members = fleet.narrowed(&clues).unwrap_or_else(|| trace.without_clues(fleet));
        }
        if trace.members.iter().any(|index| incident.workloads.contains(index)) {
            trace.members.retain(|index| incident.workloads.contains(index));
        }
        trace
    }

    /// The surest first, each with its description.
    fn clues_of_caller(&self) -> Vec<(String, Clue)> {
        let facts = &self.incident.facts;
        let clues = [
            self.client_id.clone().map(|id| (format!("the client ID {id}"), Clue::ClientId(id))),
            facts.identity.clone().map(|id| (format!("the identity {id}"), Clue::Identity(id))),
            facts.issuer.as_ref().map(|url| (format!("the issuer {url}"), Clue::issuer(url))),
            facts.subject.clone().map(|subject| (format!("the subject {subject}"), Clue::Subject(subject))),
        ];
        clues.into_iter().flatten().collect()
    }

    fn clues_of_place(&self) -> impl Iterator<Item = Clue> + use<> {
        let clues = [
            self.incident.cluster_word.clone().map(Clue::Word),
            self.incident.facts.vault.clone().map(Clue::Vault),
            self.incident.scope.as_ref().and_then(|scope| scope.group_scope()).map(Clue::Group),
        ];
        clues.into_iter().flatten()
    }

    /// The members that an error may be about if it names none.
    fn without_clues(&self, fleet: &Fleet<'_>) -> Vec<usize> {
        use Refusal::*;
        let workloads = fleet.workloads();
        let clusters = 0..workloads.start;
        match self.refusal {
            Policy | DenyAssignment | UnknownPrincipal => Vec::new(),
            InFlight | RequiredPermissions | MissingIdentities | Unverified | FailedCluster | InvalidCluster => {
                clusters.filter(|&index| fleet.members[index].intent().is_some_and(|it| it.aro.is_some())).collect()
            }
            _ if !self.incident.workloads.is_empty() => self.incident.workloads.clone(),
            _ if !self.incident.components.is_empty() && !clusters.is_empty() => clusters.collect(),
            // Any program may log these, so it is a guess unless the input has nothing else.
            PodSettings | TokenFile | EntraUnreachable | MetadataUnreachable | SeveralIdentities | StorageRole
            | StorageNetwork | StorageKey | StorageAnonymous | DisabledSecret | MissingSecret => {
                workloads.filter(|_| fleet.members.len() == 1).collect()
            }
            _ => (0..fleet.members.len()).collect(),
        }
    }

    /// The identities of `member` that fit. None does if the caller is not one that Git gives.
    pub fn identities<'m>(&self, member: &'m Member<'_>) -> Vec<&'m Expected> {
        let (facts, scope) = (&self.incident.facts, &self.incident.scope);
        let has_client_id = |it: &Expected| match (&self.client_id, &it.client_id) {
            (Some(caller), Some(own)) => own.eq_ignore_ascii_case(caller),
            // A managed cluster need not name its control plane's client IDs.
            (Some(_), None) => self.strange.is_some(),
            (None, _) => true,
        };
        let has_subject = |it: &Expected| {
            facts.subject.as_ref().is_none_or(|subject| it.credentials.iter().any(|own| own.subject == *subject))
        };
        let has_id = |it: &Expected| facts.identity.is_none() || facts.identity == fleet::resource_id(it);
        let mut left: Vec<_> =
            member.identities.iter().filter(|it| has_client_id(it) && has_subject(it) && has_id(it)).collect();
        let hints: [&dyn Fn(&Expected) -> bool; 4] = [
            &|it| self.can_happen_to(it),
            &|it| {
                it.vaults
                    .iter()
                    .any(|(need, _)| facts.vault.as_ref().is_some_and(|name| need.vault.eq_ignore_ascii_case(name)))
            },
            &|it| it.component.is_some_and(|id| self.incident.components.contains(&id)),
            &|it| it.assignments.iter().any(|(need, _)| scope.as_ref().is_some_and(|scope| need.scope.contains(scope))),
        ];
        for fits in hints {
            if left.iter().any(|it| fits(it)) {
                left.retain(|it| fits(it));
            }
        }
        left
    }

    fn can_happen_to(&self, identity: &Expected) -> bool {
        use Refusal::*;
        match self.refusal {
            Credential | Issuer | Audience | Subject | TokenTime | IssuerUnreachable | SigningKey | TokenFile => {
                !identity.credentials.is_empty()
            }
            StoredCredential => identity.credentials.is_empty() && identity.component.is_some(),
            VaultRole | VaultPolicy | VaultNetwork | VaultKey | DisabledSecret | MissingSecret => {
                !identity.vaults.is_empty()
            }
            NodeIdentity | SeveralIdentities => identity.credentials.is_empty() && identity.component.is_none(),
            StorageRole => identity.component == Some(ComponentId::ImageRegistry),
            // Only the service's own identity has roles on other identities.
            InFlight if self.incident.facts.is_of_service => {
                identity.assignments.iter().any(|(need, _)| need.scope.is_of_type(crate::azure::ResourceId::IDENTITY))
            }
            _ => true,
        }
    }
}

fn client_id(incident: &Incident, refusal: Refusal, inventory: Option<&Inventory>) -> Option<String> {
    let facts = &incident.facts;
    let by_principal =
        || Some(inventory?.identity_by_principal_id(facts.object_id.as_ref()?)?.client_id.to_lowercase());
    match refusal {
        // A principal that Azure does not know is most often a client ID.
        Refusal::UnknownPrincipal => facts.object_id.clone().filter(|_| by_principal().is_none()),
        _ => facts.client_id.clone().filter(|id| facts.object_id.as_ref() != Some(id)).or_else(by_principal),
    }
}
