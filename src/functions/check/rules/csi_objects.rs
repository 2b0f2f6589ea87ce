use super::prelude::*;
use crate::azure::key_vault::{ENCODINGS, is_secret_name};
use crate::krm::names::closest;
use crate::krm::rules::PLACEHOLDER;
use crate::workload::class::{self, CLASS, VaultObject};

static RULE: Rule = Rule {
    id: "csi/objects",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "A SecretProviderClass's `objects` cannot be read, or an item has a wrong value.",
    help: "`objects` is YAML inside a string, and each item of its `array` is again a string of YAML. An encoding \
        is `utf-8`, `hex` or `base64`, and only for secrets; `utf8` is none of them. A misspelt key, and two \
        objects that share a file, are warnings.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   parameters:
     keyvaultName: app-vault
     objects: |
       array:
         - |
           objectName: app
           objectType: secret
-          objectEncoding: utf8
+          objectEncoding: utf-8
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(CLASS, check) }];

/// For one SecretProviderClass. All stand at one field, so more would only bury the first.
const MAX_FINDINGS: usize = 20;
const TYPES: [&str; 3] = ["secret", "key", "cert"];
const KEYS: [&str; 8] = [
    "objectName",
    "objectAlias",
    "objectType",
    "objectVersion",
    "objectVersionHistory",
    "objectFormat",
    "objectEncoding",
    "filePermission",
];

fn is_version(text: &str) -> bool {
    text == "latest" || text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn faults(object: &VaultObject) -> impl Iterator<Item = (String, &'static str)> {
    let known = |key| Some(object.get(key)).filter(|value| !value.is_empty() && !is_unfinished(value));
    let given = |key| known(key).filter(|value| !names_a_value(value));
    let is_other = |key, allowed: &[&str]| {
        given(key).is_some_and(|value| !allowed.iter().any(|it| it.eq_ignore_ascii_case(value)))
    };
    let is_no_secret = given("objectType").is_some_and(|kind| kind != "secret");
    let file = object.file();
    let faults = [
        (object.get("objectName").is_empty(), "has no `objectName`", "add it"),
        (
            given("objectName").is_some_and(|name| !is_secret_name(name)),
            "has a name that Key Vault refuses",
            "use letters, digits and hyphens, and `objectAlias` for the file's name",
        ),
        (
            given("objectVersion").is_some_and(|version| !is_version(version)),
            "has an `objectVersion` that is not a version of Key Vault",
            "give its 32 hex digits, or nothing for the latest",
        ),
        (
            file.starts_with('/') || file.contains(".."),
            "has a file name that the provider refuses",
            "use a relative name without `..`",
        ),
        (
            object.get("objectType").is_empty() || given("objectType").is_some_and(|kind| !TYPES.contains(&kind)),
            "has no known `objectType`",
            "use `secret`, `key` or `cert`, in lower case",
        ),
        (is_other("objectEncoding", ENCODINGS), "has an unknown `objectEncoding`", "use `utf-8`, `hex` or `base64`"),
        (
            is_no_secret && known("objectEncoding").is_some(),
            "has an `objectEncoding`, which only a secret may",
            "remove it",
        ),
        (is_other("objectFormat", &["pem", "pfx"]), "has an unknown `objectFormat`", "use `pem` or `pfx`"),
        (
            is_no_secret && object.get("objectFormat").eq_ignore_ascii_case("pfx"),
            "has the format `pfx`, which only a secret may",
            "make it `objectType: secret`",
        ),
        (
            known("objectVersionHistory").is_some_and(|count| count.parse::<i32>().is_err()),
            "has an `objectVersionHistory` that is not a number",
            "give a whole number",
        ),
        (
            known("filePermission").is_some_and(|mode| u32::from_str_radix(mode, 8).is_err()),
            "has a `filePermission` that is not a file mode",
            "give an octal number, such as 0640",
        ),
    ];
    faults
        .into_iter()
        .filter(|(is_broken, ..)| *is_broken)
        .map(move |(_, fault, fix)| (format!("the item `{file:.60}` of `objects` {fault}"), fix))
}

fn check(_: &Index<'_>, class: &Object<'_>, report: &mut Report) {
    let Some(parameters) = class::parameters(class)
        .filter(|parameters| parameters.get("objects").as_str().is_some_and(|text| !text.is_empty()))
    else {
        return;
    };
    let field = parameters.get("objects");
    // In general a text of several lines counts as no placeholder, since it may have any comment in it.
    let unchecked = || field.finding(&PLACEHOLDER, "", "").placeholder_if(true);
    match class::objects(&parameters) {
        Ok(objects) => {
            if objects.iter().any(|object| object.keys().any(|key| is_unfinished(object.get(key)))) {
                report.add(unchecked());
            }
            let mut by_file = HashMap::new();
            let findings = objects.iter().flat_map(|object| {
                let is_overwriting = by_file.insert(object.file(), object).is_some_and(|earlier| earlier != object);
                item_findings(&field, object, is_overwriting)
            });
            let is_template = class::is_template(&parameters);
            report.extend(findings.take(MAX_FINDINGS).map(|finding| finding.placeholder_if(is_template)));
        }
        Err(_) if is_unfinished(field.text()) => report.add(unchecked()),
        Err((problem, fix)) => report.add(field.finding(&RULE, format!("`objects` {problem}"), fix)),
    }
}

fn item_findings(field: &Field<'_>, object: &VaultObject, is_overwriting: bool) -> Vec<Finding> {
    let warning = |fault: String, fix: String| {
        let problem = format!("the item `{:.60}` of `objects` {fault}", object.file());
        field.finding(&RULE, problem, fix).with_severity(Severity::Warning)
    };
    let mut findings: Vec<_> = faults(object).map(|(problem, fix)| field.finding(&RULE, problem, fix)).collect();
    for key in object.keys().filter(|key| !KEYS.contains(key)) {
        let fault = || format!("has the key `{key}`, which the provider ignores");
        findings.extend(closest(key, KEYS).map(|meant| warning(fault(), format!("did you mean `{meant}`?"))));
    }
    if is_overwriting && !object.file().is_empty() {
        let fix = "give each its own `objectAlias`";
        findings.push(warning("goes into the same file as an earlier one".into(), fix.into()));
    }
    findings
}
