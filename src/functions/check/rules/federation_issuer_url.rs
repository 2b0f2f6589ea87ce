use fluent_uri::Uri;

use super::prelude::*;

static RULE: Rule = Rule {
    id: "federation/issuer-url",
    family: Family::Federation,
    severity: Severity::Error,
    summary: "A federated credential has an issuer that no token can have, or that Azure cannot reach.",
    help: "Azure compares the issuer with the token's byte for byte (AADSTS700211), and fetches its keys over HTTPS \
        from the internet. An AKS issuer ends in a slash; those of GitHub Actions, EKS and GKE do not. The issuer is \
        neither the URL of its discovery document nor that of the API server.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: app, namespace: azure}
 spec:
   owner: {name: app}
   audiences: ["api://AzureADTokenExchange"]
   subject: system:serviceaccount:apps:app
-  issuer: https://eastus2.oic.prod-aks.azure.com/7e4a0000-0000-4000-8000-000000000001/c1050000-0000-4000-8000-000000000001
+  issuer: https://eastus2.oic.prod-aks.azure.com/7e4a0000-0000-4000-8000-000000000001/c1050000-0000-4000-8000-000000000001/
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&[aso::CREDENTIAL], check) }];

fn check(_: &Index<'_>, credential: &Object<'_>, report: &mut Report) {
    let field = credential.at("spec.issuer");
    if let Some((problem, fix)) = field.known().and_then(fault) {
        report.add(field.finding(&RULE, problem, fix).placeholder_if(names_a_value(field.text())));
    }
}

pub(super) fn is_aks(issuer: &str) -> bool {
    issuer.contains(".prod-aks.azure.")
}

fn fault(issuer: &str) -> Option<(&'static str, &'static str)> {
    const PRINT_IT: &str = "copy `issuer` from `kubectl get --raw /.well-known/openid-configuration`";
    let url = Uri::parse(issuer).ok().filter(|url| url.scheme().as_str() == "https");
    let Some((host, path)) = url.and_then(|url| Some((url.authority()?.host(), url.path().as_str()))) else {
        return Some(("this is not an https URL, so Azure can fetch no keys from it", PRINT_IT));
    };
    let (has_final_dot, host) = (host.ends_with('.'), host.trim_end_matches('.'));
    let is_aks = is_aks(host);
    let has_no_slash = ["token.actions.githubusercontent.com", "container.googleapis.com"].contains(&host)
        || host.starts_with("oidc.eks.");
    let is_local = host == "kubernetes.default" || [".svc", ".cluster.local"].iter().any(|end| host.ends_with(end));
    let faults = [
        (path.contains("/.well-known/"), "this is the discovery document, not the issuer", "end before `.well-known`"),
        (is_local, "Azure cannot reach an issuer inside the cluster", "publish the cluster's keys at a public URL"),
        (host.ends_with(".azmk8s.io"), "this is the cluster's API server, not its issuer", PRINT_IT),
        (has_final_dot && (is_aks || has_no_slash), "this issuer's host name ends in no dot", "remove it"),
        (is_aks && !path.ends_with('/'), "an AKS issuer ends in a slash, and Azure compares exactly", "add it"),
        (is_aks && path.ends_with("//"), "an AKS issuer ends in one slash, and Azure compares exactly", "remove one"),
        (has_no_slash && path.ends_with('/'), "this issuer ends in no slash, and Azure compares exactly", "remove it"),
    ];
    faults.into_iter().find_map(|(is_broken, problem, fix)| is_broken.then_some((problem, fix)))
}
