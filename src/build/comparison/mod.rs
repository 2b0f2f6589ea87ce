//! Reads and builds the two revisions of a change.

mod files;
mod moved;
mod pair;
mod unchanged;

pub use files::ChangedFile;
pub use pair::{Pair, Side};

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::contents::Contents;
use super::coverage::{self, is_harmless};
use super::layout::Layout;
use super::load::Loader;
use super::orphans;
use super::revision::Revision;
use super::survey::{Ground, Survey, folder_of, roots_of};
use super::tree::git::Snapshot;
use super::tree::{Kind, Tree, Walk, is_manifest};
use super::verbose::log_skipped;
use crate::config::{self, Spec, check};
use crate::functions::findings::{self, Findings, Policy, Sources};
use crate::krm::build_rules::NO_OBJECTS;
use crate::krm::{Concern, Finding, Item, Report, Severity};
use files::Files;
use moved::Newcomers;

pub enum Base<'p> {
    Paths(&'p [PathBuf]),
    /// The same paths at this Git revision.
    Revision(&'p str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    /// An environment that the change cannot affect is built in neither revision.
    Changed,
}

pub struct Comparison {
    pub base: Revision,
    pub head: Revision,
    /// The head without what it adds to `exclude` or takes from `environments`, if it does so.
    pub unfiltered_head: Option<Revision>,
    /// An error for each part of the change that is neither compared nor harmless.
    pub unchecked: Vec<Finding>,
    /// How many environments were left out of both revisions.
    pub unchanged: usize,
}

impl Comparison {
    /// The last step of a command, for findings on the base revision alone.
    pub fn finish_base(&self, report: Report, policy: Policy<'_>) -> Findings {
        let sources = Sources { environments: &self.base.environments, origins: Some(&self.head.origins) };
        findings::finish(report, policy, sources)
    }
}

impl Loader {
    pub fn comparison(&self, base: &Base<'_>, mut scope: Scope) -> Result<Comparison> {
        let (mut surveys, files) = match *base {
            Base::Paths(paths) => self.survey_paths(paths)?,
            Base::Revision(revision) => self.survey_revision(revision)?,
        };
        // A change cannot weaken its own review.
        let mut filtered_head = None;
        if surveys.head.selection.is_narrower_than(&surveys.base.selection) {
            filtered_head = Some(self.build_all(&surveys.head, Severity::Warning)?);
            surveys.head.widen_to(&surveys.base.selection);
            scope = Scope::All;
        }
        let mut layouts = surveys.as_ref().map(|survey| self.layout(survey));
        orphans::find(&mut layouts.base, &surveys.base.tree, &mut layouts.head, &surveys.head.tree);
        let (mut contents, unchanged) = self.build_both(surveys.as_ref(), layouts.as_ref(), scope)?;
        if matches!(base, Base::Revision(_)) {
            self.find_moved_clusters(&mut surveys.base, &mut contents)?;
        }

        let revisions = Pair::of(|side| coverage::Revision {
            survey: &surveys[side],
            layout: &layouts[side],
            contents: &contents[side],
        });
        let mut unchecked = coverage::unchecked(revisions, &files.changed, &files.all);
        if matches!(base, Base::Paths(_)) && !contents.base.has_objects() {
            let problem = "this change was not checked, since the base revision has no object";
            let fix = "check the step that writes it, or leave out --previous if all is new";
            unchecked.push(Finding::new(&NO_OBJECTS, problem, fix).stopping(Concern::Gap));
        }

        let Pair { mut base, head } = contents.map(Contents::into_revision);
        let (mut head, mut unfiltered_head) = match filtered_head {
            Some(filtered) => (filtered.into_revision(), Some(head)),
            None => (head, None),
        };
        for other in unfiltered_head.iter_mut().chain([&mut base]) {
            head.origins.absorb(std::mem::take(&mut other.origins));
        }
        Ok(Comparison { base, head, unfiltered_head, unchecked, unchanged })
    }

    fn survey_paths(&self, base_paths: &[PathBuf]) -> Result<(Pair<Survey>, Files)> {
        let (paths, enters_hidden) = (&self.request.paths[..], &|folder: &Path| !is_tool_folder(folder));
        let head = Survey::new(&self.request, Ground { enters_hidden, ..self.ground(paths)? })?;
        let mut tree = Tree::new(None)?;
        if let ([old], [new]) = (base_paths, paths) {
            tree.label_as(old, new);
        }
        // A root that holds the head too would have a Flux or Argo CD object of the base revision build the head.
        let mut roots = roots_of(&tree, base_paths);
        roots.retain(|root| !head.walk.named.iter().any(|path| path.starts_with(root)));
        let given = self.request.given.clone();
        let base = Survey::new(
            &self.request,
            Ground { side: Side::Base, tree, paths: base_paths, roots, given, enters_hidden },
        )?;
        let files = Files::below(Pair { base: &base.tree, head: &head.tree }, Pair { base: base_paths, head: paths });
        Ok((Pair { base, head }, files))
    }

    fn survey_revision(&self, revision: &str) -> Result<(Pair<Survey>, Files)> {
        let paths = &self.request.paths[..];
        if paths.iter().any(|path| path == Path::new("-")) {
            bail!("standard input has no base revision for --previous-ref to read; use --previous");
        }
        // A change may delete the very folder that is named. A path that neither revision has is a mistake.
        let is_gone = |path: &PathBuf| path.symlink_metadata().is_err_and(|it| it.kind() == io::ErrorKind::NotFound);
        let (gone, present): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_gone);
        let ground = self.ground(&present)?;
        let mut snapshot = Snapshot::default();
        snapshot.may_fetch = self.request.tools.allows_remote;
        for path in paths {
            snapshot.add(&folder_of(&ground.tree, path), revision)?;
        }
        let (all, changed) = (snapshot.work_tree_files()?, snapshot.changed_files()?);

        // What Git ignores in a hidden folder is a tool's cache, or another work tree.
        let folders: HashSet<_> = all.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let enters_hidden = &|folder: &Path| folders.contains(folder) && !is_tool_folder(folder);
        let head = Survey::new(&self.request, Ground { enters_hidden, ..ground })?;
        let tree = Tree::new(Some(snapshot))?;
        let (roots, given) = (head.roots.clone(), self.given_in_base(&tree, &changed));
        let enters_hidden = &|folder: &Path| !is_tool_folder(folder);
        let base = Survey::new(&self.request, Ground { side: Side::Base, tree, paths, roots, given, enters_hidden })?;
        if let Some(path) = gone.iter().find(|path| base.tree.resolve(&base.tree.current_folder.join(path)).is_err()) {
            bail!("cannot read {}: neither revision has it", path.display());
        }

        let mut surveys = Pair { base, head };
        let is_named = |file: &Path| surveys.as_ref().both().iter().any(|survey| survey.walk.contains(file));
        // A sparse checkout lacks files that the change does not delete.
        let others = all.iter().filter(|file| is_manifest(file) && !is_named(file) && file.exists());
        let others: BTreeSet<_> = others.chain(changed.iter().filter(|it| is_manifest(it) && !is_named(it))).collect();
        for survey in [&mut surveys.base, &mut surveys.head] {
            let wanted: Vec<_> = others.iter().copied().filter(|file| !survey.leaves_out(file)).collect();
            survey.walk.add_outside(&survey.tree, wanted);
        }
        let changed = changed.into_iter().map(|path| ChangedFile::new(Pair::of(|_| path.clone()))).collect();
        Ok((surveys, Files { changed, all: all.into_iter().collect() }))
    }

    /// What the file of `--config` held in the base revision. One that Git does not know is the same for both.
    fn given_in_base(&self, tree: &Tree, changed: &BTreeSet<PathBuf>) -> Vec<Item<'static>> {
        let mut given = self.request.given.clone();
        let path = self.request.given_file.as_ref().and_then(|name| name.canonicalize().ok());
        let Some(path) = path.filter(|path| changed.contains(path) && !given.is_empty()) else { return given };
        let source = tree.find(&path, Kind::File).and_then(|file| tree.source(&file).ok());
        match source.map(|source| source.readable_items()) {
            Some((items, None)) if !items.iter().all(config::is_empty_shorthand) => given = items,
            _ => given.retain(|item| item.key().kind != check::Spec::KIND),
        }
        given.retain(|item| !config::is_empty_shorthand(item));
        given
    }

    /// Also gives the number of environments that were left out.
    fn build_both(
        &self,
        surveys: Pair<&Survey>,
        layouts: Pair<&Layout>,
        scope: Scope,
    ) -> Result<(Pair<Contents>, usize)> {
        let build = |skipped: &HashSet<String>| -> Result<_> {
            let plans =
                layouts.map(|layout| Vec::from_iter(layout.plans.iter().filter(|it| !skipped.contains(&it.name))));
            self.builder.prepare(plans.head.iter().chain(&plans.base).copied());
            let build = |side| self.build(surveys[side], layouts[side], &plans[side], Severity::Warning);
            Ok(Pair { base: build(Side::Base)?, head: build(Side::Head)? })
        };
        let has_same_configs =
            surveys.map(|it| Vec::from_iter(it.given.iter().map(|item| item.to_document().ok()))).is_same();
        let skipped =
            if scope == Scope::Changed && has_same_configs { unchanged::candidates(layouts) } else { HashSet::new() };
        let contents = build(&skipped)?;
        if !skipped.is_empty() && !unchanged::suffice(contents.as_ref()) {
            self.request.tools.verbosity.log(format_args!("the change may affect any environment, so none is skipped"));
            return Ok((build(&HashSet::new())?, 0));
        }
        log_skipped(self.request.tools.verbosity, layouts.head.plans.iter().filter(|it| skipped.contains(&it.name)));
        Ok((
            contents,
            layouts.head.plans.iter().filter(|it| it.includers.is_empty() && skipped.contains(&it.name)).count(),
        ))
    }

    fn find_moved_clusters(&self, base: &mut Survey, contents: &mut Pair<Contents>) -> Result<()> {
        let newcomers = Newcomers::of(&contents.base, &contents.head);
        if !newcomers.is_empty() {
            let mut vanished = base.tree.vanished_files();
            vanished.retain(|file| !base.walk.contains(file) && !base.selection.excludes(file));
            let named = std::mem::replace(&mut base.walk, Walk::of_files(&base.tree, vanished));
            newcomers.adopt(self.build_all(base, Severity::Warning)?, &mut contents.base);
            base.walk = named;
        }
        Ok(())
    }
}

fn is_tool_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| is_harmless(Path::new(name)))
}
