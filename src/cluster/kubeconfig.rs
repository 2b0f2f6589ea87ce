//! Whom a kubeconfig signs in as. This reads what a credential claims; it verifies no signature.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::Value as Json;
use x509_cert::Certificate;
use x509_cert::der::asn1::ObjectIdentifier;

use crate::krm::secret::from_base64;
use crate::yaml::Node;

const BOOTSTRAPPER: &str = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper";
const BOOTSTRAPPER_GROUPS: [&str; 2] =
    ["system:serviceaccounts", "system:serviceaccounts:openshift-machine-config-operator"];
const ADMIN_USERS: [&str; 2] = ["system:admin", "kube:admin"];
const ADMIN_PREFIXES: [&str; 2] = ["system:customer-break-glass:", "system:sre-break-glass:"];
const ADMIN_GROUPS: [&str; 4] = ["system:masters", "system:cluster-admins", "cluster-admins", "kubeadm:cluster-admins"];

const BEGIN_CERTIFICATE: &str = "-----BEGIN CERTIFICATE-----";
const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
const ORGANIZATION: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.10");

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Bootstrapper,
    Admin,
    /// Another subject, by name.
    Other(String),
    /// A credential whose subject cannot be read, and what it is.
    Unknown(&'static str),
}

fn classify(names: &[String], groups: &[String]) -> Verdict {
    let is_admin = |name: &String| {
        ADMIN_USERS.contains(&name.as_str()) || ADMIN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    if names.iter().any(is_admin) || groups.iter().any(|group| ADMIN_GROUPS.contains(&group.as_str())) {
        return Verdict::Admin;
    }
    match names {
        [name] if name == BOOTSTRAPPER && groups.iter().all(|group| BOOTSTRAPPER_GROUPS.contains(&group.as_str())) => {
            Verdict::Bootstrapper
        }
        [name] => Verdict::Other(name.clone()),
        _ => Verdict::Unknown("a credential without one clear subject"),
    }
}

pub fn classify_token(token: &str) -> Verdict {
    let claims = match token.trim().split('.').collect::<Vec<_>>()[..] {
        [_, payload, _] => URL_SAFE_NO_PAD
            .decode(payload.trim_end_matches('='))
            .ok()
            .and_then(|json| serde_json::from_slice::<Json>(&json).ok()),
        _ => None,
    };
    let Some(claims) = claims else { return Verdict::Unknown("an opaque token") };
    let strings = |claim: &Json| {
        claim
            .as_array()
            .into_iter()
            .flatten()
            .chain([claim])
            .filter_map(Json::as_str)
            .map(String::from)
            .collect::<Vec<_>>()
    };
    classify(&strings(&claims["sub"]), &strings(&claims["groups"]))
}

/// A verdict on each certificate in base64-encoded PEM.
fn classify_certificates(data: &str) -> Vec<Option<Verdict>> {
    let text = from_base64(data).unwrap_or_default();
    // One block at a time, so that a damaged one hides no other.
    text.reveal().split(BEGIN_CERTIFICATE).skip(1).map(classify_certificate).collect()
}

fn classify_certificate(after_begin: &str) -> Option<Verdict> {
    // Go passes over a blank line, which `pem` would take for the end of headers.
    let lines = after_begin.lines().filter(|line| !line.is_empty());
    let block = pem::parse([BEGIN_CERTIFICATE].into_iter().chain(lines).collect::<Vec<_>>().join("\n")).ok()?;
    let certificate: Certificate = x509_cert::der::Decode::from_der(block.contents()).ok()?;
    // `organization()` gives only the first O, which would hide `system:masters`. BMPString pads with zeros.
    let values = |oid| {
        let attributes = certificate.tbs_certificate().subject().iter().filter(|attribute| attribute.oid == oid);
        attributes
            .map(|attribute| String::from_utf8_lossy(attribute.value.value()).replace('\0', ""))
            .collect::<Vec<_>>()
    };
    Some(classify(&values(COMMON_NAME), &values(ORGANIZATION)))
}

/// A verdict on every credential of every user, whatever its entry is called and whether or not a context uses it.
pub fn classify_users(kubeconfig: Node<'_>) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for user in kubeconfig.items_at("users").filter_map(|entry| entry.get("user")) {
        for (key, value) in
            user.named().filter(|(_, value)| value.kind() != crate::yaml::Type::Null && value.text() != Some(""))
        {
            let text = value.text().unwrap_or_default();
            verdicts.extend(match key {
                "client-certificate-data" => {
                    // The first certificate is the client's; the rest are its issuers.
                    let own = classify_certificates(text).into_iter().next().flatten();
                    Some(own.unwrap_or(Verdict::Unknown("a certificate that cannot be read")))
                }
                "token" => Some(classify_token(text)),
                "as" => Some(classify(&[text.into()], &[])).filter(|verdict| *verdict != Verdict::Bootstrapper),
                "as-groups" => value
                    .items()
                    .any(|group| group.text().is_some_and(|it| ADMIN_GROUPS.contains(&it)))
                    .then_some(Verdict::Admin),
                "client-certificate" | "tokenFile" => Some(Verdict::Unknown("a path to a file")),
                "exec" | "auth-provider" => Some(Verdict::Unknown("a credential plugin")),
                "username" | "password" => Some(Verdict::Unknown("a password")),
                _ => None,
            });
        }
    }
    verdicts
}

/// Whether an admin's token or certificate stands anywhere in `text`, which need not be valid YAML.
pub fn mentions_admin(text: &str) -> bool {
    let mut words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "+/=._-".contains(c)));
    words.any(|word| {
        classify_token(word) == Verdict::Admin || classify_certificates(word).contains(&Some(Verdict::Admin))
    })
}
