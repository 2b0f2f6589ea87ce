use super::prelude::*;
use crate::krm::names::closest;
use crate::workload::class::CLASS;

static RULE: Rule = Rule {
    id: "csi/provider",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "A SecretProviderClass has Key Vault's parameters, and does not name the provider `azure`.",
    help: "The CRD does not require `spec.provider`, and the driver fails every mount without it. It looks the \
        provider up by its exact name. A SecretProviderClass without one is a warning, as it could be a patch.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
-  provider: Azure
+  provider: azure
   parameters:
     keyvaultName: app-vault
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(CLASS, check) }];

fn check(index: &Index<'_>, class: &Object<'_>, report: &mut Report) {
    let (provider, parameters) = (class.at("spec.provider"), class.at("spec.parameters"));
    let has = |key| parameters.get(key).exists();
    if provider.is_blank() {
        if has("keyvaultName") && has("objects") && !index.unfinished.may_be_patch(class) {
            let problem = "this SecretProviderClass names no provider, so no pod can mount it";
            let finding = class.at("spec").finding(&RULE, problem, "add `provider: azure` directly below `spec`");
            report.add(finding.warning_if(!has("provider")));
        }
    } else if provider.text() != "azure" {
        let is_misspelt = closest(provider.text(), ["azure"]).is_some();
        if is_misspelt || has("keyvaultName") {
            let problem = "the Key Vault provider is called `azure`, and the driver finds it by no other name";
            report.add(provider.finding(&RULE, problem, "write that").warning_if(!is_misspelt));
        }
    }
}
