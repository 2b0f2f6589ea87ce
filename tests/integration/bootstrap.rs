use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::{Value as Json, json};

use crate::support::*;

const BOOTSTRAP: &str = "BootstrapKubeconfigConfig/kubelet";
const SOURCE: &str = "Secret/node-bootstrapper-token";
const REFUSED: &str = "bootstrap/credential";

fn input() -> Objects {
    Objects::from_files(&["functions/bootstrap/example/config.yaml", "functions/bootstrap/example/source.yaml"])
}

fn certificate(name: &str) -> Json {
    json!({"client-certificate-data": STANDARD.encode(read(format!("testdata/certificates/{name}.pem")))})
}

fn token(subject: &str) -> Json {
    json!({"token": format!("e30.{}.x", URL_SAFE_NO_PAD.encode(json!({"sub": subject}).to_string()))})
}

/// Every entry has a harmless name.
fn kubeconfig(users: &[Json]) -> String {
    let users: Vec<_> = users.iter().map(|user| json!({"name": "kubelet", "user": user})).collect();
    let clusters = json!([{"name": "c", "cluster": {"server": "https://old.example.com"}}]);
    serde_yaml::to_string(&json!({"apiVersion": "v1", "kind": "Config", "clusters": clusters, "users": users})).unwrap()
}

fn from_kubeconfig(users: &[Json]) -> Objects {
    input().set_json(SOURCE, "stringData", json!({"kubeconfig": kubeconfig(users)}))
}

fn generated(input: &Objects) -> Json {
    yaml(&input.output().secret("kubeconfig-kubelet-secret", "kubeconfig"))
}

#[test]
fn a_token_becomes_a_kubeconfig_and_needs_a_server() {
    assert_eq!(&generated(&input())["users"][0]["user"]["token"], input().get(SOURCE, "stringData.token"));
    input().unset(BOOTSTRAP, "spec.server").refused("config/missing", "`server`");
}

#[test]
fn a_kubeconfig_keeps_all_but_its_server() {
    let users = [certificate("bootstrapper")];
    let expected = kubeconfig(&users).replace("old.example.com", "api-int.demo.example.com:6443");
    assert_eq!(generated(&from_kubeconfig(&users)), yaml(&expected));
}

#[test]
fn an_admin_is_refused_wherever_it_stands_and_whatever_is_allowed() {
    for admin in [certificate("admin"), token("system:admin"), json!({"as-groups": ["system:masters"]})] {
        let input = from_kubeconfig(&[certificate("bootstrapper"), admin]);
        let failed = input
            .set(BOOTSTRAP, "spec.allowedSubjects", "[kubelet, 'system:admin']")
            .refused(REFUSED, "admin credential");
        assert!(!failed.stderr.contains("LS0t") && !failed.stderr.contains("e30."), "{}", failed.stderr);
    }
}

#[test]
fn another_subject_has_to_be_named() {
    for user in [certificate("other"), token("ci-robot")] {
        let input = from_kubeconfig(std::slice::from_ref(&user));
        input.refused(REFUSED, "`ci-robot`");
        assert_eq!(generated(&input.set(BOOTSTRAP, "spec.allowedSubjects", "[ci-robot]"))["users"][0]["user"], user);
    }
}

#[test]
fn a_credential_whose_subject_cannot_be_read_is_refused() {
    for user in ["{token: opaque}", "{exec: {command: az}}", "{tokenFile: /t}", "{client-certificate-data: AAAA}"] {
        from_kubeconfig(&[yaml(user)]).refused(REFUSED, "cannot be checked");
    }
}

#[test]
fn a_new_target_prunes_the_old_one() {
    let output = input().output().set(BOOTSTRAP, "spec.target.name", "other").output();
    assert_eq!(output.ids(), [BOOTSTRAP, SOURCE, "Secret/other"]);
}

#[test]
fn check_finds_an_admin_kubeconfig_where_nodes_would_get_it() {
    for (user, expected) in [("admin", 1), ("bootstrapper", 0)] {
        let (text, metadata) = (kubeconfig(&[certificate(user)]), json!({"name": "kubeconfig-kubelet-secret"}));
        let file = json!({"path": "/etc/kubernetes/kubeconfig", "contents": {"source": format!("data:;base64,{}", STANDARD.encode(&text))}});
        let holders = [
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"kubeconfig": STANDARD.encode(&text)}}),
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"any": text}}),
            json!({"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfig", "metadata": metadata,
                "spec": {"config": {"storage": {"files": [file]}}}}),
        ];
        for holder in holders {
            assert_eq!(Objects(vec![holder]).check().findings(), vec!["error secrets/admin-kubeconfig"; expected]);
        }
    }
}

#[test]
fn an_admin_outside_the_users_is_refused_too() {
    let (good, admin) = (kubeconfig(&[certificate("bootstrapper")]), certificate("admin"));
    for text in [format!("{good}# {admin}\n"), format!("{good}stray: {admin}\n")] {
        input().set_json(SOURCE, "stringData", json!({"kubeconfig": text})).refused(REFUSED, "admin credential");
    }
    let bundle = read("testdata/certificates/ca.pem") + "-----BEGIN PRIVATE KEY-----\n";
    let source = json!({"token": input().get(SOURCE, "stringData.token"), "ca.crt": bundle});
    input().set_json(SOURCE, "stringData", source).refused(REFUSED, "private key");
}

#[test]
fn a_kubeconfig_that_cannot_sign_in_is_refused() {
    let bootstrapper = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper";
    from_kubeconfig(&[json!({"as": bootstrapper})]).refused(REFUSED, "no credential");
    let text = kubeconfig(&[token(bootstrapper)]).replace("server:", "proxy-url:");
    let input = input().set_json(SOURCE, "stringData", json!({"kubeconfig": text}));
    input.unset(BOOTSTRAP, "spec.server").refused("config/missing", "names no server");
}

#[test]
fn check_finds_an_admin_in_a_template_and_in_a_node_pools_config() {
    let text = kubeconfig(&[certificate("admin")]);
    let machine_config = format!("kind: MachineConfig\nsource: 'data:;base64,{}'\n", STANDARD.encode(&text));
    for data in [text.replace("https://old.example.com", "{{ .Server }}"), machine_config] {
        let holder =
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"config": data}});
        assert_eq!(Objects(vec![holder]).check().findings(), ["error secrets/admin-kubeconfig"]);
    }
}
