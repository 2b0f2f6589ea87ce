//! Azure Service Operator's objects inside those of Cluster API, which applies them as if they stood alone.

use crate::krm::{Desired, Field, Item, Key, Object, Package};

pub const LIST: &str = "spec.resources";

const HOST_GROUPS: [&str; 2] = ["infrastructure.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"];
/// CAPZ's AzureASOManagedCluster and its kin, and ARO's AROCluster and its kin.
const HOST_KIND_PREFIXES: [&str; 2] = ["AzureASOManaged", "ARO"];

/// The objects that may hold others, opened.
pub fn hosts<'p>(package: &'p Package<'_>) -> Vec<Object<'p>> {
    let is_host = |item: &&Item<'_>| {
        let key = item.key();
        HOST_KIND_PREFIXES.iter().any(|prefix| key.kind.starts_with(prefix)) && HOST_GROUPS.contains(&&*key.group)
    };
    package.items().filter(is_host).map(Item::open).collect()
}

/// `package` with what `hosts` hold as items of their own, after the others. `None` if they hold nothing.
pub fn unpack<'p>(package: &Package<'p>, hosts: &'p [Object<'p>]) -> Option<Package<'p>> {
    let lists = hosts.iter().flat_map(|host| [LIST, "spec.template.spec.resources"].map(|it| (host, it)));
    let embedded: Vec<_> = lists.flat_map(|(host, list)| Item::embedded_in(host, list)).collect();
    (!embedded.is_empty()).then(|| package.with_added(embedded))
}

/// Runs `read` on `package` with its embedded objects.
pub fn with_unpacked<T>(package: &Package<'_>, read: impl FnOnce(&Package<'_>) -> T) -> T {
    let hosts = hosts(package);
    read(unpack(package, &hosts).as_ref().unwrap_or(package))
}

/// What a [`Desired`] and an ownership record call an entry of [`LIST`].
pub fn entry_name(entry: &Field<'_>) -> String {
    format!("{}/{}", entry.get("kind").text(), entry.at("metadata.name").text())
}

pub fn entry_name_of(key: &Key) -> String {
    format!("{}/{}", key.kind, key.name)
}

/// What is desired of a host, for `desired` to hold of one of its entries.
pub fn desired_in(entry_name: String, desired: Desired) -> Desired {
    Desired::at(LIST, Desired::Entries(vec![(entry_name, desired)]))
}
