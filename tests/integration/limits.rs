//! Past a limit the refusal is clear. Below it, large input is right. The benchmark shows that it is also quick.

use serde_json::json;

use crate::support::*;

#[test]
fn past_a_limit_the_cause_is_named() {
    let levels: String = (1..30).map(|i| format!("k{i}: &a{i} [*a{0}, *a{0}, *a{0}]\n", i - 1)).collect();
    let inputs = [
        (format!("kind: A\nspec: {}", "[".repeat(100_000)), "nest more than 200 levels"),
        (format!("kind: A\nk0: &a0 x\n{levels}"), "aliases expand to more than 1000000"),
        ("a: 1\n---\n".repeat(500_001), "more than 500000 objects"),
        ("{kind: List, items: [".repeat(10) + &"]}".repeat(10), "lists nest more than 8"),
    ];
    for (input, cause) in inputs {
        run(&["render", "-"], input).gives_up(cause);
    }
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused() {
    run(&["check", "/dev/zero"], "").gives_up("larger than 250 MB");
}

#[test]
fn a_long_list_is_appended_to() {
    let env = (0..5000).map(|n| json!({"name": format!("V{n}"), "value": "x"})).collect();
    let output = Objects::control_plane("managed").set_json(INGRESS, "pod.containers.0.env", env).output();
    assert_eq!(output.get(INGRESS, "pod.containers.0.env.5000.value"), "/mnt/certs/demo-ingress");
}

#[test]
fn a_generated_object_that_is_too_large_is_a_warning() {
    let path = "metadata.annotations.hypershift.openshift.io/shared-load-balancer-health-probe-path";
    let input = Objects::control_plane("managed").set_json(CLUSTER, path, json!("/x".repeat(600_000)));
    assert_eq!(input.evaluate().findings(), ["warning package/too-large"; 2]);
}
