use super::prelude::*;
use crate::cluster::rules::MISSING_FIELD;
use crate::intent::ComponentIntent;

pub(super) const CHECKS: &[Check] = &[Check { rule: &MISSING_FIELD, run: Run::Cluster(check) }];

fn check(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    if intent.platform.state() == FieldState::Missing {
        let problem = "the platform is Azure, and its block `azure` is missing";
        return report.add(intent.platform.finding(&MISSING_FIELD, problem, "add it"));
    }
    let Some(&mode) = intent.declared_mode.written() else { return };
    // Today's CRD requires all else itself.
    let is_left_open = |it: &&ComponentIntent| {
        intent.has_earlier_shape || matches!(it.component.id, ComponentId::ImageRegistry | ComponentId::Kms)
    };
    let mut faults = vec![intent.account.tenant.fault()];
    for component in intent.components.iter().filter(|it| it.signs_in()).filter(is_left_open) {
        if mode != Mode::Managed {
            faults.push(component.client_id.fault());
        }
        if let Some(credential) = &component.vault_credential {
            faults.extend([credential.name.fault(), credential.encoding.fault()]);
        }
    }
    report.extend(faults.into_iter().flatten().filter(|fault| fault.rule == &MISSING_FIELD).cloned());
}
