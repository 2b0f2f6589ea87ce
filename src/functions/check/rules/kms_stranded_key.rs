use super::prelude::*;
use crate::cluster::encryption::{self, KEY};
use crate::cluster::rules::STRANDED_KEY;
use crate::functions::check::past::{PlacedItem, all_of_kind, pair_namesakes};
use crate::intent::key_changes::dropped_keys;
use crate::intent::key_safety::{self, Cause, Keeper, Key, KeyRing, Stranded};
use crate::intent::{Deployed, Environment};
use crate::krm::secret;

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &STRANDED_KEY, run: Run::Change(in_cluster) },
    Check { rule: &STRANDED_KEY, run: Run::Repository(in_encryption_configs) },
];

fn in_cluster(repository: &Repository<'_>, change: &Change<'_>, report: &mut Report) {
    for dropped in dropped_keys(change, &repository.retirements) {
        let finding = dropped.location.finding(&STRANDED_KEY, dropped.problem, dropped.fix);
        report.add(Finding { field_state: FieldState::Value, ..finding.with_severity(dropped.severity) });
    }
}

/// Rendered output shows its keys even where the cluster, being local config, is not part of it.
fn in_encryption_configs(repository: &Repository<'_>, report: &mut Report) {
    let matched = pair_namesakes(encryption_configs(repository.previous), encryption_configs(repository.now));
    for (old, new) in matched.pairs {
        compare(repository, old, Some(new), report);
    }
    let removed = repository.pairing.removed.iter().flat_map(|cluster| cluster.intent.encryption_namespaces());
    let of_removed_clusters: HashSet<_> = removed.collect();
    let mut unpaired: HashMap<_, Vec<_>> = HashMap::new();
    matched.after.into_iter().for_each(|new| unpaired.entry(new.item.key()).or_default().push(new));
    for old in matched.before {
        // Any of these could be what it became, so each has to keep its keys.
        let successors = unpaired.get(old.item.key()).map_or(&[][..], Vec::as_slice);
        let mut own = Report::default();
        if successors.is_empty() {
            compare(repository, old, None, &mut own);
        }
        for &new in successors {
            if own.is_empty() {
                compare(repository, old, Some(new), &mut own);
            }
        }
        let goes_with_its_cluster = successors.is_empty() && of_removed_clusters.contains(&old.item.key().namespace);
        report.extend(own.into_iter().map(|finding| finding.warning_if(goes_with_its_cluster)));
    }
}

fn encryption_configs<'e>(environments: &'e [Environment<'e>]) -> Vec<PlacedItem<'e>> {
    let is_applied = |it: &PlacedItem<'_>| !it.item.header.local_config && it.environment.deployment != Deployed::No;
    all_of_kind(environments, Kind::SECRET)
        .filter(|it| it.item.key().name == encryption::SECRET)
        .filter(is_applied)
        .collect()
}

fn compare(repository: &Repository<'_>, old: PlacedItem<'_>, new: Option<PlacedItem<'_>>, report: &mut Report) {
    let (old_secret, new_secret) = (old.item.open(), new.map(|new| new.item.open()));
    let (shown, field) = (new.unwrap_or(old), secret::field(new_secret.as_ref().unwrap_or(&old_secret), KEY));
    let mut add = |problem: String, fix: String, severity| {
        let finding = field.finding(&STRANDED_KEY, problem, fix).with_severity(severity);
        report.add(shown.environment.attribute(Finding { field_state: FieldState::Value, ..finding }));
    };
    let Ok(before) = encryption::providers(&old_secret, KEY) else {
        if new.is_none() || secret::field(&old_secret, KEY).text() != field.text() {
            let problem = "this encryption config changes, and its previous revision is encrypted or cannot be read";
            add(problem.into(), "make sure that it keeps every key".into(), Severity::Warning);
        }
        return;
    };
    let after = new_secret.as_ref().and_then(|secret| encryption::providers(secret, KEY).ok()).unwrap_or_default();
    let [before, after] = [before, after].map(|providers| KeyRing::of(providers.into_iter().map(Key::Provider)));
    let retired =
        repository.retirements.of_namespace(&old.item.key().namespace, &shown.environment.name, shown.item.file());
    for Stranded { key, cause, .. } in key_safety::stranded(&before, &after, &retired, Keeper::Manifests) {
        let (what, fix) = match cause {
            Cause::NotServed => (
                "no longer serves all that it did",
                "keep its API version, and list it in the first group that matches each of its resources",
            ),
            Cause::Overwritten => ("has other bytes now", "restore them, and give the new key a new name"),
            _ if new.is_none() => ("is removed with this Secret", "keep the Secret"),
            _ => ("is dropped", "keep it as a later provider, which only reads"),
        };
        let problem = format!("the provider {key} {what}, and data under it could never be read again");
        let fix = format!("{fix}; once no data is left under it, add `{}` to `kms.retiredKeys`", key.retiring_entry());
        add(problem, fix, cause.severity());
    }
}
