use super::prelude::*;
use crate::cluster::rules::UNSUPPORTED_CLOUD;

pub(super) const CHECKS: &[Check] = &[Check { rule: &UNSUPPORTED_CLOUD, run: Run::Cluster(check) }];

fn check(_: &World<'_>, cluster: &Cluster<'_>, report: &mut Report) {
    if cluster.mode().is_ok_and(|mode| mode == Mode::Managed) && cluster.cloud().is_ok() {
        report.take(cluster.capz_cloud());
    }
}
