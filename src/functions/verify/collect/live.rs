//! The kubectl calls that dump what `--live` compares.

use std::collections::{BTreeMap, BTreeSet};

use super::ScriptSection;
use crate::cluster::ComponentId;
use crate::functions::verify::kubectl;
use crate::functions::verify::live::wanted::Wanted;
use crate::intent::Intent;
use crate::krm::{Key, Kind, parallel, placeholder, shell};

pub(super) fn part(clusters: &[&Intent]) -> ScriptSection {
    // Two environments may hold one cluster, and each would start its file anew.
    let by_id: BTreeMap<_, _> = clusters.iter().map(|&intent| (intent.location.object(), intent)).collect();
    let clusters: Vec<_> = by_id.into_values().collect();
    let commands = parallel::map(&clusters, 16, |intent| Wanted::of(intent).map(|wanted| commands(&wanted)));
    let mut commands: Vec<_> = commands.into_iter().flatten().flatten().collect();
    if !commands.is_empty() {
        commands.push("admission_policies".into());
    }
    ScriptSection { name: "live", functions: include_str!("live.sh"), commands }
}

/// One call for each kind, since a user may be allowed to read some and not others.
fn commands(wanted: &Wanted) -> Vec<String> {
    // It may serve a key that Git does not name.
    let api_server = Kind::DEPLOYMENT.key(&wanted.namespace, ComponentId::Kms.component().deployment);
    let mut names_by_kind: BTreeMap<Key, BTreeSet<&str>> = BTreeMap::new();
    for key in wanted.keys().chain([&api_server]).filter(|key| !placeholder::is_unfinished(&key.name)) {
        names_by_kind.entry(Key { name: String::new(), ..key.clone() }).or_default().insert(&key.name);
    }
    let file = wanted.cluster.qualified_name().replace('/', "_");
    let entries: BTreeSet<_> = wanted.secret_entries().collect();
    let mut commands = vec![shell::command(["cluster", &file].into_iter().chain(entries))];
    for (kind, names) in names_by_kind {
        let words = ["objects", &kind.namespace, &kind.kind, &kubectl::resource_type(&kind)];
        commands.push(shell::command(words.into_iter().chain(names)));
    }
    commands
}
