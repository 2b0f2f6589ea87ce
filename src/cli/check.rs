//! `check`: lints what is deployed and, given a base revision, reviews the change.

use anyhow::{Result, ensure};

use super::Outcome;
use super::driver::{self, ClusterFilter, Input};
use super::output::{Format, Summary};
use super::review::Previous;
use crate::build::{Comparison, Purpose, Revision, Scope};
use crate::functions;
use crate::functions::findings::{Findings, Policy, Review};
use crate::intent::Environment;
use crate::krm::Report;

const NOTHING_TO_CHECK: &str = "there is nothing to check: the input is empty, or holds no .yaml, .yml or .json file";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    previous: Previous,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Report every warning as an error
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out the findings that the base revision has too
    #[arg(long, requires = "base")]
    only_new: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let (findings, summary) = match arguments.previous.load(&arguments.input, Scope::All)? {
        Some(comparison) => check_change(comparison, arguments)?,
        None => check_revision(arguments)?,
    };
    arguments.format.print(&findings, summary)?;
    Ok(Outcome::of(&findings))
}

fn check_revision(arguments: &Arguments) -> Result<(Findings, Summary)> {
    let mut revision = arguments.input.loader(Purpose::Review, Vec::new())?.revision()?;
    ensure!(!revision.is_blank, NOTHING_TO_CHECK);
    let report = lint(&mut revision, &mut []);
    let findings = revision.finish(report, Policy::Review(revision.review_policy(arguments.deny_warnings)));
    Ok((findings, driver::summary(&revision).note("No change was checked: name a base revision with --previous-ref.")))
}

fn check_change(mut comparison: Comparison, arguments: &Arguments) -> Result<(Findings, Summary)> {
    // Before `lint`, which generates into the packages.
    let mut report = comparison.review(&ClusterFilter::default()).report;
    ensure!(!comparison.head.is_blank || !report.is_empty(), NOTHING_TO_CHECK);
    let of_base = arguments.only_new.then(|| lint(&mut comparison.base, &mut []));
    report.extend(lint(&mut comparison.head, &mut comparison.base.environments));

    let policy = comparison.policy(arguments.deny_warnings);
    let known = of_base.map(|report| comparison.finish_base(report, Policy::Review(policy)));
    let findings = comparison.head.finish(report, Policy::Review(Review { known: known.as_ref(), ..policy }));
    let summary = driver::summary(&comparison.head);
    let summary = match findings.known {
        0 => summary,
        count => summary.note(format!("Left out, since the base revision has them too: {count}.")),
    };
    Ok((findings, summary))
}

fn lint(revision: &mut Revision, base: &mut [Environment<'static>]) -> Report {
    let mut report = functions::review(&mut revision.environments, base);
    report.extend(std::mem::take(&mut revision.report));
    report
}
