//! The objects that bear on a cluster and that it does not refer to, indexed once for all clusters.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use super::ResourceType;
use crate::azure::aso::azure_name;
use crate::azure::{ArmId, ResourceId, aso};
use crate::cluster::aro::{CAPI_CLUSTER, EXTERNAL_AUTH, INFRASTRUCTURE, NODE_POOL};
use crate::krm::{Item, ItemId, Key, Package};

pub(super) struct Surroundings<'p> {
    /// With the embedded objects.
    pub package: &'p Package<'p>,
    /// By name in Azure, in lower case. A vault's name is unique in all of Azure.
    vaults: HashMap<String, &'p Item<'p>>,
    /// Node pools and external authentications, by the namespace and the name in Kubernetes or in Azure of their cluster.
    children: HashMap<(&'p str, String), Vec<&'p Item<'p>>>,
    /// The name of the `AROCluster` that Cluster API pairs with an `AROControlPlane`, by namespace and name.
    paired: HashMap<(&'p str, String), String>,
    /// By namespace: the subscriptions in the role IDs of its assignments.
    subscriptions: OnceLock<HashMap<String, BTreeSet<String>>>,
}

impl<'p> Surroundings<'p> {
    pub fn of(package: &'p Package<'p>) -> Self {
        let of_kind = |kind| package.of_kind(kind).map(|id| package.item(id));
        let vaults = of_kind(ResourceType::VAULT.kind).map(|it| (azure_name(&it.open()).text().to_lowercase(), it));
        let mut children: HashMap<_, Vec<_>> = HashMap::new();
        for child in of_kind(NODE_POOL).chain(of_kind(EXTERNAL_AUTH)) {
            let object = child.open();
            let (name, id) = (object.at("spec.owner.name"), object.at("spec.owner.armId"));
            let cluster = name.as_str().unwrap_or(ResourceId::last_segment(id.text())).to_lowercase();
            children.entry((child.key().namespace.as_str(), cluster)).or_default().push(child);
        }
        let paired = of_kind(CAPI_CLUSTER).map(|cluster| {
            let object = cluster.open();
            let name = |reference| object.at("spec").get(reference).get("name").text().to_owned();
            ((cluster.key().namespace.as_str(), name("controlPlaneRef")), name("infrastructureRef"))
        });
        Self { package, vaults: vaults.collect(), children, paired: paired.collect(), subscriptions: OnceLock::new() }
    }

    pub fn vault(&self, name: &str) -> Option<&'p Item<'p>> {
        self.vaults.get(&name.to_lowercase()).copied()
    }

    /// `names` are the cluster's, in Kubernetes and in Azure.
    pub fn children(&self, namespace: &'p str, names: [&str; 2]) -> Vec<&'p Item<'p>> {
        let names = BTreeSet::from(names.map(str::to_lowercase));
        names.into_iter().filter_map(|name| self.children.get(&(namespace, name))).flatten().copied().collect()
    }

    /// Without a `Cluster` in the input, it is the one with the control plane's name.
    pub fn infrastructure(&self, control_plane: &'p Key) -> Option<ItemId> {
        let Key { namespace, name, .. } = control_plane;
        let name = self.paired.get(&(namespace.as_str(), name.clone())).unwrap_or(name);
        self.package.all(&INFRASTRUCTURE.key(namespace, name)).next()
    }

    /// The subscription that all role assignments of a namespace take their roles from.
    pub fn subscription_of_roles(&self, namespace: &str) -> Option<&str> {
        let by_namespace = self.subscriptions.get_or_init(|| {
            let mut found: HashMap<_, BTreeSet<_>> = HashMap::new();
            for item in self.package.of_kind(aso::ASSIGNMENT).map(|id| self.package.item(id)) {
                let role = ArmId::parse(item.open().at("spec.roleDefinitionReference.armId").text());
                let subscription = role.as_ref().and_then(ArmId::subscription).map(String::from);
                found.entry(item.key().namespace.clone()).or_default().extend(subscription);
            }
            found
        });
        by_namespace.get(namespace).filter(|all| all.len() == 1)?.first().map(String::as_str)
    }
}
