//! The findings of `verify --log`.

use crate::krm::{Family, Rule, Severity};

pub const ALL: &[&Rule] = &[&ACCESS, &KEY_VAULT, &NO_ERROR, &OTHER_IDENTITY, &SIGN_IN, &TOO_MANY, &UNKNOWN_CODE];

pub const ACCESS: Rule = Rule {
    id: "log/access",
    family: Family::Log,
    severity: Severity::Error,
    summary: "Resource Manager refused a call.",
    help: "The identity signed in, and lacks a role. The line's client ID names the component, and its scope the \
        grant. Azure often prints the principal ID in place of the client ID, and only `--azure` tells whose that is.",
    example: None,
};

pub const KEY_VAULT: Rule = Rule {
    id: "log/key-vault",
    family: Family::Log,
    severity: Severity::Error,
    summary: "Key Vault refused a call.",
    help: "The identity lacks a role or an access policy, the vault's network rules keep it out, or the key is \
        disabled or gone. While the KMS provider is refused, kube-apiserver can neither write nor read Secrets.",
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
    summary: "Azure refused an identity or a token that no cluster of the input has.",
    help: "It is another cluster's or an application's, or a pod still runs with values that Git no longer gives. \
        `verify --live` finds the last.",
    example: None,
};

pub const SIGN_IN: Rule = Rule {
    id: "log/sign-in",
    family: Family::Log,
    severity: Severity::Error,
    summary: "A component could not sign in to Entra ID.",
    help: "The finding says what Azure must hold. With `--azure` it also says which of the possible causes it is, and \
        which cluster and component if the line does not.",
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
