//! The parts of a pod spec that functions add. These are only ever written, so they hold no more than is set.

use serde::Serialize;
use serde_json::{Value as Json, json};

pub const SECRETS_STORE_DRIVER: &str = "secrets-store.csi.k8s.io";

#[derive(Clone, Debug, Serialize)]
pub struct EnvVar {
    pub name: &'static str,
    #[serde(flatten)]
    source: EnvSource,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
enum EnvSource {
    Value(String),
    ValueFrom(Json),
}

impl EnvVar {
    pub fn new(name: &'static str, value: impl Into<String>) -> Self {
        Self { name, source: EnvSource::Value(value.into()) }
    }

    pub fn from_secret(name: &'static str, secret: &str, key: &str) -> Self {
        Self { name, source: EnvSource::ValueFrom(json!({"secretKeyRef": {"name": secret, "key": key}})) }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VolumeMount {
    pub name: String,
    pub mount_path: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub read_only: bool,
}

impl VolumeMount {
    pub fn new(name: &str, mount_path: &'static str) -> Self {
        Self { name: name.into(), mount_path, read_only: false }
    }

    pub fn read_only(name: &str, mount_path: &'static str) -> Self {
        Self { read_only: true, ..Self::new(name, mount_path) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Volume {
    pub name: &'static str,
    #[serde(flatten)]
    source: Json,
}

impl Volume {
    pub fn empty_dir(name: &'static str) -> Self {
        Self { name, source: json!({"emptyDir": {}}) }
    }

    pub fn in_memory(name: &'static str) -> Self {
        Self { name, source: json!({"emptyDir": {"medium": "Memory"}}) }
    }

    pub fn secrets_store(name: &'static str, class: &str) -> Self {
        let csi = json!({"driver": SECRETS_STORE_DRIVER, "readOnly": true, "volumeAttributes": {"secretProviderClass": class}});
        Self { name, source: json!({"csi": csi}) }
    }

    /// A Secret that only the pod's user and group can read. `only` picks one key, and gives its file name.
    pub fn secret(name: &'static str, secret: &str, only: Option<(&str, &str)>) -> Self {
        let mut source = json!({"secretName": secret, "defaultMode": 0o640});
        if let Some((key, path)) = only {
            source["items"] = json!([{"key": key, "path": path}]);
        }
        Self { name, source: json!({"secret": source}) }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Port {
    pub name: &'static str,
    pub container_port: u16,
    pub protocol: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct HostAlias {
    pub ip: String,
    pub hostnames: [String; 1],
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    pub name: &'static str,
    pub image: String,
    pub image_pull_policy: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart_policy: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<EnvVar>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<Port>,
    /// Ports that it listens on and does not declare.
    #[serde(skip)]
    pub undeclared_ports: Vec<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub volume_mounts: Vec<VolumeMount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub startup_probe: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub liveness_probe: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub security_context: Option<Json>,
}

impl Container {
    pub fn new(name: &'static str, image: &str) -> Self {
        let image_pull_policy = if image.ends_with(":latest") { "Always" } else { "IfNotPresent" };
        Self { name, image: image.into(), image_pull_policy, ..Self::default() }
    }

    pub fn requesting(self, cpu: &str, memory: &str) -> Self {
        Self { resources: Some(json!({"requests": {"cpu": cpu, "memory": memory}})), ..self }
    }
}
