use super::prelude::*;
use crate::krm::names::{closest, suggest};

static RULE: Rule = Rule {
    id: "aso/reconcile-policy",
    family: Family::Aso,
    severity: Severity::Error,
    summary: "A reconcile policy is misspelt, or is not set as an annotation.",
    help: "Azure Service Operator takes an unknown policy for `manage`, so deleting the object deletes the resource \
        in Azure that the policy was meant to protect.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata:
   name: app
   namespace: azure
   annotations:
-    serviceoperator.azure.com/reconcile-policy: detach
+    serviceoperator.azure.com/reconcile-policy: detach-on-delete
 spec:
   location: eastus2
   owner: {name: identities}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(aso::KINDS, check) }];

const POLICIES: [&str; 3] = ["manage", "skip", aso::DETACH];

fn check(_: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let (annotations, label) =
        (object.at("metadata.annotations"), object.at("metadata.labels").get(aso::RECONCILE_POLICY));
    let field = annotations.get(aso::RECONCILE_POLICY);
    if !field.exists() {
        let problem = "the operator ignores this, and so deletes the Azure resource with this object";
        let is_meant = |(key, _): &(&str, _)| key.contains("recon") && closest(key, [aso::RECONCILE_POLICY]).is_some();
        if let Some((_, misspelt)) = annotations.entries().find(is_meant) {
            report.add(misspelt.finding(&RULE, problem, format!("did you mean `{}`?", aso::RECONCILE_POLICY)));
        } else if label.exists() {
            report.add(label.finding(&RULE, problem, "make it an annotation"));
        }
    }
    if !field.is_blank() && !POLICIES.contains(&field.text()) {
        let problem = "an unknown policy means `manage`, which deletes the Azure resource with this object";
        let fix = suggest(field.text(), &POLICIES);
        report.add(field.finding(&RULE, problem, fix));
    }
}
