//! The fields, as in HyperShift's CRD of August 2026 and, for the earlier shapes, of releases 4.18 and 4.19.

use super::Shape::{self, Closed, Identities, Integer, List, OneOf, Open, Text, Unchecked};
use super::{Form, Property, combinations, forms};
use crate::azure::Cloud;
use crate::azure::key_vault::ENCODINGS;
use crate::cluster::Mode;

pub const AUTHENTICATION_TYPES: &[&str] = &["ManagedIdentities", "WorkloadIdentities"];
pub const CAPABILITIES: &[&str] =
    &["ImageRegistry", "openshift-samples", "Insights", "baremetal", "Console", "NodeTuning", "Ingress"];
pub const ENCRYPTION_TYPES: &[&str] = &["kms", "aescbc"];
pub const KMS_PROVIDERS: &[&str] = &["Azure", "AWS", "IBMCloud"];
pub const TOPOLOGIES: &[&str] = &["Public", "PublicAndPrivate", "Private"];
pub const VAULT_TYPES: &[&str] = &["KeyVault", "ManagedHSM"];
const PLATFORMS: &[&str] = &["Azure", "AWS", "IBMCloud", "KubeVirt", "Agent", "PowerVS", "None"];

const fn must(name: &'static str, shape: &'static Shape) -> Property {
    Property { name, required: true, shape }
}

const fn may(name: &'static str, shape: &'static Shape) -> Property {
    Property { name, required: false, shape }
}

const fn object(properties: &'static [Property]) -> Shape {
    Closed(properties, None)
}

const fn text(min: usize, max: usize) -> Shape {
    Text { min, max, form: None }
}

const fn formed(min: usize, max: usize, form: Form) -> Shape {
    Text { min, max, form: Some(form) }
}

const SHORT: Shape = text(0, 255);
const FILLED: Shape = text(1, 255);
const GUID: Shape = formed(36, 36, forms::GUID);
const DOMAIN: Shape = formed(0, 253, forms::DOMAIN);
const REFERENCE: Shape = object(&[may("name", &text(0, usize::MAX))]);

/// The cluster, around the blocks that differ between its shapes.
macro_rules! cluster {
    ($azure:expr, $azure_kms:expr) => {
        Open(&[
            may(
                "spec",
                &Open(&[
                    must("platform", &Open(&[must("type", &OneOf(PLATFORMS)), may("azure", &$azure)])),
                    must("pullSecret", &Unchecked),
                    must("release", &Open(&[must("image", &Unchecked)])),
                    may("infraID", &formed(1, 253, forms::LABEL)),
                    may("issuerURL", &formed(0, 255, forms::URL)),
                    may("dns", &Open(&[must("baseDomain", &DOMAIN), may("baseDomainPrefix", &DOMAIN)])),
                    may("kubeAPIServerDNSName", &DOMAIN),
                    may("capabilities", &CAPABILITY_LISTS),
                    must("services", &List { of: &SERVICE, min: 4, max: 6, unique: false }),
                    may("serviceAccountSigningKey", &Unchecked),
                    may(
                        "secretEncryption",
                        &object(&[
                            must("type", &OneOf(ENCRYPTION_TYPES)),
                            may("aescbc", &object(&[must("activeKey", &REFERENCE), may("backupKey", &REFERENCE)])),
                            may(
                                "kms",
                                &object(&[
                                    must("provider", &OneOf(KMS_PROVIDERS)),
                                    may("azure", &$azure_kms),
                                    may("aws", &AWS_KMS),
                                    may("ibmcloud", &IBM_KMS),
                                ]),
                            ),
                        ]),
                    ),
                ]),
            ),
            may(
                "status",
                &Open(&[may(
                    "secretEncryption",
                    &Open(&[may("activeKey", &STATUS_KEY), may("targetKey", &STATUS_KEY)]),
                )]),
            ),
        ])
    };
}

pub(super) const CLUSTER: Shape = cluster!(AZURE, AZURE_KMS);
pub(super) const EARLIER_CLUSTER: Shape = cluster!(EARLIER_AZURE, EARLIER_AZURE_KMS);

/// The API server drops a status that is applied with the spec, so only its structure matters.
const STATUS_KEY: Shape = Open(&[may("provider", &Unchecked), may("azure", &Open(&[]))]);

const CAPABILITY_LIST: Shape = List { of: &OneOf(CAPABILITIES), min: 0, max: 25, unique: false };
const CAPABILITY_LISTS: Shape =
    Closed(&[may("enabled", &CAPABILITY_LIST), may("disabled", &CAPABILITY_LIST)], Some(combinations::capabilities));

const HOSTNAME: Shape = object(&[may("hostname", &formed(1, 253, forms::HOSTNAME))]);
const SERVICE: Shape = Open(&[
    must("service", &OneOf(&["APIServer", "OAuthServer", "OIDC", "Konnectivity", "Ignition", "OVNSbDb"])),
    must("servicePublishingStrategy", &STRATEGY),
]);
const STRATEGY: Shape = Closed(
    &[
        must("type", &OneOf(&["LoadBalancer", "NodePort", "Route", "None", "S3"])),
        may("loadBalancer", &HOSTNAME),
        may("route", &HOSTNAME),
        may(
            "nodePort",
            &object(&[
                must("address", &formed(1, 253, forms::ADDRESS)),
                may("port", &Integer { min: i32::MIN as i128, max: i32::MAX as i128 }),
            ]),
        ),
    ],
    Some(combinations::strategy),
);

const AZURE: Shape = Closed(
    &[
        may("cloud", &OneOf(&Cloud::NAMES)),
        must("location", &SHORT),
        may("resourceGroup", &RESOURCE_GROUP),
        must("subscriptionID", &SHORT),
        must("tenantID", &SHORT),
        must("vnetID", &SHORT),
        must("subnetID", &SUBNET),
        must("securityGroupID", &SHORT),
        must("azureAuthenticationConfig", &AUTHENTICATION),
        may("containerRegistry", &object(&[must("credentials", &REGISTRY_CREDENTIALS)])),
        may("topology", &OneOf(TOPOLOGIES)),
        may("private", &PRIVATE),
    ],
    Some(combinations::topology),
);
const EARLIER_AZURE: Shape = object(&[
    may("cloud", &OneOf(&Cloud::NAMES)),
    must("location", &SHORT),
    may("resourceGroup", &RESOURCE_GROUP),
    must("subscriptionID", &SHORT),
    may("tenantID", &SHORT),
    may("vnetID", &SHORT),
    must("subnetID", &SUBNET),
    may("securityGroupID", &SHORT),
    may("credentials", &REFERENCE),
    may(
        "managedIdentities",
        &object(&[must("controlPlane", &control_plane(&EARLIER_IDENTITY)), may("dataPlane", &DATA_PLANE)]),
    ),
]);
const RESOURCE_GROUP: Shape = formed(2, 90, forms::RESOURCE_GROUP);
const SUBNET: Shape = formed(1, 355, forms::SUBNET);

const AUTHENTICATION: Shape = Closed(
    &[
        must("azureAuthenticationConfigType", &OneOf(AUTHENTICATION_TYPES)),
        may(
            "managedIdentities",
            &object(&[must("controlPlane", &control_plane(&MANAGED_IDENTITY)), must("dataPlane", &DATA_PLANE)]),
        ),
        may("workloadIdentities", &WORKLOAD_IDENTITIES),
    ],
    Some(combinations::authentication),
);

const fn control_plane(identity: &'static Shape) -> Shape {
    const VAULT: &[Property] =
        &[must("managedIdentitiesKeyVault", &object(&[must("name", &SHORT), must("tenantID", &SHORT)]))];
    Identities { mode: Mode::Managed, identity, beside: VAULT }
}

const MANAGED_IDENTITY: Shape = object(&[
    may("clientID", &GUID),
    must("credentialsSecretName", &formed(1, 127, forms::SECRET_NAME)),
    must("objectEncoding", &OneOf(ENCODINGS)),
]);
const EARLIER_IDENTITY: Shape = object(&[
    may("clientID", &GUID),
    may("certificateName", &SHORT),
    may("credentialsSecretName", &text(0, 127)),
    may("objectEncoding", &OneOf(ENCODINGS)),
]);
const DATA_PLANE: Shape = object(&[
    must("imageRegistryMSIClientID", &SHORT),
    must("diskMSIClientID", &SHORT),
    must("fileMSIClientID", &SHORT),
]);

const WORKLOAD_IDENTITY: Shape = object(&[must("clientID", &GUID)]);
const WORKLOAD_IDENTITIES: Shape = Identities { mode: Mode::Workload, identity: &WORKLOAD_IDENTITY, beside: &[] };

const REGISTRY_CREDENTIALS: Shape = Closed(
    &[
        must("type", &OneOf(&["ManagedIdentity"])),
        may("managedIdentity", &object(&[must("resourceID", &formed(131, 345, forms::IDENTITY))])),
    ],
    Some(combinations::registry),
);

const PRIVATE: Shape = Closed(
    &[
        must("type", &OneOf(&["PrivateLink", "Swift"])),
        may("privateLink", &PRIVATE_LINK),
        may("swift", &object(&[must("podNetworkInstance", &formed(1, 63, forms::LABEL))])),
    ],
    Some(combinations::private),
);
const PRIVATE_LINK: Shape = Closed(
    &[
        may("natSubnetID", &formed(1, 355, forms::NAT_SUBNET)),
        may("additionalAllowedSubscriptions", &List { of: &GUID, min: 1, max: 50, unique: true }),
    ],
    Some(combinations::private_link),
);

const AZURE_KEY: Shape =
    object(&[must("keyVaultName", &FILLED), must("keyName", &FILLED), must("keyVersion", &FILLED)]);
const AZURE_KMS: Shape = Closed(
    &[
        must("activeKey", &AZURE_KEY),
        may("backupKey", &AZURE_KEY),
        may("keyVaultAccess", &OneOf(&["Public", "Private", ""])),
        may("keyVaultType", &OneOf(VAULT_TYPES)),
        may("kms", &MANAGED_IDENTITY),
        may("workloadIdentity", &WORKLOAD_IDENTITY),
    ],
    Some(combinations::kms),
);
const EARLIER_AZURE_KMS: Shape =
    object(&[must("activeKey", &AZURE_KEY), may("backupKey", &AZURE_KEY), may("kms", &EARLIER_IDENTITY)]);

const AWS_KEY: Shape = object(&[must("arn", &formed(1, 2048, (|text| text.starts_with("arn:"), "an ARN")))]);
const AWS_KMS: Shape = object(&[
    must("activeKey", &AWS_KEY),
    may("backupKey", &AWS_KEY),
    must("auth", &object(&[must("awsKms", &text(0, 2048))])),
    must("region", &SHORT),
]);

const IBM_KEY: Shape = object(&[
    must("correlationID", &FILLED),
    must("crkID", &FILLED),
    must("instanceID", &FILLED),
    must("keyVersion", &Integer { min: 0, max: i32::MAX as i128 }),
    must("url", &formed(1, 2048, (|text| text.starts_with("https://"), "an https URL"))),
]);
const IBM_AUTH: Shape = object(&[
    must("type", &OneOf(&["Managed", "Unmanaged"])),
    may("managed", &object(&[])),
    may("unmanaged", &object(&[must("credentials", &REFERENCE)])),
]);
const IBM_KMS: Shape = object(&[
    must("auth", &IBM_AUTH),
    must("keyList", &List { of: &IBM_KEY, min: 0, max: 100, unique: false }),
    must("region", &SHORT),
]);
