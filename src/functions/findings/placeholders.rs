//! What a rule says of a placeholder is a guess.

use std::collections::{BTreeMap, HashSet};

use crate::krm::rules::PLACEHOLDER;
use crate::krm::{FieldState, Finding};

/// Each file gets one note instead, at the first of them.
pub(super) fn merge(findings: &mut Vec<Finding>) {
    let mut by_file: BTreeMap<_, Vec<Finding>> = BTreeMap::new();
    let all: Vec<_> = findings.extract_if(.., |it| it.field_state == FieldState::Placeholder).collect();
    let is_silencer = |finding: &&Finding| finding.ignored && finding.rule == &PLACEHOLDER;
    let silenced: HashSet<_> = all.iter().filter(is_silencer).map(|finding| finding.object.clone()).collect();
    for finding in all.into_iter().filter(|finding| !finding.ignored && !silenced.contains(&finding.object)) {
        by_file.entry(finding.file.clone()).or_default().push(finding);
    }
    for in_file in by_file.into_values() {
        let count = in_file.iter().map(|it| (&it.object, &it.field)).collect::<HashSet<_>>().len();
        let Some(first) = in_file.into_iter().min_by_key(|finding| finding.position) else { continue };
        let problem = match count {
            1 => "this is a placeholder, so its value was not checked".into(),
            _ => format!("this is the first of {count} placeholders in the file, whose values were not checked"),
        };
        let (rule, fix) = (&PLACEHOLDER, "check the manifests again once they are filled in".into());
        findings.push(Finding { rule, severity: rule.severity, problem, fix, details: Vec::new(), ..first });
    }
}
