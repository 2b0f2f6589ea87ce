//! Azure KMS for etcd: which key writes and which reads, and the sidecars that serve them.

use serde_json::json;

use super::access::TOKEN_DIR;
use super::objects::KMS_CONFIG;
use super::rules::ENCRYPTION;
use super::stand_in::OrStandIn;
use super::{Access, CREDENTIALS_DIR, ControlPlane, Delivery, WiredContainer};
use crate::azure::cloud_config;
use crate::azure::key_vault::KmsKey;
use crate::cluster::ComponentId;
use crate::cluster::encryption::{self, Provider};
use crate::cluster::rules::UNSUPPORTED_CLOUD;
use crate::intent::Intent;
use crate::krm::format::STAND_IN;
use crate::krm::pod::{Container, HostAlias, PodAdditions, Port, Volume, VolumeMount};
use crate::krm::secret::SecretData;
use crate::krm::{Generated, NEVER_PRUNE, Report, Severity};

pub const CONFIG_FLAG: &str = "--encryption-provider-config";
pub const CONFIG_DIR: &str = "/etc/kubernetes/secret-encryption";
const SOCKET_VOLUME: &str = "kms-socket";
const SOCKET_DIR: &str = "/opt";
const LOGIN_VOLUME: &str = "azure-kms-credentials";
const TOKEN_VOLUME: &str = "azure-kms-cloud-token";

/// Where a key is served.
pub struct Slot {
    pub container: &'static str,
    socket: &'static str,
    health_port: u16,
    metrics_port: u16,
}

/// The key in the first writes; both read.
pub const SLOTS: [Slot; 2] = [
    Slot {
        container: "azure-kms-provider-active",
        socket: "unix:///opt/azurekmsactive.socket",
        health_port: 8787,
        metrics_port: 8095,
    },
    Slot {
        container: "azure-kms-provider-backup",
        socket: "unix:///opt/azurekmsbackup.socket",
        health_port: 8788,
        metrics_port: 8096,
    },
];

/// The keys that kube-apiserver is given.
pub struct Keys {
    /// In the order of [`SLOTS`].
    served: Vec<KmsKey>,
    pub managed_hsm: bool,
    /// The name of the vault, if it has to be reached through the private router.
    private_vault: Option<String>,
}

impl Keys {
    /// `None` for a cluster without KMS, or once the problems are on record.
    pub(super) fn of(intent: &Intent, report: &mut Report) -> Option<Self> {
        let (kms, config) = (intent.encryption.azure_kms()?, intent.configs.wire_or_default());
        let promoted = config.spec.kms.as_ref().and_then(|kms| kms.promoted_key_version.as_deref());
        let served = kms.served_keys(promoted, report);
        let (managed_hsm, is_private) = (kms.is_managed_hsm.need(report), kms.is_private.need(report));
        let served = served?;
        if promoted.is_some_and(|version| served[0].key_version != version) {
            let problem = "this is not the version of `status.secretEncryption.targetKey`, so no key is promoted";
            let finding = config.finding("kms.promotedKeyVersion", &ENCRYPTION, problem, "correct or remove it");
            report.add(finding.with_severity(Severity::Warning));
        }
        let vault = kms.active.vault.written()?;
        let private_vault = (*is_private? && !intent.is_self_managed()).then(|| vault.to_string());
        Some(Self { served, managed_hsm: *managed_hsm?, private_vault })
    }

    pub fn providers(&self, api_version: &str) -> Vec<Provider> {
        let provider = |(key, slot): (&KmsKey, &Slot)| {
            Provider::kms(key.provider_name(self.managed_hsm), slot.socket, api_version)
        };
        self.served.iter().zip(&SLOTS).map(provider).collect()
    }
}

/// The control-plane operator validates the key with the provider's credential.
pub(super) fn mount_for_validation(kms: &Access, additions: &mut PodAdditions) {
    if let (Delivery::KeyVault { .. }, Some(pod)) = (&kms.delivery, &kms.component.pod) {
        additions.mounts.push(VolumeMount::read_only(pod.volume, "/mnt/kms"));
        additions.volumes.push(Volume::secrets_store(pod.volume, kms.component.class));
    }
}

impl ControlPlane<'_> {
    /// `None` for a cluster without KMS, or one whose keys cannot be read.
    pub fn keys(&self) -> Option<&Keys> {
        self.keys.as_ref()
    }

    /// Makes the EncryptionConfiguration one of the objects that kube-apiserver reads.
    pub fn add_encryption_config(&mut self, providers: &[Provider]) {
        let data = SecretData::default().with(encryption::KEY, encryption::to_yaml(providers));
        if let Some(part) = self.parts.iter_mut().find(|part| part.id() == ComponentId::Kms) {
            part.objects.push(Generated::secret(self.namespace, encryption::SECRET, &data).hinted(&NEVER_PRUNE));
        }
    }

    pub(super) fn for_api_server(
        &self,
        access: &Access,
        target: WiredContainer<'_>,
        report: &mut Report,
    ) -> Option<PodAdditions> {
        let (keys, pod) = (self.keys()?, access.component.pod.as_ref()?);
        let mut additions = PodAdditions {
            args: vec![format!("{CONFIG_FLAG}={CONFIG_DIR}/{}", encryption::KEY)],
            mounts: vec![VolumeMount::new(encryption::SECRET, CONFIG_DIR), VolumeMount::new(SOCKET_VOLUME, SOCKET_DIR)],
            volumes: vec![
                Volume::secret(encryption::SECRET, encryption::SECRET, None),
                Volume::secret(LOGIN_VOLUME, KMS_CONFIG, Some((cloud_config::KEY, "azure.json"))),
                Volume::empty_dir(SOCKET_VOLUME),
            ],
            ..PodAdditions::default()
        };
        if self.intent.release_of(access.component).pins_encryption_config {
            additions.args.push(format!("{CONFIG_FLAG}-automatic-reload=false"));
        }
        let image = self.inputs.kms_provider_image.or_stand_in(report);
        if let Some(vault) = &keys.private_vault {
            additions.host_aliases.push(self.vault_alias(vault, keys.managed_hsm, report));
        }
        let credential_mount = match access.delivery {
            Delivery::KeyVault { .. } => {
                additions.volumes.push(Volume::secrets_store(pod.volume, access.component.class));
                Some(VolumeMount::read_only(pod.volume, CREDENTIALS_DIR))
            }
            Delivery::Token => {
                additions.volumes.push(Volume::in_memory(TOKEN_VOLUME));
                let names = ("azure-kms-token-minter", TOKEN_VOLUME);
                additions.sidecars.push(self.token_minter(access, pod, target, names, report));
                Some(VolumeMount::read_only(TOKEN_VOLUME, TOKEN_DIR))
            }
            Delivery::Metadata => {
                self.add_msi_adapter(&mut additions);
                None
            }
        };
        let providers = keys.served.iter().zip(&SLOTS).map(|(key, slot)| {
            let mut provider = provider(&image, key, slot, keys.managed_hsm);
            provider.env = self.variables(access, &access.component.env);
            provider.volume_mounts.extend(credential_mount.clone());
            provider
        });
        additions.sidecars.splice(..0, providers);
        Some(additions)
    }

    /// In ARO HCP the private router relays to the vault's private endpoint.
    fn vault_alias(&self, vault: &str, managed_hsm: bool, report: &mut Report) -> HostAlias {
        let ip = self.inputs.router_ip.or_stand_in(report);
        let domain = self.account.azure.cloud.vault_domain.unwrap_or_else(|| {
            let problem = "the host name of a vault in this cloud is not known, so a private vault cannot be reached";
            report.add(self.intent.account.cloud.location().finding(&UNSUPPORTED_CLOUD, problem, "use public access"));
            STAND_IN
        });
        let service = if managed_hsm { "managedhsm" } else { "vault" };
        HostAlias { ip: ip.to_string(), hostnames: [format!("{vault}.{service}.{domain}")] }
    }
}

fn provider(image: &str, key: &KmsKey, slot: &Slot, managed_hsm: bool) -> Container {
    let mut args = vec![
        format!("--keyvault-name={}", key.key_vault_name),
        format!("--key-name={}", key.key_name),
        format!("--key-version={}", key.key_version),
        format!("--listen-addr={}", slot.socket),
        format!("--healthz-port={}", slot.health_port),
        format!("--metrics-addr={}", slot.metrics_port),
        "--healthz-path=/healthz".into(),
        "--config-file-path=/etc/kubernetes/azure.json".into(),
        "-v=1".into(),
    ];
    args.extend(managed_hsm.then(|| "--managed-hsm".into()));
    Container {
        args,
        ports: vec![Port { name: "http", container_port: slot.health_port, protocol: "TCP" }],
        undeclared_ports: vec![slot.metrics_port],
        volume_mounts: vec![
            VolumeMount::new(LOGIN_VOLUME, "/etc/kubernetes"),
            VolumeMount::new(SOCKET_VOLUME, SOCKET_DIR),
        ],
        liveness_probe: Some(json!({
            "httpGet": {"path": "/healthz", "port": slot.health_port, "scheme": "HTTP"},
            "initialDelaySeconds": 120,
            "timeoutSeconds": 160,
            "periodSeconds": 300,
            "successThreshold": 1,
            "failureThreshold": 3,
        })),
        ..Container::new(slot.container, image).requesting("10m", "10Mi")
    }
}
