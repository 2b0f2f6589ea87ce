//! What it costs to judge what is deployed: a repository of overlays, one of them changed.

use std::path::Path;

use anyhow::Result;

use crate::Bench;
use crate::generator::{cluster, part};
use crate::growth::write_file;
use crate::measure::{BINARY, Job, side_by_side};

const OVERLAYS: usize = 100;
const ROUNDS: usize = 5;

pub fn run(bench: &Bench) -> Result<()> {
    write_repository(OVERLAYS, &bench.scratch)?;
    let job = |words: &[&str]| Job::in_folder(words, &bench.scratch);
    let costs = side_by_side(
        ROUNDS,
        [
            job(&["sh", "-e", "-c", "for folder in overlays/*; do kustomize build $folder; done"]),
            job(&[BINARY, "check", "--deny-warnings", "--previous-ref", "HEAD", "."]),
            job(&[BINARY, "diff", "--fail-on", "disruptive", "--previous-ref", "HEAD", "."]).exiting_with(1),
        ],
    )?;
    println!("| {OVERLAYS} overlays, one changed | Wall time | Of the loop's | CPU time |\n|---|--:|--:|--:|");
    let names = ["A loop of `kustomize build`", "`check --previous-ref`", "`diff --previous-ref`"];
    for (name, cost) in names.into_iter().zip(costs) {
        let share = cost.wall_ms / costs[0].wall_ms;
        println!("| {name} | {:.1} s | {share:.2} | {:.1} s |", cost.wall_ms / 1e3, cost.cpu_ms / 1e3);
    }
    Ok(())
}

/// A Git repository with a base, and overlays that each make their own cluster of it. The first is upgraded since HEAD.
pub fn write_repository(count: usize, folder: &Path) -> Result<()> {
    let template = part("workload-kms")?;
    write_file(folder.join("base/cluster.yaml"), [template.clone()])?;
    write_file(folder.join("base/kustomization.yaml"), ["resources: [cluster.yaml]\n".to_owned()])?;
    let kustomization = "resources: [../../base]\n\
        patches: [{path: cluster.yaml, target: {kind: HostedCluster}, options: {allowNameChange: true}}]\n";
    for n in 0..count {
        write_file(folder.join(format!("overlays/{n}/cluster.yaml")), [cluster(&template, n)])?;
        write_file(folder.join(format!("overlays/{n}/kustomization.yaml")), [kustomization.to_owned()])?;
    }
    commit(folder)?;
    let upgraded = cluster(&template, 0).replace("4.23.0", "4.23.1");
    write_file(folder.join("overlays/0/cluster.yaml"), [upgraded]).map(drop)
}

/// Makes `folder` a Git repository with one commit.
pub fn commit(folder: &Path) -> Result<()> {
    let script = "git init && git config gc.auto 0 && git add . && \
        git -c user.name=bench -c user.email=bench@example.com commit --message base";
    Job::in_folder(&["sh", "-c", script], folder).output().map(drop)
}
