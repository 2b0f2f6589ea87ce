//! Checks the two documents from which Entra ID learns a cluster's keys.

use super::{Cause, Discrepancy, Dumps, FILL_IN, rules};
use crate::azure::issuer::{DISCOVERY_PATH, document_url};
use crate::intent::Intent;
use crate::inventory::Site;
use crate::krm::Severity;

struct Fault {
    problem: &'static str,
    expected: String,
    found: String,
}

pub(super) fn check(intent: &Intent, dumps: &Dumps) -> Option<Discrepancy> {
    let location = intent.issuer.location();
    let Some(issuer) = intent.issuer.known() else {
        return Some(match intent.issuer.fault().filter(|_| !intent.issuer.is_placeholder()) {
            Some(fault) => Discrepancy::of_cluster(Cause::IssuerDocuments, fault.clone()),
            None => {
                let finding = location.finding(
                    &rules::NOT_VERIFIED,
                    "the issuer is a placeholder, so it is not verified",
                    FILL_IN,
                );
                Discrepancy::of_cluster(Cause::NotVerified, finding)
            }
        });
    };
    let site = dumps.inventory.issuers.site(issuer);
    if let Some(Fault { problem, expected, found }) = site.and_then(|site| fault(issuer, site)) {
        let problem = format!("{problem}, so no component can sign in");
        let fix = "write both documents with the cluster's signing key, and serve them to anyone at the issuer's URL";
        let finding = (location.finding(&rules::ISSUER_DOCUMENTS, problem, fix))
            .with_detail("expected", expected)
            .with_detail("found", found)
            .with_detail("causes", "AADSTS50166, AADSTS501661 or AADSTS90061")
            .with_detail(
                "cure",
                dumps.manifests.command("issuer", Some(&intent.id), &[])
                    + r#" --key "${KEY_FILE:?}" --output-dir issuer"#,
            );
        return Some(Discrepancy::of_cluster(Cause::IssuerDocuments, finding));
    }
    let absent = match site.map(|site| (site.discovery.is_some(), site.keys.is_some())) {
        Some((true, true)) => return None,
        Some((true, false)) => "keys are",
        Some((false, true)) => "discovery document is",
        _ => "documents are",
    };
    let problem = format!("the issuer's {absent} not in the dumps, and so not verified");
    let fix = format!("save {} and its `jwks_uri` in one folder", document_url(issuer, DISCOVERY_PATH));
    let finding = location.finding(&rules::NOT_VERIFIED, problem, fix).with_severity(Severity::Info);
    Some(Discrepancy::of_cluster(Cause::NotVerified, finding))
}

fn fault(issuer: &str, site: &Site) -> Option<Fault> {
    if let Some((url, status)) = &site.refusal {
        let problem = "the issuer does not serve one of its documents";
        return Some(Fault { problem, expected: format!("HTTP 200 from {url}"), found: format!("HTTP {status}") });
    }
    if let Some(discovery) = &site.discovery {
        if discovery.issuer != issuer {
            let problem = "the discovery document names another issuer than the tokens do";
            return Some(Fault {
                problem,
                expected: format!("`{issuer}`"),
                found: format!("`{}` in {}", discovery.issuer, site.file),
            });
        }
        if !discovery.jwks_uri.starts_with("https://") {
            let problem = "the discovery document does not say where the keys are served over TLS";
            return Some(Fault {
                problem,
                expected: "an https `jwks_uri`".into(),
                found: format!("`{}` in {}", discovery.jwks_uri, site.file),
            });
        }
    }
    let keys = &site.keys.as_ref()?.keys;
    if keys.iter().any(|key| key.kty == "RSA") {
        return None;
    }
    let problem = "the issuer publishes no key that Entra ID accepts";
    Some(Fault { problem, expected: "an RSA key".into(), found: format!("{} keys, and none of that type", keys.len()) })
}
