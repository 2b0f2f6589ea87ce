//! Runs kustomize and helm, in a scratch folder and within limits.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use tempfile::TempDir;

use super::tool_errors;
use super::tree::read_at_most;
use crate::krm::build_rules::{FAILED, FOREIGN_CODE, NO_BUILDER, SKIPPED};
use crate::krm::{Finding, Parsed};

const MAX_OUTPUT_BYTES: u64 = 100_000_000;
const MAX_ERROR_BYTES: u64 = 64_000;

/// All that a builder gets to see: the content of each file, by its absolute path in the repository.
pub type Files = BTreeMap<PathBuf, Arc<[u8]>>;

/// What the user lets a build do.
#[derive(Clone, Copy)]
pub struct Tools {
    pub is_enabled: bool,
    pub allows_remote: bool,
    pub time_limit: Duration,
}

pub struct Tool {
    name: &'static str,
    /// The commands that run it, the best first.
    commands: &'static [&'static [&'static str]],
}

pub const KUSTOMIZE: Tool = Tool { name: "kustomize", commands: &[&["kustomize", "build"], &["kubectl", "kustomize"]] };
pub const HELM: Tool = Tool { name: "helm", commands: &[&["helm", "template"]] };

/// An argument of a tool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Word(String),
    /// `--flag=text`, where the text is values of the user's, which are never shown.
    Data {
        flag: &'static str,
        text: String,
    },
    /// A path among the files, which is passed as it is in the scratch folder.
    Path(PathBuf),
}

impl From<&str> for Argument {
    fn from(word: &str) -> Self {
        Self::Word(word.into())
    }
}

impl Tools {
    /// What `tool` prints for a copy of `files`.
    pub fn run(&self, tool: &Tool, files: &Files, arguments: &[Argument]) -> Parsed<String> {
        if !self.is_enabled {
            let problem = format!("it needs {}, and --no-build is given", tool.name);
            return Err(Finding::new(&SKIPPED, problem, "").into());
        }
        let cannot_run = |error: io::Error| failure(format!("{} cannot be run: {error}", tool.name), "check TMPDIR");
        let scratch = Scratch::holding(files).map_err(cannot_run)?;
        let mut errors = tempfile::tempfile_in(scratch.folder.path()).map_err(cannot_run)?;
        let Some(mut child) = self.start(tool, &scratch, arguments, &errors).map_err(cannot_run)? else {
            let problem = format!("it needs {}, which is not on the PATH", tool.name);
            return Err(Finding::new(&NO_BUILDER, problem, format!("install {}", tool.name)).into());
        };
        let output = self.output_of(tool, &mut child);
        if output.is_err() {
            // It may have ended by itself just now.
            let _ = child.kill();
        }
        let (status, output) = (child.wait().map_err(cannot_run)?, output?);
        if status.success() {
            return Ok(output);
        }
        let mut said = Vec::new();
        errors.rewind().and_then(|()| errors.take(MAX_ERROR_BYTES).read_to_end(&mut said)).map_err(cannot_run)?;
        let said = String::from_utf8_lossy(&said).replace(&*scratch.root.to_string_lossy(), "");
        let cause = tool_errors::summary(&said).unwrap_or_else(|| status.to_string());
        Err(failure(format!("{} fails: {cause}", tool.name), &format!("run {} on it for the whole message", tool.name)))
    }

    /// `None` if the tool is not installed.
    fn start(
        &self,
        tool: &Tool,
        scratch: &Scratch,
        arguments: &[Argument],
        errors: &fs::File,
    ) -> io::Result<Option<Child>> {
        for words in tool.commands {
            let mut command = Command::new(words[0]);
            command.args(&words[1..]).args(arguments.iter().map(|argument| scratch.spelt(argument)));
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
            command.env("HELM_PLUGINS", scratch.folder.path().join("no-plugins")).env("GIT_TERMINAL_PROMPT", "0");
            if !self.allows_remote {
                // Remote bases are refused before a builder starts. This is the second lock on that door.
                command.env("GIT_ALLOW_PROTOCOL", "none");
            }
            match command.spawn() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                spawned => return spawned.map(Some),
            }
        }
        Ok(None)
    }

    fn output_of(&self, tool: &Tool, child: &mut Child) -> Parsed<String> {
        let (name, (sender, receiver)) = (tool.name, mpsc::channel());
        let unreadable = |error: io::Error| failure(format!("the output of {name} cannot be read: {error}"), "");
        let stdout = child.stdout.take().ok_or_else(|| unreadable(io::ErrorKind::BrokenPipe.into()))?;
        let read = move || sender.send(read_at_most(stdout, MAX_OUTPUT_BYTES));
        std::thread::Builder::new().spawn(read).map_err(unreadable)?;
        match receiver.recv_timeout(self.time_limit) {
            Ok(Ok(bytes)) => String::from_utf8(bytes).map_err(|_| unreadable(io::ErrorKind::InvalidData.into())),
            Ok(Err(error)) if error.kind() == io::ErrorKind::FileTooLarge => {
                let problem = format!("{name} prints more than {} MB", MAX_OUTPUT_BYTES / 1_000_000);
                Err(failure(problem, "split it into several environments"))
            }
            Ok(Err(error)) => Err(unreadable(error)),
            Err(_) => {
                let problem = format!("{name} takes more than {} s", self.time_limit.as_secs());
                Err(failure(problem, "raise --build-timeout if that is to be expected"))
            }
        }
    }
}

pub fn failure(problem: impl Into<String>, fix: &str) -> Box<Finding> {
    Finding::new(&FAILED, problem, fix).into()
}

/// `what` completes "it needs".
pub fn foreign_code(what: &str) -> Box<Finding> {
    let fix = "hcp-identity runs no code from its input, so build it yourself and name the output";
    Finding::new(&FOREIGN_CODE, format!("it needs {what}"), fix).into()
}

/// A folder that only this user can read, and that is removed when the build ends.
struct Scratch {
    folder: TempDir,
    /// Stands for the root of the file system, so that relative paths lead where they do in the repository.
    root: PathBuf,
}

impl Scratch {
    fn holding(files: &Files) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("hcp-identity-").tempdir()?;
        let scratch = Self { root: fs::canonicalize(folder.path())?.join("files"), folder };
        for (path, content) in files {
            let copy = scratch.copy_of(path);
            fs::create_dir_all(copy.parent().unwrap_or(&scratch.root))?;
            fs::write(copy, content)?;
        }
        Ok(scratch)
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        let names = path.components().filter(|component| matches!(component, Component::Normal(_)));
        self.root.join(names.collect::<PathBuf>())
    }

    fn spelt(&self, argument: &Argument) -> OsString {
        match argument {
            Argument::Word(word) => word.into(),
            Argument::Data { flag, text } => format!("--{flag}={text}").into(),
            Argument::Path(path) => self.copy_of(path).into(),
        }
    }
}
