//! The folder of one build, and the processes that work in it. Neither outlasts the build, even if a signal ends the run.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::time::Duration;
use std::{fs, io, mem, thread};

use super::system;
use crate::build::tools::Files;

/// Each folder that exists, with the process group of its builder while that runs.
static OPEN: Mutex<BTreeMap<PathBuf, Option<u32>>> = Mutex::new(BTreeMap::new());
/// Read while a folder is filled or a builder started. A signal takes it for good, so that nothing more is.
static BEGINNING: RwLock<()> = RwLock::new(());

/// A folder that only this user can read.
pub struct Scratch {
    folder: PathBuf,
}

impl Scratch {
    pub fn holding(files: &Files) -> io::Result<Self> {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| system::before_fatal_signal(abandon_all));

        let _beginning = BEGINNING.read();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let parent = fs::canonicalize(std::env::temp_dir())?;
        let scratch = Self { folder: builder.prefix("hcp-identity-").tempdir_in(parent)?.keep() };
        open().insert(scratch.folder.clone(), None);
        for (path, content) in files {
            let copy = scratch.copy_of(path);
            fs::create_dir_all(copy.parent().unwrap_or(&scratch.folder))?;
            fs::write(copy, content)?;
        }
        Ok(scratch)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Stands for the root of the file system, so that relative paths lead where they do in the repository.
    pub fn root(&self) -> PathBuf {
        self.folder.join("files")
    }

    pub fn copy_of(&self, path: &Path) -> PathBuf {
        let names = path.components().filter(|component| matches!(component, Component::Normal(_)));
        self.root().join(names.collect::<PathBuf>())
    }

    pub(super) fn start(&self, command: &mut Command) -> io::Result<Child> {
        let _beginning = BEGINNING.read();
        let child = system::in_own_group(command).spawn()?;
        open().insert(self.folder.clone(), Some(child.id()));
        Ok(child)
    }

    /// Ends the builder, if it has not ended, and all that it has started.
    pub(super) fn end(&self, child: &mut Child) -> io::Result<ExitStatus> {
        system::kill_group(child.id());
        // Once it is waited for, its number may be another process's.
        open().insert(self.folder.clone(), None);
        child.kill()?;
        child.wait()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.folder);
        open().remove(&self.folder);
    }
}

fn open() -> MutexGuard<'static, BTreeMap<PathBuf, Option<u32>>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn abandon_all() {
    let (beginning, open) = (BEGINNING.write(), open());
    open.values().flatten().for_each(|&group| system::kill_group(group));
    open.keys().for_each(|folder| remove(folder));
    // The other threads are to wait for the end, and not report the builders as failed.
    mem::forget((beginning, open));
}

/// A process that was just killed may finish one more write.
fn remove(folder: &Path) {
    for _ in 0..10 {
        if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
}
