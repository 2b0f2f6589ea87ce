use super::prelude::*;
use crate::azure::{ArmId, ResourceId};
use crate::workload::Directory;

static RULE: Rule = Rule {
    id: "aso/owner",
    family: Family::Aso,
    severity: Severity::Error,
    summary: "An Azure Service Operator object names an owner that cannot be found, or is of the wrong type.",
    help: "`owner.name` is the name of a Kubernetes object in the same namespace, not a name in Azure. \
        `owner.armId` is a whole resource ID: a resource group's for an identity, and an identity's for a \
        credential. Until the owner is found the object stays in `WaitingForOwner`. An owner that is not in the \
        input is a warning, and only if something there looks like what was meant.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: app, namespace: azure}
 spec:
   location: eastus2
   owner:
-    name: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
+    armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/identities
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Objects(&[aso::IDENTITY, aso::CREDENTIAL, aso::ASSIGNMENT], check) }];

/// The API groups of the usual scopes of a role.
const GROUPS: [(&str, &str); 6] = [
    ("ManagedCluster", "containerservice.azure.com"),
    ("ResourceGroup", "resources.azure.com"),
    ("StorageAccount", "storage.azure.com"),
    ("UserAssignedIdentity", "managedidentity.azure.com"),
    ("VirtualNetwork", "network.azure.com"),
    ("VirtualNetworksSubnet", "network.azure.com"),
];

fn check(index: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let (owner, aso) = (object.at("spec.owner"), &index.workloads.aso);
    report.extend(arm_id_fault(object, &owner.get("armId")));
    let kind = if object.key().is(aso::ASSIGNMENT) {
        report.extend(group_fault(&owner));
        owner.get("kind").text()
    } else if object.key().is(aso::CREDENTIAL) {
        aso::IDENTITY.name
    } else {
        aso::RESOURCE_GROUP.name
    };
    let name = owner.get("name");
    if name.known().is_some_and(|name| name.starts_with('/')) {
        report.add(name.finding(&RULE, "this is a resource ID, and `name` takes an object's name", "write `armId`"));
    } else if kind == aso::IDENTITY.name {
        report.extend(not_found(&aso.identity_objects, &name));
    } else if kind == aso::RESOURCE_GROUP.name {
        report.extend(not_found(&aso.resource_groups, &name));
    }
}

fn arm_id_fault(object: &Object<'_>, field: &Field<'_>) -> Option<Finding> {
    let text = field.known()?;
    let id = ArmId::parse_rooted(text);
    let (is_right, form) = if object.key().is(aso::CREDENTIAL) {
        (ResourceId::parse(text, ResourceId::IDENTITY).is_some(), ResourceId::pattern(ResourceId::IDENTITY))
    } else if object.key().is(aso::IDENTITY) {
        (id.is_some_and(|id| id.group_scope().as_ref() == Some(&id)), "/subscriptions/ID/resourceGroups/GROUP".into())
    } else {
        (id.is_some(), "/subscriptions/ID/...".into())
    };
    let problem = format!("this is not the ID of a resource that can own a {}", object.key().kind);
    (!is_right)
        .then(|| field.finding(&RULE, problem, format!("write it as {form}")).placeholder_if(names_a_value(text)))
}

fn group_fault(owner: &Field<'_>) -> Option<Finding> {
    let (kind, field) = (owner.get("kind").known()?, owner.get("group"));
    let wanted = GROUPS.iter().find(|(of, _)| *of == kind).map(|(_, group)| *group);
    let is_right = wanted.map_or(field.text().ends_with(".azure.com"), |wanted| wanted == field.text());
    let fix = wanted.map_or("give its `apiVersion` up to the slash".into(), |group| format!("use `{group}`"));
    let problem = format!("the operator finds no {kind:.60} without its API group");
    (!is_right && owner.get("name").exists()).then(|| field.finding(&RULE, problem, fix))
}

/// `owners` has each object's name in Azure.
fn not_found(owners: &Directory<'_, String>, field: &Field<'_>) -> Option<Finding> {
    let from = field.object.item;
    let name = field.known().filter(|name| !owners.may_have(from, name))?;
    let (problem, fix) = if let Some(other) = owners.namesake(from, name) {
        let problem = format!("the input has {}, and an owner is looked for in the same namespace", other.item.key());
        (problem, "move one of them, or give the owner's `armId`".into())
    } else if let Some(meant) = owners.neighbours(from).find(|owner| owner.value.eq_ignore_ascii_case(name)) {
        ("this is the owner's name in Azure".into(), format!("use the name of its object, `{}`", meant.name))
    } else {
        ("the input has no such owner".into(), format!("did you mean `{}`?", owners.near_miss(from, name)?))
    };
    Some(field.finding(&RULE, problem, fix).with_severity(Severity::Warning))
}
