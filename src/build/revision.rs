//! The environments of one revision, with their configs and Intents.

use std::collections::HashSet;

use super::contents::{self, Contents, RawEnvironment, Unreadable};
use super::key_secrets::KeySecrets;
use super::origins::Origins;
use super::plan::mentions;
use super::sharing;
use crate::cluster::HOSTED_CLUSTER;
use crate::config::{Config, Configs, Setting, check};
use crate::functions::check::UNREADABLE;
use crate::functions::findings::{self, Findings, Policy, Review, Sources};
use crate::intent::{Deployed, Environment, Intent};
use crate::krm::{Finding, Item, Kind, Package, Report};
use crate::yaml::Position;

/// A text without any of these holds no Kubernetes object, however damaged it is.
const OBJECT_WORDS: [&str; 4] = ["apiVersion", "kind:", "\"kind\"", HOSTED_CLUSTER.name];

#[derive(Default)]
pub struct Revision {
    pub environments: Vec<Environment<'static>>,
    /// The names of those that could not be built. Each is among the environments as it is written, if it has files.
    pub unbuilt: HashSet<String>,
    /// How many come from other repositories.
    pub elsewhere: usize,
    /// How many objects were read.
    pub objects: usize,
    /// The input has no file but empty ones.
    pub is_blank: bool,
    /// What could not be read or built, and the faults of the configs.
    pub report: Report,
    /// The faults in the selection of configs.
    pub intent_report: Report,
    /// They hold for all environments.
    pub check_configs: Vec<Config<check::Spec>>,
    /// In a comparison, those of the base revision too.
    pub(super) origins: Origins,
}

impl Revision {
    /// The last step of a command, for the findings on this revision.
    pub fn finish(&self, report: Report, policy: Policy<'_>) -> Findings {
        findings::finish(report, policy, Sources { environments: &self.environments, origins: Some(&self.origins) })
    }

    pub fn locate(&self, findings: &mut [Finding]) {
        findings::Origins::locate(&self.origins, findings);
    }

    /// The policy that its check configs give.
    pub fn review_policy(&self, denies_warnings: bool) -> Review<'_> {
        Review { configs: &self.check_configs, denies_warnings, ..Review::default() }
    }

    /// Each HostedCluster as it is written in its own file. `None` for one that a chart makes.
    pub fn origins(&self, clusters: &[&Intent]) -> Vec<Option<Item<'static>>> {
        self.origins.written(clusters.iter().map(|intent| &intent.location))
    }
}

impl Contents {
    pub(super) fn into_revision(mut self) -> Revision {
        let mut revision = Revision {
            unbuilt: self.unbuilt.iter().map(|unbuilt| unbuilt.name.clone()).collect(),
            elsewhere: self.elsewhere,
            is_blank: self.is_blank,
            report: std::mem::take(&mut self.report),
            origins: std::mem::take(&mut self.origins),
            ..Revision::default()
        };
        revision.report.extend(self.unbuilt.drain(..).flat_map(|unbuilt| unbuilt.findings));
        revision.report.extend(self.unreadable.iter().map(Unreadable::finding));
        self.prepare_parts();
        let shares = sharing::share(&self.parts, &self.given);
        let has_configs = self.has_configs(&shares.configs);
        let (exports, key_secrets) = (exports(&self.parts), KeySecrets::of(&self.parts));
        let is_alone = self.parts.len() == 1;

        for (mut part, mut configs) in self.parts.into_iter().zip(shares.configs) {
            let mut own = Report::default();
            let applied = read_configs(&part.applied, false, &[], &mut Report::default());
            configs.append(&mut part.applied);
            let has_defaults = !has_configs && (is_alone || part.clusters().next().is_some());
            let configs =
                read_configs(&configs, has_defaults, &[&self.settings[..], &part.settings].concat(), &mut own);
            if part.deployment != Deployed::PossiblyBase {
                revision.objects += part.items.iter().filter(|item| contents::is_object(item)).count();
                revision.check_configs.extend(configs.check.iter().cloned());
            }
            add_exports(&mut part, &configs, &exports);
            key_secrets.lend_to(&mut part);
            let package = Package::new(part.items);
            let mut selection = Report::default();
            let environment = Environment::new(package, configs, &mut selection);
            let RawEnvironment { name, deployment, is_complete, build_inputs, .. } = part;
            revision.environments.push(Environment {
                name,
                applied,
                deployment,
                is_complete,
                build_inputs,
                ..environment
            });
            if deployment != Deployed::PossiblyBase {
                revision.report.extend(own);
                revision.intent_report.extend(selection);
            }
        }
        revision
    }

    pub(super) fn prepare_parts(&mut self) {
        sharing::gather(&mut self.parts);
        if self.parts.len() > 1 && self.parts[0].items.is_empty() && self.parts[0].is_loose() {
            self.parts.remove(0);
        }
    }

    pub(super) fn has_configs(&self, shares: &[Vec<Item<'_>>]) -> bool {
        shares.iter().any(|configs| !configs.is_empty()) || self.parts.iter().any(|part| !part.applied.is_empty())
    }
}

impl Unreadable {
    pub fn finding(&self) -> Finding {
        let what = if self.source.is_some_and(|it| !it.readable_items().0.is_empty()) { "document" } else { "file" };
        let problem = format!("this {what} is passed over: {}", self.error.cause.message);
        let finding = Finding::new(&UNREADABLE, problem, "correct it, or leave it out with --exclude");
        Finding {
            file: Some(self.error.file.clone()),
            position: Some(Position { line: self.error.cause.line, column: 1 }),
            ..finding.note_if(self.source.is_some_and(|source| !mentions(source, &OBJECT_WORDS)))
        }
    }
}

/// Without any config, `wire` runs with its defaults if `has_defaults`.
pub(super) fn read_configs(
    items: &[Item<'static>],
    has_defaults: bool,
    settings: &[Setting],
    report: &mut Report,
) -> Configs {
    if items.is_empty() && !has_defaults {
        return Configs::default();
    }
    Configs::find(&Vec::from_iter(items), &Package::default(), settings, report)
}

/// The ConfigMaps of the environments without a cluster. They may hold the client IDs of any.
pub(super) fn exports(parts: &[RawEnvironment]) -> Vec<Item<'static>> {
    let without_clusters = parts.iter().filter(|part| parts.len() > 1 && part.clusters().next().is_none());
    without_clusters.flat_map(|part| &part.items).filter(|item| item.key().is(Kind::CONFIG_MAP)).cloned().collect()
}

pub(super) fn add_exports(part: &mut RawEnvironment, configs: &Configs, exports: &[Item<'static>]) {
    if configs.iam.iter().any(|config| config.spec.client_ids_from.is_some()) {
        let mut keys: HashSet<_> = part.items.iter().map(|item| item.key().clone()).collect();
        part.items.extend(exports.iter().filter(|item| keys.insert(item.key().clone())).cloned());
    }
}
