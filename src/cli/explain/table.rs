//! One cluster as a table that fits a terminal.

use std::fmt::Write;

use super::{described, identity, title};
use crate::cli::output;
use crate::functions::explain::{Explanation, Row};
use crate::intent::release::VersionSource;

const DETAIL_COLUMN: usize = 14;

pub(super) type Detail = (&'static str, String);

pub(super) fn of(cluster: &Explanation) -> String {
    let mut heading = title(cluster);
    if let Some(namespace) = &cluster.control_plane_namespace {
        let _ = write!(heading, ", control plane in {namespace}");
    }
    let mut text = output::wrapped(&heading, "", "") + &lines(cluster_details(cluster));
    let _ = match cluster.aro {
        Some(_) => writeln!(text, "\n{:40}AUTHENTICATES BY", "OPERATOR"),
        None => writeln!(text, "\n{:22}{:38}AUTHENTICATES BY", "COMPONENT", "IDENTITY"),
    };
    for row in &cluster.components {
        let method = if row.runs { row.method } else { "(disabled)" };
        let _ = match cluster.aro {
            Some(_) => writeln!(text, "{:40}{method}", row.role),
            None => writeln!(text, "{:22}{:38}{method}", row.role, identity(row)),
        };
        text += &lines(component_details(row));
    }
    for extra in &cluster.extra_identities {
        let _ = writeln!(text, "{:22}{}", "(extra identity)", extra.name);
        let mut details = Vec::new();
        for credential in &extra.credentials {
            details.push(("subject", account(&credential.subject)));
            details.extend(
                credential.issuer.clone().filter(|_| credential.issuer != cluster.issuer).map(|it| ("issuer", it)),
            );
            details.push(("audience", credential.audience.clone()));
        }
        details.extend(extra.roles.iter().map(|assignment| ("role", described(assignment))));
        text += &lines(details);
    }
    text
}

pub(super) fn lines(details: Vec<Detail>) -> String {
    let line = |(label, detail): Detail| output::wrapped(&detail, &format!("  {label:12}"), &" ".repeat(DETAIL_COLUMN));
    details.into_iter().map(line).collect()
}

fn cluster_details(cluster: &Explanation) -> Vec<Detail> {
    let mut details = Vec::from_iter(cluster.environment.clone().map(|name| ("environment", name)));
    if let Some(aro) = &cluster.aro {
        let group = aro.managed_resource_group.as_deref().unwrap_or("its managed resource group");
        details.push(("service", format!("ARO HCP, which assigns the roles on {group}")));
        details.push(("release", cluster.release.version.clone().unwrap_or_else(|| "not stated".into())));
        details.push(("etcd key", aro.key.clone()));
        return details;
    }
    details.push(("release", release(cluster)));
    if let Some(audience) = cluster.audience {
        details.push(("issuer", cluster.issuer.clone().unwrap_or_else(|| "(none that Azure can reach)".into())));
        details.push(("audience", audience.into()));
    }
    if let Some(vault) = &cluster.key_vault {
        let reader = vault.reader_client_id.as_deref().unwrap_or("ARO_HCP_KEY_VAULT_USER_CLIENT_ID of the operator");
        details.push(("Key Vault", format!("{}, read by the CSI driver as {reader}", vault.name)));
        details.push(("roles", "as HyperShift's CLI assigns them; a service may pick narrower ones".into()));
    }
    details
}

fn release(cluster: &Explanation) -> String {
    let release = &cluster.release;
    let source = match release.source {
        Some(VersionSource::Annotation) => ", from the annotation hcp-identity.io/release",
        Some(VersionSource::ImageTag) => ", from the tag of the release image",
        Some(VersionSource::Status) => ", from the status",
        None => "",
    };
    match release.version.as_deref().unwrap_or("not stated") {
        version if version == release.wiring => format!("{version}{source}"),
        version => format!("{version}{source}; wired as {}", release.wiring),
    }
}

fn component_details(row: &Row) -> Vec<Detail> {
    let doubt = if row.identity_name_assumed { " (assumed)" } else { "" };
    let mut details = Vec::from_iter(row.identity_name.as_ref().map(|name| ("name", format!("{name}{doubt}"))));
    details.extend(row.runs.then(|| ("credential", row.credential.clone())));
    details.extend(row.data_plane_client_id.clone().map(|id| ("data plane", id)));
    details.extend(row.subjects.iter().map(|subject| ("subject", account(subject))));
    details.extend(row.roles.iter().map(|assignment| ("role", described(assignment))));
    details
}

/// `namespace/name`, with a space to break at if it is too long for a line.
fn account(subject: &str) -> String {
    let account = subject.trim_start_matches("system:serviceaccount:");
    account.replacen(':', if DETAIL_COLUMN + account.len() > output::WIDTH { "/ " } else { "/" }, 1)
}
