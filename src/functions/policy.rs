//! The one pass that decides which findings are shown, and how severe they are.

use std::collections::{BTreeMap, HashSet};

use super::catalog;
use crate::config::check::{self, Level};
use crate::config::{Config, rules};
use crate::krm::names::closest;
use crate::krm::rules::PLACEHOLDER;
use crate::krm::{FieldState, Finding, Report, Severity};

/// What the findings of a report decide.
#[derive(Clone, Copy)]
pub enum Policy<'c> {
    /// Whether manifests are written. An error means that they would be wrong, so nothing silences it.
    Write,
    /// Whether a change is merged. That is the user's to tune, with these configs.
    Review(&'c [Config<check::Spec>]),
}

impl Policy<'_> {
    pub fn apply(self, report: &mut Report) {
        drop_missing_if_invalid(report);
        match self {
            Self::Write => report.findings.retain(|finding| finding.severity == Severity::Error || !finding.ignored),
            Self::Review(configs) => {
                merge_placeholders(report);
                report.findings.retain(|finding| !finding.ignored);
                apply_severity_overrides(configs, report);
                report_unknown_rules(configs, report);
                report.findings.sort_by(|a, b| (&a.file, a.position).cmp(&(&b.file, b.position)));
            }
        }
        report.drop_repeats();
    }
}

/// A config's value that was left out for being wrong is not missing as well.
fn drop_missing_if_invalid(report: &mut Report) {
    let place = |finding: &Finding| (finding.object.clone(), finding.field.clone());
    let invalid: HashSet<_> = report.iter().filter(|it| it.rule == &rules::INVALID).map(place).collect();
    report.findings.retain(|it| it.rule != &rules::MISSING || !invalid.contains(&place(it)));
}

/// What a rule says of a placeholder is a guess. Each file gets one note instead, at the first of them.
fn merge_placeholders(report: &mut Report) {
    let mut by_file: BTreeMap<_, Vec<Finding>> = BTreeMap::new();
    let all: Vec<_> = report.findings.extract_if(.., |it| it.field_state == FieldState::Placeholder).collect();
    let is_silencer = |finding: &&Finding| finding.ignored && finding.rule == &PLACEHOLDER;
    let silenced: HashSet<_> = all.iter().filter(is_silencer).map(|finding| finding.object.clone()).collect();
    for finding in all.into_iter().filter(|finding| !finding.ignored && !silenced.contains(&finding.object)) {
        by_file.entry(finding.file.clone()).or_default().push(finding);
    }
    for findings in by_file.into_values() {
        let count = findings.iter().map(|it| (&it.object, &it.field)).collect::<HashSet<_>>().len();
        let Some(first) = findings.into_iter().min_by_key(|finding| finding.position) else { continue };
        let problem = match count {
            1 => "this is a placeholder, so its value was not checked".into(),
            _ => format!("this is the first of {count} placeholders in the file, whose values were not checked"),
        };
        let (rule, fix) = (&PLACEHOLDER, "check the manifests again once they are filled in".into());
        report.add(Finding { rule, severity: rule.severity, problem, fix, details: Vec::new(), ..first });
    }
}

fn apply_severity_overrides(configs: &[Config<check::Spec>], report: &mut Report) {
    let overrides = configs.iter().flat_map(|config| &config.spec.rules);
    let levels: BTreeMap<&str, Level> = overrides.map(|(id, level)| (id.as_str(), *level)).collect();
    report.findings.retain_mut(|finding| {
        finding.severity = match levels.get(finding.rule.id) {
            Some(Level::Ignore) => return false,
            Some(Level::Info) => Severity::Info,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
            None => finding.severity,
        };
        true
    });
    if configs.iter().any(|config| config.spec.deny_warnings) {
        report.deny_warnings();
    }
}

fn report_unknown_rules(configs: &[Config<check::Spec>], report: &mut Report) {
    for config in configs {
        let known: Vec<_> = catalog::all().map(|rule| rule.id).collect();
        for id in config.spec.rules.keys().filter(|id| !known.contains(&id.as_str())) {
            let fix = match closest(id, known.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "`hcp-identity rules` lists them".into(),
            };
            let problem = format!("there is no rule `{id:.60}`");
            report.add(config.finding(&format!("rules.{id}"), &rules::UNKNOWN_KEY, problem, fix));
        }
    }
}
