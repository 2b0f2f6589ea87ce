use super::prelude::*;
use crate::intent::frozen::refused_updates;

static RULE: Rule = Rule {
    id: "api/immutable",
    family: Family::Api,
    severity: Severity::Error,
    summary: "A field of the HostedCluster changes that cannot change.",
    help: "The API server refuses the update: restore the value, or create a new cluster. This covers the location, \
        groups and network IDs, the issuer, `infraID`, capabilities and services, the KMS mode and vault type, \
        and the move between public and private.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  platform:
    type: Azure
    azure:
      location: eastus2
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
-      location: westus3
+      location: eastus2
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Change(check) },
    Check { rule: &RULE, run: Run::Objects(&[HOSTED_CLUSTER], check_platform) },
];

const FIX: &str = "undo the change, or create a new cluster";

fn check(_: &Repository<'_>, change: &Change<'_>, report: &mut Report) {
    for refused in refused_updates(change) {
        let problem = format!("{}, and the API server refuses that", refused.problem);
        report.add(Finding { field_state: FieldState::Value, ..refused.location.finding(&RULE, problem, FIX) });
    }
}

/// A cluster that moves to or from Azure has an Intent in only one of the revisions.
fn check_platform(index: &Index<'_>, new: &Object<'_>, report: &mut Report) {
    let Some(old) = index.before(new.item).map(Item::open) else { return };
    let platform = new.at("spec.platform.type");
    if let Some((was, is)) = old.at("spec.platform.type").known().zip(platform.known())
        && was != is
        && [was, is].iter().any(|name| name.eq_ignore_ascii_case("Azure"))
    {
        let problem = format!("`type` is immutable and was `{was:.200}`, and the API server refuses that");
        report.add(platform.finding(&RULE, problem, FIX));
    }
}
