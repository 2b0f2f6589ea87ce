//! The request that both chains end in: a ServiceAccount's token, offered for an identity.

use std::fmt;

use super::is_open;
use crate::azure::is_guid;
use crate::krm::{Location, placeholder};

const SUBJECT_PREFIX: &str = "system:serviceaccount:";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AccountName {
    /// Empty while it is open.
    pub namespace: String,
    pub name: String,
}

impl AccountName {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: if is_open(namespace) { "" } else { namespace }.into(), name: name.into() }
    }

    /// The account whose tokens have this subject.
    pub fn of_subject(subject: &str) -> Option<Self> {
        let (namespace, name) = subject.strip_prefix(SUBJECT_PREFIX)?.split_once(':')?;
        Some(Self::new(namespace, name))
    }

    /// The subject of its tokens, if the input settles it.
    pub fn subject(&self) -> Option<String> {
        let is_settled = !self.namespace.is_empty() && !placeholder::is_unfinished(&self.name);
        is_settled.then(|| format!("{SUBJECT_PREFIX}{}:{}", self.namespace, self.name))
    }

    pub fn may_be(&self, other: &Self) -> bool {
        let is_any = |name: &str| placeholder::is_unfinished(name);
        (self.name == other.name || is_any(&self.name) || is_any(&other.name))
            && (self.namespace == other.namespace || self.namespace.is_empty() || other.namespace.is_empty())
    }
}

impl fmt::Display for AccountName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.namespace.is_empty() { f.write_str(&self.name) } else { write!(f, "{}/{}", self.namespace, self.name) }
    }
}

/// The identity that is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Client {
    /// Its client ID, in lower case.
    Id(String),
    /// The client ID is read from what this identity of [`super::aso::Aso::identities`] exports.
    Exported(String),
    /// A placeholder, or a value from outside the input.
    Unknown,
}

impl Client {
    pub fn id(&self) -> Option<&str> {
        if let Self::Id(id) = self { Some(id) } else { None }
    }

    pub fn written_as(text: &str) -> Self {
        if is_guid(text) && !placeholder::is_dummy(text) { Self::Id(text.to_ascii_lowercase()) } else { Self::Unknown }
    }
}

#[derive(Clone, Debug)]
pub struct SignIn {
    pub account: AccountName,
    pub client: Client,
    /// `None` where no pod shows how the token is made.
    pub audience: Option<String>,
    /// The tenant's ID, where that is stated too.
    pub tenant: Option<(String, Location)>,
    /// The vault that a SecretProviderClass reads with this sign-in, and the names of the secrets.
    pub vault: Option<(String, Vec<String>)>,
    /// Where the client ID is given.
    pub location: Location,
}
