//! What a cluster depends on in its environment and no Intent holds: two Secrets, and the router's address.
//!
//! Nothing of a Secret is shown but the ID of a public key.

use super::azure::published_key;
use super::change::{Change, Impact, ResourceKind};
use super::facts::signs_with_another_key;
use super::rules::NOT_COMPARED;
use super::steps::Steps;
use crate::azure::signing_key::PublicKey;
use crate::intent::pairing::{self, Placed};
use crate::intent::{Intent, Value};
use crate::krm::format::Name;
use crate::krm::secret::{self, SecretData};
use crate::krm::{Concern, Key, Kind, Object};

/// Where HyperShift reads the private key.
const SIGNING_KEY: &str = "key";

pub(super) fn compare(pair: &pairing::Change<'_>, steps: &mut Steps<'_>) {
    if let Some([old, new]) = changed_secret(pair, |intent| Some(&intent.signing_key)) {
        signing_key(&old, &new, steps);
    }
    if let Some([old, new]) = changed_secret(pair, |intent| intent.service_principal.as_ref()) {
        service_principal(&old, &new, steps);
    }
    router(pair, steps);
}

fn find<'e>(cluster: Placed<'e>, key: &Key) -> Option<Object<'e>> {
    let package = &cluster.environment.package;
    package.all(key).next().map(|id| package.item(id).open())
}

/// The Secret that both revisions name and hold, if its text differs. One that is kept elsewhere cannot be seen.
fn changed_secret<'e>(
    pair: &pairing::Change<'e>,
    name: impl Fn(&Intent) -> Option<&Value<Name>>,
) -> Option<[Object<'e>; 2]> {
    let [old, new] = [pair.before, pair.after]
        .map(|it| find(it, &Kind::SECRET.key(&it.intent.id.namespace, name(it.intent)?.written()?)));
    let (old, new) = (old?, new?);
    let data = |secret: &Object<'_>| ["data", "stringData"].map(|key| secret.at(key).node().map(|it| it.to_value()));
    (old.key().name == new.key().name && data(&old) != data(&new)).then_some([old, new])
}

fn signing_key(old: &Object<'_>, new: &Object<'_>, steps: &mut Steps<'_>) {
    let [old_key, new_key] = [old, new].map(|it| secret::value(it, SIGNING_KEY).ok());
    let Some((old_key, new_key)) = old_key.zip(new_key) else { return report_unreadable(new, steps) };
    let [old_id, new_id] = [&old_key, &new_key]
        .map(|key| PublicKey::from_pem(key.reveal()).ok()?.first().map(|public| format!("key ID {}", public.id)));
    if old_key == new_key || old_id.is_some() && old_id == new_id {
        return;
    }
    let mut change = Change::new("the signing key changes").at(&secret::field(new, SIGNING_KEY).location());
    (change.old, change.new) = (old_id, new_id);
    if steps.is_running() {
        signs_with_another_key(&mut change);
    }
    if steps.target().is_federated {
        change.azure_needs.push(ResourceKind::PublishedKey.of(published_key(steps.target())));
    }
    steps.record(change);
}

fn service_principal(old: &Object<'_>, new: &Object<'_>, steps: &mut Steps<'_>) {
    let (Ok(old_data), Ok(new_data)) = (SecretData::of(old), SecretData::of(new)) else {
        return report_unreadable(new, steps);
    };
    if old_data.0 != new_data.0 {
        let change = steps.record(Change::new("the service principal changes").at(&new.root().location()));
        change.raise(Impact::Disruptive).note("what signs in with it restarts, and needs it to be valid in Entra ID");
    }
}

fn report_unreadable(secret: &Object<'_>, steps: &mut Steps<'_>) {
    let problem = "this Secret changes, and in one revision it is encrypted or lacks a value, so it is not compared";
    let fix = "decrypt it in both revisions, and compare them with `--previous`";
    steps.report.add(secret.root().finding(&NOT_COMPARED, problem, fix).stopping(Concern::Gap));
}

/// `wire` reaches the private vault of a managed cluster through the router's Service, unless its config has the address.
fn router(pair: &pairing::Change<'_>, steps: &mut Steps<'_>) {
    let [Some(old), Some(new)] = [pair.before, pair.after].map(|cluster| {
        let (intent, settings) = (cluster.intent, cluster.intent.configs.wire_or_default().spec.kms.as_ref());
        let is_private = intent.encryption.azure_kms()?.is_private.written() == Some(&true);
        if !is_private || intent.is_self_managed() || settings.is_some_and(|kms| kms.private_router_ip.is_some()) {
            return None;
        }
        find(cluster, &Kind::SERVICE.key(intent.control_plane_namespace.written()?, "private-router"))
    }) else {
        return;
    };
    let [old, new] = [&old, &new].map(|service| service.at("spec.clusterIP"));
    if old.text() != new.text() {
        let [old_ip, new_ip] = [&old, &new].map(|ip| ip.as_str().map(String::from));
        let change = steps.record(Change::of_value("the address of the router", old_ip, new_ip, Some(new.location())));
        change.restart_api_server();
    }
}
