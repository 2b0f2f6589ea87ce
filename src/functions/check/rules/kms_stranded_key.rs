use super::prelude::*;
use crate::cluster::rules::STRANDED_KEY;
use crate::intent::key_review::review_keys;

pub(super) const CHECKS: &[Check] = &[Check { rule: &STRANDED_KEY, run: Run::Repository(check) }];

fn check(repository: &Repository<'_>, report: &mut Report) {
    let problems = review_keys(repository.previous, repository.now, &repository.pairing.changes);
    report.extend(problems.into_iter().map(|problem| problem.finding));
}
