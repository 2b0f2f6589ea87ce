use crate::support::*;

#[test]
fn version_and_completions() {
    assert_eq!(run(&["--version"], "").exits(0).stdout, format!("hcp-identity {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_contains(&run(&["completions", shell], "").exits(0).stdout, "previous-ref");
    }
}

#[test]
fn bad_usage_is_exit_status_2() {
    for arguments in [&["rendr"][..], &["render"], &["check", "--format", "xml", "."], &["schema", "Unknown"]] {
        assert_eq!(run(arguments, "").exits(2).stdout, "");
    }
    run(&["rules", "kms/strandedkey"], "").gives_up("did you mean `kms/stranded-key`?");
    run(&["explain", "testdata/parts/deployments.yaml"], "").gives_up("no HostedCluster");
}

#[test]
fn the_table_of_explain_fits_a_terminal() {
    for part in ["managed-kms", "workload-kms", "certificate"] {
        let table = run(&["explain", &format!("testdata/parts/{part}.yaml")], "").exits(0).stdout;
        assert!(table.lines().all(|line| line.len() <= 80), "{table}");
    }
}

#[test]
fn explain_follows_the_config_and_works_before_azure_has_assigned_ids() {
    let explained =
        |input: Objects| yaml(&run(&["explain", "--format", "json", "-"], input.to_documents()).exits(0).stdout);
    let msi = explained(Objects::control_plane("managed").set(CONFIG, "spec.authentication", "MSI"));
    assert_eq!(msi["clusters"][0]["authentication"], "MSI");
    let new = explained(Objects::control_plane("workload").unset(CLUSTER, "azure.azureAuthenticationConfig"));
    let component = &new["clusters"][0]["components"][0];
    assert!(component["clientID"].is_null());
    assert_eq!(component["subjects"][0], "system:serviceaccount:kube-system:azure-cloud-provider");
}

#[test]
fn explain_shows_the_client_ids_that_iam_fills_in() {
    let explained =
        yaml(&run(&["explain", "--format", "json", "functions/iam/example/second-pass"], "").exits(0).stdout);
    assert_eq!(explained["clusters"][0]["components"][0]["clientID"], client_id(1));
}
