use super::prelude::*;
use crate::krm::Location;

static RULE: Rule = Rule {
    id: "identity/shared",
    family: Family::Identity,
    severity: Severity::Warning,
    summary: "One identity serves two roles or two clusters.",
    help: "It then holds the rights of both, a fault in one reaches the other, and ARO HCP refuses it. Client IDs, \
        and pairs of vault and secret, are compared in any letter case.",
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
         workloadIdentities:
           disk: {clientID: c11e0000-0000-4000-8000-000000000001}
-          file: {clientID: C11E0000-0000-4000-8000-000000000001}
+          file: {clientID: c11e0000-0000-4000-8000-000000000002}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Repository(check) }];

fn check(repository: &Repository<'_>, report: &mut Report) {
    let mut first = HashMap::new();
    for cluster in repository.clusters() {
        let (own, mut reported) = (&cluster.intent.id, HashSet::new());
        for (role, identity, location) in identities(cluster.intent) {
            let (other, other_role) = *first.entry(identity.to_lowercase()).or_insert((own, role));
            let user = match own.may_be(other) {
                true if other_role == role => continue,
                true => format!("`{other_role}`"),
                false => format!("`{other_role}` of HostedCluster {other}"),
            };
            if reported.insert(role) {
                let problem = format!("{user} uses this identity too, so each has the other's rights");
                report.add(cluster.attribute(location.finding(&RULE, problem, "give each its own")));
            }
        }
    }
}

/// Each client ID, and each credential as `vault/secret`, with its role and its place.
fn identities(intent: &Intent) -> Vec<(&'static str, String, &Location)> {
    let mut found = Vec::new();
    for (role, id) in intent.client_ids() {
        found.extend(id.known().filter(|id| !is_dummy(id)).map(|known| (role, known.to_string(), id.location())));
    }
    let vault = intent.credentials_vault.as_ref().and_then(|vault| vault.name.written()).map_or("", |name| name);
    for component in &intent.components {
        if let Some(secret) = component.vault_credential.as_ref().map(|credential| &credential.name)
            && let Some(name) = secret.known().filter(|name| !is_dummy(name))
        {
            found.push((component.component.key, format!("{vault}/{name}"), secret.location()));
        }
    }
    found
}
