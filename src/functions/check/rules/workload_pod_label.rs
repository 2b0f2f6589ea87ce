use super::prelude::*;
use crate::workload::TOKEN_FILE_VARIABLE;
use crate::workload::account::{USE, is_webhook_key};
use crate::yaml::Type;

static RULE: Rule = Rule {
    id: "workload/pod-label",
    family: Family::Workload,
    severity: Severity::Warning,
    summary: "A pod that is meant to use workload identity lacks the label that gets it a token.",
    help: "The webhook changes only pods that have the label `azure.workload.identity/use: \"true\"`. On the \
        ServiceAccount or on the Deployment itself it does nothing, and the SDK then falls back to the node's \
        identity. A pod needs no label to mount a SecretProviderClass, or if it projects a token itself. It is a \
        note when another pod of the same ServiceAccount gets a token.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: ServiceAccount
 metadata:
   name: app
   namespace: apps
   annotations: {azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001}
 ---
 apiVersion: v1
 kind: Pod
 metadata:
   name: app
   namespace: apps
+  labels: {azure.workload.identity/use: "true"}
 spec:
   serviceAccountName: app
   containers: [{name: app, image: registry.example.com/app:1}]
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

const ADD_IT: &str = "give the pod the label `azure.workload.identity/use: \"true\"`";

fn check(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    let label = chain.pod.label(USE);
    if label.exists() {
        return report.extend(wrong_value(&label));
    }
    // A misspelt label is a finding of its own.
    let is_misspelt = chain.pod.metadata.get("labels").entries().any(|(key, _)| is_webhook_key(key));
    if chain.token.is_none() && !is_misspelt && index.unfinished.is_whole(label.object) {
        report.extend(misplaced(chain).or_else(|| lacking(index, chain, &label)));
    }
}

fn wrong_value(label: &Field<'_>) -> Option<Finding> {
    if label.kind() != Type::String {
        return Some(label.type_mismatch(&RULE, Type::String).with_severity(Severity::Error));
    }
    let is_meaningful = label.text() == "true" || label.text().eq_ignore_ascii_case("false");
    (!is_meaningful).then(|| label.finding(&RULE, "the webhook selects only the exact value \"true\"", "write that"))
}

fn misplaced(chain: &Chain<'_>) -> Option<Finding> {
    let object = chain.pod.spec.object;
    let places = [
        (chain.pod.metadata.get("annotations"), "an annotation"),
        (object.at("metadata.labels"), "on the object, not on its pod template"),
        (object.at("metadata.annotations"), "an annotation of the object"),
    ];
    let (field, place) =
        places.into_iter().map(|(it, place)| (it.get(USE), place)).find(|(it, _)| it.text() == "true")?;
    let finding = field.finding(&RULE, format!("this is {place}, so the containers get no token for Azure"), ADD_IT);
    // The label may be there only because a SecretProviderClass is mounted, which needs none. A chart often leaves its
    // mode open.
    let is_only_for_a_class = !chain.volumes.is_empty() && chain.pod.client_id_variables().next().is_none();
    Some(finding.note_if(is_only_for_a_class || chain.federated_classes().next().is_some()))
}

fn lacking(index: &Index<'_>, chain: &Chain<'_>, label: &Field<'_>) -> Option<Finding> {
    if chain.pod.token_file_variables().next().is_some() {
        let unmounted = |container: Field<'_>| {
            let path = pod::named(&container.get("env"), TOKEN_FILE_VARIABLE)?.get("value");
            let is_mounted = pod::volume_file(&container, path.known()?).is_some();
            (!is_mounted).then(|| path.finding(&RULE, "nothing puts a token at this path", ADD_IT))
        };
        return chain.pod.containers().find_map(unmounted);
    }
    let account = chain.account.filter(|account| account.value.is_for_azure)?;
    // The account may be annotated only because the provider's manual says so.
    if !chain.volumes.is_empty() {
        return None;
    }
    let problem = format!("{} is set up for workload identity, but this pod gets no token", account.item.key());
    let is_explained = chain.workloads.has_pod_with_token(account.item)
        || !account.is_applied_with(chain.pod.item())
        || index.repository.is_used_elsewhere(account.item.key());
    Some(label.finding(&RULE, problem, format!("{ADD_IT}, if it calls Azure")).note_if(is_explained))
}
