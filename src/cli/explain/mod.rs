//! `explain`: who uses which identity, as a table, a graph or JSON; and with `--azure`, who really can.

mod access;
mod mermaid;
mod table;
mod workloads;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::driver::{self, ClusterFilter, Input};
use super::{Outcome, output};
use crate::azure::ResourceId;
use crate::functions::explain::workloads::workloads_of;
use crate::functions::explain::{AssignedRole, Explanation, Row};
use crate::functions::findings::Policy;
use crate::krm::Report;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    filter: ClusterFilter,
    /// List the access in this dump of Azure, or folder of them, beside the intended access
    #[arg(long, value_name = "PATH")]
    azure: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    Mermaid,
    Json,
    /// Needs --azure
    Csv,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    if !arguments.azure.is_empty() {
        return access::run(arguments);
    }
    let mut revision = driver::load(&arguments.input)?;
    let mut report = std::mem::take(&mut revision.report);
    let mut clusters = Vec::new();
    for (environment, intent) in revision.clusters(&arguments.filter)? {
        let mut own = Report::default();
        let explanation = Explanation::of(environment, intent, &mut own);
        clusters.extend(explanation.filter(|_| !own.has_errors()));
        report.extend(own);
    }
    let environments = revision.environments_for_workloads(&arguments.filter);
    let workloads: Vec<_> = environments.flat_map(workloads_of).collect();
    let findings = revision.finish(report, Policy::Write);
    output::text::print_to_stderr(&findings);
    if clusters.is_empty() && workloads.is_empty() {
        ensure!(
            findings.has_errors(),
            "there is no HostedCluster on Azure, ARO HCP cluster or workload that signs in; check the paths"
        );
        return Ok(Outcome::Failed);
    }
    let printed = match arguments.format {
        Format::Table => {
            let tables = clusters.iter().map(table::of).chain(workloads.iter().map(workloads::table));
            output::print(tables.collect::<Vec<_>>().join("\n"))
        }
        Format::Mermaid => output::print(mermaid::flowchart(&clusters) + &workloads::subgraphs(&workloads)),
        Format::Json => output::print_json(&json!({"clusters": clusters, "workloads": workloads})),
        Format::Csv => bail!("--format csv lists the access in Azure, so it needs --azure DUMP"),
    }?;
    Ok(if findings.has_errors() { Outcome::Failed } else { printed })
}

fn title(cluster: &Explanation) -> String {
    let name = [cluster.namespace.as_str(), &cluster.name].join("/");
    format!("{}: {}", name.trim_start_matches('/'), cluster.authentication.described())
}

fn identity(row: &Row) -> &str {
    row.client_id.as_deref().unwrap_or("(no client ID given)")
}

fn described(assignment: &AssignedRole) -> String {
    let names: Vec<_> = assignment.scopes.iter().map(|scope| ResourceId::last_segment(scope)).collect();
    format!("{} on {}", assignment.name, names.join(", "))
}
