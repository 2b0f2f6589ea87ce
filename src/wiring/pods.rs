//! What a component's pod gains.

use serde_json::json;

use super::access::{TOKEN_DIR, TOKEN_FILE};
use super::stand_in::OrStandIn;
use super::{Access, CREDENTIALS_DIR, ComponentObjects, ControlPlane, Delivery};

use crate::cluster::ComponentId;
use crate::cluster::components::{self, AUDIENCE, Artifact, Env, Fill, Kubeconfig, OWN_POD};
use crate::config::wire::Workload;
use crate::krm::pod::{Container, EnvVar, PodAdditions, Volume, VolumeMount};
use crate::krm::{Generated, Kind, Report};

const TOKEN_VOLUME: &str = "cloud-token";

/// The container that is to get a component's identity.
#[derive(Clone, Copy)]
pub struct WiredContainer<'t> {
    pub container: &'t str,
    /// The entry of `workloads` that asks for it.
    pub workload: Option<&'t Workload>,
}

pub struct Pod<'p> {
    pub additions: PodAdditions,
    /// The generated objects that it reads when it starts.
    pub reads: Vec<&'p Generated>,
}

impl ControlPlane<'_> {
    /// Whether HyperShift's Deployment of `part`, or the one that `workload` names, gains anything.
    pub fn changes_pod(&self, part: &ComponentObjects, workload: Option<&Workload>) -> bool {
        let (access, component) = (&part.access, part.access.component);
        let gets_credential = match access.delivery {
            Delivery::KeyVault { .. } | Delivery::Token => component.pod.is_some(),
            Delivery::Metadata => self.config.spec.msi.adapter.is_some(),
        };
        let is_users_own = workload.is_some_and(|it| it.container.as_deref() != Some(component.container));
        gets_credential || is_users_own || part.id() == ComponentId::Kms || !access.variables(&component.env).is_empty()
    }

    /// `None` for kube-apiserver if its keys cannot be read.
    pub fn pod<'p>(
        &'p self,
        part: &'p ComponentObjects,
        target: WiredContainer<'_>,
        report: &mut Report,
    ) -> Option<Pod<'p>> {
        let mut additions = match part.id() {
            ComponentId::Kms => self.for_api_server(&part.access, target, report)?,
            _ => self.for_operator(&part.access, target, report),
        };
        // The ConfigMap is for the nodes.
        let mut reads: Vec<_> = part.objects.iter().filter(|object| !object.key.is(Kind::CONFIG_MAP)).collect();
        if part.id() == ComponentId::ControlPlaneOperator
            && let Some(kms) = self.part(ComponentId::Kms)
        {
            super::kms::mount_for_validation(&kms.access, &mut additions);
            reads.extend(kms.objects.iter().filter(|object| object.key.name == kms.access.component.class));
        }
        Some(Pod { additions, reads })
    }

    fn for_operator(&self, access: &Access, target: WiredContainer<'_>, report: &mut Report) -> PodAdditions {
        let component = access.component;
        let (pod, env) = match &component.pod {
            None if target.container != component.container => (Some(&OWN_POD.0), &OWN_POD.1),
            pod => (pod.as_ref(), &component.env),
        };
        let mut additions = PodAdditions { env: self.variables(access, env), ..PodAdditions::default() };
        match (&access.delivery, pod) {
            (Delivery::KeyVault { .. }, Some(pod)) => {
                additions.mounts.push(VolumeMount::read_only(pod.volume, CREDENTIALS_DIR));
                additions.volumes.push(Volume::secrets_store(pod.volume, component.class));
            }
            (Delivery::Token, Some(pod)) => {
                additions.mounts.push(VolumeMount::new(TOKEN_VOLUME, TOKEN_DIR));
                additions.volumes.push(Volume::in_memory(TOKEN_VOLUME));
                let minter = self.token_minter(access, pod, target, ("cloud-token-minter", TOKEN_VOLUME), report);
                let by_default = self.intent.release_of(component).native_sidecars;
                if pod.native_minter && self.config.spec.native_sidecars.unwrap_or(by_default) {
                    additions.init_containers.push(as_native_sidecar(minter));
                } else {
                    additions.sidecars.push(minter);
                }
                additions.service_account = component.objects.iter().find_map(|artifact| match *artifact {
                    Artifact::ServiceAccount(name) => Some(name),
                    _ => None,
                });
            }
            (Delivery::Metadata, Some(_)) => self.add_msi_adapter(&mut additions),
            (Delivery::Metadata, None) => self.pass_msi_adapter_on(&mut additions),
            (_, None) => {}
        }
        additions
    }

    pub(super) fn variables(&self, access: &Access, env: &Env) -> Vec<EnvVar> {
        let fill = |fill| match (fill, &access.delivery) {
            (Fill::Literal(value), _) => Some(value.into()),
            (Fill::ClientId, _) => access.client_id.as_deref().map(String::from),
            (Fill::TenantId, _) => Some(self.account.azure.tenant.clone()),
            (Fill::TokenFile, _) => Some(TOKEN_FILE.into()),
            (Fill::Class, _) => Some(access.component.class.into()),
            (Fill::CredentialPath, delivery) => delivery.credential_path(),
            (Fill::CredentialName, Delivery::KeyVault { secret, .. }) => Some(secret.name.to_string()),
            (Fill::KeyVaultUser, Delivery::KeyVault { reader, .. }) => Some(reader.to_string()),
            (Fill::CredentialName | Fill::KeyVaultUser, _) => None,
        };
        access.variables(env).iter().filter_map(|&(name, value)| Some(EnvVar::new(name, fill(value)?))).collect()
    }

    /// A container called `name` that keeps a token of the component's service account in `volume`.
    pub(super) fn token_minter(
        &self,
        access: &Access,
        pod: &components::Pod,
        target: WiredContainer<'_>,
        (name, volume): (&'static str, &str),
        report: &mut Report,
    ) -> Container {
        let image = self.inputs.token_minter_image.or_stand_in(report);
        let subject = &access.component.azure.subjects[pod.subject];
        let mut minter = Container {
            command: vec!["/usr/bin/control-plane-operator", "token-minter"],
            args: vec![
                format!("--token-audience={AUDIENCE}"),
                format!("--service-account-namespace={}", subject.namespace),
                format!("--service-account-name={}", subject.account),
                format!("--token-file={TOKEN_FILE}"),
            ],
            volume_mounts: vec![VolumeMount::new(volume, TOKEN_DIR)],
            ..Container::new(name, &image).requesting("10m", "30Mi")
        };
        match (target.workload.and_then(|workload| workload.kubeconfig_volume.as_deref()), pod.kubeconfig) {
            (Some(volume), _) | (None, Kubeconfig::Volume(volume)) => {
                minter.args.push("--kubeconfig=/etc/kubernetes/kubeconfig".into());
                minter.volume_mounts.push(VolumeMount::new(volume, "/etc/kubernetes"));
            }
            (None, Kubeconfig::Secret(secret)) => {
                minter.args.push(format!("--kubeconfig-secret-namespace={}", self.namespace));
                minter.args.push(format!("--kubeconfig-secret-name={secret}"));
            }
        }
        minter
    }

    /// The containers that imitate a managed identity, for a pod that signs in itself.
    pub(super) fn add_msi_adapter(&self, additions: &mut PodAdditions) {
        let Some(adapter) = &self.config.spec.msi.adapter else { return };
        let security_context = Some(json!({"capabilities": {"add": ["NET_ADMIN"]}}));
        let init = Container { security_context, ..Container::new("adapter-init", &adapter.init_image) };
        additions.init_containers.push(init);
        let variables = ["AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET", "AZURE_TENANT_ID"];
        additions.sidecars.push(Container {
            args: vec!["sp".into()],
            env: variables.map(|name| EnvVar::from_secret(name, &adapter.credentials_secret, name)).into(),
            ..Container::new("adapter-server", &adapter.server_image)
        });
    }

    /// What an operator needs to give those containers to its operands.
    fn pass_msi_adapter_on(&self, additions: &mut PodAdditions) {
        let Some(adapter) = &self.config.spec.msi.adapter else { return };
        additions.env.extend([
            EnvVar::new("AZURE_ADAPTER_INIT_IMAGE", &*adapter.init_image),
            EnvVar::new("AZURE_ADAPTER_SERVER_IMAGE", &*adapter.server_image),
            EnvVar::from_secret("CLIENT_ID_SECRET", &adapter.credentials_secret, "AZURE_CLIENT_SECRET"),
            EnvVar::from_secret("TENANT_ID", &adapter.credentials_secret, "AZURE_TENANT_ID"),
        ]);
    }
}

/// The main container then starts only once there is a token.
fn as_native_sidecar(minter: Container) -> Container {
    let probe = json!({"exec": {"command": ["test", "-f", TOKEN_FILE]}, "periodSeconds": 1, "failureThreshold": 30});
    Container { restart_policy: Some("Always"), startup_probe: Some(probe), ..minter }
}
