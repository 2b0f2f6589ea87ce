//! Who can sign in as an identity.

use std::collections::HashMap;

use super::{Access, Auditor, Entry, Status, User};
use crate::intent::azure_side::{self, Holder, IntendedCredential};
use crate::inventory::compare::{matches, matches_exactly};
use crate::inventory::{FederatedCredential, Identity, Inventory, Listed};

/// The service accounts of the operands that the ARO HCP service federates.
const OPERANDS: &str = "system:serviceaccount:openshift-";

/// The identities of the dumps, by the issuer and subject that they trust.
pub(super) struct Trusting<'a>(HashMap<(&'a str, &'a str), Vec<&'a Identity>>);

impl<'a> Trusting<'a> {
    pub fn index(inventory: &'a Inventory) -> Self {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        for identity in inventory.identities() {
            for credential in inventory.credentials_of(identity) {
                let Some(claims) = credential.issuer.as_deref().zip(credential.subject.as_deref()) else { continue };
                index.entry(claims).or_default().push(identity);
            }
        }
        Self(index)
    }

    pub fn candidates(&self, intended: &azure_side::IntendedIdentity) -> Vec<&'a Identity> {
        let trusting =
            |it: &IntendedCredential| self.0.get(&(it.issuer.known()?.as_str(), it.subject.as_str())).cloned();
        intended.credentials.iter().filter_map(trusting).flatten().collect()
    }
}

fn accepts(held: &FederatedCredential, wanted: &IntendedCredential) -> bool {
    held.is_for(wanted) && held.audiences.as_ref().is_none_or(|own| own.contains(&wanted.audience))
}

/// `verify` reports such a credential as wrong. The fault may be in Git, so it must not be deleted meanwhile.
fn was_meant_as(held: &FederatedCredential, wanted: &IntendedCredential) -> bool {
    held.subject.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&wanted.subject))
        || wanted.issuer.known().is_some_and(|issuer| held.issuer.as_ref() == Some(issuer))
        || wanted.name.known().is_some_and(|name| name.eq_ignore_ascii_case(&held.name))
}

impl<'a> Auditor<'_, 'a> {
    pub(super) fn credentials(&self, actual: Option<&'a Identity>, users: &[User<'a>]) -> Vec<Entry<'a>> {
        let held = actual.map_or(&[][..], |identity| self.inventory.credentials_of(identity));
        let wanted: Vec<_> =
            users.iter().flat_map(|user| user.intended.credentials.iter().map(move |it| (user, it))).collect();
        let unmet: Vec<_> = wanted.iter().filter(|(_, it)| !held.iter().any(|own| accepts(own, it))).collect();
        let status = |own: &FederatedCredential| {
            let subject = own.subject.as_deref().unwrap_or_default();
            let from_service = |user: &User<'_>| {
                user.has_credentials_from_service() && user.intent.issuer.known().is_none_or(|it| own.trusts_issuer(it))
            };
            if wanted.iter().any(|(_, it)| accepts(own, it)) {
                Status::Intended
            } else if unmet.iter().any(|(_, it)| was_meant_as(own, it)) {
                Status::Faulty
            } else if self.workloads_of(actual).iter().any(|workload| matches_exactly(&workload.subject, subject)) {
                Status::Intended
            } else if subject.starts_with(OPERANDS) && users.iter().any(from_service) {
                Status::Service
            } else if held.iter().any(|other| other.name.eq_ignore_ascii_case(&own.name) && other != own) {
                Status::Unexplained("gone, since another dump has other values under its name")
            } else if own.issuer.is_none() {
                Status::Unexplained("intended, since the dump has a reference in place of its issuer")
            } else if users.iter().any(|user| user.intended.holder == Holder::CsiDriver) {
                Status::Unexplained("needed by the management cluster")
            } else {
                Status::Extra
            }
        };
        let existing = held.iter().map(|own| Entry {
            status: status(own).accepted_if(actual.is_some_and(|identity| self.accepts_credential(identity, own))),
            access: Access::Credential(own),
        });
        let listing = actual.and_then(|identity| self.inventory.coverage.of(Listed::Credentials, &identity.id));
        let absent = unmet.iter().filter(|(user, _)| user.intended.is_used).map(|(user, it)| {
            let is_listed = listing.is_some_and(|it| !(it.is_of_one_tool && user.intended.existing.credentials));
            let status = if is_listed { Status::Missing } else { Status::NotVerified };
            Entry { access: Access::WantedCredential((*it).clone()), status }
        });
        existing.chain(absent).collect()
    }

    fn accepts_credential(&self, identity: &Identity, credential: &FederatedCredential) -> bool {
        let [issuer, subject] = [&credential.issuer, &credential.subject].map(|it| it.as_deref().unwrap_or_default());
        self.fleet.accepted.iter().flat_map(|it| &it.federated_credentials).any(|accepted| {
            matches(&accepted.identity, identity.name())
                && matches_exactly(&accepted.issuer, issuer)
                && matches_exactly(&accepted.subject, subject)
        })
    }
}
