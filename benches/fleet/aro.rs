//! ARO HCP clusters, as the fleet grows. All share one namespace, VNet and group of identities.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::Bench;
use crate::growth::{Axis, print_table, write_file};
use crate::measure::{BINARY, Job};

const AXES: &[Axis] = &[
    Axis { name: "`render`, ARO HCP clusters", small: 100, prepare: |count, at| bare(count, at, "render in") },
    Axis {
        name: "`iam --format terraform`, ARO HCP clusters",
        small: 100,
        prepare: |count, at| bare(count, at, "iam in --format terraform"),
    },
    Axis {
        name: "`check`, rendered ARO HCP clusters",
        small: 100,
        prepare: |count, at| rendered(count, at, "check head"),
    },
    Axis {
        name: "`diff`, rendered ARO HCP clusters with a new key version",
        small: 100,
        prepare: |count, at| rendered(count, at, "diff head --previous base"),
    },
];

pub fn run(bench: &Bench) -> Result<()> {
    print_table(bench, AXES)
}

fn job(folder: &Path, arguments: &str) -> Job {
    Job::in_folder(&Vec::from_iter([BINARY].into_iter().chain(arguments.split(' '))), folder)
}

fn write_fleet(count: usize, folder: &Path, key_version: &str) -> Result<()> {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/aro/cluster");
    let cluster = fs::read_to_string(example.join("cluster.yaml"))?.replace("version: 0e7cd", key_version);
    let clusters = (0..count).map(|n| format!("---\n{}", cluster.replace("demo", &format!("c{n:05}"))));
    write_file(
        folder.join("in/fleet.yaml"),
        [fs::read_to_string(example.join("iam.yaml"))?].into_iter().chain(clusters),
    )?;
    Ok(())
}

fn bare(count: usize, folder: &Path, arguments: &str) -> Result<Job> {
    write_fleet(count, folder, "version: a")?;
    Ok(job(folder, arguments))
}

fn rendered(count: usize, folder: &Path, arguments: &str) -> Result<Job> {
    for (revision, key_version) in [("base", "version: a"), ("head", "version: b")] {
        write_fleet(count, folder, key_version)?;
        let output = fs::File::create(write_file(folder.join(revision).join("fleet.yaml"), [])?)?;
        let status = Command::new(BINARY).args(["render", "in"]).current_dir(folder).stdout(output).status()?;
        ensure!(status.success(), "render ended with {status}");
    }
    Ok(job(folder, arguments))
}
