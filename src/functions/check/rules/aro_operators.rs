use super::prelude::*;
use crate::cluster::aro::rules::OPERATORS as RULE;
use crate::cluster::aro::{AUTHENTICATION, Plane};
use crate::krm::names::suggest;

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let fields = cluster.fields;
    if !fields.names_identities() {
        if cluster.is_whole && cluster.intent.configs.iam.is_none() {
            let fix = "add an AzureIAMConfig, with which `render` and the function generate and name them";
            report.add(fields.spec.at(AUTHENTICATION).finding(
                &RULE,
                "the cluster names none of its 13 identities",
                fix,
            ));
        }
        return;
    }
    for plane in Plane::ALL {
        let names: Vec<_> = plane.operators().map(|operator| operator.name).collect();
        for (name, field) in fields.plane(plane).entries().filter(|_| plane != Plane::Service) {
            if !names.contains(&name) {
                let problem = format!("the service has no {plane} operator `{name:.100}`");
                report
                    .add(field.key_finding(&RULE, problem, suggest(name, &names)).placeholder_if(is_unfinished(name)));
            }
        }
    }
    let absent = cluster.aro.identities.iter().filter_map(|identity| identity.link.id.fault());
    report.extend(absent.filter(|fault| fault.rule == &RULE).cloned());
}
