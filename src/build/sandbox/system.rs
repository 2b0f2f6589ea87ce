//! The calls on processes that differ between operating systems.

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub use other::*;
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub use unix::*;

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod unix {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::Command;
    use std::{fs, io, thread};

    use rustix::io::retry_on_intr;
    use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    pub fn is_program(file: &Path) -> bool {
        fs::metadata(file).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    }

    pub fn link(target: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }

    pub fn exec(command: &mut Command) -> io::Error {
        command.exec()
    }

    pub fn in_own_group(command: &mut Command) -> &mut Command {
        command.process_group(0)
    }

    pub fn kill_group(leader: u32) {
        // It may have no process left.
        let _ = pid(leader).map(|group| process::kill_process_group(group, Signal::KILL));
    }

    /// Waits until the child has ended, and leaves it to be collected, so that its group's number stays taken.
    pub fn await_exit(child: u32) {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = pid(child).map(|child| retry_on_intr(|| process::waitid(WaitId::Pid(child), options)));
    }

    /// Limits this process and each that it starts.
    pub fn limit(memory_bytes: u64, cpu_seconds: u64) -> io::Result<()> {
        // Go reserves far more address space than it uses, so the limit is on data. macOS does not enforce one.
        let memory = cfg!(target_os = "linux").then_some((Resource::Data, memory_bytes));
        for (resource, most) in [(Resource::Cpu, cpu_seconds), (Resource::Core, 0)].into_iter().chain(memory) {
            let most = Some(process::getrlimit(resource).current.map_or(most, |present| present.min(most)));
            process::setrlimit(resource, Rlimit { current: most, maximum: most })?;
        }
        #[cfg(target_os = "linux")]
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(())
    }

    /// Has `clean_up` run when a signal is about to end this process.
    pub fn before_fatal_signal(clean_up: fn()) {
        let fatal = [SIGINT, SIGQUIT, SIGTERM].into_iter().chain((!ignores_hangup()).then_some(SIGHUP));
        let Ok(mut signals) = Signals::new([0; 0]) else { return };
        let handle = signals.handle();
        let watch = move || {
            if let Some(signal) = signals.forever().next() {
                clean_up();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        };
        // Without the thread, a signal that is caught would end nothing.
        if thread::Builder::new().spawn(watch).is_ok() {
            fatal.for_each(|signal| drop(handle.add_signal(signal)));
        }
    }

    /// As under `nohup`.
    fn ignores_hangup() -> bool {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let ignored =
            status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        ignored.is_some_and(|signals| signals & (1 << (SIGHUP - 1)) != 0)
    }

    fn pid(id: u32) -> Option<Pid> {
        Pid::from_raw(id.try_into().ok()?)
    }
}

/// No builder is found, so none is run without its limits.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod other {
    use std::io;
    use std::path::Path;
    use std::process::Command;

    pub fn is_program(_: &Path) -> bool {
        false
    }

    pub fn link(_: &Path, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn exec(_: &mut Command) -> io::Error {
        io::ErrorKind::Unsupported.into()
    }

    pub fn in_own_group(command: &mut Command) -> &mut Command {
        command
    }

    pub fn kill_group(_: u32) {}

    pub fn await_exit(_: u32) {}

    pub fn limit(_: u64, _: u64) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn before_fatal_signal(_: fn()) {}
}
