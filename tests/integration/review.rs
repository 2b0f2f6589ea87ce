//! `check` judges what the configs would generate, and refuses what `render` would.

use crate::support::*;

const NONE: [&str; 0] = [];
const IAM: &str = "AzureIAMConfig/azure";

fn cluster(part: &str) -> Objects {
    Objects::from_files(&[&format!("testdata/parts/{part}.yaml")])
}

fn with_iam() -> Objects {
    cluster("workload").with(
        "{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: azure},
        spec: {identityResourceGroup: identities, dnsZoneResourceGroup: dns}}",
    )
}

#[test]
fn check_fails_wherever_render_does() {
    let wired = || Objects::control_plane("workload-kms");
    let second = "{apiVersion: hcp-identity.io/v1, kind: AzureIdentityConfig, metadata: {name: second}}";
    let cases = [
        (with_iam().unset(IAM, "spec.identityResourceGroup"), "config/missing"),
        (wired().unset(CONFIG, "spec.images.kmsProvider"), "config/missing"),
        (wired().with(second), "config/overlap"),
        (wired().set(CONFIG, "spec.kms.retiredKeys", "[{keyName: etcd}]"), "config/invalid"),
        (wired().without(INGRESS).set(CONFIG, "spec.absentWorkloads", "Fail"), "wire/absent-workload"),
    ];
    for (input, rule) in cases {
        assert_contains(&run(&["render", "-"], input.to_documents()).exits(1).stderr, rule);
        assert_eq!(input.check().exits(1).findings(), [format!("error {rule}")]);
    }
    assert_eq!(with_iam().check().findings(), NONE);
    assert_eq!(wired().check().findings(), NONE);
}

#[test]
fn a_team_that_renders_nothing_is_asked_for_no_settings() {
    assert_eq!(cluster("managed-kms").check().findings(), NONE);
    let retiring = "{apiVersion: hcp-identity.io/v1, kind: AzureIdentityConfig, metadata: {name: a},
        spec: {kms: {retiredKeys: [{keyVaultName: demo-etcd, keyName: etcd, keyVersion: v0}]}}}";
    assert_eq!(cluster("managed-kms").with(retiring).check().findings(), NONE);
}

#[test]
fn a_fault_of_the_cluster_is_told_once() {
    const VAULT: &str = "azure.azureAuthenticationConfig.managedIdentities.controlPlane.managedIdentitiesKeyVault.name";
    assert_eq!(
        Objects::control_plane("managed").set(CLUSTER, VAULT, "a--b").check().findings(),
        ["error csi/vault-name"]
    );
    assert_eq!(with_iam().unset(CLUSTER, "azure.location").check().findings(), ["error api/required"]);
}

#[test]
fn a_change_to_what_is_generated_is_shown_at_its_cluster() {
    let moved = with_iam().set(IAM, "spec.identityResourceGroup", "elsewhere");
    let files = folder(&[("old.yaml", &with_iam().to_documents()), ("new.yaml", &moved.to_documents())]);
    let arguments = ["check", "--format", "json", "new.yaml", "--previous", "old.yaml"];
    let run = Run::of(binary().current_dir(&files).args(arguments)).exits(1);
    assert_eq!(run.findings(), ["error diff/destructive", "error aso/frozen-field"]);
    let result = &run.results()[1];
    assert_eq!([&result["file"]["path"], &result["resourceRef"]["kind"]], ["new.yaml", "HostedCluster"]);
    assert_contains(result["tags"]["generated"].as_str().unwrap(), "UserAssignedIdentity");
}

#[test]
fn a_whole_namesake_fills_no_gap() {
    let without_issuer = cluster("workload").unset(CLUSTER, "spec.issuerURL").to_documents();
    let files = folder(&[("dev/c.yaml", &cluster("workload").to_documents()), ("prod/c.yaml", &without_issuer)]);
    let run = Run::of(binary().current_dir(&files).args(["check", "--format", "json", "."]));
    assert_eq!(run.findings(), ["error federation/issuer-unreachable"]);
}

#[test]
fn a_kustomization_that_render_would_refuse_is_refused() {
    let nameless = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: a}}";
    let files = folder(&[
        ("kustomization.yaml", "resources: [all.yaml, map.yaml]"),
        ("all.yaml", &with_iam().to_documents()),
        ("map.yaml", nameless),
    ]);
    for command in ["render", "check"] {
        let run = Run::of(binary().current_dir(&files).args([command, "--no-build", "."])).exits(1);
        assert_contains(&(run.stdout + &run.stderr), "package/malformed");
    }
}
