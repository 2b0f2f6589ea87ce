//! `clientIDsFrom`: the client IDs that Azure assigned, from ConfigMaps in the input.

use serde_json::Value as Json;

use super::{Intent, Value};
use crate::azure::{ClientId, aso, embedded};
use crate::cluster::{Cluster, Component, ComponentId, Mode};
use crate::krm::format::{self, Format};
use crate::krm::{Family, Finding, Item, ItemId, Kind, Location, Owner, Package, Parsed, Rule, Severity};

/// The file that HyperShift's CLI writes.
const FILE: &str = "workload-identities.json";

pub static CLIENT_IDS: Rule = Rule {
    id: "iam/client-ids",
    family: Family::Iam,
    severity: Severity::Error,
    summary: "`clientIDsFrom` finds no client ID for an identity.",
    help: "Azure assigns client IDs, so they exist only after the identities were applied. Copy the ConfigMaps into \
        the input. While the cluster is local config, and so is not applied, this is a warning.",
    example: None,
};

#[derive(Clone, Debug)]
pub enum ClientIdSource {
    /// The ConfigMaps that Azure Service Operator exports, one for each identity.
    Exported,
    /// The CLI's file.
    File(Json),
}

impl Intent {
    /// Under this name, the ownership record has what `iam` generated for the cluster or wrote into it.
    pub fn iam_owner(&self) -> Owner {
        Owner::new("iam", "azure", &self.id.namespace, &self.id.name)
    }

    /// Whether `iam` made `item` in an earlier run, and will make it again or prune it.
    pub fn was_generated_by_iam(&self, item: &Item<'_>) -> bool {
        if self.configs.iam.is_none() {
            return false;
        }
        if !item.is_embedded() {
            return item.generating_owner().is_some_and(|owner| owner.is_of("iam"));
        }
        item.outermost().has_addition(&self.iam_owner(), &["spec", "resources", &embedded::entry_name_of(item.key())])
    }

    /// The name of the ConfigMap to which Azure Service Operator exports the IDs of a component's identity.
    pub fn export_name(&self, component: &Component) -> Value<String> {
        self.identity_name(component).map(|name| aso::object_name(name))
    }
}

pub(super) struct ClientIds<'c> {
    package: &'c Package<'c>,
    cluster: &'c Cluster<'c>,
    intent: &'c Intent,
    source: Option<Value<ClientIdSource>>,
}

impl<'c> ClientIds<'c> {
    pub fn new(package: &'c Package<'c>, cluster: &'c Cluster<'c>, intent: &'c Intent) -> Self {
        let mut client_ids = Self { package, cluster, intent, source: None };
        client_ids.source = client_ids.find_source();
        client_ids
    }

    pub fn into_source(self) -> Option<Value<ClientIdSource>> {
        self.source
    }

    fn find_source(&self) -> Option<Value<ClientIdSource>> {
        let config = self.intent.configs.iam.as_ref().filter(|_| self.intent.is_self_managed())?;
        let from = config.spec.client_ids_from.as_ref()?;
        let in_config = self.intent.location_in(config, "clientIDsFrom");
        let Some(name) = &from.config_map else {
            return from.exported.then(|| Value::new(in_config, Ok(ClientIdSource::Exported)));
        };
        let absent = || {
            let problem = format!("the ConfigMap `{name}` is not in the input");
            let fix = format!("add it, with the CLI's `{FILE}` under that key");
            Box::new(config.finding("clientIDsFrom.configMap", &CLIENT_IDS, problem, fix))
        };
        Some(match self.config_map(name).and_then(|id| id.ok_or_else(absent)) {
            Ok(id) => self.read_file(id),
            Err(finding) => Value::new(in_config, Err(finding)),
        })
    }

    fn config_map(&self, name: &str) -> Parsed<Option<ItemId>> {
        let configured = self.intent.configs.iam_or_default().spec.namespace.as_deref();
        for namespace in configured.into_iter().chain([self.intent.id.namespace.as_str(), ""]) {
            if let Some(id) = self.package.find(&Kind::CONFIG_MAP.key(namespace, name))? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn read_file(&self, config_map: ItemId) -> Value<ClientIdSource> {
        let object = self.package.item(config_map).open();
        let field = object.at("data").get(FILE);
        let file = match serde_json::from_str(field.text().trim_start_matches('\u{FEFF}')) {
            Ok(json @ Json::Object(_)) => Ok(ClientIdSource::File(json)),
            _ => field.fail(
                &CLIENT_IDS,
                format!("`{FILE}` is missing or is not a JSON object"),
                "put the CLI's file here",
            ),
        };
        Value::read(&field, file)
    }

    /// The client ID that the source has for `component`, if it has one yet.
    pub fn supplied(&self, component: &Component) -> Option<Value<ClientId>> {
        let source = self.source.as_ref()?;
        match source.written()? {
            ClientIdSource::File(json) => Some(parse(in_file(json, component)?, source.location().clone(), component)),
            ClientIdSource::Exported => match self.config_map(self.intent.export_name(component).written()?) {
                Ok(id) => {
                    let object = self.package.item(id?).open();
                    let field = object.at("data.clientId");
                    Some(parse(field.text(), field.location(), component))
                }
                Err(duplicate) => Some(Value::new(source.location().clone(), Err(duplicate))),
            },
        }
    }

    /// Whether the user names an identity for `component`, in the cluster or in the CLI's file.
    pub fn is_named(&self, component: &Component) -> bool {
        let is_in_file = match self.source.as_ref().and_then(Value::written) {
            Some(ClientIdSource::File(json)) => in_file(json, component).is_some(),
            _ => false,
        };
        let is_in_cluster = self.cluster.identity(Mode::Workload, component).exists();
        is_in_file || is_in_cluster && !self.is_left_from_earlier_run(component)
    }

    /// Whether `iam` wrote the ID that the cluster has. It removes that again, unless the source still supplies it.
    pub fn is_left_from_earlier_run(&self, component: &Component) -> bool {
        if self.intent.configs.iam.is_none() {
            return false;
        }
        let path = self.cluster.identity(Mode::Workload, component).get("clientID").path();
        self.cluster.object.item.has_addition(&self.intent.iam_owner(), &path.split('.').collect::<Vec<_>>())
    }
}

fn in_file<'j>(json: &'j Json, component: &Component) -> Option<&'j str> {
    let value = if component.id == ComponentId::Kms { &json["kmsClientID"] } else { &json[component.key]["clientID"] };
    value.as_str().filter(|text| !text.is_empty())
}

fn parse(text: &str, location: Location, component: &Component) -> Value<ClientId> {
    let malformed = || -> Box<Finding> {
        let problem = format::describe_refusal(component.key, text);
        location.finding(&CLIENT_IDS, problem, format!("it must be {}", ClientId::EXPECTED)).into()
    };
    let parsed = ClientId::parse(text).ok_or_else(malformed);
    Value::new(location, parsed)
}
