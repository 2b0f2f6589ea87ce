//! What `diff` says where it cannot tell what changes.

use crate::krm::{Family, Rule, Severity};

pub static ALL: &[&Rule] = &[&NOT_COMPARED, &PARTLY_COMPARED];

pub static NOT_COMPARED: Rule = Rule {
    id: "diff/not-compared",
    family: Family::Diff,
    severity: Severity::Warning,
    summary: "A cluster, or a Secret that it depends on, could not be compared with the revision before.",
    help: "Its environment does not build in one revision, or several clusters there could each be this one. It may \
        change in any way, or be gone, so `--fail-on` fails. Mend the build, or give each cluster its own `infraID`.",
    example: None,
};

pub static PARTLY_COMPARED: Rule = Rule {
    id: "diff/partly-compared",
    family: Family::Diff,
    severity: Severity::Info,
    summary: "A value is invalid or missing, so not all that follows from a change is known.",
    help: "The cluster's other values are compared. `hcp-identity check` says more about the fault.",
    example: None,
};
