//! `issuer`. `e2e/issuer.sh` compares its documents with those of a real API server, and gives it private keys.

use std::fs;
use std::path::Path;

use crate::support::*;

const CURRENT: &str = "--key=testdata/keys/current.pub";
const PREVIOUS: &str = "--key=testdata/keys/previous.pub";
const CURRENT_ID: &str = "e26KTqGU0Xo9wH4VEQyQBrEiF0McXUiKYM_piOlEFb0";
const PREVIOUS_ID: &str = "PJqa1_KWd2V2U84gGnKp2KNdKz1VQWRBBzbFzAMor2g";

fn demo() -> String {
    read("testdata/parts/workload.yaml")
}

fn issuer(git: &str, site: &Path, flags: &[&str]) -> Run {
    Run::of(binary().args(["issuer", "-", "--output-dir"]).arg(site).args(flags).write_stdin(git))
}

fn published(site: &Path) -> Vec<String> {
    let keys = yaml(&read(site.join("openid/v1/jwks")))["keys"].as_array().unwrap().clone();
    keys.iter().map(|key| key["kid"].as_str().unwrap().into()).collect()
}

#[test]
fn a_rotation_publishes_both_keys_and_warns_when_one_is_left_out() {
    let site = folder(&[("index.html", "kept")]);
    let both = issuer(&demo(), site.path(), &[CURRENT, PREVIOUS, CURRENT]).exits(0);
    assert_eq!((published(site.path()), both.stderr.as_str()), (vec![CURRENT_ID.into(), PREVIOUS_ID.into()], ""));
    let discovery = yaml(&read(site.path().join(".well-known/openid-configuration")));
    assert_eq!(discovery["jwks_uri"], "https://oidc.example.com/demo/openid/v1/jwks");

    assert_contains(&issuer(&demo(), site.path(), &[CURRENT]).exits(0).stderr, &format!("{PREVIOUS_ID} is left out"));
    assert_eq!(published(site.path()), [CURRENT_ID]);
    assert_eq!(read(site.path().join("index.html")), "kept");
}

#[test]
fn nothing_is_written_unless_the_issuer_and_every_key_are_known() {
    let parent = folder(&[]);
    let site = parent.path().join("site");
    let two = format!("{}---\n{}", demo(), demo().replace("demo", "other"));
    for (git, message) in [
        (two.clone(), "choose a cluster with `--cluster`"),
        (demo().replace("https://oidc.example.com/demo", "${ISSUER}"), "is a placeholder"),
        (demo().replace("issuerURL", "channel"), "`issuerURL` is missing"),
    ] {
        assert_contains(&issuer(&git, &site, &[CURRENT]).exits(1).stderr, message);
    }
    issuer(&demo(), &site, &[CURRENT, "--key=README.md"]).gives_up("README.md: this is not PEM text");
    issuer(&demo(), &site, &["--key=testdata/certificates/ca.pem"]).gives_up("this is not an RSA key");
    issuer(&demo(), &site, &["--key=-"]).gives_up("standard input");
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);

    assert_contains(&issuer(&two, &site, &[CURRENT, "--cluster=other"]).exits(0).stdout, "example.com/other/openid");
}
