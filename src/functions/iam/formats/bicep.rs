//! One Bicep file, which is deployed to the resource group of the identities.
//!
//! A module would be a second file, so the assignments at other scopes are nested deployments.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Value as Json, json};

use super::{ARO_BLOCKS, GENERATED, identifier, namesakes, used_by};
use crate::azure::{ArmId, ResourceId, group_scope};
use crate::functions::iam::plan::{Plan, PlannedAssignment, PlannedIdentity};
use crate::functions::iam::rules::UNFIT_FORMAT;
use crate::krm::{Finding, Parsed, shell};

const IDENTITY_VERSION: &str = "2023-01-31";
const SCHEMAS: &str = "https://schema.management.azure.com/schemas";
/// Where the hosts lie that the linter's rule `no-hardcoded-env-urls` knows.
const AZURE_DOMAINS: [&str; 7] = [
    "windows.net",
    "azure.net",
    "azure.com",
    "microsoftonline.com",
    "azuredatalake",
    "loganalytics.io",
    "trafficmanager.net",
];
/// Resource Manager's limit for one template.
const MAX_RESOURCES: usize = 800;
const ONE_FILE_EACH: &str = "make a file for each cluster with `--cluster`";

/// An identity, and what the file calls it.
struct Declared<'p> {
    identity: &'p PlannedIdentity<'p>,
    symbol: String,
}

/// What one deployment of the file makes: the identities of one resource group.
struct GroupDeployment<'p> {
    subscription: &'p str,
    resource_group: &'p str,
    identities: Vec<Declared<'p>>,
    /// The symbols of those that are not only looked up.
    created: HashMap<ArmId, String>,
    /// Where the file serves several groups: the variable that tells whether it is being deployed to this one.
    condition: Option<String>,
}

pub fn render(plan: &Plan<'_>) -> Parsed<String> {
    if let Some((first, second)) = namesakes(plan) {
        let problem = format!(
            "{} and {} both have an identity `{}`, which one file cannot declare twice",
            used_by(first),
            used_by(second),
            first.name
        );
        return Err(Finding::new(&UNFIT_FORMAT, problem, ONE_FILE_EACH).into());
    }
    let targets = targets(plan);
    let mut resources = Vec::new();
    for target in &targets {
        for declared in &target.identities {
            resources.push(target.identity(declared));
            resources.extend(target.credentials(declared));
        }
        resources.extend(target.assignments());
    }
    if resources.len() > MAX_RESOURCES {
        let problem = format!("the file would have {} resources, and Azure takes {MAX_RESOURCES}", resources.len());
        return Err(Finding::new(&UNFIT_FORMAT, problem, ONE_FILE_EACH).into());
    }
    let mut parts = vec![header(&targets)];
    parts.extend(targets.iter().filter_map(GroupDeployment::condition_variable));
    parts.extend(resources);
    parts.push(output(&targets));
    let blocks = plan.aro_blocks();
    if !blocks.is_empty() {
        let value = expression("", &json!(blocks));
        parts.push(format!("@description({})\noutput aroClusters object = {value}\n", string(ARO_BLOCKS)));
    }
    Ok(parts.join("\n"))
}

fn targets<'p>(plan: &'p Plan<'p>) -> Vec<GroupDeployment<'p>> {
    let mut symbols = HashSet::new();
    let mut by_group = BTreeMap::new();
    for (index, identity) in plan.identities.iter().enumerate() {
        // The prefix keeps a name such as `resource` from being a keyword. No deployment remembers a symbol.
        let mut symbol = identifier(&format!("id_{}", identity.name));
        if !symbols.insert(symbol.clone()) {
            symbol = format!("id{index}_{}", identifier(&identity.name));
        }
        let (subscription, resource_group) = (&*identity.subscription, &*identity.resource_group);
        let target = by_group.entry(group_scope(subscription, resource_group).to_lowercase());
        let new_target = GroupDeployment {
            subscription,
            resource_group,
            identities: Vec::new(),
            created: HashMap::new(),
            condition: None,
        };
        let target = target.or_insert(new_target);
        let id = ArmId::parse(&identity.resource_id()).filter(|_| !identity.is_existing);
        target.created.extend(id.map(|id| (id, symbol.clone())));
        target.identities.push(Declared { identity, symbol });
    }
    let mut targets: Vec<_> = by_group.into_values().collect();
    if targets.len() > 1 {
        for (index, target) in targets.iter_mut().enumerate() {
            target.condition = Some(format!("isGroup{}", index + 1));
        }
    }
    targets
}

fn header(targets: &[GroupDeployment<'_>]) -> String {
    let mut text = format!("// {GENERATED}\n// Save it as main.bicep, and run:\n");
    for GroupDeployment { subscription, resource_group, .. } in targets {
        let place = shell::command(["--subscription", subscription, "--resource-group", resource_group]);
        text += &format!("//   az deployment group create {place} --template-file main.bicep\n");
    }
    text + "targetScope = 'resourceGroup'\n"
}

impl GroupDeployment<'_> {
    fn condition_variable(&self) -> Option<String> {
        let id = string(&group_scope(self.subscription, self.resource_group));
        Some(line("", &format!("var {} = resourceGroup().id =~ {id}", self.condition.as_ref()?)))
    }

    /// What follows the type of a resource that is made.
    fn opening(&self) -> String {
        self.condition.as_ref().map_or("= {".into(), |condition| format!("= if ({condition}) {{"))
    }

    /// Azure may evaluate a reference even where its resource is not deployed.
    fn guarded(&self, expression: &str, otherwise: &str) -> String {
        self.condition
            .as_ref()
            .map_or(expression.into(), |condition| format!("{condition} ? {expression} : {otherwise}"))
    }

    fn identity(&self, Declared { identity, symbol }: &Declared<'_>) -> String {
        let head = format!("// {}\nresource {symbol} '{}@{IDENTITY_VERSION}'", used_by(identity), ResourceId::IDENTITY);
        let name = property("  ", "name", &identity.name);
        if identity.is_existing {
            return format!("{head} existing = {{\n{name}}}\n");
        }
        let mut text = format!("{head} {}\n{name}{}", self.opening(), property("  ", "location", &identity.region));
        if !identity.tags.is_empty() {
            text += "  tags: {\n";
            text.extend(identity.tags.iter().map(|(name, value)| property("    ", &object_key(name), value)));
            text += "  }\n";
        }
        text + "}\n"
    }

    /// Azure refuses parallel writes under one identity, so each credential waits for the one before it.
    fn credentials(&self, Declared { identity, symbol }: &Declared<'_>) -> Vec<String> {
        let symbol_of = |index: usize| format!("credential{}_{symbol}", index + 1);
        let mut resources = Vec::new();
        for (index, credential) in identity.credentials.iter().enumerate() {
            let kind = format!("'{}@{IDENTITY_VERSION}'", ResourceId::CREDENTIAL);
            let mut text = format!("resource {} {kind} {}\n  parent: {symbol}\n", symbol_of(index), self.opening());
            text += &property("  ", "name", &credential.name);
            text += "  properties: {\n";
            text += &property("    ", "issuer", &credential.issuer);
            text += &property("    ", "subject", &credential.subject);
            text += &line("    ", &format!("audiences: [{}]", string(&credential.audience)));
            text += "  }\n";
            if let Some(previous) = index.checked_sub(1) {
                text += &format!("  dependsOn: [{}]\n", symbol_of(previous));
            }
            resources.push(text + "}\n");
        }
        resources
    }

    /// One nested deployment for each resource group or subscription in which a role is granted.
    fn assignments(&self) -> Vec<String> {
        let mut by_place: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for declared in &self.identities {
            for assignment in &declared.identity.assignments {
                let place = (assignment.subscription().to_lowercase(), assignment.scope.group().map(str::to_lowercase));
                by_place.entry(place).or_default().push((declared, assignment));
            }
        }
        by_place.values().filter_map(|assignments| self.deployment(assignments)).collect()
    }

    fn deployment(&self, assignments: &[(&Declared<'_>, &PlannedAssignment<'_>)]) -> Option<String> {
        let (declared, first) = assignments.first()?;
        let symbol = identifier(&format!("grants_{}", first.guid));
        let mut text = String::from("#disable-next-line no-deployments-resources\n");
        text += &format!("resource {symbol} 'Microsoft.Resources/deployments@2022-09-01' {}\n", self.opening());
        text += &property("  ", "name", &format!("hcp-identity-{}", first.guid));
        text += &property("  ", "subscriptionId", first.subscription());
        let (place, schema) = match first.scope.group() {
            Some(group) => (property("  ", "resourceGroup", group), "2019-04-01/deploymentTemplate"),
            None => {
                (property("  ", "location", &declared.identity.region), "2018-05-01/subscriptionDeploymentTemplate")
            }
        };
        text += &place;
        text += "  properties: {\n    mode: 'Incremental'\n    template: {\n";
        text += &format!("      '$schema': '{SCHEMAS}/{schema}.json#'\n");
        text += "      contentVersion: '1.0.0.0'\n      resources: [\n";
        text.extend(assignments.iter().map(|(declared, assignment)| self.assignment(&declared.symbol, assignment)));
        text += "      ]\n    }\n  }\n";
        // Bicep infers only the order after a principal. A scope is text to it.
        let principals: HashSet<_> = assignments.iter().map(|(declared, _)| &declared.symbol).collect();
        let scopes = assignments.iter().filter_map(|(_, assignment)| self.created.get(&assignment.scope));
        let awaited: BTreeSet<_> = scopes.filter(|symbol| !principals.contains(symbol)).collect();
        let awaited: String = awaited.iter().map(|symbol| format!("    {symbol}\n")).collect();
        if !awaited.is_empty() {
            text += &format!("  dependsOn: [\n{awaited}  ]\n");
        }
        Some(text + "}\n")
    }

    fn assignment(&self, symbol: &str, assignment: &PlannedAssignment<'_>) -> String {
        const INDENT: &str = "          ";
        let mut text = format!("        // {}\n        {{\n", assignment.role);
        text += &property(INDENT, "type", "Microsoft.Authorization/roleAssignments");
        text += &property(INDENT, "apiVersion", "2022-04-01");
        text += &property(INDENT, "name", &assignment.guid);
        if let Some(resource) = assignment.scope.below_provider() {
            text += &property(INDENT, "scope", &resource);
        }
        text += &format!("{INDENT}properties: {{\n");
        let role = [assignment.subscription(), ResourceId::ROLE_DEFINITION, assignment.role.guid()].map(string);
        let arguments = role.map(|argument| format!("{INDENT}    {argument}")).join(",\n");
        text += &format!("{INDENT}  roleDefinitionId: subscriptionResourceId(\n{arguments}\n{INDENT}  )\n");
        text +=
            &format!("{INDENT}  principalId: {}\n", self.guarded(&format!("{symbol}.properties.principalId"), "''"));
        text + &format!("{INDENT}  principalType: 'ServicePrincipal'\n{INDENT}}}\n        }}\n")
    }
}

fn output(targets: &[GroupDeployment<'_>]) -> String {
    let mut value = String::from("{}");
    for target in targets.iter().rev() {
        let entry = |it: &Declared<'_>| {
            line("  ", &format!("{}: {}.properties.clientId", object_key(&it.identity.name), it.symbol))
        };
        let entries: String = target.identities.iter().map(entry).collect();
        value = target.guarded(&format!("{{\n{entries}}}"), &value);
    }
    format!("@description('The client ID of each identity.')\noutput clientIds object = {value}\n")
}

/// Strings, and objects of them.
fn expression(indent: &str, value: &Json) -> String {
    let Some(entries) = value.as_object().filter(|entries| !entries.is_empty()) else {
        return value.as_str().map_or("{}".into(), string);
    };
    let inner = format!("{indent}  ");
    let entry = |(key, value): (&String, _)| format!("{inner}{}: {}\n", object_key(key), expression(&inner, value));
    format!("{{\n{}{indent}}}", entries.iter().map(entry).collect::<String>())
}

/// The linter wants no quotes around a key that needs none.
fn object_key(text: &str) -> String {
    let is_identifier = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !["true", "false", "null"].contains(&text);
    if is_identifier { text.into() } else { string(text) }
}

fn property(indent: &str, name: &str, value: &str) -> String {
    line(indent, &format!("{name}: {}", string(value)))
}

/// The linter would have Azure's own hosts looked up, but an issuer or a zone is what it is, as `x.blob.core.windows.net`.
fn line(indent: &str, code: &str) -> String {
    let lower_case = code.to_lowercase();
    let names_a_host_of_azure = AZURE_DOMAINS.iter().any(|domain| lower_case.contains(domain));
    let directive = if names_a_host_of_azure {
        format!("{indent}#disable-next-line no-hardcoded-env-urls\n")
    } else {
        String::new()
    };
    format!("{directive}{indent}{code}\n")
}

fn string(text: &str) -> String {
    let mut literal = String::from('\'');
    for (at, c) in text.char_indices() {
        match c {
            '\'' | '\\' => literal.extend(['\\', c]),
            '$' if text[at..].starts_with("${") => literal.push_str("\\$"),
            _ if c.is_control() => literal.extend(c.escape_unicode()),
            _ => literal.push(c),
        }
    }
    literal + "'"
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_string_interpolates_nothing() {
        assert_eq!(super::string("a'b\\${c}$(d)\n"), r"'a\'b\\\${c}$(d)\u{a}'");
    }
}
