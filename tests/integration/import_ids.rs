//! `import-ids`: the client IDs reach the cluster's own file, all or none, and nothing else in it changes.

use std::fs;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::support::azure::*;
use crate::support::*;

const KEYS: [(&str, &str, u8); 8] = [
    ("cloudProvider", "cloud-provider", 1),
    ("nodePoolManagement", "node-pool-mgmt", 2),
    ("imageRegistry", "image-registry", 4),
    ("ingress", "ingress", 5),
    ("network", "network", 6),
    ("disk", "disk", 7),
    ("file", "file", 8),
    ("kms", "kms", 9),
];

/// With its IDs in quotes, as they are written between braces.
fn complete() -> String {
    let quoted =
        |text: String, (_, _, n): &(&str, &str, u8)| text.replace(&client_id(*n), &format!("{:?}", client_id(*n)));
    KEYS.iter().fold(read("testdata/parts/workload-kms.yaml"), quoted)
}

/// The cluster before its identities exist.
fn first_pass() -> String {
    let is_kept = |line: &&str| !["clientID", "workloadIdentities", "azureAuth"].iter().any(|it| line.contains(it));
    complete().lines().filter(is_kept).map(|line| format!("{line}\n")).collect()
}

fn identities() -> String {
    json!(Azure::healthy().of_type("userAssignedIdentities")).to_string()
}

fn repository(cluster: &str, dump: &str) -> TempDir {
    folder(&[("git/cluster.yaml", cluster), ("dump", dump)])
}

fn import(root: &TempDir, flags: &[&str]) -> Run {
    Run::of(binary().current_dir(root).args(["import-ids", "git", "--azure", "dump"]).args(flags))
}

fn cluster_in(root: &TempDir) -> String {
    fs::read_to_string(root.path().join("git/cluster.yaml")).unwrap()
}

#[test]
fn it_only_adds_lines_and_a_second_run_changes_nothing() {
    let before = format!("# Team A.\n{}---\nkind:   Other # stays\n", first_pass().replace("v1}", "v1} # May"));
    let root = repository(&before, &identities());
    assert_contains(&import(&root, &[]).exits(0).stdout, &client_id(5));
    let after = cluster_in(&root);
    assert_eq!(Objects::parse(&after).0[0], yaml(&complete()));
    let kept: Vec<_> = after.lines().filter(|line| before.lines().any(|old| old == *line)).collect();
    assert_eq!(kept, before.lines().collect::<Vec<_>>());
    assert_contains(&import(&root, &[]).exits(0).stdout, "No file was changed");
    assert_eq!(cluster_in(&root), after);
    assert_eq!(fs::read_dir(root.path().join("git")).unwrap().count(), 1);
}

#[test]
fn every_form_of_dump_gives_the_same_cluster() {
    let name = |identity: &str| format!("demo-{identity}-demo-x7k2p");
    let by_name: Json = KEYS.iter().map(|(_, identity, n)| (name(identity), client_id(*n))).collect();
    let by_id: Json = KEYS.iter().map(|(_, identity, n)| (identity_id(identity), client_id(*n))).collect();
    let mut of_cli: Json = KEYS[..7].iter().map(|(key, _, n)| (*key, json!({"clientID": client_id(*n)}))).collect();
    of_cli["kmsClientID"] = json!(client_id(9));
    let config_map = |(_, identity, n): &(&str, &str, u8)| {
        let data = json!({"clientId": client_id(*n), "principalId": principal_id(*n)});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name(identity)}, "data": data})
    };
    for dump in [
        json!({"client_ids": {"sensitive": false, "value": by_name}}),
        json!({"properties": {"outputs": {"clientIds": {"type": "Object", "value": by_name}}}}),
        json!({"clientIds": by_id}),
        KEYS.iter().map(|(key, _, n)| (format!("demo_{key}_client_id"), json!({"value": client_id(*n)}))).collect(),
        of_cli,
        json!({"apiVersion": "v1", "kind": "List", "items": KEYS.iter().map(config_map).collect::<Json>()}),
    ] {
        let root = repository(&first_pass(), &dump.to_string());
        fs::write(root.path().join("git/iam.yaml"), IAM_CONFIG).unwrap();
        import(&root, &[]).exits(0);
        assert_eq!(yaml(&cluster_in(&root)), yaml(&complete()), "{dump}");
    }
}

#[test]
fn a_file_keeps_its_form() {
    let as_json: fn(&str) -> Vec<u8> = |text| format!("{:#}\n", yaml(text)).into();
    let in_list = |text: &str| format!("apiVersion: v1\nkind: List\nitems:\n- {}", text.replace('\n', "\n  ")).into();
    let as_utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let of_windows = |text: &str| format!("\u{FEFF}{}", text.trim_end().replace('\n', "\r\n")).into();
    let standing_in = complete().replace(&client_id(5), "<ingress>").replace(&client_id(9), &"0".repeat(32));
    for saved in [as_json, in_list, as_utf16, of_windows] {
        let root = repository("", &identities());
        let file = root.path().join("git/cluster.yaml");
        fs::write(&file, saved(&standing_in)).unwrap();
        import(&root, &[]).exits(0);
        assert!(
            fs::read(&file).unwrap() == saved(&complete()),
            "{}",
            String::from_utf8_lossy(&fs::read(&file).unwrap())
        );
    }
}

#[test]
fn another_id_or_a_variable_takes_replace() {
    for other in [client_id(55), "${INGRESS}".into()] {
        let before = complete().replace(&client_id(5), &other).replace(&client_id(6), "");
        let root = repository(&before, &identities());
        let refused = import(&root, &[]).exits(1);
        assert_contains(&refused.stderr, "--replace");
        assert_eq!(cluster_in(&root), before);
        assert_contains(&import(&root, &["--replace"]).exits(0).stdout, &other);
        assert_eq!(cluster_in(&root), complete());
    }
}

#[test]
fn nothing_is_written_unless_each_identity_is_found_once() {
    let ingress = "demo-ingress-demo-x7k2p";
    let twin = json!({"id": identity_id("ingress").replace("/identities/", "/old/"), "clientId": client_id(55)});
    for (azure, rule) in [
        (Azure::healthy().without(ingress), "import/not-found"),
        (Azure::healthy().set(ingress, "tenantId", json!(client_id(0))), "import/not-found"),
        (Azure::healthy().with(twin.clone()), "import/ambiguous"),
    ] {
        let root = repository(&first_pass(), &json!(azure.0).to_string());
        assert_contains(&import(&root, &[]).exits(1).stderr, rule);
        assert_eq!(cluster_in(&root), first_pass());
    }
    let root = repository(&first_pass(), &json!(Azure::healthy().with(twin).0).to_string());
    fs::write(root.path().join("git/iam.yaml"), IAM_CONFIG).unwrap();
    import(&root, &[]).exits(0);
    assert_eq!(yaml(&cluster_in(&root)), yaml(&complete()));
}

#[test]
fn a_dump_that_names_no_cluster_is_for_one_alone() {
    let unnamed: Json = KEYS.iter().map(|(key, _, n)| (*key, json!({"clientID": client_id(*n)}))).collect();
    let root = repository(&first_pass(), &unnamed.to_string());
    let other = first_pass().replace("demo", "other");
    fs::write(root.path().join("git/other.yaml"), &other).unwrap();
    assert_contains(&import(&root, &[]).exits(1).stderr, "--cluster");
    assert_eq!(cluster_in(&root), first_pass());
    import(&root, &["--cluster", "demo"]).exits(0);
    assert_eq!(yaml(&cluster_in(&root)), yaml(&complete()));
    assert_eq!(fs::read_to_string(root.path().join("git/other.yaml")).unwrap(), other);
}

#[test]
fn a_client_id_that_is_no_guid_is_neither_written_nor_shown() {
    for damaged in ["c11e0000-000-04000-8000-000000000005", "[REDACTED]"] {
        let root = repository(&first_pass(), &identities().replace(&client_id(5), damaged));
        let run = import(&root, &["--replace"]).exits(1);
        assert_contains(&run.stderr, "for ingress is not a GUID");
        assert!(!run.stderr.contains(damaged));
        assert_eq!(cluster_in(&root), first_pass());
    }
}

#[test]
fn a_cluster_from_a_base_or_from_standard_input_gets_a_patch() {
    let root = folder(&[
        ("base/cluster.yaml", &first_pass()),
        ("base/kustomization.yaml", "resources: [cluster.yaml]"),
        ("git/kustomization.yaml", "resources: [../base]"),
        ("dump", &identities()),
    ]);
    let piped =
        Run::of(binary().current_dir(&root).args(["import-ids", "-", "--azure", "dump"]).write_stdin(first_pass()));
    for run in [import(&root, &[]).exits(1), piped.exits(1)] {
        assert_contains(&run.stderr, "import/no-own-file");
        let (patch, complete) = (Objects::parse(&run.stdout), Objects::parse(&complete()));
        for path in ["metadata", "azure.azureAuthenticationConfig", "spec.secretEncryption.kms.azure.workloadIdentity"]
        {
            assert_eq!(patch.get(CLUSTER, path), complete.get(CLUSTER, path));
        }
    }
    assert_eq!(fs::read_to_string(root.path().join("base/cluster.yaml")).unwrap(), first_pass());
}

#[cfg(unix)]
#[test]
fn a_link_and_a_mode_stay_and_a_read_only_file_stops_all() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let both = identities() + &identities().replace("demo", "other").replace("c11e", "c22e");
    let root = folder(&[
        (".git/HEAD", ""),
        ("real.yaml", &first_pass()),
        ("git/other.yaml", &first_pass().replace("demo", "other")),
        ("dump", &both),
    ]);
    let path = |name| root.path().join(name);
    symlink("../real.yaml", path("git/cluster.yaml")).unwrap();
    fs::set_permissions(path("git/other.yaml"), fs::Permissions::from_mode(0o440)).unwrap();
    import(&root, &[]).gives_up("read-only");
    assert_eq!(cluster_in(&root), first_pass());
    fs::set_permissions(path("git/other.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    import(&root, &[]).exits(0);
    assert_eq!(yaml(&cluster_in(&root)), yaml(&complete()));
    assert!(path("git/cluster.yaml").is_symlink());
    assert_eq!(fs::metadata(path("git/other.yaml")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn of_two_runs_on_one_file_none_loses_its_ids() {
    let dump = identities() + &identities().replace("demo", "other").replace("c11e", "c22e");
    let clusters = format!("{}\n---\n{}", first_pass(), first_pass().replace("demo", "other"));
    for _ in 0..5 {
        let root = folder(&[("git/cluster.yaml", &clusters), ("dump", &dump)]);
        let runs = std::thread::scope(|scope| {
            let root = &root;
            ["demo", "other"]
                .map(|name| scope.spawn(move || import(root, &["--cluster", name])))
                .map(|it| it.join().unwrap())
        });
        assert!(runs.iter().any(|run| run.status == 0));
        for (run, id) in runs.iter().zip(["c11e", "c22e"]) {
            assert_eq!(cluster_in(&root).contains(id), run.status == 0, "{}", run.stderr);
            assert!(run.status == 0 || run.stderr.contains("run again"), "{}", run.stderr);
        }
    }
}
