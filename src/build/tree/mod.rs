//! The files of one revision: those on disk, or those that Git holds. All of `build/` reads through a [`Tree`], so
//! both revisions are treated alike.

mod bounds;
pub mod git;
mod mounts;
mod walk;

pub use bounds::is_outside;
pub use mounts::MountedFile;
pub use walk::{Found, Walk, is_manifest};

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::krm::{ReadError, Source};
use crate::yaml;
use bounds::Bounds;
use git::{Entry, Snapshot};
use mounts::Mounts;

/// For all the files of one revision together.
pub const MAX_INPUT_BYTES: u64 = 250_000_000;
/// As on Linux.
const MAX_LINKS: usize = 40;
const MAX_LINK_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A pipe or a device.
    Special,
}

/// Paths here are absolute. A *real* path has no links and no `..` either.
pub struct Tree {
    /// `None` for the files on disk.
    snapshot: Option<RefCell<Snapshot>>,
    pub current_folder: PathBuf,
    pub mounts: RefCell<Mounts>,
    bounds: RefCell<Bounds>,
    /// How the user spells each real path that was named or walked.
    names: RefCell<BTreeMap<PathBuf, PathBuf>>,
    /// A path of the base revision, and the path of the head that it stands for.
    alias: Option<(PathBuf, PathBuf)>,
    sources: RefCell<HashMap<PathBuf, &'static Source>>,
    contents: RefCell<HashMap<PathBuf, Arc<[u8]>>>,
    source_bytes: Cell<u64>,
    content_bytes: Cell<u64>,
}

impl Tree {
    pub fn new(snapshot: Option<Snapshot>) -> io::Result<Self> {
        Ok(Self {
            snapshot: snapshot.map(RefCell::new),
            current_folder: fs::canonicalize(".")?,
            mounts: RefCell::default(),
            bounds: RefCell::default(),
            names: RefCell::default(),
            alias: None,
            sources: RefCell::default(),
            contents: RefCell::default(),
            source_bytes: Cell::new(0),
            content_bytes: Cell::new(0),
        })
    }

    pub fn is_base_revision(&self) -> bool {
        self.snapshot.is_some()
    }

    /// The real path of `path`, and what is there. It fails for one that leads out of bounds.
    pub fn resolve(&self, path: &Path) -> io::Result<(PathBuf, Kind)> {
        if let Some(mounted) = self.mounts.borrow().resolve(path) {
            return mounted;
        }
        let (real, kind) = self.resolve_anywhere(path)?;
        self.bounds.borrow().check(path, &real)?;
        Ok((real, kind))
    }

    /// The same for a path that the user names, which is within bounds from then on.
    fn resolve_named(&self, name: &Path) -> io::Result<(PathBuf, Kind)> {
        let path = self.current_folder.join(name);
        let resolved = self.resolve_anywhere(&path);
        let real = resolved.as_ref().map_or_else(|_| path_clean::clean(&path), |(real, _)| real.clone());
        self.bounds.borrow_mut().add(&path, &real, &self.current_folder)?;
        resolved
    }

    fn resolve_anywhere(&self, path: &Path) -> io::Result<(PathBuf, Kind)> {
        let Some(snapshot) = &self.snapshot else { return resolve_on_disk(path) };
        resolve_in(&mut snapshot.borrow_mut(), path, &mut 0)
    }

    /// The real path, if `path` is of this kind.
    pub fn find(&self, path: &Path, kind: Kind) -> Option<PathBuf> {
        self.resolve(path).ok().filter(|(_, found)| *found == kind).map(|(real, _)| real)
    }

    /// The names in a real folder, in order.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        if let Some(names) = self.mounts.borrow().list(folder) {
            return Ok(names);
        }
        let mut names = match self.snapshot.as_ref().map(RefCell::borrow) {
            None => fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?,
            Some(snapshot) => match snapshot.entry(folder) {
                Some(Entry::Folder(names)) => names.clone(),
                _ => return Err(outside_of_git()),
            },
        };
        names.sort();
        Ok(names)
    }

    /// The bytes of a real file, for a builder.
    pub fn content(&self, file: &Path) -> io::Result<Arc<[u8]>> {
        if let Some(content) = self.contents.borrow().get(file) {
            return Ok(content.clone());
        }
        let content: Arc<[u8]> = self.read(file, &self.content_bytes)?.into();
        self.contents.borrow_mut().insert(file.into(), content.clone());
        Ok(content)
    }

    /// The text of a real file, as one that was found and not named.
    pub fn source(&self, file: &Path) -> Result<&'static Source, ReadError> {
        self.load(file, true)
    }

    /// The text of any file, read without keeping it. `None` if there is no such file.
    pub fn peek(&self, path: &Path) -> io::Result<Option<Cow<'static, Source>>> {
        if let Some(&source) = self.sources.borrow().get(path) {
            return Ok(Some(Cow::Borrowed(source)));
        }
        let file = match self.resolve(path) {
            Ok((file, Kind::File)) => file,
            Err(error) if error.kind() != io::ErrorKind::NotFound && !is_outside(&error) => return Err(error),
            _ => return Ok(None),
        };
        let bytes = self.read(&file, &Cell::new(0))?;
        let text = yaml::decode(bytes.clone()).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Some(Cow::Owned(Source { name: self.shown(path), text, walked: true })))
    }

    fn load(&self, file: &Path, walked: bool) -> Result<&'static Source, ReadError> {
        if let Some(source) = self.sources.borrow().get(file) {
            return Ok(source);
        }
        let name = self.shown(file);
        let bytes = self.read(file, &self.source_bytes);
        let text = bytes.map_err(|error| yaml::Error::new(1, described(&error))).and_then(yaml::decode);
        let text = text.map_err(|error| ReadError::new(&name, error))?;
        let source = keep(Source { name, text, walked });
        self.sources.borrow_mut().insert(file.into(), source);
        Ok(source)
    }

    fn read(&self, file: &Path, total: &Cell<u64>) -> io::Result<Vec<u8>> {
        if let Some(merged) = self.mounts.borrow().file(file).and_then(|file| file.merged.as_ref()) {
            return Ok(merged.to_vec());
        }
        let limit = MAX_INPUT_BYTES.saturating_sub(total.get());
        let read = match &self.snapshot {
            None if file == Path::new(Source::STDIN) => read_at_most(io::stdin().lock(), limit),
            None => File::open(file).and_then(|file| read_at_most(file, limit)),
            Some(snapshot) => {
                let entry = snapshot.borrow().entry(file).cloned();
                let Some(Entry::File(blob)) = entry else { return Err(outside_of_git()) };
                snapshot.borrow_mut().read(&blob, limit)
            }
        };
        match &read {
            Ok(bytes) => total.set(total.get() + bytes.len() as u64),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => total.set(MAX_INPUT_BYTES + 1),
            Err(_) => {}
        }
        read
    }

    fn is_over_the_limit(&self) -> bool {
        self.source_bytes.get() > MAX_INPUT_BYTES
    }

    /// A real path as the user knows it.
    pub fn shown(&self, path: &Path) -> String {
        let names = self.names.borrow();
        let spelt = match (names.get(path), path.parent().and_then(|parent| names.get(parent))) {
            (Some(name), _) => name.clone(),
            (None, Some(folder)) => folder.join(path.file_name().unwrap_or_default()),
            (None, None) if names.values().next().is_some_and(|name| name.is_absolute()) => path.into(),
            (None, None) => relative(path, &self.current_folder),
        };
        without_dots(&spelt)
    }

    /// The name of the environment in a real folder, which is the same in both revisions.
    pub fn label(&self, folder: &Path) -> String {
        self.label_of_shown(&self.shown(folder))
    }

    /// The same for a file or folder by the name under which it is shown.
    pub fn label_of_shown(&self, shown: &str) -> String {
        let shown = PathBuf::from(shown);
        let aliased =
            self.alias.as_ref().and_then(|(old, new)| Some(new.join(shown.strip_prefix(without_dots(old)).ok()?)));
        without_dots(&aliased.unwrap_or(shown))
    }

    pub fn label_as(&mut self, old: &Path, new: &Path) {
        self.alias = Some((old.into(), new.into()));
    }

    /// The files that Git holds and that are no longer on disk.
    pub fn vanished_files(&self) -> Vec<PathBuf> {
        let Some(snapshot) = self.snapshot.as_ref().map(RefCell::borrow) else { return Vec::new() };
        let vanished = snapshot.files().filter(|file| is_manifest(file) && !file.exists());
        let mut files: Vec<_> = vanished.map(PathBuf::from).collect();
        files.sort();
        files
    }
}

/// `path` without its `.` segments and its last slash.
fn without_dots(path: &Path) -> String {
    let short: PathBuf = path.components().filter(|component| *component != Component::CurDir).collect();
    if short.as_os_str().is_empty() { ".".into() } else { short.display().to_string() }
}

/// Items borrow their text, and a command needs them until it ends. So a text is never freed.
pub fn keep(source: Source) -> &'static Source {
    Box::leak(Box::new(source))
}

/// The way from the folder `base` to `path`.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    pathdiff::diff_paths(path, base).unwrap_or_else(|| path.into())
}

/// The top of the work tree that holds `path`.
pub fn work_tree_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

pub fn read_at_most(reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// Why a file cannot be read.
pub fn described(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::FileTooLarge {
        return format!("the input is larger than {} MB; split it into several runs", MAX_INPUT_BYTES / 1_000_000);
    }
    format!("cannot read it: {error}")
}

fn outside_of_git() -> io::Error {
    io::Error::other("it lies outside the repository, so Git does not hold it")
}

fn resolve_on_disk(path: &Path) -> io::Result<(PathBuf, Kind)> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        Ok((fs::canonicalize(path)?, Kind::Folder))
    } else if metadata.is_file() {
        Ok((fs::canonicalize(path).unwrap_or_else(|_| path.into()), Kind::File))
    } else {
        Ok((path.into(), Kind::Special))
    }
}

/// Follows the links of that time. Only the way into a repository is taken from the disk.
fn resolve_in(snapshot: &mut Snapshot, path: &Path, links: &mut usize) -> io::Result<(PathBuf, Kind)> {
    // Git's entries go by their real paths, and most paths are real.
    match snapshot.entry(path) {
        Some(Entry::Folder(_)) => return Ok((path.components().collect(), Kind::Folder)),
        Some(Entry::File(_)) => return Ok((path.components().collect(), Kind::File)),
        _ => {}
    }
    let (mut real, mut kind) = (PathBuf::new(), Kind::Folder);
    for component in path.components() {
        let next = match component {
            Component::ParentDir => real.parent().unwrap_or(&real).to_owned(),
            _ => real.join(component),
        };
        (real, kind) = match snapshot.entry(&next) {
            Some(Entry::Folder(_)) => (next, Kind::Folder),
            Some(Entry::File(_)) => (next, Kind::File),
            Some(Entry::Link(_)) if *links >= MAX_LINKS => return Err(io::Error::other("too many levels of links")),
            Some(Entry::Link(blob)) => {
                *links += 1;
                let blob = blob.clone();
                let target = String::from_utf8_lossy(&snapshot.read(&blob, MAX_LINK_BYTES)?).into_owned();
                resolve_in(snapshot, &real.join(target), links)?
            }
            Some(Entry::AbsentSubmodule) => {
                return Err(io::Error::other("git lacks the commit that this submodule had; fetch it"));
            }
            None if snapshot.covers(&next) => return Err(io::ErrorKind::NotFound.into()),
            None => resolve_on_disk(&next)?,
        };
    }
    Ok((real, kind))
}
