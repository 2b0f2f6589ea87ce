//! kube-apiserver's EncryptionConfiguration, and the sidecars that serve its providers.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::rules::STRANDED_KEY;
use crate::azure::key_vault::KmsKey;
use crate::krm::secret::Confidential;
use crate::krm::{Field, Object, Parsed, pod, secret};
use crate::yaml::{self, Node, Tree, Value};

pub const SECRET: &str = "kas-secret-encryption-config";
pub const KEY: &str = "config.yaml";
/// The version of the KMS API, unless data was written through the other.
pub const API_VERSION: &str = "v2";
pub const RESOURCES: [&str; 5] = [
    "secrets",
    "configmaps",
    "routes.route.openshift.io",
    "oauthaccesstokens.oauth.openshift.io",
    "oauthauthorizetokens.oauth.openshift.io",
];

const IDENTITY: &str = "identity";

/// Each key is compared with each other for each resource. HyperShift's config has eight entries.
const MAX_ENTRIES: usize = 200;

/// A provider of an EncryptionConfiguration. Holds no key material.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provider {
    /// `kms`, `aescbc`, `aesgcm`, `secretbox` or `identity`.
    pub kind: String,
    /// A KMS provider's name, or the name of one local key.
    pub name: String,
    pub endpoint: String,
    pub api_version: String,
    /// Of a local key's bytes.
    pub fingerprint: Option<Fingerprint>,
    /// The resources of its group. `*.apps` is a whole API group, `*.` the core group, and `*.*` everything.
    pub resources: Vec<String>,
    /// The resources of the groups before its own.
    pub earlier_resources: Vec<String>,
}

/// Tells whether two keys are the same, without holding or showing either.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    pub fn of(key: &Confidential) -> Self {
        Self(key.sha256())
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Fingerprint")
    }
}

impl Provider {
    pub fn kms(name: String, endpoint: &str, api_version: &str) -> Self {
        Self {
            kind: "kms".into(),
            name,
            endpoint: endpoint.into(),
            api_version: api_version.into(),
            resources: RESOURCES.map(String::from).into(),
            ..Self::default()
        }
    }

    pub fn encrypts(&self) -> bool {
        self.kind != IDENTITY
    }

    /// Whether `later` providers, between them, read all that this one wrote.
    pub fn is_read_by(&self, later: &[Self]) -> bool {
        let is_same_key = |other: &&Self| {
            (&self.kind, &self.name, &self.api_version, self.fingerprint)
                == (&other.kind, &other.name, &other.api_version, other.fingerprint)
        };
        let same: Vec<_> = later.iter().filter(is_same_key).collect();
        // A wildcard stands here for those of its resources that nothing names.
        let named: BTreeSet<_> =
            same.iter().flat_map(|other| &other.earlier_resources).chain(&self.resources).collect();
        let mut served = named.into_iter().filter(|resource| self.serves(resource));
        served.all(|resource| same.iter().any(|other| other.serves(resource)))
    }

    /// kube-apiserver gives a resource to the first group that matches it, and joins groups that name it alike.
    pub fn serves(&self, resource: &str) -> bool {
        let mut patterns = self.earlier_resources.iter().chain(&self.resources);
        patterns.find(|pattern| matches(pattern, resource)).is_some_and(|first| self.resources.contains(first))
    }
}

fn matches(pattern: &str, resource: &str) -> bool {
    let group = resource.split_once('.').map_or("", |(_, group)| group);
    pattern == resource || pattern == "*.*" || pattern.strip_prefix("*.") == Some(group)
}

/// The providers of the configuration under `key` of `secret`, in order, without `identity`.
pub fn providers(secret: &Object<'_>, key: &str) -> Parsed<Vec<Provider>> {
    Ok(all_providers(secret, key)?.into_iter().filter(Provider::encrypts).collect())
}

/// The same with `identity`, which stores and reads plain text.
pub fn all_providers(secret: &Object<'_>, key: &str) -> Parsed<Vec<Provider>> {
    let text = secret::value(secret, key)?;
    let tree = Tree::parse(text.reveal()).ok().filter(|tree| tree.root().items_at("resources").next().is_some());
    let Some(tree) = tree else {
        let problem = "this is not a readable EncryptionConfiguration, so the keys in use are unknown";
        let fix = "restore it";
        return secret::field(secret, key).fail(&STRANDED_KEY, problem, fix);
    };
    if entry_count(tree.root()) > MAX_ENTRIES {
        let problem = format!("this lists more than {MAX_ENTRIES} resources and keys, so they were not compared");
        return secret::field(secret, key).fail(&STRANDED_KEY, problem, "use wildcards, and drop retired keys");
    }
    let (mut found, mut earlier_resources) = (Vec::new(), Vec::new());
    for group in tree.root().items_at("resources") {
        let resources: Vec<String> = group.items_at("resources").filter_map(Node::text).map(String::from).collect();
        for (kind, settings) in group.items_at("providers").flat_map(Node::named) {
            let text = |node: Node<'_>, key| node.get(key).and_then(Node::text).unwrap_or_default().to_owned();
            let provider = |name| Provider {
                kind: kind.into(),
                name,
                resources: resources.clone(),
                earlier_resources: earlier_resources.clone(),
                ..Provider::default()
            };
            if kind == IDENTITY {
                found.push(provider(String::new()));
            } else if kind == "kms" {
                let api_version = settings.str_at("apiVersion").unwrap_or("v1").into();
                found.push(Provider {
                    endpoint: text(settings, "endpoint"),
                    api_version,
                    ..provider(text(settings, "name"))
                });
            }
            for key in settings.items_at("keys") {
                let fingerprint = Some(Fingerprint::of(&Confidential::new(text(key, "secret"))));
                found.push(Provider { fingerprint, ..provider(text(key, "name")) });
            }
        }
        earlier_resources.extend(resources);
    }
    Ok(found)
}

/// Whether the configuration has `identity` first for some resources, which are then stored as they are.
pub fn writes_plain_text(secret: &Object<'_>, key: &str) -> bool {
    let text = secret::value(secret, key).unwrap_or_default();
    let is_plain = |group: Node<'_>| group.items_at("providers").next().is_some_and(|it| it.get("identity").is_some());
    Tree::parse(text.reveal()).is_ok_and(|tree| tree.root().items_at("resources").any(is_plain))
}

fn entry_count(configuration: Node<'_>) -> usize {
    let in_group = |group: Node<'_>| {
        let providers = group.items_at("providers").flat_map(Node::named);
        let keys: usize = providers.map(|(_, settings)| settings.items_at("keys").count().max(1)).sum();
        keys + group.items_at("resources").count()
    };
    configuration.items_at("resources").map(in_group).sum()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Configuration<'p> {
    api_version: &'static str,
    kind: &'static str,
    resources: [Group<'p>; 1],
}

#[derive(Serialize)]
struct Group<'p> {
    providers: Vec<Entry<'p>>,
    resources: [&'static str; 5],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Entry<'p> {
    Kms { api_version: &'p str, endpoint: &'p str, name: &'p str, timeout: &'static str },
    Identity {},
}

/// The file as HyperShift writes it. The first provider encrypts; all of them decrypt.
pub fn to_yaml(providers: &[Provider]) -> String {
    let entries = providers.iter().map(|Provider { api_version, endpoint, name, .. }| Entry::Kms {
        api_version,
        endpoint,
        name,
        timeout: "35s",
    });
    let group = Group { providers: entries.chain([Entry::Identity {}]).collect(), resources: RESOURCES };
    let configuration = Configuration {
        api_version: "apiserver.config.k8s.io/v1",
        kind: "EncryptionConfiguration",
        resources: [group],
    };
    yaml::to_document(&Value::of(&configuration))
}

/// A container that serves an Azure key.
pub struct Sidecar<'t> {
    pub container: Field<'t>,
    pub key: KmsKey,
    pub managed_hsm: bool,
}

pub fn sidecars<'t>(pod_spec: &Field<'t>) -> impl Iterator<Item = Sidecar<'t>> + use<'t> {
    pod::containers(pod_spec).filter_map(|container| {
        let flag = |name| pod::flag_value(&container, name).map(|(_, value)| value.to_owned());
        let key = KmsKey {
            key_vault_name: flag("--keyvault-name")?,
            key_name: flag("--key-name")?,
            key_version: flag("--key-version")?,
        };
        let managed_hsm = flag("--managed-hsm").is_some_and(|value| value != "false");
        Some(Sidecar { container, key, managed_hsm })
    })
}
