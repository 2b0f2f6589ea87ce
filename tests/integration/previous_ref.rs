//! `--previous-ref` finds the base revision wherever Git keeps it, or says that it cannot.

use std::fs;

use crate::support::*;

fn keyed(version: &str) -> String {
    cluster_with_key(version).to_documents()
}

fn stranded(file: &str) -> [String; 1] {
    [format!("error kms/stranded-key {file}")]
}

#[test]
fn in_a_hook_of_a_linked_worktree() {
    let repository = Repository::with(&[("clusters/a.yaml", &keyed("v1"))]);
    repository.git(&["worktree", "add", "--quiet", "linked"]).write(&[("linked/clusters/a.yaml", &keyed("v2"))]);
    let mut hook = repository.command("check --format json --previous-ref HEAD clusters");
    hook.current_dir(repository.path("linked")).env("GIT_DIR", repository.path(".git/worktrees/linked"));
    assert_eq!(Run::of(&mut hook).placed_findings(), stranded("clusters/a.yaml"));
}

#[test]
fn in_a_submodule_that_moved_on() {
    let inner = Repository::with(&[("a.yaml", &keyed("v1"))]);
    let outer = Repository::with(&[]);
    outer.git(&["submodule", "add", "--quiet", inner.path("").to_str().unwrap(), "fleet"]).commit();
    outer.write(&[("fleet/a.yaml", &keyed("v2"))]).git(&[
        "-C",
        "fleet",
        "commit",
        "--quiet",
        "--all",
        "--message",
        "swap",
    ]);
    for path in [".", "fleet", "fleet/a.yaml"] {
        assert_eq!(outer.check(&format!("--previous-ref HEAD {path}")), stranded("fleet/a.yaml"), "{path}");
    }
    outer.git(&["update-index", "--cacheinfo", &format!("160000,{},fleet", "1".repeat(40))]);
    outer.git(&["commit", "--quiet", "--message", "a commit that was never fetched"]);
    assert_eq!(outer.check("--previous-ref HEAD ."), ["error build/not-judged fleet"]);
}

#[cfg(unix)]
#[test]
fn behind_a_link_that_moved_on() {
    let repository = Repository::with(&[("one/a.yaml", &keyed("v1")), ("two/a.yaml", &keyed("v2"))]);
    let link = |target| std::os::unix::fs::symlink(target, repository.path("current")).unwrap();
    link("one");
    repository.commit();
    fs::remove_file(repository.path("current")).unwrap();
    link("two");
    assert_eq!(repository.check("--previous-ref HEAD current"), stranded("current/a.yaml"));
}

#[test]
fn where_a_cluster_was_moved_from() {
    let other = Objects::from_files(&["testdata/parts/managed.yaml"]).set(CLUSTER, "spec.infraID", "other");
    let other = other.set(CLUSTER, "metadata.name", "other").to_documents();
    for kustomization in [&[][..], &[("old/kustomization.yaml", "resources: [a.yaml]")]] {
        let repository = Repository::with(&[("old/a.yaml", &keyed("v1")), ("gone/other.yaml", &other)]);
        repository.write(kustomization).commit().git(&["mv", "old", "new"]).git(&["rm", "--quiet", "gone/other.yaml"]);
        repository.write(&[("new/a.yaml", &keyed("v2"))]);
        assert_eq!(repository.check("--previous-ref HEAD new"), stranded("new/a.yaml"));
    }
}

#[test]
fn an_earlier_file_that_cannot_be_read_is_reported_if_it_may_hide_a_cluster() {
    let repository = Repository::with(&[("a.yaml", &format!("{}spec: [\n", keyed("v1"))), ("b.yaml", "a: [")]);
    repository.write(&[("a.yaml", &keyed("v2")), ("b.yaml", "")]);
    assert_eq!(repository.check("--previous-ref HEAD ."), ["error build/not-judged a.yaml"]);
    assert_contains(&repository.run("check --previous-ref HEAD a.yaml").stdout, "in the base revision");

    fs::write(repository.path("a.yaml"), [keyed("v1").as_bytes(), b"# caf\xe9"].concat()).unwrap();
    repository.commit().write(&[("a.yaml", &keyed("v2"))]);
    assert_eq!(repository.check("--previous-ref HEAD ."), ["error build/not-judged a.yaml"]);
}

#[test]
fn a_first_commit_is_compared_with_the_empty_tree() {
    let repository = Repository::with(&[("a.yaml", &keyed("v1"))]);
    assert!(repository.check("--previous-ref 4b825dc642cb6eb9a060e54bf8d69288fbee4904 .").is_empty());
    repository.run("check --previous-ref HEAD~1 .").gives_up("git knows no revision `HEAD~1`");
}

#[test]
fn a_previous_file_without_objects_is_no_clean_comparison() {
    let repository = Repository::with(&[("old.yaml", ""), ("new.yaml", &keyed("v2"))]);
    assert_eq!(repository.check("--previous old.yaml new.yaml"), ["error build/no-objects "]);
}
