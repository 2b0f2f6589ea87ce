//! `capz`: gives each tenant's CAPZ clusters an identity that only their namespaces can use.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::config::{self, Config, rules};
use super::selector::ClusterSelector;
use crate::azure::capz::{self, AllowedNamespaces, IdentitySpec, IdentityType, SecretReference};
use crate::azure::{ClientId, TenantId};
use crate::krm::format::{Label, Name, Word};
use crate::krm::{Generated, ItemId, OnConflict, Owner, Package, Reconciler, Report, Want};

/// Generates AzureClusterIdentities, and points the selected CAPZ clusters at them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Spec {
    /// One entry for each identity.
    pub identities: Vec<Identity>,
    /// What to do about an identity or an `identityRef` of yours that differs. Default: `Fail`.
    pub on_conflict: OnConflict,
}

impl config::Spec for Spec {
    const KIND: &'static str = "CAPZIdentityConfig";
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Identity {
    /// The AzureClusterIdentity's name.
    name: Name,
    /// The AzureClusterIdentity's namespace.
    namespace: Label,
    /// How CAPZ signs in.
    #[serde(rename = "type")]
    kind: IdentityType,
    #[serde(default)]
    cluster_selector: ClusterSelector,
    /// Needed by every type but `UserAssignedIdentityCredential`.
    #[serde(rename = "clientID")]
    client_id: Option<ClientId>,
    /// Needed by `WorkloadIdentity` and the service principals.
    #[serde(rename = "tenantID")]
    tenant_id: Option<TenantId>,
    /// For `UserAssignedMSI`, in any resource group. CAPZ ignores it from v1.16.
    #[serde(rename = "resourceID")]
    resource_id: Option<Word>,
    /// The Secret of a service principal.
    client_secret: Option<SecretReference>,
    /// For `ServicePrincipalCertificate`, instead of `clientSecret`.
    cert_path: Option<Word>,
    /// For `UserAssignedIdentityCredential`.
    user_assigned_identity_credentials_path: Option<Word>,
    /// For `UserAssignedIdentityCredential`: `public`, `usgovernment` or `china`.
    user_assigned_identity_credentials_cloud_type: Option<Word>,
}

impl Identity {
    fn to_spec(&self, namespaces: BTreeSet<&str>) -> IdentitySpec {
        let text = |value: Option<&str>| value.unwrap_or_default().to_owned();
        IdentitySpec {
            kind: self.kind,
            client_id: text(self.client_id.as_deref()),
            tenant_id: text(self.tenant_id.as_deref()),
            resource_id: text(self.resource_id.as_deref()),
            client_secret: self.client_secret.clone(),
            cert_path: text(self.cert_path.as_deref()),
            user_assigned_identity_credentials_path: text(self.user_assigned_identity_credentials_path.as_deref()),
            user_assigned_identity_credentials_cloud_type: text(
                self.user_assigned_identity_credentials_cloud_type.as_deref(),
            ),
            allowed_namespaces: AllowedNamespaces { list: namespaces.into_iter().map(String::from).collect() },
        }
    }
}

pub fn run(package: &mut Package<'_>, configs: &[Config<'_, Spec>], report: &mut Report) {
    let users: Vec<(ItemId, &str)> =
        capz::USERS.iter().flat_map(|&(kind, path)| package.of_kind(kind).map(move |id| (id, path))).collect();
    let (mut claimed_by, mut names, mut outcomes) = (HashMap::new(), HashSet::new(), Vec::new());
    for config in configs {
        let mut own = Report::default();
        let owner = Owner::new("capz", "identities", "", config.name());
        let mut reconciler = Reconciler::new(package, owner, config.spec.on_conflict, config.item.as_ref());
        for (index, identity) in config.spec.identities.iter().enumerate() {
            let finding =
                |key: &str, rule, message: &str| config.finding(&format!("identities.{index}.{key}"), rule, message);
            if !names.insert((&identity.namespace, &identity.name)) {
                own.add(finding("name", &rules::INVALID, "another identity has this name and namespace; rename one"));
                continue;
            }
            let mut namespaces = BTreeSet::new();
            for &(id, path) in
                users.iter().filter(|&&(id, _)| identity.cluster_selector.matches(&package.item(id).header))
            {
                let key = package.item(id).key();
                if let Some(other) = claimed_by.insert(id, &identity.name) {
                    let message = format!(
                        "the identity `{other}` selects {key} too, and a cluster has one identity; narrow one `clusterSelector`"
                    );
                    own.add(finding("clusterSelector", &rules::OVERLAP, &message));
                } else {
                    namespaces.insert(key.namespace.as_str());
                    refer(package, id, path, identity, &mut reconciler, &mut own);
                }
            }
            if namespaces.is_empty() {
                let message = "no cluster is selected, so no namespace may use this identity; correct `clusterSelector` if one should";
                own.add(finding("clusterSelector", &rules::NO_CLUSTER, message));
            }
            let spec = identity.to_spec(namespaces);
            let json = json!(spec);
            let value = |path: &str| path.split('.').fold(&json, |json, key| &json[key]).as_str().unwrap_or_default();
            for (path, message) in identity.kind.faults(value) {
                own.add(finding(
                    path,
                    if value(path).is_empty() { &rules::MISSING } else { &rules::INVALID },
                    &message,
                ));
            }
            let generated = Generated::with_spec(capz::IDENTITY, &identity.namespace, &identity.name, &spec);
            super::wire::warn_of_type_change(package, &generated.key, spec.kind, &mut own);
            reconciler.generate(generated, &mut own);
        }
        outcomes.push((reconciler.finish(&mut own), own));
    }
    package.apply_unless_failed(outcomes, report);
}

fn refer(
    package: &Package<'_>,
    id: ItemId,
    path: &str,
    identity: &Identity,
    reconciler: &mut Reconciler<'_, '_>,
    report: &mut Report,
) {
    let object = package.item(id).open();
    if object.key().namespace.is_empty() {
        let message = "this cluster has no namespace, so none can be allowed to use its identity; set it";
        report.add(object.at("metadata.namespace").finding(&crate::krm::rules::MALFORMED, message));
    }
    let reference = json!({"apiVersion": capz::IDENTITY.api_version, "kind": capz::IDENTITY.name, "name": identity.name, "namespace": identity.namespace});
    reconciler.amend(id, &object, &Want::at(path, Want::Value(reference.into())), report);
}
