use super::*;

const KEY_VERSION: &str = "0e7cd000000040008000000000000001";
const DECOMMISSION: &str = "metadata.annotations.hcp-identity.io/decommission";

fn between(before: &str, after: &str, arguments: &[&str]) -> Run {
    let (before, after) = (folder(&[("all.yaml", before)]), folder(&[("all.yaml", after)]));
    Run::of(
        binary().current_dir(&after).args(arguments).args([".", "--format", "json", "--previous"]).arg(before.path()),
    )
}

/// Each change, as `impact: summary`, and the errors of `check`, which has to fail whenever `diff` does.
#[track_caller]
fn review_texts(before: &str, after: &str) -> (Vec<String>, Vec<String>) {
    let diff = between(before, after, &["diff", "--fail-on", "destructive"]);
    let check = between(before, after, &["check"]);
    assert!(diff.status <= check.status && check.status < 2, "{}{}", diff.stderr, check.stderr);
    let text = |json: &Json| json.as_str().unwrap().to_owned();
    let changes = yaml(&diff.stdout)["changes"].as_array().unwrap().clone();
    let errors = check.findings().into_iter().filter_map(|it| it.strip_prefix("error ").map(String::from));
    (changes.iter().map(|it| text(&it["impact"]) + ": " + &text(&it["summary"])).collect(), errors.collect())
}

#[track_caller]
fn passes(before: &Objects, after: &Objects, changes: &[&str]) {
    let (found, errors) = review_texts(&before.to_documents(), &after.to_documents());
    assert_eq!(found, changes);
    assert_eq!(errors, [""; 0]);
}

/// The only change is destructive, has `words` in its summary, and is an error of `rule`.
#[track_caller]
fn fails(before: &Objects, after: &Objects, rule: &str, words: &str) {
    let (changes, errors) = review_texts(&before.to_documents(), &after.to_documents());
    let is_it = |change: &String| change.starts_with("destructive: ") && change.contains(words);
    assert!(matches!(&changes[..], [only] if is_it(only)), "{changes:?}");
    assert!(errors.contains(&rule.into()), "{errors:?}");
}

fn on_release(objects: Objects, version: &str) -> Objects {
    objects.set_json(HCP, "spec.properties.version.id", json!(version))
}

/// CAPZ's input without the entries of its AROCluster that `is_dropped`.
fn without_entries(objects: &Objects, is_dropped: impl Fn(&Json) -> bool) -> Objects {
    let mut entries = objects.get(INFRASTRUCTURE, "spec.resources").as_array().unwrap().clone();
    entries.retain(|entry| !is_dropped(entry));
    objects.clone().set_json(INFRASTRUCTURE, "spec.resources", entries.into())
}

#[test]
fn a_removal_passes_only_once_it_is_announced() {
    let without = |objects: &Objects| objects.clone().without(HCP);
    fails(&estate(), &without(&estate()), "cluster/removed", "is removed");
    let announced = estate().set(HCP, DECOMMISSION, "'true'");
    passes(&announced, &without(&announced), &["destructive: the cluster is removed"]);

    let (mut cluster, other) = (as_in_azure(), "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}");
    assert_eq!(review_texts(&cluster.to_string(), other).1, ["cluster/removed"]);
    cluster["tags"] = json!({"hcp-identity-decommission": "true"});
    assert_eq!(review_texts(&cluster.to_string(), other).1, [""; 0]);
}

#[test]
fn under_capz_the_entry_is_the_cluster() {
    let before = by_hand(&bare_under_capz());
    let pinned = before.clone().set(CONTROL_PLANE, "spec.resources.0.spec.azureName", "demo");
    passes(&before, &pinned, &[]);
    let renamed = pinned.set(CONTROL_PLANE, "spec.resources.0.metadata.name", "other");
    fails(&before, &renamed, "cluster/removed", "entry is renamed");
    fails(&before, &before.clone().set(CONTROL_PLANE, "spec.resources", "[]"), "cluster/removed", "is removed");
    fails(&before, &before.clone().without("Cluster/demo"), "aro/pruned-dependency", "holds the cluster");
}

#[test]
fn an_immutable_field_is_refused() {
    let before = estate();
    for (path, value, words) in [
        ("spec.azureName", "other".into(), "name in Azure"),
        ("spec.location", "northeurope".into(), "location"),
        ("spec.owner.armId", group("other"), "resource group"),
        ("spec.properties.api.visibility", "Private".into(), "api.visibility"),
        ("spec.properties.network.hostPrefix", "24".into(), "hostPrefix"),
        ("spec.properties.clusterImageRegistry.state", "Disabled".into(), "clusterImageRegistry"),
        (&format!("{PLATFORM}.managedResourceGroup"), "other".into(), "managedResourceGroup"),
        (&format!("{PLATFORM}.subnetReference.armId"), network("virtualNetworks/shared/subnets/b"), "worker subnet"),
        (&format!("{PLATFORM}.networkSecurityGroupReference.armId"), network("networkSecurityGroups/b"), "security"),
        (&format!("{KMS}.vaultName"), "other".into(), "vault"),
        (&format!("{KMS}.visibility"), "Private".into(), "kms.visibility"),
        (&format!("{KMS}.activeKey.name"), "other".into(), "key's name"),
    ] {
        fails(&before, &before.clone().set(HCP, path, &value), "aro/immutable", words);
    }
}

#[test]
fn another_spelling_of_the_same_is_no_change() {
    let before = estate();
    let by_object = "{group: managedidentity.azure.com, kind: UserAssignedIdentity, name: demo-cp-ingress}";
    let respelt = network("networkSecurityGroups/demo").replace("resourceGroups", "resourcegroups");
    let after = (before.clone().set(HCP, &format!("{PLATFORM}.networkSecurityGroupReference.armId"), &respelt))
        .set(HCP, &format!("{OPERATORS}.controlPlaneOperatorsReferences.ingress"), by_object)
        .set(HCP, "spec.location", "West Europe")
        .set(HCP, "spec.properties.network", "{hostPrefix: 23, networkType: OVNKubernetes}")
        .set(HCP, "apiVersion", "redhatopenshift.azure.com/v20261001");
    passes(&before, &after, &[]);
}

#[test]
fn what_is_not_confirmed_is_a_warning() {
    let before = estate();
    let path = format!("{PLATFORM}.managedResourceGroup");
    for after in [before.clone().unset(HCP, &path), before.clone().set(HCP, &path, "DEMO-managed")] {
        let run = between(&before.to_documents(), &after.to_documents(), &["check"]).exits(0);
        assert_eq!(run.findings(), ["warning aro/immutable"]);
    }
}

#[test]
fn a_config_cannot_replace_identities() {
    let before = bare();
    fails(
        &before,
        &before.clone().set(IAM, "spec.names.ingress", "router"),
        "aro/immutable",
        "ingress identity changes",
    );
    fails(&before, &before.clone().set(IAM, "spec.identityResourceGroup", "other"), "aro/immutable", "and 12 more");
    fails(&before, &before.clone().set(IAM, "spec.roles.ingress", "Reader"), "diff/destructive", "`roles.ingress`");
}

#[test]
fn a_release_rises_by_one_minor_at_a_time() {
    let at = |version| on_release(estate(), version);
    passes(&at("4.21"), &at("4.22"), &["disruptive: the release changes"]);
    fails(&at("4.20"), &at("4.22"), "aro/immutable", "release");
    fails(&at("4.22"), &at("4.21"), "aro/immutable", "release");
}

#[test]
fn the_key_rotates_only_under_a_new_api_on_a_cluster_that_can_encrypt_again() {
    let rotated = |objects: &Objects| replaced(objects, KEY_VERSION, "v2");
    let old_api = replaced(&estate(), "v1api20260630preview", "v1api20251223preview");
    passes(&estate(), &rotated(&estate()), &["disruptive: the key's version changes"]);
    passes(&old_api, &rotated(&estate()), &["disruptive: the key's version changes"]);
    fails(&old_api, &rotated(&old_api), "aro/immutable", "key's version");
    let (_, errors) = review_texts(&on_release(estate(), "4.21").to_documents(), &rotated(&estate()).to_documents());
    assert_eq!(errors, ["aro/immutable"]);
}

#[test]
fn what_a_running_cluster_needs_is_not_pruned() {
    let before = by_hand(&bare_under_capz());
    for (kind, words) in [
        ("RoleAssignment", "role assignment"),
        ("NetworkSecurityGroup", "network"),
        ("ResourceGroup", "holds the cluster"),
    ] {
        let after = without_entries(&before, |entry| entry["kind"] == kind);
        let (changes, errors) = review_texts(&before.to_documents(), &after.to_documents());
        assert!(changes.iter().any(|it| it.starts_with("destructive") && it.contains(words)), "{kind}: {changes:?}");
        assert!(errors.contains(&"aro/pruned-dependency".into()), "{kind}: {errors:?}");
    }
    let (changes, _) =
        review_texts(&before.to_documents(), &without_entries(&before, |it| it["kind"] == "Vault").to_documents());
    assert!(changes.iter().any(|it| it.contains("holds the key")), "{changes:?}");

    // The cluster names this one only by its ID.
    let identity = "UserAssignedIdentity/demo-dp-disk-csi-driver";
    fails(&estate(), &estate().without(identity), "aro/pruned-dependency", "an identity");
    let detached =
        estate().set(identity, "metadata.annotations.serviceoperator.azure.com/reconcile-policy", "detach-on-delete");
    passes(&detached, &detached.clone().without(identity), &[]);
}

#[test]
fn an_assignment_may_give_way_to_a_wider_one() {
    let before = estate();
    let ingress = assignments_of(&before, "demo-cp-ingress").remove(0);
    let after = (before.clone().set(&ingress, "spec.owner.armId", &group("network")))
        .set(&ingress, "spec.azureName", "a5510000-0000-4000-8000-000000000001")
        .set(&ingress, "metadata.name", "ingress-on-network");
    passes(&before, &after, &[]);
}

#[test]
fn the_objects_may_move_to_another_environment_and_are_still_guarded_there() {
    let application = |name: &str| {
        format!(
            "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\n\
             spec: {{source: {{repoURL: 'https://example.com/fleet', path: {name}}}}}\n"
        )
    };
    let (cluster, rest) = (Objects(vec![estate().get(HCP, "").clone()]), estate().without(HCP));
    let repository =
        Repository::with(&[("apps.yaml", &application("cluster")), ("cluster/all.yaml", &estate().to_documents())]);
    let statuses = || {
        ["check", "diff --fail-on destructive"].map(|it| repository.run(&format!("{it} . --previous-ref HEAD")).status)
    };
    repository.write(&[
        ("apps.yaml", &(application("cluster") + &application("azure"))),
        ("cluster/all.yaml", &cluster.to_documents()),
        ("azure/all.yaml", &rest.to_documents()),
    ]);
    assert_eq!(statuses(), [0, 0]);
    let pruned = rest.without("UserAssignedIdentity/demo-dp-disk-csi-driver");
    repository.commit().write(&[("azure/all.yaml", &pruned.to_documents())]);
    assert_eq!(statuses(), [1, 1]);
}
