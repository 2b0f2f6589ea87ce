//! What `verify --azure` reports.

use crate::krm::{Family, Rule, Severity};

pub static ALL: &[&Rule] = &[
    &AUDIENCE,
    &CLIENT_ID,
    &CONFLICTING_DUMPS,
    &EXTRA_CREDENTIAL,
    &EXTRA_ROLE,
    &ISSUER,
    &ISSUER_DOCUMENTS,
    &LEFTOVER_IDENTITY,
    &MISSING_CREDENTIAL,
    &MISSING_GRANT,
    &MISSING_IDENTITY,
    &NOT_VERIFIED,
    &OTHER_GRANT,
    &PRINCIPAL_ID,
    &STALE_GRANT,
    &SUBJECT,
    &TENANT,
    &UNREADABLE_DUMP,
    &VAULT_ACCESS,
];

pub static AUDIENCE: Rule = Rule {
    id: "azure/audience",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "A federated credential in Azure has another audience than the token.",
    help: "Entra ID refuses the sign-in with AADSTS700212. HyperShift's components ask for `openshift`, while az and \
        the portal default to `api://AzureADTokenExchange`.",
    example: None,
};

pub static CLIENT_ID: Rule = Rule {
    id: "azure/client-id",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "A client ID in Git is not that of the identity which is meant.",
    help: "It is the identity's principal ID, another identity's client ID, or the one that the identity had before it \
        was deleted and made again. `import-ids --replace` writes the right one. It is a warning while Git has none.",
    example: None,
};

pub static CONFLICTING_DUMPS: Rule = Rule {
    id: "azure/conflicting-dumps",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "Two dumps say different things of one resource.",
    help: "One is older, or Azure has drifted from Terraform's state. Both versions count as existing, which can hide \
        a fault, so verify against each dump alone.",
    example: None,
};

pub static EXTRA_CREDENTIAL: Rule = Rule {
    id: "azure/extra-credential",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "A cluster's identity has a federated credential that no manifest asks for.",
    help: "Whoever gets a token with that issuer and subject has all of the identity's roles. If another cluster \
        shares the identity, add it to the input. If the federated credential is meant, list it under `acceptedAccess` \
        of an AzureIdentityCheck.",
    example: None,
};

pub static EXTRA_ROLE: Rule = Rule {
    id: "azure/extra-role",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "A cluster's identity has a role, a scope or an access policy that no manifest asks for.",
    help: "Where the component depends on it, the command assigns the intended role first. It is a note if a missing \
        config may explain it. If it is meant, list it under `acceptedAccess` of an AzureIdentityCheck.",
    example: None,
};

pub static LEFTOVER_IDENTITY: Rule = Rule {
    id: "azure/leftover-identity",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "An identity was made for a cluster, and no cluster in the input uses it.",
    help: "It has a component's name, role or service account. Its cluster is gone, or is not in the input, so name \
        the paths of all clusters. It is a note in a resource group that holds none of their identities, and \
        `--cluster` leaves it out.",
    example: None,
};

pub static ISSUER: Rule = Rule {
    id: "azure/issuer",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "A federated credential in Azure has the right subject, and not the cluster's issuer.",
    help: "Entra ID compares issuers byte for byte and refuses the sign-in with AADSTS700211, so a last slash is \
        enough. If the federated credential may be another cluster's, the fix adds one and leaves it alone.",
    example: None,
};

pub static ISSUER_DOCUMENTS: Rule = Rule {
    id: "azure/issuer-documents",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "The issuer does not serve a discovery document and keys that Entra ID can use.",
    help: "Entra ID reads both without signing in, and the document has to name the issuer exactly as the tokens do. \
        Otherwise no component of the cluster can sign in. `hcp-identity issuer` writes both files.",
    example: None,
};

pub static MISSING_CREDENTIAL: Rule = Rule {
    id: "azure/missing-credential",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "An identity in Azure has no federated credential for one of its service accounts.",
    help: "That service account cannot sign in. It is reported only if the identity's federated credentials were \
        listed.",
    example: None,
};

pub static MISSING_GRANT: Rule = Rule {
    id: "azure/missing-grant",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "An identity in Azure lacks its role at one of its scopes.",
    help: "A role assignment above the scope counts, and so does a role that allows more. Owner and Contributor have \
        no data actions, so they cannot use a key, read a secret or write the registry's blobs. An assignment to a \
        group that the identity is a member of is not seen. It is a warning for a managed cluster, whose service may \
        grant in other ways.",
    example: None,
};

pub static MISSING_IDENTITY: Rule = Rule {
    id: "azure/missing-identity",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "An identity is not in the resource group in which it belongs.",
    help: "Entra ID refuses an unknown client ID with AADSTS700016. The group is the `iam` config's, or else that of \
        the cluster's other identities. An app registration is in no resource group: if you use one, silence this \
        rule.",
    example: None,
};

pub static NOT_VERIFIED: Rule = Rule {
    id: "azure/not-verified",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "Something could not be compared, because the dumps or the manifests do not hold it.",
    help: "It may be right or wrong. The script of `verify --collect` dumps all that is compared. It is a note for the \
        vault's settings, the issuer's documents, and a scope that Git does not name.",
    example: None,
};

pub static OTHER_GRANT: Rule = Rule {
    id: "azure/other-grant",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "An identity has a role assignment that differs from the expected one, and may be too narrow.",
    help: "The assignment has a condition, is on a part of the scope, or is of a role that lacks some actions of the \
        expected one. If that is meant, name the role under `roles` in the `iam` config. It is a note for an \
        assignment on a management group, since no dump says which subscriptions that holds.",
    example: None,
};

pub static PRINCIPAL_ID: Rule = Rule {
    id: "azure/principal-id",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "A role assignment or an access policy names an identity's client ID in place of its principal ID.",
    help: "Azure accepts any GUID when the request sets the principal's type, as Terraform does with \
        `skip_service_principal_aad_check`. The identity then gains nothing. In Terraform, use its `principal_id`.",
    example: None,
};

pub static STALE_GRANT: Rule = Rule {
    id: "azure/stale-grant",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "An assignment with the GUID that `iam` uses is left on a principal that is gone.",
    help: "An identity that is made again gets a new principal ID, and Azure cannot move an assignment to it: applying \
        the Azure side fails with RoleAssignmentUpdateNotPermitted until the old one is deleted.",
    example: None,
};

pub static SUBJECT: Rule = Rule {
    id: "azure/subject",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "A federated credential in Azure has the cluster's issuer, and not the service account's subject.",
    help: "Azure accepts any subject at creation, and refuses the sign-in with AADSTS700213, or with AADSTS7002138 if \
        only the letter case differs. If the federated credential may serve another account, the fix adds one.",
    example: None,
};

pub static TENANT: Rule = Rule {
    id: "azure/tenant",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "An identity or a vault is in another tenant than the one that is signed in to.",
    help: "A managed identity exists in one tenant only, so Entra ID answers AADSTS700016 in any other, and a vault \
        accepts only the tokens of its own.",
    example: None,
};

pub static UNREADABLE_DUMP: Rule = Rule {
    id: "azure/unreadable-dump",
    family: Family::Azure,
    severity: Severity::Warning,
    summary: "A file in a folder of dumps is of no known form, so it was passed over.",
    help: "It may be cut short, or hold a command's error message. A dump that is named on the command line has to be \
        readable.",
    example: None,
};

pub static VAULT_ACCESS: Rule = Rule {
    id: "azure/vault-access",
    family: Family::Azure,
    severity: Severity::Error,
    summary: "A vault uses access policies, and none gives the identity what it needs.",
    help: "Such a vault ignores role assignments. The KMS provider needs the key permissions encrypt and decrypt, and \
        the CSI driver the permission get. Switching the vault to roles instead cuts off all who rely on its policies.",
    example: None,
};
