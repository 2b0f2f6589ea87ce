use super::prelude::*;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::cluster::NODE_POOL;
use crate::krm::format::{Format, Label, Name};

static RULE: Rule = Rule {
    id: "api/name",
    family: Family::Api,
    severity: Severity::Error,
    summary: "The API server refuses the name or namespace of an identity object.",
    help: "Kubernetes takes neither capitals nor underscores, though Azure takes both. In an Azure Service Operator \
        object, put the name that Azure should have into `spec.azureName`.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
-metadata: {name: Shop_Reader, namespace: azure}
+metadata: {name: shop-reader, namespace: azure}
 spec:
+  azureName: Shop_Reader
   location: eastus2
   owner: {name: identities}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(KINDS, check) },
    Check { rule: &RULE, run: Run::Objects(aso::KINDS, check) },
];

/// A HostedCluster's name is checked where its control plane's namespace is derived.
const KINDS: &[Kind] = &[SECRET_PROVIDER_CLASS, capz::IDENTITY, NODE_POOL, Kind::SERVICE_ACCOUNT, Kind::SECRET];

fn check(index: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    // Neither is applied, and a patch with a `target` may have any name.
    if object.item.header.local_config || index.unfinished.is_patch_file(object.item.file()) {
        return;
    }
    report.extend(fault::<Name>(&object.at("metadata.name")));
    report.extend(fault::<Label>(&object.at("metadata.namespace")));
}

fn fault<F: Format>(field: &Field<'_>) -> Option<Finding> {
    let text = field.known().filter(|text| F::parse(text).is_none())?;
    let problem = format!("the API server refuses the {} `{text:.100}`", field.name());
    let is_one_word_in_capitals = text.bytes().all(|byte| byte.is_ascii_uppercase());
    let finding = field.finding(&RULE, problem, format!("use {}", F::EXPECTED));
    Some(finding.placeholder_if(is_one_word_in_capitals || names_a_value(text)))
}
