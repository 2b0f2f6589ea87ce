//! From the items of one environment to its Intents.

use super::client_ids::ClientIds;
use super::encryption::Encryption;
use super::release::ClusterRelease;
use super::{
    Account, ClusterId, CredentialsVault, Intent, Network, Service, Value, Violation, aro, component, principal,
};
use crate::cluster::aro::{HcpCluster, may_hold_cluster};
use crate::cluster::rules::MISSING_FIELD;
use crate::cluster::{Cluster, HOSTED_CLUSTER, Mode, required};
use crate::config::{ClusterConfigs, Configs};
use crate::krm::format::{Label, Name};
use crate::krm::{Field, Item, ItemId, Location, Package, Report, parallel, placeholder};

/// The fields whose values generated objects repeat.
const REPEATED_FIELDS: [&str; 5] =
    ["metadata.name", "metadata.annotations", "spec.infraID", "spec.platform.azure", "spec.secretEncryption"];

/// An Intent for each HostedCluster on Azure and each ARO HCP cluster, in the order of their items, however unfinished it is.
///
/// Only faults in the selection of configs are reported. A fault in a cluster stays in its [`Value`], until
/// something needs that value.
pub fn resolve(package: &Package<'_>, configs: &Configs, report: &mut Report) -> Vec<Intent> {
    let may_be_cluster = |item: &Item<'_>| item.key().is(HOSTED_CLUSTER) || may_hold_cluster(item);
    let ids: Vec<ItemId> = package.ids().filter(|&id| may_be_cluster(package.item(id))).collect();
    // Each is parsed twice, so that the trees of a whole fleet are never held at once.
    let if_on_azure = |&id: &ItemId| {
        let object = package.item(id).open();
        let is_hosted = object.key().is(HOSTED_CLUSTER) && Cluster::on_azure(&object).is_some();
        (is_hosted || !HcpCluster::all_in(&object).is_empty()).then_some(id)
    };
    let on_azure: Vec<ItemId> = parallel::map(&ids, 32, if_on_azure).into_iter().flatten().collect();
    let selected = on_azure.iter().copied().zip(configs.select(package, &on_azure, report));
    let (hosted, of_aro): (Vec<_>, Vec<_>) = selected.partition(|(id, _)| package.item(*id).key().is(HOSTED_CLUSTER));
    let mut intents = parallel::map(&hosted, 16, |(id, configs)| {
        derive(package, *id, &Cluster::any(&package.item(*id).open()), configs.clone())
    });
    if !of_aro.is_empty() {
        intents.extend(aro::resolve(package, &of_aro));
        intents.sort_by_key(|intent| intent.item);
    }
    intents
}

fn derive(package: &Package<'_>, item: ItemId, cluster: &Cluster<'_>, configs: ClusterConfigs) -> Intent {
    let (object, key) = (cluster.object, cluster.key());
    let infra_id = Value::read(&cluster.spec.get("infraID"), cluster.infra_id());
    let mode = Value::read(&cluster.mode_field(), cluster.mode_or_workload());
    let service_principal = principal::secret_name(cluster);
    let (namespace, signing_key) = (object.at("metadata.namespace"), cluster.spec.at("serviceAccountSigningKey.name"));
    let mut intent = Intent {
        id: ClusterId {
            namespace: key.namespace.clone(),
            name: key.name.clone(),
            infra_id: infra_id.known().map(Name::to_string),
        },
        item,
        location: object.root().location(),
        is_local_config: object.item.header.local_config,
        looks_whole: cluster.looks_whole(),
        has_earlier_shape: cluster.has_earlier_shape(),
        platform: cluster.azure.location(),
        decommission: decommission(&object.root()),
        name: Value::read(&object.at("metadata.name"), cluster.name()),
        namespace: Value::read(&namespace, required(&namespace)),
        infra_id,
        control_plane_namespace: control_plane_namespace(cluster, &configs),
        release: ClusterRelease::of(cluster),
        declared_mode: Value::new(mode.location().clone(), cluster.mode()),
        is_federated: cluster.is_federated(),
        issuer: Value::read(&cluster.spec.get("issuerURL"), cluster.issuer().map(String::from)),
        signing_key: Value::read(&signing_key, required(&signing_key)),
        account: account(package, cluster, service_principal.as_ref()),
        network: network(cluster),
        encryption: Encryption::of(cluster),
        components: Vec::new(),
        credentials_vault: credentials_vault(cluster, &mode),
        service_principal,
        client_id_source: None,
        services: services(cluster),
        violations: violations(cluster),
        variables: variables(cluster),
        aro: None,
        mode,
        configs,
    };
    // The names under which client IDs are looked up follow from all of the above.
    let client_ids = ClientIds::new(package, cluster, &intent);
    let components = component::derive_all(cluster, &intent, &client_ids);
    intent.client_id_source = client_ids.into_source();
    intent.components = components;
    if intent.client_id_source.is_some() {
        intent.declared_mode = intent.mode.clone();
        intent.is_federated = true;
    }
    intent
}

pub(super) fn decommission(cluster: &Field<'_>) -> Option<Location> {
    let mark = cluster.at("metadata.annotations").get("hcp-identity.io/decommission");
    (mark.text() == "true").then(|| mark.location())
}

fn control_plane_namespace(cluster: &Cluster<'_>, configs: &ClusterConfigs) -> Value<Label> {
    let config = configs.wire_or_default();
    match config.spec.control_plane_namespace.clone().zip(config.location("controlPlaneNamespace")) {
        Some((namespace, location)) => Value::new(location, Ok(namespace)),
        None => {
            let (name, namespace) = (cluster.object.at("metadata.name"), cluster.object.at("metadata.namespace"));
            let less_certain = if namespace.is_placeholder() { namespace } else { name };
            Value::read(&less_certain, cluster.control_plane_namespace())
        }
    }
}

fn account(package: &Package<'_>, cluster: &Cluster<'_>, service_principal: Option<&Value<Name>>) -> Account {
    let azure = &cluster.azure;
    let tenant = match service_principal {
        Some(secret) if !azure.get("tenantID").exists() => principal::tenant(package, secret),
        _ => Value::read(&azure.get("tenantID"), cluster.tenant()),
    };
    Account {
        cloud: Value::read(&azure.get("cloud"), cluster.cloud()),
        tenant,
        subscription: Value::read(&azure.get("subscriptionID"), cluster.subscription()),
        resource_group: Value::read(&azure.get("resourceGroup"), cluster.resource_group()),
        location: Value::read(&azure.get("location"), cluster.location()),
    }
}

fn network(cluster: &Cluster<'_>) -> Network {
    let azure = &cluster.azure;
    let registry = cluster.registry_identity_field();
    let zone = |key| {
        let field = cluster.spec.get("dns").get(key);
        (!field.is_blank()).then(|| Value::read(&field, cluster.dns_zone(key)))
    };
    Network {
        vnet: Value::read(&azure.get("vnetID"), cluster.vnet()),
        subnet: Value::read(&azure.get("subnetID"), cluster.subnet()),
        security_group: Value::read(&azure.get("securityGroupID"), cluster.security_group()),
        public_zone: zone("publicZoneID"),
        private_zone: zone("privateZoneID"),
        is_private: Value::read(&azure.get("topology"), cluster.is_private()),
        probe: Value::read(&cluster.object.at("metadata.annotations"), cluster.probe()),
        registry_identity: registry
            .exists()
            .then(|| Value::read(&registry, cluster.registry_identity().map(String::from))),
    }
}

fn credentials_vault(cluster: &Cluster<'_>, mode: &Value<Mode>) -> Option<CredentialsVault> {
    if mode.written() == Some(&Mode::Workload) {
        return None;
    }
    let (name, tenant) = (cluster.vault_field().get("name"), cluster.vault_field().get("tenantID"));
    Some(CredentialsVault {
        name: Value::read(&name, required(&name)),
        tenant: Value::read(&tenant, required(&tenant)),
    })
}

fn services(cluster: &Cluster<'_>) -> Value<Vec<Service>> {
    let list = cluster.spec.get("services");
    if !list.exists() {
        return Value::read(&list, list.fail(&MISSING_FIELD, "`services` is missing", "add it"));
    }
    let services = list.items().map(|entry| {
        let strategy = entry.at("servicePublishingStrategy.type");
        Service {
            name: entry.get("service").text().into(),
            strategy: strategy.text().into(),
            location: strategy.location(),
        }
    });
    Value::read(&list, Ok(services.collect()))
}

fn violations(cluster: &Cluster<'_>) -> Vec<Violation> {
    let found = cluster.violations().into_iter();
    found
        .map(|it| Violation { fault: it.fault, location: it.field.location(), problem: it.problem, fix: it.fix })
        .collect()
}

fn variables(cluster: &Cluster<'_>) -> Vec<(String, Location)> {
    let mut found = Vec::new();
    let mut fields: Vec<_> = REPEATED_FIELDS.iter().rev().map(|path| cluster.object.at(path)).collect();
    while let Some(field) = fields.pop() {
        // An export repeats the whole spec in an annotation of kubectl's.
        fields.extend(field.entries().filter(|(key, _)| !key.starts_with("kubectl.")).map(|(_, child)| child));
        found.extend(placeholder::variables(field.text()).map(|variable| (variable.to_owned(), field.location())));
    }
    found
}
