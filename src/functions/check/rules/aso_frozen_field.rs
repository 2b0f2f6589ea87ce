use super::prelude::*;
use crate::workload::aso::azure_name;

static RULE: Rule = Rule {
    id: "aso/frozen-field",
    family: Family::Aso,
    severity: Severity::Error,
    summary: "An Azure Service Operator object's owner or Azure name changes.",
    help: "Both are frozen once the resource exists, and the webhook refuses the update. It also refuses to go from \
        `owner.name` to `owner.armId` or back, though both name one resource. Make a new object under another name.",
    example: Example::after(
        r#"
apiVersion: managedidentity.azure.com/v1api20230131
kind: UserAssignedIdentity
metadata: {name: app, namespace: azure}
spec:
  location: eastus2
  owner: {name: identities}
  azureName: app
"#,
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: app, namespace: azure}
 spec:
   location: eastus2
   owner: {name: identities}
-  azureName: app-2
+  azureName: app
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Updates(&[aso::IDENTITY, aso::CREDENTIAL, aso::ASSIGNMENT], check) }];

const FIX: &str = "restore it, or make a new object";

fn check(index: &Index<'_>, old: &Object<'_>, object: &Object<'_>, report: &mut Report) {
    let owners = ["spec.owner.name", "spec.owner.armId"].map(|path| (old.at(path), object.at(path)));
    let [(old_name, name), (old_id, id)] = &owners;
    for (was, same_form, other_form) in [(old_name, name, id), (old_id, id, name)] {
        if !was.is_blank() && same_form.is_blank() && !other_form.is_blank() {
            let problem = format!("the owner was given as `{}`, and its form is frozen after creation", was.name());
            report.add(other_form.key_finding(&RULE, problem, FIX));
        }
    }
    let name = index.unfinished.is_whole(object).then(|| (azure_name(old), azure_name(object)));
    for (was, is) in owners.into_iter().chain(name) {
        if let Some(was) = was.known().filter(|was| is.known().is_some_and(|is| is != *was)) {
            report.add(is.finding(&RULE, format!("this was `{was}`, and is frozen after creation"), FIX));
        }
    }
}
