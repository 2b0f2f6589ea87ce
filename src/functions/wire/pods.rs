//! What a component's pod gains.

use serde_json::json;

use super::access::{Access, CREDENTIALS_DIR, Delivery, TOKEN_DIR, TOKEN_FILE, credential_path};
use super::context::Context;
use super::locate::Placement;
use super::msi;
use crate::cluster::components::{AUDIENCE, Artifact, Env, Fill, Kubeconfig, OWN_POD, Pod};
use crate::krm::format::Image;
use crate::krm::pod::{Container, EnvVar, PodAdditions, Volume, VolumeMount};

const TOKEN_VOLUME: &str = "cloud-token";

pub(super) fn additions(
    cx: &mut Context<'_>,
    access: &Access,
    placement: &Placement<'_>,
    container: &str,
) -> PodAdditions {
    let component = access.component;
    let (pod, env) = match &component.pod {
        None if container != component.container => (Some(&OWN_POD.0), &OWN_POD.1),
        pod => (pod.as_ref(), &component.env),
    };
    let mut additions = PodAdditions { env: variables(cx, access, env), ..PodAdditions::default() };
    match (access.delivery, pod) {
        (Delivery::KeyVault, Some(pod)) => {
            additions.mounts.push(VolumeMount::read_only(pod.volume, CREDENTIALS_DIR));
            additions.volumes.push(Volume::secrets_store(pod.volume, component.class));
        }
        (Delivery::Token, Some(pod)) => {
            additions.mounts.push(VolumeMount::new(TOKEN_VOLUME, TOKEN_DIR));
            additions.volumes.push(Volume::in_memory(TOKEN_VOLUME));
            let minter = token_minter(cx, access, pod, placement, "cloud-token-minter", TOKEN_VOLUME);
            if pod.native_minter && cx.spec().native_sidecars.unwrap_or(true) {
                let probe = json!({"exec": {"command": ["test", "-f", TOKEN_FILE]}, "periodSeconds": 1, "failureThreshold": 30});
                additions.init_containers.push(Container {
                    restart_policy: Some("Always"),
                    startup_probe: Some(probe),
                    ..minter
                });
            } else {
                additions.sidecars.push(minter);
            }
            let account =
                |artifact: &Artifact| if let Artifact::ServiceAccount(name) = *artifact { Some(name) } else { None };
            additions.service_account = component.objects.iter().find_map(account);
        }
        (Delivery::Metadata, _) => msi::add_adapter(cx, pod.is_some(), &mut additions),
        (_, None) => {}
    }
    additions
}

pub(super) fn variables(cx: &mut Context<'_>, access: &Access, env: &Env) -> Vec<EnvVar> {
    let credential = &access.credential;
    let mut fill = |fill| match fill {
        Fill::Literal(value) => value.into(),
        Fill::ClientId => credential.client_id.to_string(),
        Fill::TenantId => cx.account.tenant.clone(),
        Fill::TokenFile => TOKEN_FILE.into(),
        Fill::Class => access.component.class.into(),
        Fill::CredentialName => credential.secret.as_ref().map(|secret| secret.name.to_string()).unwrap_or_default(),
        Fill::CredentialPath => credential_path(credential),
        Fill::KeyVaultUser => cx.key_vault_user().to_string(),
    };
    (access.variables)(env).iter().map(|&(name, value)| EnvVar::new(name, fill(value))).collect()
}

/// An image that HyperShift takes from the release, where it is called `in_release`.
pub(super) fn release_image(cx: &mut Context<'_>, image: &Option<Image>, key: &str, in_release: &str) -> Image {
    let release = cx.cluster.spec.at("release.image").known().unwrap_or("RELEASE_IMAGE");
    let remedy = format!("look the image up with `oc adm release info {release:.300} --image-for={in_release}`");
    cx.report.need(cx.config.needed(image, key, &remedy))
}

/// A container that keeps a token of the component's service account in the volume `volume`.
pub(super) fn token_minter(
    cx: &mut Context<'_>,
    access: &Access,
    pod: &Pod,
    placement: &Placement<'_>,
    name: &'static str,
    volume: &str,
) -> Container {
    let image = release_image(cx, &cx.spec().images.token_minter, "images.tokenMinter", "hypershift");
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
    match (placement.workload.and_then(|workload| workload.kubeconfig_volume.as_deref()), pod.kubeconfig) {
        (Some(volume), _) | (None, Kubeconfig::Volume(volume)) => {
            minter.args.push("--kubeconfig=/etc/kubernetes/kubeconfig".into());
            minter.volume_mounts.push(VolumeMount::new(volume, "/etc/kubernetes"));
        }
        (None, Kubeconfig::Secret(secret)) => {
            minter.args.push(format!("--kubeconfig-secret-namespace={}", cx.namespace));
            minter.args.push(format!("--kubeconfig-secret-name={secret}"));
        }
    }
    minter
}
