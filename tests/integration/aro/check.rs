//! Each rule's manual page has its plainest case. These are the ones around it.

use super::*;

const SOUND: [&str; 0] = [];

#[test]
fn a_sound_cluster_passes_in_each_shape() {
    assert_eq!(estate().check().findings(), SOUND);
    assert_eq!(by_hand(&bare_under_capz()).check().findings(), SOUND);
    let files = folder(&[("cluster.json", &as_in_azure().to_string())]);
    let run = Run::of(binary().current_dir(&files).args(["check", "cluster.json", "--format", "json"]));
    assert_eq!(run.findings(), ["info aro/missing-assignment"]);
}

#[test]
fn each_role_assignment_is_missed() {
    let estate = estate();
    let mut unconfirmed = Vec::new();
    for id in estate.ids().iter().filter(|id| id.starts_with("RoleAssignment/")) {
        match &estate.clone().without(id).check().findings()[..] {
            [only] if only == "error aro/missing-assignment" => {}
            [only] if only == "warning aro/missing-assignment" => unconfirmed.push(id.clone()),
            other => panic!("{id}: {other:?}"),
        }
    }
    assert_eq!(unconfirmed, assignments_of(&estate, "demo-cp-image-registry"));
}

#[test]
fn what_the_service_accepts_in_place_of_an_assignment_passes() {
    let estate = estate();
    let ingress = assignments_of(&estate, "demo-cp-ingress").remove(0);
    let on = |scope: &str| estate.clone().set(&ingress, "spec.owner.armId", scope).check().findings();
    assert_eq!(on(&group("NETWORK")), SOUND);
    assert_eq!(on(&network("virtualNetworks/shared/subnets/demo-workers")), SOUND);
    assert_eq!(on(&network("virtualNetworks/shared/subnets/other")), ["error aro/missing-assignment"]);

    let with_role = |guid| replaced(&estate, INGRESS_ROLE, guid).check().findings();
    assert_eq!(with_role(azure::CONTRIBUTOR), SOUND);
    assert_eq!(with_role(azure::CRYPTO_USER), ["error aro/missing-assignment"]);
    assert_eq!(with_role("c0570000-0000-4000-8000-000000000001"), ["info aro/missing-assignment"]);
}

#[test]
fn the_two_forms_of_a_reference_mix() {
    let by_object = "{group: managedidentity.azure.com, kind: UserAssignedIdentity, name: demo-cp-ingress}";
    let at = |operator| format!("{OPERATORS}.controlPlaneOperatorsReferences.{operator}");
    assert_eq!(estate().set(HCP, &at("ingress"), by_object).check().findings(), SOUND);
    let twice = estate().set(HCP, &at("disk-csi-driver"), by_object).check().findings();
    assert!(twice.contains(&"error aro/repeated-identity".into()), "{twice:?}");
}

#[test]
fn the_vault_is_named_where_the_api_version_has_it() {
    let old_form = estate().unset(HCP, &format!("{KMS}.vaultName"));
    let old_form = old_form.set(HCP, &format!("{KMS}.activeKey.vaultName"), "demo-etcd");
    let run = old_form.check();
    assert_eq!(run.findings(), ["error aro/encryption"]);
    assert_contains(&run.stdout, "move it");
    assert_eq!(replaced(&old_form, "v1api20260630preview", "v1api20240610preview").check().findings(), SOUND);
}

#[test]
fn a_placeholder_is_a_note() {
    for value in ["5b5e0000-0000-4000-8000-000000000002", "demo-etcd", "shared", "4.22", "CustomerManaged"] {
        let findings = replaced(&estate(), value, "${VALUE}").check().findings();
        assert_eq!(findings, ["info package/placeholder"], "{value}");
    }
}
