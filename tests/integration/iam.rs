use serde_json::json;

use crate::support::*;

const IAM: &str = "AzureIAMConfig/azure";
const IDENTITIES: &str = "azure.azureAuthenticationConfig.workloadIdentities";

fn input(cluster: &str) -> Objects {
    Objects::from_files(&["functions/iam/example/first-pass/config.yaml", &format!("testdata/parts/{cluster}.yaml")])
}

fn second_pass() -> Objects {
    let paths = ["config", "cluster", "exported"].map(|name| format!("functions/iam/example/second-pass/{name}.yaml"));
    Objects::from_files(&paths.each_ref().map(String::as_str))
}

/// The last segment of each scope at which an identity has a role.
fn scopes(output: &Objects, identity: &str) -> Vec<String> {
    let own = output.of_kind("RoleAssignment").into_iter().map(|assignment| &assignment["spec"]);
    let own = own.filter(|spec| spec["principalIdFromConfig"]["name"] == format!("demo-{identity}-demo-x7k2p"));
    own.map(|spec| spec["owner"]["armId"].as_str().unwrap().rsplit('/').next().unwrap().into()).collect()
}

#[test]
fn equal_scopes_give_one_assignment() {
    assert_eq!(scopes(&input("workload").output(), "ingress"), ["demo", "demo-network", "dns"]);
    assert_eq!(scopes(&input("workload").set(IAM, "spec.dnsZoneResourceGroup", "DEMO").output(), "ingress").len(), 2);
    assert_eq!(scopes(&input("workload").output(), "cloud-provider"), ["demo", "demo-network"]);
}

#[test]
fn the_operator_has_an_identity_when_it_is_named_or_the_cluster_is_private() {
    let has_one = |input: Objects| input.output().has("UserAssignedIdentity/demo-control-plane-operator-demo-x7k2p");
    assert!(!has_one(input("workload")));
    assert!(has_one(input("workload").set(CLUSTER, "azure.topology", "Private")));
    assert!(has_one(input("workload").set(
        CLUSTER,
        &format!("{IDENTITIES}.controlPlaneOperator.clientID"),
        &client_id(3)
    )));
}

#[test]
fn kms_gets_an_assignment_on_its_vault_and_managed_hsm_a_command() {
    input("workload-kms").refused("config/missing", "keyVaultResourceGroup");
    assert_eq!(
        scopes(&input("workload-kms").set(IAM, "spec.keyVaultResourceGroup", "vaults").output(), "kms"),
        ["demo-etcd"]
    );
    let hsm =
        input("workload-kms").set(CLUSTER, "spec.secretEncryption.kms.azure.keyVaultType", "ManagedHSM").evaluate();
    assert!(scopes(&hsm.items(), "kms").is_empty());
    assert_contains(&hsm.stderr, "az keyvault role assignment create --hsm-name demo-etcd");
}

#[test]
fn a_disabled_registry_keeps_its_identity_and_loses_its_role() {
    let output = input("workload").output().set(CLUSTER, "spec.capabilities.disabled", "[ImageRegistry]").output();
    assert!(output.has("UserAssignedIdentity/demo-image-registry-demo-x7k2p"));
    assert!(scopes(&output, "image-registry").is_empty());
}

#[test]
fn deletion_in_azure_is_opt_in() {
    let with_policy = |output: &Objects, name| output.to_list().matches(&format!("reconcile-policy: {name}")).count();
    let output = input("workload").output();
    let generated = output.0.len() - 2;
    assert_eq!(with_policy(&output, "detach-on-delete"), generated);
    // Without a policy of its own, an object would inherit its namespace's.
    assert_eq!(with_policy(&output.set(IAM, "spec.onDelete", "Delete").output(), "manage"), generated);
}

#[test]
fn what_azure_would_refuse_is_refused() {
    input("workload").set(CLUSTER, "metadata.name", "a.b").refused("aso/name", "Azure refuses the name");
    input("workload").unset(CLUSTER, "spec.issuerURL").refused("federation/issuer-unreachable", "immutable");
    input("workload").set(CLUSTER, "azure.resourceGroup", "${GROUP}").refused("cluster/sealed-placeholder", "hashed");
}

#[test]
fn a_managed_cluster_gets_a_finding_and_no_objects() {
    let run = input("managed").evaluate();
    assert_eq!((run.items(), run.findings()), (input("managed"), vec!["info iam/managed-cluster".into()]));
}

#[test]
fn exported_client_ids_fill_the_cluster_and_follow_a_change() {
    let (output, exported) = (second_pass().output(), "ConfigMap/demo-ingress-demo-x7k2p");
    assert_eq!(output.get(CLUSTER, "spec"), input("workload").get(CLUSTER, "spec"));
    let changed = output.set(exported, "data.clientId", &client_id(50)).output();
    assert_eq!(changed.secret("azure-ingress-credentials", "azure_client_id"), client_id(50));
    second_pass().without(exported).refused("iam/client-ids", "demo-ingress-demo-x7k2p");
    second_pass()
        .set(CLUSTER, &format!("{IDENTITIES}.ingress.clientID"), &client_id(50))
        .refused("package/conflict", "clientID");
}

#[test]
fn the_file_of_the_cli_fills_the_cluster_and_its_kms_identity() {
    let whole = input("workload-kms");
    let mut file = whole.get(CLUSTER, IDENTITIES).clone();
    file["kmsClientID"] = json!(client_id(9));
    let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ids", "namespace": "clusters"},
        "data": {"workload-identities.json": file.to_string()}});
    let output = (whole.clone().with(&map.to_string()))
        .unset(CLUSTER, "azure.azureAuthenticationConfig")
        .unset(CLUSTER, "spec.secretEncryption.kms.azure.workloadIdentity")
        .set(IAM, "spec.keyVaultResourceGroup", "vaults")
        .set(IAM, "spec.clientIDsFrom.configMap", "ids")
        .output();
    assert_eq!(output.get(CLUSTER, "spec"), whole.get(CLUSTER, "spec"));
    assert_eq!(output.check().exits(0).findings(), [""; 0]);
}

#[test]
fn an_assignment_that_azure_would_refuse_is_reported() {
    let config = "{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: azure},
        spec: {identityResourceGroup: a, dnsZoneResourceGroup: b, keyVaultResourceGroup: c}}";
    let input = Objects::from_files(&["testdata/parts/workload-kms.yaml"]).with(config);
    let bad_vault = input.set(CLUSTER, "spec.secretEncryption.kms.azure.activeKey.keyVaultName", "1--x");
    bad_vault.refused("cluster/invalid-field", "a vault's name");
}
