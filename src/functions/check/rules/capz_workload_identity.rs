use super::prelude::*;
use crate::workload::Client;

static RULE: Rule = Rule {
    id: "capz/workload-identity",
    family: Family::Capz,
    severity: Severity::Warning,
    summary: "An identity for CAPZ does not trust both of the controllers that sign in as it.",
    help: "CAPZ leaves part of its work to the Azure Service Operator that it installs, and each uses its own \
        token. So the identity needs a federated credential for `capz-manager` and another for \
        `azureserviceoperator-default`.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: capz, namespace: azure}
 spec:
   owner: {name: capz}
   audiences: ["api://AzureADTokenExchange"]
   issuer: https://oidc.example.com/management
   subject: system:serviceaccount:capz-system:capz-manager
+---
+apiVersion: managedidentity.azure.com/v1api20230131
+kind: FederatedIdentityCredential
+metadata: {name: capz-aso, namespace: azure}
+spec:
+  owner: {name: capz}
+  audiences: ["api://AzureADTokenExchange"]
+  issuer: https://oidc.example.com/management
+  subject: system:serviceaccount:capz-system:azureserviceoperator-default
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[aso::CREDENTIAL], in_credential) },
    Check { rule: &RULE, run: Run::Objects(&[capz::IDENTITY], in_identity) },
];

const MANAGER: &str = "capz-manager";

fn in_credential(index: &Index<'_>, credential: &Object<'_>, report: &mut Report) {
    let (aso, field) = (&index.workloads.aso, credential.at("spec.subject"));
    let Some(prefix) = field.text().strip_suffix(MANAGER).filter(|prefix| prefix.ends_with(':')) else { return };
    if aso
        .owner_of(credential)
        .and_then(|id| aso.identities.get(&id))
        .is_some_and(|it| !it.may_trust(aso::OPERATOR_ACCOUNT))
    {
        let problem = "this identity trusts CAPZ, and not the Azure Service Operator that works for it";
        let fix = format!("add a federated credential for `{prefix}azureserviceoperator-default`");
        report.add(field.key_finding(&RULE, problem, fix));
    }
}

fn in_identity(index: &Index<'_>, identity: &Object<'_>, report: &mut Report) {
    let field = identity.at("spec.clientID");
    let Some((id, found)) = index.workloads.aso.identity_of(&Client::written_as(field.text())) else { return };
    let may_be_elsewhere = found.is_adopted && found.credentials.is_empty();
    // HyperShift runs a CAPZ of its own for each cluster, under another account.
    let is_hypershifts = || found.may_trust(ComponentId::NodePoolManagement.component().azure.subjects[0].account);
    if identity.at("spec.type").text() == "WorkloadIdentity"
        && !may_be_elsewhere
        && !found.may_trust(MANAGER)
        && !is_hypershifts()
    {
        let problem = format!("the identity {id} has no federated credential for CAPZ's own ServiceAccount");
        report.add(field.finding(
            &RULE,
            problem,
            "add one, usually for `system:serviceaccount:capz-system:capz-manager`",
        ));
    }
}
