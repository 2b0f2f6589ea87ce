//! `check --previous`: which cluster was which, and whether it keeps its keys. No builder is run.

use crate::support::*;

const NONE: [&str; 0] = [];
const STRANDED: [&str; 1] = ["error kms/stranded-key"];
const REMOVED: [&str; 1] = ["error cluster/removed"];
const AZURE: &str = "spec.secretEncryption.kms.azure";
const RETIRED: &str = "metadata.annotations.hcp-identity.io/retired-keys";

type Files<'f> = &'f [(&'f str, &'f Objects)];

fn on(release: &str, part: &str) -> Objects {
    let cluster = Objects::from_files(&[&format!("testdata/parts/{part}.yaml")]);
    cluster.set(CLUSTER, "spec.release.image", &format!("example.com/release:{release}"))
}

fn with_key(objects: Objects, version: &str) -> Objects {
    objects.set(CLUSTER, &format!("{AZURE}.activeKey.keyVersion"), version)
}

fn keyed(version: &str) -> Objects {
    with_key(on("4.21.5", "managed-kms"), version)
}

/// The findings but for the shared identities and issuers that copies of one cluster have.
fn in_folders(old: Files<'_>, new: Files<'_>) -> Vec<String> {
    let [old, new] = [old, new].map(|files| {
        let texts: Vec<_> = files.iter().map(|(name, objects)| (*name, objects.to_documents())).collect();
        folder(&texts.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>())
    });
    let arguments = ["check", "--format", "json", ".", "--previous"];
    let run = Run::of(binary().current_dir(&new).env("PATH", "").args(arguments).arg(old.path()));
    assert!(run.status < 2 && !run.stdout.contains("hunter"), "{}{}", run.stderr, run.stdout);
    run.findings().into_iter().filter(|finding| !finding.contains("/shared")).collect()
}

fn after(old: &Objects, new: &Objects) -> Vec<String> {
    in_folders(&[("all.yaml", old)], &[("all.yaml", new)])
}

#[test]
fn the_infra_id_finds_a_cluster_whose_folder_went_to_another() {
    let cluster = |infra_id: &str, version| keyed(version).set(CLUSTER, "spec.infraID", infra_id);
    let (east, west) = (cluster("east", "e"), cluster("west", "w"));
    let old = [("a/c.yaml", &east), ("b/c.yaml", &west)];
    assert_eq!(in_folders(&old, &[("b/c.yaml", &east), ("a/c.yaml", &west)]), NONE);
    assert_eq!(in_folders(&old, &[("x/1.yaml", &cluster("east", "w")), ("y/2.yaml", &west)]), STRANDED);
}

#[test]
fn a_changed_infra_id_is_found_by_name_and_place() {
    let (old, other) = (keyed("v1"), keyed("v1").set(CLUSTER, "spec.infraID", "other"));
    let findings = in_folders(&[("a/c.yaml", &old), ("b/c.yaml", &old)], &[("a/c.yaml", &other), ("b/c.yaml", &old)]);
    assert_eq!(findings, ["error api/immutable"]);
}

#[test]
fn twins_that_both_move_cannot_be_paired() {
    let (one, two) = (keyed("v1"), keyed("v2"));
    let findings = in_folders(&[("a/c.yaml", &one), ("b/c.yaml", &two)], &[("x/c.yaml", &two), ("y/c.yaml", &two)]);
    assert_eq!(findings, ["error cluster/unpaired"; 2]);
}

#[test]
fn a_cluster_that_would_be_pruned_is_an_error() {
    let other = Objects::parse("{apiVersion: v1, kind: Namespace, metadata: {name: clusters}}");
    assert_eq!(after(&keyed("v1"), &other), REMOVED);
    let marked = keyed("v1").set(CLUSTER, "metadata.annotations.hcp-identity.io/decommission", "'true'");
    assert_eq!(after(&marked, &other), ["info cluster/removed"]);
    assert_eq!(after(&keyed("v1"), &keyed("v1").set(CLUSTER, "metadata.namespace", "elsewhere")), REMOVED);
    let local = keyed("v1").set(CLUSTER, "metadata.annotations", "{config.kubernetes.io/local-config: 'true'}");
    assert_eq!(after(&keyed("v1"), &local), REMOVED);
    assert_eq!(after(&local, &keyed("v1")), NONE);
}

#[test]
fn a_key_is_retired_on_the_cluster() {
    let retiring = |keys: &str| keyed("v2").set(CLUSTER, RETIRED, keys);
    let backup = "{keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}";
    let both = keyed("v2").set(CLUSTER, &format!("{AZURE}.backupKey"), backup);
    assert_eq!(after(&both, &retiring("'demo-etcd/etcd/v0, demo-etcd/etcd/v1'")), NONE);
    assert_eq!(after(&both, &retiring("demo-etcd/etcd/v0")), STRANDED);
    for unusable in ["etcd/v1", "'demo-etcd/etcd/${OLD}'"] {
        assert_eq!(after(&keyed("v2"), &retiring(unusable)), ["error cluster/invalid-field"], "{unusable}");
    }
    let swapped = with_key(Objects::control_plane("workload-kms").output(), "v2");
    swapped.refused("kms/stranded-key", "demo-etcd/etcd/v1");
    assert!(swapped.set(CLUSTER, RETIRED, "demo-etcd/etcd/v1").output().has(API_SERVER));
}

fn aescbc(release: &str, keys: &str) -> Objects {
    on(release, "managed").set(CLUSTER, "spec.secretEncryption", &format!("{{type: aescbc, aescbc: {{{keys}}}}}"))
}

fn key_secret(name: &str, bytes: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Secret, metadata: {{name: {name}, namespace: clusters, \
         annotations: {{hcp-identity.io/ignore: secrets/plain-key}}}}, stringData: {{key: {bytes}}}}}"
    )
}

#[test]
fn an_aescbc_key_rotates_as_a_kms_key_does() {
    let (one, two) = ("activeKey: {name: one}", "activeKey: {name: two}");
    let both = aescbc("4.21.5", "activeKey: {name: two}, backupKey: {name: one}");
    assert_eq!(after(&aescbc("4.21.5", one), &aescbc("4.21.5", two)), STRANDED);
    assert_eq!(after(&aescbc("4.21.5", one), &both), ["info kms/stranded-key"]);
    assert_eq!(after(&both, &aescbc("4.21.5", two)), STRANDED);
    assert_eq!(after(&both, &aescbc("4.21.5", two).set(CLUSTER, RETIRED, "aescbc/one")), NONE);
    assert_eq!(after(&aescbc("4.23.0", one), &aescbc("4.23.0", two)), NONE);
    assert!(after(&aescbc("4.23.0", one), &on("4.23.0", "managed-kms")).contains(&STRANDED[0].into()));
}

#[test]
fn an_aescbc_key_is_its_bytes() {
    let with =
        |name: &str, bytes| aescbc("4.23.0", &format!("activeKey: {{name: {name}}}")).with(&key_secret(name, bytes));
    assert_eq!(after(&with("one", "hunter1"), &with("one", "hunter2")), STRANDED);
    assert_eq!(after(&with("one", "hunter1"), &with("two", "hunter1")), NONE);
    assert_eq!(after(&with("one", "hunter1"), &with("two", "hunter2")), STRANDED);
    assert_eq!(after(&with("one", "hunter1"), &with("two", "hunter2").with(&key_secret("one", "hunter1"))), NONE);
}

#[test]
fn a_cluster_that_loses_its_wiring_loses_its_keys() {
    let wired = Objects::control_plane("workload-kms").set(CLUSTER, "metadata.labels", "{env: prod}").set(
        CONFIG,
        "spec.clusterSelector.matchLabels",
        "{env: prod}",
    );
    assert_eq!(after(&wired, &wired), NONE);
    let changes = [
        wired.clone().set(CLUSTER, "metadata.labels.env", "production"),
        wired.clone().set(CONFIG, "spec.controlPlaneNamespace", "cluster-demo"),
        wired.clone().without(CONFIG),
        wired.clone().without(API_SERVER),
    ];
    for (case, changed) in changes.iter().enumerate() {
        assert!(after(&wired, changed).contains(&STRANDED[0].into()), "{case}");
    }
}

/// An encryption config whose groups are given as `(resources, providers)`.
fn encryption_config(groups: &[(&str, &str)]) -> Objects {
    let group =
        |(resources, providers): &(&str, &str)| format!("{{resources: [{resources}], providers: [{providers}]}}");
    let groups = groups.iter().map(group).collect::<Vec<_>>().join(", ");
    Objects::parse(&format!(
        "{{apiVersion: v1, kind: Secret, metadata: {{name: kas-secret-encryption-config, namespace: clusters-demo}},
        stringData: {{config.yaml: '{{resources: [{groups}]}}'}}}}"
    ))
}

const KMS: &str = "{kms: {apiVersion: v2, name: azure}}";
const PLAIN: &str = "{identity: {}}";

#[test]
fn a_resource_is_served_by_the_first_group_that_matches_it() {
    let (all, core) = (r#""*.*""#, r#""*.""#);
    let both = &*format!("{KMS}, {PLAIN}");
    type Groups<'g> = &'g [(&'g str, &'g str)];
    let cases: [(Groups<'_>, Groups<'_>, bool); 11] = [
        (&[("secrets", KMS)], &[(core, both)], true),
        (&[("secrets", KMS)], &[(all, both)], true),
        (&[("secrets", KMS)], &[(all, KMS)], false),
        (&[("secrets", KMS)], &[(r#""*.apps""#, KMS)], false),
        (&[("secrets", KMS)], &[("secrets", PLAIN), (all, KMS)], false),
        (&[("routes.route.openshift.io", KMS)], &[(core, KMS)], false),
        (&[(all, KMS)], &[(core, KMS)], false),
        (&[(all, KMS)], &[("events", PLAIN), (all, KMS)], false),
        (&[("events", PLAIN), (all, KMS)], &[("events", PLAIN), (all, KMS)], true),
        (&[("secrets, configmaps", KMS)], &[("configmaps", KMS), ("secrets", KMS)], false),
        (&[("secrets", KMS)], &[("secrets", "{kms: {name: azure}}")], false),
    ];
    for (old, new, is_safe) in cases {
        let is_refused = after(&encryption_config(old), &encryption_config(new)).contains(&STRANDED[0].into());
        assert_eq!(is_refused, !is_safe, "{old:?} to {new:?}");
    }
}

#[test]
fn plain_text_needs_the_identity_provider() {
    let with = |providers: &[&str]| encryption_config(&[("secrets", &providers.join(", "))]);
    assert_eq!(after(&with(&[PLAIN]), &with(&[KMS, PLAIN])), NONE);
    assert_eq!(after(&with(&[PLAIN, KMS]), &with(&[KMS])), STRANDED);
    assert_eq!(after(&with(&[KMS, PLAIN]), &with(&[KMS])), ["info kms/stranded-key"]);
}

#[test]
fn a_local_key_of_an_encryption_config_is_guarded_by_name_and_bytes() {
    let with = |keys: &str| encryption_config(&[("secrets", &format!("{{aescbc: {{keys: [{keys}]}}}}"))]);
    let old = with("{name: a, secret: hunter1}");
    assert_eq!(after(&old, &with("{name: b, secret: hunter2}, {name: a, secret: hunter1}")), NONE);
    assert_eq!(after(&old, &with("{name: b, secret: hunter1}")), STRANDED);
    assert_eq!(after(&old, &with("{name: a, secret: hunter2}")), STRANDED);
}

#[test]
fn an_encryption_config_that_cannot_be_read_is_never_one_without_keys() {
    let secret = "Secret/kas-secret-encryption-config";
    let (keyed, plain) = (encryption_config(&[("secrets", KMS)]), encryption_config(&[("secrets", PLAIN)]));
    for text in ["'ENC[data]'", "'resources: ['", "''"] {
        let unreadable = keyed.clone().set(secret, "stringData.config.yaml", text);
        assert_eq!(after(&unreadable, &unreadable), NONE);
        for (old, new) in [(&keyed, &unreadable), (&plain, &unreadable), (&unreadable, &keyed)] {
            let repository = Repository::with(&[("a.yaml", &old.to_documents())]);
            let run = repository.write(&[("a.yaml", &new.to_documents())]).run("check --previous-ref HEAD .").exits(1);
            assert_contains(&run.stdout, "its keys were not compared");
        }
    }
}

#[test]
fn beside_rendered_output_a_config_retires_only_where_its_selector_can_reach() {
    let writer = "{kms: {apiVersion: v2, name: other}}";
    let old = encryption_config(&[("secrets", &format!("{writer}, {KMS}"))]);
    let new = encryption_config(&[("secrets", writer)]);
    let cases = [
        ("{name: demo, namespace: clusters}", true),
        ("{name: demo}", true),
        ("{name: demo, namespace: elsewhere}", false),
        ("{name: other}", false),
        ("{matchLabels: {env: test}}", false),
    ];
    for (selector, is_reached) in cases {
        let config = format!(
            "{{apiVersion: hcp-identity.io/v1, kind: AzureIdentityConfig, metadata: {{name: a}},
            spec: {{clusterSelector: {selector}, kms: {{retiredKeys: [{{provider: azure}}]}}}}}}"
        );
        let findings = after(&old, &new.clone().with(&config));
        assert_eq!(findings.is_empty(), is_reached, "{selector}: {findings:?}");
        let writing = encryption_config(&[("secrets", KMS)]);
        assert_eq!(after(&writing, &new.clone().with(&config)), STRANDED, "{selector}");
    }
}

#[test]
fn without_a_builder_an_included_kustomization_may_be_deployed_too() {
    let overlay = Objects::parse("{resources: [../prod], patches: [{path: key.yaml}]}");
    let patch = Objects::parse(
        "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: demo, namespace: clusters},
        spec: {secretEncryption: {kms: {azure: {activeKey: {keyVersion: staging}}}}}}",
    );
    let listing = Objects::parse("{resources: [c.yaml]}");
    let old = keyed("v1");
    let new = keyed("v2");
    let files = |cluster| {
        let own = [("prod/kustomization.yaml", &listing), ("prod/c.yaml", cluster)];
        [own, [("staging/kustomization.yaml", &overlay), ("staging/key.yaml", &patch)]].concat()
    };
    assert!(in_folders(&files(&old), &files(&new)).contains(&STRANDED[0].into()));
}

#[test]
fn quotes_are_no_change_to_an_immutable_field() {
    let with_address = |address: &str| {
        let strategy = "{type: NodePort, nodePort: {address: ADDRESS}}";
        let cluster = keyed("v1").set(CLUSTER, "spec.services.0.servicePublishingStrategy", strategy);
        cluster.to_documents().replace("\"ADDRESS\"", address).replace("ADDRESS", address)
    };
    let is_refused = |old: &str, new: &str| {
        let files = folder(&[("old.yaml", &with_address(old)), ("new.yaml", &with_address(new))]);
        let run = Run::of(binary().current_dir(&files).args(["check", "new.yaml", "--previous", "old.yaml"]));
        run.stdout.contains("api/immutable")
    };
    assert!(!is_refused("10.0.0.5", "'10.0.0.5'") && is_refused("10.0.0.5", "10.0.0.6"));
}

#[test]
fn a_placeholder_for_the_kind_of_encryption_hides_no_change() {
    for field in ["spec.secretEncryption.type", "spec.secretEncryption.kms.provider"] {
        let hidden = |version| keyed(version).set(CLUSTER, field, "${KIND}");
        for (old, new) in [(keyed("v1"), hidden("v2")), (hidden("v1"), keyed("v2")), (hidden("v1"), hidden("v2"))] {
            assert!(after(&old, &new).contains(&STRANDED[0].into()), "{field}");
        }
        assert!(after(&hidden("v1"), &hidden("v1")).contains(&"info kms/stranded-key".into()), "{field}");
    }
}

#[test]
fn a_folder_that_its_parent_no_longer_lists_is_a_removed_cluster() {
    let listing = |resources: &str| Objects::parse(&format!("resources: {resources}"));
    let (cluster, own) = (keyed("v1"), listing("[cluster.yaml]"));
    let namespace = Objects::parse("{apiVersion: v1, kind: Namespace, metadata: {name: clusters}}");
    let files = [("ns.yaml", &namespace), ("prod/cluster.yaml", &cluster), ("prod/kustomization.yaml", &own)];
    let (with, without) = (listing("[ns.yaml, prod]"), listing("[ns.yaml]"));
    let [old, new] = [&with, &without].map(|root| [&files[..], &[("kustomization.yaml", root)]].concat());
    assert_eq!(in_folders(&old, &new), REMOVED);
    assert_eq!(in_folders(&old, &old), NONE);
}
