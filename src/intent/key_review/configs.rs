//! The encryption configs of two revisions. Rendered output shows its keys even where the cluster is not part of it.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{KeyProblem, Verdict};
use crate::cluster::encryption::{self, KEY, Provider, SECRET};
use crate::intent::key_safety::{self, Cause, Key, Stranded};
use crate::intent::pairing::{Change, Placed, PlacedItem, all_of_kind, pair_namesakes};
use crate::intent::retired::{RetiredKeys, Retirements};
use crate::intent::{Deployed, Environment};
use crate::krm::{Field, Finding, Kind, Location, Object, Severity, secret};
use crate::yaml::Value;

pub(super) fn compare<'e>(
    base: &'e [Environment<'e>],
    head: &'e [Environment<'e>],
    pairs: &[Change<'e>],
    retirements: &Retirements<'_>,
) -> Vec<KeyProblem> {
    let matched = pair_namesakes(configs(base), configs(head));
    let mut unpaired: HashMap<_, Vec<_>> = HashMap::new();
    for &new in &matched.after {
        unpaired.entry(new.item.key()).or_default().push(new);
    }
    let paired = matched.pairs.iter().map(|(old, new)| (*old, std::slice::from_ref(new)));
    let others = matched.before.iter().map(|&old| (old, unpaired.get(old.item.key()).map_or(&[][..], Vec::as_slice)));

    let owners = Owners::new(base, pairs);
    let mut problems = Vec::new();
    for (old, successors) in paired.chain(others) {
        let pair = owners.pair_of(old);
        if successors.is_empty() {
            let goes_with_its_cluster = pair.is_none() && owners.is_of_removed_cluster(old);
            for problem in compare_one(old, None, pair.is_some(), retirements) {
                problems.push(if goes_with_its_cluster {
                    KeyProblem { verdict: Verdict::Note, ..problem.with_severity(Severity::Warning) }
                } else {
                    KeyProblem { pair, ..problem }
                });
            }
        }
        // Any of several could be what it became, so each has to keep its keys.
        let worst = successors
            .iter()
            .map(|&new| compare_one(old, Some(new), true, retirements))
            .max_by_key(|it| it.iter().any(|it| it.verdict != Verdict::Note));
        problems.extend(worst.into_iter().flatten().map(|problem| KeyProblem { pair, ..problem }));
    }
    problems
}

fn configs<'e>(environments: &'e [Environment<'e>]) -> Vec<PlacedItem<'e>> {
    let is_applied = |it: &PlacedItem<'_>| !it.item.header.local_config && it.environment.deployment != Deployed::No;
    all_of_kind(environments, Kind::SECRET).filter(|it| it.item.key().name == SECRET).filter(is_applied).collect()
}

/// The clusters of the base revision, by the namespaces in which their encryption config may lie. Each has its
/// environment's name, and its place among the pairs unless it is gone.
struct Owners<'e>(HashMap<String, HashMap<&'e str, Option<usize>>>);

impl<'e> Owners<'e> {
    fn new(base: &'e [Environment<'e>], pairs: &[Change<'e>]) -> Self {
        let all = base.iter().flat_map(Placed::all_in).map(|cluster| (cluster, None));
        let paired = pairs.iter().enumerate().map(|(index, pair)| (pair.before, Some(index)));
        let mut owners: HashMap<_, HashMap<_, _>> = HashMap::new();
        for (cluster, pair) in all.chain(paired) {
            for namespace in cluster.intent.encryption_namespaces() {
                owners.entry(namespace).or_default().insert(cluster.environment.name.as_str(), pair);
            }
        }
        Self(owners)
    }

    fn pair_of(&self, config: PlacedItem<'_>) -> Option<usize> {
        *self.0.get(&config.item.key().namespace)?.get(config.environment.name.as_str())?
    }

    fn is_of_removed_cluster(&self, config: PlacedItem<'_>) -> bool {
        let Some(clusters) = self.0.get(&config.item.key().namespace) else { return false };
        match clusters.get(config.environment.name.as_str()) {
            Some(own) => own.is_none(),
            None => clusters.values().all(Option::is_none),
        }
    }
}

/// `may_be_running`: nothing suggests that its cluster is gone, so data is under each key that wrote.
fn compare_one(
    old: PlacedItem<'_>,
    new: Option<PlacedItem<'_>>,
    may_be_running: bool,
    retirements: &Retirements<'_>,
) -> Vec<KeyProblem> {
    let (old_secret, new_secret) = (old.item.open(), new.map(|new| new.item.open()));
    let shown = new.unwrap_or(old);
    let field = secret::field(new_secret.as_ref().unwrap_or(&old_secret), KEY);
    let attributed = |it: KeyProblem| KeyProblem { finding: shown.environment.attribute(it.finding), ..it };
    let before = encryption::all_providers(&old_secret, KEY);
    let after = new_secret.as_ref().map_or(Ok(Vec::new()), |secret| encryption::all_providers(secret, KEY));
    let (before, after) = match (before, after) {
        (Ok(before), Ok(after)) => (before, after),
        _ if new_secret.as_ref().is_some_and(|new| content(new) == content(&old_secret)) => return Vec::new(),
        (Err(fault), _) => return vec![attributed(not_compared(&field, "the base revision", &fault))],
        (_, Err(fault)) => return vec![attributed(not_compared(&field, "this revision", &fault))],
    };
    let retired = retirements.of_namespace(&old.item.key().namespace, &shown.environment.name, shown.item.file());
    let change = ConfigChange { before, after, retired, may_be_running, location: field.location() };
    let mut problems = change.stranded_keys();
    problems.extend(change.stranded_plain_text());
    problems.extend(change.repeated_name());
    problems.into_iter().map(attributed).collect()
}

struct ConfigChange {
    before: Vec<Provider>,
    /// Empty if the Secret is removed.
    after: Vec<Provider>,
    retired: RetiredKeys,
    may_be_running: bool,
    location: Location,
}

impl ConfigChange {
    fn stranded_keys(&self) -> Vec<KeyProblem> {
        let in_use = self.before.iter().filter(|provider| provider.encrypts()).cloned().map(Key::Provider);
        key_safety::stranded(in_use, &self.after).into_iter().filter_map(|it| self.unless_retired(it)).collect()
    }

    fn unless_retired(&self, Stranded { key, cause }: Stranded) -> Option<KeyProblem> {
        let is_key = |provider: &Provider| matches!(&key, Key::Provider(own) if own == provider);
        let wrote =
            self.may_be_running && self.resources().any(|it| readers(&self.before, it).next().is_some_and(is_key));
        if !wrote && key.is_in(&self.retired) {
            return None;
        }
        let (what, fix) = match cause {
            Cause::NotServed => (
                "no longer serves all that it did",
                "keep its API version, and list it in the first group that matches each of its resources",
            ),
            Cause::Overwritten => ("has other bytes now", "restore them, and give the new key a new name"),
            Cause::Dropped if self.after.is_empty() => ("is removed with this Secret", "keep the Secret"),
            Cause::Dropped => ("is dropped", "keep it as a later provider, which only reads"),
        };
        let problem = format!("the provider {key} {what}, and data under it could never be read again");
        let when = if wrote { "in a later change, once it no longer writes and" } else { "once" };
        let fix =
            format!("{fix}; {when} no data is left under it, add `{}` to `kms.retiredKeys`", key.retiring_entry());
        Some(KeyProblem::new(Verdict::Refused, &self.location, problem, fix).about(&key))
    }

    /// A resource that no group matches is stored as plain text too.
    fn stranded_plain_text(&self) -> Option<KeyProblem> {
        let writes_plain = |providers, resource| readers(providers, resource).next().is_none_or(|it| !it.encrypts());
        let reads_plain = |providers, resource| {
            writes_plain(providers, resource) || readers(providers, resource).any(|it| !it.encrypts())
        };
        let at_risk: Vec<_> =
            self.resources().filter(|it| reads_plain(&self.before, it) && !reads_plain(&self.after, it)).collect();
        let (verdict, problem, fix) = match at_risk.iter().find(|it| writes_plain(&self.before, it)) {
            Some(resource) => (
                Verdict::Refused,
                format!("`{resource:.100}` are stored as plain text, which no provider reads any more"),
                "list `identity: {}` as the last provider, until every object has been written again",
            ),
            None => (
                Verdict::Note,
                format!(
                    "the provider `identity` is dropped, so `{:.100}` in plain text cannot be read",
                    at_risk.first()?
                ),
                "make sure that every object has been written since encryption was turned on",
            ),
        };
        Some(KeyProblem::new(verdict, &self.location, problem, fix).about(&"identity"))
    }

    fn repeated_name(&self) -> Option<KeyProblem> {
        let name = repeated_v2_name(&self.after).filter(|&name| repeated_v2_name(&self.before) != Some(name))?;
        let problem = format!("two KMS v2 providers are named {name:.60}, so kube-apiserver would not start");
        let fix = "list each once, with all of its resources in one group";
        Some(KeyProblem::new(Verdict::Refused, &self.location, problem, fix))
    }

    /// Those that either revision names, each once. A wildcard stands for what nothing else names.
    fn resources(&self) -> impl Iterator<Item = &str> {
        let named = self.before.iter().chain(&self.after).flat_map(|provider| &provider.resources);
        named.map(String::as_str).collect::<BTreeSet<_>>().into_iter()
    }
}

/// The providers that read `resource`. The first writes it too.
fn readers<'p>(providers: &'p [Provider], resource: &'p str) -> impl Iterator<Item = &'p Provider> {
    providers.iter().filter(move |provider| provider.serves(resource))
}

fn repeated_v2_name(providers: &[Provider]) -> Option<&str> {
    let mut seen = HashSet::new();
    let names = providers.iter().filter(|it| it.api_version == encryption::API_VERSION).map(|it| it.name.as_str());
    names.into_iter().find(|name| !seen.insert(*name))
}

/// What a Secret holds under `KEY` or, if it has no such key, all that it holds.
fn content(secret: &Object<'_>) -> Vec<Option<Value>> {
    let own = secret::field(secret, KEY);
    let fields = if own.exists() { vec![own] } else { vec![secret.at("data"), secret.at("stringData")] };
    fields.iter().map(|field| field.node().map(|node| node.to_value())).collect()
}

/// A config that cannot be read may hold any key, so it is never taken for one that holds none.
fn not_compared(field: &Field<'_>, revision: &str, fault: &Finding) -> KeyProblem {
    let problem =
        format!("this encryption config changes, and its keys were not compared: in {revision}, {}", fault.problem);
    let fix = "make both revisions readable, for example by decrypting them, and compare them with `--previous`";
    KeyProblem::new(Verdict::NotCompared, &field.location(), problem, fix)
}
