//! `--only-new`: which findings the base revision has too.

use std::collections::HashMap;

use crate::krm::{Concern, Finding, Report};

/// Takes out one finding for each of `known` that says the same of the same value, and counts them.
/// Lines move, and so may a whole file. A finding on the change itself always stays.
pub(super) fn remove(findings: &mut Vec<Finding>, known: &Report) -> usize {
    let mut left: HashMap<_, Vec<_>> = HashMap::new();
    for finding in known.iter() {
        left.entry(gist(finding)).or_default().push(&finding.file);
    }
    let count = findings.len();
    for may_have_moved in [false, true] {
        findings.retain(|finding| {
            let Some(files) = left.get_mut(&gist(finding)).filter(|_| finding.concern == Concern::Revision) else {
                return true;
            };
            let found = files.iter().rposition(|&file| may_have_moved || *file == finding.file);
            found.map(|index| files.swap_remove(index)).is_none()
        });
    }
    count - findings.len()
}

fn gist(finding: &Finding) -> impl Eq + std::hash::Hash + use<> {
    let value = finding.excerpt.as_ref().and_then(|it| it.line.get(it.span.clone())).map(String::from);
    let key = finding.object.as_ref().map(|(key, _)| key.clone());
    (finding.rule, finding.severity, key, finding.field.clone(), finding.problem.clone(), value)
}
