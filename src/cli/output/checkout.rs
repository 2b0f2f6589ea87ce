//! Paths as a code host knows them: from the top of the repository, wherever the command ran.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::krm::Finding;

/// Looks each file up once.
#[derive(Default)]
pub struct Checkout {
    paths: HashMap<String, String>,
}

impl Checkout {
    /// The finding's file, without a leading `/` or `..`. `None` for what is no file, such as `<stdin>`.
    pub fn path_of(&mut self, finding: &Finding) -> Option<&str> {
        let file = finding.file.as_ref().filter(|file| !file.starts_with('<'))?;
        Some(self.paths.entry(file.clone()).or_insert_with(|| from_the_top(Path::new(file))))
    }

    /// For a format that refuses a finding without a path.
    pub fn path_or_stand_in(&mut self, finding: &Finding) -> &str {
        match self.path_of(finding) {
            Some(path) if !path.is_empty() => path,
            None if finding.file.is_some() => "stdin",
            _ => ".",
        }
    }
}

fn from_the_top(file: &Path) -> String {
    let current = std::env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
    // Git knows a file by its real path. One of an earlier revision may be gone.
    let file = fs::canonicalize(file).unwrap_or_else(|_| path_clean::clean(current.join(file)));
    // Outside any repository, the top is the nearest folder that holds both the file and the working directory.
    let mut tops = repository_of(&current).into_iter().chain(repository_of(&file)).chain(current.ancestors());
    let relative = tops.find_map(|top| file.strip_prefix(top).ok()).unwrap_or(&file);
    relative.iter().map(|segment| segment.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
