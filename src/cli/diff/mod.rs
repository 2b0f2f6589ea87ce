//! `diff`: what a change does to each cluster, for a terminal, a pull request or a program.

mod groups;
mod json;
mod markdown;
mod text;
mod verdict;

pub use json::schema;

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, bail, ensure};

use super::driver::{self, ClusterFilter, Input, Previous, Revision, Revisions, Scope};
use super::{Outcome, output};
use crate::functions::check::UNREADABLE;
use crate::functions::diff::{self, Diff, Impact};
use crate::functions::findings::Policy;
use crate::krm::{Family, Finding, Rule, Severity};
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

impl From<Threshold> for Impact {
    fn from(threshold: Threshold) -> Self {
        match threshold {
            Threshold::Disruptive => Self::Disruptive,
            Threshold::Destructive => Self::Destructive,
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { input, previous, cluster, format, fail_on } = arguments;
    ensure!(previous.is_given(), "name the revision before, with --previous-ref or --previous");
    // Only all environments can tell a cluster that is unchanged from a misspelt name.
    let scope = if cluster.name().is_some() { Scope::All } else { Scope::Changed };
    let Revisions { before, after, unchanged } = driver::load_both(input, previous, scope)?;
    ensure!(!before.is_blank || !after.is_blank, "there is nothing to compare: neither revision has a manifest");

    let diff = compare(&before, &after, cluster);
    let verdict = Verdict::of(&diff, after.unbuilt.len(), unchanged);
    if let Some(name) = cluster.name().filter(|_| diff.clusters == 0 && !verdict.has_gaps) {
        bail!("neither revision has a HostedCluster `{name}` on Azure; `hcp-identity explain` lists them");
    }
    match format {
        Format::Text => print_text(&diff, &verdict)?,
        Format::Markdown => output::print(markdown::render(&diff, &verdict.text))?,
        Format::Json => output::print_json(&json::render(&diff)?)?,
    };
    let fails = |threshold: Threshold| verdict.has_gaps || diff.changes.iter().any(|it| it.fails(threshold.into()));
    Ok(if fail_on.is_some_and(fails) { Outcome::Failed } else { Outcome::Done })
}

fn compare(before: &Revision, after: &Revision, filter: &ClusterFilter) -> Diff {
    let mut diff = diff::run(
        diff::Revision { environments: &before.environments, unbuilt: &before.unbuilt },
        diff::Revision { environments: &after.environments, unbuilt: &after.unbuilt },
        |id| filter.matches(id),
    );
    // What a function inside a kustomization merely remarks on is no gap in the comparison.
    let is_about_reading = |rule: &Rule| rule.family == Family::Build || rule == &UNREADABLE;
    let is_gap = |it: &&Finding| it.severity == Severity::Error || is_about_reading(it.rule);
    diff.report.extend(before.report.iter().chain(after.report.iter()).filter(is_gap).cloned());
    diff.find_sources(|places| after.locate(places));
    diff.report = after.finish(diff.report, Policy::Review(after.review_policy(false))).into_iter().collect();
    diff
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
