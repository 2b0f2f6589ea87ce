//! `iam`: the Azure side of self-managed and ARO HCP clusters.
//!
//! The Intents become one [`Plan`], and each format is a view of it. As a function, `iam` writes the view for Azure
//! Service Operator into the package.

pub mod adopt;
mod advice;
mod aro;
mod client_ids;
pub mod formats;
mod plan;
mod removal;
mod replaced;
pub mod rules;

pub use plan::Cluster;
pub use replaced::Replaced;

use std::collections::{HashMap, HashSet};

use crate::azure::is_guid;
use crate::cluster::aro::Shape;
use crate::config::Config;
use crate::config::iam::Spec;
use crate::config::rules::INVALID;
use crate::intent::Intent;
use crate::krm::{Change, ItemId, Key, Package, Reconciler, Report, parallel};
use formats::aso::{self, Object};
use plan::{Placeholders, Plan};

pub const NAME: &str = "iam";

pub fn run(package: &mut Package<'_>, configs: &[Config<Spec>], intents: &[Intent], report: &mut Report) {
    for config in configs {
        check_config(config, report);
    }
    // No function can write into Resource Manager's JSON.
    let is_manifest = |intent: &&Intent| intent.aro.as_ref().is_none_or(|aro| aro.shape != Shape::ResourceManager);
    let configured = intents.iter().filter(|intent| intent.configs.iam.is_some()).filter(is_manifest);
    let clusters: Vec<_> = configured.map(|intent| Cluster { environment: "", intent, is_selected: true }).collect();
    let mut plan = Plan::of(&clusters, Placeholders::AreFilledIn, report);
    let additions = aro::prepare(package, &clusters, &mut plan, report);
    let objects = aso::objects(&plan, report);
    let wanted: HashSet<&Key> =
        objects.iter().filter(|it| !is_under_capz(it.cluster.intent)).map(|object| &object.key).collect();
    let mut by_cluster: HashMap<ItemId, Vec<&Object<'_>>> = HashMap::new();
    for object in &objects {
        by_cluster.entry(object.cluster.intent.item).or_default().push(object);
    }
    let outcomes = parallel::map(&clusters, 8, |Cluster { intent, .. }| {
        let own = by_cluster.get(&intent.item).map_or(&[][..], Vec::as_slice);
        reconcile(package, intent, own, &wanted, additions.get(&intent.item).cloned().unwrap_or_default())
    });
    package.apply_unless_failed(outcomes, report);
}

pub fn check_config(config: &Config<Spec>, report: &mut Report) {
    let spec = &config.spec;
    if spec.client_ids_from.as_ref().is_some_and(|from| from.exported && from.config_map.is_some()) {
        let problem = "`exported` and `configMap` exclude each other";
        report.add(config.finding("clientIDsFrom", &INVALID, problem, "give one of them"));
    }
    for key in spec.credential_from.keys().filter(|key| !is_guid(key)) {
        let problem = format!("`{key:.60}` is not a subscription ID");
        report.add(config.finding(&format!("credentialFrom.{key}"), &INVALID, problem, "write it as `GUID: SECRET`"));
    }
    for (name, value) in &spec.tags {
        if name.is_empty() || name.chars().count() > 512 || name.contains(['<', '>', '%', '&', '\\', '?', '/']) {
            let fix = "a tag's name has 1 to 512 characters, and none of `<>%&\\?/`";
            report.add(config.finding(&format!("tags.{name}"), &INVALID, "Azure refuses this name", fix));
        } else if value.chars().count() > 256 {
            let fix = "a tag's value has at most 256 characters";
            report.add(config.finding(&format!("tags.{name}"), &INVALID, "Azure refuses this value", fix));
        }
    }
}

/// Deselects the clusters that have no config. If none has one, they stay, and each reports the keys that it needs.
pub fn leave_out_unconfigured(clusters: &mut [Cluster<'_>], report: &mut Report) {
    let has_config = |cluster: &Cluster<'_>| cluster.intent.configs.iam.is_some();
    if !clusters.iter().any(|cluster| cluster.is_selected && has_config(cluster)) {
        return;
    }
    for cluster in clusters.iter_mut().filter(|cluster| cluster.is_selected && !has_config(cluster)) {
        cluster.is_selected = false;
        if cluster.intent.is_self_managed() || cluster.intent.aro.is_some() {
            let problem = "no AzureIAMConfig selects this cluster, so it is left out".into();
            report.add(cluster.finding(
                &rules::NO_CONFIG,
                problem,
                "select it, or name only the other clusters' files",
            ));
        }
    }
}

fn is_under_capz(intent: &Intent) -> bool {
    intent.aro.as_ref().is_some_and(|aro| aro.shape == Shape::Capz)
}

/// Brings the package in line with a cluster's `own` objects. `wanted` are those of all clusters.
fn reconcile<'a>(
    package: &Package<'a>,
    intent: &Intent,
    own: &[&Object<'_>],
    wanted: &HashSet<&Key>,
    mut additions: aro::Additions,
) -> (Vec<Change<'a>>, Report) {
    let (item, mut report) = (package.item(intent.item), Report::default());
    let on_conflict = intent.configs.iam_or_default().spec.on_conflict;
    let mut reconciler = Reconciler::new(package, intent.iam_owner(), on_conflict, item.host_path()).sharing();
    if is_under_capz(intent) {
        additions.embed(intent, own, &mut report);
    } else {
        own.iter().for_each(|object| reconciler.generate(object.generate(), &mut report));
    }
    for (id, desired) in &additions.0 {
        reconciler.amend(*id, &package.item(*id).open(), desired, &mut report);
    }
    // What this cluster shared passes to the next one that needs it.
    for id in package.owned_by(&intent.iam_owner()) {
        if wanted.contains(package.item(id).key()) {
            reconciler.keep(id);
        }
    }
    if let Some(source) = intent.client_id_source.as_ref().and_then(|source| source.need(&mut report)) {
        let object = item.open();
        let desired = client_ids::desired(intent, source, &object, &mut report);
        reconciler.amend(intent.item, &object, &desired, &mut report);
    }
    let changes = reconciler.finish(&mut report);
    (changes, report)
}
