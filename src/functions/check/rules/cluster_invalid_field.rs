use super::prelude::*;
use crate::cluster::rules::INVALID_FIELD;

pub(super) const CHECKS: &[Check] = &[Check { rule: &INVALID_FIELD, run: Run::Cluster(check) }];

fn check(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    let (account, network) = (&intent.account, &intent.network);
    let mut faults = vec![
        intent.name.fault(),
        account.tenant.fault(),
        account.subscription.fault(),
        network.vnet.fault(),
        network.security_group.fault(),
        network.probe.fault(),
        intent.release.version.fault(),
        intent.encryption.retired.fault(),
    ];
    if let Some(vault) = &intent.credentials_vault {
        faults.extend([vault.name.fault(), vault.tenant.fault()]);
    }
    let running = intent.components.iter().filter(|component| component.runs.written() == Some(&true));
    faults.extend(running.map(|component| component.data_plane_client_id.as_ref()?.fault()));
    report.extend(faults.into_iter().flatten().filter(|fault| fault.rule == &INVALID_FIELD).cloned());
}
