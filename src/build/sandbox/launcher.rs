//! This program, started again to confine itself and then become the builder. Between a fork and its exec, only unsafe
//! code could do that.

use std::path::Path;
use std::process::Command;
use std::{env, io};

use serde::{Deserialize, Serialize};

use super::access::Access;
use super::{kernel, system};

/// The first argument. A [`Launch`] as JSON follows, and then the builder's command.
const MARK: &str = "--internal-launch-builder";

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub memory_bytes: u64,
    pub cpu_seconds: u64,
    /// `None` without the sandbox.
    pub access: Option<Access>,
}

impl Launch {
    pub fn command(&self, program: &Path) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(MARK).arg(serde_json::to_string(self)?).arg(program);
        Ok(command)
    }

    fn confine(json: &[u8]) -> io::Result<()> {
        let launch: Self = serde_json::from_slice(json)?;
        system::limit(launch.memory_bytes, launch.cpu_seconds)?;
        launch.access.as_ref().map_or(Ok(()), kernel::confine)
    }
}

pub fn run_if_called() -> Option<io::Error> {
    let mut arguments = env::args_os().skip(1);
    arguments.next().filter(|first| first == MARK)?;
    let (launch, program) = (arguments.next()?, arguments.next()?);
    if let Err(error) = Launch::confine(launch.as_encoded_bytes()) {
        return Some(error);
    }
    Some(system::exec(Command::new(program).args(arguments)))
}
