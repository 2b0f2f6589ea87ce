use super::prelude::*;
use crate::intent::pairing::Placed;
use crate::krm::Location;

static RULE: Rule = Rule {
    id: "cluster/changed-in-place",
    family: Family::Cluster,
    severity: Severity::Error,
    summary: "The tenant, cloud or identity mode changes under a running cluster.",
    help: "The API server accepts the change, but the cluster's resources stay where they are, and CAPZ's identity \
        cannot change its type. Every component would lose access.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  platform:
    type: Azure
    azure:
      tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
-      tenantID: 7e4a0000-0000-4000-8000-000000000002
+      tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Change(check) }];

fn check(_: &Repository<'_>, change: &Change<'_>, report: &mut Report) {
    if change.is_renamed() {
        return;
    }
    let (old, new) = (change.before.intent, change.after.intent);
    let mut changed = |location: &Location, what: &str, was: &str| {
        let problem = format!("the {what} was {was}, and a running cluster would lose access to Azure");
        report.add(location.finding(&RULE, problem, "undo the change, or create a new cluster"));
    };
    if let Some((was, is)) = old.account.tenant.known().zip(new.account.tenant.known())
        && !is.eq_ignore_ascii_case(was)
    {
        changed(new.account.tenant.location(), "tenant", was);
    }
    let says_cloud =
        |it: Placed<'_>| it.is_whole() || it.intent.account.cloud.location().state() != FieldState::Missing;
    if let Some((was, is)) = old.account.cloud.known().zip(new.account.cloud.known())
        && was != is
        && says_cloud(change.before)
        && says_cloud(change.after)
    {
        changed(new.account.cloud.location(), "cloud", was.name);
    }
    // Certificates gave way to managed identities in an upgrade.
    if let Some((&was, &is)) = old.declared_mode.known().zip(new.declared_mode.known())
        && (was == Mode::Workload) != (is == Mode::Workload)
    {
        changed(new.declared_mode.location(), "identity mode", was.described());
    }
}
