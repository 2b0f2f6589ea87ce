//! `iam` for estates with their own names, roles and subscriptions, and for clusters that share.

use serde_json::Value as Json;

use crate::support::*;

const IAM: &str = "AzureIAMConfig/azure";
const OTHER: &str = "HostedCluster/other";
const OWN: &str = "/subscriptions/5b5e0000-0000-4000-8000-000000000002";
const HUB: &str = "/subscriptions/5b5e0000-0000-4000-8000-000000000003";
const INGRESS_IDENTITY: &str = "demo-ingress-demo-x7k2p";
const POLICY: &str = "metadata.annotations.serviceoperator.azure.com/reconcile-policy";

fn input() -> Objects {
    Objects::from_files(&["functions/iam/example/first-pass/config.yaml", "testdata/parts/workload.yaml"])
}

/// With a second cluster, which has the DNS zone in common with the first.
fn two_clusters() -> Objects {
    input().with(&read("testdata/parts/workload.yaml").replace("demo", "other").replace("c11e", "07e4"))
}

fn grants<'o>(output: &'o Objects, identity: &str) -> Vec<&'o Json> {
    let all = output.of_kind("RoleAssignment").into_iter();
    all.filter(|it| it["spec"]["principalIdFromConfig"]["name"] == identity).collect()
}

fn credentials<'o>(output: &'o Objects, identity: &str) -> Vec<&'o Json> {
    let all = output.of_kind("FederatedIdentityCredential").into_iter();
    all.filter(|it| it["spec"]["owner"]["name"] == identity).collect()
}

fn each<'o>(objects: &[&'o Json], pointer: &str) -> Vec<&'o str> {
    objects.iter().map(|object| object.pointer(pointer).and_then(Json::as_str).unwrap_or_default()).collect()
}

fn guids(input: &Objects, identity: &str) -> Vec<String> {
    each(&grants(&input.output(), identity), "/spec/azureName").into_iter().map(String::from).collect()
}

/// Where ingress has a role beyond the cluster's own group and its network's, and what was reported.
fn dns_scopes(input: &Objects) -> (Vec<String>, Vec<String>) {
    let run = input.evaluate();
    let output = run.items();
    let scopes = each(&grants(&output, INGRESS_IDENTITY), "/spec/owner/armId");
    (scopes[2..].iter().map(|scope| scope.to_string()).collect(), run.findings())
}

fn group(subscription: &str, name: &str) -> String {
    format!("{subscription}/resourceGroups/{name}")
}

fn with_zone(input: Objects, key: &str, group: &str) -> Objects {
    let kind = if key == "publicZoneID" { "dnszones" } else { "privateDnsZones" };
    input.set(CLUSTER, &format!("spec.dns.{key}"), &format!("{group}/providers/Microsoft.Network/{kind}/example.com"))
}

#[test]
fn the_zones_of_the_cluster_say_where_ingress_gets_its_role() {
    let (public, private) = (group(OWN, "public"), group(OWN, "private"));
    let unset = || input().unset(IAM, "spec.dnsZoneResourceGroup");
    let both = with_zone(with_zone(unset(), "publicZoneID", &public), "privateZoneID", &private);
    assert_eq!(dns_scopes(&both), (vec![public.clone(), private.clone()], vec![]));
    assert_eq!(dns_scopes(&with_zone(unset(), "privateZoneID", &group(OWN, "DEMO"))), (vec![], vec![]));
    // The config is then about a public zone that the cluster does not name.
    assert_eq!(dns_scopes(&with_zone(input(), "privateZoneID", &private)), (vec![private, group(OWN, "dns")], vec![]));
    let contradicted = dns_scopes(&with_zone(input(), "publicZoneID", &public));
    assert_eq!(contradicted, (vec![public], vec!["warning iam/dns-zone-group".into()]));
}

#[test]
fn the_config_stands_in_for_a_zone_id_that_tells_no_group() {
    for id in ["${ZONE}", "Z0123456789"] {
        let input = input().set(CLUSTER, "spec.dns.publicZoneID", id);
        assert_eq!(dns_scopes(&input), (vec![group(OWN, "dns")], vec!["warning iam/dns-zone-group".into()]));
        input.unset(IAM, "spec.dnsZoneResourceGroup").refused("cluster/invalid-field", "publicZoneID");
    }
}

#[test]
fn another_spelling_of_the_same_place_changes_no_guid() {
    let shouted = OWN.replace("5b5e", "5B5E");
    let vnet = input().get(CLUSTER, "azure.vnetID").as_str().unwrap().replace(OWN, &shouted);
    let respelt = with_zone(input(), "publicZoneID", &group(&shouted, "DNS"))
        .set(CLUSTER, "azure.vnetID", &vnet)
        .set(IAM, "spec.names.ingress", "'{name}-ingress-{infraID}'")
        .set(IAM, "spec.roles.ingress", "Azure Red Hat OpenShift Cluster Ingress Operator");
    assert_eq!(guids(&respelt, INGRESS_IDENTITY), guids(&input(), INGRESS_IDENTITY));
}

#[test]
fn a_resource_in_another_subscription_is_granted_there_with_a_credential_for_it() {
    for key in ["vnetID", "securityGroupID"] {
        let path = format!("azure.{key}");
        let input = input().set(CLUSTER, &path, &input().get(CLUSTER, &path).as_str().unwrap().replace(OWN, HUB));
        assert_eq!(input.evaluate().findings(), ["warning iam/grant-by-hand"]);
        let run = input.set(IAM, "spec.credentialFrom", "{5B5E0000-0000-4000-8000-000000000003: hub}").evaluate();
        assert_eq!(run.findings(), [""; 0]);
        let output = run.items();
        let mut grants = grants(&output, "demo-file-demo-x7k2p");
        grants.retain(|it| it["metadata"]["annotations"]["serviceoperator.azure.com/credential-from"] == "hub");
        assert_eq!(each(&grants, "/spec/owner/armId"), [group(HUB, "demo-network")]);
        assert!(each(&grants, "/spec/roleDefinitionReference/armId")[0].starts_with(HUB));
    }
    input().set(IAM, "spec.credentialFrom.hub", "hub").refused("config/invalid", "not a subscription ID");
}

#[test]
fn an_identity_syncs_before_its_credentials_and_those_one_by_one() {
    let (output, wave) = (input().output(), "/metadata/annotations/argocd.argoproj.io~1sync-wave");
    assert_eq!(each(&credentials(&output, "demo-disk-demo-x7k2p"), wave), ["-1", "-2", "-3"]);
    assert_eq!(each(&output.of_kind("UserAssignedIdentity"), wave), ["-21"; 7]);
}

#[test]
fn groups_and_names_are_templates() {
    let output = input()
        .set(IAM, "spec.identityResourceGroup", "'{resourceGroup}-{namespace}'")
        .set(IAM, "spec.location", "swedencentral")
        .set(IAM, "spec.names.ingress", "ID_{name}_{infraID}")
        .output();
    let spec = output.get("UserAssignedIdentity/id-demo-demo-x7k2p", "spec");
    assert_eq!(spec["azureName"], "ID_demo_demo-x7k2p");
    assert_eq!(spec["owner"]["armId"], group(OWN, "demo-clusters"));
    assert_eq!(spec["location"], "swedencentral");
    assert_eq!(credentials(&output, "id-demo-demo-x7k2p").len(), 1);
}

#[test]
fn a_bad_setting_is_refused_at_its_key() {
    let long = format!("{}{{infraID}}", "a".repeat(85));
    for (key, value, rule, message) in [
        ("names.ingress", "id-{cluster}", "config/invalid", r#"`ingress` cannot be "id-{cluster}""#),
        ("names.ingres", "abc", "config/unknown-key", "did you mean `ingress`"),
        ("names.ingress", "id-${TEAM}", "config/invalid", "keeps for good"),
        ("roles.network", "ARO Network Operator", "config/invalid", "a role's GUID"),
        ("dnsZoneResourceGroup", "${ZONES}", "config/invalid", "hashed"),
        ("identityResourceGroup", &long, "config/invalid", "for the cluster clusters/demo"),
        ("extraIdentities", "[{name: app, serviceAccounts: [app]}]", "config/invalid", "namespace/name"),
        ("extraIdentities", "[{name: app, grants: [{role: Reader, scope: demo}]}]", "config/invalid", "resource ID"),
    ] {
        input().set(IAM, &format!("spec.{key}"), value).refused(rule, message);
    }
    let unfilled = input().set(IAM, "spec.identityResourceGroup", "${GROUP}");
    assert_eq!(unfilled.evaluate().findings(), [""; 0]);
    unfilled.set(IAM, "spec.names.disk", "disk").refused("config/invalid", "hashed");
}

#[test]
fn replacing_an_identity_or_its_role_changes_nothing_that_is_frozen() {
    let steps = [("names.ingress", "first"), ("names.ingress", "second"), ("roles.ingress", "network contributor")];
    let mut before = input().output();
    for (key, value) in steps {
        let after = before.clone().set(IAM, &format!("spec.{key}"), value).output();
        for kind in ["FederatedIdentityCredential", "RoleAssignment"] {
            assert_eq!(before.of_kind(kind).len(), after.of_kind(kind).len());
            for (old, new) in
                before.of_kind(kind).iter().flat_map(|old| after.of_kind(kind).into_iter().map(move |new| (old, new)))
            {
                let has_same_guid = kind == "RoleAssignment" && old["spec"]["azureName"] == new["spec"]["azureName"];
                if has_same_guid || old["metadata"]["name"] == new["metadata"]["name"] {
                    assert_eq!(old["spec"], new["spec"], "{key}: {value}");
                }
            }
        }
        before = after;
    }
    let roles = each(&grants(&before, "second"), "/spec/roleDefinitionReference/armId");
    assert!(roles.len() == 3 && roles.iter().all(|id| id.ends_with("4d97b98b-1d4f-4787-a291-c67834d212e7")));
}

/// Users' assignments carry these GUIDs: UUIDv5 in the URL namespace, of identity, role and scope in lower case.
#[test]
fn the_guids_of_a_named_identity_never_change() {
    assert_eq!(guids(&input().set(IAM, "spec.names.disk", "Disk"), "disk"), ["0b9323e8-e4cb-5f7b-b664-aa8a4f27ad05"]);
}

#[test]
fn what_exists_is_left_to_its_maker() {
    let output = input()
        .unset(IAM, "spec.dnsZoneResourceGroup")
        .set(IAM, "spec.onDelete", "Delete")
        .set(IAM, "spec.existing", "{ingress: {identity: true, grants: true}, disk: {credentials: true}}")
        .output();
    assert_eq!(output.get(&format!("UserAssignedIdentity/{INGRESS_IDENTITY}"), POLICY), "skip");
    assert_eq!(output.get("UserAssignedIdentity/demo-disk-demo-x7k2p", POLICY), "manage");
    let counts = |name| (credentials(&output, name).len(), grants(&output, name).len());
    assert_eq!([INGRESS_IDENTITY, "demo-disk-demo-x7k2p"].map(counts), [(1, 0), (0, 1)]);
}

#[test]
fn an_extra_identity_trusts_the_cluster_unless_it_names_an_issuer() {
    let extra = "[
        {name: '{name}-backup', serviceAccounts: [velero/server, velero/node.agent, velero/server],
         grants: [{role: Reader, scope: '/subscriptions/{subscriptionID}/resourceGroups/{resourceGroup}/'}]},
        {name: dns, serviceAccounts: [dns/external-dns], issuer: 'https://hub.example.com/', audience: openshift}]";
    let output = two_clusters().set(IAM, "spec.extraIdentities", extra).output();
    let backup = credentials(&output, "demo-backup");
    assert_eq!(each(&backup, "/spec/azureName"), ["demo-velero-server", "demo-velero-node-agent"]);
    assert_eq!(backup[1]["spec"]["subject"], "system:serviceaccount:velero:node.agent");
    assert_eq!(backup[1]["spec"]["issuer"], "https://oidc.example.com/demo");
    assert_eq!(backup[1]["spec"]["audiences"][0], "api://AzureADTokenExchange");
    assert_eq!(each(&grants(&output, "other-backup"), "/spec/owner/armId"), [group(OWN, "other")]);
    assert_eq!(each(&credentials(&output, "dns"), "/spec/issuer"), ["https://hub.example.com/"]);
}

#[test]
fn exported_client_ids_are_found_under_a_name_of_the_users() {
    let paths = ["config", "cluster", "exported"].map(|name| format!("functions/iam/example/second-pass/{name}.yaml"));
    let output = Objects::from_files(&paths.each_ref().map(String::as_str))
        .set(IAM, "spec.names.ingress", "My_Ingress")
        .set(&format!("ConfigMap/{INGRESS_IDENTITY}"), "metadata.name", "my-ingress")
        .output();
    assert_eq!(output.get(CLUSTER, "spec"), input().get(CLUSTER, "spec"));
}

#[test]
fn a_shared_identity_is_generated_once_and_outlives_its_first_cluster() {
    let input = two_clusters().set(IAM, "spec.names.ingress", "shared");
    let output = input.output();
    assert_eq!((credentials(&output, "shared").len(), grants(&output, "shared").len()), (2, 5));
    let leave = |objects: Objects| objects.set(CLUSTER, "azure.azureAuthenticationConfig", &managed_authentication());
    assert_eq!(leave(output).output().sorted(), leave(input).output().sorted());
}

fn managed_authentication() -> String {
    Objects::from_files(&["testdata/parts/managed.yaml"]).get(CLUSTER, "azure.azureAuthenticationConfig").to_string()
}

#[test]
fn only_an_existing_identity_is_shared_across_namespaces() {
    let apart = two_clusters().set(IAM, "spec.names.ingress", "shared").set(OTHER, "metadata.namespace", "team");
    apart.refused("iam/collision", "would each manage the identity `shared`");
    let output = apart.set(IAM, "spec.existing.ingress.identity", "true").output();
    let mut shared = output.of_kind("UserAssignedIdentity");
    shared.retain(|it| it["metadata"]["name"] == "shared");
    assert_eq!(each(&shared, "/metadata/namespace"), ["clusters", "team"]);
    assert_eq!(grants(&output, "shared").len(), 5);
}

#[test]
fn clusters_that_collide_are_refused() {
    let shared = || two_clusters().set(IAM, "spec.names.ingress", "shared");
    let twin = || input().with(&read("testdata/parts/workload.yaml").replace("namespace: clusters", "namespace: team"));
    let accounts: Vec<_> = (0..11).map(|n| format!("apps/a{n}")).collect();
    let crowded = format!("[{{name: apps, serviceAccounts: {accounts:?}}}]");
    for (input, message) in [
        (two_clusters().set(OTHER, "spec.infraID", "demo-x7k2p"), "would both call their assignment"),
        (twin(), "would both have the identity"),
        (shared().set(OTHER, "spec.issuerURL", "https://oidc.example.com/demo"), "from one issuer"),
        (shared().set(OTHER, "azure.location", "eastus2"), "in westeurope and in eastus2"),
        (shared().set(IAM, "spec.identityResourceGroup", "'{name}'"), "would both have the object"),
        (two_clusters().set(IAM, "spec.extraIdentities", &crowded), "more than the 20 federated credentials"),
        (input().set(IAM, "spec.extraIdentities", "[{name: app, serviceAccounts: [a-b/c, a/b-c]}]"), "overwrite"),
    ] {
        input.refused("iam/collision", message);
    }
}
