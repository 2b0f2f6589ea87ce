use super::prelude::*;
use crate::azure::{ArmId, ResourceId, roles};
use crate::inventory::{Role, read};
use crate::workload::Client;
use crate::workload::aso::azure_name;

static RULE: Rule = Rule {
    id: "roles/vault-access",
    family: Family::Roles,
    severity: Severity::Warning,
    summary: "The identity that a SecretProviderClass reads a vault with has roles on that vault, and none that reads \
        secrets.",
    help: "Owner, Contributor, Reader and their Key Vault namesakes manage or list a vault, and give no access to \
        what it holds. The mount then fails with `Forbidden`, unless the vault uses access policies and has one \
        for the identity.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: app, namespace: azure}
 status: {clientId: c11e0000-0000-4000-8000-000000000001, principalId: 9a1c0000-0000-4000-8000-000000000001}
 ---
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   parameters: {keyvaultName: app-vault, clientID: c11e0000-0000-4000-8000-000000000001}
 ---
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod/providers/Microsoft.KeyVault/vaults/app-vault}
   principalId: 9a1c0000-0000-4000-8000-000000000001
-  roleDefinitionReference: {wellKnownName: Key Vault Reader}
+  roleDefinitionReference: {wellKnownName: Key Vault Secrets User}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

const VAULT: Kind = Kind::new("keyvault.azure.com/v1api20230701", "Vault");

fn check(index: &Index<'_>, report: &mut Report) {
    let aso = &index.workloads.aso;
    let mut read_by: BTreeMap<&String, HashSet<String>> = BTreeMap::new();
    for class in index.workloads.classes.iter().map(|entry| &entry.value) {
        let client = class.client_id.as_ref().map(|(id, _)| Client::written_as(id));
        if let Some(((id, _), vault)) = client.and_then(|client| aso.identity_of(&client)).zip(class.vault.as_ref()) {
            read_by.entry(id).or_default().insert(vault.to_lowercase());
        }
    }
    for (id, vaults) in read_by {
        let assignments = aso.identities[id].open_assignments();
        let granted: Vec<_> =
            assignments.iter().map(|it| (it, vault_of(index, it), read::aso::assignment(it, None).role)).collect();
        // A role that may read secrets settles its own vault. At any other scope it may reach every vault.
        let served: HashSet<_> =
            granted.iter().filter(|(.., role)| !only_manages(role)).map(|(_, vault, _)| vault).collect();
        for (assignment, vault, role) in granted.iter().filter(|_| !served.contains(&None)) {
            if vault.as_ref().is_some_and(|name| vaults.contains(name)) && !served.contains(vault) {
                let problem =
                    format!("a SecretProviderClass reads this vault as {id}, and the role {role} reads no secrets");
                let fix = format!("grant {}", roles::SECRETS_USER.name);
                report.add(assignment.at("spec.roleDefinitionReference").finding(&RULE, problem, fix));
            }
        }
    }
}

fn only_manages(role: &Role) -> bool {
    const NAMES: [&str; 5] = ["Owner", "Contributor", "Reader", "Key Vault Contributor", "Key Vault Reader"];
    role.name.as_deref().is_some_and(|name| NAMES.contains(&name))
}

/// The name, in lower case, of the vault that the assignment's scope is or lies in.
fn vault_of(index: &Index<'_>, assignment: &Object<'_>) -> Option<String> {
    let owner = assignment.at("spec.owner");
    if let Some(id) = owner.get("armId").known() {
        return ArmId::parse(id)?.enclosing(ResourceId::VAULT)?.name().map(str::to_lowercase);
    }
    let name = owner.get("name").known().filter(|_| owner.get("kind").text() == VAULT.name)?;
    let vault = index.open_copies(&VAULT.key(&assignment.key().namespace, name)).next();
    Some(vault.as_ref().map_or(name, |vault| azure_name(vault).text()).to_lowercase())
}
