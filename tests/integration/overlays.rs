//! `check` on repositories with bases and overlays, where no builder runs.

use crate::support::*;

const NONE: [&str; 0] = [];
const HEAD: &str =
    "apiVersion: hypershift.openshift.io/v1beta1\nkind: HostedCluster\nmetadata: {name: demo, namespace: clusters}\n";
const PATCHED: &str = "resources: [../base]\npatches: [{path: patch.yaml}]\n";
const UNPATCHED: &str = "resources: [../base]\n";
const STRANDED_IN_PROD: [&str; 1] = ["error kms/stranded-key prod/patch.yaml"];
const NOT_FOLLOWED: &str = "warning build/not-followed prod/kustomization.yaml";
const RETIRING_V1: &str = "{apiVersion: hcp-identity.io/v1, kind: AzureIdentityConfig, metadata: {name: a},
    spec: {kms: {retiredKeys: [{keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}]}}}";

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
    let has_past = !old.is_empty();
    let [old, new] = [old, new].map(|files| folder(&files.iter().map(|(a, b)| (&**a, &**b)).collect::<Vec<_>>()));
    let mut check = binary();
    check.current_dir(&new).args(["check", "--no-build", "--format", "json", "."]);
    if has_past {
        check.arg("--previous").arg(old.path());
    }
    let mut findings = Run::of(&mut check).placed_findings();
    findings.retain(|finding| !finding.starts_with("info build/skipped") && !finding.contains("cluster/release-mode"));
    findings
}

#[test]
fn a_key_that_a_patch_swaps_is_judged_with_its_base() {
    let (unpatched, swapped) =
        (base_with(&[("prod/kustomization.yaml", UNPATCHED)]), prod(&keys("activeKey: {keyVersion: v2}")));
    for old in [&unpatched, &prod(&keys("activeKey: {keyVersion: v0}"))] {
        assert_eq!(judged(old, &swapped), ["error kms/stranded-key prod/patch.yaml"]);
    }
    let kept = "activeKey: {keyVersion: v2}, backupKey: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}";
    assert_eq!(judged(&unpatched, &prod(&keys(kept))), ["info kms/stranded-key prod/patch.yaml"]);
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
    // Both keep the issuer and the client IDs of their base.
    let shared = [
        &["warning federation/shared-issuer base/cluster.yaml"][..],
        &["warning identity/shared base/cluster.yaml"; 8],
    ]
    .concat();
    assert_eq!(judged(&old, &new), shared);
    new.push(("kustomization.yaml".into(), "resources: [prod, test]\n".into()));
    assert_eq!(judged(&old, &new), shared);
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
    assert_eq!(judged(&environments("old.yaml"), &environments("new.yaml")), ["info package/duplicate test/new.yaml"]);
}

#[test]
fn kustomizations_that_include_each_other_come_to_an_end() {
    let twice = "resources: [., ., ../base]\n";
    let files = base_with(&[("kustomization.yaml", "resources: [loop]\n"), ("loop/kustomization.yaml", twice)]);
    assert_eq!(judged(&files, &files)[0], "warning build/failed loop/kustomization.yaml");
}

#[test]
fn every_overlay_of_a_base_of_many_parts_is_judged() {
    let parts: Vec<_> = (0..30).map(|n| format!("part{n}")).collect();
    let revision = |version: &str| {
        let base = format!("resources: [{}, cluster]", parts.join(", "));
        let mut files = vec![
            ("base/kustomization.yaml".into(), base),
            ("base/cluster/kustomization.yaml".into(), "resources: [cluster.yaml]".into()),
            ("base/cluster/cluster.yaml".into(), cluster().to_documents()),
        ];
        files.extend(parts.iter().map(|part| (format!("base/{part}/kustomization.yaml"), "resources: []".into())));
        for n in 0..50 {
            let patch = format!("{HEAD}spec: {}", keys(&format!("activeKey: {{keyVersion: {version}}}")));
            files.push((format!("env{n}/kustomization.yaml"), PATCHED.into()));
            files.push((format!("env{n}/patch.yaml"), patch));
        }
        files
    };
    let findings = judged(&revision("v1"), &revision("v2"));
    assert_eq!(findings.iter().filter(|finding| finding.starts_with("error kms/stranded-key")).count(), 50);
}

#[test]
fn what_cannot_be_followed_is_reported() {
    let swap = "patch: '[{op: replace, path: /spec/infraID, value: other}]'";
    for unknown in [
        &*format!("patches: [{{target: {{labelSelector: env=prod}}, {swap}}}]"),
        &format!("patches: [{{target: {{kind: HostedCluster, name: 'd[e]mo'}}, {swap}}}]"),
        "patches: [{target: {kind: HostedCluster}, patch: '[{op: replace, path: /no/such/field, value: x}]'}]",
        "transformers: ['{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: a}}']",
    ] {
        let files = base_with(&[("prod/kustomization.yaml", &format!("{UNPATCHED}{unknown}"))]);
        assert_eq!(judged(&files, &files), [NOT_FOLLOWED], "{unknown}");
    }
    let elsewhere = format!("{UNPATCHED}patches: [{{target: {{kind: Deployment, labelSelector: a=b}}, {swap}}}]");
    let files = base_with(&[("prod/kustomization.yaml", &elsewhere)]);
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
        assert_eq!(judged(&Vec::new(), &files), [format!("{severity} capz/identity-ref a.yaml")]);
    }
}

/// `files` with more of them, or with other text in some.
fn and(files: &Files, more: &[(&str, &str)]) -> Files {
    let kept = files.iter().filter(|(name, _)| more.iter().all(|(other, _)| name != other)).cloned();
    kept.chain(more.iter().map(|(name, text)| (name.to_string(), text.to_string()))).collect()
}

#[test]
fn an_environment_keeps_its_past_whatever_happens_around_it() {
    let test = ("test/kustomization.yaml", UNPATCHED);
    let (old, new) = (base_with(&[("prod/kustomization.yaml", UNPATCHED)]), prod(&keys("activeKey: {keyVersion: v2}")));
    assert_eq!(judged(&and(&old, &[test]), &and(&new, &[test])), STRANDED_IN_PROD);
    let gathered = and(&new, &[test, ("kustomization.yaml", "resources: [prod, test]")]);
    assert_eq!(judged(&and(&prod("{}"), &[("kustomization.yaml", "resources: [prod]")]), &gathered), STRANDED_IN_PROD);
}

#[test]
fn a_namespace_makes_another_cluster() {
    let old = prod("{}");
    let own_key = format!("{HEAD}spec: {}", keys("activeKey: {keyVersion: v9}"));
    let overlay = "resources: [../prod]\nnamespace: test\npatches: [{path: patch.yaml}]";
    let test = [("test/kustomization.yaml", overlay), ("test/patch.yaml", &own_key)];
    let errors = |old, new| judged(old, new).into_iter().filter(|it| it.starts_with("error")).collect::<Vec<_>>();
    let (both, swapped) = (and(&old, &test), and(&prod(&keys("activeKey: {keyVersion: v2}")), &test));
    assert_eq!(errors(&old, &both), NONE);
    assert_eq!(errors(&both, &swapped), STRANDED_IN_PROD);
}

#[test]
fn a_key_is_retired_for_one_environment() {
    let (active, backup) =
        ("activeKey: {keyVersion: v2}", "backupKey: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}");
    let patch = format!("{HEAD}spec: {}", keys(active));
    let test = [
        ("test/kustomization.yaml", "resources: [../base]\npatches: [{path: patch.yaml}]"),
        ("test/patch.yaml", &patch),
    ];
    let (old, new) = (and(&prod(&keys(&format!("{active}, {backup}"))), &test), and(&prod(&keys(active)), &test));
    let findings = judged(&old, &and(&new, &[("test/wire.yaml", RETIRING_V1)]));
    assert!(matches!(&findings[..], [only] if only.starts_with("error kms/stranded-key")), "{findings:?}");
    assert_eq!(judged(&old, &and(&new, &[("prod/wire.yaml", RETIRING_V1)])), NONE);
}

#[test]
fn a_json_patch_is_followed_with_its_base_and_reported_without() {
    const AZURE: &str = "/spec/secretEncryption/kms/azure";
    let swap = format!("- {{op: replace, path: {AZURE}/activeKey/keyVersion, value: v2}}\n");
    let keep = format!("- {{op: copy, from: {AZURE}/activeKey, path: {AZURE}/backupKey}}\n");
    let overlay =
        ("prod/Kustomization", "resources: [../base]\npatches: [{path: patch.yaml, target: {name: other|de.*}}]");
    let with = |operations: &str| base_with(&[overlay, ("prod/patch.yaml", operations)]);
    assert_eq!(judged(&with("[]"), &with(&swap)), STRANDED_IN_PROD);
    assert_eq!(judged(&with("[]"), &with(&(keep + &swap))), ["info kms/stranded-key prod/patch.yaml"]);
    assert_eq!(
        judged(&with("[]")[2..].to_vec(), &with(&swap)[2..].to_vec()),
        ["warning build/failed prod/Kustomization", "warning build/not-followed prod/Kustomization"]
    );
}

#[test]
fn rendered_environments_are_each_compared_with_their_own_past() {
    let rendered = |version: &str| {
        let input = Objects::control_plane("workload-kms").set(
            CLUSTER,
            "spec.secretEncryption.kms.azure.activeKey.keyVersion",
            version,
        );
        input.output().without(CLUSTER).without(CONFIG).to_documents()
    };
    let old = and(&Vec::new(), &[("prod/all.yaml", &rendered("v1")), ("test/all.yaml", &rendered("v2"))]);
    assert_eq!(judged(&old, &old), NONE);
    let swapped = and(&old, &[("prod/all.yaml", &rendered("v2"))]);
    assert!(matches!(&judged(&old, &swapped)[..], [only] if only.starts_with("error kms/stranded-key")));
}

#[test]
fn a_field_that_a_replacement_fills_in_is_not_judged() {
    let overlay = "resources: [../base]\nreplacements: [{targets: [{select: {kind: HostedCluster}, fieldPaths: [spec.infraID]}]}]";
    let base = cluster().set(CLUSTER, "spec.infraID", "REPLACED").to_documents();
    let files = |overlay| and(&base_with(&[]), &[("base/cluster.yaml", &base), ("prod/kustomization.yaml", overlay)]);
    assert_eq!(judged(&Vec::new(), &files(overlay)), [NOT_FOLLOWED]);
    assert_eq!(judged(&Vec::new(), &files(UNPATCHED)), ["error api/value base/cluster.yaml"]);
}
