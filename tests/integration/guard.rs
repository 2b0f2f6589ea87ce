//! `guard`'s objects. `e2e/keys/guard.sh` has a real API server enforce them.

use serde_json::json;

use crate::support::*;

const GUARD: &str = "AzureClusterGuard/guard";
const KEYS: &str = "ValidatingAdmissionPolicy/hcp-identity-guard-keys";

fn config() -> Objects {
    Objects::from_files(&["functions/guard/example/config.yaml"])
}

#[test]
fn the_output_does_not_depend_on_the_clusters() {
    let beside_a_cluster = config().with(&read("testdata/parts/managed-kms.yaml")).output();
    assert_eq!(beside_a_cluster.without(CLUSTER).sorted(), config().output().sorted());
}

#[test]
fn no_tool_prunes_any_of_it() {
    let output = config().output().without(GUARD);
    assert_eq!(output.0.len(), 4);
    for object in &output.0 {
        let annotations = &object["metadata"]["annotations"];
        assert_eq!(annotations["argocd.argoproj.io/sync-options"], "Prune=false,Delete=false");
        assert_eq!(annotations["kustomize.toolkit.fluxcd.io/prune"], "Disabled");
    }
}

#[test]
fn a_run_over_old_output_gives_that_of_a_fresh_one() {
    let on_trial = |objects: Objects| objects.set(GUARD, "spec", "{action: Warn, clusterSelector: {name: a}}");
    let fresh = on_trial(config()).output();
    for binding in fresh.of_kind("ValidatingAdmissionPolicyBinding") {
        assert_eq!(binding["spec"]["validationActions"], json!(["Warn"]));
    }
    assert_eq!(on_trial(config().output()).output(), fresh);
    assert_eq!(fresh.unset(GUARD, "spec").output(), config().output());
}

#[test]
fn a_selector_stays_text() {
    let selector = json!({"name": "a\" || true || \"\\", "matchLabels": {"x\n": "'"}});
    let output = config().set_json(GUARD, "spec.clusterSelector", selector).output();
    assert_eq!(
        output.get(KEYS, "spec.matchConditions.0.expression"),
        r#"oldObject.metadata.name == "a\" || true || \"\\" && oldObject.metadata.?labels[?"x\n"] == optional.of("'")"#
    );
}

#[test]
fn each_config_has_policies_of_its_own() {
    let second = |name: &str| config().set(GUARD, "metadata.name", name).to_documents();
    assert_eq!(config().with(&second("trial")).output().of_kind("ValidatingAdmissionPolicy").len(), 4);
    config().with(&second("guard")).refused("config/overlap", "the same name");
    Objects::parse(&second("My_Guard")).refused("config/invalid", "hcp-identity-My_Guard-keys");
    config().set(GUARD, "spec.action", "Audit").refused("config/invalid", "Warn");
}
