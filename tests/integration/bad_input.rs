//! Input that is wrong or unreadable loses nothing, and never ends in exit status 0.

use crate::support::*;

#[test]
fn every_problem_is_found_at_once_with_its_object_field_and_line() {
    let identities = "azure.azureAuthenticationConfig.workloadIdentities";
    let input = Objects::control_plane("workload")
        .unset(CLUSTER, &format!("{identities}.disk"))
        .set(CLUSTER, &format!("{identities}.ingress.clientID"), "not-a-guid")
        .set(CLUSTER, "spec.infraID", "12345")
        .set(CLUSTER, "azure.location", "${REGION}")
        .unset(CONFIG, "spec.images")
        .unset(INGRESS, "pod.volumes");
    let results = input.refused("cluster/invalid-field", "quote it").results();
    let mut fields: Vec<_> = results.iter().map(|result| result["field"]["path"].as_str().unwrap()).collect();
    fields.sort();
    let expected = [
        "spec.images.tokenMinter",
        "spec.infraID",
        "spec.platform.azure.azureAuthenticationConfig.workloadIdentities.disk",
        "spec.platform.azure.azureAuthenticationConfig.workloadIdentities.ingress.clientID",
        "spec.platform.azure.location",
        "spec.template.spec.volumes",
    ];
    assert_eq!(fields, expected);
    let malformed = results.iter().find(|result| result["field"]["path"] == expected[3]).unwrap();
    let line: usize = malformed["tags"]["line"].as_str().unwrap().parse().unwrap();
    assert_contains(input.to_list().lines().nth(line - 1).unwrap(), "not-a-guid");
    assert_eq!(malformed["resourceRef"]["name"], "demo");
}

#[test]
fn a_refused_value_is_named_unless_it_may_be_a_secret() {
    let field = "azure.azureAuthenticationConfig.workloadIdentities.disk.clientID";
    let with = |value| Objects::control_plane("workload").set(CLUSTER, field, value);
    with("c11e0000").refused("cluster/invalid-field", r#"`clientID` cannot be "c11e0000"; it must be a client ID"#);
    for secret in ["abc8Q~hunter2", "https://user:hunter2@example.com"] {
        let run = with(secret).refused("cluster/invalid-field", "`clientID` cannot have this value");
        assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
    }
}

#[test]
fn one_bad_cluster_keeps_the_good_one_unwired_too() {
    let bad =
        read("testdata/parts/workload.yaml").replace("demo", "bad").replace("resourceGroup:", "resourceGroupName:");
    Objects::control_plane("managed").with(&bad).refused("cluster/misspelt-field", "`resourceGroup`");
}

#[test]
fn a_later_function_that_fails_undoes_the_earlier_ones() {
    let input = Objects::control_plane("managed").with(&read("functions/bootstrap/example/config.yaml"));
    input.refused("package/unreadable-secret", "not in the input");
}

#[test]
fn a_field_of_the_wrong_type_is_not_overwritten() {
    for path in ["pod.volumes", "pod.containers.0.env", "metadata.annotations"] {
        Objects::control_plane("managed").set(INGRESS, path, "text").refused("package/malformed", "must be");
    }
}

#[test]
fn a_repeated_object_is_refused() {
    let mut input = Objects::control_plane("managed");
    input.0.push(input.get(INGRESS, "").clone());
    input.refused("package/duplicate", "appears twice");
    let twice = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\n".repeat(2);
    let rendered = run(&["render", "-"], twice).exits(1);
    assert!(rendered.stdout.is_empty() && rendered.stderr.contains("first: <stdin>:1"), "{}", rendered.stderr);
}

#[test]
fn what_is_no_resource_list_gets_a_cause_on_one_line() {
    let head = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n";
    let inputs: [(Vec<u8>, &str); 8] = [
        ("".into(), "the input is empty"),
        (b"\x7fELF\x02\x01\x00\x00\xff".into(), "<stdin>:1: "),
        (head.into(), "may be cut short"),
        (format!("{head}items:\n").into(), "may be cut short"),
        (format!("{head}items:\n- {{kind: A, metadata: {{na").into(), "<stdin>:4: not valid YAML"),
        (
            format!("{head}items:\n- kind: A\n  spec:\n    a: 1\n    a: 2\n").into(),
            "<stdin>:7: the key \"a\" appears twice",
        ),
        (format!("{head}items:\n- 3\n").into(), "not an object"),
        (read("testdata/parts/managed.yaml").into(), "use `hcp-identity render -`"),
    ];
    for (input, cause) in inputs {
        run(&[], input).gives_up(cause);
    }
}

#[test]
fn render_never_takes_nothing_for_an_empty_cluster() {
    run(&["render", "-"], "").gives_up("is empty");
    run(&["check", "-"], "").gives_up("nothing to check");
    run(&["render", "no-such-folder"], "").gives_up("cannot read no-such-folder");
    let empty = Run::of(binary().arg("render").arg(folder(&[]).path())).exits(2);
    assert!(empty.stdout.is_empty() && empty.stderr.contains("deleting everything"));
}

#[test]
fn render_leaves_no_unreadable_file_out() {
    let files = folder(&[("good.yaml", &read("testdata/parts/deployments.yaml")), ("bad.yaml", "kind: A\na: [\n")]);
    Run::of(binary().args(["render", "."]).current_dir(&files)).gives_up("bad.yaml:");
    let cut = run(&["render", "-"], "apiVersion: apps/v1\nkind: Deployment\nmetad").exits(2);
    assert_eq!(cut.stdout, "");
    assert_contains(&run(&["render", "-"], "apiVersion: apps/v1\nkind: Deploym").exits(1).stderr, "`metadata.name`");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_round_in_a_circle_hides_nothing() {
    let files = folder(&[("a/cluster.yaml", &read("testdata/parts/workload.yaml"))]);
    let link = |target, name| std::os::unix::fs::symlink(target, files.path().join(name)).unwrap();
    let run = |command| Run::of(binary().args([command, "."]).current_dir(&files));
    link("..", "a/up");
    assert_contains(&run("check").exits(0).stdout, "Checked 1 object: no findings.");
    link("itself", "a/itself");
    assert_contains(&run("check").exits(0).stdout, "Checked 1 object: 1 warning.");
    run("render").gives_up("a/itself");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    for (redirection, cause) in [(">&-", "standard output is closed"), (">/dev/full", "No space left on device")] {
        for command in
            ["render functions/wire/example", "check functions/wire/example", "< testdata/lists/by-hand.yaml"]
        {
            let mut shell = assert_cmd::Command::new("sh");
            shell.current_dir(in_repository("")).arg("-c").arg(format!("\"$0\" {command} {redirection}"));
            Run::of(shell.arg(env!("CARGO_BIN_EXE_hcp-identity"))).gives_up(cause);
        }
    }
}

#[test]
fn a_common_slip_in_the_syntax_is_named() {
    let slips = [
        ("apiVersion: v1\n<<<<<<< HEAD\nkind: A\n=======\nkind: B\n", "merge conflict"),
        ("```yaml\nkind: A\n```\n", "Markdown fence"),
        ("{{- if .Values.on }}\nkind: A\n", "render it first"),
        ("apiVersion:\u{A0}v1\nkind: A\n", "no-break space"),
        ("metadata:\n\tname: a\n", "indent with spaces"),
        ("// a note\n{\n  \"kind\": \"A\"\n}\n", "not `//`"),
        ("kind: A\n: b\n", "a key is missing"),
    ];
    for (input, cause) in slips {
        run(&["render", "-"], input).gives_up(cause);
    }
}

#[test]
fn a_line_that_may_hold_a_secret_is_not_shown() {
    let input = || Objects::control_plane("managed").to_documents();
    let variable = "- {name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH, value: hunter2}\n        - name: LOG_LEVEL";
    let cloud_config =
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: azure-cloud-config, namespace: clusters-demo}
data:\n  cloud.conf: '{\"aadClientSecret\": \"hunter2\"}'\n";
    let inputs = [
        input().replace("- name: LOG_LEVEL", variable),
        input() + cloud_config,
        input().replace("  keyVaultUserClientID:", "  clientSecret: hunter2\n  keyVaultUserClientID:"),
    ];
    for input in inputs {
        let shown = run(&["render", "-"], input).exits(1).stderr;
        assert!(!shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn an_edit_that_does_not_read_back_is_refused_and_changes_nothing() {
    let input = Objects::control_plane("managed").set(INGRESS, "pod.containers.ingress-operator.env", "MARK");
    // The last entry ends in a colon on a line of its own, so that a new entry would go in above that colon.
    let with_explicit_key = |text: String| {
        let margin = text.lines().find_map(|line| line.strip_suffix("env: MARK")).unwrap().replace('-', " ");
        text.replace("env: MARK", &["env:", "- name: A", "  ? value", "  :"].join(&format!("\n{margin}")))
    };
    let list = with_explicit_key(input.to_list());
    let failed = run(&[], &*list).exits(1);
    assert_eq!(failed.findings(), ["error package/uneditable"]);
    assert_eq!(failed.results()[0]["resourceRef"]["name"], "ingress-operator");
    assert!(failed.stdout.starts_with(&(list + "results:\n")), "the items changed:\n{}", failed.stdout);
    let rendered = run(&["render", "-"], with_explicit_key(input.to_documents())).exits(1);
    assert_contains(&rendered.stderr, "error[package/uneditable]");
    assert_eq!(rendered.stdout, "");
}
