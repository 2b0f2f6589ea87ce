//! Both revisions whole, for the rules that look beyond one environment.

use crate::intent::pairing::{self, Pairing, Placed};
use crate::intent::{Deployed, Environment};

pub struct Repository<'e> {
    /// Empty if no previous revision was given.
    pub previous: &'e [Environment<'e>],
    pub now: &'e [Environment<'e>],
    pub pairing: Pairing<'e>,
}

impl<'e> Repository<'e> {
    pub fn new(previous: &'e [Environment<'e>], now: &'e [Environment<'e>]) -> Self {
        Self { previous, now, pairing: pairing::pair(previous, now) }
    }

    /// The environments of this revision, without those that may be mere bases.
    pub fn environments(&self) -> impl Iterator<Item = &'e Environment<'e>> + use<'e> {
        self.now.iter().filter(|environment| environment.deployment != Deployed::PossiblyBase)
    }

    pub fn clusters(&self) -> impl Iterator<Item = Placed<'e>> + use<'e> {
        self.environments().flat_map(Placed::all_in)
    }
}
