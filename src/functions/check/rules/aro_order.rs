use super::prelude::*;
use crate::cluster::aro::{INFRASTRUCTURE, Shape};
use crate::krm::{SYNC_WAVE, sync_wave};

static RULE: Rule = Rule {
    id: "aro/order",
    family: Family::Aro,
    severity: Severity::Warning,
    summary: "An ARO HCP cluster does not wait for one of its role assignments.",
    help: "A cluster refers to no role assignment, and one that comes late can fail its creation. CAPZ waits only for \
        what the AROCluster lists. Argo CD waits only for earlier sync waves, which is checked where one is stated.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata:
   name: prod
   namespace: aro
-  annotations: {argocd.argoproj.io/sync-wave: "0"}
+  annotations: {argocd.argoproj.io/sync-wave: "1"}
 spec:
   properties:
     platform:
       operatorsAuthentication:
         userAssignedIdentities:
           serviceManagedIdentityReference: {group: managedidentity.azure.com, kind: UserAssignedIdentity, name: prod}
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: prod, namespace: aro}
 spec:
   operatorSpec: {configMaps: {principalId: {name: prod, key: principalId}}}
 ---
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: service-on-vnet, namespace: aro}
 spec:
   principalIdFromConfig: {name: prod, key: principalId}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let own_wave = sync_wave(cluster.fields.root.object);
    let is_late = |assignment: &&Item<'_>| match cluster.aro.shape {
        Shape::Capz => !assignment.outermost().key().is(INFRASTRUCTURE),
        Shape::Aso => {
            let wave = sync_wave(&assignment.open());
            wave.or(own_wave).is_some() && wave.unwrap_or(0) >= own_wave.unwrap_or(0)
        }
        Shape::ResourceManager => false,
    };
    let declared = cluster.declarations.of(cluster.intent, |_| true);
    let late: Vec<_> = declared.iter().flat_map(|it| &it.assignments).map(|it| it.item).filter(is_late).collect();
    let Some(first) = late.first() else { return };
    let problem =
        format!("the cluster does not wait for {} of its role assignments, such as `{}`", late.len(), first.key().name);
    report.add(match cluster.aro.shape {
        Shape::Capz => {
            cluster.intent.name.location().finding(&RULE, problem, "move them into `spec.resources` of its AROCluster")
        }
        _ => cluster.fields.root.at("metadata.annotations").get(SYNC_WAVE).key_finding(
            &RULE,
            problem,
            "give it a later sync wave",
        ),
    });
}
