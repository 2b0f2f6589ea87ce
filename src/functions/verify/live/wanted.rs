//! The objects that are compared for one cluster. `--collect` asks for exactly these.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json};

use crate::cluster::encryption;
use crate::functions::verify::kubectl;
use crate::intent::Intent;
use crate::krm::{Generated, Key, Kind, Severity, secret};
use crate::wiring::{self, ExpectedPod};

pub struct Wanted {
    pub cluster: Key,
    /// The control plane's.
    pub namespace: String,
    pub objects: Vec<WantedObject>,
    /// Each with what its components add to its pod.
    pub deployments: BTreeMap<Key, Vec<ExpectedPod>>,
    /// The Secret with the signing key, if any identity trusts the cluster's tokens.
    pub signing_key: Option<Key>,
    /// The fields that keep a part of the wiring from being worked out.
    pub gaps: Vec<String>,
    pub lacks_key_vault_user: bool,
}

pub struct WantedObject {
    pub key: Key,
    /// A Secret has its values decoded, under `stringData`.
    pub manifest: Json,
}

impl Wanted {
    /// `None` unless Git settles where the cluster and its control plane are.
    pub fn of(intent: &Intent) -> Option<Self> {
        let namespace =
            intent.name.known().and(intent.namespace.known()).and(intent.control_plane_namespace.known())?;
        let expected = wiring::expected(intent);
        let mut deployments: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for pod in expected.pods {
            deployments.entry(Kind::DEPLOYMENT.key(namespace, &pod.deployment)).or_default().push(pod);
        }
        let errors = expected.report.iter().filter(|finding| finding.severity == Severity::Error);
        // The data plane's IDs are for Secrets inside the hosted cluster.
        let errors = errors.filter(|it| it.field.as_ref().is_none_or(|field| !field.contains(".dataPlane")));
        let has_key_vault_user = intent.configs.wire_or_default().spec.key_vault_user_client_id.is_some();
        Some(Self {
            cluster: intent.location.object().clone(),
            namespace: namespace.to_string(),
            objects: expected.objects.iter().map(|(_, object)| WantedObject::new(object)).collect(),
            deployments,
            signing_key: intent.is_federated.then(|| kubectl::signing_key(namespace)),
            gaps: errors.map(|it| it.field.as_ref().map_or(it.problem.clone(), |field| format!("`{field}`"))).collect(),
            lacks_key_vault_user: intent.credentials_vault.is_some() && !has_key_vault_user,
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        let objects = self.objects.iter().map(|object| &object.key);
        [&self.cluster].into_iter().chain(self.deployments.keys()).chain(objects).chain(&self.signing_key)
    }

    /// The entries of Secrets that are read.
    pub fn secret_entries(&self) -> impl Iterator<Item = &str> {
        let secrets = self.objects.iter().filter(|object| object.key.is(Kind::SECRET));
        let entries = secrets.flat_map(WantedObject::entries).map(|(name, _)| name);
        entries.chain(self.signing_key.as_ref().map(|_| kubectl::PUBLIC_KEYS))
    }
}

impl WantedObject {
    fn new(object: &Generated) -> Self {
        let mut manifest = object.to_json();
        let data = manifest.as_object_mut().filter(|_| object.key.is(Kind::SECRET)).and_then(|it| it.remove("data"));
        if let Some(Json::Object(data)) = data {
            let decoded = |value: &Json| secret::from_base64(value.as_str().unwrap_or_default()).unwrap_or_default();
            let entries = data.iter().map(|(name, value)| (name.clone(), decoded(value).reveal().into()));
            manifest["stringData"] = entries.collect::<Map<_, _>>().into();
        }
        Self { key: object.key.clone(), manifest }
    }

    /// Where a patch writes its entries as text.
    pub fn store(&self) -> &'static str {
        if self.key.is(Kind::SECRET) { "stringData" } else { "data" }
    }

    /// Of a Secret or ConfigMap.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.manifest[self.store()].as_object().into_iter().flatten();
        entries.map(|(name, value)| (name.as_str(), value.as_str().unwrap_or_default()))
    }

    pub fn is_encryption_config(&self) -> bool {
        self.key.is(Kind::SECRET) && self.key.name == encryption::SECRET
    }
}
