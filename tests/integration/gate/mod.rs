//! What neither `check --previous-ref` nor `diff --fail-on destructive` may let through, and what both must.

mod coverage;
mod exceptions;
mod skipping;

use crate::support::*;

type Files<'f> = &'f [(&'f str, &'f str)];

const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: clusters}}";
const ENCRYPTION: &str = "spec.secretEncryption";
const STRANDED: &str = "error kms/stranded-key";
const REMOVED: &str = "error cluster/removed";
const NOT_JUDGED: &str = "error build/not-judged";

/// An empty text in `changes` deletes its file.
fn changed(files: Files<'_>, changes: Files<'_>) -> Repository {
    let repository = Repository::with(files);
    repository.write(changes);
    for (name, _) in changes.iter().filter(|(_, text)| text.is_empty()) {
        std::fs::remove_file(repository.path(name)).unwrap();
    }
    repository
}

#[track_caller]
fn stops(files: Files<'_>, changes: Files<'_>, finding: &str) {
    let repository = changed(files, changes);
    let findings = repository.run("check --format json --previous-ref HEAD .").findings();
    assert!(findings.iter().any(|it| it == finding), "{findings:?}");
    let diff = repository.run("diff --fail-on destructive --previous-ref HEAD .").exits(1);
    assert!(!diff.stdout.contains("No changes"), "{}", diff.stdout);
}

/// Gives the notes of `check`.
#[track_caller]
fn passes(files: Files<'_>, changes: Files<'_>) -> Vec<String> {
    let repository = changed(files, changes);
    repository.run("diff --fail-on destructive --previous-ref HEAD .").exits(0);
    repository.run("check --deny-warnings --format json --previous-ref HEAD .").exits(0).findings()
}

fn keyed(version: &str) -> String {
    cluster_with_key(version).to_documents()
}

fn flux(name: &str, path: &str) -> String {
    format!(
        "{{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {{name: {name}, namespace: flux}},
          spec: {{path: ./{path}, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}"
    )
}

fn aescbc() -> String {
    cluster_with_key("v1").set(CLUSTER, ENCRYPTION, "{type: aescbc, aescbc: {activeKey: {name: etcd}}}").to_documents()
}

fn secret(data: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Secret, metadata: {{name: etcd, namespace: clusters, \
         annotations: {{hcp-identity.io/ignore: secrets/plain-key}}}}, stringData: {{{data}}}}}"
    )
}

#[test]
fn a_cluster_with_a_misspelt_kind_in_the_base_revision_is_not_just_new() {
    for (right, wrong) in
        [("HostedCluster", "HostedClustr"), ("openshift.io/v1", "openshift.com/v1"), ("kind:", "knid:")]
    {
        let before = keyed("v1").replacen(right, wrong, 1).replacen("\"kind\":\"HostedCluster", "\"knid\":\"", 1);
        stops(&[("a.yaml", &before)], &[("a.yaml", &keyed("v2"))], NOT_JUDGED);
    }
}

#[test]
fn invalid_encryption_hides_no_change_of_key() {
    let invalid = |version| cluster_with_key(version).set(CLUSTER, "spec.secretEncryption.type", "KMS").to_documents();
    stops(&[("a.yaml", &invalid("v1"))], &[("a.yaml", &keyed("v2"))], STRANDED);
    stops(&[("a.yaml", &keyed("v1"))], &[("a.yaml", &invalid("v2"))], "error api/value");
    stops(&[("a.yaml", &keyed("1"))], &[("a.yaml", &keyed("2"))], "error api/value");
    passes(&[("a.yaml", &invalid("v1"))], &[("a.yaml", &keyed("v1"))]);
}

#[test]
fn what_the_crd_refuses_is_destructive() {
    let backup = "{keyVaultName: other, keyName: etcd, keyVersion: v2}";
    let after = cluster_with_key("v1").set(CLUSTER, "spec.secretEncryption.kms.azure.backupKey", backup);
    stops(&[("a.yaml", &keyed("v1"))], &[("a.yaml", &after.to_documents())], "error api/combination");
}

#[test]
fn an_aescbc_key_is_found_wherever_its_secret_lies() {
    let (one, two) = (secret("key: one"), secret("key: two"));
    let own = [("a/kustomization.yaml", "resources: [a.yaml]"), ("a/a.yaml", &*aescbc()), ("keys.yaml", &*one)];
    stops(&own, &[("keys.yaml", &two)], STRANDED);

    let other = cluster_with_key("v1").set(CLUSTER, "spec.infraID", "b").set(CLUSTER, "metadata.name", "b");
    let other = other.to_documents();
    let shared = [&own[..], &[("b/kustomization.yaml", "resources: [b.yaml]"), ("b/b.yaml", &other)]].concat();
    stops(&shared, &[("keys.yaml", &two)], STRANDED);
    let [beside_one, beside_two] = [&one, &two].map(|secret| format!("{other}\n---\n{secret}"));
    stops(&[own[0], own[1], shared[3], ("b/b.yaml", &beside_one)], &[("b/b.yaml", &beside_two)], STRANDED);

    let [one, two] = [one, two].map(|it| it.replace(", namespace: clusters", ""));
    stops(&[("a.yaml", &aescbc()), ("keys.yaml", &one)], &[("keys.yaml", &two)], STRANDED);
}

#[test]
fn an_aescbc_secret_that_is_gone_or_encrypted_is_at_risk() {
    let sealed =
        |text| secret("").replace("v1, kind: ", "bitnami.com/v1alpha1, kind: Sealed").replace("stringData: {}", text);
    let changes = [
        (secret("key: one"), String::new()),
        (secret("key: one"), secret("other: one")),
        (secret("key: 'ENC[one]'"), secret("key: 'ENC[two]'")),
        (secret("key: 'ENC[one]'"), String::new()),
        (sealed("spec: {encryptedData: {key: one}}"), sealed("spec: {encryptedData: {key: two}}")),
    ];
    for (old, new) in changes {
        stops(&[("a.yaml", &aescbc()), ("keys.yaml", &old)], &[("keys.yaml", &new)], STRANDED);
    }
    let files = [("a.yaml", &*aescbc()), ("keys.yaml", &*secret("key: 'ENC[one]'"))];
    passes(&files, &[("keys.yaml", &secret("key: 'ENC[one]', other: 'ENC[two]'"))]);
}

#[test]
fn a_deployer_that_nothing_applies_any_more_takes_its_cluster_along() {
    let files = [
        ("fleet/kustomization.yaml", "resources: [ns.yaml, prod.yaml]"),
        ("fleet/ns.yaml", NAMESPACE),
        ("fleet/prod.yaml", &*flux("prod", "prod")),
        ("prod/cluster.yaml", &*keyed("v1")),
    ];
    stops(&files, &[("fleet/kustomization.yaml", "resources: [ns.yaml]")], REMOVED);
    stops(&[&files[..], &[("top.yaml", &flux("fleet", "fleet"))]].concat(), &[("top.yaml", "")], REMOVED);
    passes(&files, &[("fleet/kustomization.yaml", "")]);
}

#[test]
fn a_cluster_that_moves_out_of_a_deployed_folder_is_removed() {
    let files = [("flux.yaml", &*flux("a", "prod")), ("prod/ns.yaml", NAMESPACE), ("prod/a.yaml", &*keyed("v1"))];
    stops(&files, &[("prod/a.yaml", ""), ("archive/a.yaml", &keyed("v1"))], REMOVED);
    let moved = [("prod/a.yaml", ""), ("live/a.yaml", files[2].1), ("flux.yaml", &flux("a", "live"))];
    stops(&files, &moved, REMOVED);
    passes(&files, &[&moved[..], &[("prod/ns.yaml", ""), ("live/ns.yaml", NAMESPACE)]].concat());
    assert_eq!(passes(&files, &[("flux.yaml", &flux("b", "prod"))]), ["info cluster/removed"]);
}

#[test]
fn a_cluster_that_leaves_its_management_cluster_is_removed() {
    let east = flux("flux-system", "east");
    let west = flux("flux-system", "west");
    let prod = flux("prod", "prod");
    let files = [("west/sync.yaml", &*west), ("west/prod.yaml", &*prod), ("prod/a.yaml", &*keyed("v1"))];
    stops(&files, &[("west/prod.yaml", ""), ("archive/prod.yaml", &prod)], REMOVED);
    let both = [&files[..], &[("east/sync.yaml", &*east)]].concat();
    stops(&both, &[("west/prod.yaml", ""), ("east/prod.yaml", &prod)], REMOVED);
    let remote = prod.replace("spec: {", "spec: {kubeConfig: {secretRef: {name: east}}, ");
    stops(&files, &[("west/prod.yaml", &remote)], REMOVED);

    passes(&both, &[("east/prod.yaml", &prod)]);
    passes(&files, &[("west/sync.yaml", "")]);
    passes(
        &files,
        &[("west/sync.yaml", ""), ("west/prod.yaml", ""), ("east/sync.yaml", &east), ("east/prod.yaml", &prod)],
    );
}

#[test]
fn a_variable_that_flux_no_longer_fills_in_is_no_mere_placeholder() {
    let filling = flux("a", "prod").replace("spec: {", "spec: {postBuild: {substitute: {KEY: v1}}, ");
    let files = [("flux.yaml", &*filling), ("prod/a.yaml", &*keyed("'${KEY}'"))];
    stops(&files, &[("flux.yaml", &flux("a", "prod"))], STRANDED);
}

#[test]
fn a_cluster_inside_another_object_is_not_passed_in_silence() {
    let template = |version| {
        let cluster = cluster_with_key(version).to_documents().replace("---\n", "").replace('\n', "\n  ");
        format!("apiVersion: template.openshift.io/v1\nkind: Template\nmetadata: {{name: a}}\nobjects:\n- {cluster}")
    };
    stops(&[("a.yaml", &template("v1"))], &[("a.yaml", &template("v2"))], NOT_JUDGED);
    assert_eq!(passes(&[("a.yaml", &template("v1"))], &[]), ["info build/not-judged"]);
}

const CHART: (&str, &str) = ("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}");

#[test]
fn a_values_file_that_nothing_uses_is_not_passed_in_silence() {
    let files = [CHART, ("chart/templates/a.yaml", &*keyed("v1")), ("chart/values-prod.yaml", "key: v1")];
    let check = |values| changed(&files, &[(files[2].0, values)]).run("check --no-build --previous-ref HEAD .");
    assert_contains(&check("key: v2").exits(1).stdout, "chart/values-prod.yaml");
    check("key: v1 # ours").exits(0);
}

#[test]
fn a_chart_counts_if_a_file_that_it_reads_or_a_chart_that_it_wraps_may_make_a_cluster() {
    let reading =
        [CHART, ("chart/templates/a.yaml", "{{ .Files.Get \"own/a.txt\" }}"), ("chart/own/a.txt", &*keyed("v1"))];
    let packed = [CHART, ("chart/charts/inner-1.0.0.tgz", "packed")];
    let wrapping = CHART.1.replace('}', ", dependencies: [{name: inner, repository: 'https://example.com'}]}");
    for (files, finding) in [
        (&reading[..], "error build/skipped"),
        // What cannot be unpacked may hold anything.
        (&packed, "warning build/failed"),
        (&[(CHART.0, &wrapping)], "info build/elsewhere"),
    ] {
        assert_eq!(Repository::with(files).run("check --format json --no-build .").findings(), [finding]);
    }
}

#[test]
fn a_config_that_is_given_has_a_base_revision_too() {
    let config = read("functions/iam/example/first-pass/config.yaml");
    let files = [
        ("iam.yaml", &*config),
        ("prod/kustomization.yaml", "resources: [a.yaml]"),
        ("prod/a.yaml", &*read("testdata/parts/workload.yaml")),
    ];
    let line = "diff --fail-on destructive --previous-ref HEAD --config iam.yaml prod";
    changed(&files, &[("iam.yaml", &config.replace("Group: identities", "Group: other"))]).run(line).exits(1);
    changed(&files[1..], &files[..1]).run(line).exits(0);
}

#[test]
fn a_function_that_its_kustomization_drops_is_gone_though_its_file_stays() {
    let files = [
        ("prod/kustomization.yaml", "{resources: [a.yaml], transformers: [iam.yaml]}"),
        ("prod/iam.yaml", &*read("functions/iam/example/first-pass/config.yaml")),
        ("prod/a.yaml", &*read("testdata/parts/workload.yaml")),
    ];
    let line = "diff --fail-on destructive --previous-ref HEAD .";
    let run = changed(&files, &[(files[0].0, "resources: [a.yaml]")]).run(line).exits(1);
    assert_contains(&run.stdout, "the iam config is removed");
    changed(&files, &[(files[0].0, "")]).run(line).exits(0);
}

#[test]
fn diff_stops_the_encryption_configs_that_check_stops() {
    let config = |text: &str| {
        let secret = secret(&format!("config.yaml: '{text}'")).replace("clusters", "clusters-demo");
        secret.replace("name: etcd", "name: kas-secret-encryption-config")
    };
    let (one, two) = (config("ENC[one]"), config("ENC[two]"));
    stops(&[("config.yaml", &one)], &[("config.yaml", &two)], STRANDED);
    stops(&[("a.yaml", &keyed("v1")), ("config.yaml", &one)], &[("config.yaml", &two)], STRANDED);
    let plain =
        config("{kind: EncryptionConfiguration, resources: [{resources: [secrets], providers: [{kms: {name: a}}]}]}");
    stops(&[("east/config.yaml", &plain), ("west/config.yaml", &plain)], &[("west/config.yaml", "")], STRANDED);
}

#[test]
fn an_aescbc_secret_that_loses_its_deployer_is_at_risk() {
    let (cluster, keys) = (flux("prod", "prod"), flux("keys", "keys"));
    let plain = [
        ("prod.yaml", &*cluster),
        ("keys.yaml", &keys),
        ("prod/a.yaml", &aescbc()),
        ("keys/a.yaml", &secret("key: one")),
    ];
    stops(&plain, &[("keys.yaml", "")], STRANDED);
    stops(
        &[&plain[..], &[("keys/kustomization.yaml", "resources: [a.yaml]")]].concat(),
        &[("keys.yaml", "")],
        STRANDED,
    );
    passes(&plain, &[("keys.yaml", &flux("secrets", "keys"))]);
}

#[test]
fn a_named_folder_that_the_change_deletes_is_compared_too() {
    let repository = Repository::with(&[("prod/a.yaml", &keyed("v1")), ("other/ns.yaml", NAMESPACE)]);
    std::fs::remove_dir_all(repository.path("prod")).unwrap();
    assert_contains(&repository.run("diff --previous-ref HEAD prod").exits(0).stdout, "the cluster is removed");
    assert_eq!(repository.check("--previous-ref HEAD prod other"), [format!("{REMOVED} prod/a.yaml")]);
    assert_contains(&repository.run("diff --previous-ref HEAD other prd").exits(2).stderr, "neither revision has it");
}

#[test]
fn a_status_in_git_keeps_no_key_before_4_23() {
    let status = "{secretEncryption: {activeKey: {provider: Azure, azure: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}}}}";
    let on = |release: &str, version| {
        let image = format!("example.com/release:{release}.0");
        cluster_with_key(version)
            .set(CLUSTER, "spec.release.image", &image)
            .set(CLUSTER, "status", status)
            .to_documents()
    };
    stops(&[("a.yaml", &on("4.22", "v1"))], &[("a.yaml", &on("4.22", "v2"))], STRANDED);
    passes(&[("a.yaml", &on("4.23", "v1"))], &[("a.yaml", &on("4.23", "v2"))]);
}

#[test]
fn a_deployer_that_becomes_local_config_takes_its_cluster_along() {
    let deployer = flux("prod", "prod");
    let local =
        deployer.replace("metadata: {", "metadata: {annotations: {config.kubernetes.io/local-config: 'true'}, ");
    stops(&[("flux.yaml", &deployer), ("prod/a.yaml", &keyed("v1"))], &[("flux.yaml", &local)], REMOVED);
}

#[test]
fn a_source_that_moves_to_another_tag_is_not_unchanged() {
    let repository = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository,
        metadata: {name: flux-system, namespace: flux}, spec: {url: 'https://example.com/fleet', ref: {tag: v1.0}}}";
    let application = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: prod},
        spec: {source: {repoURL: 'https://example.com/fleet', path: prod, targetRevision: v1.0}}}";
    for pinned in [format!("{}\n---\n{repository}", flux("prod", "prod")), application.into()] {
        let moved = [("top.yaml", &*pinned.replace("v1.0", "v2.0"))];
        let files = [("top.yaml", &*pinned), ("prod/a.yaml", &*keyed("v1"))];
        stops(&files, &moved, NOT_JUDGED);
        passes(&files, &[]);
        passes(&[files[0], ("prod/a.yaml", NAMESPACE)], &moved);
    }
}
