use serde_json::json;

use crate::support::*;

const CAPZ: &str = "CAPZIdentityConfig/tenants";
const SHOP: &str = "AzureClusterIdentity/shop";

fn input() -> Objects {
    Objects::from_files(&["functions/capz/example/config.yaml", "functions/capz/example/clusters.yaml"])
}

#[test]
fn an_identity_that_selects_nothing_allows_no_namespace() {
    let wired = input().output();
    assert_eq!(wired.get(SHOP, "spec.allowedNamespaces"), &json!({"list": ["shop-prod", "shop-test"]}));
    let emptied = wired.set(CAPZ, "spec.identities.shop.clusterSelector", "{name: none}").output();
    assert_eq!(emptied.get(SHOP, "spec.allowedNamespaces"), &json!({"list": []}));
    assert_eq!(emptied.get("AzureCluster/web", ""), input().get("AzureCluster/web", ""));
}

#[test]
fn templates_and_managed_control_planes_get_the_reference_too() {
    let kinds = [("AzureManagedControlPlane", "spec"), ("AzureClusterTemplate", "spec.template.spec")];
    for (kind, spec) in kinds.into_iter().chain([("AzureManagedControlPlaneTemplate", "spec.template.spec")]) {
        let output = input().set("AzureCluster/gpu", "kind", kind).output();
        assert_eq!(output.get(&format!("{kind}/gpu"), &format!("{spec}.identityRef.name")), "research");
    }
}

#[test]
fn a_cluster_has_one_identity() {
    input().set("AzureCluster/gpu", "metadata.labels.tenant", "shop").refused("config/overlap", "research/gpu");
    input().set("AzureCluster/gpu", "spec.identityRef.name", "mine").refused("package/conflict", "identityRef");
}

#[test]
fn each_type_needs_its_own_fields() {
    let types = [
        ("ServicePrincipal", "clientSecret", "{name: secret, namespace: capz-system}"),
        ("ServicePrincipalCertificate", "certPath", "/certs/shop"),
        ("UserAssignedIdentityCredential", "userAssignedIdentityCredentialsPath", "/certs/shop"),
    ];
    for (kind, field, value) in types {
        let input = input().set(CAPZ, "spec.identities.shop.type", kind);
        input.refused("config/missing", "cannot sign in without");
        let output = input.set(CAPZ, &format!("spec.identities.shop.{field}"), value).output();
        assert_eq!(output.get(SHOP, "spec")[field], yaml(value));
        output.check().exits(0);
    }
    input().set(CAPZ, "spec.identities.shop.resourceID", "/x").refused("config/invalid", "only on a UserAssignedMSI");
}

/// `objects` with the first identity moved to a config of its own, before or after the other.
fn split(mut objects: Objects, place: usize) -> Objects {
    let mut second = objects.0[0].clone();
    second["metadata"]["name"] = "second".into();
    second["spec"]["identities"] = json!([objects.0[0]["spec"]["identities"].as_array_mut().unwrap().remove(0)]);
    objects.0.insert(place, second);
    objects
}

#[test]
fn a_tenant_moves_between_configs() {
    let relabelled = |objects: Objects| objects.set("AzureCluster/web", "metadata.labels.tenant", "none");
    for place in [0, 1] {
        assert_eq!(split(input().output(), place).output().sorted(), split(input(), place).output().sorted());
        let moved = |objects| {
            relabelled(objects).set(CAPZ, "spec.identities.research.clusterSelector", "{namespace: shop-prod}")
        };
        assert_eq!(
            moved(split(input(), place).output()).output().sorted(),
            moved(split(input(), place)).output().sorted()
        );
    }
}

#[test]
fn a_renamed_config_takes_over() {
    let renamed = |objects: Objects| objects.set(CAPZ, "metadata.name", "renamed").output().sorted();
    assert_eq!(renamed(input().output()), renamed(input()));
}
