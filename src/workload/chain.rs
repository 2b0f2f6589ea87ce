//! One pod's links, followed as far as the input reaches.

use std::collections::HashSet;

use super::account::{AUDIENCE, Account};
use super::class::{Class, Mode};
use super::{AccountName, Client, Entry, Pod, SignIn, Workloads};
use crate::krm::Field;

pub struct Chain<'t> {
    pub workloads: &'t Workloads<'t>,
    pub pod: Pod<'t>,
    pub account: Option<&'t Entry<'t, Account>>,
    /// What gives the containers a token for Azure. A SecretProviderClass's token is the driver's business.
    pub token: Option<TokenSource<'t>>,
    pub volumes: Vec<ClassVolume<'t>>,
}

pub enum TokenSource<'t> {
    Webhook,
    /// A volume of the pod's own, with this audience.
    Projected(Field<'t>),
}

/// A volume of the Secrets Store CSI driver.
pub struct ClassVolume<'t> {
    pub field: Field<'t>,
    pub class_name: Field<'t>,
    pub class: Option<&'t Entry<'t, Class>>,
    /// The kubelet sets up only the volumes that a container mounts.
    pub is_mounted: bool,
}

impl<'t> ClassVolume<'t> {
    /// `None` too where the volume's attributes override the SecretProviderClass's parameters.
    pub fn mode(&self) -> Option<Mode> {
        let attributes = self.field.at("csi.volumeAttributes");
        let mut keys = Mode::SWITCHES.iter().map(|(key, _)| *key).chain(["clientID"]);
        self.class?.value.mode.filter(|_| !keys.any(|key| attributes.get(key).exists()))
    }
}

impl<'t> Chain<'t> {
    pub(super) fn follow(workloads: &'t Workloads<'t>, pod: Pod<'t>) -> Self {
        let mut volumes: Vec<_> = pod.class_volumes().map(|field| class_volume(workloads, &pod, field)).collect();
        if !volumes.is_empty() {
            let mounted: HashSet<_> = pod.mounts().map(|mount| mount.get("name").text()).collect();
            volumes.iter_mut().for_each(|volume| volume.is_mounted = mounted.contains(volume.field.get("name").text()));
        }
        let account = workloads.accounts.find(pod.item(), pod.account_name());
        Self { workloads, account, token: token_source(&pod), volumes, pod }
    }

    pub fn account_name(&self) -> AccountName {
        AccountName::new(&self.pod.item().key().namespace, self.pod.account_name())
    }

    /// The SecretProviderClasses that sign in with the token of the pod's ServiceAccount.
    pub fn federated_classes(&self) -> impl Iterator<Item = &'t Entry<'t, Class>> {
        self.volumes.iter().filter(|it| it.mode() == Some(Mode::WorkloadIdentity)).filter_map(|it| it.class)
    }

    pub fn sign_ins(&self) -> Vec<SignIn> {
        let sign_in = |client, audience: Option<&str>, location| SignIn {
            account: self.account_name(),
            client,
            audience: audience.map(String::from),
            tenant: None,
            vault: None,
            location,
        };
        let mut sign_ins = Vec::new();
        if let Some(token) = &self.token {
            let audience = match token {
                TokenSource::Webhook => Some(AUDIENCE),
                TokenSource::Projected(audience) => audience.known(),
            };
            for variable in self.pod.client_id_variables() {
                sign_ins.push(sign_in(self.client_in(&variable), audience, variable.location()));
            }
            // The webhook leaves a container's own variable alone.
            let is_annotation_read =
                matches!(token, TokenSource::Webhook) && sign_ins.len() < self.pod.containers().count();
            let annotation = self.account.and_then(|account| account.value.client_id.as_ref());
            if let Some((id, location)) = annotation.filter(|_| is_annotation_read) {
                let tenant = self.account.and_then(|account| account.value.tenant.clone());
                sign_ins.push(SignIn { tenant, ..sign_in(Client::written_as(id), audience, location.clone()) });
            }
        }
        for Entry { value: class, .. } in self.federated_classes() {
            let Some((id, location)) = &class.client_id else { continue };
            let own = sign_in(Client::written_as(id), Some(AUDIENCE), location.clone());
            let vault = class.vault.clone().map(|vault| (vault, class.secrets.clone()));
            sign_ins.push(SignIn { tenant: class.tenant.clone(), vault, ..own });
        }
        sign_ins
    }

    fn client_in(&self, variable: &Field<'_>) -> Client {
        match self.workloads.aso.export_read_by(variable) {
            Some(export) if export.value == "clientId" => Client::Exported(self.workloads.aso.id_of(export.identity)),
            _ => Client::written_as(variable.get("value").text()),
        }
    }
}

fn class_volume<'t>(workloads: &'t Workloads<'t>, pod: &Pod<'t>, field: Field<'t>) -> ClassVolume<'t> {
    let class_name = field.at("csi.volumeAttributes.secretProviderClass");
    let class = workloads.classes.find(pod.item(), class_name.text());
    ClassVolume { field, class_name, class, is_mounted: false }
}

fn token_source<'t>(pod: &Pod<'t>) -> Option<TokenSource<'t>> {
    if pod.is_labelled() {
        return Some(TokenSource::Webhook);
    }
    // A pod may project tokens for others than Azure, such as a service mesh.
    let audiences: Vec<_> = pod.projected_audiences().collect();
    let is_only_candidate = audiences.len() == 1 && pod.token_file_variables().next().is_some();
    let mut for_azure = audiences.into_iter().filter(|it| is_only_candidate || it.text().starts_with(AUDIENCE));
    for_azure.next().map(TokenSource::Projected)
}
