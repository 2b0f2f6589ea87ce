//! The `ARGOCD_APP_*` variables, which Argo CD fills into the names of values files, parameters, images and labels.

use std::cell::Cell;

use crate::build::data::Data;
use crate::krm::Finding;
use crate::krm::build_rules::UNKNOWN_VALUES;
use crate::yaml::Value;

const COMMIT_LENGTH: usize = 40;

pub struct BuildEnvironment<'b> {
    application: &'b Value,
    source: &'b Value,
    /// A text asked for the commit, which only the sync decides.
    lacks_commit: Cell<bool>,
}

impl<'b> BuildEnvironment<'b> {
    pub fn new(application: &'b Value, source: &'b Value) -> Self {
        Self { application, source, lacks_commit: Cell::new(false) }
    }

    /// As Go's `os.Expand`: any other variable is empty, and `$$` is a `$`.
    pub fn fill_in(&self, mut text: &str) -> String {
        let mut result = String::new();
        while let Some((before, after)) = text.split_once('$') {
            result += before;
            let (name, rest) = match after.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
                Some(braced) => braced,
                None if after.starts_with(|it: char| it.is_ascii_digit() || "*#$@!?-".contains(it)) => {
                    after.split_at(1)
                }
                None => after
                    .split_at(after.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(after.len())),
            };
            match self.get(name) {
                Some(value) => result += value,
                None => {
                    self.lacks_commit.set(true);
                    result.extend(["$", &after[..after.len() - rest.len()]]);
                }
            }
            text = rest;
        }
        result + text
    }

    pub fn gap(&self) -> Option<Finding> {
        let problem = "the commit in `ARGOCD_APP_REVISION` is not known before the sync, so the variable stays";
        self.lacks_commit.get().then(|| Finding::new(&UNKNOWN_VALUES, problem, "keep it out of a cluster's fields"))
    }

    fn get(&self, name: &str) -> Option<&'b str> {
        let revision = self.source.get("targetRevision").text();
        let is_commit = revision.len() == COMMIT_LENGTH && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
        let commit = |length| is_commit.then(|| &revision[..length]);
        Some(match name {
            "" | "$" => "$",
            "ARGOCD_APP_NAME" => self.application.at("metadata.name").text(),
            "ARGOCD_APP_NAMESPACE" => self.application.at("spec.destination.namespace").text(),
            "ARGOCD_APP_PROJECT_NAME" => self.application.at("spec.project").text_or("default"),
            "ARGOCD_APP_REVISION" => commit(COMMIT_LENGTH)?,
            "ARGOCD_APP_REVISION_SHORT" => commit(7)?,
            "ARGOCD_APP_REVISION_SHORT_8" => commit(8)?,
            "ARGOCD_APP_SOURCE_REPO_URL" => self.source.get("repoURL").text(),
            "ARGOCD_APP_SOURCE_PATH" => self.source.get("path").text(),
            "ARGOCD_APP_SOURCE_TARGET_REVISION" => revision,
            _ => "",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::data::document;

    #[test]
    fn variables_are_filled_in_as_by_go() {
        let application = document("{metadata: {name: a}, spec: {project: p, destination: {namespace: n}}}").unwrap();
        let source = document("{path: x/y, targetRevision: main}").unwrap();
        let environment = BuildEnvironment::new(&application, &source);
        let text =
            "$ARGOCD_APP_NAME-${ARGOCD_APP_NAMESPACE}.$ARGOCD_APP_PROJECT_NAME/$ARGOCD_APP_SOURCE_PATH $OTHER$$ $";
        assert_eq!(environment.fill_in(text), "a-n.p/x/y $ $");
        assert!(environment.gap().is_none());
        assert_eq!(environment.fill_in("v${ARGOCD_APP_REVISION_SHORT}"), "v${ARGOCD_APP_REVISION_SHORT}");
        assert!(environment.gap().is_some());

        let pinned = document(&format!("targetRevision: {}", "0123456789abcdef0123".repeat(2))).unwrap();
        assert_eq!(BuildEnvironment::new(&application, &pinned).fill_in("$ARGOCD_APP_REVISION_SHORT_8"), "01234567");
    }
}
