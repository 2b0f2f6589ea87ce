//! Where each of the three API shapes keeps its identities.

use serde::Serialize;

use super::read::{maybe_one_of, one_of};
use super::rules::{KMS_MODE, MISSING_FIELD};
use super::schema::AUTHENTICATION_TYPES;
use super::{Cluster, Component, ComponentId};
use crate::azure::key_vault::ENCODINGS;
use crate::krm::{Field, Finding, Parsed};

/// How the components of a cluster sign in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Mode {
    /// ARO HCP: each has a managed identity's credentials, from Key Vault.
    #[serde(rename = "ManagedIdentities")]
    Managed,
    /// Self-managed: each exchanges a service account token.
    #[serde(rename = "WorkloadIdentities")]
    Workload,
    /// HyperShift 4.18: each has a service principal's certificate, from Key Vault.
    #[serde(rename = "Certificates")]
    Certificate,
    /// Each asks the node for a managed identity's token. No cluster says this; a config does.
    #[serde(rename = "MSI")]
    Msi,
}

impl Mode {
    pub fn described(self) -> &'static str {
        match self {
            Self::Managed => "managed identities",
            Self::Workload => "workload identities",
            Self::Certificate => "certificates",
            Self::Msi => "the MSI override",
        }
    }
}

impl<'t> Cluster<'t> {
    fn authentication(&self) -> Field<'t> {
        self.azure.get("azureAuthenticationConfig")
    }

    /// Whether the cluster is written for a release before `azureAuthenticationConfig`.
    pub fn has_earlier_shape(&self) -> bool {
        !self.authentication().exists()
            && ["managedIdentities", "credentials"].iter().any(|key| self.azure.get(key).exists())
    }

    fn managed_identities(&self) -> Field<'t> {
        if self.has_earlier_shape() { self.azure.clone() } else { self.authentication() }.get("managedIdentities")
    }

    /// The field that settles the mode.
    pub fn mode_field(&self) -> Field<'t> {
        if self.has_earlier_shape() {
            self.managed_identities()
        } else {
            self.authentication().get("azureAuthenticationConfigType")
        }
    }

    pub fn mode(&self) -> Parsed<Mode> {
        let (field, managed) = (self.mode_field(), self.managed_identities());
        if self.has_earlier_shape() && managed.exists() {
            let mut identities = managed.get("controlPlane").entries();
            let has_credentials = identities.any(|(_, identity)| !identity.get("credentialsSecretName").is_blank());
            return Ok(if has_credentials { Mode::Managed } else { Mode::Certificate });
        }
        match (field.exists(), managed.exists(), self.authentication().get("workloadIdentities").exists()) {
            (false, true, false) => Ok(Mode::Managed),
            (false, false, true) => Ok(Mode::Workload),
            _ if !self.authentication().exists() => self.authentication().fail(
                &MISSING_FIELD,
                "the cluster names no identities",
                "add `azureAuthenticationConfig`, with `managedIdentities` or `workloadIdentities`",
            ),
            _ => Ok(if one_of(&field, AUTHENTICATION_TYPES)? == "ManagedIdentities" {
                Mode::Managed
            } else {
                Mode::Workload
            }),
        }
    }

    /// The mode, taking a cluster that names no identities yet for a self-managed one.
    pub fn mode_or_workload(&self) -> Parsed<Mode> {
        let names_none = !self.has_earlier_shape() && self.authentication().entries().all(|(_, value)| !value.exists());
        if names_none { Ok(Mode::Workload) } else { self.mode() }
    }

    /// The block that describes the identity of `component`. `mode` is the cluster's own.
    pub fn identity(&self, mode: Mode, component: &Component) -> Field<'t> {
        match (component.id, mode) {
            (ComponentId::Kms, Mode::Workload) => self.spec.at("secretEncryption.kms.azure.workloadIdentity"),
            (ComponentId::Kms, _) => self.spec.at("secretEncryption.kms.azure.kms"),
            (_, Mode::Workload) => self.authentication().get("workloadIdentities").get(component.key),
            _ => self.managed_identities().get("controlPlane").get(component.key),
        }
    }

    /// Like [`Self::identity`], for an identity that has to be there.
    pub fn present_identity(&self, mode: Mode, component: &Component) -> Parsed<Field<'t>> {
        let field = self.identity(mode, component);
        let of_other_mode =
            self.identity(if mode == Mode::Workload { Mode::Managed } else { Mode::Workload }, component);
        if field.exists() {
            Ok(field)
        } else if component.id == ComponentId::Kms && of_other_mode.exists() {
            let wrong = of_other_mode.name();
            let right = field.name();
            let mode = mode.described();
            let problem = format!("the cluster uses {mode}, so the KMS provider cannot sign in with `{wrong}`");
            let fix = format!("use `{right}` instead");
            of_other_mode.fail(&KMS_MODE, problem, fix)
        } else {
            Err(self.missing_identity(mode, component).into())
        }
    }

    pub fn missing_identity(&self, mode: Mode, component: &Component) -> Finding {
        let field = self.identity(mode, component);
        let problem =
            format!("{} cannot sign in to Azure without the identity `{}`", component.deployment, field.name());
        let fix = match component.capability {
            Some(capability) => format!("add it, or disable the capability {capability}"),
            None => "add it".into(),
        };
        field.finding(&MISSING_FIELD, problem, fix)
    }

    /// Today's CRD requires the encoding, the earlier one defaults it, and the first had none.
    pub fn encoding(&self, identity: &Field<'_>) -> Parsed<Option<&'static str>> {
        let field = identity.get("objectEncoding");
        if !self.has_earlier_shape() {
            return one_of(&field, ENCODINGS).map(Some);
        }
        let default = (!self.azure.get("credentials").exists()).then_some("utf-8");
        Ok(maybe_one_of(&field, ENCODINGS)?.or(default))
    }

    /// Whether any identity trusts the cluster's tokens. Those of a managed cluster's data plane do.
    pub fn is_federated(&self) -> bool {
        let has_data_plane = !self.has_earlier_shape() || self.managed_identities().get("dataPlane").exists();
        self.mode().is_ok() && has_data_plane
    }

    pub fn vault_field(&self) -> Field<'t> {
        self.managed_identities().at("controlPlane.managedIdentitiesKeyVault")
    }

    /// The client ID with which the operands of `component` sign in from inside a managed cluster.
    pub fn data_plane_id(&self, component: &Component) -> Option<Field<'t>> {
        Some(self.managed_identities().get("dataPlane").get(component.guest.as_ref()?.data_plane_key?))
    }
}
