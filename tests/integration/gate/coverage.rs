//! Every changed file is compared, shown to be harmless, or an error.

use super::*;

const WORKLOAD: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop, namespace: shop},
    spec: {template: {spec: {tolerations: [{key: one}], containers: [{name: shop, image: 'shop:one'}]}}}}";

fn remote_chart(values: &str) -> String {
    format!(
        "{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: a}}, spec: {{source:
          {{repoURL: 'https://example.com/charts', chart: a, targetRevision: 1.0.0, helm: {{valuesObject: {values}}}}}}}}}"
    )
}

#[test]
fn everyday_changes_pass() {
    let cluster = keyed("v1");
    let everyday = [
        ("README.md", "kms: one"),
        ("docs/values.yaml", "kms: {keyVersion: one}"),
        (".github/workflows/ci.yaml", "{jobs: {a: {steps: [{run: check ./prod --one}]}}}"),
        ("renovate.json", r#"{"path": "prod", "one": true}"#),
        ("shop/web.yaml", WORKLOAD),
        ("shop/notes.bin", "one"),
        ("shop/app.yaml", &remote_chart("{tolerations: [{key: one}], workloadIdentity: {clientID: one}}")),
    ];
    for (name, text) in everyday {
        passes(&[("prod/a.yaml", &cluster), (name, text)], &[(name, &text.replace("one", "two"))]);
    }
}

#[test]
fn a_cluster_in_a_form_that_is_not_read_is_an_error_once_it_changes() {
    let forms = [
        ("prod.jsonnet", "{ kind: 'HostedCluster', spec: { key: 'v1' } }".into()),
        ("prod.yaml.j2", keyed("'{{ key | default(v1) }}'")),
        ("prod.tf", "manifest = {\n kind = \"HostedCluster\"\n spec = { key = \"v1\" }\n}".into()),
    ];
    for (name, text) in &forms {
        let files = [("ns.yaml", NAMESPACE), (*name, &**text)];
        stops(&files, &[(name, &text.replace("v1", "v2"))], NOT_JUDGED);
        stops(&files, &[(name, "")], NOT_JUDGED);
        passes(&files, &[(name, &format!("# ours\n{text}"))]);
    }
}

#[test]
fn the_settings_of_an_unknown_deployer_count_if_they_name_a_cluster() {
    let files = [
        ("prod/a.yaml", &*keyed("v1")),
        ("helmfile.d/prod.yaml", "releases: [{name: one, chart: ../prod}]"),
        ("shop/deploy.yaml", "releases: [{name: one, chart: ../shop}]"),
    ];
    stops(&files, &[(files[1].0, &files[1].1.replace("one", "two"))], NOT_JUDGED);
    passes(&files, &[(files[2].0, &files[2].1.replace("one", "two"))]);
}

#[test]
fn a_remote_chart_counts_if_it_gets_values_for_keys() {
    let with_key = |version| remote_chart(&format!("{{kms: {{keyVersion: {version}}}}}"));
    stops(&[("app.yaml", &with_key("v1"))], &[("app.yaml", &with_key("v2"))], "error build/elsewhere");
}

#[test]
fn a_remote_chart_counts_as_far_as_its_values_list_a_folder_with_a_cluster() {
    let values = "{default: {server: east}, apps: {shop: {source: {path: shop}, wave: one}, \
        prod: {source: {path: ./prod}, prune: false}}}";
    let kustomization = "helmCharts: [{name: apps, repo: 'https://example.com/charts', valuesFile: values.yaml}]";
    let places = [
        ("apps/values.yaml", &str::to_owned as &dyn Fn(&str) -> String, "error build/remote"),
        ("app.yaml", &remote_chart, "error build/elsewhere"),
    ];
    for (name, holding, finding) in places {
        let files = [
            ("prod/a.yaml", &*keyed("v1")),
            ("apps/kustomization.yaml", kustomization),
            ("apps/values.yaml", "{}"),
            (name, &*holding(values)),
        ];
        for (old, new) in [("./prod", "elsewhere"), ("prune: false", "prune: true"), ("east", "west")] {
            stops(&files, &[(name, &holding(&values.replace(old, new)))], finding);
        }
        for (old, new) in [("one", "two"), ("shop: {", "new: {source: {chart: new}}, shop: {")] {
            let repository = changed(&files, &[(name, &holding(&values.replace(old, new)))]);
            repository.run("check --previous-ref HEAD .").exits(0);
        }
    }
}

#[test]
fn a_hidden_folder_counts() {
    stops(&[(".deploy/a.yaml", &keyed("v1")), ("ns.yaml", NAMESPACE)], &[(".deploy/a.yaml", &keyed("v2"))], STRANDED);
}

#[test]
fn a_deployer_outside_the_named_paths_counts() {
    let filling =
        |key| flux("a", "prod").replace("spec: {", &format!("spec: {{postBuild: {{substitute: {{KEY: {key}}}}}, "));
    let files = [("sync/flux.yaml", &*filling("v1")), ("prod/a.yaml", &*keyed("'${KEY}'"))];
    let findings = changed(&files, &[("sync/flux.yaml", &filling("v2"))]).check("--previous-ref HEAD prod");
    assert_eq!(findings, [format!("{STRANDED} sync/flux.yaml")]);
}

#[test]
fn a_namespace_takes_its_clusters_along_unless_it_is_not_pruned() {
    let cluster = keyed("v1");
    stops(&[("a.yaml", &cluster), ("ns.yaml", NAMESPACE)], &[("ns.yaml", "")], REMOVED);
    let kept = NAMESPACE.replace("}}", ", annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}");
    passes(&[("a.yaml", &cluster), ("ns.yaml", &kept)], &[("ns.yaml", "")]);
    passes(&[("a.yaml", &cluster), ("ns.yaml", NAMESPACE)], &[("ns.yaml", ""), ("other.yaml", NAMESPACE)]);
}

#[test]
fn without_a_base_revision_check_says_that_no_change_was_checked() {
    let repository = Repository::with(&[("a.yaml", &keyed("v1"))]);
    assert_contains(&repository.run("check .").exits(0).stdout.replace('\n', " "), "No change was checked");
    assert!(!repository.run("check --previous-ref HEAD .").stdout.contains("No change was"));
}
