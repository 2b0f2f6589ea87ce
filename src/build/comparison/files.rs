//! The files that a change touches, whatever their endings.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Pair, Side};
use crate::build::coverage::{Content, is_harmless};
use crate::build::survey::Survey;
use crate::build::tree::{Kind, Tree, described};
use crate::krm::Source;

/// A file that may differ. Most are accounted for by their paths, so it is read only on demand.
pub struct ChangedFile {
    /// Real. One may not exist.
    pub paths: Pair<PathBuf>,
    contents: OnceCell<Pair<Option<Content>>>,
}

impl ChangedFile {
    pub fn new(paths: Pair<PathBuf>) -> Self {
        Self { paths, contents: OnceCell::new() }
    }

    /// `None` where there is no such file, and on both sides if the bytes are the same.
    pub fn contents(&self, surveys: Pair<&Survey>) -> &Pair<Option<Content>> {
        self.contents.get_or_init(|| {
            let texts = Pair::of(|side| surveys[side].tree.peek(&self.paths[side]).ok().flatten());
            let is_same = texts.as_ref().map(|source| source.as_ref().map(|it| &it.text)).is_same();
            texts.map(|source| source.filter(|_| !is_same).map(|source| Content::of_source(&source)))
        })
    }

    /// Whether more than comments and layout differ.
    pub fn has_other_content(&self, surveys: Pair<&Survey>) -> bool {
        !self.contents(surveys).is_same()
    }

    /// Why one revision of it cannot be read.
    pub fn fault(&self, side: Side, surveys: Pair<&Survey>) -> Option<String> {
        let fault = described(&surveys[side].tree.peek(&self.paths[side]).err()?);
        Some(if side == Side::Base { format!("in the base revision, {fault}") } else { fault })
    }
}

/// The files of a comparison.
pub struct Files {
    pub changed: Vec<ChangedFile>,
    /// Those of the head.
    pub all: Vec<PathBuf>,
}

impl Files {
    /// Without Git, each file is set against the one at the same place in the other revision.
    pub fn below(trees: Pair<&Tree>, named: Pair<&[PathBuf]>) -> Self {
        let mut files = Self { changed: Vec::new(), all: Vec::new() };
        for index in 0..named.base.len().max(named.head.len()) {
            let tops = Pair::of(|side| named[side].get(index).and_then(|name| real(trees[side], name)));
            let inner = Pair::of(|side| tops[side].as_ref().map(|top| files_in(trees[side], top)).unwrap_or_default());
            // Joining an empty path would add a slash.
            let path = |side, inner: &PathBuf| tops[side].iter().flatten().chain(inner).collect::<PathBuf>();
            files.all.extend(inner.head.iter().map(|file| path(Side::Head, file)));
            for file in inner.base.union(&inner.head) {
                let has_it = |side| inner[side].contains(file);
                files.changed.push(ChangedFile::new(Pair::of(|side| {
                    if has_it(side) { path(side, file) } else { PathBuf::new() }
                })));
            }
        }
        files
    }
}

fn real(tree: &Tree, name: &Path) -> Option<PathBuf> {
    if name == Path::new("-") {
        return Some(Source::STDIN.into());
    }
    Some(tree.resolve(&tree.current_folder.join(name)).ok()?.0)
}

/// From `top`, which may be a file itself. What a link leads to is found where it lies.
fn files_in(tree: &Tree, top: &Path) -> BTreeSet<PathBuf> {
    if tree.find(top, Kind::Folder).is_none() {
        return BTreeSet::from([PathBuf::new()]);
    }
    let inner = |entry: &walkdir::DirEntry| entry.path().strip_prefix(top).unwrap_or(entry.path()).to_owned();
    let entries =
        walkdir::WalkDir::new(top).into_iter().filter_entry(|it| !it.file_type().is_dir() || !is_harmless(&inner(it)));
    // The walk of the manifests reports a folder that cannot be read.
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| inner(&entry)).collect()
}
