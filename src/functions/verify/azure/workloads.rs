//! The identities that workloads sign in as, against the inventory.

use super::expected::{Expected, ExpectedCredential, Unknown};
use super::{Dumps, FILL_IN, compare_identities, rules};
use crate::inventory::Inventory;
use crate::inventory::compare::needs::VaultNeed;
use crate::krm::{FieldState, Finding, Severity};
use crate::workload::SignIn;
use crate::workload::account::AUDIENCE;

/// All that differs between one sign-in and the dumps, and all that could not be compared.
pub fn compare(sign_in: &SignIn, dumps: &Dumps) -> Vec<Finding> {
    if sign_in.client.id().is_none() {
        let problem = format!("the manifests do not give the client ID of {}, so it is not verified", sign_in.account);
        let finding = sign_in.location.finding(&rules::NOT_VERIFIED, problem, FILL_IN);
        return vec![Finding { field_state: FieldState::Value, ..finding }];
    }
    let found = compare_identities(&[expected(sign_in, &dumps.inventory)], &sign_in.location, dumps);
    found.into_iter().map(|discrepancy| discrepancy.finding).collect()
}

fn expected(sign_in: &SignIn, inventory: &Inventory) -> Expected {
    let account = &sign_in.account;
    let mut expected = Expected {
        described: format!("the identity of {account}"),
        client_id: sign_in.client.id().map(String::from),
        tenant: sign_in.tenant.clone(),
        is_exact: true,
        ..Expected::at(&account.to_string(), sign_in.location.clone())
    };
    match account.subject() {
        Some(subject) => expected.credentials.push(ExpectedCredential {
            name: format!("{}-{}", account.namespace, account.name).replace('.', "-"),
            issuer: None,
            audience: sign_in.audience.clone().unwrap_or_else(|| audience_in_azure(sign_in, &subject, inventory)),
            subject,
        }),
        None => expected.unknown.push(Unknown {
            severity: Severity::Warning,
            problem: "the manifests leave the account's namespace or name open, so its credential is not verified"
                .into(),
            fix: FILL_IN.into(),
        }),
    }
    if let Some((vault, secrets)) = sign_in.vault.as_ref().filter(|(_, secrets)| !secrets.is_empty()) {
        expected.vaults.push((VaultNeed::of_secrets(vault, secrets.clone()), None));
    }
    expected
}

/// Without a pod, nothing says which audience the token has. So the one that Azure expects is taken to be right.
fn audience_in_azure(sign_in: &SignIn, subject: &str, inventory: &Inventory) -> String {
    let identity = sign_in.client.id().and_then(|id| inventory.identity_by_client_id(id));
    let credentials = identity.map(|identity| inventory.credentials_of(identity)).unwrap_or_default();
    let own = credentials.iter().find(|credential| credential.subject.as_deref() == Some(subject));
    own.and_then(|credential| credential.audiences.as_ref()?.first().cloned()).unwrap_or_else(|| AUDIENCE.into())
}
