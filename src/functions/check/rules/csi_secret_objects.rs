use super::prelude::*;
use crate::krm::names::{closest, is_dns_subdomain};
use crate::workload::class::{self, CLASS, Files, VaultObject};

static RULE: Rule = Rule {
    id: "csi/secret-objects",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "The driver cannot make a Secret that a SecretProviderClass lists in `secretObjects`.",
    help: "Each needs `secretName`, `type` and `data`. An `objectName` there is the name of a mounted file, which is \
        the object's alias if it has one. A TLS Secret has exactly the keys `tls.crt` and `tls.key`, and the \
        private key comes only with `objectType: secret`. The mount itself succeeds, so the fault shows only in \
        the driver's log, and in pods that wait for the Secret.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   provider: azure
   parameters:
     objects: |
       array:
         - |
           objectName: app-password
           objectAlias: password
           objectType: secret
   secretObjects:
   - secretName: app
     type: Opaque
     data:
-    - {key: password, objectName: app-password}
+    - {key: password, objectName: password}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(CLASS, check) }];

const TLS: &str = "kubernetes.io/tls";
/// The keys without which the API server refuses a Secret of a type.
const REQUIRED_KEYS: [(&str, &[&str]); 4] = [
    (TLS, &["tls.crt", "tls.key"]),
    ("kubernetes.io/dockerconfigjson", &[".dockerconfigjson"]),
    ("kubernetes.io/dockercfg", &[".dockercfg"]),
    ("kubernetes.io/ssh-auth", &["ssh-privatekey"]),
];

/// The SecretProviderClass's objects, as `secretObjects` refers to them.
struct Mounted<'c> {
    files: Option<Files>,
    by_name: HashMap<&'c str, &'c VaultObject>,
    by_file: HashMap<&'c str, &'c VaultObject>,
}

fn check(index: &Index<'_>, class: &Object<'_>, report: &mut Report) {
    let secrets = class.at("spec.secretObjects");
    let Some(parameters) = class::parameters(class).filter(|_| secrets.exists()) else { return };
    let objects = class::objects(&parameters).unwrap_or_default();
    let mounted = Mounted {
        files: Files::of(&parameters).filter(|_| !index.unfinished.may_be_changed(class.item)),
        by_name: objects.iter().map(|object| (object.get("objectName"), object)).collect(),
        by_file: objects.iter().map(|object| (object.file(), object)).collect(),
    };
    let mut names = HashSet::new();
    for secret in secrets.items() {
        check_secret(&secret, report);
        let name = secret.get("secretName");
        if name.known().is_some_and(|name| !names.insert(name)) {
            let problem = "an earlier entry makes this Secret too, and the driver does not merge them";
            report.add(name.finding(&RULE, problem, "list all keys in one entry").with_severity(Severity::Warning));
        }
        let mut sources = HashMap::new();
        for entry in secret.get("data").items() {
            let (key, source) = (entry.get("key"), entry.get("objectName").text());
            report.extend(key_fault(&secret, &key).or_else(|| source_fault(&entry, &mounted)));
            if key.known().and_then(|key| sources.insert(key, source)).is_some_and(|earlier| earlier != source) {
                let finding = key.finding(&RULE, "this key overwrites an earlier one", "give each its own name");
                report.add(finding.with_severity(Severity::Warning));
            }
        }
    }
}

fn check_secret(secret: &Field<'_>, report: &mut Report) {
    let (name, data) = (secret.get("secretName"), secret.get("data"));
    for field in [name.clone(), secret.get("type"), data.clone()].into_iter().filter(Field::is_blank) {
        let fix = if field.name() == "type" { "add `type: Opaque`" } else { "add it" };
        report.add(field.finding(&RULE, format!("the driver makes no Secret without `{}`", field.name()), fix));
    }
    if name.known().is_some_and(|name| !is_dns_subdomain(name.trim())) {
        let fix = "use lower-case letters, digits, hyphens and dots";
        let finding = name.finding(&RULE, "the API server refuses a Secret of this name", fix);
        report.add(finding.placeholder_if(names_a_value(name.text())));
    }
    let kind = secret.get("type").text().trim();
    let required = REQUIRED_KEYS.iter().filter(|(of, _)| *of == kind && data.exists()).flat_map(|(_, keys)| *keys);
    for key in required {
        if !data.items().map(|entry| entry.get("key")).any(|own| own.text().trim() == *key || own.is_placeholder()) {
            report.add(data.finding(&RULE, format!("a Secret of type {kind} needs the key `{key}`"), "add it"));
        }
    }
}

fn key_fault(secret: &Field<'_>, key: &Field<'_>) -> Option<Finding> {
    let text = key.text().trim();
    let (problem, fix) = if text.is_empty() {
        ("the driver makes no Secret while an entry has no `key`", "add it")
    } else if !text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
        ("the API server refuses a Secret with this key", "use letters, digits and `-_.`")
    } else if secret.get("type").text().trim() == TLS && !["tls.crt", "tls.key"].contains(&text) {
        ("the driver writes only `tls.crt` and `tls.key` into a TLS Secret", "move this to another Secret")
    } else {
        return None;
    };
    Some(key.finding(&RULE, problem, fix))
}

fn source_fault(entry: &Field<'_>, mounted: &Mounted<'_>) -> Option<Finding> {
    /// Enough for a hint, and it keeps the work linear.
    const MAX_COMPARED: usize = 200;
    let field = entry.get("objectName");
    let name = field.text().trim();
    if name.is_empty() {
        return Some(field.finding(&RULE, "the driver makes no Secret while an entry has no `objectName`", "add it"));
    }
    let files = mounted.files.as_ref()?;
    if !files.may_hold(name) {
        let alias = mounted.by_name.get(name).map(|object| format!("use the object's alias, `{:.100}`", object.file()));
        let near = || closest(name, files.names().take(MAX_COMPARED)).map(|meant| format!("did you mean `{meant}`?"));
        let fix = alias.or_else(near).unwrap_or_else(|| "add the object to `objects`".into());
        return Some(field.finding(
            &RULE,
            "the SecretProviderClass mounts no file of this name, so the Secret is never made",
            fix,
        ));
    }
    let kind = mounted.by_file.get(name)?.get("objectType");
    (entry.get("key").text() == "tls.key" && ["cert", "key"].contains(&kind)).then(|| {
        let problem = format!("an object of type `{kind}` holds no private key");
        field.finding(&RULE, problem, "fetch the certificate with `objectType: secret`")
    })
}
