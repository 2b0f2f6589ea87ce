//! Rotation, and the guard against stranding encrypted data.

use crate::support::*;

const KMS: &str = "spec.secretEncryption.kms.azure";
const SECRET: &str = "Secret/kas-secret-encryption-config";
const STRANDED: &str = "kms/stranded-key";
const AESCBC: &str = "{aescbc: {keys: [{name: k, secret: aHVudGVyMg==}]}}";

fn key(version: &str) -> String {
    format!("{{keyVaultName: demo-etcd, keyName: etcd, keyVersion: {version}}}")
}

fn with_key(objects: Objects, slot: &str, version: &str) -> Objects {
    objects.set(CLUSTER, &format!("{KMS}.{slot}"), &key(version))
}

fn with_status(objects: Objects, slot: &str, version: &str) -> Objects {
    let status = format!("{{provider: Azure, azure: {}}}", key(version));
    objects.set(CLUSTER, &format!("status.secretEncryption.{slot}"), &status)
}

fn retiring(objects: Objects, entry: &str) -> Objects {
    objects.set(CONFIG, "spec.kms.retiredKeys", &format!("[{entry}]"))
}

/// An encryption config that this program did not write.
fn existing(providers: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Secret, metadata: {{name: kas-secret-encryption-config, namespace: clusters-demo}},
        stringData: {{config.yaml: '{{resources: [{{resources: [secrets], providers: [{providers}]}}]}}'}}}}"
    )
}

/// `field` of each KMS provider, of which the first writes.
fn providers(output: &Objects, field: &str) -> Vec<String> {
    let config = yaml(&output.secret("kas-secret-encryption-config", "config.yaml"));
    let all = config["resources"][0]["providers"].as_array().unwrap().iter();
    all.filter_map(|provider| provider["kms"][field].as_str().map(String::from)).collect()
}

/// The key versions that the sidecars serve, checked against the sockets of the config.
fn served(output: &Objects) -> Vec<String> {
    let flag = |prefix: &str| -> Vec<String> {
        let containers = output.get(API_SERVER, "pod.containers").as_array().unwrap().iter();
        let args = containers.flat_map(|container| container["args"].as_array().unwrap());
        args.filter_map(|arg| arg.as_str()?.strip_prefix(prefix).map(String::from)).collect()
    };
    assert_eq!(flag("--listen-addr="), providers(output, "endpoint"));
    flag("--key-version=")
}

fn wired() -> Objects {
    Objects::control_plane("workload-kms").output()
}

#[test]
fn rotation_through_the_backup_key_as_the_docs_give_it() {
    let (first, v1) = (wired(), providers(&wired(), "name").remove(0));
    let reading = with_key(first, "backupKey", "v2").output();
    assert_eq!(served(&reading), ["v1", "v2"]);
    let writing = with_key(with_key(reading, "activeKey", "v2"), "backupKey", "v1").output();
    assert_eq!(served(&writing), ["v2", "v1"]);
    assert_eq!(providers(&writing, "name")[1], v1);
    let dropped = writing.unset(CLUSTER, &format!("{KMS}.backupKey"));
    dropped.refused(STRANDED, &v1);
    assert_eq!(served(&retiring(dropped, &key("v1")).output()), ["v2"]);
}

#[test]
fn a_target_key_only_reads_until_it_is_promoted() {
    let rotating = with_status(with_status(with_key(wired(), "activeKey", "v2"), "activeKey", "v1"), "targetKey", "v2");
    assert_eq!(served(&rotating.output()), ["v1", "v2"]);
    let mistyped = rotating.clone().set(CONFIG, "spec.kms.promotedKeyVersion", "v3").evaluate();
    assert_eq!(served(&mistyped.items()), ["v1", "v2"]);
    assert_eq!(mistyped.findings(), ["warning wire/encryption"]);
    assert_eq!(served(&rotating.set(CONFIG, "spec.kms.promotedKeyVersion", "v2").output()), ["v2", "v1"]);
}

#[test]
fn a_swapped_key_is_refused_whatever_on_conflict_says() {
    let swapped = with_key(wired(), "activeKey", "v2");
    swapped.refused(STRANDED, "demo-etcd/etcd/v1");
    swapped.clone().set(CONFIG, "spec.onConflict", "Replace").refused(STRANDED, "kms.retiredKeys");
    swapped
        .clone()
        .set(SECRET, "metadata.annotations.hcp-identity.io/ignore", STRANDED)
        .refused(STRANDED, "this Secret");
    swapped.clone().without(SECRET).refused(STRANDED, "this sidecar");
    retiring(swapped, &key("v0")).refused(STRANDED, "demo-etcd/etcd/v1");
}

#[test]
fn a_key_of_the_spec_or_status_that_is_not_served_is_refused() {
    let fresh = Objects::control_plane("managed-kms");
    with_status(fresh.clone(), "activeKey", "v0").refused(STRANDED, "etcd/v0");
    with_status(fresh.clone(), "targetKey", "v2").refused(STRANDED, "etcd/v2");
    let rotating = with_status(with_status(fresh, "activeKey", "v1"), "targetKey", "v2");
    with_key(rotating, "backupKey", "v0").refused(STRANDED, "etcd/v0");
}

#[test]
fn pruning_the_encryption_config_is_refused() {
    let removed = wired().unset(CLUSTER, "spec.secretEncryption");
    removed.refused(STRANDED, "this Secret");
    wired().without(API_SERVER).refused(STRANDED, "this Secret");
    wired().set(CONFIG, "spec.controlPlaneNamespace", "elsewhere").refused(STRANDED, "could never be read");
    let unwired = retiring(removed, &key("v1")).output();
    assert!(!unwired.has(SECRET));
    assert_eq!(unwired.get(API_SERVER, ""), Objects::control_plane("workload").get(API_SERVER, ""));
}

#[test]
fn a_move_from_aescbc_is_refused_and_a_plain_aescbc_cluster_is_left_alone() {
    let secret = existing(AESCBC);
    let moved = Objects::control_plane("workload-kms").with(&secret).set(CONFIG, "spec.onConflict", "Replace");
    assert!(!moved.refused(STRANDED, "{provider: aescbc}").stderr.contains("aHVudGVyMg"));
    assert_eq!(served(&retiring(moved, "{provider: aescbc}").output()), ["v1"]);
    let encryption = "{type: aescbc, aescbc: {activeKey: {name: key}}}";
    let plain = Objects::control_plane("workload").set(CLUSTER, "spec.secretEncryption", encryption).with(&secret);
    assert_eq!(plain.output().get(SECRET, ""), plain.get(SECRET, ""));
}

#[test]
fn a_config_that_cannot_be_read_is_not_replaced() {
    let input = Objects::control_plane("workload-kms").set(CONFIG, "spec.onConflict", "Replace").with(&existing(""));
    input.clone().set(SECRET, "stringData.config.yaml", "'{'").refused(STRANDED, "unknown");
    input.set(SECRET, "stringData.config.yaml", "ENC[AES256_GCM,data:x]").refused("package/unreadable-secret", "SOPS");
}

#[test]
fn the_kms_api_version_of_an_existing_config_is_kept() {
    let name = providers(&wired(), "name").remove(0);
    let input = Objects::control_plane("workload-kms").with(&existing(&format!("{{kms: {{name: {name}}}}}")));
    assert_eq!(providers(&input.set(CONFIG, "spec.onConflict", "Replace").output(), "apiVersion"), ["v1"]);
    assert_eq!(providers(&wired(), "apiVersion"), ["v2"]);
}

#[test]
fn a_placeholder_cannot_stand_in_a_key() {
    with_key(wired(), "activeKey", "'${VERSION}'").refused("cluster/invalid-field", "hashed");
    retiring(wired(), &key("'${OLD}'")).refused("config/invalid", "placeholder");
}

#[test]
fn gitops_tools_never_prune_the_config() {
    let output = wired();
    let annotations = output.get(SECRET, "metadata.annotations");
    assert_eq!(annotations["argocd.argoproj.io/sync-options"], "Prune=false,Delete=false");
    assert_eq!(annotations["kustomize.toolkit.fluxcd.io/prune"], "Disabled");
}

#[test]
fn without_kube_apiserver_the_operator_owns_encryption() {
    let run = Objects::control_plane("managed-kms").without(API_SERVER).evaluate();
    assert!(!run.items().has(SECRET) && run.items().has("Secret/azure-kms-config"));
    assert!(run.findings().contains(&"info wire/encryption".into()));
}

#[test]
fn managed_hsm_has_other_provider_names_so_a_switch_is_refused() {
    let hsm = |objects: Objects| objects.set(CLUSTER, &format!("{KMS}.keyVaultType"), "ManagedHSM");
    let output = hsm(Objects::control_plane("workload-kms")).output();
    assert_eq!(output.get(API_SERVER, "pod.containers.1.args").as_array().unwrap().last().unwrap(), "--managed-hsm");
    hsm(wired()).refused(STRANDED, &providers(&wired(), "name")[0]);
}

#[test]
fn a_private_vault_is_reached_through_the_router() {
    let input = Objects::control_plane("managed-kms").set(CLUSTER, &format!("{KMS}.keyVaultAccess"), "Private");
    input.refused("config/missing", "kms.privateRouterIP");
    let input = input.with(
        "{apiVersion: v1, kind: Service, metadata: {name: private-router, namespace: clusters-demo}, spec: {clusterIP: 10.0.0.7}}",
    );
    let alias = |ip| yaml(&format!("[{{ip: {ip}, hostnames: [demo-etcd.vault.azure.net]}}]"));
    let output = input.output();
    assert_eq!(output.get(API_SERVER, "pod.hostAliases"), &alias("10.0.0.7"));
    let moved = output.set(CONFIG, "spec.kms.privateRouterIP", "10.0.0.8").output();
    assert_eq!(moved.get(API_SERVER, "pod.hostAliases"), &alias("10.0.0.8"));
}

#[test]
fn credentials_of_the_other_mode_are_refused() {
    let encryption = Objects::control_plane("managed-kms").get(CLUSTER, "spec.secretEncryption").clone();
    let input = Objects::control_plane("workload").set_json(CLUSTER, "spec.secretEncryption", encryption);
    input.refused("kms/mode", "use `workloadIdentity`");
}

#[test]
fn a_config_is_guarded_under_any_name_and_in_any_namespace() {
    let elsewhere = wired().without(API_SERVER).set(CONFIG, "spec.controlPlaneNamespace", "elsewhere");
    elsewhere.refused(STRANDED, "this Secret");
    let input =
        Objects::control_plane("workload-kms").set(CONFIG, "spec.onConflict", "Replace").with(&existing(AESCBC));
    input.clone().unset(SECRET, "metadata.namespace").refused(STRANDED, "aescbc");
    let renamed = (input.set(SECRET, "metadata.name", "own"))
        .set(API_SERVER, "pod.containers.0.args", "[--encryption-provider-config=/own/config.yaml]")
        .set(API_SERVER, "pod.containers.0.volumeMounts", "[{name: own, mountPath: /own}]")
        .set(API_SERVER, "pod.volumes", "[{name: own, secret: {secretName: own}}, {name: localhost-kubeconfig}]");
    renamed.refused(STRANDED, "aescbc");
    renamed.clone().without("Secret/own").refused(STRANDED, "not in the input");
    assert_eq!(served(&retiring(renamed, "{provider: aescbc}").output()), ["v1"]);
}

#[test]
fn a_config_in_use_that_cannot_be_seen_is_a_warning() {
    assert_eq!(wired().without(SECRET).evaluate().findings(), ["warning wire/encryption"]);
}

#[test]
fn a_retired_key_counts_for_its_own_cluster_only() {
    let output = folder(&[]);
    let render = |demo: Objects, other: Objects| {
        let named = |objects: Objects| objects.set(CONFIG, "spec.clusterSelector.name", "demo").to_documents();
        let other = named(other).replace("name: demo\n", "name: other\n").replace("clusters-demo", "clusters-other");
        Run::of(binary().args(["render", "-", "--output-dir"]).arg(output.path()).write_stdin(named(demo) + &other))
    };
    let fresh = Objects::control_plane("workload-kms");
    render(fresh.clone(), fresh.clone()).exits(0);
    let swapped = with_key(fresh, "activeKey", "v2");
    let retired = retiring(swapped.clone(), &key("v1"));
    assert_contains(&render(retired.clone(), swapped).exits(1).stderr, "clusters-other_secret");
    render(retired.clone(), retired).exits(0);
}

#[test]
fn a_key_at_the_wrong_depth_is_not_passed_over() {
    let fresh = Objects::control_plane("workload-kms");
    fresh
        .clone()
        .set(CLUSTER, "status.secretEncryption.activeKey", &key("v0"))
        .refused("cluster/invalid-field", "not be served");
    fresh
        .set(CLUSTER, "spec.secretEncryption.kms.backupKey", &key("v0"))
        .refused("cluster/misspelt-field", "indentation");
}

#[test]
fn local_config_does_not_swallow_the_new_config() {
    let local = wired().set(SECRET, "metadata.annotations", "{config.kubernetes.io/local-config: 'true'}");
    assert_eq!(local.evaluate().findings(), ["warning package/conflict"]);
    with_key(local, "backupKey", "v2")
        .set(CONFIG, "spec.onConflict", "Replace")
        .refused("package/conflict", "local config");
}
