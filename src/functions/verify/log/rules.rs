//! The findings of `verify --log`.

use crate::azure::error_codes::Refusal;
use crate::krm::{Family, Rule, Severity};

pub const ALL: &[&Rule] =
    &[&ACCESS, &ARO, &KEY_VAULT, &NO_ERROR, &OTHER_IDENTITY, &SIGN_IN, &STORAGE, &TOO_MANY, &UNKNOWN_CODE];

pub(super) fn of(refusal: Refusal) -> &'static Rule {
    use Refusal::*;
    match refusal {
        Role | Assignment | UnknownPrincipal | Policy | DenyAssignment => &ACCESS,
        VaultRole | VaultPolicy | VaultNetwork | VaultKey | DisabledSecret | MissingSecret => &KEY_VAULT,
        StorageRole | StorageNetwork | StorageKey | StorageAnonymous => &STORAGE,
        InFlight | RequiredPermissions | MissingIdentities | Unverified | FailedCluster | InvalidCluster => &ARO,
        Credential | Issuer | Audience | Subject | UnknownClient | Tenant | StoredCredential | TokenTime
        | IssuerUnreachable | SigningKey | NodeIdentity | SeveralIdentities | PodSettings | TokenFile
        | EntraUnreachable | MetadataUnreachable => &SIGN_IN,
    }
}

pub const ACCESS: Rule = Rule {
    id: "log/access",
    family: Family::Log,
    severity: Severity::Error,
    summary: "Resource Manager refused a call.",
    help: "The identity signed in, and lacks a role; or Azure Policy or a deny assignment forbids the call, whatever \
        roles it has. Azure often prints the principal ID in place of the client ID, and only `--azure` shows whose \
        that is.",
    example: None,
};

pub const ARO: Rule = Rule {
    id: "log/aro",
    family: Family::Log,
    severity: Severity::Error,
    summary: "The ARO HCP service refused a cluster, or found that an identity lacks access.",
    help: "Give the failed creation's error, or the cluster's condition `RequirementsValid`. An in-flight check names \
        no resource, so the finding lists each role assignment that may be missing. `--azure` shows which are.",
    example: None,
};

pub const KEY_VAULT: Rule = Rule {
    id: "log/key-vault",
    family: Family::Log,
    severity: Severity::Error,
    summary: "Key Vault refused a call.",
    help: "The identity lacks a role or an access policy, the vault's network rules keep it out, or the key or \
        secret is disabled or gone. While the KMS provider is refused, kube-apiserver can neither write nor read Secrets.",
    example: None,
};

pub const NO_ERROR: Rule = Rule {
    id: "log/no-error",
    family: Family::Log,
    severity: Severity::Warning,
    summary: "The logs hold none of Azure's refusals.",
    help: "That does not show that the cluster is healthy: the error may be in another container's log, or in that of \
        the container before a restart.",
    example: None,
};

pub const OTHER_IDENTITY: Rule = Rule {
    id: "log/other-identity",
    family: Family::Log,
    severity: Severity::Warning,
    summary: "Azure refused an identity or a token that no cluster or workload of the input has.",
    help: "Its manifests are elsewhere, or a pod still runs with values that Git no longer gives. \
        `verify --live` finds the last.",
    example: None,
};

pub const SIGN_IN: Rule = Rule {
    id: "log/sign-in",
    family: Family::Log,
    severity: Severity::Error,
    summary: "A component or a workload could not sign in to Entra ID.",
    help: "Entra ID refused it, or the SDK gave up before it got that far. The finding says what must hold. \
        With `--azure` it also says which of the possible causes it is, and \
        which cluster and component if the line does not.",
    example: None,
};

pub const STORAGE: Rule = Rule {
    id: "log/storage",
    family: Family::Log,
    severity: Severity::Error,
    summary: "Azure Storage refused a call.",
    help: "The identity has no role with data actions, or the account's settings keep it out. Storage never names the \
        caller, so name the log's file after the Deployment or the ServiceAccount.",
    example: None,
};

pub const TOO_MANY: Rule = Rule {
    id: "log/too-many",
    family: Family::Log,
    severity: Severity::Warning,
    summary: "A log holds more different errors than are kept.",
    help: "The limit is 50,000 for a file, and repeats of an error do not count. Give the rest of the file in another run.",
    example: None,
};

pub const UNKNOWN_CODE: Rule = Rule {
    id: "log/unknown-code",
    family: Family::Log,
    severity: Severity::Warning,
    summary: "A log holds an error code of Entra ID that hcp-identity cannot explain.",
    help: "A sign-in failed, for a reason that may have nothing to do with the manifests. The finding has the address \
        of Microsoft's page for the code.",
    example: None,
};
