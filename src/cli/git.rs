//! Reads paths as they were at a revision, through git and without touching the work tree.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::input::{Input, is_manifest};

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("--literal-pathspecs").arg("-C").arg(folder).stdin(Stdio::null());
    command
}

fn output(command: &mut Command, failure: impl FnOnce() -> String) -> Result<String> {
    let output =
        command.output().context("cannot run git, which --previous-ref needs; install it, or use --previous")?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        bail!("{}{}", failure(), cause.lines().next().map(|line| format!(" ({line})")).unwrap_or_default());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A path that did not exist at `revision` gives nothing.
pub fn read(revision: &str, paths: &[PathBuf]) -> Result<Input> {
    if paths.iter().any(|path| path == Path::new("-")) {
        bail!("standard input has no past for --previous-ref to read; use --previous");
    }
    let (mut input, mut seen) = (Input::default(), HashSet::new());
    // Each path, with the name that the walk of the work tree knows it by.
    let mut queue: VecDeque<_> = paths.iter().map(|path| (path.clone(), path.clone())).collect();
    while let Some((path, known_as)) = queue.pop_front() {
        let (folder, name) = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !path.is_dir() => (parent, Path::new(name)),
            _ => (path.as_path(), Path::new(".")),
        };
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let real_folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
        let (listing, mut blobs) = (list(folder, name, revision)?, Vec::new());
        for (entry, file) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            let is_walked = Path::new(file) != name;
            if is_walked && file.split('/').any(|part| part.starts_with('.')) || !seen.insert(real_folder.join(file)) {
                continue;
            }
            let shown = if is_walked { known_as.join(file) } else { known_as.clone() };
            let is_wanted = !is_walked || is_manifest(&shown);
            match entry.split(' ').collect::<Vec<_>>()[..] {
                ["100644" | "100755", _, id] if is_wanted => {
                    blobs.push((id, shown.strip_prefix(".").unwrap_or(&shown).display().to_string()));
                }
                ["120000", ..] => {
                    let target = link_target(folder, file)?.filter(|target| is_wanted || target.is_dir());
                    queue.extend(target.map(|target| (target, shown)));
                }
                _ => {}
            }
        }
        read_blobs(folder, blobs, &mut input)
            .with_context(|| format!("git cannot read {} at `{revision}`", path.display()))?;
    }
    Ok(input)
}

fn list(folder: &Path, name: &Path, revision: &str) -> Result<String> {
    let unknown = || format!("git knows no revision `{revision}` at {}; in CI, fetch it first", folder.display());
    let wanted = format!("{revision}^{{commit}}");
    let commit = output(git(folder).args(["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]), unknown)?;
    let unlisted = || format!("git cannot list {}", folder.join(name).display());
    output(git(folder).args(["ls-tree", "-r", "-z", commit.trim(), "--"]).arg(name), unlisted)
}

/// Where a symlink leads today, if that is within the repository.
fn link_target(folder: &Path, link: &str) -> Result<Option<PathBuf>> {
    let top = output(git(folder).args(["rev-parse", "--show-toplevel"]), || "git knows no work tree here".into())?;
    Ok(fs::canonicalize(folder.join(link)).ok().filter(|target| target.starts_with(top.trim_end_matches('\n'))))
}

/// One process serves all the blobs, each as soon as it is asked for.
fn read_blobs(folder: &Path, blobs: Vec<(&str, String)>, input: &mut Input) -> Result<()> {
    let mut child = git(folder).args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut requests, replies) = child.stdin.take().zip(child.stdout.take()).context("no pipe to git")?;
    let mut replies = BufReader::new(replies);
    for (id, name) in blobs {
        writeln!(requests, "{id}")?;
        let mut line = String::new();
        replies.read_line(&mut line)?;
        let size =
            line.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok()).context("an object is missing")?;
        // The past cannot be corrected, so a file that was unreadable then is passed over like one in a folder.
        input.add(name, (&mut replies).take(size), true)?;
        replies.read_line(&mut line)?;
    }
    drop(requests);
    child.wait()?;
    Ok(())
}
