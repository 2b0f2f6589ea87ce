use super::prelude::*;
use crate::azure::key_vault::vault_name_fault;
use crate::krm::Location;
use crate::workload::class::{self, CLASS};

static RULE: Rule = Rule {
    id: "csi/vault-name",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "Azure would refuse a Key Vault's name.",
    help: "A vault's name has 3 to 24 letters, digits and single hyphens, starts with a letter and ends in a letter \
        or digit. The CRDs take any string, so the fault shows only when a pod mounts it.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   parameters:
-    keyvaultName: production-managed-identities
+    keyvaultName: prod-identities
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Cluster(in_cluster) }, Check { rule: &RULE, run: Run::Objects(CLASS, in_class) }];

fn fault(name: &str, location: &Location) -> Option<Finding> {
    let problem = format!("a vault's name {}, so no vault can be called this", vault_name_fault(name.trim())?);
    Some(location.finding(&RULE, problem, "correct it").placeholder_if(names_a_value(name)))
}

fn in_cluster(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    let keys = intent.encryption.azure_kms().into_iter().flat_map(|kms| [&kms.active].into_iter().chain(&kms.backup));
    for vault in intent.credentials_vault.iter().map(|vault| &vault.name).chain(keys.map(|key| &key.vault)) {
        report.extend(vault.known().and_then(|name| fault(name, vault.location())));
    }
}

fn in_class(_: &Index<'_>, class: &Object<'_>, report: &mut Report) {
    if let Some(vault) = class::parameters(class).map(|parameters| parameters.get("keyvaultName")) {
        report.extend(vault.known().and_then(|name| fault(name, &vault.location())));
    }
}
