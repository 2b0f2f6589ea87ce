use super::prelude::*;

static RULE: Rule = Rule {
    id: "aso/spec",
    severity: Severity::Error,
    summary: "An Azure Service Operator object lacks a field, or gives one twice.",
    help: "An identity needs a location and an owner; a credential its owner, issuer and subject, each of at most \
        600 characters; an assignment its scope, principal and role. A value and its `FromConfig` twin exclude \
        each other.",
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

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Objects(&[aso::IDENTITY, aso::CREDENTIAL, aso::ASSIGNMENT], check) }];

/// What each kind needs: a key, and the one that may stand in for it.
const NEEDED: [(Kind, &str, Option<&str>); 8] = [
    (aso::IDENTITY, "location", None),
    (aso::IDENTITY, "owner", None),
    (aso::CREDENTIAL, "owner", None),
    (aso::CREDENTIAL, "issuer", Some("issuerFromConfig")),
    (aso::CREDENTIAL, "subject", Some("subjectFromConfig")),
    (aso::ASSIGNMENT, "owner", None),
    (aso::ASSIGNMENT, "principalId", Some("principalIdFromConfig")),
    (aso::ASSIGNMENT, "roleDefinitionReference", None),
];

fn check(_: &World<'_>, object: &Object<'_>, report: &mut Report) {
    let spec = object.at("spec");
    for (_, key, twin) in NEEDED.into_iter().filter(|(kind, ..)| object.key().is(*kind)) {
        let (field, twin) = (spec.get(key), twin.filter(|twin| spec.get(twin).exists()));
        let message = match (field.exists(), twin) {
            (false, None) => format!("`{key}` is missing, so nothing can be created; add it"),
            (true, Some(twin)) => format!("`{key}` and `{twin}` exclude each other; remove one"),
            _ if field.text().chars().count() > 600 => format!("Azure allows `{key}` 600 characters; shorten it"),
            _ => continue,
        };
        report.add(field.finding(&RULE, message));
    }
    if spec.at("owner.name").exists() && spec.at("owner.armId").exists() {
        report.add(spec.at("owner.armId").finding(&RULE, "an owner has a `name` or an `armId`, not both; remove one"));
    }
}
