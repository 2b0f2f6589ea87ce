use super::federation_issuer_url::is_aks;
use super::prelude::*;
use crate::cluster::components::AUDIENCE;
use crate::functions::check::links::Link;
use crate::inventory::compare::trust::{self, Token, Trust};
use crate::krm::names::{closest, is_dns_label, is_dns_subdomain};
use crate::workload::AccountName;
use crate::workload::aso::{IdentityObject, MAX_CREDENTIALS};

static RULE: Rule = Rule {
    id: "federation/subject",
    family: Family::Federation,
    severity: Severity::Error,
    summary: "A subject can never match a token, or a component lacks a federated credential for one of its service \
        accounts.",
    help: "Azure accepts any subject at creation and compares it exactly at sign-in (AADSTS700213): there are no \
        wildcards, and letter case counts. The disk and file drivers need three subjects each and the image \
        registry two. It is a warning when the input has no federated credentials at all.",
    example: Example::of(
        r#"
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: app, namespace: azure}
 spec:
   owner: {name: app}
   audiences: [openshift]
   issuer: https://oidc.example.com/prod
-  subject: system:serviceaccount:apps:*
+  subject: system:serviceaccount:apps:app
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[aso::CREDENTIAL], check) },
    Check { rule: &RULE, run: Run::Environment(check_coverage) },
];

const SUBJECT_LETTERS: &str = "systemserviceaccount";

fn check(_: &Index<'_>, credential: &Object<'_>, report: &mut Report) {
    let field = credential.at("spec.subject");
    let Some(subject) = field.known() else { return };
    let start: String = subject.chars().filter(char::is_ascii_alphabetic).take(SUBJECT_LETTERS.len()).collect();
    let is_account = closest(&start, [SUBJECT_LETTERS]).is_some() || is_aks(credential.at("spec.issuer").text());
    let is_valid = |it: AccountName| is_dns_label(&it.namespace) && is_dns_subdomain(&it.name);
    let (problem, fix) = if subject.contains('*') {
        ("Azure knows no wildcards in a subject", "make one federated credential for each service account")
    } else if !is_account || AccountName::of_subject(subject).is_some_and(is_valid) {
        return;
    } else if AccountName::of_subject(&subject.to_lowercase()).is_some_and(is_valid) {
        ("tokens have their subject in lower case, and Azure compares exactly", "write it so")
    } else {
        ("no token has this subject", "write it as system:serviceaccount:NAMESPACE:NAME")
    };
    report.add(field.finding(&RULE, problem, fix).placeholder_if(subject.split(':').any(is_described)));
}

fn is_described(part: &str) -> bool {
    !part.is_empty() && part != "*" && names_a_value(part)
}

fn check_coverage(index: &Index<'_>, report: &mut Report) {
    let aso = &index.workloads.aso;
    let are_kept_elsewhere = aso.all(aso::CREDENTIAL).next().is_none();
    for link in index.links.all.iter().filter(|link| link.runs()) {
        let identity = &aso.identities[&link.identity];
        let existing = link.intent.configs.iam_or_default().spec.existing.get(link.component.component.id);
        if identity.credentials.len() <= MAX_CREDENTIALS && !existing.is_some_and(|it| it.credentials) {
            let may_be_elsewhere = are_kept_elsewhere || identity.is_adopted && identity.credentials.is_empty();
            report.extend(uncovered(link, identity).into_iter().map(|it| it.warning_if(may_be_elsewhere)));
        }
    }
}

fn uncovered(link: &Link<'_>, identity: &IdentityObject<'_>) -> Vec<Finding> {
    let mut credentials = identity.trusted();
    // Letter case, an audience, and an issuer that no credential has are findings of their own.
    for credential in &mut credentials {
        (credential.subject, credential.audiences) = (credential.subject.as_deref().map(str::to_lowercase), None);
    }
    let issuer = link.intent.issuer.known().filter(|url| credentials.iter().any(|it| it.trusts_issuer(url)));
    let subjects: Vec<_> = link.component.component.azure.subjects.iter().map(|subject| subject.claim()).collect();
    let subjects: Vec<_> = subjects.iter().map(String::as_str).collect();
    let finding = |&subject: &&str| {
        let token = Token { issuer: issuer.map(String::as_str), subject, audience: AUDIENCE };
        let closest = match trust::evaluate(token, &credentials, &subjects) {
            Trust::Accepted(_) => return None,
            Trust::WrongSubject(closest) => credentials.iter().position(|it| it == closest),
            _ => None,
        };
        let holder = match identity.credentials.get(closest.unwrap_or(0)) {
            Some(credential) => credential.open().at("spec.subject").location(),
            None => identity.item?.open().at("spec").location(),
        };
        let problem = format!("{} has no federated credential for `{subject}`, which cannot sign in", link.described());
        Some(holder.finding(&RULE, problem, "add one"))
    };
    subjects.iter().filter_map(finding).collect()
}
