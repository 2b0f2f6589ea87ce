/// The ID of a resource in a resource group.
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
    pub const IDENTITY: &str = "Microsoft.ManagedIdentity/userAssignedIdentities";

    /// Reads `text` as Azure's Go SDK does: in any letter case, and passing over doubled and trailing slashes.
    pub fn parse(text: &str, resource_type: &str) -> Option<Self> {
        let segments: Vec<_> = text.strip_prefix('/')?.split('/').filter(|segment| !segment.is_empty()).collect();
        let [subscriptions, subscription, groups, group, providers, provider, rest @ ..] = &segments[..] else {
            return None;
        };
        let found = [subscriptions, groups, providers, provider].into_iter().chain(rest.iter().step_by(2));
        let wanted = ["subscriptions", "resourceGroups", "providers"].into_iter().chain(resource_type.split('/'));
        let fits = found.map(|word| word.to_ascii_lowercase()).eq(wanted.map(str::to_ascii_lowercase));
        let is_clean = !text.contains(|c: char| c.is_whitespace() || c.is_control());
        let name = rest.last().filter(|_| fits && is_clean && rest.len() % 2 == 0)?;
        Some(Self { subscription: (*subscription).into(), group: (*group).into(), name: (*name).into() })
    }

    /// The form of an ID of this type, for a message.
    pub fn pattern(resource_type: &str) -> String {
        let (provider, types) = resource_type.split_once('/').unwrap_or_default();
        format!("/subscriptions/ID/resourceGroups/GROUP/providers/{provider}/{}/NAME", types.replace('/', "/NAME/"))
    }
}

pub fn group_scope(subscription: &str, group: &str) -> String {
    format!("/subscriptions/{subscription}/resourceGroups/{group}")
}

#[cfg(test)]
mod tests {
    use super::ResourceId;

    #[test]
    fn only_the_wanted_type_is_read() {
        let vnet = "/subscriptions/s/resourcegroups/Net/providers/microsoft.network/virtualNetworks/v";
        let read = ResourceId::parse(&format!("{vnet}/subnets/workers/"), ResourceId::SUBNET).unwrap();
        assert_eq!((&*read.group, &*read.name), ("Net", "workers"));
        for wrong in
            [vnet, &format!("{vnet}/subnets"), &format!("{vnet}/subnets/a b"), &format!("{}/subnets/a", &vnet[1..])]
        {
            assert_eq!(ResourceId::parse(wrong, ResourceId::SUBNET), None, "{wrong}");
        }
    }
}
