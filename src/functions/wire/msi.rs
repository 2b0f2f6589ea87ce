//! The warnings of the MSI override.

use super::rules::{MSI, PROXY};
use crate::config::wire::{Authentication, Spec, Target};
use crate::config::{Config, rules::INVALID};
use crate::krm::{Field, Report, pod};

const METADATA_ADDRESS: &str = "169.254.169.254";

pub(super) fn check_config(config: &Config<Spec>, report: &mut Report) {
    let spec = &config.spec;
    if spec.authentication == Authentication::Msi && spec.target == Target::Management {
        let problem = "operators built since 2025 ignore ARO_HCP_MI_CLIENT_ID, so check that yours read it";
        let fix = "and as CAPZ's `type` is immutable, a switch to or from MSI needs the \
                 AzureClusterIdentity deleted and re-created";
        report.add(config.finding("authentication", &MSI, problem, fix));
    } else if spec.authentication != Authentication::Msi && spec.msi.adapter.is_some() {
        report.add(config.finding(
            "msi.adapter",
            &INVALID,
            "the adapter serves the MSI override alone",
            "set `authentication: MSI`, or remove it",
        ));
    }
}

pub(super) fn check_proxy(container: &Field<'_>, report: &mut Report) {
    let variable = |names: &[&str]| names.iter().find_map(|name| pod::named(&container.get("env"), name));
    let is_set = |proxy: &Field<'_>| !proxy.get("value").is_blank() || proxy.get("valueFrom").exists();
    let Some(proxy) = variable(&["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"]).filter(is_set) else {
        return;
    };
    let exemptions = variable(&["NO_PROXY", "no_proxy"]);
    let exempts = |entry: &str| {
        matches!(entry.trim(), "*" | "169.254.0.0/16")
            || entry.trim().split(['/', ':']).next() == Some(METADATA_ADDRESS)
    };
    if !exemptions
        .as_ref()
        .is_some_and(|list| list.get("valueFrom").exists() || list.get("value").text().split(',').any(exempts))
    {
        let problem = "token requests would go to this container's proxy";
        let fix = format!("add {METADATA_ADDRESS} to its NO_PROXY");
        // The line of a proxy's address may hold its password.
        let mut finding = exemptions.unwrap_or(proxy).finding(&PROXY, problem, fix);
        finding.excerpt = None;
        report.add(finding);
    }
}
