//! One fault of a field needs one finding, and an object that leaks a secret shows no line at all.

use std::collections::HashSet;

use crate::config::rules::{INVALID, MISSING};
use crate::krm::{Family, Finding, Rule};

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
        findings.retain(|it| !is_superseded(it.rule) || !reported.contains(&field(it)));
    }
    let leaking: HashSet<_> = findings.iter().filter(|it| it.rule.family == Family::Secrets).map(object).collect();
    for finding in findings.iter_mut().filter(|it| !leaking.is_empty() && leaking.contains(&object(it))) {
        finding.excerpt = None;
    }
}
