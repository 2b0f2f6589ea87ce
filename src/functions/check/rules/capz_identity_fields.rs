use super::prelude::*;
use crate::azure::capz::IdentityType;
use crate::functions::check::guids;
use crate::krm::secret;

static RULE: Rule = Rule {
    id: "capz/identity-fields",
    family: Family::Capz,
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

fn check(index: &Index<'_>, identity: &Object<'_>, report: &mut Report) {
    let spec = identity.at("spec");
    let Some(kind) = IdentityType::named(spec.get("type").text()) else {
        let problem = "CAPZ knows no such type";
        let fix = "use WorkloadIdentity, UserAssignedMSI, UserAssignedIdentityCredential, ServicePrincipal \
                 or ServicePrincipalCertificate";
        return report.add(spec.get("type").finding(&RULE, problem, fix));
    };
    for (path, problem, fix) in kind.faults(|path| spec.at(path).text()) {
        // A key with nothing after it is usually left for a later step.
        let field = spec.at(path);
        report.add(field.finding(&RULE, problem, fix).warning_if(field.written().is_some() && !field.exists()));
    }
    let is_reported = |field: &Field<'_>| report.iter().any(|it| it.field == Some(field.path()));
    let open: Vec<_> =
        ["clientID", "tenantID"].map(|key| spec.get(key)).into_iter().filter(|it| !is_reported(it)).collect();
    for field in open {
        if !field.exists() {
            report.add(field.finding(&RULE, "the CRD requires this key even where CAPZ does not read it", "add it"));
        } else {
            let fault = match field.name() {
                "clientID" => guids::client_id_fault(index, &field, spec.get("tenantID").text(), &RULE),
                _ => guids::tenant_id_fault(&field, &RULE),
            };
            report.extend(fault.map(|finding| finding.with_severity(Severity::Warning)));
        }
    }
    if matches!(kind, IdentityType::ServicePrincipal | IdentityType::ManualServicePrincipal) {
        check_secret(index, &spec.get("clientSecret"), report);
    }
}

fn check_secret(index: &Index<'_>, reference: &Field<'_>, report: &mut Report) {
    let Some((name, namespace)) = reference.get("name").known().zip(reference.get("namespace").known()) else { return };
    let copies = |namespace| index.open_copies(&Kind::SECRET.key(namespace, name));
    let may_have_key = |secret: Object<'_>| {
        secret::field(&secret, "clientSecret").exists()
            || !(secret.at("data").exists() || secret.at("stringData").exists())
    };
    let own_namespace = &reference.object.key().namespace;
    match copies(namespace).map(may_have_key).max() {
        Some(false) => report.add(reference.get("name").finding(
            &RULE,
            "this Secret has no key `clientSecret`, which CAPZ reads",
            "add it",
        )),
        None if !own_namespace.is_empty() && copies(own_namespace).next().is_some() => {
            let problem = format!("the input has this Secret in `{own_namespace}`, and not here");
            let fix = "correct the namespace";
            report.add(reference.get("namespace").finding(&RULE, problem, fix).with_severity(Severity::Warning));
        }
        _ => {}
    }
}
