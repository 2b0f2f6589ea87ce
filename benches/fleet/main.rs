//! Measures speed and memory, and prints the tables of `docs/performance.md`, which has the method.

#![allow(clippy::print_stdout, reason = "the tables are the result")]

mod aro;
mod evidence;
mod generator;
mod growth;
mod iam;
mod limits;
mod measure;
mod memory;
mod monorepo;
mod overlays;
mod patches;
mod targets;
mod verify;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;

/// Measures one thing, and prints its table.
type Part = fn(&Bench) -> Result<()>;

/// One file each, with the name that runs it alone.
const PARTS: &[(&str, Part)] = &[
    // Against other tools, and at the limits.
    ("targets", targets::run),
    ("limits", limits::run),
    ("overlays", overlays::run),
    ("memory", memory::run),
    // How each command grows.
    ("growth", growth::run),
    ("monorepo", monorepo::run),
    ("verify", verify::run),
    ("live-and-log", evidence::run),
    ("iam", iam::run),
    ("aro", aro::run),
];

/// What a part works with.
struct Bench {
    /// An empty folder, removed afterwards.
    scratch: PathBuf,
    /// The program that `--fleet` names.
    fleet: Option<PathBuf>,
}

#[derive(Parser)]
struct Arguments {
    /// Measure only this part
    #[arg(value_parser = PossibleValuesParser::new(PARTS.iter().map(|(name, _)| name)))]
    part: Option<String>,
    /// Take the fleet from `PROGRAM N`, which prints a ResourceList of N clusters with its functionConfig
    #[arg(long, value_name = "PROGRAM")]
    fleet: Option<PathBuf>,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { part, fleet, .. } = Arguments::parse();
    let Some(name) = part else { return run_each_part() };
    let (_, run) = PARTS.iter().find(|(own, _)| *own == name).context("there is no such part")?;
    let scratch = tempfile::tempdir()?;
    run(&Bench { scratch: scratch.path().into(), fleet })
}

/// A child's peak memory is never less than its parent's, so each part starts in a new process.
fn run_each_part() -> Result<()> {
    for (name, _) in PARTS {
        println!("## {name}\n");
        let status = Command::new(std::env::current_exe()?).args(std::env::args_os().skip(1)).arg(name).status()?;
        ensure!(status.success(), "the part {name} ended with {status}");
        println!();
    }
    Ok(())
}
