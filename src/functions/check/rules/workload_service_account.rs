use super::prelude::*;
use crate::azure::is_guid;
use crate::workload::Entry;
use crate::workload::account::Account;

static RULE: Rule = Rule {
    id: "workload/service-account",
    family: Family::Workload,
    severity: Severity::Warning,
    summary: "A pod that uses workload identity runs as a ServiceAccount that is not set up for it.",
    help: "The token is that of the pod's own ServiceAccount, which is `default` unless `serviceAccountName` says \
        otherwise, and the webhook takes the client ID from that account's annotation. An account that is not in \
        the input is reported only if its name is nearly that of one which is, or it is in another namespace.",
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
   labels: {azure.workload.identity/use: "true"}
 spec:
+  serviceAccountName: app
   containers: [{name: app, image: registry.example.com/app:1}]
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

fn check(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    let field = chain.pod.account_field();
    let mounts_class = chain.federated_classes().next().is_some();
    if !chain.pod.is_labelled() && !mounts_class || !index.unfinished.is_whole(field.object) {
        return;
    }
    let needs_annotation = !mounts_class && !may_know_client_id(chain);
    let finding = match chain.account {
        Some(account) if account.value.client_id.is_some() || account.value.has_stray_key => None,
        Some(account) if needs_annotation && account.is_applied_with(chain.pod.item()) => {
            let problem = format!("{} names no client ID, so `AZURE_CLIENT_ID` is not set", account.item.key());
            Some(
                field
                    .finding(&RULE, problem, "annotate it with `azure.workload.identity/client-id`")
                    .note_if(may_read_client_id_elsewhere(chain)),
            )
        }
        Some(_) => None,
        None if chain.workloads.accounts.may_have(chain.pod.item(), chain.pod.account_name()) => None,
        None if chain.pod.account_name() == "default" => as_default(chain, &field, needs_annotation),
        None => not_found(chain, &field),
    };
    report.extend(finding);
}

/// Whether the containers may learn their client ID from anything but the annotation.
fn may_know_client_id(chain: &Chain<'_>) -> bool {
    let names_it = |text: &str| {
        let letters = text.to_ascii_lowercase().replace(['_', '-'], "");
        letters.contains("clientid") || is_guid(text)
    };
    chain.pod.containers().any(|container| {
        let variables = container.get("env").items().flat_map(|it| [it.get("name"), it.get("value")]);
        let mut words = variables.chain(container.get("command").items()).chain(container.get("args").items());
        container.get("envFrom").exists() || words.any(|word| names_it(word.text()))
    })
}

/// A controller reads client IDs from the objects that it serves, and an application may from a mounted file.
fn may_read_client_id_elsewhere(chain: &Chain<'_>) -> bool {
    let name = &chain.pod.item().key().name;
    let has_files = |volume: Field<'_>| ["configMap", "secret", "projected"].iter().any(|it| volume.get(it).exists());
    ["controller", "operator", "manager"].iter().any(|word| name.contains(word))
        || chain.pod.spec.get("volumes").items().any(has_files)
}

fn as_default(chain: &Chain<'_>, field: &Field<'_>, needs_annotation: bool) -> Option<Finding> {
    let (workloads, own) = (chain.workloads, chain.account_name());
    if workloads.subjects.of(&own).next().is_some() {
        return None;
    }
    let is_for_azure = |account: &&Entry<'_, Account>| account.value.is_for_azure;
    let annotated = workloads.accounts.neighbours(chain.pod.item()).find(is_for_azure).map(|it| it.name.as_str());
    let problem = "this pod signs in to Azure with the token of the ServiceAccount `default`";
    Some(match annotated.or_else(|| workloads.subjects.any_in(&own.namespace)) {
        Some(meant) => field.finding(&RULE, problem, format!("did you mean `serviceAccountName: {meant}`?")),
        None => {
            let fix = "name the account that the identity trusts, unless it is that one";
            field.finding(&RULE, problem, fix).note_if(!needs_annotation || !field.is_blank())
        }
    })
}

fn not_found(chain: &Chain<'_>, field: &Field<'_>) -> Option<Finding> {
    let accounts = &chain.workloads.accounts;
    let item = chain.pod.item();
    let name = field.known()?;
    if let Some(other) = accounts.namesake(item, name).filter(|other| other.value.is_for_azure) {
        let problem = format!("the input has {}, and a pod can use only an account of its namespace", other.item.key());
        return Some(field.finding(&RULE, problem, "put them into one namespace"));
    }
    let meant = accounts.near_miss(item, name)?;
    Some(field.finding(&RULE, "the input has no such ServiceAccount", format!("did you mean `{meant}`?")))
}
