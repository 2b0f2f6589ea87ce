//! The objects of each environment, and what stood in the way of building them.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use super::comparison::Side;
use super::coverage::environments::{Extent, Gap};
use super::data;
use super::layout::Layout;
use super::origins::{self, Origins, about};
use super::plan::{EnvironmentRole, Plan, is_left_out};
use super::recipe::{Builder, Notes, Recipe};
use super::tools::failure;
use super::tree::keep;
use crate::cluster;
use crate::config::{self, Setting};
use crate::intent::{BuildInputs, Deployed};
use crate::krm::build_rules::{ELSEWHERE, FAILED, NO_OBJECTS, REMOTE, UNKNOWN_VALUES};
use crate::krm::{Finding, Item, Key, Parsed, ReadError, Report, Severity, Source};
use crate::yaml::{self, MAX_PIECES};

const IN_PART: &str = "was built in part";

/// An environment before its configs are read.
pub struct RawEnvironment {
    pub name: String,
    /// The folder that it is built from, as the user knows it.
    pub folder: Option<String>,
    pub items: Vec<Item<'static>>,
    /// The configs that ran while it was built.
    pub applied: Vec<Item<'static>>,
    pub deployment: Deployed,
    pub is_complete: bool,
    pub build_inputs: BuildInputs,
    pub settings: Vec<Setting>,
}

/// An environment that could not be built, or only in part.
pub struct Unbuilt {
    pub name: String,
    pub findings: Vec<Finding>,
    /// Some of its files are in the repository.
    pub has_files: bool,
}

#[derive(Default)]
pub struct Contents {
    side: Side,
    pub(super) parts: Vec<RawEnvironment>,
    pub unbuilt: Vec<Unbuilt>,
    /// How many environments come from other repositories.
    pub(super) elsewhere: usize,
    /// The files, or documents of them, that were passed over.
    pub unreadable: Vec<Unreadable>,
    /// All that is not known of the environments, for a comparison to account for.
    pub(super) gaps: Vec<Gap>,
    pub report: Report,
    pub origins: Origins,
    /// The objects of `--config`.
    pub(super) given: Vec<Item<'static>>,
    pub(super) settings: Vec<Setting>,
    /// The input has no file but empty ones.
    pub(super) is_blank: bool,
    /// A named file that is empty.
    pub empty_file: Option<String>,
}

pub struct Unreadable {
    pub error: ReadError,
    /// `None` if the file is no text.
    pub source: Option<&'static Source>,
}

impl RawEnvironment {
    pub fn loose(items: Vec<Item<'static>>, deployment: Deployed) -> Self {
        Self {
            name: String::new(),
            folder: None,
            items,
            applied: Vec::new(),
            deployment,
            is_complete: false,
            build_inputs: BuildInputs::default(),
            settings: Vec::new(),
        }
    }

    fn of(plan: &Plan) -> Self {
        let name = plan.name.clone();
        let folder = plan.shown_folder.clone();
        let settings = plan.inputs.settings.clone();
        let files = plan.inputs.texts.iter().map(|text| text.source.name.clone()).collect();
        let build_inputs = BuildInputs { files, deployer: plan.deployer().cloned() };
        let deployment = if plan.is_dropped { Deployed::No } else { Deployed::Yes };
        Self { name, folder, settings, build_inputs, ..Self::loose(Vec::new(), deployment) }
    }

    fn leave_out_others(&mut self, plan: &Plan) {
        if !plan.others_objects.is_empty() {
            self.items
                .retain(|item| !plan.others_objects.contains(&(item.key().kind.to_string(), item.key().name.clone())));
        }
    }

    pub fn is_loose(&self) -> bool {
        self.name.is_empty()
    }

    pub fn clusters(&self) -> impl Iterator<Item = &Item<'static>> {
        self.items.iter().filter(|item| cluster::is_cluster(item))
    }
}

impl Contents {
    /// Fails only for a named file that cannot be read, and for too many objects.
    pub(super) fn build(layout: &Layout, plans: &[&Plan], builder: &Builder, side: Side) -> Result<Self> {
        let unreadable =
            |it: &ReadError| Unreadable { error: ReadError::new(&it.file, it.cause.clone()), source: None };
        let mut contents = Self {
            side,
            unreadable: layout.unreadable.iter().map(unreadable).collect(),
            report: layout.report.iter().cloned().collect(),
            ..Self::default()
        };
        builder.prepare(plans.iter().copied());

        let (certain, included): (Vec<&Plan>, Vec<_>) = plans.iter().partition(|plan| plan.includers.is_empty());
        let mut foreign = Vec::new();
        for plan in certain {
            match contents.part_of(plan, builder)? {
                Ok(mut part) => {
                    contents.report_gaps(plan);
                    part.leave_out_others(plan);
                    contents.parts.push(part);
                }
                Err(finding) if finding.rule == &ELSEWHERE => foreign.push((plan, *finding)),
                Err(finding) => {
                    // A patch for what was left out fails, and is not the cause.
                    let (left_out, _) = gaps_of(plan, Severity::Warning);
                    let is_consequence = !left_out.is_empty() && plan.recipe.is_ok() && finding.rule == &FAILED;
                    let causes = left_out.into_iter().chain((!is_consequence).then(|| with_advice(plan, *finding)));
                    contents.add_unbuilt(plan, false, causes);
                    let mut part = contents.as_written(plan)?;
                    part.leave_out_others(plan);
                    contents.parts.extend((!part.items.is_empty()).then_some(part));
                }
            }
        }
        contents.report_foreign(foreign);
        for plan in included {
            contents.add_included(plan, builder)?;
        }

        let (items, unlisted) = (contents.read(&layout.loose)?, contents.read(&layout.unlisted)?);
        contents.parts.insert(0, RawEnvironment::loose(items, Deployed::Yes));
        contents.parts.extend((!unlisted.is_empty()).then(|| RawEnvironment::loose(unlisted, Deployed::No)));
        Ok(contents)
    }

    /// Whether anything was there to be read or built.
    pub(super) fn has_objects(&self) -> bool {
        let mut items = self.parts.iter().flat_map(|part| &part.items);
        items.any(is_object) || !self.gaps.is_empty() || !self.unreadable.is_empty()
    }

    /// Keeps, of the files that their kustomization does not list, only what is never applied anyway.
    pub(super) fn drop_unlisted_manifests(&mut self) {
        for part in self.parts.iter_mut().filter(|part| part.deployment == Deployed::No) {
            part.items.retain(|item| config::is_config(item) || item.header.local_config);
        }
    }

    fn read(&mut self, sources: &[&'static Source]) -> Result<Vec<Item<'static>>> {
        let mut all = Vec::new();
        for &source in sources {
            let (items, fault) = source.readable_items();
            self.origins.add_written(None, source);
            match fault {
                Some(error) if !source.walked => bail!(error),
                Some(error) => self.unreadable.push(Unreadable { error, source: Some(source) }),
                None => self.report.extend(without_objects(source, &items)),
            }
            all.extend(items);
            if all.len() > MAX_PIECES {
                bail!(ReadError::new(&source.name, yaml::too_many_pieces(1)));
            }
        }
        Ok(all)
    }

    fn part_of(&mut self, plan: &Plan, builder: &Builder) -> Result<Parsed<RawEnvironment>> {
        let part = RawEnvironment { is_complete: true, ..RawEnvironment::of(plan) };
        Ok(match &plan.recipe {
            Err(finding) => Err(finding.clone()),
            Ok(Recipe::Files(sources)) => {
                sources.iter().for_each(|source| self.origins.add_written(Some(&plan.name), source));
                Ok(RawEnvironment { items: self.read(sources)?, ..part })
            }
            Ok(recipe) => {
                let outcome = builder.build(recipe);
                outcome.text().and_then(|text| self.built(plan, text, &outcome.notes, part))
            }
        })
    }

    /// The files of an environment that cannot be built. No patch is applied.
    fn as_written(&mut self, plan: &Plan) -> Result<RawEnvironment> {
        let mut seen = HashSet::new();
        let mut of_role = |role| {
            let sources = plan.inputs.texts.iter().filter(|text| text.role == role).map(|text| text.source);
            sources.filter(|&source| seen.insert(std::ptr::from_ref(source))).collect::<Vec<_>>()
        };
        let mut items = self.read(&of_role(EnvironmentRole::Resource))?;
        // The file of a generator need not be YAML.
        items.extend(of_role(EnvironmentRole::Settings).into_iter().flat_map(|source| source.readable_items().0));
        Ok(RawEnvironment { items, ..RawEnvironment::of(plan) })
    }

    fn built(&mut self, plan: &Plan, text: &str, notes: &Notes, part: RawEnvironment) -> Parsed<RawEnvironment> {
        let name = origins::name_for(plan, self.side);
        let sources = [text.into(), data::stream(&notes.applied_configs)];
        let sources = sources.map(|text| keep(Source { name: name.clone(), text, walked: true }));
        let [(items, fault), (applied, _)] = sources.map(Source::readable_items);
        if let Some(fault) = fault {
            return Err(failure(format!("its output cannot be read: {}", fault.cause.message), ""));
        }
        self.origins.add_built(plan, sources);
        if plan.includers.is_empty() {
            let placed = notes.findings.iter().map(|it| Finding { file: Some(name.clone()), ..it.clone() });
            self.report.extend(placed);
        }
        Ok(RawEnvironment { items, applied, ..part })
    }

    /// A kustomization that an overlay includes is deployed too if the overlay renames its cluster:
    ///
    /// ```text
    /// prod/   the cluster `clusters/demo`
    /// test/   resources: [../prod], nameSuffix: -test
    /// ```
    fn add_included(&mut self, plan: &Plan, builder: &Builder) -> Result<()> {
        // A mere base need not build by itself, so that is no finding.
        let mut part = match self.part_of(plan, builder)? {
            Ok(part) => part,
            Err(_) => self.as_written(plan)?,
        };
        let overlays: HashSet<_> = plan.includers.iter().filter(|it| it.is_overlay).map(|it| &it.name).collect();
        let own: Vec<_> = part.clusters().map(Item::key).collect();
        let is_renamed_by = |overlay: &RawEnvironment| {
            let is_same =
                |old: &Key, new: &Key| old.name == new.name && [&new.namespace, ""].contains(&&*old.namespace);
            let is_kept = |key: &&Key| overlay.clusters().any(|cluster| is_same(key, cluster.key()));
            overlay.clusters().next().is_some() && !own.iter().any(is_kept)
        };
        if !self.parts.iter().filter(|part| overlays.contains(&part.name)).any(is_renamed_by) {
            part.deployment = Deployed::PossiblyBase;
        }
        if part.clusters().next().is_some() {
            self.parts.push(part);
        }
        Ok(())
    }

    fn add_unbuilt(&mut self, plan: &Plan, is_built_in_part: bool, causes: impl IntoIterator<Item = Finding>) {
        let outcome = if is_built_in_part { IN_PART } else { "was not built" };
        let findings: Vec<_> = causes.into_iter().map(|cause| about(plan, outcome, cause)).collect();
        for cause in &findings {
            let extent = if is_built_in_part && cause.rule == &REMOTE { Extent::RemoteBase } else { Extent::Objects };
            self.add_gap(plan, extent, cause);
        }
        self.unbuilt.push(Unbuilt { name: plan.name.clone(), findings, has_files: !plan.inputs.files.is_empty() });
    }

    fn add_gap(&mut self, plan: &Plan, extent: Extent, cause: &Finding) {
        self.gaps.push(Gap { plan: plan.clone(), extent, cause: cause.clone() });
    }

    fn report_gaps(&mut self, plan: &Plan) {
        let has_cluster = plan.inputs.may_mention(&cluster::WORDS);
        let (left_out, others) = gaps_of(plan, if has_cluster { Severity::Warning } else { Severity::Info });
        if !left_out.is_empty() {
            self.add_unbuilt(plan, true, left_out);
        }
        for gap in others {
            let lacks_values = gap.rule == &UNKNOWN_VALUES;
            let gap = about(plan, IN_PART, gap.note_if(lacks_values && !has_cluster));
            self.add_gap(plan, if lacks_values { Extent::Values } else { Extent::Source }, &gap);
            self.report.add(gap);
        }
    }

    /// One note for each other repository.
    fn report_foreign(&mut self, foreign: Vec<(&Plan, Finding)>) {
        let mut counts = HashMap::new();
        foreign.iter().for_each(|(_, finding)| *counts.entry(finding.problem.clone()).or_insert(0_usize) += 1);
        self.elsewhere = foreign.len();
        for (plan, finding) in foreign {
            let count = counts.remove(&finding.problem);
            let finding = about(plan, "was not checked", finding);
            self.add_gap(plan, Extent::Source, &finding);
            let Some(count) = count else { continue };
            self.report.add(match count - 1 {
                0 => finding,
                others => finding.with_detail("also", format!("{others} more from there")),
            });
        }
    }
}

/// Those that stand for something that is left out, each at least as severe as `least`, and the others.
fn gaps_of(plan: &Plan, least: Severity) -> (Vec<Finding>, Vec<Finding>) {
    let (mut left_out, others): (Vec<_>, _) = plan.inputs.gaps.iter().cloned().partition(is_left_out);
    left_out.iter_mut().for_each(|gap| gap.severity = gap.severity.max(least));
    (merge_remotes(&left_out), others)
}

/// One finding for the URLs that a file lists in a row, since they share a fix.
fn merge_remotes(gaps: &[Finding]) -> Vec<Finding> {
    let is_alike = |a: &Finding, b: &Finding| {
        a.rule == &REMOTE && b.rule == &REMOTE && a.file == b.file && a.severity == b.severity
    };
    let merged = |row: &[Finding]| {
        let (first, others) = row.split_first()?;
        Some(match others.len() {
            0 => first.clone(),
            count => first.clone().with_detail("also", format!("{count} more in this file")),
        })
    };
    gaps.chunk_by(is_alike).filter_map(merged).collect()
}

/// A build that lacks some of its values may well fail, and is not broken.
fn with_advice(plan: &Plan, mut cause: Finding) -> Finding {
    if cause.rule != &FAILED {
        return cause;
    }
    // A chart that nothing points at is often given its values by a pipeline.
    if plan.deployment.is_none() && matches!(plan.recipe, Ok(Recipe::Helm { .. })) {
        cause.fix.push_str("; if it needs more values than its own, check what `helm template` prints with them");
    }
    let unknown_values = plan.inputs.gaps.iter().filter(|gap| gap.rule == &UNKNOWN_VALUES);
    unknown_values.fold(cause, |cause, gap| cause.with_detail("possible cause", &gap.problem))
}

/// An ARO HCP cluster in Resource Manager's JSON has no kind.
pub(super) fn is_object(item: &Item<'_>) -> bool {
    !item.key().kind.is_empty() || cluster::is_cluster(item)
}

/// The finding for a named file that holds no object, or any file whose objects are in a bare array.
fn without_objects(source: &Source, items: &[Item<'_>]) -> Option<Finding> {
    let is_array_of_objects = |item: &&Item<'_>| {
        item.key().kind.is_empty()
            && item.open().root().items().any(|it| it.get("apiVersion").exists() && it.get("kind").exists())
    };
    if let Some(array) = items.iter().find(is_array_of_objects) {
        let problem = "these objects are in a bare array, which nothing applies, so they were passed over";
        return Some(Finding::new(&NO_OBJECTS, problem, "make them the `items` of a `List`").about(array));
    }
    if source.walked || items.iter().any(|item| is_object(item) || item.is_kustomization()) {
        return None;
    }
    let problem = "this file holds no Kubernetes object, so nothing in it was checked";
    let fix = "name the manifests, or the folder that uses this file";
    Some(Finding { file: Some(source.name.clone()), ..Finding::new(&NO_OBJECTS, problem, fix) })
}
