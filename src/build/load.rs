//! From the paths that the user names to the contents of one revision, or of two.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::contents::Contents;
use super::layout::{EnvironmentFinder, Layout};
use super::recipe::Builder;
use super::repository::Repository;
use super::revision::{Revision, Revisions};
use super::selection::Selection;
use super::tools::Tools;
use super::tree::git::Snapshot;
use super::tree::{Kind, Tree, Walk, work_tree_of};
use super::{orphans, passed_over, past};
use crate::config::{self, Setting};
use crate::krm::{Item, Report};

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
    /// What lies in the real `output_dir` is no input.
    Render {
        output_dir: Option<PathBuf>,
    },
    /// Argo CD wants the objects of the named folder alone, and follows Applications itself.
    Plugin,
}

pub enum Past<'p> {
    Paths(&'p [PathBuf]),
    /// The same paths at this Git revision.
    Revision(&'p str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    /// An environment with the same inputs in both revisions is built in neither.
    Changed,
}

/// One of the two revisions of a change. A command that compares nothing reads the head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    Base,
    #[default]
    Head,
}

pub struct Loader {
    request: Request,
    builder: Builder,
}

/// One revision, before it is built.
struct Survey {
    side: Side,
    tree: Tree,
    roots: Vec<PathBuf>,
    walk: Walk,
    /// The objects of `--config`.
    given: Vec<Item<'static>>,
    selection: Selection,
    report: Report,
}

impl Loader {
    pub fn new(mut request: Request) -> Self {
        request.given.retain(|item| !config::is_empty_shorthand(item));
        let builder = Builder::new(request.tools, request.given.is_empty().then(|| request.settings.clone()));
        Self { request, builder }
    }

    pub fn contents(&self) -> Result<Contents> {
        let survey = self.present(&self.request.paths)?;
        self.build(&survey, self.layout(&survey))
    }

    pub fn revision(&self) -> Result<Revision> {
        Ok(self.contents()?.into_revision())
    }

    pub fn revisions(&self, past: &Past<'_>, scope: Scope) -> Result<Revisions> {
        // A change may delete the very folder that is named. A path that neither revision has is a mistake.
        let is_gone = |path: &PathBuf| {
            let is_missing = path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
            matches!(past, Past::Revision(_)) && path != Path::new("-") && is_missing
        };
        let (gone, paths): (Vec<_>, Vec<_>) = self.request.paths.iter().cloned().partition(is_gone);
        let now = self.present(&paths)?;
        let mut then = Survey { side: Side::Base, ..self.past(past, &now)? };
        if let Some(path) = gone.iter().find(|path| then.tree.resolve(&then.tree.current_folder.join(path)).is_err()) {
            bail!("cannot read {}: neither revision has it", path.display());
        }
        let (mut layout_before, mut layout_after) = (self.layout(&then), self.layout(&now));
        orphans::find(&mut layout_before, &then.tree, &mut layout_after, &now.tree);
        let moved_sources = passed_over::moved_sources(&layout_before.plans, &layout_after.plans);
        let [old_configs, configs] = [&then, &now].map(|it| it.given.first().and_then(|it| Some(&it.source?.text)));
        let may_skip = scope == Scope::Changed && old_configs == configs;
        let unchanged = if may_skip { past::drop_unchanged(&mut layout_before, &mut layout_after) } else { 0 };
        self.builder.prepare(layout_after.plans.iter().chain(&layout_before.plans));
        let (mut before, mut after) = (self.build(&then, layout_before)?, self.build(&now, layout_after)?);
        after.report.extend(moved_sources);

        let newcomers = past::Newcomers::of(&before, &after);
        if matches!(past, Past::Revision(_)) && !newcomers.is_empty() {
            // They may have been moved here from a path that is not named.
            let mut vanished = then.tree.vanished_files();
            vanished.retain(|file| !then.walk.contains(file));
            then.walk = Walk::of_files(&then.tree, vanished, &|path| then.selection.excludes(path));
            newcomers.adopt(self.build(&then, self.layout(&then))?, &mut before);
        }
        past::keep_what_hinders(&mut before, &after, matches!(past, Past::Paths(_)));
        newcomers.report_misspelt(&mut before);
        passed_over::report_changes(&mut before, &after);
        let (mut before, mut after) = (before.into_revision(), after.into_revision());
        before.report = past::reworded(before.report, &after.report);
        after.origins.absorb(std::mem::take(&mut before.origins));
        Ok(Revisions { before, after, unchanged })
    }

    fn present(&self, paths: &[PathBuf]) -> Result<Survey> {
        let tree = Tree::new(None)?;
        let roots = self.request.paths.iter().flat_map(|path| folders_above(&tree, path).into_iter().rev()).collect();
        self.survey(tree, paths, roots, None)
    }

    fn past(&self, past: &Past<'_>, now: &Survey) -> Result<Survey> {
        let paths = &self.request.paths;
        match *past {
            Past::Revision(revision) => {
                if paths.iter().any(|path| path == Path::new("-")) {
                    bail!("standard input has no past for --previous-ref to read; use --previous");
                }
                let mut snapshot = Snapshot::default();
                for path in paths {
                    snapshot.add(&folder_of(&now.tree, path), revision)?;
                }
                self.survey(Tree::new(Some(snapshot))?, paths, now.roots.clone(), Some(&now.selection))
            }
            Past::Paths(old_paths) => {
                let mut tree = Tree::new(None)?;
                if let ([old], [new]) = (old_paths, &paths[..]) {
                    tree.label_as(old, new);
                }
                // A root that holds the present too would have a Flux or Argo CD object of the past build the present.
                let holds_present = |root: &PathBuf| now.walk.named.iter().any(|path| path.starts_with(root));
                let roots = old_paths.iter().flat_map(|path| folders_above(&tree, path).into_iter().rev());
                let roots = roots.filter(|root| !holds_present(root)).collect();
                self.survey(tree, old_paths, roots, None)
            }
        }
    }

    fn survey(&self, tree: Tree, paths: &[PathBuf], roots: Vec<PathBuf>, now: Option<&Selection>) -> Result<Survey> {
        let (mut selection, mut report) = (Selection::excluding(&self.request.exclude, &tree)?, Report::default());
        let output_dir = match &self.request.purpose {
            Purpose::Render { output_dir } => output_dir.as_deref(),
            _ => None,
        };
        let mut walk = Walk::new(&tree, paths, &|path| Some(path) == output_dir || selection.excludes(path))?;
        let given = self.given_before(&tree).unwrap_or_else(|| self.request.given.clone());
        selection.add_configs(&tree, &given, &walk.files, &mut report);
        if let Some(now) = now {
            report.extend(passed_over::newly_excluded(&walk.files, &selection, now));
            selection.inherit(now);
        }
        walk.files.retain(|file| !selection.excludes(&file.path));
        Ok(Survey { side: Side::Head, tree, roots, walk, given, selection, report })
    }

    /// What the file of `--config` held in the past, if Git has it.
    fn given_before(&self, tree: &Tree) -> Option<Vec<Item<'static>>> {
        let name = self.request.given_file.as_ref().filter(|_| tree.is_past() && !self.request.given.is_empty())?;
        let file = tree.find(&tree.current_folder.join(name), Kind::File)?;
        let (mut items, fault) = tree.source(&file).ok()?.readable_items();
        items.retain(|item| !config::is_empty_shorthand(item));
        (fault.is_none() && !items.is_empty()).then_some(items)
    }

    fn layout(&self, survey: &Survey) -> Layout {
        let repository = Repository::new(&survey.tree, &survey.roots, self.request.tools);
        let (builder, purpose) = (&self.builder, &self.request.purpose);
        let Survey { walk, selection, .. } = survey;
        EnvironmentFinder { repository: &repository, builder, walk, selection, purpose }.layout()
    }

    fn build(&self, survey: &Survey, layout: Layout) -> Result<Contents> {
        let mut contents = Contents::build(layout, &self.builder, survey.side)?;
        contents.report.extend(survey.report.iter().cloned());
        for file in contents.parts.iter_mut().flat_map(|part| &mut part.build_inputs.files) {
            *file = survey.tree.label_of_shown(file);
        }
        if matches!(self.request.purpose, Purpose::Review) {
            let is_excluded =
                |file: &String| survey.selection.excludes(&path_clean::clean(survey.tree.current_folder.join(file)));
            contents.passed_over.retain(|it| !it.finding.file.as_ref().is_some_and(is_excluded));
            contents.passed_over.extend(passed_over::wrapped_clusters(&contents.parts));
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

/// The real folder that `path` is, or lies in.
fn folder_of(tree: &Tree, path: &Path) -> PathBuf {
    let path = tree.current_folder.join(path);
    let folder = path.ancestors().find(|folder| folder.is_dir());
    folder.and_then(|folder| folder.canonicalize().ok()).unwrap_or_else(|| tree.current_folder.clone())
}

/// The folders that may be the root of the repository that holds `path`, from the inside out.
fn folders_above(tree: &Tree, path: &Path) -> Vec<PathBuf> {
    let folder = folder_of(tree, path);
    let current = Some(&*tree.current_folder).filter(|current| folder.starts_with(current));
    let top = work_tree_of(&folder).or(current).unwrap_or(&folder);
    folder.ancestors().take_while(|above| above.starts_with(top)).map(PathBuf::from).collect()
}
