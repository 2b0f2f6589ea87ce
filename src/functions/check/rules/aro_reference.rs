use super::prelude::*;
use crate::cluster::aro::rules::{REFERENCE, UNRESOLVED};
use crate::cluster::aro::{Shape, VAULT_MOVED};

pub(super) const CHECKS: &[Check] = &[Check { rule: &REFERENCE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let (aro, named) = (cluster.aro, cluster.named_identities());
    // The body of a request has no ID.
    let group = Some(&aro.resource_group).filter(|it| aro.shape != Shape::ResourceManager || !it.id.is_missing());
    let of_pools = aro.node_pools.iter().flat_map(|pool| pool.subnet.iter().chain(&pool.disk_encryption_set));
    let optional = [&aro.integration_subnet, &aro.route_table, &aro.nat_gateway, &aro.registry_identity];
    let links = (group.into_iter().chain([&aro.subnet, &aro.security_group]))
        .chain(optional.into_iter().flatten().chain(of_pools))
        .chain(named.iter().map(|(_, link)| link));
    let faults = links.filter_map(|link| link.id.fault()).chain(aro.name.fault()).cloned();
    let (unresolved, faults): (Vec<_>, Vec<_>) = faults.partition(|fault| fault.rule == &UNRESOLVED);
    report.extend(faults);
    // With a config, they keep `iam` from generating, which says so.
    if cluster.is_whole && cluster.intent.configs.iam.is_none() {
        report.extend(note_on(unresolved));
    }
    let integration_subnet = cluster.fields.integration_subnet();
    if integration_subnet.is_blank() && cluster.fields.api_date().is_some_and(|date| date >= VAULT_MOVED) {
        let problem = format!("`{}` is missing, and this API version requires it", integration_subnet.name());
        report.add(integration_subnet.finding(&REFERENCE, problem, "refer to a second subnet of the workers' VNet"));
    }
}

fn note_on(unresolved: Vec<Finding>) -> Option<Finding> {
    let more = match unresolved.len().checked_sub(1)? {
        0 => String::new(),
        count => format!(", nor is that of {count} more reference(s)"),
    };
    let first = unresolved.into_iter().next()?;
    let problem = format!("{}{more}, and the roles there were not checked", first.problem);
    Some(Finding { problem, ..first }.with_severity(Severity::Info))
}
