//! SecretProviderClasses as the Secrets Store CSI driver and its Key Vault provider read them.

use std::collections::{BTreeMap, BTreeSet};

use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::krm::{Field, Kind, Location, Object, placeholder};
use crate::yaml::{Node, Tree, Type};

pub const CLASS: &[Kind] = &[SECRET_PROVIDER_CLASS];

/// The parameters of a SecretProviderClass of the Azure provider, or of a patch that looks like one.
pub fn parameters<'t>(class: &'t Object<'t>) -> Option<Field<'t>> {
    let (provider, parameters) = (class.at("spec.provider"), class.at("spec.parameters"));
    (provider.text() == "azure" || !provider.exists() && parameters.get("keyvaultName").exists()).then_some(parameters)
}

/// `tenantID` wins over the older `tenantId`.
pub fn tenant<'t>(parameters: &Field<'t>) -> Field<'t> {
    let (newer, older) = (parameters.get("tenantID"), parameters.get("tenantId"));
    let is_older_meant =
        newer.is_blank() && !older.is_blank() || newer.written().is_none() && older.written().is_some();
    if is_older_meant { older } else { newer }
}

/// A chart that is built with its default values leaves the vault and the tenant empty, and all else that a site sets.
pub fn is_template(parameters: &Field<'_>) -> bool {
    [parameters.get("keyvaultName"), tenant(parameters)].iter().all(|it| it.written().is_some() && it.is_blank())
}

/// Go's `strconv.ParseBool`, with empty as false.
pub fn switch(field: &Field<'_>) -> Option<bool> {
    match field.text().trim() {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "" | "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// One item of `objects`, by key.
#[derive(Debug, PartialEq, Eq)]
pub struct VaultObject(BTreeMap<String, String>);

impl VaultObject {
    pub fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", |value| value.trim())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn file(&self) -> &str {
        Some(self.get("objectAlias")).filter(|alias| !alias.is_empty()).unwrap_or(self.get("objectName"))
    }

    pub fn encoding(&self) -> String {
        Some(self.get("objectEncoding")).filter(|encoding| !encoding.is_empty()).unwrap_or("utf-8").to_ascii_lowercase()
    }
}

/// The items of `objects`, or what keeps the provider from reading them.
pub fn objects(parameters: &Field<'_>) -> Result<Vec<VaultObject>, (String, &'static str)> {
    let tree = Tree::parse(parameters.get("objects").text().trim())
        .map_err(|error| (format!("is not YAML ({error})"), "correct it"))?;
    let array = tree.root().get("array").filter(|array| matches!(array.kind(), Type::Sequence | Type::Null));
    let items = array.ok_or(("has no list under the key `array`".to_owned(), "add it"))?.items();
    let read = |(index, item): (usize, Node<'_>)| {
        let text = item.as_str().ok_or((
            format!("has a mapping as item {index}, where the provider wants a string of YAML"),
            "start it with `- |`",
        ))?;
        let fields = Tree::parse(text).ok().filter(|tree| tree.root().kind() == Type::Mapping);
        let fields =
            fields.ok_or((format!("has an item {index} that is not a YAML mapping"), "check its indentation"))?;
        Ok(VaultObject(
            fields.root().named().map(|(key, value)| (key.into(), value.text().unwrap_or_default().into())).collect(),
        ))
    };
    items.enumerate().map(read).collect()
}

/// How the provider signs in to the vault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    PodIdentity,
    NodeIdentity,
    /// AKS's identity binding, which needs no federated credential of the pod's own.
    TokenProxy,
    WorkloadIdentity,
    /// What is left when nothing else is asked for. The credential comes from the volume's `nodePublishSecretRef`.
    ServicePrincipal,
}

impl Mode {
    pub const SWITCHES: [(&str, Self); 3] = [
        ("usePodIdentity", Self::PodIdentity),
        ("useVMManagedIdentity", Self::NodeIdentity),
        ("useAzureTokenProxy", Self::TokenProxy),
    ];

    /// `None` where a switch cannot be read, or several are on.
    pub fn of(parameters: &Field<'_>) -> Option<Self> {
        let mut on = Vec::new();
        for (key, mode) in Self::SWITCHES {
            if switch(&parameters.get(key))? {
                on.push(mode);
            }
        }
        match on[..] {
            [mode] => Some(mode),
            [] if parameters.get("clientID").is_blank() => Some(Self::ServicePrincipal),
            [] => Some(Self::WorkloadIdentity),
            _ => None,
        }
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::PodIdentity => "pod-managed identity",
            Self::NodeIdentity => "the node's managed identity",
            Self::TokenProxy => "identity binding",
            Self::WorkloadIdentity => "workload identity",
            Self::ServicePrincipal => "a service principal",
        }
    }
}

/// The files that a SecretProviderClass mounts, sorted. A set would take ten times the memory for the usual single one.
#[derive(Debug)]
pub struct Files(Box<[String]>);

impl Files {
    /// `None` if `objects` cannot be read, or a placeholder could stand for any file.
    pub fn of(parameters: &Field<'_>) -> Option<Self> {
        let objects = objects(parameters).ok()?;
        let is_settled = |object: &VaultObject| !object.file().is_empty() && !placeholder::is_unfinished(object.file());
        let names: BTreeSet<_> = objects.iter().map(VaultObject::file).collect();
        objects.iter().all(is_settled).then(|| Self(names.into_iter().map(String::from).collect()))
    }

    /// With a version history an object is a folder, and the provider can be set to split a certificate in two.
    pub fn may_hold(&self, path: &str) -> bool {
        let whole = path.strip_suffix(".crt").or(path.strip_suffix(".key"));
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        let mut names = [path].into_iter().chain(whole).chain(folders);
        let as_folder = format!("{path}/");
        let first_from = |name: &str| self.0.get(self.0.partition_point(|file| file.as_str() < name));
        names.any(|name| first_from(name).is_some_and(|file| file == name))
            || first_from(&as_folder).is_some_and(|file| file.starts_with(&as_folder))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// What a chain needs of a SecretProviderClass.
#[derive(Debug)]
pub struct Class {
    /// `None` for another provider's SecretProviderClass, and where the parameters do not settle it.
    pub mode: Option<Mode>,
    /// The client ID that the mode reads, as it is written, and its place. Only the modes that use a token have one.
    pub client_id: Option<(String, Location)>,
    /// With those modes, likewise: the tenant, and the names of the secrets that are read.
    pub tenant: Option<(String, Location)>,
    pub secrets: Vec<String>,
    /// It names an identity, or leaves room for one, so a service principal is probably not what is meant.
    pub hints_at_identity: bool,
    pub vault: Option<String>,
    pub files: Option<Files>,
    /// The name and the keys of each Secret in `secretObjects`.
    pub synced: Vec<(String, Vec<String>)>,
}

impl Class {
    pub(super) fn read(class: &Object<'_>) -> Self {
        let parameters = parameters(class);
        let parameters = parameters.as_ref().filter(|parameters| parameters.exists());
        let mode = parameters.filter(|parameters| !is_template(parameters)).and_then(Mode::of);
        let uses_token = matches!(mode, Some(Mode::WorkloadIdentity | Mode::TokenProxy));
        let with_token = parameters.filter(|_| uses_token);
        let client_id = with_token.map(|parameters| parameters.get("clientID"));
        let objects = with_token.and_then(|parameters| objects(parameters).ok()).unwrap_or_default();
        let secrets = objects.iter().filter(|it| it.get("objectType") == "secret").map(|it| it.get("objectName"));
        let is_hint = |(key, value): (&str, Field<'_>)| match key.to_ascii_lowercase().replace(['_', '-'], "").as_str()
        {
            "clientid" => true,
            "userassignedidentityid" => !value.is_blank(),
            _ => false,
        };
        let synced = class.at("spec.secretObjects").items().map(|secret| {
            let keys = secret.get("data").items().map(|entry| entry.get("key").text().trim().into());
            (secret.get("secretName").text().trim().into(), keys.collect())
        });
        Self {
            mode,
            client_id: client_id.map(|field| (field.text().trim().into(), field.location())),
            tenant: with_token.map(tenant).and_then(|field| Some((field.known()?.trim().into(), field.location()))),
            secrets: secrets.filter(|name| !placeholder::is_unfinished(name)).map(String::from).collect(),
            hints_at_identity: parameters.is_some_and(|parameters| parameters.entries().any(is_hint)),
            vault: parameters.and_then(|it| it.get("keyvaultName").known()).map(|name| name.trim().into()),
            files: parameters.and_then(Files::of),
            synced: synced.collect(),
        }
    }
}
