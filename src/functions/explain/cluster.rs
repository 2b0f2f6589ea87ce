//! The view of one Intent. The JSON output is these types, so a field keeps its name and meaning.

use serde::Serialize;

use crate::cluster::aro::Plane;
use crate::cluster::aro::rules::REFERENCE;
use crate::cluster::components::{AUDIENCE, Artifact};
use crate::cluster::{Component, ComponentId, Mode};
use crate::intent::aro::Aro;
use crate::intent::release::VersionSource;
use crate::intent::{ComponentIntent, Environment, Intent, Value, azure_side};
use crate::krm::Report;
use crate::wiring::CLOUD_CONFIG;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub name: String,
    pub namespace: String,
    /// `None` for a cluster among files that are taken as they are.
    pub environment: Option<String>,
    pub control_plane_namespace: Option<String>,
    pub authentication: Mode,
    pub release: Release,
    /// `None` if no identity trusts the cluster's tokens, or if the cluster names no issuer that Azure can reach.
    pub issuer: Option<String>,
    /// `None` if no identity trusts the cluster's tokens.
    pub audience: Option<&'static str>,
    pub key_vault: Option<KeyVault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aro: Option<AroCluster>,
    /// Of an ARO HCP cluster: its operators, and the service.
    pub components: Vec<Row>,
    pub extra_identities: Vec<ExtraIdentity>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AroCluster {
    /// Where the service assigns roles itself. `None` if the service picks its name.
    pub managed_resource_group: Option<String>,
    /// As `vault/key/version`, without the version where CAPZ fills that in.
    pub key: String,
}

#[derive(Serialize)]
pub struct Release {
    pub version: Option<String>,
    pub source: Option<VersionSource>,
    /// The release whose wiring the cluster gets.
    pub wiring: String,
}

/// The vault that holds the components' credentials.
#[derive(Serialize)]
pub struct KeyVault {
    pub name: String,
    /// The identity with which the CSI driver reads it. Only a `wire` config can name that.
    #[serde(rename = "readerClientID")]
    pub reader_client_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub role: &'static str,
    pub deployments: Vec<String>,
    /// A self-managed cluster keeps the identity of a component whose capability is disabled.
    pub runs: bool,
    /// Its name in Azure. `None` in a managed cluster, where the service names it.
    pub identity_name: Option<String>,
    /// It has a client ID, and nothing shows that this belongs to the name.
    pub identity_name_assumed: bool,
    /// `None` while Azure has not assigned one, or where the cluster leaves it out.
    #[serde(rename = "clientID")]
    pub client_id: Option<String>,
    pub method: &'static str,
    pub credential: String,
    /// The identity of its operands inside a managed cluster.
    #[serde(rename = "dataPlaneClientID")]
    pub data_plane_client_id: Option<String>,
    /// In a managed cluster, those of the data-plane identity.
    pub subjects: Vec<String>,
    /// In a managed cluster, those that HyperShift's CLI would assign. The service may pick narrower ones.
    pub roles: Vec<AssignedRole>,
}

#[derive(Serialize)]
pub struct ExtraIdentity {
    pub name: String,
    pub credentials: Vec<ClusterCredential>,
    pub roles: Vec<AssignedRole>,
}

#[derive(Serialize)]
pub struct ClusterCredential {
    pub issuer: Option<String>,
    pub subject: String,
    pub audience: String,
}

#[derive(Serialize)]
pub struct AssignedRole {
    pub name: String,
    /// `None` for a role of Managed HSM, which Azure Resource Manager does not know.
    pub id: Option<String>,
    /// Resource IDs; in words where the input does not name the group.
    pub scopes: Vec<String>,
}

impl Explanation {
    /// What the cluster leaves out is left out here too. Only what is wrong in it is reported.
    pub fn of(environment: &Environment<'_>, intent: &Intent, report: &mut Report) -> Option<Self> {
        intent.report_typos(report);
        intent.mode.need(report)?;
        intent.release.version.need(report);
        let mode = intent.wired_mode()?;
        let is_federated = intent.is_federated || intent.is_self_managed();
        let identities = intent.azure_side().identities;
        let mut components = Vec::new();
        for of in &intent.components {
            // Under the MSI override a managed cluster's operator is given no identity.
            let is_passed_over =
                mode == Mode::Msi && of.component.id == ComponentId::ControlPlaneOperator && !intent.is_self_managed();
            if of.has_identity.need(report) == Some(&true) && !is_passed_over {
                let identity = identities.iter().find(|it| it.label == of.component.key);
                components.push(Row::of(intent, of, identity, mode, report));
            }
        }
        components.extend(identities.iter().filter_map(|identity| Row::of_operator(identity, report)));
        let extra = identities.into_iter().filter(|it| it.holder == azure_side::Holder::Workload);
        Some(Self {
            name: intent.id.name.clone(),
            namespace: intent.id.namespace.clone(),
            environment: Some(environment.name.clone()).filter(|name| !name.is_empty()),
            control_plane_namespace: text(&intent.control_plane_namespace),
            authentication: mode,
            release: Release::of(intent),
            issuer: text(&intent.issuer).filter(|_| is_federated),
            audience: is_federated.then_some(AUDIENCE),
            key_vault: KeyVault::of(intent).filter(|_| mode != Mode::Msi),
            aro: intent.aro.as_deref().map(AroCluster::of),
            components,
            extra_identities: extra.map(ExtraIdentity::of).collect(),
        })
    }
}

impl Release {
    fn of(intent: &Intent) -> Self {
        let (version, wired) = (intent.release.known_version(), intent.wired_release());
        let wiring = version
            .filter(|version| intent.aro.is_some() || wired.versions.contains(version))
            .unwrap_or(wired.version());
        Self {
            version: version.map(|version| version.to_string()),
            source: intent.release.source,
            wiring: if intent.mode.written() == Some(&Mode::Certificate) { "4.18".into() } else { wiring.to_string() },
        }
    }
}

impl AroCluster {
    fn of(aro: &Aro) -> Self {
        let parts: Vec<_> =
            [&aro.key.vault_name, &aro.key.name, &aro.key.version].into_iter().filter_map(text).collect();
        Self { managed_resource_group: aro.managed_group.as_ref().and_then(text), key: parts.join("/") }
    }
}

impl KeyVault {
    fn of(intent: &Intent) -> Option<Self> {
        let reader = intent.configs.wire_or_default().spec.key_vault_user_client_id.as_deref();
        Some(Self { name: text(&intent.credentials_vault.as_ref()?.name)?, reader_client_id: reader.map(String::from) })
    }
}

impl Row {
    fn of_operator(identity: &azure_side::IntendedIdentity, report: &mut Report) -> Option<Self> {
        let azure_side::Holder::Operator(operator) = identity.holder else { return None };
        let (method, credential) = match operator.plane {
            Plane::Control | Plane::Service => ("managed identity", "attached to the cluster"),
            Plane::Data => ("federated token", "made by the service"),
        };
        report.extend(identity.name.fault().filter(|fault| fault.rule == &REFERENCE).cloned());
        Some(Self {
            role: operator.label,
            deployments: Vec::new(),
            runs: true,
            identity_name: text(&identity.name),
            identity_name_assumed: false,
            client_id: identity.client_id.as_ref().and_then(text),
            method,
            credential: credential.into(),
            data_plane_client_id: None,
            subjects: Vec::new(),
            roles: by_role(identity.assignments.clone()),
        })
    }

    fn of(
        intent: &Intent,
        of: &ComponentIntent,
        identity: Option<&azure_side::IntendedIdentity>,
        mode: Mode,
        report: &mut Report,
    ) -> Self {
        let component = of.component;
        let mut if_given =
            |value: &Value<_>| if value.is_missing() { None } else { value.need(report).and(text(value)) };
        let client_id = if_given(&of.client_id);
        let data_plane_client_id = of.data_plane_client_id.as_ref().and_then(if_given);
        let (method, credential) = match mode {
            Mode::Managed => ("managed identity", in_vault(intent, of, report)),
            Mode::Certificate => ("certificate", in_vault(intent, of, report)),
            Mode::Workload => ("federated token", minted(component)),
            Mode::Msi => ("node's identity", "the node's metadata service".into()),
        };
        let workloads = intent.configs.wire_or_default().spec.workloads.iter().filter(|it| it.role == component.id);
        let others = workloads.map(|workload| workload.name.to_string()).filter(|name| name != component.deployment);
        let has_subjects = intent.is_self_managed() || data_plane_client_id.is_some();
        let subjects = component.azure.subjects.iter().filter(|_| has_subjects);
        let assignments = identity.map_or_else(|| intent.assignments(of), |it| it.assignments.clone());
        Self {
            role: component.key,
            deployments: [component.deployment.to_owned()].into_iter().chain(others).collect(),
            runs: of.runs.need(report) == Some(&true),
            identity_name: text(&intent.identity_name(component)).filter(|_| intent.is_self_managed()),
            identity_name_assumed: identity.is_some_and(|it| intent.is_name_assumed(it)),
            client_id,
            method,
            credential,
            data_plane_client_id,
            subjects: subjects.map(|subject| subject.claim()).collect(),
            roles: managed_hsm_role(intent, component).map_or_else(|| by_role(assignments), |role| vec![role]),
        }
    }
}

impl ExtraIdentity {
    fn of(identity: azure_side::IntendedIdentity) -> Self {
        let credentials = identity.credentials.into_iter().map(|credential| ClusterCredential {
            issuer: text(&credential.issuer),
            subject: credential.subject,
            audience: credential.audience,
        });
        Self { name: identity.label, credentials: credentials.collect(), roles: by_role(identity.assignments) }
    }
}

fn text(value: &Value<impl ToString>) -> Option<String> {
    value.written().map(ToString::to_string)
}

fn by_role(assignments: Vec<azure_side::IntendedAssignment>) -> Vec<AssignedRole> {
    let scope = |assignment: &azure_side::IntendedAssignment| {
        text(&assignment.scope).unwrap_or_else(|| {
            assignment.purpose.map_or("a scope that the input does not tell", |purpose| purpose.described()).into()
        })
    };
    let of_one_role = |assignments: &[azure_side::IntendedAssignment]| {
        let role = &assignments[0].role;
        let name = role.name().unwrap_or(role.guid()).into();
        AssignedRole { name, id: Some(role.guid().into()), scopes: assignments.iter().map(scope).collect() }
    };
    assignments.chunk_by(|a, b| a.role == b.role).map(of_one_role).collect()
}

/// Managed HSM keeps its role assignments itself.
fn managed_hsm_role(intent: &Intent, component: &Component) -> Option<AssignedRole> {
    let kms = intent.encryption.azure_kms().filter(|_| component.id == ComponentId::Kms)?;
    if kms.is_managed_hsm.written() != Some(&true) {
        return None;
    }
    let scope = text(&kms.active.name).map_or("the key".into(), |key| format!("/keys/{key}"));
    Some(AssignedRole { name: "Managed HSM Crypto User".into(), id: None, scopes: vec![scope] })
}

fn in_vault(intent: &Intent, of: &ComponentIntent, report: &mut Report) -> String {
    let secret = of.vault_credential.as_ref().and_then(|credential| credential.name.need(report));
    let vault = intent.credentials_vault.as_ref().and_then(|vault| vault.name.need(report));
    match secret.zip(vault) {
        Some((secret, vault)) => {
            format!("secret {secret} of vault {vault}, via SecretProviderClass {}", of.component.class)
        }
        None => format!("via SecretProviderClass {}", of.component.class),
    }
}

fn minted(component: &Component) -> String {
    let place = if component.pod.is_some() { component.deployment } else { "the operands" };
    let secret = component.objects.iter().find_map(|artifact| match *artifact {
        Artifact::StorageConfig { secret, .. }
        | Artifact::Credentials(secret)
        | Artifact::FederatedCredentials(secret) => Some(secret),
        Artifact::CloudProviderConfig => Some(CLOUD_CONFIG),
        _ => None,
    });
    match secret {
        Some(secret) => format!("minted in {place}; ID in Secret {secret}"),
        None => format!("minted in {place}"),
    }
}
