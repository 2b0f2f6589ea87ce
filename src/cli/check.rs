//! `check`: lints what is deployed.

use anyhow::{Result, bail};

use super::Outcome;
use super::driver::{self, Input, Previous, Revisions, Scope};
use super::output::Format;
use crate::functions;
use crate::functions::findings::Policy;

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
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Revisions { mut before, mut after, .. } = driver::load_both(&arguments.input, &arguments.previous, Scope::All)?;
    if after.is_blank {
        bail!("there is nothing to check: the input is empty, or holds no .yaml, .yml or .json file");
    }
    let previous = arguments.previous.is_given().then_some(&mut before.environments[..]);
    let mut report = functions::review(&mut after.environments, previous);
    report.extend(std::mem::take(&mut after.report));
    report.extend(before.report);
    let findings = after.finish(report, Policy::Review(after.review_policy(arguments.deny_warnings)));
    arguments.format.print(&findings, driver::summary(&after))?;
    Ok(Outcome::of(&findings))
}
