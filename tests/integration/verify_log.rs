//! `verify --log`: from a line to its cluster, its component and its cure.

use std::io::Write;

use serde_json::{Value as Json, json};

use crate::support::*;

const SUBSCRIPTION: &str = "/subscriptions/5b5e0000-0000-4000-8000-000000000002";
const ISSUER: &str = "https://oidc.example.com/demo";
const INGRESS_SUBJECT: &str = "system:serviceaccount:openshift-ingress-operator:ingress-operator";
const PRINCIPAL: &str = "0b1e0000-0000-4000-8000-000000000005";

fn demo() -> String {
    read("testdata/parts/workload-kms.yaml")
}

fn two_clusters() -> String {
    format!("{}---\n{}", demo(), demo().replace("demo", "other").replace("c11e", "c22e"))
}

/// Verifies `git` against the files, each of which is given with the flag that its folder is named after.
fn verify(git: &str, files: &[(&str, &str)]) -> Run {
    let folder = folder(&[files, &[("git.yaml", git)]].concat());
    let flags = files.iter().map(|(path, _)| format!("--{}={path}", path.split('/').next().unwrap()));
    Run::of(binary().current_dir(&folder).args(["verify", "git.yaml", "--format=json"]).args(flags))
}

#[track_caller]
fn only_finding(run: &Run) -> Json {
    let of_log: Vec<_> = run.results().into_iter().filter(|it| tag(it, "rule").starts_with("log/")).collect();
    assert_eq!(of_log.len(), 1, "{}{}", run.stdout, run.stderr);
    of_log[0].clone()
}

#[track_caller]
fn diagnosed(git: &str, line: &str) -> Json {
    only_finding(&verify(git, &[("log/pod.log", line)]))
}

fn tag<'j>(finding: &'j Json, name: &str) -> &'j str {
    finding["tags"][name].as_str().unwrap_or_default()
}

fn subject_error(subject: &str) -> String {
    format!("AADSTS700213: No matching federated identity record found for presented assertion subject '{subject}'.")
}

fn grant_error(client: &str, scope: &str) -> String {
    format!(
        "The client '{client}' with object id '{PRINCIPAL}' does not have authorization to perform action 'A/read' \
         over scope '{SUBSCRIPTION}/resourceGroups/{scope}' or the scope is invalid.\n"
    )
}

/// The ingress identity of `demo`, with one credential.
fn ingress_dump(subject: &str) -> String {
    let id = format!("{SUBSCRIPTION}/resourceGroups/ids/providers/Microsoft.ManagedIdentity/userAssignedIdentities/in");
    let identity = json!({"id": id, "name": "in", "clientId": client_id(5), "principalId": PRINCIPAL});
    let credential = json!({
        "id": format!("{id}/federatedIdentityCredentials/demo-ingress-fed-id"),
        "name": "demo-ingress-fed-id",
        "issuer": ISSUER,
        "subject": subject,
        "audiences": ["openshift"],
    });
    format!("[{identity}]\n[{credential}]\n")
}

#[test]
fn each_refusal_leads_to_its_command() {
    let (ingress, kms) = (client_id(5), client_id(9));
    let key = format!("{SUBSCRIPTION}/resourcegroups/keys/providers/microsoft.keyvault/vaults/demo-etcd/keys/etcd");
    let caller = format!("appid={kms};oid={PRINCIPAL}");
    let cases = [
        (
            subject_error(INGRESS_SUBJECT),
            "log/sign-in",
            "cure",
            format!("--issuer {ISSUER} --subject {INGRESS_SUBJECT}"),
        ),
        (
            format!("AADSTS700016: Application with identifier '{ingress}' was not found"),
            "log/sign-in",
            "cure",
            "import-ids git.yaml --cluster clusters/demo --azure - --replace".into(),
        ),
        ("AADSTS90002: Tenant not found".into(), "log/sign-in", "next", "az account show".into()),
        ("AADSTS501661: Request failed".into(), "log/sign-in", "cure", "| hcp-identity issuer git.yaml".into()),
        (
            grant_error(&ingress, "DEMO-network/providers/Microsoft.Network/virtualNetworks"),
            "log/access",
            "cure",
            format!(
                "--role 0336e1d3-7a87-462b-b6db-342b63f7802c --scope {SUBSCRIPTION}/resourceGroups/demo-network --name"
            ),
        ),
        (
            grant_error(&ingress, "zones/providers/Microsoft.Network/dnszones/a"),
            "log/access",
            "cure",
            "resourceGroups/zones".into(),
        ),
        (grant_error(PRINCIPAL, "demo-network"), "log/access", "next", format!("principalId=='{PRINCIPAL}'")),
        (
            format!("Caller is not authorized to perform action on resource. Caller: {caller} Resource: '{key}'"),
            "log/key-vault",
            "cure",
            "--role 12338af0-0e69-4776-bea7-57ae8d297424 --scope".into(),
        ),
        (
            format!(
                "The user, group or application '{caller}' does not have keys encrypt permission on key vault 'demo-etcd'"
            ),
            "log/key-vault",
            "cure",
            format!("set-policy --name demo-etcd --object-id {PRINCIPAL} --key-permissions decrypt encrypt"),
        ),
        ("Client address is not authorized. Vault: demo-etcd".into(), "log/key-vault", "next", "networkAcls".into()),
        (
            "POST https://demo-etcd.vault.azure.net/keys/etcd/v0/decrypt: decrypt is not allowed on a disabled key"
                .into(),
            "log/key-vault",
            "cure",
            "--name etcd --version v0 --enabled true".into(),
        ),
    ];
    for (line, rule, label, command) in cases {
        let finding = diagnosed(&demo(), &line);
        assert_eq!((tag(&finding, "rule"), tag(&finding, "cluster")), (rule, "clusters/demo"), "{line}");
        assert_contains(tag(&finding, label), &command);
    }
}

#[test]
fn a_managed_cluster_is_pointed_to_the_secret_in_its_vault() {
    let line = format!("AADSTS7000222: The provided client secret keys for app '{}' are expired.", client_id(5));
    let finding = diagnosed(&read("testdata/parts/managed.yaml"), &line);
    assert_contains(finding["message"].as_str().unwrap(), "the ingress identity");
    assert_contains(tag(&finding, "next"), "az keyvault secret list-versions --vault-name");
}

#[test]
fn calls_that_one_grant_would_allow_are_one_finding() {
    let log: String = (0..1000).map(|n| grant_error(&client_id(7), &format!("demo/providers/A/disks/d{n}"))).collect();
    let finding = only_finding(&verify(&demo(), &[("log/a.log", &format!("\n{log}")), ("log/b.log", &log)]).exits(1));
    assert_eq!((tag(&finding, "seen"), tag(&finding, "line")), ("2000 times, first here", "2"));
}

#[test]
fn a_cluster_is_named_only_if_something_tells_it() {
    let line = subject_error(INGRESS_SUBJECT);
    let open = diagnosed(&two_clusters(), &line);
    assert_eq!((tag(&open, "one of"), tag(&open, "cure")), ("clusters/demo, clusters/other", ""));

    let by_line = diagnosed(&two_clusters(), &format!("namespace=clusters-other {line}"));
    let by_path = only_finding(&verify(&two_clusters(), &[("log/clusters-other/pod.log", &line)]));
    for finding in [by_line, by_path] {
        assert_eq!(tag(&finding, "cluster"), "clusters/other");
        assert_contains(tag(&finding, "cure"), "c22e0000-0000-4000-8000-000000000005");
    }
}

#[test]
fn the_files_name_tells_the_component() {
    let line = format!("AADSTS700211: No record found for presented assertion issuer '{ISSUER}'.");
    assert_eq!(tag(&diagnosed(&demo(), &line), "cure"), "");
    let finding = only_finding(&verify(&demo(), &[("log/capi-provider-5d8f-manager.log", &line)]));
    assert_contains(tag(&finding, "cure"), "kube-system:capi-provider");
}

#[test]
fn what_git_does_not_give_gets_no_fix() {
    let unknown = client_id(77);
    for (line, expected) in [
        (subject_error("system:serviceaccount:shop:web"), "warning log/other-identity"),
        (
            "AADSTS700211: presented assertion issuer 'https://elsewhere.example.com'.".into(),
            "warning log/other-identity",
        ),
        (grant_error(&unknown, "elsewhere"), "warning log/other-identity"),
        (grant_error(&unknown, "demo"), "error log/access"),
        (grant_error(&client_id(5), "other"), "error log/access"),
        (format!("AADSTS700016: Application with identifier '{unknown}' was not found"), "error log/sign-in"),
        (format!("AADSTS700211: presented assertion issuer '{ISSUER}/'."), "error log/sign-in"),
        (
            "clusters-demo AADSTS700212: presented assertion audience 'api://AzureADTokenExchange'.".into(),
            "error log/sign-in",
        ),
    ] {
        let run = verify(&two_clusters(), &[("log/ingress-operator.log", &line)]);
        assert_eq!((run.findings(), tag(&only_finding(&run), "cure")), (vec![expected.to_owned()], ""), "{line}");
        assert_contains(&run.stdout, "--live");
    }
}

#[test]
fn dumps_of_azure_tell_the_cause_and_the_cluster() {
    let (line, dump) = (subject_error(INGRESS_SUBJECT), ingress_dump("system:serviceaccount:ingress:operator"));
    let finding = only_finding(&verify(&two_clusters(), &[("log/pod.log", &line), ("azure/dump.json", &dump)]));
    assert_eq!((tag(&finding, "cluster"), tag(&finding, "possible causes")), ("clusters/demo", ""));
    assert_contains(tag(&finding, "cause"), "has another subject (azure/subject)");
    assert_contains(
        tag(&finding, "cure"),
        "federated-credential update --name demo-ingress-fed-id --identity-name in ",
    );
}

#[test]
fn dumps_of_azure_tell_whose_a_principal_is() {
    let (line, dump) = (grant_error(PRINCIPAL, "demo-network"), ingress_dump(INGRESS_SUBJECT));
    let finding = only_finding(&verify(&demo(), &[("log/pod.log", &line), ("azure/dump.json", &dump)]));
    assert_contains(finding["message"].as_str().unwrap(), "refused the ingress identity");
    // The dump has no role assignments, so it clears Azure of nothing.
    assert_eq!(tag(&finding, "cause"), "");
    assert_contains(tag(&finding, "cure"), "az role assignment create");
}

#[test]
fn dumps_of_azure_tell_a_principal_id_that_a_pod_signs_in_with() {
    let line = format!("AADSTS700016: Application with identifier '{PRINCIPAL}' was not found");
    let run = verify(&demo(), &[("log/pod.log", &line), ("azure/dump.json", &ingress_dump(INGRESS_SUBJECT))]);
    assert_eq!(
        tag(&only_finding(&run), "cause"),
        format!("that is the principal ID of `in`, whose client ID is {}", client_id(5))
    );
}

#[test]
fn a_log_without_a_known_error_is_no_clean_bill() {
    assert_eq!(verify(&demo(), &[("log/a", "started\n"), ("log/b", "")]).exits(0).findings(), ["warning log/no-error"]);
    assert_eq!(verify(&demo(), &[("log/a", "AADSTS53003: blocked")]).exits(0).findings(), ["warning log/unknown-code"]);
    run(&["verify", "testdata/parts/workload.yaml", "--log", "absent.log"], "").gives_up("cannot read absent.log");
}

#[test]
fn a_log_is_read_from_a_pipe_or_compressed_and_never_shown() {
    let line = format!("token=CANARY {} password: CANARY", subject_error(INGRESS_SUBJECT));
    let logs = folder(&[]);
    let mut compressed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    compressed.write_all(line.as_bytes()).unwrap();
    std::fs::write(logs.path().join("0.log.gz"), compressed.finish().unwrap()).unwrap();
    for path in ["-", logs.path().to_str().unwrap()] {
        let run = run(&["verify", "testdata/parts/workload.yaml", "--log", path], &*line).exits(1);
        assert_contains(&run.stdout, "refused the ingress identity of clusters/demo with AADSTS700213");
        assert!(!run.stdout.contains("CANARY"));
    }
}

/// The ServiceAccount store/shop, whose client ID is `client_id(1)`, with a pod.
fn shop() -> String {
    ["account", "pod"].map(|name| read(format!("testdata/rules/sound/{name}.yaml"))).join("---\n")
}

fn shop_dump(issuer: &str) -> String {
    ingress_dump("system:serviceaccount:store:shop")
        .replace(&client_id(5), &client_id(1))
        .replace(ISSUER, issuer)
        .replace("openshift", "api://AzureADTokenExchange")
}

#[test]
fn an_error_is_tied_to_a_workload_or_a_capz_identity() {
    let capz = read("testdata/rules/sound/capz.yaml");
    let caller = format!("appid={};oid={PRINCIPAL}", client_id(1));
    let cases = [
        (shop(), subject_error("system:serviceaccount:store:shop"), "store/shop", "--issuer \"${ISSUER:?}\""),
        (shop(), grant_error(&client_id(1), "data"), "store/shop", "--role \"${ROLE:?}\" --scope"),
        (
            shop(),
            format!(
                "The user, group or application '{caller}' does not have secrets list permission on key vault 'kv'"
            ),
            "store/shop",
            "--secret-permissions list",
        ),
        (
            shop(),
            "GET https://orders.queue.core.windows.net/a 403 AuthorizationPermissionMismatch".into(),
            "store/shop",
            "--role 'Storage Queue Data Contributor' --scope \"$(az storage account show --name orders",
        ),
        (capz, subject_error("system:serviceaccount:capz-system:capz-manager"), "AzureClusterIdentity", "capz-manager"),
    ];
    for (git, line, who, command) in cases {
        let finding = diagnosed(&git, &line);
        assert_contains(finding["message"].as_str().unwrap(), &format!("the identity of {who}"));
        assert_contains(tag(&finding, "cure"), command);
    }
}

#[test]
fn a_workload_in_a_hosted_cluster_is_not_taken_for_a_component() {
    let git = format!("{}---\n{}", demo().replace("c11e", "c22e"), shop());
    let line =
        format!("AADSTS70021: Assertion Issuer: '{ISSUER}'. Assertion Subject: 'system:serviceaccount:store:shop'.");
    let finding = diagnosed(&git, &line);
    assert_eq!(tag(&finding, "cluster"), "");
    assert_contains(tag(&finding, "cure"), &format!("--issuer {ISSUER} --subject system:serviceaccount:store:shop"));
}

#[test]
fn the_issuer_in_the_log_is_compared_with_a_workloads_federated_credential() {
    let line = format!("AADSTS700211: No record found for presented assertion issuer '{ISSUER}'.");
    let diagnosed =
        |trusted| only_finding(&verify(&shop(), &[("log/a", &line), ("azure/a.json", &shop_dump(trusted))]));
    let rebuilt = diagnosed("https://oidc.example.com/earlier");
    assert_contains(tag(&rebuilt, "in Azure"), "https://oidc.example.com/earlier");
    assert_contains(tag(&rebuilt, "cure"), "federated-credential create --name store-shop --identity-name in ");
    assert_contains(tag(&diagnosed(ISSUER), "cause"), "Azure matches Git");
}

#[test]
fn an_error_that_any_program_may_log_is_tied_only_by_the_files_name() {
    let line = "no client ID specified. Check pod configuration";
    let git = format!("{}---\n{}", demo().replace("c11e", "c22e"), shop());
    for (file, who) in [
        ("log/pod.log", "reports that the pod has no AZURE_CLIENT_ID"),
        ("log/shop-5d8f.log", "for the identity of store/shop"),
        ("log/ingress-operator.log", "for the ingress identity of clusters/demo"),
    ] {
        assert_contains(only_finding(&verify(&git, &[(file, line)]).exits(1))["message"].as_str().unwrap(), who);
    }
}

#[test]
fn an_error_is_explained_without_manifests() {
    let line = "GET https://kv.vault.azure.net/secrets/db/7 Operation get is not allowed on a disabled secret.";
    let finding = only_finding(&run(&["verify", "--log", "-", "--format=json"], line).exits(1));
    assert_eq!(
        tag(&finding, "cure"),
        "az keyvault secret set-attributes --vault-name kv --name db --version 7 --enabled true"
    );
    let finding = diagnosed(&read("testdata/parts/deployments.yaml"), &subject_error(INGRESS_SUBJECT));
    assert_contains(tag(&finding, "possible causes"), "another namespace or service account");
    assert_eq!(run(&["verify", "--azure", "."], "").status, 2);
}

#[test]
fn a_client_id_in_place_of_a_principal_id_is_named() {
    let line =
        format!("(PrincipalNotFound) Principal {} does not exist in the directory", client_id(5).replace('-', ""));
    assert_eq!(
        tag(&diagnosed(&demo(), &line), "cause"),
        format!("{} is the client ID of the ingress identity", client_id(5))
    );
    let with_dump = verify(&demo(), &[("log/a", &line), ("azure/a.json", &ingress_dump(INGRESS_SUBJECT))]);
    assert_eq!(tag(&only_finding(&with_dump), "expected"), format!("the principal ID {PRINCIPAL}"));
}
