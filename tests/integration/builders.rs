//! What a builder may do, and what happens when it cannot. Shell scripts stand in for kustomize.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

const OVERLAY: &str = "resources: [../base]\nnameSuffix: -prod\n";

fn with_overlay(kustomization: &str) -> Repository {
    Repository::with(&[
        ("base/kustomization.yaml", "resources: [cluster.yaml]"),
        ("base/cluster.yaml", &cluster_with_key("v1").to_documents()),
        ("prod/kustomization.yaml", kustomization),
    ])
}

/// Runs with `script` as kustomize, which adds a line to `.bin/runs` each time. Only the sandbox would stop that.
fn with_kustomize(repository: &Repository, script: &str, line: &str) -> Run {
    let script = format!("echo >>\"${{0%/*}}/runs\"\n{script}");
    Run::of(repository.command(&format!("{line} --no-sandbox")).env("PATH", install(repository, &script)))
}

/// Makes `script` kustomize, and gives the PATH that has it.
fn install(repository: &Repository, script: &str) -> String {
    let (bin, program) = (repository.path(".bin"), repository.path(".bin/kustomize"));
    repository.write(&[(".bin/runs", ""), (".bin/script", &format!("#!/bin/sh\n{script}\n"))]);
    // A program that this process has written may still be open in a child of another test.
    assert!(std::process::Command::new("cp").arg(bin.join("script")).arg(&program).status().unwrap().success());
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:{}", bin.display(), std::env::var("PATH").unwrap())
}

fn runs(repository: &Repository) -> usize {
    fs::read_to_string(repository.path(".bin/runs")).unwrap().len()
}

#[test]
fn without_a_builder_check_says_so_and_render_fails() {
    let repository = with_overlay(OVERLAY);
    let without = |line| Run::of(repository.command(line).env("PATH", ""));
    assert_eq!(without("check --format json .").placed_findings(), ["error build/no-builder prod/kustomization.yaml"]);
    assert_contains(&without("check .").stdout, "1 environment was not built.");
    assert_eq!(without("render prod").exits(1).stdout, "");
}

#[test]
fn a_build_that_fails_names_the_values_that_it_lacked() {
    let deployer =
        "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a, namespace: b},
        spec: {path: prod, sourceRef: {kind: GitRepository, name: flux-system},
               postBuild: {substituteFrom: [{kind: Secret, name: made-in-the-cluster}]}}}";
    let repository = with_overlay("{resources: [../base], nameSuffix: '-${STAGE}'}");
    repository.write(&[("sync.yaml", deployer)]);
    let run = with_kustomize(&repository, "echo 'Error: no value' >&2; exit 1", "check .");
    assert_contains(&run.stdout, "possible cause: the Secret `made-in-the-cluster` is not in the input");
}

#[test]
fn a_build_that_fails_hangs_or_floods_is_a_finding() {
    let repository = with_overlay(OVERLAY);
    for (script, seconds, cause) in [
        ("echo 'Error: no matches for Id' >&2; exit 1", 600, "kustomize fails: no matches for Id"),
        ("exec sleep 600", 1, "takes more than 1 s"),
        ("exec >&-; sleep 600", 1, "takes more than 1 s"),
        ("exec head -c 101000000 /dev/zero", 600, "prints more than 100 MB"),
        ("echo 'a: ['", 600, "its output cannot be read"),
    ] {
        let run = with_kustomize(&repository, script, &format!("check --format json --build-timeout {seconds} ."));
        assert_eq!(run.placed_findings(), ["warning build/failed prod/kustomization.yaml"]);
        assert_contains(&run.stdout, cause);
    }
}

#[test]
fn no_builder_is_shown_what_would_run_code_fetch_or_read_outside() {
    let outside = folder(&[("forbidden.env", "a=b")]);
    let generator = |file: &str| format!("configMapGenerator: [{{name: forbidden, envs: ['{file}']}}]");
    let tool = "{apiVersion: example.com/v1, kind: Tool, metadata: {name: forbidden}}";
    for (more, rule) in [
        ("transformers: [forbidden.yaml]", "foreign-code"),
        (&*format!("generators: ['{tool}']"), "foreign-code"),
        ("helmCharts: [{name: a, nameTemplate: '{{ env \"forbidden\" }}'}]", "foreign-code"),
        ("components: ['https://forbidden.invalid/a//b?ref=v1']", "remote"),
        ("Bases: ['git@forbidden.invalid:a/b']", "remote"),
        ("patches: [{path: 'https://forbidden.invalid/a.yaml'}]", "remote"),
        ("helmCharts: [{name: a, repo: 'https://forbidden.invalid'}]", "remote"),
        ("ba\u{17f}es: ['https://forbidden.invalid/a']", "failed"),
        (&generator(outside.path().join("forbidden.env").to_str().unwrap()), "failed"),
        ("helmCharts: [{name: a, releaseName: --post-renderer=forbidden}]", "failed"),
        ("patches: [{path: '{/../../../../../../../../forbidden'}]", "failed"),
        ("patchesStrategicMerge: ['{/../../../../../../../../forbidden']", "failed"),
        (&generator("link.env"), "failed"),
        (&generator("../.git/config"), "failed"),
    ] {
        let repository = with_overlay(&format!("{OVERLAY}{more}"));
        repository.write(&[("prod/forbidden.yaml", tool), (".bin/shown", "")]);
        std::os::unix::fs::symlink(outside.path().join("forbidden.env"), repository.path("prod/link.env")).unwrap();
        let show = r#"cat "$2/kustomization.yaml" >>"${0%/*}/shown""#;
        let findings = with_kustomize(&repository, show, "check --format json .").placed_findings();
        assert!(findings.contains(&format!("warning build/{rule} prod/kustomization.yaml")), "{more}: {findings:?}");
        assert!(!fs::read_to_string(repository.path(".bin/shown")).unwrap().contains("forbidden"), "{more}");
        assert_eq!(with_kustomize(&repository, "cat base/cluster.yaml", "render prod").exits(1).stdout, "");
    }
}

#[test]
fn published_manifests_are_one_note_unless_more_is_at_stake() {
    let findings = |resources: &str, script: &str| {
        let repository = Repository::with(&[
            ("kustomization.yaml", &format!("namespace: a\nresources: [{resources}]")),
            ("cluster.yaml", &cluster_with_key("v1").to_documents()),
        ]);
        let mut findings = with_kustomize(&repository, script, "check --format json .").findings();
        findings.retain(|finding| finding.contains(" build/"));
        findings
    };
    let published = "'https://a.invalid/releases/download/v1/a.yaml', 'https://a.invalid/crds/b.yaml'";
    assert_eq!(findings(published, "true"), ["info build/remote"]);
    assert_eq!(findings(published, "exit 1"), ["warning build/remote"]);
    assert_eq!(findings(&format!("{published}, cluster.yaml"), "cat cluster.yaml"), ["warning build/remote"]);
    assert_eq!(findings("'https://a.invalid/fleet/prod.yaml'", "true"), ["warning build/remote"]);
}

#[test]
fn what_did_not_change_is_built_once() {
    let repository = with_overlay(OVERLAY);
    repository.write(&[("test/kustomization.yaml", &OVERLAY.replace("prod", "test"))]).commit();
    repository.write(&[("test/kustomization.yaml", &OVERLAY.replace("prod", "trial"))]);
    for (line, status, expected) in
        [("check --previous-ref HEAD .", 0, 3), ("check --no-build --previous-ref HEAD .", 1, 0)]
    {
        with_kustomize(&repository, "", line).exits(status);
        assert_eq!(runs(&repository), expected, "{line}");
    }
}

/// The builder has a child that would go on, and says when both are running.
#[cfg(target_os = "linux")]
#[test]
fn no_process_and_no_file_outlasts_a_time_limit_or_a_signal() {
    use std::io::Read;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    for (signal, seconds) in [(None, "5"), (Some(2), "600"), (Some(15), "600")] {
        let (repository, temporary) = (with_overlay(OVERLAY), folder(&[]));
        assert!(Command::new("mkfifo").arg(repository.path(".pipe")).status().unwrap().success());
        let mut run = Command::new(env!("CARGO_BIN_EXE_hcp-identity"));
        run.args(["render", "prod", "--no-sandbox", "--build-timeout", seconds]).current_dir(repository.path(""));
        run.env("PATH", install(&repository, "sleep 600 >.pipe & wait")).env("TMPDIR", temporary.path());
        let mut run = run.stderr(Stdio::null()).spawn().unwrap();
        let mut pipe = fs::File::open(repository.path(".pipe")).unwrap();
        if let Some(signal) = signal {
            assert!(
                Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap().success()
            );
        }
        assert_eq!(run.wait().unwrap().signal(), signal);
        // The pipe ends only once the child has.
        let (sender, ended) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(pipe.read(&mut [0]).unwrap()));
        assert_eq!(ended.recv_timeout(std::time::Duration::from_secs(300)), Ok(0));
        assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_builder_gets_none_of_the_job_s_variables() {
    let repository = with_overlay(OVERLAY);
    let path = install(&repository, "echo \"{apiVersion: v1, kind: ConfigMap, metadata: {name: a-$TOKEN-b}}\"");
    let render = |line| Run::of(repository.command(line).env("PATH", &path).env("TOKEN", "seen")).exits(0).stdout;
    assert_contains(&render("render prod"), "a--b");
    assert_contains(&render("render prod --no-sandbox"), "a-seen-b");
}

#[test]
fn verbose_says_what_became_of_each_environment() {
    let repository = with_overlay(OVERLAY);
    repository.write(&[("test/kustomization.yaml", &OVERLAY.replace("prod", "test"))]).commit();
    repository.write(&[("test/kustomization.yaml", &OVERLAY.replace("prod", "trial"))]);
    assert_eq!(with_kustomize(&repository, "", "diff --previous-ref HEAD .").stderr, "");
    let said = with_kustomize(&repository, "", "diff --verbose --previous-ref HEAD .").stderr;
    for line in [
        "sandbox: not in force: --no-sandbox is given\n",
        "/kustomize build ",
        "environment test (base revision): built; it is named, or nothing includes it\n",
        "environment prod: skipped; the change cannot affect it\n",
    ] {
        assert_contains(&said, line);
    }
    let said = with_kustomize(&repository, "exit 1", "check --verbose .").stderr;
    assert_contains(&said, "environment prod: not built in full, see build/failed;");
}
