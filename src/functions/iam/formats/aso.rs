//! Objects of Azure Service Operator.

use std::collections::{HashMap, HashSet};

use crate::azure::aso::{
    self, AssignmentSpec, ConfigMapKey, CredentialSpec, Exports, IdentitySpec, OperatorSpec, Reference,
};
use crate::cluster::aro::Shape;
use crate::config::iam::{OnDelete, Spec};
use crate::functions::iam::plan::{Cluster, Plan, PlannedAssignment, PlannedCredential, PlannedIdentity};
use crate::functions::iam::rules::{BY_HAND, COLLISION};
use crate::krm::rules::UNEDITABLE;
use crate::krm::{Finding, Generated, Key, Kind, OnConflict, Package, Reconciler, Report, SYNC_WAVE, parallel, write};

/// Azure refuses parallel writes under one identity, so its credentials take a wave each, from -1 down. None of them
/// can become ready before the identity is.
const IDENTITY_WAVE: isize = -1 - aso::CREDENTIALS_PER_IDENTITY as isize;

/// An object that is yet to be generated.
pub struct Object<'p> {
    pub key: Key,
    /// The cluster whose config it follows, and which owns it.
    pub cluster: Cluster<'p>,
    identity: &'p PlannedIdentity<'p>,
    part: Declared<'p>,
}

#[derive(Clone, Copy)]
enum Declared<'p> {
    Identity,
    Credential { credential: &'p PlannedCredential<'p>, wave: isize },
    Assignment(&'p PlannedAssignment<'p>),
}

/// The same manifests that the function would add to a package.
pub(super) fn render(plan: &Plan<'_>, report: &mut Report) -> String {
    let (objects, empty) = (objects(plan, report), Package::default());
    let documents = parallel::map(&objects, 64, |object| {
        let mut own = Report::default();
        let mut reconciler = Reconciler::new(&empty, object.cluster.intent.iam_owner(), OnConflict::Fail, None);
        reconciler.generate(object.generate(), &mut own);
        (reconciler.finish(&mut own), own)
    });
    let mut package = Package::default();
    package.apply_unless_failed(documents, report);
    let mut text = Vec::new();
    if let Err(error) = write::documents(package.items(), &mut text) {
        report.add(Finding::new(&UNEDITABLE, error.to_string(), "report this as a bug"));
    }
    String::from_utf8_lossy(&text).into_owned()
}

pub fn objects<'p>(plan: &'p Plan<'p>, report: &mut Report) -> Vec<Object<'p>> {
    let mut objects = Vec::new();
    for identity in &plan.identities {
        let owners = if identity.hand_written.is_some() { Vec::new() } else { owners(identity, report) };
        let owners = owners.into_iter().map(|cluster| (cluster, Declared::Identity));
        let credentials = (identity.credentials.iter().zip(1..))
            .map(|(credential, number)| (credential.cluster, Declared::Credential { credential, wave: -number }));
        let assignments =
            identity.assignments.iter().map(|assignment| (assignment.cluster, Declared::Assignment(assignment)));
        for (cluster, part) in owners.chain(credentials).chain(assignments) {
            let beside_identity = identity.hand_written.as_ref().map(|it| it.namespace.as_str());
            let Some(namespace) = beside_identity.or_else(|| namespace(cluster, report)) else { continue };
            let key = part.kind().key(namespace, &part.object_name(identity, cluster));
            objects.push(Object { key, cluster, identity, part });
        }
    }
    report_namesakes(&objects, report);
    report_other_subscriptions(&objects, report);
    objects
}

fn config<'p>(cluster: Cluster<'p>) -> &'p Spec {
    &cluster.intent.configs.iam_or_default().spec
}

fn namespace<'p>(cluster: Cluster<'p>, report: &mut Report) -> Option<&'p str> {
    if let Some(aro) = &cluster.intent.aro {
        // A reference does not reach into another namespace, and CAPZ puts all into its own.
        let is_bound = aro.shape == Shape::Capz || aro.identities.iter().any(|it| it.link.object.is_some());
        return Some(
            config(cluster).namespace.as_deref().filter(|_| !is_bound).unwrap_or(&cluster.intent.id.namespace),
        );
    }
    config(cluster).namespace.as_ref().or_else(|| cluster.intent.namespace.need(report)).map(|label| &**label)
}

/// The first of the identity's clusters in each namespace: a reference does not reach into another.
fn owners<'p>(identity: &PlannedIdentity<'p>, report: &mut Report) -> Vec<Cluster<'p>> {
    let clusters = identity.users.iter().map(|user| user.cluster).filter(|cluster| cluster.is_selected);
    let mut seen = HashSet::new();
    let owners: Vec<_> = clusters.clone().filter(|&cluster| seen.insert(namespace(cluster, report))).collect();
    let first = identity.first_user().cluster;
    let rival =
        owners.get(1).copied().or_else(|| clusters.clone().find(|&it| config(it).on_delete != config(first).on_delete));
    if let Some(rival) = rival.filter(|_| !identity.is_existing) {
        let problem = format!("the clusters {first} and {rival} would each manage the identity `{}`", identity.name);
        let fix = "give them one `namespace` and `onDelete` in the config, or list the identity under `existing`";
        report.add(rival.finding(&COLLISION, problem, fix));
    }
    owners
}

/// Names that differ in Azure may be one in Kubernetes, which has neither resource groups nor underscores.
fn report_namesakes(objects: &[Object<'_>], report: &mut Report) {
    let mut by_key = HashMap::new();
    let mut reported = HashSet::new();
    for object in objects {
        let Some(other) = by_key.insert(&object.key, object) else { continue };
        if reported.insert(&object.cluster.intent.id) {
            let (first, second) = (other.identity.first_user(), object.identity.first_user());
            let problem = format!("{first} and {second} would both have the object {}", object.key);
            let fix = "make the names differ, or give each cluster a `namespace` of its own";
            report.add(object.cluster.finding(&COLLISION, problem, fix));
        }
    }
}

/// The operator refuses a resource outside the subscription of its credential.
fn report_other_subscriptions(objects: &[Object<'_>], report: &mut Report) {
    let mut reported = HashSet::new();
    for object in objects {
        let subscription = object.subscription();
        let is_elsewhere = !subscription.eq_ignore_ascii_case(&object.identity.subscription);
        if is_elsewhere && object.credential().is_none() && reported.insert(subscription.to_lowercase()) {
            let problem = format!(
                "{} needs a role in the subscription {subscription}, and Azure Service Operator grants only in that \
                 of its credential",
                object.identity.first_user()
            );
            let fix = format!("name a Secret with a credential for it, as `credentialFrom: {{{subscription}: NAME}}`");
            let config = object.cluster.intent.configs.iam_or_default();
            report.add(object.cluster.claim(config.finding("credentialFrom", &BY_HAND, problem, fix)));
        }
    }
}

impl Declared<'_> {
    fn kind(self) -> Kind {
        match self {
            Self::Identity => aso::IDENTITY,
            Self::Credential { .. } => aso::CREDENTIAL,
            Self::Assignment(_) => aso::ASSIGNMENT,
        }
    }

    /// An object's owner is frozen, so another identity or another scope has to give another name.
    fn object_name(self, identity: &PlannedIdentity<'_>, cluster: Cluster<'_>) -> String {
        let name = match (self, &cluster.intent.id.infra_id) {
            (Self::Identity, _) => identity.name.clone(),
            (Self::Credential { credential, .. }, Some(infra_id)) if identity.has_default_name => {
                format!("{}-{infra_id}", credential.name)
            }
            (Self::Credential { credential, .. }, _) => format!("{}-{}", identity.name, credential.name),
            (Self::Assignment(assignment), _) => format!("{}-{}", identity.name, identity.short_guid(assignment)),
        };
        aso::object_name(&name)
    }
}

impl Object<'_> {
    pub fn generate(&self) -> Generated {
        let (identity, Key { namespace, name, .. }) = (self.identity, &self.key);
        let owner = aso::object_name(&identity.name);
        let object = match self.part {
            Declared::Identity => {
                let spec = IdentitySpec {
                    azure_name: &identity.name,
                    location: &identity.region,
                    tags: &identity.tags,
                    owner: Reference::ArmId(identity.group_id()),
                    operator_spec: OperatorSpec { config_maps: Exports::to(name) },
                };
                let object = Generated::with_spec(aso::IDENTITY, namespace, name, &spec);
                // An operator's has no credentials to come before, and its resource group may be in wave 0.
                match identity.first_user().operator {
                    Some(_) => object,
                    None => object.hinted(&[(SYNC_WAVE, &IDENTITY_WAVE.to_string())]),
                }
            }
            Declared::Credential { credential, wave } => {
                let spec = CredentialSpec {
                    azure_name: &credential.name,
                    owner: Reference::Name(owner),
                    issuer: &credential.issuer,
                    subject: credential.subject.clone(),
                    audiences: [&credential.audience],
                };
                Generated::with_spec(aso::CREDENTIAL, namespace, name, &spec).hinted(&[(SYNC_WAVE, &wave.to_string())])
            }
            Declared::Assignment(assignment) => {
                let spec = AssignmentSpec {
                    azure_name: &assignment.guid,
                    owner: Reference::ArmId(assignment.scope.to_string()),
                    principal_id_from_config: match &identity.hand_written {
                        Some(export) => ConfigMapKey { name: &export.config_map, key: &export.key },
                        None => Exports::to(&owner).principal_id,
                    },
                    principal_type: "ServicePrincipal",
                    role_definition_reference: Reference::ArmId(assignment.role_id()),
                };
                Generated::with_spec(aso::ASSIGNMENT, namespace, name, &spec)
            }
        };
        let object = object.annotated(aso::RECONCILE_POLICY, self.reconcile_policy());
        match self.credential() {
            Some(secret) => object.annotated(aso::CREDENTIAL_FROM, secret),
            None => object,
        }
    }

    /// Always written: an object without one inherits its namespace's or the operator's.
    fn reconcile_policy(&self) -> &'static str {
        match (self.part, config(self.cluster).on_delete) {
            (Declared::Identity, _) if self.identity.is_existing => aso::SKIP,
            (_, OnDelete::Detach) => aso::DETACH,
            (_, OnDelete::Delete) => aso::MANAGE,
        }
    }

    fn subscription(&self) -> &str {
        match self.part {
            Declared::Assignment(assignment) => assignment.subscription(),
            _ => &self.identity.subscription,
        }
    }

    /// The Secret that the config names for this object's subscription, or else the one that the cluster names.
    fn credential(&self) -> Option<&str> {
        let mut secrets = config(self.cluster).credential_from.iter();
        let configured = secrets.find(|(subscription, _)| subscription.eq_ignore_ascii_case(self.subscription()));
        let aro =
            self.cluster.intent.aro.as_ref().filter(|it| it.subscription.eq_ignore_ascii_case(self.subscription()));
        configured.map(|(_, it)| &**it).or_else(|| aro?.credential.as_deref())
    }
}
