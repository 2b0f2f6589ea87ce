use super::prelude::*;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::krm::Location;
use crate::workload::class;

static RULE: Rule = Rule {
    id: "csi/encoding-mismatch",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "One Key Vault secret is read with two encodings.",
    help: "Only one can fit the stored bytes, which cannot be seen from here. It is an error when a \
        SecretProviderClass differs from the HostedCluster that names the secret, and otherwise a warning. Reading a \
        secret both as it is stored and decoded is allowed.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
       azureAuthenticationConfig:
         managedIdentities:
           controlPlane:
             managedIdentitiesKeyVault: {name: app-vault}
             ingress: {credentialsSecretName: app, objectEncoding: base64}
 ---
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   parameters:
     keyvaultName: app-vault
     objects: |
       array:
         - |
           objectName: app
           objectType: secret
+          objectEncoding: base64
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    let mut first = HashMap::new();
    let mut compare = |vault: Option<&str>, secret: &str, encoding: String, location: &Location| {
        let Some(vault) = vault.filter(|_| !is_unfinished(secret) && !is_unfinished(&encoding)) else { return };
        let key = location.object();
        let (other, theirs) =
            first.entry(format!("{vault}/{secret}").to_lowercase()).or_insert_with(|| (key.clone(), encoding.clone()));
        // utf-8 is a plain copy, which cannot fail. But a component needs its credential as the cluster says.
        if !other.is(HOSTED_CLUSTER) && [&*encoding, &**theirs].contains(&"utf-8") {
            if *theirs == "utf-8" {
                (*other, *theirs) = (key.clone(), encoding);
            }
        } else if *theirs != encoding {
            let defies_cluster = other.is(HOSTED_CLUSTER) && !key.is(HOSTED_CLUSTER);
            let problem = format!(
                "`{secret:.127}` is read as {encoding:.20} here and as {theirs:.20} by {other}, and one \
                 would fail to decode"
            );
            let fix = "make them agree";
            report.add(location.finding(&RULE, problem, fix).warning_if(!defies_cluster));
        }
    };
    for intent in index.intents() {
        let vault = intent.credentials_vault.as_ref().and_then(|vault| Some(&**vault.name.known()?));
        for credential in intent.components.iter().filter_map(|component| component.vault_credential.as_ref()) {
            let location = credential.encoding.location();
            if let (Some(name), Some(&Some(encoding))) = (credential.name.known(), credential.encoding.known())
                && location.state() != FieldState::Missing
            {
                compare(vault, name, encoding.into(), location);
            }
        }
    }
    for class in index.open_all(SECRET_PROVIDER_CLASS) {
        let Some(parameters) = class::parameters(&class) else { continue };
        for object in class::objects(&parameters).iter().flatten().filter(|object| object.get("objectType") == "secret")
        {
            compare(
                parameters.get("keyvaultName").known(),
                object.get("objectName"),
                object.encoding(),
                &parameters.get("objects").location(),
            );
        }
    }
}
