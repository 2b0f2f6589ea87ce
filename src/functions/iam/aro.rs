//! What the function does besides for an ARO HCP cluster: it leaves out what the input declares, names the
//! identities in the cluster, and has the cluster wait for its role assignments.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::formats::aso::Object;
use super::plan::{Cluster, HandWritten, Plan};
use super::rules::MAY_EXIST;
use crate::azure::{aso, embedded};
use crate::cluster::aro::rules::UNRESOLVED;
use crate::cluster::aro::{AUTHENTICATION, HcpCluster, Shape};
use crate::intent::Intent;
use crate::intent::aro::Aro;
use crate::inventory::aro::{self, Declarations, Declared};
use crate::inventory::aso::Aso;
use crate::inventory::compare::access::{Access, Doubt};
use crate::krm::{Desired, Item, ItemId, Package, Report, SYNC_WAVE, parallel, sync_wave};
use crate::yaml::Value;

/// Marks what is applied after the role assignments. Flux has no waves, so a Kustomization of its own selects these.
const STAGE: &str = "hcp-identity.io/stage";

/// What one cluster adds to objects that are not generated, by the item that is or holds each.
#[derive(Clone, Default)]
pub(super) struct Additions(pub BTreeMap<ItemId, Desired>);

/// What the input has of one cluster's Azure side.
#[derive(Default)]
struct Found {
    /// By resource ID in lower case.
    identities: Vec<(String, HandWritten)>,
    /// The GUIDs that `iam` would give the assignments which are not needed.
    assignments: Vec<String>,
    additions: Additions,
    report: Report,
}

/// Takes what the input declares out of `plan`, and gives each ARO HCP cluster's additions.
pub(super) fn prepare(
    package: &Package<'_>,
    clusters: &[Cluster<'_>],
    plan: &mut Plan<'_>,
    report: &mut Report,
) -> HashMap<ItemId, Additions> {
    let clusters: Vec<_> = clusters.iter().filter_map(|it| Some((it.intent, it.intent.aro.as_deref()?))).collect();
    if clusters.is_empty() {
        return HashMap::new();
    }
    let found = embedded::with_unpacked(package, |package| {
        let aso = Aso::new(package);
        let declarations = Declarations::new(package, &aso);
        parallel::map(&clusters, 8, |&(intent, aro)| Survey { package, intent, aro }.run(&declarations))
    });
    let mut identities = HashMap::new();
    let mut assignments = HashSet::new();
    let mut additions = HashMap::new();
    for ((intent, _), found) in clusters.iter().zip(found) {
        identities.extend(found.identities);
        assignments.extend(found.assignments);
        report.extend(found.report);
        if additions.insert(intent.item, found.additions).is_some() {
            let problem = "this AROControlPlane holds a second HcpOpenShiftCluster, and CAPZ takes one";
            report.add(intent.location.finding(&UNRESOLVED, problem, "give each a control plane of its own"));
        }
    }
    for identity in &mut plan.identities {
        identity.hand_written = identities.remove(&identity.resource_id().to_lowercase());
        identity.assignments.retain(|assignment| !assignments.contains(&assignment.guid));
    }
    additions
}

struct Survey<'s> {
    /// With the embedded objects.
    package: &'s Package<'s>,
    intent: &'s Intent,
    aro: &'s Aro,
}

impl Survey<'_> {
    fn run(&self, declarations: &Declarations<'_, '_>) -> Found {
        let declared = declarations.of(self.intent, |item| !self.intent.was_generated_by_iam(item));
        let (mut found, mut generates) = (Found::default(), false);
        for identity in &declared {
            let lacking = self.lacking_assignments(identity, &mut found);
            generates |= lacking > 0 || identity.object.is_none();
            let Some((object, id)) = identity.object.zip(identity.wanted.id().written().cloned()) else { continue };
            let hand_written = self.hand_written(object, lacking > 0, &mut found.additions);
            found.identities.push((id.to_lowercase(), hand_written));
        }
        if !self.aro.names_identities {
            self.name_identities(&mut found.additions);
        }
        if generates && self.aro.shape == Shape::Aso {
            self.order(&declared, &mut found.additions);
        }
        found
    }

    /// How many of the identity's assignments are to be generated.
    fn lacking_assignments(&self, identity: &Declared<'_>, found: &mut Found) -> usize {
        let mut lacking = 0;
        for wanted in identity.wanted.assignments.iter().filter(|_| !identity.wanted.existing.grants) {
            match aro::access(self.aro, wanted, &identity.assignments) {
                // Azure would refuse the same assignment without the condition.
                Some(Access::Granted | Access::Unsure(_, Doubt::Conditional)) => {
                    found.assignments.extend(wanted.name.written().cloned());
                    continue;
                }
                Some(Access::Unsure(other, doubt)) if doubt != Doubt::Narrower => {
                    let other = identity.assignments.iter().find(|it| std::ptr::eq(&it.assignment, other));
                    let problem = format!(
                        "the input does not show whether this gives the {} identity what {} does, so that is generated",
                        identity.wanted.label, wanted.role
                    );
                    let fix = "if it does, name the role under `roles`, or list the identity under `existing`";
                    found
                        .report
                        .extend(other.map(|it| it.item.open().at("spec").key_finding(&MAY_EXIST, problem, fix)));
                }
                _ => {}
            }
            lacking += 1;
        }
        lacking
    }

    /// An assignment learns its principal from a ConfigMap, so an identity that exports none is made to.
    fn hand_written(&self, identity: &Item<'_>, is_principal: bool, additions: &mut Additions) -> HandWritten {
        const EXPORT: &str = "spec.operatorSpec.configMaps.principalId";
        let (object, default) = (identity.open(), aso::Exports::to(&identity.key().name).principal_id);
        let export = object.at(EXPORT);
        let part = |key, default| export.get(key).as_str().unwrap_or(default).to_owned();
        let (config_map, key) = (part("name", default.name), part("key", default.key));
        if is_principal && (config_map.as_str(), key.as_str()) == (default.name, default.key) {
            additions.add(self.package, identity, Desired::at(EXPORT, Desired::Value(Value::of(&default))));
        }
        HandWritten { namespace: identity.key().namespace.clone(), config_map, key }
    }

    fn name_identities(&self, additions: &mut Additions) {
        let ids = self.aro.identities.iter().filter_map(|it| Some((it.operator, it.link.id.written()?.to_string())));
        let ids: Vec<_> = ids.collect();
        let blocks = self.aro.shape.identity_blocks(ids.iter().map(|(operator, id)| (*operator, id.as_str())));
        let value = |json: &serde_json::Value| Desired::Value(json.clone().into());
        let attached = ["type", "userAssignedIdentities"].map(|key| (key.to_owned(), value(&blocks.identity[key])));
        let parts =
            [("identity", Desired::Fields(attached.into())), (AUTHENTICATION, value(&blocks.operators_authentication))];
        for (path, block) in parts {
            let desired = Desired::at("spec", Desired::at(path, block));
            let in_holder = |cluster: &HcpCluster<'_>, _: &Aro| match cluster.shape {
                Shape::Capz => embedded::desired_in(embedded::entry_name(&cluster.root), desired),
                Shape::Aso | Shape::ResourceManager => desired,
            };
            additions.extend(self.intent.item, self.intent.read_aro(self.package, in_holder));
        }
    }

    /// What belongs to the cluster waits for it, and in an earlier wave would hold it back for ever.
    fn order(&self, declared: &[Declared<'_>], additions: &mut Additions) {
        let earlier = declared.iter().flat_map(|it| it.assignments.iter().map(|it| it.item).chain(it.object));
        let last = earlier.filter_map(|item| sync_wave(&item.open())).fold(0, i64::max);
        let cluster = self.package.item(self.intent.item);
        let wave = self.own_wave(cluster).unwrap_or(last.saturating_add(1));
        let children = self.aro.children.iter().flat_map(|key| self.package.all(key)).map(|id| self.package.item(id));
        for item in children.filter(|item| !item.is_embedded()).chain([cluster]) {
            let mut annotations = vec![(STAGE.to_owned(), Desired::Value("cluster".into()))];
            if self.own_wave(item).is_none() {
                annotations.push((SYNC_WAVE.into(), Desired::Value(wave.to_string().as_str().into())));
            }
            additions.add(self.package, item, Desired::at("metadata.annotations", Desired::Fields(annotations)));
        }
    }

    /// The wave that the user gave `item`.
    fn own_wave(&self, item: &Item<'_>) -> Option<i64> {
        let is_ours = item.has_addition(&self.intent.iam_owner(), &["metadata", "annotations", SYNC_WAVE]);
        sync_wave(&item.open()).filter(|_| !is_ours)
    }
}

impl Additions {
    fn add(&mut self, package: &Package<'_>, item: &Item<'_>, desired: Desired) {
        let Some(id) = package.all(item.outermost().key()).next() else { return };
        let entry = || embedded::entry_name(&item.open().root());
        self.extend(id, Some(if item.is_embedded() { embedded::desired_in(entry(), desired) } else { desired }));
    }

    fn extend(&mut self, id: ItemId, desired: Option<Desired>) {
        if let Some(desired) = desired {
            // Each addition has a path of its own, so none can collide.
            let _ = self.0.entry(id).or_insert(Desired::NOTHING).absorb(desired);
        }
    }

    /// CAPZ holds the cluster back until all that its `AROCluster` lists is ready, and waits for nothing else.
    pub(super) fn embed(&mut self, intent: &Intent, objects: &[&Object<'_>], report: &mut Report) {
        let Some(infrastructure) = intent.aro.as_ref().and_then(|aro| aro.infrastructure) else {
            let problem = "the cluster's AROCluster is not in the input, and its identities and roles belong there";
            let fix = "add it, with the Cluster that pairs the two";
            return report.extend(objects.first().map(|_| intent.location.finding(&UNRESOLVED, problem, fix)));
        };
        let entry = |object: &&Object<'_>| {
            (embedded::entry_name_of(&object.key), Desired::Value(object.generate().into_entry()))
        };
        let entries = Desired::Entries(objects.iter().map(entry).collect());
        self.extend(infrastructure, (!objects.is_empty()).then(|| Desired::at(embedded::LIST, entries)));
    }
}
