//! The wiring of a cluster as plain data, and how it differs between two Intents.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::change::{Change, Impact, WiringChange};
use crate::cluster::ComponentId;
use crate::intent::{Intent, Value};
use crate::krm::format::StandIn;
use crate::krm::{Desired, Finding, Generated, Key, Kind, Severity, secret};
use crate::wiring;
use crate::yaml::Tree;

/// The keys by which Kubernetes tells the entries of a list apart.
const MERGE_KEYS: [&str; 3] = ["mountPath", "name", "ip"];

#[derive(Default)]
pub(super) struct Wiring {
    /// By `Kind/name`. A Deployment is what is added to its pod spec.
    objects: BTreeMap<String, Json>,
    /// For an object, the Deployments that restart when it changes.
    readers: BTreeMap<String, BTreeSet<String>>,
    /// Why some of it is missing.
    pub faults: Vec<Finding>,
}

fn name_of(key: &Key) -> String {
    format!("{}/{}", key.kind, key.name)
}

impl Wiring {
    pub fn of(intent: &Intent) -> Self {
        // Its control plane is the service's.
        if intent.aro.is_some() {
            return Self::default();
        }
        let intent = &with_stand_ins(intent);
        let expected = wiring::expected(intent);
        let faults = expected.report.into_iter().filter(|it| it.severity == Severity::Error).collect();
        let mut own = Self { faults, ..Self::default() };
        own.objects.extend(expected.objects.iter().map(|(_, object)| (name_of(&object.key), readable(object))));
        for secret in &expected.guest_secrets {
            own.objects.insert(format!("Secret/{} in the guest", secret.key.qualified_name()), readable(secret));
        }

        let mut pods: BTreeMap<String, Desired> = BTreeMap::new();
        for pod in expected.pods {
            let name = format!("Deployment/{}", pod.deployment);
            // The ingress operator watches its credentials, and reloads them in place. Only `wire` rolls it for them.
            let reloads = pod.component.id == ComponentId::Ingress && !intent.configs.wire_or_default().is_given();
            let is_read_at_start = |key: &&Key| !(reloads && key.is(Kind::SECRET));
            for object in pod.reads.iter().filter(is_read_at_start).map(name_of).chain([name.clone()]) {
                own.readers.entry(object).or_default().insert(pod.deployment.clone());
            }
            // Two roles that disagree about one Deployment are `wire`'s to refuse.
            let _ = pods.entry(name).or_insert(Desired::NOTHING).absorb(pod.additions.to_desired(&pod.container, None));
        }
        for (name, desired) in pods {
            let Some(mut pod) = desired.to_value().map(|value| value.to_json()) else { continue };
            pod["metadata"]["namespace"] = intent.control_plane_namespace.written().map(|it| it.to_string()).into();
            own.objects.insert(name, pod);
        }
        own
    }

    pub fn has_fault(&self, fault: &Finding) -> bool {
        self.faults.iter().any(|own| own.field == fault.field && own.problem == fault.problem)
    }

    /// Adds to `change` what differs in `after`, and the Deployments that restart for it.
    pub fn compare(&self, after: &Self, change: &mut Change) {
        for name in BTreeSet::from_iter(self.objects.keys().chain(after.objects.keys())) {
            let (old, new) = (self.objects.get(name), after.objects.get(name));
            let may_be_unknown = |wiring: &Self, object: Option<_>| object.is_none() && !wiring.faults.is_empty();
            if old == new || may_be_unknown(self, old) || may_be_unknown(after, new) {
                continue;
            }
            differences(name, String::new(), old, new, &mut change.wiring);
            let readers = [self, after].into_iter().filter_map(|wiring| wiring.readers.get(name));
            change.restarts.extend(readers.flatten().cloned());
            change.raise(Impact::Disruptive);
        }
    }
}

/// HyperShift picks an `infraID`, and whoever applies a cluster may give it a namespace. Neither is a fault.
fn with_stand_ins(intent: &Intent) -> Intent {
    fn fill<T: StandIn>(value: &mut Value<T>) {
        if value.is_missing() {
            *value = Value::new(value.location().clone(), Ok(T::stand_in()));
        }
    }
    let mut intent = intent.clone();
    fill(&mut intent.infra_id);
    fill(&mut intent.control_plane_namespace);
    intent
}

/// The object with its data decoded, and with the files in that data parsed. An Intent holds no secret, so none is here.
fn readable(object: &Generated) -> Json {
    let mut json = object.to_json();
    for pointer in ["/data", "/spec/parameters"] {
        for value in json.pointer_mut(pointer).and_then(Json::as_object_mut).into_iter().flat_map(|it| it.values_mut())
        {
            let text = value.as_str().unwrap_or_default();
            let decoded = secret::from_base64(text).filter(|_| object.key.is(Kind::SECRET));
            *value = parsed(decoded.as_ref().map_or(text, |decoded| decoded.reveal()));
        }
    }
    json
}

/// A text of several lines as the JSON or YAML that it holds, as are the texts inside it.
fn parsed(text: &str) -> Json {
    let data =
        text.contains('\n').then(|| Tree::parse(text).ok()).flatten().map(|tree| tree.root().to_value().to_json());
    let Some(mut data) = data.filter(Json::is_object) else { return text.into() };
    // The CSI provider's `objects` is a list of such texts.
    for entry in data.get_mut("array").and_then(Json::as_array_mut).into_iter().flatten() {
        *entry = entry.as_str().map_or_else(|| entry.clone(), parsed);
    }
    data
}

fn differences(object: &str, path: String, old: Option<&Json>, new: Option<&Json>, found: &mut Vec<WiringChange>) {
    if old == new {
        return;
    }
    // A list that comes or goes is shown by its entries.
    let no_entries = Json::Array(Vec::new());
    let is_list = old.or(new).is_some_and(Json::is_array);
    let [old_parts, new_parts] = [old, new].map(|json| json.or(is_list.then_some(&no_entries)).and_then(parts));
    let count = found.len();
    if let Some((old_parts, new_parts)) = old_parts.zip(new_parts) {
        for step in BTreeSet::from_iter(old_parts.keys().chain(new_parts.keys())) {
            let path = format!("{path}{step}").trim_start_matches('.').to_owned();
            differences(object, path, old_parts.get(step).copied(), new_parts.get(step).copied(), found);
        }
    }
    // Otherwise it is a scalar, or only the order of a list differs.
    if found.len() == count {
        found.push(WiringChange { object: object.into(), path, old: old.cloned(), new: new.cloned() });
    }
}

/// The children of a mapping or list, each by its step in a path.
fn parts(json: &Json) -> Option<BTreeMap<String, &Json>> {
    match json {
        Json::Object(fields) => Some(fields.iter().map(|(key, value)| (format!(".{key}"), value)).collect()),
        Json::Array(entries) => {
            let named: BTreeMap<_, _> =
                entries.iter().filter_map(|it| Some((format!("[{}]", entry_name(it)?), it))).collect();
            let numbered = entries.iter().enumerate().map(|(index, entry)| (format!("[{index}]"), entry));
            Some(if named.len() == entries.len() { named } else { numbered.collect() })
        }
        _ => None,
    }
}

/// An entry's merge key, or an argument's flag.
fn entry_name(entry: &Json) -> Option<&str> {
    match entry {
        Json::String(argument) => argument.split('=').next(),
        _ => MERGE_KEYS.iter().find_map(|key| entry.get(key)?.as_str()),
    }
}
