//! One fault of a field needs one finding, and an object that leaks a secret shows no line at all.

use std::collections::HashSet;

use crate::config::rules::{INVALID, MISSING};
use crate::functions::diff::rules::DESTRUCTIVE;
use crate::krm::{Concern, Family, Finding, Rule, Severity};

type Picks = fn(&Rule) -> bool;

/// A finding of the first kind takes the place of one of the second on the same field.
const PRECEDENCE: [(Picks, Picks); 2] = [
    // A config's value that was left out for being wrong is not missing as well.
    (|rule| *rule == INVALID, |rule| *rule == MISSING),
    // What the API server refuses never gets to do any other harm.
    (|rule| rule.family == Family::Api, |rule| rule.family == Family::Cluster),
];

pub(super) fn remove(findings: &mut Vec<Finding>) {
    let object = |it: &Finding| (it.environment.clone(), it.file.clone(), it.object.clone());
    let field = |it: &Finding| (object(it), it.field.clone());
    for (supersedes, is_superseded) in PRECEDENCE {
        let reported: HashSet<_> = findings.iter().filter(|it| supersedes(it.rule)).map(field).collect();
        findings
            .retain(|it| it.concern != Concern::Revision || !is_superseded(it.rule) || !reported.contains(&field(it)));
    }
    // A gap that the change touches is reported as that, and not as any other gap too.
    let gaps: HashSet<_> =
        findings.iter().filter(|it| it.concern == Concern::Gap).map(|it| (it.rule, object(it))).collect();
    if !gaps.is_empty() {
        findings.retain(|it| it.concern != Concern::Revision || !gaps.contains(&(it.rule, object(it))));
    }
    let leaking: HashSet<_> = findings.iter().filter(|it| it.rule.family == Family::Secrets).map(object).collect();
    for finding in findings.iter_mut().filter(|it| !leaking.is_empty() && leaking.contains(&object(it))) {
        finding.excerpt = None;
    }
}

/// A change that makes a field invalid is destructive. The error on that field says so better.
pub(super) fn remove_restated(findings: &mut Vec<Finding>) {
    let field = |it: &Finding| (it.file.clone(), it.object.clone(), it.field.clone());
    let errors = findings.iter().filter(|it| it.concern == Concern::Revision && it.severity == Severity::Error);
    let refused: HashSet<_> = errors.filter(|it| it.rule.family == Family::Api).map(field).collect();
    findings.retain(|it| it.rule != &DESTRUCTIVE || !refused.contains(&field(it)));
}
