//! The signs by which a content may reach a cluster, where nothing builds it.

use std::path::Path;

use glob::Pattern;

use super::content::Content;
use crate::build::data::Data;
use crate::cluster::{self, COMPONENTS, aro};
use crate::config::{Spec, iam, wire};
use crate::yaml::Value;

const OTHER_PLATFORMS: [&str; 8] = ["AWS", "Agent", "GCP", "IBMCloud", "KubeVirt", "None", "OpenStack", "PowerVS"];

/// The keys under which deployers and renderers name a file or folder.
const PATH_KEYS: [&str; 9] =
    ["path", "chart", "dir", "directory", "folder", "base", "file", "resource", "kustomization"];

/// Parts of the keys that give a cluster its etcd keys or its own identities, in lower case and without separators.
const CLUSTER_KEYS: [&str; 12] = [
    "secretencryption",
    "etcdencryption",
    "etcdkey",
    "activekey",
    "backupkey",
    "keyversion",
    "aescbc",
    "serviceaccountsigningkey",
    "azureauthenticationconfig",
    "workloadidentities",
    "operatorsauthentication",
    "nodepoolmanagement",
];

impl Content {
    /// A cluster on Azure, or a patch for one, at any depth.
    pub fn holds_cluster(&self) -> bool {
        self.any(|keys, value| is_cluster(keys, value) && !is_on_another_platform(value))
    }

    /// Whether it holds an object of one of these kinds, at any depth.
    pub fn holds_kind(&self, kinds: &[&str]) -> bool {
        self.any(|keys, value| keys.last() == Some(&"kind") && kinds.contains(&value.text()))
    }

    /// A config that shapes what is generated for clusters.
    pub fn holds_config(&self) -> bool {
        self.holds_kind(&[wire::Spec::KIND, iam::Spec::KIND])
    }

    /// A cluster, or something else that the review compares.
    pub fn holds_what_is_compared(&self) -> bool {
        self.holds_cluster() || self.holds_config() || self.holds_kind(&["EncryptionConfiguration"])
    }

    /// Values for KMS or for a cluster's own identities.
    pub fn has_cluster_values(&self) -> bool {
        self.any(|keys, value| {
            // Helm's parameters and Flux's `targetPath` have the path as a value.
            let is_named = !value.get("value").text().is_empty();
            let path = match (keys.last(), is_named) {
                (_, true) => value.get("name").text().to_owned(),
                (Some(&"targetPath"), _) => value.text().to_owned(),
                _ if value.text().is_empty() => return names_a_vault_key(value),
                _ => keys.join("."),
            };
            is_cluster_value(&path) && !value.text().starts_with("arn:")
        })
    }

    /// The files and folders that it may mean.
    pub fn named_paths(&self) -> Vec<NamedPath> {
        let mut paths = Vec::new();
        for (key, text) in self.scalars() {
            let key = key.to_ascii_lowercase();
            if PATH_KEYS.iter().any(|it| key.trim_end_matches('s').ends_with(it)) || key == "values" {
                paths.extend(NamedPath::new(text).map(|path| NamedPath { is_chart: key == "chart", ..path }));
            }
            let words = text.split([' ', '"', '\'', '=', ',', '(', ')']);
            paths.extend(words.filter(|it| it.starts_with("./") || it.starts_with("../")).filter_map(NamedPath::new));
        }
        paths
    }
}

fn is_cluster(keys: &[&str], value: &Value) -> bool {
    let has = |key: &str| value.entries().iter().any(|(name, _)| name == key);
    let has_kind = value.entries().iter().any(|(key, kind)| key == "kind" && cluster::is_kind(kind.text()));
    let is_patched = matches!(keys.last(), Some(&("target" | "select")));
    // Its `kind` may be misspelt, or be filled in.
    let has_shape = value.at("spec.platform.azure.subscriptionID").exists();
    let is_declared = |(key, text): &(String, Value)| {
        let text = text.text().to_ascii_lowercase();
        let rest = text.split_once(&aro::RESOURCE_TYPE.to_ascii_lowercase()).map(|(_, rest)| rest);
        rest.is_some_and(|rest| rest.starts_with('@') || key == "type" && rest.is_empty())
    };
    // A CRD names the kind too.
    has_kind && (has("spec") || is_patched) && !has("plural") || has_shape || value.entries().iter().any(is_declared)
}

fn is_on_another_platform(cluster: &Value) -> bool {
    let content = Content::of_value(cluster);
    let scalars = content.scalars();
    scalars.iter().any(|(key, text)| *key == "type" && OTHER_PLATFORMS.contains(text))
        && !scalars.iter().any(|(_, text)| text.to_ascii_lowercase().contains("azure"))
}

fn simplified(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

/// `path` is a dotted path, or the name of a variable.
fn is_cluster_value(path: &str) -> bool {
    let whole = simplified(path);
    let is_of_aws = ["kmskeyid", "kmskeyarn"].iter().any(|it| whole.contains(it));
    let is_of_kms = path.split('.').any(|key| key.to_ascii_lowercase().contains("kms")) && !is_of_aws;
    // `ingress.clientID` alone is as likely a workload's.
    let is_of_component = whole.contains("identities") || whole.contains("clientids");
    let names_component =
        || COMPONENTS.iter().any(|it| path.split(['.', '_']).any(|key| key.eq_ignore_ascii_case(it.key)));
    is_of_kms || CLUSTER_KEYS.iter().any(|key| whole.contains(key)) || is_of_component && names_component()
}

fn names_a_vault_key(mapping: &Value) -> bool {
    let has = |part: &str| mapping.entries().iter().any(|(key, _)| simplified(key).contains(part));
    has("vault") && has("keyname")
}

/// The last segments of a path, since the folder that it starts from is not known. A template's tag matches anything.
pub struct NamedPath {
    segments: Vec<Pattern>,
    pub is_absolute: bool,
    pub is_chart: bool,
}

impl NamedPath {
    fn new(text: &str) -> Option<Self> {
        let segment = |name: &str| match name.find(['{', '$', '<', '*']) {
            Some(tag) => format!("{}*", Pattern::escape(&name[..tag])),
            None => Pattern::escape(name),
        };
        // `$values/` is the root of another source of an Application.
        let is_root = |&(index, name): &(usize, &str)| index == 0 && name.starts_with('$');
        let names = text.split('/').enumerate().filter(|it| !is_root(it) && !["", ".", ".."].contains(&it.1));
        let segments: Vec<_> = names.map(|(_, name)| segment(name)).collect();
        if text.contains("://") || segments.iter().all(|it| it == "*") {
            return None;
        }
        let segments = segments.iter().map(|it| Pattern::new(it).ok()).collect::<Option<_>>()?;
        Some(Self { segments, is_absolute: text.starts_with('/'), is_chart: false })
    }

    /// Whether it may mean `path`, or a folder above that. `path` starts at the root of the repository.
    pub fn covers(&self, path: &Path) -> bool {
        let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
        names.windows(self.segments.len()).any(|run| self.segments.iter().zip(run).all(|(it, name)| it.matches(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn sorts(test: fn(&Content) -> bool, yes: &[&str], no: &[&str]) {
        yes.iter().for_each(|text| assert!(test(&Content::of(text)), "{text}"));
        no.iter().for_each(|text| assert!(!test(&Content::of(text)), "{text}"));
    }

    #[test]
    fn a_cluster_is_seen_in_any_form() {
        sorts(
            Content::holds_cluster,
            &[
                "objects: [{kind: HostedCluster, spec: {}}]",
                "raw: |\n  - kind: HostedCluster\n    spec: {{ toYaml .spec }}\n",
                "data: {a: a2luZDogSG9zdGVkQ2x1c3RlcgpzcGVjOiB7fQo=}",
                "local key = 'a'; { kind: 'HostedCluster', spec+: { key: key } }",
                "manifest = {\n kind = \"HostedCluster\"\n spec = {}\n}",
                "patches: [{target: {kind: HostedCluster}, path: a.yaml}]",
                "resource hcp 'Microsoft.RedHatOpenShift/hcpOpenShiftClusters@2024-06-10-preview' = {}",
            ],
            &[
                "# kind: HostedCluster\nspec: {}",
                "spec: {names: {kind: HostedCluster, plural: hostedclusters}}",
                "metadata: {ownerReferences: [{kind: HostedCluster, name: a}]}",
                "objects: [{kind: HostedCluster, spec: {platform: {type: AWS}}}]",
            ],
        );
    }

    #[test]
    fn a_clusters_values_are_told_from_a_workloads() {
        sorts(
            Content::has_cluster_values,
            &[
                "kms: {key: a}",
                "etcd: {keyVaultName: a, keyName: b}",
                "parameters: [{name: kms.key, value: a}]",
                "valuesFrom: [{name: a, targetPath: encryption.keyVersion}]",
                "substitute: {KMS_KEY: a}",
                "identities: {ingress: {clientID: a}}",
            ],
            &[
                "tolerations: [{key: a, value: b}]",
                "serviceAccount: {annotations: {azure.workload.identity/client-id: a}}",
                "workloadIdentity: {clientID: a}",
                "ingress: {oidc: {clientID: a}}",
                "s3: {kmsKeyId: a}",
                "keyVault: {name: a, secrets: [b]}",
            ],
        );
    }

    #[test]
    fn only_a_path_names_a_folder() {
        sorts(
            |content| content.named_paths().iter().any(|path| path.covers(Path::new("clusters/prod"))),
            &["path: clusters", "paths: ['clusters/{{ name }}']", "chart: ../prod", "run = \"make ./clusters/prod\""],
            &["namespace: clusters", "name: prod", "path: clusters/dev", "path: '{{path}}'"],
        );
    }
}
