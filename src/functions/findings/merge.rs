//! A fault in a base is in each of its overlays, and is reported once.

use indexmap::IndexMap;
use indexmap::map::Entry;

use crate::krm::Finding;

const MAX_NAMED_ENVIRONMENTS: usize = 5;

/// Of findings that say the same of the same place, keeps the most severe, and names the others' environments.
pub(super) fn merged(findings: Vec<Finding>) -> Vec<Finding> {
    let mut merged: IndexMap<_, (Finding, Vec<String>)> = IndexMap::new();
    for mut finding in findings {
        let Finding { rule, object, field, file, position, problem, fix, details, .. } = finding.clone();
        match merged.entry((rule, object, field, file, position, problem, fix, details)) {
            Entry::Vacant(entry) => drop(entry.insert((finding, Vec::new()))),
            Entry::Occupied(entry) => {
                let (kept, others) = entry.into_mut();
                if finding.severity > kept.severity {
                    std::mem::swap(kept, &mut finding);
                }
                others.extend(finding.environment.filter(|name| kept.environment.as_ref() != Some(name)));
            }
        }
    }
    merged.into_values().map(|(finding, others)| with_others(finding, others)).collect()
}

fn with_others(finding: Finding, mut names: Vec<String>) -> Finding {
    names.dedup();
    if names.len() > MAX_NAMED_ENVIRONMENTS {
        let rest = format!("and {} more", names.len() - MAX_NAMED_ENVIRONMENTS);
        names.splice(MAX_NAMED_ENVIRONMENTS.., [rest]);
    }
    if names.is_empty() { finding } else { finding.with_detail("also in", names.join(", ")) }
}
