//! `issuer`: the two documents that a cluster's issuer has to serve.

use crate::azure::issuer::{DISCOVERY_PATH, Discovery, KEY_SET_PATH, KeySet};
use crate::azure::signing_key::PublicKey;
use crate::intent::Intent;
use crate::krm::{Family, Finding, Report, Rule, Severity};

pub const RULES: &[&Rule] = &[&DROPPED_KEY, &EXPOSED_KEY, &URL];

const DROPPED_KEY: Rule = Rule {
    id: "issuer/dropped-key",
    family: Family::Issuer,
    severity: Severity::Warning,
    summary: "The new key set lacks a key of the one that it replaces.",
    help: "Once it is uploaded, Entra ID refuses every token that was signed with that key. That is meant at the end \
        of a rotation. Until then, and for an issuer that several clusters share, give `--key` for each key.",
    example: None,
};

pub const EXPOSED_KEY: Rule = Rule {
    id: "issuer/exposed-key",
    family: Family::Issuer,
    severity: Severity::Warning,
    summary: "A private key lies in the folder that the issuer's documents are written to.",
    help: "That folder is made to be served to anyone, and whoever has the key can sign in as every identity that \
        trusts the issuer.",
    example: None,
};

const URL: Rule = Rule {
    id: "issuer/url",
    family: Family::Issuer,
    severity: Severity::Error,
    summary: "The input does not settle the issuer's URL, so no document is written.",
    help: "The discovery document has to hold it byte for byte. It cannot be a placeholder, and the clusters of one \
        run must have the same one.",
    example: None,
};

/// What the issuer at `url` serves.
pub struct Site {
    pub url: String,
    pub key_set: KeySet,
}

impl Site {
    /// `None` once the problems are on record. A key that is given twice is published once.
    pub fn new(clusters: &[&Intent], keys: &[PublicKey], report: &mut Report) -> Option<Self> {
        let first_of_each = keys.iter().enumerate().filter(|&(index, key)| !keys[..index].contains(key));
        let keys: Vec<_> = first_of_each.map(|(_, key)| key.clone()).collect();
        Some(Self { url: common_url(clusters, report)?.into(), key_set: KeySet::new(&keys) })
    }

    /// Each path below the URL, with its content. The keys come first, since the other document points to them.
    pub fn documents(&self) -> [(&'static str, String); 2] {
        [(KEY_SET_PATH, self.key_set.to_json()), (DISCOVERY_PATH, Discovery::new(&self.url).to_json())]
    }

    /// A warning for each key of `earlier` that this site lacks.
    pub fn dropped_keys(&self, earlier: &KeySet) -> Vec<Finding> {
        let dropped = earlier.keys.iter().filter(|old| self.key_set.keys.iter().all(|new| new.kid != old.kid));
        let fix = "give it with another `--key` before you upload, unless no valid token was signed with it";
        dropped.map(|key| Finding::new(&DROPPED_KEY, format!("the key {:.100} is left out", key.kid), fix)).collect()
    }
}

fn common_url<'c>(clusters: &[&'c Intent], report: &mut Report) -> Option<&'c str> {
    let first = clusters.first()?;
    let url = known_url(first, report)?;
    for other in clusters {
        if known_url(other, report)? != url {
            let problem = format!("{} has another issuer than {}, and a folder holds only one", other.id, first.id);
            report.add(other.issuer.location().finding(&URL, problem, "choose a cluster with `--cluster`"));
            return None;
        }
    }
    Some(url)
}

fn known_url<'c>(cluster: &'c Intent, report: &mut Report) -> Option<&'c str> {
    if cluster.issuer.is_placeholder() {
        let problem = "the issuer's URL is a placeholder, and the documents have to hold the real one";
        report.add(cluster.issuer.location().finding(&URL, problem, "substitute it first"));
        return None;
    }
    cluster.issuer.need(report).map(String::as_str)
}
