//! How the workloads of one environment sign in to Azure, as two chains:
//!
//! ```text
//! pod ─ label ─ ServiceAccount ─ client ID ─ identity ─ federated credential ─ issuer
//! pod ─ volume ─ SecretProviderClass ─ sign-in mode ─ objects ─ synced Secret ─ its readers
//! ```
//!
//! This module follows the links and checks none of them. `check` asks where a chain breaks, `explain` prints it,
//! and `verify` compares its [`SignIn`]s with Azure. A link may lead out of the input, so "not found" never means
//! "does not exist".

pub mod account;
pub mod aso;
mod chain;
pub mod class;
mod pod;
mod sign_in;
mod subjects;
mod usage;

pub use crate::krm::{Directory, Entry, is_open};
pub use chain::{Chain, ClassVolume, TokenSource};
pub use pod::{Pod, SecretUse, TOKEN_FILE_VARIABLE};
pub use sign_in::{AccountName, Client, SignIn};
pub use subjects::Subject;

use crate::azure::embedded;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::cluster::COMPONENTS;
use crate::cluster::components::Artifact;
use crate::krm::{Item, Kind, Object, Package, parallel};
use account::Account;
use aso::Aso;
use class::Class;
use subjects::Subjects;
use usage::Usage;

/// The objects that a chain can lead to. Pods are not held: [`Self::chain`] takes one at a time.
pub struct Workloads<'p> {
    pub package: &'p Package<'p>,
    pub accounts: Directory<'p, Account>,
    pub classes: Directory<'p, Class>,
    /// The Secrets that SecretProviderClasses sync, each with its keys.
    pub synced: Directory<'p, Vec<String>>,
    pub aso: Aso<'p>,
    pub secrets: Directory<'p, ()>,
    /// Empty unless some workload signs in.
    pub subjects: Subjects<'p>,
    usage: Usage<'p>,
}

impl<'p> Workloads<'p> {
    pub fn new(package: &'p Package<'p>) -> Self {
        let of_kind = |kind| package.of_kind(kind).map(|id| package.item(id));
        let accounts = of_kind(Kind::SERVICE_ACCOUNT).filter(|account| !is_hypershifts(account));
        let classes = read_all(of_kind(SECRET_PROVIDER_CLASS), Class::read);
        let synced = classes.iter().flat_map(|class| {
            class.value.synced.iter().map(|(name, keys)| Entry::named(name, class.item, keys.clone()))
        });
        let objects = Self {
            package,
            accounts: read_all(accounts, Account::read),
            synced: synced.collect(),
            classes,
            aso: Aso::new(package),
            secrets: Directory::of_kind(package, Kind::SECRET),
            subjects: Subjects::default(),
            usage: Usage::default(),
        };
        let usage = Usage::survey(&objects);
        let has_tokens = !usage.sign_ins.is_empty() || usage.accounts.iter().next().is_some();
        let subjects = if has_tokens { Subjects::new(&objects.aso) } else { Subjects::default() };
        Self { usage, subjects, ..objects }
    }

    pub fn chain<'t>(&'t self, pod: Pod<'t>) -> Chain<'t> {
        Chain::follow(self, pod)
    }

    /// Each pair of a ServiceAccount and an identity that it signs in as, once.
    pub fn sign_ins(&self) -> &[SignIn] {
        &self.usage.sign_ins
    }

    /// Whether anything in the input may mount this SecretProviderClass, be it a pod or the values of a chart.
    pub fn may_be_mounted(&self, class: &Item<'_>) -> bool {
        self.usage.mounts.may_have(class, &class.key().name)
    }

    /// Whether a pod that runs as this ServiceAccount gets a token for Azure.
    pub fn has_pod_with_token(&self, account: &Item<'_>) -> bool {
        self.usage.accounts.may_have(account, &account.key().name)
    }
}

/// Runs `read` on the workloads of `package`, with its embedded objects.
pub fn survey<T>(package: &Package<'_>, read: impl FnOnce(&Workloads<'_>) -> T) -> T {
    embedded::with_unpacked(package, |package| read(&Workloads::new(package)))
}

/// HyperShift annotates an account of its control plane, whose pod signs in with a token of the hosted cluster.
fn is_hypershifts(account: &Item<'_>) -> bool {
    let mut objects = COMPONENTS.iter().flat_map(|component| component.objects);
    objects.any(|object| matches!(object, Artifact::ServiceAccount(name) if *name == account.key().name))
}

fn read_all<'p, T: Send>(items: impl Iterator<Item = &'p Item<'p>>, read: fn(&Object<'_>) -> T) -> Directory<'p, T> {
    let items: Vec<_> = items.collect();
    parallel::map(&items, 64, |&item| Entry::new(item, read(&item.open()))).into_iter().collect()
}
