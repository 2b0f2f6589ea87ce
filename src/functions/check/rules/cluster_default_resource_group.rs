use super::prelude::*;

static RULE: Rule = Rule {
    id: "cluster/default-resource-group",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "The cluster is left in the resource group `default`.",
    help: "`resourceGroup` defaults to `default` and is immutable, so every such cluster would share one group for \
        good.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
   pullSecret: {name: pull-secret}
   platform:
     type: Azure
     azure:
       location: eastus2
+      resourceGroup: prod
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Cluster(check) }];

fn check(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    let group = intent.account.resource_group.location();
    if intent.platform.state() != FieldState::Missing && group.state() == FieldState::Missing {
        let problem = "`resourceGroup` is missing, so it becomes `default` and can never change";
        report.add(group.finding(&RULE, problem, "name the group"));
    }
}
