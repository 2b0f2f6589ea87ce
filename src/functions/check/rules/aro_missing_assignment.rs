use super::prelude::*;
use crate::azure::ResourceId;
use crate::intent::azure_side::IntendedAssignment;
use crate::inventory::aro::{self, AssignmentObject, Declared};
use crate::inventory::compare::access::{Access, Doubt};

static RULE: Rule = Rule {
    id: "aro/missing-assignment",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An identity of an ARO HCP cluster lacks a role that the service tests, so creation would fail in flight.",
    help: "A role further up will do, as will a wider one. This is an error only if the input holds the identity and \
        other role assignments of the cluster. It is a warning where the service is not confirmed to test the role. \
        It is a note where the assignments may be made elsewhere, or where a custom role may be enough: \
        `verify --azure` settles those.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
     platform:
       subnetReference: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/prod/subnets/workers}
       operatorsAuthentication:
         userAssignedIdentities:
           controlPlaneOperatorsReferences:
             ingress: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-ingress}
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: prod-cp-ingress, namespace: aro}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   operatorSpec: {configMaps: {principalId: {name: prod-cp-ingress, key: principalId}}}
 ---
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: ingress-on-network, namespace: aro}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net}
   principalIdFromConfig: {name: prod-cp-ingress, key: principalId}
-  roleDefinitionReference: {wellKnownName: Reader}
+  roleDefinitionReference: {wellKnownName: Azure Red Hat OpenShift Cluster Ingress Operator}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    // Either `iam` has generated and named them, or it has said why not.
    if !cluster.fields.names_identities() {
        return;
    }
    let declared = cluster.declarations.of(cluster.intent, |_| true);
    let has_assignments = declared.iter().any(|identity| !identity.assignments.is_empty());
    let untraced = LazyCell::new(|| cluster.declarations.untraced(cluster.intent, cluster.aro));
    let mut not_checked = 0;
    for (identity, named) in declared.iter().zip(&cluster.aro.identities) {
        let is_settled = has_assignments && is_settled_here(cluster, identity);
        for wanted in identity.wanted.assignments.iter().filter(|_| named.link.id.written().is_some()) {
            let (severity, doubt) = match aro::access(cluster.aro, wanted, &identity.assignments) {
                None | Some(Access::Granted) => continue,
                Some(_) if !is_settled => {
                    not_checked += 1;
                    continue;
                }
                Some(Access::Unsure(_, Doubt::Narrower)) => {
                    (Severity::Warning, ", and has it on only a part of that".into())
                }
                Some(Access::Unsure(other, _)) => {
                    (Severity::Info, format!(", unless its assignment of {} is enough", other.role))
                }
                Some(Access::Lacking(_)) => lacking(cluster, wanted, &untraced),
            };
            let scope = wanted.scope.written().map_or("", String::as_str);
            let problem = format!(
                "the {} identity lacks the role {} on `{}`{doubt}",
                identity.wanted.label,
                wanted.role,
                ResourceId::last_segment(scope)
            );
            let fix = "add the role assignment, or let an AzureIAMConfig generate what is lacking";
            let finding = named.link.location.finding(&RULE, problem, fix).with_severity(severity);
            let finding = finding.with_detail("expected", format!("{} on {scope}", wanted.role.guid()));
            report.add(finding.placeholder_if(wanted.scope.is_placeholder() || has_placeholder(identity)));
        }
    }
    if not_checked > 0 && cluster.is_whole {
        let problem =
            format!("{not_checked} of the cluster's role assignments are not in the input, so they were not checked");
        let fix = "`hcp-identity verify --azure` checks them, and `hcp-identity iam` generates them";
        report.add(cluster.intent.name.location().finding(&RULE, problem, fix).with_severity(Severity::Info));
    }
}

/// Whether the input is where the identity's roles would be.
fn is_settled_here(cluster: &AroCluster<'_, '_>, identity: &Declared<'_>) -> bool {
    let stands_once = |object: &Item<'_>| cluster.index.workloads.aso.copies(object.key()).is_none();
    identity.object.is_some_and(stands_once) && !identity.wanted.existing.grants
}

fn has_placeholder(identity: &Declared<'_>) -> bool {
    let mut scopes = identity.assignments.iter().filter_map(|it| it.assignment.scope.as_ref());
    scopes.any(|scope| is_unfinished(&scope.to_string()))
}

fn lacking(
    cluster: &AroCluster<'_, '_>,
    wanted: &IntendedAssignment,
    untraced: &[AssignmentObject<'_>],
) -> (Severity, String) {
    if matches!(aro::access(cluster.aro, wanted, untraced), Some(Access::Granted)) {
        (Severity::Info, ", unless an assignment whose principal the input does not show is for it".into())
    } else if wanted.test.as_ref().is_some_and(|test| test.is_confirmed) {
        (Severity::Error, String::new())
    } else {
        (Severity::Warning, ", which the service may test".into())
    }
}
