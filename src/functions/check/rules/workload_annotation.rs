use super::prelude::*;
use crate::krm::names::closest;
use crate::workload::account::{
    CLIENT_ID, EXPIRATION, INJECT_PROXY, PREFIX, PROXY_PORT, SKIP_CONTAINERS, TENANT_ID, USE, is_webhook_key,
};
use crate::yaml::Type;

static RULE: Rule = Rule {
    id: "workload/annotation",
    family: Family::Workload,
    severity: Severity::Warning,
    summary: "A key for the workload identity webhook is misspelt, is set where it is not read, or has a wrong value.",
    help: "The webhook reads `client-id` and `tenant-id` from the ServiceAccount's annotations, `skip-containers` \
        and the proxy's settings from the pod's, and the token's lifetime from either. It passes over every other \
        key without a word. A value for which the pod is refused is an error.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: ServiceAccount
 metadata:
   name: app
   namespace: apps
   annotations:
-    azure.workload.identity/client_id: c11e0000-0000-4000-8000-000000000001
+    azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[Kind::SERVICE_ACCOUNT], in_account) },
    Check { rule: &RULE, run: Run::Chain(in_pod) },
];

const OF_ACCOUNT: [&str; 2] = [CLIENT_ID, TENANT_ID];
const OF_POD: [&str; 3] = [SKIP_CONTAINERS, INJECT_PROXY, PROXY_PORT];
const KEYS: [&str; 7] = [USE, CLIENT_ID, TENANT_ID, EXPIRATION, SKIP_CONTAINERS, INJECT_PROXY, PROXY_PORT];

fn in_account(_: &Index<'_>, account: &Object<'_>, report: &mut Report) {
    let metadata = account.at("metadata");
    check_keys(&metadata, &OF_ACCOUNT, report);
    for field in OF_POD.map(|key| metadata.get("annotations").get(key)).into_iter().filter(Field::exists) {
        report.add(field.finding(&RULE, "the webhook reads this only from a pod", "move it to the pod template"));
    }
}

fn in_pod(_: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    check_keys(&chain.pod.metadata, &OF_POD, report);
    let annotations = chain.pod.metadata.get("annotations");
    let places = [annotations.clone(), chain.pod.metadata.get("labels"), annotations.object.at("metadata.annotations")];
    if let Some(field) = places.into_iter().map(|place| place.get(CLIENT_ID)).find(Field::exists) {
        let own = chain.account.map(|account| account.value.client_id.as_ref());
        let is_only_repeated = own.flatten().is_some_and(|(id, _)| id.eq_ignore_ascii_case(field.text()));
        if !is_only_repeated && chain.pod.client_id_variables().next().is_none() {
            let problem = "the webhook reads the client ID only from the ServiceAccount";
            let may_have_it = own.is_none() && chain.pod.account_name() != "default";
            report.add(field.finding(&RULE, problem, "annotate that instead").note_if(may_have_it));
        }
    }
    check_skipped(chain, &annotations.get(SKIP_CONTAINERS), report);
    if chain.pod.is_labelled() && annotations.get(INJECT_PROXY).exists() {
        check_proxy(chain, &annotations, report);
    }
}

/// `read` are the annotations that the webhook reads here, besides the token's lifetime.
fn check_keys(metadata: &Field<'_>, read: &[&str], report: &mut Report) {
    let annotations = metadata.get("annotations");
    for place in [metadata.get("labels"), annotations.clone()] {
        for (key, field) in place.entries().filter(|(key, _)| is_webhook_key(key) && !KEYS.contains(key)) {
            // The key is wrong whatever its value turns out to be.
            let finding = |meant| field.key_finding(&RULE, format!("the webhook ignores `{key:.100}`"), meant);
            let meant = meant_by(key).filter(|meant| !place.get(meant).exists());
            report.extend(meant.map(|meant| finding(format!("did you mean `{meant}`?"))));
        }
    }
    for &key in read.iter().chain([&EXPIRATION]) {
        let (annotation, label) = (annotations.get(key), metadata.get("labels").get(key));
        if label.exists() && !annotation.exists() {
            report.add(label.key_finding(&RULE, "the webhook ignores this as a label", "make it an annotation"));
        } else if annotation.exists() && annotation.kind() != Type::String {
            report.add(annotation.type_mismatch(&RULE, Type::String).with_severity(Severity::Error));
        }
    }
    let lifetime = annotations.get(EXPIRATION);
    if lifetime.known().is_some_and(|text| !text.parse().is_ok_and(|seconds: u32| (3600..=86400).contains(&seconds))) {
        let finding = lifetime.finding(&RULE, "the webhook refuses the pod for this", "give 3600 to 86400 seconds");
        report.add(finding.with_severity(Severity::Error));
    }
}

fn meant_by(key: &str) -> Option<&'static str> {
    let name = key.rsplit(['/', '.']).next().unwrap_or(key);
    let meant = closest(name, KEYS.map(|known| &known[PREFIX.len()..]))?;
    KEYS.into_iter().find(|known| known[PREFIX.len()..] == *meant)
}

fn check_skipped(chain: &Chain<'_>, field: &Field<'_>, report: &mut Report) {
    let Some(list) = field.known() else { return };
    let skipped: HashSet<_> = list.split(';').map(str::trim).collect();
    if list.contains(',') {
        report.add(field.finding(&RULE, "the webhook splits this list at semicolons only", "write `first;second`"));
    } else if chain.pod.containers().all(|container| skipped.contains(container.get("name").text()))
        && chain.pod.containers().all(|container| container.get("image").exists())
    {
        report.add(field.finding(&RULE, "every container is skipped, so none gets a token", "remove one"));
    }
}

fn check_proxy(chain: &Chain<'_>, annotations: &Field<'_>, report: &mut Report) {
    let (switch, port) = (annotations.get(INJECT_PROXY), annotations.get(PROXY_PORT));
    if chain.pod.spec.get("hostNetwork").text() == "true" {
        let problem = "the webhook refuses a pod that has this annotation and `hostNetwork`";
        report.add(switch.key_finding(&RULE, problem, "remove one").with_severity(Severity::Error));
    } else if switch.text().eq_ignore_ascii_case("false") {
        report.add(switch.finding(&RULE, "the proxy is injected whatever the value", "remove the annotation"));
    }
    if port.known().is_some_and(|port| port.parse::<u16>().is_err()) {
        let finding =
            port.finding(&RULE, "this is not a port, so the pod is refused", "give a number, such as \"8000\"");
        report.add(finding.with_severity(Severity::Error));
    }
}
