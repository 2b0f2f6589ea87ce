//! `import-ids`: works out which client IDs a HostedCluster lacks, and the edit that adds them.

mod lookup;
pub mod rules;

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use crate::azure::is_guid;
use crate::cluster::{Cluster, Component, Mode};
use crate::intent::Intent;
use crate::intent::azure_side::IntendedIdentity;
use crate::inventory::Inventory;
use crate::krm::{Field, Finding, Header, Item, Key, Object, Report, placeholder};
use crate::yaml::{self, Node, Patch, Value};
use lookup::{Candidate, Lookup};

const MODE: &str = "spec.platform.azure.azureAuthenticationConfig.azureAuthenticationConfigType";

#[derive(Clone, Copy)]
pub struct Options {
    pub replace: bool,
    /// No other cluster is imported into in this run.
    pub is_only_cluster: bool,
}

/// One client ID to write.
pub struct Import {
    pub component: &'static Component,
    pub client_id: String,
    /// The client ID that stands there now.
    pub replaced: Option<String>,
    path: String,
}

/// What a cluster lacks.
pub struct Imports {
    pub ids: Vec<Import>,
    lacks_mode: bool,
}

impl Imports {
    /// `built` is the HostedCluster of `intent`.
    pub fn of(
        intent: &Intent,
        built: &Object<'_>,
        inventory: &Inventory,
        options: Options,
        report: &mut Report,
    ) -> Self {
        let lookup = Lookup { intent, inventory, is_only_cluster: options.is_only_cluster };
        report.extend(intent.components.iter().filter_map(|it| it.has_identity.fault().cloned()));
        let mut ids = Vec::new();
        let mut absent = Vec::new();
        for identity in &intent.azure_side().identities {
            let Some(component) = identity.component else { continue };
            let field = Cluster::any(built).identity(Mode::Workload, component).get("clientID");
            match &lookup.candidates(component, identity)[..] {
                [] => absent.push(Absent::of(identity, &field, &lookup)),
                [only] => ids.extend(import(component, &field, only, options, report)),
                several => report.add(ambiguous(component, &field, several)),
            }
        }
        report_absent(intent, &absent, options, report);
        Self { ids, lacks_mode: built.at(MODE).is_blank() }
    }

    /// Whether writing into `written`, from which `built` is made, changes that cluster and takes effect.
    pub fn fit(&self, written: &Object<'_>, built: &Object<'_>) -> bool {
        let paths = self.ids.iter().map(|import| import.path.as_str());
        paths.chain(["metadata.name", "spec.infraID"]).all(|path| written.at(path).text() == built.at(path).text())
    }

    fn patch(&self) -> Patch {
        let set = |path: &str, text: &str| Patch::at(&Vec::from_iter(path.split('.')), Patch::Set(text.into()));
        let mode = self.lacks_mode.then(|| set(MODE, "WorkloadIdentities"));
        let ids = self.ids.iter().map(|import| set(&import.path, &import.client_id));
        mode.into_iter().chain(ids).fold(Patch::Fields(Vec::new()), Patch::and)
    }

    /// A patch for kustomize or Flux that does the same to `cluster`.
    pub fn to_document(&self, cluster: &Item<'_>) -> String {
        let key = cluster.key();
        let mut head = json!({"apiVersion": cluster.header.api_version.as_str(), "kind": key.kind.as_str(), "metadata": {"name": key.name}});
        if !key.namespace.is_empty() {
            head["metadata"]["namespace"] = json!(key.namespace);
        }
        let (head, body) = (Value::from(head), self.patch().result(None));
        yaml::to_document(&Value::Mapping([head.entries(), body.entries()].concat()))
    }
}

fn import(
    component: &'static Component,
    field: &Field<'_>,
    found: &Candidate,
    options: Options,
    report: &mut Report,
) -> Option<Import> {
    let (current, client_id) = (field.text(), found.client_id.clone());
    if !is_guid(&client_id) {
        let problem = format!("what the dumps have as the client ID for {} is not a GUID", component.key);
        let finding = field.finding(&rules::NOT_FOUND, problem, "dump the identity again, and leave its IDs unmasked");
        report.add(finding.with_detail("from", &found.source));
        return None;
    }
    if current.eq_ignore_ascii_case(&client_id) {
        return None;
    }
    let is_meant = is_client_id(current) || placeholder::variables(current).next().is_some();
    if is_meant && !options.replace {
        let problem = format!("the cluster has {current:.80} for {}, and the dumps have {client_id}", component.key);
        let fix = "pass --replace if the component is to sign in as that identity";
        report.add(field.finding(&rules::OTHER_ID, problem, fix).with_detail("from", &found.source));
        return None;
    }
    Some(Import { component, client_id, replaced: is_meant.then(|| current.into()), path: field.path() })
}

fn is_client_id(text: &str) -> bool {
    is_guid(text) && !placeholder::is_dummy(text)
}

fn ambiguous(component: &Component, field: &Field<'_>, candidates: &[Candidate]) -> Finding {
    let problem = format!("the dumps have {} client IDs for {}", candidates.len(), component.key);
    let fix =
        "pass only the newest dump, or name the identities' group as `identityResourceGroup` in an AzureIAMConfig";
    let found: Vec<_> = candidates.iter().map(|it| format!("{} from {}", it.client_id, it.source)).collect();
    field.finding(&rules::AMBIGUOUS, problem, fix).with_detail("found", found.join("\n"))
}

/// An identity that is not in the dumps.
struct Absent {
    description: String,
    /// The cluster has a client ID for it, which stays.
    has_id: bool,
}

impl Absent {
    fn of(identity: &IntendedIdentity, field: &Field<'_>, lookup: &Lookup<'_>) -> Self {
        let name = match (identity.name.written(), identity.name.fault()) {
            (Some(name), _) => format!("`{name}`"),
            (_, fault) => format!("its name is not known, since {}", fault.map_or("", |fault| &fault.problem)),
        };
        let namesake = lookup.namesakes(identity).next();
        let elsewhere =
            namesake.map(|it| format!(" (there is {}, in another group or tenant)", it.id)).unwrap_or_default();
        Self { description: format!("{}: {name}{elsewhere}", identity.label), has_id: is_client_id(field.text()) }
    }
}

fn report_absent(intent: &Intent, absent: &[Absent], options: Options, report: &mut Report) {
    if absent.is_empty() {
        return;
    }
    let problem = format!("the dumps lack {} of the cluster's identities", absent.len());
    let mut fix = String::from("create them and dump again, or give their `names` in an AzureIAMConfig");
    if !options.is_only_cluster {
        fix += "; `--cluster` imports one cluster, also from a dump that names none";
    }
    let descriptions: Vec<_> = absent.iter().map(|it| it.description.as_str()).collect();
    let finding =
        intent.location.finding(&rules::NOT_FOUND, problem, fix).with_detail("lacking", descriptions.join("\n"));
    report.add(finding.warning_if(absent.iter().all(|it| it.has_id)));
}

/// The text of a file, with the imports of each cluster in it. `None` unless each is there once, and can be edited.
pub fn edit(text: &str, clusters: &HashMap<&Key, &Imports>) -> Option<String> {
    let mut edited = 0;
    let text = yaml::edit_documents(text, |root| patch_of(root, clusters, &mut edited))?;
    (edited == clusters.len()).then_some(text)
}

/// For an object, or a `List` of them.
fn patch_of(object: Node<'_>, clusters: &HashMap<&Key, &Imports>, edited: &mut usize) -> Option<Patch> {
    if let Some(imports) = clusters.get(&Header::of(object).key) {
        *edited += 1;
        return Some(imports.patch());
    }
    let items = object.items_at("items").enumerate();
    let changed: BTreeMap<_, _> =
        items.filter_map(|(at, item)| Some((at, patch_of(item, clusters, edited)?))).collect();
    Some(Patch::at(&["items"], Patch::items(changed, Vec::new())?))
}
