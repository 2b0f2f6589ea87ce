//! Nothing outside the repository is read, and git fetches nothing unless it is allowed to.

use std::os::unix::fs::symlink;

use crate::support::*;

const SECRET: &str = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: canary}}";
const PLAIN: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}";

#[track_caller]
fn assert_refused(run: &Run) {
    assert_ne!(run.status, 0);
    assert_contains(&run.stderr, "the repository");
    assert!(!run.stdout.contains("canary") && !run.stderr.contains("canary"));
}

#[test]
fn no_link_leads_out_of_the_repository() {
    let outside = folder(&[("s.yaml", SECRET), ("kustomization.yaml", "resources: [s.yaml]")]);
    for (link, target, kustomization, lines) in [
        ("app/s.yaml", "s.yaml", None, &["render app", "argocd app", "render app/s.yaml"][..]),
        ("app/more", ".", None, &["render .", "render app/more"]),
        ("app/more", ".", Some("resources: [more]"), &["render app"]),
        ("app/kustomization.yaml", "kustomization.yaml", None, &["render app"]),
    ] {
        let repository = Repository::with(&[("app/plain.yaml", PLAIN)]);
        repository.write(&Vec::from_iter(kustomization.map(|text| ("app/kustomization.yaml", text))));
        symlink(outside.path().join(target), repository.path(link)).unwrap();
        lines.iter().for_each(|line| assert_refused(&repository.run(line)));
    }
}

#[test]
fn no_base_lies_outside_the_repository() {
    let outside = folder(&[("s.yaml", SECRET), ("kustomization.yaml", "resources: [s.yaml]")]);
    let listing = format!("resources: ['../{}']", outside.path().file_name().unwrap().display());
    assert_refused(&Repository::with(&[("kustomization.yaml", &listing)]).run("render ."));
}

#[test]
fn a_link_within_the_repository_is_followed_and_one_to_a_program_is_passed_over() {
    let repository = Repository::with(&[("app/plain.yaml", PLAIN), ("shared/s.yaml", SECRET)]);
    symlink("../shared/s.yaml", repository.path("app/s.yaml")).unwrap();
    symlink(env!("CARGO_BIN_EXE_hcp-identity"), repository.path("app/program")).unwrap();
    assert_contains(&repository.run("render app").exits(0).stdout, "canary");
}

#[test]
fn without_a_repository_the_named_folder_is_the_bound() {
    let top = folder(&[("app/plain.yaml", PLAIN), ("other/s.yaml", SECRET)]);
    symlink("../other/s.yaml", top.path().join("app/s.yaml")).unwrap();
    let render = |path: &str| Run::of(binary().current_dir(top.path()).args(["render", path]));
    assert_refused(&render("app"));
    assert_contains(&render(".").exits(0).stdout, "canary");
}

#[test]
fn git_fetches_what_a_partial_clone_lacks_only_with_allow_remote() {
    let origin = Repository::with(&[("cluster.yaml", &cluster_with_key("v1").to_documents())]);
    origin.commit().write(&[("cluster.yaml", &format!("# A comment\n{}", cluster_with_key("v1").to_documents()))]);
    origin.commit().git(&["config", "uploadpack.allowFilter", "true"]);
    origin.git(&["clone", "--filter=blob:none", &format!("file://{}", origin.path("").display()), "clone"]);
    let check = |flag: &str| {
        Run::of(origin.command(&format!("check --previous-ref HEAD~1 {flag}.")).current_dir(origin.path("clone")))
    };
    // The second run would pass if the first had fetched.
    for _ in 0..2 {
        assert_contains(&check("").exits(1).stdout, "--allow-remote");
    }
    check("--allow-remote ").exits(0);
}
