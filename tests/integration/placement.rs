//! Which Deployment gets the wiring, and what happens without one.

use serde_json::json;

use crate::support::*;

const OWN: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: dns, namespace: clusters-demo},
  spec: {template: {spec: {containers: [{name: app, image: app}], volumes: [{name: guest, emptyDir: {}}]}}}}";

fn second_cluster() -> String {
    read("testdata/parts/managed.yaml").replace("demo", "other")
}

#[test]
fn absent_deployments_are_one_finding_that_lists_them() {
    let input = Objects::control_plane("managed").without(INGRESS).without("Deployment/capi-provider");
    let skipped = input.evaluate();
    assert_eq!(skipped.findings(), ["info wire/absent-workload"]);
    assert!(skipped.items().has("SecretProviderClass/managed-azure-ingress"));
    input
        .set(CONFIG, "spec.absentWorkloads", "Fail")
        .refused("wire/absent-workload", "capi-provider, ingress-operator");
}

#[test]
fn a_deployment_of_the_operator_is_wired_with_a_warning() {
    let input = Objects::control_plane("managed");
    let owner = |api_version: &str| format!("[{{apiVersion: {api_version}, kind: HostedControlPlane, name: demo}}]");
    for (field, value) in [
        ("metadata.ownerReferences", owner("hypershift.openshift.io/v1beta1").as_str()),
        ("metadata.labels", "{hypershift.openshift.io/managed-by: control-plane-operator}"),
    ] {
        let run = input.clone().set(INGRESS, field, value).evaluate();
        assert_eq!(run.findings(), ["warning wire/operator-owned"]);
        assert_contains(&run.stderr, "owns ingress-operator in `clusters-demo`");
        assert!(names(run.items().get(INGRESS, "pod.volumes")).contains(&"ingress-cert"));
    }
    assert_eq!(input.set(INGRESS, "metadata.ownerReferences", &owner("example.com/v1")).evaluate().findings(), [""; 0]);
}

#[test]
fn a_deployment_that_nearly_has_the_name_is_a_warning_until_it_gets_its_role() {
    let renamed = |from: &str, to: &str| {
        Objects::control_plane("managed").set(&format!("Deployment/{from}"), "metadata.name", to)
    };
    let warns = |input: &Objects| input.evaluate().findings().contains(&"warning wire/similar-name".into());
    for (from, to, is_similar) in [
        ("azure-cloud-controller-manager", "cloud-controller-manager", true),
        ("cluster-image-registry-operator", "image-registry-operator", true),
        ("ingress-operator", "ingres-operator", true),
        ("capi-provider", "capi-provider-azure", true),
        ("azure-cloud-controller-manager", "kube-controller-manager", false),
        ("control-plane-operator", "control-plane-pki-operator", false),
        ("ingress-operator", "dns-operator", false),
    ] {
        assert_eq!(warns(&renamed(from, to)), is_similar, "{to}");
    }
    let input = renamed("azure-cloud-controller-manager", "cloud-controller-manager");
    let workloads = "[{role: cloudProvider, name: cloud-controller-manager}]";
    assert_contains(&input.evaluate().stderr, workloads);
    assert!(!warns(&input.clone().set("Deployment/cloud-controller-manager", "metadata.namespace", "other")));
    assert_eq!(input.set(CONFIG, "spec.workloads", workloads).evaluate().findings(), [""; 0]);
}

#[test]
fn a_deployment_without_a_namespace_belongs_to_the_only_selected_cluster() {
    let input = Objects::control_plane("managed").unset(INGRESS, "metadata.namespace");
    let is_wired = |input: &Objects| names(input.output().get(INGRESS, "pod.volumes")).contains(&"ingress-cert");
    assert!(is_wired(&input));
    let two = input.with(&second_cluster());
    assert!(!is_wired(&two));
    assert_contains(&two.evaluate().stderr, "has no namespace");
    assert!(is_wired(&two.set(CONFIG, "spec.clusterSelector.name", "demo")));
}

#[test]
fn the_control_plane_namespace_is_derived_or_given() {
    let namespace = |input: &Objects| input.output().get("Secret/azure-cloud-config", "metadata.namespace").clone();
    let input = Objects::control_plane("managed");
    assert_eq!(namespace(&input.clone().set(CLUSTER, "metadata.name", "a.b")), "clusters-a-b");
    let given = input.set(CONFIG, "spec.controlPlaneNamespace", "elsewhere");
    assert_eq!(namespace(&given), "elsewhere");
    given.with(&second_cluster()).refused("config/one-cluster", "2 are selected");
}

#[test]
fn a_deployment_that_kustomize_moved_out_of_reach_is_an_error() {
    let former = "{internal.config.kubernetes.io/previousNames: ingress-operator,
        internal.config.kubernetes.io/previousNamespaces: clusters-demo}";
    let input = Objects::control_plane("managed").set(INGRESS, "metadata.annotations", former);
    input.clone().set(INGRESS, "metadata.namespace", "over").refused("wire/moved", "parent overlay");
    input.set(INGRESS, "metadata.name", "p-ingress-operator").refused("wire/moved", "parent overlay");
}

#[test]
fn the_container_is_found_by_name_and_not_by_place() {
    let containers = "[{name: proxy, image: p}, {name: ingress-operator, image: i}]";
    let input = Objects::control_plane("managed").set(INGRESS, "pod.containers", containers);
    let output = input.output();
    assert_eq!(output.get(INGRESS, "pod.containers.0"), &json!({"name": "proxy", "image": "p"}));
    assert_eq!(names(output.get(INGRESS, "pod.containers.1.volumeMounts")), ["ingress-cert"]);
    input.set(INGRESS, "pod.containers.1.name", "main").refused("wire/container", "among [proxy, main]");
}

#[test]
fn a_workload_of_the_user_gets_the_identity_of_a_role() {
    let input =
        Objects::control_plane("workload").with(OWN).set(CONFIG, "spec.workloads", "[{role: ingress, name: dns}]");
    input.refused("wire/kubeconfig-volume", "`admin-kubeconfig`");
    let output = input.set(CONFIG, "spec.workloads.0.kubeconfigVolume", "guest").output();
    assert_eq!(names(output.get("Deployment/dns", "pod.initContainers.0.volumeMounts")), ["cloud-token", "guest"]);
    assert_eq!(names(output.get(INGRESS, "pod.initContainers")), ["cloud-token-minter"]);
}

#[test]
fn two_roles_cannot_share_a_mount_path() {
    let workloads = "[{role: ingress, name: dns}, {role: cloudProvider, name: dns}]";
    let input = Objects::control_plane("managed").with(OWN).set(CONFIG, "spec.workloads", workloads);
    input.refused("wire/container", "/mnt/certs");
}

fn with_partials(cluster: &str) -> Objects {
    Objects::from_files(&["testdata/parts/config.yaml", &format!("testdata/parts/{cluster}.yaml")]).set(
        CONFIG,
        "spec.absentWorkloads",
        "Patch",
    )
}

#[test]
fn a_partial_has_the_selector_the_main_container_first_and_no_arguments() {
    let output = with_partials("workload-kms").set(CONFIG, "spec.nativeSidecars", "false").output();
    assert!(!output.has(API_SERVER) && !output.has("Secret/kas-secret-encryption-config"));
    assert_eq!(output.get(INGRESS, "spec.selector"), &json!({"matchLabels": {"name": "ingress-operator"}}));
    assert_eq!(names(output.get(INGRESS, "pod.containers")), ["ingress-operator", "cloud-token-minter"]);
    for partial in output.of_kind("Deployment") {
        let main = &partial["spec"]["template"]["spec"]["containers"][0];
        assert!(main["args"].is_null() && main["image"].is_null(), "{main}");
        assert_eq!(partial["metadata"]["annotations"]["kustomize.toolkit.fluxcd.io/prune"], "Disabled");
    }
    assert_eq!(output.check().exits(0).findings(), [""; 0]);
}

#[test]
fn partials_are_regenerated_whole() {
    let cluster = Objects::from_files(&["testdata/parts/workload.yaml"]).0.remove(0);
    let switched = with_partials("managed").output().set_json(CLUSTER, "", cluster);
    assert_eq!(switched.output().sorted(), with_partials("workload").output().sorted());
}

#[test]
fn the_guest_target_gives_each_operand_its_own_client_id() {
    let disk = |cluster| {
        let input = Objects::control_plane(cluster).set(CONFIG, "spec.target", "Guest");
        assert_eq!(input.output().get(INGRESS, ""), input.get(INGRESS, ""));
        input.output().secret("azure-disk-credentials", "azure_client_id")
    };
    assert_eq!((disk("workload"), disk("managed")), (client_id(7), client_id(12)));
    let two = Objects::control_plane("managed").set(CONFIG, "spec.target", "Guest").with(&second_cluster());
    two.refused("config/one-cluster", "`target`");
}

#[test]
fn a_workload_whose_role_the_cluster_does_not_use_is_a_warning() {
    let with_role = |role| {
        Objects::control_plane("workload").set(
            CONFIG,
            "spec.workloads",
            &format!("[{{role: {role}, name: kube-apiserver}}]"),
        )
    };
    assert_eq!(with_role("kms").evaluate().findings(), ["warning wire/absent-workload"]);
    assert_eq!(with_role("controlPlaneOperator").evaluate().findings(), ["warning wire/absent-workload"]);
}
