use super::{call, script};
use crate::functions::iam::formats::{namesakes, used_by};
use crate::functions::iam::plan::{Plan, PlannedIdentity};
use crate::functions::iam::rules::UNFIT_FORMAT;
use crate::krm::{Parsed, shell};

const PURPOSE: &str =
    "Creates identities with their federated credentials and roles, and prints their client IDs as JSON.";

pub fn render(plan: &Plan<'_>) -> Parsed<String> {
    plan.identities.iter().try_for_each(require_plain_start)?;
    let is_keyed_by_id = namesakes(plan).is_some();
    let mut steps: Vec<_> = plan.identities.iter().map(|identity| steps_for(identity, is_keyed_by_id)).collect();
    let blocks = plan.aro_blocks();
    let more = (!blocks.is_empty())
        .then(|| shell::quote(&format!("\"aroClusters\": {:#}", serde_json::json!(blocks))).to_string());
    steps.push(more.map_or("print_client_ids\n".into(), |more| format!("print_client_ids {more}\n")));
    Ok(script(PURPOSE, include_str!("create.sh"), &steps))
}

/// No quoting keeps az from reading `@x` as a file, or `'x'` in a syntax of its own. Other values cannot start so.
fn require_plain_start(identity: &PlannedIdentity<'_>) -> Parsed<()> {
    let mut values = identity.credentials.iter().map(|credential| &credential.issuer).chain([&identity.region]);
    let Some(value) = values.find(|value| value.starts_with(['@', '\''])) else { return Ok(()) };
    let problem = format!("az would not take `{value:.100}` as text, because of its first sign");
    Err(identity.first_user().cluster.finding(&UNFIT_FORMAT, problem, "correct the value").into())
}

fn steps_for(identity: &PlannedIdentity<'_>, is_keyed_by_id: bool) -> String {
    let mut text = format!("# {}\n", used_by(identity));
    if is_keyed_by_id {
        text += &format!("key={} ", shell::quote(&identity.resource_id()));
    }
    if !identity.tags.is_empty() {
        text += &format!("tags={} ", shell::quote(&serde_json::json!(identity.tags).to_string()));
    }
    text += &call("identity", identity, (!identity.is_existing).then_some(&*identity.region));
    for credential in &identity.credentials {
        let audiences = list_of_one(&credential.audience);
        text += &shell::command(["credential", &credential.name, &credential.issuer, &credential.subject, &audiences]);
        text += "\n";
    }
    for assignment in &identity.assignments {
        let scope = assignment.scope.to_string();
        text += &shell::command(["grant", &assignment.guid, assignment.role.guid(), assignment.subscription(), &scope]);
        text += &assignment.role.name().map_or("\n".into(), |name| format!(" # {name}\n"));
    }
    text
}

/// az reads a list in a syntax of its own, where `'/` stands for a quote.
fn list_of_one(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-:/".contains(c));
    if is_plain { text.into() } else { format!("['{}']", text.replace('\'', "'/")) }
}
