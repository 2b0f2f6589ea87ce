//! The environments of one revision, as `render` runs the functions on them.

use std::collections::HashSet;

use super::contents::{Contents, RawEnvironment};
use super::origins;
use super::revision::{add_exports, exports, read_configs};
use super::sharing;
use crate::config::Configs;
use crate::intent::Deployed;
use crate::krm::{Item, Package, Report};

pub struct Run {
    pub package: Package<'static>,
    /// Those that are still to run.
    pub configs: Configs,
    /// Those that ran while it was built.
    pub applied: Configs,
}

impl Run {
    pub fn joined(runs: &[Self]) -> Vec<Item<'static>> {
        without_copies(runs.iter().map(|run| run.package.items().cloned().collect()))
    }
}

impl Contents {
    /// One run for all, since the output is applied together. One for each environment where the configs of one would
    /// then select the clusters of another.
    pub fn runs(&mut self) -> Vec<Run> {
        self.parts.retain(|part| part.deployment != Deployed::PossiblyBase);
        self.prepare_parts();
        let shares = sharing::share(&self.parts, &self.given);
        let (has_configs, exports) = (self.has_configs(&shares.configs), exports(&self.parts));
        let (mut parts, mut configs) = (std::mem::take(&mut self.parts), shares.configs);
        if parts.len() > 1 && shares.may_join && parts.iter().all(|part| part.settings.is_empty()) {
            let applied = parts.iter().flat_map(|part| part.applied.clone()).collect();
            let items = without_copies(parts.into_iter().map(|part| part.items));
            (parts, configs) = (
                vec![RawEnvironment { applied, ..RawEnvironment::loose(items, Deployed::Yes) }],
                vec![without_copies(configs)],
            );
        }
        let is_alone = parts.len() == 1;
        let run = |(mut part, configs): (RawEnvironment, Vec<_>)| {
            let has_defaults = !has_configs && (is_alone || part.clusters().next().is_some());
            let settings = [&self.settings[..], &part.settings].concat();
            let mut report = Report::default();
            let configs = read_configs(&configs, has_defaults, &settings, &mut report);
            // A parameter that none of these knows may be one for a config that has run.
            self.report
                .extend(report.into_iter().filter(|finding| finding.object.is_some() || part.applied.is_empty()));
            let applied = read_configs(&part.applied, false, &settings, &mut Report::default());
            add_exports(&mut part, &configs, &exports);
            Run { package: Package::new(part.items), configs, applied }
        };
        parts.into_iter().zip(configs).map(run).collect()
    }
}

/// Several environments may list one file, or make one object alike. It is applied once all the same.
/// Two files that hold one object stay, to be reported.
fn without_copies(lists: impl IntoIterator<Item = Vec<Item<'static>>>) -> Vec<Item<'static>> {
    let identity = |item: &Item<'_>| {
        let place =
            item.source.filter(|it| !origins::is_built(&it.name)).map(|it| (it.name.clone(), item.first_line()));
        (place, item.to_document().map(String::from).ok())
    };
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for items in lists {
        let identities: Vec<_> = items.iter().map(identity).collect();
        all.extend(items.into_iter().zip(&identities).filter(|(_, it)| !seen.contains(*it)).map(|(item, _)| item));
        seen.extend(identities);
    }
    all
}
