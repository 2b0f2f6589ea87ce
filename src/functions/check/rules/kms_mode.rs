use super::prelude::*;
use crate::cluster::rules::KMS_MODE;

pub(super) const CHECKS: &[Check] = &[Check { rule: &KMS_MODE, run: Run::Cluster(check) }];

fn check(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    let provider = intent.component(ComponentId::Kms);
    if intent.declared_mode.written().is_some() && provider.signs_in() {
        report.extend(provider.client_id.fault().filter(|fault| fault.rule == &KMS_MODE).cloned());
    }
}
