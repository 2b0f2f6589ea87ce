use super::prelude::*;
use crate::azure::{ArmId, ResourceId, group_scope};
use crate::cluster::components::Scope;
use crate::functions::check::links::Link;
use crate::inventory::compare::access::{self, Access, Need};
use crate::inventory::compare::needs::{self, VaultNeed};
use crate::inventory::{Inventory, RoleAssignment, read};

static RULE: Rule = Rule {
    id: "roles/missing-assignment",
    family: Family::Roles,
    severity: Severity::Error,
    summary: "A component's identity lacks its role at one of its scopes.",
    help: "Each component needs its role on the cluster's resource group, and some on those of the VNet and the \
        network security group; KMS needs Key Vault Crypto User on the vault. A custom role is taken on trust, \
        and the DNS zone's group is known only from an `iam` config. It is a warning when the assignment may be kept \
        elsewhere.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   infraID: x7k2p
   platform:
     type: Azure
     azure:
       subscriptionID: 5b5e0000-0000-4000-8000-000000000002
       resourceGroup: prod
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: app, namespace: azure}
 spec:
   location: eastus2
   owner: {name: identities}
   azureName: prod-disk-x7k2p
   operatorSpec:
     configMaps:
       clientId: {name: app, key: clientId}
       principalId: {name: app, key: principalId}
 ---
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
 spec:
   principalIdFromConfig: {name: app, key: principalId}
   roleDefinitionReference: {wellKnownName: Contributor}
-  owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/staging}
+  owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

/// An assignment, and the name of the ResourceGroup that owns it. Such an object does not say its subscription.
struct Held {
    assignment: RoleAssignment,
    group: Option<String>,
}

fn check(index: &Index<'_>, report: &mut Report) {
    let aso = &index.workloads.aso;
    let has_any = aso.all(aso::ASSIGNMENT).next().is_some();
    let attributed: usize = aso.identities.values().map(|identity| identity.assignments.len()).sum();
    let are_all_attributed = attributed == aso.distinct(aso::ASSIGNMENT).count();
    let mut links: Vec<_> = index.links.all.iter().filter(|link| link.runs()).collect();
    links.sort_by_key(|link| &link.identity);
    for links in links.chunk_by(|a, b| a.identity == b.identity) {
        let identity = &aso.identities[&links[0].identity];
        let Some(item) = identity.item else { continue };
        let read = |it: &Object<'_>| Held { assignment: read::aso::assignment(it, None), group: aso.group_of(it) };
        let held: Vec<_> = identity.assignments.iter().map(|item| read(&item.open())).collect();
        let is_whole_story = has_any && (are_all_attributed && !identity.is_adopted || !held.is_empty());
        for link in links {
            for problem in lacking(link, &held) {
                let finding = item.open().at("spec").finding(&RULE, problem, "add a RoleAssignment");
                report.add(finding.warning_if(!link.is_certain || !is_whole_story));
            }
        }
    }
}

fn lacking(link: &Link<'_>, held: &[Held]) -> Vec<String> {
    let (intent, component) = (link.intent, link.component.component);
    if intent.configs.iam_or_default().spec.existing.get(component.id).is_some_and(|existing| existing.grants) {
        return Vec::new();
    }
    let mut problems = Vec::new();
    for assignment in intent.assignments(link.component) {
        let mut role = assignment.role.to_string();
        let places: Vec<String> = match assignment.purpose {
            Some(Scope::Vault) => needs::of_kms(intent, &assignment)
                .into_iter()
                .filter(|it| lacks_vault(it, held))
                .map(|it| it.vault)
                .collect(),
            _ => {
                let need = needs::of_assignment(intent, Some(component), &assignment);
                let blobs = need.as_ref().and_then(|need| needs::of_blobs(Some(component.id), need));
                let need = need.into_iter().chain(blobs).find(|need| lacks(need, held));
                role = need.as_ref().map_or(role, |need| need.role.to_string());
                need.iter().filter_map(|need| need.scope.name()).map(String::from).collect()
            }
        };
        let scope = assignment.purpose.map_or("its scope", Scope::described);
        problems.extend(places.into_iter().map(|place| {
            format!("{} lacks the role {role} on {scope}, `{place}`, so its calls would be denied", link.described())
        }));
    }
    problems
}

fn is_lacking(need: &Need, assignments: &[RoleAssignment]) -> bool {
    matches!(access::evaluate(need, &Vec::from_iter(assignments), &Inventory::default()), Access::Lacking(_))
}

fn lacks(need: &Need, held: &[Held]) -> bool {
    let placed = |Held { assignment, group }: &Held| {
        let beside_need = || ArmId::parse(&group_scope(need.scope.subscription()?, group.as_ref()?));
        RoleAssignment { scope: assignment.scope.clone().or_else(beside_need), ..assignment.clone() }
    };
    is_lacking(need, &held.iter().map(placed).collect::<Vec<_>>())
}

/// A vault is known by its name. So a role assignment above any vault may reach it, and one on another vault does not.
fn lacks_vault(need: &VaultNeed, held: &[Held]) -> bool {
    held.iter().all(|Held { assignment, .. }| {
        match assignment.scope.as_ref().and_then(|it| it.enclosing(ResourceId::VAULT)) {
            Some(vault) if !vault.name().is_some_and(|name| name.eq_ignore_ascii_case(&need.vault)) => true,
            Some(vault) => is_lacking(&need.at(&vault), std::slice::from_ref(assignment)),
            None => ArmId::parse("/").is_some_and(|root| {
                is_lacking(&need.at(&root), &[RoleAssignment { scope: None, ..assignment.clone() }])
            }),
        }
    })
}
