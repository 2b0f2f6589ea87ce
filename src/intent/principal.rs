//! The service principal of the first certificate API. An Intent keeps its tenant, and none of its secrets.

use super::{Intent, Value};
use crate::azure::TenantId;
use crate::cluster::rules::PLACEHOLDER;
use crate::cluster::{Cluster, required};
use crate::krm::format::{Format, Name};
use crate::krm::rules::UNREADABLE_SECRET;
use crate::krm::secret::{self, SecretData};
use crate::krm::{Kind, Package, Parsed, placeholder};

const TENANT_KEY: &str = "AZURE_TENANT_ID";
const KEYS: [&str; 4] = ["AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET", "AZURE_SUBSCRIPTION_ID", TENANT_KEY];

pub(super) fn secret_name(cluster: &Cluster<'_>) -> Option<Value<Name>> {
    let credentials = cluster.azure.get("credentials");
    let name = credentials.get("name");
    (credentials.exists() && cluster.has_earlier_shape()).then(|| Value::read(&name, required(&name)))
}

pub(super) fn tenant(package: &Package<'_>, secret: &Value<Name>) -> Value<TenantId> {
    Value::new(secret.location().clone(), read(package, secret).map(|(tenant, _)| tenant))
}

impl Intent {
    /// The data of the service principal's Secret, for whoever has to copy it.
    pub fn read_service_principal(&self, package: &Package<'_>) -> Parsed<Option<SecretData>> {
        let Some(secret) = &self.service_principal else { return Ok(None) };
        Ok(Some(read(package, secret)?.1))
    }
}

/// The Secret stands beside the cluster.
fn read(package: &Package<'_>, name: &Value<Name>) -> Parsed<(TenantId, SecretData)> {
    let key = Kind::SECRET.key(&name.location().object().namespace, name.parsed()?);
    let Some(id) = package.find(&key)? else {
        let problem = format!("{key} is not in the input, and the tenant and service principal come from it");
        return Err(name.location().finding(&UNREADABLE_SECRET, problem, "add it, as local config").into());
    };
    let object = package.item(id).open();
    for key in KEYS {
        secret::value(&object, key)?;
    }
    for (_, field) in object.at("stringData").entries() {
        if placeholder::variables(field.text()).next().is_some() {
            let problem = "this placeholder would be sealed inside base64";
            return field.fail(&PLACEHOLDER, problem, "substitute it before the function runs");
        }
    }
    let data = SecretData::of(&object)?;
    let Some(tenant) = TenantId::parse(secret::value(&object, TENANT_KEY)?.reveal()) else {
        let fix = format!("it must be {}, with no line break after it", TenantId::EXPECTED);
        return secret::field(&object, TENANT_KEY).fail(
            &UNREADABLE_SECRET,
            format!("`{TENANT_KEY}` is not a tenant ID"),
            fix,
        );
    };
    Ok((tenant, data))
}
