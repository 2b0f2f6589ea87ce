//! From dumps to an inventory. Each dump is recognised by its content, whatever its file is called.
//!
//! A dump may hold secrets, as Terraform's state does, so no error quotes one.

pub mod aso;
mod json;
mod lists;
mod outputs;
mod resource_manager;
mod terraform;

use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    FederatedCredential, Identity, Inventory, Listed, Listing, RoleAssignment, RoleDefinition, Site, Subnet, Vault,
};
use crate::azure::ArmId;
use crate::krm::{ReadError, Source};
use crate::yaml::{self, ParseMode};
use lists::Lists;

/// The key of the record with which the script of `verify --collect` says what it asked for.
pub const RECEIPT: &str = "hcp-identity.io/collected";

const UNRECOGNISED: &str = "this holds no identity, federated credential, role assignment, role definition, vault, \
    issuer document or client ID; save what az, `terraform show -json` or kubectl prints as JSON, or run the script of \
    `hcp-identity verify --collect`";

/// One resource, from whichever reader.
enum Resource {
    Identity(Identity),
    /// With the ID of its identity.
    Credential(ArmId, FederatedCredential),
    Assignment(RoleAssignment),
    RoleDefinition(RoleDefinition),
    Vault(ArmId, Vault),
    Subnet(ArmId, Subnet),
}

/// What a command of the script was asked for. An empty list cannot say that itself, nor can a key set.
#[derive(Deserialize)]
#[serde(untagged)]
enum Receipt {
    List { list: Listed, scope: String },
    Refusal { issuer: String, url: String, status: u16 },
    Issuer { issuer: String },
}

impl Inventory {
    /// Reads every dump that it can, and returns why it could not read the others.
    pub fn read(sources: &[Source]) -> (Self, Vec<(&Source, ReadError)>) {
        let mut inventory = Self::default();
        let mut unreadable = Vec::new();
        let mut objects = Vec::new();
        for source in sources {
            let read = parse(source).and_then(|content| match content {
                Content::Kubernetes(items) if items.iter().any(aso::is_read) => {
                    objects.extend(items);
                    Ok(())
                }
                Content::Values(values) if inventory.add_values(&source.name, &values) => Ok(()),
                _ => Err(ReadError::new(&source.name, yaml::Error::new(1, UNRECOGNISED))),
            });
            unreadable.extend(read.err().map(|error| (source, error)));
        }
        aso::read(objects, &mut inventory);
        inventory.issuers.join();
        (inventory, unreadable)
    }

    /// Whether any of one file's values was recognised.
    fn add_values(&mut self, file: &str, values: &[Json]) -> bool {
        let mut dump = Dump { file, inventory: self, lists: Lists::default(), site: None, has_receipts: false };
        let recognised = values.iter().filter(|value| dump.add(value)).count();
        dump.finish();
        recognised > 0
    }

    fn add(&mut self, resource: Resource) {
        match resource {
            Resource::Identity(identity) => self.add_identity(identity),
            Resource::Credential(identity, credential) => self.add_credential(identity, credential),
            Resource::Assignment(assignment) => self.add_assignment(assignment),
            Resource::RoleDefinition(definition) => self.add_role_definition(definition),
            Resource::Vault(id, vault) => self.add_vault(id, vault),
            Resource::Subnet(id, subnet) => self.subnets.extend([(id, subnet)]),
        }
    }

    /// Takes in all that Terraform or ASO manages.
    fn add_managed(&mut self, file: &str, resources: Vec<Resource>) {
        lists::cover_managed(&resources, &Listing { file: file.into(), is_of_one_tool: true }, &mut self.coverage);
        resources.into_iter().for_each(|resource| self.add(resource));
    }
}

enum Content<'s> {
    Kubernetes(Vec<crate::krm::Item<'s>>),
    Values(Vec<Json>),
}

fn parse(source: &Source) -> Result<Content<'_>, ReadError> {
    let failure = |line: usize, message: &str| {
        ReadError::new(&source.name, yaml::Error::new(u32::try_from(line).unwrap_or(u32::MAX), message))
    };
    let text = source.text.trim_start();
    if text.is_empty() {
        return Err(failure(1, "this file is empty; the command that wrote it has failed, so run it again"));
    }
    if text.starts_with(['[', '{']) {
        // A loop over az leaves one value after another.
        let values: Vec<Json> = (serde_json::Deserializer::from_str(&source.text).into_iter())
            .collect::<Result<_, _>>()
            .map_err(|error| failure(error.line(), json::explained(&error)))?;
        if !values.iter().any(|value| value["apiVersion"].is_string() && value["kind"].is_string()) {
            return Ok(Content::Values(values));
        }
    }
    let items =
        source.items(ParseMode::Thorough).map_err(|error| failure(error.cause.line as usize, json::NOT_JSON))?;
    if items.iter().any(|item| !item.header.api_version.is_empty()) {
        return Ok(Content::Kubernetes(items));
    }
    Ok(Content::Values(items.iter().filter_map(|item| item.open().root().node().map(json::from_yaml)).collect()))
}

/// One file, while it is read.
struct Dump<'d> {
    file: &'d str,
    inventory: &'d mut Inventory,
    lists: Lists,
    site: Option<Site>,
    has_receipts: bool,
}

impl Dump<'_> {
    /// Whether `value` is of a known form.
    fn add(&mut self, value: &Json) -> bool {
        if let Ok(receipt) = Receipt::deserialize(&value[RECEIPT]) {
            self.add_receipt(receipt);
            return true;
        }
        if self.add_issuer_document(value) || self.add_resources(value) {
            return true;
        }
        let state = terraform::State::of(value);
        let resources = state.as_ref().map(terraform::State::resources).unwrap_or_default();
        let has_resources = !resources.is_empty();
        self.inventory.add_managed(self.file, resources);
        let has_ids = outputs::read(state.map_or(value, |it| it.outputs()), self.file, &mut self.inventory.outputs);
        if has_ids && !has_resources {
            self.inventory.files_of_bare_ids.insert(self.file.into());
        }
        has_ids || has_resources
    }

    fn add_receipt(&mut self, receipt: Receipt) {
        self.has_receipts = true;
        match receipt {
            Receipt::List { list, scope } => {
                if let Some(scope) = ArmId::parse(&scope) {
                    self.inventory.coverage.add(
                        list,
                        scope,
                        &Listing { file: self.file.into(), is_of_one_tool: false },
                    );
                }
            }
            Receipt::Issuer { issuer } => {
                self.end_site();
                self.site().fetched_from = Some(issuer);
            }
            Receipt::Refusal { issuer, url, status } => {
                self.site().fetched_from = Some(issuer);
                self.site().refusal = Some((url, status));
            }
        }
    }

    fn add_issuer_document(&mut self, value: &Json) -> bool {
        let is_discovery = value["issuer"].is_string()
            && (value["jwks_uri"].is_string() || value["response_types_supported"].is_array());
        if is_discovery && let Ok(discovery) = Deserialize::deserialize(value) {
            if self.site().discovery.is_some() {
                self.end_site();
            }
            self.site().discovery = Some(discovery);
            return true;
        }
        let is_key_set = value["keys"].as_array().is_some_and(|keys| keys.iter().all(|key| key["kty"].is_string()));
        if is_key_set && let Ok(keys) = Deserialize::deserialize(value) {
            if self.site().keys.is_some() {
                self.end_site();
            }
            self.site().keys = Some(keys);
            return true;
        }
        false
    }

    /// One resource or a list of them: az's array, Resource Manager's `value` or Resource Graph's `data`.
    fn add_resources(&mut self, value: &Json) -> bool {
        let Some(entries) = [value, &value["value"], &value["data"]].into_iter().find_map(Json::as_array) else {
            return resource_manager::read(value).map(|resource| self.inventory.add(resource)).is_some();
        };
        let resources: Vec<_> = entries.iter().filter_map(resource_manager::read).collect();
        let is_recognised = entries.is_empty() || !resources.is_empty();
        let has_more_pages =
            ["nextLink", "skip_token", "$skipToken"].iter().any(|key| json::text(value, key).is_some());
        if is_recognised {
            self.lists.add(&resources, has_more_pages);
        }
        resources.into_iter().for_each(|resource| self.inventory.add(resource));
        is_recognised
    }

    fn site(&mut self) -> &mut Site {
        self.site.get_or_insert_with(|| Site { file: self.file.into(), ..Site::default() })
    }

    fn end_site(&mut self) {
        if let Some(site) = self.site.take() {
            self.inventory.issuers.add(site);
        }
    }

    fn finish(mut self) {
        self.end_site();
        if !self.has_receipts {
            self.lists.cover(&Listing { file: self.file.into(), is_of_one_tool: false }, &mut self.inventory.coverage);
        }
    }
}
