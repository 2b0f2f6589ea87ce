//! The audit as flat rows. The JSON and the CSV are this type, so a field keeps its name and meaning.

use serde::Serialize;

use crate::intent::Value;
use crate::inventory::Listed;
use crate::inventory::audit::{Access, Audited, Entry, Status, User};

const UNLISTED: &str = "(any that the dumps do not list)";

/// One way to sign in as an identity, or one thing that it may do. A value that does not apply is empty.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AccessRow {
    /// Several are separated by commas, and an identity that is left over has none.
    pub cluster: String,
    pub component: String,
    pub identity: String,
    #[serde(rename = "clientID")]
    pub client_id: String,
    pub kind: &'static str,
    pub issuer: String,
    pub subject: String,
    pub audience: String,
    pub role: String,
    pub scope: String,
    pub status: &'static str,
    /// The resource ID of the credential, assignment, vault or identity. Empty if it is not in the dumps.
    pub id: String,
}

/// The identity's own row, then one for each of its entries.
pub fn rows(audited: &Audited<'_>) -> Vec<AccessRow> {
    let intended = audited.users.first().map(|user| &user.intended);
    let (name, client_id) = match audited.actual {
        Some(actual) => (actual.name().into(), actual.client_id.clone()),
        None => (
            intended.map(|it| text(&it.name)).unwrap_or_default(),
            intended.and_then(|it| it.client_id.as_ref()).map(text).unwrap_or_default(),
        ),
    };
    let own = AccessRow {
        cluster: joined(&audited.users, |user| user.intent.id.to_string()),
        component: joined(&audited.users, |user| user.intended.label.clone()),
        identity: name,
        client_id,
        kind: "identity",
        status: word(audited.status),
        id: audited.actual.map(|it| it.id.to_string()).unwrap_or_default(),
        ..AccessRow::default()
    };
    let entries = audited.entries.iter().map(|entry| row(entry, &own));
    [own.clone()].into_iter().chain(entries).collect()
}

fn row(entry: &Entry<'_>, identity: &AccessRow) -> AccessRow {
    let base = |kind| AccessRow { kind, status: word(entry.status), id: String::new(), ..identity.clone() };
    match &entry.access {
        Access::Credential(it) => AccessRow {
            issuer: it.issuer.clone().unwrap_or_default(),
            subject: it.subject.clone().unwrap_or_else(|| "(an expression)".into()),
            audience: it.audiences.as_deref().unwrap_or_default().join(", "),
            id: format!("{}/federatedIdentityCredentials/{}", identity.id, it.name),
            ..base("federatedCredential")
        },
        Access::WantedCredential(it) => AccessRow {
            issuer: text(&it.issuer),
            subject: it.subject.clone(),
            audience: it.audience.clone(),
            ..base("federatedCredential")
        },
        Access::Assignment(it) => AccessRow {
            role: format!("{}{}", it.role, if it.is_conditional { " (with a condition)" } else { "" }),
            scope: it.scope.as_ref().map(ToString::to_string).unwrap_or_default(),
            id: it.id().map(|id| id.to_string()).unwrap_or_default(),
            ..base("roleAssignment")
        },
        Access::WantedAssignment(it) => AccessRow {
            role: it.role.to_string(),
            scope: it.scope.as_ref().map_or_else(Clone::clone, ToString::to_string),
            ..base("roleAssignment")
        },
        Access::Unlisted(Listed::Credentials) => AccessRow { subject: UNLISTED.into(), ..base("federatedCredential") },
        Access::Unlisted(_) => AccessRow { role: UNLISTED.into(), ..base("roleAssignment") },
        Access::Policy(vault, permissions) => AccessRow {
            role: permissions.join(", "),
            scope: vault.to_string(),
            id: vault.to_string(),
            ..base("accessPolicy")
        },
    }
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Intended => "intended",
        Status::Missing => "missing",
        Status::NotVerified => "not-verified",
        Status::Covered => "covered",
        Status::Faulty => "faulty",
        Status::Extra => "extra",
        Status::Unexplained(_) => "unexplained",
        Status::Accepted => "accepted",
        Status::Service => "service",
    }
}

fn joined(users: &[User<'_>], name: impl Fn(&User<'_>) -> String) -> String {
    Vec::from_iter(users.iter().map(name).collect::<indexmap::IndexSet<_>>()).join(", ")
}

fn text(value: &Value<impl ToString>) -> String {
    value.written().map(ToString::to_string).unwrap_or_default()
}
