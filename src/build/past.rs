//! What only the revision before needs: it cannot be corrected, its clusters may have moved, and most of it is unchanged.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::contents::Contents;
use super::layout::Layout;
use super::passed_over::misspelt_cluster;
use super::plan::{Plan, mentions};
use super::recipe::Recipe;
use crate::cluster::HOSTED_CLUSTER;
use crate::functions::check::UNREADABLE;
use crate::intent::Deployed;
use crate::krm::build_rules::{NO_OBJECTS, NOT_JUDGED, UNKNOWN_VALUES};
use crate::krm::{Family, Finding, GROUP, Item, Key, Report, Severity, Source};

/// A text without any of these holds nothing that is compared with the present.
const COMPARED_WORDS: [&str; 4] = [HOSTED_CLUSTER.name, "encryption-config", "EncryptionConfiguration", ".azure.com/v"];
/// A text without any of these holds nothing that the Intent of a cluster in another environment depends on.
const SHARED_WORDS: [&str; 3] = [GROUP, "kube-apiserver", "clientId"];
/// A text without any of these makes no Secret, and not the router's Service. They count only where they change.
const LENT_WORDS: [&str; 6] =
    [" Secret", "\"Secret\"", "'Secret'", "SealedSecret", "secretGenerator", "private-router"];

/// Takes the environments that would be built alike out of both layouts, and counts them.
pub fn drop_unchanged(before: &mut Layout, after: &mut Layout) -> usize {
    if [&SHARED_WORDS[..], &LENT_WORDS].iter().any(|words| shared_texts(before, words) != shared_texts(after, words)) {
        return 0;
    }
    let old: HashMap<_, _> = before.plans.iter().map(|plan| (&plan.name, plan)).collect();
    let is_unchanged = |plan: &&Plan| {
        let is_alike = |old: &&Plan| {
            old.recipe.as_ref().is_ok_and(|recipe| plan.recipe.as_ref().ok() == Some(recipe))
                && old.includers.is_empty() == plan.includers.is_empty()
                && old.inputs.settings == plan.inputs.settings
                && old.deployer() == plan.deployer()
        };
        old.get(&plan.name).is_some_and(is_alike) && !may_share(plan, &SHARED_WORDS) && plan.inputs.gaps.is_empty()
    };
    let mut unchanged: HashSet<_> = after.plans.iter().filter(is_unchanged).map(|plan| plan.name.clone()).collect();
    // Whether an included kustomization is deployed shows only in what includes it.
    let changed: Vec<_> =
        after.plans.iter().chain(&before.plans).filter(|plan| !unchanged.contains(&plan.name)).collect();
    // The aescbc key of one cluster may lie beside another.
    if changed.iter().any(|plan| plan.inputs.may_mention(&LENT_WORDS)) {
        for plan in after.plans.iter().filter(|plan| plan.inputs.may_mention(&["aescbc"])) {
            unchanged.remove(&plan.name);
        }
    }
    for includer in changed.into_iter().flat_map(|plan| &plan.includers) {
        unchanged.remove(&includer.name);
    }
    let count = after.plans.iter().filter(|plan| plan.includers.is_empty() && unchanged.contains(&plan.name)).count();
    for layout in [before, after] {
        layout.plans.retain(|plan| !unchanged.contains(&plan.name));
    }
    count
}

fn may_share(plan: &Plan, words: &[&str]) -> bool {
    !plan.inputs.may_mention(&[HOSTED_CLUSTER.name]) && plan.inputs.may_mention(words)
}

fn shared_texts<'l>(layout: &'l Layout, words: &[&str]) -> ([Vec<&'l Source>; 2], Vec<Option<&'l Recipe>>) {
    let [loose, unlisted] = [&layout.loose, &layout.unlisted]
        .map(|sources| sources.iter().copied().filter(|source| mentions(source, words)).collect());
    let plans = layout.plans.iter().filter(|plan| may_share(plan, words) && !plan.is_dropped);
    ([loose, unlisted], plans.map(|plan| plan.recipe.as_ref().ok()).collect())
}

/// The clusters that the named paths did not hold before.
pub struct Newcomers {
    keys: HashSet<Key>,
    infra_ids: HashSet<String>,
}

impl Newcomers {
    pub fn of(before: &Contents, after: &Contents) -> Self {
        let known: HashSet<_> = before.parts.iter().flat_map(|part| part.clusters()).map(Item::key).collect();
        let clusters = after.parts.iter().flat_map(|part| part.clusters());
        let new: Vec<_> = clusters.filter(|cluster| !known.contains(cluster.key())).collect();
        let keys = new.iter().map(|cluster| cluster.key().clone()).collect();
        Self { keys, infra_ids: new.into_iter().filter_map(infra_id).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Reports each of them that was there before, under a `kind` or `apiVersion` that hid it.
    pub fn report_misspelt(&self, before: &mut Contents) {
        let names: HashSet<_> = self.keys.iter().map(|key| &key.name).collect();
        let namesakes = before.parts.iter().flat_map(|part| &part.items).filter(|it| names.contains(&it.key().name));
        before.report.extend(namesakes.filter_map(misspelt_cluster));
    }

    /// Adds to `before` those environments of `elsewhere` that held one of them, less their other clusters.
    pub fn adopt(&self, elsewhere: Contents, before: &mut Contents) {
        let is_one = |cluster: &Item<'_>| {
            self.keys.contains(cluster.key()) || infra_id(cluster).is_some_and(|id| self.infra_ids.contains(&id))
        };
        let folder_of = |item: &Item<'_>| item.file().and_then(|file| Path::new(file).parent()).map(Path::to_owned);
        for mut part in elsewhere.parts {
            let folders: HashSet<_> = part.clusters().filter(|cluster| is_one(cluster)).map(folder_of).collect();
            let is_whole = !part.is_loose();
            // What deploys it now may lie outside the named paths too.
            part.build_inputs.deployer = None;
            part.items.retain(|item| match item.key().is(HOSTED_CLUSTER) {
                true => is_one(item),
                false => is_whole || folders.contains(&folder_of(item)),
            });
            match before.parts.first_mut().filter(|_| !is_whole && part.deployment == Deployed::Yes) {
                _ if folders.is_empty() => {}
                Some(loose) => loose.items.extend(part.items),
                None => before.parts.push(part),
            }
        }
        before.unbuilt.extend(elsewhere.unbuilt);
        before.origins.absorb(elsewhere.origins);
    }
}

fn infra_id(cluster: &Item<'_>) -> Option<String> {
    cluster.open().at("spec.infraID").known().map(String::from)
}

/// The past cannot be corrected, so its faults count only where they hinder the comparison, and are not the present's.
pub fn keep_what_hinders(before: &mut Contents, after: &Contents, was_named: bool) {
    before.unreadable.retain(|it| it.source.is_none_or(|source| mentions(source, &COMPARED_WORDS)));
    let is_unbuilt_now = |name: &str| after.unbuilt.iter().any(|unbuilt| unbuilt.name == name);
    for unbuilt in before.unbuilt.iter_mut().filter(|unbuilt| !unbuilt.matters || is_unbuilt_now(&unbuilt.name)) {
        unbuilt.findings.clear();
    }
    before.report = std::mem::take(&mut before.report)
        .into_iter()
        .filter(|it| it.rule == &NOT_JUDGED || it.rule == &UNKNOWN_VALUES && it.severity > Severity::Info)
        .collect();

    let has_objects = before.parts.iter().flat_map(|part| &part.items).any(|item| !item.key().kind.is_empty());
    if was_named && !has_objects && before.unbuilt.is_empty() && before.unreadable.is_empty() {
        let fix = "check the step that writes it, or leave out --previous if all is new";
        before.report.add(Finding::new(&NO_OBJECTS, "there is no object", fix));
    }
}

/// Keeps those findings of reading and building that the present lacks, and says that they are about the past.
pub fn reworded(report: Report, present: &Report) -> Report {
    let reported: HashSet<_> = present.iter().map(|it| (&it.problem, &it.environment)).collect();
    let is_kept = |finding: &Finding| {
        finding.rule == &UNREADABLE
            || finding.rule.family == Family::Build && !reported.contains(&(&finding.problem, &finding.environment))
    };
    let reword = |mut finding: Finding| {
        if finding.rule != &NOT_JUDGED {
            finding.problem = format!("changes cannot be judged, since in the previous revision {}", finding.problem);
        }
        finding
    };
    report.into_iter().filter(is_kept).map(reword).collect()
}
