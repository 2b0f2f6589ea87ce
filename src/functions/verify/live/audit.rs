//! The comparison of one cluster while it runs: what was found, and what could not be compared.

use super::dump::Dump;
use super::mismatch::{NOTHING, is_open};
use super::rules::{MISSING, NOT_VERIFIED};
use crate::functions::verify::Manifests;
use crate::intent::Intent;
use crate::krm::secret::{self, Confidential};
use crate::krm::{FieldState, Finding, Item, Key, Object};

pub(super) struct Audit<'a> {
    pub git: &'a Intent,
    dump: &'a Dump<'a>,
    pub manifests: &'a Manifests,
    findings: Vec<Finding>,
    not_dumped: Vec<String>,
    not_given: Vec<String>,
}

impl<'a> Audit<'a> {
    pub fn new(git: &'a Intent, dump: &'a Dump<'a>, manifests: &'a Manifests) -> Self {
        Self { git, dump, manifests, findings: Vec::new(), not_dumped: Vec::new(), not_given: Vec::new() }
    }

    pub fn add(&mut self, mut finding: Finding) {
        finding.details.retain(|(label, command)| *label != "cure" || !is_open(command));
        self.findings.push(Finding {
            cluster: Some(self.git.id.to_string()),
            // Nothing fills in a placeholder that has reached the cluster, so it excuses nothing.
            field_state: FieldState::Value,
            ignored: finding.ignored || self.git.location.finding(finding.rule, "", "").ignored,
            ..finding
        });
    }

    /// Notes something that the dump lacks.
    pub fn not_dumped(&mut self, what: String) {
        self.not_dumped.push(what);
    }

    /// Notes something whose expected value Git does not settle.
    pub fn not_given(&mut self, what: String) {
        if !self.not_given.contains(&what) {
            self.not_given.push(what);
        }
    }

    /// The dumped object, or `None` with its absence on record.
    pub fn find(&mut self, key: &Key, command: impl FnOnce() -> Option<String>) -> Option<&'a Item<'a>> {
        let found = self.dump.get(key);
        if found.is_none() && self.dump.was_queried(key) {
            let problem = format!("{key} does not exist");
            let mut finding = (self.git.location.finding(&MISSING, problem, "have it created again"))
                .with_detail("expected", key.to_string())
                .with_detail("found", NOTHING)
                .with_detail("causes", "what needs it does not start, or cannot sign in");
            finding.details.extend(command().map(|command| ("cure", command)));
            self.add(finding);
        } else if found.is_none() {
            self.not_dumped(format!("{} {}", key.kind, key.name));
        }
        found
    }

    /// The value of `key`, which is empty if the Secret lacks it. `None` if the dump hides it.
    pub fn secret_value(&mut self, secret: &Object<'_>, key: &str) -> Option<Confidential> {
        let has_data = ["data", "stringData"].iter().any(|store| secret.at(store).exists());
        let value = match secret::field(secret, key).exists() {
            true => secret::value(secret, key).ok().filter(|value| !is_redacted(value.reveal())),
            false => (has_data || self.dump.was_queried(secret.key())).then(Confidential::default),
        };
        if value.is_none() {
            self.not_dumped(format!("the data of Secret {}", secret.key().name));
        }
        value
    }

    /// A command of this program, for this cluster.
    pub fn own_command(&self, name: &str, flags: &[&str]) -> String {
        self.manifests.command(name, Some(&self.git.id), flags)
    }

    pub fn finish(mut self) -> Vec<Finding> {
        self.not_dumped.dedup();
        if !self.not_dumped.is_empty() {
            let problem = format!("not verified, since the dump lacks it: {}", self.not_dumped.join(", "));
            let finding = self.git.location.finding(&NOT_VERIFIED, problem, "dump all that is compared");
            self.add(finding.with_detail("next", self.own_command("verify", &["--collect"])));
        }
        if !self.not_given.is_empty() {
            let problem = format!("not verified, since Git gives no final value: {}", self.not_given.join(", "));
            let fix = "verify the manifests as they are applied, with every variable filled in";
            self.add(self.git.location.finding(&NOT_VERIFIED, problem, fix));
        }
        self.findings
    }
}

/// `oc adm inspect` writes a value's length in its place.
fn is_redacted(value: &str) -> bool {
    value.strip_suffix(" bytes long").is_some_and(|length| length.parse::<u64>().is_ok())
}
