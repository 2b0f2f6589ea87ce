//! Both revisions whole, for the rules that look beyond one environment.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::intent::pairing::Placed;
use crate::intent::{Deployed, Environment};
use crate::krm::{Item, Key, Kind};
use crate::workload::Pod;
use crate::workload::account::USE;

pub struct Repository<'e> {
    /// Empty if no previous revision was given.
    pub previous: &'e [Environment<'e>],
    pub now: &'e [Environment<'e>],
    accounts_used_elsewhere: OnceLock<HashSet<Key>>,
}

impl<'e> Repository<'e> {
    pub fn new(previous: &'e [Environment<'e>], now: &'e [Environment<'e>]) -> Self {
        Self { previous, accounts_used_elsewhere: OnceLock::new(), now }
    }

    /// The environments of this revision, without those that may be mere bases.
    pub fn environments(&self) -> impl Iterator<Item = &'e Environment<'e>> + use<'e> {
        self.now.iter().filter(|environment| environment.deployment != Deployed::PossiblyBase)
    }

    pub fn clusters(&self) -> impl Iterator<Item = Placed<'e>> + use<'e> {
        self.environments().flat_map(Placed::all_in)
    }

    /// Whether a labelled pod runs as this ServiceAccount in an environment that leaves it to another to create.
    pub fn is_used_elsewhere(&self, account: &Key) -> bool {
        let all = || self.environments().flat_map(borrowed_accounts).collect();
        self.accounts_used_elsewhere.get_or_init(all).contains(account)
    }
}

fn borrowed_accounts(environment: &Environment<'_>) -> Vec<Key> {
    let package = &environment.package;
    let of_labelled_pod = |item: &Item<'_>| {
        let object = item.open();
        let pod = Pod::of(&object).filter(Pod::is_labelled)?;
        Some(Kind::SERVICE_ACCOUNT.key(&item.key().namespace, pod.account_name()))
    };
    let accounts = package.items().filter(|item| item.mentions(USE)).filter_map(of_labelled_pod);
    accounts.filter(|account| package.all(account).next().is_none()).collect()
}
