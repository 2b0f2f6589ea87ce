//! Which of Azure Service Operator's identities serves which component of a self-managed cluster.

use std::collections::{BTreeMap, HashSet};

use crate::cluster::{COMPONENTS, Component, Mode};
use crate::intent::{ComponentIntent, Intent};
use crate::inventory::FederatedCredential;
use crate::krm::{Key, Package};
use crate::workload::AccountName;
use crate::workload::aso::{Aso, IdentityObject};

pub struct Link<'e> {
    pub intent: &'e Intent,
    pub component: &'e ComponentIntent,
    /// A key of [`Aso::identities`].
    pub identity: String,
    /// By its name or client ID; otherwise only a credential's issuer and subject suggest it.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Links<'e> {
    pub all: Vec<Link<'e>>,
    /// The clusters of each issuer.
    pub issuers: BTreeMap<&'e str, Vec<&'e Intent>>,
}

/// The component that has this subject, in any letter case.
pub fn component_of(subject: &str) -> Option<&'static Component> {
    let account = AccountName::of_subject(&subject.to_ascii_lowercase())?;
    let has_it = |component: &&Component| {
        component.azure.subjects.iter().any(|it| it.namespace == account.namespace && it.account == account.name)
    };
    COMPONENTS.iter().find(has_it)
}

impl<'e> Links<'e> {
    pub fn new(intents: &'e [Intent], package: &Package<'_>, aso: &Aso<'_>) -> Self {
        let mut links = Self::default();
        if aso.identities.is_empty() {
            return links;
        }
        for intent in intents {
            intent.issuer.known().into_iter().for_each(|url| links.issuers.entry(url).or_default().push(intent));
            links.all.extend(intent.components.iter().filter_map(|component| certain(intent, component, aso)));
        }
        let taken: HashSet<_> = links.all.iter().map(|link| &link.identity).collect();
        let free = aso.identities.iter().filter(|(id, _)| !links.issuers.is_empty() && !taken.contains(id));
        let suggested: Vec<_> = free.flat_map(|(id, identity)| links.suggested(id, identity)).collect();
        let mut linked: HashSet<_> = links.all.iter().map(Link::served).collect();
        links.all.extend(suggested.into_iter().filter(|link| linked.insert(link.served())));
        // Where folders repeat both names, nothing says which copy of the identity serves which of the cluster.
        links.all.retain(|link| {
            let identity = &aso.identities[&link.identity];
            let mut items = identity.item.iter().chain(&identity.credentials);
            package.all(link.intent.location.object()).nth(1).is_none()
                || items.all(|it| aso.copies(it.key()).is_none())
        });
        links
    }

    fn suggested(&self, id: &str, identity: &IdentityObject<'_>) -> Vec<Link<'e>> {
        let link = |credential: FederatedCredential| {
            let &[intent] = self.issuers.get(credential.issuer?.as_str())?.as_slice() else { return None };
            let component = intent.component(component_of(&credential.subject?)?.id);
            let is_self_managed = intent.declared_mode.written() == Some(&Mode::Workload);
            is_self_managed.then(|| Link { intent, component, identity: id.into(), is_certain: false })
        };
        identity.trusted().into_iter().filter_map(link).collect()
    }
}

impl<'e> Link<'e> {
    pub fn runs(&self) -> bool {
        self.component.runs.written() == Some(&true)
    }

    /// As in "the ingress identity of HostedCluster clusters/prod".
    pub fn described(&self) -> String {
        format!("the {} identity of {}", self.component.component.key, self.intent.location.object())
    }

    fn served(&self) -> (&'e Key, &'static str) {
        (self.intent.location.object(), self.component.component.key)
    }
}

fn certain<'e>(intent: &'e Intent, component: &'e ComponentIntent, aso: &Aso<'_>) -> Option<Link<'e>> {
    if !intent.is_self_managed() {
        return None;
    }
    let by_client_id = component.client_id.known().and_then(|id| aso.client_ids.get(&id.to_lowercase()));
    let identity = by_client_id.or_else(|| aso.named(intent.identity_name(component.component).written()?))?;
    Some(Link { intent, component, identity: identity.clone(), is_certain: true })
}
