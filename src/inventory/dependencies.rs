//! The objects of the input whose resources an ARO HCP cluster cannot do without.

use std::collections::{BTreeMap, HashMap};

use crate::azure::ArmId;
use crate::cluster::aro::CAPI_CLUSTER;
use crate::intent::Intent;
use crate::intent::aro::{Aro, Link, References, ResourceType, UNKNOWN_SUBSCRIPTION};
use crate::krm::{Item, Key, Package};

/// The worst of what goes when an object's resource is deleted. From the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    Cluster,
    Key,
    Identity,
    Network,
    RoleAssignment,
}

pub struct Resources<'p> {
    /// With the embedded objects.
    package: &'p Package<'p>,
    /// By resource ID. The namespace stands for a subscription that only the operator's credential tells.
    by_id: HashMap<(Option<&'p str>, ArmId), Vec<&'p Item<'p>>>,
    /// Cluster API's `Cluster`, by the namespace and name of its control plane.
    owners: HashMap<(&'p str, String), &'p Item<'p>>,
}

impl<'p> Resources<'p> {
    pub fn new(package: &'p Package<'p>) -> Self {
        let references = References { package, subscription: UNKNOWN_SUBSCRIPTION };
        let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
        for (item, id) in package.items().filter_map(|item| Some((item, references.resource(item)?))) {
            let namespace = (id.subscription() == Some(UNKNOWN_SUBSCRIPTION)).then_some(&*item.key().namespace);
            by_id.entry((namespace, id)).or_default().push(item);
        }
        let owners = package.of_kind(CAPI_CLUSTER).map(|id| package.item(id)).map(|item| {
            ((&*item.key().namespace, item.open().at("spec.controlPlaneRef.name").text().to_owned()), item)
        });
        Self { package, by_id, owners: owners.collect() }
    }

    /// Each object once. Role assignments are not among them, since one may stand in for another.
    pub fn needed_by(&self, intent: &Intent, aro: &Aro) -> Vec<(&'p Item<'p>, Holds)> {
        let own = self.package.item(intent.item).key();
        let owner = self.owners.get(&(&*own.namespace, own.name.clone())).copied();
        let holders = aro.infrastructure.map(|id| self.package.item(id)).into_iter().chain(owner);
        let mut found: Vec<_> = holders.map(|item| (item, Holds::Cluster)).collect();

        let key = aro.key.vault.zip(&aro.key.name, |vault, name| ResourceType::KEY.below(vault, name));
        let holding_key = key.written().or(aro.key.vault.written()).into_iter().flat_map(|id| self.holding(id, own));
        found.extend(holding_key.map(|item| (item, Holds::Key)));

        let attached = [&aro.integration_subnet, &aro.route_table, &aro.nat_gateway, &aro.integration_nat_gateway];
        let of_pools = aro.node_pools.iter().flat_map(|pool| &pool.subnet);
        let network =
            [&aro.subnet, &aro.security_group].into_iter().chain(attached.into_iter().flatten()).chain(of_pools);
        let identities = aro.identities.iter().map(|identity| &identity.link);
        let links = [(&aro.resource_group, Holds::Cluster)].into_iter();
        let links =
            links.chain(identities.map(|it| (it, Holds::Identity))).chain(network.map(|it| (it, Holds::Network)));
        for (link, holds) in links {
            found.extend(self.behind(link, own).into_iter().map(|item| (item, holds)));
        }

        // The gravest comes first, and stays.
        let mut by_key = BTreeMap::new();
        for (item, holds) in found {
            by_key.entry(item.key()).or_insert((item, holds));
        }
        by_key.into_values().collect()
    }

    fn behind(&self, link: &Link, cluster: &'p Key) -> Vec<&'p Item<'p>> {
        let named = link.object.iter().flat_map(|key| self.package.all(key)).map(|id| self.package.item(id));
        named.chain(link.id.written().into_iter().flat_map(|id| self.holding(id, cluster))).collect()
    }

    /// The objects of the resource `id`, and of those that it lies in.
    fn holding(&self, id: &ArmId, cluster: &'p Key) -> Vec<&'p Item<'p>> {
        let places = id
            .ancestors()
            .flat_map(|id| [(Some(&*cluster.namespace), id.in_subscription(UNKNOWN_SUBSCRIPTION)), (None, id)]);
        places.filter_map(|place| self.by_id.get(&place)).flatten().copied().collect()
    }
}
