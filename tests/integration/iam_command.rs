//! The `iam` command. e2e/iam-*.sh run its output under the real tools.

use serde_json::Value as Json;

use crate::support::*;

const IAM: &str = "AzureIAMConfig/azure";
const EAST: &str = "HostedCluster/east";
const WEST: &str = "HostedCluster/west";
const FORMATS: [&str; 5] = ["aso", "terraform", "bicep", "az", "json"];
const DISK_CLIENT_ID: &str = "azure.azureAuthenticationConfig.workloadIdentities.disk.clientID";

fn estate() -> Objects {
    Objects::from_files(&["testdata/iam/estate.yaml"])
}

fn iam(input: &Objects, arguments: &str) -> Run {
    run(&["iam", "-"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), input.to_documents())
}

fn identities(input: &Objects, arguments: &str) -> Vec<Json> {
    let json = iam(input, format!("--format json {arguments}").trim()).exits(0).stdout;
    serde_json::from_str::<Json>(&json).unwrap()["identities"].as_array().unwrap().clone()
}

/// The lines of a removal script that start with `word`.
fn removal(input: &Objects, word: &str) -> Vec<String> {
    let script = iam(input, "--format az --remove --cluster east").exits(0).stdout;
    script.lines().filter(|line| line.starts_with(&format!("{word} "))).map(String::from).collect()
}

#[track_caller]
fn assert_refused(run: Run, rule: &str) {
    let run = run.exits(1);
    assert_contains(&run.stderr, &format!("error[{rule}]"));
    assert_eq!(run.stdout, "");
}

#[test]
fn every_format_has_every_name_subject_and_guid() {
    let identities = identities(&estate(), "");
    assert_eq!(identities.len(), 16);
    let parts =
        identities.iter().flat_map(|it| [&it["credentials"], &it["grants"]]).flat_map(|it| it.as_array().unwrap());
    let keys = ["name", "issuer", "subject", "role"];
    let values: Vec<_> = parts.chain(&identities).flat_map(|it| keys.map(|key| it[key].as_str())).flatten().collect();
    for format in FORMATS {
        let run = iam(&estate(), &format!("--format {format}")).exits(0);
        assert_eq!(run.stderr, "", "{format}");
        values.iter().for_each(|value| assert_contains(&run.stdout, value));
    }
}

#[test]
fn the_manifests_are_those_that_render_adds() {
    let rendered = run(&["render", "testdata/iam/estate.yaml"], "").exits(0).stdout;
    let mut generated = Objects::parse(&rendered);
    generated.0.retain(|object| object["kind"] != "HostedCluster");
    assert_eq!(Objects::parse(&iam(&estate(), "--format aso").exits(0).stdout).sorted(), generated.sorted());
}

#[test]
fn one_cluster_gets_its_own_part_of_a_shared_identity() {
    let west = identities(&estate(), "--cluster clusters/west");
    let shared = west.iter().find(|it| it["name"] == "Shared_Ingress").unwrap();
    assert_eq!(names(&shared["credentials"]), ["west-ingress-fed-id"]);
    assert_eq!((west.len(), shared["grants"].as_array().unwrap().len()), (8, 2));
    assert_contains(&iam(&estate(), "--format terraform --cluster west").exits(0).stderr, "iam/shared-identity");
    // A fault in another cluster does not concern this one.
    assert_eq!(identities(&estate().unset(EAST, "azure.vnetID"), "--cluster west").len(), 8);
}

#[test]
fn a_collision_is_refused_in_every_format_and_for_either_cluster() {
    let input = estate().set(WEST, "spec.infraID", "east-x7k2p").unset(IAM, "spec.names");
    for format in FORMATS {
        assert_refused(iam(&input, &format!("--format {format}")), "iam/collision");
    }
    for cluster in ["east", "west"] {
        assert_refused(iam(&input, &format!("--cluster {cluster}")), "iam/collision");
    }
}

#[test]
fn no_cluster_is_left_out_in_silence() {
    let one_selected = iam(&estate().set(IAM, "spec.clusterSelector.name", "east"), "--format terraform").exits(0);
    assert_contains(&one_selected.stderr, "warning[iam/no-config]");
    assert_refused(iam(&estate().without(IAM), "--format terraform"), "config/missing");
    iam(&estate().without(EAST).without(WEST), "--format terraform").gives_up("no HostedCluster");
    iam(&estate(), "--cluster north").gives_up("`north`");
    let root =
        folder(&[("estate.yaml", &read("testdata/iam/estate.yaml")), ("north.yaml", "kind: HostedCluster\nspec: [")]);
    let unread = Run::of(binary().args(["iam", "--format", "terraform"]).arg(root.path())).exits(1);
    assert_contains(&unread.stderr, "north.yaml");
    assert_eq!(unread.stdout, "");
}

/// Each cluster in a kustomization of its own, with its own config.
fn two_environments(west: &Objects, west_kustomization: &str) -> Run {
    let listed = "resources: [all.yaml]\n";
    let root = folder(&[
        ("east/kustomization.yaml", listed),
        ("east/all.yaml", &estate().without(WEST).to_documents()),
        ("west/kustomization.yaml", &format!("{listed}{west_kustomization}")),
        ("west/all.yaml", &west.to_documents()),
    ]);
    Run::of(binary().current_dir(&root).env("PATH", "").args(["iam", ".", "--format", "terraform"]))
}

#[test]
fn all_environments_make_one_output_or_none() {
    let west = estate().without(EAST);
    assert_eq!(two_environments(&west, "").exits(0).stdout, iam(&estate(), "--format terraform").stdout);
    let elsewhere = west.clone().set(WEST, "azure.location", "eastus2");
    assert_refused(two_environments(&elsewhere, ""), "iam/collision");
    assert_refused(two_environments(&west, "namePrefix: p-\n"), "build/no-builder");
}

#[test]
fn a_placeholder_is_reported_where_nothing_fills_it_in() {
    let input = estate().set(IAM, "spec.location", "${REGION}");
    assert_eq!(iam(&input, "--format aso").exits(0).stderr, "");
    let terraform = iam(&input, "--format terraform").exits(0);
    assert_contains(&terraform.stdout, r#""$${REGION}""#);
    assert_contains(&terraform.stderr, "warning[iam/unfilled-placeholder]");
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    assert_refused(iam(&estate().set(IAM, "spec.location", "'@regions.txt'"), "--format az"), "iam/unfit-format");
    let namesakes = estate().set(IAM, "spec.identityResourceGroup", "'{name}'");
    assert_refused(iam(&namesakes, "--format terraform"), "iam/unfit-format");
    assert_refused(iam(&namesakes, "--format bicep"), "iam/unfit-format");
    assert_contains(&iam(&namesakes, "--format az").exits(0).stdout, "key=/subscriptions/");
    let template = read("testdata/parts/workload.yaml");
    let config = Objects::from_files(&["functions/iam/example/first-pass/config.yaml"]);
    let fleet = (0..40).fold(config, |fleet, n| fleet.with(&template.replace("demo", &format!("c{n}"))));
    assert_refused(iam(&fleet, "--format bicep"), "iam/unfit-format");
}

#[test]
fn a_removal_spares_what_is_shared_or_existing() {
    let deleted = removal(&estate(), "delete_identity");
    assert!(deleted.len() == 7 && deleted.iter().all(|line| line.contains(" east-")), "{deleted:#?}");
    let credentials = removal(&estate(), "delete_credential").join("\n");
    assert!(credentials.contains("east-ingress-fed-id") && credentials.contains("east-kms-fed-id"));
    assert!(!credentials.contains("west"));
    let grants = removal(&estate(), "delete_grant").join("\n");
    assert!(!grants.contains("resourceGroups/dns") && !grants.contains("west") && !grants.contains("east-etcd"));
    assert_contains(&removal(&estate().without(WEST), "delete_grant").join("\n"), "resourceGroups/dns");
}

#[test]
fn a_removal_spares_an_identity_whose_client_id_another_cluster_has() {
    let borrowed = [EAST, WEST].iter().fold(estate(), |input, cluster| {
        let input =
            input.set(cluster, "azure.azureAuthenticationConfig.azureAuthenticationConfigType", "WorkloadIdentities");
        input.set(cluster, DISK_CLIENT_ID, &client_id(7))
    });
    assert!(!removal(&borrowed, "delete_identity").join("\n").contains("east-disk"));
    assert_eq!(removal(&borrowed, "delete_grant").len(), removal(&estate(), "delete_grant").len() - 1);
    assert_contains(&removal(&borrowed, "# Kept:").join("\n"), "east-disk-east-x7k2p, which clusters/west needs");
}

#[test]
fn a_removal_is_for_exactly_one_cluster() {
    assert_contains(&iam(&estate(), "--format az --remove").exits(2).stderr, "--cluster");
    iam(&estate(), "--format terraform --remove --cluster east").gives_up("--format az");
    let twins = estate().set(WEST, "metadata.namespace", "team").set(WEST, "metadata.name", "east");
    iam(&twins, "--format az --remove --cluster east").gives_up("clusters/east, team/east");
}

#[test]
fn a_replaced_identity_is_removed_alone_and_only_once_it_has_a_successor() {
    let remove = |input: &Objects, replaced: &str| {
        iam(input, &format!("--format az --remove --cluster east --replaced {replaced}"))
    };
    let renamed = estate().set("AzureIAMConfig/azure", "spec.names.disk", "'{name}-disk-2'");
    let script = remove(&renamed, "disk=east-disk-east-x7k2p").exits(0).stdout;
    for step in ["require_unused ", "require_only ", "delete_identity "] {
        let lines: Vec<_> = script.lines().filter(|line| line.starts_with(step)).collect();
        assert!(matches!(lines[..], [line] if line.contains(" east-disk-east-x7k2p")), "{lines:?}");
    }
    assert!(!script.contains("east-disk-2"));

    // The name of an identity in use, be it another component's or another cluster's.
    for in_use in ["disk=east-file-east-x7k2p", "disk=west-disk-2"] {
        assert!(!remove(&renamed, in_use).exits(0).stdout.contains("\ndelete_identity "), "{in_use}");
    }
    remove(&renamed, "disk=EAST-disk-2").gives_up("still has this identity");
    assert_contains(&remove(&renamed, "disc=old").exits(2).stderr, "did you mean `disk`?");
    assert_contains(&remove(&renamed, "disk=").exits(2).stderr, "NAME must be");
}
