//! `AzureIAMConfig`. The doc comments are its schema's descriptions.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::ClusterSelector;
use super::adopted::AdoptedIdentity;
use super::template::{GroupTemplate, IdentityNameTemplate, ScopeTemplate, VaultNameTemplate};
use crate::azure::roles::Role;
use crate::azure::{Location, SubscriptionId};
use crate::cluster::aro::OPERATORS;
use crate::cluster::{COMPONENTS, ComponentId};
use crate::krm::OnConflict;
use crate::krm::format::{Label, Name, Url, Word, text_format};
use crate::krm::names::{is_dns_label, is_dns_subdomain};

/// Generates the identities, federated credentials and role assignments of self-managed and ARO HCP clusters.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Spec {
    pub cluster_selector: ClusterSelector,
    /// The resource group in which the identities are created. Required, but for ARO HCP, where it defaults to the
    /// cluster's own. Like every name here, it may use `{name}`, `{namespace}`, `{infraID}`, `{resourceGroup}` and
    /// `{subscriptionID}` of the cluster.
    pub identity_resource_group: Option<GroupTemplate>,
    /// The DNS zone's resource group. Required while ingress is on, unless the cluster's `spec.dns` has a zone's ID.
    pub dns_zone_resource_group: Option<GroupTemplate>,
    /// The KMS vault's resource group. Required with KMS, except for Managed HSM. For ARO HCP it defaults to the
    /// cluster's own, and serves only where the input has no `Vault` object.
    pub key_vault_resource_group: Option<GroupTemplate>,
    /// Vaults that the KMS key has moved out of. The KMS identity keeps its role on them, to read the data there.
    pub previous_key_vaults: Vec<PreviousKeyVault>,
    /// For ARO HCP: the cluster's subscription, where no ID in the input gives it.
    #[serde(rename = "subscriptionID")]
    pub subscription_id: Option<SubscriptionId>,
    /// The region of the identities. Default: the cluster's.
    pub location: Option<Location>,
    /// Tags for each identity. A value may use the same variables as a name. An adopted identity keeps its other tags.
    pub tags: BTreeMap<String, String>,
    /// The name in Azure of a component's identity. Default: as HyperShift's CLI names it.
    pub names: ByComponent<IdentityNameTemplate>,
    /// The role that a component gets at each of its scopes, by GUID or name. Default: what HyperShift's CLI grants.
    pub roles: ByComponent<Role>,
    /// The parts of a component's Azure side that someone else makes.
    pub existing: ByComponent<Existing>,
    /// More identities for each cluster, for workloads of your own.
    pub extra_identities: Vec<ExtraIdentity>,
    /// For Azure Service Operator: by subscription ID, the Secret whose credential manages that subscription.
    pub credential_from: BTreeMap<String, Name>,
    /// The namespace of the generated objects. Default: the cluster's.
    pub namespace: Option<Label>,
    /// What becomes of an Azure resource when its object is deleted. Default: `Detach`.
    pub on_delete: OnDelete,
    /// What to do about something of yours that differs from what would be written. Default: `Fail`.
    pub on_conflict: OnConflict,
    /// Fill in the cluster's client IDs from ConfigMaps in the input. Give one of the two keys.
    #[serde(rename = "clientIDsFrom")]
    pub client_ids_from: Option<ClientIdsFrom>,
    /// One cluster's identities as they exist in Azure, by component. `iam --azure DUMP --format config` writes this.
    /// A config with no other key but `clusterSelector` adds to the one that selects the cluster already.
    pub adopted: BTreeMap<String, AdoptedIdentity>,
}

impl super::Spec for Spec {
    const KIND: &'static str = "AzureIAMConfig";
}

impl Spec {
    /// The keys that are set and that describe exactly one cluster.
    pub fn keys_for_one_cluster(&self) -> Vec<&'static str> {
        let reads_one_file = self.client_ids_from.as_ref().is_some_and(|from| from.config_map.is_some());
        let keys = [(reads_one_file, "clientIDsFrom.configMap"), (!self.adopted.is_empty(), "adopted")];
        keys.into_iter().filter_map(|(is_set, key)| is_set.then_some(key)).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum OnDelete {
    #[default]
    Detach,
    Delete,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ClientIdsFrom {
    /// Read the ConfigMaps that Azure Service Operator exports for the generated identities.
    pub exported: bool,
    /// Read `workload-identities.json`, as HyperShift's CLI writes it, from the ConfigMap of this name. For one cluster.
    pub config_map: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Existing {
    /// The identity is looked up by its name, and is neither created nor deleted.
    pub identity: bool,
    /// Its federated credentials are neither created nor deleted.
    pub credentials: bool,
    /// Its role assignments are neither created nor deleted.
    pub grants: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PreviousKeyVault {
    /// Its name, spelt as the cluster's key spelt it.
    pub name: VaultNameTemplate,
    /// Default: `keyVaultResourceGroup`.
    pub resource_group: Option<GroupTemplate>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ExtraIdentity {
    /// Its name in Azure.
    pub name: IdentityNameTemplate,
    /// Who may sign in as it, each as `namespace/name`.
    #[serde(default)]
    pub service_accounts: Vec<ServiceAccount>,
    /// The issuer of their tokens. Default: the cluster's.
    pub issuer: Option<Url>,
    /// The audience of their tokens. Default: `api://AzureADTokenExchange`.
    pub audience: Option<Word>,
    #[serde(default)]
    pub grants: Vec<ExtraAssignment>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtraAssignment {
    /// A role's GUID or name.
    pub role: Role,
    /// The resource ID of a subscription, a resource group or a resource.
    pub scope: ScopeTemplate,
}

text_format!(ServiceAccount, "service-account", "a service account as `namespace/name`", |text| {
    text.split_once('/').is_some_and(|(namespace, name)| is_dns_label(namespace) && is_dns_subdomain(name))
});

/// A setting for some of the components, under their keys in the HostedCluster. An ARO HCP cluster has four more.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct ByComponent<T>(HashMap<String, T>);

impl<T> ByComponent<T> {
    pub fn get(&self, component: ComponentId) -> Option<&T> {
        self.by_key(component.component().key)
    }

    pub fn by_key(&self, key: &str) -> Option<&T> {
        self.0.get(key)
    }
}

impl<T> Default for ByComponent<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: JsonSchema> JsonSchema for ByComponent<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}ByComponent", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let setting = generator.subschema_for::<T>();
        let keys = COMPONENTS.iter().map(|it| it.key).chain(OPERATORS.iter().map(|it| it.config_key));
        let properties: serde_json::Map<_, _> = keys.map(|key| (key.into(), setting.clone().into())).collect();
        json_schema!({"type": "object", "properties": properties, "additionalProperties": false})
    }
}
