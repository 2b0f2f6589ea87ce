use super::prelude::*;

static RULE: Rule = Rule {
    id: "aso/spec",
    family: Family::Aso,
    severity: Severity::Error,
    summary: "An Azure Service Operator object lacks a field, or gives one twice.",
    help: "An identity needs a location and an owner; a federated credential needs an owner, an issuer and subject, \
        each of at most 600 characters; an assignment its scope, principal and role. A value and its `FromConfig` twin \
        exclude each other.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: app, namespace: azure}
 spec:
   owner: {name: app}
   audiences: [openshift]
   subject: system:serviceaccount:openshift-ingress-operator:ingress-operator
   issuer: https://oidc.example.com/prod
-  issuerFromConfig: {name: oidc, key: issuer}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(aso::KINDS, check) }];

/// What each kind needs: a key, and the one that may stand in for it.
const NEEDED: [(Kind, &str, Option<&str>); 9] = [
    (aso::RESOURCE_GROUP, "location", None),
    (aso::IDENTITY, "location", None),
    (aso::IDENTITY, "owner", None),
    (aso::CREDENTIAL, "owner", None),
    (aso::CREDENTIAL, "issuer", Some("issuerFromConfig")),
    (aso::CREDENTIAL, "subject", Some("subjectFromConfig")),
    (aso::ASSIGNMENT, "owner", None),
    (aso::ASSIGNMENT, "principalId", Some("principalIdFromConfig")),
    (aso::ASSIGNMENT, "roleDefinitionReference", None),
];

fn check(_: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let spec = object.at("spec");
    for (_, key, twin) in NEEDED.into_iter().filter(|(kind, ..)| object.key().is(*kind)) {
        let (field, twin) = (spec.get(key), twin.filter(|twin| spec.get(twin).exists()));
        let (problem, fix) = match (field.exists(), twin) {
            (false, None) => (format!("`{key}` is missing, so nothing can be created"), "add it"),
            (true, Some(twin)) => (format!("`{key}` and `{twin}` exclude each other"), "remove one"),
            _ if field.text().chars().count() > 600 => (format!("Azure allows `{key}` 600 characters"), "shorten it"),
            _ => continue,
        };
        report.add(field.finding(&RULE, problem, fix));
    }
    for reference in NEEDED.into_iter().filter_map(|(.., twin)| Some(spec.get(twin?))).filter(Field::exists) {
        for field in ["name", "key"].map(|key| reference.get(key)).into_iter().filter(|field| !field.exists()) {
            report.add(field.finding(&RULE, format!("the CRD requires `{}`", field.name()), "add it"));
        }
    }
    let has = |path| spec.at(path).exists();
    let by_name = has("owner.name");
    let by_id = has("owner.armId");
    let role = spec.get("roleDefinitionReference");
    let lacks_kind = object.key().is(aso::ASSIGNMENT) && by_name && !by_id && !has("owner.kind");
    let is_long = |audience: Field<'_>| audience.text().chars().count() > 600;
    let faults = [
        (by_name && by_id, "owner.armId", "an owner has a `name` or an `armId`, not both", "remove one"),
        (has("owner") && !by_name && !by_id, "owner.armId", "no owner is named", "give its `name` or its `armId`"),
        (lacks_kind, "owner.kind", "a scope that is given by name needs its `group` and `kind`", "add them"),
        (
            role.exists() && role.entries().next().is_none(),
            "roleDefinitionReference.armId",
            "no role is named",
            "add it",
        ),
        (
            spec.get("issuer").text().contains('*'),
            "issuer",
            "Azure knows no wildcards in an issuer",
            "give the exact URL",
        ),
        (spec.get("audiences").items().any(is_long), "audiences", "Azure allows 600 characters", "shorten it"),
    ];
    for (_, path, problem, fix) in faults.into_iter().filter(|(is_broken, ..)| *is_broken) {
        report.add(spec.at(path).finding(&RULE, problem, fix));
    }
}
