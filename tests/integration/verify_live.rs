//! `verify --live`. `e2e/verify-live.sh` runs the cures against a real API server.

use serde_json::{Value as Json, json};

use crate::support::*;

const STALE: &str = "0c0ffee0-1111-4222-8333-444455556666";
const KMS: &str = "spec.secretEncryption.kms.azure";
const CREDENTIALS: &str = "Secret/azure-ingress-credentials";
const ENCRYPTION_CONFIG: &str = "Secret/kas-secret-encryption-config";
const NO_FINDING: [&str; 0] = [];

fn cluster(shape: &str) -> Objects {
    Objects::from_files(&[&format!("testdata/parts/{shape}.yaml")])
}

/// What runs for `git`, as `wire` makes it.
fn running(git: &Objects) -> Objects {
    let wired = Objects::from_files(&["testdata/parts/config.yaml", "testdata/parts/deployments.yaml"]);
    wired.with(&git.to_documents()).output().without(CONFIG)
}

fn key(version: &str) -> String {
    format!("{{keyVaultName: demo-etcd, keyName: etcd, keyVersion: {version}}}")
}

fn with_key(git: Objects, slot: &str, version: &str) -> Objects {
    git.set(CLUSTER, &format!("{KMS}.{slot}"), &key(version))
}

fn verify_files(git: &Objects, files: &[(&str, &str)], flags: &[&str]) -> Run {
    let folder = folder(&[files, &[("git.yaml", &git.to_documents())]].concat());
    Run::of(binary().current_dir(&folder).args(["verify", "git.yaml", "--live=live", "--format=json"]).args(flags))
}

fn verify(git: &Objects, live: &Objects) -> Run {
    verify_files(git, &[("live/dump.yaml", &live.to_documents())], &[])
}

/// The errors and warnings about the management cluster.
fn faults(run: &Run) -> Vec<String> {
    assert!(run.status < 2, "{}", run.stderr);
    run.findings().into_iter().filter(|it| it.contains(" live/") && !it.starts_with("info")).collect()
}

#[track_caller]
fn only_fault(run: &Run, expected: &str) -> Json {
    assert_eq!(faults(run), [expected], "{}", run.stdout);
    let position = run.findings().iter().position(|it| it == expected).unwrap();
    run.results()[position]["tags"].clone()
}

#[test]
fn what_is_wired_from_git_is_clean_without_a_config() {
    for shape in ["workload", "workload-kms", "managed", "managed-kms"] {
        let git = cluster(shape);
        assert_eq!(faults(&verify(&git, &running(&git)).exits(0)), NO_FINDING, "{shape}");
    }
}

#[test]
fn a_stale_id_shows_both_values_and_a_secret_in_its_place_shows_none() {
    let git = cluster("workload");
    let with_id =
        |id: &str| verify(&git, &running(&git).set_json(CREDENTIALS, "stringData.azure_client_id", id.into()));
    let stale = only_fault(&with_id(STALE), "error live/object");
    assert_eq!((&stale["expected"], &stale["found"]), (&json!(client_id(5)), &json!(STALE)));
    assert_eq!(faults(&with_id(&client_id(5).to_uppercase())), NO_FINDING);
    assert_eq!(only_fault(&with_id("${CLIENT_ID}"), "error live/object")["found"], "${CLIENT_ID}");
    assert!(!with_id("CANARY").exits(1).stdout.contains("CANARY"));
}

#[test]
fn an_object_is_missing_only_if_it_was_asked_for() {
    let (git, live) = (cluster("workload"), running(&cluster("workload")).without(CREDENTIALS));
    assert_contains(&verify(&git, &live).exits(0).stdout, "the dump lacks it: Secret azure-ingress-credentials");
    let query = "{apiVersion: hcp-identity.io/v1, kind: LiveQuery, metadata: {namespace: clusters-demo, name: Secret},
        names: [azure-ingress-credentials]}";
    let missing = only_fault(&verify(&git, &live.with(query)), "error live/missing");
    assert_contains(missing["cure"].as_str().unwrap(), "| kubectl create --filename -");
}

#[test]
fn a_dump_of_something_else_verifies_nothing() {
    let (git, other) = (cluster("workload"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: b}}");
    only_fault(&verify_files(&git, &[("live/a.yaml", other)], &[]), "warning live/not-verified");
    verify_files(&git, &[("live/a.yaml", "error: You must be logged in")], &[]).gives_up("no Kubernetes object");
}

#[test]
fn a_folder_of_hypershift_dump_is_read_without_its_secrets() {
    let git = cluster("workload");
    let live = running(&git).set(INGRESS, "pod.initContainers.0.args.0", "--token-audience=other");
    let list = |kind: &str| {
        json!({"apiVersion": "v1", "kind": format!("{kind}List"), "items": live.of_kind(kind)}).to_string()
    };
    let redacted = running(&git).set(CREDENTIALS, "stringData.azure_client_id", "36 bytes long");
    let files = [
        ("live/namespaces/clusters/hypershift.openshift.io/hostedclusters/demo.yaml", git.to_documents()),
        ("live/namespaces/clusters-demo/apps/deployments.yaml", list("Deployment")),
        ("live/namespaces/clusters-demo/core/configmaps.yaml", list("ConfigMap")),
        ("live/namespaces/clusters-demo/core/secrets.yaml", redacted.get(CREDENTIALS, "").to_string()),
        ("live/namespaces/clusters-demo/core/events.yaml", "cut: [short".into()),
    ];
    let run = verify_files(&git, &files.each_ref().map(|(path, text)| (*path, text.as_str())), &[]);
    assert_eq!(faults(&run), ["warning live/not-verified", "error live/pod"]);
    assert_contains(&run.stdout, "the data of Secret azure-ingress-credentials");
}

#[test]
fn a_dump_among_the_manifests_is_not_taken_for_git() {
    let git = cluster("workload");
    let folder = folder(&[("git.yaml", &git.to_documents()), ("live/dump.yaml", &running(&git).to_documents())]);
    let run = Run::of(binary().current_dir(&folder).args(["verify", ".", "--live", "live/"])).exits(0);
    assert_contains(&run.stdout, "Checked 1 cluster:");
}

#[test]
fn of_two_dumps_the_newer_object_counts() {
    let git = cluster("workload");
    let at = |version: &str| running(&git).set_json(CREDENTIALS, "metadata.resourceVersion", version.into());
    let (new, old) = (at("100"), at("99").set(CREDENTIALS, "stringData.azure_client_id", STALE));
    let run = verify_files(&git, &[("live/a.yaml", &new.to_documents()), ("live/b.yaml", &old.to_documents())], &[]);
    assert_eq!(faults(&run), NO_FINDING);
}

#[test]
fn the_applied_cluster_is_patched_only_where_the_api_server_allows_it() {
    let git = cluster("workload");
    let differing =
        |path, value| only_fault(&verify(&git, &running(&git).set(CLUSTER, path, value)), "error live/hosted-cluster");
    let id = differing("azure.azureAuthenticationConfig.workloadIdentities.disk.clientID", STALE);
    assert_contains(id["cure"].as_str().unwrap(), &format!(r#"{{"disk":{{"clientID":"{}"}}}}"#, client_id(7)));
    let issuer = differing("spec.issuerURL", "https://kubernetes.default.svc");
    assert_eq!((&issuer["found"], &issuer["cure"]), (&json!("https://kubernetes.default.svc"), &Json::Null));
}

#[test]
fn the_wiring_is_that_of_the_release_that_runs() {
    let on =
        |release: &str| cluster("managed").set(CLUSTER, "spec.release.image", &format!("example.com/ocp:{release}"));
    only_fault(&verify(&on("4.23.0"), &running(&on("4.19.0"))), "warning live/hosted-cluster");
}

#[test]
fn a_rotation_that_the_status_shows_is_no_drift() {
    let git = with_key(cluster("workload-kms"), "activeKey", "v2");
    let status = format!(
        "{{activeKey: {{provider: Azure, azure: {}}}, targetKey: {{provider: Azure, azure: {}}}}}",
        key("v1"),
        key("v2")
    );
    let rotating = |live: Objects| live.set(CLUSTER, "status.secretEncryption", &status);
    assert_eq!(faults(&verify(&git, &running(&rotating(git.clone())))), NO_FINDING);
    let promoted = running(&with_key(git.clone(), "backupKey", "v1")).unset(CLUSTER, &format!("{KMS}.backupKey"));
    assert_eq!(faults(&verify(&git, &rotating(promoted))), NO_FINDING);
    let lost = verify(&git, &rotating(running(&git)));
    assert_contains(&lost.exits(1).stdout, "does not serve the key demo-etcd/etcd/v1");
}

#[test]
fn no_fix_drops_a_key_that_data_is_under() {
    let (live, git) = (running(&cluster("workload-kms")), with_key(cluster("workload-kms"), "activeKey", "v2"));
    let swapped = only_fault(&verify(&git, &live), "error live/hosted-cluster");
    assert_contains(swapped["causes"].as_str().unwrap(), "the key demo-etcd/etcd/v1 is dropped");
    assert_eq!(swapped["cure"], Json::Null);

    for (git, live) in [(git.clone(), live.clone().without(CLUSTER)), (cluster("workload"), live.clone())] {
        assert!(!verify(&git, &live).exits(1).stdout.contains("\"cure\""));
    }
    let kept = only_fault(&verify(&with_key(git, "backupKey", "v1"), &live), "error live/hosted-cluster");
    assert_contains(kept["cure"].as_str().unwrap(), r#""backupKey":{"keyVaultName""#);
}

#[test]
fn a_backup_key_may_be_dropped_once_it_is_retired() {
    let git = with_key(cluster("workload-kms"), "activeKey", "v2");
    let live = running(&with_key(git.clone(), "backupKey", "v1"));
    assert_eq!(only_fault(&verify(&git, &live), "error live/hosted-cluster")["cure"], Json::Null);
    let retired = git.set(CLUSTER, "metadata.annotations.hcp-identity.io/retired-keys", "demo-etcd/etcd/v1");
    let fault = only_fault(&verify(&retired, &live), "error live/hosted-cluster");
    assert_contains(fault["cure"].as_str().unwrap(), r#""backupKey":null"#);
}

#[test]
fn an_encryption_config_that_writes_plain_text_is_found() {
    let (git, live) = (cluster("workload-kms"), running(&cluster("workload-kms")));
    let mut config = yaml(&live.secret("kas-secret-encryption-config", "config.yaml"));
    config["resources"][0]["providers"].as_array_mut().unwrap().reverse();
    let live = live.set_json(ENCRYPTION_CONFIG, "stringData.config.yaml", config.to_string().into());
    assert_eq!(only_fault(&verify(&git, &live), "error live/kms-key")["causes"], "etcd stores new Secrets unencrypted");
}

#[test]
fn conditions_count_if_they_bear_on_identity() {
    let git = cluster("workload-kms");
    for (condition, expected) in [
        ("type: ValidAzureKMSConfig, status: 'False'", Some("error live/condition")),
        ("type: ReconciliationActive, status: 'False'", Some("warning live/condition")),
        ("type: Degraded, status: 'True', message: 'AADSTS700213: no match'", Some("error live/condition")),
        ("type: Degraded, status: 'True', message: out of memory", None),
        ("type: ValidAzureKMSConfig, status: 'True'", None),
    ] {
        let live = running(&git).set(CLUSTER, "status.conditions", &format!("[{{{condition}}}]"));
        assert_eq!(faults(&verify(&git, &live)), Vec::from_iter(expected), "{condition}");
    }
}

#[test]
fn what_git_leaves_open_and_pods_that_lag_are_not_verified() {
    let (git, live) = (cluster("workload"), running(&cluster("workload")));
    let open = git.clone().set(CLUSTER, "azure.tenantID", "${TENANT}");
    only_fault(&verify(&open, &live), "warning live/not-verified");
    only_fault(
        &verify(&git, &live.set(INGRESS, "status", "{replicas: 2, updatedReplicas: 1}")),
        "warning live/not-verified",
    );
}

#[test]
fn each_signing_key_has_to_be_published() {
    let (git, [current, previous]) =
        (cluster("workload"), ["current", "previous"].map(|it| format!("testdata/keys/{it}.pub")));
    let secret = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "sa-signing-key", "namespace": "clusters-demo"},
        "stringData": {"service-account.pub": read(&current) + &read(&previous), "service-account.key": "CANARY"},
    });
    let live = running(&git).with(&secret.to_string()).to_documents();
    for (published, expected) in [
        (vec![&previous, &current], None),
        (vec![&current], Some("warning live/signing-key")),
        (vec![&previous], Some("error live/signing-key")),
    ] {
        let site = folder(&[]);
        let keys = published.iter().map(|key| format!("--key={key}"));
        Run::of(binary().args(["issuer", "testdata/parts/workload.yaml", "--output-dir"]).arg(site.path()).args(keys))
            .exits(0);
        let run = verify_files(&git, &[("live/dump.yaml", &live)], &["--azure", site.path().to_str().unwrap()]);
        assert_eq!(faults(&run), Vec::from_iter(expected));
        assert!(!run.stdout.contains("CANARY"));
    }
}

#[test]
fn a_namesake_on_another_management_cluster_is_not_taken_for_drift() {
    let here = cluster("workload");
    let both = here.clone().with(&here.to_documents().replace("x7k2p", "other").replace("c11e", "c22e"));
    only_fault(&verify(&both, &running(&here)), "warning live/not-verified");
}

#[test]
fn the_script_asks_for_no_secret_that_is_not_compared() {
    let script = run(&["verify", "testdata/parts/workload.yaml", "--collect"], "").exits(0).stdout;
    let secrets = script.lines().find_map(|line| line.strip_prefix("  objects clusters-demo Secret secret ")).unwrap();
    let live = running(&cluster("workload"));
    let mut compared: Vec<_> =
        live.of_kind("Secret").iter().map(|it| it["metadata"]["name"].as_str().unwrap()).collect();
    compared.push("sa-signing-key");
    compared.sort();
    assert_eq!(secrets.split(' ').collect::<Vec<_>>(), compared);
    assert!(!script.contains("service-account.key"));
}

#[test]
fn a_cluster_that_no_guard_protects_gets_a_note() {
    let git = cluster("workload");
    let policies = |spec: &str| {
        let config = Objects::from_files(&["functions/guard/example/config.yaml"]);
        config.set("AzureClusterGuard/guard", "spec", spec).output()
    };
    let has_note = |policies: Objects| {
        let run = verify(&git, &running(&git).with(&policies.to_documents())).exits(0);
        run.findings().contains(&"info live/guard".into())
    };
    assert!(!has_note(policies("{}")));
    assert!(!has_note(policies("{clusterSelector: {name: demo}}")));
    assert!(has_note(Objects(Vec::new())));
    assert!(has_note(policies("{action: Warn}")));
    assert!(has_note(policies("{clusterSelector: {name: other}}")));
    assert!(has_note(policies("{}").without("ValidatingAdmissionPolicy/hcp-identity-guard-keys")));
    assert!(has_note(policies("{}").without("ValidatingAdmissionPolicyBinding/hcp-identity-guard-deletion")));
}
