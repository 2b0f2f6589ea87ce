use super::prelude::*;
use crate::inventory::FederatedCredential;
use crate::inventory::compare::trust::{self, Token, Trust};
use crate::workload::aso::IdentityObject;
use crate::workload::{AccountName, SignIn, Subject};

static RULE: Rule = Rule {
    id: "workload/credential",
    family: Family::Workload,
    severity: Severity::Warning,
    summary: "No federated credential lets a ServiceAccount sign in as the identity that it names.",
    help: "The identity needs a federated credential with the account's subject and the token's audience \
        (AADSTS700213, AADSTS700212). The input shows which identity has a client ID in a `status`, or in a copy of \
        its exported ConfigMap. Without that, a federated credential is reported whose subject is nearly that of an \
        account which has none. It is a note when the identity is only adopted, since its federated credentials may be \
        made elsewhere.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: ServiceAccount
 metadata:
   name: app
   namespace: apps
   annotations: {azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001}
 ---
 apiVersion: managedidentity.azure.com/v1api20230131
 kind: FederatedIdentityCredential
 metadata: {name: app, namespace: azure}
 spec:
   owner: {name: app}
   audiences: ["api://AzureADTokenExchange"]
   issuer: https://oidc.example.com/prod
-  subject: system:serviceaccount:default:app
+  subject: system:serviceaccount:apps:app
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    let workloads = &index.workloads;
    let signing_in: HashSet<_> = workloads.sign_ins().iter().map(|sign_in| &sign_in.account).collect();
    let mut trusted = HashMap::new();
    for sign_in in workloads.sign_ins() {
        report.extend(match workloads.aso.identity_of(&sign_in.client) {
            Some((id, identity)) => {
                let credentials = trusted.entry(id).or_insert_with(|| identity.trusted());
                by_identity(index, sign_in, (id, identity), credentials)
            }
            None => by_subject(index, sign_in, &signing_in),
        });
    }
}

fn by_identity(
    index: &Index<'_>,
    sign_in: &SignIn,
    (id, identity): (&str, &IdentityObject<'_>),
    credentials: &[FederatedCredential],
) -> Option<Finding> {
    let account = &sign_in.account;
    // While the account's namespace is open, any credential for its name may be the one.
    let may_be_own = |subject: &&String| AccountName::of_subject(subject).is_some_and(|it| it.may_be(account));
    let subject = account.subject().or_else(|| credentials.iter().flat_map(|it| &it.subject).find(may_be_own).cloned());
    let token = Token {
        issuer: None,
        subject: subject.as_deref().unwrap_or(&account.name),
        audience: sign_in.audience.as_deref().unwrap_or_default(),
    };
    match trust::evaluate(token, credentials, &[]) {
        Trust::Accepted(_) => None,
        Trust::WrongAudience(closest) => {
            let place = credentials.iter().position(|credential| std::ptr::eq(credential, closest))?;
            wrong_audience(sign_in, identity.credentials[place])
        }
        _ => {
            let other = index.workloads.subjects.of(account).next().map(|subject| subject.credential.key());
            let mut problem = format!("the identity {id} has no federated credential for the ServiceAccount {account}");
            problem.extend(other.map(|credential| format!(": {credential} belongs to another identity")));
            let fix = if other.is_some() { "use that identity's client ID, or correct the owner" } else { "add one" };
            let may_be_elsewhere = identity.is_adopted && credentials.is_empty() && other.is_none();
            Some(sign_in.location.finding(&RULE, problem, fix).note_if(may_be_elsewhere))
        }
    }
}

/// For a client ID that the input does not tie to an identity.
fn by_subject(index: &Index<'_>, sign_in: &SignIn, signing_in: &HashSet<&AccountName>) -> Option<Finding> {
    let (workloads, account) = (&index.workloads, &sign_in.account);
    if let Some(first) = workloads.subjects.of(account).next() {
        let mut findings = workloads.subjects.of(account).map(|it| wrong_audience(sign_in, it.credential));
        return findings.all(|it| it.is_some()).then(|| wrong_audience(sign_in, first.credential)).flatten();
    }
    let is_spare = |subject: &&Subject<'_>| {
        let AccountName { namespace, name } = &subject.account;
        !signing_in.contains(&subject.account) && !workloads.accounts.may_have_in(subject.credential, namespace, name)
    };
    // A pod that runs as `default` is the likelier mistake, and has a finding of its own.
    let spare = workloads.subjects.resembling(account).find(is_spare).filter(|_| account.name != "default")?;
    let problem = format!(
        "no ServiceAccount in the input has this subject, and none of the federated credentials is for {account}"
    );
    let fix = match account.subject() {
        Some(subject) => format!("did you mean `{subject}`?"),
        None => format!("did you mean the account `{}`?", account.name),
    };
    Some(spare.credential.open().at("spec.subject").finding(&RULE, problem, fix))
}

fn wrong_audience(sign_in: &SignIn, credential: &Item<'_>) -> Option<Finding> {
    let (wanted, credential) = (sign_in.audience.as_deref()?, credential.open());
    let field = credential.at("spec.audiences").items().next()?;
    let own = field.known()?;
    // A sovereign cloud appends its name, and the webhook is installed to match. A near miss has its own finding.
    if own.starts_with(wanted) || super::federation_audience::is_misspelt(own) {
        return None;
    }
    let problem = format!("the tokens of {} have the audience `{wanted}`, so Azure would refuse them", sign_in.account);
    Some(field.finding(&RULE, problem, "use that"))
}
