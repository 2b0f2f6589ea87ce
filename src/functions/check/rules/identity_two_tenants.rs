use super::prelude::*;
use crate::azure::is_guid;
use crate::intent::Environment;
use crate::krm::Location;

static RULE: Rule = Rule {
    id: "identity/two-tenants",
    family: Family::Identity,
    severity: Severity::Error,
    summary: "One managed identity is used under two tenants.",
    help: "A managed identity lives in one tenant, so sign-in fails in the other. This usually comes from a copied \
        manifest.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
       tenantID: 7e4a0000-0000-4000-8000-000000000001
       azureAuthenticationConfig:
         workloadIdentities:
           disk: {clientID: c11e0000-0000-4000-8000-000000000001}
 ---
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureClusterIdentity
 metadata: {name: team-a, namespace: capz-system}
 spec:
   type: UserAssignedMSI
   clientID: c11e0000-0000-4000-8000-000000000001
-  tenantID: 7e4a0000-0000-4000-8000-000000000002
+  tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Repository(check) }];

/// One place that names a managed identity.
struct Use {
    client_id: String,
    tenant: String,
    location: Location,
}

fn check(repository: &Repository<'_>, report: &mut Report) {
    let mut first = HashMap::new();
    for environment in repository.environments() {
        for Use { client_id, tenant, location } in of_clusters(environment).chain(of_capz(environment)) {
            if !is_guid(&client_id) || is_dummy(&client_id) || !is_guid(&tenant) {
                continue;
            }
            let (other, other_tenant) =
                &*first.entry(client_id.to_lowercase()).or_insert_with(|| (location.clone(), tenant.clone()));
            let other = other.object();
            if !other_tenant.eq_ignore_ascii_case(&tenant) && other != location.object() {
                let problem =
                    format!("{other} uses this identity in the tenant {other_tenant}, and it can live in only one");
                let finding = location.finding(&RULE, problem, "correct the client ID or the tenant");
                report.add(environment.attribute(finding));
            }
        }
    }
}

fn of_clusters(environment: &Environment<'_>) -> impl Iterator<Item = Use> {
    // A service principal, unlike a managed identity, may be at home in several tenants.
    let intents = environment.intents.iter().filter(|intent| intent.mode.written() != Some(&Mode::Certificate));
    intents.flat_map(|intent| {
        intent.client_ids().filter_map(|(_, id)| {
            let (client_id, tenant) = (id.known()?.to_string(), intent.account.tenant.known()?.to_string());
            Some(Use { client_id, tenant, location: id.location().clone() })
        })
    })
}

fn of_capz(environment: &Environment<'_>) -> impl Iterator<Item = Use> {
    let package = &environment.package;
    package.of_kind(capz::IDENTITY).filter_map(|id| {
        let identity = package.item(id).open();
        let (client_id, tenant) = (identity.at("spec.clientID"), identity.at("spec.tenantID").known()?.into());
        if identity.at("spec.type").text() != "UserAssignedMSI" {
            return None;
        }
        Some(Use { client_id: client_id.known()?.into(), tenant, location: client_id.location() })
    })
}
