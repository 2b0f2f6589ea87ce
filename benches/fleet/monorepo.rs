//! What it costs to review one cluster's change in a repository that is mostly other teams' applications.

use std::path::Path;

use anyhow::Result;

use crate::Bench;
use crate::generator::part;
use crate::growth::{Axis, print_table, write_file};
use crate::measure::{BINARY, Job};
use crate::overlays::commit;

pub fn run(bench: &Bench) -> Result<()> {
    print_table(bench, AXES)
}

const SMALL: usize = 300;

const AXES: &[Axis] = &[
    Axis {
        name: "`check --previous-ref`, unrelated kustomizations",
        small: SMALL,
        prepare: |count, folder| review("check", kustomizations, count, folder),
    },
    Axis {
        name: "`diff --previous-ref`, unrelated kustomizations",
        small: SMALL,
        prepare: |count, folder| review("diff", kustomizations, count, folder),
    },
    Axis {
        name: "`check --previous-ref`, Flux Kustomizations",
        small: SMALL,
        prepare: |count, folder| review("check", flux, count, folder),
    },
    Axis {
        name: "`diff --previous-ref`, Flux Kustomizations",
        small: SMALL,
        prepare: |count, folder| review("diff", flux, count, folder),
    },
    Axis {
        name: "`check --previous-ref`, folders of an ApplicationSet",
        small: SMALL,
        prepare: |count, folder| review("check", application_set, count, folder),
    },
    Axis {
        name: "`diff --previous-ref`, folders of an ApplicationSet",
        small: SMALL,
        prepare: |count, folder| review("diff", application_set, count, folder),
    },
];

/// Writes what deploys the folders `apps/0`, `apps/1` and so on.
type Layout = fn(usize, &Path) -> Result<()>;

fn review(command: &str, layout: Layout, count: usize, folder: &Path) -> Result<Job> {
    for n in 0..count {
        let settings = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: app-{n}, namespace: team-{n}}}\n");
        write_file(folder.join(format!("apps/{n}/settings.yaml")), [settings])?;
    }
    layout(count, folder)?;
    let cluster = part("workload-kms")?;
    write_file(folder.join("clusters/demo.yaml"), [cluster.clone()])?;
    commit(folder)?;
    write_file(folder.join("clusters/demo.yaml"), [cluster.replace("4.23.0", "4.23.1")])?;
    Ok(Job::in_folder(&[BINARY, command, "--previous-ref", "HEAD", "."], folder))
}

/// These need no builder, which would hide the cost of all else.
fn kustomizations(count: usize, folder: &Path) -> Result<()> {
    for n in 0..count {
        write_file(folder.join(format!("apps/{n}/kustomization.yaml")), ["resources: [settings.yaml]\n".to_owned()])?;
    }
    Ok(())
}

fn flux(count: usize, folder: &Path) -> Result<()> {
    for n in 0..count {
        let deployer = format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: app-{n}, namespace: flux-system}}
spec: {{path: apps/{n}, prune: true, sourceRef: {{kind: GitRepository, name: flux-system}}}}
"
        );
        write_file(folder.join(format!("flux/app-{n}.yaml")), [deployer])?;
    }
    kustomizations(count, folder)
}

fn application_set(_: usize, folder: &Path) -> Result<()> {
    let set = "apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: apps, namespace: argocd}
spec:
  generators:
  - git: {repoURL: 'https://git.example.com/all.git', revision: HEAD, directories: [{path: 'apps/*'}]}
  template:
    metadata: {name: 'app-{{path.basename}}'}
    spec:
      destination: {name: hub}
      source: {repoURL: 'https://git.example.com/all.git', path: '{{path}}'}
";
    write_file(folder.join("argocd/apps.yaml"), [set.to_owned()]).map(drop)
}
