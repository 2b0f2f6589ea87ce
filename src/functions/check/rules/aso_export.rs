use super::prelude::*;
use crate::intent::client_ids::ClientIdSource;
use crate::krm::Key;
use crate::workload::aso::Store;

static RULE: Rule = Rule {
    id: "aso/export",
    family: Family::Aso,
    severity: Severity::Error,
    summary: "An identity cannot write its export, or a copy of one would be applied.",
    help: "Azure Service Operator does not overwrite a ConfigMap that it does not own. Give each identity its own, \
        and mark a copy that is kept in Git as local config; a copy that would be applied is a warning.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: app, namespace: azure}
 spec:
   location: eastus2
   owner: {name: identities}
   operatorSpec:
     configMaps:
       clientId: {name: app, key: clientId}
       principalId: {name: app, key: principalId}
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: worker, namespace: azure}
 spec:
   location: eastus2
   owner: {name: identities}
   operatorSpec:
     configMaps:
-      clientId: {name: app, key: worker}
+      clientId: {name: worker, key: clientId}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[aso::IDENTITY], in_identity) },
    Check { rule: &RULE, run: Run::Objects(&[Kind::CONFIG_MAP], in_config_map) },
    Check { rule: &RULE, run: Run::Cluster(in_cluster) },
];

fn in_identity(index: &Index<'_>, identity: &Object<'_>, report: &mut Report) {
    let key = identity.key();
    for (store, by_value, _) in Store::ALL {
        let (mut names, mut places) = (HashSet::new(), HashSet::new());
        for (_, export) in identity.at("spec.operatorSpec").get(by_value).entries() {
            let (name, entry) = (export.get("name"), export.get("key"));
            let first = index.workloads.aso.exports_to(store, &key.namespace, name.text()).first();
            if let Some(missing) = [&name, &entry].into_iter().find(|field| !field.exists()) {
                report.add(missing.finding(&RULE, format!("the CRD requires `{}`", missing.name()), "add it"));
            } else if !places.insert((name.text(), entry.text())) {
                report.add(entry.finding(&RULE, "another value is exported under this key", "give each its own"));
            } else if let Some(other) = first.filter(|first| first.identity != key && names.insert(name.text())) {
                let problem =
                    format!("{} exports to this {} too, and only one can own it", other.identity, store.kind().name);
                report.add(name.finding(&RULE, problem, "give each its own"));
            }
        }
    }
}

fn is_exported(index: &Index<'_>, config_map: &Key) -> bool {
    !index.workloads.aso.exports_to(Store::ConfigMap, &config_map.namespace, &config_map.name).is_empty()
}

fn in_config_map(index: &Index<'_>, config_map: &Object<'_>, report: &mut Report) {
    let mut owners = config_map.at("metadata.ownerReferences").items();
    if is_exported(index, config_map.key()) || owners.any(|owner| owner.get("kind").text() == aso::IDENTITY.name) {
        report.extend(applied(config_map));
    }
}

/// The identities that `iam` generates need not be in the input.
fn in_cluster(index: &Index<'_>, intent: &Intent, report: &mut Report) {
    if !matches!(intent.client_id_source.as_ref().and_then(|it| it.written()), Some(ClientIdSource::Exported)) {
        return;
    }
    let configured = intent.configs.iam_or_default().spec.namespace.as_deref();
    for component in COMPONENTS.iter() {
        let name = intent.export_name(component);
        let Some(name) = name.written() else { continue };
        for namespace in [configured.unwrap_or(&intent.id.namespace), ""] {
            let copies = index.open_copies(&Kind::CONFIG_MAP.key(namespace, name));
            report.extend(copies.filter_map(|config_map| applied(&config_map)));
        }
    }
}

fn applied(config_map: &Object<'_>) -> Option<Finding> {
    let problem = "this copy of an exported ConfigMap would be applied, and the operator could then not write its own";
    let fix = "annotate it with `config.kubernetes.io/local-config: \"true\"`";
    let finding = || config_map.at("metadata.name").finding(&RULE, problem, fix).with_severity(Severity::Warning);
    (!config_map.item.header.local_config).then(finding)
}
