//! `check` on repositories with bases and overlays, where no builder runs. `e2e/gate.sh` has those with kustomize.

use crate::support::*;

const NONE: [&str; 0] = [];
const UNPATCHED: &str = "resources: [../base]\n";

type Files = Vec<(String, String)>;

fn cluster() -> Objects {
    let cluster = Objects::from_files(&["testdata/parts/workload-kms.yaml"]);
    cluster.set(CLUSTER, "spec.release.image", "example.com/release:4.22.1")
}

fn base_with(files: &[(&str, &str)]) -> Files {
    let base = cluster().to_documents();
    let base = [("base/kustomization.yaml", "resources: [cluster.yaml]\n"), ("base/cluster.yaml", &base)];
    base.iter().chain(files).map(|(name, text)| (name.to_string(), text.to_string())).collect()
}

/// Each finding, as `severity rule file`.
fn checked(old: &Files, new: &Files) -> Vec<String> {
    let has_base = !old.is_empty();
    let [old, new] = [old, new].map(|files| folder(&files.iter().map(|(a, b)| (&**a, &**b)).collect::<Vec<_>>()));
    let mut check = binary();
    check.current_dir(&new).args(["check", "--no-build", "--format", "json", "."]);
    if has_base {
        check.arg("--previous").arg(old.path());
    }
    let mut findings = Run::of(&mut check).placed_findings();
    findings.retain(|finding| !finding.starts_with("info build/skipped") && !finding.contains("cluster/release-mode"));
    findings
}

#[test]
fn an_overlay_that_is_not_built_is_an_error_unless_the_change_leaves_it_alone() {
    let with_patch = |patch: &str| {
        let overlay = format!("{UNPATCHED}patches: [{{path: patch.yaml, target: {{kind: HostedCluster}}}}]");
        base_with(&[("prod/kustomization.yaml", &overlay), ("prod/patch.yaml", patch)])
    };
    let old = with_patch("[]");
    let error = ["error build/skipped prod/kustomization.yaml"];
    assert_eq!(checked(&Vec::new(), &old), error);
    assert_eq!(checked(&old, &with_patch("[{op: remove, path: /spec/secretEncryption}]")), error);
    for untouched in [with_patch("[] # for later"), and(&old, &[("README.md", "Our clusters")])] {
        assert_eq!(checked(&old, &untouched), ["warning build/skipped prod/kustomization.yaml"]);
    }
}

#[test]
fn environments_with_the_same_names_are_not_mixed_up() {
    let environments = |file: &str| -> Files {
        let one = |name: &str| {
            let iam = "{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: a},
                spec: {identityResourceGroup: a, dnsZoneResourceGroup: b, keyVaultResourceGroup: c}}";
            let input = cluster().set(CLUSTER, "spec.issuerURL", &format!("https://oidc.example.com/{name}")).with(iam);
            (format!("{name}/{file}"), input.output().to_documents())
        };
        vec![one("prod"), one("test")]
    };
    assert_eq!(checked(&environments("old.yaml"), &environments("new.yaml")), ["info package/duplicate test/new.yaml"]);
}

#[test]
fn kustomizations_that_include_each_other_come_to_an_end() {
    let twice = "resources: [., ., ../base]\n";
    let files = base_with(&[("kustomization.yaml", "resources: [loop]\n"), ("loop/kustomization.yaml", twice)]);
    assert_eq!(checked(&files, &files)[0], "warning build/failed loop/kustomization.yaml");
}

#[test]
fn a_namespace_that_an_overlay_may_allow_is_only_a_warning() {
    let head = |kind: &str| {
        format!(
            "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: {kind}, metadata: {{name: a, namespace: a}}"
        )
    };
    let spec = format!(
        "type: UserAssignedMSI, clientID: {0}, tenantID: example.com, allowedNamespaces: {{selector: {{matchLabels: {{t: a}}}}}}",
        client_id(1)
    );
    let objects = Objects::parse("{apiVersion: v1, kind: Namespace, metadata: {name: a}}")
        .with(&format!("{{{}, spec: {{{spec}}}}}", head("AzureClusterIdentity")))
        .with(&format!("{{{}, spec: {{identityRef: {{name: a}}}}}}", head("AzureCluster")));
    let overlays = [
        ("", "error"),
        ("labels: [{pairs: {t: a}}]", "warning"),
        ("patches: [{target: {kind: AzureClusterIdentity}}]", "warning"),
    ];
    for (overlay, severity) in overlays {
        let files = vec![
            ("a.yaml".into(), objects.to_documents()),
            ("kustomization.yaml".into(), format!("resources: [a.yaml]\n{overlay}")),
        ];
        assert_eq!(checked(&Vec::new(), &files), [format!("{severity} capz/identity-ref a.yaml")]);
    }
}

/// `files` with more of them, or with other text in some.
fn and(files: &Files, more: &[(&str, &str)]) -> Files {
    let kept = files.iter().filter(|(name, _)| more.iter().all(|(other, _)| name != other)).cloned();
    kept.chain(more.iter().map(|(name, text)| (name.to_string(), text.to_string()))).collect()
}

#[test]
fn rendered_environments_are_each_compared_with_their_own_base() {
    let rendered = |version: &str| {
        let input = Objects::control_plane("workload-kms").set(
            CLUSTER,
            "spec.secretEncryption.kms.azure.activeKey.keyVersion",
            version,
        );
        input.output().without(CLUSTER).without(CONFIG).to_documents()
    };
    let old = and(&Vec::new(), &[("prod/all.yaml", &rendered("v1")), ("test/all.yaml", &rendered("v2"))]);
    assert_eq!(checked(&old, &old), NONE);
    let swapped = and(&old, &[("prod/all.yaml", &rendered("v2"))]);
    assert!(matches!(&checked(&old, &swapped)[..], [only] if only.starts_with("error kms/stranded-key")));
}
