//! What a run has to say about its input.

use serde_json::json;

use super::{Item, Key, Location, Rule, Severity};
use crate::yaml::{Excerpt, Position};

/// What stands at the field of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldState {
    Value,
    Missing,
    Placeholder,
}

/// What a finding is about. One about a change is silenced only as far as the base revision silences it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    /// One revision by itself.
    Revision,
    /// A part of a change that was not checked.
    Gap,
    /// What a change does to a cluster.
    Change,
}

/// Another place that a finding is about.
#[derive(Clone, Debug)]
pub struct Related {
    pub label: &'static str,
    pub file: String,
    pub line: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub concern: Concern,
    pub problem: String,
    /// Empty for a note that asks nothing of the user.
    pub fix: String,
    /// Labelled lines, such as what was expected and what was found.
    pub details: Vec<(&'static str, String)>,
    /// The environment that was built, where the input has any.
    pub environment: Option<String>,
    /// The HostedCluster that is concerned, as `namespace/name`.
    pub cluster: Option<String>,
    /// The object, with its `apiVersion`.
    pub object: Option<(Key, String)>,
    pub field: Option<String>,
    pub field_state: FieldState,
    pub file: Option<String>,
    /// The document's place in `file`, where a host gives it.
    pub index: Option<usize>,
    /// In the text that was read: a file, or the ResourceList.
    pub position: Option<Position>,
    pub excerpt: Option<Excerpt>,
    /// It becomes a detail once it is located.
    pub related: Option<Related>,
    /// The object's `hcp-identity.io/ignore` annotation names the rule.
    pub ignored: bool,
}

/// A value from the input, or why there is none.
pub type Parsed<T> = Result<T, Box<Finding>>;

impl Finding {
    pub fn new(rule: &'static Rule, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity,
            concern: Concern::Revision,
            problem: problem.into(),
            fix: fix.into(),
            details: Vec::new(),
            environment: None,
            cluster: None,
            object: None,
            field: None,
            field_state: FieldState::Value,
            file: None,
            index: None,
            position: None,
            excerpt: None,
            related: None,
            ignored: false,
        }
    }

    pub fn about(self, item: &Item<'_>) -> Self {
        Location::of_item(item).place(self)
    }

    /// The problem and its fix, on one line.
    pub fn message(&self) -> String {
        if self.fix.is_empty() { self.problem.clone() } else { format!("{}; {}", self.problem, self.fix) }
    }

    pub fn with_detail(mut self, label: &'static str, text: impl Into<String>) -> Self {
        self.details.push((label, text.into()));
        self
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// This, as an error that stops a change. A placeholder is not exempt there.
    pub fn stopping(self, concern: Concern) -> Self {
        Self { concern, severity: Severity::Error, field_state: FieldState::Value, ..self }
    }

    /// No more than a warning, where the input cannot settle the matter.
    pub fn warning_if(self, is_unsettled: bool) -> Self {
        let severity = if is_unsettled { self.severity.min(Severity::Warning) } else { self.severity };
        self.with_severity(severity)
    }

    /// No more than a note, where the input suggests that all is well.
    pub fn note_if(self, is_likely_sound: bool) -> Self {
        if is_likely_sound { self.with_severity(Severity::Info) } else { self }
    }

    /// Counts the value as a placeholder, though it has none of the usual forms.
    pub fn placeholder_if(self, is_stand_in: bool) -> Self {
        if is_stand_in { Self { field_state: FieldState::Placeholder, ..self } } else { self }
    }

    /// The finding as a KRM result.
    pub fn to_result(&self, with_position: bool) -> serde_json::Value {
        let mut result = json!({"message": self.message(), "severity": self.severity});
        if let Some((key, api_version)) = &self.object {
            result["resourceRef"] = json!({"apiVersion": api_version, "kind": key.kind.as_str(), "name": key.name});
            if !key.namespace.is_empty() {
                result["resourceRef"]["namespace"] = json!(key.namespace);
            }
        }
        if let Some(path) = &self.field {
            result["field"] = json!({"path": path});
        }
        if let Some(path) = &self.file {
            result["file"] = json!({"path": path});
            if let Some(index) = self.index {
                result["file"]["index"] = json!(index);
            }
        }
        result["tags"] = json!({"rule": self.rule.id});
        for (name, text) in [("environment", &self.environment), ("cluster", &self.cluster)] {
            if let Some(text) = text {
                result["tags"][name] = json!(text);
            }
        }
        for (label, text) in &self.details {
            let tag = &mut result["tags"][label];
            *tag = json!(tag.as_str().map_or_else(|| text.clone(), |earlier| format!("{earlier}\n{text}")));
        }
        if let Some(Position { line, column }) = self.position.filter(|_| with_position) {
            result["tags"]["line"] = json!(line.to_string());
            result["tags"]["column"] = json!(column.to_string());
        }
        result
    }
}

/// The findings so far. It only grows: `functions::findings` alone decides what is shown.
#[derive(Debug, Default)]
pub struct Report {
    findings: Vec<Finding>,
}

impl FromIterator<Finding> for Report {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Self {
        Self { findings: findings.into_iter().collect() }
    }
}

impl Extend<Finding> for Report {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        self.findings.extend(findings);
    }
}

impl IntoIterator for Report {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.findings.into_iter()
    }
}

impl Report {
    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.findings.iter()
    }

    pub fn len(&self) -> usize {
        self.findings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    pub fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// The value, or `None` with the problem on record.
    pub fn take<T>(&mut self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|finding| self.add(*finding)).ok()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}
