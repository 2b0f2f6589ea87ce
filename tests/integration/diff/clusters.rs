//! Clusters that come and go, and the gate.

use serde_json::json;

use super::*;

const NOTHING: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: clusters}}";
const GATE: &[&str] = &["--fail-on", "destructive"];

fn nothing() -> Objects {
    Objects::parse(NOTHING)
}

#[test]
fn a_new_cluster_is_safe_and_lists_what_azure_needs() {
    let change = only_change(&nothing(), &cluster("workload-kms"), "safe: the cluster is added");
    for kind in ["identity", "credential", "grant", "key", "publishedKey"] {
        assert!(kinds(&change["azureNeeds"]).contains(&kind), "{kind}");
    }
    assert_eq!((&change["cluster"], &change["restarts"]), (&json!("clusters/demo"), &json!([])));
}

#[test]
fn a_removed_cluster_lists_what_stays_behind() {
    let change = only_change(&cluster("managed-kms"), &nothing(), "destructive: the cluster is removed");
    assert_contains(&change["azureLeaves"].to_string(), "demo-etcd/etcd/v1");
    assert_contains(&change["azureLeaves"].to_string(), "demo-identities/demo-ingress");
    assert_eq!(change["azureDeletes"], json!([]));
}

#[test]
fn with_on_delete_the_identities_go_and_the_key_stays() {
    let before = with_iam(cluster("workload-kms")).set(IAM, "spec.onDelete", "Delete");
    let change = only_change(&before, &nothing(), "destructive: the cluster is removed");
    assert_eq!(kinds(&change["azureDeletes"]).iter().filter(|kind| **kind == "identity").count(), 8);
    assert!(kinds(&change["azureLeaves"]).contains(&"key") && !kinds(&change["azureLeaves"]).contains(&"identity"));
}

#[test]
fn another_name_or_namespace_is_another_cluster() {
    let before = cluster("workload");
    let renamed = before.clone().set(CLUSTER, "metadata.name", "prod");
    let change = only_change(&before, &renamed, "destructive: the cluster is renamed, and so is replaced");
    assert_eq!((&change["old"], &change["new"]), (&json!("clusters/demo"), &json!("clusters/prod")));
    let moved = before.clone().set(CLUSTER, "metadata.namespace", "other");
    only_change(&before, &moved, "destructive: the cluster moves to another namespace, and so is replaced");
}

#[test]
fn local_config_is_not_deployed() {
    let (applied, local) = (cluster("workload"), cluster("workload").set(CLUSTER, LOCAL_CONFIG, "'true'"));
    only_change(&applied, &local, "destructive: the cluster is marked as local config, and so is removed");
    only_change(&local, &applied, "safe: the cluster is no longer local config, and is created");
    only_change(&local, &nothing(), "safe: the cluster, which was local config, is removed");
    only_change(&with_iam(local), &nothing(), "destructive: the cluster, which was local config, is removed");
}

#[test]
fn the_second_pass_of_iam_only_creates_the_cluster() {
    let pass = |folder: &str, names: &[&str]| {
        let paths: Vec<_> = names.iter().map(|name| format!("functions/iam/example/{folder}/{name}.yaml")).collect();
        Objects::from_files(&paths.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let (first, second) =
        (pass("first-pass", &["config", "cluster"]), pass("second-pass", &["config", "cluster", "exported"]));
    let changes = changes(&first, &second);
    assert!(changes.iter().all(|change| change["impact"] == "safe"), "{:?}", headlines(&changes));
    assert!(changes.iter().any(|change| change["kind"] == "added"));
}

#[test]
fn a_cluster_that_its_kustomization_drops_is_removed_though_its_file_stays() {
    let text = cluster("workload").to_documents();
    let files =
        |listed| [("prod/kustomization.yaml", listed), ("prod/cluster.yaml", &*text), ("prod/ns.yaml", NOTHING)];
    let run =
        diff_files(&files("resources: [ns.yaml, cluster.yaml]"), &files("resources: [ns.yaml]"), &["--format", "json"]);
    let changes = changes_of(&run.exits(0));
    assert_eq!(headlines(&changes), ["destructive: the cluster is dropped from its kustomization, and so is removed"]);
    assert_eq!(changes[0]["environment"], "prod");
}

#[test]
fn a_folder_that_nothing_deploys_any_more_is_a_removed_cluster() {
    let text = cluster("workload").to_documents();
    let flux = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a, namespace: flux},
        spec: {path: ./prod, sourceRef: {kind: GitRepository, name: fleet}}}";
    let plain = [("prod/cluster.yaml", &*text), ("ns.yaml", NOTHING)];
    let listed = [plain[0], plain[1], ("prod/kustomization.yaml", "resources: [cluster.yaml]")];
    let cases = [
        (
            &listed[..],
            ("kustomization.yaml", "resources: [ns.yaml, prod]"),
            ("kustomization.yaml", "resources: [ns.yaml]"),
        ),
        (&listed, ("flux.yaml", flux), ("flux.yaml", "")),
        (&plain, ("flux.yaml", flux), ("flux.yaml", "")),
    ];
    for (files, old, new) in cases {
        let run = diff_files(&[files, &[old]].concat(), &[files, &[new]].concat(), &["--format", "json"]).exits(0);
        assert_eq!(
            headlines(&changes_of(&run)),
            ["destructive: the cluster is dropped by what deployed it, and so is removed"]
        );
    }
    let renamed = flux.replace("name: a", "name: b");
    let with_flux = |flux| [&listed[..], &[("flux.yaml", flux)]].concat();
    for (before, after) in [(listed.to_vec(), plain.to_vec()), (with_flux(flux), with_flux(&renamed))] {
        assert_contains(&diff_files(&before, &after, GATE).exits(0).stdout, "No changes");
    }
}

#[test]
fn moved_files_comments_and_labels_are_no_change() {
    let before = cluster("managed-kms");
    let after = format!("# ours\n{}", before.clone().set(CLUSTER, "metadata.labels.team", "a").to_documents());
    let moved = [("prod/kustomization.yaml", "resources: [demo.yml]"), ("prod/demo.yml", &after)];
    let run = diff_files(&[("cluster.yaml", &before.to_documents())], &moved, &["--fail-on", "disruptive"]).exits(0);
    assert!(run.stdout.starts_with("No changes"), "{}", run.stdout);
}

#[test]
fn what_is_not_built_is_neither_removed_nor_unchanged() {
    let text = cluster("workload").to_documents();
    let files = |kustomization| [("prod/kustomization.yaml", kustomization), ("prod/cluster.yaml", &*text)];
    let (built, broken) = (files("resources: [cluster.yaml]"), files("resources: [cluster.yaml, absent.yaml]"));
    for (before, after) in [(&built, &broken), (&broken, &built)] {
        let run = diff_files(before, after, &["--format", "json"]).exits(0);
        assert_eq!(changes_of(&run), Vec::<Json>::new());
        assert!(run.findings().contains(&"error diff/not-compared".into()), "{:?}", run.findings());
        for format in ["text", "markdown"] {
            let shown = diff_files(before, after, &[GATE, &["--format", format]].concat()).exits(1).stdout;
            assert!(shown.contains("could not be compared") && !shown.contains("No changes"), "{shown}");
        }
    }
}

#[test]
fn an_unreadable_earlier_file_closes_the_gate() {
    let text = cluster("workload").to_documents();
    diff_files(&[("c.yaml", &format!("{text}  broken: [\n"))], &[("c.yaml", &text)], GATE).exits(1);
}

#[test]
fn the_gate_stops_what_is_at_least_as_bad() {
    let before = cluster("workload");
    let disruptive = before.clone().set(CLUSTER, &format!("{IDENTITIES}.ingress.clientID"), &client_id(77));
    diff(&before, &disruptive, GATE).exits(0);
    diff(&before, &disruptive, &["--fail-on", "disruptive"]).exits(1);
    diff(&before, &nothing(), &["--fail-on", "disruptive"]).exits(1);
    diff(&before, &nothing(), &[]).exits(0);
}

#[test]
fn only_a_mark_in_the_revision_before_opens_the_gate_and_only_for_a_removal() {
    let (plain, marked) = (cluster("workload"), cluster("workload").set(CLUSTER, DECOMMISSION, "'true'"));
    only_change(&plain, &marked, "safe: the decommission mark is set");
    assert_eq!(only_change(&marked, &nothing(), "destructive: the cluster is removed")["decommissioned"], true);
    diff(&marked, &nothing(), GATE).exits(0);
    diff(&plain, &marked.clone().set(CLUSTER, LOCAL_CONFIG, "'true'"), GATE).exits(1);
    diff(&marked, &marked.clone().set(CLUSTER, "azure.location", "eastus2"), GATE).exits(1);
    diff(&plain.set(CLUSTER, DECOMMISSION, "'false'"), &nothing(), GATE).exits(1);
}

#[test]
fn a_cluster_is_picked_by_its_name_in_either_revision() {
    let other = cluster("managed").to_documents().replace("demo", "other");
    let (before, after) = (cluster("workload").with(&other), cluster("workload").set(CLUSTER, "metadata.name", "prod"));
    for (name, kind) in [("demo", "replaced"), ("clusters/prod", "replaced"), ("other", "removed")] {
        let changes = changes_of(&diff(&before, &after, &["--format", "json", "--cluster", name]).exits(0));
        assert_eq!(changes.iter().map(|change| &change["kind"]).collect::<Vec<_>>(), [kind]);
    }
    diff(&before, &after, &["--cluster", "typo"]).gives_up("typo");
}

#[test]
fn the_revision_before_has_to_be_named() {
    run(&["diff", "functions/wire/example"], "").gives_up("--previous-ref");
}
