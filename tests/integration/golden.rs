//! Each folder of `testdata/golden` has a `command`, run in that folder, and a snapshot of what it prints.

use std::fs;

use crate::support::*;

/// A test for each case. Its folder has the same name, with hyphens.
macro_rules! cases {
    ($($name:ident,)*) => {
        const CASES: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            prints_its_snapshot_and_converges(&stringify!($name).replace('_', "-"));
        })*
    };
}

cases! {
    bootstrap,
    capz,
    check_github,
    check_json,
    check_sarif,
    check_text,
    explain_json,
    explain_managed,
    explain_mermaid,
    explain_table,
    explain_workloads_json,
    explain_workloads_mermaid,
    explain_workloads_table,
    guard,
    help,
    iam,
    rule_list,
    rule_page,
    wire_bad_input,
    wire_by_hand,
    wire_certificate,
    wire_guest,
    wire_managed_kms,
    wire_msi_adapter,
    wire_partials,
    wire_workload_kms,
}

#[test]
fn every_folder_is_a_case() {
    for folder in fs::read_dir(in_repository("testdata/golden")).unwrap() {
        let name = folder.unwrap().file_name().into_string().unwrap();
        assert!(CASES.contains(&&*name.replace('-', "_")), "add {name} to `cases!`");
    }
}

fn prints_its_snapshot_and_converges(name: &str) {
    let case = in_repository("testdata/golden").join(name);
    let command = read(case.join("command"));
    let (arguments, stdin) = match command.trim().split_once("< ") {
        Some((arguments, file)) => (arguments, read(case.join(file))),
        None => (command.as_str(), String::new()),
    };
    let arguments: Vec<_> = arguments.split_whitespace().skip(1).collect();
    let Run { status, stdout, stderr } = Run::of(binary().current_dir(&case).args(&arguments).write_stdin(stdin));
    let stable = stdout.replace(&format!("\"{}\"", env!("CARGO_PKG_VERSION")), "\"VERSION\"");
    insta::with_settings!({snapshot_path => &case, prepend_module_to_snapshot => false, omit_expression => true}, {
        // insta trims the end of a snapshot, where a line break counts too.
        insta::assert_snapshot!("expected", format!("# exit {status}\n# stderr\n{stderr}# stdout\n{stable}# end"));
    });
    match (status, &arguments[..]) {
        (0, []) => assert_eq!(run(&[], &*stdout).stdout, stdout),
        (0, ["render", paths @ ..]) => {
            let files = paths.iter().flat_map(|path| walkdir::WalkDir::new(case.join(path)).sort_by_file_name());
            let files = files.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
            let output = files.fold(Objects(Vec::new()), |all, file| all.with(&read(file.path()))).output();
            let rendered = Objects::parse(&stdout);
            assert!(rendered.0.iter().all(|object| output.0.contains(object)));
            rendered.check().exits(0);
        }
        _ => {}
    }
}

/// `testdata/stored` is never refreshed: it stands for what users have committed.
#[test]
fn what_a_release_stored_is_still_understood() {
    let stored = read("testdata/stored/format-1.yaml");
    // The one correction since: an identity syncs before its credentials.
    let corrected = |line: &str| match line.contains(r#""generatedAs":"UserAssignedIdentity/"#) {
        true => {
            let indent = &line[..line.len() - line.trim_start().len()];
            let record = line.replace(r#""]}"#, r#"","argocd.argoproj.io/sync-wave"]}"#);
            format!("{record}\n{indent}argocd.argoproj.io/sync-wave: \"-21\"\n")
        }
        false => format!("{line}\n"),
    };
    assert_eq!(run(&[], &*stored).exits(0).stdout, stored.lines().map(corrected).collect::<String>());
    let changed = |objects: Objects| {
        let objects = objects.set("CAPZIdentityConfig/tenants", "spec.identities", "[]");
        objects.set(CLUSTER, "spec.capabilities.disabled", "[ImageRegistry]")
    };
    let items = |list: &str| Objects(yaml(list)["items"].as_array().unwrap().clone());
    let fresh = items(&read("testdata/lists/every-function.yaml"));
    assert_eq!(changed(items(&stored)).output().sorted(), changed(fresh).output().sorted());
}

#[test]
fn the_examples_raise_no_warning() {
    let functions = ["wire", "check", "capz", "bootstrap", "guard"].map(|name| format!("functions/{name}/example"));
    let passes = ["first", "second"].map(|pass| format!("functions/iam/example/{pass}-pass"));
    let hosts = ["kustomize/manifests", "kpt", "argocd/app", "flux/clusters"].map(|name| format!("examples/{name}"));
    for example in functions.iter().chain(&passes).chain(&hosts) {
        run(&["check", "--deny-warnings", example], "").exits(0);
    }
    let mut findings = run(&["check", "--format", "json", "examples/kustomize"], "").findings();
    findings.retain(|finding| !finding.contains(" build/"));
    assert_eq!(findings, [""; 0]);
    for example in functions.iter().chain(&passes) {
        let rendered = run(&["render", example], "").exits(0);
        assert_eq!(rendered.stderr, "", "{example}");
        assert_contains(&run(&["check", "-"], rendered.stdout).exits(0).stdout, "no findings");
    }
}
