//! The files that Flux leaves out of an artifact: those that `.sourceignore` files or a source's `spec.ignore` match.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glob::Pattern;

use crate::build::data::Data;
use crate::build::patterns::BY_SEGMENT;
use crate::build::repository::within_root;
use crate::build::tree::{Kind, Tree};
use crate::yaml::Value;

pub const FILE_NAME: &str = ".sourceignore";
/// The YAML files among Flux's defaults, which a `spec.ignore` replaces.
const DEFAULTS: &str = ".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\ncloudbuild.yaml\n\
    codeship-services.yml\ncodeship-steps.yml\n.goreleaser.yml\n.sops.yaml\n.flux.yaml";

pub struct Ignore {
    pub settings: Settings,
    /// The source's own lines, or else the defaults.
    of_source: Vec<Line>,
    of_folders: RefCell<HashMap<PathBuf, Vec<Line>>>,
}

#[derive(Hash)]
pub struct Settings {
    root: PathBuf,
    ignore: Option<String>,
    /// The folders of a sparse checkout.
    only: Vec<PathBuf>,
}

/// A line of a `.gitignore`.
struct Line {
    pattern: Pattern,
    is_negated: bool,
    only_folders: bool,
}

impl Ignore {
    /// `spec` is that of the source at `root`.
    pub fn new(root: &Path, spec: &Value) -> Self {
        let ignore = spec.get("ignore").as_str();
        let only = spec.get("sparseCheckout").items().iter().map(|it| root.join(within_root(it.text()))).collect();
        let settings = Settings { root: root.into(), ignore: ignore.map(String::from), only };
        Self { settings, of_source: lines(ignore.unwrap_or(DEFAULTS)), of_folders: RefCell::default() }
    }

    pub fn matches(&self, tree: &Tree, file: &Path) -> bool {
        let Settings { root, ignore, only } = &self.settings;
        if !only.is_empty() && !only.iter().any(|folder| file.starts_with(folder)) {
            return true;
        }
        let mut of_folders = self.of_folders.borrow_mut();
        let by_files = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).find_map(|folder| {
            let read = || Some(lines(&tree.source(&tree.find(&folder.join(FILE_NAME), Kind::File)?).ok()?.text));
            verdict(of_folders.entry(folder.into()).or_insert_with(|| read().unwrap_or_default()), folder, file)
        });
        let by_source = verdict(&self.of_source, root, file);
        if ignore.is_some() { by_source.or(by_files) } else { by_files.or(by_source) }.unwrap_or(false)
    }
}

fn lines(text: &str) -> Vec<Line> {
    let line = |line: &str| {
        let (is_negated, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
        let (only_folders, line) = line.strip_suffix('/').map_or((false, line), |rest| (true, rest));
        let anchored = if line.contains('/') { line.trim_start_matches('/').into() } else { format!("**/{line}") };
        Some(Line { pattern: Pattern::new(&anchored.replace("[^", "[!")).ok()?, is_negated, only_folders })
    };
    text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(line).collect()
}

/// What the last line that matches `file`, or a folder above it, says. The lines are those of a file in `folder`.
fn verdict(lines: &[Line], folder: &Path, file: &Path) -> Option<bool> {
    let file = file.strip_prefix(folder).ok()?;
    let is_match = |line: &&Line| {
        let paths = file.ancestors().skip(usize::from(line.only_folders));
        paths.filter(|path| !path.as_os_str().is_empty()).any(|path| line.pattern.matches_path_with(path, BY_SEGMENT))
    };
    lines.iter().rfind(is_match).map(|line| !line.is_negated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_mean_what_they_mean_to_git() {
        let cases = [
            ("/*\n!/apps/", "apps/a.yaml", Some(false)),
            ("/*\n!/apps/", "docs/a.yaml", Some(true)),
            ("values.yaml", "apps/values.yaml", Some(true)),
            ("/values.yaml", "apps/values.yaml", None),
            ("a.yaml/", "a.yaml", None),
            ("apps/*.yaml", "apps/old/a.yaml", None),
            ("# a.yaml", "a.yaml", None),
        ];
        for (text, file, expected) in cases {
            assert_eq!(
                verdict(&lines(text), Path::new("/top"), &Path::new("/top").join(file)),
                expected,
                "{text}: {file}"
            );
        }
    }
}
