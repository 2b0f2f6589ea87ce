//! `verify --azure`: each fault is found with its cure, and nothing is missing that was not looked at.

use serde_json::{Value as Json, json};

use crate::support::azure::*;
use crate::support::*;

const INGRESS_ID: &str = "azure.azureAuthenticationConfig.workloadIdentities.ingress.clientID";
const INGRESS_CREDENTIAL: &str = "/ingress-operator";
const INGRESS_ROLE: &str = "0336e1d3-7a87-462b-b6db-342b63f7802c";
const OWNER: &str = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635";
const CUSTOM: &str = "c0570000-0000-4000-8000-000000000001";
const NOT_VERIFIED: &str = "warning azure/not-verified";
/// These tests are about what is lacking, and `audit` has those of what is too much.
const NO_EXTRA_ROLES: &str = "---
{apiVersion: hcp-identity.io/v1, kind: AzureIdentityCheck, metadata: {name: a}, spec: {rules: {azure/extra-role: ignore}}}
";
const CLEAN: [&str; 0] = [];

fn cluster() -> Objects {
    Objects::from_files(&["testdata/parts/workload-kms.yaml"]).with(IAM_CONFIG)
}

fn verify_files(manifests: &Objects, dumps: &[(String, String)]) -> Run {
    let manifests = manifests.to_documents() + NO_EXTRA_ROLES;
    let mut files = vec![("cluster.yaml", manifests.as_str())];
    files.extend(dumps.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let root = folder(&files);
    Run::of(binary().current_dir(&root).args(["verify", "cluster.yaml", "--azure", "azure", "--format", "json"]))
}

fn verify(azure: &Azure) -> Run {
    verify_files(&cluster(), &azure.files())
}

/// The healthy dumps, with `text` in place of those whose names hold any of `names`.
fn replacing(names: &[&str], text: String) -> Vec<(String, String)> {
    let mut files = Azure::healthy().files();
    files.retain(|(name, _)| !names.iter().any(|part| name.contains(part)));
    files.push(("azure/other".into(), text));
    files
}

/// The details of the run's one finding, which is of `rule`.
#[track_caller]
fn only(run: &Run, rule: &str) -> Json {
    assert_eq!(run.findings(), [rule], "{}", run.stdout);
    assert_eq!(run.status, i32::from(rule.starts_with("error")));
    run.results()[0]["tags"].clone()
}

#[track_caller]
fn assert_says(details: &Json, wanted: &[(&str, &str)]) {
    wanted.iter().for_each(|(label, text)| assert_contains(details[label].as_str().unwrap(), text));
}

#[test]
fn a_healthy_cluster_has_no_findings_and_needs_no_config() {
    assert_eq!(verify(&Azure::healthy()).exits(0).findings(), CLEAN);
    let run = verify_files(&cluster().without("AzureIAMConfig/iam"), &Azure::healthy().files());
    assert_says(&only(&run, "info azure/not-verified"), &[("for", "ingress")]);
}

#[test]
fn dumps_among_the_manifests_are_not_taken_for_git() {
    let dumps = Azure::healthy().files().into_iter().map(|(name, text)| (format!("{name}.json"), text.repeat(2)));
    let files: Vec<_> = dumps.chain([("cluster.yaml".into(), cluster().to_documents())]).collect();
    let root = folder(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
    for command in ["verify", "import-ids"] {
        let run = Run::of(binary().current_dir(&root).args([command, ".", "--azure", "azure"])).exits(0);
        assert!(!(run.stdout + &run.stderr).contains("unreadable-file"), "{command}");
    }
}

#[test]
fn a_dump_of_which_only_client_ids_are_read_is_named() {
    let of_powershell = json!([{"Id": identity_id("ingress"), "ClientId": client_id(5)}]);
    let run = verify_files(&cluster(), &replacing(&[], of_powershell.to_string()));
    only(&run, "info azure/not-verified");
    assert_eq!(run.results()[0]["file"]["path"], "azure/other");
}

#[test]
fn each_claim_of_a_credential_is_compared_exactly() {
    let subject = "system:serviceaccount:openshift-ingress-operator:ingress-operator";
    for (key, value, rule, code, verb) in [
        ("issuer", json!(format!("{ISSUER}/")), "issuer", "AADSTS700211", "update"),
        ("issuer", json!("https://oidc.example.com/other"), "issuer", "AADSTS700211", "create"),
        ("subject", json!(subject.to_uppercase()), "subject", "AADSTS7002138", "update"),
        ("subject", json!("system:serviceaccount:apps:web"), "subject", "AADSTS700213", "create"),
        ("audiences", json!(["api://AzureADTokenExchange"]), "audience", "AADSTS700212", "update"),
    ] {
        let run = verify(&Azure::healthy().set(INGRESS_CREDENTIAL, key, value.clone()));
        let found = value.as_str().or(value[0].as_str()).unwrap();
        let claims = format!("--issuer {ISSUER} --subject {subject} --audiences openshift");
        let command = format!("az identity federated-credential {verb}");
        let wanted = [("expected", subject), ("found", found), ("causes", code), ("cure", &command), ("cure", &claims)];
        assert_says(&only(&run, &format!("error azure/{rule}")), &wanted);
    }
}

#[test]
fn no_fix_overwrites_the_credential_of_a_cluster_that_shares_the_identity() {
    let id = format!("{}/federatedIdentityCredentials/demo-ingress-fed-id", identity_id("ingress"));
    let azure = Azure::healthy().set(INGRESS_CREDENTIAL, "issuer", json!("https://other.example.com"));
    let azure = azure.set(INGRESS_CREDENTIAL, "id", json!(id));
    assert_says(&only(&verify(&azure), "error azure/issuer"), &[("cure", "update --name demo-ingress-fed-id ")]);
    let shared =
        azure.files().into_iter().map(|(name, text)| (name, text.replace("demo-ingress-demo-x7k2p", "shared")));
    let run = verify_files(&cluster(), &Vec::from_iter(shared));
    assert_says(&only(&run, "error azure/issuer"), &[("cure", "create --name demo-ingress-fed-id-2 ")]);
}

#[test]
fn a_credential_is_missing_only_where_credentials_were_listed() {
    for name in ["/azure-disk-csi-driver-operator", INGRESS_CREDENTIAL] {
        let details = only(&verify(&Azure::healthy().without(name)), "error azure/missing-credential");
        assert_says(&details, &[("expected", &name[1..]), ("cure", "create")]);
    }
    // What a loop over some of the identities leaves.
    let credentials = Azure::healthy().of_type("federatedIdentityCredentials");
    let some = format!("{}\n{}", json!(credentials[..1]), json!(credentials[2..4]));
    let details = only(&verify_files(&cluster(), &replacing(&["federated"], some)), NOT_VERIFIED);
    assert_eq!(details["for"], "nodePoolManagement, ingress, network, disk, file, kms");
}

#[test]
fn what_is_not_supplied_is_not_verified() {
    for part in ["/federatedIdentityCredentials/", "/roleAssignments/", "/userAssignedIdentities/"] {
        assert_says(&only(&verify(&Azure::healthy().without(part)), NOT_VERIFIED), &[("for", "ingress")]);
    }
    let mut files = Azure::healthy().files();
    files.retain(|(name, _)| !name.contains("vaults") && !name.contains("jwks"));
    assert_eq!(verify_files(&cluster(), &files).findings(), ["info azure/not-verified"; 2]);
}

#[test]
fn an_empty_list_counts_with_a_receipt_of_what_was_asked() {
    let receipt = json!({"hcp-identity.io/collected": {"list": "grants", "scope": SUBSCRIPTION}});
    let run = verify_files(&cluster(), &replacing(&["roleAssignments"], format!("{receipt}\n[]")));
    assert_eq!(run.findings(), ["error azure/missing-grant"; 14]);
    only(&verify_files(&cluster(), &replacing(&["roleAssignments"], "[]".into())), NOT_VERIFIED);
}

#[test]
fn a_wrong_client_id_is_traced_to_the_identity_that_is_meant() {
    for (written, found) in [
        (principal_id(5), "the principal ID of"),
        (client_id(7), "the client ID of `demo-disk-demo-x7k2p`"),
        (client_id(55), "000000000055"),
        ("ingress".into(), "not a GUID"),
    ] {
        let run = verify_files(&cluster().set(CLUSTER, INGRESS_ID, &written), &Azure::healthy().files());
        let cure = "hcp-identity import-ids cluster.yaml --cluster clusters/demo --azure azure --replace";
        let wanted = [("expected", &*client_id(5)), ("found", found), ("cure", cure)];
        assert_says(&only(&run, "error azure/client-id"), &wanted);
    }
}

#[test]
fn a_placeholder_hides_no_fault() {
    let azure = Azure::healthy().revoke(5, "dns");
    let run = verify_files(&cluster().set(CLUSTER, INGRESS_ID, "${INGRESS}"), &azure.files());
    assert_eq!(run.findings(), [NOT_VERIFIED, "error azure/missing-grant"]);
}

#[test]
fn an_identity_is_missing_or_in_another_tenant() {
    let details = only(&verify(&Azure::healthy().without("demo-ingress-")), "error azure/missing-identity");
    assert_says(&details, &[("cure", "az identity create --name demo-ingress-demo-x7k2p --resource-group identities")]);
    let foreign = Azure::healthy().set("demo-ingress-demo-x7k2p", "tenantId", json!(CUSTOM));
    assert_says(&only(&verify(&foreign), "error azure/tenant"), &[("expected", TENANT), ("found", CUSTOM)]);
}

#[test]
fn an_assignment_holds_at_its_scope_and_below() {
    let vnet = group("demo-network/providers/Microsoft.Network/virtualNetworks/main");
    let instead = |role, scope: &str| verify(&Azure::healthy().revoke(5, "demo-network").grant(5, role, scope));
    for (role, scope) in [
        (INGRESS_ROLE, SUBSCRIPTION),
        (INGRESS_ROLE, &vnet),
        (CONTRIBUTOR, &group("DEMO-network")),
        (OWNER, SUBSCRIPTION),
    ] {
        assert_eq!(instead(role, scope).findings(), CLEAN, "{scope}");
    }
    only(&instead(INGRESS_ROLE, &format!("{vnet}/subnets/nodes")), "warning azure/other-grant");
    only(&instead(INGRESS_ROLE, "/providers/Microsoft.Management/managementGroups/all"), "info azure/other-grant");
    for (role, scope) in
        [(INGRESS_ROLE, group("demo-net")), (INGRESS_ROLE, format!("{vnet}2")), (CRYPTO_USER, vnet.clone())]
    {
        let cure = format!("--role {INGRESS_ROLE} --scope {} --name", group("demo-network"));
        let wanted = [("causes", "AuthorizationFailed"), ("cure", &principal_id(5)), ("cure", &cure)];
        assert_says(&only(&instead(role, &scope), "error azure/missing-grant"), &wanted);
    }
}

#[test]
fn an_assignment_on_the_vnet_does_not_cover_the_security_group_beside_it() {
    let role = "a1f96423-95ce-4224-ab27-4e3dc72facd4";
    let resource = |path| group(&format!("demo-network/providers/Microsoft.Network/{path}"));
    let on_vnet = Azure::healthy().revoke(1, "demo-network").grant(1, role, &resource("virtualNetworks/main"));
    only(&verify(&on_vnet), "error azure/missing-grant");
    assert_eq!(verify(&on_vnet.grant(1, role, &resource("networkSecurityGroups/nodes"))).findings(), CLEAN);
}

#[test]
fn a_key_takes_data_actions() {
    let instead = |role, scope: &str| Azure::healthy().revoke(9, VAULT).grant(9, role, scope);
    let details = only(&verify(&instead(OWNER, SUBSCRIPTION)), "error azure/missing-grant");
    assert_says(&details, &[("expected", "Key Vault Crypto User"), ("found", "Owner"), ("causes", "ForbiddenByRbac")]);
    assert_eq!(verify(&instead(CRYPTO_USER, &group(&format!("{VAULT}/keys/etcd")))).findings(), CLEAN);
    only(&verify(&instead(CRYPTO_USER, &group(&format!("{VAULT}/keys/other")))), "error azure/missing-grant");

    // Key Vault Crypto Service Encryption User, which only wraps, and Network Contributor.
    for role in ["e147488a-f6f5-4113-8e2d-b22465e65bf6", "4d97b98b-1d4f-4787-a291-c67834d212e7"] {
        only(&verify(&instead(role, &group(VAULT))), "error azure/missing-grant");
    }

    let custom = instead(CUSTOM, &group(VAULT));
    only(&verify(&custom), NOT_VERIFIED);
    let defined =
        |permissions| verify(&custom.clone().with(json!({"id": role_id(CUSTOM), "permissions": [permissions]})));
    assert_eq!(defined(json!({"dataActions": ["Microsoft.KeyVault/vaults/keys/*"]})).findings(), CLEAN);
    only(&defined(json!({"actions": ["*"]})), "error azure/missing-grant");
    only(&defined(json!({"dataActions": ["*"], "notDataActions": ["*/decrypt/action"]})), "error azure/missing-grant");
}

#[test]
fn a_custom_role_is_compared_with_the_built_in_one() {
    let definition = |guid, actions| json!({"id": role_id(guid), "permissions": [{"actions": actions}]});
    let azure = Azure::healthy().revoke(5, "dns").grant(5, CUSTOM, &group("dns"));
    let azure = azure.with(definition(INGRESS_ROLE, json!(["dns/A/write", "dns/A/delete"])));
    let with = |actions| verify(&azure.clone().with(definition(CUSTOM, actions)));
    assert_eq!(with(json!(["DNS/*"])).findings(), CLEAN);
    only(&with(json!(["*/write"])), "warning azure/other-grant");
    only(&with(json!(["*/read"])), "error azure/missing-grant");
    let configured = cluster().set("AzureIAMConfig/iam", "spec.roles.disk", CUSTOM);
    let granted = Azure::healthy().revoke(7, "demo").grant(7, CUSTOM, &group("demo"));
    assert_eq!(verify_files(&configured, &granted.files()).findings(), CLEAN);
}

#[test]
fn an_assignment_left_on_an_earlier_principal_is_deleted_first() {
    let lacking = Azure::healthy().revoke(7, "demo");
    let cure = only(&verify(&lacking), "error azure/missing-grant")["cure"].as_str().unwrap().to_owned();
    let guid = cure.split(' ').skip_while(|word| *word != "--name").nth(1).unwrap();
    let id = format!("{}/providers/Microsoft.Authorization/roleAssignments/{guid}", group("demo"));
    let stale = json!({"id": id, "principalId": principal_id(77), "roleDefinitionId": role_id(CONTRIBUTOR)});
    let delete = format!("az role assignment delete --ids {id}");
    let details = only(&verify(&lacking.with(stale.clone())), "error azure/missing-grant");
    assert_says(&details, &[("found", &principal_id(77)), ("cure", &delete), ("cure", &format!(" && {cure}"))]);
    assert_says(&only(&verify(&Azure::healthy().with(stale)), "warning azure/stale-grant"), &[("cure", &delete)]);
}

#[test]
fn a_vault_with_access_policies_ignores_roles() {
    let with = |keys| {
        let policy = json!([{"objectId": principal_id(9), "permissions": {"keys": keys}}]);
        let azure = Azure::healthy().set(VAULT, "properties.enableRbacAuthorization", json!(false));
        verify(&azure.set(VAULT, "properties.accessPolicies", policy))
    };
    assert_eq!(with(json!(["Encrypt", "Decrypt"])).findings(), CLEAN);
    let details = only(&with(json!(["get", "encrypt"])), "error azure/vault-access");
    assert_says(&details, &[("cure", "az keyvault set-policy"), ("cure", "--key-permissions encrypt get decrypt")]);
}

#[test]
fn every_key_of_a_rotation_needs_its_vault() {
    let backup = "{keyVaultName: demo-old, keyName: etcd, keyVersion: v0}";
    let rotating = cluster().set(CLUSTER, "spec.secretEncryption.kms.azure.backupKey", backup);
    only(&verify_files(&rotating, &Azure::healthy().files()), NOT_VERIFIED);
    let old = json!({"id": group(&VAULT.replace("etcd", "old")), "properties": {"enableRbacAuthorization": true}});
    let details = only(&verify_files(&rotating, &Azure::healthy().with(old).files()), "error azure/missing-grant");
    assert_says(&details, &[("expected", "demo-old")]);
}

#[test]
fn a_component_that_is_off_is_left_out_and_an_extra_identity_is_not() {
    let off = cluster().set(CLUSTER, "spec.capabilities.disabled", "[ImageRegistry]");
    assert_eq!(verify_files(&off, &Azure::healthy().without("image-registry").files()).findings(), CLEAN);
    let extra =
        cluster().set("AzureIAMConfig/iam", "spec.extraIdentities", "[{name: dns, serviceAccounts: [dns/sync]}]");
    only(&verify_files(&extra, &Azure::healthy().files()), "error azure/missing-identity");
    let id = identity_id("x").replace("demo-x-demo-x7k2p", "dns");
    let azure = Azure::healthy().with(json!({"id": id, "clientId": client_id(20), "principalId": principal_id(20)}));
    let details = only(&verify_files(&extra, &azure.files()), "error azure/missing-credential");
    assert_says(
        &details,
        &[("cure", "--subject system:serviceaccount:dns:sync --audiences api://AzureADTokenExchange")],
    );
}

#[test]
fn the_data_plane_of_a_managed_cluster_is_federated() {
    let managed = Objects::from_files(&["testdata/parts/managed.yaml"]);
    let managed = managed.set(
        CLUSTER,
        "azure.azureAuthenticationConfig.managedIdentities.dataPlane.diskMSIClientID",
        &client_id(7),
    );
    let errors = |azure: Azure| {
        let findings = verify_files(&managed, &azure.files()).findings();
        assert!(findings.contains(&NOT_VERIFIED.into()));
        findings.into_iter().filter(|finding| finding.starts_with("error")).collect::<Vec<_>>()
    };
    assert_eq!(errors(Azure::healthy().without("disk-csi-driver-node-sa").revoke(7, "demo")), CLEAN);
    assert_eq!(errors(Azure::healthy().without("disk-csi-driver")), ["error azure/missing-credential"; 3]);
}

#[test]
fn the_issuer_has_to_serve_both_documents() {
    let misnamed = json!({"issuer": format!("{ISSUER}/"), "jwks_uri": format!("{ISSUER}/keys")});
    let refused = json!({"hcp-identity.io/collected": {"issuer": ISSUER, "url": ISSUER, "status": 404}});
    for (names, document) in
        [(&["openid"][..], misnamed), (&["openid", "jwks"], refused), (&["jwks"], json!({"keys": []}))]
    {
        let details =
            only(&verify_files(&cluster(), &replacing(names, document.to_string())), "error azure/issuer-documents");
        assert_says(&details, &[("cure", "hcp-identity issuer cluster.yaml --cluster clusters/demo")]);
    }
}

/// A resource as Resource Manager returns it.
fn nested(resource: &Json) -> Json {
    json!({"id": resource["id"], "properties": resource.get("properties").unwrap_or(resource)})
}

fn as_terraform(azure: &Azure) -> Json {
    let mut resources = Vec::new();
    let mut add = |from, to, values: fn(&Json) -> Json| {
        resources.extend(azure.of_type(from).iter().map(|it| json!({"type": to, "values": values(it)})));
    };
    add(
        "userAssignedIdentities",
        "azurerm_user_assigned_identity",
        |it| json!({"id": it["id"], "client_id": it["clientId"], "principal_id": it["principalId"], "tenant_id": TENANT}),
    );
    add("federatedIdentityCredentials", "azurerm_federated_identity_credential", |it| {
        let name = it["id"].as_str().unwrap().rsplit('/').next();
        json!({"id": it["id"], "name": name, "issuer": it["issuer"], "subject": it["subject"], "audience": it["audiences"]})
    });
    add(
        "roleAssignments",
        "azurerm_role_assignment",
        |it| json!({"principal_id": it["principalId"], "role_definition_id": it["roleDefinitionId"], "scope": it["scope"]}),
    );
    add("vaults", "azurerm_key_vault", |it| json!({"id": it["id"], "rbac_authorization_enabled": true}));
    resources.push(json!({"type": "azurerm_key_vault_secret", "values": {"value": "CANARY"}}));
    json!({"format_version": "1.0", "values": {"root_module": {"child_modules": [{"resources": resources}]}}})
}

fn as_aso(azure: &Azure) -> Json {
    let kinds = [
        ("userAssignedIdentities", "managedidentity.azure.com/v1api20230131", "UserAssignedIdentity"),
        ("federatedIdentityCredentials", "managedidentity.azure.com/v1api20230131", "FederatedIdentityCredential"),
        ("roleAssignments", "authorization.azure.com/v1api20220401", "RoleAssignment"),
    ];
    let mut items = Vec::new();
    for (of_type, api_version, kind) in kinds {
        for status in azure.of_type(of_type) {
            let metadata = json!({"name": format!("object-{}", items.len())});
            items.push(json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "status": status}));
        }
    }
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

#[test]
fn every_form_of_dump_gives_the_same_findings() {
    let broken = Azure::healthy().revoke(5, "dns").set(INGRESS_CREDENTIAL, "audiences", json!(["other"]));
    for (azure, findings) in
        [(Azure::healthy(), &[][..]), (broken, &["error azure/audience", "error azure/missing-grant"])]
    {
        let forms = [
            json!({"value": azure.0.iter().map(nested).collect::<Json>()}).to_string(),
            serde_yaml::to_string(&azure.0).unwrap(),
            format!("\u{FEFF}{:#}", json!(azure.0)).replace('\n', "\r\n"),
            as_terraform(&azure).to_string(),
            as_aso(&azure).to_string(),
            serde_yaml::to_string(&as_aso(&azure)).unwrap(),
        ];
        for form in forms {
            let run = verify_files(&cluster(), &replacing(&["Identit", "roleAssignments"], form.clone()));
            assert_eq!(run.findings(), findings, "{form:.200}");
            assert!(!run.stdout.contains("CANARY"));
        }
    }
}

#[test]
fn a_list_with_more_pages_proves_no_absence() {
    let page =
        json!({"value": Azure::healthy().revoke(5, "dns").of_type("roleAssignments"), "nextLink": "https://next"});
    only(&verify_files(&cluster(), &replacing(&["roleAssignments"], page.to_string())), NOT_VERIFIED);
}

#[test]
fn dumps_that_disagree_are_reported() {
    let older = Azure::healthy().set(INGRESS_CREDENTIAL, "issuer", json!("https://old"));
    let run = verify_files(&cluster(), &replacing(&[], json!(older.0).to_string()));
    assert_eq!(run.findings(), ["warning azure/conflicting-dumps", "info azure/extra-credential"]);
}

#[test]
fn a_file_that_is_no_dump_is_refused_or_reported_and_never_quoted() {
    for (text, cause) in [
        (r#"{"accessToken": "CANARY"}"#, "holds no identity"),
        (r#"[{"id": "CANARY"#, "cut short"),
        ("WARNING: CANARY\n[{\n", "stderr"),
        ("", "is empty"),
    ] {
        let root = folder(&[("cluster.yaml", &cluster().to_documents()), ("dump.json", text)]);
        let named = Run::of(binary().current_dir(&root).args(["verify", "cluster.yaml", "--azure", "dump.json"]));
        assert!(named.stderr.contains("dump.json:") && !named.stderr.contains("CANARY"), "{}", named.stderr);
        named.gives_up(cause);
        let walked = verify_files(&cluster(), &replacing(&[], text.into()));
        only(&walked, "warning azure/unreadable-dump");
        assert!(!walked.stdout.contains("CANARY"));
    }
}

#[test]
fn the_script_asks_for_each_thing_once_and_keeps_text_as_text() {
    let first = cluster().to_documents();
    let second = read("testdata/parts/workload-kms.yaml").replace("name: demo\n", "name: second\n");
    let second = second.replace(ISSUER, "https://oidc.example.com/a;b&c");
    let script = run(&["verify", "-", "--collect"], format!("{first}---\n{second}")).exits(0).stdout;
    let calls = |function| script.lines().filter(|line| line.starts_with(&format!("  {function} "))).count();
    assert_eq!(["identities", "grants", "vault", "issuer"].map(calls), [1, 1, 1, 2]);
    assert_contains(&script, " 'https://oidc.example.com/a;b&c'\n");
    assert_contains(&script, "second-ingress-demo-x7k2p");
}
