//! The CRD's patterns. They accept what it accepts, even where Azure is stricter.

use std::net::Ipv6Addr;

use super::Form;
use crate::azure::key_vault::is_secret_name;
use crate::azure::{is_guid, is_resource_group};
use crate::krm::names::is_label_shaped;

pub const GUID: Form = (is_guid, "a GUID of 8-4-4-4-12 hex digits");
pub const LABEL: Form = (is_label_shaped, "lower-case letters, digits and inner hyphens");
pub const SECRET_NAME: Form = (is_secret_name, "1 to 127 letters, digits and hyphens");
pub const URL: Form = (is_request_uri, "a URL, such as https://oidc.example.com/prod");
pub const HOSTNAME: Form = (is_hostname, "a host name with a domain, such as api.example.com");
pub const RESOURCE_GROUP: Form =
    (|text| text.is_ascii() && is_resource_group(text), "2 to 90 ASCII letters, digits and `_()-.`, with no dot last");
pub const SUBNET: Form = (
    is_subnet,
    "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/VNET/subnets/NAME in just that letter case, \
     where VNET has two or more characters and no name ends in a dot or hyphen",
);
pub const NAT_SUBNET: Form = (
    |text| fits(text, "/subscriptions/*/resourceGroups/*/providers/Microsoft.Network/virtualNetworks/*/subnets/*"),
    "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/VNET/subnets/NAME in just that letter case",
);
pub const IDENTITY: Form = (
    |text| {
        fits(
            &text.to_ascii_lowercase(),
            "/subscriptions/*/resourcegroups/*/providers/microsoft.managedidentity/userassignedidentities/*",
        )
    },
    "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.ManagedIdentity/userAssignedIdentities/NAME",
);

/// `*` stands for one segment that is not empty.
fn fits(text: &str, pattern: &str) -> bool {
    let agree = |(found, wanted): (&str, &str)| if wanted == "*" { !found.is_empty() } else { found == wanted };
    text.split('/').count() == pattern.split('/').count() && text.split('/').zip(pattern.split('/')).all(agree)
}

/// The CRD's patterns for the names are not anchored, so each asks only for a run of good characters somewhere.
fn is_subnet(text: &str) -> bool {
    let segments: Vec<_> = text.split('/').collect();
    let [
        "",
        "subscriptions",
        _,
        "resourceGroups",
        group,
        "providers",
        provider,
        "virtualNetworks",
        vnet,
        "subnets",
        subnet,
    ] = segments[..]
    else {
        return false;
    };
    let is_good = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let dot = provider.strip_prefix("Microsoft").and_then(|rest| rest.strip_suffix("Network"));
    !text.contains('\n')
        && dot.is_some_and(|dot| dot.chars().count() == 1)
        && group.bytes().any(|byte| is_good(&byte) || b"()".contains(&byte))
        && vnet.as_bytes().windows(2).any(|pair| pair.iter().all(is_good))
        && subnet.bytes().any(|byte| byte.is_ascii_alphanumeric())
        && !(group.ends_with('.') || vnet.ends_with(['.', '-']) || subnet.ends_with(['.', '-']))
}

fn is_hostname(text: &str) -> bool {
    let is_label =
        |label: &str| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    text.rsplit_once('.').is_some_and(|(labels, top)| {
        labels.split('.').all(is_label) && top.len() >= 2 && top.bytes().all(|byte| byte.is_ascii_alphabetic())
    })
}

/// CEL's `isURL`: what Go's `url.ParseRequestURI` takes.
fn is_request_uri(text: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let is_escaped_well = |part: &str| {
        part.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
    };
    let is_authority = |authority: &str| {
        let (user, address) = authority.rsplit_once('@').unwrap_or(("", authority));
        let after_host = address.rsplit_once('[').map_or(Some(address), |(_, literal)| {
            let (host, rest) = literal.rsplit_once(']')?;
            (host.parse::<Ipv6Addr>().is_ok() && (rest.is_empty() || rest.starts_with(':'))).then_some(rest)
        });
        let has_good_port = after_host
            .is_some_and(|rest| rest.rsplit_once(':').is_none_or(|(_, port)| port.bytes().all(|b| b.is_ascii_digit())));
        let is_in =
            |c: char, marks: &str| c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=:".contains(c) || marks.contains(c);
        has_good_port
            && user.chars().all(|c| is_in(c, "%@"))
            && address.chars().all(|c| is_in(c, "[]<>\"") || !c.is_ascii())
    };
    if text.bytes().any(|byte| byte.is_ascii_control()) {
        return false;
    }
    let before_query = text.split('?').next().unwrap_or_default();
    match before_query.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
        Some((_, rest)) if !rest.starts_with('/') => true,
        Some((_, rest)) => {
            is_escaped_well(rest)
                && rest.strip_prefix("//").and_then(|rest| rest.split('/').next()).is_none_or(is_authority)
        }
        None => text == "*" || before_query.starts_with('/') && is_escaped_well(before_query),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn brackets_in_a_host_hold_an_ipv6_address() {
        for (host, is_taken) in
            [("[::1]:443", true), ("a]b.com", true), ("a[b.com", false), ("[a.com]", false), ("[::1]x", false)]
        {
            assert_eq!(super::is_request_uri(&format!("https://{host}/demo")), is_taken, "{host}");
        }
    }
}
