use super::prelude::*;
use crate::azure::Cloud;
use crate::functions::check::guids;
use crate::krm::names::{closest, suggest};
use crate::workload::class::{self, CLASS};
use crate::yaml::Type;

static RULE: Rule = Rule {
    id: "csi/parameters",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "A SecretProviderClass has parameters that the Azure provider refuses.",
    help: "Every parameter is a string. The vault, the tenant and `objects` are required, at most one way of \
        signing in may be on, and the cloud must be one that the provider knows. The provider ignores unknown \
        keys, so a near miss is reported too. A value left empty is a warning, and so is a \
        SecretProviderClass with no parameters at all. With both the vault and the tenant left empty, \
        the SecretProviderClass counts as a template.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   parameters:
     keyvaultName: app-vault
-    useVMManagedIdentity: true
+    useVMManagedIdentity: "true"
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(CLASS, check) }];

const SWITCHES: [&str; 3] = ["usePodIdentity", "useVMManagedIdentity", "useAzureTokenProxy"];
const VALUES: [&str; 8] = [
    "keyvaultName",
    "tenantID",
    "tenantId",
    "objects",
    "userAssignedIdentityID",
    "clientID",
    "cloudName",
    "cloudEnvFileName",
];
const CLOUD_ALIASES: [&str; 2] = ["AzureCloud", "AzureUSGovernment"];

pub(super) fn is_known(key: &str) -> bool {
    SWITCHES.contains(&key) || VALUES.contains(&key)
}

fn check(_: &Index<'_>, class: &Object<'_>, report: &mut Report) {
    let Some(parameters) = class::parameters(class) else { return };
    if !parameters.exists() {
        let problem = "this SecretProviderClass has no `parameters`, so no pod can mount it";
        let fix = "add them, unless a patch does";
        return report.add(parameters.finding(&RULE, problem, fix).with_severity(Severity::Warning));
    }
    for (key, field) in parameters.entries() {
        let absent = SWITCHES.into_iter().chain(VALUES).filter(|known| parameters.get(known).written().is_none());
        if key == "secretObjects" {
            report.add(field.finding(&RULE, "this is not a parameter", "put it directly below `spec`"));
        } else if field.exists() && field.kind() != Type::String {
            report.add(field.type_mismatch(&RULE, Type::String));
        } else if let Some(meant) = closest(key, absent).filter(|_| !is_known(key)) {
            report.add(
                field
                    .key_finding(&RULE, format!("the provider ignores `{key}`"), format!("did you mean `{meant}`?"))
                    .warning_if(field.is_blank()),
            );
        }
    }
    let tenant = class::tenant(&parameters);
    report.extend(guids::tenant_id_fault(&tenant, &RULE));
    for field in [parameters.get("keyvaultName"), parameters.get("objects"), tenant].into_iter().filter(Field::is_blank)
    {
        report.add(
            field
                .finding(
                    &RULE,
                    format!("`{}` has no value, so no pod can mount this SecretProviderClass", field.name()),
                    "set it",
                )
                .warning_if(field.written().is_some())
                .placeholder_if(class::is_template(&parameters)),
        );
    }
    let mut is_one_on = false;
    for field in SWITCHES.map(|key| parameters.get(key)) {
        match class::switch(&field) {
            None => report.add(field.finding(
                &RULE,
                "the provider cannot read this as a boolean",
                "write \"true\" or \"false\"",
            )),
            Some(true) if std::mem::replace(&mut is_one_on, true) => {
                report.add(field.finding(
                    &RULE,
                    "the provider takes one way of signing in, and another is on",
                    "switch one off",
                ));
            }
            _ => {}
        }
    }
    let cloud = parameters.get("cloudName");
    let is_cloud = |name: &str| {
        Cloud::named(name).is_some_and(|it| it.known_to_csi)
            || CLOUD_ALIASES.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    if cloud.known().is_some_and(|name| !is_cloud(name.trim())) {
        let known: Vec<_> = Cloud::ALL.iter().filter(|it| it.known_to_csi).map(|it| it.name).collect();
        report.add(cloud.finding(&RULE, "the provider does not know this cloud", suggest(cloud.text(), &known)));
    }
}
