use super::prelude::*;
use crate::cluster::rules::ISSUER;

pub(super) const CHECKS: &[Check] = &[Check { rule: &ISSUER, run: Run::Cluster(check) }];

fn check(_: &World<'_>, cluster: &Cluster<'_>, report: &mut Report) {
    if cluster.is_federated() {
        report.take(cluster.issuer());
    }
}
