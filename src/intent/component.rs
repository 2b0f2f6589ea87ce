//! What one component is in one cluster. Each fact here is decided nowhere else.

use super::client_ids::ClientIds;
use super::{Intent, Value};
use crate::azure::ClientId;
use crate::azure::key_vault::SecretName;
use crate::cluster::{COMPONENTS, Cluster, Component, ComponentId, Mode, required};
use crate::krm::Parsed;

#[derive(Clone, Debug)]
pub struct ComponentIntent {
    pub component: &'static Component,
    /// Its capability is on or, for the KMS provider, the cluster uses Azure KMS.
    pub runs: Value<bool>,
    /// Azure holds an identity for it. A self-managed cluster keeps that of a component that does not run, since the
    /// CRD requires its client ID.
    pub has_identity: Value<bool>,
    /// The cluster or `clientIDsFrom` names an identity for it.
    pub is_named: bool,
    /// With managed identities this is optional, and nothing signs in with it.
    pub client_id: Value<ClientId>,
    /// Where `client_id` comes from.
    pub client_id_origin: ClientIdOrigin,
    /// `None` with workload identities.
    pub vault_credential: Option<Box<VaultCredential>>,
    /// The identity of its operands inside a managed cluster.
    pub data_plane_client_id: Option<Value<ClientId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientIdOrigin {
    /// The user wrote it into the HostedCluster.
    Cluster,
    /// `clientIDsFrom` supplies it.
    Source,
    Nowhere,
}

/// A credential that is kept in the cluster's vault.
#[derive(Clone, Debug)]
pub struct VaultCredential {
    pub name: Value<SecretName>,
    /// `None` in the first form of the certificate API.
    pub encoding: Value<Option<&'static str>>,
}

impl ComponentIntent {
    /// Whether it runs, and does so with an identity.
    pub fn signs_in(&self) -> bool {
        self.runs.written() == Some(&true) && self.has_identity.written() == Some(&true)
    }

    /// Whether it is known not to sign in. With an invalid field, neither that nor the opposite is known.
    pub fn is_off(&self) -> bool {
        self.runs.known() == Some(&false) || self.has_identity.known() == Some(&false)
    }
}

pub(super) fn derive_all(cluster: &Cluster<'_>, intent: &Intent, client_ids: &ClientIds<'_>) -> Vec<ComponentIntent> {
    // With an invalid mode, whatever needs a component reports that first.
    let mode = intent.mode.written().copied().unwrap_or(Mode::Workload);
    let reader = Reader { cluster, intent, client_ids, mode };
    COMPONENTS.iter().map(|component| reader.component(component)).collect()
}

struct Reader<'r> {
    cluster: &'r Cluster<'r>,
    intent: &'r Intent,
    client_ids: &'r ClientIds<'r>,
    mode: Mode,
}

impl Reader<'_> {
    fn component(&self, component: &'static Component) -> ComponentIntent {
        let runs = self.runs(component);
        let (client_id, client_id_origin) = self.client_id(component);
        let is_managed = self.mode != Mode::Workload;
        let data_plane_field = self.cluster.data_plane_id(component).filter(|_| is_managed);
        ComponentIntent {
            component,
            has_identity: self.has_identity(component, &runs),
            runs,
            is_named: client_id_origin == ClientIdOrigin::Source || self.client_ids.is_named(component),
            client_id,
            client_id_origin,
            vault_credential: is_managed.then(|| self.vault_credential(component).into()),
            data_plane_client_id: data_plane_field.map(|field| Value::read(&field, required(&field))),
        }
    }

    fn runs(&self, component: &Component) -> Value<bool> {
        if component.id == ComponentId::Kms {
            return self.intent.encryption.kms.map(Option::is_some);
        }
        let always_runs = component.id == ComponentId::Ingress && !self.intent.wired_release().can_disable_ingress;
        Value::new(self.intent.location.clone(), if always_runs { Ok(true) } else { self.cluster.runs(component) })
    }

    fn has_identity(&self, component: &Component, runs: &Value<bool>) -> Value<bool> {
        if self.mode != Mode::Workload || component.id == ComponentId::Kms {
            return runs.clone();
        }
        // Outside ARO HCP the control-plane operator needs an identity only for Private Link.
        if component.optional_in == Some(Mode::Workload) && !self.client_ids.is_named(component) {
            return self.intent.network.is_private.clone();
        }
        Value::new(self.intent.location.clone(), Ok(true))
    }

    fn client_id(&self, component: &Component) -> (Value<ClientId>, ClientIdOrigin) {
        if let Some(supplied) = self.client_ids.supplied(component) {
            return (supplied, ClientIdOrigin::Source);
        }
        let field = self.cluster.identity(self.mode, component).get("clientID");
        if self.client_ids.is_left_from_earlier_run(component) {
            let missing = self.cluster.missing_identity(self.mode, component);
            return (Value::read(&field, Err(missing.into())), ClientIdOrigin::Nowhere);
        }
        let origin = if field.is_blank() { ClientIdOrigin::Nowhere } else { ClientIdOrigin::Cluster };
        (Value::read(&field, self.if_present(component, || required(&field))), origin)
    }

    fn vault_credential(&self, component: &Component) -> VaultCredential {
        let identity = self.cluster.identity(self.mode, component);
        let name =
            identity.get(if self.mode == Mode::Certificate { "certificateName" } else { "credentialsSecretName" });
        VaultCredential {
            name: Value::read(&name, self.if_present(component, || required(&name))),
            encoding: Value::read(
                &identity.get("objectEncoding"),
                self.if_present(component, || self.cluster.encoding(&identity)),
            ),
        }
    }

    /// An identity that is missing as a whole is one fault, and not one for each of its keys.
    fn if_present<T>(&self, component: &Component, read: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
        self.cluster.present_identity(self.mode, component)?;
        read()
    }
}
