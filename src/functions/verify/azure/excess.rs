//! The access that Azure gives beyond what the clusters need.

use std::collections::HashSet;

use super::rules;
use crate::functions::verify::az::{self, IdentityRef};
use crate::intent::Intent;
use crate::inventory::audit::{Access, Audited, Entry, Fleet, Status, User, WantedAssignment, audit};
use crate::inventory::{Identity, Inventory, Listed};
use crate::krm::{FieldState, Finding, Rule};

/// Of the identities that a selected cluster uses, and with `is_whole_fleet` also of those that none uses.
pub fn findings(fleet: &Fleet<'_>, selected: &[&Intent], is_whole_fleet: bool, inventory: &Inventory) -> Vec<Finding> {
    let selected: HashSet<_> = selected.iter().map(|intent| &intent.id).collect();
    let mut findings = Vec::new();
    for audited in &audit(fleet, inventory) {
        let Some(identity) = audited.actual else { continue };
        if let Some(user) = audited.users.iter().find(|user| selected.contains(&user.intent.id)) {
            let excess = Excess { audited, identity, user, inventory };
            let entries = audited.entries.iter().filter(|entry| entry.status.is_excess());
            findings.extend(entries.filter_map(|entry| excess.finding(entry)));
        } else if is_whole_fleet && audited.status.is_excess() {
            findings.push(leftover(audited, identity, inventory));
        }
    }
    findings
}

struct Excess<'e> {
    audited: &'e Audited<'e>,
    identity: &'e Identity,
    user: &'e User<'e>,
    inventory: &'e Inventory,
}

impl Excess<'_> {
    fn finding(&self, entry: &Entry<'_>) -> Option<Finding> {
        let (who, name) = (format!("the {} identity", self.user.intended.label), self.identity.name());
        let finding = match &entry.access {
            Access::Credential(credential) => {
                let subject = credential.subject.as_deref().unwrap_or("whatever its expression matches");
                let issuer = credential.issuer.as_deref().unwrap_or("an issuer that the dump does not give");
                let problem = format!("`{subject}` can sign in as {who}, and no manifest asks for that");
                let found = format!("the federated credential `{}` of `{name}`, for {issuer}", credential.name);
                (self.place(&rules::EXTRA_CREDENTIAL, problem, "delete the federated credential"))
                    .with_detail("found", found)
                    .with_detail("cure", az::delete_credential(self.identity, &credential.name))
            }
            Access::Assignment(assignment) => {
                let scope = assignment.scope.as_ref()?;
                let overlaps = |it: &&WantedAssignment| {
                    it.scope
                        .as_ref()
                        .is_ok_and(|own| scope.contains(own) || own.contains(scope) || scope.is_management_group())
                };
                let replacements: Vec<_> = self.unmet().filter(overlaps).filter_map(|it| self.create(it)).collect();
                let open = self.unmet().find_map(|it| Some((&it.role, it.scope.as_ref().err()?)));
                let fix = match open.filter(|_| entry.status == Status::Extra && scope.below_provider().is_none()) {
                    Some((role, place)) => {
                        format!("make sure that it has {role} on {place}, then delete the role assignment")
                    }
                    None if replacements.is_empty() => "delete the role assignment".into(),
                    None => "assign the intended role first, then delete the role assignment".into(),
                };
                let place =
                    if scope.group().is_none() && scope.subscription().is_some() { "the subscription " } else { "" };
                let problem = format!(
                    "{who} has the role {} on {place}`{}`, and no manifest asks for that",
                    assignment.role,
                    scope.name().unwrap_or("/")
                );
                let removal = assignment.id().map(|id| az::delete_assignment(&id));
                let commands: Vec<_> = replacements.into_iter().chain(removal).collect();
                (self.place(&rules::EXTRA_ROLE, problem, &fix))
                    .with_detail("found", format!("{} on {scope} for `{name}`", assignment.role))
                    .with_detail("cure", commands.join(" && "))
            }
            Access::Policy(vault, permissions) => {
                let problem = format!(
                    "{who} has an access policy in the vault `{}`, and no manifest asks for that",
                    vault.name()?
                );
                (self.place(&rules::EXTRA_ROLE, problem, "delete the access policy"))
                    .with_detail("found", format!("{} in {vault} for `{name}`", permissions.join(", ")))
                    .with_detail("cure", az::delete_policy(self.identity, vault))
            }
            Access::Unlisted(_) | Access::WantedCredential(_) | Access::WantedAssignment(_) => return None,
        };
        Some(with_status(finding, entry.status))
    }

    fn place(&self, rule: &'static Rule, problem: String, fix: &str) -> Finding {
        let intended = &self.user.intended;
        let location = intended.client_id.as_ref().map_or(intended.name.location(), |id| id.location());
        let finding = location.finding(rule, problem, format!("{fix}; {ACCEPT}"));
        // A finding at a placeholder is dropped elsewhere, as a guess. This one comes from Azure.
        Finding { field_state: FieldState::Value, cluster: Some(self.user.intent.id.to_string()), ..finding }
    }

    /// The intended assignments that do not exist as such, so that the identity may depend on a wider one.
    fn unmet(&self) -> impl Iterator<Item = &WantedAssignment> {
        self.audited.entries.iter().filter_map(|entry| match &entry.access {
            Access::WantedAssignment(wanted) => Some(wanted),
            _ => None,
        })
    }

    fn create(&self, wanted: &WantedAssignment) -> Option<String> {
        let name = wanted.name.as_deref().filter(|name| self.inventory.assignment_named(name).is_none());
        Some(az::create_assignment(IdentityRef::Known(self.identity), &wanted.role, wanted.scope.as_ref().ok()?, name))
    }
}

const ACCEPT: &str = "if it is meant, list it under `acceptedAccess`";

/// What may well be in use gets no command that deletes it.
fn with_status(mut finding: Finding, status: Status) -> Finding {
    finding.details.retain(|(_, text)| !text.is_empty());
    let Status::Unexplained(reason) = status else { return finding };
    finding.details.retain(|(label, _)| *label != "cure");
    Finding { fix: format!("it may be {reason}"), ..finding.note_if(true) }
}

fn leftover(audited: &Audited<'_>, identity: &Identity, inventory: &Inventory) -> Finding {
    let (mut found, mut commands) = (vec![identity.id.to_string()], Vec::new());
    for entry in &audited.entries {
        match &entry.access {
            Access::Credential(credential) => found.extend(credential.issuer.as_ref().map(|it| format!("trusts {it}"))),
            Access::Assignment(assignment) => {
                found.extend(assignment.scope.as_ref().map(|scope| format!("{} on {scope}", assignment.role)));
                commands.extend(assignment.id().map(|id| az::delete_assignment(&id)));
            }
            Access::Policy(vault, _) => commands.push(az::delete_policy(identity, vault)),
            Access::Unlisted(_) | Access::WantedCredential(_) | Access::WantedAssignment(_) => {}
        }
    }
    found.dedup();
    commands.push(az::delete_identity(identity));
    let problem =
        format!("the identity `{}` was made for a cluster, and no cluster in the input uses it", identity.name());
    let fix = format!("if that cluster is gone, delete it with its role assignments; {ACCEPT}");
    let finding = Finding::new(&rules::LEFTOVER_IDENTITY, problem, fix)
        .with_detail("found", found.join("\n"))
        .with_detail("cure", commands.join(" && "));
    let file = inventory.coverage.of(Listed::Identities, &identity.id).map(|listing| listing.file.clone());
    with_status(Finding { file, ..finding }, audited.status)
}
