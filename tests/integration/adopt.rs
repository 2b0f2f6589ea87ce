//! `iam --azure`: the output has the names and GUIDs that exist, and nothing is created twice.

use serde_json::{Value as Json, json};

use crate::support::azure::*;
use crate::support::*;

const INGRESS_ID: &str = "azure.azureAuthenticationConfig.workloadIdentities.ingress.clientID";
const INGRESS_ROLE: &str = "0336e1d3-7a87-462b-b6db-342b63f7802c";
const FORMATS: [&str; 5] = ["aso", "terraform", "bicep", "az", "json"];

fn bare() -> Objects {
    Objects::from_files(&["testdata/parts/workload-kms.yaml"])
}

/// No name is the derived one, and ingress is in a group and a region of its own.
fn legacy() -> Azure {
    let text =
        json!(Azure::healthy().0).to_string().replace("-demo-x7k2p", "").replace("Identities/demo-", "Identities/id-");
    let moved = "resourcegroups/edge/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-ingress";
    let azure = Azure(serde_json::from_str(&text.replace(&moved.replace("edge", "identities"), moved)).unwrap());
    azure.set("/id-ingress", "location", json!("northeurope")).set(
        "/id-ingress",
        "tags",
        json!({"team": "edge", "env": "old"}),
    )
}

fn iam(manifests: &Objects, azure: &Azure, format: &str) -> Run {
    azure.run(&manifests.to_documents(), &["iam", "--format", format])
}

fn ingress(manifests: &Objects, azure: &Azure) -> Json {
    let plan: Json = serde_json::from_str(&iam(manifests, azure, "json").exits(0).stdout).unwrap();
    plan["identities"].as_array().unwrap().iter().find(|it| it["usedBy"][0]["component"] == "ingress").unwrap().clone()
}

fn pinned(manifests: &Objects) -> String {
    format!("{}---\n{}", manifests.to_documents(), iam(manifests, &legacy(), "config").exits(0).stdout)
}

#[test]
fn terraform_imports_all_that_exists_and_creates_nothing() {
    for manifests in [bare(), bare().with(IAM_CONFIG)] {
        let run = iam(&manifests, &legacy(), "terraform").exits(0);
        assert_eq!(run.stderr, "");
        let imported = run.stdout.lines().filter_map(|line| line.strip_prefix("  id = "));
        let mut imported: Vec<_> = imported.map(|id| id.trim_matches('"').to_lowercase()).collect();
        let existing = legacy().0.into_iter().filter(|it| it["properties"].is_null());
        let mut existing: Vec<_> = existing.map(|it| it["id"].as_str().unwrap().to_lowercase()).collect();
        imported.sort();
        existing.sort();
        assert_eq!(imported, existing);
        assert_eq!(run.stdout.matches("\nresource \"").count(), existing.len());
        assert!(!run.stdout.contains("/resourcegroups/"), "the provider insists on its own spelling");
    }
}

#[test]
fn the_pinned_config_gives_what_the_dumps_give() {
    let with_role = bare().with(IAM_CONFIG).set("AzureIAMConfig/iam", "spec.roles.network", "Network Contributor");
    for manifests in [bare(), with_role] {
        let pinned = pinned(&manifests);
        for format in FORMATS {
            let later = run(&["iam", "-", "--format", format], pinned.as_str()).exits(0);
            assert_eq!((later.stdout, later.stderr), (iam(&manifests, &legacy(), format).stdout, String::new()));
        }
    }
    let again = legacy().run(&pinned(&bare()), &["iam", "--format", "config"]).exits(0);
    assert!(pinned(&bare()).ends_with(&again.stdout));
    assert_eq!(legacy().run(&pinned(&bare()), &["verify", "--format", "json"]).findings(), [""; 0]);
}

#[test]
fn the_pins_in_the_input_count_beside_a_config_that_is_given() {
    let root = folder(&[("iam.yaml", IAM_CONFIG), ("cluster.yaml", &pinned(&bare()))]);
    let run = Run::of(binary().current_dir(&root).args(["render", "cluster.yaml", "--config", "iam.yaml"])).exits(0);
    assert_contains(&run.stdout, "azureName: id-ingress\n");
    assert!(!run.stdout.contains("demo-ingress-demo-x7k2p"));
}

#[test]
fn pins_in_an_environment_add_to_a_config_that_is_shared() {
    let shared = format!("{IAM_CONFIG}  tags: {{shared: tag}}\n");
    let root = folder(&[
        ("iam.yaml", &shared),
        ("demo/kustomization.yaml", "resources: [cluster.yaml]\n"),
        ("demo/cluster.yaml", &pinned(&bare())),
    ]);
    let run = Run::of(binary().current_dir(&root).args(["iam", ".", "--format", "json"])).exits(0);
    assert_contains(&run.stdout, r#""name": "id-ingress""#);
    assert_contains(&run.stdout, r#""shared": "tag""#);
}

#[test]
fn the_identity_in_use_is_adopted_whatever_the_config_calls_it() {
    let manifests = bare().with(IAM_CONFIG).set("AzureIAMConfig/iam", "spec.names.ingress", "id-other");
    assert_eq!(ingress(&manifests, &legacy())["name"], "id-ingress");
    assert_contains(&iam(&manifests, &legacy(), "json").stderr, "warning[iam/not-adopted]");
}

#[test]
fn a_tag_that_azure_refuses_is_an_error() {
    for tags in ["{a/b: c}".into(), format!("{{a: {}}}", "b".repeat(257))] {
        let manifests = bare().with(IAM_CONFIG).set("AzureIAMConfig/iam", "spec.tags", &tags);
        assert_contains(&run(&["iam", "-"], manifests.to_documents()).exits(1).stderr, "Azure refuses this");
    }
}

#[test]
fn a_pin_for_another_client_id_is_an_error() {
    let replaced = pinned(&bare()).replacen(&client_id(5), &client_id(55), 1);
    assert_contains(&run(&["iam", "-"], replaced).exits(1).stderr, "no longer uses `id-ingress`");
}

#[test]
fn pinning_is_safe_and_dropping_the_pins_is_destructive() {
    let general = bare().with(IAM_CONFIG);
    for (before, after, status) in
        [(bare().to_documents(), pinned(&bare()), 0), (pinned(&general), general.to_documents(), 1)]
    {
        let root = folder(&[("before.yaml", &before), ("after.yaml", &after)]);
        let words = ["diff", "after.yaml", "--previous", "before.yaml", "--fail-on", "destructive"];
        Run::of(binary().current_dir(&root).args(words)).exits(status);
    }
}

#[test]
fn an_identity_keeps_its_place_and_its_tags_and_gains_those_of_the_config() {
    let manifests = bare().with(IAM_CONFIG).set("AzureIAMConfig/iam", "spec.tags", "{env: prod, cluster: '{name}'}");
    let identity = ingress(&manifests, &legacy());
    assert_eq!((&identity["resourceGroup"], &identity["location"]), (&json!("edge"), &json!("northeurope")));
    assert_eq!(identity["tags"], json!({"cluster": "demo", "env": "prod", "team": "edge"}));
    for format in FORMATS {
        assert_contains(&iam(&manifests, &legacy(), format).stdout, "team");
    }
}

#[test]
fn what_is_absent_is_created_and_listed() {
    let azure = legacy().revoke(5, "demo").without("/registry");
    let run = iam(&bare(), &azure, "terraform").exits(0);
    assert_eq!(run.stdout.matches("\nresource \"").count(), run.stdout.matches("\nimport {").count() + 2);
    let listed = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_contains(&listed, "ingress: Azure Red Hat OpenShift Cluster Ingress Operator on /subscriptions/");
    assert_contains(&listed, "imageRegistry: a federated credential for system:serviceaccount:");
}

#[test]
fn a_narrower_assignment_that_will_do_is_not_widened() {
    let vnet = group("demo-network/providers/Microsoft.Network/virtualNetworks/main");
    let identity = ingress(&bare(), &legacy().revoke(5, "demo-network").grant(5, INGRESS_ROLE, &vnet));
    let scopes: Vec<_> =
        identity["grants"].as_array().unwrap().iter().map(|it| it["scope"].as_str().unwrap()).collect();
    assert_eq!(scopes, [group("demo"), vnet, group("dns")]);
}

#[test]
fn nothing_is_printed_if_it_might_double_overwrite_or_widen_something() {
    let taken = legacy().set("/ingress-operator", "issuer", json!("https://other.example.com"));
    let taken = Azure(
        serde_json::from_str(&json!(taken.0).to_string().replace("/ingress-operator", "/demo-ingress-fed-id")).unwrap(),
    );
    let mut conditional = legacy();
    conditional.0.iter_mut().filter(|it| it["scope"] == group("dns")).for_each(|it| it["condition"] = json!("true"));
    for (manifests, azure, cause) in [
        (
            bare().set(CLUSTER, INGRESS_ID, &client_id(55)),
            legacy(),
            "no identity in the dumps has the client ID of ingress",
        ),
        (bare(), legacy().without("/federatedIdentityCredentials/"), "do not list the federated credentials"),
        (bare(), legacy().without("/roleAssignments/"), "do not list the role assignments"),
        (
            bare().set(CLUSTER, INGRESS_ID, &client_id(6)),
            Azure::healthy(),
            "`demo-ingress-demo-x7k2p` seems to be meant",
        ),
        (bare(), taken, "would be overwritten"),
        (bare(), conditional, "has a condition"),
        (bare(), legacy().grant(5, INGRESS_ROLE, &group("dns-2")), "`dnsZoneResourceGroup` is not set"),
    ] {
        let run = iam(&manifests, &azure, "terraform").exits(1);
        assert_eq!(run.stdout, "");
        assert_contains(&run.stderr, cause);
    }
}

#[test]
fn names_are_said_to_be_assumed_until_something_ties_them_to_the_client_ids() {
    let manifests = bare().with(IAM_CONFIG);
    assert_contains(&run(&["iam", "-"], manifests.to_documents()).exits(0).stderr, "warning[iam/assumed-names]");
    assert_contains(&run(&["explain", "-"], manifests.to_documents()).stdout, "demo-ingress-demo-x7k2p (assumed)");
    let explained = run(&["explain", "-"], pinned(&manifests)).stdout;
    assert!(explained.contains("id-ingress") && !explained.contains("assumed"), "{explained}");
    run(&["iam", "-", "--format", "config"], manifests.to_documents()).gives_up("--azure");
}
