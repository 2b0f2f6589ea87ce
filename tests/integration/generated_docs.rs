//! What is generated from the code is stored as it is now. `REFRESH=1 cargo test` writes it again.

use crate::support::*;

#[test]
fn the_rule_reference_is_current() {
    assert_current("docs/rules.md", &run(&["rules", "--markdown"], "").exits(0).stdout);
}

#[test]
fn each_function_definition_has_the_current_schema() {
    for function in ["wire", "check", "iam", "capz", "bootstrap"] {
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
    let examples: Vec<_> = readme.split("\n$ hcp-identity ").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (command, shown) = example.split_once("\n...\n").unwrap().0.split_once('\n').unwrap();
        assert!(run(&command.split(' ').collect::<Vec<_>>(), "").stdout.starts_with(shown), "{command}");
    }
}
