//! What the input may lead to. What is read can end up in a comment on a pull request, so no link or `..` may leave the
//! repository. Where there is none, no link may leave the named folder.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::work_tree_of;

#[derive(Default)]
pub struct Bounds {
    named: HashSet<PathBuf>,
    /// The work trees that hold them.
    repositories: HashSet<PathBuf>,
}

impl Bounds {
    /// Adds the `real` path of one that the user has named as `written`, unless a link of a repository leads there.
    pub fn add(&mut self, written: &Path, real: &Path, current_folder: &Path) -> io::Result<()> {
        let written = path_clean::clean(written);
        if written != real {
            let around_user = work_tree_of(current_folder).filter(|top| written.starts_with(top));
            let top = around_user.or_else(|| work_tree_of(written.parent()?)).and_then(|top| top.canonicalize().ok());
            if top.is_some_and(|top| !is_in_work_tree(real, &top)) {
                return Err(outside());
            }
        }
        self.named.insert(real.into());
        self.repositories.extend(work_tree_of(real).map(PathBuf::from));
        Ok(())
    }

    /// Fails if `written`, which starts at a real folder, may not lead to `real`.
    pub fn check(&self, written: &Path, real: &Path) -> io::Result<()> {
        let is_bound = |above: &Path| self.named.contains(above) || self.repositories.contains(above);
        let is_inside = real.ancestors().any(|above| is_bound(above) && is_in_work_tree(real, above));
        let starts_in_repository = || written.ancestors().any(|above| self.repositories.contains(above));
        if is_inside || self.named.is_empty() || !starts_in_repository() && path_clean::clean(written) == real {
            return Ok(());
        }
        Err(outside())
    }
}

fn is_in_work_tree(path: &Path, top: &Path) -> bool {
    path.strip_prefix(top).is_ok_and(|rest| rest.iter().all(|part| part != ".git"))
}

fn outside() -> io::Error {
    io::Error::new(io::ErrorKind::CrossesDevices, "it leads out of the repository or, without one, the named folder")
}

pub fn is_outside(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::CrossesDevices
}
