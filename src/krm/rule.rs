//! The kinds of finding.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A kind of finding, with its manual page.
#[derive(Debug)]
pub struct Rule {
    /// `family/name`. Users store it, so it never changes.
    pub id: &'static str,
    pub family: Family,
    /// The usual severity. A finding is milder where the input cannot settle the matter.
    pub severity: Severity,
    pub summary: &'static str,
    pub help: &'static str,
    pub example: Option<Example>,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// What a rule is about. Its name is the first part of the rule's ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Api,
    Aro,
    Aso,
    Azure,
    Bootstrap,
    Build,
    Capz,
    Cluster,
    Config,
    Csi,
    Diff,
    Federation,
    Iam,
    Identity,
    Import,
    Issuer,
    Kms,
    Live,
    Log,
    Package,
    Roles,
    Secrets,
    Wire,
    Workload,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Manifests that a rule reports, and their correction.
#[derive(Debug)]
pub struct Example {
    /// The base revision, for a rule about changes.
    pub previous: Option<&'static str>,
    /// A diff: lines marked `-` are in the bad manifests only, and lines marked `+` in the good ones only.
    pub diff: &'static str,
}

impl Example {
    pub const fn of(diff: &'static str) -> Option<Self> {
        Some(Self { previous: None, diff })
    }

    pub const fn after(previous: &'static str, diff: &'static str) -> Option<Self> {
        Some(Self { previous: Some(previous), diff })
    }

    pub fn bad(&self) -> String {
        self.without('+')
    }

    pub fn good(&self) -> String {
        self.without('-')
    }

    fn without(&self, mark: char) -> String {
        let kept = self.diff.lines().filter(|line| !line.starts_with(mark));
        kept.filter_map(|line| line.get(1..)).flat_map(|line| [line, "\n"]).collect()
    }
}
