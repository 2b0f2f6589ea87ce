//! One revision before it is built: its files, and which of them count.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::comparison::Side;
use super::coverage::is_harmless;
use super::load::{Purpose, Request};
use super::selection::Selection;
use super::tree::{Found, Tree, Walk, work_tree_of};
use crate::krm::{Item, Report};

pub struct Survey {
    pub side: Side,
    pub tree: Tree,
    /// The folders that may be the root of the repository, from the outside in.
    pub roots: Vec<PathBuf>,
    pub walk: Walk,
    /// The objects of `--config`.
    pub given: Vec<Item<'static>>,
    pub selection: Selection,
    pub report: Report,
    /// What the configs leave out of the walk.
    excluded: Vec<Found>,
}

/// Where a survey looks.
pub struct Ground<'g> {
    pub side: Side,
    pub tree: Tree,
    pub paths: &'g [PathBuf],
    pub roots: Vec<PathBuf>,
    pub given: Vec<Item<'static>>,
    /// Whether a hidden folder is walked.
    pub enters_hidden: &'g dyn Fn(&Path) -> bool,
}

impl Survey {
    pub fn new(request: &Request, ground: Ground<'_>) -> Result<Self> {
        let Ground { side, tree, paths, roots, given, enters_hidden } = ground;
        let mut selection = Selection::excluding(&request.exclude, &tree)?;
        let output_dir = match &request.purpose {
            Purpose::Render { output_dir } => output_dir.as_deref(),
            _ => None,
        };
        let is_skipped = |path: &Path| Some(path) == output_dir || selection.excludes(path);
        let mut walk = Walk::new(&tree, paths, &is_skipped, enters_hidden)?;
        let mut report = Report::default();
        selection.add_configs(&tree, &given, &walk.files, &mut report);
        let excluded = walk.files.extract_if(.., |file| selection.excludes(&file.path)).collect();
        Ok(Self { side, tree, roots, walk, given, selection, report, excluded })
    }

    /// Takes back what only this revision's configs leave out, and not those of `other`.
    pub fn widen_to(&mut self, other: &Selection) {
        self.selection.widen_to(other);
        self.walk.files.extend(self.excluded.extract_if(.., |file| !self.selection.excludes(&file.path)));
    }

    /// A real path, from the root of its repository.
    pub fn within_root<'p>(&self, path: &'p Path) -> &'p Path {
        self.roots.iter().find_map(|root| path.strip_prefix(root).ok()).unwrap_or(path)
    }

    /// Whether a file counts only if an environment reads it. What the user names is no doc, wherever it lies.
    pub fn leaves_out(&self, path: &Path) -> bool {
        let named = path.ancestors().find(|above| self.walk.named.contains(*above));
        let short = named.and_then(|named| path.strip_prefix(named).ok()).unwrap_or_else(|| self.within_root(path));
        is_harmless(short) || self.selection.excludes(path)
    }
}

/// The real folder that `path` is, or lies in.
pub fn folder_of(tree: &Tree, path: &Path) -> PathBuf {
    let path = tree.current_folder.join(path);
    let folder = path.ancestors().find(|folder| folder.is_dir());
    folder.and_then(|folder| folder.canonicalize().ok()).unwrap_or_else(|| tree.current_folder.clone())
}

/// The folders that may be the root of the repository that holds each of `paths`, from the outside in.
pub fn roots_of(tree: &Tree, paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for folder in paths.iter().map(|path| folder_of(tree, path)) {
        let current = Some(&*tree.current_folder).filter(|current| folder.starts_with(current));
        let top = work_tree_of(&folder).or(current).unwrap_or(&folder);
        let above: Vec<_> = folder.ancestors().take_while(|above| above.starts_with(top)).collect();
        roots.extend(above.into_iter().rev().map(PathBuf::from));
    }
    roots
}
