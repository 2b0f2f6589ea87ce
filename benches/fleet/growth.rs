//! Ten times the input may cost at most twelve times the CPU, along every axis on which input grows.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::Bench;
use crate::generator::{cluster, part};
use crate::measure::{BINARY, Job, side_by_side};

const MAX_GROWTH: f64 = 12.0;

/// One way in which the input of a command grows.
pub struct Axis {
    /// The command, and what there is more of.
    pub name: &'static str,
    /// The smaller count. It is compared with ten times as many.
    pub small: usize,
    /// Writes the input for a count into an empty folder, and gives the command to measure.
    pub prepare: fn(usize, &Path) -> Result<Job>,
}

/// Measures each axis, and prints a row for it.
pub fn print_table(bench: &Bench, axes: &[Axis]) -> Result<()> {
    println!("| Work | Count | CPU | With ten times as many | Ratio (≤ {MAX_GROWTH}) | Peak memory |");
    println!("|---|---|---|---|---|---|");
    for axis in axes {
        let folders = [tempfile::tempdir_in(&bench.scratch)?, tempfile::tempdir_in(&bench.scratch)?];
        let jobs =
            [(axis.prepare)(axis.small, folders[0].path())?, (axis.prepare)(10 * axis.small, folders[1].path())?];
        let [small, large] = side_by_side(5, jobs)?;
        let ratio = large.cpu_ms / small.cpu_ms;
        let verdict = if ratio <= MAX_GROWTH { "" } else { ", MISSED" };
        println!(
            "| {} | {} | {:.0} ms | {:.0} ms | {ratio:.1}{verdict} | {:.0} MB |",
            axis.name, axis.small, small.cpu_ms, large.cpu_ms, large.peak_mb
        );
    }
    Ok(())
}

/// Writes `texts` to `path` one at a time, so that this process stays small.
pub fn write_file(path: PathBuf, texts: impl IntoIterator<Item = String>) -> Result<PathBuf> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = BufWriter::new(File::create(&path)?);
    for text in texts {
        file.write_all(text.as_bytes())?;
    }
    file.flush()?;
    Ok(path)
}

pub fn run(bench: &Bench) -> Result<()> {
    print_table(bench, AXES)
}

const AXES: &[Axis] = &[
    Axis {
        name: "`check --previous`, a config with `retiredKeys` for each cluster",
        small: 200,
        prepare: retired_keys,
    },
    Axis { name: "`check`, CAPZ namespaces that share one identity", small: 1000, prepare: shared_identity },
    Axis {
        name: "`check`, workloads that each have a SecretProviderClass and an identity",
        small: 200,
        prepare: workloads,
    },
    Axis { name: "`render`, CAPZ tenants", small: 500, prepare: tenants },
    Axis { name: "`render`, a CAPZ config for each tenant", small: 500, prepare: tenant_configs },
    Axis { name: "`render`, a config for each cluster", small: 200, prepare: cluster_configs },
    Axis { name: "`explain`, clusters", small: 200, prepare: explain },
];

fn clusters(shape: &str, count: usize) -> Result<impl Iterator<Item = String>> {
    let template = part(shape)?;
    Ok((0..count).map(move |n| format!("---\n{}", cluster(&template, n))))
}

/// A `wire` config for the cluster `n` alone. `more` continues its spec.
fn config_for(n: usize, more: &str) -> String {
    format!(
        "---
apiVersion: hcp-identity.io/v1
kind: AzureIdentityConfig
metadata: {{name: c{n:05}}}
spec:
  clusterSelector: {{name: c{n:05}}}
  {more}
"
    )
}

fn retired_keys(count: usize, folder: &Path) -> Result<Job> {
    // The last step of a rotation: v2 writes, and the backup key v1 goes.
    let rotated = clusters("workload-kms", count)?.map(|text| text.replace("keyVersion: v1", "keyVersion: v2"));
    let with_backup = clusters("workload-kms", count)?.enumerate().map(|(n, text)| {
        let backup = format!("backupKey: {{keyVaultName: c{n:05}-etcd, keyName: etcd, keyVersion: v1}}");
        text.replace("keyVersion: v1}", &format!("keyVersion: v2}}\n        {backup}"))
    });
    write_file(folder.join("before/clusters.yaml"), with_backup)?;
    let configs = (0..count).map(|n| {
        config_for(n, &format!("kms: {{retiredKeys: [{{keyVaultName: c{n:05}-etcd, keyName: etcd, keyVersion: v1}}]}}"))
    });
    write_file(folder.join("after/clusters.yaml"), rotated.chain(configs))?;
    Ok(Job::in_folder(&[BINARY, "check", "after", "--previous", "before"], folder))
}

fn capz_cluster(n: usize, spec: &str) -> String {
    format!(
        "---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {{name: web, namespace: t{n:05}, labels: {{tenant: t{n:05}}}}}
spec: {{location: eastus2{spec}}}
"
    )
}

fn shared_identity(count: usize, folder: &Path) -> Result<Job> {
    let identity = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureClusterIdentity
metadata: {name: shared, namespace: capz}
spec:
  type: WorkloadIdentity
  clientID: c11e0000-0000-4000-8000-000000000001
  tenantID: 7e4a4700-0000-4000-8000-000000000001
  allowedNamespaces:
    list:\n";
    let allowed = (0..count).map(|n| format!("    - t{n:05}\n"));
    let users = (0..count)
        .map(|n| capz_cluster(n, ", identityRef: {kind: AzureClusterIdentity, name: shared, namespace: capz}"));
    write_file(folder.join("capz.yaml"), [identity.to_owned()].into_iter().chain(allowed).chain(users))?;
    Ok(Job::in_folder(&[BINARY, "check", "capz.yaml"], folder))
}

fn workloads(count: usize, folder: &Path) -> Result<Job> {
    let sound = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/rules/sound");
    let mut chain = String::new();
    for name in ["account", "pod", "class", "reader", "identity", "credential", "role"] {
        chain += &format!("---\n{}", fs::read_to_string(sound.join(name).with_extension("yaml"))?);
    }
    // All share one namespace, which is the harder case for finding a name.
    let own = |n: usize| {
        let renamed = ["shop", "web", "reader", "identities"]
            .iter()
            .fold(chain.clone(), |text, name| text.replace(name, &format!("{name}{n:05}")));
        renamed.replace("8000-000000000001", &format!("8000-{n:012}"))
    };
    write_file(folder.join("workloads.yaml"), (0..count).map(own))?;
    Ok(Job::in_folder(&[BINARY, "check", "workloads.yaml"], folder))
}

fn capz_config(name: &str) -> String {
    format!(
        "---\napiVersion: hcp-identity.io/v1\nkind: CAPZIdentityConfig\nmetadata: {{name: {name}}}\nspec:\n  identities:\n"
    )
}

fn capz_identity(n: usize) -> String {
    format!(
        "  - name: t{n:05}
    namespace: capz
    type: WorkloadIdentity
    clientID: c11e0000-0000-4000-8000-{n:012}
    tenantID: 7e4a4700-0000-4000-8000-000000000001
    clusterSelector: {{matchLabels: {{tenant: t{n:05}}}}}
"
    )
}

fn tenants(count: usize, folder: &Path) -> Result<Job> {
    let config = [capz_config("tenants")].into_iter().chain((0..count).map(capz_identity));
    write_file(folder.join("capz.yaml"), config.chain((0..count).map(|n| capz_cluster(n, ""))))?;
    Ok(Job::in_folder(&[BINARY, "render", "capz.yaml"], folder))
}

fn tenant_configs(count: usize, folder: &Path) -> Result<Job> {
    let tenant = |n| capz_config(&format!("t{n:05}")) + &capz_identity(n) + &capz_cluster(n, "");
    write_file(folder.join("capz.yaml"), (0..count).map(tenant))?;
    Ok(Job::in_folder(&[BINARY, "render", "capz.yaml"], folder))
}

fn cluster_configs(count: usize, folder: &Path) -> Result<Job> {
    let configs = (0..count).map(|n| config_for(n, "images: {tokenMinter: registry.example.com/minter:1}"));
    write_file(folder.join("clusters.yaml"), clusters("workload", count)?.chain(configs))?;
    Ok(Job::in_folder(&[BINARY, "render", "clusters.yaml"], folder))
}

fn explain(count: usize, folder: &Path) -> Result<Job> {
    write_file(folder.join("clusters.yaml"), clusters("workload-kms", count)?)?;
    Ok(Job::in_folder(&[BINARY, "explain", "clusters.yaml"], folder))
}
