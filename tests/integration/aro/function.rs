use super::*;

fn counts(objects: &Objects) -> [usize; 3] {
    ["UserAssignedIdentity", "RoleAssignment", "FederatedIdentityCredential"].map(|kind| objects.of_kind(kind).len())
}

#[test]
fn a_bare_cluster_gets_its_identities_and_comes_after_its_role_assignments() {
    let output = bare().output();
    assert_eq!(counts(&output), [13, 28, 0]);
    assert_eq!(output.get(HCP, "spec.identity.userAssignedIdentities").as_array().unwrap().len(), 10);
    assert_eq!(output.get(HCP, "metadata.annotations.argocd.argoproj.io/sync-wave"), "1");
    assert_eq!(output.check().findings(), [""; 0]);
}

#[test]
fn under_capz_the_objects_go_where_the_cluster_waits_for_them() {
    let output = bare_under_capz().output();
    assert_eq!(output.ids(), bare_under_capz().ids());
    let entries = Objects(output.get(INFRASTRUCTURE, "spec.resources").as_array().unwrap().clone());
    // Three are for the route table.
    assert_eq!(counts(&entries), [13, 31, 0]);
    assert_eq!(output.check().findings(), [""; 0]);
    bare_under_capz().without(INFRASTRUCTURE).refused("aro/unresolved-reference", "");
}

#[test]
fn what_the_input_has_is_left_alone_and_not_doubled() {
    let whole = estate().with(&read("examples/aro/cluster/iam.yaml"));
    assert_eq!(whole.output(), whole);

    let lost = assignments_of(&whole, "demo-cp-ingress").remove(0);
    let mended = whole.clone().without(&lost).output();
    assert_eq!((counts(&mended), mended.get(&lost, "spec")), ([13, 28, 0], whole.get(&lost, "spec")));
}

#[test]
fn a_role_further_up_is_not_assigned_again() {
    let whole = estate().with(&read("examples/aro/cluster/iam.yaml"));
    let assignment = assignments_of(&whole, "demo-cp-ingress").remove(0);
    let wider = whole.set(&assignment, "spec.owner.armId", &group("network"));
    assert_eq!(wider.output(), wider);
}

#[test]
fn a_run_over_old_output_gives_what_a_fresh_run_gives() {
    let moved = |objects: Objects| objects.set(IAM, "spec.names.ingress", "'{name}-router'").output();
    let specs = |objects: Objects| Vec::from_iter(objects.sorted().0.into_iter().map(|it| it["spec"].clone()));
    assert_eq!(specs(moved(bare().output())), specs(moved(bare())));
}

#[test]
fn without_a_subscription_nothing_is_generated() {
    let objects = bare_under_capz().unset(CONTROL_PLANE, "spec.subscriptionID");
    objects.refused("aro/unresolved-reference", "subscription");
    objects.set(IAM, "spec.subscriptionID", "5b5e0000-0000-4000-8000-000000000002").evaluate();
}

#[test]
fn without_a_config_only_a_bare_cluster_gets_a_warning() {
    let warnings = |command, objects: Objects| run(&[command, "-"], objects.to_documents()).exits(0).stderr;
    assert_contains(&warnings("render", bare().without(IAM)), "add an AzureIAMConfig");
    assert_eq!([warnings("render", estate()), warnings("iam", estate())], ["", ""]);
}
