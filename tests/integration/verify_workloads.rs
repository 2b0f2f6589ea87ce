//! `verify --azure` on workloads that have no HostedCluster.

use serde_json::json;

use crate::support::azure::*;
use crate::support::*;

const SECRETS_USER: &str = "4633458b-17de-408a-b874-0445c86b69e6";
const VAULT: &str = "shop/providers/Microsoft.KeyVault/vaults/kv-shop";
const CREDENTIAL: &str = "/shop-blue";
/// The manifests do not name the cluster's issuer.
const ANY_ISSUER: &str = "info azure/not-verified";

fn manifests() -> String {
    ["account", "class", "reader"].map(|name| read(format!("testdata/rules/sound/{name}.yaml"))).join("---\n")
}

fn vault() -> String {
    group(VAULT)
}

/// The identity with the manifests' client ID also trusts their account, and may read their vault.
fn healthy() -> Azure {
    let credential = json!({
        "id": format!("{}/federatedIdentityCredentials{CREDENTIAL}", identity_id("cloud-provider")),
        "issuer": ISSUER,
        "subject": "system:serviceaccount:store:shop",
        "audiences": ["api://AzureADTokenExchange"],
    });
    let settings = json!({"tenantId": TENANT, "enableRbacAuthorization": true, "accessPolicies": []});
    Azure::healthy().with(credential).with(json!({"id": vault(), "properties": settings})).grant(
        1,
        SECRETS_USER,
        &vault(),
    )
}

fn faults(manifests: &str, azure: &Azure) -> Vec<String> {
    let dumps = azure.files();
    let mut files = vec![("shop.yaml", manifests)];
    files.extend(dumps.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let root = folder(&files);
    let run =
        Run::of(binary().current_dir(&root).args(["verify", "shop.yaml", "--azure", "azure", "--format", "json"]));
    assert_ne!(run.status, 2, "{}", run.stderr);
    let mut faults: Vec<_> = run.findings().into_iter().filter(|finding| finding != ANY_ISSUER).collect();
    faults.dedup();
    faults
}

#[test]
fn each_link_in_azure_is_compared() {
    let manifests = manifests();
    assert_eq!(faults(&manifests, &healthy()), [""; 0]);
    let other_subject = healthy().set(CREDENTIAL, "subject", json!("system:serviceaccount:store:Shop"));
    assert_eq!(faults(&manifests, &other_subject), ["error azure/subject"]);
    let other_audience = healthy().set(CREDENTIAL, "audiences", json!(["openshift"]));
    assert_eq!(faults(&manifests, &other_audience), ["error azure/audience"]);
    assert_eq!(faults(&manifests, &healthy().revoke(1, VAULT)), ["error azure/missing-grant"]);
    assert_eq!(faults(&manifests.replace(&client_id(1), &principal_id(1)), &healthy()), ["error azure/client-id"]);
    assert_eq!(faults(&manifests.replace("7e4a", "8f5b"), &healthy()), ["error azure/tenant"]);
}

#[test]
fn what_the_manifests_leave_open_is_not_verified() {
    for (settled, open) in [(client_id(1).as_str(), "__clientId__"), ("namespace: store", "namespace: ''")] {
        assert_eq!(faults(&manifests().replace(settled, open), &healthy()), ["warning azure/not-verified"], "{open}");
    }
}

#[test]
fn the_script_collects_their_identities_and_vaults() {
    let script = run(&["verify", "-", "--collect"], manifests()).exits(0).stdout;
    assert_contains(&script, &format!("identities \"$current\" \\\n    {}\n", client_id(1)));
    assert_contains(&script, "vault kv-shop \"$current\"\n");
}

#[test]
fn a_role_for_the_client_id_is_named() {
    let assignment = json!({
        "id": format!("{}/providers/Microsoft.Authorization/roleAssignments/{}", vault(), client_id(70)),
        "principalId": client_id(1),
        "roleDefinitionId": format!("/providers/Microsoft.Authorization/roleDefinitions/{SECRETS_USER}"),
        "scope": vault(),
    });
    let found = faults(&manifests(), &healthy().revoke(1, VAULT).with(assignment));
    assert!(found.contains(&"error azure/principal-id".into()), "{found:?}");
}

#[test]
fn a_capz_identity_has_to_trust_both_controllers_wherever_they_run() {
    let capz = read("testdata/rules/sound/capz.yaml");
    let trust = |account: &str| {
        json!({
            "id": format!("{}/federatedIdentityCredentials/{account}", identity_id("cloud-provider")),
            "issuer": ISSUER,
            "subject": format!("system:serviceaccount:capi:{account}"),
            "audiences": ["api://AzureADTokenExchange"],
        })
    };
    let without_aso = || Azure::healthy().with(trust("capz-manager"));
    assert_eq!(faults(&capz, &without_aso()), ["error azure/subject"]);
    assert_eq!(faults(&capz, &without_aso().with(trust("azureserviceoperator-default"))), [""; 0]);
}
