//! The environments that were not built in full. One is an error if it may hold a cluster, and the change touches it.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::clusters::holds_cluster;
use super::{Change, Content, Revision, WAY_OUT, listing};
use crate::build::comparison::{ChangedFile, Pair, Side};
use crate::build::data::Data;
use crate::build::origins;
use crate::build::plan::{EnvironmentRole, Plan};
use crate::krm::build_rules::NOT_JUDGED;
use crate::krm::{Concern, Finding, Item, Kind, Source};

/// What is not known of an environment.
#[derive(Clone)]
pub struct Gap {
    pub plan: Plan,
    pub extent: Extent,
    /// Why, as it is reported whatever the change.
    pub cause: Finding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// It was not built, or without a function that may change any of its objects.
    Objects,
    /// It was built without a remote base or file.
    RemoteBase,
    /// It was built without some of its values.
    Values,
    /// Its chart or its manifests are in another repository.
    Source,
    /// It was not built, lies outside the named paths, and counts only for what it deploys inside them.
    Surroundings,
}

/// The names of the `plans` that may hold something that is compared, or the deployer or values of such a one.
pub fn that_matter(plans: &[Plan]) -> HashSet<&str> {
    let own = plans.iter().filter(|plan| holds_what_is_compared(plan)).collect();
    with_suppliers(own, plans).into_iter().map(|plan| plan.name.as_str()).collect()
}

fn holds_what_is_compared(plan: &Plan) -> bool {
    let mut own = plan.inputs.texts.iter().filter(|text| text.is_own());
    plan.inputs.is_opaque || own.any(|text| Content::of_source(text.source).holds_what_is_compared())
}

/// `found`, and those of `plans` that hold their deployers or values, at any remove.
pub fn with_suppliers<'p>(mut found: Vec<&'p Plan>, plans: &'p [Plan]) -> Vec<&'p Plan> {
    let mut readers: HashMap<*const Source, Vec<&Plan>> = HashMap::new();
    for plan in plans {
        plan.inputs
            .texts
            .iter()
            .filter(|it| it.is_own())
            .for_each(|it| readers.entry(it.source).or_default().push(plan));
    }
    let mut next = 0;
    while let Some(&plan) = found.get(next) {
        let supplied = plan.inputs.texts.iter().filter(|text| !text.is_own());
        found.extend(supplied.flat_map(|text| readers.remove(&std::ptr::from_ref(text.source))).flatten());
        next += 1;
    }
    found
}

pub(super) fn unchecked(change: &Change<'_>) -> Vec<Finding> {
    let sides = change.revisions.map(Gaps::of);
    let mut findings = moved_sources(change.revisions);
    let has_new_config = LazyCell::new(|| change.files.iter().any(|file| change.holds(file, Content::holds_config)));
    let mut reported = HashSet::new();
    for (side, own, other) in [(Side::Head, &sides.head, &sides.base), (Side::Base, &sides.base, &sides.head)] {
        let matter = LazyCell::new(|| that_matter(&own.revision.layout.plans));
        for gap in &own.all {
            let counterpart = other.by_name.get(&(gap.plan.name.as_str(), gap.cause.rule.id)).copied();
            let is_touched = counterpart.is_none_or(|it| own.settings(gap) != other.settings(it))
                || gap.extent != Extent::Values && change.touches(side, gap)
                || gap.extent == Extent::Objects && *has_new_config && holds_cluster(&gap.plan);
            let matters = || match gap.extent {
                Extent::Objects | Extent::RemoteBase | Extent::Values if holds_what_is_compared(&gap.plan) => true,
                Extent::Objects if matter.contains(&*gap.plan.name) => true,
                Extent::Values => false,
                // Only a supplier has a folder here.
                Extent::Surroundings => gap.plan.inputs.folder.is_some() || own.names_cluster(gap, change),
                _ => own.gives_cluster_values(gap) || own.names_cluster(gap, change),
            };
            let lists_otherwise = || {
                let listed = |gaps: &Gaps<'_>, gap: &Gap| listing::of(&gap.plan, gaps.settings(gap), change.clusters);
                let now = listed(own, gap);
                !now.is_empty() && counterpart.is_none_or(|it| listed(other, it) != now)
            };
            if is_touched && (matters() || lists_otherwise()) && reported.insert(&gap.plan.name) {
                findings.push(not_checked(gap, side, counterpart));
            }
        }
    }
    findings
}

fn not_checked(gap: &Gap, side: Side, counterpart: Option<&Gap>) -> Finding {
    let cause = gap.cause.clone();
    let (problem, fix) = match side {
        Side::Head => (format!("this change was not checked, since {}", cause.problem), cause.fix),
        Side::Base => (
            format!("this change was not checked, since in the base revision {}", cause.problem),
            "compare with the last revision that was applied".into(),
        ),
    };
    let fix = if fix.is_empty() { WAY_OUT.into() } else { format!("{fix}; or {WAY_OUT}") };
    let ignored = cause.ignored && counterpart.map_or(side == Side::Base, |it| it.cause.ignored);
    Finding { problem, fix, ignored, ..cause }.stopping(Concern::Gap)
}

/// The gaps of one revision.
struct Gaps<'g> {
    revision: Revision<'g>,
    all: Vec<&'g Gap>,
    /// By the environment and the rule.
    by_name: HashMap<(&'g str, &'g str), &'g Gap>,
    /// The ConfigMaps and Secrets, by name.
    value_objects: HashMap<&'g str, Vec<&'g Item<'static>>>,
}

impl<'g> Gaps<'g> {
    fn of(revision: Revision<'g>) -> Self {
        let all: Vec<_> = revision.contents.gaps.iter().chain(&revision.layout.gaps).collect();
        let by_name = all.iter().map(|&gap| ((gap.plan.name.as_str(), gap.cause.rule.id), gap)).collect();
        let mut value_objects: HashMap<_, Vec<_>> = HashMap::new();
        for item in revision.contents.parts.iter().filter(|_| !all.is_empty()).flat_map(|part| &part.items) {
            if item.key().is(Kind::CONFIG_MAP) || item.key().is(Kind::SECRET) {
                value_objects.entry(item.key().name.as_str()).or_default().push(item);
            }
        }
        Self { revision, all, by_name, value_objects }
    }

    /// What its deployer gives it. Where only values are missing, all else of that was built and compared.
    fn settings(&self, gap: &Gap) -> Vec<Content> {
        let Some(deployment) = &gap.plan.deployment else { return Vec::new() };
        let spec = deployment.object.get("spec");
        let references = [spec.get("valuesFrom"), spec.at("postBuild.substituteFrom")];
        let own = if gap.extent == Extent::Values { &references[..] } else { &[spec] };
        let names = references.iter().flat_map(|list| list.items()).map(|reference| reference.get("name").text());
        let objects = names.filter_map(|name| self.value_objects.get(name)).flatten();
        let objects =
            objects.map(|item| Content::of_item(item)).filter(|it| gap.extent != Extent::Values || is_encrypted(it));
        own.iter().map(|value| Content::of_value(value)).chain(objects).collect()
    }

    fn gives_cluster_values(&self, gap: &Gap) -> bool {
        let files = gap.plan.inputs.texts.iter().filter(|text| text.role == EnvironmentRole::Settings);
        let mut settings = self.settings(gap).into_iter().chain(files.map(|text| Content::of_source(text.source)));
        settings.any(|content| content.has_cluster_values() || content.holds_cluster())
    }

    /// Whether a deployer that was not followed names a folder with a cluster, or a chart that is published from one.
    fn names_cluster(&self, gap: &Gap, change: &Change<'_>) -> bool {
        let Some(deployment) = gap.plan.deployment.as_ref().filter(|_| gap.plan.inputs.folder.is_none()) else {
            return false;
        };
        let paths = Content::of_value(deployment.object.get("spec")).named_paths();
        paths.iter().any(|path| (gap.extent != Extent::Source || path.is_chart) && (change.clusters)().are_in(path))
    }
}

fn is_encrypted(content: &Content) -> bool {
    content.documents.iter().any(|document| document.get("sops").exists())
}

impl Change<'_> {
    /// Whether a file changes that `gap` reads, or might read if it were built.
    fn touches(&self, side: Side, gap: &Gap) -> bool {
        let Revision { survey, layout, .. } = self.revisions[side];
        let inputs = &gap.plan.inputs;
        let is_followed = inputs.folder.is_some() && gap.plan.recipe.is_ok();
        let object = gap.plan.deployment.as_ref().filter(|_| !is_followed && gap.extent != Extent::Source);
        let named = object.map(|it| Content::of_value(it.object.get("spec")).named_paths()).unwrap_or_default();
        let own: HashSet<&PathBuf> = inputs.files.iter().collect();
        let may_read = |file: &ChangedFile| {
            let (path, short) = (&file.paths[side], survey.within_root(&file.paths[side]));
            let is_beside =
                inputs.folder.as_ref().is_some_and(|it| path.starts_with(it)) && !layout.read.contains(path);
            own.contains(path) || !survey.leaves_out(path) && (is_beside || named.iter().any(|it| it.covers(short)))
        };
        self.files.iter().any(|file| may_read(file) && file.has_other_content(self.revisions.map(|it| it.survey)))
    }

    fn holds(&self, file: &ChangedFile, test: fn(&Content) -> bool) -> bool {
        let surveys = self.revisions.map(|it| it.survey);
        let is_read = |side: Side| surveys[side].walk.contains(&file.paths[side]);
        (is_read(Side::Base) || is_read(Side::Head))
            && file.has_other_content(surveys)
            && file.contents(surveys).as_ref().both().into_iter().flatten().any(test)
    }
}

/// Only the files at hand are built, so what another branch, tag or commit holds is not known.
fn moved_sources(revisions: Pair<Revision<'_>>) -> Vec<Finding> {
    let earlier: HashMap<_, _> = revisions.base.layout.plans.iter().map(|plan| (&plan.name, plan)).collect();
    let matter = LazyCell::new(|| that_matter(&revisions.base.layout.plans));
    let has_moved = |plan: &&Plan| {
        let old = earlier.get(&plan.name).filter(|old| old.inputs.revisions != plan.inputs.revisions);
        old.is_some_and(|old| holds_cluster(plan) || matter.contains(&*old.name))
    };
    let finding = |plan: &Plan| {
        let problem = format!("this change was not checked, since {} moves to another Git revision", plan.name);
        let fix = "check out the new one, and name the old one in `--previous-ref`";
        Finding { ignored: false, ..origins::at_own_file(Finding::new(&NOT_JUDGED, problem, fix), plan) }
    };
    revisions.head.layout.plans.iter().filter(has_moved).map(|plan| finding(plan).stopping(Concern::Gap)).collect()
}
