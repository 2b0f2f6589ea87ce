//! The CRD's own patterns and CEL rules for strings. They accept what it accepts, even where Azure is stricter.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Form;

/// The regular expression `$pattern`, compiled when it is first used.
macro_rules! regex {
    ($pattern:expr) => {{
        #[allow(clippy::expect_used, reason = "the pattern is a literal, and a test uses each")]
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}

pub const GUID: Form = (
    |text| regex!("^[0-9a-fA-F]{8}-([0-9a-fA-F]{4}-){3}[0-9a-fA-F]{12}$").is_match(text),
    "a GUID of 8-4-4-4-12 hex digits",
);
pub const LABEL: Form =
    (|text| regex!("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$").is_match(text), "lower-case letters, digits and inner hyphens");
pub const SECRET_NAME: Form = (|text| regex!("^[a-zA-Z0-9-]+$").is_match(text), "1 to 127 letters, digits and hyphens");
pub const URL: Form = (is_request_uri, "a URL, such as https://oidc.example.com/prod");
pub const HOSTNAME: Form = (
    |text| regex!(r"^(?:[a-zA-Z0-9-]+\.)+[a-zA-Z]{2,}$").is_match(text),
    "a host name with a domain and no final dot, such as api.example.com",
);
pub const DOMAIN: Form = (
    |text| regex!("^[a-zA-Z0-9-]*$").is_match(text) || HOSTNAME.0(text),
    "a domain name with no final dot, such as example.com",
);
pub const ADDRESS: Form = (
    |text| {
        regex!(r"^(([a-zA-Z0-9][-a-zA-Z0-9]*\.)+[a-zA-Z]{2,}|localhost|(\d{1,3}\.){3}\d{1,3})$").is_match(text)
            || !text.contains('.') && text.parse::<Ipv6Addr>().is_ok()
    },
    "an IP address, or a host name with no final dot",
);
pub const RESOURCE_GROUP: Form = (
    |text| regex!(r"^[a-zA-Z0-9_()\-\.]{1,89}[a-zA-Z0-9_()\-]$").is_match(text),
    "2 to 90 ASCII letters, digits and `_()-.`, with no dot last",
);
pub const SUBNET: Form = (
    is_subnet,
    "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/VNET/subnets/NAME in just that letter case, \
     where VNET has two or more characters and no name ends in a dot or hyphen",
);
pub const NAT_SUBNET: Form = (
    |text| {
        regex!(r"^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\.Network/virtualNetworks/[^/]+/subnets/[^/]+$")
            .is_match(text)
    },
    "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/VNET/subnets/NAME in just that letter case",
);
pub const IDENTITY: Form = (
    |text| {
        regex!(r"^/subscriptions/[^/]+/resourcegroups/[^/]+/providers/microsoft\.managedidentity/userassignedidentities/[^/]+$")
            .is_match(&text.to_ascii_lowercase())
    },
    "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.ManagedIdentity/userAssignedIdentities/NAME",
);

/// The CRD's patterns for the three names are not anchored, so each asks only for its shortest match somewhere.
fn is_subnet(text: &str) -> bool {
    let segments: Vec<_> = text.split('/').collect();
    let [_, _, _, _, group, _, _, _, vnet, _, subnet] = segments[..] else { return false };
    regex!("^/subscriptions/.*/resourceGroups/.*/providers/Microsoft.Network/virtualNetworks/.*/subnets/.*$")
        .is_match(text)
        && regex!(r"[a-zA-Z0-9_().-]").is_match(group)
        && !group.ends_with('.')
        && regex!(r"[a-zA-Z0-9_.-]{2}").is_match(vnet)
        && !vnet.ends_with(['.', '-'])
        && regex!("[a-zA-Z0-9]").is_match(subnet)
        && !subnet.ends_with(['.', '-'])
}

/// CEL's `isURL` takes what Go's `url.ParseRequestURI` does. That is more than RFC 3986 allows, a space in the path
/// for one, so a URL parser would report clusters that the API server accepts.
fn is_request_uri(text: &str) -> bool {
    if text.contains(|c: char| c.is_ascii_control()) {
        return false;
    }
    let before_query = text.split('?').next().unwrap_or_default();
    let is_escaped_well = |part: &str| !part.contains('%') || regex!("^([^%]|%[0-9a-fA-F]{2})*$").is_match(part);
    let Some(scheme) = regex!("^[a-zA-Z][a-zA-Z0-9+.-]*:").find(before_query) else {
        return text == "*" || text.starts_with('/') && is_escaped_well(before_query);
    };
    let rest = &before_query[scheme.end()..];
    if !rest.starts_with('/') {
        return true;
    }
    let authority = rest.strip_prefix("//").and_then(|rest| rest.split('/').next());
    is_escaped_well(rest) && authority.is_none_or(is_authority)
}

fn is_authority(authority: &str) -> bool {
    let (user, address) = authority.rsplit_once('@').unwrap_or(("", authority));
    let after_host = match address.rsplit_once('[').map(|(_, literal)| literal.rsplit_once(']')) {
        None => address,
        Some(Some((ip, rest))) if ip.parse::<Ipv6Addr>().is_ok() && (rest.is_empty() || rest.starts_with(':')) => rest,
        Some(_) => return false,
    };
    let port = after_host.rsplit_once(':').map_or("", |(_, port)| port);
    port.bytes().all(|byte| byte.is_ascii_digit())
        && regex!(r"^[\w.~!$&'()*+,;=:%@-]*$").is_match(user)
        && regex!(r#"^[\w.~!$&'()*+,;=:\[\]<>"\x{80}-\x{10FFFF}-]*$"#).is_match(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_form((test, _): Form, taken: &[&str], refused: &[&str]) {
        taken.iter().for_each(|text| assert!(test(text), "{text:?} is refused"));
        refused.iter().for_each(|text| assert!(!test(text), "{text:?} is taken"));
    }

    #[test]
    fn names() {
        assert_form(DOMAIN, &["", "example", "a.example.com"], &["example.com.", "example.", "a_b"]);
        assert_form(ADDRESS, &["localhost", "a.example.com", "10.0.0.1", "fd00::1"], &["a.example.com.", "node"]);
        let guid = "c11e0000-0000-4000-8000-00000000000A";
        assert_form(GUID, &[guid], &[&guid[1..], &format!("{guid}\n")]);
        assert_form(LABEL, &["a", "a-1"], &["", "a-", "A", "a.b"]);
        assert_form(SECRET_NAME, &["My-1"], &["", "a_b"]);
        assert_form(HOSTNAME, &["api.example.com"], &["api", "a..com", "a.c0m"]);
        assert_form(RESOURCE_GROUP, &["a.(b)", &"a".repeat(90)], &["a", "ab.", "grüppe", &"a".repeat(91)]);
    }

    #[test]
    fn resource_ids() {
        let id = |rest: &str| format!("/subscriptions/s/resourceGroups/g/providers/Microsoft.{rest}");
        let subnet = |vnet: &str, name: &str| id(&format!("Network/virtualNetworks/{vnet}/subnets/{name}"));
        let lower_case = subnet("vn", "s").to_lowercase();
        let refused = [subnet("v", "s"), subnet("vn-", "s"), subnet("vn", "_"), subnet("vn", "s/"), lower_case.clone()];
        assert_form(SUBNET, &[&subnet("vn", "s"), &subnet("v vn", "_s")], &refused.each_ref().map(String::as_str));
        assert_form(NAT_SUBNET, &[&subnet("v", "_")], &[&subnet("", "s"), &lower_case]);
        assert_form(IDENTITY, &[&id("ManagedIdentity/userAssignedIdentities/i")], &[&subnet("vn", "s")]);
    }

    #[test]
    fn urls_are_read_as_go_reads_them() {
        let taken = ["*", "/a", "urn:%", "https://u:p@ü.com:/a b?%", "https://[::1]:443/%2f", "https://a]b.com"];
        let refused = ["", "a.com", "https://a b", "https://a:b", "https://a/%2", "https://u u@a", "https://a/\n"];
        assert_form(URL, &taken, &refused);
        assert_form(URL, &[], &["https://a[b.com", "https://[a.com]", "https://[::1]x"]);
    }
}
