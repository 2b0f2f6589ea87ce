use super::prelude::*;
use crate::cluster::aro::Shape;
use crate::cluster::aro::rules::REFERENCE;
use crate::intent::aro::{Link, ResourceType};

static RULE: Rule = Rule {
    id: "aro/attached-identities",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An ARO HCP cluster's `identity` is not exactly the identities of its control plane and of the service.",
    help: "The service refuses a cluster with `is not assigned to this resource` if one of those ten is not listed \
        there, and with `assigned to this resource but not used` if another is. The data plane's identities sign in \
        with federated credentials, and may not be listed.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   identity:
     type: UserAssigned
     userAssignedIdentities:
-    - reference: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-ingres}
+    - reference: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-ingress}
   properties:
     platform:
       operatorsAuthentication:
         userAssignedIdentities:
           controlPlaneOperatorsReferences:
             ingress: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-ingress}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let (named, list) = (cluster.named_identities(), cluster.fields.attached());
    if named.is_empty() {
        return;
    }
    if !list.exists() {
        let fix = "list the identities of the control plane and of the service, with `type: UserAssigned`";
        return report.add(list.finding(&RULE, "the cluster has no identities under `identity`", fix));
    }
    let kind = cluster.fields.spec.at("identity.type");
    if !kind.text().contains("UserAssigned") {
        report.add(kind.finding(&RULE, "the cluster's identities are user-assigned", "set `type: UserAssigned`"));
    }
    let attached = attached(cluster, &list);
    let has_placeholder = attached.iter().chain(named.iter().map(|(_, link)| link)).any(|it| it.id.is_placeholder());
    let mut add = |link: &Link, problem: String, fix: &str| {
        report.add(link.location.finding(&RULE, problem, fix).placeholder_if(has_placeholder));
    };
    for (operator, link) in &named {
        if operator.plane.is_attached() && attached.iter().all(|it| it.is_same_as(link) == Some(false)) {
            add(link, format!("the {} identity is not under `identity`", operator.label), "list it there too");
        }
    }
    for link in &attached {
        let user = named.iter().find(|(_, named)| named.is_same_as(link) == Some(true));
        let mut others = named.iter().map(|(_, link)| link).chain(&cluster.aro.registry_identity);
        if let Some((operator, _)) = user.filter(|(operator, _)| !operator.plane.is_attached()) {
            add(link, format!("the {} identity may not be under `identity`", operator.label), "remove this entry");
        } else if cluster.is_whole && others.all(|other| other.is_same_as(link) == Some(false)) {
            let problem = format!("`{}` is the identity of no operator, nor of the service", link.name());
            add(link, problem, "remove this entry, or name it under `operatorsAuthentication`");
        }
    }
    let faults = attached.iter().filter_map(|link| link.id.fault());
    report.extend(faults.filter(|fault| fault.rule == &REFERENCE).cloned());
}

fn attached(cluster: &AroCluster<'_, '_>, list: &Field<'_>) -> Vec<Link> {
    if cluster.aro.shape != Shape::ResourceManager {
        return list.items().map(|entry| cluster.identity_at(&entry.get("reference"))).collect();
    }
    let link = |(id, entry): (_, Field<'_>)| Link {
        location: entry.location(),
        object: None,
        id: ResourceType::IDENTITY.read(&entry, id),
    };
    list.entries().map(link).collect()
}
