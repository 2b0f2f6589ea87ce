//! What lets a code host recognise a finding from one run to the next.

use std::collections::HashMap;

use super::subject;
use crate::krm::Finding;
use crate::krm::names::digest;

#[derive(Default)]
pub struct Fingerprints {
    /// How many findings have had each digest.
    occurrences: HashMap<String, usize>,
}

impl Fingerprints {
    /// Unique in one report. It leaves out the line and the wording, and so stays the same when either changes.
    pub fn next(&mut self, finding: &Finding, path: &str) -> String {
        let environment = finding.environment.as_deref().unwrap_or_default();
        let cluster = finding.cluster.as_deref().unwrap_or_default();
        let digest = digest(&[finding.rule.id, path, environment, cluster, &subject(finding)]);
        let occurrence = self.occurrences.entry(digest.clone()).or_default();
        *occurrence += 1;
        format!("{digest}:{occurrence}")
    }
}
