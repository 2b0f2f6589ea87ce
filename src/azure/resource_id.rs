//! Azure Resource Manager's IDs. Nothing else splits one.

use std::fmt;
use std::hash::{Hash, Hasher};

/// Any ID: the root, a management group, a subscription, a resource group, a resource or a role definition.
///
/// Two IDs are equal as in Azure: in any letter case, and whatever slashes are doubled or trail.
#[derive(Clone, Debug)]
pub struct ArmId {
    /// Such as `("resourceGroups", "prod")` and `("providers", "Microsoft.KeyVault")`, as they were written.
    pairs: Vec<(String, String)>,
}

impl ArmId {
    pub fn parse(text: &str) -> Option<Self> {
        if text.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return None;
        }
        let mut segments = text.strip_prefix('/')?.split('/').filter(|segment| !segment.is_empty());
        let mut pairs = Vec::new();
        while let Some(key) = segments.next() {
            pairs.push((key.to_owned(), segments.next()?.to_owned()));
        }
        Some(Self { pairs })
    }

    /// Like [`Self::parse`], but only an ID in a subscription or of a provider, and no other path.
    pub fn parse_rooted(text: &str) -> Option<Self> {
        Self::parse(text).filter(|id| id.subscription().or(id.value_at(0, "providers")).is_some())
    }

    pub fn of_group(subscription: &str, group: &str) -> Self {
        Self { pairs: Vec::new() }.child("subscriptions", subscription).child("resourceGroups", group)
    }

    /// This ID with two more segments.
    pub fn child(&self, key: &str, name: &str) -> Self {
        Self { pairs: self.pairs.iter().cloned().chain([(key.into(), name.into())]).collect() }
    }

    /// This ID in another subscription.
    pub fn in_subscription(&self, subscription: &str) -> Self {
        let mut moved = self.clone();
        if self.subscription().is_some() {
            moved.pairs[0].1 = subscription.into();
        }
        moved
    }

    pub fn subscription(&self) -> Option<&str> {
        self.value_at(0, "subscriptions")
    }

    pub fn group(&self) -> Option<&str> {
        self.subscription().and(self.value_at(1, "resourceGroups"))
    }

    /// The last segment. The root has none.
    pub fn name(&self) -> Option<&str> {
        self.pairs.last().map(|(_, name)| name.as_str())
    }

    /// Whether this names a resource of a type such as [`ResourceId::SUBNET`], at whatever scope.
    pub fn is_of_type(&self, resource_type: &str) -> bool {
        self.resource_type().is_some_and(|own| own.eq_ignore_ascii_case(resource_type))
    }

    pub fn resource_type(&self) -> Option<String> {
        let provider = self.pairs.iter().rposition(|(key, _)| key.eq_ignore_ascii_case("providers"))?;
        let mut own_type = self.pairs[provider].1.clone();
        for (key, _) in &self.pairs[provider + 1..] {
            own_type = format!("{own_type}/{key}");
        }
        Some(own_type)
    }

    /// This ID and each one above it, up to the root.
    pub fn ancestors(&self) -> impl DoubleEndedIterator<Item = Self> {
        // No type nests deeper, and the bound keeps the work linear for any input.
        const MAX_PAIRS: usize = 16;
        (0..=self.pairs.len().min(MAX_PAIRS)).rev().map(|length| self.prefix(length))
    }

    /// The resource of this type that this is or lies in, such as a subnet's VNet or a key's vault.
    pub fn enclosing(&self, resource_type: &str) -> Option<Self> {
        self.ancestors().rfind(|ancestor| ancestor.is_of_type(resource_type))
    }

    pub fn subscription_scope(&self) -> Option<Self> {
        self.subscription().map(|_| self.prefix(1))
    }

    pub fn group_scope(&self) -> Option<Self> {
        self.group().map(|_| self.prefix(2))
    }

    /// What follows the first `/providers/`: a resource as a template names it within its group or subscription.
    pub fn below_provider(&self) -> Option<String> {
        let provider = self.pairs.iter().position(|(key, _)| key.eq_ignore_ascii_case("providers"))?;
        let rest = self.pairs[provider + 1..].iter().map(|(key, value)| format!("/{key}/{value}"));
        Some(self.pairs[provider].1.clone() + &rest.collect::<String>())
    }

    /// Whether `other` is this or lies below it, so that a role assignment here reaches it.
    /// An ID does not tell what a management group holds: see [`Self::is_management_group`].
    pub fn contains(&self, other: &Self) -> bool {
        self.pairs.len() <= other.pairs.len() && self.folded().zip(other.folded()).all(|(own, theirs)| own == theirs)
    }

    pub fn is_management_group(&self) -> bool {
        self.is_of_type("Microsoft.Management/managementGroups")
    }

    fn prefix(&self, length: usize) -> Self {
        Self { pairs: self.pairs[..length].to_vec() }
    }

    fn value_at(&self, index: usize, wanted: &str) -> Option<&str> {
        let (key, value) = self.pairs.get(index)?;
        key.eq_ignore_ascii_case(wanted).then_some(value)
    }

    fn folded(&self) -> impl Iterator<Item = (String, String)> {
        self.pairs.iter().map(|(key, value)| (key.to_lowercase(), value.to_lowercase()))
    }
}

impl PartialEq for ArmId {
    fn eq(&self, other: &Self) -> bool {
        self.folded().eq(other.folded())
    }
}

impl Eq for ArmId {}

impl Hash for ArmId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded().for_each(|pair| pair.hash(state));
    }
}

impl fmt::Display for ArmId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.pairs.is_empty() {
            return f.write_str("/");
        }
        self.pairs.iter().try_for_each(|(key, value)| write!(f, "/{key}/{value}"))
    }
}

/// The ID of a resource of a known type in a resource group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceId {
    pub subscription: String,
    pub group: String,
    pub name: String,
}

impl ResourceId {
    pub const VNET: &str = "Microsoft.Network/virtualNetworks";
    pub const SUBNET: &str = "Microsoft.Network/virtualNetworks/subnets";
    pub const SECURITY_GROUP: &str = "Microsoft.Network/networkSecurityGroups";
    pub const DNS_ZONE: &str = "Microsoft.Network/dnsZones";
    pub const PRIVATE_DNS_ZONE: &str = "Microsoft.Network/privateDnsZones";
    pub const IDENTITY: &str = "Microsoft.ManagedIdentity/userAssignedIdentities";
    pub const CREDENTIAL: &str = "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials";
    pub const VAULT: &str = "Microsoft.KeyVault/vaults";
    pub const ROLE_DEFINITION: &str = "Microsoft.Authorization/roleDefinitions";

    /// Reads `text` as Azure's Go SDK does: in any letter case, and passing over doubled and trailing slashes.
    pub fn parse(text: &str, resource_type: &str) -> Option<Self> {
        let id = ArmId::parse(text)?;
        let lies_directly_in_group = id.pairs.len() == 2 + resource_type.split('/').count();
        if !lies_directly_in_group || !id.is_of_type(resource_type) {
            return None;
        }
        Some(Self { subscription: id.subscription()?.into(), group: id.group()?.into(), name: id.name()?.into() })
    }

    /// The form of an ID of this type, for a message.
    pub fn pattern(resource_type: &str) -> String {
        let (provider, types) = resource_type.split_once('/').unwrap_or_default();
        format!("/subscriptions/ID/resourceGroups/GROUP/providers/{provider}/{}/NAME", types.replace('/', "/NAME/"))
    }

    /// What follows the last slash of any text, be it no valid ID: a name to show, or a role's GUID.
    pub fn last_segment(text: &str) -> &str {
        text.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }
}

pub fn group_scope(subscription: &str, group: &str) -> String {
    format!("/subscriptions/{subscription}/resourceGroups/{group}")
}

#[cfg(test)]
mod tests {
    use super::{ArmId, ResourceId};

    const VNET: &str = "/subscriptions/s/resourcegroups/Net/providers/microsoft.network/virtualNetworks/v";

    fn id(text: &str) -> ArmId {
        ArmId::parse(text).unwrap()
    }

    #[test]
    fn only_the_wanted_type_is_read() {
        let read = ResourceId::parse(&format!("{VNET}/subnets/workers/"), ResourceId::SUBNET).unwrap();
        assert_eq!((&*read.group, &*read.name), ("Net", "workers"));
        for wrong in
            [VNET, &format!("{VNET}/subnets"), &format!("{VNET}/subnets/a b"), &format!("{}/subnets/a", &VNET[1..])]
        {
            assert_eq!(ResourceId::parse(wrong, ResourceId::SUBNET), None, "{wrong}");
        }
    }

    #[test]
    fn a_scope_contains_what_lies_below_it_and_no_namesake() {
        for scope in ["/", "/subscriptions/S", "/subscriptions/s//resourceGroups/net/", VNET] {
            assert!(id(scope).contains(&id(VNET)), "{scope}");
        }
        for scope in ["/subscriptions/t", "/subscriptions/s/resourceGroups/ne", &format!("{VNET}/subnets/a")] {
            assert!(!id(scope).contains(&id(VNET)), "{scope}");
        }
    }

    #[test]
    fn parts_are_found_at_any_scope() {
        let subnet = id(&format!("{VNET}/subnets/a"));
        assert_eq!(subnet.enclosing(ResourceId::VNET), Some(id(&VNET.to_uppercase())));
        assert_eq!(subnet.enclosing(ResourceId::VAULT), None);
        let role = id("/providers/Microsoft.Authorization/roleDefinitions/r");
        assert!(role.is_of_type(ResourceId::ROLE_DEFINITION));
        assert_eq!((role.subscription(), role.group(), role.name()), (None, None, Some("r")));
        assert!(id("/providers/Microsoft.Management/managementGroups/all").is_management_group());
        assert_eq!(ArmId::parse_rooted(&role.to_string()), Some(role));
        assert_eq!(ArmId::parse_rooted("/shop/vault"), None);
        assert_eq!(id("//subscriptions/S/").to_string(), "/subscriptions/S");
    }
}
