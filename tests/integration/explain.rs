//! `explain` shows all that Azure compares, and agrees with `iam`.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::support::*;

const IAM: &str = "{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: iam}, spec: {
  identityResourceGroup: identities, dnsZoneResourceGroup: dns, keyVaultResourceGroup: vaults,
  extraIdentities: [{name: backup, serviceAccounts: [velero/velero], grants: [{role: Contributor, scope: /subscriptions/5b5e0000-0000-4000-8000-000000000002}]}]}}";

fn explained(input: &Objects) -> Json {
    yaml(&run(&["explain", "--format", "json", "-"], input.to_documents()).exits(0).stdout)["clusters"][0].take()
}

fn entries(list: &Json) -> &[Json] {
    list.as_array().unwrap()
}

fn text(json: &Json) -> String {
    json.as_str().unwrap().to_owned()
}

/// Each identity by its name, and each grant as `identity role scope`.
fn azure_side_of_explain(cluster: &Json) -> BTreeSet<String> {
    let components = entries(&cluster["components"]).iter().map(|row| (text(&row["identityName"]), row));
    let extras = entries(&cluster["extraIdentities"]).iter().map(|row| (text(&row["name"]), row));
    let mut facts = BTreeSet::new();
    for (name, row) in components.chain(extras) {
        for role in entries(&row["roles"]) {
            facts
                .extend(entries(&role["scopes"]).iter().map(|it| format!("{name} {} {}", text(&role["id"]), text(it))));
        }
        facts.insert(name);
    }
    facts
}

fn azure_side_of_iam(output: &Objects) -> BTreeSet<String> {
    let identities = output.of_kind("UserAssignedIdentity").into_iter().map(|it| text(&it["metadata"]["name"]));
    let grants = output.of_kind("RoleAssignment").into_iter().map(|assignment| {
        let spec = &assignment["spec"];
        let role = text(&spec["roleDefinitionReference"]["armId"]);
        let (identity, scope) = (text(&spec["principalIdFromConfig"]["name"]), text(&spec["owner"]["armId"]));
        format!("{identity} {} {scope}", role.rsplit('/').next().unwrap())
    });
    identities.chain(grants).collect()
}

#[test]
fn explain_and_iam_name_the_same_identities_and_assignments() {
    let cluster = Objects::from_files(&["testdata/parts/workload-kms.yaml"]).with(IAM);
    let variants = [
        cluster.clone(),
        cluster.clone().set(CLUSTER, "spec.capabilities.disabled", "[Ingress]"),
        cluster.clone().set(CLUSTER, "spec.capabilities.disabled", "[Ingress, ImageRegistry]"),
        cluster.clone().set(CLUSTER, "azure.topology", "Private"),
        cluster.clone().unset(CLUSTER, "spec.secretEncryption"),
        cluster.set("AzureIAMConfig/iam", "spec.names.ingress", "id-{name}-ingress"),
    ];
    for input in variants {
        assert_eq!(azure_side_of_explain(&explained(&input)), azure_side_of_iam(&input.output()));
    }
}

#[test]
fn a_disabled_component_that_keeps_its_identity_is_shown_as_not_running() {
    let cluster =
        explained(&Objects::control_plane("workload").set(CLUSTER, "spec.capabilities.disabled", "[Ingress]"));
    let stopped = entries(&cluster["components"]).iter().filter(|row| row["runs"] == false);
    assert_eq!(stopped.map(|row| text(&row["role"])).collect::<Vec<_>>(), ["ingress"]);
}

#[test]
fn a_managed_cluster_shows_its_roles_its_data_plane_subjects_and_who_reads_the_vault() {
    let input = Objects::control_plane("managed");
    let cluster = explained(&input);
    let reader = input.get(CONFIG, "spec.keyVaultUserClientID");
    assert_eq!(cluster["keyVault"], json!({"name": "demo-identities", "readerClientID": reader}));
    assert_eq!([&cluster["issuer"], &cluster["audience"]], ["https://oidc.example.com/demo", "openshift"]);
    let rows = entries(&cluster["components"]);
    assert!(rows.iter().all(|row| entries(&row["roles"]).len() == 1));
    let federated = rows.iter().filter(|row| !entries(&row["subjects"]).is_empty());
    assert_eq!(federated.map(|row| text(&row["role"])).collect::<Vec<_>>(), ["imageRegistry", "disk", "file"]);
}
