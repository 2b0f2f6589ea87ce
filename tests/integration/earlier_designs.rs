//! Certificates, the third API shape, drafts that never shipped, and the MSI override.

use crate::support::*;

const PRINCIPAL: &str = "Secret/principal";
const TENANT: &str = "7e4a0000-0000-4000-8000-000000000077";

fn first_form() -> Objects {
    let secret = format!(
        "{{apiVersion: v1, kind: Secret, metadata: {{name: principal, namespace: clusters}}, stringData:
        {{AZURE_CLIENT_ID: id, AZURE_CLIENT_SECRET: hunter2, AZURE_SUBSCRIPTION_ID: sub, AZURE_TENANT_ID: {TENANT}}}}}"
    );
    let cluster = Objects::control_plane("certificate").unset(CLUSTER, "azure.tenantID");
    cluster.set(CLUSTER, "azure.credentials.name", "principal").with(&secret)
}

fn msi() -> Objects {
    Objects::control_plane("workload-kms").set(CONFIG, "spec.authentication", "MSI")
}

#[test]
fn the_first_form_takes_the_tenant_from_its_secret_and_warns() {
    let run = first_form().evaluate();
    assert_eq!(run.items().get(INGRESS, "pod.containers.0.env.ARO_HCP_TENANT_ID.value"), TENANT);
    assert_eq!(run.items().secret("azure-credential-information", "AZURE_CLIENT_SECRET"), "hunter2");
    assert_eq!(run.findings(), ["warning wire/client-secret"]);
    assert!(!run.stderr.contains("hunter2"));
    let data = run.items().get("Secret/azure-credential-information", "data").clone();
    let encoded = first_form().unset(PRINCIPAL, "stringData").set_json(PRINCIPAL, "data", data);
    assert_eq!(encoded.output().without(PRINCIPAL), run.items().without(PRINCIPAL));
}

#[test]
fn the_secret_of_the_first_form_has_to_be_readable() {
    let rule = "package/unreadable-secret";
    first_form().without(PRINCIPAL).refused(rule, "Secret clusters/principal is not in the input");
    first_form().set(PRINCIPAL, "stringData.AZURE_CLIENT_SECRET", "ENC[AES256_GCM,data:x]").refused(rule, "SOPS");
    first_form().unset(PRINCIPAL, "stringData.AZURE_TENANT_ID").refused(rule, "no key `AZURE_TENANT_ID`");
}

#[test]
fn kms_with_certificates_uses_the_current_layout() {
    let encryption = Objects::control_plane("managed-kms").get(CLUSTER, "spec.secretEncryption").clone();
    let identity = format!("{{clientID: {}, certificateName: demo-kms}}", client_id(9));
    let output = Objects::control_plane("certificate")
        .set_json(CLUSTER, "spec.secretEncryption", encryption)
        .set(CLUSTER, "spec.secretEncryption.kms.azure.kms", &identity)
        .output();
    let config = yaml(&output.secret("azure-kms-config", "cloud.conf"));
    assert_eq!(config["aadClientId"], client_id(9));
    assert_eq!(config["aadClientCertPath"], "/mnt/certs/demo-kms");
    assert!(output.has("SecretProviderClass/managed-azure-kms"));
}

#[test]
fn the_third_shape_wires_like_the_managed_mode() {
    let today = Objects::control_plane("managed");
    let identities = today.get(CLUSTER, "azure.azureAuthenticationConfig.managedIdentities").clone();
    let third = today.clone().unset(CLUSTER, "azure.azureAuthenticationConfig");
    let third = third.set_json(CLUSTER, "azure.managedIdentities", identities);
    assert_eq!(third.output().without(CLUSTER), today.output().without(CLUSTER));
}

#[test]
fn a_field_of_a_draft_points_to_the_field_of_today() {
    let drafts = [
        ("azure.msiClientIDs", "azureAuthenticationConfig"),
        ("azure.controlPlaneManagedIdentities", "azureAuthenticationConfig"),
        ("spec.secretEncryption.kms.azure.selfManagedKMS", "workloadIdentity"),
    ];
    for (draft, today) in drafts {
        Objects::control_plane("workload-kms").set(CLUSTER, draft, "{a: b}").refused("cluster/misspelt-field", today);
    }
}

#[test]
fn the_msi_override_delivers_nothing_but_client_ids() {
    let output = msi().output();
    assert_eq!(output.get(INGRESS, "pod.containers.0.env.ARO_HCP_MI_CLIENT_ID.value"), &client_id(5));
    assert_eq!(output.get("AzureClusterIdentity/demo", "spec.type"), "UserAssignedMSI");
    let kms = yaml(&output.secret("azure-kms-config", "cloud.conf"));
    assert_eq!(kms["useManagedIdentityExtension"], true);
    assert_eq!(kms["userAssignedIdentityID"], client_id(9));
    assert!(output.of_kind("SecretProviderClass").is_empty() && !output.to_list().contains("token-minter"));
}

#[test]
fn a_switch_to_msi_says_that_the_capz_identity_must_be_created_again() {
    let switched = Objects::control_plane("managed").output().set(CONFIG, "spec.authentication", "MSI");
    assert_eq!(switched.evaluate().findings(), ["warning wire/msi", "warning wire/identity-type"]);
    let silenced = msi().set(CONFIG, "metadata.annotations.hcp-identity.io/ignore", "wire/msi");
    assert_eq!(silenced.evaluate().stderr, "");
}

#[test]
fn the_adapter_reads_its_credentials_from_a_secret() {
    let adapter = "{initImage: init, serverImage: server, credentialsSecret: principal}";
    let output = msi().set(CONFIG, "spec.msi.adapter", adapter).output();
    assert_eq!(names(output.get(INGRESS, "pod.initContainers")), ["adapter-init"]);
    let env = output.get(INGRESS, "pod.containers.adapter-server.env").as_array().unwrap();
    assert!(env.len() == 3 && env.iter().all(|variable| variable["valueFrom"]["secretKeyRef"]["name"] == "principal"));
    let unused = Objects::control_plane("managed").set(CONFIG, "spec.msi.adapter", adapter);
    unused.refused("config/invalid", "authentication: MSI");
}

#[test]
fn a_proxy_without_the_exemption_is_a_warning_and_is_not_edited() {
    let with_proxy = |exempt: &str| {
        let env = format!("[{{name: HTTP_PROXY, value: 'http://proxy'}}, {{name: NO_PROXY, value: '{exempt}'}}]");
        let run = msi().set(INGRESS, "pod.containers.0.env", &env).evaluate();
        assert_eq!(run.items().get(INGRESS, "pod.containers.0.env.NO_PROXY.value"), exempt);
        run.findings().contains(&"warning wire/proxy".into())
    };
    assert!(with_proxy(".svc") && !with_proxy(".svc, 169.254.0.0/16"));
}
