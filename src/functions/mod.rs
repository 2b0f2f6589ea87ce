//! The functions: items and configs in, changes and findings out. No I/O.

mod bootstrap;
mod capz;
pub mod catalog;
pub mod check;
pub mod diff;
pub mod explain;
pub mod findings;
mod generate;
mod guard;
pub mod iam;
pub mod import_ids;
pub mod issuer;
mod review;
pub mod verify;
mod wire;

pub use generate::manifests;
pub use review::review;

use crate::config::Configs;
use crate::intent::{self, Environment};
use crate::krm::{Package, Report};
use findings::{Findings, Policy, Review, Sources};

/// Runs the configs in the order iam, wire, capz, bootstrap, guard, check, and stops after the first function that fails.
/// `earlier` is what the last run wrote, where that is kept apart from the input. `report` has the configs' faults.
pub fn run(package: &mut Package<'_>, configs: &Configs, earlier: &Package<'_>, mut report: Report) -> Findings {
    let mut own = Report::default();
    let intents = intent::resolve(package, configs, &mut own);
    generate::generate(package, configs, &intents, earlier, &mut own);
    drop(intents);
    report.extend(own);
    if !configs.check.is_empty() && !report.has_errors() {
        let output = [Environment::new(std::mem::take(package), configs.clone(), &mut Report::default())];
        let review = Review { configs: &configs.check, ..Review::default() };
        report.extend(findings::finish(check::run(&output, &[]), Policy::Review(review), Sources::default()));
        [Environment { package: *package, .. }] = output;
    }
    findings::finish(report, Policy::Write, Sources::default())
}

/// Holds what `configs` made in an earlier step to what the last run wrote, as [`run`] does for its own output.
pub fn guard_output(package: &Package<'_>, configs: &Configs, earlier: &Package<'_>, report: &mut Report) {
    let intents = intent::resolve(package, configs, &mut Report::default());
    wire::guard_earlier_output(package, &intents, earlier, report);
}
