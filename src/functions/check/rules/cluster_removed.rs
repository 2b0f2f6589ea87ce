use super::prelude::*;
use crate::intent::Deployed;
use crate::intent::pairing::Placed;

static RULE: Rule = Rule {
    id: "cluster/removed",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "A cluster of the previous revision is no longer applied.",
    help: "A GitOps tool that prunes deletes the HostedCluster, and HyperShift then destroys the cluster with its \
        etcd. The same happens when it gets another name or namespace, becomes local config, or drops out of its \
        kustomization. It is a note if the previous revision has the annotation `hcp-identity.io/decommission`, and \
        where the cluster only passes from one Flux or Argo CD object to another.",
    example: Example::after(
        r#"
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  infraID: prod-x7k2p
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
  pullSecret: {name: pull-secret}
  platform: {type: Azure}
"#,
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
-metadata: {name: production, namespace: clusters}
+metadata: {name: prod, namespace: clusters}
 spec:
   infraID: prod-x7k2p
   release: {image: "quay.io/openshift-release-dev/ocp-release:4.23.0-multi"}
   pullSecret: {name: pull-secret}
   platform: {type: Azure}
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Repository(is_gone) }, Check { rule: &RULE, run: Run::Change(is_replaced) }];

const HARM: &str = "so pruning would destroy it";

fn was_deployed(cluster: Placed<'_>) -> bool {
    cluster.environment.deployment == Deployed::Yes && cluster.is_whole()
}

fn severity(before: &Intent) -> Severity {
    if before.decommission.is_some() { Severity::Info } else { RULE.severity }
}

fn is_gone(repository: &Repository<'_>, report: &mut Report) {
    for &cluster in repository.pairing.removed.iter().filter(|&&cluster| was_deployed(cluster)) {
        let problem =
            format!("the cluster {} of the previous revision is no longer in the input, {HARM}", cluster.intent.id);
        let finding = cluster.intent.location.finding(&RULE, problem, "restore it, unless that is meant");
        let severity = severity(cluster.intent);
        report.add(cluster.attribute(Finding { field_state: FieldState::Value, excerpt: None, severity, ..finding }));
    }
}

fn is_replaced(repository: &Repository<'_>, change: &Change<'_>, report: &mut Report) {
    let (before, after) = (change.before.intent, change.after.intent);
    if !was_deployed(change.before) || before.is_local_config {
        return;
    }
    let what = if change.is_renamed() {
        "gets another name, which makes it a new object"
    } else if after.is_local_config {
        "becomes local config"
    } else if change.after.environment.deployment == Deployed::No {
        "is no longer listed in its kustomization"
    } else if change.is_orphaned(|name| repository.now.iter().any(|environment| environment.name == name)) {
        "is dropped by what deployed it"
    } else if change.destinations().is_some() {
        "is sent to another management cluster, where it is a new object"
    } else {
        return report.extend(handed_over(change));
    };
    let problem = format!("the cluster {} {what}, {HARM}", before.id);
    report.add(
        after
            .name
            .location()
            .finding(&RULE, problem, "undo the change, unless that is meant")
            .with_severity(severity(before)),
    );
}

/// Whether the old object prunes it first depends on its settings, and on which of the two is reconciled first.
fn handed_over(change: &Change<'_>) -> Option<Finding> {
    let [old, new] = change.deployers().filter(|[old, new]| old.title != new.title)?.map(|it| &it.title);
    let problem = format!("the cluster passes from {old:.200} to {new:.200}, and the first may prune it");
    let fix = "turn off pruning for it in a change before this one";
    Some(change.after.intent.name.location().finding(&RULE, problem, fix).with_severity(Severity::Info))
}
