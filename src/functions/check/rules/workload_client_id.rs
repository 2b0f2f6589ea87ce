use super::prelude::*;
use crate::functions::check::guids;
use crate::workload::account::{CLIENT_ID, TENANT_ID};
use crate::workload::aso::Store;
use crate::workload::{Client, TokenSource};

static RULE: Rule = Rule {
    id: "workload/client-id",
    family: Family::Workload,
    severity: Severity::Error,
    summary: "What a workload gives as its client ID is something else.",
    help: "An identity has a name, a resource ID, a principal ID, a tenant ID and a client ID, and only the last \
        signs in (AADSTS700016). It is a warning when a pod's SecretProviderClass and its ServiceAccount name two \
        identities, and nothing in the input shows that both trust the account.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: ServiceAccount
 metadata:
   name: app
   namespace: apps
   annotations:
-    azure.workload.identity/client-id: app-identity
+    azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[Kind::SERVICE_ACCOUNT], in_account) },
    Check { rule: &RULE, run: Run::Chain(in_variables) },
    Check { rule: &RULE, run: Run::Chain(in_classes) },
];

fn in_account(index: &Index<'_>, account: &Object<'_>, report: &mut Report) {
    let [client, tenant] = [CLIENT_ID, TENANT_ID].map(|key| account.at("metadata.annotations").get(key));
    report.extend(guids::client_id_fault(index, &client, tenant.text(), &RULE));
    report.extend(guids::tenant_id_fault(&tenant, &RULE));
}

fn in_variables(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    let aso = &index.workloads.aso;
    let tenant =
        LazyCell::new(|| chain.pod.variables("AZURE_TENANT_ID").next().map_or("", |it| it.get("value").text()));
    for variable in chain.pod.client_id_variables() {
        let (value, from) = (variable.get("value"), variable.at("valueFrom.configMapKeyRef"));
        let namespace = &chain.pod.item().key().namespace;
        match aso.export_read_by(&variable) {
            Some(export) if !["clientId", ""].contains(&export.value) => {
                let problem = format!("this reads the {} of {}", export.value, export.identity.qualified_name());
                report.add(variable.get("valueFrom").finding(&RULE, problem, "name the key that holds its clientId"));
            }
            None if !aso.exports_to(Store::ConfigMap, namespace, from.get("name").text()).is_empty() => {
                let problem = "the identity that writes this ConfigMap exports no such key";
                report.add(from.get("key").finding(&RULE, problem, "name the key that holds its clientId"));
            }
            None if chain.token.is_some() && value.as_str() == Some("") && is_annotated(chain) => {
                let problem = "the webhook leaves a variable alone once it is set, so the client ID stays empty";
                report.add(value.finding(&RULE, problem, "remove the variable").with_severity(Severity::Warning));
            }
            None if chain.token.is_some() => {
                report.extend(guids::client_id_fault(index, &value, *tenant, &RULE));
            }
            _ => {}
        }
    }
}

fn is_annotated(chain: &Chain<'_>) -> bool {
    matches!(chain.token, Some(TokenSource::Webhook)) && chain.account.is_some_and(|it| it.value.client_id.is_some())
}

fn in_classes(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    let Some(account) = chain.account.filter(|account| account.is_applied_with(chain.pod.item())) else { return };
    let Some(Client::Id(own)) = account.value.client_id.as_ref().map(|(id, _)| Client::written_as(id)) else { return };
    for class in chain.federated_classes().filter(|class| class.is_applied_with(chain.pod.item())) {
        let Some((id, location)) = &class.value.client_id else { continue };
        let client = Client::written_as(id);
        // The credentials of an identity in the input settle the matter, and another rule reads those.
        if matches!(&client, Client::Id(id) if *id != own) && index.workloads.aso.identity_of(&client).is_none() {
            let problem = format!(
                "a pod mounts this SecretProviderClass as {}, which names the identity {own}",
                account.item.key()
            );
            let fix = "use one client ID in both, unless both identities trust that account";
            report.add(location.finding(&RULE, problem, fix).with_severity(Severity::Warning));
        }
    }
}
