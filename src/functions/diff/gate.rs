//! Which changes stop a merge, and how a planned one passes.

use std::collections::HashSet;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::change::{Change, ChangeKind, Impact};
use super::rules::DESTRUCTIVE;
use crate::intent::{ClusterId, Environment};
use crate::krm::{Concern, Finding, Severity};

impl Change {
    /// Gives the change its ID, and marks it as approved if that is among `approved`.
    pub(super) fn identify(&mut self, cluster: &ClusterId, approved: &HashSet<&str>) {
        let what = json!([
            [&cluster.namespace, &cluster.name],
            cluster.infra_id,
            self.summary,
            [&self.old, &self.new],
            [&self.azure_needs, &self.azure_deletes, &self.azure_leaves],
            self.wiring,
        ]);
        let digest = Sha256::digest(what.to_string());
        // With a digit first, YAML could read the ID as a number.
        let first = char::from(b'a' + digest[0] % 6);
        let rest = digest[1..].iter().map(|byte| format!("{:x}", byte % 16)).take(11);
        self.id = [first.to_string()].into_iter().chain(rest).collect();
        self.approved = self.can_be_approved() && approved.contains(&*self.id);
    }

    /// A key has `retired-keys`, and a cluster has `decommission`.
    fn can_be_approved(&self) -> bool {
        !matches!(self.kind, ChangeKind::KeyLost | ChangeKind::Removed | ChangeKind::Replaced)
    }

    /// The change as `check` shows it. Only a destructive one has findings, and they are notes if it is planned.
    pub(super) fn findings(&self) -> Vec<Finding> {
        if self.impact < Impact::Destructive {
            return Vec::new();
        }
        let causes = if self.causes.is_empty() { vec![self.in_its_own_words()] } else { self.causes.clone() };
        causes.into_iter().map(|cause| self.with_verdict(cause.stopping(Concern::Change))).collect()
    }

    fn in_its_own_words(&self) -> Finding {
        let mut finding = Finding::new(&DESTRUCTIVE, &self.summary, "undo the change");
        let values = [("old", &self.old), ("new", &self.new)];
        finding.details.extend(values.into_iter().filter_map(|(label, value)| Some((label, value.clone()?))));
        finding.details.extend(self.notes.iter().map(|note| ("note", note.clone())));
        match &self.location {
            Some(location) => location.place(finding),
            None => finding,
        }
    }

    fn with_verdict(&self, mut finding: Finding) -> Finding {
        if self.is_planned() {
            let why = if self.approved { "approved" } else { "announced with `decommission`" };
            finding.problem = format!("{why}: {}", finding.problem);
            finding.fix.clear();
            finding.severity = Severity::Info;
        } else if self.can_be_approved() {
            finding.fix += &format!("; if it is planned, add `{}` to `approvedChanges`", self.id);
        }
        finding.with_detail("change", &self.id)
    }
}

/// A change cannot silence its own review: the `ignore` annotation counts only if the base revision has it too.
pub(super) fn limit_ignores(finding: Finding, base: &[Environment<'_>]) -> Finding {
    let Some((key, _)) = finding.object.as_ref().filter(|_| finding.ignored && finding.concern != Concern::Revision)
    else {
        return finding;
    };
    let own = base.iter().position(|it| Some(&it.name) == finding.environment.as_ref());
    let environments = own.map_or(base, |index| &base[index..=index]);
    let copies: Vec<_> = environments.iter().flat_map(|it| it.package.all(key).map(|id| it.package.item(id))).collect();
    let ignored =
        !copies.is_empty() && copies.iter().all(|it| it.header.ignored_rules().any(|id| id == finding.rule.id));
    Finding { ignored, ..finding }
}
