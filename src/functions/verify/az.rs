//! The commands that fix what Azure lacks: those of az, and of this program.

use crate::azure::ArmId;
use crate::intent::ClusterId;
use crate::inventory::compare::trust::Token;
use crate::inventory::{Identity, Role};
use crate::krm::shell::{command, quote};

/// The paths and flags that name the manifests, for a command of this program to repeat.
#[derive(Clone, Default)]
pub struct Manifests {
    pub words: Vec<String>,
}

impl Manifests {
    pub fn command(&self, name: &str, cluster: Option<&ClusterId>, flags: &[&str]) -> String {
        let cluster = cluster.map(ClusterId::to_string);
        let filter = cluster.iter().flat_map(|cluster| ["--cluster", cluster]);
        let input = self.words.iter().map(String::as_str);
        command(["hcp-identity", name].into_iter().chain(input).chain(filter).chain(flags.iter().copied()))
    }
}

/// The identity that a command is about.
#[derive(Clone, Copy)]
pub enum IdentityRef<'a> {
    Known(&'a Identity),
    /// Without a dump, the command looks the identity up itself: in az's current subscription, if there is no other.
    Found {
        lookup: Lookup<'a>,
        subscription: Option<&'a str>,
    },
    Named {
        name: &'a str,
        group: &'a ArmId,
    },
}

#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    ClientId(&'a str),
    PrincipalId(&'a str),
}

/// The shell word for a role that the user has to choose.
pub const ANY_ROLE: &str = "\"${ROLE:?}\"";

impl IdentityRef<'_> {
    fn flags(self) -> String {
        match self {
            Self::Known(identity) => IdentityRef::Named { name: identity.name(), group: &identity.id }.flags(),
            Self::Named { name, group } => format!("--identity-name {} {}", quote(name), place(group)),
            Self::Found { lookup, subscription } => format!(
                "--identity-name {} --resource-group {}{}",
                look_up(lookup, subscription, "name"),
                look_up(lookup, subscription, "resourceGroup"),
                subscription_flag(subscription)
            ),
        }
    }

    fn principal_id(self) -> String {
        match self {
            Self::Known(Identity { principal_id: Some(id), .. }) => quote(id),
            Self::Known(it) => look_up(Lookup::ClientId(&it.client_id), it.id.subscription(), "principalId"),
            Self::Found { lookup: Lookup::PrincipalId(id), .. } => quote(id),
            Self::Found { lookup, subscription } => look_up(lookup, subscription, "principalId"),
            Self::Named { name, group } => {
                format!(
                    "\"$(az identity show --name {} {} --query principalId --output tsv)\"",
                    quote(name),
                    place(group)
                )
            }
        }
    }
}

/// One shell word that becomes a property of the identity.
fn look_up(lookup: Lookup<'_>, subscription: Option<&str>, property: &str) -> String {
    let (key, id) = match lookup {
        Lookup::ClientId(id) => ("clientId", id),
        Lookup::PrincipalId(id) => ("principalId", id),
    };
    let id: String = id.to_lowercase().chars().filter(|&c| c.is_ascii_hexdigit() || c == '-').collect();
    let query = quote(&format!("[?{key}=='{id}'].{property}"));
    format!("\"$(az identity list{} --query {query} --output tsv)\"", subscription_flag(subscription))
}

fn place(id: &ArmId) -> String {
    let group = id.group().unwrap_or_default();
    // As a word of its own, az would take such a name for a flag.
    let separator = if group.starts_with('-') { '=' } else { ' ' };
    format!("--resource-group{separator}{}{}", quote(group), in_subscription(id))
}

fn in_subscription(id: &ArmId) -> String {
    subscription_flag(id.subscription())
}

fn subscription_flag(subscription: Option<&str>) -> String {
    subscription.map(|subscription| format!(" --subscription {}", quote(subscription))).unwrap_or_default()
}

pub fn create_identity(name: &str, group: &ArmId, region: Option<&str>) -> String {
    let region = region.map(|region| format!(" --location {}", quote(region))).unwrap_or_default();
    format!("az identity create --name {} {}{region}", quote(name), place(group))
}

pub fn create_credential(identity: IdentityRef<'_>, name: &str, token: Token<'_>) -> String {
    credential("create", identity, name, token)
}

pub fn update_credential(identity: IdentityRef<'_>, name: &str, token: Token<'_>) -> String {
    credential("update", identity, name, token)
}

fn credential(verb: &str, identity: IdentityRef<'_>, name: &str, token: Token<'_>) -> String {
    let issuer = token.issuer.map_or("\"${ISSUER:?}\"".into(), quote);
    let claims = command(["--subject", token.subject, "--audiences", token.audience]);
    format!(
        "az identity federated-credential {verb} --name {} {} --issuer {issuer} {claims}",
        quote(name),
        identity.flags()
    )
}

/// `name` is the GUID that `iam` gives the assignment, so that a later run of it finds the assignment made.
pub fn create_assignment(identity: IdentityRef<'_>, role: &Role, scope: &ArmId, name: Option<&str>) -> String {
    let role = role.guid.as_deref().or(role.name.as_deref()).unwrap_or_default();
    let name = name.map(|name| format!(" --name {}", quote(name))).unwrap_or_default();
    assign(identity, &quote(role), &quote(&scope.to_string())) + &name + &in_subscription(scope)
}

/// `role` and `scope` are shell words.
pub fn assign(identity: IdentityRef<'_>, role: &str, scope: &str) -> String {
    let assignee =
        format!("--assignee-object-id {} --assignee-principal-type ServicePrincipal", identity.principal_id());
    format!("az role assignment create {assignee} --role {role} --scope {scope}")
}

pub fn delete_assignment(id: &ArmId) -> String {
    command(["az", "role", "assignment", "delete", "--ids", &id.to_string()]) + &in_subscription(id)
}

pub fn delete_credential(identity: &Identity, name: &str) -> String {
    format!(
        "az identity federated-credential delete --name {} {} --yes",
        quote(name),
        IdentityRef::Known(identity).flags()
    )
}

pub fn delete_identity(identity: &Identity) -> String {
    format!("az identity delete --name {} {}", quote(identity.name()), place(&identity.id))
}

pub fn delete_policy(identity: &Identity, vault: &ArmId) -> String {
    let (name, principal_id) = (quote(vault.name().unwrap_or_default()), IdentityRef::Known(identity).principal_id());
    format!("az keyvault delete-policy --name {name} {} --object-id {principal_id}", place(vault))
}

/// `flag` is such as `--key-permissions`. The command replaces that list, so `permissions` has to be all of it.
pub fn set_policy(identity: IdentityRef<'_>, vault: &ArmId, flag: &str, permissions: &[String]) -> String {
    format!(
        "az keyvault set-policy --name {} {} --object-id {} {flag} {}",
        quote(vault.name().unwrap_or_default()),
        place(vault),
        identity.principal_id(),
        command(permissions)
    )
}
