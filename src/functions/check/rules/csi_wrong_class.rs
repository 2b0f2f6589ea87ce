use super::prelude::*;

static RULE: Rule = Rule {
    id: "csi/wrong-class",
    family: Family::Csi,
    severity: Severity::Warning,
    summary: "A control-plane component mounts the SecretProviderClass of another component, and not its own.",
    help: "Its credentials file is then missing, or it signs in with the other component's identity and rights. \
        This comes from a copied volume.",
    example: Example::of(
        r#"
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: ingress-operator, namespace: clusters-prod}
 spec:
   template:
     spec:
       volumes:
       - name: ingress-cert
         csi:
           driver: secrets-store.csi.k8s.io
-          volumeAttributes: {secretProviderClass: managed-azure-image-registry}
+          volumeAttributes: {secretProviderClass: managed-azure-ingress}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

fn check(_: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    let name = &chain.pod.item().key().name;
    let own: Vec<_> = COMPONENTS.iter().filter(|it| it.deployment == name).map(|it| it.class).collect();
    let Some(meant) = own.first() else { return };
    if chain.volumes.iter().any(|volume| own.contains(&volume.class_name.text())) {
        return;
    }
    for field in chain.volumes.iter().map(|volume| &volume.class_name) {
        if let Some(other) = COMPONENTS.iter().find(|component| component.class == field.text()) {
            let problem = format!("this SecretProviderClass holds the credential of `{}`", other.key);
            report.add(field.finding(&RULE, problem, format!("did you mean `{meant}`?")));
        }
    }
}
