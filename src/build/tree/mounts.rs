//! Folders that exist in no revision, and are put together from its files: the artifacts that Flux generates.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Kind, relative};

#[derive(Clone)]
pub struct MountedFile {
    /// The real files that it is made of, the weakest first.
    pub parts: Vec<PathBuf>,
    /// `None` for a copy of one file, which is read like a link to it.
    pub merged: Option<Arc<[u8]>>,
}

#[derive(Default)]
pub struct Mounts {
    roots: HashSet<PathBuf>,
    files: BTreeMap<PathBuf, MountedFile>,
}

impl Mounts {
    /// `files` are named from `root`.
    pub fn add(&mut self, root: &Path, files: BTreeMap<PathBuf, MountedFile>) {
        self.roots.insert(root.into());
        self.files.extend(files.into_iter().map(|(name, file)| (root.join(name), file)));
    }

    pub fn root_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        if self.roots.is_empty() {
            return None;
        }
        path.ancestors().find(|above| self.roots.contains(*above))
    }

    /// `None` if `path` starts in no mounted folder.
    pub fn resolve(&self, path: &Path) -> Option<io::Result<(PathBuf, Kind)>> {
        let (root, path) = (self.root_of(path)?, path_clean::clean(path));
        Some(match self.files.get(&path) {
            _ if !path.starts_with(root) => Err(io::ErrorKind::NotFound.into()),
            Some(MountedFile { parts, merged: None }) => Ok((parts[0].clone(), Kind::File)),
            Some(_) => Ok((path, Kind::File)),
            None if self.below(&path).next().is_some() => Ok((path, Kind::Folder)),
            None => Err(io::ErrorKind::NotFound.into()),
        })
    }

    pub fn file(&self, path: &Path) -> Option<&MountedFile> {
        self.files.get(path)
    }

    /// The names in `folder`, in order. `None` if it is not mounted.
    pub fn list(&self, folder: &Path) -> Option<Vec<OsString>> {
        self.root_of(folder)?;
        let first_name = |(path, _): (&PathBuf, _)| relative(path, folder).iter().next().map(OsString::from);
        let mut names: Vec<_> = self.below(folder).filter_map(first_name).collect();
        names.dedup();
        Some(names)
    }

    /// The real folder that a mounted one is a copy of: that of one of its `markers`, or else of its first file.
    pub fn origin(&self, folder: &Path, markers: &[&str]) -> Option<PathBuf> {
        let marker = markers.iter().find_map(|name| self.files.get_key_value(&folder.join(name)));
        let (path, file) = marker.or_else(|| self.below(folder).next())?;
        file.parts[0].ancestors().nth(relative(path, folder).iter().count()).map(PathBuf::from)
    }

    fn below(&self, folder: &Path) -> impl Iterator<Item = (&PathBuf, &MountedFile)> {
        self.files.range(folder.to_owned()..).take_while(move |(path, _)| path.starts_with(folder))
    }
}
