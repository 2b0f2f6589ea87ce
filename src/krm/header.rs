//! What is kept of an object while its tree is not: who it is, and what hosts and earlier runs noted on it.

use std::fmt;

use super::host::{HostPath, PACKAGE_PATH, PATHS, SELECTION_IDS, is_host_annotation};
use super::ownership::{OWNERSHIP, RecordText};
use super::{Interned, names};
use crate::yaml::{Node, Type};

/// The API group of the configs, and the prefix of the annotations.
pub const GROUP: &str = "hcp-identity.io";
/// Marks a Deployment that holds only additions.
pub const PARTIAL: &str = "hcp-identity.io/partial";
pub const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
const IGNORE: &str = "hcp-identity.io/ignore";

/// A kind of object, with the version in which it is generated. Any version is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub api_version: &'static str,
    pub name: &'static str,
}

impl Kind {
    pub const CONFIG_MAP: Self = Self::new("v1", "ConfigMap");
    pub const DEPLOYMENT: Self = Self::new("apps/v1", "Deployment");
    pub const NAMESPACE: Self = Self::new("v1", "Namespace");
    pub const SECRET: Self = Self::new("v1", "Secret");
    pub const SERVICE: Self = Self::new("v1", "Service");
    pub const SERVICE_ACCOUNT: Self = Self::new("v1", "ServiceAccount");

    pub const fn new(api_version: &'static str, name: &'static str) -> Self {
        Self { api_version, name }
    }

    pub fn group(self) -> &'static str {
        group_of(self.api_version)
    }

    pub fn key(self, namespace: &str, name: &str) -> Key {
        Key { group: self.group().into(), kind: self.name.into(), namespace: namespace.into(), name: name.into() }
    }
}

/// Whether this value of [`LOCAL_CONFIG`] keeps an object from being applied. For kustomize all but one do.
pub fn is_local_config(value: &str) -> bool {
    value != "false"
}

fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// An object's identity. What is absent is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub group: Interned,
    pub kind: Interned,
    pub namespace: String,
    pub name: String,
}

impl Key {
    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind.name && self.group == kind.group()
    }

    /// A file name without its ending, safe on any system. `separator` follows the namespace.
    pub fn file_stem(&self, separator: char) -> String {
        let safe = |text: &str| {
            let safe = text
                .chars()
                .map(|c| if c.is_ascii_alphanumeric() || "-.".contains(c) { c.to_ascii_lowercase() } else { '_' });
            safe.take(100).collect::<String>().trim_start_matches('.').to_owned()
        };
        let (namespace, stem) = (safe(&self.namespace), format!("{}_{}", safe(&self.kind), safe(&self.name)));
        if namespace.is_empty() { stem } else { format!("{namespace}{separator}{stem}") }
    }

    /// Tells apart keys that have one [`Self::file_stem`].
    pub fn digest(&self) -> String {
        names::digest(&[&self.group, &self.kind, &self.namespace, &self.name])
    }

    /// `namespace/name`, or the name alone.
    pub fn qualified_name(&self) -> String {
        if self.namespace.is_empty() { self.name.clone() } else { format!("{}/{}", self.namespace, self.name) }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.qualified_name())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Header {
    pub key: Key,
    pub api_version: Interned,
    pub labels: Box<[(Interned, Interned)]>,
    pub local_config: bool,
    pub partial: bool,
    /// The namespaces and names that the object had before kustomize changed them, oldest first.
    pub former: Box<[(String, String)]>,
    pub(super) path: Option<Box<HostPath>>,
    pub(super) index: Option<usize>,
    pub(super) ownership: Option<RecordText>,
    pub(super) has_host_annotations: bool,
    pub(super) from_kustomize: bool,
    pub(super) from_kpt: bool,
    pub(super) is_selected: bool,
    ignore: Option<Box<str>>,
}

impl Header {
    /// The top-level keys that [`Self::of`] reads.
    pub(super) const KEYS: [&str; 3] = ["apiVersion", "kind", "metadata"];

    pub fn of<'t>(root: Node<'t>) -> Self {
        let text = |parent: Option<Node<'t>>, key| {
            let node = parent.and_then(|parent| parent.get(key)).filter(|node| node.kind() != Type::Null);
            node.and_then(Node::text).unwrap_or_default()
        };
        let metadata = root.get("metadata");
        let pairs = |key| {
            let entries = metadata.and_then(|metadata| metadata.get(key)).into_iter().flat_map(Node::named);
            entries.map(|(name, value)| (name, value.text().unwrap_or_default()))
        };
        let api_version = text(Some(root), "apiVersion");
        let mut header = Self {
            key: Key {
                group: group_of(api_version).into(),
                kind: text(Some(root), "kind").into(),
                namespace: text(metadata, "namespace").into(),
                name: text(metadata, "name").into(),
            },
            api_version: api_version.into(),
            labels: pairs("labels").map(|(name, value)| (name.into(), value.into())).collect(),
            ..Self::default()
        };
        let (mut namespaces, mut names) = ("", "");
        let (mut package, mut file) = (None, None);
        for (name, value) in pairs("annotations") {
            header.has_host_annotations |= is_host_annotation(name);
            match name {
                LOCAL_CONFIG => header.local_config = is_local_config(value),
                "internal.config.kubernetes.io/index" | "config.kubernetes.io/index" => {
                    header.index = value.parse().ok()
                }
                "internal.config.kubernetes.io/previousNamespaces" => namespaces = value,
                "internal.config.kubernetes.io/previousNames" => names = value,
                "internal.config.kubernetes.io/seqindent" => header.from_kpt = true,
                PACKAGE_PATH => (header.from_kpt, package) = (true, Some(value)),
                "kustomize.config.k8s.io/id" => header.from_kustomize = true,
                OWNERSHIP => header.ownership = Some(RecordText::Copied(value.into())),
                PARTIAL => header.partial = true,
                IGNORE => header.ignore = Some(value.into()),
                _ if PATHS.contains(&name) => file = Some(value),
                _ if SELECTION_IDS.contains(&name) => header.is_selected = true,
                _ => {}
            }
        }
        header.path = file.map(|file| HostPath { package: package.map(String::from), file: file.into() }.into());
        if !names.is_empty() {
            header.former =
                namespaces.split(',').zip(names.split(',')).map(|(ns, name)| (ns.into(), name.into())).collect();
        }
        header
    }

    pub fn label(&self, name: &str) -> Option<&str> {
        self.labels.iter().find(|(key, _)| **key == *name).map(|(_, value)| &**value)
    }

    /// The IDs of the rules that the object's annotation silences.
    pub fn ignored_rules(&self) -> impl Iterator<Item = &str> {
        self.ignore.iter().flat_map(|ids| ids.split(',')).map(str::trim)
    }
}
