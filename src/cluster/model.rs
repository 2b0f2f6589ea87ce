//! A typed view of one HostedCluster. A field is parsed when it is asked for, so a partial cluster works for
//! as long as nothing needs what it lacks.

use std::net::Ipv4Addr;

use super::Component;
use super::read::{maybe_one_of, one_of, optional, required, resource_id, string};
use super::rules::{INVALID_FIELD, ISSUER, MISSING_FIELD, NAMESPACE};
use super::schema::{CAPABILITIES, TOPOLOGIES};
use crate::azure::cloud_config::Probe;
use crate::azure::{Cloud, Location, ResourceGroup, ResourceId, SubscriptionId, TenantId};
use crate::krm::format::{Format, Label, Name, Url, Word};
use crate::krm::names::closest;
use crate::krm::{Field, Key, Kind, Object, Parsed};
use crate::yaml::Type;

pub const NODE_POOL: Kind = Kind::new("hypershift.openshift.io/v1beta1", "NodePool");
pub const HOSTED_CLUSTER: Kind = Kind::new("hypershift.openshift.io/v1beta1", "HostedCluster");

const PROBE_MODE: &str = "hypershift.openshift.io/azure-load-balancer-health-probe-mode";
const PROBE_PATH: &str = "hypershift.openshift.io/shared-load-balancer-health-probe-path";
const PROBE_PORT: &str = "hypershift.openshift.io/shared-load-balancer-health-probe-port";

/// Where HyperShift runs the control plane of the cluster `namespace/name`.
pub fn default_namespace(namespace: &str, name: &str) -> String {
    format!("{namespace}-{}", name.replace('.', "-"))
}

#[derive(Clone)]
pub struct Cluster<'t> {
    pub object: &'t Object<'t>,
    pub spec: Field<'t>,
    pub azure: Field<'t>,
}

impl<'t> Cluster<'t> {
    /// `None` for a cluster of another platform.
    pub fn on_azure(object: &'t Object<'t>) -> Option<Self> {
        let cluster = Self::any(object);
        let platform = cluster.spec.at("platform.type");
        let names_azure = cluster.azure.exists() || cluster.spec.at("secretEncryption.kms.azure").exists();
        let is_azure = platform.known().map_or(names_azure, |name| name.eq_ignore_ascii_case("Azure"));
        is_azure.then_some(cluster)
    }

    pub fn any(object: &'t Object<'t>) -> Self {
        let spec = object.at("spec");
        Self { object, azure: spec.at("platform.azure"), spec }
    }

    pub fn key(&self) -> &'t Key {
        self.object.key()
    }

    /// Whether it has the fields of a cluster that is meant to be applied, and is no patch or excerpt.
    pub fn looks_whole(&self) -> bool {
        let others = ["release", "pullSecret", "services", "etcd", "networking"];
        let is_patch = self.key().name.is_empty() || self.object.at("$patch").exists();
        let written = others.into_iter().filter(|key| self.spec.get(key).exists()).count();
        !is_patch && self.spec.at("platform.type").exists() && written >= 2
    }

    pub fn name(&self) -> Parsed<Name> {
        required(&self.object.at("metadata.name"))
    }

    pub fn control_plane_namespace(&self) -> Parsed<Label> {
        let (name, field) = (self.name()?, self.object.at("metadata.namespace"));
        if field.is_blank() {
            let problem = "the control plane's namespace is derived from the cluster's, which is missing";
            let fix = "set it, or set `controlPlaneNamespace` in the config";
            return field.fail(&MISSING_FIELD, problem, fix);
        }
        let namespace = default_namespace(&required::<Label>(&field)?, &name);
        Label::parse(&namespace).ok_or_else(|| {
            let length = namespace.len();
            let problem = format!(
                "the control plane's namespace `{namespace}` has {length} characters, and Kubernetes allows 63"
            );
            let fix = "shorten the cluster's name or namespace";
            self.object.at("metadata.name").finding(&NAMESPACE, problem, fix).into()
        })
    }

    pub fn infra_id(&self) -> Parsed<Name> {
        let field = self.spec.get("infraID");
        if field.is_blank() {
            let problem = "`infraID` is missing, and the random one that HyperShift would pick cannot be known here";
            let fix = "set it";
            return field.fail(&MISSING_FIELD, problem, fix);
        }
        required(&field)
    }

    /// The issuer, if Azure can reach it.
    pub fn issuer(&self) -> Parsed<&'t str> {
        let field = self.spec.get("issuerURL");
        let (url, host) =
            (field.text(), field.text().split(['/', ':']).nth(3).unwrap_or_default().to_ascii_lowercase());
        let host = host.trim_end_matches('.');
        let is_local = [".svc", ".local", ".localhost", "kubernetes.default"].iter().any(|end| host.ends_with(end));
        let is_private = |address: Ipv4Addr| address.is_loopback() || address.is_private() || address.is_link_local();
        let problem = match () {
            _ if field.is_placeholder() && Word::parse(url).is_some() => return Ok(url),
            _ if field.is_blank() => {
                "is missing, so it defaults to https://kubernetes.default.svc, which Azure cannot reach"
            }
            _ if Url::parse(url).is_none() => "is not an https URL, and Azure takes no other issuer",
            _ if is_local || !host.contains('.') || host.parse().is_ok_and(is_private) => {
                "is local, so Azure cannot fetch its keys"
            }
            _ => return Ok(url),
        };
        field.fail(
            &ISSUER,
            format!("`issuerURL` {problem}"),
            "it is immutable, so set the public URL before the cluster is created",
        )
    }

    pub fn cloud(&self) -> Parsed<&'static Cloud> {
        Ok(maybe_one_of(&self.azure.get("cloud"), &Cloud::NAMES)?.and_then(Cloud::named).unwrap_or_default())
    }

    pub fn location(&self) -> Parsed<Location> {
        required(&self.azure.get("location"))
    }

    pub fn resource_group(&self) -> Parsed<ResourceGroup> {
        let given = optional(&self.azure.get("resourceGroup"))?;
        Ok(given.or_else(|| ResourceGroup::parse("default")).unwrap_or_default())
    }

    pub fn subscription(&self) -> Parsed<SubscriptionId> {
        required(&self.azure.get("subscriptionID"))
    }

    pub fn tenant(&self) -> Parsed<TenantId> {
        required(&self.azure.get("tenantID"))
    }

    pub fn vnet(&self) -> Parsed<ResourceId> {
        resource_id(&self.azure.get("vnetID"), ResourceId::VNET)
    }

    pub fn subnet(&self) -> Parsed<ResourceId> {
        resource_id(&self.azure.get("subnetID"), ResourceId::SUBNET)
    }

    pub fn security_group(&self) -> Parsed<ResourceId> {
        resource_id(&self.azure.get("securityGroupID"), ResourceId::SECURITY_GROUP)
    }

    /// The zone that `spec.dns` names under `key`. Either key may hold either type of zone.
    pub fn dns_zone(&self, key: &'static str) -> Parsed<ResourceId> {
        let field = self.spec.get("dns").get(key);
        resource_id(&field, ResourceId::PRIVATE_DNS_ZONE).or_else(|_| resource_id(&field, ResourceId::DNS_ZONE))
    }

    pub fn registry_identity_field(&self) -> Field<'t> {
        self.azure.at("containerRegistry.credentials.managedIdentity.resourceID")
    }

    /// The resource ID of the identity with which nodes pull images.
    pub fn registry_identity(&self) -> Parsed<&'t str> {
        let field = self.registry_identity_field();
        if field.exists() && !(field.is_placeholder() && Word::parse(field.text()).is_some()) {
            resource_id(&field, ResourceId::IDENTITY)?;
        }
        Ok(field.text())
    }

    pub fn is_private(&self) -> Parsed<bool> {
        let topology = maybe_one_of(&self.azure.get("topology"), TOPOLOGIES)?;
        Ok(topology.is_some_and(|topology| topology != "Public") || self.azure.get("private").exists())
    }

    /// Whether the component's capability is on.
    pub fn runs(&self, component: &Component) -> Parsed<bool> {
        let Some(capability) = component.capability else { return Ok(true) };
        let field = self.spec.at("capabilities.disabled");
        if field.exists() && field.kind() != Type::Sequence {
            return Err(field.type_mismatch(&INVALID_FIELD, Type::Sequence).into());
        }
        // HyperShift gains capabilities, so only a near miss of this one is a fault.
        let is_meant = |entry: &Field<'_>| entry.is_placeholder() || closest(entry.text(), [capability]).is_some();
        field.items().find(is_meant).map_or(Ok(true), |entry| one_of(&entry, CAPABILITIES).map(|_| false))
    }

    pub fn probe(&self) -> Parsed<Probe> {
        let annotations = self.object.at("metadata.annotations");
        let [mode, path, port] = [PROBE_MODE, PROBE_PATH, PROBE_PORT].map(|name| annotations.get(name));
        let mode = if mode.exists() { one_of(&mode, &["shared", "servicenodeport"])? } else { "shared" };
        let mut probe = Probe { mode, ..Probe::default() };
        if mode == "shared" && path.exists() {
            probe.path = string(&path, "a path")?.into();
        }
        if mode == "shared" && port.exists() {
            let Ok(number @ 1..) = string(&port, "a port")?.parse() else {
                let fix = "give a number from 1 to 65535, in quotes";
                return port.fail(&INVALID_FIELD, "HyperShift refuses this probe port", fix);
            };
            probe.port = Some(number);
        }
        Ok(probe)
    }
}
