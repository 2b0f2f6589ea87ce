//! What is generated from the code is stored as it is now. `REFRESH=1 cargo test` writes it again.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::*;

#[test]
fn the_rule_reference_is_current() {
    let fresh = folder(&[]);
    Run::of(binary().args(["rules", "--markdown", "--output-dir"]).arg(fresh.path())).exits(0);
    let pages_in = |docs: &Path| -> BTreeSet<_> {
        let pages = fs::read_dir(docs.join("rules")).unwrap();
        pages.map(|page| Path::new("rules").join(page.unwrap().file_name())).chain(["rules.md".into()]).collect()
    };
    for page in pages_in(fresh.path()) {
        assert_current(Path::new("docs").join(&page), &fs::read_to_string(fresh.path().join(&page)).unwrap());
    }
    assert_eq!(pages_in(&in_repository("docs")), pages_in(fresh.path()), "delete the page of a family that is gone");
}

#[test]
fn rules_are_looked_up_by_id_family_and_error_code() {
    let shown = |word| run(&["rules", word], "").exits(0).stdout;
    assert_contains(&shown("csi/identity"), "Multiple user assigned identities");
    assert!(shown("csi").lines().all(|line| line.starts_with("csi/")));
    assert_contains(&shown("AADSTS700213"), "federation/subject: ");
    assert_contains(&shown("aadsts700024"), "No rule can tell");
    assert_contains(&shown("--markdown"), "\n### csi/identity\n");
    run(&["rules", "AuthorisationFailed"], "").gives_up("did you mean `AuthorizationFailed`?");
    run(&["rules", "AADSTS700214"], "").gives_up("nor such a family or error code");
}

#[test]
fn each_function_definition_has_the_current_schema() {
    for function in ["wire", "check", "iam", "capz", "bootstrap", "guard"] {
        let path = format!("functions/{function}/definition.yaml");
        let mut definition = yaml(&read(&path));
        let kind = definition["spec"]["names"]["kind"].as_str().unwrap();
        let schema = yaml(&run(&["schema", kind], "").exits(0).stdout);
        definition["spec"]["description"] = schema["description"].clone();
        definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema;
        assert_current(path, &serde_yaml::to_string(&definition).unwrap());
    }
}

#[test]
fn the_readme_shows_what_the_commands_print() {
    let readme = read("README.md");
    assert_contains(&readme, &read("examples/aro/cluster/iam.yaml"));
    let examples: Vec<_> = readme.split("\n$ hcp-identity ").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (command, shown) = example.split_once("\n...\n").unwrap().0.split_once('\n').unwrap();
        assert!(run(&command.split(' ').collect::<Vec<_>>(), "").stdout.starts_with(shown), "{command}");
    }
}
