//! The objects that HyperShift generates: Secrets, cloud configs, SecretProviderClasses, accounts and CAPZ's identity.

use serde_json::{Map, Value as Json};

use super::mismatch::{self, Mismatch, is_open};
use super::rules::OBJECT;
use super::wanted::WantedObject;
use super::{Audit, DRIFT_FIX, kubectl};
use crate::azure::cloud_config;
use crate::krm::secret::{self, Confidential};
use crate::krm::{Field, Item, Kind, Object};

/// The keys of `cloud.conf` that say who signs in, how, and to which resources. The rest tunes load balancers.
const CLOUD_CONFIG_KEYS: [&str; 19] = [
    "aadClientId",
    "tenantId",
    "subscriptionId",
    "cloud",
    "useManagedIdentityExtension",
    "useFederatedWorkloadIdentityExtension",
    "useWorkloadIdentityExtension",
    "aadClientCertPath",
    "aadFederatedTokenFile",
    "aadMSIDataPlaneIdentityPath",
    "userAssignedIdentityID",
    "resourceGroup",
    "location",
    "vnetName",
    "vnetResourceGroup",
    "subnetName",
    "securityGroupName",
    "securityGroupResourceGroup",
    "loadBalancerName",
];

pub(super) fn compare(audit: &mut Audit<'_>, wanted: &WantedObject) {
    let Some(live) = find(audit, wanted).map(Item::open) else { return };
    wanted.entries().for_each(|(name, expected)| compare_entry(audit, &live, wanted.store(), name, expected));
    let annotations = &wanted.manifest["metadata"]["annotations"];
    compare_fields(audit, &live.at("metadata.annotations"), &["metadata", "annotations"], annotations);
    compare_fields(audit, &live.at("spec"), &["spec"], &wanted.manifest["spec"]);
}

pub(super) fn find<'a>(audit: &mut Audit<'a>, wanted: &WantedObject) -> Option<&'a Item<'a>> {
    // A service principal's secret is in no Intent, and a config that is made from Git alone may lack a key in use.
    let is_whole = audit.git.service_principal.is_none() && !wanted.is_encryption_config();
    audit.find(&wanted.key, || match is_whole && !is_open(&wanted.manifest.to_string()) {
        true => Some(kubectl::create(&wanted.manifest)),
        false => Some(kubectl::restart_operator(&wanted.key)),
    })
}

/// One entry of a Secret or ConfigMap.
fn compare_entry(audit: &mut Audit<'_>, live: &Object<'_>, store: &str, name: &str, expected: &str) {
    let field = secret::field(live, name);
    let found = match live.key().is(Kind::SECRET) {
        true => audit.secret_value(live, name),
        false => Some(Confidential::new(field.text())),
    };
    let Some(found) = found else { return };
    let mismatches = match name {
        cloud_config::KEY => cloud_config_mismatches(expected, found.reveal()),
        _ => Vec::from_iter(Mismatch::between(name, expected, found.reveal())),
    };
    report(audit, &field, &mismatches, || kubectl::set(live.key(), &[store, name], compact(expected).into()));
}

/// JSON on one line, so that its fix is one line too; any other text as it is.
fn compact(text: &str) -> String {
    serde_json::from_str::<Map<String, Json>>(text).map_or_else(|_| text.into(), |map| Json::Object(map).to_string())
}

fn cloud_config_mismatches(expected: &str, found: &str) -> Vec<Mismatch> {
    let parse = |text| serde_json::from_str::<Map<String, Json>>(text).ok();
    let (Some(expected), Some(found)) = (parse(expected), parse(found)) else {
        let found = if found.is_empty() { "" } else { "text that is not one" };
        return Vec::from_iter(Mismatch::between(cloud_config::KEY, "a JSON object", found));
    };
    // As Go reads it: a key in any letter case, and an absent value as its zero.
    let read = |file: &Map<String, Json>, name: &str| match file.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name))
    {
        Some((_, Json::String(text))) => text.clone(),
        None | Some((_, Json::Null | Json::Bool(false))) => String::new(),
        Some((_, other)) => other.to_string(),
    };
    CLOUD_CONFIG_KEYS
        .iter()
        .filter_map(|key| Mismatch::between(key, &read(&expected, key), &read(&found, key)))
        .collect()
}

/// Each value of `expected`, against the same place below `live`, which lies at `path`.
fn compare_fields<'t>(audit: &mut Audit<'_>, live: &Field<'t>, path: &[&'t str], expected: &'t Json) {
    let name = path.last().copied().unwrap_or_default();
    let mismatch = match expected {
        Json::Object(fields) => {
            for (key, value) in fields {
                compare_fields(audit, &live.get(key), &[path, &[key]].concat(), value);
            }
            None
        }
        Json::String(text) if name == "objects" => {
            Mismatch::between(name, &class_objects(text), &class_objects(live.text()))
        }
        Json::String(text) => Mismatch::between(name, text, live.text()),
        Json::Array(wanted) => {
            let found: Vec<_> = live.items().map(|item| item.text()).collect();
            let absent = wanted.iter().filter_map(Json::as_str).find(|text| !found.contains(text));
            absent.and_then(|text| Mismatch::between(name, text, &found.join(", ")))
        }
        _ => None,
    };
    let key = live.object.key();
    report(audit, live, &Vec::from_iter(mismatch), || match path {
        // CAPZ refuses to change an identity's type, and HyperShift creates the object again.
        ["spec", "type"] => kubectl::command(&key.namespace, &["delete", &kubectl::resource(key)]),
        _ => kubectl::set(key, path, expected.clone()),
    });
}

/// The settings in the `objects` of a SecretProviderClass, whatever their layout.
fn class_objects(text: &str) -> String {
    let settings = text.lines().map(str::trim).filter(|line| line.starts_with("object"));
    let mut settings: Vec<_> = settings.map(|line| line.replace(['"', '\''], "")).collect();
    settings.sort();
    settings.join(", ")
}

fn report(audit: &mut Audit<'_>, field: &Field<'_>, mismatches: &[Mismatch], command: impl FnOnce() -> String) {
    if !mismatches.is_empty() {
        let problem = format!("{} has another {} than Git gives", field.object.key(), mismatch::names(mismatches));
        audit.add(
            mismatch::detailed(field.finding(&OBJECT, problem, DRIFT_FIX), mismatches).with_detail("cure", command()),
        );
    }
}
