//! More access than the clusters need: `verify --azure` warns of it, and `explain --azure` lists it.

use serde_json::{Value as Json, json};

use crate::support::azure::*;
use crate::support::*;

const OWNER: &str = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635";
const DISK_ROLE: &str = "5b7237c5-45e1-49d6-bc18-a1f62f400748";
const BLOB_CONTRIBUTOR: &str = "ba92f5b4-2d11-453d-a403-e96b0029c9fe";
const CUSTOM: &str = "c0570000-0000-4000-8000-000000000001";
const GITHUB: &str = "https://token.actions.githubusercontent.com";
const EXTRA_ROLE: &str = "warning azure/extra-role";
const CLEAN: [&str; 0] = [];

fn cluster() -> Objects {
    Objects::from_files(&["testdata/parts/workload-kms.yaml"]).with(IAM_CONFIG)
}

fn accepting(access: Json) -> Objects {
    let config = json!({
        "apiVersion": "hcp-identity.io/v1", "kind": "AzureIdentityCheck", "metadata": {"name": "check"},
        "spec": {"acceptedAccess": access},
    });
    cluster().with(&config.to_string())
}

fn verify(manifests: &Objects, azure: &Azure) -> Run {
    azure.run(&manifests.to_documents(), &["verify", "--format", "json"])
}

fn cure(run: &Run) -> String {
    run.results()[0]["tags"]["cure"].as_str().unwrap().into()
}

fn trusting(azure: Azure, identity: &str, issuer: &str, subject: &str) -> Azure {
    let id = format!("{}/federatedIdentityCredentials/other", identity_id(identity));
    azure.with(json!({"id": id, "issuer": issuer, "subject": subject, "audiences": ["api://AzureADTokenExchange"]}))
}

/// The healthy cluster, and a copy of its identities under the name `gone`, in `group`.
fn with_gone_cluster(group: &str) -> Azure {
    let copy = json!(Azure::healthy().without("vaults/demo-etcd").0).to_string();
    let copy = copy.replace("demo", "gone").replace("resourcegroups/identities", &format!("resourcegroups/{group}"));
    let copy =
        ["c11e", "0b1e", "a551"].iter().fold(copy, |text, id| text.replace(&format!("{id}0000"), &format!("{id}1111")));
    Azure([Azure::healthy().0, serde_json::from_str(&copy).unwrap()].concat())
}

#[test]
fn a_role_or_a_scope_beyond_the_intent_comes_with_the_command_that_removes_it() {
    let group_of_tenant = "/providers/Microsoft.Management/managementGroups/all";
    for (role, scope) in [
        (OWNER, SUBSCRIPTION),
        (OWNER, &group("demo")),
        (CONTRIBUTOR, &group("demo")),
        (CUSTOM, &group("demo")),
        (DISK_ROLE, &group("other")),
        (DISK_ROLE, group_of_tenant),
    ] {
        let run = verify(&cluster(), &Azure::healthy().grant(7, role, scope)).exits(0);
        assert_eq!(run.findings(), [EXTRA_ROLE], "{role} on {scope}");
        assert!(
            cure(&run).starts_with(&format!("az role assignment delete --ids {scope}/providers/")),
            "{}",
            run.stdout
        );
    }
    let inside = group("DEMO/providers/Microsoft.Compute/disks/one");
    assert_eq!(verify(&cluster(), &Azure::healthy().grant(7, DISK_ROLE, &inside)).findings(), CLEAN);
}

#[test]
fn owner_is_more_than_contributor_whatever_their_definitions_say() {
    let defined = |role| json!({"id": role_id(role), "permissions": [{"actions": ["*"]}]});
    for role in [OWNER, CUSTOM] {
        let azure = Azure::healthy().grant(2, role, &group("demo")).with(defined(role)).with(defined(CONTRIBUTOR));
        assert_eq!(verify(&cluster(), &azure).findings(), [EXTRA_ROLE]);
    }
}

#[test]
fn a_wider_role_that_is_in_use_is_replaced_before_it_is_deleted() {
    let run = verify(&cluster(), &Azure::healthy().revoke(7, "demo").grant(7, OWNER, SUBSCRIPTION));
    assert_eq!(run.findings(), [EXTRA_ROLE]);
    let cure = cure(&run);
    let (first, second) = cure.split_once(" && ").unwrap();
    assert_contains(first, &format!("--role {DISK_ROLE} --scope {}", group("demo")));
    assert_contains(second, "az role assignment delete");
}

#[test]
fn what_a_missing_config_may_explain_is_a_note_without_a_command() {
    let bare = cluster().without("AzureIAMConfig/iam");
    let custom = Azure::healthy().revoke(5, "dns").revoke(7, "demo").grant(7, CUSTOM, &group("demo"));
    for (azure, key) in [(Azure::healthy(), "`dnsZoneResourceGroup`"), (custom, "`roles`")] {
        let results = verify(&bare, &azure).results();
        let extra: Vec<_> = results.iter().filter(|it| it["tags"]["rule"] == "azure/extra-role").collect();
        assert_eq!((extra.len(), &extra[0]["severity"], &extra[0]["tags"]["cure"]), (1, &json!("info"), &Json::Null));
        assert_contains(extra[0]["message"].as_str().unwrap(), key);
    }
}

#[test]
fn a_federated_credential_is_extra_unless_a_workload_in_git_uses_it() {
    for (issuer, subject) in [
        (GITHUB, "repo:example/tools:ref:refs/heads/main"),
        (ISSUER, "system:serviceaccount:apps:web"),
        ("https://oidc.example.com/earlier", "system:serviceaccount:kube-system:kms-provider"),
    ] {
        let run = verify(&cluster(), &trusting(Azure::healthy(), "kms", issuer, subject));
        assert_eq!(run.findings(), ["warning azure/extra-credential"]);
        assert_contains(&cure(&run), "federated-credential delete --name other --identity-name demo-kms-demo-x7k2p");
    }
    let annotations = json!({"azure.workload.identity/client-id": client_id(9)});
    let metadata = json!({"name": "web", "namespace": "apps", "annotations": annotations});
    let account = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata});
    let azure = trusting(Azure::healthy(), "kms", ISSUER, "system:serviceaccount:apps:web");
    assert_eq!(verify(&cluster().with(&account.to_string()), &azure).findings(), ["info azure/not-verified"]);
}

#[test]
fn what_another_cluster_needs_of_a_shared_identity_is_not_extra() {
    let other = read("testdata/parts/workload-kms.yaml").replace("name: demo\n", "name: second\n");
    let other = other.replace("resourceGroup: demo", "resourceGroup: second").replace("x7k2p", "b8m3q");
    let azure = Azure::healthy().grant(7, DISK_ROLE, &group("second"));
    let both = format!("{}---\n{other}", cluster().to_documents());
    assert_eq!(azure.run(&both, &["verify", "--cluster", "demo", "--format", "json"]).findings(), CLEAN);
    assert_eq!(verify(&cluster(), &azure).findings(), [EXTRA_ROLE]);
}

#[test]
fn a_wrong_client_id_in_git_never_leads_to_a_deletion() {
    let path = |key| format!("azure.azureAuthenticationConfig.workloadIdentities.{key}.clientID");
    let swapped = cluster().set(CLUSTER, &path("disk"), &client_id(8)).set(CLUSTER, &path("file"), &client_id(7));
    let renamed =
        Azure(serde_json::from_str(&json!(Azure::healthy().0).to_string().replace("-demo-x7k2p", "")).unwrap());
    for manifests in [swapped, cluster().set(CLUSTER, &path("disk"), &client_id(77))] {
        let run = verify(&manifests, &renamed).exits(1);
        assert!(!run.stdout.contains(" delete "), "{}", run.stdout);
    }
}

#[test]
fn the_identities_of_a_cluster_that_is_gone_are_left_over() {
    let azure = with_gone_cluster("identities");
    let run = verify(&cluster(), &azure);
    assert_eq!(run.findings(), ["warning azure/leftover-identity"; 8]);
    assert_contains(&cure(&run), "az role assignment delete --ids");
    assert_contains(&cure(&run), " && az identity delete --name gone-");
    let by_name_alone = Azure(
        azure.0.iter().filter(|it| it["clientId"].is_string() || !it.to_string().contains("gone")).cloned().collect(),
    );
    assert_eq!(verify(&cluster(), &by_name_alone).findings(), ["warning azure/leftover-identity"; 8]);
    assert_eq!(verify(&cluster(), &with_gone_cluster("theirs")).findings(), ["info azure/leftover-identity"; 8]);
    let one_cluster = azure.run(&cluster().to_documents(), &["verify", "--cluster", "demo", "--format", "json"]);
    assert_eq!(one_cluster.findings(), CLEAN);

    let unrelated = identity_id("x").replace("demo-x-demo-x7k2p", "id-network-prod");
    let unrelated = json!({"id": unrelated, "clientId": client_id(20), "principalId": principal_id(20)});
    assert_eq!(verify(&cluster(), &Azure::healthy().with(unrelated).grant(20, OWNER, SUBSCRIPTION)).findings(), CLEAN);
}

#[test]
fn accepted_access_passes_what_it_lists_and_nothing_else() {
    let azure = trusting(with_gone_cluster("identities"), "disk", GITHUB, "repo:example/tools:main");
    let azure = azure.grant(7, CONTRIBUTOR, &group("snapshots"));
    let listing = |role: &str, subject: &str| {
        accepting(json!({
            "roleAssignments": [{"identity": "*-disk-*", "role": role, "scope": group("Snapshots")}],
            "federatedCredentials": [{"identity": "demo-disk-demo-x7k2p", "issuer": GITHUB, "subject": subject}],
            "identities": ["gone-*"],
        }))
    };
    assert_eq!(verify(&listing("Contributor", "repo:example/tools:*"), &azure).findings(), CLEAN);
    let mut findings = verify(&listing("Reader", "repo:example/other:*"), &azure).findings();
    findings.sort();
    assert_eq!(findings, ["warning azure/extra-credential", EXTRA_ROLE]);
}

#[test]
fn an_access_policy_in_another_vault_is_extra() {
    let policies = json!([{"objectId": principal_id(7), "permissions": {"secrets": ["Get"]}}]);
    let vault = group(&VAULT.replace("demo-etcd", "payroll"));
    let azure = Azure::healthy().with(json!({"id": vault, "properties": {"accessPolicies": policies}}));
    let run = verify(&cluster(), &azure);
    assert_eq!(run.findings(), [EXTRA_ROLE]);
    assert_contains(&cure(&run), "az keyvault delete-policy --name payroll");
    let accepted = accepting(json!({"accessPolicies": [{"identity": "demo-disk-*", "vault": "payroll"}]}));
    assert_eq!(verify(&accepted, &azure).findings(), CLEAN);
}

#[test]
fn the_registry_needs_the_data_actions_of_blobs() {
    let contributor = Azure::healthy().revoke(4, "demo").grant(4, CONTRIBUTOR, &group("demo"));
    let configured = cluster().set("AzureIAMConfig/iam", "spec.roles.imageRegistry", "Contributor");
    for manifests in [cluster(), configured] {
        let run = verify(&manifests, &contributor).exits(1);
        assert!(run.findings().contains(&"error azure/missing-grant".into()), "{}", run.stdout);
        verify(&manifests, &contributor.clone().grant(4, BLOB_CONTRIBUTOR, &group("demo"))).exits(0);
    }
}

#[test]
fn a_custom_role_is_held_to_what_its_component_requests() {
    let with = |actions: Json| {
        let definition = json!({"id": role_id(CUSTOM), "permissions": [{"actions": actions}]});
        let mut findings =
            verify(&cluster(), &Azure::healthy().revoke(5, "dns").grant(5, CUSTOM, &group("dns")).with(definition))
                .findings();
        findings.retain(|it| it != EXTRA_ROLE);
        findings
    };
    assert_eq!(with(json!(["Microsoft.Network/*Zones/A/*", "Microsoft.Network/virtualNetworks/subnets/*"])), CLEAN);
    assert_eq!(with(json!(["Microsoft.Network/dnsZones/A/*"])), ["warning azure/other-grant"]);
    assert_eq!(with(json!(["Microsoft.Compute/*"])), ["error azure/missing-grant"]);
}

#[test]
fn explain_says_what_the_dumps_do_not_list() {
    let azure = Azure::healthy().without("/federatedIdentityCredentials/");
    let table = azure.run(&cluster().to_documents(), &["explain"]).exits(0).stdout;
    assert_eq!(table.matches("not-verified    trusts (any that the dumps do not list)").count(), 8);
}

#[test]
fn explain_lists_actual_beside_intended_access() {
    let azure =
        Azure::healthy().revoke(7, "demo").grant(7, OWNER, SUBSCRIPTION).revoke(9, VAULT).without("/kms-provider");
    let explain = |format| azure.run(&cluster().to_documents(), &["explain", "--format", format]).exits(0).stdout;
    let document: Json = serde_json::from_str(&explain("json")).unwrap();
    let rows = document["access"].as_array().unwrap();
    let differing = rows.iter().filter(|row| row["status"] != "intended");
    let differing: Vec<_> =
        differing.map(|row| ["component", "kind", "status"].map(|key| row[key].as_str().unwrap())).collect();
    let wanted = [
        ["disk", "roleAssignment", "extra"],
        ["disk", "roleAssignment", "covered"],
        ["kms", "federatedCredential", "missing"],
        ["kms", "roleAssignment", "missing"],
    ];
    assert_eq!(differing, wanted);
    assert_eq!(explain("csv").lines().count(), 1 + rows.len());
    assert_contains(&explain("table"), "  extra           has Owner on the subscription 5b5e0000-");
}

#[test]
fn no_cell_starts_a_formula() {
    for subject in ["=1+1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "\r=1", "a\",\"=1", "a\n=1"] {
        let azure = trusting(Azure::healthy(), "disk", GITHUB, subject);
        let text = azure.run(&cluster().to_documents(), &["explain", "--format", "csv"]).exits(0).stdout;
        let records: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
        assert_eq!(records.iter().filter(|record| record.iter().any(|cell| cell == GITHUB)).count(), 1);
        let mut cells = records.iter().flatten();
        assert!(cells.all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])), "{subject:?}");
    }
}
