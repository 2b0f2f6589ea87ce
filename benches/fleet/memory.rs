//! The memory of `check` on what `iam` renders, which is many small objects. All runs have 1 GB of address space.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::generator::{cluster, part};
use crate::growth::write_file;
use crate::measure::{BINARY, Job, side_by_side};
use crate::{Bench, iam};

const CAPPED: [&str; 6] = ["sh", "-c", r#"ulimit -v 1000000 && exec "$@""#, "sh", BINARY, "check"];

pub fn run(bench: &Bench) -> Result<()> {
    println!("| `check` on | Clusters | Input | Peak memory | Ratio |\n|---|---|---|---|---|");
    for count in [1000, 3000] {
        let folder = tempfile::tempdir_in(&bench.scratch)?;
        render(count, folder.path())?;
        let cases: [(&str, &[&str]); 4] = [
            ("ASO's objects alone", &["objects.yaml"]),
            ("the output of `iam`, with the clusters", &["output.yaml"]),
            ("the same, with `--previous`", &["output.yaml", "--previous", "output.yaml"]),
            ("its input, with `--previous`", &["input.yaml", "--previous", "input.yaml"]),
        ];
        for (name, arguments) in cases {
            let files = arguments.iter().filter_map(|word| fs::metadata(folder.path().join(word)).ok());
            let input_mb = files.map(|file| file.len()).sum::<u64>() as f64 / 1e6;
            let [cost] = side_by_side(1, [Job::in_folder(&[&CAPPED, arguments].concat(), folder.path())])?;
            let ratio = cost.peak_mb / input_mb;
            println!("| {name} | {count} | {input_mb:.0} MB | {:.0} MB | {ratio:.1} |", cost.peak_mb);
        }
    }
    Ok(())
}

/// Writes `input.yaml`, with the clusters and their config, `output.yaml`, and `objects.yaml` with what was generated.
fn render(count: usize, folder: &Path) -> Result<()> {
    let template = part("workload-kms")?;
    let clusters = (0..count).map(|n| format!("---\n{}", cluster(&template, n)));
    let input = write_file(folder.join("input.yaml"), [iam::CONFIG.to_owned()].into_iter().chain(clusters))?;
    for (arguments, name) in [(&["render"][..], "output.yaml"), (&["iam", "--format", "aso"], "objects.yaml")] {
        let run = Command::new(BINARY).args(arguments).arg(&input).stdout(File::create(folder.join(name))?).output()?;
        ensure!(run.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&run.stderr));
    }
    Ok(())
}
