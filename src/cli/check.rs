//! `check`: lints what is deployed.

use anyhow::{Result, bail};

use super::Outcome;
use super::driver::{self, Input, Previous, Revisions, Scope};
use super::output::Format;
use crate::functions;
use crate::functions::policy::Policy;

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
    after.relocate(&mut report);
    before.relocate(&mut report);
    report.extend(std::mem::take(&mut before.report));
    report.merge_environments();
    Policy::Review(&after.check_configs).apply(&mut report);
    // The policy has findings of its own, on configs that may have been built.
    after.relocate(&mut report);
    if arguments.deny_warnings {
        report.deny_warnings();
    }
    arguments.format.print(&report, &driver::summary(&after))?;
    Ok(Outcome::of(&report))
}
