//! Changes as people read them: worst first, and what many clusters have in common only once.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use crate::cli::output::counted;
use crate::functions::diff::{AzureResource, Change, Impact, ResourceKind, Source, WiringChange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Cluster,
    Id,
    At,
    Old,
    New,
    Note,
    Restarts,
    Needs,
    Deletes,
    Leaves,
    Wiring,
}

impl Label {
    pub fn text(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Id => "id",
            Self::At => "at",
            Self::Old => "old",
            Self::New => "new",
            Self::Note => "note",
            Self::Restarts => "restarts",
            Self::Needs => "Azure needs",
            Self::Deletes => "deletes",
            Self::Leaves => "stays behind",
            Self::Wiring => "wiring",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub label: Label,
    pub text: String,
}

/// The changes that have one impact and one summary.
pub struct Group<'c> {
    pub impact: Impact,
    pub is_approved: bool,
    pub summary: &'c str,
    pub clusters: Vec<String>,
    /// What holds for every cluster.
    pub common: Vec<Line>,
    /// The rest, once for each set of clusters that share it, which its first line names. Empty if all are alike.
    pub variants: Vec<Vec<Line>>,
}

/// The groups of `changes`, which come worst first.
pub fn of(changes: &[Change]) -> Vec<Group<'_>> {
    let alike = grouped(changes.iter().map(|it| ((it.impact, it.approved, it.summary.as_str()), it)));
    alike.into_iter().map(|(heading, changes)| group(heading, &changes)).collect()
}

impl Group<'_> {
    /// As in `destructive, approved`.
    pub fn rating(&self) -> String {
        format!("{}{}", self.impact, if self.is_approved { ", approved" } else { "" })
    }
}

fn group<'c>((impact, is_approved, summary): (Impact, bool, &'c str), changes: &[&Change]) -> Group<'c> {
    let all_lines: Vec<_> = changes.iter().map(|change| lines(change)).collect();
    let mut counts: HashMap<&Line, usize> = HashMap::new();
    for line in all_lines.iter().flat_map(HashSet::<&Line>::from_iter) {
        *counts.entry(line).or_default() += 1;
    }
    let is_common = |line: &&Line| counts[line] == changes.len();
    let own_lines = all_lines.iter().map(|lines| lines.iter().filter(|line| !is_common(line)).cloned().collect());
    let variants: Vec<(Vec<Line>, _)> = grouped(own_lines.zip(changes.iter().copied()));

    let mut common = Vec::from_iter(shared_source(changes));
    let has_one_source = !common.is_empty();
    common.splice(..0, (variants.len() == 1).then(|| ids(changes)));
    common.extend(all_lines.iter().take(1).flatten().filter(is_common).cloned());
    let variant = |(own, changes): (Vec<Line>, Vec<&Change>)| {
        let names = Line { label: Label::Cluster, text: cluster_names(&changes).join(", ") };
        [names, ids(&changes)]
            .into_iter()
            .chain(shared_source(&changes).filter(|_| !has_one_source))
            .chain(own)
            .collect()
    };
    let variants = if variants.len() > 1 { variants.into_iter().map(variant).collect() } else { Vec::new() };
    Group { impact, is_approved, summary, clusters: cluster_names(changes), common, variants }
}

/// The values under each key, with the keys in the order in which they first come.
fn grouped<K: Clone + Eq + Hash, V>(entries: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: IndexMap<K, Vec<V>> = IndexMap::new();
    for (key, value) in entries {
        groups.entry(key).or_default().push(value);
    }
    groups.into_iter().collect()
}

fn cluster_names(changes: &[&Change]) -> Vec<String> {
    let name = |change: &&Change| match change.environment.as_str() {
        "" => change.cluster.clone(),
        environment => format!("{} ({environment})", change.cluster),
    };
    let mut names: Vec<_> = changes.iter().map(name).collect();
    names.dedup();
    names
}

/// In the order of the clusters.
fn ids(changes: &[&Change]) -> Line {
    Line { label: Label::Id, text: Vec::from_iter(changes.iter().map(|change| &*change.id)).join(", ") }
}

/// The file and line of `changes`, if all have the same.
fn shared_source(changes: &[&Change]) -> Option<Line> {
    let place = |change: &&Change| {
        let Source { file, line, .. } = change.source.as_ref()?;
        Some(line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    };
    let first = place(changes.first()?)?;
    changes
        .iter()
        .all(|change| place(change).as_ref() == Some(&first))
        .then_some(Line { label: Label::At, text: first })
}

fn lines(change: &Change) -> Vec<Line> {
    let restarts = Vec::from_iter(change.restarts.iter().map(String::as_str)).join(", ");
    let texts: [(Label, Vec<String>); 8] = [
        (Label::Old, Vec::from_iter(change.old.clone())),
        (Label::New, Vec::from_iter(change.new.clone())),
        (Label::Note, change.notes.clone()),
        (Label::Restarts, Vec::from_iter(Some(restarts).filter(|names| !names.is_empty()))),
        (Label::Needs, resources(&change.azure_needs)),
        (Label::Deletes, resources(&change.azure_deletes)),
        (Label::Leaves, resources(&change.azure_leaves)),
        (Label::Wiring, wiring(&change.wiring)),
    ];
    texts.into_iter().flat_map(|(label, texts)| texts.into_iter().map(move |text| Line { label, text })).collect()
}

/// One line for each component, and one for each resource of the whole cluster.
fn resources(resources: &[AzureResource]) -> Vec<String> {
    let mut lines = Vec::new();
    for (owner, owned) in grouped(resources.iter().map(|it| (it.owner.as_deref(), it))) {
        let by_lead = grouped(owned.into_iter().map(|it| ((it.kind, it.brief.lead.as_str()), it.brief.name.as_str())));
        let phrases = by_lead.into_iter().map(|((kind, lead), names)| match kind {
            ResourceKind::Credential => counted(names.len(), lead),
            _ => format!("{lead} {}", names.join(", ")).trim_start().into(),
        });
        match owner {
            Some(owner) => lines.push(format!("{owner}: {}", phrases.collect::<Vec<_>>().join("; "))),
            None => lines.extend(phrases),
        }
    }
    lines
}

/// One line for each difference, with all the objects that have it. One value that changes in many places is one too.
fn wiring(changes: &[WiringChange]) -> Vec<String> {
    let alike = grouped(changes.iter().map(|change| {
        let is_replaced = change.old.is_some() && change.new.is_some();
        (((!is_replaced).then_some(change.path.as_str()), difference(change)), change)
    }));
    let line = |((_, difference), changes): ((_, String), Vec<&WiringChange>)| {
        let paths: IndexSet<_> = changes.iter().map(|change| change.path.as_str()).collect();
        let path = paths.first().filter(|path| paths.len() == 1 && !path.is_empty());
        format!("{}: {}{difference}", objects(&changes), path.map(|path| format!("{path} ")).unwrap_or_default())
    };
    alike.into_iter().map(line).collect()
}

/// Each kind once, as in `Deployment a, b; Secret c`.
fn objects(changes: &[&WiringChange]) -> String {
    let objects: IndexSet<_> = changes.iter().filter_map(|change| change.object.split_once('/')).collect();
    let by_kind = grouped(objects.into_iter()).into_iter().map(|(kind, names)| format!("{kind} {}", names.join(", ")));
    by_kind.collect::<Vec<_>>().join("; ")
}

/// A list or a mapping that comes or goes is only named. The JSON view has it whole.
fn difference(change: &WiringChange) -> String {
    let shown =
        |value: &Json| value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), Into::into);
    let is_scalar = |value: &Json| !value.is_object() && !value.is_array();
    match (&change.old, &change.new) {
        (Some(old), Some(new)) => format!("{} -> {}", shown(old), shown(new)),
        (None, Some(new)) if is_scalar(new) => format!("is set to {}", shown(new)),
        (None, _) => "is added".into(),
        (Some(_), None) => "is removed".into(),
    }
}
