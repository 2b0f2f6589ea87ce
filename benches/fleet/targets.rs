//! Fleets of several sizes, against the project's targets.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{BINARY, Job, megabytes, side_by_side};
use crate::{Bench, generator, patches};

enum Target {
    AtLeast(f64),
    AtMost(f64),
}

fn row(measure: &str, unit: &str, (first, second): (f64, f64), target: Target) {
    let ratio = first / second;
    let (target, is_met) = match target {
        Target::AtLeast(least) => (format!("≥ {least}"), ratio >= least),
        Target::AtMost(most) => (format!("≤ {most}"), ratio <= most),
    };
    let verdict = if is_met { "" } else { ", MISSED" };
    println!("| {measure} | {first:.1} / {second:.1} {unit} | {ratio:.1} | {target}{verdict} |");
}

pub fn run(bench: &Bench) -> Result<()> {
    let fleet = |count: usize| -> Result<PathBuf> {
        let path = bench.scratch.join(format!("fleet-{count}.yaml"));
        let mut file = File::create(&path)?;
        match &bench.fleet {
            Some(program) => {
                let status = Command::new(program).arg(count.to_string()).stdout(file).status()?;
                ensure!(status.success(), "{} ended with {status}", program.display());
            }
            None => generator::write_fleet(count, &mut file)?,
        }
        Ok(path)
    };
    let (one, twenty, hundred, thousand) = (fleet(1)?, fleet(20)?, fleet(100)?, fleet(1000)?);
    let wire = |list: &Path| Job::new(&[BINARY], list);
    let check = |list: &Path| Job::new(&[BINARY, "check", "-"], list);
    let yq = |list: &Path| Job::new(&["yq", "."], list);
    let version = Job::new(&["yq", "--version"], &one).output()?;
    ensure!(version.contains("mikefarah"), "this is another yq; put the folder of e2e/install-tools first on PATH");

    println!("| Measure | Medians | Ratio | Target |\n|---|---|---|---|");
    let [theirs, ours] = side_by_side(51, [yq(&one), wire(&one)])?;
    row("Wall time, 1 cluster: `yq .` / `wire`", "ms", (theirs.wall_ms, ours.wall_ms), Target::AtLeast(4.0));
    let [theirs, ours] = side_by_side(9, [yq(&hundred), wire(&hundred)])?;
    row("CPU, 100 clusters: `yq .` / `wire`", "ms", (theirs.cpu_ms, ours.cpu_ms), Target::AtLeast(20.0));
    for (name, jobs) in [("wire", [wire(&thousand), wire(&hundred)]), ("check", [check(&thousand), check(&hundred)])] {
        let [large, small] = side_by_side(9, jobs)?;
        let (times, sizes) = ((large.wall_ms, small.wall_ms), (large.peak_mb, megabytes(&thousand)?));
        row(&format!("Wall time of `{name}`: 1,000 / 100 clusters"), "ms", times, Target::AtMost(11.0));
        row(&format!("Peak memory of `{name}`, 1,000 clusters / their input"), "MB", sizes, Target::AtMost(2.0));
    }
    let [ours, theirs] = side_by_side(9, patches::render_and_build(&twenty)?)?;
    let times = (theirs.wall_ms, ours.wall_ms);
    row("Wall time, 20 clusters: `kustomize build` with static patches / `render`", "ms", times, Target::AtLeast(12.0));
    Ok(())
}
