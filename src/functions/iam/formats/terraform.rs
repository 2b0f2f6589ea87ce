//! A root module for the azurerm provider, laid out as `terraform fmt` would.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value as Json, json};

use super::{ARO_BLOCKS, GENERATED, identifier, identities_by_id, used_by};
use crate::azure::Cloud;
use crate::functions::iam::plan::{Plan, PlannedAssignment, PlannedCredential, PlannedIdentity};
use crate::functions::iam::rules::UNFIT_FORMAT;
use crate::krm::{Finding, Parsed};

const IDENTITY: &str = "azurerm_user_assigned_identity";
const CREDENTIAL: &str = "azurerm_federated_identity_credential";
const ASSIGNMENT: &str = "azurerm_role_assignment";

const REQUIREMENTS: &str = r#"terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.74"
    }
  }
}
"#;

/// An argument's name, and its expression.
type Argument = (&'static str, String);

pub fn render(plan: &Plan<'_>) -> Parsed<String> {
    require_distinct_labels(plan)?;
    let providers = Providers::of(plan);
    let mut blocks = vec![format!("# {GENERATED}\n"), REQUIREMENTS.to_owned()];
    blocks.extend(providers.blocks());
    let by_id = identities_by_id(plan);
    for identity in &plan.identities {
        let provider = providers.argument(identity);
        blocks.push(identity_block(identity, &provider));
        let mut previous = None;
        for credential in &identity.credentials {
            blocks.push(credential_block(identity, credential, previous, &provider));
            previous = Some(credential);
        }
        blocks.extend(identity.assignments.iter().map(|assignment| {
            assignment_block(identity, assignment, by_id.get(&assignment.scope).copied(), &provider)
        }));
    }
    blocks.extend(plan.identities.iter().flat_map(import_blocks));
    blocks.push(output_block(plan));
    blocks.extend(aro_output_block(plan));
    Ok(blocks.join("\n"))
}

/// Terraform replaces a resource whose label changes. So a label is made of the name alone, and is never varied to
/// make room for another.
fn require_distinct_labels(plan: &Plan<'_>) -> Parsed<()> {
    let mut labelled = HashMap::new();
    for identity in &plan.identities {
        let of_credentials = identity.credentials.iter().map(|credential| credential_label(identity, credential));
        for label in of_credentials.chain([identifier(&identity.name)]) {
            if let Some(other) = labelled.insert(label.clone(), identity) {
                let problem = format!("{} and {} would both be labelled `{label}`", used_by(other), used_by(identity));
                let fix = "give each cluster a module of its own with `--cluster`, or make the names differ";
                return Err(Finding::new(&UNFIT_FORMAT, problem, fix).into());
            }
        }
    }
    Ok(())
}

/// One provider for each subscription that holds identities. An assignment's scope may lie in any.
struct Providers {
    clouds: BTreeMap<String, &'static Cloud>,
}

impl Providers {
    fn of(plan: &Plan<'_>) -> Self {
        Self { clouds: plan.identities.iter().map(|it| (it.subscription.to_lowercase(), it.cloud)).collect() }
    }

    fn alias(&self, subscription: &str) -> Option<String> {
        (self.clouds.len() > 1).then(|| identifier(&format!("subscription_{subscription}")))
    }

    /// What a resource of `identity` must say to get its provider.
    fn argument(&self, identity: &PlannedIdentity<'_>) -> Vec<Argument> {
        self.alias(&identity.subscription).into_iter().map(|alias| ("provider", format!("azurerm.{alias}"))).collect()
    }

    fn blocks(&self) -> impl Iterator<Item = String> {
        self.clouds.iter().map(|(subscription, cloud)| {
            let mut arguments = Vec::new();
            arguments.extend(self.alias(subscription).map(|alias| ("alias", string(&alias))));
            arguments.push(("subscription_id", string(subscription)));
            // The other clouds are chosen with ARM_METADATA_HOSTNAME.
            match cloud.name {
                "AzureUSGovernmentCloud" => arguments.push(("environment", string("usgovernment"))),
                "AzureChinaCloud" => arguments.push(("environment", string("china"))),
                _ => {}
            }
            format!("provider \"azurerm\" {{\n{}\n  features {{}}\n}}\n", aligned("  ", &arguments))
        })
    }
}

fn address(identity: &PlannedIdentity<'_>) -> String {
    let prefix = if identity.is_existing { "data." } else { "" };
    format!("{prefix}{IDENTITY}.{}", identifier(&identity.name))
}

fn credential_label(identity: &PlannedIdentity<'_>, credential: &PlannedCredential<'_>) -> String {
    identifier(&format!("{}_{}", identity.name, credential.name))
}

fn identity_block(identity: &PlannedIdentity<'_>, provider: &[Argument]) -> String {
    let mut arguments =
        vec![("name", string(&identity.name)), ("resource_group_name", string(&identity.resource_group))];
    if !identity.is_existing {
        arguments.push(("location", string(&identity.region)));
    }
    let keyword = if identity.is_existing { "data" } else { "resource" };
    let head = format!("# {}\n{keyword} \"{IDENTITY}\" \"{}\"", used_by(identity), identifier(&identity.name));
    let tags = (!identity.tags.is_empty()).then(|| ("tags", expression("  ", &json!(identity.tags))));
    block(&head, &[provider, &arguments, tags.as_slice()])
}

/// Terraform passes over an import whose resource is in its state already, so these can stay.
fn import_blocks(identity: &PlannedIdentity<'_>) -> Vec<String> {
    let id = identity.resource_id();
    let own = (identity.is_adopted && !identity.is_existing).then(|| (address(identity), id.clone()));
    let credentials = identity.credentials.iter().filter(|it| it.is_adopted).map(|it| {
        let address = format!("{CREDENTIAL}.{}", credential_label(identity, it));
        (address, format!("{id}/federatedIdentityCredentials/{}", it.name))
    });
    let assignments = identity.assignments.iter().filter(|it| it.is_adopted).map(|it| {
        let address = format!("{ASSIGNMENT}.{}", assignment_label(identity, it));
        (address, format!("{}/providers/Microsoft.Authorization/roleAssignments/{}", it.scope, it.guid))
    });
    let imports = own.into_iter().chain(credentials).chain(assignments);
    imports.map(|(address, id)| block("import", &[&[("to", address), ("id", string(&id))]])).collect()
}

/// Azure refuses parallel writes under one identity, so each credential waits for the `previous` one.
fn credential_block(
    identity: &PlannedIdentity<'_>,
    credential: &PlannedCredential<'_>,
    previous: Option<&PlannedCredential<'_>>,
    provider: &[Argument],
) -> String {
    let arguments = [
        ("name", string(&credential.name)),
        ("user_assigned_identity_id", format!("{}.id", address(identity))),
        ("issuer", string(&credential.issuer)),
        ("subject", string(&credential.subject)),
        ("audience", format!("[{}]", string(&credential.audience))),
    ];
    let order = previous.map(|it| ("depends_on", format!("[{CREDENTIAL}.{}]", credential_label(identity, it))));
    let head = format!("resource \"{CREDENTIAL}\" \"{}\"", credential_label(identity, credential));
    block(&head, &[provider, &arguments, order.as_slice()])
}

/// `scope` is the identity that the role is assigned on, if it is one of this module, which has to exist first.
fn assignment_block(
    identity: &PlannedIdentity<'_>,
    assignment: &PlannedAssignment<'_>,
    scope: Option<&PlannedIdentity<'_>>,
    provider: &[Argument],
) -> String {
    let arguments = [
        ("name", string(&assignment.guid)),
        ("scope", string(&assignment.scope.to_string())),
        ("role_definition_id", string(&assignment.role_id())),
        ("principal_id", format!("{}.principal_id", address(identity))),
        ("principal_type", string("ServicePrincipal")),
    ];
    let (label, order) =
        (assignment_label(identity, assignment), scope.map(|it| ("depends_on", format!("[{}]", address(it)))));
    let head = format!("# {}\nresource \"{ASSIGNMENT}\" \"{label}\"", assignment.role);
    let mut text = block(&head, &[provider, &arguments, order.as_slice()]);
    if assignment.is_adopted {
        // Whoever made it may have described it, which is no reason to touch it.
        text.insert_str(text.len() - "}\n".len(), "\n  lifecycle {\n    ignore_changes = [description]\n  }\n");
    }
    text
}

fn assignment_label(identity: &PlannedIdentity<'_>, assignment: &PlannedAssignment<'_>) -> String {
    identifier(&format!("{}_{}", identity.name, identity.short_guid(assignment)))
}

/// A cluster refers to no role assignment, so the output makes whatever uses it wait for them.
fn aro_output_block(plan: &Plan<'_>) -> Option<String> {
    let blocks = Some(plan.aro_blocks()).filter(|blocks| !blocks.is_empty())?;
    let mut awaited = String::new();
    for identity in plan.identities.iter().filter(|it| it.users.iter().any(|user| user.operator.is_some())) {
        awaited += &format!("    {},\n", address(identity));
        awaited.extend(
            identity
                .assignments
                .iter()
                .map(|assignment| format!("    {ASSIGNMENT}.{},\n", assignment_label(identity, assignment))),
        );
    }
    let (description, value) = (string(ARO_BLOCKS), expression("  ", &json!(blocks)));
    Some(format!(
        "output \"aro_clusters\" {{\n  description = {description}\n\n  value = {value}\n\n  depends_on = [\n{awaited}  ]\n}}\n"
    ))
}

/// Strings, and objects of them. What fits on a line comes first, and is aligned.
fn expression(indent: &str, value: &Json) -> String {
    let Some(entries) = value.as_object().filter(|entries| !entries.is_empty()) else {
        return value.as_str().map_or("{}".into(), string);
    };
    let inner = format!("{indent}  ");
    let entries = entries.iter().map(|(key, value)| (string(key), expression(&inner, value)));
    let (long, short): (Vec<_>, Vec<_>) = entries.partition(|(_, value)| value.contains('\n'));
    let long: String = long.iter().map(|(key, value)| format!("{inner}{key} = {value}\n")).collect();
    format!("{{\n{}{long}{indent}}}", aligned(&inner, &short))
}

fn output_block(plan: &Plan<'_>) -> String {
    let entry = |identity: &PlannedIdentity<'_>| (string(&identity.name), format!("{}.client_id", address(identity)));
    let entries = aligned("    ", &plan.identities.iter().map(entry).collect::<Vec<_>>());
    let description = string("The client ID of each identity, by its name.");
    format!("output \"client_ids\" {{\n  description = {description}\n\n  value = {{\n{entries}  }}\n}}\n")
}

/// A block with a blank line between its groups of arguments.
fn block(head: &str, groups: &[&[Argument]]) -> String {
    let groups: Vec<_> = groups.iter().filter(|group| !group.is_empty()).map(|group| aligned("  ", group)).collect();
    format!("{head} {{\n{}}}\n", groups.join("\n"))
}

fn aligned<Name: AsRef<str>>(indent: &str, arguments: &[(Name, String)]) -> String {
    let width = arguments.iter().map(|(name, _)| name.as_ref().chars().count()).max().unwrap_or_default();
    arguments.iter().map(|(name, value)| format!("{indent}{:width$} = {value}\n", name.as_ref())).collect()
}

fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            // `${` and `%{` would open a template.
            '$' | '%' if rest.starts_with('{') => literal.extend([c, c]),
            // HCL's scanner pairs the signs of a run from its start, and could then miss the escape above.
            '$' | '%' if rest.starts_with(c) => literal.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ if c.is_control() => literal.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => literal.push(c),
        }
    }
    literal + "\""
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_string_opens_no_template() {
        assert_eq!(super::string("a\"b\\${c}%{d}$(e)\n"), r#""a\"b\\$${c}%%{d}$(e)\u000a""#);
        assert_eq!(super::string("$${a}"), r#""\u0024$${a}""#);
    }
}
