//! Which files make an environment. Nothing here needs a builder; e2e/builds.sh has the cases that do.

use crate::support::*;

const NONE: [&str; 0] = [];
const LISTING: &str = "resources: [cluster.yaml]\n";
const IAM: &str = azure::IAM_CONFIG;

fn named(name: &str) -> String {
    let cluster = Objects::from_files(&["testdata/parts/workload.yaml"]).set(CLUSTER, "spec.infraID", name);
    cluster
        .set(CLUSTER, "spec.issuerURL", &format!("https://oidc.example.com/{name}"))
        .set(CLUSTER, "metadata.name", name)
        .to_documents()
}

fn faulty() -> String {
    cluster_with_key("v1").unset(CLUSTER, "azure.location").to_documents()
}

fn flux(path: &str, more: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: prod, namespace: flux-system}}\n\
         spec:\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  path: {path}\n  {more}\n"
    )
}

fn application(source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: prod, namespace: argocd}}\n\
         spec:\n  source: {{repoURL: 'https://git.example.com/fleet.git', {source}}}\n"
    )
}

fn check_config(spec: &str) -> String {
    format!("{{apiVersion: hcp-identity.io/v1, kind: AzureIdentityCheck, metadata: {{name: a}}, spec: {spec}}}")
}

/// The environment of each error.
fn environments_at_fault(repository: &Repository, arguments: &str) -> Vec<String> {
    let mut results = repository.run(&format!("check --format json {arguments}")).results();
    results.retain(|result| result["severity"] == "error");
    results.iter().map(|result| result["tags"]["environment"].as_str().unwrap_or_default().to_owned()).collect()
}

#[test]
fn a_kustomization_that_only_lists_keeps_its_bytes_and_needs_no_builder() {
    let text = format!("# kept\n{}", &named("a")[4..]);
    let repository =
        Repository::with(&[("a/kustomization.yaml", LISTING), ("a/cluster.yaml", &text), ("iam.yaml", IAM)]);
    let rendered = Run::of(repository.command("render .").env("PATH", "")).exits(0).stdout;
    assert_contains(&rendered, &text);
    assert_contains(&rendered, "issuer: https://oidc.example.com/a");
    assert_contains(&repository.run("check .").exits(0).stdout, "1 environment: no findings.");
}

#[test]
fn a_config_beside_a_kustomization_is_for_that_alone() {
    let repository = Repository::with(&[
        ("a/kustomization.yaml", LISTING),
        ("a/cluster.yaml", &named("a")),
        ("a/iam.yaml", IAM),
        ("b/kustomization.yaml", LISTING),
        ("b/cluster.yaml", &named("b")),
    ]);
    let rendered = repository.run("render .").exits(0).stdout;
    assert!(
        rendered.contains("issuer: https://oidc.example.com/a")
            && !rendered.contains("issuer: https://oidc.example.com/b")
    );
    repository.git(&["mv", "a/iam.yaml", "iam.yaml"]);
    assert_contains(&repository.run("render .").exits(0).stdout, "issuer: https://oidc.example.com/b");
}

#[test]
fn a_cluster_is_wired_to_deployments_that_are_kept_elsewhere() {
    let all = Objects::control_plane("workload-kms");
    let repository = Repository::with(&[
        ("a/kustomization.yaml", LISTING),
        ("a/cluster.yaml", &Objects::from_files(&["testdata/parts/workload-kms.yaml"]).to_documents()),
        ("rest.yaml", &all.clone().without(CLUSTER).to_documents()),
    ]);
    let together = Objects::parse(&run(&["render", "-"], all.to_documents()).exits(0).stdout);
    assert_eq!(Objects::parse(&repository.run("render .").exits(0).stdout).sorted(), together.sorted());
    assert_eq!(repository.check("."), NONE);
}

#[test]
fn an_unlisted_manifest_is_checked_and_rendered_but_not_by_the_plugin() {
    let draft = "{apiVersion: v1, kind: ConfigMap, metadata: {name: draft}}";
    let files =
        [("kustomization.yaml", LISTING), ("cluster.yaml", &named("a")), ("iam.yaml", IAM), ("drafts/a.yaml", draft)];
    let repository = Repository::with(&files);
    assert_contains(&repository.run("render .").exits(0).stdout, "name: draft");
    let of_plugin = repository.run("argocd").exits(0).stdout;
    assert!(of_plugin.contains("kind: UserAssignedIdentity") && !of_plugin.contains("name: draft"));
    repository.write(&[("drafts/b.yaml", &faulty())]);
    assert!(repository.check(".").contains(&"error api/required drafts/b.yaml".into()));
}

#[test]
fn the_plugin_prints_an_application_and_not_what_it_deploys() {
    let repository = Repository::with(&[("apps/a.yaml", &application("path: fleet")), ("fleet/a.yaml", &named("a"))]);
    assert_eq!(Objects::parse(&repository.run("argocd apps").exits(0).stdout).ids(), ["Application/prod"]);
}

#[test]
fn a_flux_variable_is_followed_to_where_it_is_set() {
    let settings = |key| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: keys}}\ndata:\n  KEY: {key}\n");
    let repository = Repository::with(&[
        ("flux/prod.yaml", &flux("./fleet", "postBuild: {substituteFrom: [{kind: ConfigMap, name: keys}]}")),
        ("flux/keys.yaml", &settings("v1")),
        ("fleet/cluster.yaml", &cluster_with_key("${KEY}").to_documents()),
    ]);
    repository.write(&[("flux/keys.yaml", &settings("v2"))]);
    assert_eq!(repository.check("--previous-ref HEAD ."), ["error kms/stranded-key flux/keys.yaml"]);
    assert_eq!(environments_at_fault(&repository, "--previous-ref HEAD flux"), ["Kustomization flux-system/prod"]);
    repository.write(&[("flux/keys.yaml", &(settings("v2") + "sops: {version: 3.9.0}\n"))]).commit();
    assert_eq!(
        repository.check("."),
        ["info package/placeholder fleet/cluster.yaml", "warning build/unknown-values flux/prod.yaml"]
    );
}

#[test]
fn flux_that_deploys_itself_is_followed_once() {
    let bootstrap = flux("./clusters/hub", "").replace("name: prod", "name: flux-system");
    let repository = Repository::with(&[
        ("clusters/hub/flux-system/kustomization.yaml", "resources: [sync.yaml]"),
        ("clusters/hub/flux-system/sync.yaml", &bootstrap),
        ("clusters/hub/prod.yaml", &flux("./fleet", "")),
        ("fleet/cluster.yaml", &faulty()),
        ("fleet/old/cluster.yaml", &named("old")),
        ("fleet/.sourceignore", "old/"),
    ]);
    assert_eq!(environments_at_fault(&repository, "."), ["Kustomization flux-system/prod"]);
    assert_contains(&repository.run("check .").stdout, "Checked 4 objects, 2 environments");
}

#[test]
fn a_path_that_is_missing_is_a_fault_only_in_this_repository() {
    let repository = Repository::with(&[("a.yaml", &application("path: fleet"))]);
    assert_eq!(repository.check("."), ["info build/elsewhere a.yaml"]);
    repository.git(&["remote", "add", "origin", "git@git.example.com:fleet"]);
    assert_eq!(repository.check("."), ["warning build/failed a.yaml"]);
    assert_contains(&repository.run("check .").stdout, "1 environment was not built.");
    assert_contains(&repository.run("render .").exits(0).stdout, "kind: Application");
    repository.write(&[("a.yaml", &application("path: fleet, targetRevision: rendered"))]);
    assert_eq!(repository.check("."), ["info build/elsewhere a.yaml"]);
}

#[test]
fn an_application_takes_the_files_that_its_directory_picks() {
    let repository = Repository::with(&[("fleet/eu/a.yaml", &faulty())]);
    for (directory, environment) in [
        ("{}", ""),
        ("{recurse: true}", "Application argocd/prod"),
        ("{recurse: true, include: '{*.json,*.yaml}'}", "Application argocd/prod"),
        ("{recurse: true, exclude: 'eu/*'}", ""),
    ] {
        repository.write(&[("app.yaml", &application(&format!("path: fleet, directory: {directory}")))]);
        assert_eq!(environments_at_fault(&repository, "."), [environment], "{directory}");
    }
}

#[test]
fn an_application_set_makes_an_environment_of_each_application() {
    let repository = Repository::with(&[
        ("fleet/eu/a.yaml", &faulty()),
        ("fleet/us/a.yaml", &named("us")),
        ("fleet/eu/x.json", "{\"tier\": {\"name\": \"gold\"}}"),
    ]);
    let git = "repoURL: 'https://git.example.com/fleet.git'";
    let (folders, files) = (
        format!("git: {{{git}, directories: [{{path: 'fleet/*'}}]}}"),
        format!("git: {{{git}, files: [{{path: 'fleet/*.json'}}]}}"),
    );
    let matrix = format!("matrix: {{generators: [{{list: {{elements: [{{hub: h}}]}}}}, {{{folders}}}]}}");
    for (generator, is_go, name, path, expected) in [
        ("list: {elements: [{at: eu}, {at: us}]}", false, "{{at}}", "fleet/{{ at }}", "eu"),
        (&*folders, false, "{{path[0]}}-{{path.basename}}", "{{path}}", "fleet-eu"),
        (&*files, false, "{{tier.name}}", "{{path}}", "gold"),
        (&*files, true, "{{ .tier.name }}", "{{ .path.path }}", "gold"),
        (&*matrix, true, "{{.hub}}-{{.path.basename}}", "{{.path.path}}", "h-eu"),
    ] {
        let set = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: fleet, namespace: argocd}}\nspec:\n  \
             goTemplate: {is_go}\n  generators: [{{{generator}}}]\n  \
             template: {{metadata: {{name: '{name}'}}, spec: {{source: {{{git}, path: '{path}'}}}}}}\n"
        );
        repository.write(&[("set.yaml", &set)]);
        assert_eq!(environments_at_fault(&repository, "."), [format!("Application argocd/{expected}")], "{set}");
        repository.write(&[("set.yaml", &set.replace(generator, "clusters: {}"))]);
        assert!(repository.check(".").contains(&"warning build/unknown-generator set.yaml".into()));
    }
}

#[test]
fn a_set_of_remote_charts_is_elsewhere_whatever_its_generator() {
    let findings = |generator: &str, source: &str| {
        let set = format!(
            "{{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {{name: a}}, spec: {{
              generators: [{generator}],
              template: {{spec: {{sources: [{{repoURL: '{{{{url}}}}', chart: dns}}, {source}]}}}}}}}}"
        );
        Repository::with(&[("set.yaml", &set)]).check(".")
    };
    let (values, unknown) = ("{repoURL: a, ref: values}", ["warning build/unknown-generator set.yaml"]);
    assert_eq!(findings("{clusters: {}}", values), ["info build/elsewhere set.yaml"]);
    assert_eq!(findings("{clusters: {}}", "{repoURL: a, path: clusters}"), unknown);
    assert_eq!(findings("{clusters: {template: {spec: {source: {path: clusters}}}}}", values), unknown);
}

#[test]
fn an_unreadable_file_is_a_note_unless_it_may_hold_an_object() {
    let repository = Repository::with(&[
        ("data.json", r#"{"a": 1, "a": 2}"#),
        ("object.json", r#"{"kind": "Pod", "#),
        ("values.yaml", "replicas: {{ .replicas }}"),
    ]);
    let expected = [
        "info package/unreadable-file data.json",
        "warning package/unreadable-file object.json",
        "info package/unreadable-file values.yaml",
    ];
    assert_eq!(repository.check("."), expected);
}

#[test]
fn a_misspelt_kind_that_hides_a_cluster_or_its_values_is_named_by_each_command() {
    let misspelt = [
        (named("b").replace("kind: HostedCluster", "kind: Hostedcluster"), "HostedCluster"),
        (flux("./app", "").replace("kind: Kustomization", "kind: kustomization"), "Kustomization"),
        (application("path: app").replace("kind: Application", "kind: Aplication"), "Application"),
    ];
    for (object, meant) in misspelt {
        let root = folder(&[("app/cluster.yaml", &named("a")), ("iam.yaml", IAM), ("other.yaml", &object)]);
        for (command, status) in [("check", 1), ("iam", 1), ("explain", 0), ("verify --collect", 0)] {
            let run = Run::of(binary().current_dir(&root).args(command.split(' ')).arg(".")).exits(status);
            let said = run.stdout + &run.stderr;
            assert_eq!(said.matches(&format!("did you mean `{meant}`?")).count(), 1, "{command}: {said}");
        }
    }
}

#[test]
fn a_cluster_that_its_kustomization_no_longer_lists_is_removed() {
    let repository = Repository::with(&[
        ("kustomization.yaml", "resources: [a.yaml, b.yaml]"),
        ("a.yaml", &named("a")),
        ("b.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: b}}"),
    ]);
    repository.write(&[("kustomization.yaml", "resources: [b.yaml]")]);
    assert_eq!(repository.check("--previous-ref HEAD ."), ["error cluster/removed a.yaml"]);
}

#[test]
fn exclude_leaves_files_out_of_both_revisions() {
    let repository =
        Repository::with(&[("a.yaml", &named("a")), ("vendor/x/b.yaml", &faulty()), ("vendor/c.yaml", "a: [")]);
    for pattern in ["vendor", "vendor/**", "./vendor/", "**/[bc].yaml"] {
        assert_eq!(repository.check(&format!("--previous-ref HEAD --exclude {pattern} .")), NONE, "{pattern}");
    }
    repository.write(&[("ci/check.yaml", &check_config("{exclude: ['vendor/**']}"))]);
    assert_eq!(repository.check("--previous-ref HEAD ."), ["error diff/destructive vendor/x/b.yaml"]);
    assert_eq!(repository.commit().check("--previous-ref HEAD ."), NONE);
    repository.write(&[("ci/check.yaml", &check_config("{exclude: ['vendor', '[']}"))]);
    assert_eq!(repository.check("."), ["error config/invalid ci/check.yaml"]);
}

#[test]
fn environments_says_what_is_deployed() {
    let repository = Repository::with(&[
        ("clusters/a/cluster.yaml", &faulty()),
        ("drafts/kustomization.yaml", "resources: [cluster.yaml]\nnameSuffix: -draft"),
        ("drafts/cluster.yaml", &faulty()),
        ("check.yaml", &check_config("{environments: ['clusters/*', 'typo/*']}")),
    ]);
    let expected = [
        "warning build/not-listed check.yaml",
        "error api/required clusters/a/cluster.yaml",
        "info build/not-listed drafts/kustomization.yaml",
    ];
    assert_eq!(repository.check("."), expected);
    assert_eq!(environments_at_fault(&repository, "."), ["clusters/a"]);
}

#[test]
fn what_was_not_looked_at_is_a_finding() {
    let array = serde_json::to_string(&cluster_with_key("v1").0).unwrap();
    let both = format!("a: 1\na: 2\n{}", faulty());
    let repository = Repository::with(&[("values.yaml", "a: 1"), ("array.json", &array), ("both.yaml", &both)]);
    assert_eq!(repository.check("values.yaml"), ["warning build/no-objects values.yaml"]);
    let expected = [
        "warning build/no-objects array.json",
        "warning package/unreadable-file both.yaml",
        "error api/required both.yaml",
    ];
    assert_eq!(repository.check("."), expected);
}

#[test]
fn templates_are_no_unreadable_files() {
    let template = "{{- if .Values.on }}\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-a\n{{- end }}\n";
    let chart =
        [("chart/Chart.yaml", "name: a"), ("chart/templates/a.yaml", template), ("chart/files/b.yaml", template)];
    assert_eq!(Repository::with(&chart).write(&[("a.yaml", &named("a"))]).check("."), NONE);
}

#[test]
fn the_patch_of_an_unused_component_is_not_rendered() {
    let config_map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: b}, data: {from: base}}";
    let repository = Repository::with(&[
        ("prod/kustomization.yaml", "resources: [a.yaml]"),
        ("prod/a.yaml", config_map),
        (
            "extra/kustomization.yaml",
            "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, patches: [{path: a.yaml}]}",
        ),
        ("extra/a.yaml", &config_map.replace("base", "patch")),
    ]);
    let output = repository.run("render .").exits(0).stdout;
    assert!(output.contains("base") && !output.contains("patch"), "{output}");
}
