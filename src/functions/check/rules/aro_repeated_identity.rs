use super::prelude::*;

static RULE: Rule = Rule {
    id: "aro/repeated-identity",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "One identity fills two places in an ARO HCP cluster.",
    help: "The service wants an identity for each operator, on each plane, and refuses the cluster with `must be \
        unique within the cluster`. It compares resource IDs in any letter case.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
     platform:
       operatorsAuthentication:
         userAssignedIdentities:
           controlPlaneOperatorsReferences:
             disk-csi-driver: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-disk}
           dataPlaneOperatorsReferences:
-            disk-csi-driver: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-cp-disk}
+            disk-csi-driver: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod-dp-disk}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let named = cluster.named_identities();
    for (place, (operator, link)) in named.iter().enumerate() {
        if let Some((first, _)) = named[..place].iter().find(|(_, earlier)| earlier.is_same_as(link) == Some(true)) {
            let problem = format!("the {} identity is also the {} identity", operator.label, first.label);
            report.add(link.location.finding(&RULE, problem, "give each an identity of its own"));
        }
    }
}
