//! What the wiring needs and the HostedCluster does not say.

use crate::azure::ClientId;
use crate::intent::Intent;
use crate::krm::format::{Image, IpAddress, StandIn};
use crate::krm::secret::SecretData;
use crate::krm::{Parsed, shell};

/// Each is missing without harm until something needs it.
pub struct Inputs {
    pub token_minter_image: Parsed<Image>,
    pub kms_provider_image: Parsed<Image>,
    /// The client ID with which the CSI driver reads Key Vault.
    pub key_vault_user: Parsed<ClientId>,
    /// Where a private vault is reached.
    pub router_ip: Parsed<IpAddress>,
    /// The service principal, which only the first form of the certificate API has.
    pub service_principal: Option<SecretData>,
}

impl Inputs {
    /// As the cluster's `wire` config gives them.
    pub fn from_config(intent: &Intent) -> Self {
        let config = intent.configs.wire_or_default();
        let spec = &config.spec;
        let image = |image: &Option<Image>, key: &str, name_in_release: &str| {
            let release = intent.release.control_plane_image().filter(|image| !image.starts_with('-'));
            let release = format!("{:.300}", release.unwrap_or("RELEASE_IMAGE"));
            let info = shell::command(["oc", "adm", "release", "info", &release]);
            let fix = format!("look the image up with `{info} --image-for={name_in_release}`");
            config.needed(image, key, &fix)
        };
        let key_vault_user_fix = "give the client ID with which the CSI driver reads Key Vault, which is \
            ARO_HCP_KEY_VAULT_USER_CLIENT_ID in the HyperShift operator's environment";
        let namespace = intent.control_plane_namespace.written().map_or("NAMESPACE", |namespace| namespace);
        let router_ip = spec.kms.as_ref().and_then(|kms| kms.private_router_ip.clone());
        let get_router = shell::command(["kubectl", "-n", namespace, "get", "service", "private-router"]);
        let router_fix = format!("a private vault is reached through the router: `{get_router}` shows its cluster IP");
        Self {
            token_minter_image: image(&spec.images.token_minter, "images.tokenMinter", "hypershift"),
            kms_provider_image: image(&spec.images.kms_provider, "images.kmsProvider", "azure-kms-encryption-provider"),
            key_vault_user: config.needed(&spec.key_vault_user_client_id, "keyVaultUserClientID", key_vault_user_fix),
            router_ip: config.needed(&router_ip, "kms.privateRouterIP", &router_fix),
            service_principal: None,
        }
    }

    /// For those who only compare, it is no fault that one is missing.
    pub(super) fn with_stand_ins(self) -> Self {
        fn given<T: StandIn>(input: Parsed<T>) -> Parsed<T> {
            Ok(input.unwrap_or_else(|_| T::stand_in()))
        }
        Self {
            token_minter_image: given(self.token_minter_image),
            kms_provider_image: given(self.kms_provider_image),
            key_vault_user: given(self.key_vault_user),
            router_ip: given(self.router_ip),
            ..self
        }
    }
}
