//! What a change may let pass, and what it may not.

use serde_json::Value as Json;

use super::*;

const IAM: &str = "AzureIAMConfig/azure";

fn check_config(spec: &str) -> String {
    format!("{{apiVersion: hcp-identity.io/v1, kind: AzureIdentityCheck, metadata: {{name: a}}, spec: {spec}}}")
}

fn with_iam(field: &str, value: &str) -> String {
    let objects =
        Objects::from_files(&["testdata/parts/workload.yaml", "functions/iam/example/first-pass/config.yaml"]);
    objects.set(IAM, field, value).to_documents()
}

fn changes(repository: &Repository) -> Vec<Json> {
    yaml(&repository.run("diff --format json --previous-ref HEAD .").stdout)["changes"].as_array().unwrap().clone()
}

/// The config that approves every change from `files` to `edit`.
fn approval(files: Files<'_>, edit: Files<'_>) -> String {
    let ids: Vec<_> = changes(&changed(files, edit)).iter().map(|change| change["id"].clone()).collect();
    check_config(&format!("{{approvedChanges: {}}}", Json::from(ids)))
}

#[test]
fn an_approval_passes_exactly_its_change() {
    let [one, two, three] = ["one", "two", "three"].map(|name| with_iam("spec.names.ingress", name));
    let (files, edit) = ([("a.yaml", &*one)], ("a.yaml", &*two));
    let approval = approval(&files, &[edit]);
    let approval = ("check.yaml", &*approval);
    stops(&files, &[edit], "error diff/destructive");
    assert_eq!(passes(&files, &[edit, approval]), ["info diff/destructive"]);
    assert_eq!(changes(&changed(&files, &[edit, approval]))[0]["approved"], true);

    stops(&files, &[("a.yaml", &three), approval], "error diff/destructive");
    stops(&[("a.yaml", &three), approval], &[edit], "error diff/destructive");
    let [other_one, other_two] = [&one, &two].map(|text| text.replace("name: demo\n", "name: other\n"));
    stops(&[("a.yaml", &other_one)], &[("a.yaml", &other_two), approval], "error diff/destructive");
    assert!(passes(&files, &[approval]).is_empty());
}

#[test]
fn a_lost_key_and_a_removed_cluster_cannot_be_approved() {
    let files = [("a.yaml", &*keyed("v1"))];
    for (text, finding) in [(&*keyed("v2"), STRANDED), (NAMESPACE, REMOVED)] {
        let edit = ("a.yaml", text);
        stops(&files, &[edit, ("check.yaml", &approval(&files, &[edit]))], finding);
    }
}

#[test]
fn a_config_silences_a_loss_only_if_the_base_revision_has_it_too() {
    let (old, new) = (("a.yaml", &*keyed("v1")), ("a.yaml", &*keyed("v2")));
    for spec in ["{exclude: [a.yaml]}", "{rules: {kms/stranded-key: ignore}}", "{rules: {kms/stranded-key: info}}"] {
        let config = ("check.yaml", &*check_config(spec));
        stops(&[old], &[new, config], STRANDED);
        passes(&[old, config], &[new]);
    }
}

#[test]
fn an_annotation_silences_a_loss_only_if_the_base_revision_has_it_too() {
    let ignoring = |version| {
        let annotation = "metadata.annotations.hcp-identity.io/ignore";
        cluster_with_key(version).set(CLUSTER, annotation, "kms/stranded-key").to_documents()
    };
    stops(&[("a.yaml", &keyed("v1"))], &[("a.yaml", &ignoring("v2"))], STRANDED);
    passes(&[("a.yaml", &ignoring("v1"))], &[("a.yaml", &ignoring("v2"))]);
}

#[test]
fn a_cluster_that_is_left_out_is_destructive_and_named_in_the_output() {
    let cluster = with_iam("spec.onDelete", "Detach");
    let other = Objects::parse(&cluster.replace("demo", "other")).without(IAM).to_documents();
    let (files, config) = ([("a.yaml", &*cluster), ("b.yaml", &*other)], check_config("{exclude: [b.yaml]}"));
    stops(&files, &[("check.yaml", &config)], "error diff/destructive");
    for command in ["render .", "iam ."] {
        let run = changed(&files, &[("check.yaml", &config)]).run(command).exits(0);
        assert_contains(&run.stderr, "leaves the cluster clusters/other out");
    }
}

#[test]
fn only_new_leaves_out_old_findings_and_never_one_about_the_change() {
    let faulty = |version, issuer| cluster_with_key(version).set(CLUSTER, "spec.issuerURL", issuer).to_documents();
    let local = "https://kubernetes.default.svc";
    let repository = Repository::with(&[("a.yaml", &faulty("v1", local))]);
    let new_findings = |text: &str| {
        repository.write(&[("a.yaml", text)]).run("check --format json --only-new --previous-ref HEAD .").findings()
    };
    assert_eq!(repository.check("--previous-ref HEAD ."), ["error federation/issuer-unreachable a.yaml"]);
    assert!(new_findings(&format!("# The lines move.\n{}", faulty("v1", local))).is_empty());
    assert_contains(&repository.run("check --only-new --previous-ref HEAD .").exits(0).stdout, "Left out");
    assert_eq!(new_findings(&faulty("v2", local)), [STRANDED]);
    let copy = faulty("v1", local).replace("demo", "other");
    assert!(new_findings(&(faulty("v1", local) + &copy)).contains(&"error federation/issuer-unreachable".into()));
    assert_contains(&repository.run("check --only-new .").exits(2).stderr, "--previous");
}
