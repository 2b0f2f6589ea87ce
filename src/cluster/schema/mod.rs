//! What the HostedCluster CRD asks of the fields that bear on identity, and the walk that holds a cluster to it.

mod combinations;
mod forms;
mod table;

pub use table::{AUTHENTICATION_TYPES, CAPABILITIES, ENCRYPTION_TYPES, KMS_PROVIDERS, TOPOLOGIES, VAULT_TYPES};

use std::collections::HashSet;

use super::{COMPONENTS, Cluster, ComponentId, Mode};
use crate::krm::Field;
use crate::krm::names::{closest, suggest};
use crate::yaml::Type;

/// Keys from designs that never shipped, with what took their place.
const DRAFTS: [(&str, &str); 3] = [
    ("selfManagedKMS", "`spec.secretEncryption.kms.azure.workloadIdentity`"),
    (
        "msiClientIDs",
        "`azureAuthenticationConfig.managedIdentities.controlPlane`, with `authentication: MSI` in the config",
    ),
    ("controlPlaneManagedIdentities", "`azureAuthenticationConfig.managedIdentities.controlPlane`"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Required,
    /// A scalar where a mapping or list belongs, or the other way round: all below it would be passed over.
    Structure,
    Value,
    Combination,
    Unknown,
    Misspelt,
}

pub struct Violation<'t> {
    pub fault: Fault,
    pub field: Field<'t>,
    pub problem: String,
    pub fix: String,
}

enum Shape {
    /// A mapping of these keys alone.
    Closed(&'static [Property], Option<Combination>),
    /// A mapping with more keys than these.
    Open(&'static [Property]),
    /// A mapping with an `identity` for each row of the component table, and the keys `beside` them.
    Identities {
        mode: Mode,
        identity: &'static Shape,
        beside: &'static [Property],
    },
    Text {
        min: usize,
        max: usize,
        form: Option<Form>,
    },
    OneOf(&'static [&'static str]),
    Integer {
        min: i128,
        max: i128,
    },
    List {
        of: &'static Shape,
        min: usize,
        max: usize,
        unique: bool,
    },
    Unchecked,
}

#[derive(Clone, Copy)]
struct Property {
    name: &'static str,
    required: bool,
    shape: &'static Shape,
}

/// A test of a string, and the words that complete "must be ...".
type Form = (fn(&str) -> bool, &'static str);
/// A rule over several keys of one mapping.
type Combination = for<'t> fn(&Field<'t>, &mut Walk<'t>);

impl<'t> Cluster<'t> {
    pub fn violations(&self) -> Vec<Violation<'t>> {
        let mut walk = Walk { found: Vec::new() };
        let shape = if self.has_earlier_shape() { &table::EARLIER_CLUSTER } else { &table::CLUSTER };
        walk.visit(&self.object.root(), shape);
        walk.found
    }
}

struct Walk<'t> {
    found: Vec<Violation<'t>>,
}

impl<'t> Walk<'t> {
    fn add(&mut self, fault: Fault, field: &Field<'t>, problem: impl Into<String>, fix: impl Into<String>) {
        self.found.push(Violation { fault, field: field.clone(), problem: problem.into(), fix: fix.into() });
    }

    fn visit(&mut self, field: &Field<'t>, shape: &Shape) {
        let (kind, fault) = match shape {
            Shape::Closed(..) | Shape::Open(_) | Shape::Identities { .. } => (Type::Mapping, Fault::Structure),
            Shape::List { .. } => (Type::Sequence, Fault::Structure),
            Shape::Text { .. } | Shape::OneOf(_) => (Type::String, Fault::Value),
            Shape::Integer { .. } => (Type::Number, Fault::Value),
            Shape::Unchecked => return,
        };
        if field.kind() != kind {
            let (problem, fix) = field.describe_mismatch(kind);
            return self.add(fault, field, problem, fix);
        }
        let (name, text) = (field.name(), field.text());
        let problem = match *shape {
            Shape::Closed(properties, combination) => {
                self.mapping(field, properties, true);
                return combination.into_iter().for_each(|combination| combination(field, self));
            }
            Shape::Open(properties) => return self.mapping(field, properties, false),
            Shape::Identities { mode, identity: shape, beside } => {
                let named_here = COMPONENTS.iter().filter(|component| component.id != ComponentId::Kms);
                let own = named_here.map(|it| Property { name: it.key, required: it.optional_in != Some(mode), shape });
                return self.mapping(field, &beside.iter().copied().chain(own).collect::<Vec<_>>(), true);
            }
            Shape::Text { form: Some((test, expected)), .. } if !test(text) => {
                return self.add(Fault::Value, field, field.describe_refusal(), format!("it must be {expected}"));
            }
            Shape::Text { min, max, .. } if !(min..=max).contains(&text.chars().count()) => {
                format!("must have {min} to {max} characters")
            }
            Shape::OneOf(choices) if !choices.contains(&text) => {
                return self.add(Fault::Value, field, field.describe_refusal(), suggest(text, choices));
            }
            Shape::Integer { min, max }
                if !field.node().and_then(|node| node.as_integer()).is_some_and(|n| (min..=max).contains(&n)) =>
            {
                format!("must be a whole number from {min} to {max}")
            }
            Shape::List { of, min, max, unique } => {
                let mut seen = HashSet::new();
                for item in field.items() {
                    self.visit(&item, of);
                    if unique && !seen.insert(item.text()) {
                        self.add(Fault::Value, &item, format!("`{name}` lists this entry twice"), "remove one");
                    }
                }
                if (min..=max).contains(&field.items().count()) {
                    return;
                }
                format!("must have {min} to {max} entries")
            }
            _ => return,
        };
        self.add(Fault::Value, field, format!("`{name}` {problem}"), "correct it");
    }

    fn mapping(&mut self, field: &Field<'t>, properties: &[Property], is_closed: bool) {
        for property in properties {
            match field.get(property.name) {
                child if child.exists() => self.visit(&child, property.shape),
                child if property.required => {
                    self.add(Fault::Required, &child, format!("`{}` is required", property.name), "add it")
                }
                _ => {}
            }
        }
        let absent: Vec<_> = properties.iter().map(|it| it.name).filter(|name| !field.get(name).exists()).collect();
        // A key such as `$patch` is a directive of a strategic-merge patch.
        let is_unknown = |key: &str| !key.starts_with('$') && properties.iter().all(|property| property.name != key);
        for (key, child) in field.entries().filter(|(key, _)| is_unknown(key)) {
            if let Some((_, today)) = DRAFTS.iter().find(|(draft, _)| *draft == key) {
                self.add(
                    Fault::Misspelt,
                    &child,
                    format!("`{key}` comes from a draft that never shipped, and is dropped"),
                    format!("use {today}"),
                );
            } else if let Some(meant) = closest(key, absent.iter().copied()) {
                self.add(
                    Fault::Misspelt,
                    &child,
                    format!("`{key}` is not a known field, and is dropped"),
                    format!("did you mean `{meant}`?"),
                );
            } else if ["activeKey", "backupKey", "targetKey"].contains(&key) {
                let problem = format!("`{key}` does not belong here, and the key would be dropped");
                let fix = "check its indentation";
                self.add(Fault::Misspelt, &child, problem, fix);
            } else if is_closed {
                let problem = format!("`{key:.60}` is not a field that this release knows");
                let fix = "unless HyperShift has gained it, it is dropped";
                self.add(Fault::Unknown, &child, problem, fix);
            }
        }
    }
}
