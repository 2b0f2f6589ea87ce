//! `diff`: what a change does to each cluster, for a terminal, a pull request or a program.

mod groups;
mod json;
mod markdown;
mod text;
mod verdict;

pub use json::schema;

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, bail, ensure};

use super::driver::{ClusterFilter, Input};
use super::review::Previous;
use super::{Outcome, output};
use crate::build::{Comparison, Scope};
use crate::functions::check::UNREADABLE;
use crate::functions::diff::{Diff, Impact};
use crate::functions::findings::Policy;
use crate::krm::{Concern, Family, Finding, Rule, Severity};
use verdict::Verdict;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    previous: Previous,
    #[command(flatten)]
    cluster: ClusterFilter,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 if a change is at least this bad, or if something could not be compared
    #[arg(long, value_enum, value_name = "IMPACT")]
    fail_on: Option<Threshold>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Threshold {
    Disruptive,
    Destructive,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { input, previous, cluster, format, fail_on } = arguments;
    // Only all environments can tell a cluster that is unchanged from a misspelt name.
    let scope = if cluster.name().is_some() { Scope::All } else { Scope::Changed };
    let comparison =
        previous.load(input, scope)?.context("name the base revision, with --previous-ref or --previous")?;
    let (diff, verdict) = compare(&comparison, cluster);
    let is_blank = comparison.base.is_blank && comparison.head.is_blank;
    let has_other_files = comparison.unchecked.iter().any(|finding| finding.file.is_some());
    ensure!(!is_blank || has_other_files, "there is nothing to compare: neither revision has a manifest");
    if let Some(name) = cluster.name().filter(|_| diff.clusters == 0 && !verdict.has_gaps) {
        bail!("neither revision has a HostedCluster `{name}` on Azure; `hcp-identity explain` lists them");
    }
    match format {
        Format::Text => print_text(&diff, &verdict)?,
        Format::Markdown => output::print(markdown::render(&diff, &verdict.text))?,
        Format::Json => output::print_json(&json::render(&diff)?)?,
    };
    let disrupts = || diff.changes.iter().any(|change| change.impact >= Impact::Disruptive && !change.is_planned());
    let fails = match fail_on {
        None => false,
        Some(Threshold::Destructive) => verdict.stops_merge,
        Some(Threshold::Disruptive) => verdict.stops_merge || disrupts(),
    };
    Ok(if fails { Outcome::Failed } else { Outcome::Done })
}

fn compare(comparison: &Comparison, filter: &ClusterFilter) -> (Diff, Verdict) {
    let head = &comparison.head;
    let mut diff = comparison.review(filter);
    // What a function inside a kustomization merely remarks on is no gap in the comparison.
    let is_about_reading = |rule: &Rule| rule.family == Family::Build || rule == &UNREADABLE;
    let is_gap = |it: &&Finding| it.severity == Severity::Error || is_about_reading(it.rule);
    diff.report.extend(head.report.iter().filter(is_gap).cloned());
    diff.find_sources(|places| head.locate(places));
    let findings = head.finish(std::mem::take(&mut diff.report), Policy::Review(comparison.policy(false)));
    let verdict = Verdict::of(&diff, &findings, head.unbuilt.len(), comparison.unchanged);
    // The changes show the others.
    diff.report = findings.into_iter().filter(|finding| finding.concern != Concern::Change).collect();
    (diff, verdict)
}

fn print_text(diff: &Diff, verdict: &Verdict) -> Result<Outcome> {
    let has_colours = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    output::to_stdout(|out| {
        out.write_all(text::render(diff, has_colours).as_bytes())?;
        output::text::write_findings(&diff.report, out)?;
        out.write_all(output::wrapped(&verdict.text, "", "").as_bytes())
    })?;
    Ok(Outcome::Done)
}
