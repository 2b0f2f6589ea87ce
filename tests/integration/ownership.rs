//! Update in place, pruning and conflicts.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

const RECORD: &str = "metadata.annotations.hcp-identity.io/ownership";
const CHECKSUM: &str = "spec.template.metadata.annotations.hcp-identity.io/checksum";
const PATH_VARIABLE: &str = "pod.containers.0.env.MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH";

/// One step in the life of a package.
fn step(objects: Objects, choice: usize) -> Objects {
    let cluster = |part: &str| Objects::from_files(&[&format!("testdata/parts/{part}.yaml")]).0.remove(0);
    match choice {
        0..3 => objects.set_json(CLUSTER, "", cluster(["managed", "workload", "certificate"][choice])),
        3 => objects.set(CLUSTER, "spec.capabilities.disabled", "[Ingress, ImageRegistry]"),
        4 => objects.set(CLUSTER, "azure.location", "eastus2"),
        5 => objects.set(CONFIG, "spec.nativeSidecars", "false"),
        6 => objects.set(CONFIG, "spec.nativeSidecars", "true"),
        7 => objects.set(CONFIG, "spec.authentication", "MSI"),
        8 => objects.set(CONFIG, "spec.authentication", "FromCluster"),
        _ => objects.set(CONFIG, "spec.controlPlaneNamespace", "elsewhere"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(24) })]

    #[test]
    fn a_run_over_old_output_equals_a_run_over_fresh_input(choices in prop::collection::vec(0..10usize, 1..5)) {
        let mut fresh = Objects::control_plane("managed");
        let mut in_place = fresh.output();
        for choice in choices {
            (fresh, in_place) = (step(fresh, choice), step(in_place, choice).output());
        }
        prop_assert_eq!(in_place.sorted(), fresh.output().sorted());
    }
}

#[test]
fn pruning_gives_back_the_text_that_was_there() {
    let list = read("testdata/lists/by-hand.yaml");
    let wired = run(&[], &*list).exits(0).stdout;
    let pruned =
        run(&[], wired.replace("    infraID:", "    capabilities: {disabled: [Ingress]}\n    infraID:")).exits(0);
    assert_contains(&pruned.stdout, "            - {name: ANSWER, value: \"yes\"}\n            volumeMounts: []\n");
    assert!(!pruned.stdout.contains("ingress-cert") && !pruned.stdout.contains("managed-azure-ingress"));
}

#[test]
fn a_changed_identity_rolls_only_its_own_pod() {
    let before = Objects::control_plane("workload").output();
    let path = "azure.azureAuthenticationConfig.workloadIdentities.ingress.clientID";
    let after = before.clone().set(CLUSTER, path, &client_id(50)).output();
    assert_ne!(before.get(INGRESS, CHECKSUM), after.get(INGRESS, CHECKSUM));
    assert_eq!(before.get("Deployment/capi-provider", ""), after.get("Deployment/capi-provider", ""));
}

#[test]
fn what_the_user_adds_beside_ours_stays() {
    let edited = Objects::control_plane("managed")
        .output()
        .set(INGRESS, "pod.volumes.mine", "{name: mine, emptyDir: {}}")
        .set("Secret/azure-cloud-config", "metadata.labels", "{team: a}");
    let output =
        edited.set(CLUSTER, "spec.capabilities.disabled", "[Ingress]").set(CLUSTER, "azure.location", "x").output();
    assert_eq!(names(output.get(INGRESS, "pod.volumes")), ["admin-kubeconfig", "mine"]);
    assert_eq!(output.get("Secret/azure-cloud-config", "metadata.labels.team"), "a");
}

#[test]
fn wiring_that_hypershift_made_is_left_alone_and_never_pruned() {
    let mut theirs = Objects::control_plane("workload").output();
    for id in [INGRESS, "Secret/azure-ingress-credentials"] {
        theirs = theirs.unset(id, "metadata.annotations");
    }
    let theirs = theirs
        .unset(INGRESS, "spec.template.metadata.annotations")
        .set(INGRESS, "pod.initContainers.0.image", "mirror.example.com/hypershift")
        .set(INGRESS, "pod.initContainers.0.terminationMessagePolicy", "File");
    assert_eq!(theirs.output().get(INGRESS, "pod"), theirs.get(INGRESS, "pod"));
    let disabled = theirs.output().set(CLUSTER, "spec.capabilities.disabled", "[Ingress]").output();
    assert_eq!(disabled.get(INGRESS, ""), theirs.get(INGRESS, ""));
    assert!(disabled.has("Secret/azure-ingress-credentials"));
}

#[test]
fn what_differs_and_is_not_ours_is_a_conflict() {
    let conflicts = [
        (PATH_VARIABLE, "{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: /other}"),
        ("pod.volumes.1", "{name: ingress-cert, emptyDir: {}}"),
        ("pod.containers.0.volumeMounts", "[{name: admin-kubeconfig, mountPath: /mnt/certs/}]"),
    ];
    for (path, value) in conflicts {
        Objects::control_plane("managed").set(INGRESS, path, value).refused("package/conflict", "onConflict: Replace");
    }
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: azure-cloud-config, namespace: clusters-demo},
        stringData: {cloud.conf: hunter2}}";
    let failed = Objects::control_plane("managed").with(secret).refused("package/conflict", "this Secret");
    assert!(!failed.stderr.contains("hunter2"));
}

#[test]
fn a_port_that_is_taken_is_a_conflict_even_with_replace() {
    let input = Objects::control_plane("managed-kms").set(CONFIG, "spec.onConflict", "Replace");
    input.set(API_SERVER, "pod.containers.0.ports", "[{containerPort: 8787}]").refused("package/conflict", "port 8787");
}

#[test]
fn replace_overwrites_and_what_it_overwrote_is_never_pruned() {
    let class = "{apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass,
        metadata: {name: managed-azure-ingress, namespace: clusters-demo}, spec: {provider: vault}}";
    let replaced = Objects::control_plane("managed")
        .with(class)
        .set(INGRESS, PATH_VARIABLE, "{name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, valueFrom: {}}")
        .set(CONFIG, "spec.onConflict", "Replace")
        .output();
    let disabled = replaced.set(CLUSTER, "spec.capabilities.disabled", "[Ingress]").output();
    assert_eq!(disabled.get("SecretProviderClass/managed-azure-ingress", "spec.provider"), "azure");
    assert_eq!(disabled.get(INGRESS, PATH_VARIABLE)["value"], "/mnt/certs/demo-ingress");
    assert!(disabled.get(INGRESS, PATH_VARIABLE)["valueFrom"].is_null());
}

#[test]
fn a_run_prunes_only_for_the_owners_that_it_selected() {
    let wired = Objects::control_plane("managed").output();
    for (key, value) in [("spec.target", "Guest"), ("spec.clusterSelector.name", "other")] {
        let output = wired.clone().set(CONFIG, key, value).output().without(CONFIG);
        assert!(wired.clone().without(CONFIG).0.iter().all(|object| output.0.contains(object)), "{key}");
    }
    let orphans = wired.without(CLUSTER);
    let run = orphans.evaluate();
    assert_eq!(run.items(), orphans);
    assert_contains(&run.stderr, "warning[package/orphan]");
}

#[test]
fn a_record_that_cannot_be_read_stops_the_run() {
    let wired = Objects::control_plane("managed").output();
    wired.clone().set(INGRESS, RECORD, "'{\"version\":2}'").refused("package/ownership-record", "upgrade");
    wired.set(INGRESS, RECORD, "'{\"vers'").refused("package/ownership-record", "damaged");
}

#[test]
fn a_copy_of_a_generated_object_is_kept_and_a_renamed_one_is_not() {
    let (original, copy) = ("Secret/azure-cloud-config", "Secret/mine");
    let wired = Objects::control_plane("managed").output();
    let renamed = wired.clone().set(original, "metadata.name", "mine");
    assert_eq!(renamed.output().sorted(), wired.clone().sorted());
    let output = wired.with(&renamed.get(copy, "").to_string()).output();
    assert_eq!(output.get(copy, "data"), output.get(original, "data"));
    assert!(output.get(copy, RECORD).is_null());
}
