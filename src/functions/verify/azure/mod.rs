//! `verify --azure`: each identity that Git names, against the inventory.

mod assignments;
mod credentials;
pub mod excess;
pub mod expected;
mod identity;
mod issuer;
mod principal;
pub mod rules;
mod vault;
pub mod workloads;

use super::Manifests;
use crate::azure::ArmId;
use crate::intent::aro::Aro;
use crate::intent::{ClusterId, ComponentIntent, Intent, Value};
use crate::inventory::Inventory;
use crate::krm::{FieldState, Finding, Location, Severity, shell};
use assignments::Wanted;
use expected::Expected;

const FILL_IN: &str = "verify the manifests as they are applied, with every value filled in";
const HSM_PROBLEM: &str = "a Managed HSM keeps its own role assignments, so access to the key is not verified";
const HSM_FIX: &str = "look for Managed HSM Crypto User in `az keyvault role assignment list --hsm-name NAME`";

/// What `--azure` names, with the words of the command line that a fix repeats.
pub struct Dumps {
    pub inventory: Inventory,
    pub manifests: Manifests,
    pub paths: Vec<String>,
}

impl Dumps {
    fn import_command(&self, cluster: &ClusterId) -> String {
        let flags: Vec<_> = self.paths.iter().flat_map(|path| ["--azure", path]).collect();
        self.manifests.command("import-ids", Some(cluster), &flags)
    }
}

/// A finding, with what lets an error in a log be traced to it.
pub struct Discrepancy {
    pub cause: Cause,
    /// That of the [`Expected`] identity that it is about.
    pub holder: Option<String>,
    /// The subject of the token that is refused.
    pub subject: Option<String>,
    /// Where a role assignment is lacking.
    pub scope: Option<ArmId>,
    pub finding: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    UnknownClient,
    /// A principal ID stands in place of the client ID.
    WrongKindOfId,
    OtherTenant,
    NoCredential,
    Issuer,
    Subject,
    Audience,
    Role,
    VaultAccess,
    IssuerDocuments,
    NotVerified,
    /// Nothing that makes a sign-in or a call fail.
    Other,
}

impl Discrepancy {
    fn of_cluster(cause: Cause, finding: Finding) -> Self {
        // A finding at a placeholder is dropped elsewhere, as a guess. These come from Azure.
        let finding = Finding { field_state: FieldState::Value, ..finding };
        Self { cause, holder: None, subject: None, scope: None, finding }
    }
}

/// All that differs between the cluster and the dumps, and all that could not be compared.
pub fn compare(intent: &Intent, dumps: &Dumps) -> Vec<Discrepancy> {
    if intent.mode.fault().is_some() {
        return Vec::from_iter(unreadable("the cluster", &intent.mode));
    }
    if intent.aro.is_some() && intent.account.subscription.fault().is_some() {
        return Vec::from_iter(unreadable("the cluster", &intent.account.subscription));
    }
    let mut found = compare_identities(&expected::of(intent), &intent.location, dumps);
    let described = |it: &ComponentIntent| format!("the {} identity", it.component.key);
    found.extend(intent.components.iter().filter_map(|it| unreadable(&described(it), &it.has_identity)));
    found.extend(intent.aro.iter().flat_map(|aro| gaps_of_aro(aro)));
    if intent.is_federated || intent.is_self_managed() {
        found.extend(issuer::check(intent, dumps));
    }
    found
}

fn gaps_of_aro(aro: &Aro) -> Vec<Discrepancy> {
    let mut gaps = Vec::new();
    if let Some(subnet) = aro.subnet.id.known().filter(|_| !aro.is_subnet_seen) {
        let problem =
            "the worker subnet is not in the dumps, so roles on a route table or NAT gateway are not verified";
        let fix = format!(
            "add `{}` to them",
            shell::command(["az", "network", "vnet", "subnet", "show", "--ids", &subnet.to_string()])
        );
        gaps.push(aro.subnet.location.finding(&rules::NOT_VERIFIED, problem, fix).with_severity(Severity::Info));
    }
    if aro.key.is_managed_hsm {
        gaps.push(aro.key.vault_name.location().finding(&rules::NOT_VERIFIED, HSM_PROBLEM, HSM_FIX));
    }
    gaps.into_iter().map(|finding| Discrepancy::of_cluster(Cause::NotVerified, finding)).collect()
}

/// Says that `what` is not verified, if the `value` that settles it is wrong.
fn unreadable<T>(what: &str, value: &Value<T>) -> Option<Discrepancy> {
    let fault = value.fault()?;
    let problem = format!("{what} is not verified, since {}", fault.problem);
    Some(Discrepancy::of_cluster(
        Cause::NotVerified,
        value.location().finding(&rules::NOT_VERIFIED, problem, &fault.fix),
    ))
}

/// `identities` belong together, so what is not verified of several is one finding, at `owner`.
fn compare_identities(identities: &[Expected], owner: &Location, dumps: &Dumps) -> Vec<Discrepancy> {
    let usual_group = usual_group(identities, &dumps.inventory);
    let mut outcome = Outcome::default();
    for expected in identities {
        Comparison { expected, dumps, outcome: &mut outcome }.run(usual_group.as_ref());
    }
    let not_verified = outcome.gaps.into_iter().map(|Gap { severity, problem, fix, holders }| {
        let finding = owner.finding(&rules::NOT_VERIFIED, problem, fix).with_severity(severity);
        Discrepancy::of_cluster(Cause::NotVerified, finding.with_detail("for", holders.join(", ")))
    });
    outcome.discrepancies.into_iter().chain(not_verified).collect()
}

/// The resource group of the components' identities that were found, if they are all in one.
fn usual_group(identities: &[Expected], inventory: &Inventory) -> Option<ArmId> {
    let client_ids = identities.iter().filter(|it| it.component.is_some()).filter_map(|it| it.client_id.as_deref());
    let mut groups = client_ids.filter_map(|id| inventory.identity_by_client_id(id)?.id.group_scope());
    groups.next().filter(|first| groups.all(|group| group == *first))
}

#[derive(Default)]
struct Outcome {
    discrepancies: Vec<Discrepancy>,
    gaps: Vec<Gap>,
}

/// Something that was not verified, and for whom.
struct Gap {
    severity: Severity,
    problem: String,
    fix: String,
    holders: Vec<String>,
}

/// One identity, while it is compared.
struct Comparison<'c, 'd> {
    expected: &'c Expected,
    dumps: &'d Dumps,
    outcome: &'c mut Outcome,
}

impl<'d> Comparison<'_, 'd> {
    fn run(&mut self, usual_group: Option<&ArmId>) {
        let expected = self.expected;
        let Some(identity) = identity::find(self, usual_group) else { return };
        credentials::check(self, identity);
        principal::check(self, identity);
        for (need, name) in &expected.assignments {
            let is_certain = expected.is_exact && need.is_confirmed();
            let (need, name) = (need.clone(), name.as_deref());
            let wanted = Wanted { need, name, code: "AuthorizationFailed", is_certain };
            assignments::check(self, identity, &wanted);
            assignments::check_blobs(self, identity, &wanted);
        }
        for (need, name) in &expected.vaults {
            vault::check(self, identity, need, name.as_deref());
        }
        for unknown in &expected.unknown {
            self.not_verified(unknown.severity, &unknown.problem, &unknown.fix);
        }
    }

    fn inventory(&self) -> &'d Inventory {
        &self.dumps.inventory
    }

    fn add(&mut self, cause: Cause, finding: Finding) -> &mut Discrepancy {
        let discrepancy =
            Discrepancy { holder: Some(self.expected.holder.clone()), ..Discrepancy::of_cluster(cause, finding) };
        self.outcome.discrepancies.push_mut(discrepancy)
    }

    fn not_verified(&mut self, severity: Severity, problem: &str, fix: &str) {
        let (gaps, holder) = (&mut self.outcome.gaps, &self.expected.holder);
        match gaps.iter_mut().find(|gap| gap.problem == problem) {
            Some(gap) if gap.holders.contains(holder) => {}
            Some(gap) => gap.holders.push(holder.clone()),
            None => {
                gaps.push(Gap { severity, problem: problem.into(), fix: fix.into(), holders: vec![holder.clone()] })
            }
        }
    }
}

/// What makes the dumps as a whole less than they seem.
pub fn review_dumps(inventory: &Inventory) -> Vec<Finding> {
    const MAX_SHOWN: usize = 10;
    let mut findings = Vec::new();
    if !inventory.conflicts.is_empty() {
        let problem =
            format!("the dumps disagree about {} resource(s), which can hide a fault", inventory.conflicts.len());
        let shown: Vec<_> = inventory.conflicts.iter().take(MAX_SHOWN).map(ToString::to_string).collect();
        let finding = Finding::new(&rules::CONFLICTING_DUMPS, problem, "verify against the newest dump alone");
        findings.push(finding.with_detail("such as", shown.join("\n")));
    }
    for file in &inventory.files_of_bare_ids {
        let problem =
            "only client IDs are recognised here, as in outputs or Az PowerShell's JSON, and they verify nothing";
        let finding = Finding::new(&rules::NOT_VERIFIED, problem, "give what az prints, or Terraform's state");
        findings.push(Finding { file: Some(file.clone()), ..finding.with_severity(Severity::Info) });
    }
    for file in inventory.issuers.stray_key_sets() {
        let problem = "nothing says which issuer publishes these keys, so they are not verified";
        let finding =
            Finding::new(&rules::NOT_VERIFIED, problem, "save them in one folder with its discovery document");
        findings.push(Finding { file: Some(file.into()), ..finding });
    }
    findings
}
