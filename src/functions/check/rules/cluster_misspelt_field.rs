use super::prelude::*;
use crate::cluster::rules::MISSPELT_FIELD;
use crate::cluster::schema::Fault;

pub(super) const CHECKS: &[Check] = &[Check { rule: &MISSPELT_FIELD, run: Run::Cluster(check) }];

fn check(_: &World<'_>, cluster: &Cluster<'_>, report: &mut Report) {
    for violation in cluster.violations().into_iter().filter(|violation| violation.fault == Fault::Misspelt) {
        report.add(violation.field.finding(&MISSPELT_FIELD, violation.message));
    }
}
