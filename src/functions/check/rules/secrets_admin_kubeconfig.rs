use super::prelude::*;
use std::io::Read;

use data_url::DataUrl;
use flate2::read::GzDecoder;

use super::MACHINE_CONFIG;
use crate::cluster::kubeconfig::{Verdict, classify_users, mentions_admin};
use crate::config::bootstrap;
use crate::krm::secret::{self, from_base64};
use crate::yaml;

static RULE: Rule = Rule {
    id: "secrets/admin-kubeconfig",
    family: Family::Secrets,
    severity: Severity::Error,
    summary: "An admin kubeconfig is headed for the nodes, or is kept in a ConfigMap.",
    help: "Whoever reads a MachineConfig, a ConfigMap or the kubelet's kubeconfig Secret would own the cluster. \
        Users are identified by their certificate or token, never by the name of their entry. Use the `bootstrap` \
        function, and treat the credential as leaked.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: Secret
 metadata: {name: kubeconfig-kubelet-secret, namespace: openshift-machine-api}
 stringData:
   kubeconfig: |
     users:
     - name: kubelet
       user:
-        token: e30.eyJzdWIiOiJzeXN0ZW06YWRtaW4ifQ.unsigned
+        token: e30.eyJzdWIiOiJzeXN0ZW06c2VydmljZWFjY291bnQ6b3BlbnNoaWZ0LW1hY2hpbmUtY29uZmlnLW9wZXJhdG9yOm5vZGUtYm9vdHN0cmFwcGVyIn0.unsigned
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[Kind::SECRET], in_secret) },
    Check { rule: &RULE, run: Run::Objects(&[Kind::CONFIG_MAP], in_config_map) },
    Check { rule: &RULE, run: Run::Objects(&[MACHINE_CONFIG], in_machine_config) },
];

/// Far more than any kubeconfig, so that a small compressed file cannot fill the memory.
const MAX_UNPACKED_BYTES: u64 = 1 << 20;

fn check(text: &str, field: &Field<'_>, report: &mut Report) {
    let is_admin =
        |piece: yaml::Piece<'_>| piece.parse().is_ok_and(|tree| classify_users(tree.root()).contains(&Verdict::Admin));
    if text.contains("users") && (mentions_admin(text) || yaml::documents(text).any(is_admin)) {
        let problem = "this holds an admin kubeconfig, so whoever reads it owns the cluster";
        let fix = "use the node bootstrapper's, and revoke this one";
        report.add(Finding { field_state: FieldState::Value, ..field.finding(&RULE, problem, fix) });
    }
}

fn in_secret(index: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let key = object.key();
    let is_target = index.configs.bootstrap.iter().any(|config| config.spec.target() == (&key.namespace, &key.name));
    if key.name == bootstrap::TARGET_NAME || is_target {
        for (name, _) in object.at("data").entries().chain(object.at("stringData").entries()) {
            check(secret::value(object, name).unwrap_or_default().reveal(), &secret::field(object, name), report);
        }
    }
}

fn in_config_map(_: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    for (_, field) in object.at("data").entries() {
        check(field.text(), &field, report);
        // A NodePool takes its MachineConfigs from ConfigMaps.
        let words = field.text().split(|c: char| c.is_whitespace() || "\"'".contains(c));
        words.filter_map(decode_data_url).for_each(|file| check(&file, &field, report));
    }
    for (_, field) in object.at("binaryData").entries() {
        check(from_base64(field.text()).unwrap_or_default().reveal(), &field, report);
    }
}

fn in_machine_config(_: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    for file in object.at("spec.config.storage.files").items() {
        for contents in file.get("append").items().chain([file.get("contents")]) {
            let (source, inline) = (contents.get("source"), contents.get("inline"));
            check(&decode_data_url(source.text()).unwrap_or_default(), &source, report);
            check(inline.text(), &inline, report);
        }
    }
}

/// The text of one of Ignition's `data:` URLs, which may be gzipped.
fn decode_data_url(url: &str) -> Option<String> {
    let (bytes, _fragment) = DataUrl::process(url).ok()?.decode_to_vec().ok()?;
    let mut text = String::new();
    match GzDecoder::new(&bytes[..]).take(MAX_UNPACKED_BYTES).read_to_string(&mut text) {
        Ok(_) => Some(text),
        Err(_) => String::from_utf8(bytes).ok(),
    }
}
