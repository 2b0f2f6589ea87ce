use super::prelude::*;
use crate::cluster::components::AUDIENCE;
use crate::functions::check::links::component_of;
use crate::krm::names::closest;
use crate::workload::account;

static RULE: Rule = Rule {
    id: "federation/audience",
    family: Family::Federation,
    severity: Severity::Error,
    summary: "A federated credential does not have exactly one audience, or has one that no token will.",
    help: "Azure takes one audience. HyperShift's components ask for `openshift`, not for Azure's usual \
        `api://AzureADTokenExchange`, and fail with AADSTS700212 otherwise.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: app, namespace: azure}
 spec:
   owner: {name: app}
   issuer: https://oidc.example.com/prod
   subject: system:serviceaccount:openshift-ingress-operator:ingress-operator
-  audiences: ["api://AzureADTokenExchange"]
+  audiences: [openshift]
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&[aso::CREDENTIAL], check) }];

/// Whether this is nearly Azure's usual audience.
pub(super) fn is_misspelt(audience: &str) -> bool {
    let letters = |text: &str| text.trim_start_matches("api:").replace(|c: char| !c.is_ascii_alphabetic(), "");
    let is_near = || closest(&letters(audience), [&*letters(account::AUDIENCE)]).is_some();
    audience != account::AUDIENCE && audience != AUDIENCE && is_near()
}

fn check(_: &Index<'_>, credential: &Object<'_>, report: &mut Report) {
    let field = credential.at("spec.audiences");
    match &field.items().collect::<Vec<_>>()[..] {
        [only] if only.text() != AUDIENCE && component_of(credential.at("spec.subject").text()).is_some() => {
            report.add(only.finding(
                &RULE,
                format!("this service account's tokens have the audience `{AUDIENCE}`, so Azure would refuse them"),
                "use that",
            ));
        }
        [only] if is_misspelt(only.text()) => {
            let problem = "Azure compares the audience exactly, and no token has this one";
            report.add(only.finding(&RULE, problem, format!("did you mean `{}`?", account::AUDIENCE)));
        }
        [_] => {}
        _ => report.add(field.finding(&RULE, "Azure takes exactly one audience", "list one")),
    }
}
