//! What the input shows of the Secret that holds an aescbc key.

use super::pairing::Placed;
use crate::cluster::encryption::Fingerprint;
use crate::krm::secret::{self, Confidential};
use crate::krm::{Kind, Object};

pub const SEALED_SECRET: Kind = Kind::new("bitnami.com/v1alpha1", "SealedSecret");
/// The key of the Secret that holds the bytes.
const DATA: &str = "key";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeySecret {
    /// No Secret of that name holds a key. One may be kept elsewhere.
    Absent,
    Plain(Fingerprint),
    /// It is encrypted, unreadable or there twice. The fingerprint is of its text, so the same key can have another.
    Opaque(Fingerprint),
}

impl KeySecret {
    pub fn of(cluster: Placed<'_>, name: &str) -> Self {
        let package = &cluster.environment.package;
        // One without a namespace gets the cluster's when both are applied.
        let keys = [&*cluster.intent.id.namespace, ""]
            .into_iter()
            .flat_map(|namespace| [Kind::SECRET, SEALED_SECRET].map(|kind| kind.key(namespace, name)));
        let found = keys.map(|key| package.all(&key).collect::<Vec<_>>()).find(|ids| !ids.is_empty());
        match found.as_deref() {
            None => Self::Absent,
            Some(&[id]) => Self::held_by(&package.item(id).open()),
            // Nothing says which of several is applied.
            Some(ids) => {
                let texts: Vec<_> = ids.iter().map(|&id| written(&package.item(id).open()).map(String::from)).collect();
                Self::opaque(&format!("{texts:?}"))
            }
        }
    }

    fn held_by(object: &Object<'_>) -> Self {
        if let Ok(bytes) = secret::value(object, DATA) {
            return Self::Plain(Fingerprint::of(&bytes));
        }
        written(object).map_or(Self::Absent, Self::opaque)
    }

    fn opaque(text: &str) -> Self {
        Self::Opaque(Fingerprint::of(&Confidential::new(text)))
    }

    /// Of the key's own bytes.
    pub fn fingerprint(self) -> Option<Fingerprint> {
        if let Self::Plain(fingerprint) = self { Some(fingerprint) } else { None }
    }
}

fn written<'t>(object: &'t Object<'t>) -> Option<&'t str> {
    let fields = [secret::field(object, DATA), object.at("spec.encryptedData").get(DATA)];
    fields.into_iter().find(|field| field.exists()).map(|field| field.text())
}
