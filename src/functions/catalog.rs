//! Every rule that a finding can name.

use super::{bootstrap, check, diff, iam, import_ids, issuer, verify, wire};
use crate::krm::{self, Rule};
use crate::{cluster, config};

/// The rules of `check`, and then those that only the other functions report, each in the order of their IDs.
pub fn groups() -> [Vec<&'static Rule>; 2] {
    let shared = [&bootstrap::CREDENTIAL, &cluster::rules::PLACEHOLDER, &cluster::aro::rules::UNRESOLVED];
    let others = [
        config::rules::ALL,
        krm::rules::ALL,
        krm::build_rules::ALL,
        iam::rules::ALL,
        import_ids::rules::ALL,
        issuer::RULES,
        wire::rules::ALL,
        verify::azure::rules::ALL,
        verify::live::rules::ALL,
        verify::log::rules::ALL,
        &shared,
    ]
    .concat();
    let mut groups = [check::rules().chain(diff::rules::ALL.iter().copied()).collect(), others];
    groups.iter_mut().for_each(|rules| rules.sort_by_key(|rule| rule.id));
    groups
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    groups().into_iter().flatten()
}
