//! The keys under which, by the user's word, no data is left.

use std::collections::HashMap;

use super::pairing::Placed;
use super::{Environment, Intent, Value};
use crate::azure::key_vault::KmsKey;
use crate::cluster::rules::INVALID_FIELD;
use crate::cluster::{Cluster, default_namespace};
use crate::config::{Config, wire};
use crate::krm::format::{Format, Word};
use crate::krm::{Field, FieldState, Finding, Location, Parsed, paths, placeholder};
use crate::yaml::Type;

pub const ANNOTATION: &str = "hcp-identity.io/retired-keys";

#[derive(Clone, Debug, Default)]
pub struct RetiredKeys {
    pub keys: Vec<KmsKey>,
    /// The name of a provider or of a local key, or a type of local provider such as `aescbc`.
    pub providers: Vec<String>,
}

impl RetiredKeys {
    pub(super) fn annotated(cluster: &Cluster<'_>) -> Value<Self> {
        let annotation = cluster.object.at("metadata.annotations").get(ANNOTATION);
        Value::read(&annotation, Self::parse(&annotation))
    }

    fn parse(annotation: &Field<'_>) -> Parsed<Self> {
        if annotation.exists() && annotation.as_str().is_none() {
            return Err(annotation.type_mismatch(&INVALID_FIELD, Type::String).into());
        }
        let is_name = |part: &str| Word::parse(part).is_some() && !placeholder::is_unfinished(part);
        let mut retired = Self::default();
        for entry in annotation.text().split([',', ' ', '\t', '\r', '\n']).filter(|entry| !entry.is_empty()) {
            match entry.split('/').map(|part| is_name(part).then_some(part)).collect::<Vec<_>>()[..] {
                [Some(vault), Some(name), Some(version)] => retired.keys.push(KmsKey {
                    key_vault_name: vault.into(),
                    key_name: name.into(),
                    key_version: version.into(),
                }),
                [Some(provider @ "aescbc")] | [Some("aescbc"), Some(provider)] => {
                    retired.providers.push(provider.into())
                }
                _ => {
                    let fix = "write `VAULT/KEY/VERSION` or `aescbc/SECRET`, with commas between several";
                    let finding = annotation.finding(&INVALID_FIELD, format!("`{entry:.100}` names no key"), fix);
                    // Keys are compared now, so a placeholder is a fault like any other.
                    return Err(Finding { field_state: FieldState::Value, ..finding }.into());
                }
            }
        }
        Ok(retired)
    }

    fn add_configured(&mut self, spec: &wire::Spec) {
        for entry in spec.retired_keys() {
            if let (Some(vault), Some(name), Some(version)) =
                (&entry.key_vault_name, &entry.key_name, &entry.key_version)
            {
                let [key_vault_name, key_name, key_version] = [vault, name, version].map(Word::to_string);
                self.keys.push(KmsKey { key_vault_name, key_name, key_version });
            }
            self.providers.extend(entry.provider.as_ref().map(Word::to_string));
        }
    }

    /// `kind` is a provider's type, and `name` its name or that of its local key.
    pub fn include(&self, kind: &str, name: &str) -> bool {
        let is_key = |key: &KmsKey| [false, true].into_iter().any(|is_hsm| key.provider_name(is_hsm) == name);
        let is_provider = |given: &String| given == name || kind != "kms" && given.eq_ignore_ascii_case(kind);
        kind == "kms" && self.keys.iter().any(is_key) || self.providers.iter().any(is_provider)
    }
}

impl Intent {
    /// Those of its annotation and of its `wire` config.
    pub fn retired_keys(&self) -> RetiredKeys {
        let mut retired = self.annotated_retired_keys();
        retired.add_configured(&self.configs.wire_or_default().spec);
        retired
    }

    /// The annotation, unless only the config retires keys.
    pub fn retired_keys_location(&self) -> Location {
        let annotation = self.encryption.retired.location();
        let configured = self.configs.wire_or_default().location("kms.retiredKeys");
        configured.filter(|_| annotation.state() == FieldState::Missing).unwrap_or_else(|| annotation.clone())
    }

    fn annotated_retired_keys(&self) -> RetiredKeys {
        self.encryption.retired.known().cloned().unwrap_or_default()
    }

    /// Where its encryption config lies, or lay before `controlPlaneNamespace` was set.
    pub fn encryption_namespaces(&self) -> impl Iterator<Item = String> {
        let default = default_namespace(&self.id.namespace, &self.id.name);
        let configured = self.control_plane_namespace.written().map(|it| it.to_string()).filter(|it| *it != default);
        configured.into_iter().chain([default])
    }
}

/// The retired keys of a whole revision.
///
/// A config among the loose files selects in every environment, but its retired keys speak of one cluster's data.
/// They count for the cluster that lies nearest to it:
///
/// ```text
/// prod/kustomization.yaml   keeps its keys
/// test/kustomization.yaml
/// test/wire.yaml            retires a key, for test alone
/// ```
pub struct Retirements<'e> {
    /// For each config, how near the nearest cluster is that it selects.
    nearest: HashMap<ConfigId<'e>, usize>,
    by_namespace: HashMap<String, Vec<Placed<'e>>>,
    /// The configs that select no cluster in the input, as beside rendered output.
    unattached: HashMap<Claim<'e>, Vec<&'e wire::Spec>>,
}

/// A config's file and name.
type ConfigId<'e> = (Option<&'e str>, &'e str);

fn id_of(config: &Config<wire::Spec>) -> ConfigId<'_> {
    (config.file(), config.name())
}

/// What a config says of the control-plane namespace of its cluster.
#[derive(PartialEq, Eq, Hash)]
enum Claim<'e> {
    Exactly(&'e str),
    /// The two halves of `<namespace>-<name>`, as far as its selector gives them.
    Parts {
        namespace: Option<&'e str>,
        name: Option<String>,
    },
}

impl<'e> Claim<'e> {
    /// `None` if it selects by labels alone, which rendered output does not show.
    fn of(spec: &'e wire::Spec) -> Option<Self> {
        let selector = &spec.cluster_selector;
        if let Some(namespace) = &spec.control_plane_namespace {
            return Some(Self::Exactly(namespace));
        }
        let name = selector.name.as_ref().map(|name| name.replace('.', "-"));
        (name.is_some() || selector.match_labels.is_empty())
            .then_some(Self::Parts { namespace: selector.namespace.as_deref(), name })
    }

    fn all_that_fit(control_plane: &'e str) -> Vec<Self> {
        let mut claims = vec![Self::Exactly(control_plane), Self::Parts { namespace: None, name: None }];
        for (hyphen, _) in control_plane.match_indices('-') {
            let (namespace, name) = (Some(&control_plane[..hyphen]), Some(control_plane[hyphen + 1..].to_owned()));
            claims.push(Self::Parts { namespace, name: None });
            claims.push(Self::Parts { namespace: None, name: name.clone() });
            claims.push(Self::Parts { namespace, name });
        }
        claims
    }
}

impl<'e> Retirements<'e> {
    pub fn new(environments: impl IntoIterator<Item = &'e Environment<'e>>) -> Self {
        let mut own = Self { nearest: HashMap::new(), by_namespace: HashMap::new(), unattached: HashMap::new() };
        let mut retiring = HashMap::new();
        for environment in environments {
            let configs = environment.configs.wire.iter().filter(|config| !config.spec.retired_keys().is_empty());
            retiring.extend(configs.map(|config| (id_of(config), &config.spec)));
            Placed::all_in(environment).for_each(|cluster| own.add(cluster));
        }
        for (id, spec) in retiring {
            if let Some(claim) = Claim::of(spec).filter(|_| !own.nearest.contains_key(&id)) {
                own.unattached.entry(claim).or_default().push(spec);
            }
        }
        own
    }

    fn add(&mut self, cluster: Placed<'e>) {
        if let Some(config) = &cluster.intent.configs.management {
            let nearest = self.nearest.entry(id_of(config)).or_default();
            *nearest = nearness(config.file(), cluster).max(*nearest);
        }
        for namespace in cluster.intent.encryption_namespaces() {
            self.by_namespace.entry(namespace).or_default().push(cluster);
        }
    }

    pub fn of_cluster(&self, cluster: Placed<'_>) -> RetiredKeys {
        let config = cluster.intent.configs.wire_or_default();
        let nearest: &HashMap<ConfigId<'_>, usize> = &self.nearest;
        if nearest.get(&id_of(config)) == Some(&nearness(config.file(), cluster)) {
            cluster.intent.retired_keys()
        } else {
            cluster.intent.annotated_retired_keys()
        }
    }

    /// Those that count for an encryption config in `namespace`, which stands in `file` of `environment`.
    pub fn of_namespace(&self, namespace: &str, environment: &str, file: Option<&str>) -> RetiredKeys {
        let clusters = self.by_namespace.get(namespace).into_iter().flatten();
        if let Some(&own) = clusters.max_by_key(|it| (it.environment.name == environment, nearness(file, **it))) {
            return self.of_cluster(own);
        }
        let (unattached, mut retired): (&HashMap<Claim<'_>, _>, _) = (&self.unattached, RetiredKeys::default());
        for claim in Claim::all_that_fit(namespace) {
            unattached.get(&claim).into_iter().flatten().for_each(|spec| retired.add_configured(spec));
        }
        retired
    }
}

fn nearness(file: Option<&str>, cluster: Placed<'_>) -> usize {
    let to_environment = paths::shared_start(file, Some(&cluster.environment.name));
    paths::shared_start(file, cluster.intent.location.file()).max(to_environment)
}
