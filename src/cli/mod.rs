//! The command line: one file a command, and all the I/O.

mod argocd;
mod check;
mod diff;
mod driver;
mod dumps;
mod explain;
pub mod function;
mod iam;
mod import_ids;
mod in_place;
mod input;
mod issuer;
mod live;
mod logs;
mod output;
mod output_dir;
mod plugin;
mod render;
mod review;
mod rules;
mod schema;
mod verify;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::krm::Report;

const FUNCTION_HELP: &str = "\
With no command, hcp-identity is a KRM function: it reads a ResourceList on
standard input and writes one on standard output. The kind of the
functionConfig (apiVersion: hcp-identity.io/v1) picks the function:

  AzureIdentityConfig        wire: patch Deployments; generate what they mount
  AzureIdentityCheck         check: report what would be refused or would break
  AzureIAMConfig             iam: generate identities and their role assignments
  AzureClusterGuard          guard: have the API server refuse a lost key or cluster
  CAPZIdentityConfig         capz: give each tenant's CAPZ clusters an identity
  BootstrapKubeconfigConfig  bootstrap: put the kubelet's kubeconfig in a Secret

Without a functionConfig, the configs are those among the items. A ConfigMap is
short for AzureIdentityConfig, so that this works:

  kpt fn eval --exec hcp-identity -- images.tokenMinter=IMAGE

Exit status: 0 done, 1 at least one error finding, 2 bad usage or unreadable input.";

/// Wires, checks and generates the Azure identities of HyperShift hosted clusters.
#[derive(Parser)]
#[command(name = "hcp-identity", version, after_help = FUNCTION_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the functions on files, and print plain manifests
    Render(render::Arguments),
    /// Report what the API server or Azure would refuse, or what would break
    Check(check::Arguments),
    /// Show what a change does to each cluster: what restarts, what is lost, what Azure needs first
    Diff(diff::Arguments),
    /// Show who uses which identity, how, and with which roles
    Explain(explain::Arguments),
    /// Print the Azure side for Terraform, Bicep, az or Azure Service Operator
    Iam(iam::Arguments),
    /// Compare files with dumps of Azure and the cluster, to find why a sign-in fails
    Verify(verify::Arguments),
    /// Write the client IDs that Azure assigned into each HostedCluster's own file
    ImportIds(import_ids::Arguments),
    /// Write the discovery document and the key set that a cluster's issuer has to serve
    Issuer(issuer::Arguments),
    /// List the rules, or explain one
    Rules(rules::Arguments),
    /// Print the JSON Schema of a config, or of the output of diff
    Schema(schema::Arguments),
    /// Render as an Argo CD plugin, with the Application's parameters
    Argocd(argocd::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command that could read its input ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Done,
    Failed,
}

impl Outcome {
    fn of(report: &Report) -> Self {
        if report.has_errors() { Self::Failed } else { Self::Done }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    match run() {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            // With stderr gone too, the exit status is all that is left to tell.
            let _ = writeln!(std::io::stderr(), "hcp-identity: {}", output::printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<Outcome> {
    if let Some(error) = crate::build::become_builder() {
        return Err(error.into());
    }
    if let Some(config) = plugin::config_file(&Arguments::command()) {
        return plugin::run(&config);
    }
    match Arguments::parse().command {
        None if std::io::stdin().is_terminal() => output::print(Arguments::command().render_help().to_string()),
        None => function::run(),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Iam(arguments)) => iam::run(&arguments),
        Some(Command::Verify(arguments)) => verify::run(&arguments),
        Some(Command::ImportIds(arguments)) => import_ids::run(&arguments),
        Some(Command::Issuer(arguments)) => issuer::run(&arguments),
        Some(Command::Rules(arguments)) => rules::run(&arguments),
        Some(Command::Schema(arguments)) => schema::run(&arguments),
        Some(Command::Argocd(arguments)) => argocd::run(arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "hcp-identity", &mut script);
            // clap_complete spells a name with a hyphen in two ways, and bash then completes nothing after a command.
            output::print(String::from_utf8_lossy(&script).replace("hcp__subcmd__identity", "hcp__identity"))
        }
    }
}
