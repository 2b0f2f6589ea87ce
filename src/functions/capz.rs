//! `capz`: gives each tenant's CAPZ clusters an identity that only their namespaces can use.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::json;

use crate::azure::capz::{self, AllowedNamespaces, IdentitySpec};
use crate::config::capz::{CapzIdentity, Spec};
use crate::config::{Candidates, Config, rules};
use crate::krm::rules::MALFORMED;
use crate::krm::{Desired, Generated, ItemId, Kind, Owner, Package, Reconciler, Report};

pub const NAME: &str = "capz";

impl CapzIdentity {
    fn reference(&self) -> Desired {
        let Kind { api_version, name: kind } = capz::IDENTITY;
        Desired::Value(
            json!({"apiVersion": api_version, "kind": kind, "name": self.name, "namespace": self.namespace}).into(),
        )
    }

    fn to_spec(&self, namespaces: BTreeSet<&str>) -> IdentitySpec {
        let text = |value: Option<&str>| value.unwrap_or_default().to_owned();
        IdentitySpec {
            kind: self.kind,
            client_id: text(self.client_id.as_deref()),
            tenant_id: text(self.tenant_id.as_deref()),
            resource_id: text(self.resource_id.as_deref()),
            client_secret: self.client_secret.clone(),
            cert_path: text(self.cert_path.as_deref()),
            user_assigned_identity_credentials_path: text(self.user_assigned_identity_credentials_path.as_deref()),
            user_assigned_identity_credentials_cloud_type: text(
                self.user_assigned_identity_credentials_cloud_type.as_deref(),
            ),
            allowed_namespaces: AllowedNamespaces { list: namespaces.into_iter().map(String::from).collect() },
        }
    }
}

/// What one config wants.
struct Plan {
    identities: Vec<Generated>,
    references: Vec<(ItemId, Desired)>,
}

pub fn run(package: &mut Package<'_>, configs: &[Config<Spec>], report: &mut Report) {
    let plans = plans(package, configs, report);
    // A tenant may move from one config to another, so all let go of what they no longer want before any takes hold.
    for is_letting_go in [true, false] {
        for (config, Plan { identities, references }) in configs.iter().zip(&plans) {
            let (owner, mut own) = (Owner::of_config(NAME, "identities", config.name()), Report::default());
            let mut reconciler = Reconciler::new(package, owner, config.spec.on_conflict, config.host_path());
            if is_letting_go {
                let wanted = identities.iter().flat_map(|identity| package.all(&identity.key));
                wanted.chain(references.iter().map(|(id, _)| *id)).for_each(|id| reconciler.keep(id));
            } else {
                references
                    .iter()
                    .for_each(|(id, desired)| reconciler.amend(*id, &package.item(*id).open(), desired, &mut own));
                identities.iter().for_each(|identity| reconciler.generate(identity.clone(), &mut own));
            }
            let changes = reconciler.finish(&mut own);
            package.apply_unless_failed(vec![(changes, own)], report);
        }
    }
}

fn plans(package: &Package<'_>, configs: &[Config<Spec>], report: &mut Report) -> Vec<Plan> {
    let users: Vec<(ItemId, &str)> =
        capz::USERS.iter().flat_map(|&(kind, path)| package.of_kind(kind).map(move |id| (id, path))).collect();
    let candidates = Candidates::new(users.iter().map(|&(id, _)| &package.item(id).header));
    let mut claimed_by = HashMap::new();
    let mut names = HashSet::new();
    let mut plans = Vec::new();
    for config in configs {
        let mut plan = Plan { identities: Vec::new(), references: Vec::new() };
        for (index, identity) in config.spec.identities.iter().enumerate() {
            let finding = |key: &str, rule, problem: &str, fix: &str| {
                config.finding(&format!("identities.{index}.{key}"), rule, problem, fix)
            };
            if !names.insert((&identity.namespace, &identity.name)) {
                report.add(finding(
                    "name",
                    &rules::INVALID,
                    "another identity has this name and namespace",
                    "rename one",
                ));
                continue;
            }
            let mut namespaces = BTreeSet::new();
            for (id, path) in candidates.select(&identity.cluster_selector).into_iter().map(|at| users[at]) {
                let key = package.item(id).key();
                if let Some(other) = claimed_by.insert(id, &identity.name) {
                    let (problem, fix) = (
                        format!("the identity `{other}` selects {key} too, and a cluster has one identity"),
                        "narrow one `clusterSelector`",
                    );
                    report.add(finding("clusterSelector", &rules::OVERLAP, &problem, fix));
                } else if key.namespace.is_empty() {
                    let problem = "this cluster has no namespace, so none can be allowed to use its identity";
                    let fix = "set it";
                    report.add(package.item(id).open().at("metadata.namespace").finding(&MALFORMED, problem, fix));
                } else {
                    namespaces.insert(key.namespace.as_str());
                    plan.references.push((id, Desired::at(path, identity.reference())));
                }
            }
            if namespaces.is_empty() {
                let problem = "no cluster is selected, so no namespace may use this identity";
                let fix = "correct `clusterSelector` if one should";
                report.add(finding("clusterSelector", &rules::NO_CLUSTER, problem, fix));
            }
            let spec = identity.to_spec(namespaces);
            let json = json!(spec);
            let value = |path: &str| path.split('.').fold(&json, |json, key| &json[key]).as_str().unwrap_or_default();
            for (path, problem, fix) in identity.kind.faults(value) {
                let rule = if value(path).is_empty() { &rules::MISSING } else { &rules::INVALID };
                report.add(finding(path, rule, &problem, fix));
            }
            let generated = Generated::with_spec(capz::IDENTITY, &identity.namespace, &identity.name, &spec);
            capz::warn_of_type_change(package, &generated.key, spec.kind, report);
            plan.identities.push(generated);
        }
        plans.push(plan);
    }
    plans
}
