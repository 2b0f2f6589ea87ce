//! One ARO HCP cluster as rules see it.

use super::index::Index;
use super::{Check, Run};
use crate::cluster::aro::{CONTROL_PLANE, HCP_CLUSTER, HcpCluster, OPERATORS, Operator};
use crate::intent::Intent;
use crate::intent::aro::{Aro, Link, ResourceType};
use crate::inventory::aro::Declarations;
use crate::krm::{Field, FieldState, Report, parallel};

pub struct AroCluster<'c, 'e> {
    pub index: &'c Index<'e>,
    pub declarations: &'c Declarations<'c, 'e>,
    pub intent: &'c Intent,
    pub aro: &'c Aro,
    /// As they are applied, with what `iam` wrote into them.
    pub fields: &'c HcpCluster<'c>,
    /// It is meant to be applied as it stands, so what it lacks is a fault.
    pub is_whole: bool,
}

impl AroCluster<'_, '_> {
    pub fn identity_at(&self, reference: &Field<'_>) -> Link {
        self.aro.references(self.index.package).link(reference, ResourceType::IDENTITY)
    }

    /// The identities that the cluster names for the operators of the table.
    pub fn named_identities(&self) -> Vec<(&'static Operator, Link)> {
        let named = OPERATORS.iter().map(|it| (it, self.fields.identity_of(it))).filter(|(_, field)| !field.is_blank());
        named.map(|(operator, field)| (operator, self.identity_at(&field))).collect()
    }
}

/// Runs those of `checks` that are for ARO HCP clusters.
pub(super) fn check_clusters(index: &Index<'_>, checks: &[&Check]) -> Vec<Report> {
    let intents: Vec<_> = index.intents().iter().filter(|intent| intent.aro.is_some()).collect();
    if intents.is_empty() {
        return Vec::new();
    }
    let declarations = &Declarations::new(index.package, &index.workloads.aso);
    let may_be_patched = [HCP_CLUSTER, CONTROL_PLANE].into_iter().any(|kind| index.unfinished.may_be_patched(kind));
    let reports = parallel::map(&intents, 8, |&intent| {
        intent.read_aro(index.package, |fields, aro| {
            let is_whole = index.is_whole(intent) && !intent.is_local_config;
            let (cluster, mut report) =
                (AroCluster { index, declarations, intent, aro, fields, is_whole }, Report::default());
            for check in checks {
                if let Run::Aro(run) = check.run {
                    run(&cluster, &mut report);
                }
            }
            let findings = report.into_iter().filter(|it| is_whole || it.field_state != FieldState::Missing);
            findings
                .map(|it| (it.field_state == FieldState::Missing, it))
                .map(|(lacks, it)| it.warning_if(lacks && may_be_patched))
                .collect()
        })
    });
    reports.into_iter().flatten().collect()
}
