//! Runs kustomize and helm in the sandbox, and makes a finding of whatever goes wrong.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use super::progress::Verbosity;
use super::sandbox::{self, Ending, MAX_OUTPUT_BYTES, Scratch};
use super::tool_errors::{self, without_credentials};
use crate::krm::build_rules::{FAILED, FOREIGN_CODE, NO_BUILDER, SKIPPED};
use crate::krm::{Finding, Parsed, shell};

/// All that a builder gets to see: the content of each file, by its absolute path in the repository.
pub type Files = BTreeMap<PathBuf, Arc<[u8]>>;

/// What the user lets a build do.
#[derive(Clone, Copy, Default)]
pub struct Tools {
    pub is_enabled: bool,
    pub allows_remote: bool,
    pub is_sandboxed: bool,
    pub time_limit: Duration,
    pub memory_limit_mb: u64,
    pub verbosity: Verbosity,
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
    /// Has kustomize run helm through this program, which checks the arguments.
    GuardedHelm,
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
        let located = tool.commands.iter().find_map(|words| Some((sandbox::locate(words[0])?, words[1])));
        let Some((program, command)) = located else {
            let problem = format!("it needs {}, which is not on the PATH", tool.name);
            return Err(Finding::new(&NO_BUILDER, problem, format!("install {}", tool.name)).into());
        };
        let name = tool.name;
        let cannot_run = |error: io::Error| failure(format!("{name} cannot be run: {error}"), "check TMPDIR");
        let scratch = Scratch::holding(files).map_err(cannot_run)?;
        let arguments = [&[command.into()], arguments].concat();
        let shown = [program.display().to_string()].into_iter().chain(arguments.iter().map(Argument::shown));
        self.verbosity.log(format_args!("run: {}", shell::command(shown)));
        let arguments: io::Result<Vec<_>> = arguments.iter().map(|argument| argument.spelt(&scratch)).collect();
        match arguments.and_then(|arguments| sandbox::run(self, &scratch, &program, &arguments)).map_err(cannot_run)? {
            Ending::Output(bytes) => {
                String::from_utf8(bytes).map_err(|_| failure(format!("the output of {name} is not UTF-8"), ""))
            }
            Ending::TooMuchOutput => {
                let problem = format!("{name} prints more than {} MB", MAX_OUTPUT_BYTES / 1_000_000);
                Err(failure(problem, "split it into several environments"))
            }
            Ending::OutOfTime => {
                let problem = format!("{name} takes more than {} s", self.time_limit.as_secs());
                Err(failure(problem, "raise --build-timeout if that is to be expected"))
            }
            Ending::OutOfMemory => {
                let problem = format!("{name} needs more than {} MB of memory", self.memory_limit_mb);
                Err(failure(problem, "raise --build-memory if that is to be expected"))
            }
            Ending::Failed { status, stderr } => {
                Err(self.failure_of(name, &program, status, &stderr.replace(&*scratch.root().to_string_lossy(), "")))
            }
        }
    }

    fn failure_of(&self, name: &str, program: &Path, status: ExitStatus, stderr: &str) -> Box<Finding> {
        let cause = tool_errors::summary(stderr).unwrap_or_else(|| status.to_string());
        let mut fix = format!("run {name} on it for the whole message");
        if self.is_sandboxed && is_wrapper(program) {
            let program = program.display();
            fix += &format!("; {program} is a wrapper, so put the program itself on the PATH, or pass --no-sandbox");
        } else if self.is_sandboxed && cause.to_lowercase().contains("permission denied") {
            fix += "; if it has to read that file and you trust the input, pass --no-sandbox";
        }
        failure(format!("{name} fails: {cause}"), &fix)
    }

    /// In bytes.
    pub fn memory_limit(&self) -> u64 {
        self.memory_limit_mb * 1_000_000
    }

    pub fn log_sandbox(&self) {
        if self.verbosity == Verbosity::Verbose && self.is_enabled {
            let status = if self.is_sandboxed { sandbox::status() } else { "not in force: --no-sandbox is given" };
            let remote = if self.allows_remote { "; --allow-remote lets it connect" } else { "" };
            self.verbosity.log(format_args!("sandbox: {status}{remote}"));
        }
    }
}

impl Argument {
    fn spelt(&self, scratch: &Scratch) -> io::Result<OsString> {
        Ok(match self {
            Self::Word(word) => word.into(),
            Self::Data { flag, text } => format!("--{flag}={text}").into(),
            Self::Path(path) => scratch.copy_of(path).into(),
            Self::GuardedHelm => format!("--helm-command={}", sandbox::guarded_helm(scratch)?.display()).into(),
        })
    }

    /// Without anything that may be secret.
    fn shown(&self) -> String {
        match self {
            Self::Word(word) => without_credentials(word),
            Self::Data { flag, .. } => format!("--{flag}=..."),
            Self::Path(path) => path.display().to_string(),
            Self::GuardedHelm => "--helm-command=hcp-identity".into(),
        }
    }
}

/// A script, or a link to a program of another name, as version managers and snap install them.
fn is_wrapper(program: &Path) -> bool {
    let mut start = [0; 2];
    let is_script = File::open(program).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!";
    is_script || program.canonicalize().is_ok_and(|real| real.file_name() != program.file_name())
}

pub fn failure(problem: impl Into<String>, fix: &str) -> Box<Finding> {
    Finding::new(&FAILED, problem, fix).into()
}

/// `what` completes "it needs".
pub fn foreign_code(what: &str) -> Box<Finding> {
    let fix = "hcp-identity runs no code from its input, so build it yourself and name the output";
    Finding::new(&FOREIGN_CODE, format!("it needs {what}"), fix).into()
}
