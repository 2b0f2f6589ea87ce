//! The Azure side of the cluster in `testdata/parts/workload-kms.yaml`, as az prints it.

use serde_json::{Value as Json, json};

use super::{Run, binary, client_id, folder};

pub const TENANT: &str = "7e4a0000-0000-4000-8000-000000000001";
pub const SUBSCRIPTION: &str = "/subscriptions/5b5e0000-0000-4000-8000-000000000002";
pub const ISSUER: &str = "https://oidc.example.com/demo";
pub const CONTRIBUTOR: &str = "b24988ac-6180-42a0-ab88-20f7382dd24c";
pub const CRYPTO_USER: &str = "12338af0-0e69-4776-bea7-57ae8d297424";
/// Below [`group`], as are the scopes in [`IDENTITIES`].
pub const VAULT: &str = "vaults/providers/Microsoft.KeyVault/vaults/demo-etcd";

pub const IAM_CONFIG: &str = "apiVersion: hcp-identity.io/v1
kind: AzureIAMConfig
metadata: {name: iam}
spec:
  identityResourceGroup: identities
  dnsZoneResourceGroup: dns
  keyVaultResourceGroup: vaults
";

/// Each identity: the number of its client ID, its name, its role, and its scopes.
const IDENTITIES: [(u8, &str, &str, &[&str]); 8] = [
    (1, "cloud-provider", "a1f96423-95ce-4224-ab27-4e3dc72facd4", &["demo", "demo-network"]),
    (2, "node-pool-mgmt", CONTRIBUTOR, &["demo", "demo-network"]),
    (4, "image-registry", "8b32b316-c2f5-4ddf-b05b-83dacd2d08b5", &["demo"]),
    (5, "ingress", "0336e1d3-7a87-462b-b6db-342b63f7802c", &["demo", "demo-network", "dns"]),
    (6, "network", "be7a6435-15ae-4171-8f30-4a343eff9e8f", &["demo", "demo-network"]),
    (7, "disk", "5b7237c5-45e1-49d6-bc18-a1f62f400748", &["demo"]),
    (8, "file", "0d7aedc0-15fd-4a67-a412-efad370c947e", &["demo", "demo-network"]),
    (9, "kms", CRYPTO_USER, &[VAULT]),
];

const ACCOUNTS: [(&str, &str); 13] = [
    ("cloud-provider", "kube-system:azure-cloud-provider"),
    ("node-pool-mgmt", "kube-system:capi-provider"),
    ("image-registry", "openshift-image-registry:registry"),
    ("image-registry", "openshift-image-registry:cluster-image-registry-operator"),
    ("ingress", "openshift-ingress-operator:ingress-operator"),
    ("network", "openshift-cloud-network-config-controller:cloud-network-config-controller"),
    ("disk", "openshift-cluster-csi-drivers:azure-disk-csi-driver-node-sa"),
    ("disk", "openshift-cluster-csi-drivers:azure-disk-csi-driver-operator"),
    ("disk", "openshift-cluster-csi-drivers:azure-disk-csi-driver-controller-sa"),
    ("file", "openshift-cluster-csi-drivers:azure-file-csi-driver-node-sa"),
    ("file", "openshift-cluster-csi-drivers:azure-file-csi-driver-operator"),
    ("file", "openshift-cluster-csi-drivers:azure-file-csi-driver-controller-sa"),
    ("kms", "kube-system:kms-provider"),
];

pub fn principal_id(n: u8) -> String {
    format!("0b1e0000-0000-4000-8000-{n:012}")
}

pub fn group(name: &str) -> String {
    format!("{SUBSCRIPTION}/resourceGroups/{name}")
}

pub fn identity_id(name: &str) -> String {
    let provider = "providers/Microsoft.ManagedIdentity/userAssignedIdentities";
    format!("{SUBSCRIPTION}/resourcegroups/identities/{provider}/demo-{name}-demo-x7k2p")
}

pub fn role_id(guid: &str) -> String {
    format!("{SUBSCRIPTION}/providers/Microsoft.Authorization/roleDefinitions/{guid}")
}

/// Resources of every type, in one list.
#[derive(Clone)]
pub struct Azure(pub Vec<Json>);

impl Azure {
    pub fn healthy() -> Self {
        let mut azure = Self(Vec::new());
        for (n, name, role, scopes) in IDENTITIES {
            let id = identity_id(name);
            azure
                .0
                .push(json!({"id": id, "clientId": client_id(n), "principalId": principal_id(n), "tenantId": TENANT}));
            azure = scopes.iter().fold(azure, |azure, scope| azure.grant(n, role, &group(scope)));
        }
        for (identity, account) in ACCOUNTS {
            let name = account.rsplit(':').next().unwrap();
            azure.0.push(json!({
                "id": format!("{}/federatedIdentityCredentials/{name}", identity_id(identity)),
                "issuer": ISSUER,
                "subject": format!("system:serviceaccount:{account}"),
                "audiences": ["openshift"],
            }));
        }
        let vault = json!({"tenantId": TENANT, "enableRbacAuthorization": true, "accessPolicies": []});
        azure.with(json!({"id": group(VAULT), "properties": vault}))
    }

    pub fn with(mut self, resource: Json) -> Self {
        self.0.push(resource);
        self
    }

    pub fn grant(self, principal: u8, role: &str, scope: &str) -> Self {
        let name = format!("a5510000-0000-4000-8000-{principal:06}{:06}", self.0.len());
        self.with(json!({
            "id": format!("{scope}/providers/Microsoft.Authorization/roleAssignments/{name}"),
            "principalId": principal_id(principal),
            "roleDefinitionId": role_id(role),
            "scope": scope,
        }))
    }

    /// Takes away the principal's grant on the group or resource `scope`.
    #[track_caller]
    pub fn revoke(mut self, principal: u8, scope: &str) -> Self {
        let is_it = |it: &Json| it["principalId"] == principal_id(principal) && it["scope"] == group(scope);
        self.0.remove(self.0.iter().position(is_it).unwrap());
        self
    }

    /// Changes the resource whose ID ends so.
    #[track_caller]
    pub fn set(mut self, id: &str, path: &str, value: Json) -> Self {
        let resource = self.0.iter_mut().find(|it| id_of(it).ends_with(id)).unwrap();
        *path.split('.').fold(resource, |json, key| &mut json[key]) = value;
        self
    }

    /// Without the resources whose ID holds `part`.
    pub fn without(mut self, part: &str) -> Self {
        self.0.retain(|it| !id_of(it).contains(part));
        self
    }

    /// Those of a type such as `roleAssignments`.
    pub fn of_type(&self, name: &str) -> Vec<Json> {
        self.0.iter().filter(|it| id_of(it).rsplit('/').nth(1) == Some(name)).cloned().collect()
    }

    /// Runs a command on `manifests`, with these dumps as `--azure`.
    pub fn run(&self, manifests: &str, arguments: &[&str]) -> Run {
        let dumps = self.files();
        let mut files = vec![("cluster.yaml", manifests)];
        files.extend(dumps.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let root = folder(&files);
        Run::of(binary().current_dir(&root).args(arguments).args(["cluster.yaml", "--azure", "azure"]))
    }

    /// A list of each type that there is any of, and a healthy issuer, by file name.
    pub fn files(&self) -> Vec<(String, String)> {
        let types =
            ["userAssignedIdentities", "federatedIdentityCredentials", "roleAssignments", "roleDefinitions", "vaults"];
        let lists = types.map(|name| (name, self.of_type(name))).into_iter().filter(|(_, list)| !list.is_empty());
        let issuer = [
            ("openid-configuration", json!({"issuer": ISSUER, "jwks_uri": format!("{ISSUER}/openid/v1/jwks")})),
            ("jwks", json!({"keys": [{"kty": "RSA", "kid": "one", "n": "AQAB", "e": "AQAB"}]})),
        ];
        let dumps = lists.map(|(name, list)| (name, Json::from(list))).chain(issuer);
        dumps.map(|(name, json)| (format!("azure/{name}"), format!("{json:#}\n"))).collect()
    }
}

fn id_of(resource: &Json) -> &str {
    resource["id"].as_str().unwrap()
}
