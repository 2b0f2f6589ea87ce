//! Reads paths as they were at a revision, through git and without touching the work tree.

use std::collections::HashSet;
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
    let (mut input, mut seen) = (Input::default(), HashSet::new());
    for path in paths {
        if path == Path::new("-") {
            bail!("standard input has no past for --previous-ref to read; use --previous");
        }
        let (folder, name) = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !path.is_dir() => (parent, Path::new(name)),
            _ => (path.as_path(), Path::new(".")),
        };
        let shown = folder.strip_prefix(".").unwrap_or(folder);
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let unknown = || format!("git knows no revision `{revision}` at {}; in CI, fetch it first", path.display());
        let commit = output(
            git(folder).args([
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &format!("{revision}^{{commit}}"),
            ]),
            unknown,
        )?;
        let listing = output(git(folder).args(["ls-tree", "-r", "-z", commit.trim(), "--"]).arg(name), || {
            format!("git cannot list {}", path.display())
        })?;
        let mut blobs = Vec::new();
        for (entry, file) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            let is_walked = Path::new(file) != name;
            let is_wanted =
                !is_walked || is_manifest(Path::new(file)) && !file.split('/').any(|part| part.starts_with('.'));
            if let ["100644" | "100755", _, id] = entry.split(' ').collect::<Vec<_>>()[..]
                && is_wanted
                && seen.insert(shown.join(file))
            {
                blobs.push((id, shown.join(file).display().to_string()));
            }
        }
        read_blobs(folder, blobs, &mut input)
            .with_context(|| format!("git cannot read {} at `{revision}`", path.display()))?;
    }
    Ok(input)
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
