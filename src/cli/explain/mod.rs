//! `explain`: who uses which identity, as a table, a graph or JSON.

mod mermaid;
mod table;
mod workloads;

use anyhow::Result;
use serde_json::json;

use super::driver::{self, ClusterFilter, Input};
use super::{Outcome, output};
use crate::azure::ResourceId;
use crate::functions::explain::workloads::workloads_of;
use crate::functions::explain::{Explanation, Grant, Row};
use crate::functions::findings::Policy;
use crate::krm::Report;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    filter: ClusterFilter,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    Mermaid,
    Json,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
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
        anyhow::ensure!(
            findings.has_errors(),
            "there is no HostedCluster on Azure in the input, and no workload that signs in; check the paths"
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

fn described(grant: &Grant) -> String {
    let names: Vec<_> = grant.scopes.iter().map(|scope| ResourceId::last_segment(scope)).collect();
    format!("{} on {}", grant.name, names.join(", "))
}
