//! What the invariants of several readers share: the clusters in Git, a planted secret, and other ways to save a text.

use std::sync::LazyLock;

use crate::build::keep;
use crate::config::Configs;
use crate::functions::verify::{self, Evidence, Manifests};
use crate::intent::{Environment, Intent};
use crate::krm::{Finding, Package, Report, Source};
use crate::yaml::ParseMode;

/// It stands for a secret. An input that holds it already is passed over.
pub const SECRET: &str = "Kx7qZ9pW";

const IAM_CONFIG: &str = "apiVersion: hcp-identity.io/v1
kind: AzureIAMConfig
metadata: {name: iam}
spec: {identityResourceGroup: identities, dnsZoneResourceGroup: dns, keyVaultResourceGroup: vaults}
";

/// The cluster `demo` with workload identities, and `other` with managed ones.
pub static GIT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let other = include_str!("../../testdata/parts/managed-kms.yaml").replace("demo", "other").replace("c11e", "c22e");
    let text = [include_str!("../../testdata/parts/workload-kms.yaml"), &other, IAM_CONFIG].join("---\n");
    let package = Package::read(std::slice::from_ref(keep(source(&text))), ParseMode::Thorough).unwrap();
    let configs = Configs::find(&[], &package, &[], &mut Report::default());
    Environment::new(package, configs, &mut Report::default())
});

pub fn clusters() -> Vec<&'static Intent> {
    GIT.intents.iter().collect()
}

pub fn source(text: &str) -> Source {
    Source { name: "input".into(), text: text.into(), walked: false }
}

pub fn manifests() -> Manifests {
    Manifests { words: vec!["clusters".into()] }
}

pub fn verified(evidence: &Evidence<'_>) -> Vec<Finding> {
    verify::run(&clusters(), &[], evidence, &manifests()).into_iter().collect()
}

/// What the findings say, without their positions.
pub fn said(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|it| format!("{} {}: {} {:?}", it.severity, it.rule.id, it.message(), it.details)).collect()
}

#[track_caller]
pub fn assert_no_secret(findings: &[Finding]) {
    for finding in findings {
        let shown = format!("{} {:?}", finding.to_result(false), finding.excerpt);
        assert!(!has_secret(&shown), "a secret is shown in {shown}");
    }
}

/// Some values are shown in lower case.
pub fn has_secret(text: &str) -> bool {
    text.to_ascii_lowercase().contains(&SECRET.to_ascii_lowercase())
}

pub fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}
