//! What one error says of the caller and the call. Only these values are kept of a log, so no secret in it is.

use crate::azure::error_codes::{ENTRA_PREFIX, ErrorCode, Refusal};
use crate::azure::{ArmId, ResourceId, is_guid};

/// Azure's own limit for an issuer, subject or audience.
const MAX_VALUE_CHARS: usize = 600;
const MAX_LISTED: usize = 20;
const POLICY_ASSIGNMENT: &str = "Microsoft.Authorization/policyAssignments";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    pub issuer: Option<String>,
    pub subject: Option<String>,
    pub audience: Option<String>,
    /// In lower case. Resource Manager often gives the object ID here too.
    pub client_id: Option<String>,
    pub object_id: Option<String>,
    pub tenant: Option<String>,
    /// The action that was refused, and where.
    pub action: Option<String>,
    pub scopes: Vec<String>,
    pub vault: Option<String>,
    /// The name and version of the key in the request's URL.
    pub key: Option<(String, String)>,
    /// Likewise of a secret. The version may be empty.
    pub secret: Option<(String, String)>,
    /// The storage account, and its service such as `blob`.
    pub storage: Option<(String, String)>,
    /// The ID of a policy assignment.
    pub policy: Option<String>,
    /// The ARO HCP service names an identity by its resource ID.
    pub identity: Option<ArmId>,
    pub more_identities: Vec<ArmId>,
    pub missing_actions: Vec<String>,
    /// A deny assignment is the cause.
    pub is_denied: bool,
    /// The service's own identity lacks the actions.
    pub is_of_service: bool,
    /// It lacks them on the identities of this plane.
    pub plane: Option<Plane>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    Control,
    Data,
}

impl Facts {
    /// As in " (subject `a`, audience `b`)", or empty.
    pub(super) fn described(&self) -> String {
        let first = |pair: &Option<(String, String)>| pair.as_ref().map(|(name, _)| name.clone());
        let (secret, storage) = (first(&self.secret), first(&self.storage));
        let identity = self.identity.as_ref().and_then(ArmId::name).map(String::from);
        let values = [
            ("identity", &identity),
            ("issuer", &self.issuer),
            ("subject", &self.subject),
            ("audience", &self.audience),
            ("client", &self.client_id),
            ("object ID", &self.object_id),
            ("tenant", &self.tenant),
            ("vault", &self.vault),
            ("secret", &secret),
            ("storage account", &storage),
            ("policy assignment", &self.policy),
            ("action", &self.action),
        ];
        let values = values.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let values = values.chain(self.missing_actions.iter().map(|action| ("action", action)));
        let values = values.chain(self.scopes.iter().map(|scope| ("scope", scope)));
        let listed: Vec<_> = values.map(|(name, value)| format!("{name} `{value}`")).collect();
        if listed.is_empty() { String::new() } else { format!(" ({})", listed.join(", ")) }
    }

    /// Reads the text `before` a marker of `code`, and the text from that marker on. Neither holds another marker.
    pub(super) fn read(code: &ErrorCode, before: &str, after: &str) -> Self {
        use Refusal::*;
        match code.refusal {
            _ if code.code.starts_with(ENTRA_PREFIX) => Self::of_entra(after),
            Role => Self::of_resource_manager(before, after),
            UnknownPrincipal => Self { object_id: principal(before, after), ..Self::default() },
            Policy => Self { policy: policy_assignment(after), ..Self::default() },
            VaultRole | VaultPolicy | VaultNetwork => Self::of_key_vault(before, after),
            VaultKey => {
                let key = object_in_url(before, "/keys/").filter(|(_, version)| !version.is_empty());
                Self { key, ..Self::of_key_vault(before, after) }
            }
            DisabledSecret | MissingSecret => {
                Self { secret: secret(before, after), ..Self::of_key_vault(before, after) }
            }
            StorageRole | StorageNetwork | StorageKey | StorageAnonymous => {
                Self { storage: storage_in_url(before), ..Self::default() }
            }
            InFlight => Self::of_in_flight_check(after),
            RequiredPermissions if after.starts_with("decisions") => Self::of_access_decisions(before, after),
            MissingIdentities => {
                let mut ids = list_after(after, "not found:").into_iter().filter_map(|id| identity_id(&id));
                Self { identity: ids.next(), more_identities: ids.collect(), ..Self::default() }
            }
            _ => Self::default(),
        }
    }

    fn of_in_flight_check(text: &str) -> Self {
        let summary = text.split("not allowed:").next().unwrap_or_default();
        let summary = &summary[..summary.floor_char_boundary(MAX_VALUE_CHARS)];
        let planes = [("data plane identities", Plane::Data), ("control plane identities", Plane::Control)];
        let is_of_service =
            ["managed-service-identity", "service managed identity"].iter().any(|it| summary.contains(it));
        Self {
            missing_actions: list_after(text, "not allowed:"),
            plane: planes.into_iter().find(|(words, _)| is_of_service && summary.contains(words)).map(|(_, it)| it),
            is_of_service,
            ..Self::default()
        }
    }

    /// One entry of a JSON list: its resource and identity stand before the marker, and its decisions after it.
    fn of_access_decisions(before: &str, after: &str) -> Self {
        let entry = before.rsplit('{').next().unwrap_or_default();
        let decisions = after.split(']').next().unwrap_or_default();
        let string = |text: &str| value(text.trim_start_matches(['"', ':', ' ']));
        let of_entry = |key| string(entry.split_once(key)?.1);
        Self {
            identity: of_entry("\"identity\"").as_deref().and_then(identity_id),
            scopes: Vec::from_iter(of_entry("\"resource\"")),
            missing_actions: decisions.split("\"actionId\"").skip(1).filter_map(string).take(MAX_LISTED).collect(),
            is_denied: decisions.contains("\"Denied\""),
            ..Self::default()
        }
    }

    fn of_entra(text: &str) -> Self {
        // Entra ID ends each message with these, and the rest of the window belongs to other lines.
        let text = text.split("Trace ID").next().unwrap_or_default();
        let client_labels =
            ["with identifier '", "to app '", "for app '", "for App ID '", "application id '", "client '"];
        Self {
            issuer: first(text, &["assertion issuer '", "Assertion Issuer: '", "metadata of identity provider "]),
            subject: first(text, &["assertion subject '", "Assertion Subject: '"]),
            audience: first(text, &["assertion audience '", "Assertion Audience: '"]),
            client_id: guid(first(text, &client_labels)),
            tenant: guid(first(text, &["in the directory '", "Tenant '"])),
            ..Self::default()
        }
    }

    fn of_resource_manager(before: &str, after: &str) -> Self {
        // A marker is either the bare code or the middle of the message, which names the caller before it.
        if !after.starts_with(char::is_lowercase) {
            return Self::default();
        }
        let caller = before.rfind("The client").map_or("", |start| &before[start..]);
        let scopes = after.split_once("linked scope(s) '").map(|(_, list)| list.trim_start_matches('\''));
        let scopes = match scopes.and_then(|list| list.split('\'').next()) {
            Some(list) => list.split(',').filter_map(value).collect(),
            None => Vec::from_iter(first(after, &["over scope '"])),
        };
        Self {
            client_id: guid(first(caller, &["client '"])),
            object_id: guid(first(caller, &["object id '"])),
            action: first(after, &["perform action '", "perform action(s) '"]),
            scopes,
            ..Self::default()
        }
    }

    fn of_key_vault(before: &str, after: &str) -> Self {
        let resource = first(after, &["Resource: '"]);
        let in_resource = || ArmId::parse(resource.as_deref()?)?.enclosing(ResourceId::VAULT)?.name().and_then(value);
        let in_url = || {
            let (start, _) = before.rsplit_once(".vault.")?;
            value(start.rsplit_once("https://")?.1)
        };
        let vault = first(after, &["Vault: ", "on key vault '"]).or_else(in_resource).or_else(in_url);
        let permission = ["keys", "secrets", "certificates"]
            .iter()
            .find_map(|kind| Some(format!("{kind} {}", first(after, &[&format!("does not have {kind} ")])?)));
        Self {
            client_id: guid(first(after, &["appid="])),
            object_id: guid(first(after, &["oid="])),
            action: first(after, &["Action: '"]).or(permission),
            scopes: Vec::from_iter(resource),
            vault: vault.map(|name| name.to_ascii_lowercase()),
            ..Self::default()
        }
    }
}

/// The name and version after `collection`, in the last URL of a vault.
fn object_in_url(text: &str, collection: &str) -> Option<(String, String)> {
    let (_, url) = text.rsplit_once(".vault.")?;
    let path = value(url)?;
    let mut segments = path.split_once(collection)?.1.split('/').map(String::from);
    Some((segments.next().filter(|name| !name.is_empty())?, segments.next().unwrap_or_default()))
}

/// The CSI provider and a 404 name the secret without a URL.
fn secret(before: &str, after: &str) -> Option<(String, String)> {
    let by_provider = || value(before.rsplit_once("objectName:")?.1);
    let name = || first(after, &["(name/id) "]).or_else(by_provider);
    object_in_url(before, "/secrets/").or_else(|| Some((name()?, String::new())))
}

fn storage_in_url(text: &str) -> Option<(String, String)> {
    let mut hosts = text.rsplit("https://").filter_map(value);
    hosts.find_map(|url| {
        let (account, service) = url.split_once(".core.")?.0.split_once('.')?;
        (!service.contains('/')).then(|| (account.into(), service.into()))
    })
}

/// Resource Manager prints it without hyphens. A marker is either the code before it or the advice after it.
fn principal(before: &str, after: &str) -> Option<String> {
    const LABEL: &str = "Principal ";
    let (_, text) = if after.starts_with("Check") { before.rsplit_once(LABEL) } else { after.split_once(LABEL) }?;
    Some(uuid::Uuid::try_parse(&value(text)?).ok()?.to_string())
}

fn policy_assignment(text: &str) -> Option<String> {
    let is_assignment = |id: &String| ArmId::parse(id).is_some_and(|id| id.is_of_type(POLICY_ASSIGNMENT));
    text.split(['"', '\'', ' ']).filter_map(value).find(is_assignment)
}

fn identity_id(text: &str) -> Option<ArmId> {
    ArmId::parse(text).filter(|id| id.is_of_type(ResourceId::IDENTITY))
}

/// The actions or IDs that follow `label`, with commas between them.
fn list_after(text: &str, label: &str) -> Vec<String> {
    let mut rest = text.split_once(label).map_or("", |(_, rest)| rest);
    let mut list = Vec::new();
    while let Some(entry) = value(rest).filter(|entry| entry.contains('/') && list.len() < MAX_LISTED) {
        rest = rest.split_once(&entry).and_then(|(_, rest)| rest.strip_prefix(',')).unwrap_or_default();
        list.push(entry);
    }
    list
}

/// The value after the first of `labels` that `text` has.
fn first(text: &str, labels: &[&str]) -> Option<String> {
    labels.iter().find_map(|label| value(text.split_once(label)?.1))
}

/// The ID, name or URL with which `text` starts. YAML doubles the quote before it.
fn value(text: &str) -> Option<String> {
    let is_part = |c: &char| c.is_alphanumeric() || "-_.:/()".contains(*c);
    let value: String =
        text.trim_start_matches(['\'', ' ']).chars().take_while(is_part).take(MAX_VALUE_CHARS).collect();
    Some(value.trim_end_matches('.').to_owned()).filter(|value| !value.is_empty())
}

fn guid(value: Option<String>) -> Option<String> {
    value.filter(|value| is_guid(value)).map(|value| value.to_ascii_lowercase())
}
