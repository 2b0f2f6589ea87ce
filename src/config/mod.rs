//! The kinds of config, how they are found and read, and which clusters each is for.

pub mod accepted;
pub mod adopted;
pub mod bootstrap;
pub mod capz;
pub mod check;
mod find;
pub mod guard;
pub mod iam;
pub mod rules;
mod schema;
mod selection;
mod selector;
mod settings;
mod source;
pub mod template;
pub mod wire;

pub use find::{is_empty_shorthand, needs_pins, only_pins};
pub use selection::ClusterConfigs;
pub use selector::{Candidates, ClusterSelector};
pub use settings::Setting;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::krm::{FieldState, Finding, GROUP, HostPath, Item, Location, Parsed, Rule};
use source::Source;

pub const API_VERSION: &str = "hcp-identity.io/v1";

/// The `spec` of one kind of config.
pub trait Spec: Default + DeserializeOwned + JsonSchema {
    const KIND: &'static str;
}

/// A kind's name, and the schema of a config of that kind.
type KindSchema = (&'static str, fn() -> Json);

pub const KINDS: [KindSchema; 6] = [
    kind::<wire::Spec>(),
    kind::<check::Spec>(),
    kind::<iam::Spec>(),
    kind::<capz::Spec>(),
    kind::<bootstrap::Spec>(),
    kind::<guard::Spec>(),
];

const fn kind<T: Spec>() -> KindSchema {
    (T::KIND, schema::of::<T>)
}

#[derive(Clone, Debug, Default)]
pub struct Config<T> {
    pub spec: T,
    /// What `spec` was read from, without the defaults.
    data: Arc<Json>,
    /// `None` for the defaults.
    source: Option<Arc<Source>>,
}

impl<T: Spec> Config<T> {
    pub fn name(&self) -> &str {
        self.source.as_ref().map_or("", |source| &source.root.object().name)
    }

    /// Whether the user wrote this config. If not, it holds the defaults.
    pub fn is_given(&self) -> bool {
        self.source.is_some()
    }

    pub fn data(&self) -> &Json {
        &self.data
    }

    /// This config, had its spec been `data`.
    pub fn with_data(&self, data: Json) -> Option<Self> {
        Some(Self { spec: T::deserialize(&data).ok()?, data: data.into(), source: self.source.clone() })
    }

    pub fn file(&self) -> Option<&str> {
        self.source.as_ref()?.root.file()
    }

    pub fn host_path(&self) -> Option<&HostPath> {
        self.source.as_ref()?.host_path.as_ref()
    }

    /// The place of a dotted path below `spec`. `None` for the defaults.
    pub fn location(&self, path: &str) -> Option<Location> {
        Some(self.source.as_ref()?.locate(path))
    }

    /// A finding at a dotted path below `spec`, in which a number picks an entry of a list.
    pub fn finding(
        &self,
        path: &str,
        rule: &'static Rule,
        problem: impl Into<String>,
        fix: impl Into<String>,
    ) -> Finding {
        match self.location(path) {
            Some(location) => location.finding(rule, problem, fix),
            None => {
                let fix = format!("{} (no {} was given)", fix.into(), T::KIND);
                Finding {
                    field: Some(format!("spec.{path}")),
                    field_state: FieldState::Missing,
                    ..Finding::new(rule, problem, fix)
                }
            }
        }
    }

    /// A setting that is optional until something needs it. `fix` says what it is and where to find it.
    pub fn needed<V: Clone>(&self, value: &Option<V>, path: &str, fix: &str) -> Parsed<V> {
        value.clone().ok_or_else(|| self.finding(path, &rules::MISSING, format!("`{path}` is not set"), fix).into())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Configs {
    pub iam: Vec<Config<iam::Spec>>,
    pub wire: Vec<Config<wire::Spec>>,
    pub capz: Vec<Config<capz::Spec>>,
    pub bootstrap: Vec<Config<bootstrap::Spec>>,
    pub guard: Vec<Config<guard::Spec>>,
    pub check: Vec<Config<check::Spec>>,
}

impl Configs {
    pub fn write_anything(&self) -> bool {
        self.iam.len() + self.wire.len() + self.capz.len() + self.bootstrap.len() + self.guard.len() > 0
    }
}

/// Whether `item` is meant as a config, even if its `apiVersion` or kind is misspelt.
pub fn is_config(item: &Item<'_>) -> bool {
    item.key().group == GROUP
        || KINDS.iter().any(|(kind, _)| item.key().kind == *kind) && item.header.api_version.contains("hcp")
}
