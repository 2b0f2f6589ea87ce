//! Runs one builder: on a copy of its files, within limits of time and memory, and on Linux confined by the kernel.
//!
//! ```text
//! hcp-identity ─ starts ─▶ hcp-identity as launcher ─ confines itself, and becomes ─▶ kustomize ─▶ helm, git
//! ```
//!
//! This is the second line of defence. The first, which holds alone, is that no value of the input reaches a builder
//! unchecked: see `arguments.rs`, `schemas.rs` and `kustomize/scan.rs`.

mod access;
mod helm_guard;
mod kernel;
mod launcher;
mod memory;
mod scratch;
mod system;

pub use kernel::status;
pub use scratch::Scratch;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::tools::Tools;
use super::tree::read_at_most;
use launcher::Launch;

pub const MAX_OUTPUT_BYTES: u64 = 100_000_000;
const MAX_ERROR_BYTES: u64 = 64_000;
/// Builders run side by side, so none needs all cores.
const THREADS: u64 = 4;
/// How often a builder's time and memory are looked at.
const TICK: Duration = Duration::from_millis(20);

pub enum Ending {
    Output(Vec<u8>),
    Failed { status: ExitStatus, stderr: String },
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

/// If this process was started to become a builder, it does so, and returns only if that fails.
pub fn become_builder() -> Option<io::Error> {
    helm_guard::run_if_called().or_else(launcher::run_if_called)
}

/// Where the PATH has the program `name`.
pub fn locate(name: &str) -> Option<PathBuf> {
    access::program_folders().into_iter().map(|folder| folder.join(name)).find(|file| system::is_program(file))
}

/// The program that kustomize is to run for helm, where charts or bases are fetched.
pub fn guarded_helm(scratch: &Scratch) -> io::Result<PathBuf> {
    let link = scratch.folder().join(helm_guard::NAME);
    system::link(&env::current_exe()?, &link).map(|()| link)
}

pub fn run(tools: &Tools, scratch: &Scratch, program: &Path, arguments: &[OsString]) -> io::Result<Ending> {
    let mut errors = tempfile::tempfile_in(scratch.folder())?;
    let mut command = command(tools, scratch, program)?;
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
    let mut child = scratch.start(&mut command)?;
    let output = wait_for(&mut child, tools);
    let status = scratch.end(&mut child)?;
    match output {
        Err(error) if error.kind() == io::ErrorKind::TimedOut => Ok(Ending::OutOfTime),
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Ok(Ending::OutOfMemory),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Ok(Ending::TooMuchOutput),
        Ok(_) if !status.success() => Ok(Ending::Failed { status, stderr: start_of(&mut errors)? }),
        output => output.map(Ending::Output),
    }
}

fn command(tools: &Tools, scratch: &Scratch, program: &Path) -> io::Result<Command> {
    let folder = scratch.folder();
    let launch = Launch {
        // These two are only for a builder whose parent was killed, and so cannot watch it.
        memory_bytes: tools.memory_limit() * 4,
        cpu_seconds: (tools.time_limit.as_secs() + 1) * THREADS,
        access: tools.is_sandboxed.then(|| access::Access::of(program, folder, tools.allows_remote)),
    };
    let mut command = launch.command(program)?;
    if tools.is_sandboxed {
        command.current_dir(folder).env_clear().envs(access::environment(folder, tools.allows_remote));
    }
    command.env("TMPDIR", folder).env("HELM_PLUGINS", folder.join("no-plugins")).env("GIT_TERMINAL_PROMPT", "0");
    command.env("GIT_ALLOW_PROTOCOL", if tools.allows_remote { "https:http:ssh" } else { "none" });
    // Go then collects its garbage before it runs into the limit.
    command.env("GOMEMLIMIT", (tools.memory_limit() / 3 * 2).to_string());
    let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    command.env("GOMAXPROCS", cores.min(THREADS).to_string());
    Ok(command)
}

/// The output of `child`, once it has both closed that and ended.
fn wait_for(child: &mut Child, tools: &Tools) -> io::Result<Vec<u8>> {
    let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    let id = child.id();
    let read = move || sender.send(read_at_most(stdout, MAX_OUTPUT_BYTES).inspect(|_| system::await_exit(id)));
    thread::Builder::new().spawn(read)?;
    let deadline = Instant::now() + tools.time_limit;
    loop {
        match receiver.recv_timeout(TICK) {
            Ok(output) => return output,
            Err(RecvTimeoutError::Disconnected) => return Err(io::ErrorKind::BrokenPipe.into()),
            Err(_) if Instant::now() >= deadline => return Err(io::ErrorKind::TimedOut.into()),
            Err(_) if memory::bytes_in_use(id) > tools.memory_limit() => return Err(io::ErrorKind::OutOfMemory.into()),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn start_of(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_ERROR_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
