//! The objects of each environment, and what stood in the way of building them.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use super::chart::JUDGED_WORDS;
use super::data;
use super::layout::Layout;
use super::load::Side;
use super::origins::{self, Origins};
use super::overlays::Overlays;
use super::passed_over::{self, PassedOver};
use super::plan::{Plan, Role, is_left_out};
use super::recipe::{Builder, Notes, Recipe};
use super::tools::failure;
use super::tree::keep;
use crate::cluster::HOSTED_CLUSTER;
use crate::config::{self, Setting};
use crate::intent::{BuildInputs, Deployed};
use crate::krm::build_rules::{ELSEWHERE, FAILED, NO_OBJECTS, REMOTE, UNKNOWN_VALUES};
use crate::krm::{Finding, Item, Key, Package, Parsed, ReadError, Report, Severity, Source};
use crate::yaml::{self, MAX_PIECES};

/// An environment before its configs are read.
pub struct Part {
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
    /// Empty if they go without saying.
    pub findings: Vec<Finding>,
    /// Some of its files are in the repository.
    pub has_files: bool,
    /// It may hold an object that is judged.
    pub matters: bool,
}

#[derive(Default)]
pub struct Contents {
    side: Side,
    pub(super) parts: Vec<Part>,
    pub unbuilt: Vec<Unbuilt>,
    /// How many environments come from other repositories.
    pub(super) elsewhere: usize,
    /// The files, or documents of them, that were passed over.
    pub unreadable: Vec<Unreadable>,
    pub(super) passed_over: Vec<PassedOver>,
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

impl Part {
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
        let (name, folder, settings) = (plan.name.clone(), plan.shown_folder.clone(), plan.inputs.settings.clone());
        let files = plan.inputs.texts.iter().map(|text| text.source.name.clone()).collect();
        let build_inputs = BuildInputs { files, deployer: plan.deployer().cloned() };
        let deployment = if plan.is_dropped { Deployed::No } else { Deployed::Yes };
        Self { name, folder, settings, build_inputs, ..Self::loose(Vec::new(), deployment) }
    }

    pub fn is_loose(&self) -> bool {
        self.name.is_empty()
    }

    pub fn clusters(&self) -> impl Iterator<Item = &Item<'static>> {
        self.items.iter().filter(|item| item.key().is(HOSTED_CLUSTER))
    }
}

impl Contents {
    /// Fails only for a named file that cannot be read, and for too many objects.
    pub(super) fn build(layout: Layout, builder: &Builder, side: Side) -> Result<Self> {
        let Layout { plans, loose, unlisted, unreadable, report } = layout;
        let unreadable = unreadable.into_iter().map(|error| Unreadable { error, source: None }).collect();
        let mut contents = Self { side, unreadable, report, ..Self::default() };
        builder.prepare(&plans);

        let (certain, included): (Vec<_>, Vec<_>) = plans.iter().partition(|plan| plan.includers.is_empty());
        let mut foreign = Vec::new();
        for plan in certain {
            match contents.part_of(plan, builder)? {
                Ok(part) => {
                    contents.report_gaps(plan);
                    contents.parts.push(part);
                }
                Err(finding) if finding.rule == &ELSEWHERE => foreign.push((plan, *finding)),
                Err(finding) => {
                    // A patch for what was left out fails, and is not the cause.
                    let (left_out, _) = gaps_of(plan, Severity::Warning);
                    let is_consequence = !left_out.is_empty() && plan.recipe.is_ok() && finding.rule == &FAILED;
                    let causes =
                        left_out.into_iter().chain((!is_consequence).then(|| with_chart_advice(plan, *finding)));
                    contents.add_unbuilt(plan, "was not built", causes);
                    let part = contents.as_written(plan)?;
                    contents.parts.extend((!part.items.is_empty()).then_some(part));
                }
            }
        }
        contents.report_foreign(foreign);
        for plan in included {
            contents.add_included(plan, builder)?;
        }

        let (items, unlisted) = (contents.read(&loose)?, contents.read(&unlisted)?);
        contents.parts.insert(0, Part::loose(items, Deployed::Yes));
        contents.parts.extend((!unlisted.is_empty()).then(|| Part::loose(unlisted, Deployed::No)));
        contents.passed_over = passed_over::values_files(&plans);
        Ok(contents)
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

    fn part_of(&mut self, plan: &Plan, builder: &Builder) -> Result<Parsed<Part>> {
        let part = Part { is_complete: true, ..Part::of(plan) };
        Ok(match &plan.recipe {
            Err(finding) => Err(finding.clone()),
            Ok(Recipe::Files(sources)) => {
                sources.iter().for_each(|source| self.origins.add_written(Some(&plan.name), source));
                Ok(Part { items: self.read(sources)?, ..part })
            }
            Ok(recipe) => {
                let outcome = builder.build(recipe);
                outcome.text().and_then(|text| self.built(plan, text, &outcome.notes, part))
            }
        })
    }

    /// The files of an environment that cannot be built, with each cluster merged with its plain patches.
    fn as_written(&mut self, plan: &Plan) -> Result<Part> {
        let mut seen = HashSet::new();
        let mut of_role = |role| {
            let sources = plan.inputs.texts.iter().filter(|text| text.role == role).map(|text| text.source);
            sources.filter(|&source| seen.insert(std::ptr::from_ref(source))).collect::<Vec<_>>()
        };
        let mut items = self.read(&of_role(Role::Resource))?;
        // The file of a generator need not be YAML.
        items.extend(of_role(Role::Settings).into_iter().flat_map(|source| source.readable_items().0));
        let (mut package, mut report) = (Package::new(items), Report::default());
        self.origins.overlays.push(Overlays::merge(&mut package, &mut report));
        if plan.includers.is_empty() {
            self.report.extend(report);
        }
        Ok(Part { items: package.items().cloned().collect(), ..Part::of(plan) })
    }

    fn built(&mut self, plan: &Plan, text: &str, notes: &Notes, part: Part) -> Parsed<Part> {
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
        Ok(Part { items, applied, ..part })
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
        let is_renamed_by = |overlay: &Part| {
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

    fn add_unbuilt(&mut self, plan: &Plan, outcome: &str, causes: impl IntoIterator<Item = Finding>) {
        let findings = causes.into_iter().map(|cause| about(plan, outcome, cause)).collect();
        let has_files = !plan.inputs.files.is_empty();
        let matters = !has_files || plan.inputs.may_mention(&JUDGED_WORDS);
        self.unbuilt.push(Unbuilt { name: plan.name.clone(), findings, has_files, matters });
    }

    fn report_gaps(&mut self, plan: &Plan) {
        const OUTCOME: &str = "was built in part";
        let has_cluster = plan.inputs.may_mention(&[HOSTED_CLUSTER.name]);
        let (left_out, others) = gaps_of(plan, if has_cluster { Severity::Warning } else { Severity::Info });
        if !left_out.is_empty() {
            self.add_unbuilt(plan, OUTCOME, left_out);
        }
        for mut gap in others {
            if gap.rule == &UNKNOWN_VALUES && !has_cluster {
                gap.severity = Severity::Info;
            }
            self.report.add(about(plan, OUTCOME, gap));
        }
    }

    /// One note for each other repository.
    fn report_foreign(&mut self, foreign: Vec<(&Plan, Finding)>) {
        let mut counts = HashMap::new();
        foreign.iter().for_each(|(_, finding)| *counts.entry(finding.problem.clone()).or_insert(0_usize) += 1);
        self.elsewhere = foreign.len();
        for (plan, finding) in foreign {
            let Some(count) = counts.remove(&finding.problem) else { continue };
            let finding = about(plan, "was not checked", finding);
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

/// A chart that nothing points at is often given its values by a pipeline, and is not broken.
fn with_chart_advice(plan: &Plan, mut cause: Finding) -> Finding {
    if cause.rule == &FAILED && plan.deployment.is_none() && matches!(plan.recipe, Ok(Recipe::Helm { .. })) {
        cause.fix.push_str("; if it needs more values than its own, check what `helm template` prints with them");
    }
    cause
}

/// `outcome` completes "this environment".
fn about(plan: &Plan, outcome: &str, cause: Finding) -> Finding {
    origins::at_own_file(Finding { problem: format!("this environment {outcome}: {}", cause.problem), ..cause }, plan)
}

/// The finding for a named file that holds no object, or any file whose objects stand in a bare array.
fn without_objects(source: &Source, items: &[Item<'_>]) -> Option<Finding> {
    let is_array_of_objects = |item: &&Item<'_>| {
        item.key().kind.is_empty()
            && item.open().root().items().any(|it| it.get("apiVersion").exists() && it.get("kind").exists())
    };
    if let Some(array) = items.iter().find(is_array_of_objects) {
        let problem = "these objects stand in a bare array, which nothing applies, so they were passed over";
        return Some(Finding::new(&NO_OBJECTS, problem, "make them the `items` of a `List`").about(array));
    }
    if source.walked || items.iter().any(|item| !item.key().kind.is_empty() || item.is_kustomization()) {
        return None;
    }
    let problem = "this file holds no Kubernetes object, so nothing in it was checked";
    let fix = "name the manifests, or the folder that uses this file";
    Some(Finding { file: Some(source.name.clone()), ..Finding::new(&NO_OBJECTS, problem, fix) })
}
