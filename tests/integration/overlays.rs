//! `check` on repositories with bases, overlays and environments.

use crate::support::*;

const NONE: [&str; 0] = [];
const HEAD: &str =
    "apiVersion: hypershift.openshift.io/v1beta1\nkind: HostedCluster\nmetadata: {name: demo, namespace: clusters}\n";
const PATCHED: &str = "resources: [../base]\npatches: [{path: patch.yaml}]\n";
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

fn prod(spec: &str) -> Files {
    base_with(&[("prod/kustomization.yaml", PATCHED), ("prod/patch.yaml", &format!("{HEAD}spec: {spec}\n"))])
}

fn keys(keys: &str) -> String {
    format!("{{secretEncryption: {{kms: {{azure: {{{keys}}}}}}}}}")
}

/// Each finding, as `severity rule file`.
fn judged(old: &Files, new: &Files) -> Vec<String> {
    let [old, new] = [old, new].map(|files| folder(&files.iter().map(|(a, b)| (&**a, &**b)).collect::<Vec<_>>()));
    let run =
        Run::of(binary().current_dir(&new).args(["check", "--format", "json", ".", "--previous"]).arg(old.path()));
    let files = run.results().into_iter().map(|result| result["file"]["path"].as_str().unwrap().to_owned());
    run.findings().into_iter().zip(files).map(|(finding, file)| format!("{finding} {file}")).collect()
}

#[test]
fn a_key_that_a_patch_swaps_is_judged_with_its_base() {
    let (unpatched, swapped) =
        (base_with(&[("prod/kustomization.yaml", UNPATCHED)]), prod(&keys("activeKey: {keyVersion: v2}")));
    for old in [&unpatched, &prod(&keys("activeKey: {keyVersion: v0}"))] {
        assert_eq!(judged(old, &swapped), ["error kms/stranded-key prod/patch.yaml"]);
    }
    let kept = "activeKey: {keyVersion: v2}, backupKey: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}";
    assert_eq!(judged(&unpatched, &prod(&keys(kept))), NONE);
    assert_eq!(judged(&swapped, &unpatched), ["error kms/stranded-key base/cluster.yaml"]);
}

#[test]
fn inline_patches_json_patches_and_components_count_too() {
    let operation = "[{op: replace, path: /spec/platform/azure/location, value: eastus}]";
    let by_target = format!("patches: [{{target: {{kind: HostedCluster}}, patch: '{operation}'}}]\n");
    let inline = format!("patches: [{{patch: {:?}}}]\n", format!("{HEAD}spec: {{infraID: other}}"));
    let old = base_with(&[("prod/kustomization.yaml", UNPATCHED)]);
    for patches in [&by_target, &inline] {
        let new = base_with(&[("prod/kustomization.yaml", &format!("{UNPATCHED}{patches}"))]);
        assert_eq!(judged(&old, &new), ["error api/immutable prod/kustomization.yaml"]);
    }
    let with_component = format!("{UNPATCHED}components: [../move]\n");
    let new = base_with(&[("prod/kustomization.yaml", &with_component), ("move/kustomization.yaml", &by_target)]);
    assert_eq!(judged(&old, &new), ["error api/immutable move/kustomization.yaml"]);
}

#[test]
fn a_bad_value_is_reported_where_it_is_written_and_not_where_a_patch_mends_it() {
    let local = "https://kubernetes.default.svc";
    let bad = prod(&format!("{{issuerURL: '{local}'}}"));
    assert_eq!(judged(&Vec::new(), &bad), ["error federation/issuer-unreachable prod/patch.yaml"]);
    let mut mended = prod("{issuerURL: 'https://oidc.example.com/prod'}");
    mended[1].1 = cluster().set(CLUSTER, "spec.issuerURL", local).to_documents();
    assert_eq!(judged(&Vec::new(), &mended), NONE);
    mended.push(("test/kustomization.yaml".into(), UNPATCHED.into()));
    assert_eq!(judged(&Vec::new(), &mended), ["error federation/issuer-unreachable base/cluster.yaml"]);
}

#[test]
fn a_new_environment_has_no_past() {
    let old = prod("{infraID: prod}");
    let mut new = old.clone();
    new.push(("test/kustomization.yaml".into(), PATCHED.into()));
    new.push(("test/patch.yaml".into(), format!("{HEAD}spec: {{infraID: test}}\n")));
    assert_eq!(judged(&old, &new), NONE);
    new.push(("kustomization.yaml".into(), "resources: [prod, test]\n".into()));
    assert_eq!(judged(&old, &new), NONE);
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
    assert_eq!(judged(&environments("old.yaml"), &environments("new.yaml")), NONE);
}

#[test]
fn kustomizations_that_include_each_other_come_to_an_end() {
    let twice = "resources: [., ., ../base]\n";
    let files = base_with(&[("kustomization.yaml", "resources: [loop]\n"), ("loop/kustomization.yaml", twice)]);
    assert_eq!(judged(&files, &files), NONE);
}

#[test]
fn a_namespace_that_an_overlay_may_allow_is_only_a_warning() {
    let head = |kind: &str| {
        format!(
            "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: {kind}, metadata: {{name: a, namespace: a}}"
        )
    };
    let spec = format!(
        "type: UserAssignedMSI, clientID: {0}, tenantID: {0}, allowedNamespaces: {{selector: {{matchLabels: {{t: a}}}}}}",
        client_id(1)
    );
    let objects = Objects::parse("{apiVersion: v1, kind: Namespace, metadata: {name: a}}")
        .with(&format!("{{{}, spec: {{{spec}}}}}", head("AzureClusterIdentity")))
        .with(&format!("{{{}, spec: {{identityRef: {{name: a}}}}}}", head("AzureCluster")));
    let overlays = [
        ("{}", "error"),
        ("labels: [{pairs: {t: a}}]", "warning"),
        ("patches: [{target: {kind: AzureClusterIdentity}}]", "warning"),
    ];
    for (overlay, severity) in overlays {
        let files = vec![("a.yaml".into(), objects.to_documents()), ("kustomization.yaml".into(), overlay.into())];
        assert_eq!(judged(&Vec::new(), &files), [format!("{severity} capz/identity-ref a.yaml")]);
    }
}
