//! `adopted`: the names and GUIDs that exist in Azure, in place of those that are derived.

use std::collections::BTreeMap;

use super::azure_side::{Holder, IntendedAssignment, IntendedIdentity, own_assignment_name};
use super::{Intent, Value};
use crate::azure::{ArmId, ResourceId, group_scope};
use crate::cluster::components::Scope;
use crate::config::adopted::{AdoptedAssignment, AdoptedIdentity};
use crate::config::rules::INVALID;
use crate::krm::placeholder;

impl Intent {
    /// What is pinned for the identity with this label.
    pub fn adopted(&self, label: &str) -> Option<&AdoptedIdentity> {
        self.configs.adopted.as_ref()?.spec.adopted.get(label)
    }

    /// Whether the cluster has a client ID for `identity`, and nothing shows that it belongs to the derived name.
    pub fn is_name_assumed(&self, identity: &IntendedIdentity) -> bool {
        let is_exported = self.configs.iam_or_default().spec.client_ids_from.as_ref().is_some_and(|from| from.exported);
        identity.holder == Holder::Component
            && identity.real_client_id().is_some()
            && self.adopted(&identity.label).is_none()
            && !is_exported
    }

    /// The tags of the config, for this cluster.
    pub fn tags(&self) -> BTreeMap<&str, Value<String>> {
        let tags = self.configs.iam_or_default().spec.tags.iter();
        tags.map(|(name, value)| (name.as_str(), self.expand(value, &format!("tags.{name}")))).collect()
    }

    /// `value`, which is pinned for the identity with this label.
    pub(super) fn pinned<T>(&self, label: &str, value: T) -> Value<T> {
        let location = self.configs.adopted.as_ref().and_then(|config| config.location(&format!("adopted.{label}")));
        Value::new(location.unwrap_or_else(|| self.location.clone()), Ok(value))
    }

    pub(super) fn with_adopted(&self, mut identity: IntendedIdentity) -> IntendedIdentity {
        let label = identity.label.clone();
        let Some(adopted) = self.adopted(&label) else { return identity };
        let place = adopted.place();
        let has_other_name = identity.name.known().is_some_and(|name| !name.eq_ignore_ascii_case(&place.name));
        let has_other_id = identity.real_client_id().is_some_and(|id| !id.eq_ignore_ascii_case(&adopted.client_id));
        identity.name = self.pinned(&label, place.name.clone());
        if has_other_name || has_other_id {
            let problem = format!("the cluster no longer uses `{}` as its {label} identity", place.name);
            let fix = "remove this entry, or write the config again with `iam --azure DUMP --format config`";
            let stale = identity.name.location().finding(&INVALID, problem, fix);
            identity.name = Value::new(identity.name.location().clone(), Err(stale.into()));
            return identity;
        }
        identity.group = self.pinned(&label, group_scope(&place.subscription, &place.group));
        identity.location = adopted.location.clone().map_or(identity.location, |it| self.pinned(&label, it));
        for credential in &mut identity.credentials {
            if let Some(name) = adopted.federated_credentials.get(&credential.subject) {
                credential.name = self.pinned(&label, name.clone());
            }
        }
        let (id, derived) = (identity.id(), std::mem::take(&mut identity.assignments));
        let mut unclaimed: Vec<_> = adopted.role_assignments.iter().collect();
        // A scope that is not known takes what the others leave.
        let (settled, open): (Vec<_>, Vec<_>) = derived.into_iter().partition(|it| it.scope.written().is_some());
        for intended in settled.into_iter().chain(open) {
            let own: Vec<_> = unclaimed.extract_if(.., |it| self.stands_for(it, &intended)).collect();
            identity.assignments.extend(own.iter().map(|it| IntendedAssignment {
                scope: self.pinned(&label, it.scope.to_string()),
                name: self.pinned(&label, it.name.to_string()),
                ..intended.clone()
            }));
            if own.is_empty() {
                let is_as_in_cli = identity.component.is_some_and(|it| self.has_guids_of_cli(it));
                let name = if is_as_in_cli {
                    intended.name.clone()
                } else {
                    own_assignment_name(&id, &intended.role, &intended.scope)
                };
                identity.assignments.push(IntendedAssignment { name, ..intended });
            }
        }
        identity
    }

    fn stands_for(&self, assignment: &AdoptedAssignment, intended: &IntendedAssignment) -> bool {
        assignment.role == intended.role
            && ArmId::parse(&assignment.scope).is_some_and(|scope| self.is_inside(&scope, intended))
    }

    /// Whether `scope` is that of `intended`, or a part of it. Any may be the DNS zone's where nothing names that.
    pub fn is_inside(&self, scope: &ArmId, intended: &IntendedAssignment) -> bool {
        let wanted = intended.scope.written().and_then(|it| ArmId::parse(it));
        let vault = match (&wanted, self.encryption.azure_kms()) {
            (Some(wanted), _) if wanted.is_of_type(ResourceId::VAULT) => wanted.name(),
            (None, Some(kms)) if intended.purpose == Some(Scope::Vault) => kms.active.vault.written().map(|it| &**it),
            _ => None,
        };
        match (vault, &wanted) {
            // A vault's name is unique, and Azure knows its group better than a config does.
            (Some(vault), _) => {
                scope.is_of_type(ResourceId::VAULT) && scope.name().is_some_and(|name| name.eq_ignore_ascii_case(vault))
            }
            (None, Some(wanted)) => wanted.contains(scope),
            (None, None) => {
                intended.purpose == Some(Scope::DnsZone) && intended.scope.is_missing() && scope.group().is_some()
            }
        }
    }
}

impl IntendedIdentity {
    /// Its client ID, unless that only holds the place of one.
    pub fn real_client_id(&self) -> Option<&str> {
        self.client_id.as_ref()?.known().map(|id| &**id).filter(|id| !placeholder::is_dummy(id))
    }
}
