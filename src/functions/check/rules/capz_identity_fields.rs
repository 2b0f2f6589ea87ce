use super::prelude::*;
use crate::azure::capz::IdentityType;

static RULE: Rule = Rule {
    id: "capz/identity-fields",
    severity: Severity::Error,
    summary: "An AzureClusterIdentity lacks a field that its type needs, or has one that it forbids.",
    help: "The CRD lets empty strings pass, and the namespace of `clientSecret` has no default. A cloud type other \
        than `public`, `usgovernment` or `china` silently means public.",
    example: Example::of(
        r#"
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureClusterIdentity
 metadata: {name: team-a, namespace: capz-system}
 spec:
   type: ServicePrincipal
   clientID: c11e0000-0000-4000-8000-000000000001
   tenantID: 7e4a0000-0000-4000-8000-000000000001
-  clientSecret: {name: team-a}
+  clientSecret: {name: team-a, namespace: capz-system}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&[capz::IDENTITY], check) }];

fn check(_: &World<'_>, identity: &Object<'_>, report: &mut Report) {
    let spec = identity.at("spec");
    let Some(kind) = IdentityType::named(spec.get("type").text()) else {
        let message = "CAPZ knows no such type; use WorkloadIdentity, UserAssignedMSI, UserAssignedIdentityCredential, ServicePrincipal or ServicePrincipalCertificate";
        return report.add(spec.get("type").finding(&RULE, message));
    };
    for (path, message) in kind.faults(|path| spec.at(path).text()) {
        report.add(spec.at(path).finding(&RULE, message));
    }
}
