//! Measures speed and memory side by side with yq and kustomize. `docs/performance.md` has the method.

#![allow(clippy::print_stdout, reason = "the table is the result")]

mod generator;
mod limits;
mod measure;
mod patches;
mod targets;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// Measure only this part
    #[arg(value_enum)]
    part: Option<Part>,
    /// Take the fleet from `PROGRAM N`, which prints a ResourceList of N clusters with its functionConfig
    #[arg(long, value_name = "PROGRAM")]
    fleet: Option<PathBuf>,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Targets,
    Limits,
}

fn main() -> Result<()> {
    let Arguments { part, fleet, .. } = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    // A child's peak memory is never less than this process's, which grows while it prepares the last of the targets.
    if part != Some(Part::Targets) {
        limits::run(scratch.path())?;
    }
    if part != Some(Part::Limits) {
        targets::run(scratch.path(), fleet.as_deref())?;
    }
    Ok(())
}
