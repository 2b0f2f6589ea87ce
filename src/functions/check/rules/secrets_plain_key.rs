use super::prelude::*;
use crate::krm::placeholder::stands_for_a_secret;
use crate::krm::secret::{self, Confidential};

static RULE: Rule = Rule {
    id: "secrets/plain-key",
    family: Family::Secrets,
    severity: Severity::Warning,
    summary: "A cluster's private signing key or aescbc key is in the manifests in plain form.",
    help: "Base64 is not encryption. With the signing key, anyone can make a token for any of the cluster's Azure \
        identities. With the aescbc key, anyone can read the Secrets in a backup of etcd. Encrypt the Secret with \
        SOPS or Sealed Secrets, or keep it outside Git. Git keeps its history, so rotate the key too. Ignore this \
        rule where `check` runs after the Secret is decrypted.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform: {type: Azure}
   secretEncryption:
     type: aescbc
     aescbc: {activeKey: {name: prod-etcd-key}}
 ---
 apiVersion: v1
 kind: Secret
 metadata: {name: prod-etcd-key, namespace: clusters}
 stringData:
-  key: 0123456789abcdef0123456789abcdef
+  key: ENC[AES256_GCM,data:Zm9y,iv:ZXhhbXBsZQ==,tag:b25seQ==,type:str]
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

/// Where HyperShift reads either kind of key.
const DATA_KEY: &str = "key";

struct KeyKind {
    name: &'static str,
    harm: &'static str,
    is_plain: fn(&Confidential) -> bool,
}

const SIGNING: KeyKind = KeyKind {
    name: "private signing key",
    harm: "sign in as the cluster's Azure identities",
    is_plain: is_private_key,
};
const AESCBC: KeyKind = KeyKind { name: "aescbc key", harm: "decrypt the cluster's etcd", is_plain: is_aescbc_key };

fn check(index: &Index<'_>, report: &mut Report) {
    // Clusters may share a Secret, and one finding says enough.
    let mut seen = HashSet::new();
    for intent in index.intents() {
        let aescbc = intent.encryption.aescbc.iter().map(|name| (name, &AESCBC));
        for (name, kind) in aescbc.chain([(&intent.signing_key, &SIGNING)]) {
            let Some(name) = name.written() else { continue };
            // A Secret without a namespace gets the cluster's when both are applied.
            let keys = [&*intent.id.namespace, ""].map(|namespace| Kind::SECRET.key(namespace, name));
            for key in keys.into_iter().filter(|key| seen.insert((key.clone(), kind.name))) {
                report.extend(index.open_copies(&key).filter_map(|secret| plain_key(&secret, kind)));
            }
        }
    }
}

fn plain_key(object: &Object<'_>, kind: &KeyKind) -> Option<Finding> {
    secret::value(object, DATA_KEY).ok().filter(kind.is_plain)?;
    let problem = format!("this is a cluster's {} in plain form, so whoever reads it can {}", kind.name, kind.harm);
    let fix = "encrypt the Secret or keep it outside Git, and rotate the key";
    Some(Finding { excerpt: None, ..secret::field(object, DATA_KEY).key_finding(&RULE, problem, fix) })
}

fn is_private_key(value: &Confidential) -> bool {
    let text = value.reveal();
    text.contains("PRIVATE KEY-----") && !text.contains("ENCRYPTED")
}

/// A `secretGenerator` may read a whole file that SOPS has encrypted.
fn is_aescbc_key(value: &Confidential) -> bool {
    let text = value.reveal().trim();
    let is_binary = value.reveal().is_empty() && *value != Confidential::default();
    is_binary || !text.is_empty() && !text.contains("ENC[") && !stands_for_a_secret(text)
}
