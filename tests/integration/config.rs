//! Where a config comes from, and what is wrong with one.

use serde_json::json;

use crate::support::*;

fn with_function_config(objects: &Objects, config: &str) -> Run {
    run(&[], format!("{}functionConfig: {}\n", objects.to_list(), yaml(config)))
}

#[test]
fn an_item_a_function_config_and_a_config_map_are_equivalent() {
    let input = Objects::control_plane("workload").set(CONFIG, "spec.nativeSidecars", "false");
    let (items, expected) = (input.clone().without(CONFIG), input.output().without(CONFIG));
    assert_eq!(with_function_config(&items, &input.get(CONFIG, "").to_string()).exits(0).items(), expected);
    let map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: function-input},
        data: {images.tokenMinter: 'registry.example.com/ocp/hypershift:4.23', nativeSidecars: 'false'}}";
    assert_eq!(with_function_config(&items, map).exits(0).items(), expected);
    let empty = "{apiVersion: v1, kind: ConfigMap, metadata: {name: function-input}, data: {}}";
    assert_eq!(with_function_config(&input, empty).exits(0).items(), input.output());
}

#[test]
fn a_function_config_hides_the_configs_among_the_items() {
    let input = Objects::control_plane("managed");
    let check = "{apiVersion: hcp-identity.io/v1, kind: AzureIdentityCheck, metadata: {name: check}}";
    assert_eq!(with_function_config(&input, check).exits(0).items(), input);
}

#[test]
fn without_any_config_wire_runs_with_its_defaults() {
    let input = Objects::control_plane("workload").without(CONFIG);
    input.refused("config/missing", "ocp-release:4.23.0-multi --image-for=hypershift");
}

#[test]
fn a_wrong_key_kind_or_value_comes_with_its_fix() {
    let faults = [
        ("spec.nativeSidecar", "false", "config/unknown-key", "did you mean `nativeSidecars`?"),
        ("spec.tokenMinter", "image", "config/unknown-key", "it belongs under `images`"),
        ("spec.onConflict", "replace", "config/invalid", "did you mean `Replace`?"),
        ("spec.kms.promotedKeyVersion", "12345678", "config/invalid", "quote it"),
        ("spec.workloads", "[{role: ingress}]", "config/missing", "`name` is required"),
        ("apiVersion", "hcp-identity.io/v2", "config/invalid", "hcp-identity.io/v1"),
        ("kind", "AzureIdentityConfg", "config/unknown-kind", "did you mean `AzureIdentityConfig`?"),
    ];
    for (path, value, rule, fix) in faults {
        Objects::control_plane("managed").set(CONFIG, path, value).refused(rule, fix);
    }
    let foreign = with_function_config(&Objects(Vec::new()), "{apiVersion: example.com/v1, kind: SetLabels}");
    assert_eq!(foreign.exits(1).findings(), ["error config/unknown-kind"]);
}

#[test]
fn two_configs_may_share_a_cluster_only_for_different_targets() {
    let mut input = Objects::control_plane("managed");
    input.0.push(input.clone().set(CONFIG, "metadata.name", "second").0.remove(0));
    input.refused("config/overlap", "narrow one `clusterSelector`");
    let output = input.set("AzureIdentityConfig/second", "spec.target", "Guest").output();
    assert!(output.has("Secret/azure-disk-credentials") && output.has("Secret/azure-disk-csi-config"));
}

#[test]
fn a_selector_needs_every_key_to_match() {
    let input = Objects::control_plane("managed").set(CLUSTER, "metadata.labels", "{tier: gold}");
    let selects =
        |selector| input.clone().set(CONFIG, "spec.clusterSelector", selector).output().0.len() > input.0.len();
    assert!(selects("{namespace: clusters, matchLabels: {tier: gold}}"));
    assert!(!selects("{name: demo, matchLabels: {tier: silver}}") && !selects("{name: demo, namespace: other}"));
}

#[test]
fn the_config_flag_replaces_the_configs_of_the_input() {
    let config = Objects::control_plane("managed").set(CONFIG, "spec.target", "Guest").0[0].to_string();
    let path = folder(&[("guest.json", &config)]);
    let arguments = ["render", "functions/wire/example", "--config"];
    let rendered = Run::of(binary().args(arguments).arg(path.path().join("guest.json"))).exits(0).stdout;
    assert!(rendered.contains("azure-disk-credentials") && !rendered.contains("azure-cloud-config"));
}

#[test]
fn the_parameters_of_an_argo_cd_application_override_keys() {
    let generate = |parameters: serde_json::Value| {
        let example = in_repository("functions/wire/example");
        Run::of(binary().arg("argocd").current_dir(example).env("ARGOCD_APP_PARAMETERS", parameters.to_string()))
    };
    assert_eq!(generate(json!(null)).exits(0).stdout, run(&["render", "functions/wire/example"], "").stdout);
    let parameters =
        json!([{"name": "nativeSidecars", "string": "false"}, {"name": "images", "map": {"tokenMinter": "x:1"}}]);
    let output = Objects::parse(&generate(parameters).exits(0).stdout);
    assert_eq!(output.get(INGRESS, "pod.containers.1.image"), "x:1");
    assert_contains(
        output.get(API_SERVER, "pod.containers.1.image").as_str().unwrap(),
        "azure-kms-encryption-provider",
    );
    let unknown = generate(json!([{"name": "native", "string": "false"}])).exits(1);
    assert!(unknown.stdout.is_empty() && unknown.stderr.contains("the parameter `native`"));
    generate(json!({})).gives_up("not a JSON list");
}

#[test]
fn as_a_legacy_plugin_it_reads_and_writes_bare_documents() {
    let input = Objects::control_plane("managed");
    let root = folder(&[("kust-plugin-config-1", &input.0[0].to_string())]);
    let mut plugin = binary();
    plugin.env("KUSTOMIZE_PLUGIN_CONFIG_ROOT", root.path()).arg(root.path().join("kust-plugin-config-1"));
    let run = Run::of(plugin.write_stdin(input.clone().without(CONFIG).to_documents())).exits(0);
    assert_eq!(Objects::parse(&run.stdout), input.output().without(CONFIG));
}
