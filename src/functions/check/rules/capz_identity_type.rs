use super::prelude::*;

static RULE: Rule = Rule {
    id: "capz/identity-type",
    family: Family::Capz,
    severity: Severity::Error,
    summary: "An AzureClusterIdentity's type changes.",
    help: "CAPZ's webhook refuses the update. Delete the live object so that it is created anew, or make one under \
        another name.",
    example: Example::after(
        r#"
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureClusterIdentity
metadata: {name: team-a, namespace: capz-system}
spec:
  type: UserAssignedMSI
  clientID: c11e0000-0000-4000-8000-000000000001
  tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
        r#"
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureClusterIdentity
 metadata: {name: team-a, namespace: capz-system}
 spec:
-  type: WorkloadIdentity
+  type: UserAssignedMSI
   clientID: c11e0000-0000-4000-8000-000000000001
   tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Updates(&[capz::IDENTITY], check) }];

fn check(_: &Index<'_>, old: &Object<'_>, identity: &Object<'_>, report: &mut Report) {
    let (field, was) = (identity.at("spec.type"), old.at("spec.type").known());
    if let Some(was) = was.filter(|was| field.known().is_some_and(|is| is != *was)) {
        report.add(field.finding(
            &RULE,
            format!("`type` is immutable and was {was}"),
            "delete the live object so that it is re-created, or use a new name",
        ));
    }
}
