use super::prelude::*;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::krm::names::closest;
use crate::yaml::Type;
use Shape::{Any, Fields, List, Text};

static RULE: Rule = Rule {
    id: "api/schema",
    family: Family::Api,
    severity: Severity::Error,
    summary: "A SecretProviderClass, a CAPZ identity or an Azure Service Operator object does not have the shape of \
        its CRD.",
    help: "The API server refuses a value of the wrong type. It refuses an unknown field too, or drops it if the \
        client does not ask for strict validation. A field that resembles none of the CRD's is a warning, since a \
        later version may have it.",
    example: Example::of(
        r#"
 apiVersion: authorization.azure.com/v1api20220401
 kind: RoleAssignment
 metadata: {name: a5510000-0000-4000-8000-000000000001, namespace: azure}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   roleDefinitionReference: {wellKnownName: Contributor}
-  principalID: 9a1c0000-0000-4000-8000-000000000001
+  principalId: 9a1c0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[SECRET_PROVIDER_CLASS, capz::IDENTITY], check) },
    Check { rule: &RULE, run: Run::Objects(aso::KINDS, check) },
];

enum Shape {
    /// Not looked into here.
    Any,
    Text,
    List(&'static Shape),
    Fields(&'static [(&'static str, Shape)]),
}

const CLASS: Shape = Fields(&[("provider", Text), ("parameters", Any), ("secretObjects", List(&SYNCED_SECRET))]);
const SYNCED_SECRET: Shape = Fields(&[
    ("secretName", Text),
    ("type", Text),
    ("labels", Any),
    ("annotations", Any),
    ("data", List(&Fields(&[("key", Text), ("objectName", Text)]))),
]);

const CAPZ_IDENTITY: Shape = Fields(&[
    ("allowedNamespaces", Fields(&[("list", List(&Text)), ("selector", SELECTOR)])),
    ("certPath", Text),
    ("clientID", Text),
    ("clientSecret", Fields(&[("name", Text), ("namespace", Text)])),
    ("resourceID", Text),
    ("tenantID", Text),
    ("type", Text),
    ("userAssignedIdentityCredentialsCloudType", Text),
    ("userAssignedIdentityCredentialsPath", Text),
]);
const SELECTOR: Shape = Fields(&[("matchLabels", Any), ("matchExpressions", List(&Any))]);

const OWNER: Shape = Fields(&[("name", Text), ("armId", Text)]);
const FROM_CONFIG: Shape = Fields(&[("name", Text), ("key", Text)]);
const EXPORT: Shape = Fields(&[("name", Text), ("key", Text), ("labels", Any), ("annotations", Any)]);
const EXPORTS: Shape =
    Fields(&[("clientId", EXPORT), ("principalId", EXPORT), ("tenantId", EXPORT), ("subscriptionId", EXPORT)]);
const IDENTITY: Shape = Fields(&[
    ("azureName", Text),
    ("isolationScope", Text),
    ("location", Text),
    ("operatorSpec", IDENTITY_OPERATOR),
    ("owner", OWNER),
    ("tags", Any),
]);
const IDENTITY_OPERATOR: Shape = Fields(&[
    ("configMaps", EXPORTS),
    ("secrets", EXPORTS),
    ("configMapExpressions", List(&Any)),
    ("secretExpressions", List(&Any)),
]);
const CREDENTIAL: Shape = Fields(&[
    ("audiences", List(&Text)),
    ("azureName", Text),
    ("claimsMatchingExpression", Any),
    ("issuer", Text),
    ("issuerFromConfig", FROM_CONFIG),
    ("operatorSpec", Any),
    ("owner", OWNER),
    ("subject", Text),
    ("subjectFromConfig", FROM_CONFIG),
]);
const ASSIGNMENT: Shape = Fields(&[
    ("azureName", Text),
    ("condition", Text),
    ("conditionVersion", Text),
    ("delegatedManagedIdentityResourceId", Text),
    ("delegatedManagedIdentityResourceReference", Any),
    ("description", Text),
    ("operatorSpec", Any),
    ("owner", Fields(&[("name", Text), ("armId", Text), ("group", Text), ("kind", Text)])),
    ("principalId", Text),
    ("principalIdFromConfig", FROM_CONFIG),
    ("principalType", Text),
    ("roleDefinitionReference", ROLE),
]);
const ROLE: Shape =
    Fields(&[("armId", Text), ("wellKnownName", Text), ("name", Text), ("group", Text), ("kind", Text)]);
const RESOURCE_GROUP: Shape =
    Fields(&[("azureName", Text), ("location", Text), ("managedBy", Text), ("operatorSpec", Any), ("tags", Any)]);

const SPECS: [(Kind, Shape); 6] = [
    (SECRET_PROVIDER_CLASS, CLASS),
    (capz::IDENTITY, CAPZ_IDENTITY),
    (aso::IDENTITY, IDENTITY),
    (aso::CREDENTIAL, CREDENTIAL),
    (aso::ASSIGNMENT, ASSIGNMENT),
    (aso::RESOURCE_GROUP, RESOURCE_GROUP),
];

fn check(_: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    // The first versions of these kinds had other shapes.
    let api_version = &object.item.header.api_version;
    if ["/v1alpha3", "/v1alpha1api", "/v1beta2"].iter().any(|version| api_version.contains(version)) {
        return;
    }
    for (_, shape) in SPECS.iter().filter(|(kind, _)| object.key().is(*kind)) {
        walk(&object.at("spec"), shape, report);
        for (key, field) in object.root().entries().filter(|(key, _)| shape.has(key)) {
            report.add(field.key_finding(&RULE, format!("`{key}` is not read here"), "indent it below `spec`"));
        }
    }
}

impl Shape {
    fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let fields = if let Fields(fields) = self { *fields } else { &[] };
        fields.iter().map(|(key, _)| *key)
    }

    fn has(&self, key: &str) -> bool {
        self.keys().any(|own| own == key)
    }
}

fn walk(field: &Field<'_>, shape: &Shape, report: &mut Report) {
    match (shape, field.kind()) {
        (Any, _) | (_, Type::Null) | (Text, Type::String) => {}
        _ if field.is_placeholder() => {}
        (List(entry), Type::Sequence) => field.items().for_each(|item| walk(&item, entry, report)),
        (Fields(fields), Type::Mapping) => {
            for (key, value) in field.entries() {
                match fields.iter().find(|(own, _)| *own == key) {
                    Some((_, inner)) => walk(&value, inner, report),
                    // Such as `$patch`.
                    None if key.starts_with('$') => {}
                    None => report.add(unknown(key, &value, shape)),
                }
            }
        }
        (Text, _) => report.add(field.type_mismatch(&RULE, Type::String)),
        (List(_), _) => report.add(field.type_mismatch(&RULE, Type::Sequence)),
        (Fields(_), _) => report.add(field.type_mismatch(&RULE, Type::Mapping)),
    }
}

fn unknown(key: &str, field: &Field<'_>, parent: &Shape) -> Finding {
    let finding = |fix: String| field.key_finding(&RULE, format!("the CRD has no field `{key:.100}` here"), fix);
    if let Some(meant) = closest(key, parent.keys()) {
        finding(format!("did you mean `{meant}`?"))
    } else if parent.has("parameters") && super::csi_parameters::is_known(key) {
        finding("indent it below `parameters`".into())
    } else {
        finding("check its indentation, or remove it".into()).with_severity(Severity::Warning)
    }
}
