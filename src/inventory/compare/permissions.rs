//! Whether one role allows what another would.

use super::requests;
use crate::azure::roles;
use crate::inventory::{Inventory, Permission, Role, RoleDefinition};

const KEY_VAULT_ADMINISTRATOR: &str = "00482a5a-887f-4fb3-b363-3b7fe8e74483";
pub(super) const NETWORK_CONTRIBUTOR: &str = "4d97b98b-1d4f-4787-a291-c67834d212e7";
const CRYPTO_OFFICER: &str = "14b46e9e-c2b7-41b4-b07b-48a6ebf60603";
const CRYPTO_USER: &str = roles::CRYPTO_USER.id;
const SECRETS_OFFICER: &str = "b86a8fe4-44ce-4948-aee5-eccb2c155cd7";
const SECRETS_USER: &str = roles::SECRETS_USER.id;
const BLOB_OWNER: &str = "b7e6dc6d-f1e8-4753-8033-0f276bb0955b";
const CERTIFICATE_USER: &str = "db79e9a7-68ee-4b58-9aeb-b90e7c24fcba";

/// A role that is granted for its data actions. Owner and Contributor have none.
struct DataRole {
    guid: &'static str,
    /// The ones that its holder uses.
    data_actions: &'static [&'static str],
    /// The built-in roles that have them too.
    supersets: &'static [&'static str],
}

const DATA_ROLES: [DataRole; 3] = [
    DataRole {
        guid: roles::BLOB_CONTRIBUTOR.id,
        data_actions: requests::REGISTRY_DATA_ACTIONS,
        supersets: &[roles::IMAGE_REGISTRY.id, BLOB_OWNER],
    },
    DataRole {
        guid: CRYPTO_USER,
        data_actions: &[
            "Microsoft.KeyVault/vaults/keys/encrypt/action",
            "Microsoft.KeyVault/vaults/keys/decrypt/action",
        ],
        supersets: &[CRYPTO_OFFICER, KEY_VAULT_ADMINISTRATOR],
    },
    DataRole {
        guid: SECRETS_USER,
        data_actions: &["Microsoft.KeyVault/vaults/secrets/getSecret/action"],
        supersets: &[SECRETS_OFFICER, CERTIFICATE_USER, KEY_VAULT_ADMINISTRATOR],
    },
];

/// The roles of a cluster's components, all of whose actions Contributor allows too. The registry's data actions are
/// a need of their own.
const MANAGEMENT_ROLES: [&str; 7] = [
    roles::CLOUD_PROVIDER.id,
    roles::CONTRIBUTOR.id,
    roles::DISK.id,
    roles::FILE.id,
    roles::IMAGE_REGISTRY.id,
    roles::INGRESS.id,
    roles::NETWORK.id,
];

/// Built-in roles that are often given to a component in place of Contributor, and allow less.
const PARTS_OF_CONTRIBUTOR: [&str; 4] =
    [roles::CLUSTER_API.id, roles::CONTROL_PLANE.id, roles::READER.id, NETWORK_CONTRIBUTOR];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Allows {
    All,
    /// All but these actions.
    Some(Vec<String>),
    Nothing,
    /// A definition is not in the inventory.
    Unknown,
}

/// How much of what `wanted` is granted for `held` allows.
pub(super) fn allows(held: &Role, wanted: &Role, inventory: &Inventory) -> Allows {
    let data_role = DATA_ROLES.iter().find(|role| wanted.has_guid(role.guid));
    let is_management_role = MANAGEMENT_ROLES.iter().any(|guid| wanted.has_guid(guid));
    let supersets: &[&str] = match data_role {
        Some(role) => role.supersets,
        None if is_management_role => &[roles::OWNER.id, roles::CONTRIBUTOR.id],
        None => &[],
    };
    if held.is(wanted) || supersets.iter().any(|guid| held.has_guid(guid)) {
        return Allows::All;
    }
    let is_built_in = roles::ALL.iter().any(|role| held.has_guid(role.id));
    let is_broad = held.has_guid(roles::OWNER.id) || held.has_guid(roles::CONTRIBUTOR.id);
    if data_role.is_some() && held.has_known_name() || is_built_in && (is_management_role || !is_broad) {
        return Allows::Nothing;
    }
    let requested = requests::of(wanted);
    match (inventory.definition_of(held), data_role, inventory.definition_of(wanted).or(requested.as_ref())) {
        (Some(held), Some(role), _) if role.data_actions.iter().all(|action| held.allows_data(action)) => Allows::All,
        (Some(_), Some(_), _) => Allows::Nothing,
        (Some(held), None, Some(wanted)) => held.share_of(wanted),
        _ => Allows::Unknown,
    }
}

/// Whether `held` is known to allow no more than `wanted`.
pub fn is_within(held: &Role, wanted: &Role, inventory: &Inventory) -> bool {
    const ASSIGN_ROLES: &str = "Microsoft.Authorization/roleAssignments/write";
    if held.is(wanted)
        || wanted.has_guid(roles::CONTRIBUTOR.id) && PARTS_OF_CONTRIBUTOR.iter().any(|it| held.has_guid(it))
    {
        return true;
    }
    let (Some(held), Some(wanted)) = (inventory.definition_of(held), inventory.definition_of(wanted)) else {
        return false;
    };
    // A `*` of `held` reaches what `wanted` leaves out, though `wanted` matches it as text.
    let left_out = wanted.permissions.iter().flat_map(|it| &it.not_actions).map(String::as_str);
    wanted.share_of(held) == Allows::All && !left_out.chain([ASSIGN_ROLES]).any(|action| held.allows(action))
}

impl RoleDefinition {
    pub(super) fn allows(&self, action: &str) -> bool {
        self.permissions.iter().any(|it| any_matches(&it.actions, action) && !any_matches(&it.not_actions, action))
    }

    fn allows_data(&self, action: &str) -> bool {
        let allows =
            |it: &Permission| any_matches(&it.data_actions, action) && !any_matches(&it.not_data_actions, action);
        self.permissions.iter().any(allows)
    }

    fn share_of(&self, wanted: &Self) -> Allows {
        let actions = wanted.permissions.iter().flat_map(|it| &it.actions).map(|it| (it, self.allows(it)));
        let data = wanted.permissions.iter().flat_map(|it| &it.data_actions).map(|it| (it, self.allows_data(it)));
        let (allowed, lacking): (Vec<_>, Vec<_>) = actions.chain(data).partition(|(_, is_allowed)| *is_allowed);
        // No narrower role has all of Contributor's `*`, yet it may have all that the component calls.
        let wants_everything = lacking.iter().any(|(action, _)| *action == "*");
        if allowed.is_empty() && lacking.is_empty() {
            Allows::Unknown
        } else if lacking.is_empty() {
            Allows::All
        } else if allowed.is_empty() && !wants_everything {
            Allows::Nothing
        } else {
            Allows::Some(lacking.into_iter().map(|(action, _)| action.clone()).collect())
        }
    }
}

pub(super) fn any_matches(patterns: &[impl AsRef<str>], action: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern.as_ref(), action))
}

/// In any letter case, as Azure compares actions, names and IDs.
pub fn matches(pattern: &str, text: &str) -> bool {
    matches_exactly(&pattern.to_lowercase(), &text.to_lowercase())
}

/// `*` stands for any text, slashes included.
pub fn matches_exactly(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
    let after_each = |text| middle.split('*').try_fold(text, |text: &str, part| Some(text.split_once(part)?.1));
    between.and_then(after_each).is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text() {
        for pattern in ["*", "net/*", "*/read", "net/*/read", "n*/zones/*d", "net/zones/read"] {
            assert!(matches(pattern, "net/zones/read"), "{pattern}");
        }
        for pattern in ["net", "*/write", "net/zones/*zones/read", "*/a/*"] {
            assert!(!matches(pattern, "net/zones/read"), "{pattern}");
        }
    }
}
