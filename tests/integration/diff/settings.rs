//! Changes to a cluster that stays.

use serde_json::json;

use super::*;

fn rekeyed(objects: &Objects) -> Objects {
    objects.clone().set(CLUSTER, &format!("{KMS}.activeKey.keyVersion"), "v2")
}

#[test]
fn a_client_id_needs_its_identity_and_ingress_reloads_it() {
    let before = cluster("workload");
    let after = before.clone().set(CLUSTER, &format!("{IDENTITIES}.ingress.clientID"), &client_id(77));
    let change = only_change(&before, &after, "disruptive: the client ID of ingress changes");
    assert_eq!((&change["old"], &change["new"]), (&json!(client_id(5)), &json!(client_id(77))));
    assert_eq!(change["restarts"], json!([]));
    assert_eq!(kinds(&change["azureNeeds"]), ["identity", "credential", "grant", "grant", "grant"]);
    assert_eq!(change["source"]["file"], "all.yaml");
    assert_contains(&change["wiring"].to_string(), "azure_client_id");
}

#[test]
fn each_of_two_changes_has_its_own_restarts() {
    let before = cluster("workload");
    let after = (before.clone()).set(CLUSTER, &format!("{IDENTITIES}.cloudProvider.clientID"), &client_id(76)).set(
        CLUSTER,
        &format!("{IDENTITIES}.nodePoolManagement.clientID"),
        &client_id(77),
    );
    let restarts: Vec<_> = changes(&before, &after).iter().map(|change| change["restarts"].clone()).collect();
    assert_eq!(restarts, [json!(["azure-cloud-controller-manager"]), json!(["capi-provider"])]);
}

#[test]
fn restarts_are_known_without_an_infra_id() {
    let before = cluster("workload").unset(CLUSTER, "spec.infraID");
    let after = before.clone().set(CLUSTER, &format!("{IDENTITIES}.nodePoolManagement.clientID"), &client_id(77));
    assert_eq!(changes(&before, &after)[0]["restarts"], json!(["capi-provider"]));
}

#[test]
fn a_managed_cluster_signs_in_with_its_secret_and_not_its_client_id() {
    let (before, ingress) =
        (cluster("managed"), "azure.azureAuthenticationConfig.managedIdentities.controlPlane.ingress");
    let set = |key: &str, value: &str| before.clone().set(CLUSTER, &format!("{ingress}.{key}"), value);
    only_change(&before, &set("clientID", &client_id(77)), "safe: the client ID of ingress changes");
    let change =
        only_change(&before, &set("credentialsSecretName", "new"), "disruptive: the credential of ingress changes");
    assert_eq!((kinds(&change["azureNeeds"]), &change["restarts"]), (vec!["secret"], &json!(["ingress-operator"])));
}

#[test]
fn a_value_that_becomes_invalid_is_a_change_and_says_why() {
    let set = |id| cluster("workload").set(CLUSTER, &format!("{IDENTITIES}.ingress.clientID"), id);
    let cases = [
        (
            cluster("workload"),
            client_id(5),
            "destructive: the client ID of ingress changes, and the API server refuses that",
        ),
        (set("first"), "first".into(), "disruptive: the client ID of ingress changes"),
    ];
    for (before, old, headline) in cases {
        let change = only_change(&before, &set("second"), headline);
        assert_eq!((&change["old"], &change["new"]), (&json!(old), &json!("second")));
        assert_contains(&change["notes"].to_string(), "GUID");
    }
}

#[test]
fn an_upgrade_shows_the_wiring_that_comes_with_it() {
    let [before, patched, after] = ["4.21.5", "4.21.6", "4.22.3"].map(|it| on_release(cluster("workload"), it));
    let change = only_change(&before, &after, "disruptive: the release changes");
    let wiring = change["wiring"].as_array().unwrap().iter().filter(|it| it["object"] == "Deployment/ingress-operator");
    let moves: Vec<_> = wiring.map(|it| (it["path"].as_str().unwrap(), it["old"].is_null())).collect();
    assert_eq!(moves, [("containers[cloud-token-minter]", false), ("initContainers[cloud-token-minter]", true)]);
    assert_eq!(only_change(&before, &patched, "disruptive: the release changes")["wiring"], json!([]));
}

#[test]
fn a_swapped_key_is_lost_unless_the_operator_tracks_it() {
    let before = on_release(cluster("managed-kms"), "4.21.5");
    let swapped = changes(&before, &rekeyed(&before));
    assert_eq!(
        headlines(&swapped),
        ["destructive: a key that encrypts etcd is lost", "disruptive: the KMS key changes"]
    );
    assert_contains(swapped[0]["old"].as_str().unwrap(), "demo-etcd/etcd/v1");

    let retiring =
        before.clone().set(CLUSTER, "metadata.annotations.hcp-identity.io/retired-keys", "demo-etcd/etcd/v0");
    only_change(&before, &retiring, "safe: the list of retired keys is set");

    let tracked = cluster("managed-kms");
    let change = only_change(&tracked, &rekeyed(&tracked), "disruptive: the KMS key changes");
    assert_eq!((kinds(&change["azureNeeds"]), &change["restarts"]), (vec!["key"], &json!(["kube-apiserver"])));
}

#[test]
fn a_provider_that_leaves_the_encryption_config_is_a_lost_key() {
    let with_keys = |names: &[&str]| {
        let keys: Vec<_> = names.iter().map(|name| json!({"name": name, "secret": "aHVudGVyMg=="})).collect();
        let resources = json!([{"resources": ["secrets"], "providers": [{"aescbc": {"keys": keys}}]}]);
        let config = json!({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "EncryptionConfiguration", "resources": resources});
        let secret =
            "{apiVersion: v1, kind: Secret, metadata: {name: kas-secret-encryption-config, namespace: clusters-demo}}";
        cluster("workload").with(secret).set_json(
            "Secret/kas-secret-encryption-config",
            "stringData.config.yaml",
            config.to_string().into(),
        )
    };
    let change =
        only_change(&with_keys(&["new", "old"]), &with_keys(&["new"]), "destructive: a key that encrypts etcd is lost");
    assert_eq!(change["old"], "aescbc/old");
    assert!(!change.to_string().contains("aHVudGVy"));

    let [before, after] = [&["new", "old"][..], &["new"]].map(|names| with_keys(names).without(CLUSTER));
    let run = diff(&before, &after, &["--format", "json", "--fail-on", "destructive"]).exits(1);
    assert_eq!(run.findings(), ["error kms/stranded-key"]);
}

#[test]
fn turning_kms_on_is_one_change() {
    let change =
        only_change(&cluster("workload"), &cluster("workload-kms"), "disruptive: encryption with Azure KMS is set");
    assert_eq!(kinds(&change["azureNeeds"]), ["identity", "credential", "grant", "key"]);
}

#[test]
fn what_the_api_server_refuses_is_destructive() {
    let before = cluster("workload");
    for (path, value) in [
        ("azure.location", "eastus2"),
        ("spec.infraID", "demo-other"),
        ("spec.platform.type", "AWS"),
        ("spec.issuerURL", "https://oidc.example.com/other"),
        ("spec.services.0.servicePublishingStrategy.type", "Route"),
        ("spec.capabilities.disabled", "[Console]"),
    ] {
        let changes = changes(&before, &before.clone().set(CLUSTER, path, value));
        assert_eq!(changes.len(), 1, "{path}: {:?}", headlines(&changes));
        assert_eq!((&changes[0]["impact"], &changes[0]["kind"]), (&json!("destructive"), &json!("refused")), "{path}");
    }
    let local = before.set(CLUSTER, LOCAL_CONFIG, "'true'");
    only_change(&local, &local.clone().set(CLUSTER, "azure.location", "eastus2"), "safe: the location changes");
}

#[test]
fn another_tenant_strands_the_cluster() {
    let before = cluster("workload");
    only_change(
        &before,
        &before.clone().set(CLUSTER, "azure.tenantID", &client_id(1)),
        "destructive: the tenant changes",
    );
}

#[test]
fn what_is_in_use_and_leaves_the_output_of_iam_is_destructive() {
    let before = with_iam(cluster("workload"));
    for (key, value, headline) in [
        ("identityResourceGroup", "other", "destructive: `identityResourceGroup` of the iam config changes"),
        ("location", "eastus2", "destructive: `location` of the iam config is set"),
        ("names.ingress", "id-ingress", "destructive: `names.ingress` of the iam config is set"),
        ("dnsZoneResourceGroup", "other", "destructive: `dnsZoneResourceGroup` of the iam config changes"),
        ("roles.ingress", "Reader", "destructive: `roles.ingress` of the iam config is set"),
        ("existing.disk", "{grants: true}", "destructive: `existing.disk` of the iam config is set"),
        ("existing.disk", "{credentials: true}", "destructive: `existing.disk` of the iam config is set"),
        ("onDelete", "Delete", "safe: `onDelete` of the iam config is set"),
        ("tags", "{team: a}", "safe: `tags` of the iam config is set"),
        ("extraIdentities", "[{name: app}]", "safe: `extraIdentities` of the iam config is set"),
    ] {
        only_change(&before, &before.clone().set(IAM, &format!("spec.{key}"), value), headline);
    }
    only_change(&before, &cluster("workload"), "destructive: the iam config is removed");
    only_change(&cluster("workload"), &before, "safe: the iam config is set");
}

#[test]
fn what_no_component_uses_may_leave_the_output_of_iam() {
    let before = with_iam(cluster("workload")).set(CLUSTER, "spec.capabilities.disabled", "[ImageRegistry]");
    let after = before.clone().set(IAM, "spec.existing.imageRegistry", "{credentials: true}");
    only_change(&before, &after, "disruptive: `existing.imageRegistry` of the iam config is set");
}

#[test]
fn a_new_role_is_destructive_if_it_assigns_roles_or_lies_above_a_resource_group() {
    let before = with_iam(cluster("workload"));
    let with_role = |role: &str, scope: &str| {
        let grant = json!({"role": role, "scope": format!("/subscriptions/{{subscriptionID}}{scope}")});
        before.clone().set_json(IAM, "spec.extraIdentities", json!([{"name": "app", "grants": [grant]}]))
    };
    for (role, scope, impact) in [
        ("Owner", "/resourceGroups/app", "destructive"),
        ("18D7D88D-D35E-4FB5-A5C3-7773C20A72D9", "/resourceGroups/app", "destructive"),
        ("Key Vault Data Access Administrator", "/resourceGroups/app", "destructive"),
        ("Reader", "/", "destructive"),
        ("Contributor", "/resourceGroups/app", "safe"),
    ] {
        let headline = format!("{impact}: `extraIdentities` of the iam config is set");
        only_change(&before, &with_role(role, scope), &headline);
    }
    let (narrow, wide) = (with_role("Reader", "/resourceGroups/app"), with_role("Reader", ""));
    only_change(&narrow, &wide, "destructive: `extraIdentities` of the iam config changes");
    only_change(
        &wide,
        &wide.clone().set(IAM, "spec.onDelete", "Detach").set(IAM, "spec.onConflict", "Replace"),
        "safe: `onConflict` of the iam config is set",
    );
}

#[test]
fn an_identity_that_is_not_made_yet_has_no_client_id() {
    let before = with_iam(cluster("workload"));
    let change = changes(&before, &before.clone().set(IAM, "spec.names.ingress", "id-ingress")).remove(0);
    assert!(change["azureNeeds"][0]["description"].as_str().unwrap().ends_with("/id-ingress"), "{change}");
    assert_contains(&change["azureLeaves"][0].to_string(), &client_id(5));
}

#[test]
fn a_config_key_that_does_nothing_for_a_cluster_is_no_change() {
    let before = with_iam(Objects::control_plane("workload"));
    let after = (before.clone())
        .set(CONFIG, "spec.images.kmsProvider", "example.com/kms:2")
        .set(CONFIG, "spec.nativeSidecars", "true")
        .set(IAM, "spec.keyVaultResourceGroup", "other")
        .set(IAM, "spec.onDelete", "Detach");
    assert_eq!(changes(&before, &after), Vec::<Json>::new());
}

#[test]
fn a_signing_key_is_compared_by_its_public_id_and_never_shown() {
    let with_key = |key: &str| {
        let secret = "{apiVersion: v1, kind: Secret, metadata: {name: demo-signing-key, namespace: clusters}}";
        cluster("workload").with(secret).set_json("Secret/demo-signing-key", "stringData.key", key.into())
    };
    let [old, new] = ["previous", "current"].map(|name| read(format!("testdata/keys/{name}.pub")));
    let change = only_change(&with_key(&old), &with_key(&new), "disruptive: the signing key changes");
    assert_eq!(kinds(&change["azureNeeds"]), ["publishedKey"]);
    assert!(change["new"].as_str().unwrap().starts_with("key ID ") && change["new"] != change["old"]);
    assert_eq!(changes(&with_key(&old), &with_key(&format!("{old}\n"))), Vec::<Json>::new());

    for format in ["text", "markdown", "json"] {
        let shown = diff(&with_key("hunter2"), &with_key("hunter3"), &["--format", format]).stdout;
        assert!(shown.contains("the signing key changes") && !shown.contains("hunter"), "{shown}");
    }
    let encrypted = diff(&with_key("ENC[a]"), &with_key("ENC[b]"), &["--format", "json"]);
    assert_eq!(encrypted.findings(), ["error diff/not-compared"]);
}

#[test]
fn the_address_of_the_router_restarts_the_api_server() {
    let routed = |ip: &str| {
        let service = "{apiVersion: v1, kind: Service, metadata: {name: private-router, namespace: clusters-demo}}";
        let private = cluster("managed-kms").set(CLUSTER, &format!("{KMS}.keyVaultAccess"), "Private");
        private.with(service).set("Service/private-router", "spec.clusterIP", ip)
    };
    let change = only_change(&routed("10.0.0.1"), &routed("10.0.0.2"), "disruptive: the address of the router changes");
    assert_eq!(change["restarts"], json!(["kube-apiserver"]));
}
