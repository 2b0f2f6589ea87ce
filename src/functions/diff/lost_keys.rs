//! The keys that a change strands, in a cluster or in an encryption config that is kept in Git.

use std::collections::{HashMap, HashSet};

use super::change::{Change, ChangeKind, Impact};
use super::keys::kms_keys;
use super::rules::NOT_COMPARED;
use super::steps::Steps;
use crate::cluster::encryption::{self, KEY, SECRET};
use crate::intent::key_changes::{DroppedKey, dropped_keys, edits_keys};
use crate::intent::key_safety::{self, Keeper, Key, KeyRing, Stranded};
use crate::intent::pairing::{self, Matcher, Place, Placed};
use crate::intent::retired::{RetiredKeys, Retirements};
use crate::intent::{Deployed, Environment};
use crate::krm::{FieldState, Finding, Item, Kind, Location, Report, Severity, secret};

pub(super) fn compare(pair: &pairing::Change<'_>, retirements: &Retirements<'_>, steps: &mut Steps<'_>) {
    let dropped = dropped_keys(pair, retirements);
    // The cluster names a key better than the provider does that is made of it.
    if let Some(old) = config_of(pair.before).filter(|_| dropped.is_empty()) {
        let new = config_of(pair.after);
        let location = place_of(new.unwrap_or(old));
        for dropped in dropped_providers(old, new, &retirements.of_cluster(pair.after), &location) {
            if dropped.is_compared {
                steps.record(lost(dropped));
            } else {
                steps.report.add(not_compared(dropped));
            }
        }
    }
    for dropped in dropped {
        // A placeholder that stays as it was is no gap.
        let is_edited = || edits_keys(pair) || kms_keys(pair.before.intent).text != kms_keys(pair.after.intent).text;
        if dropped.is_compared {
            steps.record(lost(dropped));
        } else if dropped.severity > Severity::Info || is_edited() {
            steps.report.add(not_compared(dropped));
        }
    }
}

/// Rendered output may hold an encryption config without its cluster. What that loses is no cluster's change, and
/// must not pass in silence either.
pub(super) fn report_without_cluster(
    before: &[Environment<'_>],
    after: &[Environment<'_>],
    retirements: &Retirements<'_>,
    report: &mut Report,
) {
    let [old_configs, configs] = [before, after].map(|environments| {
        environments.iter().flat_map(|environment| configs_in(environment).map(move |it| (environment, it))).collect()
    });
    let mut matcher = Matcher::new(old_configs, configs, |&(environment, item)| Place::new(environment, item.file()));
    matcher.pair_by(|(_, item)| Some(item.key()));
    matcher.pair_by_nearest_place(|(_, item)| Some(item.key()));
    let unpaired: HashMap<_, _> = matcher.after.iter().map(|&(_, item)| (item.key(), item)).collect();
    let paired = matcher.pairs.iter().map(|&(old, (_, new))| (old, Some(new)));
    let others = matcher.before.iter().map(|&old| (old, unpaired.get(old.1.key()).copied()));

    let mut with_cluster = HashSet::new();
    for cluster in before.iter().flat_map(Placed::all_in) {
        with_cluster.extend(cluster.intent.encryption_namespaces().map(|it| (&cluster.environment.name, it)));
    }
    for ((environment, old), new) in paired.chain(others) {
        let namespace = &old.key().namespace;
        if !with_cluster.contains(&(&environment.name, namespace.clone())) {
            let retired = retirements.of_namespace(namespace, &environment.name, new.unwrap_or(old).file());
            let location = place_of(new.unwrap_or(old));
            report.extend(dropped_providers(old, new, &retired, &location).into_iter().map(not_compared));
        }
    }
}

fn lost(DroppedKey { key, severity, location, problem, fix, .. }: DroppedKey<'_>) -> Change {
    let summary = match severity {
        Severity::Error => "a key that encrypts etcd is lost",
        _ => "a key that encrypts etcd may be lost",
    };
    let mut change = Change { kind: ChangeKind::KeyLost, old: Some(key.to_string()), ..Change::new(summary) };
    change.raise(Impact::Destructive).note(problem).note(fix);
    change.at(location)
}

fn not_compared(dropped: DroppedKey<'_>) -> Finding {
    let finding = dropped.location.finding(&NOT_COMPARED, dropped.problem, dropped.fix);
    Finding { field_state: FieldState::Value, ..finding }
}

fn configs_in<'e>(environment: &'e Environment<'e>) -> impl Iterator<Item = &'e Item<'e>> {
    let secrets = environment.package.of_kind(Kind::SECRET).map(|id| environment.package.item(id));
    secrets.filter(|it| it.key().name == SECRET && !it.header.local_config && environment.deployment != Deployed::No)
}

fn config_of(cluster: Placed<'_>) -> Option<&Item<'_>> {
    let package = &cluster.environment.package;
    let named = |namespace: String| package.all(&Kind::SECRET.key(&namespace, SECRET));
    let mut items = cluster.intent.encryption_namespaces().flat_map(named).map(|id| package.item(id));
    items.find(|item| !item.header.local_config)
}

fn place_of(config: &Item<'_>) -> Location {
    secret::field(&config.open(), KEY).location()
}

fn dropped_providers<'l>(
    old: &Item<'_>,
    new: Option<&Item<'_>>,
    retired: &RetiredKeys,
    location: &'l Location,
) -> Vec<DroppedKey<'l>> {
    if encryption::providers(&old.open(), KEY).is_err() {
        let text = |config: &Item<'_>| secret::field(&config.open(), KEY).text().to_owned();
        let unknown = DroppedKey {
            key: Key::PartlyKnown([None, None, None]),
            severity: Severity::Warning,
            is_compared: false,
            location,
            problem: "this encryption config changes, and its previous revision is encrypted or cannot be read".into(),
            fix: "make sure that it keeps every key".into(),
        };
        return Vec::from_iter((new.map(text) != Some(text(old))).then_some(unknown));
    }
    let [before, after] = [Some(old), new].map(|config| {
        let providers = config.and_then(|config| encryption::providers(&config.open(), KEY).ok());
        KeyRing::of(providers.into_iter().flatten().map(Key::Provider))
    });
    let dropped = |Stranded { key, cause, .. }| DroppedKey {
        problem: format!("the encryption config no longer reads all that the provider {key} wrote"),
        fix: format!("once no data is left under it, add `{}` to `kms.retiredKeys`", key.retiring_entry()),
        severity: cause.severity(),
        is_compared: true,
        location,
        key,
    };
    key_safety::stranded(&before, &after, retired, Keeper::Manifests).into_iter().map(dropped).collect()
}
