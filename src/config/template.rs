//! Names in a config that are made for each cluster, such as `id-{name}-ingress`.

use crate::azure::{ArmId, aso, is_guid, is_resource_group, key_vault};
use crate::krm::format::text_format;

/// What a template may name in braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Name,
    Namespace,
    InfraId,
    ResourceGroup,
    SubscriptionId,
}

const VARIABLES: [(&str, Variable); 5] = [
    ("{name}", Variable::Name),
    ("{namespace}", Variable::Namespace),
    ("{infraID}", Variable::InfraId),
    ("{resourceGroup}", Variable::ResourceGroup),
    ("{subscriptionID}", Variable::SubscriptionId),
];

pub enum Segment<'t> {
    Text(&'t str),
    Variable(Variable),
}

/// `${name}` is Flux's, and counts as text.
pub fn parts(template: &str) -> Vec<Segment<'_>> {
    let mut parts = Vec::new();
    let mut text_start = 0;
    for (at, _) in template.match_indices('{').filter(|(at, _)| !template[..*at].ends_with('$')) {
        if let Some((written, variable)) = VARIABLES.iter().find(|(written, _)| template[at..].starts_with(written)) {
            parts.extend([Segment::Text(&template[text_start..at]), Segment::Variable(*variable)]);
            text_start = at + written.len();
        }
    }
    parts.push(Segment::Text(&template[text_start..]));
    parts
}

/// What `template` gives for a cluster with short, plain values. What it gives for a real one is checked again.
fn sample(template: &str) -> String {
    let text_of = |part| match part {
        Segment::Text(text) => text,
        Segment::Variable(Variable::SubscriptionId) => "00000000-0000-0000-0000-000000000000",
        Segment::Variable(_) => "abc",
    };
    parts(template).into_iter().map(text_of).collect()
}

text_format!(
    GroupTemplate,
    "resource-group",
    "a resource group's name: at most 90 letters, digits and `_()-.`, with no dot last. \
     It may use {name}, {namespace}, {infraID}, {resourceGroup} and {subscriptionID}",
    |text| is_resource_group(&sample(text))
);
text_format!(
    IdentityNameTemplate,
    "identity-name",
    "an identity's name: 3 to 128 letters, digits, hyphens and underscores, a letter or digit first. \
     It may use {name}, {namespace}, {infraID}, {resourceGroup} and {subscriptionID}",
    |text| aso::name_fault(aso::IDENTITY, &sample(text)).is_none()
);
text_format!(
    VaultNameTemplate,
    "vault-name",
    "a vault's name: 3 to 24 letters, digits and single hyphens, a letter first. \
     It may use {name}, {namespace}, {infraID} and {resourceGroup}",
    |text| key_vault::vault_name_fault(&sample(text)).is_none()
);
text_format!(
    ScopeTemplate,
    "scope",
    "the resource ID of a subscription or of something in it, such as \
     `/subscriptions/{subscriptionID}/resourceGroups/{resourceGroup}`. It may also use {name}, {namespace} and {infraID}",
    |text| {
        let scope = sample(text);
        let names_a_subscription = ArmId::parse(&scope).is_some_and(|id| id.subscription().is_some_and(is_guid));
        names_a_subscription && !scope.contains(['{', '}', '[', '?', '#'])
    }
);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::krm::format::Format;

    #[test]
    fn only_known_variables_are_replaced() {
        assert_eq!(sample("{name}-{{infraID}}-${name}-{nmae}"), "abc-{abc}-${name}-{nmae}");
        assert!(GroupTemplate::parse("rg-{namespace}").is_some());
        assert!(GroupTemplate::parse("rg-{cluster}").is_none());
        assert!(ScopeTemplate::parse("/subscriptions/{subscriptionID}/resourceGroups/{group}").is_none());
    }
}
