//! Finds the client ID of a component's identity in the dumps.

use crate::azure::{ArmId, is_guid};
use crate::cluster::Component;
use crate::intent::azure_side::IntendedIdentity;
use crate::intent::{Intent, Value};
use crate::inventory::{self, Inventory};

pub(super) struct Candidate {
    pub client_id: String,
    /// The identity's resource ID, or the file that has the ID.
    pub source: String,
}

pub(super) struct Lookup<'l> {
    pub intent: &'l Intent,
    pub inventory: &'l Inventory,
    /// A label such as `ingress` names no cluster, so it counts only if there is just one.
    pub is_only_cluster: bool,
}

impl Lookup<'_> {
    /// Each client ID that the dumps have for `identity`, once.
    pub fn candidates(&self, component: &Component, identity: &IntendedIdentity) -> Vec<Candidate> {
        let mut candidates = self.among_identities(identity);
        candidates.extend(self.among_outputs(component, identity));
        candidates.sort_by_key(|it| it.client_id.to_lowercase());
        candidates.dedup_by_key(|it| it.client_id.to_lowercase());
        candidates
    }

    /// Identities that have the name, be they in the right place or not.
    pub fn namesakes(&self, identity: &IntendedIdentity) -> impl Iterator<Item = &inventory::Identity> {
        identity.name.known().into_iter().flat_map(|name| self.inventory.identities_named(name))
    }

    fn among_identities(&self, identity: &IntendedIdentity) -> Vec<Candidate> {
        let account = &self.intent.account;
        let group = identity.group.known().and_then(|group| ArmId::parse(group));
        let tenant = account.tenant.known().filter(|tenant| is_guid(tenant));
        let is_possible = |it: &&inventory::Identity| {
            group.as_ref().is_none_or(|group| group.contains(&it.id))
                && it.tenant.as_ref().zip(tenant).is_none_or(|(own, wanted)| own.eq_ignore_ascii_case(wanted))
        };
        let is_in_subscription = |it: &&inventory::Identity| {
            it.id.subscription().zip(account.subscription.known()).is_some_and(|(own, id)| own.eq_ignore_ascii_case(id))
        };
        let (near, far): (Vec<_>, Vec<_>) = self.namesakes(identity).filter(is_possible).partition(is_in_subscription);
        let nearest = if near.is_empty() { far } else { near };
        nearest.iter().map(|it| Candidate { client_id: it.client_id.clone(), source: it.id.to_string() }).collect()
    }

    fn among_outputs(&self, component: &Component, identity: &IntendedIdentity) -> Vec<Candidate> {
        let text = |value: Value<String>| value.known().cloned();
        let own_names = [identity.name.clone(), identity.id(), self.intent.export_name(component)];
        let mut labels: Vec<Vec<String>> = own_names.into_iter().filter_map(text).map(|name| vec![name]).collect();
        let id = &self.intent.id;
        let mut clusters = vec![id.name.clone(), id.to_string()];
        clusters.extend(id.infra_id.clone());
        clusters.extend(self.is_only_cluster.then(String::new));
        for cluster in clusters {
            labels.extend([component.key, component.azure.identity].map(|key| vec![cluster.clone(), key.into()]));
        }
        let outputs = labels.iter().flat_map(|label| self.inventory.outputs.labelled(label));
        outputs.map(|it| Candidate { client_id: it.client_id.clone(), source: it.file.clone() }).collect()
    }
}
