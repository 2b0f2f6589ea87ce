//! The findings of `verify --live`.

use crate::krm::{Family, Rule, Severity};

pub const ALL: &[&Rule] =
    &[&CONDITION, &GUARD, &HOSTED_CLUSTER, &KMS_KEY, &MISSING, &NOT_VERIFIED, &OBJECT, &POD, &SIGNING_KEY];

pub const CONDITION: Rule = Rule {
    id: "live/condition",
    family: Family::Live,
    severity: Severity::Error,
    summary: "HyperShift itself reports a fault with the cluster's identities or keys.",
    help: "It is an error if ValidAzureKMSConfig, PlatformCredentialsFound, ValidOIDCConfiguration or \
        ValidConfiguration is False, or if any failing condition quotes one of Azure's refusals. It is a warning if \
        reconciliation is paused or failing, since no change then reaches the control plane.",
    example: None,
};

pub const GUARD: Rule = Rule {
    id: "live/guard",
    family: Family::Live,
    severity: Severity::Info,
    summary: "The management cluster does not enforce the policies of `guard`.",
    help: "Nothing then stops `kubectl edit` from swapping a key, or a pruning tool from deleting a cluster. The \
        script of `verify --collect` dumps the policies if it may list them. `hypershift dump cluster` does not.",
    example: None,
};

pub const HOSTED_CLUSTER: Rule = Rule {
    id: "live/hosted-cluster",
    family: Family::Live,
    severity: Severity::Error,
    summary: "The HostedCluster that is applied differs from the one in Git.",
    help: "Only the identities, the issuer, the Azure account and network, the keys and the release are compared. \
        HyperShift writes the control plane from the applied one, so fix this before any other live finding.",
    example: None,
};

pub const KMS_KEY: Rule = Rule {
    id: "live/kms-key",
    family: Family::Live,
    severity: Severity::Error,
    summary: "kube-apiserver does not serve the KMS keys that the cluster names.",
    help: "Every key that etcd's data may be under needs a sidecar, and every provider of the encryption config needs \
        the sidecar of its own key on its socket. Data may already be under a key that is served by mistake, so keep \
        that key enabled and back up etcd before you change anything.",
    example: None,
};

pub const MISSING: Rule = Rule {
    id: "live/missing",
    family: Family::Live,
    severity: Severity::Error,
    summary: "An object that the cluster needs does not exist.",
    help: "This is known only of a dump made by the script of `verify --collect`, which records what it asked for. In \
        any other dump an absent object is live/not-verified.",
    example: None,
};

pub const NOT_VERIFIED: Rule = Rule {
    id: "live/not-verified",
    family: Family::Live,
    severity: Severity::Warning,
    summary: "The dump lacks something, so it was not compared.",
    help: "`hypershift dump cluster`, for one, holds no Secrets. `verify --collect` prints a script that dumps all \
        that is compared. It is a note where another flag is needed, or where the cluster has no status yet.",
    example: None,
};

pub const OBJECT: Rule = Rule {
    id: "live/object",
    family: Family::Live,
    severity: Severity::Error,
    summary: "A Secret, cloud config, SecretProviderClass or identity object holds another value than Git gives.",
    help: "Most often it is the client ID of an identity that was replaced. Keys and fields that have no bearing on \
        identity are not compared, and a value that may be a secret is never shown.",
    example: None,
};

pub const POD: Rule = Rule {
    id: "live/pod",
    family: Family::Live,
    severity: Severity::Error,
    summary: "A Deployment's identity wiring is not that of the cluster's release.",
    help: "Variables, credential volumes, the service account, and the flags of token minters and KMS providers are \
        compared. Images, probes, resources, defaults and whatever other controllers add are not.",
    example: None,
};

pub const SIGNING_KEY: Rule = Rule {
    id: "live/signing-key",
    family: Family::Live,
    severity: Severity::Error,
    summary: "The issuer does not publish the key with which the cluster signs its tokens.",
    help: "Entra ID then refuses every federated sign-in of the cluster. It takes the issuer's key set in `--azure`. \
        For the earlier key of a rotation it is a warning, since only the tokens that are still valid need it.",
    example: None,
};
