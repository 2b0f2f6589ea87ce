//! Where the workloads' chains meet Azure Service Operator's objects.

use super::{AccountName, Client};
pub use crate::inventory::aso::{Aso, IdentityObject, KINDS, Store, azure_name, guid_of};

/// Azure allows an identity 20. A far longer list has that finding, and is not searched.
pub const MAX_CREDENTIALS: usize = 100;

impl IdentityObject<'_> {
    /// Whether a credential may be for a ServiceAccount whose name starts so, in any namespace.
    pub fn may_trust(&self, account: &str) -> bool {
        let is_for_it =
            |subject: String| AccountName::of_subject(&subject).is_some_and(|it| it.name.starts_with(account));
        self.credentials.len() > MAX_CREDENTIALS
            || self.trusted().into_iter().any(|it| it.subject.is_none_or(is_for_it))
    }
}

impl<'p> Aso<'p> {
    /// The identity that a workload asks for, with its key, if the input tells which that is.
    pub fn identity_of(&self, client: &Client) -> Option<(&String, &IdentityObject<'p>)> {
        match client {
            Client::Id(id) => self.identities.get_key_value(self.client_ids.get(id)?),
            Client::Exported(identity) => self.identities.get_key_value(identity),
            Client::Unknown => None,
        }
    }
}
