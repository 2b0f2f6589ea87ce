//! Key safety for a cluster in two revisions: gathers what [`key_safety::stranded`] needs, and words its answer.

use std::collections::{HashMap, HashSet};

use super::{KeyProblem, Verdict};
use crate::cluster::encryption::SECRET;
use crate::cluster::{ComponentId, default_namespace};
use crate::intent::key_safety::{self, Cause, Keeper, Key, KeyRing, Stranded};
use crate::intent::key_secret::KeySecret;
use crate::intent::pairing::{Change, Placed};
use crate::intent::retired::{self, Retirements};
use crate::intent::{Value, encryption};
use crate::krm::format::Name;
use crate::krm::{FieldState, Kind, Location, Object, Severity};

type KeySecrets<'e> = HashMap<&'e str, KeySecret>;

/// A key that a change drops, or may drop.
struct DroppedKey<'e> {
    key: Key,
    /// An error if it is lost, a warning if it may be, and a note if a placeholder hides which.
    severity: Severity,
    /// If not, the input hides whether it is kept.
    is_compared: bool,
    /// In the new revision.
    location: &'e Location,
    problem: String,
    fix: String,
}

/// `retirements` are those of the new revision.
pub(super) fn compare(change: &Change<'_>, retirements: &Retirements<'_>) -> Vec<KeyProblem> {
    let problem = |dropped: DroppedKey<'_>| {
        // A placeholder that stays as it was is no gap.
        let verdict = match dropped.is_compared {
            true => Verdict::Refused,
            false if dropped.severity > Severity::Info || edits_keys(change) => Verdict::NotCompared,
            false => Verdict::Note,
        };
        let problem = KeyProblem::new(verdict, dropped.location, dropped.problem, dropped.fix);
        problem.about(&dropped.key).with_severity(dropped.severity)
    };
    dropped_keys(change, retirements).into_iter().map(problem).collect()
}

fn dropped_keys<'e>(change: &Change<'e>, retirements: &Retirements<'_>) -> Vec<DroppedKey<'e>> {
    if [change.before, change.after].into_iter().any(hides_its_encryption) {
        let why = "the kind of encryption is a placeholder";
        return vec![not_compared(change.after, Severity::Info, why, "check the manifests after substitution")];
    }
    let keeper = keeper(change.after);
    // The API server drops a status that comes from Git, and only an operator that tracks keys writes its own.
    let status_counts = keeper == Keeper::Manifests || tracks_keys(change.after) == Some(true);
    let [old_secrets, new_secrets] = [change.before, change.after].map(|cluster| key_secrets(change, cluster));
    let Some(before) = key_ring(change.before, &old_secrets, status_counts) else {
        let (why, fix) = ("`secretEncryption` was invalid before", "compare with the last revision that was applied");
        return Vec::from_iter(edits_keys(change).then(|| not_compared(change.after, Severity::Warning, why, fix)));
    };
    if before.keys.is_empty() {
        return Vec::new();
    }
    let retired = retirements.of_cluster(change.after);
    if loses_its_wiring(change) {
        let lost = key_safety::stranded(&before, &KeyRing::default(), &retired, Keeper::Manifests);
        return lost.into_iter().map(|stranded| unwired(change, stranded.key)).collect();
    }
    let Some(mut after) =
        key_ring(change.after, &new_secrets, status_counts).filter(|_| says_its_keys(change.after, keeper))
    else {
        // The fault itself is another rule's error.
        let is_broken = change.after.is_whole() && edits_keys(change);
        let why = "`secretEncryption` is invalid or incomplete";
        return Vec::from_iter(is_broken.then(|| not_compared(change.after, Severity::Info, why, "correct it")));
    };
    let mut doubts = Vec::new();
    for key in &before.keys {
        let Key::Aescbc { secret, .. } = key else { continue };
        let [old, new] = [&old_secrets, &new_secrets].map(|secrets| secrets[secret.as_str()]);
        if old != KeySecret::Absent && new == KeySecret::Absent {
            after.deleted_secrets.push(secret.clone());
        }
        if !retired.include(key.kind(), secret) {
            doubts.extend(doubt_about_secret(change.after, key, old, new));
        }
    }
    let stranded = key_safety::stranded(&with_release_in_doubt(before, change), &after, &retired, keeper);
    stranded.into_iter().map(|stranded| described(change, stranded)).chain(doubts).collect()
}

/// Whether the text of a key differs, be it valid or not.
fn edits_keys(change: &Change<'_>) -> bool {
    let [old, new] = [change.before, change.after].map(Placed::open);
    key_texts(&old) != key_texts(&new)
}

fn key_texts<'t>(cluster: &'t Object<'t>) -> Vec<&'t str> {
    let (spec, status) = (cluster.at("spec.secretEncryption"), cluster.at("status.secretEncryption"));
    let in_spec = ["kms.azure.activeKey", "kms.azure.backupKey", "aescbc.activeKey", "aescbc.backupKey"];
    let in_status = ["activeKey.azure", "targetKey.azure"];
    let keys = in_spec.map(|path| spec.at(path)).into_iter().chain(in_status.map(|path| status.at(path)));
    keys.flat_map(|key| ["keyVaultName", "keyName", "keyVersion", "name"].map(|part| key.get(part).text())).collect()
}

/// An unknown release whose image is replaced may well have been one before 4.23.
fn with_release_in_doubt(before: KeyRing, change: &Change<'_>) -> KeyRing {
    let is_upgraded = change.before.intent.release.image != change.after.intent.release.image;
    KeyRing { tracks_keys: before.tracks_keys.or(is_upgraded.then_some(false)), ..before }
}

/// For an aescbc key that the cluster still names, and whose Secret changes in a way that its bytes do not show.
fn doubt_about_secret<'e>(after: Placed<'e>, key: &Key, old: KeySecret, new: KeySecret) -> Option<DroppedKey<'e>> {
    use KeySecret::{Absent, Opaque, Plain};
    let Key::Aescbc { secret, .. } = key else { return None };
    let is_its_name = |name: &&Value<Name>| name.written().is_some_and(|name| **name == **secret);
    let location = after.intent.encryption.aescbc.iter().find(is_its_name)?.location();
    let (problem, fix) = match (old, new) {
        (Plain(_) | Opaque(_), Absent) => (
            format!(
                "the key {key} is in use, and its Secret no longer holds it in the input, so pruning may delete it"
            ),
            "restore the Secret, or make sure that something else keeps the same bytes there",
        ),
        (Opaque(_), Plain(_) | Opaque(_)) | (Plain(_), Opaque(_)) if old != new => (
            format!("whether the key {key} is kept was not checked: its Secret changes, and is encrypted"),
            "make sure that its bytes are the same; a new key belongs into a new Secret",
        ),
        _ => return None,
    };
    let (key, is_compared) = (key.clone(), new == Absent);
    Some(DroppedKey { key, severity: Severity::Warning, is_compared, location, problem, fix: fix.into() })
}

fn hides_its_encryption(cluster: Placed<'_>) -> bool {
    cluster.intent.encryption.kms.fault().is_some_and(|fault| fault.field_state == FieldState::Placeholder)
}

fn not_compared<'e>(after: Placed<'e>, severity: Severity, why: &str, fix: &str) -> DroppedKey<'e> {
    DroppedKey {
        key: Key::PartlyKnown([None, None, None]),
        severity,
        is_compared: false,
        location: after.intent.encryption.kms.location(),
        problem: format!("whether the keys are kept was not checked: {why}"),
        fix: fix.into(),
    }
}

/// What `revision` has of each aescbc Secret that the cluster names before or after.
fn key_secrets<'e>(change: &Change<'e>, revision: Placed<'_>) -> KeySecrets<'e> {
    let names = [change.before, change.after].into_iter().flat_map(|cluster| &cluster.intent.encryption.aescbc);
    let names: HashSet<&str> = names.filter_map(|name| Some(&**name.written()?)).collect();
    names.into_iter().map(|name| (name, KeySecret::of(revision, name))).collect()
}

/// `None` if a fault or a placeholder hides how the cluster encrypts.
fn key_ring(cluster: Placed<'_>, held: &KeySecrets<'_>, status_counts: bool) -> Option<KeyRing> {
    let encryption = &cluster.intent.encryption;
    let counts = |location: &Location| status_counts || location.field().starts_with("spec.");
    let keys = match encryption.kms.written()? {
        Some(kms) => kms.keys().filter(|key| counts(&key.location)).map(|key| azure_key(key, kms)).collect(),
        None => {
            let secrets = encryption.aescbc.iter().filter(|it| counts(it.location())).filter_map(|it| it.written());
            secrets
                .map(|name| Key::Aescbc { secret: name.to_string(), fingerprint: held[&**name].fingerprint() })
                .collect()
        }
    };
    Some(KeyRing { keys, tracks_keys: tracks_keys(cluster), deleted_secrets: Vec::new() })
}

fn tracks_keys(cluster: Placed<'_>) -> Option<bool> {
    let release = &cluster.intent.release;
    release.known_version().map(|_| release.row().tracks_keys)
}

fn azure_key(key: &encryption::Key, kms: &encryption::Kms) -> Key {
    match key.known() {
        Some(key) => Key::Azure { key, is_managed_hsm: kms.is_managed_hsm.known() == Some(&true) },
        None => Key::PartlyKnown([&key.vault, &key.name, &key.version].map(|it| it.known().map(|it| it.to_string()))),
    }
}

/// A patch that says nothing of the keys leaves them as they are.
fn says_its_keys(cluster: Placed<'_>, keeper: Keeper) -> bool {
    let encryption = &cluster.intent.encryption;
    match encryption.azure_kms() {
        Some(kms) => kms.active.location.state() != FieldState::Missing,
        None => {
            encryption.kms.location().state() != FieldState::Missing
                || cluster.is_whole()
                || keeper == Keeper::Manifests
        }
    }
}

/// A kube-apiserver that kustomize has left in the cluster's former namespace counts too.
fn keeper(cluster: Placed<'_>) -> Keeper {
    let former = &cluster.environment.package.item(cluster.intent.item).header.former;
    let is_left_behind =
        |(namespace, name): &(String, String)| has_api_server_in(cluster, &default_namespace(namespace, name));
    if has_api_server(cluster) || former.iter().any(is_left_behind) { Keeper::Manifests } else { Keeper::Operator }
}

fn has_api_server(cluster: Placed<'_>) -> bool {
    let Placed { environment, intent } = cluster;
    let is_alone =
        || intent.configs.is_alone || environment.intents.iter().all(|other| other.id.name == intent.id.name);
    intent.control_plane_namespace.written().is_some_and(|namespace| has_api_server_in(cluster, namespace))
        || has_api_server_in(cluster, "") && is_alone()
}

fn has_api_server_in(cluster: Placed<'_>, namespace: &str) -> bool {
    let workloads = cluster.intent.configs.wire_or_default().spec.workloads.iter();
    let renamed = workloads.filter(|workload| workload.role == ComponentId::Kms).map(|workload| &*workload.name);
    let mut names = renamed.chain([ComponentId::Kms.component().deployment]);
    names.any(|name| cluster.environment.package.all(&Kind::DEPLOYMENT.key(namespace, name)).next().is_some())
}

/// Whether `wire` gave kube-apiserver its keys, and would no longer.
///
/// Where the encryption config itself is in the input, that is compared instead.
fn loses_its_wiring(change: &Change<'_>) -> bool {
    let is_wired = |cluster: Placed<'_>| cluster.intent.configs.wire_or_default().is_given() && has_api_server(cluster);
    let has_config = |cluster: Placed<'_>| {
        let mut namespaces = change.before.intent.encryption_namespaces();
        namespaces
            .any(|namespace| cluster.environment.package.all(&Kind::SECRET.key(&namespace, SECRET)).next().is_some())
    };
    change.before.intent.encryption.azure_kms().is_some()
        && is_wired(change.before)
        && !is_wired(change.after)
        && !has_config(change.before)
        && !has_config(change.after)
}

fn unwired<'e>(change: &Change<'e>, key: Key) -> DroppedKey<'e> {
    let intent = change.after.intent;
    let (location, why, fix) = if intent.configs.wire_or_default().is_given() {
        (
            intent.control_plane_namespace.location(),
            "kube-apiserver is no longer found in the control-plane namespace",
            "restore the Deployment, or correct `controlPlaneNamespace` and `workloads`",
        )
    } else {
        (
            intent.name.location(),
            "no AzureIdentityConfig selects this cluster any more",
            "correct the cluster's labels or the config's `clusterSelector`",
        )
    };
    let problem = format!("kube-apiserver would be rendered without the key {key}, and could not read its data: {why}");
    DroppedKey { key, severity: Severity::Error, is_compared: true, location, problem, fix: fix.into() }
}

fn described<'e>(change: &Change<'e>, Stranded { key, was_active, cause }: Stranded) -> DroppedKey<'e> {
    const KEEP: &str = "keep it as `backupKey`";
    let (why, fix) = match cause {
        Cause::SwitchedOff => ("encryption cannot be switched off", "restore it"),
        Cause::OtherKind => ("no key of its kind is served any more", "stay with that kind, or move to a new cluster"),
        Cause::NotServed | Cause::Overwritten => {
            ("its Secret now holds another key", "restore it, and put the new key into a new Secret")
        }
        Cause::SecretDeleted => ("its Secret is deleted", "keep the Secret until the data has moved"),
        Cause::NoOperator => ("kube-apiserver is in the input, so no operator keeps it", KEEP),
        Cause::NotTracked => ("before 4.23 the operator does not keep it", KEEP),
        Cause::NotYetTracked => {
            ("the operator keeps it only once it runs 4.23", "upgrade first, or keep it as `backupKey`")
        }
        Cause::UnknownRelease => (
            "the release is not known, and before 4.23 the operator does not keep it",
            "keep it as `backupKey`, or name the release in the annotation `hcp-identity.io/release`",
        ),
        Cause::MayBeInUse => ("it may still be in use", "write every encrypted object again"),
        Cause::NotCompared => {
            ("part of a key is a placeholder, or is not given", "check the manifests after substitution")
        }
    };
    let (problem, fix) = if cause == Cause::NotCompared {
        (format!("whether the key {key} is kept was not checked: {why}"), fix.into())
    } else {
        let retire = format!("once no data is left under it, add it to the annotation `{}`", retired::ANNOTATION);
        (
            format!("the key {key} is dropped, and data under it could never be read again: {why}"),
            format!("{fix}; {retire}"),
        )
    };
    // Flux and Argo CD apply what was built, so nothing is left to fill in a placeholder that takes a key's place.
    let is_final = change.after.environment.build_inputs.deployer.is_some() && matches!(key, Key::Azure { .. });
    let severity = if is_final { cause.severity().max(Severity::Warning) } else { cause.severity() };
    let (location, is_compared) = (slot(change.after, was_active), cause != Cause::NotCompared);
    DroppedKey { key, severity, is_compared, location, problem, fix }
}

/// Where the dropped key stood: at the most precise field that the new revision still has.
fn slot(after: Placed<'_>, was_active: bool) -> &Location {
    let encryption = &after.intent.encryption;
    match (encryption.azure_kms(), encryption.aescbc.first()) {
        (Some(kms), _) if was_active => &kms.active.location,
        (Some(kms), _) => &kms.backup_location,
        (None, Some(active)) if was_active => active.location(),
        _ => encryption.kms.location(),
    }
}
