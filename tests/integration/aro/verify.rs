use super::*;
use crate::support::azure::{SUBSCRIPTION, principal_id};

/// What az would print of the example's Azure side, with its vault in `vault_group`.
fn dumps(vault_group: &str) -> Vec<Json> {
    let estate = by_hand(&bare().set(IAM, "spec.keyVaultResourceGroup", vault_group));
    let mut resources = Vec::new();
    for (number, identity) in (1..).zip(estate.of_kind("UserAssignedIdentity")) {
        let name = identity["metadata"]["name"].as_str().unwrap();
        let id = format!("{}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{name}", group("identities"));
        resources.push(json!({"id": id, "clientId": client_id(number), "principalId": principal_id(number)}));
        for assignment in assignments_of(&estate, name) {
            let text = |path| estate.get(&assignment, path).as_str().unwrap();
            let (scope, guid) = (text("spec.owner.armId"), text("spec.azureName"));
            resources.push(json!({
                "id": format!("{scope}/providers/Microsoft.Authorization/roleAssignments/{guid}"),
                "principalId": principal_id(number),
                "roleDefinitionId": text("spec.roleDefinitionReference.armId"),
            }));
        }
    }
    let vault = format!("{}/providers/Microsoft.KeyVault/vaults/demo-etcd", group(vault_group));
    resources.push(json!({"id": vault, "properties": {"enableRbacAuthorization": true}}));
    resources
}

fn subnet(fields: Json) -> Json {
    json!({"id": network("virtualNetworks/shared/subnets/demo-workers"), "properties": fields})
}

fn verify(cluster: &Json, dump: &[Json], flags: &[&str]) -> Run {
    let files = folder(&[("cluster.json", &cluster.to_string()), ("dump.json", &json!(dump).to_string())]);
    Run::of(binary().current_dir(&files).args(["verify", "cluster.json"]).args(flags))
}

fn against(dump: &[Json]) -> Run {
    verify(&as_in_azure(), dump, &["--azure", "dump.json", "--format", "json"])
}

#[test]
fn the_json_of_a_cluster_is_enough_wherever_its_vault_is() {
    for vault_group in ["demo", "keys"] {
        assert_eq!(against(&[dumps(vault_group), vec![subnet(json!({}))]].concat()).findings(), [""; 0]);
    }
}

#[test]
fn a_route_table_is_verified_only_where_a_dump_shows_the_subnet() {
    assert_eq!(against(&dumps("demo")).findings(), ["info azure/not-verified"]);
    let routed = subnet(json!({"routeTable": {"id": network("routeTables/egress")}}));
    let run = against(&[dumps("demo"), vec![routed]].concat()).exits(1);
    let mut findings = run.findings();
    findings.sort();
    // That the service needs its own there is not confirmed.
    assert_eq!(findings, ["error azure/missing-grant", "error azure/missing-grant", "warning azure/missing-grant"]);
    assert_contains(run.results()[0]["tags"]["cure"].as_str().unwrap(), "routeTables/egress");
}

#[test]
fn an_identity_that_was_made_again_is_found() {
    let mut cluster = as_in_azure();
    let attached = cluster["identity"]["userAssignedIdentities"].as_object_mut().unwrap();
    *attached.values_mut().next().unwrap() = json!({"clientId": client_id(99)});
    let dump = [dumps("demo"), vec![subnet(json!({}))]].concat();
    let run = verify(&cluster, &dump, &["--azure", "dump.json", "--format", "json"]);
    assert_eq!(run.findings(), ["error azure/client-id"]);
    assert_contains(&run.stdout, "new cluster");
}

#[test]
fn the_script_collects_the_subnets_and_the_vault() {
    let script = verify(&as_in_azure(), &[], &["--collect"]).exits(0).stdout;
    let subscription = SUBSCRIPTION.trim_start_matches("/subscriptions/");
    assert_contains(&script, &format!("  vault demo-etcd {subscription}\n"));
    assert_contains(&script, &format!("  subnet {}\n", network("virtualNetworks/shared/subnets/demo-workers")));
}

#[test]
fn live_says_that_it_does_not_apply() {
    let files = folder(&[("cluster.yaml", &estate().to_documents()), ("live.yaml", &estate().to_documents())]);
    let run = Run::of(binary().current_dir(&files).args([
        "verify",
        "cluster.yaml",
        "--live",
        "live.yaml",
        "--format",
        "json",
    ]));
    assert_eq!(run.findings(), ["warning live/not-verified", "info live/guard"]);
    assert_contains(&run.stdout, "ARO HCP");
}

#[test]
fn what_the_service_makes_for_itself_is_no_excess() {
    let identity = |name| dumps("demo").into_iter().find(|it| it["id"].as_str().unwrap().ends_with(name)).unwrap();
    let with = |extra| against(&[dumps("demo"), vec![subnet(json!({})), extra]].concat()).findings();
    let trusting = |name, subject| {
        let id = format!("{}/federatedIdentityCredentials/one", identity(name)["id"].as_str().unwrap());
        with(
            json!({"id": id, "issuer": "https://oidc.example.com/demo", "subject": subject, "audiences": ["openshift"]}),
        )
    };
    let operand = "system:serviceaccount:openshift-image-registry:registry";
    assert_eq!(trusting("dp-image-registry", operand), [""; 0]);
    assert_eq!(trusting("dp-image-registry", "repo:example/tools:main"), ["warning azure/extra-credential"]);
    assert_eq!(trusting("cp-image-registry", operand), ["warning azure/extra-credential"]);

    let assigned = |scope: String| {
        let id = format!("{scope}/providers/Microsoft.Authorization/roleAssignments/{}", principal_id(99));
        with(json!({"id": id, "principalId": identity("cp-ingress")["principalId"], "roleDefinitionId": INGRESS_ROLE}))
    };
    let managed = as_in_azure()["properties"]["platform"]["managedResourceGroup"].as_str().unwrap().to_uppercase();
    assert_eq!(assigned(group(&managed)), [""; 0]);
    assert_eq!(assigned(network("routeTables/egress")), ["info azure/extra-role"]);
    assert_eq!(assigned(group("payroll")), ["warning azure/extra-role"]);
}

#[test]
fn all_that_exists_is_adopted() {
    let files =
        folder(&[("cluster.json", &as_in_azure().to_string()), ("dump.json", &json!(dumps("keys")).to_string())]);
    let words = ["iam", "cluster.json", "--azure", "dump.json", "--format", "terraform"];
    let run = Run::of(binary().current_dir(&files).args(words)).exits(0);
    assert_eq!(run.stderr, "");
    assert_eq!([run.stdout.matches("\nresource \"").count(), run.stdout.matches("\nimport {").count()], [41, 41]);
}
