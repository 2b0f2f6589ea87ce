//! Everything that one cluster needs, derived once, as owned data with source locations.
//!
//! Every command renders an [`Intent`] or compares something with it, so no two can disagree. An Intent holds no
//! secret, knows no function and no output format, and does not know which Deployments are in the input.

mod adopted;
pub mod aro;
pub mod azure_side;
pub mod client_ids;
mod component;
pub mod encryption;
mod environment;
pub mod frozen;
pub mod key_review;
pub mod key_safety;
pub mod key_secret;
pub mod pairing;
mod principal;
pub mod release;
mod resolve;
pub mod retired;
pub mod scopes;
mod templates;
mod value;

pub use component::{ClientIdOrigin, ComponentIntent};
pub use environment::{BuildInputs, Deployed, Deployer, Environment};
pub use resolve::resolve;
pub use value::Value;

use std::collections::HashSet;
use std::fmt;

use crate::azure::cloud_config::Probe;
use crate::azure::{self, ClientId, Cloud, ResourceGroup, ResourceId, SubscriptionId, TenantId};
use crate::cluster::rules::{INVALID_FIELD, MISSPELT_FIELD, PLACEHOLDER, UNSUPPORTED_CLOUD};
use crate::cluster::schema::Fault;
use crate::cluster::{ComponentId, Mode};
use crate::config::wire::Authentication;
use crate::config::{self, ClusterConfigs, Config};
use crate::krm::format::{Label, Name, Word};
use crate::krm::{ItemId, Location, Parsed, Report, placeholder};
use client_ids::ClientIdSource;
use encryption::Encryption;
use release::ClusterRelease;

#[derive(Clone, Debug)]
pub struct Intent {
    pub id: ClusterId,
    /// The cluster, or what holds it, in the package that it was resolved from.
    pub item: ItemId,
    pub location: Location,
    /// The HostedCluster is only read, and never applied.
    pub is_local_config: bool,
    /// It is no patch or excerpt, as far as its own fields tell.
    pub looks_whole: bool,
    /// It is written for a release before `azureAuthenticationConfig`.
    pub has_earlier_shape: bool,
    /// The block `spec.platform.azure`.
    pub platform: Location,
    /// Where it is marked as about to be removed on purpose.
    pub decommission: Option<Location>,
    pub configs: ClusterConfigs,
    /// `None` for a HostedCluster.
    pub aro: Option<Box<aro::Aro>>,

    pub name: Value<Name>,
    pub namespace: Value<Label>,
    pub infra_id: Value<Name>,
    pub control_plane_namespace: Value<Label>,
    pub release: ClusterRelease,

    /// How the cluster signs in. One that names no identities yet counts as self-managed.
    pub mode: Value<Mode>,
    /// The same without that assumption.
    pub declared_mode: Value<Mode>,
    /// Whether any identity trusts the cluster's tokens. Those of a managed cluster's data plane do.
    pub is_federated: bool,
    /// The issuer's URL, if Azure can reach it.
    pub issuer: Value<String>,
    /// The Secret with the key that signs the cluster's tokens.
    pub signing_key: Value<Name>,

    pub account: Account,
    pub network: Network,
    pub encryption: Encryption,
    /// One for each row of the component table, in its order.
    pub components: Vec<ComponentIntent>,
    /// The vault that holds the components' credentials. `None` with workload identities.
    pub credentials_vault: Option<CredentialsVault>,
    /// The Secret of the service principal, which only the first form of the certificate API has.
    pub service_principal: Option<Value<Name>>,
    /// Where `clientIDsFrom` has the client IDs from. Those of the components are already taken from there.
    pub client_id_source: Option<Value<ClientIdSource>>,

    pub services: Value<Vec<Service>>,
    /// Where the HostedCluster breaks its CRD.
    pub violations: Vec<Violation>,
    /// Each `${VAR}` in a field that generated objects repeat.
    variables: Vec<(String, Location)>,
}

/// What tells a cluster from the others of its environment, and finds it again in another revision.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClusterId {
    pub namespace: String,
    pub name: String,
    pub infra_id: Option<String>,
}

impl ClusterId {
    /// A base, its patches and the overlays that keep its name and `infraID` all describe one cluster.
    pub fn may_be(&self, other: &Self) -> bool {
        let have_one_infra_id = self.infra_id.as_ref().zip(other.infra_id.as_ref()).is_none_or(|(a, b)| a == b);
        let have_one_namespace =
            self.namespace == other.namespace || self.namespace.is_empty() || other.namespace.is_empty();
        self.name == other.name && have_one_namespace && have_one_infra_id
    }
}

impl fmt::Display for ClusterId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.namespace.is_empty() { f.write_str(&self.name) } else { write!(f, "{}/{}", self.namespace, self.name) }
    }
}

/// Where in Azure the cluster lives.
#[derive(Clone, Debug)]
pub struct Account {
    pub cloud: Value<&'static Cloud>,
    pub tenant: Value<TenantId>,
    pub subscription: Value<SubscriptionId>,
    pub resource_group: Value<ResourceGroup>,
    pub location: Value<azure::Location>,
}

impl Account {
    /// CAPZ's name for the cloud, which managed identities need.
    pub fn capz_cloud(&self) -> Parsed<&'static str> {
        let cloud = self.cloud.parsed()?;
        cloud.capz_type.ok_or_else(|| {
            let problem = format!(
                "HyperShift cannot give CAPZ a managed identity in {}, so no node would be created",
                cloud.name
            );
            let fix = "use the public, US Government or China cloud, or workload identities";
            self.cloud.location().finding(&UNSUPPORTED_CLOUD, problem, fix).into()
        })
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    pub vnet: Value<ResourceId>,
    pub subnet: Value<ResourceId>,
    pub security_group: Value<ResourceId>,
    /// `None` where `spec.dns` names no such zone.
    pub public_zone: Option<Value<ResourceId>>,
    pub private_zone: Option<Value<ResourceId>>,
    pub is_private: Value<bool>,
    /// The load balancer's health probe, as the cluster's annotations ask for it.
    pub probe: Value<Probe>,
    /// The resource ID of the identity with which nodes pull images.
    pub registry_identity: Option<Value<String>>,
}

#[derive(Clone, Debug)]
pub struct CredentialsVault {
    pub name: Value<Word>,
    pub tenant: Value<TenantId>,
}

/// How one of the control plane's endpoints is published.
#[derive(Clone, Debug)]
pub struct Service {
    pub name: String,
    pub strategy: String,
    /// Of the strategy.
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub fault: Fault,
    pub location: Location,
    pub problem: String,
    pub fix: String,
}

impl Intent {
    pub fn component(&self, id: ComponentId) -> &ComponentIntent {
        &self.components[id as usize]
    }

    /// The client ID of each component and of each data plane identity, by its key in the HostedCluster.
    pub fn client_ids(&self) -> impl Iterator<Item = (&'static str, &Value<ClientId>)> {
        let control_plane = self.components.iter().map(|it| (it.component.key, &it.client_id));
        let data_plane = (self.components.iter())
            .filter_map(|it| Some((it.component.guest.as_ref()?.data_plane_key?, it.data_plane_client_id.as_ref()?)));
        control_plane.chain(data_plane)
    }

    pub fn is_self_managed(&self) -> bool {
        self.mode.written() == Some(&Mode::Workload)
    }

    /// The mode in which the control plane is wired: the cluster's own, unless its config overrides that.
    pub fn wired_mode(&self) -> Option<Mode> {
        let own = *self.mode.written()?;
        Some(if self.configs.wire_or_default().spec.authentication == Authentication::Msi { Mode::Msi } else { own })
    }

    /// The place of `key` in one of the cluster's configs, or else the cluster.
    fn location_in<T: config::Spec>(&self, config: &Config<T>, key: &str) -> Location {
        config.location(key).unwrap_or_else(|| self.location.clone())
    }

    /// Reports what would otherwise be taken for an absent field, and so be passed over or given its default.
    pub fn report_typos(&self, report: &mut Report) {
        for Violation { fault, location, problem, fix } in &self.violations {
            let rule = match fault {
                Fault::Misspelt => &MISSPELT_FIELD,
                Fault::Structure if !location.field().starts_with("spec.services") => &INVALID_FIELD,
                _ => continue,
            };
            report.add(location.finding(rule, problem, fix));
        }
    }

    /// Reports each field that put a `${VAR}` into `texts`, which are about to be `sealed` in some way.
    pub fn report_sealed<'x>(&self, texts: impl IntoIterator<Item = &'x str>, sealed: &str, report: &mut Report) {
        if self.variables.is_empty() {
            return;
        }
        let in_texts: HashSet<_> = texts.into_iter().flat_map(placeholder::variables).collect();
        for (variable, location) in self.variables.iter().filter(|(variable, _)| in_texts.contains(variable.as_str())) {
            let problem = format!("`{variable}` would be {sealed}, where nothing replaces it");
            let fix = "write the value out, or substitute it before the function runs";
            report.add(location.finding(&PLACEHOLDER, problem, fix));
        }
    }
}
