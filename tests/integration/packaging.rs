//! What builds a release has to agree with the crate.

use crate::support::*;

const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

#[test]
fn the_workflows_and_the_image_use_the_rust_version_of_the_crate() {
    for (workflow, job) in [("release", "binaries"), ("check", "check")] {
        let job = &yaml(&read(format!(".github/workflows/{workflow}.yaml")))["jobs"][job];
        assert_eq!(job["env"]["RUSTUP_TOOLCHAIN"], RUST_VERSION);
        let first_command = job["steps"].as_array().unwrap().iter().find_map(|step| step["run"].as_str());
        assert_contains(first_command.unwrap(), r#"rustup toolchain install "$RUSTUP_TOOLCHAIN""#);
    }
    assert_contains(&read("Dockerfile"), &format!("FROM rust:{RUST_VERSION} "));
}

#[test]
fn each_image_and_action_in_an_example_has_the_version_of_the_crate() {
    let reference = regex_lite::Regex::new(r"/hcp-identity(?::|@v)(\d+\.\d+\.\d+)").unwrap();
    let folders = ["README.md", "docs", "e2e", "examples", "functions"].map(in_repository);
    let mut count = 0;
    for file in folders.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path()) {
        for found in reference.captures_iter(&std::fs::read_to_string(&file).unwrap_or_default()) {
            assert_eq!(&found[1], env!("CARGO_PKG_VERSION"), "{}", file.display());
            count += 1;
        }
    }
    assert!(count > 0);
}
