//! What `iam` makes in Azure for some clusters: every value filled in, and whatever they share once.

mod merge;
pub(super) mod of_cluster;

use std::fmt;

use crate::azure::roles::Role;
use crate::azure::{ArmId, Cloud, ResourceId, group_scope};
use crate::cluster::Component;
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
    pub identities: Vec<Identity<'i>>,
}

pub struct Identity<'i> {
    pub name: String,
    pub subscription: String,
    pub resource_group: String,
    pub region: String,
    pub cloud: &'static Cloud,
    /// It is only looked up.
    pub is_existing: bool,
    pub has_default_name: bool,
    /// Never empty.
    pub users: Vec<User<'i>>,
    /// Without those that someone else makes.
    pub credentials: Vec<Credential<'i>>,
    pub grants: Vec<Grant<'i>>,
}

/// Who signs in as an identity.
#[derive(Clone, Copy)]
pub struct User<'i> {
    pub cluster: Cluster<'i>,
    /// `None` for the workloads of an extra identity.
    pub component: Option<&'static Component>,
}

pub struct Credential<'i> {
    pub name: String,
    pub issuer: String,
    pub subject: String,
    pub audience: String,
    /// The first cluster that needs it.
    pub cluster: Cluster<'i>,
}

pub struct Grant<'i> {
    pub guid: String,
    pub role: Role,
    /// It lies in a subscription.
    pub scope: ArmId,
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
            identity.grants.retain(|grant| grant.cluster.is_selected);
        }
        Self { identities }
    }
}

impl Cluster<'_> {
    /// A finding at the HostedCluster.
    pub(super) fn finding(self, rule: &'static Rule, problem: String, fix: &str) -> Finding {
        self.claim(self.intent.name.location().finding(rule, problem, fix))
    }

    /// `finding`, marked with this cluster's environment.
    pub(super) fn claim(self, finding: Finding) -> Finding {
        let environment = Some(self.environment).filter(|name| !name.is_empty());
        Finding { environment: environment.map(String::from), ..finding }
    }
}

impl<'i> Identity<'i> {
    pub fn resource_id(&self) -> String {
        format!("{}/providers/{}/{}", self.group_id(), ResourceId::IDENTITY, self.name)
    }

    pub fn group_id(&self) -> String {
        group_scope(&self.subscription, &self.resource_group)
    }

    pub fn first_user(&self) -> User<'i> {
        self.users[0]
    }
}

impl Grant<'_> {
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
        let who = self.component.map_or("workloads", |component| component.key);
        write!(f, "{who} of {}", self.cluster.intent.id)
    }
}
