//! One cluster in two revisions: gathers what the [table of safe steps](super::steps) needs, and what it cannot see.

use std::collections::{HashMap, HashSet};

use super::steps::{Keeper, KeyChange, KeyRing, Refusal, Step};
use super::{KeyProblem, Verdict};
use crate::azure::ArmId;
use crate::cluster::components::Scope;
use crate::cluster::encryption::SECRET;
use crate::cluster::{ComponentId, default_namespace};
use crate::intent::encryption::{self, Kms};
use crate::intent::key_safety::Key;
use crate::intent::key_secret::KeySecret;
use crate::intent::pairing::{Change, Placed};
use crate::intent::release::ReleaseChange;
use crate::intent::retired::{RetiredKeys, Retirements};
use crate::intent::{Intent, Value};
use crate::krm::format::Name;
use crate::krm::{FieldState, Kind, Location, Object, Report};

/// What one revision has of each aescbc Secret that the cluster names in either.
type KeySecrets<'e> = HashMap<&'e str, KeySecret>;

/// A fault or a placeholder hides how the cluster encrypts.
struct Unreadable;

/// `retirements` are those of the head.
pub(super) fn compare(pair: &Change<'_>, retirements: &Retirements<'_>) -> Vec<KeyProblem> {
    let (base, head) = (pair.before, pair.after);
    let [old_secrets, new_secrets] = [base, head].map(|revision| key_secrets(pair, revision));
    let (before, after) = match (key_ring(base, &old_secrets), key_ring(head, &new_secrets)) {
        (Ok(before), Ok(after)) => (before, after),
        (Ok(None), Err(Unreadable)) => return Vec::new(),
        (_, after) => return Vec::from_iter(unreadable(pair, after.is_err())),
    };
    let release = ReleaseChange::between(&base.intent.release, &head.intent.release);
    let keeper = if runs_own_api_server(base) || runs_own_api_server(head) {
        Keeper::Manifests
    } else if release.is_tracked() {
        Keeper::TrackingOperator
    } else {
        Keeper::Operator
    };
    let retired = retirements.of_cluster(head);
    if let Some(before) = before.as_ref().filter(|_| loses_its_wiring(pair)) {
        return vec![unwired(head.intent, &before.active)];
    }
    if !says_its_keys(head, keeper) {
        return Vec::new();
    }
    let change = KeyChange {
        before: before.as_ref(),
        after: after.as_ref(),
        retired_before: &base.intent.retired_keys(),
        retired: &retired,
        release,
        keeper,
    };

    let mut problems = changed_secrets(head.intent, &change, [&old_secrets, &new_secrets]);
    problems.extend(unknown_key(pair, &change));
    if problems.iter().any(|problem| problem.verdict != Verdict::Note) {
        return problems;
    }
    match change.check() {
        Ok(steps) => problems.extend(steps.into_iter().filter_map(|step| caveat(pair, &change, step))),
        Err(refusal) => problems = vec![refused(head.intent, *refusal)],
    }
    problems
}

fn key_secrets<'e>(pair: &Change<'e>, revision: Placed<'_>) -> KeySecrets<'e> {
    let names = [pair.before, pair.after].into_iter().flat_map(|cluster| &cluster.intent.encryption.aescbc);
    let names: HashSet<&str> = names.filter_map(|name| Some(&**name.written()?)).collect();
    names.into_iter().map(|name| (name, KeySecret::of(revision, name))).collect()
}

fn key_ring(cluster: Placed<'_>, secrets: &KeySecrets<'_>) -> Result<Option<KeyRing>, Unreadable> {
    let encryption = &cluster.intent.encryption;
    let keys = match encryption.kms.written().ok_or(Unreadable)? {
        Some(kms) => azure_keys(cluster, kms),
        None => {
            let in_spec = encryption.aescbc.iter().filter(|name| name.location().field().starts_with("spec."));
            in_spec.map(|name| aescbc_key(name, secrets)).collect()
        }
    };
    Ok(KeyRing::of(keys))
}

/// The API server drops a status that comes from Git, so only `wire` goes by one.
fn azure_keys(cluster: Placed<'_>, kms: &Kms) -> Vec<Key> {
    let is_managed_hsm = kms.is_managed_hsm.known() == Some(&true);
    if kms.status_active.is_some() && runs_own_api_server(cluster) {
        let settings = cluster.intent.configs.wire_or_default().spec.kms.as_ref();
        let promoted = settings.and_then(|it| it.promoted_key_version.as_deref());
        return match kms.served_keys(promoted, &mut Report::default()) {
            Some(served) => served.into_iter().map(|key| Key::Azure { key, is_managed_hsm }).collect(),
            None => vec![Key::Unknown("in the status".into())],
        };
    }
    let as_key = |key: &encryption::Key| match key.known() {
        Some(key) => Key::Azure { key, is_managed_hsm },
        None => {
            Key::Unknown([&key.vault, &key.name, &key.version].map(|it| it.written().map_or("?", |it| it)).join("/"))
        }
    };
    [&kms.active].into_iter().chain(&kms.backup).map(as_key).collect()
}

fn aescbc_key(name: &Value<Name>, secrets: &KeySecrets<'_>) -> Key {
    match name.known() {
        Some(name) => Key::Aescbc { secret: name.to_string(), fingerprint: secrets[&**name].fingerprint() },
        None => Key::Unknown(format!("aescbc/{}", name.written().map_or("?", |it| it))),
    }
}

/// A patch that says nothing of the keys leaves them as they are.
fn says_its_keys(cluster: Placed<'_>, keeper: Keeper) -> bool {
    let encryption = &cluster.intent.encryption;
    let location = encryption.azure_kms().map_or(encryption.kms.location(), |kms| &kms.active.location);
    location.state() != FieldState::Missing || cluster.is_whole() || keeper == Keeper::Manifests
}

/// Whether the text at any of `fields` of a cluster differs, be it valid or not.
fn edits(pair: &Change<'_>, fields: for<'t> fn(&'t Object<'t>) -> Vec<&'t str>) -> bool {
    let [old, new] = [pair.before, pair.after].map(Placed::open);
    fields(&old) != fields(&new)
}

fn key_texts<'t>(cluster: &'t Object<'t>) -> Vec<&'t str> {
    let (spec, status) = (cluster.at("spec.secretEncryption"), cluster.at("status.secretEncryption"));
    let in_spec = ["kms.azure.activeKey", "kms.azure.backupKey", "aescbc.activeKey", "aescbc.backupKey"];
    let in_status = ["activeKey.azure", "targetKey.azure"];
    let keys = in_spec.map(|path| spec.at(path)).into_iter().chain(in_status.map(|path| status.at(path)));
    keys.flat_map(|key| ["keyVaultName", "keyName", "keyVersion", "name"].map(|part| key.get(part).text())).collect()
}

fn provider_texts<'t>(cluster: &'t Object<'t>) -> Vec<&'t str> {
    ["spec.secretEncryption.type", "spec.secretEncryption.kms.provider"].map(|path| cluster.at(path).text()).into()
}

/// For a cluster of which one revision does not say how it encrypts. An invalid value is another rule's error too.
fn unreadable(pair: &Change<'_>, is_in_head: bool) -> Option<KeyProblem> {
    let is_placeholder = |cluster: Placed<'_>| {
        cluster.intent.encryption.kms.fault().is_some_and(|fault| fault.field_state == FieldState::Placeholder)
    };
    let has_placeholder = is_placeholder(pair.before) || is_placeholder(pair.after);
    let (why, fix) = if has_placeholder {
        ("the kind of encryption is a placeholder", SUBSTITUTE)
    } else if is_in_head {
        ("`secretEncryption` is invalid", "correct it")
    } else {
        ("`secretEncryption` is invalid in the base revision", "compare with the last revision that was applied")
    };
    let is_edited = edits(pair, key_texts) || (has_placeholder || is_in_head) && edits(pair, provider_texts);
    let verdict = if is_edited { Verdict::NotCompared } else { Verdict::Note };
    let problem = format!("whether the keys are kept was not checked: {why}");
    let location = pair.after.intent.encryption.kms.location();
    (is_edited || has_placeholder).then(|| KeyProblem::new(verdict, location, problem, fix))
}

const SUBSTITUTE: &str = "write the value out, or compare both revisions after substitution, with `--previous`";

/// For a cluster that encrypted before, and has a key in either revision that is not written out.
fn unknown_key(pair: &Change<'_>, change: &KeyChange<'_>) -> Option<KeyProblem> {
    let before = change.before?;
    let unknown = change.after.into_iter().chain([before]).flat_map(KeyRing::keys).find(|key| !key.is_known())?;
    let intent = pair.after.intent;
    let is_gone = |key: &&Key| key.is_known() && change.after.is_none_or(|after| !after.has(key));
    if let Some(old) = before.keys().filter(is_gone).find(|key| **key == before.active || !key.is_in(change.retired)) {
        let problem = format!(
            "the key {old} is dropped, and data under it could never be read again: {unknown} is a placeholder or incomplete"
        );
        let location = if *old == before.active { active_slot(intent) } else { backup_slot(intent) };
        return Some(KeyProblem::new(Verdict::Refused, location, problem, "write every key out").about(old));
    }
    let is_edited = change.before != change.after || edits(pair, key_texts);
    let verdict = if is_edited { Verdict::NotCompared } else { Verdict::Note };
    let problem = format!("whether the keys are kept was not checked: {unknown} is a placeholder or incomplete");
    Some(KeyProblem::new(verdict, active_slot(intent), problem, SUBSTITUTE))
}

/// The bytes of an aescbc key never change: the operator overwrites its only copy with them.
fn changed_secrets(head: &Intent, change: &KeyChange<'_>, secrets: [&KeySecrets<'_>; 2]) -> Vec<KeyProblem> {
    use KeySecret::{Absent, Opaque, Plain};
    let Some((before, after)) = change.before.zip(change.after) else { return Vec::new() };
    let problem_with = |key: &Key| {
        let Key::Aescbc { secret, .. } = key else { return None };
        let named = head.encryption.aescbc.iter().find(|name| name.written().is_some_and(|name| **name == **secret));
        if !is_needed(key, named.is_some(), [before, after], change.retired) {
            return None;
        }
        let (verdict, what, fix) = match secrets.map(|secrets| secrets[secret.as_str()]) {
            [old, new] if old == new => return None,
            [Plain(_), Plain(_)] => (
                Verdict::Refused,
                "gets other bytes, and data under it could never be read again",
                "restore them, and put the new key into a new Secret",
            ),
            [_, Absent] => (
                Verdict::Refused,
                "leaves the input while data is under it, so pruning may delete it",
                "keep the Secret until another key writes and the data has moved",
            ),
            [Absent, _] => (
                Verdict::Note,
                "is new in the input, so its bytes were not compared",
                "make sure that they are those on the management cluster",
            ),
            [Opaque(_), _] | [_, Opaque(_)] => (
                Verdict::NotCompared,
                "was not compared: its Secret changes, and is encrypted or is there twice",
                "leave the Secret as it is, and put a new key into a new Secret",
            ),
        };
        let location = named.map_or(active_slot(head), Value::location);
        Some(KeyProblem::new(verdict, location, format!("the key {key} {what}"), fix).about(key))
    };
    before.keys().filter_map(problem_with).collect()
}

/// Whether the Secret of `key`, which is one of `before`, has to stay as it is.
fn is_needed(key: &Key, is_still_named: bool, [before, after]: [&KeyRing; 2], retired: &RetiredKeys) -> bool {
    if *key == before.active {
        // A tracking operator goes on reading it after it is replaced.
        is_still_named || after.active.kind() == key.kind() && !after.has(key)
    } else {
        is_still_named && !key.is_in(retired)
    }
}

fn refused(head: &Intent, Refusal { step, key, problem, fix }: Refusal<'_>) -> KeyProblem {
    let location = match step {
        Step::AddBackup { .. } | Step::DropBackup { .. } => backup_slot(head),
        Step::RetireActive { .. } => &head.retired_keys_location(),
        Step::ChangeRelease { .. } => head.release.version.location(),
        _ => active_slot(head),
    };
    KeyProblem::new(Verdict::Refused, location, problem, fix).about(key)
}

/// What a step that is in the table still depends on.
fn caveat(pair: &Change<'_>, change: &KeyChange<'_>, step: Step<'_>) -> Option<KeyProblem> {
    match step {
        Step::SkipStage { new } if change.keeper != Keeper::TrackingOperator => {
            let problem = format!("until every replica has rolled, the old ones cannot read what {new} writes");
            let fix = "add the new key as `backupKey` first, and exchange the two once that has rolled out";
            Some(KeyProblem::new(Verdict::Note, active_slot(pair.after.intent), problem, fix).about(new))
        }
        Step::ReplaceActive { old, new } if old.vault() != new.vault() => leaves_vault(pair, old),
        _ => None,
    }
}

/// All data is still under `old` when the key moves to another vault.
fn leaves_vault(pair: &Change<'_>, old: &Key) -> Option<KeyProblem> {
    let (vault, location) = (old.vault()?, active_slot(pair.after.intent));
    let Some(scope) = vault_scopes(pair.before.intent, &[Scope::Vault]).pop() else {
        let problem = format!("the data stays under the key {old} until the operator has moved it");
        let fix = format!("keep the KMS identity's access to the vault {vault} until the status names the new key");
        return Some(KeyProblem::new(Verdict::Note, location, problem, fix).about(old));
    };
    if vault_scopes(pair.after.intent, &[Scope::Vault, Scope::PreviousVault]).contains(&scope) {
        return None;
    }
    let problem = format!(
        "the key moves to another vault, so `iam` drops the role assignment on {vault}, while all data is under {old}"
    );
    let id = ArmId::parse(&scope);
    let [name, group] = [ArmId::name, ArmId::group].map(|part| id.as_ref().and_then(part).unwrap_or("?"));
    let fix = format!("keep it in the AzureIAMConfig: `previousKeyVaults: [{{name: {name}, resourceGroup: {group}}}]`");
    Some(KeyProblem::new(Verdict::Refused, location, problem, fix).about(old))
}

/// The vaults on which `iam` assigns the KMS identity its role. Letter case counts, as it does for the assignment's GUID.
fn vault_scopes(intent: &Intent, purposes: &[Scope]) -> Vec<String> {
    let Some(config) = intent.configs.iam.as_ref().filter(|_| intent.is_self_managed()) else { return Vec::new() };
    if config.spec.existing.get(ComponentId::Kms).is_some_and(|existing| existing.grants) {
        return Vec::new();
    }
    let scopes = intent.scopes(intent.component(ComponentId::Kms)).into_iter();
    scopes.filter(|(purpose, _)| purposes.contains(purpose)).filter_map(|(_, id)| id.written().cloned()).collect()
}

/// The most precise field that the cluster has for its active key.
fn active_slot(intent: &Intent) -> &Location {
    let encryption = &intent.encryption;
    match (encryption.azure_kms(), encryption.aescbc.first()) {
        (Some(kms), _) => &kms.active.location,
        (None, Some(active)) => active.location(),
        (None, None) => encryption.kms.location(),
    }
}

fn backup_slot(intent: &Intent) -> &Location {
    let encryption = &intent.encryption;
    match (encryption.azure_kms(), encryption.aescbc.get(1)) {
        (Some(kms), _) => &kms.backup_location,
        (None, Some(backup)) => backup.location(),
        (None, None) => encryption.kms.location(),
    }
}

/// A kube-apiserver that kustomize has left in the cluster's former namespace counts too.
fn runs_own_api_server(cluster: Placed<'_>) -> bool {
    let former = &cluster.environment.package.item(cluster.intent.item).header.former;
    let is_left_behind =
        |(namespace, name): &(String, String)| has_api_server_in(cluster, &default_namespace(namespace, name));
    has_api_server(cluster) || former.iter().any(is_left_behind)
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

fn unwired(head: &Intent, key: &Key) -> KeyProblem {
    let (location, why, fix) = if head.configs.wire_or_default().is_given() {
        (
            head.control_plane_namespace.location(),
            "kube-apiserver is no longer found in the control-plane namespace",
            "restore the Deployment, or correct `controlPlaneNamespace` and `workloads`",
        )
    } else {
        (
            head.name.location(),
            "no AzureIdentityConfig selects this cluster any more",
            "correct the cluster's labels or the config's `clusterSelector`",
        )
    };
    let problem = format!("kube-apiserver would be rendered without the key {key}, and could not read its data: {why}");
    KeyProblem::new(Verdict::Refused, location, problem, fix).about(key)
}
