//! From the paths that the user names to the contents of one revision. [`super::comparison`] does so for two.

use std::path::PathBuf;

use anyhow::Result;

use super::comparison::Side;
use super::contents::Contents;
use super::coverage::{environments, notes};
use super::layout::{EnvironmentFinder, Layout};
use super::left_out;
use super::plan::Plan;
use super::recipe::Builder;
use super::repository::Repository;
use super::revision::Revision;
use super::selection::Selection;
use super::survey::{Ground, Survey, roots_of};
use super::tools::Tools;
use super::tree::Tree;
use super::verbose::log_outcomes;
use crate::config::{self, Setting};
use crate::krm::build_rules::{NO_BUILDER, SKIPPED};
use crate::krm::{Finding, Item, Severity};

pub struct Request {
    pub paths: Vec<PathBuf>,
    /// The objects of `--config`.
    pub given: Vec<Item<'static>>,
    /// The file that holds them.
    pub given_file: Option<PathBuf>,
    pub exclude: Vec<String>,
    /// Overrides for the configs.
    pub settings: Vec<Setting>,
    pub tools: Tools,
    pub purpose: Purpose,
}

pub enum Purpose {
    Review,
    /// It reads the input as a review does, and its output is applied.
    Iam,
    /// What lies in the real `output_dir` is no input.
    Render {
        output_dir: Option<PathBuf>,
    },
    /// Argo CD wants the objects of the named folder alone, and follows Applications itself.
    Plugin,
}

impl Purpose {
    pub(super) fn prints_the_input(&self) -> bool {
        matches!(self, Self::Render { .. } | Self::Plugin)
    }
}

pub struct Loader {
    pub(super) request: Request,
    pub(super) builder: Builder,
}

impl Loader {
    pub fn new(mut request: Request) -> Self {
        request.given.retain(|item| !config::is_empty_shorthand(item));
        let builder = Builder::new(request.tools, request.given.is_empty().then(|| request.settings.clone()));
        Self { request, builder }
    }

    pub fn contents(&self) -> Result<Contents> {
        let mut survey = Survey::new(&self.request, self.ground(&self.request.paths)?)?;
        let layout = self.layout(&survey);
        let mut contents = self.build(&survey, &layout, &Vec::from_iter(&layout.plans), Severity::Error)?;
        let everything = Selection::default();
        if !matches!(self.request.purpose, Purpose::Review) && survey.selection.is_narrower_than(&everything) {
            survey.widen_to(&everything);
            contents.report.extend(left_out::notes(&layout, &self.layout(&survey)));
        }
        Ok(contents)
    }

    pub fn revision(&self) -> Result<Revision> {
        Ok(self.contents()?.into_revision())
    }

    /// The head, as it is on disk.
    pub(super) fn ground<'p>(&self, paths: &'p [PathBuf]) -> Result<Ground<'p>> {
        let tree = Tree::new(None)?;
        let (roots, given) = (roots_of(&tree, &self.request.paths), self.request.given.clone());
        Ok(Ground { side: Side::Head, tree, paths, roots, given, enters_hidden: &|_| false })
    }

    pub(super) fn layout(&self, survey: &Survey) -> Layout {
        let repository = Repository::new(&survey.tree, &survey.roots, self.request.tools);
        let (builder, purpose) = (&self.builder, &self.request.purpose);
        let Survey { walk, selection, .. } = survey;
        EnvironmentFinder { repository: &repository, builder, walk, selection, purpose }.layout()
    }

    pub(super) fn build_all(&self, survey: &Survey, without_builder: Severity) -> Result<Contents> {
        let layout = self.layout(survey);
        self.build(survey, &layout, &Vec::from_iter(&layout.plans), without_builder)
    }

    /// Builds these `plans` of `layout`. One that may hold a cluster and has no builder is at least `without_builder`.
    pub(super) fn build(
        &self,
        survey: &Survey,
        layout: &Layout,
        plans: &[&Plan],
        without_builder: Severity,
    ) -> Result<Contents> {
        let mut contents = Contents::build(layout, plans, &self.builder, survey.side)?;
        log_outcomes(self.request.tools.verbosity, survey.side, plans, &contents);
        contents.report.extend(survey.report.iter().cloned());
        let matter = std::cell::LazyCell::new(|| environments::that_matter(&layout.plans));
        for unbuilt in &mut contents.unbuilt {
            for finding in unbuilt.findings.iter_mut().filter(|it| [&NO_BUILDER, &SKIPPED].contains(&it.rule)) {
                if matter.contains(&*unbuilt.name) {
                    finding.severity = finding.severity.max(without_builder);
                }
            }
        }
        for file in contents.parts.iter_mut().flat_map(|part| &mut part.build_inputs.files) {
            *file = survey.tree.label_of_shown(file);
        }
        if !self.request.purpose.prints_the_input() {
            let is_excluded =
                |file: &String| survey.selection.excludes(&path_clean::clean(survey.tree.current_folder.join(file)));
            let is_wanted = |note: &Finding| !note.file.as_ref().is_some_and(is_excluded);
            contents.report.extend(notes::of(&layout.plans, &contents.parts).into_iter().filter(is_wanted));
        }
        contents.given.clone_from(&survey.given);
        contents.settings.clone_from(&self.request.settings);
        let mut sources = survey.walk.files.iter().map(|file| file.source.as_ref().ok());
        contents.is_blank = sources.all(|source| source.is_some_and(|source| source.text.trim().is_empty()));
        let mut named = survey.walk.files.iter().filter_map(|file| file.source.as_ref().ok().filter(|it| !it.walked));
        contents.empty_file = named.find(|source| source.text.trim().is_empty()).map(|source| source.name.clone());
        if matches!(self.request.purpose, Purpose::Plugin) {
            contents.drop_unlisted_manifests();
        }
        Ok(contents)
    }
}
