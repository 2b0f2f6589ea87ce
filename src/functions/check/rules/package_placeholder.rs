use super::prelude::*;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::krm::rules::PLACEHOLDER;
use crate::workload::account::{CLIENT_ID, TENANT_ID};

/// Rules pass over most placeholders without a finding. These make sure of the one note that a file gets for them.
pub(super) const CHECKS: &[Check] = &[
    Check { rule: &PLACEHOLDER, run: Run::Objects(&[SECRET_PROVIDER_CLASS, capz::IDENTITY], in_spec) },
    Check { rule: &PLACEHOLDER, run: Run::Objects(&[aso::IDENTITY, aso::CREDENTIAL, aso::ASSIGNMENT], in_spec) },
    Check { rule: &PLACEHOLDER, run: Run::Objects(&[HOSTED_CLUSTER], in_cluster) },
    Check { rule: &PLACEHOLDER, run: Run::Aro(in_aro_cluster) },
    Check { rule: &PLACEHOLDER, run: Run::Objects(&[Kind::SERVICE_ACCOUNT], in_account) },
];

fn in_spec(_: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let checked = object.at("spec").entries().filter(|(key, _)| !["tags", "description", "location"].contains(key));
    checked.for_each(|(_, field)| note(&field, report));
}

fn in_cluster(_: &Index<'_>, cluster: &Object<'_>, report: &mut Report) {
    for path in ["spec.platform.azure", "spec.issuerURL", "spec.infraID", "spec.secretEncryption.kms.azure"] {
        note(&cluster.at(path), report);
    }
}

fn in_aro_cluster(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    for path in ["owner", "identity", "properties.platform", "properties.etcd", "properties.version.id"] {
        note(&cluster.fields.spec.at(path), report);
    }
}

fn in_account(_: &Index<'_>, account: &Object<'_>, report: &mut Report) {
    for key in [CLIENT_ID, TENANT_ID] {
        note(&account.at("metadata.annotations").get(key), report);
    }
}

fn note(field: &Field<'_>, report: &mut Report) {
    if field.exists() && field.is_placeholder() {
        return report.add(field.finding(&PLACEHOLDER, "", ""));
    }
    field.items().chain(field.entries().map(|(_, value)| value)).for_each(|inner| note(&inner, report));
}
