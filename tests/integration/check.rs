//! `check` as a command and as a function. Each rule's own example is run by a test beside the rules.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::*;

const VAULT: &str = "azure.azureAuthenticationConfig.managedIdentities.controlPlane.managedIdentitiesKeyVault.name";
const CHECK: &str = "AzureIdentityCheck/check";
const PLACEHOLDER: &str = "info package/placeholder";
const NONE: [&str; 0] = [];

fn cluster(part: &str) -> Objects {
    Objects::from_files(&[&format!("testdata/parts/{part}.yaml")])
}

fn configured(objects: Objects) -> Objects {
    objects.with("{apiVersion: hcp-identity.io/v1, kind: AzureIdentityCheck, metadata: {name: check}}")
}

fn in_folder(folder: &Path, arguments: &[&str]) -> Run {
    Run::of(binary().current_dir(folder).args(["check", "--format", "json"]).args(arguments))
}

fn after(previous: &Objects, now: &Objects) -> Vec<String> {
    let files = folder(&[("old.yaml", &previous.to_documents()), ("new.yaml", &now.to_documents())]);
    in_folder(files.path(), &["new.yaml", "--previous", "old.yaml"]).findings()
}

#[test]
fn sound_input_and_all_that_is_generated_from_it_is_quiet() {
    for part in ["managed", "workload", "certificate", "managed-kms", "workload-kms"] {
        let output = Objects::control_plane(part).output();
        assert_eq!(output.check().exits(0).findings(), NONE, "{part}");
        assert_eq!(after(&output, &output), NONE, "{part}");
    }
}

#[test]
fn as_a_function_it_changes_nothing() {
    assert_eq!(configured(cluster("managed")).output(), configured(cluster("managed")));
    configured(cluster("managed")).set(CLUSTER, VAULT, "a--b").refused("csi/vault-name", "two hyphens");
}

#[test]
fn a_rule_is_silenced_by_annotation_or_regraded_by_config() {
    let bad = configured(cluster("managed")).set(CLUSTER, VAULT, "a--b");
    assert_eq!(bad.check().exits(1).findings(), ["error csi/vault-name"]);
    let ignored = bad.clone().set(CLUSTER, "metadata.annotations.hcp-identity.io/ignore", "a/b, csi/vault-name");
    assert_eq!(ignored.check().exits(0).findings(), NONE);
    assert_eq!(bad.clone().set(CHECK, "spec.rules", "{csi/vault-name: ignore}").check().findings(), NONE);
    let milder = bad.clone().set(CHECK, "spec.rules", "{csi/vault-name: warning}");
    assert_eq!(milder.check().exits(0).findings(), ["warning csi/vault-name"]);
    run(&["check", "--deny-warnings", "-"], milder.to_documents()).exits(1);
    milder.set(CHECK, "spec.denyWarnings", "true").check().exits(1);
    assert_contains(
        &bad.set(CHECK, "spec.rules", "{csi/vaultname: info}").check().stdout,
        "did you mean `csi/vault-name`?",
    );
}

#[test]
fn an_unknown_key_is_a_warning_and_a_near_miss_an_error() {
    assert_eq!(
        cluster("managed").set(CLUSTER, "azure.newFeature", "x").check().findings(),
        ["warning cluster/unknown-field"]
    );
    assert_eq!(
        cluster("managed").set(CLUSTER, "azure.clowd", "x").check().findings(),
        ["error cluster/misspelt-field"]
    );
}

#[test]
fn a_placeholder_is_never_an_error() {
    for placeholder in ["${X}", "$X", "<your value>", "'{{ .X }}'"] {
        let paths = [VAULT, "azure.tenantID", "azure.vnetID", "azure.cloud", "spec.infraID", "spec.issuerURL"];
        let input = paths.into_iter().fold(cluster("managed"), |input, path| input.set(CLUSTER, path, placeholder));
        assert_eq!(input.check().findings(), [PLACEHOLDER], "{placeholder}");
    }
}

#[test]
fn a_repository_with_overlays_patches_and_other_files_raises_no_error() {
    let base = cluster("managed").unset(CLUSTER, "azure.location").to_documents();
    let patch = "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: demo, namespace: clusters},
        spec: {platform: {azure: {location: eastus}}}}";
    let files = folder(&[
        ("base/cluster.yaml", &base),
        ("prod/location.yaml", patch),
        ("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: location.yaml}]\n"),
        ("test/location.yaml", patch),
        ("chart/values.yaml", "replicas: 1\n"),
        ("chart/templates/pod.yaml", "{{- if .Values.on }}\nkind: Pod\n{{- end }}\n"),
        ("package.json", "[1, 2]"),
        (".git/broken.yaml", "["),
    ]);
    let run = in_folder(files.path(), &["."]).exits(0);
    assert_eq!(
        run.placed_findings(),
        ["warning package/unreadable-file chart/templates/pod.yaml", "warning build/failed prod/kustomization.yaml"]
    );
    in_folder(files.path(), &["chart/templates/pod.yaml"]).gives_up("chart/templates/pod.yaml:");
    assert_eq!(in_folder(files.path(), &["base"]).findings(), ["error api/required"]);
}

#[test]
fn a_dropped_key_is_checked_by_who_would_keep_it() {
    let verdict = |release: &str, objects: Objects| {
        let old = objects.set(CLUSTER, "spec.release.image", &format!("example.com/release{release}"));
        after(&old, &old.clone().set(CLUSTER, "spec.secretEncryption.kms.azure.activeKey.keyVersion", "v2"))
    };
    assert_eq!(verdict(":4.23.0", cluster("workload-kms")), NONE);
    assert_eq!(verdict(":4.22.9", cluster("managed-kms")), ["error kms/stranded-key"]);
    assert_eq!(verdict("@sha256:00", cluster("workload-kms")), ["error kms/stranded-key"]);
    assert_eq!(verdict(":4.23.0", Objects::control_plane("workload-kms")), ["error kms/stranded-key"]);
}

#[test]
fn rendered_output_is_guarded_without_its_cluster() {
    let input = Objects::control_plane("workload-kms");
    let swapped = input.clone().set(CLUSTER, "spec.secretEncryption.kms.azure.activeKey.keyVersion", "v2");
    let rendered = |input: Objects| input.output().without(CLUSTER).without(CONFIG);
    assert_eq!(after(&rendered(input), &rendered(swapped)), ["error kms/stranded-key"]);
}

#[test]
fn previous_ref_reads_through_git_and_leaves_the_work_tree_alone() {
    let files = folder(&[("clusters/old name.yaml", &cluster("managed").to_documents()), ("linked/a.txt", "")]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../clusters", files.path().join("linked/clusters")).unwrap();
    for arguments in
        ["init -q", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm t"]
    {
        let mut git = Command::new("git");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").current_dir(&files);
        assert!(git.args(arguments.split(' ')).status().unwrap().success());
    }
    let (clusters, moved) =
        (files.path().join("clusters"), cluster("managed").set(CLUSTER, "azure.location", "eastus"));
    fs::remove_file(clusters.join("old name.yaml")).unwrap();
    fs::write(clusters.join("new.yaml"), moved.to_documents()).unwrap();
    for (from, path) in [(files.path(), "clusters"), (files.path(), "."), (&*clusters, ".")] {
        assert_eq!(in_folder(from, &[path, "--previous-ref", "HEAD"]).exits(1).findings(), ["error api/immutable"]);
    }
    assert_eq!(fs::read_dir(&clusters).unwrap().count(), 1);
    #[cfg(unix)]
    assert_eq!(in_folder(files.path(), &["linked", "--previous-ref", "HEAD"]).findings(), ["error api/immutable"]);
    in_folder(&clusters, &[".", "--previous-ref", "nowhere"]).gives_up("git knows no revision `nowhere`");
}

#[test]
fn colour_follows_the_environment() {
    let has_colour = |variables: &[(&str, &str)]| {
        let input = cluster("managed").set(CLUSTER, VAULT, "a").to_documents();
        Run::of(binary().args(["check", "-"]).envs(variables.iter().copied()).write_stdin(input))
            .stdout
            .contains('\u{1b}')
    };
    assert!(!has_colour(&[]) && has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn no_format_shows_a_secret_even_on_a_shared_line() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: hunter2}}";
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: p},
        spec: {containers: [{name: c, image: i, env: [{name: AZURE_CLIENT_SECRET, value: hunter2}]}]}}";
    let input = cluster("managed").set(CLUSTER, VAULT, "a").with(secret).with(pod);
    for text in [input.to_documents(), yaml(&input.to_list()).to_string()] {
        for format in ["text", "json", "sarif", "github"] {
            let shown = run(&["check", "--format", format, "-"], &*text).exits(1).stdout;
            assert!(shown.contains("literal-env") && !shown.contains("hunter2"), "{shown}");
        }
    }
}

#[test]
fn a_github_annotation_cannot_be_broken_out_of() {
    let input = cluster("managed").set(CLUSTER, "azure.cloud", r#""100%\n::error::x""#).to_documents();
    let files = folder(&[("a,b.yaml", &input)]);
    let shown = Run::of(binary().current_dir(&files).args(["check", "--format", "github", "."])).exits(1).stdout;
    assert!(shown.lines().count() == 1 && shown.starts_with("::error file=a%2Cb.yaml,line="), "{shown}");
    assert_contains(&shown, "100%25");
}

#[test]
fn what_documentation_leaves_open_is_no_error() {
    let class = "{apiVersion: secrets-store.csi.x-k8s.io/v1, kind: SecretProviderClass, metadata: {name: a}, spec: {provider: azure}}";
    let excerpt = Objects::parse(class);
    assert_eq!(excerpt.check().findings(), ["warning csi/parameters"]);
    let with_id = |id: &str| {
        let parameters =
            format!("{{keyvaultName: vault, tenantID: example.com, objects: 'array: []', clientID: {id}}}");
        excerpt.clone().set("SecretProviderClass/a", "spec.parameters", &parameters).check().findings()
    };
    let open_type = "{keyvaultName: vault, tenantID: example.com, objects: 'array: [\"{objectName: a, objectType: OBJECT_TYPE}\"]'}";
    let with_open_type = excerpt.clone().set("SecretProviderClass/a", "spec.parameters", open_type);
    assert_eq!(with_open_type.check().findings(), NONE);
    let open_list = "{keyvaultName: vault, tenantID: example.com, objects: \"array:\\n  ${OBJECTS}\\n\"}";
    assert_eq!(
        excerpt.clone().set("SecretProviderClass/a", "spec.parameters", open_list).check().findings(),
        [PLACEHOLDER]
    );
    assert_eq!(with_id("client_id"), [PLACEHOLDER]);
    assert_eq!(with_id("c11e0000"), ["error csi/identity"]);
}

#[test]
fn an_absent_allowed_namespaces_meant_all_in_v1alpha3() {
    let findings = |version: &str| {
        let head =
            format!("apiVersion: infrastructure.cluster.x-k8s.io/{version}, metadata: {{name: a, namespace: a}}");
        let identity = format!(
            "{{{head}, kind: AzureClusterIdentity, spec: {{type: UserAssignedMSI, clientID: {0}, tenantID: example.com}}}}",
            client_id(1)
        );
        Objects::parse(&identity)
            .with(&format!("{{{head}, kind: AzureCluster, spec: {{identityRef: {{name: a}}}}}}"))
            .check()
            .findings()
    };
    assert_eq!(findings("v1alpha3"), NONE);
    assert_eq!(findings("v1beta1"), ["error capz/identity-ref"]);
}

#[test]
fn a_placeholder_in_one_part_of_a_key_does_not_hide_a_change_in_another() {
    const KEY: &str = "spec.secretEncryption.kms.azure.activeKey";
    let old = Objects::control_plane("workload-kms").set(CLUSTER, &format!("{KEY}.keyVaultName"), "${VAULT}");
    let with_version = |version| old.clone().set(CLUSTER, &format!("{KEY}.keyVersion"), version);
    assert_eq!(after(&old, &with_version("v2")), ["error kms/stranded-key", PLACEHOLDER]);
    assert_eq!(after(&old, &with_version("${VERSION}")), ["error kms/stranded-key", PLACEHOLDER]);
}

#[test]
fn a_base_revision_that_cannot_be_read_is_an_error() {
    let now = cluster("managed").to_documents();
    let files =
        folder(&[("old/a.yaml", &format!("{now}---\n{{{{ end }}}}\n")), ("old/b.yaml", "["), ("new/a.yaml", &now)]);
    assert_eq!(in_folder(files.path(), &["new", "--previous", "old"]).findings(), ["error build/not-judged"]);
}

#[test]
fn assignments_are_checked_by_what_they_mean_in_azure() {
    let iam = "{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: azure},
        spec: {identityResourceGroup: identities, dnsZoneResourceGroup: dns, keyVaultResourceGroup: vaults}}";
    let input = cluster("workload-kms").with(iam);
    let (output, moved) = (input.output(), input.set("AzureIAMConfig/azure", "spec.namespace", "other").output());
    assert_eq!(after(&output, &moved), NONE);
    let edits = [
        ("12338af0-0e69-4776-bea7-57ae8d297424", "4633458b-17de-408a-b874-0445c86b69e6"),
        ("resourceGroups/dns\n", "resourceGroups/other\n"),
        ("resourceGroups/demo\n", "resourceGroups/demo/providers/Microsoft.Storage/storageAccounts/one\n"),
    ];
    for (right, wrong) in edits {
        let mut findings = Objects::parse(&output.to_documents().replace(right, wrong)).check().findings();
        findings.dedup();
        assert_eq!(findings, ["error roles/missing-assignment"], "{wrong}");
    }
}

#[test]
fn faults_beyond_the_examples_of_the_rules() {
    const ASSIGNMENT: &str = "authorization.azure.com/v1api20220401 RoleAssignment";
    const CREDENTIAL: &str = "managedidentity.azure.com/v1api20230131 FederatedIdentityCredential";
    const IDENTITY: &str = "infrastructure.cluster.x-k8s.io/v1beta1 AzureClusterIdentity";
    let grant = "principalIdFromConfig: {name: a, key: principalId}, roleDefinitionReference: {wellKnownName: Reader}";
    let principal = format!(
        "type: ServicePrincipal, clientID: {0}, tenantID: example.com, clientSecret: {{name: s, namespace: a}}",
        client_id(1)
    );
    let cases = [
        (ASSIGNMENT, &*format!("{grant}, owner: {{}}"), "error aso/spec"),
        (ASSIGNMENT, &format!("{grant}, owner: {{name: group}}"), "error aso/spec"),
        (CREDENTIAL, "owner: {name: a}, issuer: 'https://*.example.com', subject: s, audiences: [a]", "error aso/spec"),
        (IDENTITY, &format!("type: UserAssignedMSI, clientID: {}", client_id(1)), "error capz/identity-fields"),
        (IDENTITY, "type: UserAssignedMSI, clientID: my-identity, tenantID: ''", "warning capz/identity-fields"),
        (IDENTITY, &principal, "error capz/identity-fields"),
        (
            "v1 Pod",
            "containers: [{name: c, image: i, env: [{name: AZURE_CLIENT_SECRET, value: Pa$sword}]}]",
            "error secrets/literal-env",
        ),
    ];
    for (kind, spec, expected) in cases {
        let (version, kind) = kind.split_once(' ').unwrap();
        let object =
            format!("{{apiVersion: {version}, kind: {kind}, metadata: {{name: one, namespace: a}}, spec: {{{spec}}}}}");
        let secret = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: a}, stringData: {password: x}}";
        assert_eq!(Objects::parse(&object).with(secret).check().findings(), [expected], "{spec}");
    }
    let private = cluster("workload").set(CLUSTER, "spec.issuerURL", "https://10.0.0.4");
    assert_eq!(private.check().findings(), ["error federation/issuer-unreachable"]);
}

#[test]
fn namesakes_in_two_resource_groups_are_two_identities() {
    let credential = |group: &str| {
        format!(
            "{{apiVersion: managedidentity.azure.com/v1api20230131, kind: FederatedIdentityCredential, metadata: {{name: {group}}}, spec: {{
            owner: {{armId: /subscriptions/s/resourceGroups/{group}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/app}},
            issuer: 'https://example.com', subject: s, audiences: [a]}}}}"
        )
    };
    assert_eq!(Objects::parse(&credential("prod")).with(&credential("test")).check().findings(), NONE);
}

#[test]
fn paths_are_followed_through_mounts_and_into_cloud_configs() {
    let output = Objects::control_plane("managed-kms").output();
    let remounted = (output.clone().set(API_SERVER, "pod.containers.1.volumeMounts.1.mountPath", "/kms")).set(
        API_SERVER,
        "pod.containers.1.args.3",
        "-listen-addr=unix:///kms/azurekmsactive.socket",
    );
    assert_eq!(remounted.check().findings(), NONE);
    let elsewhere = remounted.set(API_SERVER, "pod.containers.1.volumeMounts.1.mountPath", "/other");
    assert_eq!(elsewhere.check().findings(), ["error kms/socket"]);
    let config = output.secret("azure-kms-config", "cloud.conf").replace("/mnt/certs/", "/mnt/certs");
    let slashless = output.set_json("Secret/azure-kms-config", "stringData", serde_json::json!({"cloud.conf": config}));
    assert_eq!(slashless.check().findings(), ["error csi/credentials-path"]);
}

#[test]
fn a_principal_is_followed_into_expressions_and_config_maps() {
    let assignment = format!(
        "{{apiVersion: authorization.azure.com/v1api20220401, kind: RoleAssignment, metadata: {{name: {}}}, spec: {{owner: {{armId: /subscriptions/s}},
        roleDefinitionReference: {{wellKnownName: Reader}}, principalIdFromConfig: {{name: ids, key: id}}}}}}",
        client_id(50)
    );
    let exporting = |which: &str| {
        format!(
            "{{apiVersion: managedidentity.azure.com/v1api20230131, kind: UserAssignedIdentity, metadata: {{name: app}}, spec: {{location: a,
            owner: {{name: a}}, operatorSpec: {{configMapExpressions: [{{name: ids, key: id, value: self.status.{which}}}]}}}}}}"
        )
    };
    let with = |other: &str| cluster("managed").with(&assignment).with(other).check().findings();
    assert_eq!(with(&exporting("principalId")), NONE);
    assert_eq!(with(&exporting("clientId")), ["error roles/principal"]);
    let copy = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: ids}}, data: {{id: {}}}}}", client_id(1));
    assert_eq!(with(&copy), ["error roles/principal"]);
}
