//! Flux's and Argo CD's objects pick the files that the real controllers pick. e2e/deployers.sh has the cases with a chart.

use crate::support::*;

const URL: &str = "repoURL: 'https://git.example.com/fleet.git'";
const FLUX_SYSTEM: &str = "{kind: GitRepository, name: flux-system}";

fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}, namespace: ops}}, spec: {{{spec}}}}}\n"
    )
}

fn application(source: &str) -> String {
    object("argoproj.io/v1alpha1", "Application", "prod", &format!("source: {{{URL}, {source}}}"))
}

fn application_set(generator: &str, path: &str, more: &str) -> String {
    let template = format!("{{metadata: {{name: '{path}'}}, spec: {{source: {{{URL}, path: '{path}'}}}}}}");
    let spec = format!("generators: [{{{generator}}}], template: {template}, {more}");
    object("argoproj.io/v1alpha1", "ApplicationSet", "fleet", &spec)
}

fn kustomization(source: &str, spec: &str) -> String {
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "prod", &format!("sourceRef: {source}, {spec}"))
}

fn git_repository(spec: &str) -> String {
    object("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system", spec)
}

/// A Kustomization of the artifact `name`, and its generator.
fn artifact(name: &str, spec: &str) -> String {
    let spec = format!("sources: [{{alias: git, kind: GitRepository, name: flux-system}}], {spec}");
    object("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "all", &spec)
        + &kustomization(&format!("{{kind: ExternalArtifact, name: {name}}}"), "path: .")
}

/// In each file there is a cluster with an error, so a finding tells which environment deploys the file.
fn with_clusters(files: &[&str]) -> Repository {
    let repository = Repository::with(&[]);
    for (index, file) in files.iter().enumerate() {
        let cluster = cluster_with_key("v1").unset(CLUSTER, "azure.location");
        repository.write(&[(file, &cluster.set(CLUSTER, "metadata.name", &format!("c{index}")).to_documents())]);
    }
    repository
}

/// The files that `deployer` deploys, in order and with spaces between them.
fn deployed(repository: &Repository, deployer: &str) -> String {
    let results = repository.write(&[("deployer.yaml", deployer)]).run("check --format json .").results();
    let is_deployed = |result: &&serde_json::Value| {
        let environment = result["tags"]["environment"].as_str().unwrap_or_default();
        result["severity"] == "error" && environment.contains(" ops/")
    };
    let files = results.iter().filter(is_deployed).map(|result| result["file"]["path"].as_str().unwrap());
    Vec::from_iter(std::collections::BTreeSet::from_iter(files)).join(" ")
}

/// The findings about builds, each as `rule: message`.
fn build_findings(repository: &Repository, deployer: &str) -> String {
    let results = repository.write(&[("deployer.yaml", deployer)]).run("check --format json .").results();
    let lines = results.iter().map(|it| format!("{}: {}\n", it["tags"]["rule"].as_str().unwrap(), it["message"]));
    lines.filter(|line| line.starts_with("build/")).collect()
}

#[test]
fn an_unknown_field_stops_the_build_and_a_harmless_one_does_not() {
    let repository = Repository::with(&[("prod/cluster.yaml", &cluster_with_key("v1").to_documents())]);
    let flux = |spec: &str| kustomization(FLUX_SYSTEM, &format!("path: prod, {spec}"));
    let release = |spec: &str| {
        let spec = format!("chart: {{spec: {{chart: prod, sourceRef: {FLUX_SYSTEM}}}}}, {spec}");
        object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "prod", &spec)
    };
    let list = "list: {elements: [{at: prod}]}";
    let copy = "{from: '@git/prod/**', to: '@artifact/', strategy: Extract}";
    for (deployer, field) in [
        (flux("overlay: a"), "`spec.overlay`"),
        (
            flux("postBuild: {substituteFrom: [{kind: Secret, name: a, prefix: b}]}"),
            "`spec.postBuild.substituteFrom.prefix`",
        ),
        (flux("") + &git_repository("include: [{repository: {name: a}}]"), "`GitRepository.spec.include`"),
        (artifact("a", &format!("artifacts: [{{name: a, copy: [{copy}]}}]")), "`Extract`"),
        (release("valuesFrom: [{kind: Secret, name: a, namespace: b}]"), "`spec.valuesFrom.namespace`"),
        (release("upgrade: {preserveValues: true}"), "`upgrade.preserveValues`"),
        (application("path: prod, directory: {recurse: true, depth: 1}"), "`source.directory.depth`"),
        (application("path: prod, cue: {package: a}"), "`source.cue`"),
        (application_set(list, "{{at}}", "patches: [a]"), "`spec.patches`"),
        (application_set("list: {elements: [{at: prod}], filter: a}", "{{at}}", ""), "`generators.list.filter`"),
        (application_set(list, "{{at}}", "templatePatch: 'metadata: {$patch: replace, name: a}'"), "`$patch`"),
    ] {
        let findings = build_findings(&repository, &deployer);
        assert!(findings.starts_with("build/not-followed") && findings.contains(field), "{deployer}{findings}");
        assert_eq!(repository.run("render .").exits(1).stdout, "");
    }
    assert_eq!(build_findings(&repository, &flux("prune: true, dependsOn: [{name: a}], overlay: null")), "");
    repository.write(&[("prod/.argocd-source.yaml", "directory: {depth: 1}")]);
    assert_contains(&build_findings(&repository, &application("path: prod")), "`source.directory.depth`");
}

#[test]
fn a_directory_is_filtered_as_by_argo_cd() {
    let repository = with_clusters(&["prod/a.yaml", "prod/eu/b.yml", "prod/eu/c.txt", "other/d.yaml"]);
    std::os::unix::fs::symlink("../other", repository.path("prod/linked")).unwrap();
    for (options, expected) in [
        ("", "prod/a.yaml prod/eu/b.yml"),
        ("include: '**/*.y*'", "prod/eu/b.yml"),
        ("include: '{eu,us}/*.{yaml,yml}'", "prod/eu/b.yml"),
        ("exclude: '*.y*', disableExtensionFilter: true", "prod/eu/c.txt"),
    ] {
        let source = format!("path: prod, directory: {{recurse: true, {options}}}");
        assert_eq!(deployed(&repository, &application(&source)), expected, "{options}");
    }
    let marked = "# +argocd:skip-file-rendering\n".to_owned() + &read(repository.path("prod/a.yaml"));
    repository.write(&[("prod/a.yaml", &marked)]);
    assert_eq!(deployed(&repository, &application("path: prod, directory: {recurse: true}")), "prod/eu/b.yml");
}

#[test]
fn the_type_of_a_source_is_chosen_as_by_argo_cd() {
    let repository = with_clusters(&["prod/a.yaml", "prod/eu/b.yaml"]);
    repository.write(&[("prod/kustomization.yaml", "resources: [eu/b.yaml]"), ("prod/Chart.yaml", "name: a")]);
    for (block, expected) in [
        ("", "prod/eu/b.yaml"),
        ("directory: {recurse: false, jsonnet: {}}", "prod/eu/b.yaml"),
        ("helm: {valueFiles: []}, kustomize: {forceCommonLabels: true}", "prod/eu/b.yaml"),
        ("directory: {include: a.yaml}", "prod/a.yaml"),
    ] {
        assert_eq!(deployed(&repository, &application(&format!("path: prod, {block}"))), expected, "{block}");
    }
    let both = application("path: prod, directory: {recurse: true}, kustomize: {namePrefix: a}");
    assert_contains(&build_findings(&repository, &both), "beside another type's block");
}

#[test]
fn our_plugin_claims_a_folder_with_its_config() {
    let repository = with_clusters(&["prod/eu/a.yaml", "prod/.old/b.yaml"]);
    let config = "{apiVersion: hcp-identity.io/v1, kind: AzureIdentityCheck, metadata: {name: a}}";
    repository.write(&[("prod/hcp-identity.yaml", config)]);
    assert_eq!(deployed(&repository, &application("path: prod")), "prod/eu/a.yaml");
    repository.write(&[("prod/eu/kustomization.yaml", "resources: [a.yaml]")]);
    assert_contains(&build_findings(&repository, &application("path: prod")), "below the plugin's folder");
}

#[test]
fn a_git_generator_matches_as_argo_cd_does() {
    let files = ["envs/a.yaml", "envs/_old/a.yaml", "envs/eu/a.yaml", "envs/eu/west/a.yaml"];
    let repository = with_clusters(&files);
    for (entries, expected) in [
        ("directories: [{path: 'envs/**'}]", "envs/_old/a.yaml envs/eu/a.yaml"),
        ("directories: [{path: 'envs/[^_]*'}]", "envs/eu/a.yaml"),
        ("files: [{path: 'envs/**/a.yaml'}]", "envs/_old/a.yaml envs/eu/a.yaml envs/eu/west/a.yaml"),
        ("files: [{path: envs/eu}]", "envs/eu/a.yaml envs/eu/west/a.yaml"),
        ("files: [{path: 'envs/{eu,us}/a.yaml'}]", ""),
    ] {
        let set = application_set(&format!("git: {{{URL}, {entries}}}"), "{{path}}", "");
        assert_eq!(deployed(&repository, &set), expected, "{entries}");
    }
}

#[test]
fn a_conflict_in_a_matrix_fails_a_plain_template_only() {
    let repository = with_clusters(&["eu/a.yaml", "us/a.yaml"]);
    let matrix = "matrix: {generators: [{list: {elements: [{at: eu}]}}, {list: {elements: [{at: us}]}}]}";
    assert_eq!(deployed(&repository, &application_set(matrix, "{{.at}}", "goTemplate: true")), "eu/a.yaml");
    assert_contains(&build_findings(&repository, &application_set(matrix, "{{at}}", "")), "give `at` different values");
}

#[test]
fn null_in_a_patch_removes_a_field() {
    let repository = with_clusters(&["prod/a.yaml", "prod/b.yaml"]);
    repository.write(&[("prod/.argocd-source.yaml", "{path: other, directory: {include: null}}")]);
    let source = application("path: prod, directory: {include: a.yaml}");
    assert_eq!(deployed(&repository, &source), "prod/a.yaml prod/b.yaml");
}

#[test]
fn an_artifact_lacks_links_and_what_is_ignored() {
    let repository = with_clusters(&["prod/a.yaml", "prod/eu/b.yaml", "other/c.yaml"]);
    std::os::unix::fs::symlink("../other/c.yaml", repository.path("prod/c.yaml")).unwrap();
    let flux = kustomization(FLUX_SYSTEM, "path: prod");
    assert_eq!(deployed(&repository, &flux), "prod/a.yaml prod/eu/b.yaml");
    assert_eq!(deployed(&repository, &(flux.clone() + &git_repository("sparseCheckout: [prod/eu]"))), "prod/eu/b.yaml");
    repository.write(&[(".sourceignore", "a.yaml")]);
    assert_eq!(deployed(&repository, &flux), "prod/eu/b.yaml");
    for file in ["a.yaml", "c.yaml"] {
        repository.write(&[("prod/kustomization.yaml", &format!("resources: [{file}]"))]);
        assert_contains(&build_findings(&repository, &flux), &format!("Flux leaves `{file}` out of its artifact"));
    }
}

#[test]
fn a_generator_applies_every_copy_in_order() {
    let repository = with_clusters(&["base/a.yaml", "base/b.yaml", "base/old/c.yaml", "envs/EU/a.yaml"]);
    let copies =
        "{from: '@git/base/**', to: '@artifact/', exclude: [old]}, {from: '@git/envs/{env}/a.yaml', to: '@artifact/'}";
    let spec = format!("pathPattern: '@git/envs/{{env}}', artifacts: [{{name: 'to-{{env}}', copy: [{copies}]}}]");
    assert_eq!(deployed(&repository, &artifact("to-eu", &spec)), "base/b.yaml envs/EU/a.yaml");

    repository.write(&[("entry.yaml", "resources: [inner/base/old/c.yaml]")]);
    let copies =
        "{from: '@git/base', to: '@artifact/inner/'}, {from: '@git/entry.yaml', to: '@artifact/kustomization.yaml'}";
    let spec = format!("artifacts: [{{name: a, copy: [{copies}]}}]");
    assert_eq!(deployed(&repository, &artifact("a", &spec)), "base/old/c.yaml");
}

#[test]
fn a_variable_that_is_not_set_is_reported() {
    let repository = Repository::with(&[("prod/a.yaml", &cluster_with_key("${VERSION}").to_documents())]);
    let with =
        |name: &str| kustomization(FLUX_SYSTEM, &format!("path: prod, postBuild: {{substitute: {{{name}: v1}}}}"));
    assert_contains(&build_findings(&repository, &with("OTHER")), "`${VERSION}` is not set");
    assert_eq!(build_findings(&repository, &with("VERSION")), "");
}

#[test]
fn without_any_variable_nothing_is_replaced_unless_that_is_asked_for() {
    let settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 'is-${A:=default}'}}";
    let repository = Repository::with(&[("prod/a.yaml", settings)]);
    for (post_build, expected) in [("", "is-${A:=default}"), ("substituteStrategy: Always", "is-default")] {
        let deployer = kustomization(FLUX_SYSTEM, &format!("path: prod, postBuild: {{{post_build}}}"));
        assert_contains(&repository.write(&[("deployer.yaml", &deployer)]).run("render .").exits(0).stdout, expected);
    }
}
