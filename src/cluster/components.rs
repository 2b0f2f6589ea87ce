//! Everything about each component that signs in to Azure. A new component is a new row.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Mode;
use crate::azure::roles::{self, RoleDefinition};

/// The audience of every federated token.
pub const AUDIENCE: &str = "openshift";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ComponentId {
    CloudProvider,
    NodePoolManagement,
    ControlPlaneOperator,
    ImageRegistry,
    Ingress,
    Network,
    Disk,
    File,
    Kms,
}

#[derive(Debug)]
pub struct Component {
    pub id: ComponentId,
    /// Its key in the cluster's identity block.
    pub key: &'static str,
    /// The mode in which the CRD does not require that key.
    pub optional_in: Option<Mode>,
    /// It does not run when this capability is disabled.
    pub capability: Option<&'static str>,
    pub written_by: Operator,
    pub deployment: &'static str,
    pub container: &'static str,
    pub selector: &'static [(&'static str, &'static str)],
    /// The SecretProviderClass of its credential.
    pub class: &'static str,
    /// How its pod gets the credential. `None` for an operator that only passes names on to its operands.
    pub pod: Option<Pod>,
    pub env: Env,
    pub objects: &'static [Artifact],
    pub guest: Option<Guest>,
    pub azure: AzureSide,
}

/// The program that writes a component's Deployment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// One for the whole management cluster, and the newest whatever a cluster's release.
    HyperShift,
    /// It comes from the cluster's release.
    ControlPlane,
}

#[derive(Debug)]
pub struct Pod {
    /// The name of the Key Vault volume.
    pub volume: &'static str,
    /// Whose token is minted, as an index into the component's subjects.
    pub subject: usize,
    pub kubeconfig: Kubeconfig,
    /// Its token minter may be a native sidecar.
    pub native_minter: bool,
}

/// How a token minter reaches the hosted cluster's API server.
#[derive(Clone, Copy, Debug)]
pub enum Kubeconfig {
    Volume(&'static str),
    Secret(&'static str),
}

pub type Variables = &'static [(&'static str, Fill)];

/// The variables of its main container, in each mode.
#[derive(Debug)]
pub struct Env {
    pub managed: Variables,
    pub workload: Variables,
    pub certificate: Variables,
    pub msi: Variables,
}

/// What a variable is set to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Literal(&'static str),
    ClientId,
    TenantId,
    TokenFile,
    Class,
    CredentialName,
    CredentialPath,
    KeyVaultUser,
}

/// An object that is generated for a component, apart from its SecretProviderClass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    /// `azure-cloud-config`, as a ConfigMap and as a Secret.
    CloudProviderConfig,
    /// A CSI driver's `cloud.conf`. Before 4.20 only one of them named the VNet.
    StorageConfig {
        secret: &'static str,
        always_has_vnet: bool,
    },
    KmsConfig,
    /// `azure_*` keys, in every mode.
    Credentials(&'static str),
    /// `azure_*` keys, for workload identities only.
    FederatedCredentials(&'static str),
    /// The pod's own ServiceAccount, for workload identities only.
    ServiceAccount(&'static str),
    ClusterIdentity,
}

/// Its credentials Secret inside the hosted cluster.
#[derive(Debug)]
pub struct Guest {
    pub namespace: &'static str,
    pub secret: &'static str,
    /// Its client ID under `managedIdentities.dataPlane`.
    pub data_plane_key: Option<&'static str>,
}

/// What HyperShift's CLI creates for it in Azure.
#[derive(Debug)]
pub struct AzureSide {
    /// The identity is called `<cluster>-<identity>-<infraID>`.
    pub identity: &'static str,
    pub subjects: &'static [Subject],
    pub role: &'static RoleDefinition,
    pub scopes: &'static [Scope],
    /// Hashed into the names of its role assignments.
    pub assignee: &'static str,
}

/// A service account that may sign in as the identity.
#[derive(Debug)]
pub struct Subject {
    /// The federated credential is called `<cluster>-<credential>`.
    pub credential: &'static str,
    pub namespace: &'static str,
    pub account: &'static str,
}

impl Subject {
    pub fn claim(&self) -> String {
        format!("system:serviceaccount:{}:{}", self.namespace, self.account)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    ManagedGroup,
    SecurityGroup,
    Vnet,
    DnsZone,
    Vault,
    /// One that the KMS key has left, while data may still be under a key in it.
    PreviousVault,
}

impl Scope {
    pub fn described(self) -> &'static str {
        match self {
            Self::ManagedGroup => "the cluster's resource group",
            Self::SecurityGroup => "the network security group's resource group",
            Self::Vnet => "the VNet's resource group",
            Self::DnsZone => "the DNS zone's resource group",
            Self::Vault => "the KMS key's vault",
            Self::PreviousVault => "a previous vault of the KMS key",
        }
    }
}

impl ComponentId {
    pub fn component(self) -> &'static Component {
        &COMPONENTS[self as usize]
    }
}

const fn subject(credential: &'static str, namespace: &'static str, account: &'static str) -> Subject {
    Subject { credential, namespace, account }
}

pub const CREDENTIALS_FILE: &str = "MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH";
pub const CERTIFICATE_FILE: &str = "ARO_HCP_CLIENT_CERTIFICATE_PATH";
const CSI_DRIVERS: &str = "openshift-cluster-csi-drivers";

const MI_CLIENT: (&str, Fill) = ("ARO_HCP_MI_CLIENT_ID", Fill::ClientId);
const MI_TENANT: (&str, Fill) = ("ARO_HCP_TENANT_ID", Fill::TenantId);
const VAULT_USER: (&str, Fill) = ("ARO_HCP_KEY_VAULT_USER_CLIENT_ID", Fill::KeyVaultUser);
const NETWORK_CLASS: (&str, Fill) = ("ARO_HCP_SECRET_PROVIDER_CLASS", Fill::Class);
const SDK_TOKEN: (&str, Fill) = ("AZURE_FEDERATED_TOKEN_FILE", Fill::TokenFile);
const SDK_CLIENT: (&str, Fill) = ("AZURE_CLIENT_ID", Fill::ClientId);
const SDK_TENANT: (&str, Fill) = ("AZURE_TENANT_ID", Fill::TenantId);

const NO_ENV: Env = Env { managed: &[], workload: &[], certificate: &[], msi: &[] };
const OPERATOR_ENV: Env = Env {
    managed: &[(CREDENTIALS_FILE, Fill::CredentialPath)],
    workload: &[],
    certificate: &[MI_CLIENT, MI_TENANT, (CERTIFICATE_FILE, Fill::CredentialPath)],
    msi: &[MI_CLIENT],
};

/// The same variables wherever the credential comes from Key Vault.
const fn vault_env(variables: Variables) -> Env {
    Env { managed: variables, certificate: variables, ..NO_ENV }
}

/// For a user's own container that takes on a role whose operator never holds the credential itself.
pub static OWN_POD: (Pod, Env) = (
    Pod { volume: "azure-credential", subject: 0, kubeconfig: Kubeconfig::Volume("kubeconfig"), native_minter: true },
    Env { workload: &[SDK_TOKEN, SDK_CLIENT, SDK_TENANT], ..OPERATOR_ENV },
);

/// In the order of [`ComponentId`].
pub static COMPONENTS: [Component; ComponentId::Kms as usize + 1] = [
    Component {
        id: ComponentId::CloudProvider,
        key: "cloudProvider",
        optional_in: None,
        capability: None,
        written_by: Operator::ControlPlane,
        deployment: "azure-cloud-controller-manager",
        container: "cloud-controller-manager",
        selector: &[("app", "cloud-controller-manager")],
        class: "managed-azure-cloud-provider",
        pod: Some(Pod {
            volume: "cloud-provider-cert",
            subject: 0,
            kubeconfig: Kubeconfig::Volume("kubeconfig"),
            native_minter: true,
        }),
        env: NO_ENV,
        objects: &[Artifact::CloudProviderConfig, Artifact::ServiceAccount("azure-cloud-controller-manager")],
        guest: None,
        azure: AzureSide {
            identity: "cloud-provider",
            subjects: &[subject("cloud-provider-fed-id", "kube-system", "azure-cloud-provider")],
            role: &roles::CLOUD_PROVIDER,
            scopes: &[Scope::ManagedGroup, Scope::SecurityGroup, Scope::Vnet],
            assignee: "cloud-provider",
        },
    },
    Component {
        id: ComponentId::NodePoolManagement,
        key: "nodePoolManagement",
        optional_in: None,
        capability: None,
        written_by: Operator::HyperShift,
        deployment: "capi-provider",
        container: "manager",
        selector: &[("app", "capi-provider-controller-manager"), ("control-plane", "capi-provider-controller-manager")],
        class: "managed-azure-nodepool-management",
        pod: Some(Pod {
            volume: "nodepool-management-cert",
            subject: 0,
            kubeconfig: Kubeconfig::Volume("svc-kubeconfig"),
            native_minter: false,
        }),
        env: Env { workload: &[SDK_TOKEN, SDK_CLIENT, SDK_TENANT], ..vault_env(&[VAULT_USER]) },
        objects: &[Artifact::ClusterIdentity],
        guest: None,
        azure: AzureSide {
            identity: "node-pool-mgmt",
            subjects: &[subject("node-pool-mgmt-fed-id", "kube-system", "capi-provider")],
            role: &roles::CONTRIBUTOR,
            scopes: &[Scope::ManagedGroup, Scope::Vnet],
            assignee: "capz",
        },
    },
    Component {
        id: ComponentId::ControlPlaneOperator,
        key: "controlPlaneOperator",
        optional_in: Some(Mode::Workload),
        capability: None,
        written_by: Operator::HyperShift,
        deployment: "control-plane-operator",
        container: "control-plane-operator",
        selector: &[("name", "control-plane-operator")],
        class: "managed-azure-cpo",
        pod: Some(Pod {
            volume: "cpo-cert",
            subject: 0,
            kubeconfig: Kubeconfig::Secret("service-network-admin-kubeconfig"),
            native_minter: true,
        }),
        env: Env {
            workload: &[SDK_TOKEN, SDK_CLIENT, SDK_TENANT],
            ..vault_env(&[("MANAGED_SERVICE", Fill::Literal("ARO-HCP")), VAULT_USER])
        },
        objects: &[],
        guest: None,
        azure: AzureSide {
            identity: "control-plane-operator",
            subjects: &[subject("cpo-fed-id", "kube-system", "control-plane-operator")],
            role: &roles::CONTRIBUTOR,
            scopes: &[Scope::ManagedGroup, Scope::SecurityGroup, Scope::Vnet],
            assignee: "cpo",
        },
    },
    Component {
        id: ComponentId::ImageRegistry,
        key: "imageRegistry",
        optional_in: Some(Mode::Managed),
        capability: Some("ImageRegistry"),
        written_by: Operator::ControlPlane,
        deployment: "cluster-image-registry-operator",
        container: "cluster-image-registry-operator",
        selector: &[("name", "cluster-image-registry-operator")],
        class: "managed-azure-image-registry",
        pod: Some(Pod {
            volume: "image-registry-cert",
            subject: 1,
            kubeconfig: Kubeconfig::Volume("kubeconfig"),
            native_minter: true,
        }),
        env: OPERATOR_ENV,
        objects: &[Artifact::FederatedCredentials("azure-image-registry-credentials")],
        guest: Some(Guest {
            namespace: "openshift-image-registry",
            secret: "installer-cloud-credentials",
            data_plane_key: Some("imageRegistryMSIClientID"),
        }),
        azure: AzureSide {
            identity: "image-registry",
            subjects: &[
                subject("image-registry-fed-id-registry", "openshift-image-registry", "registry"),
                subject(
                    "image-registry-fed-id-operator",
                    "openshift-image-registry",
                    "cluster-image-registry-operator",
                ),
            ],
            role: &roles::IMAGE_REGISTRY,
            scopes: &[Scope::ManagedGroup],
            assignee: "ciro",
        },
    },
    Component {
        id: ComponentId::Ingress,
        key: "ingress",
        optional_in: None,
        capability: Some("Ingress"),
        written_by: Operator::ControlPlane,
        deployment: "ingress-operator",
        container: "ingress-operator",
        selector: &[("name", "ingress-operator")],
        class: "managed-azure-ingress",
        pod: Some(Pod {
            volume: "ingress-cert",
            subject: 0,
            kubeconfig: Kubeconfig::Volume("admin-kubeconfig"),
            native_minter: true,
        }),
        env: OPERATOR_ENV,
        objects: &[Artifact::FederatedCredentials("azure-ingress-credentials")],
        guest: Some(Guest {
            namespace: "openshift-ingress-operator",
            secret: "cloud-credentials",
            data_plane_key: None,
        }),
        azure: AzureSide {
            identity: "ingress",
            subjects: &[subject("ingress-fed-id", "openshift-ingress-operator", "ingress-operator")],
            role: &roles::INGRESS,
            scopes: &[Scope::ManagedGroup, Scope::Vnet, Scope::DnsZone],
            assignee: "ingress",
        },
    },
    Component {
        id: ComponentId::Network,
        key: "network",
        optional_in: None,
        capability: None,
        written_by: Operator::ControlPlane,
        deployment: "cluster-network-operator",
        container: "cluster-network-operator",
        selector: &[("name", "cluster-network-operator")],
        class: "managed-azure-network",
        pod: None,
        env: Env {
            managed: &[NETWORK_CLASS, (CREDENTIALS_FILE, Fill::CredentialName)],
            workload: &[],
            certificate: &[
                MI_CLIENT,
                MI_TENANT,
                ("ARO_HCP_CLIENT_CERTIFICATE_NAME", Fill::CredentialName),
                NETWORK_CLASS,
            ],
            msi: &[MI_CLIENT],
        },
        objects: &[Artifact::Credentials("cloud-network-config-controller-creds")],
        guest: None,
        azure: AzureSide {
            identity: "network",
            subjects: &[subject(
                "network-fed-id",
                "openshift-cloud-network-config-controller",
                "cloud-network-config-controller",
            )],
            role: &roles::NETWORK,
            scopes: &[Scope::ManagedGroup, Scope::Vnet],
            assignee: "cncc",
        },
    },
    Component {
        id: ComponentId::Disk,
        key: "disk",
        optional_in: None,
        capability: None,
        written_by: Operator::ControlPlane,
        deployment: "cluster-storage-operator",
        container: "cluster-storage-operator",
        selector: &[("name", "cluster-storage-operator")],
        class: "managed-azure-disk-csi",
        pod: None,
        env: Env {
            msi: &[("ARO_HCP_DISK_MI_CLIENT_ID", Fill::ClientId)],
            ..vault_env(&[("ARO_HCP_SECRET_PROVIDER_CLASS_FOR_DISK", Fill::Class)])
        },
        objects: &[Artifact::StorageConfig { secret: "azure-disk-csi-config", always_has_vnet: false }],
        guest: Some(Guest {
            namespace: CSI_DRIVERS,
            secret: "azure-disk-credentials",
            data_plane_key: Some("diskMSIClientID"),
        }),
        azure: AzureSide {
            identity: "disk",
            subjects: &[
                subject("disk-fed-id-node", CSI_DRIVERS, "azure-disk-csi-driver-node-sa"),
                subject("disk-fed-id-operator", CSI_DRIVERS, "azure-disk-csi-driver-operator"),
                subject("disk-fed-id-controller", CSI_DRIVERS, "azure-disk-csi-driver-controller-sa"),
            ],
            role: &roles::DISK,
            scopes: &[Scope::ManagedGroup],
            assignee: "azure-disk",
        },
    },
    Component {
        id: ComponentId::File,
        key: "file",
        optional_in: None,
        capability: None,
        written_by: Operator::ControlPlane,
        deployment: "cluster-storage-operator",
        container: "cluster-storage-operator",
        selector: &[("name", "cluster-storage-operator")],
        class: "managed-azure-file-csi",
        pod: None,
        env: Env {
            msi: &[("ARO_HCP_FILE_MI_CLIENT_ID", Fill::ClientId)],
            ..vault_env(&[("ARO_HCP_SECRET_PROVIDER_CLASS_FOR_FILE", Fill::Class)])
        },
        objects: &[Artifact::StorageConfig { secret: "azure-file-csi-config", always_has_vnet: true }],
        guest: Some(Guest {
            namespace: CSI_DRIVERS,
            secret: "azure-file-credentials",
            data_plane_key: Some("fileMSIClientID"),
        }),
        azure: AzureSide {
            identity: "file",
            subjects: &[
                subject("file-fed-id-node", CSI_DRIVERS, "azure-file-csi-driver-node-sa"),
                subject("file-fed-id-operator", CSI_DRIVERS, "azure-file-csi-driver-operator"),
                subject("file-fed-id-controller", CSI_DRIVERS, "azure-file-csi-driver-controller-sa"),
            ],
            role: &roles::FILE,
            scopes: &[Scope::ManagedGroup, Scope::SecurityGroup, Scope::Vnet],
            assignee: "azure-file",
        },
    },
    // Its `pod` and `env` describe the provider sidecars; kube-apiserver itself never signs in.
    Component {
        id: ComponentId::Kms,
        key: "kms",
        optional_in: None,
        capability: None,
        written_by: Operator::ControlPlane,
        deployment: "kube-apiserver",
        container: "kube-apiserver",
        selector: &[("app", "kube-apiserver")],
        class: "managed-azure-kms",
        pod: Some(Pod {
            volume: "kms-cert",
            subject: 0,
            kubeconfig: Kubeconfig::Volume("localhost-kubeconfig"),
            native_minter: false,
        }),
        env: Env { workload: &[SDK_CLIENT, SDK_TENANT, SDK_TOKEN], ..NO_ENV },
        objects: &[Artifact::KmsConfig],
        guest: None,
        azure: AzureSide {
            identity: "kms",
            subjects: &[subject("kms-fed-id", "kube-system", "kms-provider")],
            role: &roles::CRYPTO_USER,
            scopes: &[Scope::Vault, Scope::PreviousVault],
            assignee: "kms",
        },
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_id_finds_its_own_row() {
        for component in &COMPONENTS {
            assert_eq!(component.id.component().key, component.key);
            assert_eq!(serde_json::from_value::<ComponentId>(component.key.into()).unwrap(), component.id);
            assert!(component.pod.as_ref().is_none_or(|pod| pod.subject < component.azure.subjects.len()));
        }
    }
}
