use super::prelude::*;
use crate::azure::{ArmId, is_guid};
use crate::krm::names::closest;
use crate::krm::secret;
use crate::workload::Client;

static RULE: Rule = Rule {
    id: "aso/credential",
    family: Family::Aso,
    severity: Severity::Error,
    summary: "Azure Service Operator cannot use the credential that it would take for an object.",
    help: "It takes the Secret that `serviceoperator.azure.com/credential-from` names, or else `aso-credential`, \
        both in the object's namespace. That needs `AZURE_SUBSCRIPTION_ID`, `AZURE_TENANT_ID` and \
        `AZURE_CLIENT_ID`. With no secret or certificate beside them, the operator signs in with the token of its \
        own ServiceAccount. An owner in another subscription than the credential's is refused with \
        `SubscriptionMismatch`.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: Secret
 metadata: {name: aso-credential, namespace: azure}
 stringData:
   AZURE_TENANT_ID: 7e4a0000-0000-4000-8000-000000000001
   AZURE_CLIENT_ID: c11e0000-0000-4000-8000-000000000001
+  AZURE_SUBSCRIPTION_ID: 5b5e0000-0000-4000-8000-000000000002
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Objects(&[Kind::SECRET], in_secret) },
    Check { rule: &RULE, run: Run::Objects(aso::KINDS, in_object) },
    Check { rule: &RULE, run: Run::Environment(misnamed) },
];

const OF_NAMESPACE: &str = "aso-credential";
const SUBSCRIPTION: &str = "AZURE_SUBSCRIPTION_ID";
const CLIENT: &str = "AZURE_CLIENT_ID";

fn in_secret(index: &Index<'_>, secret: &Object<'_>, report: &mut Report) {
    if secret.key().name == OF_NAMESPACE && index.unfinished.is_whole(secret) {
        let place = Some(secret.at("stringData")).filter(Field::exists).unwrap_or_else(|| secret.at("data"));
        report.extend(secret_fault(index, secret, &place));
    }
}

/// The finding is put `at` that field. It shows no value of the Secret.
fn secret_fault(index: &Index<'_>, secret: &Object<'_>, at: &Field<'_>) -> Option<Finding> {
    let has = |key: &&str| secret::field(secret, key).written().is_some();
    // An empty Secret is one that something else fills.
    secret.at("data").entries().chain(secret.at("stringData").entries()).next()?;
    if let Some(key) = [SUBSCRIPTION, "AZURE_TENANT_ID", CLIENT].into_iter().find(|key| !has(key)) {
        return Some(at.finding(
            &RULE,
            format!("{} has no key `{key}`, which the operator needs", secret.key()),
            "add it",
        ));
    }
    if ["AZURE_CLIENT_SECRET", "AZURE_CLIENT_CERTIFICATE", "AUTH_MODE"].iter().any(has) {
        return None;
    }
    let client = Client::written_as(secret::value(secret, CLIENT).ok()?.reveal());
    let (id, identity) = index.workloads.aso.identity_of(&client).filter(|(_, it)| !it.credentials.is_empty())?;
    let problem = format!(
        "the operator signs in as {id} with its own token, and that identity has no federated credential for it"
    );
    let fix = "add one for its ServiceAccount, usually azureserviceoperator-system/azureserviceoperator-default";
    let finding = at.finding(&RULE, problem, fix).with_severity(Severity::Warning);
    (!identity.may_trust(aso::OPERATOR_ACCOUNT)).then_some(finding)
}

fn in_object(index: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let (secrets, annotation) = (&index.workloads.secrets, object.at("metadata.annotations").get(aso::CREDENTIAL_FROM));
    let name = if annotation.exists() { annotation.text() } else { OF_NAMESPACE };
    if name.contains('/') {
        let problem = "the operator takes a credential only from the object's own namespace";
        report.add(annotation.finding(&RULE, problem, "give the Secret's name alone"));
    } else if let Some(found) = secrets.find(object.item, name).filter(|it| it.is_applied_with(object.item)) {
        let secret = found.item.open();
        let own_fault = (name != OF_NAMESPACE).then(|| secret_fault(index, &secret, &annotation)).flatten();
        report.extend(own_fault.or_else(|| other_subscription(&secret, &object.at("spec.owner.armId"))));
    } else if annotation.exists() && !secrets.may_have(object.item, name) {
        let elsewhere = secrets.namesake(object.item, name).map(|_| "move the Secret there".to_owned());
        let near = || secrets.near_miss(object.item, name).map(|meant| format!("did you mean `{meant}`?"));
        let finding = |fix| annotation.finding(&RULE, "the input has no such Secret in this namespace", fix);
        report.extend(elsewhere.or_else(near).map(|fix| finding(fix).with_severity(Severity::Warning)));
    }
}

fn other_subscription(secret: &Object<'_>, owner: &Field<'_>) -> Option<Finding> {
    let (id, own) = (ArmId::parse(owner.known()?)?, secret::value(secret, SUBSCRIPTION).ok()?);
    let (theirs, own) = (id.subscription()?, own.reveal().trim());
    let are_real = [theirs, own].into_iter().all(|id| is_guid(id) && !is_dummy(id));
    (are_real && !own.eq_ignore_ascii_case(theirs)).then(|| {
        let problem = format!("this lies in another subscription than the one in {}", secret.key());
        let fix = format!("name a credential for that subscription in `{}`", aso::CREDENTIAL_FROM);
        owner.finding(&RULE, problem, fix).with_severity(Severity::Warning)
    })
}

/// Under another name a credential is passed over, and the operator's own is used without a word.
fn misnamed(index: &Index<'_>, report: &mut Report) {
    let is_any_named = LazyCell::new(|| index.package.items().any(|item| item.mentions(aso::CREDENTIAL_FROM)));
    for secret in index.workloads.secrets.iter().filter(|it| it.name.starts_with("aso") && it.name != OF_NAMESPACE) {
        if closest(&secret.name, [OF_NAMESPACE]).is_some() && secret.item.mentions(SUBSCRIPTION) && !*is_any_named {
            let problem = "no object names this credential, so the operator does not use it";
            let finding = secret.item.open().at("metadata.name").finding(&RULE, problem, "call it `aso-credential`");
            report.add(finding.with_severity(Severity::Warning));
        }
    }
}
