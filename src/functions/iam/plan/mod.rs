//! What `iam` makes in Azure for some clusters: every value filled in, and whatever they share once.

mod merge;
pub(super) mod of_cluster;

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use crate::azure::roles::Role;
use crate::azure::{ArmId, Cloud, ResourceId, group_scope};
use crate::cluster::Component;
use crate::cluster::aro::{IdentityBlocks, Operator, Shape};
use crate::intent::Intent;
use crate::krm::{Finding, Report, Rule, parallel};
use merge::Merger;

/// A cluster of the input.
#[derive(Clone, Copy)]
pub struct Cluster<'i> {
    pub environment: &'i str,
    pub intent: &'i Intent,
    /// The output is for it. The others only tell what is shared, and what collides.
    pub is_selected: bool,
}

/// What becomes of a `${VAR}` that is written into the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placeholders {
    /// As Flux does in manifests.
    AreFilledIn,
    StayText,
}

pub struct Plan<'i> {
    pub identities: Vec<PlannedIdentity<'i>>,
}

pub struct PlannedIdentity<'i> {
    pub name: String,
    pub subscription: String,
    pub resource_group: String,
    pub region: String,
    pub cloud: &'static Cloud,
    /// It is only looked up.
    pub is_existing: bool,
    /// It exists, and the output takes it over.
    pub is_adopted: bool,
    pub tags: BTreeMap<String, String>,
    pub has_default_name: bool,
    /// The input has an object for it, so the function generates none.
    pub hand_written: Option<HandWritten>,
    /// Never empty.
    pub users: Vec<User<'i>>,
    /// Without those that someone else makes.
    pub credentials: Vec<PlannedCredential<'i>>,
    pub assignments: Vec<PlannedAssignment<'i>>,
}

/// Where a hand-written object exports its identity's principal ID.
pub struct HandWritten {
    pub namespace: String,
    pub config_map: String,
    pub key: String,
}

/// Who signs in as an identity.
#[derive(Clone, Copy)]
pub struct User<'i> {
    pub cluster: Cluster<'i>,
    /// Both are `None` for the workloads of an extra identity.
    pub component: Option<&'static Component>,
    pub operator: Option<&'static Operator>,
}

pub struct PlannedCredential<'i> {
    pub name: String,
    pub issuer: String,
    pub subject: String,
    pub audience: String,
    pub is_adopted: bool,
    /// The first cluster that needs it.
    pub cluster: Cluster<'i>,
}

pub struct PlannedAssignment<'i> {
    pub guid: String,
    pub role: Role,
    /// It lies in a subscription.
    pub scope: ArmId,
    pub is_adopted: bool,
    /// The first cluster that needs it.
    pub cluster: Cluster<'i>,
}

impl<'i> Plan<'i> {
    /// Only a plan that comes without an error is whole.
    pub fn of(clusters: &[Cluster<'i>], placeholders: Placeholders, report: &mut Report) -> Self {
        let mut parts = parallel::map(clusters, 16, |&cluster| {
            let mut own = Report::default();
            (cluster, of_cluster::identities(cluster, placeholders, &mut own), own)
        });
        // What a selected cluster shares with another then counts as the selected one's.
        parts.sort_by_key(|(cluster, ..)| !cluster.is_selected);
        let mut merger = Merger::default();
        for (cluster, identities, own) in parts {
            if cluster.is_selected {
                report.extend(own.into_iter().map(|finding| cluster.claim(finding)));
            }
            merger.add(identities, report);
        }
        let mut identities = merger.finish();
        identities.retain(|identity| identity.first_user().cluster.is_selected);
        for identity in &mut identities {
            identity.credentials.retain(|credential| credential.cluster.is_selected);
            identity.assignments.retain(|assignment| assignment.cluster.is_selected);
        }
        Self { identities }
    }

    /// For each ARO HCP cluster, by `namespace/name`: the blocks of its resource that name its identities.
    pub fn aro_blocks(&self) -> BTreeMap<String, IdentityBlocks> {
        let mut by_cluster: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for identity in &self.identities {
            for User { cluster, operator, .. } in identity.users.iter().filter(|user| user.cluster.is_selected) {
                let Some(operator) = operator else { continue };
                let key = (&cluster.intent.id, cluster.environment);
                by_cluster.entry(key).or_default().push((*operator, identity.resource_id()));
            }
        }
        let mut copies: HashMap<_, usize> = HashMap::new();
        by_cluster.keys().for_each(|(id, _)| *copies.entry(*id).or_default() += 1);
        let blocks = by_cluster.iter().map(|((id, environment), identities)| {
            let name = if copies[id] == 1 { id.to_string() } else { format!("{id} in {environment}") };
            (name, Shape::ResourceManager.identity_blocks(identities.iter().map(|(it, id)| (*it, id.as_str()))))
        });
        blocks.collect()
    }
}

impl Cluster<'_> {
    /// A finding at the cluster.
    pub(super) fn finding(self, rule: &'static Rule, problem: String, fix: &str) -> Finding {
        self.claim(self.intent.name.location().finding(rule, problem, fix))
    }

    /// `finding`, marked with this cluster's environment.
    pub(super) fn claim(self, finding: Finding) -> Finding {
        let environment = Some(self.environment).filter(|name| !name.is_empty());
        Finding { environment: environment.map(String::from), ..finding }
    }
}

impl<'i> PlannedIdentity<'i> {
    pub fn resource_id(&self) -> String {
        format!("{}/providers/{}/{}", self.group_id(), ResourceId::IDENTITY, self.name)
    }

    pub fn group_id(&self) -> String {
        group_scope(&self.subscription, &self.resource_group)
    }

    /// What tells `assignment` from its others in a name. The GUIDs that others chose may all start alike.
    pub fn short_guid<'g>(&self, assignment: &'g PlannedAssignment<'_>) -> &'g str {
        let start = assignment.guid.get(..8).unwrap_or(&assignment.guid);
        let is_shared =
            assignment.is_adopted && self.assignments.iter().filter(|it| it.guid.starts_with(start)).count() > 1;
        if is_shared { &assignment.guid } else { start }
    }

    pub fn first_user(&self) -> User<'i> {
        self.users[0]
    }
}

impl User<'_> {
    pub fn label(&self) -> Option<&'static str> {
        self.component.map(|it| it.key).or(self.operator.map(|it| it.label))
    }

    /// Its key under `existing` of the config.
    pub fn config_key(&self) -> Option<&'static str> {
        self.component.map(|it| it.key).or(self.operator.map(|it| it.config_key))
    }
}

impl PlannedAssignment<'_> {
    pub fn subscription(&self) -> &str {
        self.scope.subscription().unwrap_or_default()
    }

    /// Azure gives a role's ID back in the subscription of the scope, and Terraform would see any other as a change.
    pub fn role_id(&self) -> String {
        self.role.arm_id(self.subscription())
    }
}

impl fmt::Display for Cluster<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.environment {
            "" => write!(f, "{}", self.intent.id),
            environment => write!(f, "{} in {environment}", self.intent.id),
        }
    }
}

/// Without the environment, whose name depends on the paths that were given.
impl fmt::Display for User<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.label().unwrap_or("workloads"), self.cluster.intent.id)
    }
}
