//! The az and curl commands for `--azure`: each subscription, vault and issuer once.

use std::collections::{BTreeMap, BTreeSet};

use super::ScriptSection;
use crate::azure::ArmId;
use crate::functions::verify::azure::expected::{self, Expected};
use crate::functions::verify::azure::workloads::Workload;
use crate::intent::Intent;
use crate::krm::shell::{command, quote};

/// A dump of an earlier run must not pass for one of this run.
const CLEAR: &str =
    "rm -f azure/{identities,credentials,assignments,roles,subnets,vaults}.json azure/issuer-[0-9]*.json";

#[derive(Default)]
struct Queries {
    /// By subscription: the client IDs and names of the identities whose credentials are compared.
    identities: BTreeMap<String, BTreeSet<String>>,
    /// Subscriptions.
    assignments: BTreeSet<String>,
    /// The subscription of each vault.
    vaults: BTreeMap<String, String>,
    /// The IDs of those of ARO HCP clusters.
    subnets: BTreeSet<String>,
    issuers: BTreeSet<String>,
}

pub(super) fn part(clusters: &[&Intent], workloads: &[Workload<'_>]) -> ScriptSection {
    let mut queries = Queries::default();
    let mut commands = vec![CLEAR.to_owned()];
    for intent in clusters {
        match intent.account.subscription.known() {
            Some(subscription) => expected::of(intent)
                .iter()
                .chain(&expected::unused(intent))
                .for_each(|it| queries.add(it, subscription)),
            None => commands.push(command(["failed", &format!("{}, whose subscription is not known", intent.id)])),
        }
        if let Some(aro) = intent.aro.as_ref().filter(|_| intent.account.subscription.known().is_some()) {
            let subnets = [&aro.subnet].into_iter().chain(&aro.integration_subnet);
            queries.subnets.extend(subnets.filter_map(|subnet| subnet.id.known()).map(ArmId::to_string));
        }
        queries
            .issuers
            .extend(intent.issuer.known().filter(|_| intent.is_federated || intent.is_self_managed()).cloned());
    }
    for (subscription, wanted) in &queries.identities {
        let wanted: String = wanted.iter().map(|word| format!(" \\\n    {}", quote(word))).collect();
        commands.push(command(["identities", subscription]) + &wanted);
    }
    commands.extend(queries.assignments.iter().map(|subscription| command(["grants", subscription])));
    commands.extend(queries.vaults.iter().map(|(name, subscription)| command(["vault", name, subscription])));
    commands.extend(queries.subnets.iter().map(|id| command(["subnet", id])));
    commands.extend((1..).zip(&queries.issuers).map(|(number, url)| command(["issuer", &number.to_string(), url])));
    commands.extend(for_workloads(workloads));
    ScriptSection { name: "azure", functions: include_str!("azure.sh"), commands }
}

/// A workload's manifests name no subscription, so az's current one is searched.
fn for_workloads(workloads: &[Workload<'_>]) -> Vec<String> {
    let client_ids: BTreeSet<_> =
        workloads.iter().filter(|it| it.is_verifiable()).filter_map(Workload::client_id).collect();
    if client_ids.is_empty() {
        return Vec::new();
    }
    let vaults: BTreeSet<_> = workloads.iter().filter_map(|it| Some(it.vault()?.to_lowercase())).collect();
    let wanted: String = client_ids.iter().map(|id| format!(" \\\n    {}", quote(id))).collect();
    let mut commands = vec![
        "local current".into(),
        "current=$(current_subscription) || { failed az account show; return; }".into(),
        format!("identities \"$current\"{wanted}"),
    ];
    commands.extend((!vaults.is_empty()).then(|| "grants \"$current\"".into()));
    commands.extend(vaults.iter().map(|name| format!("vault {} \"$current\"", quote(name))));
    commands
}

impl Queries {
    fn add(&mut self, identity: &Expected, own_subscription: &str) {
        let subscription_of =
            |id: Option<&ArmId>| id.and_then(ArmId::subscription).unwrap_or(own_subscription).to_lowercase();
        let wanted = self.identities.entry(subscription_of(identity.group.as_ref())).or_default();
        // One that needs no federated credential or role may have some all the same.
        wanted.extend(identity.client_id.iter().chain(&identity.name).cloned());
        self.assignments.insert(subscription_of(identity.group.as_ref()));
        self.assignments.extend(identity.assignments.iter().map(|(need, _)| subscription_of(Some(&need.scope))));
        for (need, _) in &identity.vaults {
            self.assignments.insert(subscription_of(need.id.as_ref()));
            self.vaults.insert(need.vault.to_lowercase(), subscription_of(need.id.as_ref()));
        }
    }
}
