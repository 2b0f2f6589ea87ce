//! Finds the manifests in the named paths. What cannot be read is put on record, and hides nothing else.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Kind, Tree, described, is_outside};
use crate::krm::{ReadError, Source};
use crate::yaml;

/// A file that is named like a manifest, or named on the command line.
pub struct Found {
    pub path: PathBuf,
    pub source: Result<&'static Source, ReadError>,
}

#[derive(Default)]
pub struct Walk {
    /// In the order of the paths, and by name within a folder.
    pub files: Vec<Found>,
    /// The manifests of the rest of the repository, which may deploy these.
    pub outside: Vec<Found>,
    /// The real paths that were named.
    pub named: HashSet<PathBuf>,
    /// The named folder that is being walked.
    top: PathBuf,
    seen: HashSet<PathBuf>,
}

type Filter<'f> = &'f dyn Fn(&Path) -> bool;

pub fn is_manifest(name: &Path) -> bool {
    let is_known = |ending| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    name.ends_with("Kustomization") || ["yaml", "yml", "json"].into_iter().any(is_known)
}

impl Walk {
    /// Reads each path: a file, a folder or `-`. It passes over what `is_skipped` picks, and over hidden entries but
    /// for the folders that `enters_hidden` picks.
    pub fn new(tree: &Tree, paths: &[PathBuf], is_skipped: Filter<'_>, enters_hidden: Filter<'_>) -> Result<Self> {
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_entered = |path: &Path| enters_hidden(path) && tree.find(path, Kind::Folder).is_some();
        let is_passed_over = |path: &Path| is_hidden(path) && !is_entered(path) || is_skipped(path);
        let mut walk = Self::default();
        let resolved: Vec<_> = paths.iter().map(|name| tree.resolve_named(name)).collect();
        for (name, resolved) in paths.iter().zip(resolved) {
            if name == Path::new("-") {
                let stdin = Path::new(Source::STDIN);
                walk.add_named_file(tree, stdin, stdin)?;
                continue;
            }
            match resolved {
                Ok((path, _)) if is_skipped(&path) => {}
                Ok((folder, Kind::Folder)) => {
                    walk.named.insert(folder.clone());
                    walk.top.clone_from(&folder);
                    walk.add_folder(tree, &folder, name, &is_passed_over)?;
                }
                Ok((file, _)) => walk.add_named_file(tree, &file, name)?,
                Err(error) if tree.is_base_revision() && error.kind() == io::ErrorKind::NotFound => {}
                Err(error) if tree.is_base_revision() => walk.add_failure(name, &error),
                Err(error) => return Err(error).with_context(|| format!("cannot read {}", name.display())),
            }
        }
        Ok(walk)
    }

    /// Reads these real files, as if they had been found.
    pub fn of_files(tree: &Tree, paths: Vec<PathBuf>) -> Self {
        let files = paths.into_iter().map(|path| Found { source: tree.source(&path), path }).collect();
        Self { files, ..Self::default() }
    }

    /// A link is found where it leads, and what cannot be read deploys nothing.
    pub fn add_outside(&mut self, tree: &Tree, files: Vec<&PathBuf>) {
        let real = files.into_iter().filter(|file| tree.find(file, Kind::File).as_ref() == Some(file));
        let found = real.map(|file| Found { path: file.clone(), source: tree.source(file) });
        self.outside.extend(found.filter(|found| found.source.is_ok()));
    }

    /// Whether the real `path` is, or lies in, a named one.
    pub fn contains(&self, path: &Path) -> bool {
        path.ancestors().any(|ancestor| self.seen.contains(ancestor))
    }

    fn is_new(&mut self, tree: &Tree, path: &Path, name: &Path) -> bool {
        tree.names.borrow_mut().entry(path.into()).or_insert_with(|| name.into());
        self.seen.insert(path.into())
    }

    fn add_named_file(&mut self, tree: &Tree, path: &Path, name: &Path) -> Result<()> {
        self.named.insert(path.into());
        if self.is_new(tree, path, name) {
            // The base revision cannot be corrected, so a file that is unreadable there is treated like one in a
            // folder.
            match tree.load(path, tree.is_base_revision()) {
                Err(error) if !tree.is_base_revision() => bail!(error),
                source => self.files.push(Found { path: path.into(), source }),
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, tree: &Tree, folder: &Path, name: &Path, is_skipped: Filter<'_>) -> Result<()> {
        if !self.is_new(tree, folder, name) {
            return Ok(());
        }
        let entries = tree.list(folder).unwrap_or_else(|error| {
            self.add_failure(name, &error);
            Vec::new()
        });
        for entry in &entries {
            let (written, name) = (folder.join(entry), name.join(entry));
            if is_skipped(&written) {
                continue;
            }
            match tree.resolve(&written) {
                // A link to a folder above leads round in a circle, and out of what was named.
                Ok((path, Kind::Folder)) if folder.starts_with(&path) => {}
                Ok((path, kind)) if path != written && self.is_reached_directly(&path, kind) => {}
                Ok((path, Kind::Folder)) => self.add_folder(tree, &path, &name, is_skipped)?,
                Ok((path, Kind::File)) if is_manifest(&name) && self.is_new(tree, &path, &name) => {
                    match tree.source(&path) {
                        Err(error) if tree.is_over_the_limit() => bail!(error),
                        source => self.files.push(Found { path, source }),
                    }
                }
                Ok(_) => {}
                // A dead link that is not named like a manifest hides none.
                Err(error) if error.kind() == io::ErrorKind::NotFound && !is_manifest(&name) => {}
                Err(error) if is_outside(&error) && !is_manifest(&name) && !written.is_dir() => {}
                Err(error) => self.add_failure(&name, &error),
            }
        }
        Ok(())
    }

    /// Whether the walk comes to the target of a link anyway, so that it keeps its own name.
    fn is_reached_directly(&self, path: &Path, kind: Kind) -> bool {
        let Ok(rest) = path.strip_prefix(&self.top) else { return false };
        let is_hidden = rest.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        !is_hidden && (kind == Kind::Folder || is_manifest(rest))
    }

    fn add_failure(&mut self, name: &Path, error: &io::Error) {
        let shown = name.strip_prefix(".").unwrap_or(name).display().to_string();
        let error = ReadError::new(&shown, yaml::Error::new(1, described(error)));
        self.files.push(Found { path: name.into(), source: Err(error) });
    }
}
