//! The chains of the workloads that belong to no hosted cluster's control plane, as data.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use crate::azure::ResourceId;
use crate::intent::Environment;
use crate::inventory::read;
use crate::krm::{Item, Key};
use crate::workload::aso::IdentityObject;
use crate::workload::{self, AccountName, Chain, ClassVolume, Pod, SignIn, TokenSource, Workloads};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Workload {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub environment: String,
    /// `ServiceAccount` for an annotated account whose pods are not in the input.
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub service_account: String,
    /// Where the containers' own token comes from, if they get one.
    pub token: Option<&'static str>,
    pub sign_ins: Vec<Identified>,
    pub volumes: Vec<Volume>,
}

/// A sign-in, followed to the Azure side.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Identified {
    /// `None` for a placeholder, and where it is read at run time.
    #[serde(rename = "clientID")]
    pub client_id: Option<String>,
    /// The object that gives the client ID.
    pub given_by: String,
    /// The UserAssignedIdentity that has it.
    pub identity: Option<String>,
    /// Those for the workload's account: the identity's, or else any in the input.
    pub credentials: Vec<WorkloadCredential>,
    pub roles: Vec<WorkloadRole>,
}

#[derive(Serialize)]
pub struct WorkloadCredential {
    pub name: String,
    pub issuer: Option<String>,
    pub audiences: Vec<String>,
}

#[derive(Serialize)]
pub struct WorkloadRole {
    pub name: String,
    /// A resource ID, or the name of the object that owns the assignment.
    pub scope: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Volume {
    pub name: String,
    pub class: String,
    pub is_mounted: bool,
    /// All that follows is empty if the SecretProviderClass is not in the input.
    pub is_class_in_input: bool,
    pub signs_in_by: Option<&'static str>,
    pub vault: Option<String>,
    pub files: Vec<String>,
    pub secrets: Vec<SyncedSecret>,
}

#[derive(Serialize)]
pub struct SyncedSecret {
    pub name: String,
    pub keys: Vec<String>,
    pub readers: Vec<String>,
}

impl WorkloadRole {
    pub fn described(&self) -> String {
        format!("{} on {}", self.name, ResourceId::last_segment(&self.scope))
    }
}

/// By SecretProviderClass and name of the Secret, the pods that read it.
type Readers = HashMap<(Key, String), BTreeSet<String>>;

pub fn workloads_of(environment: &Environment<'_>) -> Vec<Workload> {
    workload::survey(&environment.package, |workloads| all(environment, workloads))
}

fn all(environment: &Environment<'_>, workloads: &Workloads<'_>) -> Vec<Workload> {
    let control_planes: HashSet<_> =
        environment.intents.iter().filter_map(|it| it.control_plane_namespace.written()).map(|it| &**it).collect();
    let is_own = |item: &&Item<'_>| !control_planes.contains(item.key().namespace.as_str());
    let pods: Vec<_> = workloads.package.items().filter(|item| Pod::is_in(item)).filter(is_own).collect();
    let readers = readers(workloads, &pods);
    let mut found = Vec::new();
    for object in pods.into_iter().map(Item::open) {
        let Some(chain) = Pod::of(&object).map(|pod| workloads.chain(pod)) else { continue };
        if chain.token.is_some() || !chain.volumes.is_empty() {
            found.push(of_pod(&chain, &readers));
        }
    }
    let of_accounts = workloads.sign_ins().iter().filter(|sign_in| sign_in.audience.is_none());
    found.extend(of_accounts.map(|it| bare(it.location.object(), &it.account, vec![identified(workloads, it)])));
    found.into_iter().map(|workload| Workload { environment: environment.name.clone(), ..workload }).collect()
}

fn readers(workloads: &Workloads<'_>, pods: &[&Item<'_>]) -> Readers {
    let mut readers = Readers::new();
    for object in pods.iter().filter(|_| workloads.synced.iter().next().is_some()).map(|item| item.open()) {
        for used in Pod::of(&object).iter().flat_map(Pod::secret_uses) {
            let Some(secret) = workloads.synced.find(object.item, used.name.text()) else { continue };
            let reader = format!("{} {}", object.key().kind, object.key().name);
            readers.entry((secret.item.key().clone(), secret.name.clone())).or_default().insert(reader);
        }
    }
    readers
}

fn bare(key: &Key, account: &AccountName, sign_ins: Vec<Identified>) -> Workload {
    Workload {
        environment: String::new(),
        kind: key.kind.to_string(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        service_account: account.name.clone(),
        token: None,
        sign_ins,
        volumes: Vec::new(),
    }
}

fn of_pod(chain: &Chain<'_>, readers: &Readers) -> Workload {
    let mut sign_ins = chain.sign_ins();
    let mut seen = HashSet::new();
    sign_ins.retain(|sign_in| seen.insert(sign_in.client.clone()));
    let sign_ins = sign_ins.iter().map(|sign_in| identified(chain.workloads, sign_in)).collect();
    Workload {
        token: chain.token.as_ref().map(|token| match token {
            TokenSource::Webhook => "the workload identity webhook",
            TokenSource::Projected(_) => "a projected volume",
        }),
        volumes: chain.volumes.iter().map(|it| volume(it, readers)).collect(),
        ..bare(chain.pod.item().key(), &chain.account_name(), sign_ins)
    }
}

fn identified(workloads: &Workloads<'_>, sign_in: &SignIn) -> Identified {
    let identity = workloads.aso.identity_of(&sign_in.client);
    let is_its_own = |credential: &Item<'_>| {
        identity.is_none_or(|(id, _)| workloads.aso.owner_of(&credential.open()).as_ref() == Some(id))
    };
    let credentials = workloads.subjects.of(&sign_in.account).map(|it| it.credential).filter(|it| is_its_own(it));
    let credential = |item: &Item<'_>| {
        let read = read::aso::credential(&item.open());
        WorkloadCredential {
            name: item.key().qualified_name(),
            issuer: read.issuer,
            audiences: read.audiences.unwrap_or_default(),
        }
    };
    Identified {
        client_id: sign_in.client.id().map(String::from),
        given_by: format!("{} {}", sign_in.location.object().kind, sign_in.location.object().name),
        identity: identity.map(|(id, _)| id.clone()),
        credentials: credentials.map(credential).collect(),
        roles: identity.map(|(_, identity)| roles(identity)).unwrap_or_default(),
    }
}

fn roles(identity: &IdentityObject<'_>) -> Vec<WorkloadRole> {
    let role = |item: &&Item<'_>| {
        let assignment = item.open();
        let scope = ["spec.owner.armId", "spec.owner.name"].into_iter().find_map(|path| assignment.at(path).as_str());
        WorkloadRole {
            name: read::aso::assignment(&assignment, None).role.to_string(),
            scope: scope.unwrap_or_default().into(),
        }
    };
    identity.assignments.iter().map(role).collect()
}

fn volume(volume: &ClassVolume<'_>, readers: &Readers) -> Volume {
    let class = volume.class.map(|class| &class.value);
    let secrets = volume.class.into_iter().flat_map(|class| {
        class.value.synced.iter().map(|(name, keys)| SyncedSecret {
            name: name.clone(),
            keys: keys.clone(),
            readers: readers.get(&(class.item.key().clone(), name.clone())).into_iter().flatten().cloned().collect(),
        })
    });
    let files = class.and_then(|class| class.files.as_ref());
    Volume {
        name: volume.field.get("name").text().into(),
        class: volume.class_name.text().into(),
        is_mounted: volume.is_mounted,
        is_class_in_input: class.is_some(),
        signs_in_by: volume.mode().map(|mode| mode.described()),
        vault: class.and_then(|class| class.vault.clone()),
        files: files.into_iter().flat_map(|files| files.names()).map(String::from).collect(),
        secrets: secrets.collect(),
    }
}
