//! Refusals by Key Vault.

use super::{Advice, Case, named};
use crate::azure::key_vault::KmsKey;
use crate::azure::roles::{CRYPTO_USER, SECRETS_USER};
use crate::functions::verify::az;
use crate::inventory::compare::needs::{VaultNeed, VaultObjects};
use crate::krm::{Report, shell};

impl Case<'_> {
    fn vault_name(&self) -> Option<&str> {
        let only_one = || self.identity()?.vaults.first().map(|(need, _)| need.vault.as_str());
        self.logged.vault.as_deref().or_else(only_one)
    }

    /// What Git says that the identity does with the vault, and the GUID of that role assignment.
    fn vault_need(&self) -> Option<&(VaultNeed, Option<String>)> {
        let vault = self.vault_name()?;
        self.identity()?.vaults.iter().find(|(need, _)| need.vault.eq_ignore_ascii_case(vault))
    }

    pub(super) fn vault_assignment(&self) -> Option<Advice> {
        let (vault, refused_at) = (self.vault_name()?, self.trace.incident.scope.as_ref());
        let Some((need, name)) = self.vault_need() else { return self.vault_role_by_action() };
        let scope = refused_at.or(need.id.as_ref());
        let name = name.as_deref().filter(|_| scope == need.id.as_ref());
        let create =
            self.target().zip(scope).map(|(target, scope)| az::create_assignment(target, &need.role, scope, name));
        let expected = format!("{} on the vault `{vault}` for {}", need.role, named(self.identity()?));
        Some(Advice::new(expected, "assign it").fixed_by(create))
    }

    fn vault_role_by_action(&self) -> Option<Advice> {
        let (vault, scope) = (self.vault_name()?, self.trace.incident.scope.as_ref()?);
        let action = self.logged.action.as_ref()?;
        let has_any = |parts: &[&str]| parts.iter().any(|part| action.to_ascii_lowercase().contains(part));
        let (role, word, fix) = if has_any(&["/getsecret/", "/secrets/readmetadata/"]) {
            (SECRETS_USER.name, SECRETS_USER.id, "assign it")
        } else if has_any(&["/keys/read", "crypt/", "wrap/", "/sign/", "/verify/"]) {
            (CRYPTO_USER.name, CRYPTO_USER.id, "assign it")
        } else {
            ("a role with that data action", az::ANY_ROLE, "set ROLE to such a role, and assign it")
        };
        let create = self.target().map(|target| az::assign(target, word, &shell::quote(&scope.to_string())));
        Some(Advice::new(format!("{role} on the vault `{vault}` for {}", self.caller()), fix).fixed_by(create))
    }

    pub(super) fn vault_policy(&self) -> Option<Advice> {
        let vault = self.vault_name()?;
        let in_git = self.vault_need().map(|(need, _)| match need.objects {
            VaultObjects::Keys => ("key", vec!["decrypt", "encrypt"]),
            VaultObjects::Secrets => ("secret", vec!["get"]),
        });
        let (noun, permissions) = match (self.logged.action.as_ref().and_then(|it| it.split_once("s ")), in_git) {
            (Some((noun, refused)), Some((own, mut needed))) if noun == own => {
                needed.extend(Some(refused).filter(|it| !needed.contains(it)));
                (noun, needed)
            }
            (Some((noun, refused)), _) => (noun, vec![refused]),
            (None, in_git) => in_git?,
        };
        let permissions = shell::command(permissions);
        let set = self.logged.object_id.as_ref().map(|principal_id| {
            let set = shell::command(["az", "keyvault", "set-policy", "--name", vault, "--object-id", principal_id]);
            format!("{set} --{noun}-permissions {permissions}")
        });
        let expected =
            format!("an access policy of `{vault}` with the {noun} permissions {permissions} for {}", self.caller());
        let fix = format!("set that policy, and list any other {noun} permission that it has");
        Some(Advice::new(expected, fix).fixed_by(set))
    }

    pub(super) fn vault_network(&self) -> Option<Advice> {
        let vault = self.vault_name()?;
        let show =
            ["az", "keyvault", "show", "--name", vault, "--query", "properties.[publicNetworkAccess, networkAcls]"];
        let expected = format!("a route from the caller that the vault `{vault}` admits");
        Some(Advice::new(expected, "admit its outbound address, or use the vault's private endpoint").followed_by(show))
    }

    pub(super) fn vault_key(&self) -> Option<Advice> {
        let vault = self.vault_name()?;
        let mut keys: Vec<_> = match &self.logged.key {
            Some((name, version)) => {
                vec![KmsKey { key_vault_name: vault.into(), key_name: name.clone(), key_version: version.clone() }]
            }
            None => {
                self.intent()?.encryption.azure_kms()?.keys().filter_map(|it| it.need(&mut Report::default())).collect()
            }
        };
        keys.dedup();
        let listed: Vec<_> = keys.iter().map(KmsKey::to_string).collect();
        let expected = format!("{}, enabled", listed.join(" and "));
        if self.trace.incident.code.name() == "KeyNotFound" {
            let list = ["az", "keyvault", "key", "list-deleted", "--vault-name", vault];
            return Some(Advice::new(expected, "recover the key, or correct its name and version").followed_by(list));
        }
        let enable = |key: &KmsKey| enable("key", &key.key_vault_name, &key.key_name, &key.key_version);
        Some(Advice::new(expected, "enable it until no data is under it").fixed_by(keys.iter().map(enable)))
    }

    pub(super) fn disabled_secret(&self) -> Option<Advice> {
        let vault = self.vault_name()?;
        let fix = "store a new version, or enable this one unless it was disabled for a reason";
        let Some((name, version)) = &self.logged.secret else {
            let list =
                ["az", "keyvault", "secret", "list", "--vault-name", vault, "--query", "[?!(attributes.enabled)].name"];
            return Some(Advice::new(format!("an enabled secret in the vault `{vault}`"), fix).followed_by(list));
        };
        let expected = format!("the secret `{name}` of the vault `{vault}`, enabled");
        Some(Advice::new(expected, fix).fixed_by([enable("secret", vault, name, version)]))
    }

    pub(super) fn missing_secret(&self) -> Option<Advice> {
        let (vault, (name, _)) = (self.vault_name()?, self.logged.secret.as_ref()?);
        let list = ["az", "keyvault", "secret", "list-deleted", "--vault-name", vault];
        let expected = format!("the secret `{name}` in the vault `{vault}`");
        Some(Advice::new(expected, "create or recover it, or correct its name").followed_by(list))
    }
}

/// An empty `version` is the newest.
fn enable(noun: &str, vault: &str, name: &str, version: &str) -> String {
    let version = ["--version", version].into_iter().filter(|_| !version.is_empty());
    let which = shell::command(["--vault-name", vault, "--name", name].into_iter().chain(version));
    format!("az keyvault {noun} set-attributes {which} --enabled true")
}
