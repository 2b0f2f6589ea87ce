//! The table of safe steps. A change of a cluster's keys or release is cut into steps, and passes only if each is in it.
//!
//! `functions/guard/keys.yaml` is the same table for the API server.

use crate::intent::key_safety::Key;
use crate::intent::release::ReleaseChange;
use crate::intent::retired::{ANNOTATION, RetiredKeys};

/// The keys that kube-apiserver is given. Both read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyRing {
    /// The one that writes.
    pub active: Key,
    pub backup: Option<Key>,
}

impl KeyRing {
    /// `None` without any key.
    pub fn of(keys: impl IntoIterator<Item = Key>) -> Option<Self> {
        let mut keys = keys.into_iter();
        Some(Self { active: keys.next()?, backup: keys.next() })
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        [&self.active].into_iter().chain(&self.backup)
    }

    pub fn has(&self, key: &Key) -> bool {
        self.keys().any(|own| own.is_same_as(key))
    }
}

/// Who writes kube-apiserver's encryption config.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeper {
    /// An operator that ignores `backupKey`, and serves an old key until it has moved the data.
    TrackingOperator,
    /// One that serves the two keys of the spec and remembers nothing, for all that is known.
    Operator,
    /// The user's own manifests.
    Manifests,
}

/// One cluster's keys in two revisions. A ring is `None` while it does not encrypt.
pub struct KeyChange<'c> {
    pub before: Option<&'c KeyRing>,
    pub after: Option<&'c KeyRing>,
    pub retired_before: &'c RetiredKeys,
    pub retired: &'c RetiredKeys,
    pub release: ReleaseChange,
    pub keeper: Keeper,
}

#[derive(Clone, Copy, Debug)]
pub enum Step<'c> {
    TurnOn,
    /// Encryption is turned off, or moves between aescbc and KMS.
    LeaveProvider {
        old: &'c Key,
    },
    /// The active key and the backup key change places.
    Exchange {
        new: &'c Key,
    },
    /// A new key writes at once, and the old one becomes the backup.
    SkipStage {
        new: &'c Key,
    },
    /// Another key writes, and the old one is no longer named.
    ReplaceActive {
        old: &'c Key,
        new: &'c Key,
    },
    AddBackup {
        new: &'c Key,
    },
    DropBackup {
        old: &'c Key,
    },
    /// A key is retired that writes in either revision.
    RetireActive {
        key: &'c Key,
    },
    ChangeRelease {
        backup: Option<&'c Key>,
    },
}

/// Why a step is not safe, and the next one that is.
pub struct Refusal<'c> {
    pub step: Step<'c>,
    /// The key that is at stake.
    pub key: &'c Key,
    pub problem: String,
    pub fix: String,
}

const LOST: &str = "data under it could never be read again";

impl<'c> KeyChange<'c> {
    /// The steps of the change, or the first of them that is not safe.
    pub fn check(&self) -> Result<Vec<Step<'c>>, Box<Refusal<'c>>> {
        let steps = self.steps();
        match steps.iter().filter(|step| !self.is_safe(step)).find_map(|&step| self.refusal(step)) {
            Some(refusal) => Err(refusal.into()),
            None => Ok(steps),
        }
    }

    fn is_safe(&self, step: &Step<'_>) -> bool {
        use Keeper::{Manifests, Operator, TrackingOperator};
        match (self.keeper, *step) {
            (_, Step::TurnOn | Step::ChangeRelease { backup: None }) => true,
            (_, Step::LeaveProvider { .. } | Step::RetireActive { .. }) => false,

            (TrackingOperator, Step::ReplaceActive { .. } | Step::Exchange { .. } | Step::SkipStage { .. }) => true,
            (TrackingOperator, Step::AddBackup { .. } | Step::DropBackup { .. } | Step::ChangeRelease { .. }) => true,

            (Operator | Manifests, Step::AddBackup { new }) => self.serves_backup(new) && !self.is_active(new),
            (Operator | Manifests, Step::Exchange { new } | Step::SkipStage { new }) => self.serves_backup(new),
            (Operator | Manifests, Step::DropBackup { old }) => old.is_in(self.retired),
            (Operator | Manifests, Step::ChangeRelease { .. }) => self.release.cannot_start_tracking(),
            (Operator | Manifests, Step::ReplaceActive { .. }) => false,
        }
    }

    fn steps(&self) -> Vec<Step<'c>> {
        let mut steps = Vec::new();
        match (self.before, self.after) {
            (None, None) => {}
            (None, Some(after)) => {
                steps.push(Step::TurnOn);
                steps.extend(after.backup.as_ref().map(|new| Step::AddBackup { new }));
            }
            (Some(before), Some(after)) if before.active.kind() == after.active.kind() => {
                steps.extend(active_step(before, after));
                steps.extend(backup_steps(before, after));
            }
            (Some(before), _) => steps.push(Step::LeaveProvider { old: &before.active }),
        }
        // A wrong entry of the base revision does no harm for as long as the keys stay as they are.
        let is_new = |key: &Key| self.before != self.after || !key.is_in(self.retired_before);
        let writers = self.before.into_iter().chain(self.after).map(|ring| &ring.active);
        steps
            .extend(writers.filter(|key| key.is_in(self.retired) && is_new(key)).map(|key| Step::RetireActive { key }));
        if self.release.changes_operator {
            steps.push(Step::ChangeRelease { backup: self.after.and_then(|ring| ring.backup.as_ref()) });
        }
        steps
    }

    fn is_active(&self, key: &Key) -> bool {
        self.after.is_some_and(|ring| ring.active.is_same_as(key))
    }

    /// Whether a backup key of the same provider as `key` works.
    fn serves_backup(&self, key: &Key) -> bool {
        self.keeper == Keeper::Manifests || key.kind() != "kms" || self.release.serves_backup_kms_key()
    }

    /// `None` for a step that is safe for every cluster.
    fn refusal(&self, step: Step<'c>) -> Option<Refusal<'c>> {
        let (key, problem, fix) = match step {
            Step::TurnOn | Step::ChangeRelease { backup: None } => return None,
            Step::LeaveProvider { old } => (
                old,
                format!("the key {old} is dropped with its provider, and {LOST}"),
                "keep the provider: only a new cluster can have another, or none".into(),
            ),
            Step::AddBackup { new } if self.is_active(new) => (
                new,
                format!("the key {new} is both the active and the backup key, so kube-apiserver may not start"),
                "make the new key the `backupKey`".into(),
            ),
            Step::AddBackup { new } | Step::Exchange { new } | Step::SkipStage { new } => (
                new,
                "before 4.20 the sidecar of `backupKey` cannot sign in, so data under that key could not be read"
                    .into(),
                UPGRADE_FIRST.into(),
            ),
            Step::ReplaceActive { old, new } => (
                old,
                format!("the key {old} is dropped, and {LOST}: {}", self.why_not_tracked()),
                self.way_to_rotate(old, new),
            ),
            Step::DropBackup { old } => (
                old,
                format!("the backup key {old} is dropped, and {LOST}"),
                format!("write every encrypted object again, and then add the key to the annotation `{ANNOTATION}`"),
            ),
            Step::RetireActive { key } => (
                key,
                format!("the key {key} is retired, but it writes in this revision or the base, so data is under it"),
                "retire it in a later change, once another key writes and the data has moved".into(),
            ),
            Step::ChangeRelease { backup: Some(backup) } => (
                backup,
                format!(
                    "the release changes in mid-rotation: from 4.22 the operator may ignore the backup key {backup}, and {LOST}"
                ),
                "change the release while there is no `backupKey`: before the rotation, or once the old key is retired"
                    .into(),
            ),
        };
        Some(Refusal { step, key, problem, fix })
    }

    fn why_not_tracked(&self) -> &'static str {
        if self.keeper == Keeper::Manifests {
            "kube-apiserver is in the input, so no operator keeps it"
        } else if self.release.starts_tracking() {
            "the operator keeps it only once it runs 4.23"
        } else if self.release.is_unknown() {
            "the release is not known in both revisions, and before 4.23 the operator does not keep it"
        } else if self.release.is_tracked() {
            "the status does not show that the operator would keep it"
        } else {
            "before 4.23 the operator does not keep it"
        }
    }

    fn way_to_rotate(&self, old: &Key, new: &Key) -> String {
        let has_operator = self.keeper == Keeper::Operator;
        let in_stages = if self.before.is_some_and(|ring| ring.has(new)) {
            "exchange the two keys, so that it stays as `backupKey`".into()
        } else {
            format!("keep it as `activeKey` and add {new} as `backupKey`; exchange the two once that has rolled out")
        };
        if has_operator && self.release.is_tracked() {
            "wait until `status.secretEncryption` names the old key, and has no `targetKey`".into()
        } else if has_operator && self.release.starts_tracking() {
            "merge the upgrade alone, and change the key once `status.secretEncryption` names the old one".into()
        } else if has_operator && self.release.is_unknown() {
            format!("{in_stages}. From 4.23, first merge the annotation `hcp-identity.io/release` instead")
        } else if has_operator && old.vault() != new.vault() {
            "`backupKey` must be in the active key's vault, so upgrade to 4.23 before you move to another".into()
        } else if !self.serves_backup(new) {
            UPGRADE_FIRST.into()
        } else {
            in_stages
        }
    }
}

const UPGRADE_FIRST: &str = "upgrade to 4.20 or later first, and rotate the key afterwards";

fn active_step<'c>(before: &'c KeyRing, after: &'c KeyRing) -> Option<Step<'c>> {
    let (old, new) = (&before.active, &after.active);
    if new.is_same_as(old) {
        None
    } else if !after.has(old) {
        Some(Step::ReplaceActive { old, new })
    } else if before.has(new) {
        Some(Step::Exchange { new })
    } else {
        Some(Step::SkipStage { new })
    }
}

fn backup_steps<'c>(before: &'c KeyRing, after: &'c KeyRing) -> impl Iterator<Item = Step<'c>> {
    let dropped = before.backup.as_ref().filter(|old| !after.has(old));
    let is_doubled = |ring: &KeyRing| ring.backup.as_ref().is_some_and(|backup| backup.is_same_as(&ring.active));
    let added = after.backup.as_ref().filter(|new| !before.has(new) || is_doubled(after) && !is_doubled(before));
    dropped.map(|old| Step::DropBackup { old }).into_iter().chain(added.map(|new| Step::AddBackup { new }))
}
