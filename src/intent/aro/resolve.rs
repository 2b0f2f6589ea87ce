//! From an `HcpOpenShiftCluster` to its Intent.

use super::references::{object_key, read_name};
use super::surroundings::Surroundings;
use super::{Aro, EtcdKey, Link, NodePool, OperatorIdentity, References, ResourceType, UNKNOWN_SUBSCRIPTION};
use crate::azure::{ArmId, Cloud, ResourceGroup, SubscriptionId, aso, embedded};
use crate::cluster::aro::rules::{OPERATORS as NO_OPERATOR, UNRESOLVED};
use crate::cluster::aro::{AUTHENTICATION, DECOMMISSION_TAG, HcpCluster, NODE_POOL, OPERATORS, Operator, Shape};
use crate::cluster::rules::{INVALID_FIELD, MISSING_FIELD};
use crate::cluster::{COMPONENTS, Mode, required};
use crate::config::ClusterConfigs;
use crate::config::template::GroupTemplate;
use crate::intent::encryption::Encryption;
use crate::intent::release::ClusterRelease;
use crate::intent::resolve::decommission;
use crate::intent::{Account, ClientIdOrigin, ClusterId, ComponentIntent, Intent, Network, Value};
use crate::krm::format::{Format, Name};
use crate::krm::{Field, ItemId, Location, Package, parallel};

/// An Intent for each cluster in the `selected` items.
pub(in crate::intent) fn resolve(package: &Package<'_>, selected: &[(ItemId, ClusterConfigs)]) -> Vec<Intent> {
    embedded::with_unpacked(package, |package| {
        let surroundings = Surroundings::of(package);
        let intents = parallel::map(selected, 16, |(item, configs)| {
            let object = package.item(*item).open();
            let clusters = HcpCluster::all_in(&object);
            let derive = |(position, cluster)| derive(&surroundings, *item, position, cluster, configs);
            clusters.iter().enumerate().map(derive).collect::<Vec<_>>()
        });
        intents.into_iter().flatten().collect()
    })
}

fn derive(
    surroundings: &Surroundings<'_>,
    item: ItemId,
    position: usize,
    cluster: &HcpCluster<'_>,
    configs: &ClusterConfigs,
) -> Intent {
    let mut intent = without_control_plane(item, cluster, configs.clone());
    // What `iam` wrote in an earlier run counts for nothing, so that it follows the config.
    let names_identities = cluster.names_identities() && !is_patched_by_iam(&intent, cluster);
    if let Some(found) = subscription(surroundings, &intent, cluster, names_identities) {
        intent.account.subscription = found;
    }
    let subscription = intent.account.subscription.written().map_or(UNKNOWN_SUBSCRIPTION, |id| id).to_owned();
    let references = References { package: surroundings.package, subscription: &subscription };
    let owner = cluster.owner();
    let object = object_key(&owner, aso::RESOURCE_GROUP).ok();
    let resource_group = Link { location: owner.location(), object, id: references.group(&owner) };
    intent.account.resource_group = resource_group.id.and_then(|id| {
        let group = id.group().and_then(ResourceGroup::parse);
        let fix = format!("it must be {}", ResourceGroup::EXPECTED);
        let problem = || format!("the resource group's name cannot be {:?}", id.group().unwrap_or_default());
        group.ok_or_else(|| owner.finding(&INVALID_FIELD, problem(), fix).into())
    });
    let reader = Reader { surroundings, references, cluster, intent: &intent, resource_group };
    intent.aro = Some(reader.aro(position, names_identities).into());
    intent
}

fn is_patched_by_iam(intent: &Intent, cluster: &HcpCluster<'_>) -> bool {
    let entry = embedded::entry_name(&cluster.root);
    let holder = if cluster.shape == Shape::Capz { vec!["spec", "resources", &entry] } else { Vec::new() };
    let path: Vec<_> = holder.into_iter().chain(["spec"]).chain(AUTHENTICATION.split('.')).collect();
    intent.configs.iam.is_some() && cluster.root.object.item.has_addition(&intent.iam_owner(), &path)
}

/// A ResourceGroup object lies in the subscription of the operator's credential, which no manifest states. The
/// service wants all of a cluster's resources in one, so any of their IDs will do.
fn subscription(
    surroundings: &Surroundings<'_>,
    intent: &Intent,
    cluster: &HcpCluster<'_>,
    names_identities: bool,
) -> Option<Value<SubscriptionId>> {
    let references = References { package: surroundings.package, subscription: UNKNOWN_SUBSCRIPTION };
    let within = |id: Value<ArmId>| {
        let text = id.written()?.subscription().filter(|it| *it != UNKNOWN_SUBSCRIPTION)?;
        let fix = format!("it must be {}", SubscriptionId::EXPECTED);
        let malformed =
            || id.location().finding(&INVALID_FIELD, format!("the subscription in this ID cannot be {text:?}"), fix);
        Some(Value::new(id.location().clone(), SubscriptionId::parse(text).ok_or_else(|| malformed().into())))
    };
    let of_capz = || {
        let field = cluster.root.object.at("spec.subscriptionID");
        (cluster.shape == Shape::Capz && !field.is_blank()).then(|| Value::read(&field, required(&field)))
    };
    let of_resources = || {
        let network =
            [(cluster.subnet(), ResourceType::SUBNET), (cluster.security_group(), ResourceType::SECURITY_GROUP)];
        let identities = OPERATORS.iter().filter(|_| names_identities).map(|it| cluster.identity_of(it));
        let mut all = network.into_iter().chain(identities.map(|field| (field, ResourceType::IDENTITY)));
        all.find_map(|(field, wanted)| {
            let is_generated = references.object(&field, wanted.kind).is_some_and(|it| intent.was_generated_by_iam(it));
            within(references.id(&field, wanted)).filter(|_| !is_generated)
        })
    };
    let configured = || {
        let id = intent.configs.iam_or_default().spec.subscription_id.clone()?;
        Some(intent.configured("subscriptionID", id))
    };
    let of_roles = || {
        let id = SubscriptionId::parse(surroundings.subscription_of_roles(&intent.id.namespace)?)?;
        Some(Value::read(&cluster.owner(), Ok(id)))
    };
    within(references.group(&cluster.owner()))
        .or_else(of_capz)
        .or_else(of_resources)
        .or_else(configured)
        .or_else(of_roles)
}

struct Reader<'r> {
    surroundings: &'r Surroundings<'r>,
    references: References<'r>,
    cluster: &'r HcpCluster<'r>,
    intent: &'r Intent,
    resource_group: Link,
}

impl Reader<'_> {
    fn aro(self, position: usize, names_identities: bool) -> Aro {
        let (cluster, key) = (self.cluster, self.surroundings.package.item(self.intent.item).key());
        let (subnet, integration_subnet) = (cluster.subnet(), cluster.integration_subnet());
        let managed_group = cluster.platform().get("managedResourceGroup");
        let identity = |it| if names_identities { self.named_identity(it) } else { self.default_identity(it) };
        let names = [cluster.object_name().text(), cluster.azure_name().text()];
        let children = self.surroundings.children(&key.namespace, names);
        let pools = children.iter().filter(|child| child.key().is(NODE_POOL));
        Aro {
            shape: cluster.shape,
            position,
            name: read_name(&cluster.azure_name()),
            subscription: self.references.subscription.into(),
            managed_group: (!managed_group.is_blank()).then(|| read_name(&managed_group)),
            subnet: self.references.link(&subnet, ResourceType::SUBNET),
            integration_subnet: self.optional(&integration_subnet, ResourceType::SUBNET),
            security_group: self.references.link(&cluster.security_group(), ResourceType::SECURITY_GROUP),
            is_subnet_seen: self.references.object(&subnet, ResourceType::SUBNET.kind).is_some(),
            route_table: self.attached_to(&subnet, "spec.routeTable.reference", ResourceType::ROUTE_TABLE),
            nat_gateway: self.attached_to(&subnet, NAT_GATEWAY, ResourceType::NAT_GATEWAY),
            integration_nat_gateway: self.attached_to(&integration_subnet, NAT_GATEWAY, ResourceType::NAT_GATEWAY),
            registry_identity: self.optional(&cluster.registry_identity(), ResourceType::IDENTITY),
            node_pools: pools.map(|pool| self.node_pool(&pool.open().at("spec.properties.platform"))).collect(),
            children: children.iter().map(|child| child.key().clone()).collect(),
            key: self.key(),
            identities: OPERATORS.iter().map(identity).collect(),
            names_identities,
            infrastructure: self.surroundings.infrastructure(key).filter(|_| cluster.shape == Shape::Capz),
            credential: cluster.root.at("metadata.annotations").get(aso::CREDENTIAL_FROM).as_str().map(String::from),
            resource_group: self.resource_group,
        }
    }

    fn optional(&self, reference: &Field<'_>, wanted: ResourceType) -> Option<Link> {
        (!reference.is_blank()).then(|| self.references.link(reference, wanted))
    }

    /// What the object of `subnet` refers to at `path`.
    fn attached_to(&self, subnet: &Field<'_>, path: &'static str, wanted: ResourceType) -> Option<Link> {
        self.optional(&self.references.object(subnet, ResourceType::SUBNET.kind)?.open().at(path), wanted)
    }

    fn node_pool(&self, platform: &Field<'_>) -> NodePool {
        let encryption_set = platform.at("osDisk.encryptionSetReference");
        NodePool {
            subnet: self.optional(&platform.get("subnetReference"), ResourceType::SUBNET),
            disk_encryption_set: self.optional(&encryption_set, ResourceType::DISK_ENCRYPTION_SET),
        }
    }

    /// The group that the config names under `key`, or else the cluster's own.
    fn configured_group(&self, group: &Option<GroupTemplate>, key: &str) -> Value<ArmId> {
        if group.is_none() {
            return self.resource_group.id.clone();
        }
        self.intent.configured_group(group, key, "").map(|name| ArmId::of_group(self.references.subscription, name))
    }

    /// The ID of an identity that `iam` makes under this name.
    fn new_identity(&self, name: &Value<String>) -> Value<ArmId> {
        let group = &self.intent.configs.iam_or_default().spec.identity_resource_group;
        let group = self.configured_group(group, "identityResourceGroup");
        name.zip(&group, |name, group| ResourceType::IDENTITY.below(group, name))
    }

    fn default_identity(&self, operator: &'static Operator) -> OperatorIdentity {
        let template = self.intent.configs.iam_or_default().spec.names.by_key(operator.config_key);
        let name = match template {
            Some(template) => self.intent.expand(template, &format!("names.{}", operator.config_key)),
            None => read_name(&self.cluster.azure_name()).map(|cluster| operator.default_identity_name(cluster)),
        };
        let link = Link { location: name.location().clone(), object: None, id: self.new_identity(&name) };
        OperatorIdentity { operator, link, has_default_name: template.is_none(), client_id: None }
    }

    fn named_identity(&self, operator: &'static Operator) -> OperatorIdentity {
        let reference = self.cluster.identity_of(operator);
        let mut link = self.references.link(&reference, ResourceType::IDENTITY);
        let object = self.references.object(&reference, aso::IDENTITY);
        if reference.is_blank() {
            let problem = format!("the cluster names no {} identity, and the service requires one", operator.label);
            link.id = Value::read(&reference, reference.fail(&NO_OPERATOR, problem, "add it"));
        } else if link.object.is_some()
            && self.intent.configs.iam.is_some()
            && object.is_none_or(|it| self.intent.was_generated_by_iam(it))
        {
            link.id = self.new_identity(&read_name(&reference.get("name")));
        }
        let mut observed = self.cluster.observed().at("identity.userAssignedIdentities").entries();
        let observed = observed.find(|(id, _)| ArmId::parse(id).is_some_and(|id| link.id.written() == Some(&id)));
        let client_id = observed.map(|(_, ids)| ids.get("clientId")).filter(|id| id.known().is_some());
        OperatorIdentity {
            operator,
            has_default_name: false,
            client_id: client_id.map(|id| Value::read(&id, required(&id))),
            link,
        }
    }

    fn key(&self) -> EtcdKey {
        let (kms, vault_name) = (self.cluster.kms(), read_name(&self.cluster.vault_name()));
        let object = vault_name.written().and_then(|name| self.surroundings.vault(name)).map(|item| item.open());
        let group = &self.intent.configs.iam_or_default().spec.key_vault_resource_group;
        let vault = match &object {
            Some(object) => self.references.id_of(object, ResourceType::VAULT),
            None => vault_name.zip(&self.configured_group(group, "keyVaultResourceGroup"), |name, group| {
                ResourceType::VAULT.below(group, name)
            }),
        };
        let uses_access_policies = object.as_ref().is_some_and(|vault| {
            let properties = vault.at("spec.properties");
            let has_policies = properties.get("accessPolicies").items().next().is_some();
            has_policies && properties.get("enableRbacAuthorization").text() != "true"
        });
        EtcdKey {
            vault_name,
            name: read_name(&kms.at("activeKey.name")),
            version: read_name(&kms.at("activeKey.version")),
            vault,
            is_group_assumed: object.is_none() && group.is_none(),
            uses_access_policies,
            is_managed_hsm: kms.get("keyVaultType").text() == "ManagedHSM",
        }
    }
}

const NAT_GATEWAY: &str = "spec.natGateway.reference";

/// A value that only a HostedCluster has.
fn absent<T>(cluster: &Location, what: &str) -> Value<T> {
    let location = cluster.absent_below(what);
    let fault = location.finding(&MISSING_FIELD, format!("an ARO HCP cluster has no `{what}`"), "do without it");
    Value::new(location, Err(fault.into()))
}

/// All of the Intent that needs no other object.
fn without_control_plane(item: ItemId, cluster: &HcpCluster<'_>, configs: ClusterConfigs) -> Intent {
    let (object, location) = (cluster.root.object, cluster.root.location());
    let (name, namespace, region) =
        (cluster.object_name(), object.at("metadata.namespace"), cluster.spec.get("location"));
    // Under CAPZ it is the holder that a GitOps tool applies and prunes.
    let own_name = if cluster.shape == Shape::Capz { &object.key().name } else { name.text() };
    let issuer = cluster.observed().at("properties.platform.issuerUrl");
    let tagged = || {
        Some(cluster.root.get("tags").get(DECOMMISSION_TAG)).filter(|it| it.text() == "true").map(|it| it.location())
    };
    let no_issuer = || {
        let problem = "the service picks the issuer when it creates the cluster, so it is not known here";
        issuer.finding(&MISSING_FIELD, problem, "give the extra identity an `issuer`").into()
    };
    let no_subscription = cluster.owner().key_finding(
        &UNRESOLVED,
        "no ID in the input tells the cluster's subscription",
        "set `subscriptionID` in the AzureIAMConfig",
    );
    let (no, mode) = (Value::new(location.clone(), Ok(false)), Value::new(location.clone(), Ok(Mode::Managed)));
    let off = |component| ComponentIntent {
        component,
        runs: no.clone(),
        has_identity: no.clone(),
        is_named: false,
        client_id: absent(&location, "clientID"),
        client_id_origin: ClientIdOrigin::Nowhere,
        vault_credential: None,
        data_plane_client_id: None,
    };
    Intent {
        id: ClusterId { namespace: object.key().namespace.clone(), name: own_name.into(), infra_id: None },
        item,
        is_local_config: object.item.header.local_config,
        looks_whole: cluster.looks_whole(),
        has_earlier_shape: false,
        platform: cluster.platform().location(),
        decommission: decommission(&object.root()).or_else(|| decommission(&cluster.root)).or_else(tagged),
        configs,
        name: Value::read(&name, Name::parse(&name.text().to_lowercase()).map_or_else(|| required(&name), Ok)),
        namespace: Value::read(&namespace, required(&namespace)),
        infra_id: absent(&location, "infraID"),
        control_plane_namespace: absent(&location, "controlPlaneNamespace"),
        release: ClusterRelease::stated_at(&cluster.properties().at("version.id")),
        declared_mode: mode.clone(),
        mode,
        is_federated: false,
        issuer: Value::read(&issuer, issuer.known().map(String::from).ok_or_else(no_issuer)),
        signing_key: absent(&location, "serviceAccountSigningKey"),
        account: Account {
            cloud: Value::new(location.clone(), Ok(<&Cloud>::default())),
            tenant: absent(&location, "tenantID"),
            subscription: Value::read(&cluster.owner(), Err(no_subscription.into())),
            resource_group: absent(&location, "resourceGroup"),
            location: Value::read(&region, required(&region)),
        },
        network: Network {
            vnet: absent(&location, "vnetID"),
            subnet: absent(&location, "subnetID"),
            security_group: absent(&location, "securityGroupID"),
            public_zone: None,
            private_zone: None,
            is_private: no.clone(),
            probe: absent(&location, "probe"),
            registry_identity: None,
        },
        encryption: Encryption::none(&location),
        components: COMPONENTS.iter().map(off).collect(),
        credentials_vault: None,
        service_principal: None,
        client_id_source: None,
        services: absent(&location, "services"),
        violations: Vec::new(),
        variables: Vec::new(),
        aro: None,
        location,
    }
}
