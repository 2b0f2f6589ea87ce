//! The table of safe steps, as `check` and `diff` both hold a change to it.

use crate::support::*;

const AZURE: &str = "spec.secretEncryption.kms.azure";
const IAM: &str = "AzureIAMConfig/azure";

fn image(release: &str) -> String {
    match release.strip_prefix('@') {
        Some(digest) => format!("example.com/release@sha256:{digest}"),
        None => format!("example.com/release:{release}"),
    }
}

/// `state` is the release, the active key, any backup key, and then `name=value` for what else is set.
fn cluster(part: &str, state: &str) -> Objects {
    let mut words = state.split(' ');
    let mut cluster = Objects::from_files(&[&format!("testdata/parts/{part}.yaml")]);
    cluster = cluster.set(CLUSTER, "spec.release.image", &image(words.next().unwrap()));
    let mut slots = ["activeKey", "backupKey"].into_iter();
    for word in words {
        let annotation = |name: &str, value: String| (format!("metadata.annotations.{name}"), value);
        let (path, value) = match word.split_once('=') {
            None => (
                format!("{AZURE}.{}", slots.next().unwrap()),
                format!("{{keyVaultName: demo-etcd, keyName: etcd, keyVersion: '{word}'}}"),
            ),
            Some(("vault", name)) => (format!("{AZURE}.activeKey.keyVaultName"), name.into()),
            Some(("pinned", release)) => ("spec.controlPlaneRelease.image".into(), image(release)),
            Some(("retired", key)) => annotation("hcp-identity.io/retired-keys", format!("demo-etcd/etcd/{key}")),
            Some(("named", release)) => annotation("hcp-identity.io/release", format!("'{release}'")),
            Some(("operator", name)) => annotation("hypershift.openshift.io/control-plane-operator-image", name.into()),
            Some(_) => panic!("{word}"),
        };
        cluster = cluster.set(CLUSTER, &path, &value);
    }
    cluster
}

/// Both commands have to exit with `status`, and `check` to say `words`.
#[track_caller]
fn assert_gate(base: &Objects, head: &Objects, status: i32, words: &str) {
    let files = folder(&[("base.yaml", &base.to_documents()), ("head.yaml", &head.to_documents())]);
    let run = |command: &[&str]| {
        Run::of(binary().current_dir(&files).args(command).args(["head.yaml", "--previous", "base.yaml"]))
    };
    let (check, diff) = (run(&["check"]), run(&["diff", "--fail-on", "destructive"]));
    assert_eq!([check.status, diff.status], [status; 2], "{}{}", check.stdout, diff.stdout);
    assert_contains(&check.stdout, words);
}

#[track_caller]
fn assert_steps(status: i32, steps: &[(&str, &str, &str)]) {
    for (base, head, words) in steps {
        assert_gate(&cluster("managed-kms", base), &cluster("managed-kms", head), status, words);
    }
}

#[test]
fn an_untracked_cluster_rotates_in_stages() {
    assert_steps(
        0,
        &[
            ("4.21.5 a", "4.21.5 a b", "no findings"),
            ("4.21.5 a b", "4.21.5 b a", "no findings"),
            ("4.21.5 b a", "4.21.5 b retired=a", "no findings"),
            ("4.21.5 b a", "4.21.5 b c retired=a", "no findings"),
            ("4.21.5 a", "4.21.5 b a", "until every replica has rolled"),
            ("@00 a", "@00 a b", "no findings"),
        ],
    );
    assert_steps(
        1,
        &[
            ("4.21.5 a", "4.21.5 b", "add demo-etcd/etcd/b as `backupKey`"),
            ("4.21.5 a b", "4.21.5 b", "exchange the two keys"),
            ("4.21.5 b a", "4.21.5 b", "write every encrypted object again"),
            ("4.21.5 b a", "4.21.5 b c", "the backup key demo-etcd/etcd/a is dropped"),
            ("4.21.5 a", "4.21.5 a a", "both the active and the backup key"),
            ("4.21.5 a", "4.21.5 b vault=other", "upgrade to 4.23 before you move"),
            ("@00 a", "@00 b", "the release is not known"),
        ],
    );
}

#[test]
fn a_tracked_cluster_only_names_another_key() {
    assert_steps(
        0,
        &[
            ("4.23.1 a", "4.23.1 b", "no findings"),
            ("4.23.1 a", "4.23.1 a a", "no findings"),
            ("4.23.1 a b", "4.23.1 a", "no findings"),
            ("4.23.1 a c", "5.0.2 b c", "no findings"),
            ("4.23.1 a", "4.23.1 a vault=other", "keep the KMS identity's access to the vault demo-etcd"),
        ],
    );
}

#[test]
fn a_key_that_writes_cannot_be_retired() {
    assert_steps(
        1,
        &[
            ("4.21.5 a", "4.21.5 a retired=a", "it writes"),
            ("4.21.5 a", "4.21.5 b retired=a", "is dropped"),
            ("4.21.5 a b", "4.21.5 b a retired=a", "it writes"),
            ("4.21.5 b a retired=a", "4.21.5 a b retired=a", "it writes"),
            ("4.23.1 a", "4.23.1 b retired=a", "it writes"),
        ],
    );
    assert_steps(0, &[("4.21.5 a retired=a", "4.22.3 a retired=a", "no findings")]);
}

#[test]
fn the_release_does_not_change_in_mid_rotation() {
    assert_steps(
        0,
        &[
            ("4.22.3 a", "4.23.1 a", "no findings"),
            ("4.20.5 b a", "4.21.5 b a", "no findings"),
            ("4.22.3 b a", "4.23.1 b retired=a", "no findings"),
        ],
    );
    assert_steps(
        1,
        &[
            ("4.22.3 b a", "4.22.9 b a", "mid-rotation"),
            ("4.21.5 b a", "@00 b a", "mid-rotation"),
            ("4.22.3 a", "4.23.1 b a", "mid-rotation"),
            ("4.22.3 a", "4.23.1 b", "merge the upgrade alone"),
            ("4.23.1 a", "4.22.3 b", "before 4.23"),
        ],
    );
}

#[test]
fn no_key_rotates_on_4_19() {
    assert_steps(
        1,
        &[
            ("4.19.9 a", "4.19.9 a b", "kms/backup-release"),
            ("4.19.9 a b", "4.19.9 b a", "upgrade to 4.20"),
            ("4.19.9 a", "4.20.5 b a", "upgrade to 4.20"),
        ],
    );
    assert_steps(0, &[("4.19.9 a b", "4.19.9 a retired=b", "no findings")]);
}

#[test]
fn the_release_is_that_of_the_control_plane() {
    assert_steps(
        1,
        &[
            ("4.23.1 a pinned=4.21.5", "4.23.1 b pinned=4.21.5", "before 4.23"),
            ("4.21.5 b a", "4.21.5 b a pinned=4.23.1", "mid-rotation"),
            ("4.23.1 a operator=x", "4.23.1 b operator=x", "the release is not known"),
            ("4.21.5 b a", "4.21.5 b a operator=x", "mid-rotation"),
        ],
    );
    assert_steps(
        0,
        &[
            ("4.21.5 a pinned=4.23.1", "4.21.5 b pinned=4.23.1", "no findings"),
            ("4.21.5 b a pinned=4.21.5", "4.22.3 b a pinned=4.21.5", "no findings"),
        ],
    );
}

#[test]
fn a_release_annotation_counts_only_if_the_base_has_it_too() {
    assert_steps(
        0,
        &[
            ("@00 a named=4.23", "@00 b named=4.23", "no findings"),
            ("@00 b a named=4.21", "@11 b a named=4.21", "no findings"),
            ("@00 a named=4.23", "@11 a named=5.0", "no findings"),
        ],
    );
    assert_steps(
        1,
        &[
            ("@00 a", "@00 b named=4.23", "first merge the annotation"),
            ("4.23.1 a", "4.21.5 b named=4.23", "before 4.23"),
            ("4.21.5 b a", "@00 b a named=4.21", "mid-rotation"),
            ("4.21.5 b a named=4.21", "4.23.1 b a named=4.21", "mid-rotation"),
            ("4.19.9 a", "4.19.9 a b named=4.21", "upgrade to 4.20"),
        ],
    );
}

#[test]
fn a_placeholder_passes_only_while_the_keys_stay_as_they_are() {
    assert_steps(0, &[("4.21.5 ${A}", "4.22.3 ${A}", "was not checked")]);
    assert_steps(
        1,
        &[
            ("4.21.5 a", "4.21.5 CHANGEME", "the key demo-etcd/etcd/a is dropped"),
            ("4.23.1 a", "4.23.1 ${B}", "the key demo-etcd/etcd/a is dropped"),
            ("4.21.5 ${A}", "4.21.5 ${B}", "was not checked"),
            ("4.21.5 ${A}", "4.21.5 b", "was not checked"),
            ("4.21.5 ${B} ${A}", "4.22.3 ${B} ${A}", "mid-rotation"),
        ],
    );
}

#[test]
fn a_kube_apiserver_in_the_input_is_never_tracked() {
    let wired = |state| {
        cluster("managed-kms", state)
            .with(&read("testdata/parts/config.yaml"))
            .with(&read("testdata/parts/deployments.yaml"))
    };
    assert_gate(&wired("4.23.1 a"), &wired("4.23.1 b"), 1, "kube-apiserver is in the input");
    assert_gate(&wired("4.23.1 a b"), &wired("4.23.1 b a"), 0, "no findings");

    let key = |version| {
        format!("{{provider: Azure, azure: {{keyVaultName: demo-etcd, keyName: etcd, keyVersion: {version}}}}}")
    };
    let status = format!("{{activeKey: {}, targetKey: {}}}", key("a"), key("b"));
    let target = wired("4.23.1 b").set(CLUSTER, "status.secretEncryption", &status);
    let promoted = target.clone().set(CONFIG, "spec.kms.promotedKeyVersion", "b");
    let done = wired("4.23.1 b retired=a");
    for (base, head) in [(&wired("4.23.1 a"), &target), (&target, &promoted), (&promoted, &done)] {
        assert_gate(base, head, 0, "no findings");
    }
    assert_gate(&target, &done, 1, "demo-etcd/etcd/a is dropped");
}

#[test]
fn a_key_moves_to_another_vault_only_while_the_role_on_the_old_one_stays() {
    let with_iam = |state| {
        let objects = cluster("workload-kms", state).with(&read("functions/iam/example/first-pass/config.yaml"));
        objects.set(IAM, "spec.keyVaultResourceGroup", "keys")
    };
    let (base, moved) = (with_iam("4.23.1 a"), with_iam("4.23.1 a vault=other"));
    assert_gate(&base, &moved, 1, "`previousKeyVaults: [{name: demo-etcd, resourceGroup: keys}]`");
    let kept = moved.set(IAM, "spec.previousKeyVaults", "[{name: '{name}-etcd'}]");
    assert_gate(&base, &kept, 0, "no findings");
    let regrouped = kept.clone().set(IAM, "spec.keyVaultResourceGroup", "new-keys");
    assert_gate(&base, &regrouped, 1, "previousKeyVaults");
    assert_gate(&base, &regrouped.set(IAM, "spec.previousKeyVaults.0.resourceGroup", "keys"), 0, "no findings");

    let [before, after] = [&base, &kept].map(|input| input.output().ids());
    assert!(before.iter().all(|id| after.contains(id)) && after.len() == before.len() + 1, "{before:?} {after:?}");
}

#[test]
fn a_downgrade_does_not_take_the_way_of_signing_in() {
    let gate = |base, head, status, words| {
        assert_gate(&cluster("workload-kms", base), &cluster("workload-kms", head), status, words);
    };
    for (base, head) in [
        ("4.23.1 a", "4.21.5 a"),
        ("4.23.1 a", "4.23.1 a pinned=4.22.3"),
        ("4.23.1 a", "4.21.5 a named=4.23"),
        ("4.23.1 a named=4.23", "4.21.5 a named=4.23"),
        ("@00 a named=4.23", "@11 a named=4.22"),
        ("@00 a", "4.22.3 a"),
    ] {
        gate(base, head, 1, "KMS with a workload identity came with 4.23");
    }
    gate("4.22.3 a", "4.20.5 a", 1, "workload identities came with 4.21");
    gate("5.0.2 a", "4.23.1 a", 0, "no findings");
    gate("4.21.5 a", "4.22.3 a", 0, "cluster/release-mode");
}
