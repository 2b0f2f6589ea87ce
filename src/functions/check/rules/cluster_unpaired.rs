use super::prelude::*;

static RULE: Rule = Rule {
    id: "cluster/unpaired",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "A cluster cannot be told from its namesakes in the previous revision, so its changes were not judged.",
    help: "A cluster is found again by its `infraID`, and then by its name and its folder. Where several share the \
        first two and their folders change too, nothing says which became which, and a dropped key would go unseen. \
        Give each its own `infraID`, or move the folders in a change of their own.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec: {infraID: east-x7k2p, platform: {type: Azure}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec: {infraID: west-m4q9z, platform: {type: Azure}}
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
-spec: {platform: {type: Azure}}
+spec: {infraID: east-x7k2p, platform: {type: Azure}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Repository(check) }];

fn check(repository: &Repository<'_>, report: &mut Report) {
    for cluster in &repository.pairing.unpaired {
        let problem = "nothing says which cluster of the previous revision this one was, so a dropped key or a \
            refused update would go unseen";
        let fix = "give each cluster its own `infraID`, or move folders in a change of their own";
        let finding = cluster.intent.name.location().finding(&RULE, problem, fix);
        report.add(cluster.attribute(Finding { field_state: FieldState::Value, ..finding }));
    }
}
