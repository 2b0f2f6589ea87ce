//! The files of an earlier revision, read through git. The work tree is not touched, and nothing is checked out.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};

/// What git sets for a hook. They name the hook's repository as seen from the hook's own folder.
const HOOK_VARIABLES: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"];

const FETCH: &str = "in a partial clone, pass --allow-remote to let git fetch what is missing";

/// What a path was.
#[derive(Clone)]
pub enum Entry {
    Folder(Vec<OsString>),
    File(Blob),
    Link(Blob),
    /// A submodule whose commit of that time is not on this machine.
    AbsentSubmodule,
}

#[derive(Clone)]
pub struct Blob {
    repository: usize,
    id: String,
}

/// One revision of the repositories that hold the input, each standing where its work tree is.
#[derive(Default)]
pub struct Snapshot {
    /// Whether git may fetch what a partial clone lacks.
    pub may_fetch: bool,
    repositories: Vec<Repository>,
    entries: HashMap<PathBuf, Entry>,
}

struct Repository {
    root: PathBuf,
    /// The ID of its tree or commit in that revision.
    tree: String,
    /// One process serves all its blobs.
    reader: Option<(Child, BufReader<ChildStdout>)>,
}

impl Snapshot {
    /// Adds the repository that holds `folder`, as it was at `revision`.
    pub fn add(&mut self, folder: &Path, revision: &str) -> Result<()> {
        let root =
            outermost_root(folder).with_context(|| format!("git knows no repository at {}", folder.display()))?;
        if self.entries.contains_key(&root) {
            return Ok(());
        }
        let wanted = format!("{revision}^{{tree}}");
        let mut command = git(&root, self.may_fetch);
        command.args(["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]);
        let place = root.display();
        let tree =
            output_of(&mut command).or_else(|error| before_first_commit(&root, revision).ok_or(error)).with_context(
                || format!("git knows no revision `{revision}` at {place}; in CI, fetch it first, or {FETCH}"),
            )?;
        self.list(&root, tree.trim()).with_context(|| format!("git cannot list {place} at `{revision}`; {FETCH}"))
    }

    fn list(&mut self, root: &Path, tree: &str) -> Result<()> {
        let listing = output_of(git(root, self.may_fetch).args(["ls-tree", "-r", "-t", "-z", "--full-tree", tree]))?;
        let repository = self.repositories.len();
        self.repositories.push(Repository { root: root.into(), tree: tree.into(), reader: None });
        self.entries.insert(root.into(), Entry::Folder(Vec::new()));
        for (description, name) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            let [mode, _, id] = description.split(' ').collect::<Vec<_>>()[..] else { continue };
            let (path, blob) = (root.join(name), Blob { repository, id: id.into() });
            if let Some(Entry::Folder(names)) = path.parent().and_then(|parent| self.entries.get_mut(parent)) {
                names.extend(path.file_name().map(OsString::from));
            }
            let entry = match mode {
                "040000" => Entry::Folder(Vec::new()),
                "120000" => Entry::Link(blob),
                "160000" if path.join(".git").exists() && self.list(&path, id).is_ok() => continue,
                "160000" => Entry::AbsentSubmodule,
                _ => Entry::File(blob),
            };
            self.entries.insert(path, entry);
        }
        Ok(())
    }

    /// The files on disk that Git tracks or does not ignore.
    pub fn work_tree_files(&self) -> Result<BTreeSet<PathBuf>> {
        self.paths(|_| vec!["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    }

    /// The files that may differ between this revision and the disk. Git goes by their times, and reads none.
    pub fn changed_files(&self) -> Result<BTreeSet<PathBuf>> {
        let mut files =
            self.paths(|tree| vec!["diff-index", "-z", "--name-only", "--ignore-submodules=dirty", tree, "--"])?;
        files.extend(self.paths(|_| vec!["ls-files", "-z", "--others", "--exclude-standard"])?);
        Ok(files)
    }

    fn paths<'s>(&'s self, arguments: impl Fn(&'s str) -> Vec<&'s str>) -> Result<BTreeSet<PathBuf>> {
        let mut paths = BTreeSet::new();
        for Repository { root, tree, .. } in &self.repositories {
            let listing =
                output(root, &arguments(tree)).with_context(|| format!("git cannot list {}", root.display()))?;
            paths.extend(listing.split_terminator('\0').map(|name| root.join(name)));
        }
        Ok(paths)
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.repositories.iter().any(|repository| path.starts_with(&repository.root))
    }

    pub fn entry(&self, path: &Path) -> Option<&Entry> {
        self.entries.get(path)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter(|(_, entry)| matches!(entry, Entry::File(_))).map(|(path, _)| path.as_path())
    }

    /// Reads a blob of at most `limit` bytes.
    pub fn read(&mut self, blob: &Blob, limit: u64) -> io::Result<Vec<u8>> {
        let repository = &mut self.repositories[blob.repository];
        let (mut child, mut replies) = match repository.reader.take() {
            Some(reader) => reader,
            None => start_reader(&repository.root, self.may_fetch)?,
        };
        writeln!(child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{}", blob.id)?;
        let mut line = String::new();
        replies.read_line(&mut line)?;
        let size: Option<u64> = line.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok());
        let Some(size) = size else {
            drop(replies);
            child.wait()?;
            return Err(io::Error::other(format!("git lacks its content; {FETCH}")));
        };
        if size > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::new();
        (&mut replies).take(size).read_to_end(&mut bytes)?;
        replies.read_line(&mut line)?;
        repository.reader = Some((child, replies));
        Ok(bytes)
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        if let Some((mut child, _)) = self.reader.take() {
            // Waiting closes its input, at which it ends.
            let _ = child.wait();
        }
    }
}

/// The empty tree, if `revision` is a `HEAD` whose branch has no commit yet.
fn before_first_commit(root: &Path, revision: &str) -> Option<String> {
    let is_unborn = revision == "HEAD" && output(root, &["rev-parse", "--verify", "--quiet", "HEAD"]).is_err();
    is_unborn.then(|| output(root, &["hash-object", "-t", "tree", "--stdin"]).ok())?
}

fn start_reader(root: &Path, may_fetch: bool) -> io::Result<(Child, BufReader<ChildStdout>)> {
    let mut child =
        git(root, may_fetch).args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let replies = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    Ok((child, BufReader::new(replies)))
}

/// The work tree that a revision's name refers to: for a submodule its superproject, unless the user stands inside it.
fn outermost_root(folder: &Path) -> Result<PathBuf> {
    let root = fs::canonicalize(output(folder, &["rev-parse", "--show-toplevel"])?.trim_end_matches('\n'))?;
    if fs::canonicalize(".")?.starts_with(&root) {
        return Ok(root);
    }
    match output(&root, &["rev-parse", "--show-superproject-working-tree"])?.trim_end_matches('\n') {
        "" => Ok(root),
        superproject => outermost_root(Path::new(superproject)),
    }
}

/// The URLs of the remotes of the repository at `root`.
pub fn remote_urls(root: &Path) -> Vec<String> {
    let listing = output(root, &["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
    listing.lines().filter_map(|line| line.split_once(' ')).map(|(_, url)| url.into()).collect()
}

fn git(folder: &Path, may_fetch: bool) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).stdin(Stdio::null()).stderr(Stdio::null());
    if !may_fetch {
        // The second is for a git from before 2024, which does not know the first.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    }
    // A work tree without a `.git` of its own is known through these variables alone.
    if folder.ancestors().any(|ancestor| ancestor.join(".git").exists()) {
        for name in HOOK_VARIABLES {
            command.env_remove(name);
        }
    }
    command
}

fn output(folder: &Path, arguments: &[&str]) -> Result<String> {
    output_of(git(folder, false).args(arguments))
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::piped()).output();
    let output = output.context("cannot run git, which --previous-ref needs; install it, or use --previous")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("not found"));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
