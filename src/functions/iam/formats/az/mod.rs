//! Bash scripts for the az CLI: one that creates, and one that deletes. Either may be run again.
//!
//! The functions that they call are the `.sh` files beside this one. Each value reaches az as `--flag=value`: as a word
//! of its own, `-x` would be a flag, and `a=@b` the content of a file.

pub mod create;
pub mod remove;

use super::GENERATED;
use crate::functions::iam::plan::PlannedIdentity;
use crate::krm::shell;

const COMMON: &str = include_str!("common.sh");

fn script(purpose: &str, functions: &str, steps: &[String]) -> String {
    let steps = steps.join("\n");
    // shellcheck takes these signs in a quoted value for mistakes.
    let mut commands = steps.lines().filter(|line| !line.starts_with('#'));
    let has_odd_value = commands.any(|line| line.contains(|c: char| !c.is_ascii() || "$`\\".contains(c)));
    let directive = if has_odd_value { "# shellcheck disable=SC1003,SC1111,SC1112,SC2016,SC2026\n" } else { "" };
    let [common, functions] = [COMMON, functions].map(without_linter_header);
    format!("#!/usr/bin/env bash\n# {GENERATED}\n# {purpose}\n{directive}{common}\n{functions}\n{steps}")
}

/// The first line of each `.sh` file is for shellcheck, which sees the file alone.
fn without_linter_header(file: &str) -> &str {
    file.split_once('\n').map_or(file, |(_, rest)| rest)
}

/// A line that calls one of the script's functions on `identity`.
fn call<'a>(function: &'a str, identity: &'a PlannedIdentity<'_>, more: impl IntoIterator<Item = &'a str>) -> String {
    let words = [function, &identity.subscription, &identity.resource_group, &identity.name];
    shell::command(words.into_iter().chain(more)) + "\n"
}
