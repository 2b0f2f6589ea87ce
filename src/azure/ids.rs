use crate::krm::format::text_format;
use crate::krm::names::is_dns_subdomain;

pub fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

pub fn is_resource_group(text: &str) -> bool {
    (1..=90).contains(&text.chars().count())
        && !text.ends_with('.')
        && text.chars().all(|c| c.is_alphanumeric() || "_()-.".contains(c))
}

text_format!(
    ClientId,
    "client-id",
    "a client ID, a GUID of 8-4-4-4-12 hex digits (`az identity show --query clientId`)",
    is_guid
);
text_format!(
    SubscriptionId,
    "subscription-id",
    "a subscription ID, a GUID of 8-4-4-4-12 hex digits (`az account show --query id`)",
    is_guid
);
text_format!(
    /// Entra ID also takes one of the tenant's domain names.
    TenantId,
    "tenant-id",
    "a tenant ID, a GUID of 8-4-4-4-12 hex digits (`az account show --query tenantId`)",
    |text| is_guid(text) || text.contains('.') && is_dns_subdomain(text)
);
text_format!(
    ResourceGroup,
    "resource-group",
    "a resource group's name: at most 90 letters, digits and `_()-.`, with no dot last",
    is_resource_group
);
text_format!(Location, "location", "an Azure region, such as `eastus2`", |text| !text.trim().is_empty()
    && !text.contains(char::is_control));
