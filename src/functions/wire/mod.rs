//! `wire`: writes the wiring of each selected cluster into the package, and never strands a key in doing so.

mod context;
mod control_plane;
mod deployment;
mod guard;
mod locate;
mod msi;
mod partial;
pub mod rules;

pub use guard::guard_earlier_output;

use crate::config::Config;
use crate::config::wire::{Spec, Target};
use crate::intent::Intent;
use crate::krm::{Change, Owner, Package, Reconciler, Report, parallel};
use crate::wiring;
use locate::Locator;

pub const NAME: &str = "wire";

/// `earlier` is what the last run wrote, where that is kept apart from the input.
pub fn run(
    package: &mut Package<'_>,
    configs: &[Config<Spec>],
    intents: &[Intent],
    earlier: &Package<'_>,
    report: &mut Report,
) {
    let mut jobs = Vec::new();
    for config in configs {
        guard::check_retired_keys(config, report);
        msi::check_config(config, report);
    }
    for intent in intents {
        let selecting = [&intent.configs.management, &intent.configs.guest].into_iter().flatten();
        jobs.extend(selecting.map(|config| Job { intent, config }));
    }
    if jobs.is_empty() {
        return;
    }
    let locator = Locator::new(package, intents, report);
    let outcomes = parallel::map(&jobs, 2, |job| job.run(package, earlier, &locator));
    package.apply_unless_failed(outcomes, report);
}

/// One cluster, under one config.
struct Job<'j> {
    intent: &'j Intent,
    config: &'j Config<Spec>,
}

impl Job<'_> {
    fn run<'a>(&self, package: &Package<'a>, earlier: &Package<'_>, locator: &Locator) -> (Vec<Change<'a>>, Report) {
        let intent = self.intent;
        let spec = &self.config.spec;
        let mut report = Report::default();
        intent.report_typos(&mut report);
        let target = if spec.target == Target::Guest { "guest" } else { "management" };
        let owner = Owner::new(NAME, target, &intent.id.namespace, &intent.id.name);
        let home = package.item(intent.item).host_path();
        let mut reconciler = Reconciler::new(package, owner.clone(), spec.on_conflict, home);
        match spec.target {
            Target::Management => {
                control_plane::wire(package, intent, owner, earlier, locator, &mut reconciler, &mut report);
            }
            Target::Guest => {
                for secret in wiring::guest::secrets(intent, &mut report) {
                    reconciler.generate(secret, &mut report);
                }
            }
        }
        let changes = reconciler.finish(&mut report);
        (changes, report)
    }
}
