//! `render --output-dir`: replaces the earlier output as a whole, and deletes no file that it did not write.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use serde_json::json;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::input;
use crate::cluster::encryption;
use crate::krm::{Item, Source};
use crate::yaml;

/// Lists what was written. Users store it: see `docs/ownership.md`.
const LEDGER: &str = ".hcp-identity-files";
const LEDGER_HEAD: &str = "# hcp-identity output, format 1. These files are replaced on each render.";
const KUSTOMIZATION: &str = "kustomization.yaml";

pub struct OutputDir {
    path: PathBuf,
    /// The files of the earlier output.
    written: BTreeSet<String>,
}

impl OutputDir {
    pub fn open(path: &Path) -> Result<Self> {
        let ledger = path.join(LEDGER);
        let text = match fs::read_to_string(&ledger) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => LEDGER_HEAD.into(),
            read => read.with_context(|| format!("cannot read {}", ledger.display()))?,
        };
        let mut lines = text.lines();
        let is_plain_name =
            |name: &str| Path::new(name).file_name().is_some_and(|own| own == name) && name.ends_with(".yaml");
        if lines.next() != Some(LEDGER_HEAD) || !lines.clone().all(is_plain_name) {
            bail!("{} is damaged or comes from a later release; restore it from Git, or upgrade", ledger.display());
        }
        Ok(Self { path: path.into(), written: lines.map(String::from).collect() })
    }

    pub fn earlier_encryption_configs(&self) -> Result<Vec<Source>> {
        let files =
            self.written.iter().filter(|name| name.contains(encryption::SECRET)).map(|name| self.path.join(name));
        files.filter(|path| path.exists()).map(|path| input::file(&path)).collect()
    }

    pub fn replace<'i>(&self, items: impl Iterator<Item = &'i Item<'i>>) -> Result<()> {
        let mut names = HashSet::new();
        let mut free_name = |item: &Item<'_>| {
            let stem = item.key().file_stem('_');
            let candidates = [format!("{stem}.yaml"), format!("{stem}_{}.yaml", names.len())];
            candidates.into_iter().find(|name| names.insert(name.clone())).unwrap_or_default()
        };
        let files: Vec<_> = items.map(|item| (free_name(item), item)).collect();
        let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).chain([KUSTOMIZATION]).collect();
        let is_foreign =
            |name: &&&str| !self.written.contains(**name) && self.path.join(name).symlink_metadata().is_ok();
        if let Some(name) = names.iter().find(is_foreign) {
            bail!(
                "{} was not written by hcp-identity and would be overwritten; move it away",
                self.path.join(name).display()
            );
        }
        self.write(&files, &names).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&self, files: &[(String, &Item<'_>)], names: &[&str]) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let folder = fs::canonicalize(&self.path)?;
        let stage = |parent: &Path| -> io::Result<TempDir> {
            let stage = tempfile::Builder::new().prefix(".hcp-identity-").tempdir_in(parent)?;
            for (name, item) in files {
                fs::write(stage.path().join(name), &*item.to_document()?)?;
            }
            let kustomization = json!({"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": names[..files.len()]});
            fs::write(stage.path().join(KUSTOMIZATION), yaml::to_document(&kustomization.into()))?;
            fs::write(stage.path().join(LEDGER), ledger(names.iter().copied()))?;
            Ok(stage)
        };
        // The caller's shell would be left in a folder that no longer exists.
        let is_in_use = std::env::current_dir().is_ok_and(|current| current.starts_with(&folder));
        let parent = folder.parent().filter(|_| !is_in_use);
        if parent.is_some_and(|parent| stage(parent).and_then(|stage| self.swap(&folder, stage.path())).is_ok()) {
            return Ok(());
        }
        self.move_in(&folder, stage(&folder)?.path(), names)
    }

    /// Links the user's files into `stage`, then exchanges the two folders in one step.
    fn swap(&self, folder: &Path, stage: &Path) -> io::Result<()> {
        let is_ours = |name: &str| name == LEDGER || self.written.contains(name);
        let entries = WalkDir::new(folder).into_iter();
        for entry in entries.filter_entry(|it| {
            it.depth() != 1 || it.file_type().is_dir() || !it.file_name().to_str().is_some_and(is_ours)
        }) {
            let entry = entry?;
            let twin = stage.join(entry.path().strip_prefix(folder).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(&twin)?;
                fs::set_permissions(&twin, fs::metadata(entry.path())?.permissions())?;
            } else {
                fs::hard_link(entry.path(), twin)?;
            }
        }
        exchange(folder, stage)
    }

    /// For a folder that cannot be exchanged, such as a mount point: each file is still replaced in one step, and the
    /// ledger always lists whatever of ours is there.
    fn move_in(&self, folder: &Path, stage: &Path, names: &[&str]) -> io::Result<()> {
        let kept: BTreeSet<_> = names.iter().copied().collect();
        let stale: Vec<_> = self.written.iter().map(String::as_str).filter(|name| !kept.contains(name)).collect();
        let interim = stage.join(".interim");
        fs::write(&interim, ledger(names.iter().chain(&stale).copied()))?;
        fs::rename(interim, folder.join(LEDGER))?;
        for name in names {
            fs::rename(stage.join(name), folder.join(name))?;
        }
        for path in stale.iter().map(|name| folder.join(name)).filter(|path| path.is_file()) {
            fs::remove_file(path)?;
        }
        fs::rename(stage.join(LEDGER), folder.join(LEDGER))
    }
}

fn ledger<'n>(names: impl Iterator<Item = &'n str>) -> String {
    [LEDGER_HEAD].into_iter().chain(names.collect::<BTreeSet<_>>()).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
