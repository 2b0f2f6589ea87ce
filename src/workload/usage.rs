//! What all the pods of an environment use, gathered in one pass over the few that may matter.

use std::collections::HashSet;

use super::account::USE;
use super::class::Mode;
use super::{AccountName, Client, Directory, Entry, Pod, SignIn, Workloads};
use crate::krm::{Item, parallel};
use crate::yaml::Node;

const CLASS_KEY: &str = "secretProviderClass";

#[derive(Default)]
pub(super) struct Usage<'p> {
    pub sign_ins: Vec<SignIn>,
    /// By the name of the SecretProviderClass, the objects that may mount it.
    pub mounts: Directory<'p, ()>,
    /// By the name of their ServiceAccount, the pods that get a token for Azure.
    pub accounts: Directory<'p, ()>,
}

#[derive(Default)]
struct Uses {
    sign_ins: Vec<SignIn>,
    classes: Vec<String>,
    account: Option<String>,
}

impl<'p> Usage<'p> {
    pub fn survey(workloads: &Workloads<'p>) -> Self {
        // A fleet's control planes mount thousands of SecretProviderClasses that neither sync a Secret nor use a token.
        let do_classes_matter = (workloads.classes.iter())
            .any(|class| class.value.mode == Some(Mode::WorkloadIdentity) || !class.value.synced.is_empty());
        let may_matter = |item: &&Item<'_>| {
            item.mentions(USE) || item.mentions("serviceAccountToken") || do_classes_matter && item.mentions(CLASS_KEY)
        };
        let items: Vec<&'p Item<'p>> = workloads.package.items().filter(may_matter).collect();
        let mut sign_ins = Vec::new();
        let mut mounts = Vec::new();
        let mut accounts = Vec::new();
        for (&item, uses) in items.iter().zip(parallel::map(&items, 16, |item| uses_of(workloads, item))) {
            sign_ins.extend(uses.sign_ins);
            mounts.extend(uses.classes.iter().map(|name| Entry::named(name, item, ())));
            accounts.extend(uses.account.map(|name| Entry::named(&name, item, ())));
        }
        add_accounts_without_pods(workloads, &mut sign_ins);
        let mut seen = HashSet::new();
        sign_ins.retain(|it| {
            let place = (it.location.file().map(String::from), it.location.object().clone());
            seen.insert((it.account.clone(), it.client.clone(), it.audience.clone(), place))
        });
        Self { sign_ins, mounts: mounts.into_iter().collect(), accounts: accounts.into_iter().collect() }
    }
}

fn uses_of(workloads: &Workloads<'_>, item: &Item<'_>) -> Uses {
    let object = item.open();
    let Some(pod) = Pod::of(&object) else {
        let mut uses = Uses::default();
        object.root().node().into_iter().for_each(|root| add_named_classes(root, &mut uses.classes));
        return uses;
    };
    let chain = workloads.chain(pod);
    let has_token = chain.token.is_some() || chain.federated_classes().next().is_some();
    Uses {
        sign_ins: chain.sign_ins(),
        classes: chain.volumes.iter().filter(|it| it.is_mounted).map(|it| it.class_name.text().into()).collect(),
        account: has_token.then(|| chain.pod.account_name().into()),
    }
}

/// Finds the volumes of pods that something else will make, as in a chart's values, be they YAML or a string of it.
fn add_named_classes(node: Node<'_>, names: &mut Vec<String>) {
    for after_key in node.text().unwrap_or_default().split(CLASS_KEY).skip(1) {
        let mut words = after_key.split(|c: char| !(c.is_ascii_alphanumeric() || "-.".contains(c)));
        names.extend(words.find(|word| !word.is_empty()).map(String::from));
    }
    for (key, value) in node.entries() {
        if key.text().is_some_and(|key| key.starts_with(CLASS_KEY)) {
            names.extend(value.as_str().map(String::from));
        }
        add_named_classes(value, names);
    }
    node.items().for_each(|item| add_named_classes(item, names));
}

/// A chart or an operator often makes the pods, so an annotated account counts by itself.
fn add_accounts_without_pods(workloads: &Workloads<'_>, sign_ins: &mut Vec<SignIn>) {
    let seen: HashSet<_> = sign_ins.iter().map(|it| (it.location.file(), it.location.object())).collect();
    let mut added = Vec::new();
    for Entry { item, value: account, .. } in workloads.accounts.iter() {
        let Some((id, location)) = &account.client_id else { continue };
        if !seen.contains(&(item.file(), item.key())) {
            added.push(SignIn {
                account: AccountName::new(&item.key().namespace, &item.key().name),
                client: Client::written_as(id),
                audience: None,
                tenant: account.tenant.clone(),
                vault: None,
                location: location.clone(),
            });
        }
    }
    sign_ins.extend(added);
}
