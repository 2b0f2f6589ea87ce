//! Which findings are shown, and how severe they are.

use super::Findings;
use crate::config::check::{self, Level};
use crate::config::{Config, rules};
use crate::functions::catalog;
use crate::krm::names::closest;
use crate::krm::{Concern, Finding, Severity};

/// What the findings of a report decide.
#[derive(Clone, Copy)]
pub enum Policy<'c> {
    /// Whether output is written. An error means that it would be wrong, so nothing silences it.
    Write,
    /// Whether a change is merged. That is the user's to tune.
    Review(Review<'c>),
}

#[derive(Clone, Copy, Default)]
pub struct Review<'c> {
    pub configs: &'c [Config<check::Spec>],
    /// Those of the base revision. A finding on the change is lowered only as far as both revisions lower it.
    pub base_configs: &'c [Config<check::Spec>],
    /// Under `--only-new`, the findings of the base revision.
    pub known: Option<&'c Findings>,
    /// `--deny-warnings` was given.
    pub denies_warnings: bool,
}

impl Policy<'_> {
    /// Gives each finding its severity, and takes out those that are silenced.
    pub(super) fn filter(self, findings: &mut Vec<Finding>) -> Vec<Finding> {
        let is_silenced = |finding: &mut Finding| {
            let severity = match self {
                Self::Write => Some(finding.severity).filter(|&it| it == Severity::Error || !finding.ignored),
                Self::Review(review) => review.severity(finding),
            };
            finding.severity = severity.unwrap_or(finding.severity);
            severity.is_none()
        };
        findings.extract_if(.., is_silenced).collect()
    }
}

impl Review<'_> {
    /// `None` if the finding is silenced.
    fn severity(self, finding: &Finding) -> Option<Severity> {
        let mut severity = configured(self.configs, finding).filter(|_| !finding.ignored);
        if finding.concern != Concern::Revision && !finding.ignored {
            // A planned change stays a note, whatever its rule is set to.
            severity = severity.max(configured(self.base_configs, finding)).min(Some(finding.severity));
        }
        let severity = severity?;
        let denies_warnings = self.denies_warnings || self.configs.iter().any(|config| config.spec.deny_warnings);
        Some(if denies_warnings && severity == Severity::Warning { Severity::Error } else { severity })
    }

    pub(super) fn unknown_rules(self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for config in self.configs.iter().filter(|config| !config.spec.rules.is_empty()) {
            let known: Vec<_> = catalog::all().map(|rule| rule.id).collect();
            for id in config.spec.rules.keys().filter(|id| !known.contains(&id.as_str())) {
                let fix = match closest(id, known.iter().copied()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => "`hcp-identity rules` lists them".into(),
                };
                let problem = format!("there is no rule `{id:.60}`");
                findings.push(config.finding(&format!("rules.{id}"), &rules::UNKNOWN_KEY, problem, fix));
            }
        }
        findings
    }
}

/// The severity under `configs`, of which the last that names the rule decides.
fn configured(configs: &[Config<check::Spec>], finding: &Finding) -> Option<Severity> {
    match configs.iter().rev().find_map(|config| config.spec.rules.get(finding.rule.id)) {
        Some(Level::Ignore) => None,
        Some(Level::Info) => Some(Severity::Info),
        Some(Level::Warning) => Some(Severity::Warning),
        Some(Level::Error) => Some(Severity::Error),
        None => Some(finding.severity),
    }
}
