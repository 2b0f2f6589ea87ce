//! What a build may read, and whether a source that an object names is the repository at hand.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::data;
use super::flux::Ignore;
use super::patterns::{self, Dialect, GO_PATH, Glob};
use super::tool_errors::without_credentials;
use super::tools::{Tools, failure};
use super::tree::{Kind, Tree, described, git, is_outside, relative, work_tree_of};
use crate::krm::build_rules::{ELSEWHERE, REMOTE};
use crate::krm::{Finding, Parsed, ReadError, Source};
use crate::yaml::Value;

const DEFAULT_REVISIONS: [&str; 4] = ["", "HEAD", "main", "master"];

/// A file by the path that leads to it, and by its real one.
type Reached = (PathBuf, PathBuf);

#[derive(Clone)]
pub struct Repository<'r> {
    pub tree: &'r Tree,
    /// The folders that a source's paths may start from, the likeliest first.
    roots: &'r [PathBuf],
    pub tools: Tools,
    /// What the artifact of the Flux source at hand lacks.
    pub ignore: Option<Rc<Ignore>>,
    remotes: Rc<RefCell<HashMap<PathBuf, Vec<String>>>>,
    /// The root of each source whose paths were found here.
    known_sources: Rc<RefCell<HashMap<String, PathBuf>>>,
}

/// A Git repository or an artifact, as a Flux or Argo CD object names it.
pub struct Origin {
    /// Its URL, or the name of its object if that is not in the input.
    pub name: String,
    /// It is the repository that Flux was bootstrapped from, and has no URL here.
    pub is_bootstrap: bool,
    /// Its branch, tag or commit.
    pub revision: String,
}

impl Origin {
    /// Its revision, unless that is the default branch.
    fn pin(&self) -> Option<String> {
        (!DEFAULT_REVISIONS.contains(&self.revision.as_str())).then(|| self.revision.clone())
    }
}

impl<'r> Repository<'r> {
    pub fn new(tree: &'r Tree, roots: &'r [PathBuf], tools: Tools) -> Self {
        Self { tree, roots, tools, ignore: None, remotes: Rc::default(), known_sources: Rc::default() }
    }

    /// This repository as Flux packs it.
    pub fn without(&self, ignore: Ignore) -> Self {
        Self { ignore: Some(ignore.into()), ..self.clone() }
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// Whether a build sees what lies at `real`, if it asks for `written`.
    pub fn shows(&self, written: &Path, real: &Path, kind: Kind) -> bool {
        // An artifact holds no links.
        self.ignore.as_ref().is_none_or(|ignore| {
            path_clean::clean(written) == real && (kind == Kind::Folder || !ignore.matches(self.tree, real))
        })
    }

    /// The real path, if `path` is of this kind and a build sees it.
    pub fn find(&self, path: &Path, kind: Kind) -> Option<PathBuf> {
        self.tree.find(path, kind).filter(|real| self.shows(path, real, kind))
    }

    /// The root of `origin`, if that is this repository: by its URL, or else because `path` exists here.
    /// The files at hand stand in for a revision that it pins, so that is added to `pins`.
    pub fn root_of(&self, origin: &Origin, path: &str, pins: &mut Vec<String>) -> Parsed<PathBuf> {
        pins.extend(origin.pin().filter(|pin| !pins.contains(pin)));
        let (name, path) = (comparable(&origin.name), within_root(path));
        let is_root = path.as_os_str().is_empty();
        let by_path = self.roots.iter().find(|root| !is_root && self.tree.resolve(&root.join(&path)).is_ok());
        // A path that is missing may well be on another branch, such as one with rendered output.
        if by_path.is_none() && !origin.is_bootstrap && origin.pin().is_some() {
            return Err(elsewhere(&format!("`{}` of {}", origin.revision, origin.name), "run `check` there too"));
        }
        let by_url = || self.roots.iter().find(|root| origin.is_bootstrap || self.has_remote(root, &name));
        if let Some(root) = by_path.or_else(by_url) {
            self.known_sources.borrow_mut().insert(name, root.clone());
            return Ok(root.clone());
        }
        let known = self.known_sources.borrow().get(&name).cloned();
        known.ok_or_else(|| elsewhere(&origin.name, "run `check` there too"))
    }

    /// The real folder at `path` below `root`.
    pub fn folder(&self, root: &Path, path: &str) -> Parsed<PathBuf> {
        let missing = || failure(format!("the repository has no folder `{path:.200}`"), "correct the path");
        self.find(&root.join(within_root(path)), Kind::Folder).ok_or_else(missing)
    }

    /// The real file that `name` means in `folder`.
    pub fn file(&self, folder: &Path, name: &str) -> Parsed<PathBuf> {
        self.confine(folder, name)?;
        let file = match self.tree.resolve(&folder.join(name)) {
            Ok((file, Kind::File)) => file,
            Err(error) if is_outside(&error) => {
                return Err(failure(format!("`{name:.200}` lies outside the repository"), "move it inside"));
            }
            _ => return Err(failure(format!("there is no file `{name:.200}`"), "add it, or correct the name")),
        };
        if !self.shows(&folder.join(name), &file, Kind::File) {
            let problem = format!("Flux leaves `{name:.200}` out of its artifact, as a link or an ignored file");
            return Err(failure(problem, "name the file itself, and see to `.sourceignore` and the source's `ignore`"));
        }
        Ok(file)
    }

    /// Refuses a name that would lead a builder out of its scratch folder.
    pub fn confine(&self, folder: &Path, name: &str) -> Parsed<()> {
        let name = path_clean::clean(name);
        let steps_up = name.components().filter(|component| *component == Component::ParentDir).count();
        if name.has_root() || steps_up >= folder.components().count() {
            return Err(failure(format!("`{}` lies outside the repository", name.display()), "use a relative path"));
        }
        Ok(())
    }

    pub fn content(&self, file: &Path) -> Parsed<Arc<[u8]>> {
        self.tree
            .content(file)
            .map_err(|error| failure(format!("{}: {}", self.tree.shown(file), described(&error)), ""))
    }

    pub fn source(&self, file: &Path) -> Parsed<&'static Source> {
        self.tree.source(file).map_err(|error| failure(error.to_string(), ""))
    }

    pub fn documents(&self, file: &Path) -> Parsed<Vec<Value>> {
        let source = self.source(file)?;
        data::documents(&source.text).map_err(|error| failure(ReadError::new(&source.name, error).to_string(), ""))
    }

    /// The first document of a real file.
    pub fn document(&self, file: &Path) -> Parsed<Value> {
        Ok(self.documents(file)?.into_iter().next().unwrap_or_else(|| data::mapping([])))
    }

    pub fn may_fetch(&self, what: &str) -> Parsed<()> {
        if self.tools.allows_remote {
            return Ok(());
        }
        let problem = format!("it needs {:.200}, which is not in the repository", without_credentials(what));
        Err(Finding::new(&REMOTE, problem, "pass --allow-remote to fetch it").into())
    }

    /// The files below a real folder.
    pub fn files_below(&self, folder: &Path, is_entered: &dyn Fn(&Path) -> bool) -> Vec<Reached> {
        let (mut files, mut seen) = (Vec::new(), HashSet::from([folder.to_owned()]));
        let mut pending = vec![(folder.to_owned(), folder.to_owned())];
        while let Some((written, real)) = pending.pop() {
            for name in self.tree.list(&real).unwrap_or_default().iter().filter(|name| *name != ".git") {
                let path = written.join(name);
                match self.tree.resolve(&real.join(name)) {
                    Ok((target, kind)) if !self.shows(&path, &target, kind) => {}
                    Ok((target, Kind::File)) => files.push((path, target)),
                    Ok((target, Kind::Folder)) if !real.starts_with(&target) && is_entered(&path) => {
                        let is_link = target != real.join(name);
                        if !is_link || seen.insert(target.clone()) {
                            pending.push((path, target));
                        }
                    }
                    _ => {}
                }
            }
        }
        files.sort();
        files
    }

    /// The file at `path`, or the files below it.
    pub fn files_at(&self, path: &Path) -> Vec<Reached> {
        let Some(real) = self.find(path, Kind::Folder) else {
            return Vec::from_iter(self.find(path, Kind::File).map(|real| (path.into(), real)));
        };
        let files = self.files_below(&real, &|_| true).into_iter();
        files.map(|(below, file)| (path.join(relative(&below, &real)), file)).collect()
    }

    /// The files whose path from `root` matches.
    pub fn files_matching(&self, root: &Path, pattern: &str, dialect: Dialect) -> Parsed<Vec<Reached>> {
        let pattern = within_root(pattern).display().to_string();
        let glob = Glob::new(&pattern, dialect)?;
        let mut files = self.files_at(&root.join(patterns::literal_start(&pattern)));
        // A folder that is named stands for its files.
        files.retain(|(path, _)| glob.matches(&relative(path, root)) || path.starts_with(root.join(&pattern)));
        Ok(files)
    }

    /// The folders whose path from `root` matches, but for hidden ones. Git knows only folders that hold a file.
    pub fn folders_matching(&self, root: &Path, pattern: &str) -> Parsed<BTreeSet<PathBuf>> {
        let glob = Glob::new(pattern, GO_PATH)?;
        let files = self.files_at(&root.join(within_root(&patterns::literal_start(pattern))));
        let is_visible = |path: &Path| path.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
        let folders = files.iter().flat_map(|(path, _)| path.ancestors().skip(1).take_while(|folder| *folder != root));
        let is_match = |folder: &&Path| folder.strip_prefix(root).is_ok_and(|it| is_visible(it) && glob.matches(it));
        Ok(BTreeSet::from_iter(folders).into_iter().filter(is_match).map(PathBuf::from).collect())
    }

    fn has_remote(&self, root: &Path, url: &str) -> bool {
        // Asking git would be running a program.
        let Some(top) = work_tree_of(root).filter(|top| *top == root && self.tools.is_enabled) else { return false };
        let read = || git::remote_urls(top).iter().map(|url| comparable(url)).collect();
        self.remotes.borrow_mut().entry(top.into()).or_insert_with(read).iter().any(|remote| remote == url)
    }
}

pub fn elsewhere(source: &str, fix: &str) -> Box<Finding> {
    let problem = format!("it comes from {:.200}, which is not what is checked out here", without_credentials(source));
    Finding::new(&ELSEWHERE, problem, fix).into()
}

/// `path` as a source reads it: from its root, and never above that.
pub fn within_root(path: &str) -> PathBuf {
    let cleaned = path_clean::clean(format!("/{path}"));
    cleaned.components().filter(|component| matches!(component, Component::Normal(_))).collect()
}

/// The host and path of a Git URL, which its https, ssh and scp forms share.
fn comparable(url: &str) -> String {
    let url = url.to_ascii_lowercase();
    let (has_scheme, rest) = url.split_once("://").map_or((false, url.as_str()), |(_, rest)| (true, rest));
    let (authority, path) = rest.split_once(if has_scheme { '/' } else { ':' }).unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().unwrap_or_default().split(':').next().unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_one_url_compare_equal() {
        for url in ["https://me@Example.com/a/b.git", "ssh://git@example.com:22/a/b/", "git@example.com:a/b.git"] {
            assert_eq!(comparable(url), "example.com/a/b");
        }
    }

    #[test]
    fn a_path_cannot_leave_its_source() {
        assert_eq!(["./", "./a/../b", "/a", "../../a"].map(within_root), ["", "b", "a", "a"].map(PathBuf::from));
    }
}
