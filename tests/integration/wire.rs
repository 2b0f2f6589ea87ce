//! What the cluster's fields do to the wiring. `testdata/golden` has the whole of each mode.

use serde_json::{Value as Json, json};

use crate::support::*;

fn cloud_config(output: &Objects) -> Json {
    yaml(&output.secret("azure-cloud-config", "cloud.conf"))
}

#[test]
fn a_disabled_capability_needs_no_identity_and_gets_no_wiring() {
    let input = Objects::control_plane("managed")
        .set(CLUSTER, "spec.capabilities.disabled", "[ImageRegistry]")
        .unset(CLUSTER, "azure.azureAuthenticationConfig.managedIdentities.controlPlane.imageRegistry");
    let (output, registry) = (input.output(), "Deployment/cluster-image-registry-operator");
    assert_eq!(output.get(registry, ""), input.get(registry, ""));
    assert!(!output.has("SecretProviderClass/managed-azure-image-registry"));
}

#[test]
fn plain_sidecars_follow_the_main_container() {
    let output = Objects::control_plane("workload").set(CONFIG, "spec.nativeSidecars", "false").output();
    assert_eq!(names(output.get(INGRESS, "pod.containers")), ["ingress-operator", "cloud-token-minter"]);
    assert!(output.get(INGRESS, "pod.containers.1.restartPolicy").is_null());
    assert!(output.get(INGRESS, "pod.initContainers").is_null());
}

#[test]
fn a_sovereign_cloud_is_named_in_classes_only_on_request() {
    let input = Objects::control_plane("managed").set(CLUSTER, "azure.cloud", "AzureUSGovernmentCloud");
    let (class, name) = ("SecretProviderClass/managed-azure-ingress", "spec.parameters.cloudName");
    let output = input.output();
    assert_eq!(cloud_config(&output)["cloud"], "AzureUSGovernmentCloud");
    assert_eq!(
        output.get("AzureClusterIdentity/demo", "spec.userAssignedIdentityCredentialsCloudType"),
        "usgovernment"
    );
    assert!(output.get(class, name).is_null());
    assert_eq!(input.set(CONFIG, "spec.setCloudName", "true").output().get(class, name), "AzureUSGovernmentCloud");
}

#[test]
fn probe_annotations_reach_the_cloud_config_with_the_escapes_of_go() {
    let annotation = |name| format!("metadata.annotations.hypershift.openshift.io/{name}");
    let input = Objects::control_plane("workload")
        .set(CLUSTER, &annotation("shared-load-balancer-health-probe-path"), r#"'/z?a=<1>&b="2"'"#)
        .set(CLUSTER, &annotation("shared-load-balancer-health-probe-port"), "'10356'");
    let text = input.output().secret("azure-cloud-config", "cloud.conf");
    assert_contains(&text, r#"ProbePath": "/z?a=\u003c1\u003e\u0026b=\"2\"","#);
    assert_contains(&text, "ProbePort\": 10356\n}");
    let by_port = input.set(CLUSTER, &annotation("azure-load-balancer-health-probe-mode"), "servicenodeport").output();
    assert_eq!(cloud_config(&by_port)["clusterServiceLoadBalancerHealthProbeMode"], "servicenodeport");
    assert!(cloud_config(&by_port)["clusterServiceSharedLoadBalancerHealthProbePort"].is_null());
}

#[test]
fn the_registry_identity_goes_to_the_nodes_alone() {
    let id = "/subscriptions/s/resourceGroups/g/providers/Microsoft.ManagedIdentity/userAssignedIdentities/pull";
    let path = "azure.containerRegistry.credentials.managedIdentity.resourceID";
    let output = Objects::control_plane("managed").set(CLUSTER, path, id).output();
    let for_nodes = yaml(output.get("ConfigMap/azure-cloud-config", "data.cloud.conf").as_str().unwrap());
    assert_eq!(for_nodes["userAssignedIdentityID"], id);
    assert!(cloud_config(&output)["userAssignedIdentityID"].is_null());
}

#[test]
fn a_partial_cluster_gets_the_defaults_of_the_crd() {
    let unused = ["spec.release", "spec.services", "spec.pullSecret", "spec.issuerURL", "azure.resourceGroup"];
    let input = unused.into_iter().fold(Objects::control_plane("managed"), |input, path| input.unset(CLUSTER, path));
    let config = cloud_config(&input.output());
    assert_eq!((&config["cloud"], &config["resourceGroup"]), (&json!("AzurePublicCloud"), &json!("default")));
}

#[test]
fn many_clusters_are_wired_as_each_is_alone() {
    let modes = ["managed", "workload", "managed-kms", "workload-kms", "certificate"];
    let renamed = |objects: Objects, index| {
        Objects::parse(&objects.without(CONFIG).to_documents().replace("demo", &format!("c{index}"))).0
    };
    let (mut fleet, mut expected) = (Objects::from_files(&["testdata/parts/config.yaml"]), Vec::new());
    for (index, mode) in modes.iter().cycle().take(10).enumerate() {
        let own = renamed(Objects::control_plane(mode), index);
        expected.extend(Objects([&fleet.0[..1], &own].concat()).output().without(CONFIG).0);
        fleet.0.extend(own);
    }
    let output = fleet.output().without(CONFIG).0;
    assert_eq!(output.len(), expected.len());
    assert!(expected.iter().all(|object| output.contains(object)));
}

#[test]
fn a_cluster_of_another_platform_passes_through() {
    let input = Objects::control_plane("managed").set(CLUSTER, "spec.platform", "{type: AWS, aws: {region: x}}");
    let run = input.evaluate();
    assert_eq!((run.items(), run.findings()), (input, vec!["warning config/no-cluster".into()]));
}

#[test]
fn a_placeholder_that_stays_in_plain_text_is_carried_over() {
    let output = Objects::control_plane("managed").set(CONFIG, "spec.keyVaultUserClientID", "${READER}").output();
    let class = "SecretProviderClass/managed-azure-ingress";
    assert_eq!(output.get(class, "spec.parameters.userAssignedIdentityID"), "${READER}");
}

#[test]
fn no_value_breaks_out_of_the_text_that_it_is_written_into() {
    let name = "azure.azureAuthenticationConfig.managedIdentities.controlPlane.ingress.credentialsSecretName";
    let input = Objects::control_plane("managed-kms");
    input.clone().set(CLUSTER, name, r#""x\n    objectType: key""#).refused("cluster/invalid-field", "cannot be");
    let key = "spec.secretEncryption.kms.azure.activeKey.keyName";
    input.set(CLUSTER, key, "etcd --managed-hsm").refused("cluster/invalid-field", "one word");
}

#[test]
fn a_class_gets_an_earlier_sync_wave_only_if_its_namespace_exists_by_then() {
    let wave = |input: Objects| {
        let annotation = "metadata.annotations.argocd.argoproj.io/sync-wave";
        input.output().get("SecretProviderClass/managed-azure-ingress", annotation).as_str().map(String::from)
    };
    let applied = Objects::control_plane("managed");
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: clusters-demo}}";
    let local = applied.clone().set(CLUSTER, "metadata.annotations.config.kubernetes.io/local-config", "'true'");
    assert_eq!(wave(applied.clone().with(namespace)).as_deref(), Some("-1"));
    assert_eq!(wave(local).as_deref(), Some("-1"));
    assert_eq!(wave(applied), None);
}

#[test]
fn a_release_image_stays_one_word_of_the_suggested_command() {
    let input = Objects::control_plane("workload").unset(CONFIG, "spec.images");
    let input = input.set(CLUSTER, "spec.release.image", "'a.invalid/$(id);b:4.23.0'");
    input.refused("config/missing", "images.tokenMinter");
    let stderr = run(&["render", "-"], input.to_documents()).stderr;
    assert_contains(&stderr, "`oc adm release info 'a.invalid/$(id);b:4.23.0' --image-for=hypershift`");
}
