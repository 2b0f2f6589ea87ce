//! The plan as data, for a tool that has no format of its own here.

use serde_json::{Value as Json, json};

use crate::functions::iam::plan::{Plan, PlannedAssignment, PlannedCredential, PlannedIdentity, User};

pub fn render(plan: &Plan<'_>) -> String {
    let identities: Vec<_> = plan.identities.iter().map(identity).collect();
    let (mut json, blocks) = (json!({"identities": identities}), plan.aro_blocks());
    if !blocks.is_empty() {
        json["aroClusters"] = json!(blocks);
    }
    format!("{json:#}\n")
}

fn identity(identity: &PlannedIdentity<'_>) -> Json {
    json!({
        "name": identity.name,
        "id": identity.resource_id(),
        "subscriptionID": identity.subscription,
        "resourceGroup": identity.resource_group,
        "location": identity.region,
        "existing": identity.is_existing,
        "adopted": identity.is_adopted,
        "tags": identity.tags,
        "usedBy": identity.users.iter().map(user).collect::<Json>(),
        "credentials": identity.credentials.iter().map(credential).collect::<Json>(),
        "grants": identity.assignments.iter().map(assignment).collect::<Json>(),
    })
}

fn user(user: &User<'_>) -> Json {
    let (cluster, component) = (user.cluster, user.label());
    json!({"environment": cluster.environment, "cluster": cluster.intent.id.to_string(), "component": component})
}

fn credential(credential: &PlannedCredential<'_>) -> Json {
    let PlannedCredential { name, issuer, subject, audience, is_adopted, .. } = credential;
    json!({"name": name, "issuer": issuer, "subject": subject, "audience": audience, "adopted": is_adopted})
}

fn assignment(assignment: &PlannedAssignment<'_>) -> Json {
    json!({
        "name": assignment.guid,
        "role": assignment.role.guid(),
        "roleName": assignment.role.name(),
        "scope": assignment.scope.to_string(),
        "adopted": assignment.is_adopted,
    })
}
