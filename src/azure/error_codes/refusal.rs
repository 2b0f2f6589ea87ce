//! The kinds of refusal: what leads to each, and which rules find it.

/// What went wrong. Several codes may stand for one refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Refusal {
    /// Any part of the federated credential, or all of it.
    Credential,
    Issuer,
    Audience,
    Subject,
    UnknownClient,
    Tenant,
    /// A client secret or a certificate.
    StoredCredential,
    TokenTime,
    IssuerUnreachable,
    SigningKey,
    Role,
    /// A role assignment could not be written.
    Assignment,
    UnknownPrincipal,
    Policy,
    DenyAssignment,
    VaultRole,
    VaultPolicy,
    VaultNetwork,
    VaultKey,
    DisabledSecret,
    MissingSecret,
    StorageRole,
    StorageNetwork,
    StorageKey,
    StorageAnonymous,
    NodeIdentity,
    SeveralIdentities,
    /// The variables from which an SDK takes the client ID, the tenant and the token.
    PodSettings,
    TokenFile,
    EntraUnreachable,
    MetadataUnreachable,
    InFlight,
    RequiredPermissions,
    MissingIdentities,
    Unverified,
    FailedCluster,
    InvalidCluster,
}

impl Refusal {
    /// What leads to it, the likeliest first.
    pub fn causes(self) -> &'static [&'static str] {
        const ABSENT: &str = "the federated credential was never created, or is on another identity";
        const ISSUER: &str = "the federated credential's issuer differs from the cluster's, if only by a slash";
        const AUDIENCE: &str = "the federated credential's audience is not the token's: `openshift` in a control \
            plane, and `api://AzureADTokenExchange` for a workload";
        const SUBJECT: &str = "the federated credential names another namespace or service account";
        const STALE_POD: &str = "the pod still has the client ID of an earlier identity";
        const RECENT: &str = "the change in Azure is only minutes old, and has not spread yet";
        const NO_LABEL: &str = "the pod lacks the label `azure.workload.identity/use: \"true\"`";
        const FALLBACK: &str =
            "the pod is not set up for workload identity, so the SDK fell back to the node's identity";
        const NO_DATA_ACTIONS: &str = "the identity is Owner or Contributor, and neither has data actions";
        const MISSING_ROLE: &str = "a role assignment was left out, or is on a subnet where the VNet is needed";
        const LATE_ROLE: &str = "the cluster was created before its role assignments had spread";
        match self {
            Self::Credential => &[ABSENT, ISSUER, SUBJECT, AUDIENCE, STALE_POD, RECENT],
            Self::Issuer => &[ISSUER, "the cluster was rebuilt, and has a new issuer", ABSENT, STALE_POD, RECENT],
            Self::Audience => &[AUDIENCE, RECENT],
            Self::Subject => &[ABSENT, SUBJECT, STALE_POD, RECENT],
            Self::UnknownClient => &[
                "the principal ID was given as the client ID",
                "the identity was deleted, or created again with a new client ID",
                "the identity is in another tenant",
                STALE_POD,
            ],
            Self::Tenant => {
                &["the tenant ID is not that of the resource's subscription", "the tenant is in another cloud"]
            }
            Self::StoredCredential => &[
                "the secret or certificate has expired or was replaced",
                "it is that of another identity, or the secret's ID was given in place of its value",
            ],
            Self::TokenTime => &["the token is no longer renewed, or is read only once", "the node's clock is wrong"],
            Self::IssuerUnreachable => &[
                "the two documents were never uploaded, or are under another path",
                "the storage account refuses anonymous or public access",
                "the issuer's host was down for a moment",
            ],
            Self::SigningKey => &[
                "the signing key was rotated before its public half was published",
                "the cluster has no `serviceAccountSigningKey`, so it generated a key of its own",
            ],
            Self::Role => &[
                "the role was never assigned on that resource group",
                "the role is still assigned to a deleted identity, or to the client ID in place of the principal ID",
                "a custom role lacks the action",
                RECENT,
            ],
            Self::Assignment => &[
                "the identity was replaced, and the role assignment kept its name",
                "another tool made the role assignment first",
            ],
            Self::UnknownPrincipal => &[
                "a client ID was given as the principal ID",
                "the identity is only seconds old, and the request does not set the principal type `ServicePrincipal`",
                "the identity was deleted, or is in another tenant",
            ],
            Self::Policy => &[
                "the resource lacks a tag that the policy requires",
                "the policy forbids its region, size, public access or, for a federated credential, its issuer",
            ],
            Self::DenyAssignment => &["the resource is in a group that a managed service or a deployment stack owns"],
            Self::VaultRole => &[
                "the role was never assigned: Key Vault Crypto User for keys, Key Vault Secrets User for secrets",
                NO_DATA_ACTIONS,
                RECENT,
            ],
            Self::VaultPolicy => &[
                "the vault has `enableRbacAuthorization: false`, so a role does nothing there",
                "the access policy names the client ID in place of the principal ID",
            ],
            Self::VaultNetwork => &[
                "the cluster's outbound address is not among the vault's network rules",
                "the vault's name does not resolve to its private endpoint",
            ],
            Self::VaultKey => {
                &["the key was disabled or deleted while etcd still needs it", "the key's name or version is misspelt"]
            }
            Self::DisabledSecret => {
                &["the newest version of the secret was disabled", "a manifest pins a version that a rotation disabled"]
            }
            Self::MissingSecret => {
                &["the secret's name or version is misspelt", "it was deleted, or is in another vault"]
            }
            Self::StorageRole => {
                &[NO_DATA_ACTIONS, "the role is on another account or container, or only reads", RECENT]
            }
            Self::StorageNetwork => &[
                "the cluster's subnet or outbound address is not among the account's network rules",
                "the account's name does not resolve to its private endpoint",
            ],
            Self::StorageKey => &[
                "the program uses an account key or a connection string in place of its identity",
                "the key was rotated, or the shared access signature has expired",
            ],
            Self::StorageAnonymous => &[
                "the program has no credential configured",
                "the account serves an issuer's documents, which have to be public",
            ],
            Self::NodeIdentity => &[
                "`userAssignedIdentityID` is not the client ID of an identity of the node",
                "that identity is not assigned to the nodes' scale set",
                FALLBACK,
            ],
            Self::SeveralIdentities => {
                &[FALLBACK, "a SecretProviderClass has `useVMManagedIdentity` and no `userAssignedIdentityID`"]
            }
            Self::PodSettings => &[
                NO_LABEL,
                "its ServiceAccount lacks the annotation `azure.workload.identity/client-id`",
                "the pod runs as another ServiceAccount, or was started before the annotation was added",
                "the workload identity webhook is not installed",
            ],
            Self::TokenFile => &[
                NO_LABEL,
                "the token minter has not written the file yet, or has failed",
                "the container does not mount the token's volume, or runs as a user who may not read it",
            ],
            Self::EntraUnreachable => &[
                "a NetworkPolicy, firewall or proxy blocks port 443 to Entra ID",
                "the pod cannot resolve names",
                "a proxy inspects TLS, and the image does not trust its certificate",
            ],
            Self::MetadataUnreachable => {
                &[FALLBACK, "a NetworkPolicy or a proxy blocks the metadata service, as OpenShift does for most pods"]
            }
            Self::InFlight => &[MISSING_ROLE, LATE_ROLE],
            Self::RequiredPermissions => &[MISSING_ROLE, "a custom role lacks the action", RECENT],
            Self::MissingIdentities => {
                &["the identities were not created before the cluster", "an ID has the wrong name or resource group"]
            }
            Self::Unverified => &["the service's identity may not read an operator's identity or the subnet", RECENT],
            Self::FailedCluster => &[MISSING_ROLE, LATE_ROLE],
            Self::InvalidCluster => &[
                "`identity` does not list exactly the control plane's identities and the service's",
                "an identity, subnet or security group is used twice, or an immutable field has changed",
            ],
        }
    }

    /// The rules that find it: those of `check` before it is deployed, and those of `verify` after.
    pub fn rules(self) -> &'static [&'static str] {
        match self {
            Self::Credential => &[
                "federation/issuer-mismatch",
                "federation/subject",
                "federation/audience",
                "federation/issuer-url",
                "workload/credential",
                "azure/missing-credential",
                "azure/issuer",
                "azure/subject",
                "azure/audience",
            ],
            Self::Issuer => &[
                "federation/issuer-mismatch",
                "federation/issuer-unreachable",
                "federation/issuer-url",
                "azure/issuer",
                "azure/missing-credential",
            ],
            Self::Audience => &["federation/audience", "workload/credential", "azure/audience", "live/pod"],
            Self::Subject => &[
                "federation/subject",
                "workload/credential",
                "workload/service-account",
                "azure/subject",
                "azure/missing-credential",
            ],
            Self::UnknownClient => &[
                "identity/two-tenants",
                "workload/client-id",
                "azure/client-id",
                "azure/missing-identity",
                "azure/tenant",
                "live/object",
                "live/pod",
            ],
            Self::Tenant => &["identity/two-tenants", "cluster/invalid-field", "azure/tenant"],
            Self::StoredCredential => &["csi/credentials-path", "csi/encoding-mismatch"],
            Self::IssuerUnreachable => &["federation/issuer-unreachable", "azure/issuer-documents"],
            Self::SigningKey => &["federation/signing-key", "live/signing-key"],
            Self::Role => &["roles/missing-assignment", "roles/principal", "azure/missing-grant", "azure/other-grant"],
            Self::Assignment => &["roles/changed-assignment", "roles/duplicate-assignment", "azure/stale-grant"],
            Self::UnknownPrincipal => &["roles/principal", "azure/principal-id"],
            Self::VaultRole => &["roles/missing-assignment", "roles/vault-access", "azure/missing-grant"],
            Self::VaultPolicy => &["azure/vault-access", "azure/principal-id"],
            Self::VaultKey => &["kms/stranded-key", "live/kms-key"],
            Self::StorageAnonymous => &["azure/issuer-documents"],
            Self::NodeIdentity | Self::SeveralIdentities => &["csi/identity", "workload/pod-label", "live/object"],
            Self::PodSettings => &["workload/pod-label", "workload/annotation", "workload/service-account", "live/pod"],
            Self::TokenFile | Self::MetadataUnreachable => &["workload/pod-label", "live/pod"],
            Self::StorageRole | Self::InFlight | Self::RequiredPermissions | Self::Unverified | Self::FailedCluster => {
                &["azure/missing-grant"]
            }
            Self::MissingIdentities => &["azure/missing-identity"],
            Self::TokenTime
            | Self::Policy
            | Self::DenyAssignment
            | Self::VaultNetwork
            | Self::DisabledSecret
            | Self::MissingSecret
            | Self::StorageNetwork
            | Self::StorageKey
            | Self::EntraUnreachable
            | Self::InvalidCluster => &[],
        }
    }
}
