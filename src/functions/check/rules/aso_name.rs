use super::prelude::*;
use crate::cluster::rules::AZURE_NAME;
use crate::workload::aso::azure_name;

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &AZURE_NAME, run: Run::Objects(&[aso::IDENTITY, aso::CREDENTIAL], check) }];

fn check(index: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let (field, kind) =
        (azure_name(object), if object.key().is(aso::IDENTITY) { aso::IDENTITY } else { aso::CREDENTIAL });
    let is_named_elsewhere =
        || index.workloads.aso.copies(object.key()).is_some_and(|copies| copies.any_has_azure_name);
    if let Some(fault) =
        aso::name_fault(kind, field.text()).filter(|_| field.name() == "azureName" || !is_named_elsewhere())
    {
        report.add(
            field
                .finding(&AZURE_NAME, fault, "set `azureName` to such a name")
                .placeholder_if(names_a_value(field.text())),
        );
    }
}
