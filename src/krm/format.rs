//! Strings of a known form. Each is a type, so that later code cannot hold a bad value.

use std::net::IpAddr;

use fluent_uri::Iri;

use super::{names, secret};

/// Takes the place of a value that is not known, so that work on the rest can go on. It is never written out.
pub const STAND_IN: &str = "${NOT_KNOWN}";

/// In characters. A resource ID fits.
const LONGEST_QUOTE: usize = 200;

pub trait Format: Sized {
    /// The `format` in a JSON schema.
    const NAME: &'static str;
    /// Completes "must be ...".
    const EXPECTED: &'static str;

    fn parse(text: &str) -> Option<Self>;
}

/// Says that `name` cannot be `text`. A text that may be a secret, pasted into the wrong field, is not repeated.
pub fn describe_refusal(name: &str, text: &str) -> String {
    // The tilde marks a client secret of Entra ID.
    if text.contains('~') || secret::may_be_on(&format!("{name}: {text}"), name) {
        return format!("`{name}` cannot have this value");
    }
    let shown: String = text.chars().take(LONGEST_QUOTE).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("`{name}` cannot be {shown:?}{cut}")
}

pub trait StandIn {
    /// [`STAND_IN`], in this type.
    fn stand_in() -> Self;
}

/// Defines a string type that holds what `$test` accepts, or a `${VAR}` that is filled in after the build.
macro_rules! text_format {
    ($(#[$doc:meta])* $type:ident, $name:literal, $expected:literal, $test:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String")]
        pub struct $type(String);

        impl $crate::krm::format::Format for $type {
            const NAME: &'static str = $name;
            const EXPECTED: &'static str = $expected;

            fn parse(text: &str) -> Option<Self> {
                let test: fn(&str) -> bool = $test;
                (test(text) || $crate::krm::placeholder::is_safe_template(text)).then(|| Self(text.into()))
            }
        }

        impl $crate::krm::format::StandIn for $type {
            fn stand_in() -> Self {
                Self($crate::krm::format::STAND_IN.into())
            }
        }

        impl TryFrom<String> for $type {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                $crate::krm::format::Format::parse(&text).ok_or($expected)
            }
        }

        impl std::ops::Deref for $type {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }

        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({"type": "string", "format": $name})
            }
        }
    };
}
pub(crate) use text_format;

text_format!(Image, "image", "an image reference, such as `registry.example.com/ocp/hypershift:4.23`", |text| {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/:@[]".contains(c))
});
text_format!(IpAddress, "ip", "an IP address", |text| text.parse::<IpAddr>().is_ok());
text_format!(Label, "dns-label", "at most 63 lower-case letters, digits and inner hyphens", names::is_dns_label);
text_format!(Name, "dns-subdomain", "lower-case letters, digits, and inner hyphens and dots", names::is_dns_subdomain);
text_format!(Url, "https-url", "an https URL, such as `https://api-int.example.com:6443`", |text| {
    text.starts_with("https://") && is_word(text) && host_of(text).is_some()
});
text_format!(Word, "word", "one word, neither empty nor with spaces", is_word);

/// The host of a URL, as it is written.
pub fn host_of(url: &str) -> Option<&str> {
    Some(Iri::parse(url).ok()?.authority()?.host()).filter(|host| !host.is_empty())
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c.is_control())
}
