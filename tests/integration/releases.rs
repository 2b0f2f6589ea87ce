//! What differs between OpenShift releases, and how a cluster's release is found.

use std::fmt::Write;

use serde_json::Value as Json;

use crate::support::*;

const RELEASES: [&str; 7] = ["4.19", "4.20", "4.21", "4.22", "4.23", "5.0", "5.1"];
const API_SERVER: &str = "Deployment/kube-apiserver";
const RELEASE_ANNOTATION: &str = "metadata.annotations.hcp-identity.io/release";
const BY_DIGEST: &str = "registry.example.com/ocp@sha256:4a19";

fn on(release: &str, objects: Objects) -> Objects {
    objects.set(CLUSTER, "spec.release.image", &format!("registry.example.com/ocp:{release}.3-multi"))
}

fn cluster(kind: &str, release: &str) -> Objects {
    on(release, Objects::control_plane(kind))
}

/// A cluster with every field that only some releases read.
fn demanding(kind: &str, release: &str) -> Objects {
    let puller = "/subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/demo/providers/\
        Microsoft.ManagedIdentity/userAssignedIdentities/puller";
    cluster(kind, release).set(CLUSTER, "azure.containerRegistry.credentials.managedIdentity.resourceID", puller).set(
        CLUSTER,
        "metadata.annotations.hypershift.openshift.io/shared-load-balancer-health-probe-path",
        "/ready",
    )
}

fn rules_of(run: &Run) -> Vec<String> {
    let about_releases = run.results().into_iter().map(|it| format!("{} {}", it["severity"], it["tags"]["rule"]));
    about_releases.map(|line| line.replace('"', "")).filter(|line| line.contains("release")).collect()
}

/// The parts of the output that differ between releases, with the Secrets decoded.
fn wiring(output: &Objects) -> String {
    let mut text = String::new();
    let for_nodes = output.get("ConfigMap/azure-cloud-config", "data.cloud.conf").as_str().unwrap();
    writeln!(text, "## ConfigMap azure-cloud-config\n{for_nodes}").unwrap();
    for secret in ["azure-cloud-config", "azure-disk-csi-config"] {
        writeln!(text, "## Secret {secret}\n{}", output.secret(secret, "cloud.conf")).unwrap();
    }
    writeln!(text, "## Deployments").unwrap();
    for deployment in output.of_kind("Deployment") {
        let (name, pod) = (deployment["metadata"]["name"].as_str().unwrap(), &deployment["spec"]["template"]["spec"]);
        writeln!(text, "{name}: init {:?}, then {:?}", names(&pod["initContainers"]), names(&pod["containers"]))
            .unwrap();
    }
    writeln!(text, "kube-apiserver's arguments: {}", output.get(API_SERVER, "pod.containers.0.args")).unwrap();
    text
}

#[test]
fn each_release_has_its_golden_wiring() {
    for release in RELEASES {
        let modes =
            ["managed-kms", "workload"].map(|kind| format!("# {kind}\n{}", wiring(&demanding(kind, release).output())));
        // 5.0 is another name for 4.23.
        let file = format!("testdata/releases/{}.txt", release.replace("5.0", "4.23"));
        assert_current(in_repository(&file), &modes.join("\n"));
    }
}

#[test]
fn rendering_over_another_releases_output_gives_what_a_fresh_run_gives() {
    for kind in ["managed-kms", "workload", "workload-kms"] {
        let fresh = ["4.19", "4.20", "4.21", "4.22", "5.1"].map(|release| (release, demanding(kind, release).output()));
        let neighbours = fresh.windows(2).map(|pair| (&pair[0], &pair[1])).chain([(&fresh[0], &fresh[4])]);
        for (older, newer) in neighbours {
            for ((from, earlier), (to, expected)) in [(older, newer), (newer, older)] {
                let rendered = run(&[], on(to, earlier.clone()).to_list()).exits(0).items();
                assert_eq!(rendered.sorted(), expected.clone().sorted(), "{kind} from {from} to {to}");
            }
        }
    }
}

#[test]
fn the_annotation_outranks_the_tag_and_the_tag_the_status() {
    let release = |objects: &Objects| {
        let explained = run(&["explain", "--format", "json", "-"], objects.to_documents()).exits(0);
        let release = &serde_json::from_str::<Json>(&explained.stdout).unwrap()["clusters"][0]["release"];
        format!("{} {}", release["version"], release["source"]).replace('"', "")
    };
    let tagged = cluster("managed", "4.21").set(CLUSTER, "status.version.desired.version", "4.20.9");
    assert_eq!(release(&tagged), "4.21 imageTag");
    assert_eq!(release(&tagged.clone().set(CLUSTER, RELEASE_ANNOTATION, "'4.19'")), "4.19 annotation");
    assert_eq!(release(&tagged.set(CLUSTER, "spec.release.image", BY_DIGEST)), "4.20 status");
    assert_eq!(release(&cluster("managed", "2026.01")), "null null");
}

#[test]
fn an_annotation_that_is_a_number_or_no_version_is_refused() {
    let annotated = |value| cluster("managed", "4.21").set(CLUSTER, RELEASE_ANNOTATION, value);
    annotated("4.20").refused("cluster/invalid-field", "quote it");
    annotated("latest").refused("cluster/invalid-field", "not a version of OpenShift");
}

#[test]
fn an_unknown_or_newer_release_gets_the_newest_wiring_and_a_note() {
    let newest = cluster("managed-kms", "5.1").evaluate();
    assert_eq!(rules_of(&newest), [""; 0]);
    let by_digest = cluster("managed-kms", "5.1").set(CLUSTER, "spec.release.image", BY_DIGEST);
    for input in [by_digest, cluster("managed-kms", "5.7"), cluster("managed-kms", "4.24")] {
        let run = input.evaluate();
        assert_eq!(rules_of(&run), ["info wire/unknown-release"]);
        assert_eq!(wiring(&run.items()), wiring(&newest.items()));
    }
}

#[test]
fn a_mode_that_the_release_lacks_is_a_warning_and_gets_the_nearest_release_that_has_it() {
    for (kind, lacking, first) in [("workload", "4.20", "4.21"), ("workload-kms", "4.22", "4.23")] {
        let (early, in_time) = (cluster(kind, lacking), cluster(kind, first));
        assert_eq!(rules_of(&early.evaluate()), ["warning cluster/release-mode"]);
        assert_eq!(rules_of(&in_time.evaluate()), [""; 0]);
        assert_eq!(wiring(&early.output()), wiring(&in_time.output()));
        assert_contains(&early.check().exits(0).stdout, "cluster/release-mode");
        assert!(!in_time.check().exits(0).stdout.contains("cluster/release-mode"));
    }
}

#[test]
fn the_config_outranks_the_release_on_native_sidecars() {
    for (release, is_native) in [("4.21", true), ("4.22", false)] {
        let output = cluster("workload", release).set_json(CONFIG, "spec.nativeSidecars", is_native.into()).output();
        assert_eq!(names(output.get(INGRESS, "pod.initContainers")).contains(&"cloud-token-minter"), is_native);
    }
}

#[test]
fn ingress_cannot_be_disabled_before_4_20() {
    for (release, is_wired) in [("4.19", true), ("4.20", false)] {
        let output = cluster("managed", release).set(CLUSTER, "spec.capabilities.disabled", "[Ingress]").output();
        assert_eq!(output.has("SecretProviderClass/managed-azure-ingress"), is_wired, "{release}");
    }
}
