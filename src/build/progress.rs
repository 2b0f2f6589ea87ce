//! What a run says on stderr while it builds: one line that counts, on a terminal, or each step, with `--verbose`.

use std::fmt::Arguments;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// A shorter run shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Verbosity {
    #[default]
    Quiet,
    Progress,
    Verbose,
}

impl Verbosity {
    pub fn log(self, line: Arguments<'_>) {
        if self == Self::Verbose {
            // A name in the input must neither move the cursor nor start a line of its own.
            write(&(line.to_string().replace(char::is_control, "\u{FFFD}") + "\n"));
        }
    }
}

pub struct Progress {
    is_shown: bool,
    start: Instant,
    wanted: AtomicUsize,
    done: AtomicUsize,
}

impl Progress {
    pub fn new(verbosity: Verbosity) -> Self {
        Self { is_shown: verbosity == Verbosity::Progress, start: Instant::now(), wanted: 0.into(), done: 0.into() }
    }

    /// Shows the count while `work` does `builds` more, and leaves the line empty.
    pub fn during(&self, builds: usize, work: impl FnOnce()) {
        if !self.is_shown {
            return work();
        }
        self.wanted.fetch_add(builds, Ordering::Relaxed);
        let (working, ticks) = mpsc::channel::<()>();
        let show = move || {
            let mut is_drawn = self.draw();
            while ticks.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                is_drawn = self.draw();
            }
            if is_drawn {
                write(CLEAR_LINE);
            }
        };
        thread::scope(|scope| {
            // Where no more threads are allowed, the work goes on unseen.
            let _ = thread::Builder::new().spawn_scoped(scope, show);
            work();
            drop(working);
        });
    }

    pub fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    fn draw(&self) -> bool {
        let elapsed = self.start.elapsed();
        if elapsed >= PATIENCE {
            let [done, wanted] = [&self.done, &self.wanted].map(|count| count.load(Ordering::Relaxed));
            write(&format!("{CLEAR_LINE}Building environments: {done} of {wanted}, {} s", elapsed.as_secs()));
        }
        elapsed >= PATIENCE
    }
}

fn write(text: &str) {
    // The result does not depend on it.
    let _ = io::stderr().write_all(text.as_bytes());
}
