use super::prelude::*;
use crate::krm::names::closest;
use crate::workload::aso::Store;

static RULE: Rule = Rule {
    id: "aso/from-config",
    family: Family::Aso,
    severity: Severity::Warning,
    summary: "A `...FromConfig` reference misses the ConfigMap or the key that the input has for it.",
    help: "The operator reads a ConfigMap of the object's own namespace, never a Secret, and waits with \
        `ConfigMapNotFound` until it is there. A ConfigMap of which the input shows no trace is not reported.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: cluster, namespace: azure}
 data: {issuer: "https://oidc.example.com/prod"}
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: app, namespace: azure}
 spec:
   owner: {name: app}
   audiences: ["api://AzureADTokenExchange"]
   subject: system:serviceaccount:apps:app
-  issuerFromConfig: {name: cluster, key: issuerURL}
+  issuerFromConfig: {name: cluster, key: issuer}
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Objects(&[aso::CREDENTIAL, aso::ASSIGNMENT], check) }];

fn check(index: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let references = ["issuerFromConfig", "subjectFromConfig", "principalIdFromConfig"];
    report.extend(references.into_iter().filter_map(|key| fault(index, &object.at("spec").get(key))));
}

fn fault(index: &Index<'_>, reference: &Field<'_>) -> Option<Finding> {
    let field = reference.get("name");
    let from = reference.object.item;
    let aso = &index.workloads.aso;
    let name = field.known()?;
    if aso.config_maps.may_have(from, name) {
        let found = aso.config_maps.find(from, name).filter(|it| it.item.key().is(Kind::CONFIG_MAP))?;
        return key_fault(&found.item.open(), &reference.get("key")).filter(|_| found.is_applied_with(from));
    }
    let (problem, fix) = if !aso.exports_to(Store::Secret, &from.key().namespace, name).is_empty() {
        (
            "the identity exports to a Secret of this name, and this reads a ConfigMap",
            "export under `configMaps`".into(),
        )
    } else if aso.config_maps.namesake(from, name).is_some() {
        ("the input has this ConfigMap only in another namespace", "put both objects into one namespace".into())
    } else {
        (
            "nothing in the input makes this ConfigMap",
            format!("did you mean `{}`?", aso.config_maps.near_miss(from, name)?),
        )
    };
    Some(field.finding(&RULE, problem, fix))
}

fn key_fault(config_map: &Object<'_>, field: &Field<'_>) -> Option<Finding> {
    let (data, key) = (config_map.at("data"), field.known()?);
    if !data.exists() || data.get(key).written().is_some() {
        return None;
    }
    let meant = closest(key, data.entries().map(|(key, _)| key));
    let fix = meant.map_or("add it".into(), |meant| format!("did you mean `{meant}`?"));
    Some(field.finding(&RULE, format!("{} has no such key", config_map.key()), fix))
}
