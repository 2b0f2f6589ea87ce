use super::prelude::*;
use crate::azure::is_guid;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::krm::names::suggest;
use crate::workload::aso::Store;

static RULE: Rule = Rule {
    id: "roles/principal",
    family: Family::Roles,
    severity: Severity::Error,
    summary: "A role is granted to a client ID, not to a principal ID, or to the wrong type of principal.",
    help: "An identity has both, and both are GUIDs. Azure finds no principal under a client ID. A GUID that the \
        input does not show elsewhere cannot be checked.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: UserAssignedIdentity
 metadata: {name: app, namespace: azure}
 spec:
   location: eastus2
   owner: {name: identities}
   operatorSpec:
     configMaps:
       clientId: {name: app, key: clientId}
       principalId: {name: app, key: principalId}
 ---
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   roleDefinitionReference: {wellKnownName: Contributor}
-  principalIdFromConfig: {name: app, key: clientId}
+  principalIdFromConfig: {name: app, key: principalId}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn client_ids(index: &Index<'_>) -> HashSet<String> {
    let of_clusters = index.intents().iter().flat_map(Intent::client_ids).filter_map(|(_, id)| Some(&**id.known()?));
    let of_classes = index.open_all(SECRET_PROVIDER_CLASS).flat_map(|class| {
        let id = |key| class.at("spec.parameters").get(key).known().map(str::to_lowercase);
        ["userAssignedIdentityID", "clientID"].map(id).into_iter().flatten()
    });
    let of_capz = index.objects.all(capz::IDENTITY).map(|identity| identity.at("spec.clientID"));
    let known = of_capz.filter_map(|field| field.known()).chain(of_clusters).map(str::to_lowercase).chain(of_classes);
    let of_workloads = index.workloads.sign_ins().iter().filter_map(|it| it.client.id()).map(String::from);
    known.chain(of_workloads).chain(index.workloads.aso.client_ids.keys().cloned()).filter(|id| !is_dummy(id)).collect()
}

const TYPES: [&str; 5] = ["ServicePrincipal", "User", "Group", "ForeignGroup", "Device"];

fn check(index: &Index<'_>, report: &mut Report) {
    let client_ids = LazyCell::new(|| client_ids(index));
    let is_client_id = |id: &str| client_ids.contains(&id.to_lowercase());
    for assignment in index.workloads.aso.all(aso::ASSIGNMENT).map(Item::open) {
        let literal = assignment.at("spec.principalId");
        if literal.known().is_some_and(|id| !is_guid(id) || is_client_id(id)) {
            let problem = "this is a client ID or no GUID, and Azure would find no such principal";
            let finding = literal.finding(&RULE, problem, "use the identity's principal (object) ID");
            report.add(finding.placeholder_if(names_a_value(literal.text())));
        }
        report.extend(key_fault(index, &assignment.at("spec.principalIdFromConfig"), is_client_id));
        report.extend(type_fault(index, &assignment));
    }
}

fn key_fault(index: &Index<'_>, from: &Field<'_>, is_client_id: impl Fn(&str) -> bool) -> Option<Finding> {
    const FIX: &str = "name the one that holds the principalId";
    let (aso, namespace) = (&index.workloads.aso, &from.object.key().namespace);
    let (name, key) = (from.get("name").as_str()?, Some(from.get("key")).filter(Field::exists)?);
    let holds_client_id = |copy: Object<'_>| is_client_id(copy.at("data").get(key.text()).text());
    let problem = match aso.export_at(Store::ConfigMap, from) {
        Some(export) if ["principalId", ""].contains(&export.value) => return None,
        Some(export) => format!("this key holds the {} of {}", export.value, export.identity.qualified_name()),
        None if !aso.exports_to(Store::ConfigMap, namespace, name).is_empty() => {
            format!("no identity exports this key to the ConfigMap `{name}`")
        }
        None if index.open_copies(&Kind::CONFIG_MAP.key(namespace, name)).any(holds_client_id) => {
            "this key holds a client ID".into()
        }
        None if key.text().replace(['_', '-'], "").eq_ignore_ascii_case("clientId") => {
            let finding = key.finding(&RULE, "by its name this key holds a client ID", FIX);
            return Some(finding.with_severity(Severity::Warning));
        }
        None => return None,
    };
    Some(key.finding(&RULE, problem, FIX))
}

fn type_fault(index: &Index<'_>, assignment: &Object<'_>) -> Option<Finding> {
    let field = assignment.at("spec.principalType");
    let kind = field.known().filter(|kind| *kind != TYPES[0])?;
    if !TYPES.contains(&kind) {
        return Some(field.finding(&RULE, "the CRD knows no such type", suggest(kind, &TYPES)));
    }
    let identity = index.workloads.aso.principal_of(assignment)?;
    let problem = format!("{identity} is a managed identity, and Azure refuses it under another type");
    Some(field.finding(&RULE, problem, "use `ServicePrincipal`"))
}
