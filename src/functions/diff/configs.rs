//! The configs that select a cluster, compared a key at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value as Json;
use uuid::Uuid;

use super::change::{Change, Impact};
use super::steps::Steps;
use crate::config::{ClusterConfigs, Config, Spec, iam, wire};
use crate::intent::Intent;

/// The keys whose own keys are each a setting. No value of the user's is among those, so a summary can name them.
const SECTIONS: [&str; 7] = ["clientIDsFrom", "existing", "images", "kms", "msi", "names", "roles"];

type Selected<T> = Option<Arc<Config<T>>>;

/// One of the configs of a cluster.
struct Slot<T> {
    noun: &'static str,
    get: fn(&ClusterConfigs) -> &Selected<T>,
    set: fn(&mut ClusterConfigs, Selected<T>),
    /// Whether two specs agree in the keys that shape the output, and neither the wiring nor what Azure holds.
    have_same_policy: fn(&T, &T) -> bool,
}

const MANAGEMENT: Slot<wire::Spec> = Slot {
    noun: "the wire config",
    get: |configs| &configs.management,
    set: |configs, config| configs.management = config,
    have_same_policy: |old, new| {
        let selectors = |spec: &wire::Spec| spec.workloads.iter().map(|it| it.selector.clone()).collect::<Vec<_>>();
        (old.absent_workloads, old.on_conflict, selectors(old))
            == (new.absent_workloads, new.on_conflict, selectors(new))
    },
};

const GUEST: Slot<wire::Spec> = Slot {
    noun: "the guest config",
    get: |configs| &configs.guest,
    set: |configs, config| configs.guest = config,
    have_same_policy: |old, new| old.on_conflict == new.on_conflict,
};

const IAM: Slot<iam::Spec> = Slot {
    noun: "the iam config",
    get: |configs| &configs.iam,
    set: |configs, config| configs.iam = config,
    have_same_policy: |old, new| {
        (&old.namespace, old.on_delete, old.on_conflict, &old.credential_from, &old.tags)
            == (&new.namespace, new.on_delete, new.on_conflict, &new.credential_from, &new.tags)
            && old.client_ids_from.is_some() == new.client_ids_from.is_some()
    },
};

pub(super) fn compare(steps: &mut Steps<'_>) {
    for slot in [MANAGEMENT, GUEST] {
        if let Some(removal) = slot.compare(steps) {
            removal.raise(Impact::Disruptive).note("what `wire` made with it is no longer in the output");
        }
    }
    // `iam` makes nothing for a HostedCluster with managed identities.
    if steps.current().is_self_managed() || steps.current().aro.is_some() {
        compare_adopted(steps);
        IAM.compare(steps);
    }
}

/// Comes before the `iam` config, so that a cluster which gains both never has the derived names in between.
fn compare_adopted(steps: &mut Steps<'_>) {
    let [old, new] = [steps.current(), steps.target()].map(|intent| intent.configs.adopted.clone());
    // The pins are too long to show, and an approval must hold for these alone.
    let digest = |config: &Selected<iam::Spec>| {
        let pins = config.as_ref()?.data()["adopted"].to_string();
        Some(format!("digest {}", Uuid::new_v5(&Uuid::NAMESPACE_OID, pins.as_bytes()).simple()))
    };
    if digest(&old) != digest(&new) {
        let location = new.as_ref().or(old.as_ref()).and_then(|config| config.location("adopted"));
        let mut change = Change::of_value("`adopted` of the iam config", digest(&old), digest(&new), location);
        steps.advance(|it, _| it.configs.adopted = new, &mut change);
        steps.record(change);
    }
}

/// Takes over where the vaults are. For a key that moves to another vault, that is one step with the key.
pub(super) fn adopt_vaults(intent: &mut Intent, target: &Intent) {
    let Some((current, target)) = IAM.given(intent).zip(IAM.given(target)) else { return };
    let adopt = |data: Json, key| with_value(&data, &[key], target.data().get(key));
    let data = ["keyVaultResourceGroup", "previousKeyVaults"].into_iter().fold(current.data().clone(), adopt);
    intent.configs.iam = current.with_data(data).map(Arc::new).or(Some(current));
}

impl<T: Spec + Clone> Slot<T> {
    fn given(&self, intent: &Intent) -> Selected<T> {
        (self.get)(&intent.configs).clone().filter(|config| config.is_given())
    }

    /// Gives the change if the cluster loses its config.
    fn compare<'s>(&self, steps: &'s mut Steps<'_>) -> Option<&'s mut Change> {
        let (old, new) = (self.given(steps.current()), self.given(steps.target()));
        if let (Some(old), Some(new)) = (&old, &new) {
            for path in differing_paths(old.data(), new.data()) {
                self.compare_key(steps, &path, new);
            }
            return None;
        }
        let location = new.as_ref().or(old.as_ref())?.location("");
        let name = |config: &Selected<T>| config.as_ref().map(|config| config.name().to_owned());
        let mut change = Change::of_value(self.noun, name(&old), name(&new), location);
        steps.advance(|it, _| (self.set)(&mut it.configs, new.clone()), &mut change);
        Some(steps.record(change)).filter(|_| new.is_none())
    }

    /// A key that does nothing for this cluster, or is merely set to its default, is no change.
    fn compare_key(&self, steps: &mut Steps<'_>, path: &[&str], target: &Config<T>) -> Option<()> {
        let current = self.given(steps.current())?;
        let (old, new) = (value_at(current.data(), path), value_at(target.data(), path));
        let edited = current.with_data(with_value(current.data(), path, new))?;
        let has_other_policy = !(self.have_same_policy)(&current.spec, &edited.spec);

        let (key, shown) =
            (path.join("."), |value: &Json| value.as_str().map_or_else(|| value.to_string(), Into::into));
        let noun = format!("`{key}` of {}", self.noun);
        let mut change = Change::of_value(&noun, old.map(shown), new.map(shown), target.location(&key));
        let has_effect = steps.advance(|it, _| (self.set)(&mut it.configs, Some(edited.into())), &mut change);
        if has_effect || has_other_policy {
            steps.record(change);
        }
        Some(())
    }
}

fn keys<'j>(old: &'j Json, new: &'j Json) -> BTreeSet<&'j str> {
    [old, new].into_iter().filter_map(Json::as_object).flat_map(|fields| fields.keys().map(String::as_str)).collect()
}

fn differing_paths<'j>(old: &'j Json, new: &'j Json) -> Vec<Vec<&'j str>> {
    let mut paths = Vec::new();
    for key in keys(old, new) {
        if SECTIONS.contains(&key) {
            paths.extend(keys(&old[key], &new[key]).into_iter().map(|inner| vec![key, inner]));
        } else {
            paths.push(vec![key]);
        }
    }
    paths.retain(|path| value_at(old, path) != value_at(new, path));
    paths
}

fn value_at<'j>(data: &'j Json, path: &[&str]) -> Option<&'j Json> {
    path.iter().try_fold(data, |parent, key| parent.get(key))
}

/// `data` with `value` at `path`, or with nothing there. A section that is left empty goes too.
fn with_value(data: &Json, path: &[&str], value: Option<&Json>) -> Json {
    let Some((key, below)) = path.split_first() else { return value.cloned().unwrap_or_default() };
    let mut fields = data.as_object().cloned().unwrap_or_default();
    match with_value(&data[key], below, value) {
        Json::Null => fields.shift_remove(*key),
        Json::Object(section) if section.is_empty() => fields.shift_remove(*key),
        child => fields.insert((*key).into(), child),
    };
    fields.into()
}
