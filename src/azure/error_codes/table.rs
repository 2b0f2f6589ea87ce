//! Each error, with the words by which the SDKs for Go, .NET, Java, Python and JavaScript print it.

use super::{ErrorCode, Refusal};

const ENTRA: &str = "Entra ID";
const RESOURCE_MANAGER: &str = "Resource Manager";
const KEY_VAULT: &str = "Key Vault";
const STORAGE: &str = "Storage";
const METADATA: &str = "The instance metadata service";
const SDK: &str = "The Azure SDK";
const ARO: &str = "The ARO HCP service";

const fn row(service: &'static str, code: &'static str, refusal: Refusal, meaning: &'static str) -> ErrorCode {
    ErrorCode { code, service, refusal, meaning, markers: &[], weak_markers: &[], context: &[] }
}

impl ErrorCode {
    const fn marked_by(self, markers: &'static [&'static str]) -> Self {
        Self { markers, ..self }
    }

    const fn marked_in_context(self, weak_markers: &'static [&'static str], context: &'static [&'static str]) -> Self {
        Self { weak_markers, context, ..self }
    }
}

const ISSUER_UNREACHABLE: &str = "the issuer's discovery document or key set could not be fetched";

/// How the five languages say that a file cannot be opened.
const FILE_ERRORS: &[&str] =
    &["no such file", "nosuchfile", "filenotfound", "could not find", "enoent", "denied", "no content on the file"];

/// How they say that a host cannot be resolved, reached or trusted.
const NETWORK_ERRORS: &[&str] = &[
    "dial tcp",
    "proxyconnect",
    "context deadline exceeded",
    "tls handshake",
    "x509:",
    "\": eof",
    "connection refused",
    "connection reset",
    "timed out",
    "unreachable",
    "no route to host",
    "name or service not known",
    "resource temporarily unavailable",
    "no such host",
    "unknownhostexception",
    "failed to resolve",
    "max retries exceeded",
    "cannot connect to host",
    "enotfound",
    "eai_again",
    "etimedout",
    "econnrefused",
];

#[rustfmt::skip]
pub static ERROR_CODES: &[ErrorCode] = &[
    row(ENTRA, "AADSTS70021", Refusal::Credential, "no federated credential has the token's issuer, subject and audience"),
    row(ENTRA, "AADSTS70025", Refusal::Credential, "the identity has no federated credential at all"),
    row(ENTRA, "AADSTS700211", Refusal::Issuer, "no federated credential has the token's issuer"),
    row(ENTRA, "AADSTS700212", Refusal::Audience, "no federated credential has the token's audience"),
    row(ENTRA, "AADSTS700213", Refusal::Subject, "no federated credential has the token's subject"),
    row(ENTRA, "AADSTS7002138", Refusal::Subject, "the federated credential has the token's subject in another letter case"),
    row(ENTRA, "AADSTS700016", Refusal::UnknownClient, "the tenant has no identity with this client ID"),
    row(ENTRA, "AADSTS90002", Refusal::Tenant, "this cloud has no such tenant"),
    row(ENTRA, "AADSTS900023", Refusal::Tenant, "the tenant is neither a GUID nor a domain name"),
    row(ENTRA, "AADSTS7000215", Refusal::StoredCredential, "the client secret is wrong"),
    row(ENTRA, "AADSTS7000222", Refusal::StoredCredential, "the client secret has expired"),
    row(ENTRA, "AADSTS700027", Refusal::StoredCredential, "the certificate has expired, or is not the identity's"),
    row(ENTRA, "AADSTS700024", Refusal::TokenTime, "the token has expired, or is not valid yet"),
    row(ENTRA, "AADSTS50166", Refusal::IssuerUnreachable, ISSUER_UNREACHABLE),
    row(ENTRA, "AADSTS501661", Refusal::IssuerUnreachable, ISSUER_UNREACHABLE),
    row(ENTRA, "AADSTS90061", Refusal::IssuerUnreachable, ISSUER_UNREACHABLE),
    row(ENTRA, "AADSTS7000272", Refusal::SigningKey, "the issuer does not publish the key that signed the token"),

    row(RESOURCE_MANAGER, "AuthorizationFailed", Refusal::Role, "no role of the identity allows the action at that scope")
        .marked_by(&["AuthorizationFailed", "does not have authorization to perform action"]),
    row(RESOURCE_MANAGER, "LinkedAuthorizationFailed", Refusal::Role, "the action is allowed, but not on a second resource that it uses")
        .marked_by(&["LinkedAuthorizationFailed", "however, it does not have permission to perform"]),
    row(RESOURCE_MANAGER, "InvalidAuthenticationTokenTenant", Refusal::Tenant, "the token is from another tenant than the subscription's")
        .marked_by(&["InvalidAuthenticationTokenTenant"]),
    row(RESOURCE_MANAGER, "RoleAssignmentUpdateNotPermitted", Refusal::Assignment, "a role assignment of this name exists for another principal, role or scope")
        .marked_by(&["RoleAssignmentUpdateNotPermitted"]),
    row(RESOURCE_MANAGER, "RoleAssignmentExists", Refusal::Assignment, "the same role assignment exists under another name")
        .marked_by(&["RoleAssignmentExists"]),
    row(RESOURCE_MANAGER, "PrincipalNotFound", Refusal::UnknownPrincipal, "a role assignment names a principal that the tenant does not have")
        .marked_by(&["PrincipalNotFound", "Check that you have the correct principal ID"]),
    row(RESOURCE_MANAGER, "RequestDisallowedByPolicy", Refusal::Policy, "Azure Policy forbids the resource, whatever roles the caller has")
        .marked_by(&["RequestDisallowedByPolicy", "was disallowed by policy"]),
    row(RESOURCE_MANAGER, "DenyAssignmentAuthorizationFailed", Refusal::DenyAssignment, "a deny assignment forbids the action, whatever roles the caller has")
        .marked_by(&["DenyAssignmentAuthorizationFailed", "denied because of the deny assignment"]),

    row(KEY_VAULT, "ForbiddenByRbac", Refusal::VaultRole, "no role of the identity has the data action on this vault")
        .marked_by(&["ForbiddenByRbac", "Caller is not authorized to perform action"]),
    // Many other services say `AccessDenied` too, so only the message counts.
    row(KEY_VAULT, "AccessDenied", Refusal::VaultPolicy, "the vault uses access policies, and none gives the identity this permission")
        .marked_by(&["The user, group or application"]),
    row(KEY_VAULT, "AKV10032", Refusal::Tenant, "the token is from another tenant than the vault's")
        .marked_by(&["AKV10032"]),
    row(KEY_VAULT, "ForbiddenByFirewall", Refusal::VaultNetwork, "the vault's firewall does not admit the caller's address")
        .marked_by(&["ForbiddenByFirewall", "Client address is not authorized"]),
    row(KEY_VAULT, "ForbiddenByConnection", Refusal::VaultNetwork, "the vault takes only private connections, and this one was public")
        .marked_by(&["ForbiddenByConnection", "Public network access is disabled"]),
    row(KEY_VAULT, "KeyDisabled", Refusal::VaultKey, "this version of the key is disabled")
        .marked_by(&["KeyDisabled", "is not allowed on a disabled key"]),
    row(KEY_VAULT, "KeyNotFound", Refusal::VaultKey, "the vault has no such key or version")
        .marked_by(&["A key with (name/id)"]),
    row(KEY_VAULT, "SecretDisabled", Refusal::DisabledSecret, "this version of the secret is disabled")
        .marked_by(&["SecretDisabled", "is not allowed on a disabled secret"]),
    row(KEY_VAULT, "SecretNotFound", Refusal::MissingSecret, "the vault has no such secret or version")
        .marked_by(&["A secret with (name/id)"]),

    row(STORAGE, "AuthorizationPermissionMismatch", Refusal::StorageRole, "no role of the identity has the data action on this storage account")
        .marked_by(&["AuthorizationPermissionMismatch", "not authorized to perform this operation using this permission"]),
    row(STORAGE, "AuthorizationFailure", Refusal::StorageNetwork, "the storage account's network rules do not admit the caller")
        .marked_by(&["AuthorizationFailure", "This request is not authorized to perform this operation."]),
    row(STORAGE, "InvalidAuthenticationInfo", Refusal::Tenant, "the token is from another tenant than the storage account's, or for another service")
        .marked_by(&["InvalidAuthenticationInfo"]),
    row(STORAGE, "KeyBasedAuthenticationNotPermitted", Refusal::StorageKey, "the storage account takes only tokens of Entra ID, and the caller used a key")
        .marked_by(&["KeyBasedAuthenticationNotPermitted", "Key based authentication is not permitted"]),
    // Resource Manager has this code too, so only the message counts.
    row(STORAGE, "AuthenticationFailed", Refusal::StorageKey, "the account key or the shared access signature is wrong or has expired")
        .marked_by(&["Make sure the value of Authorization header is formed correctly"]),
    row(STORAGE, "PublicAccessNotPermitted", Refusal::StorageAnonymous, "the caller did not sign in, and the storage account admits no anonymous request")
        .marked_by(&["PublicAccessNotPermitted", "NoAuthenticationInformation", "Public access is not permitted on this storage account"]),

    row(METADATA, "Identity not found", Refusal::NodeIdentity, "the node does not have the identity that was asked for")
        .marked_by(&["Identity not found", "requested identity isn't assigned to this resource", "identity has not been assigned to this resource", "No identity has been assigned to this resource", "no default identity is assigned to this resource"]),
    row(METADATA, "Several identities", Refusal::SeveralIdentities, "the node has several identities, and the request has no client ID")
        .marked_by(&["Multiple user assigned identities exist"]),

    row(SDK, "No client ID", Refusal::PodSettings, "the pod has no AZURE_CLIENT_ID")
        .marked_by(&["no client ID specified", "'client_id' is required", "clientId is a required parameter"]),
    row(SDK, "No tenant ID", Refusal::PodSettings, "the pod has no AZURE_TENANT_ID")
        .marked_by(&["no tenant ID specified", "'tenant_id' is required", "tenantId is a required parameter"]),
    row(SDK, "No token file", Refusal::PodSettings, "the pod has no AZURE_FEDERATED_TOKEN_FILE")
        .marked_by(&["no token file specified", "no token source specified", "'token_file_path' is required", "federatedTokenFilePath is a required parameter"]),
    row(SDK, "Workload identity not configured", Refusal::PodSettings, "the pod lacks a client ID, a tenant ID or a token file")
        .marked_by(&["workload options are not fully configured", "and federatedTokenFilePath are required parameters", "properties in WorkloadIdentityCredentialBuilder"]),
    row(SDK, "Token file unreadable", Refusal::TokenFile, "the token file is not there, or may not be read")
        .marked_in_context(&["azure-identity-token", "secrets/tokens/azure-identity", "secrets/openshift/serviceaccount/token"], FILE_ERRORS),
    row(SDK, "Entra ID unreachable", Refusal::EntraUnreachable, "the pod cannot connect to Entra ID")
        .marked_in_context(&["login.microsoftonline", "login.microsoft.com", "login.chinacloudapi.cn", "login.partner.microsoftonline.cn", "unable to resolve an endpoint"], NETWORK_ERRORS),
    row(SDK, "Metadata service unreachable", Refusal::MetadataUnreachable, "the pod asked for the node's identity, and got no answer")
        .marked_by(&["managed identity timed out", "no response from the IMDS endpoint", "No response received from the managed identity endpoint", "Connection to IMDS endpoint cannot be established", "Attempted to use the IMDS endpoint"])
        .marked_in_context(&["metadata/identity/oauth2/token"], NETWORK_ERRORS),

    row(ARO, "In-flight check failed", Refusal::InFlight, "an identity lacks actions that the service tests while it creates the cluster")
        .marked_in_context(&["inflight check"], &["failed"]),
    // Each entry of the message's list has a marker of its own.
    row(ARO, "MissingRequiredPermissions", Refusal::RequiredPermissions, "an identity lacks actions on a resource of the cluster")
        .marked_by(&["MissingRequiredPermissions", "missing required permissions:", "decisions\":[{\"actionId", "decisions\": [ { \"actionId"]),
    row(ARO, "ManagedIdentitiesNotFound", Refusal::MissingIdentities, "the cluster names identities that do not exist")
        .marked_by(&["ManagedIdentitiesNotFound", "Managed identities not found:"]),
    row(ARO, "Unable to verify", Refusal::Unverified, "the service could not test the cluster's identities")
        .marked_in_context(&["Unable to verify"], &["validation:"]),
    row(ARO, "Cluster in error", Refusal::FailedCluster, "the creation has failed earlier, and the cluster cannot be updated")
        .marked_by(&["is in state 'error', can't update", "is in state ''error'', can''t update"]),
    row(ARO, "Invalid cluster", Refusal::InvalidCluster, "the service refuses a field of the cluster")
        .marked_in_context(&["is not assigned to this resource", "assigned to this resource but not used", "used multiple times", "must be unique within the cluster", "field is immutable", "already in use by another cluster"], &["properties.platform", "properties.etcd", "userassignedidentities"]),
];
