use super::prelude::*;
use crate::functions::check::links::component_of;
use crate::inventory::compare::trust::loosely;

static RULE: Rule = Rule {
    id: "federation/issuer-mismatch",
    family: Family::Federation,
    severity: Severity::Error,
    summary: "A federated credential's issuer is not the cluster's.",
    help: "Azure compares issuers byte for byte at sign-in (AADSTS70021), so a last slash or a capital letter is \
        enough. It is a warning when nothing but its subject ties the federated credential to a cluster in the input.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform: {type: Azure}
   issuerURL: https://oidc.example.com/prod
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: app, namespace: azure}
 spec:
   owner: {name: app}
   audiences: [openshift]
   subject: system:serviceaccount:openshift-ingress-operator:ingress-operator
-  issuer: https://oidc.example.com/prod/
+  issuer: https://oidc.example.com/prod
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    let (identities, links) = (&index.workloads.aso.identities, &index.links);
    let near: HashMap<_, _> = links.issuers.iter().map(|(url, clusters)| (loosely(url), (url, clusters[0]))).collect();
    let mut served: HashMap<_, Vec<_>> = HashMap::new();
    for link in &links.all {
        served.entry(&link.identity).or_default().extend(link.intent.issuer.known().map(|url| (url, link.intent)));
    }
    for (id, identity) in identities.iter().filter(|_| !near.is_empty()) {
        let credentials = identity.open_credentials();
        // An identity may serve clusters outside the input too, so one credential with the right issuer settles it.
        let trusted: Option<HashSet<_>> = credentials.iter().map(|it| it.at("spec.issuer").known()).collect();
        let stale = trusted.and_then(|trusted| served.get(id)?.iter().find(|(url, _)| !trusted.contains(url.as_str())));
        for credential in &credentials {
            let field = credential.at("spec.issuer");
            let Some(issuer) = field.known() else { continue };
            let is_known = links.issuers.contains_key(issuer);
            if let Some((wanted, intent)) = near.get(&loosely(issuer)).filter(|_| !is_known) {
                let problem = format!(
                    "this differs from the issuer of {} only by a slash or letter case, and Azure compares exactly",
                    intent.location.object()
                );
                report.add(field.finding(&RULE, problem, format!("use `{wanted}`")));
            } else if let Some((wanted, intent)) = stale {
                let problem =
                    format!("this identity serves {}, whose tokens Azure would refuse", intent.location.object());
                report.add(field.finding(&RULE, problem, format!("use its issuer, `{wanted}`")));
            } else if !is_known && component_of(credential.at("spec.subject").text()).is_some() {
                let problem = "the subject is a hosted cluster's, and no cluster in the input has this issuer";
                let fix = "correct it, unless the cluster is kept elsewhere";
                report.add(field.finding(&RULE, problem, fix).with_severity(Severity::Warning));
            }
        }
    }
}
